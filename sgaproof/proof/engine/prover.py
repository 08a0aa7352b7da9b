"""Prove one goal: take it apart by its logical form, and take each comparison through five stages.

1. Unfold the updates and the definitions (`gathering`).
2. Take the hypotheses at the points in play (`gathering`).
3. Average the given results, and expand the expectations (`means`).
4. Search for a certificate, which the kernel checks (`searching`).
5. Failing that, try again by a detour (`detours`), and with further facts (`searching`).

An `effort` of 0 is the quickest search alone, 1 is all of stage 4, and 2 adds stage 5.
"""

from collections.abc import Iterator

from sgaproof.kernel import rules
from sgaproof.kernel.signature import INT
from sgaproof.kernel.terms import Term, as_term, open_binder, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.sets import membership_in
from sgaproof.proof.engine import detours, searching
from sgaproof.proof.engine.certificates import by_certificate, certified, not_certified
from sgaproof.proof.engine.definedness import meeting
from sgaproof.proof.engine.gathering import gather, set_aside
from sgaproof.proof.engine.logic import alike, occurrences
from sgaproof.proof.engine.periods import by_periods
from sgaproof.proof.engine.relevance import objects
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.side_conditions import side_condition
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.engine.sums.gathering import in_reach
from sgaproof.proof.engine.sums.last_terms import signs_of_last_terms
from sgaproof.proof.engine.sums.steps import by_sums
from sgaproof.proof.errors import note, trying
from sgaproof.search.domains import Need, needs


def establish(S: Scope, goal: Term, using: Facts, effort: int) -> Theorem:
    """Prove a goal, or raise `ProofError`. This is the prover that every `Scope` is given."""
    using = detours.detached(S, using)
    return (
        S.owner._at_once(S, goal, using, effort)
        or _by_its_form(S, goal, using, effort)
        or by_periods(S, goal, using, effort)
        or _by_a_shortcut(S, goal, using, effort)
        or next(filter(None, (rule.prove(S, goal, using, effort) for rule in S.rules)), None)
        or _in_five_stages(S, goal, using, effort)
    )


def _in_five_stages(S: Scope, goal: Term, using: Facts, effort: int) -> Theorem:
    if added := [fact for rule in S.rules for fact in rule.facts(S, goal, using, effort)]:
        using = list({fact.statement: fact for fact in (*using, *added)}.values())
    if effort > 1 and sums_in(goal):
        using = [*using, *signs_of_last_terms(S, goal, using)]
    unfolded, fold, facts = gather(S, goal, using)  # stages 1 to 3
    domain = []
    for need in filter(_is_arithmetic, needs(goal)):
        with meeting(S, need):
            domain.append(S.show(need.condition, using, effort))
    gathered = facts + domain
    facts, aside = set_aside(S, facts + domain, unfolded, *facts[: len(using)])
    if unfolded is not goal:
        note("unfolded: {}", unfolded)
    for fact in facts:
        note("in play: {}", fact.statement)
    for fact in (fact for group in aside for fact in group):
        note("set aside: {}", fact.statement)

    def with_sums(effort: int) -> Theorem | None:
        with trying("use the laws of sums"):
            found = certified(unfolded, facts, 0)
            found = found or by_sums(S, unfolded, gathered, using, effort, goal)
            return found and rules.restate(goal, fold(found), *domain)
        return None

    # A goal on mere numbers seldom needs the sums in the facts, and so it looks at them last.
    on_numbers, stated = not objects(unfolded), sums_in(unfolded)
    summing = stated or sums_in(*(fact.statement for fact in in_reach(S, unfolded, facts)))
    if summing and (stated or not on_numbers) and (found := with_sums(effort)):
        return found

    # Stage 4. A goal on mere numbers may well follow from the facts that were set aside.
    with trying("finish the search"):
        if found := searching.search(S, unfolded, facts, len(using), effort):
            return rules.restate(goal, fold(found), *domain) if domain else fold(found)
    if on_numbers and (found := searching.with_groups(unfolded, facts, aside, effort)):
        return fold(found)
    evident = effort == 1 and _is_weighted_sign(goal)  # steps ask for signs with this effort
    if evident and (found := S.owner._by_algebra(S, goal, using, effort)):
        return found
    if effort < 2:
        raise not_certified(unfolded)

    # Stage 5, and only then the slowest search.
    if found := detours.by_a_detour(S, goal, unfolded, gathered, using):
        return found
    if found := searching.with_further_facts(S, goal, using):
        return found
    if summing and on_numbers and not stated and (found := with_sums(effort)):
        return found
    note("searched for a certificate with the greatest effort")
    if found := certified(unfolded, facts, 2):
        return rules.restate(goal, fold(found), *domain) if domain else fold(found)
    if not on_numbers and (found := searching.with_groups(unfolded, facts, aside, 0)):
        return fold(found)
    for need in needs(goal, domains=S.domains):  # what may not exist is the likely cause
        if need.part.op in ("inverse", "call") and need.condition is need.bare:
            with meeting(S, need):
                if need.condition is goal:
                    raise not_certified(goal)
                S.show(need.condition, using)
    error = not_certified(unfolded)
    error._advice = S.owner._advice(S, unfolded, using)
    raise error


def _is_weighted_sign(goal: Term) -> bool:
    """Whether a goal is the sign of a term with a weighted norm or a trace."""
    if goal.op != "le" or as_term(0) not in goal.args:
        return False
    parts = list(subterms(goal))
    weighted = (side.op == "matmul" for t in parts if t.op == "dot" for side in t.args)
    return any(weighted) or any(t.op == "trace" for t in parts)


def _is_arithmetic(need: Need) -> bool:
    """Whether a certificate could use a need. The others are met when a result is recorded."""
    return need.part.op not in ("expect", "inverse") and need.condition.op != "forall"


def _by_its_form(S: Scope, goal: Term, using: Facts, effort: int) -> Theorem | None:
    """Prove a goal that is a fact already, or is not for a certificate; else give None."""
    if goal.op in ("and", "always"):
        return rules.restate(goal, *(S.show(part, using, effort) for part in goal.args))
    for fact in [*using, *S.facts]:
        if alike(fact.statement, goal):
            return rules.restate(goal, fact)
    match goal.op, goal.args:
        case "forall", _:
            return _for_all(S, goal, using, effort)
        case "implies", [condition, conclusion] if not condition.random:
            inner = S.branch()
            inner.suppose(condition)
            return rules.discharge(inner.show(conclusion, using, effort), condition)
        case "known" | "finite" | "coarser", _:
            return side_condition(S, goal, using, effort)
        case "le", _ if membership_in(goal):
            return S.owner._membership(S, goal, using)
    return None


def _for_all(S: Scope, goal: Term, using: Facts, effort: int) -> Theorem:
    var = S.unused(*goal.data, goal, *(f for u in using for f in (u.statement, *u.hypotheses)))
    body, inner = open_binder(goal, var), S.branch()
    conditional = body.op == "implies" and not body.args[0].random
    if conditional:
        inner.suppose(body.args[0])

    def at_the_variable(facts: Facts) -> Iterator[Theorem]:
        for fact in facts:
            with trying("take {} at {}", fact.statement, var):
                if fact.statement.op == "forall" and fact.statement.data == goal.data:
                    yield inner.instantiate(fact, [var])
                elif var.sort == INT and S.index in fact.statement.variables:
                    local = (h for h in fact.hypotheses if S.index in h.variables)
                    if all(inner.attempt(substitute(h, {S.index: var}), effort=0) for h in local):
                        admitted = fact.hypotheses - S.declared.keys()
                        yield inner.reuse(fact, {S.index: var}, admitted=admitted or None)

    inner.unfoldings += list(at_the_variable(S.unfoldings))
    facts = [*using, *at_the_variable(using)]
    theorem = inner.show(body.args[1] if conditional else body, facts, effort)
    return rules.generalize(rules.discharge(theorem, body.args[0]) if conditional else theorem, var)


def _by_a_shortcut(S: Scope, goal: Term, using: Facts, effort: int) -> Theorem | None:
    """Try the goal in a form that is easier for the five stages, if there is one."""
    if goal.op == "or":  # a certificate divides only after it has read the guard
        guards_first = sorted(goal.args, key=lambda part: any(map(_is_arithmetic, needs(part))))
        if (ordered := goal.with_args(guards_first)) is not goal:
            with trying("prove it with its guards first, as {}", ordered):
                return by_certificate(goal, [S.show(ordered, using, min(effort, 1))], 1)
    on_numbers = [fact for fact in using if not objects(fact.statement)]
    if not objects(goal) and len(on_numbers) < len(using):  # the others are slow to expand
        with trying("prove {} from the results on numbers alone", goal):
            return S.show(goal, on_numbers, 0)
    states = (update.statement.args[0] for update in S.unfoldings)
    if not goal.random and (following := [x for x in states if x.random and occurrences(x, goal)]):
        # A recursion on means needs no update, which would only hide what is known to be finite.
        folded = S.branch()
        folded.unfoldings = []
        recursions = [fact.statement for fact in using if not fact.statement.random]
        if any(occurrences(x, *recursions) for x in following):
            return establish(folded, goal, using, effort)
        with trying("prove {} without the updates", goal):
            return establish(folded, goal, using, 0)
    return None
