"""Prove that a term is known, that its mean is finite, or that a sigma-field is the coarser."""

from contextlib import suppress

from sgaproof.errors import Rejected
from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.syntax import TRIVIAL, coarser
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import domination
from sgaproof.proof.engine.expectations import knowing, multiplied_out, premises
from sgaproof.proof.engine.logic import (
    conjuncts,
)
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import ProofError


def side_condition(S: Scope, goal: Term, using: Facts) -> Theorem:
    """Prove `coarser`, `known` or `finite` of a term as it stands, or multiplied out."""
    if goal.op == "coarser":
        return _coarser(S, *goal.args)
    outer, S, (term, field) = S, knowing(S, using), goal.args
    rule = expectation.measurable if goal.op == "known" else expectation.integrable
    with suppress(Rejected):
        return rule(term, field, *premises(S, term, field, goal.op == "finite"))
    if goal.op == "known":
        term = term if isinstance(term.sort, tuple) else canonical(term)
        return _by_rule(goal, term, premises(S, term, field, moments=False))
    domination.by_bounds(S, term, field, using)
    try:
        return _finite(S, goal)
    except ProofError:
        if found := domination.by_equation(S, term, field, using):
            return found
        if not (moments := list(domination.by_sizes(S, term, field, using))):
            raise
    found = _finite(knowing(S, moments), goal)
    outer.keep(found)
    return found


def _finite(S: Scope, goal: Term) -> Theorem:
    term, field = goal.args
    with suppress(Rejected):
        return expectation.integrable(term, field, *premises(S, term, field))
    return _by_rule(goal, *multiplied_out(S, canonical(term), field))


def _by_rule(goal: Term, term: Term, facts: Facts) -> Theorem:
    rule = expectation.measurable if goal.op == "known" else expectation.integrable
    try:
        return rules.restate(goal, rule(term, goal.args[1], *facts))
    except Rejected as error:
        raise ProofError(goal, hint=str(error)) from None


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
    if one_filtration and (normal(H.args[1] - G.args[1]).constant() or 0) >= 0:
        for law in S.facts:
            body = law.statement
            while body.op in ("forall", "implies"):
                body = body.args[-1]
            if (
                law.statement.op == "forall"
                and body.op == "coarser"
                and body.variables == {G.args[0]}
            ):
                return rules.restate(goal, S.instantiate(law, [G.args[1], H.args[1]], effort=0))
    raise ProofError(goal, hint="the first sigma-field may know more than the second")
