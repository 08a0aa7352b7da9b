"""Stage 4 of a step: search for a certificate, first in the quick ways and then in the slow."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from sgaproof.kernel import rules
from sgaproof.kernel.signature import OPERATOR, VECTOR
from sgaproof.kernel.terms import Term, fresh, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import covariances, means
from sgaproof.proof.engine.certificates import certified
from sgaproof.proof.engine.logic import replace
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.trace import note

MAX_GROUPS = 8


def search(S: Scope, goal: Term, facts: list[Theorem], chosen: int, effort: int) -> Theorem | None:
    """The goal from the facts, of which the user gave the first `chosen`.

    Abbreviations that are left whole make a search smaller, and variances make it larger.
    """
    note("searched for a certificate")
    if (found := certified(goal, facts, 0)) or not effort:
        return found
    if names := _repeated_abbreviations(S, goal, facts[:chosen]):
        note("searched with these left whole: " + ", ".join(["{}"] * len(names)), *names)
        if found := _leaving_whole(names, goal, facts):
            return found
    if not (variances := means.variances(S, goal, facts)):
        return certified(goal, facts, 1)
    for variance in variances:
        note("searched with the variance: {}", variance.statement)
    return (
        certified(goal, facts + variances, 0)
        or certified(goal, facts, 1)
        or certified(goal, facts + variances, 1)
        or covariances.prove(S, goal, facts)
    )


def with_groups(goal: Term, facts: Facts, groups: Sequence[Facts], effort: int) -> Theorem | None:
    """The goal with the help of one of the groups that were set aside, or of all of a few."""
    together = [[*chain(*groups)]] if 1 < len(groups) <= MAX_GROUPS else []
    for group in [*groups, *together]:
        note("searched with what was set aside")
        if found := certified(goal, [*facts, *group], min(effort, 1)):
            return found
    return None


def _repeated_abbreviations(S: Scope, goal: Term, using: Facts) -> list[Term]:
    """The named quantities that occur twice, if every expectation in the goal lies in one."""
    terms = subterms(goal, *(fact.statement for fact in using))
    parts = Counter(arg for term in terms for arg in set(term.args))
    quantities = (t for t in S.abbreviations if t.random or t.sort in (VECTOR, OPERATOR))
    names = [term for term in quantities if parts[term] > 1]
    bare = replace(goal, {term: fresh(term.sort) for term in names})
    return [] if bare is goal or means.expectations_in(bare) else names


def _leaving_whole(terms: Sequence[Term], goal: Term, facts: Facts) -> Theorem | None:
    """Prove the goal with a variable for each of some terms, and then put the terms back."""
    stand_ins = {term: fresh(term.sort, term.random) for term in terms}
    supposed = [rules.assume(replace(fact.statement, stand_ins)) for fact in facts]
    if (general := certified(replace(goal, stand_ins), supposed, 1)) is None:
        return None
    theorem = rules.substitute(general, *(x for t, var in stand_ins.items() for x in (var, t)))
    return rules.cut(theorem, *(fact for fact in facts if fact.statement in theorem.hypotheses))
