"""A probability space that is listed outcome by outcome: the oracle for the tree of outcomes."""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from inspect import getclosurevars
from typing import Any

from sgaproof.errors import InputError
from sgaproof.instances import deciding
from sgaproof.kernel.signature import FIELD, Sort
from sgaproof.kernel.terms import Term
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.frames import Frame, holds
from sgaproof.semantics.spaces import Field, Law, Observable, Space


class FiniteSpace(Space):
    """Outcomes 0, 1, ... with positive weights, and a meaning for each variable.

    A number is an int or a Fraction, a vector a tuple, and an operator a tuple of rows. A
    sigma-field is a partition: the name of each outcome's cell. A function is a Python function of
    such values; where it is differentiated or quantified over, give it as a term instead. A random
    variable is a list with one value for each outcome.
    """

    def __init__(
        self, weights: Sequence[int | Fraction], meanings: Mapping[Term, Any], dimension: int = 1
    ) -> None:
        super().__init__(dimension, deciding)
        if not weights or min(weights) <= 0:
            raise InputError("each outcome needs a positive weight")
        self.chances = [Fraction(weight) / sum(weights) for weight in weights]
        self.meanings = meanings

    def evaluate(self, term: Term) -> list[Value]:
        """The value of a term at each outcome. It may raise `Undefined` or `Undecided`."""
        return self.values(Frame(self, None).observable(term))

    def holds(self, formula: Term) -> bool:
        """Whether a formula holds at every outcome. It may raise `Undefined` or `Undecided`."""
        return holds(self, formula)

    def symbol(self, var: Term, outcome: int) -> Value:
        if var not in self.meanings:
            raise InputError(f"{var} has no value")
        meaning = self.meanings[var]
        return self._read(meaning[outcome] if var.random else meaning, var.sort, outcome)

    def _read(self, meaning: Any, sort: Sort, outcome: int) -> Value:
        if isinstance(meaning, Term):
            return Frame(self, outcome)(meaning)
        if isinstance(sort, tuple):
            return lambda argument: self._read(meaning(argument), sort[1], outcome)
        if sort == FIELD:
            numbers: dict[Hashable, Fraction] = {}
            cells = [numbers.setdefault(name, Fraction(len(numbers))) for name in meaning]
            return Field(0, (cells.__getitem__,))
        if isinstance(meaning, tuple | list):
            return tuple(self._read(part, sort, outcome) for part in meaning)
        return Fraction(meaning) if isinstance(meaning, int) else meaning

    def mean(self, observe: Observable, field: Field, outcome: int) -> Value:
        """Once for each cell of the field, since nested means would take very long."""
        known = getclosurevars(observe).nonlocals  # of `Frame.observable`
        key = known["term"], *known["self"].bindings.items(), field, field.label(outcome)
        if key not in self.constants:
            self.constants[key] = super().mean(observe, field, outcome)
        return self.constants[key]

    def law(self, observe: Observable, time: int, outcome: int) -> Law:
        return [(chance, observe(other)) for other, chance in enumerate(self.chances)]
