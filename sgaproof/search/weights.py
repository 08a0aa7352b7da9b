"""Find weights that make a linear identity hold, as formulas in its parameters.

A linear program is solved exactly at one point, where the step-size is small. The columns that its
best vertex uses are then solved for in symbols. Nothing here is trusted: the caller certifies.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import islice
from random import Random
from typing import Any

from flint import fmpq

from sgaproof import language
from sgaproof.kernel.normal import by_order, normal, to_term
from sgaproof.kernel.polynomials import Monomial
from sgaproof.kernel.signature import INT, SCALARS
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.search.solvers.simplex import Tableau
from sgaproof.semantics.algebraic import fraction
from sgaproof.semantics.exact import Evaluation, Point, satisfies

RATIONAL = frozenset({"number", "add", "neg", "mul", "div", "pow"})
POINTS, DRAWS = 4, 2000
Column = dict[Monomial, Term]


def is_parametric(term: Term) -> bool:
    """Whether a term is a rational function of scalar parameters."""
    return all(
        t.op in RATIONAL or (t.op == "var" and t.sort in SCALARS and not t.random)
        for t in subterms(term)
    )


def suggestions(
    columns: Sequence[Term],
    target: Term,
    margins: Sequence[int],
    cost: int,
    facts: Sequence[Term],
    step: Term,
) -> Iterator["Suggestion"]:
    """Formulas x[j], likely positive for small steps, with sum of x[j] * columns[j] == target.

    Each x[j] with j in `margins` is made large, the first one first, and then x[cost] small.
    """
    groups = (normal(t).split(lambda atom: not is_parametric(atom)) for t in (*columns, target))
    table = [{monomial: to_term(c) for monomial, c in group.items()} for group in groups]
    names = frozenset().union(*(c.variables for column in table for c in column.values()))
    tried = set()
    variables = sorted(names.union(*(f.variables for f in facts)), key=by_order)
    for point in islice(_points(variables, facts, step), POINTS):
        *numbers, right = ({m: _exact(point.value(c)) for m, c in col.items()} for col in table)
        supports: list[tuple[int, ...]] = []
        for first in margins:
            if any(first in support for support in supports):
                continue
            tableau = Tableau(numbers, right)
            goals = [{j: fmpq(1)} for j in (first, *margins)] + [{cost: fmpq(-1)}]
            if not (tableau.feasible and all(map(tableau.maximise, goals))):
                break
            supports.append(tuple(sorted(tableau.vertex())))
        if {*margins} <= {j for s in supports for j in s} and tuple(supports) not in tried:
            tried.add(tuple(supports))
            if formulas := _average(table, supports):
                yield Suggestion(formulas, {name.name: name for name in names}, point)


def _exact(value: Any) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def _points(names: Sequence[Term], facts: Sequence[Term], step: Term) -> Iterator[Evaluation]:
    """Points that meet the facts, with no special relation among their values."""
    random = Random(0)

    def draw(name: Term) -> Fraction:
        if name.sort == INT:
            return Fraction(random.randint(2, 97))
        size = Fraction(random.randint(11, 97), random.randint(11, 97))
        return size / 10**6 if name is step else size

    for _ in range(DRAWS):
        point: Point = {name: draw(name) for name in names}
        if satisfies(point, facts):
            yield Evaluation(point)


def _average(table: Sequence[Column], supports: Sequence[Sequence[int]]) -> dict[int, Any]:
    """The mean of some vertices, in SymPy: it has every margin that one of them has."""
    import sympy
    from sympy.polys.matrices import DomainMatrix

    totals: dict[int, Any] = {}
    for support in supports:
        used = [table[j] for j in (*support, -1)]
        monomials = dict.fromkeys(m for column in used for m in column)
        rows = [[language.to_sympy(c[m]) if m in c else 0 for c in used] for m in monomials]
        solved, pivots = DomainMatrix.from_Matrix(sympy.Matrix(rows)).to_field().rref()
        if len(support) in pivots:
            return {}  # the identity held at the point by chance
        for j, value in zip(support, solved.to_Matrix()[:, -1], strict=False):
            totals[j] = totals.get(j, 0) + value / len(supports)
    return totals


@dataclass(frozen=True)
class Suggestion:
    """Formulas for the unknowns, and the point at which they were found."""

    formulas: dict[int, Any]
    names: dict[str, Term]
    point: Evaluation

    def quotient(self, top: int, bottom: int | None = None) -> Term:
        """An unknown, or the ratio of two, in factors that are positive at the point."""
        import sympy

        divisor = 1 if bottom is None else self.formulas[bottom]
        value = sympy.cancel(sympy.Integer(1) * self.formulas.get(top, 0) / divisor)
        (a, above), (b, below) = map(self._factors, sympy.fraction(value))
        number = a / b
        top_term, bottom_term = (
            reduce(Term.__mul__, factors if n == 1 and factors else [as_term(n), *factors])
            for n, factors in ((abs(number.numerator), above), (number.denominator, below))
        )
        size = top_term if bottom_term is as_term(1) else top_term / bottom_term
        return -size if number < 0 else size

    def _factors(self, polynomial: Any) -> tuple[Fraction, list[Term]]:
        import sympy

        content, pairs = sympy.factor_list(polynomial)
        number, factors = fraction(content), []
        for factor, times in pairs:
            term = language.from_sympy(factor, self.names)
            if _exact(self.point.value(term)) < 0:
                term, number = -term, number * (-1) ** int(times)
            factors.append(language.tidy(term) ** int(times))
        return number, factors
