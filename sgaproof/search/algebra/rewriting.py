"""Use equations as rewrite rules: by pseudo-division, each lowers the degree in one variable."""

from collections.abc import Iterable, Iterator

from sgaproof.search.algebra.context import Context, RewriteRule
from sgaproof.search.algebra.facts import Fact, total, vanishing
from sgaproof.search.algebra.ring import Poly, Ring, members
from sgaproof.search.algebra.simplification import simplified


def rewritten(ring: Ring, fact: Fact, rule: RewriteRule) -> Fact:
    """The fact, with the rule's equation used to lower its degree."""
    if not ring.variables(fact.poly) >> rule.variable & 1:
        return fact
    k, q, rest = ring.divide(fact.poly, rule.equation.poly, rule.variable)
    if not q:
        return fact
    if fact.is_inequality:
        return total(rest, [(1, (fact, *[rule.lead] * k))], [(rule.equation, -q)])
    if fact.implicit and rule.equation.implicit:
        return Fact(rest, "==", (fact, rule.equation), implicit=True)
    if fact.relation == "==":
        return vanishing(rest, [(fact, rule.lead.poly**k), (rule.equation, -q)])
    zero, value = Fact(rest, "=="), fact.poly * rule.lead.poly**k
    positive = (1, (fact.squared(), *[rule.lead] * (2 * k)))
    multiples = [(zero, -value), (rule.equation, -q * value)]
    return zero.refuted_by(total(ring.zero, [positive], multiples))


class Reduction:
    """A polynomial with solved equations applied, and the way back for a fact about the result."""

    def __init__(self, ring: Ring, p: Poly, rules: Iterable[RewriteRule]) -> None:
        self.steps: list[tuple[Poly, RewriteRule, int, Poly]] = []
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
                fact = total(p, [(1, (fact,))], [multiple], *scale)
            elif fact.relation == "==":
                fact = vanishing(p, [(fact, p.context().constant(1)), multiple], *scale)
            else:
                zero, rest = Fact(p, "=="), fact.poly
                multiples = [(zero, -rest * rule.lead.poly**k), (rule.equation, q * rest)]
                fact = zero.refuted_by(total(p * 0, [(1, (fact.squared(),))], multiples))
        return fact


def rule_for(equation: Fact, x: int, lead: Fact, ring: Ring) -> RewriteRule:
    """`lead` shows that the leading coefficient in x, or its negative, is positive."""
    if ring.coefficients(equation.poly, x)[-1] != lead.poly:
        if equation.implicit:
            equation = Fact(-equation.poly, "==", equation.uses, implicit=True)
        else:
            equation = equation.rescaled(-equation.poly)
    return RewriteRule(x, equation, lead)


def solve(context: Context, rule: RewriteRule, equation: Fact) -> Context:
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
        context = context.with_facts(*added)
    while True:
        context = simplified(context)
        if not (choices := list(_solvable(context, keep, undefined))):
            return context
        _, equation, x, lead = min(choices, key=lambda choice: choice[0])
        context = solve(context, rule_for(equation, x, lead, ring), equation)


def _solvable(
    context: Context, keep: int, undefined: int
) -> Iterator[tuple[tuple[int, ...], Fact, int, Fact]]:
    ring = context.ring
    for equation in context.facts:
        if equation.relation == "==" and equation.along is None:
            degrees, variables = equation.poly.degrees(), ring.variables(equation.poly)
            for x in members(0 if variables & undefined else variables & ~keep):
                lead = degrees[x] == 1 and context.either_sign(equation.poly.derivative(x))
                if lead and lead.strict:
                    size = len(lead.poly), int(lead.poly.total_degree())
                    yield (-ring.atoms[x].depth, *size, len(context.about(x))), equation, x, lead
