"""The values that conditions leave to one scalar, once the others are fixed.

The truth of a comparison can change only at a root of a polynomial. The roots cut the line into
cells, and one exact evaluation settles each cell.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice, pairwise

from sgaproof.kernel.signature import COMPARISONS, REAL
from sgaproof.kernel.syntax import add_up
from sgaproof.kernel.terms import Term, fresh, subterms
from sgaproof.proof.engine.logic import replace
from sgaproof.search.refute.local_search import roots_of
from sgaproof.semantics import scalars
from sgaproof.semantics.algebraic import Real, Undecided, enclosure
from sgaproof.semantics.exact import Evaluation, Point, Undefined, satisfies
from sgaproof.semantics.operations import PIECEWISE, cases_of
from sgaproof.strategies.numbers import DECADES, TEN, Interval, Region

BISECTIONS, MAX_PIECES = 36, 64
# No rung is a round number, which as an exponent would ask for a root of high degree.
_SIZES = [Fraction(n, 1000) * TEN**k for k in range(-DECADES, DECADES) for n in (1009, 3163)]
LADDER = sorted([Fraction(0), *_SIZES, *(-x for x in _SIZES)])


def region(x: Term, conditions: Sequence[Term], point: Point) -> Region:
    """The values of x that meet the conditions, with the other variables at a point."""
    here, cuts = Evaluation({y: value for y, value in point.items() if y is not x}), list[Real]()

    def meeting(formulas: Sequence[Term]) -> Callable[[Real], bool]:
        return lambda value: satisfies(here.values | {x: value}, formulas)

    for condition in conditions:
        try:
            cuts += [root for gap in _gaps(condition, x) for root in _roots(gap, x, here)]
        except Undecided:  # exp, log, or a higher root
            alone = condition.variables == {x}
            cuts += _lone_crossings(condition, x) if alone else _crossings(meeting([condition]))
    return _cells(cuts, meeting(conditions))


@lru_cache(maxsize=1 << 12)
def _gaps(condition: Term, x: Term) -> list[Term]:
    """The terms whose signs matter to a condition."""
    parts = [part for part in subterms(condition) if x in part.variables]
    gaps = [part.args[1] - part.args[0] for part in parts if part.op in COMPARISONS]
    gaps += [part.args[0] for part in parts if part.op == "root"]
    return list(islice((piece for gap in gaps for piece in _pieces(gap, x)), MAX_PIECES))


def _pieces(term: Term, x: Term) -> Iterator[Term]:
    """The forms that a term takes as x passes the kinks of abs, min, max and if."""
    kinks = (part for part in subterms(term) if part.op in PIECEWISE and x in part.variables)
    if (kink := next(kinks, None)) is None:
        yield term
        return
    _, *branches = cases_of(kink)
    for branch in branches:
        yield from _pieces(replace(term, {kink: branch}), x)


def _roots(gap: Term, x: Term, here: Evaluation) -> list[Real]:
    """Where a term vanishes or has a pole."""
    with suppress(Undefined):
        if (solution := _solution(gap, x)) is not None:
            return [here.scalar(solution)]
        return roots_of(_rationalised(gap, x), x, here)
    return []


@lru_cache(maxsize=1 << 12)
def _rationalised(gap: Term, x: Term) -> Term:
    """A multiple of a term with no square root of x in it: a + b*sqrt(u) gives a**2 - b**2*u."""
    roots = (t for t in subterms(gap) if t.op == "root" and t.data == 2 and x in t.variables)
    if (root := next(roots, None)) is None:
        return gap
    (u,), z = root.args, fresh(REAL)
    parts = scalars.coefficients(replace(gap, {root: z}), [z]).items()
    a, b = (
        add_up(scalars.symbolic(c) * u ** (len(m) // 2) for m, c in parts if len(m) % 2 == odd)
        for odd in (0, 1)
    )
    return _rationalised(a**2 - b**2 * u, x)


@lru_cache(maxsize=1 << 12)
def _solution(gap: Term, x: Term) -> Term | None:
    """The root, if the term is linear in x. It is exact even where other values are irrational."""
    with suppress(Undecided):
        parts = scalars.coefficients(gap, [x])
        if parts.keys() - {()} == {(x,)}:
            return -scalars.symbolic(parts.get((), scalars.ZERO)) / scalars.symbolic(parts[x,])
    return None


def _crossings(allows: Callable[[Real], bool]) -> Iterator[Real]:
    """Where no polynomial tells: close points on both sides of each change along a ladder."""
    for (low, was), (high, now) in pairwise((t, allows(t)) for t in LADDER):
        if was != now:
            for _ in range(BISECTIONS):
                t = (low + high) / 2
                low, high = (t, high) if allows(t) == was else (low, t)
            yield from (low, high)


@lru_cache(maxsize=1 << 8)
def _lone_crossings(condition: Term, x: Term) -> list[Real]:
    return list(_crossings(lambda value: satisfies({x: value}, [condition])))


def _distances(x: Real) -> tuple[Fraction, Fraction]:
    """From zero to the two ends of a number's enclosure."""
    near, far = sorted(map(abs, enclosure(x)))
    return near, far


def _cells(cuts: list[Real], allows: Callable[[Real], bool]) -> Region:
    """Each half of the line is walked outwards from zero, and neighbouring cells are joined."""
    intervals: list[Interval] = []
    edges: list[Real] = []
    for sign in (1, -1):
        ends = {_distances(x): x for x in cuts if sign * enclosure(x)[0] > 0}
        inner, inside, joined = Fraction(0), False, False
        for near, far in [*sorted(ends), (None, inner)]:
            if near is not None and near <= inner:
                continue
            inside = allows(sign * (inner + 1 if near is None else (inner + near) / 2))
            if inside and joined:
                edges.pop()  # it was no edge after all
                inner = intervals.pop().inner
            intervals += [Interval(sign, inner, near)] if inside else []
            closed = near is not None and allows(cut := ends[near, far])
            edges += [cut] if closed else []
            inner, joined = far, inside and closed
    return Region(intervals, edges + [zero for zero in [Fraction(0)] if allows(zero)])
