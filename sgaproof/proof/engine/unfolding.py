"""Unfold the updates at other indices than the present one, as far as a goal needs."""

from collections.abc import Iterator

from sgaproof.kernel.normal import canonical, normal
from sgaproof.kernel.signature import INT
from sgaproof.kernel.terms import Term, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.integers import in_order
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.proof.engine.logic import occurrences, tidy_indices
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import trying

MAX_STEPS = 8


def further(S: Scope, *terms: Term) -> Iterator[tuple[Facts, int]]:
    """Ever more updates, the latest first, that bring the states in some terms to earlier ones.

    First each state goes back to the earliest index in play, and then by one step more; from an
    index that is a number, to the start. Each lot comes with the effort that it deserves.
    """
    updates = [u for u in S.unfoldings if _lead(S, u) is not None]
    states = {head(u.statement.args[0]) for u in updates}
    timed = [t for t in subterms(*terms) if t.op == "call" and not t.loose and _is_timed(t, states)]
    times = list(dict.fromkeys(canonical(indices(t)[0]) for t in timed))
    tried, in_force = {frozenset[Term]()}, {law.statement for law in S.unfoldings}
    for extra in (0, 1, MAX_STEPS):
        found: list[Theorem] = []
        for last in (i for i in times if all(_steps(i, other) <= 0 for other in times)):
            span = max(_steps(other, last) for other in times)
            span += extra if extra < MAX_STEPS or last.op == "number" else 1
            for back in range(min(span, MAX_STEPS)):
                values = [*terms, *(law.statement.args[1] for law in found)]
                found += _at(S, updates, canonical(last - back), values)
        if (key := frozenset(law.statement for law in found) - in_force) not in tried:
            tried.add(key)
            # A goal on x(k + 2) cannot do without its update, and may then need further facts.
            ahead = not extra and any(_steps(S.index, i) > 1 for i in times)
            yield found, ahead + int(not extra or any(i.op == "number" for i in times[:1]))


def _is_timed(call: Term, states: set[Term]) -> bool:
    x = head(call)
    in_time = x in states or (x.op == "var" and x.random and x.sort[0] == INT)
    return in_time and not indices(call)[0].random


def _steps(earlier: Term, later: Term) -> int:
    """By how many steps one index is ahead of another; 0 if that is not a number."""
    return int(normal(later - earlier).constant() or 0)


def _lead(S: Scope, update: Theorem) -> int | None:
    times = indices(update.statement.args[0])
    lead = normal(times[0] - S.index).constant() if times and times[0].sort == INT else None
    return None if lead is None else int(lead)


def _at(S: Scope, updates: Facts, index: Term, terms: list[Term]) -> list[Theorem]:
    """The updates that give the states of one index, of those that the terms lead to."""
    found: list[Theorem] = []
    waiting = list(updates)
    while wanted := [u for u in waiting if _has_state(terms, head(u.statement.args[0]), index)]:
        for update in wanted:
            waiting.remove(update)
            k = canonical(index - (_lead(S, update) or 0))
            local = (h for h in update.hypotheses if S.index in h.variables)
            if all(shown := [_holds(S, tidy_indices(substitute(h, {S.index: k}))) for h in local]):
                with trying("unfold the update {} at {}", update.statement, k):
                    admitted = update.hypotheses - S.declared.keys()
                    law = S.reuse(
                        update, {S.index: k}, list(filter(None, shown)), admitted=admitted or None
                    )
                    terms = [*terms, law.statement.args[1]]
                    found += [] if k is S.index else [law]
    return found


def _holds(S: Scope, condition: Term) -> Theorem | None:
    on_indices = condition.op == "le" and all(side.sort == INT for side in condition.args)
    return in_order(S, *condition.args) if on_indices else S.attempt(condition)


def _has_state(terms: list[Term], x: Term, index: Term) -> bool:
    return bool(occurrences(x(index), *terms))
