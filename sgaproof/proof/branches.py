"""Induction, and claims that hold from some index on, as theorems of the kernel."""

from collections.abc import Callable
from typing import TypeVar

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules, syntax
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import implies
from sgaproof.kernel.terms import Term, as_term, open_binder, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.definedness import defined
from sgaproof.proof.engine.logic import at, conjuncts, follows
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import needed_as, trying
from sgaproof.proof.state import State

BASE, STEP = "the induction base", "the induction step"
Branch = TypeVar("Branch", bound=State)
Step = Callable[[Branch], Theorem]


def induction(
    S: Branch, claim: Term, start: Term, facts: Facts, step: Step[Branch] | None = None
) -> Theorem:
    """The claim for all indices from `start` on; a `step` may prove the next from it."""
    k, outer, at_start = S.index, S._scope.without_index(), []
    for fact in facts:
        with trying("take {} at the start", fact.statement):
            admitted = fact.hypotheses - S._scope.declared.keys()
            at_start.append(outer.reuse(fact, {k: start}, admitted=admitted))
    with needed_as(BASE):
        base = outer.show(at(claim, k, start), at_start)
    inner = S.branch()
    supposed = inner._scope.declare(claim)
    if step:
        following = step(inner)
    else:
        with needed_as(STEP):
            following = inner._scope.show(at(claim, k, k + 1), [supposed, *facts])
    with trying("show by the same induction that {} is defined", claim):
        base, following = defined(outer, base, at_start), defined(inner._scope, following, facts)
    outer.declare(start <= k)
    following = rules.cut(following, *(outer.show(h) for h in S._scope.on_the_index(following)))
    return rules.induct(claim, k, start, base, following)


def along_a_loop(S: Scope, claim: Term, t: Term, start: Term, facts: Facts) -> Theorem:
    """A claim at the stage t of an inner loop, by induction from the first."""
    if start is not as_term(0):
        raise InputError(f"an induction over {t} starts at 0")
    m, inner, at_start = S.loops[t].length, S.branch(), []
    for fact in facts:
        with trying("take {} at the start", fact.statement):
            at_start.append(S.at_member(fact, t, start) if t in fact.statement.variables else fact)
    with needed_as(BASE):
        base = defined(S, S.show(at(claim, t, 0), at_start), at_start)
    with needed_as(STEP):
        following = inner.show(at(claim, t, t + 1), [inner.declare(claim), *facts])
    following = defined(inner, following, facts)
    # The range of t is supposed only in the step, where it follows from t + 1 <= m.
    so_far, bounds = implies(t <= m, claim), [rules.assume(0 <= t), rules.assume(t + 1 <= m)]
    present = rules.modus_ponens(rules.assume(so_far), by_certificate(t <= m, bounds))
    following = rules.cut(following, present, by_certificate(S.running[t], bounds))
    base = S.for_some(base, t) if S.running[t] in base.hypotheses else base
    base = follows(substitute(so_far, {t: start}), base)
    law = rules.induct(so_far, t, start, base, rules.discharge(following, t + 1 <= m))
    return S.detach(S.instantiate(law, [t]))


def from_some_index_on(k: Term, claim: Term) -> Term:
    surely = syntax.always(claim) if claim.random else claim
    return syntax.eventually(lambda n: substitute(surely, {k: n}))


def eventually(S: Scope, claim: Term, since: Term, using: Facts) -> Theorem:
    """The claim from `since` on, or from the last onset of the facts that hold eventually."""
    k, facts = S.index, [part for fact in using for part in conjuncts(fact)]
    inner, onsets, witnesses, late = S.branch(), [since, as_term(0)], [], []
    for fact in facts:
        if fact.statement.op == "exists" and fact.statement.data[0] == INT:
            onset = inner.unused(INT, False, claim, *onsets, *(f.statement for f in facts))
            late.append(inner.declare(open_binder(fact.statement, onset), automatic=False))
            onsets.append(onset)
            witnesses.append((fact, onset))
    first = syntax.ceil(syntax.maximum(*onsets))
    outer = inner.without_index()
    outer.declare(first <= k)
    inner.declare(first <= k)
    reached = [outer.show(onset <= k) for onset in onsets]
    for fact in reached:
        inner.keep(fact)
    present = [rules.modus_ponens(rules.specialize(fact, k), *reached) for fact in late]
    present += [fact for fact in facts if fact.statement.op != "exists"]
    with needed_as("the claim from the index `since`"):
        theorem = defined(inner, inner.show(claim, present), present)
    theorem = rules.cut(theorem, *(outer.show(h, reached) for h in S.on_the_index(theorem)))
    surely = syntax.always(claim) if claim.random else claim
    theorem = rules.generalize(rules.discharge(rules.restate(surely, theorem), first <= k), k)
    theorem = rules.modus_ponens(axioms.witness(from_some_index_on(k, claim), first), theorem)
    for fact, onset in reversed(witnesses):
        theorem = rules.obtain(fact, onset, theorem)
    return theorem
