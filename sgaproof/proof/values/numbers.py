"""`Result.evaluate`: put in the values, hold them to the hypotheses, and work out the formula."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from sgaproof.errors import InputError
from sgaproof.kernel.signature import FORMULA, INT, REAL, SCALARS
from sgaproof.kernel.syntax import ceil, eq
from sgaproof.kernel.terms import Term, as_term, make, subterms, variable
from sgaproof.proof.boundary import users_line
from sgaproof.proof.engine.logic import replace
from sgaproof.proof.evaluation import (
    conditions_of,
    digits,
    exact,
    holds,
    in_sympy,
    is_a_size,
    require,
    unknowns,
)
from sgaproof.proof.forms import at_index
from sgaproof.proof.state import Record
from sgaproof.proof.values.keywords import Keywords
from sgaproof.semantics.coordinates import conjuncts

TYPED_DIGITS = 12  # a float with more was computed, and meets an equation only so closely


def evaluate(result: Record, values: Mapping[str, Any]) -> Any:
    """An mpmath number; a float array if a value is one; or SymPy's formula in what is left."""
    term = result.term
    if term.sort not in SCALARS:
        kind = "a statement" if term.sort == FORMULA else f"a {term.sort}"
        raise InputError(f"{result.label or 'this result'} is {kind}, and has no numeric value")
    given = _Given(result, values)
    filled, conditions = given.fill(term), given.conditions()
    columns = given.sweep.columns if given.sweep else {}
    missing = [part for part in unknowns(filled) if part not in columns]
    # SymPy's formula would lose the matrices of a trace that has only some of them.
    lost = any(not q.random and q.variables & given.matrices.keys() for q in missing)
    if missing and (given.sweep or lost):
        names = dict.fromkeys(result.text(x) for part in missing for x in given.lacks(part))
        odd = [f"; pass it as **{{{name!r}: ...}}" for name in names if not name.isidentifier()]
        raise InputError(f"a value is needed for {', '.join(names)}{''.join(odd[:1])}")
    if given.sweep:
        given.sweep.require(conditions)
        return given.sweep.values(term, filled)
    require(result, conditions)
    return _partial(result, filled, given.rounded) if missing else digits(term, filled)


class _Given:
    """The values of one call, as a term for each part of the result that they fix."""

    def __init__(self, result: Record, values: Mapping[str, Any]) -> None:
        self.result, self.defaults = result, result._setting._defaults
        self.hypotheses = conditions_of(result)
        self.numbers: dict[Term, Term] = {}
        self.implied: dict[Term, Term] = {}  # the conditions that the values themselves bring
        self.sweep: Any = None
        self.matrices: dict[Term, tuple[str, Any]] = {}
        self.rounded = False
        keywords = Keywords(result, [result.term, *self.hypotheses, *self.defaults.values()])
        meanings = {name: keywords.meaning(name) for name in values}
        for name, meaning in meanings.items():
            if meaning is not None:
                self._take(name, values[name], *meaning)
        unused = {name: values[name] for name, meaning in meanings.items() if meaning is None}
        keywords.refuse_slips(unused)
        _warn_of_another_case(result, unused)
        for symbol, default in self.defaults.items():
            self.numbers.setdefault(symbol, self.fill(default))
        if self.matrices:
            self._take_matrices(keywords.quantities)
        self._solve_equations()

    def fill(self, term: Term) -> Term:
        return replace(term, self.numbers)

    def _take(self, name: str, value: Any, part: Term, exponent: int) -> None:
        if part in self.numbers or part in self.matrices:
            raise InputError(f"{self.result.text(part)} is given twice, the second time as {name}")
        if part.sort not in SCALARS:
            self.matrices[part] = name, value
            return
        sort = part.sort if exponent == 1 else REAL
        if isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0:
            from sgaproof.proof.values.arrays import Sweep  # scalars do without NumPy

            self.sweep, self.rounded = self.sweep or Sweep(self.result), True
            number = self.sweep.add(name, value, sort)
        else:
            number = exact(name, value)
            self.rounded |= isinstance(value, float) and float(f"{value:.{TYPED_DIGITS}g}") != value
            if sort == INT and not holds(eq(ceil(number), number)):
                raise InputError(f"{name} must be an integer, not {value}")
        self._take_power(part, exponent, number)
        if unknowns(part) != (part,):  # a defined constant, which its own symbols must give
            self.implied[eq(number, part)] = part

    def _take_power(self, part: Term, exponent: int, number: Term) -> None:
        self.numbers[part] = number if exponent == 1 else make("root", [number], exponent)
        if exponent > 1 or is_a_size(part):
            self.implied[0 <= number] = 0 <= (part**exponent if exponent > 1 else part)

    def _take_matrices(self, quantities: list[Term]) -> None:
        from sgaproof.proof.values.matrices import Matrices

        matrices, self.rounded = Matrices(self.result, self.matrices, self.numbers), True
        context = set(self.result._context)
        known = (f.statement for f in self.result._setting._scope.facts if f.hypotheses <= context)
        stated = (at_index(h, self.result._setting.index) for h in self.result._context)
        for formula in dict.fromkeys(conjuncts([*stated, *known])):
            self.implied |= {self.fill(bound): formula for bound in matrices.bounds(formula)}
        for quantity in (q for q in quantities if q not in self.numbers):
            if (number := matrices.number(quantity)) is not None:
                self.numbers[quantity] = number

    def _solve_equations(self) -> None:
        """A quantity that is left out follows from a hypothesis such as mu(i) == tau/(i + 1)."""
        columns = self.sweep.columns.keys() if self.sweep else set()
        for equation in (h for h in self.hypotheses if h.op == "eq"):
            for side, other in (equation.args, equation.args[::-1]):
                part, exponent = (side.args[0], side.data) if side.op == "pow" else (side, 1)
                wanted = part in unknowns(self.result.term) and part not in self.numbers
                if wanted and exponent and {*unknowns(value := self.fill(other))} <= columns:
                    self._take_power(part, exponent, value)

    def lacks(self, quantity: Term) -> list[Term]:
        """What to give for a quantity: the matrices that a trace still lacks, or else itself."""
        symbols = (x for x in subterms(quantity) if x.op == "var" and x not in self.matrices)
        return [*symbols] or [quantity] if quantity.op == "trace" else [quantity]

    def conditions(self) -> dict[Term, Term]:
        """Each condition with the values put in, and the hypothesis that it comes from."""
        index, found = self.result._setting.index, dict[Term, Term]()
        used = set(conjuncts(at_index(h, index) for h in self.result.hypotheses))
        for condition, source in self.implied.items():
            if source.sort != FORMULA:
                number, part = condition.args
                rest = {x: value for x, value in self.numbers.items() if x is not part}
                name = variable(self.result._abbreviations.get(part, "value"), part.sort)
                condition, source = eq(number, replace(part, rest)), eq(name, part)
            found[condition] = source
        for hypothesis in self.hypotheses:
            for part in _split(self.fill(hypothesis)):
                # An equation that only defines another constant does not tie this result.
                if part.op != "eq" or hypothesis in used or not self._is_open(part):
                    found.setdefault(part, hypothesis)
        plain = {c for c in found if c.op in ("le", "eq") and c.args[0] is c.args[1]}
        return {self._eased(c): h for c, h in found.items() if c not in plain}

    def _is_open(self, formula: Term) -> bool:
        return any(not self.sweep or x not in self.sweep.columns for x in unknowns(formula))

    def _eased(self, condition: Term) -> Term:
        if condition.op != "eq" or not self.rounded or self._is_open(condition):
            return condition
        left, right = condition.args
        return abs(left - right) * as_term(10**TYPED_DIGITS) <= abs(left) + abs(right)


def _split(condition: Term) -> Iterator[Term]:
    """A bound by a minimum is one for each branch, and some of those may have all their values."""
    if condition.op in ("lt", "le") and condition.args[1].op == "min" and unknowns(condition):
        low, least = condition.args
        yield from (part for x in least.args for part in _split(condition.with_args([low, x])))
    else:
        yield condition


def _warn_of_another_case(result: Record, unused: Mapping[str, Any]) -> None:
    for name in unused.keys() & result.fixed.keys():
        with suppress(InputError):
            stated, value = exact(name, result.fixed[name]), exact(name, unused[name])
            if not holds(eq(stated, value)):
                which = f"({result.label})" if result.label else "this result"
                words = f"{which} is for {name} = {stated}, and not for {name} = {unused[name]}"
                warnings.warn_explicit(words, UserWarning, *users_line())


def _partial(result: Record, filled: Term, rounded: bool) -> Any:
    """The formula in the symbols that are left. Computed floats come back as floats."""
    import sympy

    formula = in_sympy(filled)
    if formula.has(sympy.zoo, sympy.nan, sympy.I):
        raise InputError(f"{result.text(result.term)} is undefined at these values")
    long = (x for x in formula.atoms(sympy.Rational) if rounded and abs(x.p) * x.q > 10**12)
    return formula.xreplace({number: number.evalf(15) for number in long})
