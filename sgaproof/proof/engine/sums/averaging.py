"""The mean of a sum is the sum of the means."""

from collections.abc import Iterator

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.syntax import E, eq, total
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import sum_laws
from sgaproof.proof.engine.logic import both_sides, conjuncts, reverse, transitive
from sgaproof.proof.engine.sums.forms import Forms
from sgaproof.proof.engine.termwise import in_order
from sgaproof.proof.errors import trying


def passed(forms: Forms, average: Term) -> Iterator[Theorem]:
    """E[c*sum(t)] == sum(E[c*t]), where c may be any factor, and the product an inner one."""
    if average.op != "expect":
        return
    (product, field), S = average.args, forms.S
    monomials = list(normal(product).coefficients)
    if len(monomials) != 1:
        return
    factors = [x for a in monomials[0] for x in (a.args if a.op in ("dot", "matmul") else [a])]
    sums = [s for s in factors if s.op == "sum" and s.random]
    if len(sums) != 1 or any(end.random for end in sums[0].args[1:]):
        return
    [summed], product = sums, canonical(product)
    terms, start, stop = summed.args
    with trying("take the mean of {} term by term", product):
        ordered = in_order(S, start, stop)
        whole = summed
        if product is not summed:
            whole = total(lambda j: _once(product, summed, terms(j)), start, stop)
        law = sum_laws.mean_of(whole, field)
        exists = S.show(law.statement.args[0].args[1], forms.using, 1)
        _, law = conjuncts(rules.modus_ponens(law, ordered, exists))
        if whole is summed:
            yield rules.restate(eq(average, law.statement.args[1]), law)
        elif (inside := forms.law(whole)) and same(inside.statement.args[1], product):
            law = transitive(both_sides(lambda t: E(t, field), reverse(inside)), law)
            yield rules.restate(eq(average, law.statement.args[1]), law)


def _once(product: Term, summed: Term, term: Term) -> Term:
    """A product with a term in place of one factor, which may also lie within another."""
    if product is summed:
        return term
    if product.op not in ("mul", "dot", "matmul"):
        return product
    return product.with_args(_once(factor, summed, term) for factor in product.args)
