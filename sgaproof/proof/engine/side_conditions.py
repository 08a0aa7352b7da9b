"""Prove that a term is known, that its mean is finite, or that a sigma-field is the coarser.

With some effort, a mean is also shown finite by domination or induction (`integrability`).
"""

from contextlib import suppress
from functools import partial

from sgaproof.errors import Rejected
from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.expectation import Knowledge
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import LINEAR
from sgaproof.kernel.syntax import TRIVIAL, coarser
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.expectations import knowing, premises
from sgaproof.proof.engine.gathering import unfold
from sgaproof.proof.engine.integers import in_order
from sgaproof.proof.engine.integrability.moments import has_mean
from sgaproof.proof.engine.logic import conclusion, conjuncts, rewrite
from sgaproof.proof.engine.scope import Facts, Scope, calls
from sgaproof.proof.engine.stages import ordered
from sgaproof.proof.errors import ProofError, note

RULES = {"known": expectation.measurable, "finite": expectation.integrable}


def side_condition(S: Scope, goal: Term, using: Facts, effort: int = 0) -> Theorem:
    """Prove `coarser`, `known` or `finite` of a term: as it stands, or else unfolded."""
    if goal.op == "coarser":
        return _coarser(S, *goal.args)
    try:
        return _as_it_stands(S, goal, using)
    except ProofError as error:
        failure = error
    term, field = goal.args
    unfolded, fold, equations = unfold(S, goal, using)
    facts = [*using, *(rewrite(fact, equations) for fact in using)]
    if unfolded is not goal:
        of_a_family = effort and goal.op == "finite" and S.members  # whose update is slow to unfold
        if of_a_family and (found := has_mean(S, term, field, using)):
            return found
        note("unfolded: {}", unfolded)
        try:
            return fold(_as_it_stands(S, unfolded, facts))
        except ProofError as error:
            failure = error
    if effort and goal.op == "finite":
        if found := has_mean(S, unfolded.args[0], unfolded.args[1], list(dict.fromkeys(facts))):
            found = fold(found)
        elif unfolded is not goal:
            found = has_mean(S, term, field, using)
        if found:
            if using:  # a later expansion of the mean may not be given them
                S.keep(found)
            return found
    if goal.op == "finite":
        failure._remedy = partial(S.owner._advice, S, unfolded, facts)
    raise failure


def _as_it_stands(S: Scope, goal: Term, using: Facts) -> Theorem:
    """By the kernel's rules alone, if need be multiplied out."""
    S, (term, field) = knowing(S, using), goal.args
    with suppress(Rejected):
        return RULES[goal.op](term, field, *premises(S, term, field, goal.op == "finite"))
    if goal.op == "known":
        term = term if isinstance(term.sort, tuple) else canonical(term)
        return _by_rule(goal, term, premises(S, term, field, moments=False))
    return _by_rule(goal, *expectations.multiplied_out(S, canonical(term), field))


def _by_rule(goal: Term, term: Term, facts: Facts) -> Theorem:
    try:
        return rules.restate(goal, RULES[goal.op](term, goal.args[1], *facts))
    except Rejected:
        given = Knowledge(goal.args[1], [fact.statement for fact in facts])
        parts = (
            t for t in calls(term) if goal.op == "known" and t.sort in LINEAR and not given.knows(t)
        )
        hints = (f"nothing says that {goal.args[1]} knows {part}" for part in parts)
        raise ProofError(goal, hint=next(hints, "")) from None


def _coarser(S: Scope, G: Term, H: Term) -> Theorem:
    goal = coarser(G, H)
    if G is TRIVIAL or same(G, H):
        return rules.restate(goal, axioms.field_order(H, H, H))
    if H.op == "join" and (G.op != "join" or S.attempt(coarser(G, H.args[0]))):
        inner = axioms.joined(*H.args, H)
        return S.detach(list(conjuncts(axioms.field_order(G, H.args[0], H)))[-1], [inner])
    if G.op == "join":
        return S.detach(list(conjuncts(axioms.joined(*G.args, H)))[-1])
    one_filtration = G.op == H.op == "call" and G.args[0] is H.args[0]
    if one_filtration and (order := in_order(S, G.args[1], H.args[1])):
        past = G.args[0]
        for law in S.facts:
            body = conclusion(law.statement)
            if law.statement.op == "forall" and body.op == "coarser" and body.variables == {past}:
                return rules.restate(goal, S.instantiate(law, [G.args[1], H.args[1]], [order], 0))
    if S.loops and not (one_filtration and G.args[0].op == "var") and (found := ordered(S, G, H)):
        return found
    hint = "the first sigma-field may know more than the second"
    raise ProofError(goal, hint=f"this needs {G.args[1] <= H.args[1]}" if one_filtration else hint)
