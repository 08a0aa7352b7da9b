"""Eliminate variables from a set of facts.

Bounds on a variable are paired as in Fourier-Motzkin elimination, a quadratic leaves its
discriminant, and a square root is removed by squaring.
"""

from collections.abc import Iterator
from itertools import product as pairs

from sgaproof.search.algebra.context import Context, RewriteRule, cached_on_context, meets
from sgaproof.search.algebra.facts import Fact, product, square, total, vanishing
from sgaproof.search.algebra.rewriting import rewritten, rule_for
from sgaproof.search.algebra.ring import members
from sgaproof.search.algebra.simplification import simplified

MAX_BOUND_PAIRS = 16  # pairs of a lower and an upper bound on one variable


@cached_on_context
def roots(context: Context) -> dict[int, RewriteRule]:
    """Each nonnegative variable whose square an equation gives, the outermost first."""
    ring, found = context.ring, dict[int, RewriteRule]()
    for equation in (fact for fact in context.facts if fact.relation == "=="):
        nonnegative = ring.variables(equation.poly) & context.signed & ~context.negative
        for x in sorted(members(nonnegative), key=lambda x: (ring.basis_lengths >> x & 1, -x)):
            if equation.poly.degrees()[x] == 2 and x not in found:
                _, middle, top = ring.coefficients(equation.poly, x)
                if not middle and (lead := context.either_sign(top)) and lead.strict:
                    found[x] = rule_for(equation, x, lead, ring)
                    break
    return dict(sorted(found.items(), reverse=True))


@cached_on_context
def without(context: Context, x: int) -> tuple[Context, bool]:
    """Consequences that are free of x, and whether nothing else was lost."""
    ring = context.ring
    found, exact = (_squared if x in roots(context) else _fourier_motzkin)(context, x)
    for rule in roots(context).values():
        if rule.variable == x or not ring.variables(rule.equation.poly) >> x & 1:
            found = [rewritten(ring, fact, rule) for fact in found]
    kept = [fact for fact in context.facts if not ring.variables(fact.poly) >> x & 1]
    smaller = Context(ring, kept, context.solved, context)
    news = [
        fact
        for fact in found
        if not ring.variables(fact.poly) >> x & 1
        and not (fact.is_inequality and meets(smaller.evident(fact.poly), fact.strict))
    ]
    if news:
        smaller = simplified(smaller.with_facts(*news))
    smaller.wider = context
    return smaller, exact


def bounds(context: Context, x: int) -> list[Fact]:
    facts = context.about(x)
    if context.signed >> x & 1 and context.ring.key(context.sign_of(x).poly) not in context.known:
        facts.append(context.sign_of(x))
    return facts


def _fourier_motzkin(context: Context, x: int) -> tuple[list[Fact], bool]:
    """That each lower bound on x, or on a power of x, lies below each upper bound."""
    ring = context.ring
    exact = all(f.is_inequality or f.poly.degrees()[x] <= 0 for f in context.facts)
    sides: dict[tuple[int, bool], list[tuple[Fact, Fact]]] = {}
    for fact in bounds(context, x):
        _, *middle, top = ring.coefficients(fact.poly, x)
        if not any(middle) and (slope := context.either_sign(top)):
            sides.setdefault((len(middle) + 1, slope.poly == top), []).append((fact, slope))
        else:
            exact = False
    powers = sorted({power for power, _ in sides})
    found = list(real_roots(context, x))
    for power in powers:
        lower, upper = sides.get((power, True), []), sides.get((power, False), [])
        if power > 1 and (size := context.evident(ring.gens[x] ** power)):
            lower = [*lower, (size, total(ring.one, [(1, ())]))]
        exact &= len(lower) * len(upper) <= MAX_BOUND_PAIRS
        for (f, a), (g, b) in list(pairs(lower, upper))[:MAX_BOUND_PAIRS]:
            a, b = _without_common_factor(context, a, b)
            exact &= a.strict or b.strict
            found.append(total(f.poly * b.poly + g.poly * a.poly, [(1, (f, b)), (1, (g, a))]))
    plain = all(len(f.poly) == 1 for side in (True, False) for f, _ in sides.get((1, side), []))
    return found, exact and (len(powers) <= 1 or (len(powers) == 2 and powers[0] == 1 and plain))


def real_roots(context: Context, x: int) -> Iterator[Fact]:
    """A concave quadratic that is somewhere nonnegative has a discriminant of at least zero."""
    ring = context.ring
    for fact in context.facts:
        if fact.relation != "!=" and fact.poly.degrees()[x] == 2:
            c, b, a = ring.coefficients(fact.poly, x)
            slope = square(fact.poly.derivative(x))
            if b and fact.relation == "==":
                yield total(b * b - 4 * a * c, [(1, (slope,))], [(fact, -4 * a)])
            elif b and (concave := context.nonnegative(-a)):
                yield total(b * b - 4 * a * c, [(1, (slope,)), (4, (concave, fact))])


def _squared(context: Context, x: int) -> tuple[list[Fact], bool]:
    """Facts a + b x >= 0 about a root x, with each side squared."""
    ring, rule, size = context.ring, roots(context)[x], context.sign_of(x)
    found, exact = [] if ring.lengths >> x & 1 else [product(size.poly**2, [size, size])], True
    for fact in (fact for fact in context.facts if ring.variables(fact.poly) >> x & 1):
        fact = rewritten(ring, fact, rule)
        a, *rest = ring.coefficients(fact.poly, x)
        if not rest:
            found.append(fact)
        elif fact.relation == "==":
            conjugate = 2 * a - fact.poly
            found.append(vanishing(fact.poly * conjugate, [(fact, conjugate)]))
            exact = False
        elif not fact.is_inequality:
            exact = False
        elif a and (gap := context.nonnegative(a - fact.poly) or context.nonnegative(-a)):
            larger = fact.plus(gap)
            both = larger.plus(gap)
            found.append(product(fact.poly * both.poly, [fact, both]))
            found += [larger] if larger.poly == a else []
        elif a:
            exact = False
    return found, exact


def _without_common_factor(context: Context, a: Fact, b: Fact) -> tuple[Fact, Fact]:
    common = a.poly.gcd(b.poly)
    for divisor in [] if common.is_constant() else [common, -common]:
        u = context.nonnegative(a.poly / divisor)
        if u and (v := context.nonnegative(b.poly / divisor)):
            return u, v
    return a, b


@cached_on_context
def subset(context: Context, variables: int) -> Context:
    """The facts that speak of these variables alone."""
    kept = [fact for fact in context.facts if not context.ring.variables(fact.poly) & ~variables]
    if len(kept) == len(context.facts):
        return context
    return Context(context.ring, kept, context.solved, context)


@cached_on_context
def vector_part(context: Context) -> tuple[int, int]:
    """The variables that facts tie to vectors, and apart from them the vectors' coefficients."""
    ring = context.ring
    tied, coefficients = ring.inner_products | ring.lengths, 0
    for m in (m for f in context.facts for m in ring.monomials(f.poly) if m.variables & tied):
        coefficients |= m.variables & ~tied
    before = 0
    while before != (before := tied):
        for fact in context.facts:
            if (variables := ring.variables(fact.poly)) & tied:
                tied |= variables & ~coefficients
    return tied, coefficients


@cached_on_context
def restricted(context: Context, variables: int) -> Context:
    """The context with other variables projected away, as far as little is lost by it."""
    ring = context.ring
    if context.needs_gram(ring.zero):
        tied, coefficients = vector_part(context)
        if not variables & tied:
            return restricted(subset(context, ~tied), variables)
        variables |= ring.inner_products | coefficients
    for x in outermost_first(context, context.variables & ~variables):
        smaller, exact = without(context, x)
        if exact:
            return restricted(smaller, variables)
    return context


def outermost_first(context: Context, variables: int) -> list[int]:
    """First the variables that the others do not depend on: those with few and linear bounds."""
    return sorted(members(variables), key=lambda x: _rank(context, x))


@cached_on_context
def _rank(context: Context, x: int) -> tuple[int, ...]:
    if x in roots(context):
        return -1, -x
    ring = context.ring
    facts = [fact.poly for fact in context.about(x) if len(fact.poly) > 1]
    radicands = sum(ring.variables(rule.equation.poly) >> x & 1 for rule in roots(context).values())
    parameter = bool(context.as_scalars) and not (ring.off_diagonal | ring.lengths) >> x & 1
    curved = sum(any(ring.coefficients(p, x)[1:-1]) for p in facts)
    return radicands, parameter, curved, len(facts), sum(int(p.degrees()[x]) for p in facts), -x
