"""Simpler contexts: equations solved, signed factors cancelled, variables projected away."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product as pairs
from math import comb

from sgaproof.search.certify.context import Context, Solved
from sgaproof.search.certify.proofs import (
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Fact,
    halves,
    nonzero_factor,
    opposite,
    positive_square,
    product,
    quotient,
    refuted,
    rescaled,
    restated,
    square,
    total,
    vanishing,
)
from sgaproof.search.certify.ring import Poly, Ring, members

MAX_RESOLVENTS = 16  # pairs of a lower and an upper bound on one variable


def rewritten(ring: Ring, fact: Fact, rule: Solved) -> Fact:
    """The fact, with the rule's equation used to lower its degree."""
    if not ring.variables(fact.poly) >> rule.variable & 1:
        return fact
    k, q, rest = ring.divide(fact.poly, rule.equation.poly, rule.variable)
    if not q:
        return fact
    if fact.is_inequality:
        return total(rest, [(1, (fact, *[rule.lead] * k))], [(rule.equation, -q)])
    if fact.silent and rule.equation.silent:
        return Fact(rest, ZERO, (fact, rule.equation), silent=True)
    if fact.relation == ZERO:
        return vanishing(rest, [(fact, rule.lead.poly**k), (rule.equation, -q)])
    zero, value = Fact(rest, ZERO), fact.poly * rule.lead.poly**k
    positive = (1, (positive_square(fact), *[rule.lead] * (2 * k)))
    return refuted(
        zero, total(ring.zero, [positive], [(zero, -value), (rule.equation, -q * value)])
    )


class Reduction:
    """A polynomial with solved equations applied, and the way back for a fact about the result."""

    def __init__(self, ring: Ring, p: Poly, rules: Iterable[Solved]) -> None:
        self.steps: list[tuple[Poly, Solved, int, Poly]] = []
        for rule in rules:
            if p.degrees()[rule.variable] > 0:
                k, q, rest = ring.divide(p, rule.equation.poly, rule.variable)
                if q:
                    self.steps.append((p, rule, k, q))
                    p = rest
        self.poly = p

    def undo(self, fact: Fact) -> Fact:
        for p, rule, k, q in reversed(self.steps):
            multiple, scale = (rule.equation, q), [rule.lead] * k
            if fact.is_inequality:
                fact = total(p, [(1, (fact,))], [multiple], scale)
            elif fact.relation == ZERO:
                fact = vanishing(p, [(fact, p.context().constant(1)), multiple], scale)
            else:
                zero, rest = Fact(p, ZERO), fact.poly
                multiples = [(zero, -rest * rule.lead.poly**k), (rule.equation, q * rest)]
                fact = refuted(zero, total(p * 0, [(1, (positive_square(fact),))], multiples))
        return fact


def rule_for(equation: Fact, x: int, lead: Fact, ring: Ring) -> Solved:
    """`lead` shows that the leading coefficient in x, or its negative, is positive."""
    if ring.coefficients(equation.poly, x)[-1] != lead.poly:
        flipped = rescaled(equation, -equation.poly)
        equation = (
            Fact(-equation.poly, ZERO, equation.uses, silent=True) if equation.silent else flipped
        )
    return Solved(x, equation, lead)


def solve(context: Context, rule: Solved, equation: Fact) -> Context:
    """Replace a variable in every fact, by an equation that is linear in it."""
    ring, x = context.ring, rule.variable
    facts = [fact for fact in context.facts if fact is not equation]
    if context.signed >> x & 1 and (context.as_scalars or not context.sign_of(x).square):
        facts.append(context.sign_of(x))
    facts = [rewritten(ring, fact, rule) for fact in facts]
    return Context(ring, facts, (*context.solved, rule), context)


def in_solved_form(context: Context, fact: Fact) -> Fact:
    for rule in context.solved:
        fact = rewritten(context.ring, fact, rule)
    return fact


def assuming(
    context: Context, *facts: Fact, keep: int | None = None, undefined: int = 0
) -> Context:
    """The context with more facts, simplified.

    No variable of `keep` is solved for, and no equation with an `undefined` one is used.
    """
    ring, added = context.ring, [in_solved_form(context, fact) for fact in facts]
    if keep is None:
        keep = 0 if context.as_scalars else ring.inner_products
    if added:
        context = Context(ring, context.facts + added, context.solved, context)
    while True:
        context = _tidied(context)
        choices = _solvable(context, keep, undefined)
        if (choice := min(choices, key=lambda item: item[0], default=None)) is None:
            return context
        _, equation, x, lead = choice
        context = solve(context, rule_for(equation, x, lead, ring), equation)


def _solvable(
    context: Context, keep: int, undefined: int
) -> Iterator[tuple[tuple[int, ...], Fact, int, Fact]]:
    ring = context.ring
    for equation in context.facts:
        if equation.relation == ZERO and equation.along is None:
            degrees, variables = equation.poly.degrees(), ring.variables(equation.poly)
            for x in members(0 if variables & undefined else variables & ~keep):
                if degrees[x] == 1:
                    lead = context.either_sign(equation.poly.derivative(x))
                    if lead and lead.strict:
                        size = len(lead.poly), int(lead.poly.total_degree())
                        nested = ring.atoms[x].depth
                        yield (-nested, *size, len(context.about(x))), equation, x, lead


def _tidied(context: Context) -> Context:
    """Cancel factors of known sign, and merge facts about one polynomial."""
    while True:
        facts = _merged(context.ring, [s for f in context.facts for s in _cancelled(context, f)])
        if set(facts) == set(context.facts):
            return context
        context = Context(context.ring, facts, context.solved, context)


def _cancelled(context: Context, fact: Fact) -> Iterator[Fact]:
    ring = context.ring
    if fact.poly.is_constant():
        value = fact.poly.leading_coefficient() if fact.poly else 0
        holds = {POSITIVE: value > 0, NONNEGATIVE: value >= 0, ZERO: not value, NONZERO: value}
        yield from [] if holds[fact.relation] else [fact]
        return
    if fact.relation == ZERO and 1 < len(fact.poly) <= 8:
        for half in halves(fact):
            if all(context.sign(m) < 0 and m.powers for m in ring.monomials(half.poly)):
                fact = half
    if fact.relation == NONNEGATIVE and len(fact.poly) <= 8:
        monomials = ring.monomials(fact.poly)
        if all(context.sign(m) < 0 and m.powers for m in monomials):
            for m in monomials:  # terms that cannot be positive, and add up to zero at least
                p = ring.power_product(m.powers) * m.coefficient
                others = context.termwise(other for other in monomials if other is not m)
                above, below = total(p, [(1, (fact,)), *others]), total(-p, context.termwise([m]))
                yield restated(-p, ZERO, above, below)
            return
    if fact.is_inequality and fact.poly.total_degree() + len(fact.poly) > 2:
        monomials = ring.monomials(fact.poly)
        if all(context.sign(m) > 0 for m in monomials) and (
            not fact.strict or any(not m.variables & ~context.never_zero for m in monomials)
        ):
            return
    factors = ring.factor(fact.poly)
    if len(factors) == 1 and factors[0][1] == 1:
        if fact.relation == NONZERO and (sign := context.either_sign(fact.poly)):
            fact = restated(sign.poly, POSITIVE, sign, fact)
        yield fact
        return
    if fact.relation == NONZERO:
        yield from (nonzero_factor(fact, factor) for factor, _ in factors)
        return
    if fact.relation == NONNEGATIVE and (reverse := context.either_sign(fact.poly)):
        if reverse.poly != fact.poly and not reverse.strict:
            yield restated(fact.poly, ZERO, fact, reverse)
            return
    for factor, exponent in factors:
        sign = context.evident(factor) or context.evident(-factor)
        if fact.strict and (sign or exponent > 1) and not (sign and sign.strict):
            yield nonzero_factor(fact, factor)
        if sign and (sign.strict or fact.strict):
            fact = quotient(fact, product(sign.poly**exponent, [sign] * exponent))
        elif exponent > 1 and fact.strict:
            fact = quotient(fact, square(factor ** (exponent // 2)))
        elif exponent > 1 and not fact.is_inequality:
            fact = _root_of_zero(fact, fact.poly / factor ** (exponent - 1), exponent)
    yield from (_between if fact.is_inequality else _unsquared)(context, fact) or [fact]


def _unsquared(context: Context, equation: Fact) -> list[Fact]:
    """From u^n = v^n, where neither u nor v is negative, u = v."""
    ring = context.ring
    factors = ring.factor(equation.poly)
    if len(factors) != 2:
        return []
    for (f, _), (other, _) in [factors, factors[::-1]]:
        if not (context.evident(other) or context.evident(-other)):
            continue
        n = int(other.total_degree() // f.total_degree()) + 1
        u = sum(
            (
                m.coefficient * ring.power_product(m.powers)
                for m in ring.monomials(f)
                if context.sign(m) > 0
            ),
            ring.zero,
        )
        v = u - f
        ratio, rest = divmod(u**n - v**n, equation.poly)
        sizes = [context.evident(u), context.evident(v)]
        if rest or not ratio.is_constant() or not (sizes[0] and sizes[1]):
            continue
        halves = []
        for side, low in [(1, sizes[0]), (-1, sizes[1])]:
            denial = opposite(side * f, False)  # then the other of u and v is low + denial
            powers = [(comb(n, k), (*[denial] * k, *[low] * (n - k))) for k in range(1, n + 1)]
            halves.append(refuted(denial, total(ring.zero, powers, [(equation, side * ratio)])))
        return [restated(f, ZERO, *halves)]
    return []


def _between(context: Context, fact: Fact) -> list[Fact]:
    """From (x - low)(high - x) >= 0 and low <= high, the two bounds on x."""
    ring = context.ring
    factors = ring.factor(fact.poly)
    if [exponent for _, exponent in factors] != [1, 1]:
        return []
    f, g = factors[0][0], fact.poly / factors[0][0]
    for x in members(ring.variables(f) & ring.variables(g) & ~ring.crossed):
        if f.degrees()[x] == g.degrees()[x] == 1:
            a, b = (context.either_sign(h.derivative(x)) for h in (g, f))
            if a and b and a.strict and b.strict:
                mean = a.poly * f + b.poly * g
                if mean.degrees()[x] <= 0 and (width := context.either_sign(mean)):
                    sign = 1 if width.poly == mean else -1
                    found = []
                    for h, own, other in [(f, a, b), (g, b, a)]:
                        denial = opposite(sign * h, fact.strict)
                        factors_of = [(own, denial, denial), (other, fact), (denial, width)]
                        found.append(
                            refuted(denial, total(ring.zero, [(1, t) for t in factors_of]))
                        )
                    return found
    return []


def _root_of_zero(equation: Fact, p: Poly, exponent: int) -> Fact:
    """p = 0, where p^exponent is a multiple of the equation."""
    nonzero = Fact(p, NONZERO)
    positive = (1, (positive_square(nonzero),) * exponent)
    by = -(p ** (2 * exponent)) / equation.poly
    return refuted(nonzero, total(p * 0, [positive], [(equation, by)]))


def _merged(ring: Ring, facts: Iterable[Fact]) -> list[Fact]:
    lines: dict[str, list[Fact]] = {}
    for fact in facts:
        lines.setdefault(ring.facets(fact.poly).line, []).append(fact)
    return [fact for name, line in lines.items() for fact in (_strongest(line) if name else line)]


def _strongest(line: list[Fact]) -> list[Fact]:
    """Of facts about multiples of one polynomial, the fewest that say the same."""
    if len(line) == 1:
        return line
    best: dict[object, Fact] = {}
    for fact in sorted(line, key=lambda fact: not fact.strict):
        side = fact.poly.leading_coefficient() > 0 if fact.is_inequality else fact.relation
        best.setdefault(side, fact)
    sides = [fact for fact in best.values() if fact.is_inequality]
    if NONZERO in best and sides:
        nonzero = best.pop(NONZERO)
        for fact in sides:
            if not fact.strict:
                both = restated(fact.poly, POSITIVE, fact, rescaled(nonzero, fact.poly))
                best[fact.poly.leading_coefficient() > 0] = both
    elif NONZERO in best and ZERO in best:
        p = best[NONZERO].poly
        by = -p * p / best[ZERO].poly
        return [total(p * 0, [(1, (positive_square(best[NONZERO]),))], [(best[ZERO], by)])]
    elif not any(fact.strict for fact in sides):
        if ZERO in best:
            return [best[ZERO]]
        if len(sides) == 2:
            p = sides[0].poly
            return [restated(p, ZERO, sides[0], rescaled(sides[1], -p))]
    return list(best.values())


def roots(context: Context) -> dict[int, Solved]:
    """Each nonnegative variable whose square an equation gives, the outermost first."""
    if "roots" not in context.worked_out:
        ring, found = context.ring, {}
        for equation in context.facts:
            if equation.relation == ZERO:
                degrees = equation.poly.degrees()
                for x in sorted(
                    members(ring.variables(equation.poly)),
                    key=lambda x: (ring.basis_lengths >> x & 1, -x),
                ):
                    if degrees[x] == 2 and (context.signed & ~context.negative) >> x & 1:
                        _, middle, top = ring.coefficients(equation.poly, x)
                        lead = None if middle or x in found else context.either_sign(top)
                        if lead and lead.strict:
                            found[x] = rule_for(equation, x, lead, ring)
                            break
        context.worked_out["roots"] = dict(sorted(found.items(), reverse=True))
    return context.worked_out["roots"]  # type: ignore[no-any-return]


def without(context: Context, x: int) -> tuple[Context, bool]:
    """Consequences that are free of x, and whether nothing else was lost."""
    if ("without", x) not in context.worked_out:
        ring = context.ring
        found, exact = (_squared if x in roots(context) else _resolvents)(context, x)
        for rule in roots(context).values():
            if rule.variable == x or not ring.variables(rule.equation.poly) >> x & 1:
                found = [rewritten(ring, fact, rule) for fact in found]
        found = [fact for fact in found if not ring.variables(fact.poly) >> x & 1]
        kept = [f for f in context.facts if not ring.variables(f.poly) >> x & 1]
        smaller = Context(ring, kept, context.solved, context)
        news = [f for f in found if not ((e := smaller.evident(f.poly)) and e.strict >= f.strict)]
        if news:
            smaller = _tidied(Context(ring, kept + news, context.solved, smaller))
        smaller.worked_out["wider"] = context
        context.worked_out["without", x] = smaller, exact
    return context.worked_out["without", x]  # type: ignore[no-any-return]


def bounds(context: Context, x: int) -> list[Fact]:
    facts = context.about(x)
    if context.signed >> x & 1 and context.ring.key(context.sign_of(x).poly) not in context.known:
        facts.append(context.sign_of(x))
    return facts


def _resolvents(context: Context, x: int) -> tuple[list[Fact], bool]:
    """Each lower bound on x, or on a power of x, lies below each upper bound."""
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
        exact &= len(lower) * len(upper) <= MAX_RESOLVENTS
        for (f, a), (g, b) in list(pairs(lower, upper))[:MAX_RESOLVENTS]:
            common = a.poly.gcd(b.poly)
            if not common.is_constant():
                slopes = [context.either_sign(slope.poly / common) for slope in (a, b)]
                if (
                    slopes[0]
                    and slopes[1]
                    and not (f.poly * slopes[1].poly + g.poly * slopes[0].poly).degrees()[x] > 0
                ):
                    a, b = slopes[0], slopes[1]
            exact &= a.strict or b.strict
            found.append(total(f.poly * b.poly + g.poly * a.poly, [(1, (f, b)), (1, (g, a))]))
    plain = all(len(f.poly) == 1 for side in (True, False) for f, _ in sides.get((1, side), []))
    return found, exact and (len(powers) <= 1 or (len(powers) == 2 and powers[0] == 1 and plain))


def real_roots(context: Context, x: int) -> Iterator[Fact]:
    """A concave quadratic that is somewhere nonnegative has a discriminant of at least zero."""
    ring = context.ring
    for fact in context.facts:
        if fact.relation != NONZERO and fact.poly.degrees()[x] == 2:
            c, b, a = ring.coefficients(fact.poly, x)
            slope = square(fact.poly.derivative(x))
            if b and fact.relation == ZERO:
                yield total(b * b - 4 * a * c, [(1, (slope,))], [(fact, -4 * a)])
            elif b and (concave := _evident_product(context, -a)):
                yield total(b * b - 4 * a * c, [(1, (slope,)), (4, (concave, fact))])


def _squared(context: Context, x: int) -> tuple[list[Fact], bool]:
    """Facts a + b x >= 0 about a root x, with each side squared."""
    ring, rule, size = context.ring, roots(context)[x], context.sign_of(x)
    found, exact = [] if ring.lengths >> x & 1 else [product(size.poly**2, [size, size])], True
    for fact in context.facts:
        if not ring.variables(fact.poly) >> x & 1:
            continue
        fact = rewritten(ring, fact, rule)
        a, *rest = ring.coefficients(fact.poly, x)
        if not rest:
            found.append(fact)
        elif fact.relation == ZERO:
            conjugate = 2 * a - fact.poly
            found.append(vanishing(fact.poly * conjugate, [(fact, conjugate)]))
            exact = False
        elif not fact.is_inequality:
            exact = False
        elif a:
            negative = [e for part in (fact.poly - a, a) if (e := _evident_product(context, -part))]
            if negative:
                gap = negative[0]
                larger = total(fact.poly + gap.poly, [(1, (fact,)), (1, (gap,))])
                conjugate = total(larger.poly + gap.poly, [(1, (larger,)), (1, (gap,))])
                found.append(product(fact.poly * conjugate.poly, [fact, conjugate]))
                found += [larger] if larger.poly == a else []
            else:
                exact = False
    return found, exact


def _evident_product(context: Context, p: Poly) -> Fact | None:
    fact = context.either_sign(p)
    return fact if fact and fact.poly == p else None


def subset(context: Context, variables: int) -> Context:
    """The facts that speak of these variables alone."""
    ring, variables = context.ring, variables & context.variables
    if ("subset", variables) not in context.worked_out:
        kept = [fact for fact in context.facts if not ring.variables(fact.poly) & ~variables]
        context.worked_out["subset", variables] = Context(ring, kept, context.solved, context)
    return context.worked_out["subset", variables]  # type: ignore[no-any-return]


def vector_part(context: Context) -> tuple[int, int]:
    """The variables that facts tie to vectors, and apart from them the vectors' coefficients."""
    if "vector part" not in context.worked_out:
        ring = context.ring
        tied, coefficients = ring.inner_products | ring.lengths, 0
        polys = [f.poly for f in context.facts if ring.variables(f.poly) & tied]
        for m in (m for p in polys for m in ring.monomials(p) if m.variables & tied):
            coefficients |= m.variables & ~tied
        grown = True
        while grown:
            before = tied
            for fact in context.facts:
                if (variables := ring.variables(fact.poly)) & tied:
                    tied |= variables & ~coefficients
            grown = tied != before
        context.worked_out["vector part"] = tied, coefficients
    return context.worked_out["vector part"]  # type: ignore[no-any-return]


def restricted(context: Context, variables: int) -> Context:
    """The context with other variables projected away, as far as little is lost by it."""
    ring = context.ring
    if not context.as_scalars and context.variables & ring.crossed:
        tied, coefficients = vector_part(context)
        if not variables & tied:
            return restricted(subset(context, ~tied), variables)
        variables |= ring.inner_products | coefficients
    if ("restricted", variables) not in context.worked_out:
        smaller = context
        for x in outermost_first(context, context.variables & ~variables):
            candidate, exact = without(context, x)
            if exact:
                smaller = restricted(candidate, variables)
                break
        context.worked_out["restricted", variables] = smaller
    return context.worked_out["restricted", variables]  # type: ignore[no-any-return]


def outermost_first(context: Context, variables: int) -> list[int]:
    """First the variables that the others do not depend on: those with few and linear bounds."""
    ring = context.ring

    def rank(x: int) -> tuple[int, ...]:
        facts = [fact.poly for fact in context.about(x) if len(fact.poly) > 1]
        if x in roots(context):
            return -1, -x
        curved = sum(any(ring.coefficients(p, x)[1:-1]) for p in facts)
        radicands = sum(ring.variables(r.equation.poly) >> x & 1 for r in roots(context).values())
        kind = not (ring.crossed | ring.lengths) >> x & 1
        degrees = sum(int(p.degrees()[x]) for p in facts)
        return radicands, bool(context.as_scalars) and kind, curved, len(facts), degrees, -x

    ranks = context.worked_out.setdefault("ranks", {})
    for x in members(variables):
        if x not in ranks:
            ranks[x] = rank(x)
    return sorted(members(variables), key=ranks.__getitem__)
