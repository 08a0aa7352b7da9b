"""A goal as a form in the slacks of two bounds on one variable, with coefficients free of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product as pairs
from math import gcd

import numpy as np
from flint import fmpq

from sgaproof.search.certify.context import Context, meets
from sgaproof.search.certify.proofs import (
    NONNEGATIVE,
    ZERO,
    Fact,
    Product,
    clash,
    opposite,
    product,
    quotient,
    refuted,
    restated,
    square,
    total,
)
from sgaproof.search.certify.prover import Prover
from sgaproof.search.certify.rewriting import (
    assuming,
    bounds,
    outermost_first,
    restricted,
    roots,
    without,
)
from sgaproof.search.certify.ring import Poly, mask, members
from sgaproof.search.certify.samples import TOLERANCE, evaluate, points

# The ratios of the two slacks at which a range may be cut, the simplest first.
CUTS = sorted(
    {fmpq(a, b) for a in range(1, 6) for b in range(1, 6)}
    | {fmpq(2) ** k for k in (-10, -7, -5, -4, -3, 3, 4, 5, 7, 10)},
    key=lambda cut: (cut.p + cut.q, cut),
)
MAX_CUTS = 12  # nested, where the coefficients are numbers


def by_bounds(
    prover: Prover, context: Context, p: Poly, strict: bool, among: int = -1
) -> Fact | None:
    """Every coefficient is nonnegative."""
    return prover.first(
        partial(e.prove, None) for e in _expansions(prover, context, p, strict, among)
    )


def by_linear_bounds(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """Where there are roots, the variables outside them that occur only linearly go first."""
    ring = context.ring
    polys = [p, *(fact.poly for fact in context.facts)]
    linear = mask(x for x in members(ring.variables(p)) if all(q.degrees()[x] <= 1 for q in polys))
    for rule in roots(context).values():
        linear &= ~ring.variables(rule.equation.poly)
    if not ring.variables(p) & mask(roots(context)):
        return None
    return by_bounds(prover, context, p, strict, linear)


def by_cutting(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """Some coefficient is negative: its neighbours outweigh it, or the range is cut in two."""
    return prover.first(
        partial(e.prove, prover.splits) for e in _expansions(prover, context, p, strict)
    )


def _expansions(
    prover: Prover, context: Context, p: Poly, strict: bool, among: int = -1
) -> Iterator[_Expansion]:
    """For each variable, a power of it and two facts that are linear in that; one may be 1 > 0."""
    ring = context.ring
    true = total(ring.one, [(1, ())])
    for x in outermost_first(context, ring.variables(p) & among):
        common = gcd(*(i for i, c in enumerate(ring.coefficients(p, x)) if c))
        facts = [
            f for f in bounds(context, x) if x not in roots(context) or f.poly.degrees()[x] == 1
        ]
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
                yield _Expansion(prover, context, p, strict, x, step, low, up)


@dataclass(frozen=True)
class _Expansion:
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

    def form(self) -> tuple[Poly, list[Poly]]:
        """The width, and the coefficients by rising power of the lower slack."""
        ring = self.context.ring
        (b1, a1), (b2, a2) = self.line(self.lower), self.line(self.upper)
        form: list[Poly] = []
        power = [ring.one]
        for c in reversed(ring.coefficients(self.p, self.x)[:: self.step]):
            form = _times(form, -b1, b2) if form else [ring.zero]
            form = [f + c * unit for f, unit in zip(form, power, strict=True)]
            power = _times(power, a1, -a2)
        self.prover.spend(1 + sum(map(len, form)) // 50)
        return a1 * b2 - a2 * b1, form

    def prove(self, cuts: int | None, whole: bool = True) -> Fact | None:
        """With `cuts` None, no coefficient may be negative."""
        prover, context = self.prover, self.context
        width, form = self.form()
        if not width or not all(prover.may_hold(context, c) for c in (form[0], form[-1], width)):
            return None
        if len(form) == 2 and cuts is not None and whole:
            return None
        if not all(prover.may_hold(self.smaller, c) for c in (form[0], form[-1], width)):
            return None
        doubtful = [j for j, c in enumerate(form) if not prover.may_hold(self.smaller, c)]
        if not doubtful:
            return None if cuts is not None and whole else self.termwise(width, form, {})
        if cuts is None or not (cut := self.cut(form)):
            return None
        if fact := prover.attempt(self.outweighed, width, form, doubtful):
            return fact
        if self.has_one_scale(form):
            cuts = MAX_CUTS if whole else cuts
        if not cuts:
            return None
        case, denial = Fact(cut, NONNEGATIVE), opposite(self.p, self.strict)
        if not (above := replace(self, lower=case).prove(cuts - 1, whole=False)):
            return None
        other = refuted(case, clash(denial, above))
        below = replace(self, upper=other).prove(cuts - 1, whole=False)
        return below and refuted(denial, clash(denial, below))

    def has_one_scale(self, form: Sequence[Poly]) -> bool:
        """Whether the coefficients are numbers, up to a common factor and a scale."""
        n = len(form) - 1
        return len(form[0]) + len(form[n]) < 12 and all(
            self.context.ring.key(c ** (2 * n))
            == self.context.ring.key((form[0] ** (n - j) * form[n] ** j) ** 2)
            if len(c) < 12
            else False
            for j, c in enumerate(form)
            if c
        )

    def termwise(self, width: Poly, form: Sequence[Poly], groups: dict[int, Fact]) -> Fact | None:
        """`groups` are sums of three terms, by the middle one's power; `form` holds the rest."""
        prover, smaller, strict = self.prover, self.smaller, self.strict
        degree, lower, upper = len(form) - 1, self.lower, self.upper
        if not (wide := prover.cheaply(smaller, width) or prover.prove(smaller, width)):
            return None
        coefficients: dict[int, Fact] = {}
        for j in sorted((j for j, c in enumerate(form) if c), key=lambda j: 0 < j < degree):
            middle = degree == 2 and j == 1 and self.by_concavity(form, coefficients)
            if not (fact := middle or prover.prove(smaller, form[j])):
                return None
            coefficients[j] = fact

        def summed(positive: Fact, low: Fact, up: Fact) -> Fact:
            products: list[Product] = [
                (1, (c, *[low] * j, *[up] * (degree - j))) for j, c in coefficients.items()
            ]
            products += [
                (1, (q, *[low] * (j - 1), *[up] * (degree - j - 1))) for j, q in groups.items()
            ]
            return total(self.p, products, scale=[positive] * degree)

        def argument(positive: Fact) -> Fact | None:
            for j in sorted(coefficients, key=lambda j: j not in (0, degree)):
                if meets(summed(positive, lower, upper), strict):
                    break
                if not coefficients[j].strict and (
                    j in (0, degree) or (lower.strict and upper.strict)
                ):
                    coefficients[j] = prover.prove(smaller, form[j], strict=True) or coefficients[j]
            if meets(fact := summed(positive, lower, upper), strict):
                return fact
            for end, slack in [(degree, lower), (0, upper)]:
                if end in coefficients and coefficients[end].strict:
                    return prover.unless_zero(
                        self.context,
                        self.p,
                        strict,
                        slack,
                        lambda f: summed(positive, *((f, upper) if end else (lower, f))),  # noqa: B023
                    )
            return None

        def at_one_point(zero: Fact) -> Fact | None:
            """With no width, the variable is at its lower bound, where the first term says all."""
            u, v = (smaller.either_sign(self.line(bound)[1]) for bound in (lower, upper))
            value = None if groups else prover.prove(smaller, form[0], strict)
            if not (
                value
                and u
                and v
                and u.strict
                and v.strict
                and v.poly * lower.poly + u.poly * upper.poly == width
            ):
                return prover.where_zero(self.context, zero, self.p, strict)
            below = total(
                -lower.poly, [(1, (u, upper))], [(zero, -width.context().constant(1))], [v]
            )
            slack = restated(lower.poly, ZERO, lower, below)
            by = (u.poly**degree * self.p - form[0]) / lower.poly
            return total(self.p, [(1, (value,))], [(slack, by)], [u] * degree)

        return prover.unless_zero(self.context, self.p, strict, wide, argument, at_one_point)

    def by_concavity(self, form: Sequence[Poly], ends: dict[int, Fact]) -> Fact | None:
        """A concave quadratic is nonnegative between two points at which it is."""
        slopes = self.line(self.lower)[1], -self.line(self.upper)[1]
        u, v = (self.smaller.evident(slope) for slope in slopes)
        if len(ends) < 2 or not (u and v and u.strict and v.strict):
            return None
        bend = form[1] * u.poly * v.poly - form[2] * u.poly**2 - form[0] * v.poly**2
        if not (concave := self.smaller.either_sign(bend)) or concave.poly != bend:
            return None
        products = [(1, (ends[2], u, u)), (1, (ends[0], v, v)), (1, (concave,))]
        return total(form[1], products, scale=[u, v])

    def outweighed(self, width: Poly, form: Sequence[Poly], doubtful: Sequence[int]) -> Fact | None:
        """Pair each doubtful term with its two neighbours, as in a + b >= 2 sqrt(a b)."""
        if any(j + 1 in doubtful for j in doubtful):
            return None
        rest, triples = list(form), {}
        for j in doubtful:
            a, c = (form[i] / (2 if 2 * i - j in doubtful else 1) for i in (j - 1, j + 1))
            triples[j] = a, form[j], c
            rest[j - 1], rest[j], rest[j + 1] = rest[j - 1] - a, form[j] * 0, rest[j + 1] - c
        groups: dict[int, Fact] = {}
        for j, triple in triples.items():
            if not (fact := self.copositive(*triple)):
                return None
            groups[j] = fact
        return self.termwise(width, rest, groups)

    def copositive(self, a: Poly, b: Poly, c: Poly) -> Fact | None:
        """a up^2 + b low up + c low^2 >= 0, since b >= 0 or b^2 <= 4 a c."""
        prover, smaller, low, up = self.prover, self.smaller, self.lower, self.upper
        discriminant = 4 * a * c - b * b
        where = points(
            restricted(smaller, smaller.ring.variables(discriminant) | smaller.ring.variables(b))
        )
        values, sizes = evaluate(smaller.ring, discriminant, where)
        if ((values < -TOLERANCE * sizes) & (evaluate(smaller.ring, b, where)[0] < 0)).any():
            return None
        if not ((first := prover.prove(smaller, a)) and (last := prover.prove(smaller, c))):
            return None
        cross = product(low.poly * up.poly, [low, up])
        ends = total(
            a * up.poly**2 + c * low.poly**2, [(1, (first, up, up)), (1, (last, low, low))]
        )
        denial = opposite(ends.poly + b * cross.poly, False)
        if not prover.may_hold(smaller, discriminant):
            negative = quotient(total(-b * cross.poly, [(1, (denial,)), (1, (ends,))]), cross)
            smaller = assuming(smaller, negative)
        if not (room := prover.prove(smaller, discriminant)):
            return None
        gap = square(a * up.poly**2 - c * low.poly**2)
        products = [
            (1, (denial, denial)),
            (2, (denial, ends)),
            (1, (gap,)),
            (1, (room, cross, cross)),
        ]
        return refuted(denial, total(a * 0, products))

    def cut(self, form: Sequence[Poly]) -> Poly | None:
        """A bound through the place where the form is least; None if it is negative there."""
        ring, variables = self.context.ring, 0
        top, bottom = self.scale(form)
        for c in [*form, top, bottom]:
            variables |= ring.variables(c)
        where = points(restricted(self.smaller, variables))
        if not where.size:
            return None
        table = np.array([evaluate(ring, c, where) for c in form])
        with np.errstate(all="ignore"):
            unit = evaluate(ring, top, where)[0] / evaluate(ring, bottom, where)[0]
            natural = np.abs(table[0, 0] / table[-1, 0]) ** (1 / (len(form) - 1))
            ratios = (
                np.array([float(cut) for cut in CUTS])[:, None] * np.array([unit, natural])[:, None]
            )
            values, sizes = (
                np.polynomial.polynomial.polyval(ratios, table[:, i], tensor=False) for i in (0, 1)
            )
            least = np.nan_to_num(values / sizes, nan=1).min(axis=2)
        if least.min() < -TOLERANCE:
            return None
        cut = CUTS[least[0].argmin()]
        if cut in (min(CUTS), max(CUTS)) and not self.has_one_scale(form):
            cut = fmpq(1)
        return bottom * self.lower.poly - cut * top * self.upper.poly

    def scale(self, form: Sequence[Poly]) -> tuple[Poly, Poly]:
        """Positive polynomials whose ratio is a natural unit for the ratio of the slacks."""
        ring, smaller = self.context.ring, self.smaller

        def size(p: Poly) -> Poly | None:
            fact = self.prover.either_sign(smaller, p) if p else None
            return (
                fact.poly
                if fact and (fact.strict or self.prover.cheaply(smaller, fact.poly))
                else None
            )

        (b1, a1), (b2, a2) = self.line(self.lower), self.line(self.upper)
        for u, v in [(a1, a2), (b1, b2)]:
            if u and v and (top := size(u)) and (bottom := size(v)):
                return top, bottom
        for u, v in [form[-2:], form[:2]]:
            signs = [c and self.prover.either_sign(smaller, c) for c in (u, v)]
            if signs[0] and signs[1]:
                common = u.gcd(v)
                top, bottom = (_primitive(s.poly / common) for s in signs)
                if self.prover.may_hold(smaller, top):
                    return top, bottom
        sides = []
        for c in (form[0], form[-1]):
            side = ring.one
            for factor, exponent in ring.factor(c):
                if (power := round(exponent / (len(form) - 1))) and (
                    sign := smaller.either_sign(factor)
                ):
                    side = side * sign.poly**power
            sides.append(side)
        return sides[0], sides[1]


def _primitive(p: Poly) -> Poly:
    return p / min(map(abs, p.coeffs()))


def _times(form: Sequence[Poly], u: Poly, v: Poly) -> list[Poly]:
    """The coefficients of (u + v t) times the polynomial in t."""
    zero = u * 0
    return [u * a + v * b for a, b in zip([*form, zero], [zero, *form], strict=True)]
