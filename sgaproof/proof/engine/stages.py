"""Average over a later draw first, and then over the earlier ones, by the tower rule."""

from collections.abc import Iterator

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.expectation import NORMS
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import coarser, finite, norm
from sgaproof.kernel.terms import Term, make, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import monotonicity
from sgaproof.proof.engine.logic import (
    conjuncts,
    occurrences,
    rewrite,
)
from sgaproof.proof.engine.patterns import calls
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import ProofError, trying


def later_draws(S: Scope, field: Term, *terms: Term) -> Iterator[tuple[Term, Term]]:
    """The draws in some terms that know more than a sigma-field, each with what it knows."""
    present = {*subterms(*terms)}
    for draw, before in S.later.items():
        if draw in present and before is not field and S.attempt(coarser(field, before)):
            yield draw, before


def _on_a_mean(fact: Theorem, field: Term) -> bool:
    left = fact.statement.args[0] if fact.statement.op in ("le", "eq") else None
    return left is not None and left.op == "expect" and left.args[1] is field


def moments(S: Scope, term: Term, field: Term) -> Iterator[Theorem]:
    """The moments of later draws that are finite given a sigma-field, because their bounds are."""
    for draw, before in later_draws(S, field, term):
        for value in (call for call in calls(term) if draw in (call, call.args[0])):
            for bound in S.about([value], ["le"]):
                if _on_a_mean(bound, before) and occurrences(value, bound.statement.args[0]):
                    with trying("show a moment of {} finite from {}", value, bound.statement):
                        yield moment(S, value, bound, field)


def moment(S: Scope, value: Term, bound: Theorem, field: Term) -> Theorem:
    """A moment of a value, from a bound on that moment about some centre."""
    size = bound.statement.args[0].args[0]
    base, order = (size.args[0], size.data) if size.op == "pow" else (size, 1)
    spread = base.args[0] if base.op in NORMS else base
    if spread.sort != value.sort or (spread is base and order % 2):
        raise ProofError(finite(value, field))
    goal, centre = finite(norm(value) ** order, field), canonical(value - spread)
    if goal not in S.shown:
        if occurrences(value, centre, bound.statement.args[1]):
            raise ProofError(goal)
        parts = (
            monotonicity.finite_in_stages(S, bound, field)[0],
            S.show(finite(norm(centre) ** order, field)),
        )
        whole = norm(make("add", [spread, centre])) ** order
        S.shown[goal] = rules.restate(goal, expectation.integrable(whole, field, *parts))
    return S.shown[goal]


def tower(S: Scope, term: Term, field: Term, before: Term) -> list[Theorem]:
    """The kernel's tower rule for a term, with its conditions proved: the equation comes last."""
    return list(conjuncts(S.detach(axioms.tower(term, field, before))))


def bounds(S: Scope, facts: Facts, field: Term) -> Iterator[Theorem]:
    """E[a | field] <= E[b | field], from each fact E[a | what a later draw knows] <= b."""
    for fact in facts:
        for _, before in later_draws(S, field, fact.statement):
            if _on_a_mean(fact, before) and fact.statement.args[0].sort in SCALARS:
                with trying("average {} by the tower rule", fact.statement):
                    _, exists, law = tower(S, fact.statement.args[0].args[0], field, before)
                    yield rewrite(monotonicity.monotone(S, fact, field, [exists]), [law])
