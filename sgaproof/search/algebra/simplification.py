"""Simplify facts: cancel the factors of known sign, and keep one fact for each polynomial."""

from math import comb

from sgaproof.search.algebra.context import Context
from sgaproof.search.algebra.facts import Fact, opposite, product, square, total
from sgaproof.search.algebra.ring import members

FEW_TERMS = 8


def simplified(context: Context) -> Context:
    """Cancel factors of known sign, and merge facts about one polynomial."""
    while True:
        lines: dict[str, list[Fact]] = {}
        for fact in [part for whole in context.facts for part in _cancelled(context, whole)]:
            lines.setdefault(context.ring.analysis(fact.poly).monic, []).append(fact)
        facts = [f for name, line in lines.items() for f in (_strongest(line) if name else line)]
        if set(facts) == set(context.facts):
            return context
        context = Context(context.ring, facts, context.solved, context)


def _cancelled(context: Context, fact: Fact) -> list[Fact]:
    ring = context.ring
    if fact.poly.is_constant():
        value = fact.poly.leading_coefficient() if fact.poly else 0
        holds = {">": value > 0, ">=": value >= 0, "==": not value, "!=": value}
        return [] if holds[fact.relation] else [fact]
    if _says_nothing(context, fact):
        return []
    if found := _vanishing_terms(context, fact):
        return found
    factors = ring.factor(fact.poly)
    if len(factors) == 1 and factors[0][1] == 1:
        sign = context.either_sign(fact.poly) if fact.relation == "!=" else None
        return [Fact(sign.poly, ">", (sign, fact)) if sign else fact]
    if fact.relation == "!=":
        return [fact.nonzero_factor(factor) for factor, _ in factors]
    reverse = context.by_factors(fact.poly) if fact.relation == ">=" else None
    if reverse and reverse.poly != fact.poly and not reverse.strict:
        return [Fact(fact.poly, "==", (fact, reverse))]
    for factor, exponent in factors:
        sign = context.evident(factor) or context.evident(-factor)
        if fact.strict and (sign or exponent > 1) and not (sign and sign.strict):
            found.append(fact.nonzero_factor(factor))
        if sign and (sign.strict or fact.strict):
            fact = fact.divided_by(product(sign.poly**exponent, [sign] * exponent))
        elif exponent > 1 and fact.strict:
            fact = fact.divided_by(square(factor ** (exponent // 2)))
        elif exponent > 1 and not fact.is_inequality:  # a root of zero is zero
            nonzero = Fact(fact.poly / factor ** (exponent - 1), "!=")
            power, by = (nonzero.squared(),) * exponent, -(nonzero.poly ** (2 * exponent))
            fact = nonzero.refuted_by(total(ring.zero, [(1, power)], [(fact, by / fact.poly)]))
    return found + ((_between if fact.is_inequality else _unsquared)(context, fact) or [fact])


def _says_nothing(context: Context, fact: Fact) -> bool:
    """Whether an inequality follows, term by term, from the signs of several variables."""
    if not fact.is_inequality or fact.poly.total_degree() + len(fact.poly) <= 2:
        return False
    monomials = context.ring.monomials(fact.poly)
    positive = any(not m.variables & ~context.never_zero for m in monomials)
    return all(context.sign(m) > 0 for m in monomials) and (positive or not fact.strict)


def _vanishing_terms(context: Context, fact: Fact) -> list[Fact]:
    """Terms that cannot be positive, and add up to zero at least, are all zero."""
    ring = context.ring
    if len(fact.poly) > FEW_TERMS or fact.relation not in (">=", "=="):
        return []
    for weak in [fact] if fact.is_inequality else fact.halves() if len(fact.poly) > 1 else []:
        monomials = ring.monomials(weak.poly)
        if all(context.sign(m) < 0 and m.powers for m in monomials):
            zeros = []
            for m in monomials:
                p = ring.power_product(m.powers) * m.coefficient
                others = context.termwise(other for other in monomials if other is not m)
                above, below = total(p, [(1, (weak,)), *others]), total(-p, context.termwise([m]))
                zeros.append(Fact(-p, "==", (above, below)))
            return zeros
    return []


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
        above = (m for m in ring.monomials(f) if context.sign(m) > 0)
        u = sum((m.coefficient * ring.power_product(m.powers) for m in above), ring.zero)
        v = u - f
        ratio, rest = divmod(u**n - v**n, equation.poly)
        sizes = [context.evident(u), context.evident(v)]
        if rest or not ratio.is_constant() or not (sizes[0] and sizes[1]):
            continue
        sides = []
        for side, low in [(1, sizes[0]), (-1, sizes[1])]:
            denial = opposite(side * f, False)  # then the other of u and v is low + denial
            powers = [(comb(n, k), (*[denial] * k, *[low] * (n - k))) for k in range(1, n + 1)]
            sides.append(denial.refuted_by(total(ring.zero, powers, [(equation, side * ratio)])))
        return [Fact(f, "==", tuple(sides))]
    return []


def _between(context: Context, fact: Fact) -> list[Fact]:
    """From (x - low)(high - x) >= 0 and low <= high, the two bounds on x."""
    ring = context.ring
    factors = ring.factor(fact.poly)
    if [exponent for _, exponent in factors] != [1, 1]:
        return []
    f, g = factors[0][0], fact.poly / factors[0][0]
    for x in members(ring.variables(f) & ring.variables(g) & ~ring.off_diagonal):
        if not f.degrees()[x] == g.degrees()[x] == 1:
            continue
        a, b = (context.either_sign(h.derivative(x)) for h in (g, f))
        if a and b and a.strict and b.strict:
            mean = a.poly * f + b.poly * g
            if mean.degrees()[x] <= 0 and (width := context.either_sign(mean)):
                found = []
                for h, own, other in [(f, a, b), (g, b, a)]:
                    denial = opposite(h if width.poly == mean else -h, fact.strict)
                    terms = [(own, denial, denial), (other, fact), (denial, width)]
                    found.append(denial.refuted_by(total(ring.zero, [(1, t) for t in terms])))
                return found
    return []


def _strongest(line: list[Fact]) -> list[Fact]:
    """Of facts about multiples of one polynomial, the fewest that say the same."""
    if len(line) == 1:
        return line
    best: dict[object, Fact] = {}
    for fact in sorted(line, key=lambda fact: not fact.strict):
        side = fact.poly.leading_coefficient() > 0 if fact.is_inequality else fact.relation
        best.setdefault(side, fact)
    sides = [fact for fact in best.values() if fact.is_inequality]
    if "!=" in best and sides:
        nonzero = best.pop("!=")
        for fact in sides:
            if not fact.strict:
                both = Fact(fact.poly, ">", (fact, nonzero.rescaled(fact.poly)))
                best[fact.poly.leading_coefficient() > 0] = both
    elif "!=" in best and "==" in best:
        p = best["!="].poly
        by = -p * p / best["=="].poly
        return [total(p * 0, [(1, (best["!="].squared(),))], [(best["=="], by)])]
    elif not any(fact.strict for fact in sides):
        if "==" in best:
            return [best["=="]]
        if len(sides) == 2:
            p = sides[0].poly
            return [Fact(p, "==", (sides[0], sides[1].rescaled(-p)))]
    return list(best.values())
