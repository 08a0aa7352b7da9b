"""A comparison of averages that holds member by member is proved for one, and then added up."""

from __future__ import annotations

from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.terms import Term, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.logic import alike
from sgaproof.proof.engine.members import free_members
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import trying
from sgaproof.search import budget

WORK = 800_000  # for the searches on the one member


def for_each_member(S: Scope, goal: Term, using: Facts) -> Theorem | None:
    """A comparison on an arbitrary member, from results on it, whose mean is the goal."""
    free = free_members(S.members, *(fact.statement for fact in using))
    if goal.op != "le" or len(free) != 1 or free_members(S.members, goal):
        return None
    sides = [_share(side, free[0], S.members[free[0]]) for side in goal.args]
    if any(side is whole for side, whole in zip(sides, goal.args, strict=True)):
        return None
    claim = goal.with_args(sides)
    if any(alike(claim, fact.statement) for fact in using):
        return None
    with trying("prove it for each member, as {}", claim), budget.limit(WORK):
        return S.branch().show(claim, using)  # what fails here for lack of work may yet hold
    return None


def _share(term: Term, i: Term, n: Term) -> Term:
    """What a term is the mean of over the members i, if it is linear in sums over them."""

    def over_all(t: Term) -> bool:
        return t.op == "sum" and same(t.args[1], as_term(1)) and same(t.args[2], n + 1)

    if term.sort not in SCALARS:
        return term
    if over_all(term):
        return n * term.args[0](i)
    if term.op == "div" and over_all(term.args[0]) and term.args[1] is n:
        return term.args[0].args[0](i)
    if term.op in ("div", "expect"):
        return term.with_args([_share(term.args[0], i, n), term.args[1]])
    if term.op in ("add", "neg", "mul"):
        parts = [_share(part, i, n) for part in term.args]
        if term.op != "mul" or sum(a is not b for a, b in zip(parts, term.args, strict=True)) == 1:
            return term.with_args(parts)
    return term
