"""Arguments with a structure: suppose and conclude, choose a witness, split cases, induct."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from typing import TYPE_CHECKING

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules, syntax
from sgaproof.kernel.signature import INT
from sgaproof.kernel.terms import Term, open_binder, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.definedness import defined
from sgaproof.proof.engine.logic import at, conjuncts, suppose
from sgaproof.proof.engine.prover import by_certificate
from sgaproof.proof.errors import Claim, ProofError, claims, needed_as

if TYPE_CHECKING:
    from sgaproof.proof.context import Context, Text, Using
    from sgaproof.proof.result import Result

BASE, STEP = "the induction base", "the induction step"


def close(S: Context, result: Result, for_all: Sequence[Text] = (), label: str = "") -> Result:
    """Bring back a result from a branch: what the branch assumed becomes a condition.

    Witnesses that it obtained are dropped, and the variables in `for_all` are quantified.
    """
    theorem, inner = result.proof, result.setting
    for hypothesis in reversed([h for h in result.context if h not in S._scope.declared]):
        if hypothesis in inner._witnesses:
            theorem = rules.obtain(*inner._witnesses[hypothesis], theorem)
        else:
            theorem = suppose(theorem, hypothesis)
    for var in reversed([inner[name] for name in for_all]):
        theorem = S._at_every_index(theorem) if var is S.index else rules.generalize(theorem, var)
    return S._record(theorem, "discharged", label)


def obtain(S: Context, existence: Result, name: str) -> Result:
    """Name a witness. The result, what is known of it, lives in a new branch: its `.setting`."""
    [theorem], inner = S._adopt(existence), S.branch()
    if theorem.statement.op != "exists":
        raise InputError(f"{theorem.statement} does not say that something exists")
    var = inner.symbol(name, *theorem.statement.data)
    if any(var in formula.variables for formula in (theorem.statement, *S._scope.declared)):
        raise InputError(f"the name {name} is taken, and a witness needs a new one")
    hypothesis = open_binder(theorem.statement, var)
    inner._witnesses[hypothesis] = theorem, var
    return inner._record(inner._scope.declare(hypothesis), "a witness", kind="assumption")


@claims(lambda S, existence, **_: Claim(S, S[existence]))
def exhibit(S: Context, existence: Text, value: Text, using: Using = (), label: str = "") -> Result:
    """Prove that something exists by giving it."""
    law, facts = axioms.witness(S[existence], S[value]), S._adopt(using)
    witnessed = defined(S._scope, S._scope.show(law.statement.args[0], facts), facts)
    return S._record(rules.modus_ponens(law, witnessed), "witness", label)


def cases(S: Context, *results: Result, label: str = "") -> Result:
    """One statement, proved in branches whose conditions leave no case out."""
    conditions, laws = [], []
    for result in results:
        added = [h for h in result.context if h not in S._scope.declared]
        conditions.append(syntax.all_of(added))
        laws.append(reduce(rules.discharge, added, result.proof))
    complete = S._scope.show(syntax.any_of(conditions))
    return S._record(by_certificate(results[0].statement, [complete, *laws]), "by cases", label)


@claims(lambda S, claim, start, **_: Claim(_from(S, S[start]), S[claim]))
def induct(S: Context, claim: Text, start: Text = 0, using: Using = (), label: str = "") -> Result:
    """Prove a claim at every index from `start` on, by induction.

    The results in `using` serve at the present index for the step, and at `start` for the base.
    Unless `start` is 0, the result has the hypothesis that the index is at least `start`.
    """
    claim, first = S[claim], S[start]
    inner = _from(S, first)
    facts = inner._adopt(using)

    def step(T: Context) -> Theorem:
        with needed_as(STEP):
            return T._scope.show(at(claim, S.index, S.index + 1), [T._scope.shown[claim], *facts])

    theorem = rules.specialize(induction(inner, claim, first, facts, step), S.index)
    return inner._record(inner._scope.detach(theorem), "by induction", label)


def _from(S: Context, start: Term) -> Context:
    return S if (start <= S.index) in S._scope.declared else S.case(start <= S.index)


def induction(
    S: Context,
    claim: Term,
    start: Term,
    facts: Sequence[Theorem],
    step: Callable[[Context], Theorem],
) -> Theorem:
    """The claim for all indices from `start` on; `step` proves the next in a branch with it."""
    k, in_range = S.index, start <= S.index
    outer = S._scope.without_index()
    at_start = []
    for fact in facts:
        with suppress(ProofError):
            at_start.append(
                outer.reuse(fact, {k: start}, admitted=fact.hypotheses - S._scope.declared.keys())
            )
    with needed_as(BASE):
        base = outer.show(at(claim, k, start), at_start)
    inner = S.branch()
    inner._scope.declare(claim)
    following = step(inner)
    with suppress(ProofError):  # then the claim is defined at every index, by the same induction
        base, following = defined(outer, base, at_start), defined(inner._scope, following, facts)
    outer.declare(in_range)
    local = [h for h in S._scope.declared if k in h.variables and h in following.hypotheses]
    following = rules.cut(following, *(outer.show(h) for h in local))
    return rules.induct(claim, k, start, base, following)


def _from_some_index_on(S: Context, claim: Term) -> Term:
    surely = syntax.always(claim) if claim.random else claim
    return syntax.eventually(lambda n: substitute(surely, {S.index: n}))


@claims(lambda S, claim, **_: Claim(S, _from_some_index_on(S, S[claim])))
def eventually(
    S: Context, claim: Text, using: Using = (), since: Text = 0, label: str = ""
) -> Result:
    """Prove that a claim about the index holds from some index on.

    Each result in `using` that holds eventually is at hand at the present index, and so is the
    fact that the index is at least `since`.
    """
    claim, k = S[claim], S.index
    facts = [part for fact in S._adopt(using) for part in conjuncts(fact)]
    inner, onsets, witnesses, late = S.branch(), [S[since], S[0]], [], []
    for fact in facts:
        if fact.statement.op == "exists" and fact.statement.data[0] == INT:
            onset = inner._scope.unused(INT, False, claim, *onsets, *(f.statement for f in facts))
            late.append(inner._scope.declare(open_binder(fact.statement, onset), automatic=False))
            onsets.append(onset)
            witnesses.append((fact, onset))
    first = syntax.ceil(syntax.maximum(*onsets))
    outer = inner._scope.without_index()
    outer.declare(first <= k)
    inner._scope.declare(first <= k)
    reached = [outer.show(onset <= k) for onset in onsets]
    for fact in reached:
        inner._scope.keep(fact)
    present = [rules.modus_ponens(rules.specialize(fact, k), *reached) for fact in late]
    present += [fact for fact in facts if fact.statement.op != "exists"]
    with needed_as("the claim from the index `since`"):
        theorem = defined(inner._scope, inner._scope.show(claim, present), present)
    local = [h for h in S._scope.declared if k in h.variables and h in theorem.hypotheses]
    theorem = rules.cut(theorem, *(outer.show(h, reached) for h in local))
    surely = syntax.always(claim) if claim.random else claim
    theorem = rules.generalize(rules.discharge(rules.restate(surely, theorem), first <= k), k)
    theorem = rules.modus_ponens(axioms.witness(_from_some_index_on(S, claim), first), theorem)
    for fact, onset in reversed(witnesses):
        theorem = rules.obtain(fact, onset, theorem)
    return S._record(theorem, "for all large indices", label)
