"""The sampler of exact points: counterexamples, and instances of hypotheses.

Vectors get coordinates in each small dimension. Candidates come from `descent` or from z3, and a
point is accepted only once it has been evaluated exactly.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import inf, log10

from sgaproof.kernel.facts import obligations
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import TRUE, eq
from sgaproof.kernel.terms import Term, as_term, substitute, subterms
from sgaproof.search import budget
from sgaproof.search.logic import atomic_parts
from sgaproof.search.refute.descent import Descent
from sgaproof.search.refute.local_search import suits
from sgaproof.semantics.algebraic import Real, to_float
from sgaproof.semantics.coordinates import (
    Coordinates,
    abstracted,
    conjuncts,
    height,
    is_interpreted,
    positive_form,
    variables_of,
)
from sgaproof.semantics.exact import Point, satisfies

MAX_DIMENSION = 8
MAX_CASES = 8
SIMPLE = 1.35  # the height of a number such as 10/11
COMPLETING = 150_000  # work for z3 to complete a rounded point, even if the search has none left


class Finder:
    """A search that can be resumed. The last formula is the one that is hard to satisfy."""

    def __init__(self, formulas: Sequence[Term], variables: Sequence[Term] = ()) -> None:
        *easy, hard = formulas or [TRUE]
        variables = variables_of([*formulas, *variables])
        # n vectors span at most n dimensions.
        top = min(max(1, sum(x.sort == VECTOR for x in variables)), MAX_DIMENSION)
        cases = _cases(positive_form(hard))
        self._spaces = [
            _Space(formulas, [*easy, case], dimension, variables)
            for dimension in sorted({1, min(2, top), min(3, top), top})
            for case in (cases if len(cases) <= MAX_CASES else [hard])
        ]

    def sample(self) -> Point | None:
        """Try small numbers at random, which is quick."""
        return _found(space.sample() for space in self._spaces if not space.empty)

    def descend(self, work: float = inf, rounds: int = 1) -> Point | None:
        """Descend from random starts, in each dimension."""
        with budget.limit(work):
            return _found(self._first(_Space.descend) for _ in range(rounds))

    def solve(self, work: float = inf) -> Point | None:
        """Ask z3, in each dimension."""
        return self._first(_Space.solve, work)

    def search(self, work: float) -> Point | None:
        """Each method in turn."""
        point = self.sample()
        with budget.limit(work):
            if point is None:
                point = self.descend(work / 2, rounds=2)
            return self.solve() if point is None else point

    def simplest(self, point: Point, work: float) -> Point:
        """The point, or one of a lower dimension or with simpler numbers if that is soon found."""
        with budget.limit(work):
            for _ in range(4):
                dimension, longest, _ = _complexity(point)
                top = dimension if longest > SIMPLE else dimension - 1
                self._spaces = [space for space in self._spaces if space.dimension <= top]
                other = self.descend()
                if other is None and longest <= SIMPLE and (other := self.solve()) is None:
                    break
                point = point if other is None else min(point, other, key=_complexity)
        return point

    def _first(self, method: Callable[["_Space"], Point | None], work: float = inf) -> Point | None:
        spaces = [space for space in self._spaces if not space.empty]
        with budget.limit(work):
            for done, space in enumerate(spaces):
                if budget.spent():
                    break
                with budget.limit(budget.left() / min(2, len(spaces) - done)):
                    if (point := method(space)) is not None:
                        return point
        return None


@dataclass
class _Space:
    """One case of the formulas, in one dimension."""

    formulas: Sequence[Term]
    case: Sequence[Term]
    dimension: int
    variables: Sequence[Term]
    empty: bool = False

    @cached_property
    def coordinates(self) -> Coordinates:
        return Coordinates(self.case, self.dimension, self.variables)

    @cached_property
    def descents(self) -> list[Descent]:
        """A second, loose one if it may be only on a boundary that the hard formula holds."""
        closed = self.case[-1].op in ("le", "eq")
        return [Descent(self.coordinates, loose) for loose in (False, True)[: 1 + closed]]

    def sample(self) -> Point | None:
        return _found(map(self._checked, self.descents[0].samples()))

    def descend(self) -> Point | None:
        if not self.coordinates.variables or not self.coordinates.formulas:
            return self._checked({})
        starts = ((descent, descent.explore()) for descent in self.descents)
        return _found(self._completed(d.rounded(start)) for d, start in starts if start is not None)

    def solve(self) -> Point | None:
        values = self._model({}, budget.left())
        if values is None or (point := self._checked(values)) is None:
            return None
        if not values or max(map(_height, values.values())) <= SIMPLE:
            return point
        return self._checked(self.descents[0].rounded(map(to_float, values.values()))) or point

    def _checked(self, values: Mapping[Term, Real]) -> Point | None:
        budget.charge(200 * len(self.formulas))
        point = self.coordinates.point(values)
        whole = all(suits(x, value) for x, value in values.items())
        return point if whole and satisfies(point, self.formulas) else None

    def _completed(self, values: dict[Term, Fraction]) -> Point | None:
        """Let z3 fill in what rounding left open, or got slightly wrong."""
        if (point := self._checked(values)) is not None:
            return point
        simplest = sorted(values, key=lambda x: height(values[x]))
        for kept in sorted({len(values), max(len(values) - 2, 0), len(values) // 2}, reverse=True):
            fixed = {x: values[x] for x in simplest[:kept]}
            if kept < len(self.coordinates.variables) and (model := self._model(fixed, COMPLETING)):
                return self._checked(model)
        return None

    def _model(self, fixed: Mapping[Term, Fraction], work: float) -> dict[Term, Real] | None:
        from sgaproof.search.solvers.smt import Question

        numbers = {x: as_term(value) for x, value in fixed.items()}
        formulas = [substitute(formula, numbers) for formula in self.coordinates.formulas]
        question = Question([*formulas, *(eq(x, value) for x, value in numbers.items())])
        possible = question.possible(work)
        self.empty |= possible is False and not fixed
        return question.values(self.coordinates.variables) if possible else None


def _found(points: Iterable[Point | None]) -> Point | None:
    return next((point for point in points if point is not None), None)


def _height(x: Real) -> float:
    if isinstance(x, Fraction):
        return height(x)
    return 2.5 + log10(sum(map(abs, x.polynomial or [10**9])))


def _complexity(point: Point) -> tuple[int, float, float]:
    rows = [value if isinstance(value, tuple) else (value,) for value in point.values()]
    heights = [_height(x) for row in rows for x in row]
    return max(map(len, rows), default=1), max([SIMPLE, *heights]), sum(heights)


def _cases(formula: Term) -> list[Term]:
    parts = formula.args if formula.op == "or" else ()
    return [case for part in parts for case in _cases(part)] or [formula]


def counterexample(facts: Sequence[Term], goal: Term, work: float = 1_000_000) -> Point | None:
    """Find exact values at which the `facts` hold and the `goal` fails, within some `work`.

    Whatever is not arithmetic, such as w(k) or a mean, counts as a free variable and is a key of
    the answer. Facts that are not arithmetic are ignored. The answer is None if nothing is found.

    >>> from sgaproof.language import parse
    >>> counterexample([parse("x > 1")], parse("x**2 < 4"))
    {x: Fraction(2, 1)}
    """
    if not all(map(is_interpreted, atomic_parts(goal))):
        return None
    [*plain, aim], atoms = abstracted([*filter(is_interpreted, conjuncts(facts)), goal])
    finder = Finder([*plain, *obligations(*plain, aim), ~aim])
    if (point := finder.search(work)) is None:
        return None
    shown = {t for t in subterms(*facts, goal) if t.op == "var"} | set(atoms)
    return {atoms.get(x, x): v for x, v in finder.simplest(point, work / 4).items() if x in shown}
