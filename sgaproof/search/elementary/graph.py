"""The points of the graph of exp that a goal has in play, and the laws that tie them together.

Each positive term has its log written in independent logs. So a law such as `log(a*b) == log(a) +
log(b)` or `r**(a + b) == r**a*r**b` is a linear relation, and is found by linear algebra.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from math import lcm
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat

from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.syntax import eq, exp, implies, log
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.search.elementary import lemmas
from sgaproof.search.elementary.deduction import Deduction, lemma, shown
from sgaproof.search.elementary.lemmas import on
from sgaproof.search.factors import factors
from sgaproof.semantics.algebraic import fraction

MAX_DEGREE = 24  # of a relation between points


class Point(NamedTuple):
    """A point of the graph: it has been found that `exp(log) == value`."""

    log: Term
    value: Term


ORIGIN = Point(as_term(0), as_term(1))


def has(term: Term, *operations: str) -> bool:
    return any(part.op in operations for part in subterms(term))


class Graph:
    def __init__(self, found: Deduction) -> None:
        self.found = found
        self.points: dict[Term, Point] = {}  # by their values
        self.primes: list[Point] = []  # those whose logs are independent
        self._logs: dict[Term, Term] = {}  # each other log, in those
        found.take(lemmas.origin())

    def at(self, value: Term) -> Point | None:
        """The point with a value, if that is seen to be positive."""
        if same(value, ORIGIN.value):
            return ORIGIN
        if (key := canonical(value)) not in self.points:
            if (point := self._by_form(value) or self._by_factors(value)) is None:
                return None
            self.points[key] = point = Point(canonical(point.log), value)
            self.found.use(lemmas.is_positive(*point))
        return self.points[key]

    def is_related(self, term: Term) -> bool:
        """Whether a term has no factor that the logs in play lack."""
        known = {factor for point in self.points.values() for factor in factors(point.value)}
        return all(factor in known or factor.op == "number" for factor in factors(term))

    def of_log(self, term: Term) -> Point | None:
        """The point of a log, whose own symbol is then known to be the same as the point's."""
        if (point := self.at(term.args[0])) and not same(point.log, term):
            self.found.use(lemmas.logarithm(*point))
            self._logs[canonical(term)] = point.log
        return point

    def _by_form(self, value: Term) -> Point | None:
        if value.op == "exp":
            return Point(value.args[0], value)
        if value.op not in ("power", "root", "pow", "mul", "div"):
            return None
        if (first := self.at(value.args[0])) is None:
            return None
        match value.op, value.args:
            case "power", [_, p]:
                self.found.apply(lemmas.of_power(*first, p))
                return Point(p * first.log, value)
            case "root", _ if value.data <= MAX_DEGREE:
                self.found.apply(_of_root(value.data)(*first))
                return Point(first.log / value.data, value)
            case "pow", _ if value.data <= MAX_DEGREE:
                return self.product([(first, value.data)])
            case "mul" | "div", [_, other] if second := self.at(other):
                return self.times(first, second if value.op == "mul" else self.inverse(second))
        return None

    def _by_factors(self, value: Term) -> Point | None:
        if not self.found.apply(lemmas.of_log(value)):
            return None
        point = Point(log(value), value)
        points = [*self.primes, point]
        for relation in _relations([factors(p.value) for p in points]):
            left, right = self._sides(points, relation)
            if relation[-1] and (laws := self.found.apply(lemmas.equal_logs(*left, *right))):
                own = canonical(log(value) - (left.log - right.log) / relation[-1])
                self.found.conclude(eq(log(value), own), *laws)
                self.found.apply(lemmas.equal_values(*point, own, exp(own)))
                self.found.conclude(on(own, value), eq(value, exp(own)))
                return Point(own, value)
        self.primes.append(point)
        return point

    def times(self, a: Point, b: Point) -> Point:
        if a is ORIGIN or b is ORIGIN:
            return b if a is ORIGIN else a
        self.found.apply(lemmas.of_product(*a, *b))
        return Point(a.log + b.log, a.value * b.value)

    def inverse(self, a: Point) -> Point:
        self.found.apply(lemmas.of_inverse(*a))
        return a if a is ORIGIN else Point(-a.log, 1 / a.value)

    def product(self, powers: Sequence[tuple[Point, int]]) -> Point:
        total = ORIGIN
        for point, n in powers:
            for _ in range(n):
                total = self.times(total, point)
        return total

    def _sides(self, points: Sequence[Point], relation: Sequence[int]) -> tuple[Point, Point]:
        """The product of the points with positive exponents, and that of the others."""
        left, right = (
            self.product([(point, sign * n) for point, n in zip(points, relation, strict=True)])
            for sign in (1, -1)
        )
        return left, right

    def relate(self) -> None:
        """Each linear relation between the logs is an equation between products of the values."""
        special = (p for p in self.points.values() if p.value.op in ("exp", "power", "root"))
        points = [*self.primes, *sorted(special, key=lambda p: _size(self._expanded(p.log)))]
        for relation in _relations([normal(self._expanded(p.log)).coefficients for p in points]):
            if any(
                n and p.value.op in ("exp", "power") for p, n in zip(points, relation, strict=True)
            ):
                left, right = self._sides(points, relation)
                self.found.use(lemmas.equal_values(*left, *right))

    def _expanded(self, term: Term) -> Term:
        if term.op == "log" and (key := canonical(term)) in self._logs:
            return self._expanded(self._logs[key])
        plain = term.op in ("add", "neg", "mul", "div", "pow")
        return term.with_args(map(self._expanded, term.args)) if plain else term


def _size(term: Term) -> tuple[object, ...]:
    terms = normal(term).coefficients
    return len(terms), sum(map(len, terms)), sum(map(abs, terms.values())), term.order


@cache
def _of_root(n: int):  # type: ignore[no-untyped-def]
    @lemma
    def of_root(x: Term, u: Term) -> Theorem:
        part, root = exp(x / n), u ** Fraction(1, n)
        steps = [lemmas.addition(j * x / n, x / n) for j in range(1, n)]
        whole = shown(eq(exp(x), part**n), *steps)
        claim = implies(on(x, u), eq(part, root))
        return shown(claim, whole, lemmas.positive(x / n), lemmas.is_positive(x, u))

    return of_root


def _relations(vectors: Sequence[Mapping[Any, Any]]) -> Iterator[list[int]]:
    """For each vector that depends on those before it, whole weights that give the sum 0."""
    keys = list(dict.fromkeys(key for vector in vectors for key in vector))
    entries = [_rational(vector.get(key, 0)) for key in keys for vector in vectors]
    reduced, rank = fmpq_mat(len(keys), len(vectors), entries).rref()
    pivots = [next(j for j in range(len(vectors)) if reduced[i, j]) for i in range(rank)]
    for column in (j for j in range(len(vectors)) if j not in pivots):
        weights = {column: Fraction(1)} | {
            j: -fraction(reduced[i, column]) for i, j in enumerate(pivots)
        }
        scale = lcm(*(weight.denominator for weight in weights.values()))
        relation = [int(scale * weights.get(j, 0)) for j in range(len(vectors))]
        if sum(map(abs, relation)) <= MAX_DEGREE:
            yield relation


def _rational(number: Fraction | fmpq | int) -> fmpq:
    return fmpq(number.numerator, number.denominator)
