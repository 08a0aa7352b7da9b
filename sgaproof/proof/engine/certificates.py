"""Ask the search for a certificate, and have the kernel check it."""

from collections.abc import Sequence

from sgaproof.kernel.signature import COMPARISONS
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import budget
from sgaproof.proof.engine.logic import follows
from sgaproof.proof.errors import ProofError
from sgaproof.search.certify import used_facts

ARITHMETIC = COMPARISONS | {"or", "not", "implies"}  # the formulas that a certificate can use


def certified(goal: Term, facts: Sequence[Theorem], effort: int) -> Theorem | None:
    """The goal from just these facts, resting only on those that the certificate uses; or None."""
    sources = {fact.statement: fact for fact in facts}
    if (certificate := budget.search(list(sources), goal, effort)) is None:
        return None
    used = used_facts(list(sources), goal, certificate)
    return follows(goal, *(sources[fact] for fact in used), certificate=certificate)


def by_certificate(goal: Term, facts: Sequence[Theorem], effort: int = 2) -> Theorem:
    """The same, where the caller cannot go without it."""
    if (theorem := certified(goal, facts, effort)) is None:
        raise not_certified(goal)
    return theorem


def not_certified(goal: Term) -> ProofError:
    arithmetic = goal.op in ARITHMETIC or goal.op == "and"
    return ProofError(goal, hint="" if arithmetic else "no hypothesis or result says so")
