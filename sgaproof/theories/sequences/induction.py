"""Induction up to a given index."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from sgaproof.kernel import rules
from sgaproof.kernel.syntax import implies
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.boundary import claims
from sgaproof.proof.branches import BASE, STEP, induction
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine import gathering
from sgaproof.proof.engine.certificates import ARITHMETIC, by_certificate
from sgaproof.proof.engine.logic import at
from sgaproof.proof.errors import needed_as

Prove = Callable[[Context, Term, Sequence[Theorem]], Theorem]


def with_means_whole(
    S: Context, goal: Term, facts: Sequence[Theorem], also: Sequence[Theorem] = ()
) -> Theorem:
    """Prove a goal with its expectations left whole; only sums and powers are unrolled."""
    facts = [*facts, *also]
    atoms = [t for t in subterms(goal, *(fact.statement for fact in facts)) if not t.loose]
    steps = [law for atom in atoms for law in gathering.recurrence(S._scope, atom, atoms)]
    signs = [fact for fact in S._scope.about([], ARITHMETIC) if not fact.statement.random]
    return by_certificate(goal, [*facts, *steps, *gathering.related(S._scope, signs, goal, *facts)])


def by_induction(
    S: Context, claim: Term, start: Term, stop: Term, using: Using = (), prove: Prove | None = None
) -> Theorem:
    """A claim at `stop`, by induction. The results in `using` need hold for start <= k < stop."""
    prove = prove or (lambda T, goal, facts: T._scope.show(goal, facts))
    k, T = S.index, S._within(S._scope.without_index())
    bounded = k not in stop.variables
    whole = implies(k <= stop, claim) if bounded else claim
    with needed_as(BASE):
        first = prove(T, at(claim, k, start), [])
    T._scope.shown[at(whole, k, start)] = by_certificate(at(whole, k, start), [first])
    T._scope.declare(start <= k)
    T._scope.declare(k >= 0)

    def step(U: Context) -> Theorem:
        if bounded:
            U._scope.declare(k + 1 <= stop)
        so_far = U._scope.detach(U._scope.shown[whole]) if bounded else U._scope.shown[claim]
        facts = [so_far, *U._adopt(using)]
        with needed_as(STEP):
            following = prove(U, at(claim, k, k + 1), facts)
        return rules.discharge(following, k + 1 <= stop) if bounded else following

    law = S._scope.instantiate(induction(T, whole, start, [], step), [stop])
    return rules.restate(at(claim, k, stop), S._scope.detach(law) if bounded else law)


@claims(lambda S, claim, stop, **_: (S, at(S[claim], S.index, S[stop])))
def induct_to(
    S: Context, claim: Text, stop: Text, start: Text = 0, using: Using = (), label: str = ""
) -> Result:
    """Prove a `claim` at the index `stop`, by induction from `start` on steps before `stop`.

    >>> S = sga.Setting("u_{k+1} <= u_k + 1", "u(0) <= 0")
    >>> S.induct_to("u_k <= k", stop=5).statement
    u(5) <= 5
    """
    return S._record(by_induction(S, S[claim], S[start], S[stop], using), "by induction", label)
