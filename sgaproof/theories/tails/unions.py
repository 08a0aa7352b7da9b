"""The union bound over a range, for an event that says "for all j" or "for some j"."""

from __future__ import annotations

from collections.abc import Iterator

from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.terms import Term, as_term
from sgaproof.language.notation import event_of, probability
from sgaproof.proof.engine import sum_laws
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import conjuncts, replace
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.theories.tails.indicators import averaged, chances
from sgaproof.theories.tails.outcomes import (
    arbitrary,
    duality,
    facts_at,
    none_counted,
    opposite,
    span,
)


def union_bounds(S: Scope, goal: Term, chance: Term, using: Facts) -> Iterator[Facts]:
    """The `chance` of a failure in the range is at most the sum of its bounds at each index."""
    (one, G), event = chance.args, chance.args[0].args[0]
    bare = event.args[0] if event.op == "not" else event
    every = bare if bare.op == "forall" else opposite(bare)
    counted, (first, stop, claim) = none_counted(S, every), span(every)
    count = counted.statement.args[0].args[0]
    facts = [counted, S.show(0 <= count), *([] if every is bare else [duality(bare)])]
    failure = 1 - one if (event is bare) == (every is bare) else one
    exists, linear = conjuncts(S.detach(sum_laws.mean_of(count, G)))
    union = [averaged(S, by_certificate(failure <= count, facts), G, exists), linear]

    # The bound at one index is that of a fact, a term of the goal's sum, or an equal share.
    member = arbitrary(S, first, stop, using, goal)
    j, inner = member.index, member.scope
    here = facts_at(inner, S, using, j)
    stated = (fact.statement for fact in (*here, *inner.about([claim(j)], ["le", "lt", "eq"])))
    bounds = [_on_failure(formula) for formula in stated if j in formula.variables]
    for summed in sum_laws.sums_in(replace(goal, {chance: as_term(0)})):
        if same(summed.args[1], first) and same(summed.args[2], stop):
            bounds += [member.term(summed), 1 - member.term(summed)]
    if (whole := _on_failure(goal)) is not None:
        bounds.append(whole / canonical(stop - first))
    sure = [fact for fact in using if not chances(fact.statement)]
    for bound in dict.fromkeys(bound for bound in bounds if bound is not None):
        if each := inner.attempt(probability(~claim(j), G) <= bound, [*sure, *here], 2):
            yield [*union, member.summed(each)]


def _on_failure(formula: Term) -> Term | None:
    """The delta of Pr[A] <= delta, or of Pr[A] >= 1 - delta."""
    if formula.op in ("le", "lt", "eq"):
        low, high = formula.args
        if (event_of(low) is None) != (event_of(high) is None):
            return canonical(1 - low) if event_of(low) is None else high
    return None
