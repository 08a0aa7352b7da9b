"""Expand a goal in the Bernstein basis of two bounds on one variable.

If low <= x <= high, a polynomial in x is a form in the slacks x - low and high - x. It is
nonnegative if each coefficient is, and these are free of x. With one bound this is Taylor's form.
A negative coefficient is dominated by its neighbours, by AM-GM, or the interval is cut in two.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product as pairs
from math import gcd, prod

import numpy as np
from flint import fmpq
from numpy.polynomial.polynomial import polyval

from sgaproof.search.algebra.context import Context, meets
from sgaproof.search.algebra.facts import Fact, opposite, product, square, total
from sgaproof.search.algebra.projection import bounds, outermost_first, restricted, roots, without
from sgaproof.search.algebra.prover import Prover
from sgaproof.search.algebra.rewriting import assuming
from sgaproof.search.algebra.ring import Poly, mask, members
from sgaproof.search.algebra.samples import TOLERANCE, evaluate, points
from sgaproof.semantics.floating import Array

# The ratios of the two slacks at which a range may be cut, the simplest first.
CUTS = sorted(
    {fmpq(a, b) for a in range(1, 6) for b in range(1, 6)}
    | {fmpq(2) ** k for k in (-10, -7, -5, -4, -3, 3, 4, 5, 7, 10)},
    key=lambda cut: (cut.p + cut.q, cut),
)
FEW_TERMS = 6
MAX_CUTS = 12  # nested, where the coefficients are numbers


def by_bernstein(
    prover: Prover, context: Context, p: Poly, strict: bool, among: int = -1
) -> Fact | None:
    """Find an expansion, in a variable `among` these, in which each coefficient is nonnegative."""
    attempts = (prover.attempt(e.prove) for e in expansions(prover, context, p, strict, among))
    return next(filter(None, attempts), None)


def by_linear_bernstein(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """Where there are roots, the variables outside them that occur only linearly go first."""
    ring, polys = context.ring, [p, *(fact.poly for fact in context.facts)]
    if not ring.variables(p) & mask(roots(context)):
        return None
    linear = mask(x for x in members(ring.variables(p)) if all(q.degrees()[x] <= 1 for q in polys))
    inside = ring.variables_of(rule.equation.poly for rule in roots(context).values())
    return by_bernstein(prover, context, p, strict, linear & ~inside)


def expansions(
    prover: Prover, context: Context, p: Poly, strict: bool, among: int = -1
) -> Iterator[Expansion]:
    """For each variable, a power of it and two facts that are linear in that; one may be 1 > 0."""
    ring = context.ring
    true = total(ring.one, [(1, ())])
    for x in outermost_first(context, ring.variables(p) & among):
        common = gcd(*(i for i, c in enumerate(ring.coefficients(p, x)) if c))
        facts = bounds(context, x)
        facts = [f for f in facts if x not in roots(context) or f.poly.degrees()[x] == 1]
        for step in (s for s in range(common, 0, -1) if common % s == 0):
            size = context.evident(ring.gens[x] ** step) if step > 1 else None
            sides: dict[int, list[Fact]] = {1: [], -1: []}
            for fact in facts + ([size] if size else []):
                _, *middle, top = ring.coefficients(fact.poly, x)
                if len(middle) == step - 1 and not any(middle):
                    slope = context.either_sign(top)
                    seen = {1 if slope.poly == top else -1} if slope else prover.signs(context, top)
                    for sign in (s for s in (1, -1) if -s not in seen):
                        sides[sign].append(fact)
            lower, upper = (sorted(sides[s], key=lambda f: -len(f.poly)) for s in (1, -1))
            for low, up in [*pairs(lower, [true]), *pairs([true], upper), *pairs(lower, upper)]:
                yield Expansion(prover, context, p, strict, x, step, low, up)


@dataclass(frozen=True)
class Expansion:
    """width^n p is a form in the two slacks: Bernstein's, or Taylor's if one slack is 1."""

    prover: Prover
    context: Context
    p: Poly
    strict: bool
    x: int
    step: int
    lower: Fact
    upper: Fact

    @property
    def smaller(self) -> Context:
        return without(self.context, self.x)[0]

    def line(self, fact: Fact) -> list[Poly]:
        ring = self.context.ring
        return [*ring.coefficients(fact.poly, self.x)[:: self.step], ring.zero][:2]

    @cached_property
    def width(self) -> Poly:
        (b1, a1), (b2, a2) = self.line(self.lower), self.line(self.upper)
        return a1 * b2 - a2 * b1

    @cached_property
    def form(self) -> list[Poly]:
        """The coefficients, by rising power of the lower slack."""
        ring = self.context.ring
        (b1, a1), (b2, a2) = self.line(self.lower), self.line(self.upper)
        form: list[Poly] = []
        power = [ring.one]
        for c in reversed(ring.coefficients(self.p, self.x)[:: self.step]):
            form = _times(form, -b1, b2) if form else [ring.zero]
            form = [f + c * unit for f, unit in zip(form, power, strict=True)]
            power = _times(power, a1, -a2)
        self.prover.spend(1 + sum(map(len, form)) // 50)
        return form

    @cached_property
    def doubtful(self) -> list[int] | None:
        """The places of the coefficients that may be negative; None if p fails at a bound."""
        may_hold, needed = self.prover.may_hold, (self.form[0], self.form[-1], self.width)
        if self.width and may_hold(self.context, *needed) and may_hold(self.smaller, *needed):
            return [j for j, c in enumerate(self.form) if not may_hold(self.smaller, c)]
        return None

    def prove(self) -> Fact | None:
        return self.termwise(self.form, {}) if self.doubtful == [] else None

    def termwise(self, form: Sequence[Poly], groups: dict[int, Fact]) -> Fact | None:
        """`groups` are sums of three terms, by the middle one's power; `form` holds the rest."""
        prover, smaller, strict = self.prover, self.smaller, self.strict
        degree, lower, upper, width = len(form) - 1, self.lower, self.upper, self.width
        if not (wide := prover.cheaply(smaller, width) or prover.prove(smaller, width)):
            return None
        coefficients: dict[int, Fact] = {}
        for j in sorted((j for j, c in enumerate(form) if c), key=lambda j: 0 < j < degree):
            middle = degree == 2 and j == 1 and self.by_concavity(form, coefficients)
            if not (fact := middle or prover.prove(smaller, form[j])):
                return None
            coefficients[j] = fact

        def summed(positive: Fact, low: Fact, up: Fact) -> Fact:
            terms = [(c, *[low] * j, *[up] * (degree - j)) for j, c in coefficients.items()]
            terms += [(q, *[low] * (j - 1), *[up] * (degree - j - 1)) for j, q in groups.items()]
            return total(self.p, [(1, factors) for factors in terms], (), *[positive] * degree)

        def argument(positive: Fact) -> Fact | None:
            for j in sorted(coefficients, key=lambda j: j not in (0, degree)):
                if meets(summed(positive, lower, upper), strict):
                    break
                counts = j in (0, degree) or (lower.strict and upper.strict)
                if counts and not coefficients[j].strict:
                    coefficients[j] = prover.prove(smaller, form[j], strict=True) or coefficients[j]
            if meets(fact := summed(positive, lower, upper), strict):
                return fact
            split = partial(prover.unless_zero, self.context, self.p, strict)
            if degree in coefficients and coefficients[degree].strict:
                return split(lower, lambda low: summed(positive, low, upper))
            if 0 in coefficients and coefficients[0].strict:
                return split(upper, lambda up: summed(positive, lower, up))
            return None

        def degenerate(zero: Fact) -> Fact | None:
            fact = None if groups else self.at_one_point(zero)
            return fact or prover.where_zero(self.context, zero, self.p, strict)

        return prover.unless_zero(self.context, self.p, strict, wide, argument, degenerate)

    @property
    def slopes(self) -> tuple[Fact, Fact] | None:
        """That the lower slack rises with the variable, and that the upper one falls."""
        u = self.smaller.nonnegative(self.line(self.lower)[1])
        v = self.smaller.nonnegative(-self.line(self.upper)[1])
        return (u, v) if u and v and u.strict and v.strict else None

    def by_concavity(self, form: Sequence[Poly], ends: dict[int, Fact]) -> Fact | None:
        """A concave quadratic is nonnegative between two points at which it is."""
        if len(ends) < 2 or not (slopes := self.slopes):
            return None
        u, v = slopes
        bend = form[1] * u.poly * v.poly - form[2] * u.poly**2 - form[0] * v.poly**2
        if not (concave := self.smaller.nonnegative(bend)):
            return None
        products = [(1, (ends[2], u, u)), (1, (ends[0], v, v)), (1, (concave,))]
        return total(form[1], products, (), u, v)

    def at_one_point(self, no_width: Fact) -> Fact | None:
        """The variable is at its lower bound, where the first coefficient says all."""
        slopes, lower, degree = self.slopes, self.lower, len(self.form) - 1
        if not slopes or not (value := self.prover.prove(self.smaller, self.form[0], self.strict)):
            return None
        u, v = slopes
        below = total(-lower.poly, [(1, (u, self.upper))], [(no_width, -self.context.ring.one)], v)
        slack = Fact(lower.poly, "==", (lower, below))
        by = (u.poly**degree * self.p - self.form[0]) / lower.poly
        return total(self.p, [(1, (value,))], [(slack, by)], *[u] * degree)


def _times(form: Sequence[Poly], u: Poly, v: Poly) -> list[Poly]:
    """The coefficients of (u + v t) times the polynomial in t."""
    zero = u * 0
    return [u * a + v * b for a, b in zip([*form, zero], [zero, *form], strict=True)]


def by_subdivision(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """Find an expansion whose negative coefficients go away, by AM-GM or after some cuts."""
    for e in expansions(prover, context, p, strict):
        if len(e.form) > 2 and e.doubtful:
            cuts = MAX_CUTS if _has_one_scale(e) else prover.splits
            if fact := prover.attempt(_subdivided, e, cuts):
                return fact
    return None


def _subdivided(e: Expansion, cuts: int) -> Fact | None:
    if not e.doubtful:
        return e.prove()
    if not (cut := _cut(e)):
        return None
    if (fact := e.prover.attempt(_by_am_gm, e, e.doubtful)) or not cuts:
        return fact
    case, denial = Fact(cut, ">="), opposite(e.p, e.strict)
    if not (above := _subdivided(replace(e, lower=case), cuts - 1)):
        return None
    below = _subdivided(replace(e, upper=case.refuted_by(denial.plus(above))), cuts - 1)
    return below and denial.contradicted_by(below)


def _has_one_scale(e: Expansion) -> bool:
    """Whether the coefficients are numbers, up to a common factor and a scale."""
    form, n, analysis = e.form, len(e.form) - 1, e.context.ring.analysis
    return max(map(len, form)) <= FEW_TERMS and all(
        analysis(c**n).monic == analysis(form[0] ** (n - j) * form[n] ** j).monic
        for j, c in enumerate(form)
        if c
    )


def _by_am_gm(e: Expansion, doubtful: Sequence[int]) -> Fact | None:
    """Pair each doubtful term with its two neighbours, as in a + b >= 2 sqrt(a b)."""
    if any(j + 1 in doubtful for j in doubtful):
        return None
    rest, groups = list(e.form), dict[int, Fact]()
    for j in doubtful:
        a, c = (e.form[i] / (2 if 2 * i - j in doubtful else 1) for i in (j - 1, j + 1))
        if not (fact := _copositive(e, a, e.form[j], c)):
            return None
        groups[j] = fact
        rest[j - 1 : j + 2] = rest[j - 1] - a, a * 0, rest[j + 1] - c
    return e.termwise(rest, groups)


def _copositive(e: Expansion, a: Poly, b: Poly, c: Poly) -> Fact | None:
    """a up^2 + b low up + c low^2 >= 0, since b >= 0 or b^2 <= 4 a c."""
    prover, smaller, ring, low, up = e.prover, e.smaller, e.context.ring, e.lower, e.upper
    discriminant = 4 * a * c - b * b
    where = points(restricted(smaller, ring.variables_of([discriminant, b])))
    values, sizes = evaluate(ring, discriminant, where)
    if ((values < -TOLERANCE * sizes) & (evaluate(ring, b, where)[0] < 0)).any():
        return None
    if not ((first := prover.prove(smaller, a)) and (last := prover.prove(smaller, c))):
        return None
    cross = product(low.poly * up.poly, [low, up])
    ends = total(a * up.poly**2 + c * low.poly**2, [(1, (first, up, up)), (1, (last, low, low))])
    denial = opposite(ends.poly + b * cross.poly, False)
    if not prover.may_hold(smaller, discriminant):
        smaller = assuming(smaller, denial.plus(ends).divided_by(cross))
    if not (room := prover.prove(smaller, discriminant)):
        return None
    gap = square(a * up.poly**2 - c * low.poly**2)
    products = [(1, (denial, denial)), (2, (denial, ends)), (1, (gap,)), (1, (room, cross, cross))]
    return denial.refuted_by(total(ring.zero, products))


def _cut(e: Expansion) -> Poly | None:
    """A bound through the place where the form is least; None if it is negative anywhere."""
    ring, (top, bottom) = e.context.ring, _unit(e)
    variables = ring.variables_of([*e.form, top, bottom])
    if not (where := points(restricted(e.smaller, variables))).size:
        return None
    values, sizes = np.array([evaluate(ring, c, where) for c in e.form]).swapaxes(0, 1)

    def least(unit: Array) -> Array:
        ratios = np.outer([float(cut) for cut in CUTS], unit)
        shares = polyval(ratios, values, tensor=False) / polyval(ratios, sizes, tensor=False)
        return np.asarray(np.nan_to_num(shares, nan=1).min(axis=1))

    at_cuts = least(evaluate(ring, top, where)[0] / evaluate(ring, bottom, where)[0])
    near_roots = least(np.abs(values[0] / values[-1]) ** (1 / (len(e.form) - 1)))
    if min(at_cuts.min(), near_roots.min()) < -TOLERANCE:
        return None
    cut = CUTS[int(at_cuts.argmin())]
    if cut in (min(CUTS), max(CUTS)) and not _has_one_scale(e):
        cut = fmpq(1)
    return bottom * e.lower.poly - cut * top * e.upper.poly


def _unit(e: Expansion) -> tuple[Poly, Poly]:
    """Nonnegative polynomials whose ratio is a natural unit for the ratio of the slacks."""
    prover, smaller, ring = e.prover, e.smaller, e.context.ring

    def sizes(polys: Iterable[Poly]) -> list[Poly]:
        return [fact.poly for p in polys if p and (fact := prover.either_sign(smaller, p))]

    for pair in reversed(list(zip(e.line(e.lower), e.line(e.upper), strict=True))):
        if len(found := sizes(pair)) == 2 and all(prover.cheaply(smaller, p) for p in found):
            return found[0], found[1]
    for neighbours in (e.form[-2:], e.form[:2]):
        if len(found := sizes(neighbours)) == 2:
            reduced = (p / found[0].gcd(found[1]) for p in found)
            top, bottom = (p / min(map(abs, p.coeffs())) for p in reduced)
            if prover.may_hold(smaller, top):
                return top, bottom

    def root(c: Poly) -> Poly:
        powers = [(f, round(k / (len(e.form) - 1))) for f, k in ring.factor(c)]
        return prod((size**k for f, k in powers if k for size in sizes([f])), start=ring.one)

    return root(e.form[0]), root(e.form[-1])
