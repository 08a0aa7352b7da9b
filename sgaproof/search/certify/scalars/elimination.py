"""Tactics that take one scalar variable out of a goal.

They complete a square, divide by a bound, square a root away, or split cases on a sign.
"""

from functools import partial
from itertools import combinations

from sgaproof.search.algebra.context import Context, meets
from sgaproof.search.algebra.facts import Fact, Product, opposite, square, total
from sgaproof.search.algebra.projection import bounds, outermost_first, real_roots, roots, subset
from sgaproof.search.algebra.prover import Prover
from sgaproof.search.algebra.rewriting import assuming
from sgaproof.search.algebra.ring import Poly, members
from sgaproof.search.algebra.samples import points


def by_squaring(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """With a root in it, p is u + v; then u >= 0 and u^2 >= v^2 suffice."""
    ring = context.ring
    for x in roots(context):
        if p.degrees()[x] != 1:
            continue
        a = ring.coefficients(p, x)[0]
        for u in (a, p - a):
            difference, sign = u * u - (p - u) ** 2, context.either_sign(u)
            if (sign and sign.poly != u) or not prover.may_hold(context, u, difference):
                continue
            larger = prover.prove(context, u)
            if larger and (squares := prover.prove(context, difference, strict)):
                return larger.dominates(p, [(1, (squares,))], strict)
    return None


def by_equation(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """By cases on which factor of an equation is zero, or by its having a double root."""
    for fact in context.facts:
        if fact.relation == "==" and not fact.implicit and len(context.ring.factor(fact.poly)) > 1:
            return prover.where_zero(context, fact, p, strict)
    for x in members(context.ring.variables(p)):
        for fact in real_roots(context, x):
            if not fact.poly or points(context).size:
                continue
            if reverse := prover.prove(subset(context, ~(1 << x)), -fact.poly):
                return prover.where_zero(context, Fact(fact.poly, "==", (fact, reverse)), p, strict)
    return None


def by_contraposition(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """If a fact is not linear in a variable of the goal, deny the goal and refute that fact."""
    if not prover.reversals:
        return None
    ring = context.ring
    definitions = [rule.equation.poly for rule in roots(context).values()]
    curved = [
        fact
        for fact in context.facts
        if fact.relation != "!="
        and all(p not in definitions for p in (fact.poly, -fact.poly))
        and any(fact.poly.degrees()[x] > 1 for x in members(ring.variables(p)))
    ]
    denial = opposite(p, strict)
    prover.reversals -= 1
    try:
        for fact in sorted(curved, key=lambda fact: fact.is_inequality):
            others = [f for f in context.facts if f is not fact]
            rest = assuming(Context(ring, others, context.solved, context), denial)
            if contradiction := prover.attempt(prover.contradict, rest, fact):
                return denial.refuted_by(contradiction)
    finally:
        prover.reversals += 1
    return None


def by_slope(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """An inner product that is not in the goal drops out once its slopes have known signs."""
    ring = context.ring
    for x in members(context.variables & ring.off_diagonal & ~ring.variables(p)):
        for fact in context.about(x):
            slope = fact.poly.derivative(x)
            if slope.degrees()[x] == 0 and not context.either_sign(slope):
                if len(prover.signs(context, slope)) == 2:
                    return split(prover, context, p, strict, slope)
                if sign := prover.either_sign(context, slope):
                    sign = prover.cheaply(context, sign.poly) or sign
                    return prover.prove(context.with_facts(sign), p, strict)
    return None


def by_sign_of_root_term(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """By cases on the sign of a root's coefficient, or of the rest, so that squaring applies."""
    for x in roots(context):
        for part in reversed(context.ring.coefficients(p, x)) if p.degrees()[x] == 1 else ():
            if len(prover.signs(context, part)) == 2:
                return split(prover, context, p, strict, part)
    return None


def by_tighter_bound(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """By cases on which of two bounds on a variable is the tighter, or on a variable's sign."""
    ring = context.ring
    variables = outermost_first(context, ring.variables(p))
    for x in variables:
        linear = (fact.poly for fact in bounds(context, x) if fact.poly.degrees()[x] == 1)
        for (b1, a1), (b2, a2) in combinations([ring.coefficients(q, x) for q in linear], 2):
            crossing = a1 * b2 - a2 * b1
            if prover.may_hold(context, a1 * a2) and len(prover.signs(context, crossing)) == 2:
                return split(prover, context, p, strict, crossing)
    for x in variables:
        if not context.signed >> x & 1 and len(prover.signs(context, ring.gens[x])) == 2:
            return split(prover, context, p, strict, ring.gens[x])
    return None


def split(prover: Prover, context: Context, p: Poly, strict: bool, on: Poly) -> Fact | None:
    """By cases on the sign of a factor of a polynomial."""
    factors = [f for f, k in context.ring.factor(on) if k % 2 and not context.either_sign(f)]
    factors = [f for f in factors if len(prover.signs(context, f)) == 2]
    if not prover.splits or not factors:
        return None
    prover.splits -= 1
    try:
        given = partial(prover.given, context, p, strict)
        return Fact(factors[0], ">=").by_cases(p, strict, given, given)
    finally:
        prover.splits += 1


def by_quadratic(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """A quadratic that is nowhere negative, as a sum of squares."""
    if p.total_degree() != 2:
        return None
    rest, products = p, list[Product]()
    for x in members(context.ring.variables(p)):
        if slope := rest.derivative(x):
            curvature = slope.derivative(x)
            if not curvature or (a := curvature.leading_coefficient()) < 0:
                return None
            products.append((a / 2, (square(slope / a),)))
            rest = rest - slope**2 / (2 * a)
    least = context.evident(rest)
    return least and total(p, [*products, *([(1, (least,))] if rest else [])])


def by_discriminant(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """Complete the square in a variable, or in a power of it."""
    ring = context.ring
    for x in outermost_first(context, ring.variables(p)):
        coefficients = ring.coefficients(p, x)
        half, odd = divmod(len(coefficients) - 1, 2)
        if odd or any(c for i, c in enumerate(coefficients) if i % half):
            continue
        c, b, a = coefficients[::half]
        common = a.gcd(b)
        if not (weight := prover.either_sign(context, common)):
            continue
        a, b = a / weight.poly, b / weight.poly / 2
        rest = a * c - weight.poly * b * b
        if not prover.may_hold(context, a, rest):
            continue
        if (lead := prover.prove(context, a)) and (least := prover.prove(context, rest, strict)):
            lead = prover.cheaply(context, a) or lead
            if not lead.strict and not strict and (last := prover.prove(context, c)):
                y = square(ring.gens[x] ** half)
                ends = total(weight.poly * a * y.poly + c, [(1, (weight, lead, y)), (1, (last,))])
                squares = [(1, (square(ends.poly - 2 * c),)), (4, (weight, y, least))]
                return ends.dominates(p, squares)
            products = [(1, (weight, square(a * ring.gens[x] ** half + b))), (1, (least,))]
            if fact := prover.unless_zero(
                context, p, strict, lead, partial(total, p, products, ())
            ):
                return fact
    return None


def by_critical_point(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """Where the derivative has a linear factor h, p is a multiple of h^2 plus its least value."""
    ring = context.ring
    for x in outermost_first(context, ring.variables(p)):
        for h, _ in ring.factor(p.derivative(x)) if p.degrees()[x] > 2 else []:
            if h.degrees()[x] != 1 or len(h) == 1:
                continue
            k, q, least = ring.divide(p, h * h, x)
            if not prover.may_hold(context, q, least):
                continue
            lead = prover.nonzero(context, h.derivative(x))
            bend = lead and prover.prove(context, q)
            if lead and bend and (value := prover.prove(context, least, strict)):
                return total(p, [(1, (bend, square(h))), (1, (value,))], (), *[lead.squared()] * k)
    return None


def by_division(prover: Prover, context: Context, p: Poly, strict: bool) -> Fact | None:
    """p is a nonnegative multiple of a fact, plus a nonnegative remainder of lower degree."""
    ring = context.ring
    for x in outermost_first(context, ring.variables(p)):
        for fact in bounds(context, x):
            *_, top = ring.coefficients(fact.poly, x)
            if len(fact.poly) == 1 or fact.poly.degrees()[x] > p.degrees()[x]:
                continue
            k, q, rest = ring.divide(p, fact.poly, x)
            prover.spend()
            if k % 2 and -1 in prover.signs(context, top):
                q, rest, top = -q, -rest, -top
            if not prover.may_hold(context, q, rest):
                continue
            lead = prover.either_sign(context, top, strict=True) if k else None
            if k and not (lead and (k % 2 == 0 or lead.poly == top)):
                continue
            if (multiplier := prover.prove(context, q)) and (least := prover.prove(context, rest)):
                if strict and not least.strict:
                    least = prover.prove(context, rest, strict=True) or least
                if strict and not least.strict and fact.strict:
                    multiplier = prover.prove(context, q, strict=True) or multiplier
                products = [(1, (multiplier, fact)), (1, (least,))]
                if meets(found := total(p, products, (), *[lead] * k if lead else []), strict):
                    return found
    return None
