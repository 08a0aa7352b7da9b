"""Expand a goal in the Bernstein basis of two bounds on one variable.

If low <= x <= high, a polynomial in x is a form in the slacks x - low and high - x. It is
nonnegative if each coefficient is, and these are free of x. With one bound this is Taylor's form.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product as pairs
from math import gcd

from sgaproof.search.certify.algebra.context import Context, meets
from sgaproof.search.certify.algebra.facts import Fact, Product, restated, total
from sgaproof.search.certify.algebra.projection import bounds, outermost_first, roots, without
from sgaproof.search.certify.algebra.prover import Prover
from sgaproof.search.certify.algebra.ring import Poly


def by_bernstein(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """Find an expansion in which each coefficient is nonnegative."""
    return prover.first(e.prove for e in expansions(prover, context, p, strict))


def expansions(prover: Prover, context: Context, p: Poly, strict: bool) -> Iterator[Expansion]:
    """For each variable, a power of it and two facts that are linear in that; one may be 1 > 0."""
    ring = context.ring
    true = total(ring.one, [(1, ())])
    for x in outermost_first(context, ring.variables(p)):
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
        if not self.width or not all(may_hold(self.context, c) for c in needed):
            return None
        if not all(may_hold(self.smaller, c) for c in needed):
            return None
        return [j for j, c in enumerate(self.form) if not may_hold(self.smaller, c)]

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
            if not (fact := prover.prove(smaller, form[j])):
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

    def at_one_point(self, no_width: Fact) -> Fact | None:
        """The variable is at its lower bound, where the first coefficient says all."""
        lower, degree = self.lower, len(self.form) - 1
        u = self.smaller.nonnegative(self.line(lower)[1])  # the slopes of the two slacks
        v = self.smaller.nonnegative(-self.line(self.upper)[1])
        if not (u and v and u.strict and v.strict):
            return None
        if not (value := self.prover.prove(self.smaller, self.form[0], self.strict)):
            return None
        below = total(
            -lower.poly, [(1, (u, self.upper))], [(no_width, -self.context.ring.one)], [v]
        )
        slack = restated(lower.poly, "==", lower, below)
        by = (u.poly**degree * self.p - self.form[0]) / lower.poly
        return total(self.p, [(1, (value,))], [(slack, by)], [u] * degree)


def _times(form: Sequence[Poly], u: Poly, v: Poly) -> list[Poly]:
    """The coefficients of (u + v t) times the polynomial in t."""
    zero = u * 0
    return [u * a + v * b for a, b in zip([*form, zero], [zero, *form], strict=True)]
