"""The exact evaluator: the value of a term, or the truth of a formula, at a point.

A value is a `Fraction`, an `Irrational`, a tuple for a vector, or a tuple of rows for an operator.
`Undefined` is raised where the kernel leaves a value arbitrary, and `Undecided` where it is fixed
but cannot be computed. Neither is ever turned into a value, so every answer is rigorous.

A variable may also be given a symbol. What is known is then computed, and the rest is left as a
term. `Frame` (frames.py) adds a probability space, and with it functions, means and quantifiers.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, TypeAlias

from sgaproof.kernel.expectation import NORMS
from sgaproof.kernel.syntax import IDENTITY
from sgaproof.kernel.terms import Term
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.algebraic import Real, Undecided, Undefined
from sgaproof.semantics.operations import OPERATIONS, apply, squared_norm
from sgaproof.semantics.scalars import ZERO, Truth

__all__ = ["Evaluation", "Point", "Undefined", "Value", "satisfies"]

Value: TypeAlias = Real | tuple[Real, ...]
Point: TypeAlias = dict[Term, Value]

_BY_RECORD = frozenset(op for op, record in OPERATIONS.items() if record.exact or record.on_arrays)


class Evaluation:
    """Values at one point, which gives a value to variables, or to whole terms such as `E[x]`."""

    def __init__(self, point: Mapping[Term, Any], dimension: int = 0) -> None:
        self.bindings, self.values = point, dict(point)
        self.dimension = dimension or max(
            (len(v) for v in point.values() if isinstance(v, tuple)), default=1
        )

    def __call__(self, term: Term) -> Any:
        """The value of a term of any sort. It is a term again if it depends on a symbol."""
        value = self.values.get(term)
        if value is None:
            value = self.values[term] = self._compute(term)
        return value

    def value(self, term: Term) -> Value:
        return self(term)  # type: ignore[no-any-return]

    def scalar(self, term: Term) -> Real:
        return self(term)  # type: ignore[no-any-return]

    def holds(self, formula: Term) -> bool:
        if not isinstance(truth := self(formula), bool):
            raise Undecided("the truth of a formula depends on a symbol")
        return truth

    def _compute(self, term: Term) -> Any:
        op, args = term.op, term.args
        if op == "number":
            return term.data
        if op not in _BY_RECORD:
            return self._structure(term)
        if op == "pow" and term.data % 2 == 0 and args[0].op in NORMS:  # no root need be taken
            square = squared_norm(self(args[0].args[0]))
            return square if term.data == 2 else apply("pow", square, data=term.data // 2)
        if op == "pow" and term.data == 1:
            return self(args[0])
        if op == "div" and self(args[1]) == 0:  # whether or not the numerator can be computed
            raise Undefined(term)
        values = list(map(self, args))
        try:
            return apply(op, *values, data=term.data)
        except Undefined:
            raise Undefined(term) from None

    def _structure(self, term: Term) -> Any:
        """The operations that need the dimension, or that may leave an argument unevaluated."""
        match term.op, term.args:
            case "and", parts:
                return scalars.every(self._each(parts))
            case "or", parts:
                return scalars.some(self._each(parts))
            case "implies", [condition, conclusion]:
                either = scalars.some(self._each((~condition, conclusion)))
                if isinstance(either, Term) and isinstance(self(condition), Term):
                    return term.with_args(scalars.symbolic(self(arg)) for arg in term.args)
                return either
            case "if", [condition, a, b]:
                if isinstance(truth := self(condition), bool):
                    return self(a if truth else b)
                return arrays.entrywise(partial(apply, "if", truth), self(a), self(b))
            case "null", _:
                return (ZERO,) * self.dimension
            case "identity", _:
                return arrays.identity(self.dimension)
            case "spectrum", [H, low, high]:
                gaps = self(H - low * IDENTITY), self(high * IDENTITY - H)
                return scalars.every(map(arrays.semidefinite, gaps))
        raise Undecided(f"`{term.op}` is not evaluated")

    def _each(self, formulas: tuple[Term, ...]) -> Iterator[Truth]:
        """One true case settles a disjunction and one false part a conjunction, come what may."""
        failure = None
        for formula in formulas:
            try:
                yield self(formula)
            except (Undecided, Undefined) as error:
                failure = error
        if failure:
            raise failure


def satisfies(point: Mapping[Term, Value], formulas: Iterable[Term]) -> bool:
    """Whether each formula is known for certain to hold at the point."""
    try:
        return all(map(Evaluation(point).holds, formulas))
    except (Undefined, Undecided):
        return False
