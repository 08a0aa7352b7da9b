"""Points that meet conditions on scalars and vectors, drawn one coordinate at a time.

Each is a short decimal, of any size or close to an end of its range. Once the others are fixed, the
truth of a comparison can change only at a root of a polynomial. The roots cut the line into cells,
and one exact evaluation settles each cell.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from itertools import islice, pairwise
from math import ceil, floor, log10
from typing import Any, NamedTuple

from hypothesis import strategies as st

from sgaproof.errors import InputError
from sgaproof.kernel.signature import COMPARISONS, INT, REAL, VECTOR
from sgaproof.kernel.syntax import FALSE, add_up, all_of
from sgaproof.kernel.terms import Term, fresh, subterms, variable
from sgaproof.proof.engine.logic import replace
from sgaproof.search import budget
from sgaproof.search.certify import find_certificate, used_facts
from sgaproof.search.refute.finder import counterexample
from sgaproof.search.refute.local_search import roots_of
from sgaproof.semantics import algebraic, arrays, scalars
from sgaproof.semantics.algebraic import Real, Undecided, enclosure
from sgaproof.semantics.coordinates import conjuncts, variables_of
from sgaproof.semantics.exact import Evaluation, Point, Undefined, Value, satisfies
from sgaproof.semantics.operations import PIECEWISE, cases_of
from sgaproof.strategies.slices import Slicer

DECADES = 9  # sizes and distances from an end reach from 1e-9 to 1e9
TEN = Fraction(10)
BISECTIONS, MAX_PIECES = 36, 64
# No rung is a round number, which as an exponent would ask for a root of high degree.
_RUNGS = [Fraction(n, 1000) for n in (-3163, -1009, 0, 1009, 3163)]
LADDER = sorted({rung * TEN**k for k in range(-DECADES, DECADES) for rung in _RUNGS})
PASSES = 6  # over the variables, before a draw falls back on a known point
WORK = 5_000_000  # to look for that point

Vector = tuple[Fraction, ...]


class Spot(NamedTuple):
    """Where to pick a number in any set: in which piece, at what size or how near to an end."""

    piece: int
    aim: str
    digit: int
    decade: int
    rational: bool = False  # whether to stop just short of an irrational edge

    @property
    def size(self) -> Fraction:
        return self.digit * TEN**self.decade


# Sizes near 1 come often, so that the terms of an inequality get to compete.
_DECADES = [0, 0, 0, 0, 0, 0, -1, -1, -1, *(s * k for k in range(1, DECADES + 1) for s in (1, -1))]
_AIMS = ["size"] * 4 + ["edge"] * 2 + ["inner end", "outer end"] * 2

SIMPLEST = Spot(0, "size", 1, 0)
# At each end that belongs to a range, and near each end.
ENDS = [Spot(piece, "edge", 1, -3, True) for piece in (0, -1)]
ENDS += [Spot(0, "inner end", 1, decade, True) for decade in (-3, -DECADES)]
ENDS += [Spot(0, "outer end", 1, 3, True)]

spots = st.builds(
    Spot, st.integers(0, 5), st.sampled_from(_AIMS), st.integers(1, 9), st.sampled_from(_DECADES)
)


class Interval(NamedTuple):
    """The numbers sign*x with inner < x < outer; the ends are nonnegative, and None is infinity."""

    sign: int
    inner: Fraction
    outer: Fraction | None

    def number(self, spot: Spot) -> Fraction:
        inner, outer = self.inner, self.outer
        if spot.aim == "size" and inner < spot.size and (outer is None or spot.size < outer):
            return self.sign * spot.size
        if outer is None:
            value = inner + (room := (inner or 1) * spot.size)
        else:
            gap = (outer - inner) * spot.digit / TEN ** (abs(spot.decade) + 1)
            value = outer - gap if spot.aim == "outer end" else inner + gap
            room = min(value - inner, outer - value)
        unit = TEN ** _decade_of(room)  # for few digits, within room/2 of the value
        return self.sign * round(value / unit) * unit

    def integer(self, spot: Spot) -> Fraction | None:
        """Up to 81 from an end, since integers are indices and exponents."""
        first = floor(self.inner) + 1
        offset = (spot.digit - 1) + 8 * abs(spot.decade)
        if self.outer is None:
            return Fraction(self.sign * (first + offset))
        count = ceil(self.outer) - first
        if count <= 0:
            return None
        place = (-1 - offset if spot.aim == "outer end" else offset) % count
        return Fraction(self.sign * (first + place))


def _decade_of(x: Fraction) -> int:
    """The exponent of the largest power of ten that is at most x."""
    guess = floor(log10(x.numerator) - log10(x.denominator))
    return next(k for k in (guess + 1, guess, guess - 1) if TEN**k <= x)


def _beside(x: Real, digits: int = 6) -> list[Fraction]:
    """A rational number itself; any other from below and from above."""
    if isinstance(x, Fraction):
        return [x]
    unit = TEN ** (_decade_of(max(-x.low, x.high)) + 1 - digits)
    return [unit * floor(x.low / unit), unit * ceil(x.high / unit)]


def roots_around(x: Fraction, n: int) -> list[Fraction]:
    """The n-th root of a positive number from below and from above: exact, or to four digits."""
    near = _beside(algebraic.root(x, n), 4)
    return [near[0], near[-1]]


def directions(dimension: int) -> st.SearchStrategy[Vector]:
    """Small integer vectors, so that parallel and orthogonal ones are common. None is zero."""
    first = tuple(Fraction(k == 0) for k in range(dimension))
    entry = st.sampled_from([Fraction(n) for n in (0, 1, -1, 2, -2, 3, -4)])
    return st.tuples(*[entry] * dimension).map(lambda v: v if any(v) else first)


def scaled(spot: Spot, direction: Vector) -> Vector:
    size = 0 if spot.aim == "edge" and spot.piece < 3 else spot.size
    return tuple(size * x for x in direction)


def _pick(x: Term, conditions: Sequence[Term], point: Point, spot: Spot) -> Real | None:
    """A value of x that meets the conditions exactly, with the other variables at a point."""
    here, cuts = Evaluation({y: value for y, value in point.items() if y is not x}), list[Real]()

    cut = dict(zip(conditions, map(Slicer(x, here), conditions), strict=True))
    slices = list({repr(one): one for one in cut.values() if one}.values())
    others = [condition for condition, one in cut.items() if not one]

    def meeting(formulas: Sequence[Term]) -> Callable[[Real], bool]:
        def meets(value: Real) -> bool:
            budget.charge(200 * len(formulas))
            return satisfies(here.values | {x: value}, formulas)

        return meets

    def allows(value: Real) -> bool:
        return all(one.holds(value) for one in slices) and (not others or meeting(others)(value))

    for one in slices:
        with suppress(Undecided):
            cuts += one.roots()
    for condition in others:
        try:
            cuts += [root for gap in _gaps(condition, x) for root in _roots(gap, x, here)]
        except Undecided:  # exp, log, or a higher root
            alone = condition.variables == {x}
            cuts += _lone_crossings(condition, x) if alone else _crossings(meeting([condition]))
    intervals, edges = _cells(cuts, allows)
    edges = [e for e in edges if x.sort != INT or (isinstance(e, Fraction) and e.denominator == 1)]
    if spot.rational and intervals:
        edges = [near for edge in edges for near in _beside(edge) if near is edge or allows(near)]
    inside = [i.integer(spot) if x.sort == INT else i.number(spot) for i in intervals]
    numbers: list[Real] = [number for number in inside if number is not None]
    choices = edges or numbers if spot.aim == "edge" else numbers or edges
    value = choices[spot.piece % len(choices)] if choices else None
    return value if value is not None and allows(value) else None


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


def _cells(cuts: list[Real], allows: Callable[[Real], bool]) -> tuple[list[Interval], list[Real]]:
    """The open intervals and the cuts that are allowed, walking outwards from zero on each side."""
    intervals, edges = list[Interval](), list[Real]()
    for sign in (1, -1):
        sides = ((sorted(sign * end for end in enclosure(x)), x) for x in cuts)
        ends = {(near, far): x for (near, far), x in sides if near > 0}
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
    return intervals, edges + [scalars.ZERO] * allows(scalars.ZERO)


def in_turn(
    conditions: Sequence[Term],
    aims: Mapping[Term, Spot],
    preferred: Mapping[Term, Value] = {},
    safe: Mapping[Term, Value] = {},
) -> Point | None:
    """Give each scalar a value from what the earlier ones leave it: if it can, a preferred one.

    A variable that is left no value goes first in the next pass, at its `safe` value if it has one.
    """
    order, preferred = list(aims), dict(preferred)
    for _ in range(PASSES):
        point: Point = {}
        for x in order:
            ready = [c for c in conditions if c.variables - point.keys() == {x}]
            if x in preferred and satisfies(point | {x: preferred[x]}, ready):
                point[x] = preferred[x]
            elif (value := _pick(x, ready, point, aims[x])) is not None:
                point[x] = value
            else:
                order.insert(0, order.pop(order.index(x)))
                preferred |= {x: safe[x]} if x in safe else {}
                break
        else:
            return point
    return None


def walk(conditions: Sequence[Term], aims: Mapping[Term, Spot], start: Mapping[Term, Any]) -> Point:
    """From a point that meets the conditions, move each scalar within what the others leave it."""
    point = dict(start)
    for x in [*reversed(list(aims)[1:]), *aims]:
        value = _pick(x, [c for c in conditions if x in c.variables], point, aims[x])
        point[x] = point[x] if value is None else value
    return point


def points(
    hypotheses: Sequence[Term], free: Collection[Term], dimensions: Sequence[int]
) -> st.SearchStrategy[Point]:
    """Scalars and vectors that meet some hypotheses, in a larger dimension if they need one."""
    given = list(dict.fromkeys(conjuncts(hypotheses)))
    variables = variables_of([*given, *free])
    spatial = [x for x in variables if x.sort == VECTOR]
    if clash := find_certificate(given, FALSE, effort=0):
        culprits = "; ".join(map(str, used_facts(given, FALSE, clash)))
        raise InputError(f"the hypotheses contradict each other: {culprits}")
    empty = InputError(f"no values were found that meet {', '.join(map(str, given))}")
    if not satisfies({}, [h for h in given if not h.variables]):
        raise empty
    known_point = cache(lambda: counterexample(given, FALSE, WORK))

    def drawn(draw: st.DrawFn, size: int) -> Point:
        vectors = {x: tuple(variable(f"_{x.name}_{i}") for i in range(size)) for x in spatial}
        conditions = given
        if vectors:
            frame = Evaluation({x: vectors.get(x, x) for x in variables})
            conditions = list(conjuncts([scalars.symbolic(frame(all_of(given)))]))
        aims, preferred = dict[Term, Spot](), dict[Term, Real]()
        for x in variables:
            aims |= dict.fromkeys(vectors.get(x, [x]), spot := draw(spots))
            if x in vectors:  # if a condition speaks of it, its first entry may aim at an edge
                entries = list(zip(vectors[x], scaled(spot, draw(directions(size))), strict=True))
                preferred |= entries[spot.aim != "size" and x in variables_of(given) :]
        if FALSE in conditions or (point := in_turn(conditions, aims, preferred)) is None:
            if (known := known_point()) is None:
                raise empty
            if (least := Evaluation(known).dimension) > size:
                return drawn(draw, least)
            start: dict[Term, Any] = dict.fromkeys(aims, scalars.ZERO)
            for x, value in known.items():
                start |= zip(vectors.get(x, [x]), arrays.entries(value), strict=False)
            point = walk(conditions, aims, start)
        point |= {x: tuple(map(Evaluation(point).scalar, own)) for x, own in vectors.items()}
        return {x: point[x] for x in variables}

    sizes = st.sampled_from(dimensions if spatial else [1])
    return st.composite(lambda draw: drawn(draw, draw(sizes)))()
