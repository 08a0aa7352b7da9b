"""The values that conditions leave to one variable, once the others are fixed.

The truth of a comparison can change only at a root of a polynomial. The roots cut the line into
cells, and one exact evaluation settles each cell.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import pairwise, product
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx, fmpq_poly

from sgaproof.kernel.signature import COMPARISONS, VECTOR
from sgaproof.kernel.terms import Term, subterms
from sgaproof.semantics import algebraic
from sgaproof.semantics.algebraic import Real, Undecided
from sgaproof.semantics.exact import Evaluation, Point, Undefined, Value, satisfies
from sgaproof.strategies.numbers import DECADES, TEN, Interval, Region, Vector

MAX_ROOTS, MAX_BRANCHES, MAX_DEGREE = 6, 64, 64
BISECTIONS = 36

Ratio: TypeAlias = tuple[Any, Any]  # of polynomials in t, and in the roots that have been met
_RING = fmpq_mpoly_ctx.get(("t", MAX_ROOTS + 1), "lex")
_T, *_ROOTS = _RING.gens()
_ONE = _RING.constant(1)


class Line:
    """A scalar variable as t, or a vector variable as base + t*direction."""

    def __init__(self, var: Term, point: Point, base: Vector = (), direction: Vector = ()) -> None:
        self.var, self.base, self.direction = var, base, direction
        self.fixed = Evaluation({**point, var: self.at(Fraction(0))})
        self._relations: list[Any] = []
        self._roots: dict[object, Ratio] = {}

    def at(self, t: Real) -> Value:
        if self.var.sort != VECTOR:
            return t
        pairs = zip(self.base, self.direction, strict=True)
        return tuple(algebraic.add(b, algebraic.multiply(t, d)) for b, d in pairs)

    def allows(self, conditions: Sequence[Term], t: Real) -> bool:
        known = {k: v for k, v in self.fixed.values.items() if self.var not in k.variables}
        return satisfies(known | {self.var: self.at(t)}, conditions)

    def region(self, conditions: Sequence[Term]) -> Region:
        cuts: list[Real] = []
        for condition in conditions:
            try:
                cuts += list(self._cuts(condition))
            except Undecided:  # exp, log, or too large a polynomial
                alone = condition.variables == {self.var} and not self.base
                cuts += _lone_crossings(condition) if alone else self.crossings(condition)
            except Undefined:
                continue
        return _cells(cuts, lambda t: self.allows(conditions, t))

    def crossings(self, condition: Term) -> list[Real]:
        """Where no polynomial tells: close points on both sides of each change along a ladder."""
        # No rung is a round number, which as an exponent would ask for a root of high degree.
        sizes = [Fraction(n, 1000) * TEN**k for k in range(-DECADES, DECADES) for n in (1009, 3163)]
        ladder = sorted([Fraction(0), *sizes, *(-x for x in sizes)])
        found: list[Real] = []
        for (low, was), (high, now) in pairwise((t, self.allows([condition], t)) for t in ladder):
            if was != now:
                for _ in range(BISECTIONS):
                    t = (low + high) / 2
                    low, high = (t, high) if self.allows([condition], t) == was else (low, t)
                found += [low, high]
        return found

    def _cuts(self, condition: Term) -> Iterator[Real]:
        self._relations, self._roots = [], {}
        for part in subterms(condition):
            for term in _signs_that_matter(part) if self.var in part.variables else ():
                for k in range(len(self.base) if term.sort == VECTOR else 1):
                    for top, _ in self._branches(term, k):
                        yield from _real_roots(self._without_roots(top))

    def _branches(self, term: Term, k: int = 0) -> list[Ratio]:
        """Ratios such that the term, or its k-th coordinate, equals one of them at each t."""
        if self.var not in term.variables:
            value = self.fixed.value(term)
            return [self._constant(value[k] if isinstance(value, tuple) else value)]
        match term.op, term.args:
            case "var", _ if term.sort == VECTOR:
                return [(_number(self.base[k]) + _number(self.direction[k]) * _T, _ONE)]
            case "var", _:
                return [(_T, _ONE)]
            case "add", parts:
                return reduce(_sums, (self._branches(part, k) for part in parts))
            case "neg", [x]:
                return [(-a, b) for a, b in self._branches(x, k)]
            case "mul", [x, y]:
                return _products(self._branches(x, k), self._branches(y, k))
            case "div", [x, y]:
                return _products(self._branches(x, k), [(b, a) for a, b in self._branches(y)])
            case "pow", [x] if x.op == "norm" and term.data % 2 == 0:
                return _powers(self._dot(x.args[0], x.args[0]), term.data // 2)
            case "pow", [x]:
                return _powers(self._branches(x), term.data)
            case "dot", [u, v]:
                return self._dot(u, v)
            case "norm", [v]:
                return [self._radical(square, 2) for square in self._dot(v, v)]
            case "root", [x]:
                return [self._radical(radicand, term.data) for radicand in self._branches(x)]
            case "abs", [x]:
                return self._branches(x) + self._branches(-x)
            case ("min" | "max", [*parts]) | ("if", [_, *parts]):
                return [ratio for part in parts for ratio in self._branches(part, k)]
        raise Undecided

    def _dot(self, u: Term, v: Term) -> list[Ratio]:
        coordinates = range(self.fixed.dimension)
        return reduce(
            _sums, (_products(self._branches(u, k), self._branches(v, k)) for k in coordinates)
        )

    def _constant(self, x: Real) -> Ratio:
        if isinstance(x, Fraction) or not x.polynomial or len(x.polynomial) > MAX_ROOTS + 1:
            return _number(_below(x)), _ONE
        return self._root(x, lambda z: sum(c * z**k for k, c in enumerate(x.polynomial or ())))

    def _radical(self, radicand: Ratio, degree: int) -> Ratio:
        top, bottom = radicand
        return self._root((str(radicand), degree), lambda z: z**degree * bottom - top)

    def _root(self, key: object, relation: Callable[[Any], Any]) -> Ratio:
        if key not in self._roots:
            if len(self._roots) == MAX_ROOTS:
                raise Undecided
            z = _ROOTS[len(self._roots)]
            self._roots[key] = z, _ONE
            self._relations.append(relation(z))
        return self._roots[key]

    def _without_roots(self, polynomial: Any) -> Any:
        for n, relation in reversed(list(enumerate(self._relations, start=1))):
            if polynomial.degrees()[n] > 0:
                polynomial = polynomial.resultant(relation, n)
            if polynomial.total_degree() > MAX_DEGREE or polynomial.is_zero():
                raise Undecided
        return polynomial


def _signs_that_matter(term: Term) -> list[Term]:
    if term.op in COMPARISONS:
        return [term.args[1] - term.args[0]]
    return {"div": list(term.args[1:]), "root": list(term.args)}.get(term.op, [])


def _number(x: Fraction) -> Any:
    return _RING.constant(fmpq(x.numerator, x.denominator))


def _pairs(xs: list[Ratio], ys: list[Ratio]) -> Iterator[tuple[Ratio, Ratio]]:
    if len(xs) * len(ys) > MAX_BRANCHES:
        raise Undecided
    return product(xs, ys)


def _sums(xs: list[Ratio], ys: list[Ratio]) -> list[Ratio]:
    return [(a + c, b) if b == d else (a * d + c * b, b * d) for (a, b), (c, d) in _pairs(xs, ys)]


def _products(xs: list[Ratio], ys: list[Ratio]) -> list[Ratio]:
    return [(a * c, b * d) for (a, b), (c, d) in _pairs(xs, ys)]


def _powers(xs: list[Ratio], n: int) -> list[Ratio]:
    if any(n * part.total_degree() > MAX_DEGREE for ratio in xs for part in ratio):
        raise Undecided
    return [(a**n, b**n) for a, b in xs]


def _real_roots(polynomial: Any) -> list[Real]:
    by_power = {int(powers[0]): c for powers, c in polynomial.to_dict().items()}
    dense = [by_power.get(k, 0) for k in range(max(by_power, default=0) + 1)]
    return algebraic.real_roots([int(c) for c in fmpq_poly(dense).numer().coeffs()])


@lru_cache(maxsize=256)
def _lone_crossings(condition: Term) -> list[Real]:
    return Line(next(iter(condition.variables)), {}).crossings(condition)


def _below(x: Real) -> Fraction:
    return x if isinstance(x, Fraction) else x.low


def _distances(x: Real) -> tuple[Fraction, Fraction]:
    """From zero to the two ends of a number's enclosure."""
    ends = [abs(x)] if isinstance(x, Fraction) else [abs(x.low), abs(x.high)]
    return min(ends), max(ends)


def _cells(cuts: list[Real], allows: Callable[[Real], bool]) -> Region:
    """Each half of the line is walked outwards from zero, and neighbouring cells are joined."""
    intervals: list[Interval] = []
    edges: list[Real] = []
    for sign in (1, -1):
        ends = {_distances(x): x for x in cuts if sign * _below(x) > 0}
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
