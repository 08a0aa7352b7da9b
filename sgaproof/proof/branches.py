"""Arguments with a structure: suppose and conclude, choose a witness, split cases, induct."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Self, TypeVar, cast

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules, syntax
from sgaproof.kernel.signature import INT
from sgaproof.kernel.terms import Term, open_binder, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.boundary import Claim, checked_arguments, claims, user_steps
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.definedness import defined
from sgaproof.proof.engine.logic import at, conjuncts, suppose
from sgaproof.proof.errors import needed_as, trying
from sgaproof.proof.ledger import Ledger
from sgaproof.proof.result import Result, Using
from sgaproof.proof.state import Text

BASE, STEP = "the induction base", "the induction step"
AnyLedger = TypeVar("AnyLedger", bound=Ledger)


@user_steps
@checked_arguments
class Branches(Ledger):
    """The part of a setting that argues across branches."""

    _witnesses: dict[Term, tuple[Theorem, Term]]  # by the hypothesis that `obtain` made of each

    def close(self, result: Result, for_all: Sequence[Text] = (), label: str = "") -> Result[Self]:
        """Bring back a `result` from a branch: what the branch assumed becomes a condition.

        Witnesses that it obtained are dropped, and the variables in `for_all` are quantified.

        >>> S = sga.Setting()
        >>> S.close(S.assuming("a > 1").prove("a < a**2"))
        proved: a > 1 implies a < a**2
        """
        theorem, inner = result.proof, cast("Branches", result._setting)
        for hypothesis in reversed([h for h in result._context if h not in self._scope.declared]):
            if hypothesis in inner._witnesses:
                theorem = rules.obtain(*inner._witnesses[hypothesis], theorem)
            else:
                theorem = suppose(theorem, hypothesis)
        for var in reversed([result.setting[name] for name in for_all]):
            theorem = (
                self._at_every_index(theorem)
                if var is self.index
                else rules.generalize(theorem, var)
            )
        return self._record(theorem, "discharged", label)

    def obtain(self, existence: Result, name: str) -> Result[Self]:
        """Give a new `name` to the witness of an `existence`, in a branch: the result's `setting`.

        >>> S = sga.Setting()
        >>> S.obtain(S.exhibit("for some t: t > a", "a + 1"), "b").statement
        a < b
        """
        [theorem], inner = self._adopt(existence), self.branch()
        if theorem.statement.op != "exists":
            raise InputError(f"{theorem.statement} does not say that something exists")
        var = inner.symbol(name, *theorem.statement.data)
        if any(var in formula.variables for formula in (theorem.statement, *self._scope.declared)):
            raise InputError(f"the name {name} is taken, and a witness needs a new one")
        hypothesis = open_binder(theorem.statement, var)
        inner._witnesses[hypothesis] = theorem, var
        return inner._record(inner._scope.declare(hypothesis), "a witness", kind="assumption")

    @claims(lambda S, existence, **_: Claim(S, S[existence]))
    def exhibit(
        self, existence: Text, value: Text, using: Using = (), label: str = ""
    ) -> Result[Self]:
        """Prove an `existence` by giving the `value` of a witness.

        >>> sga.Setting().exhibit("for some t: t > a", "a + 1").status
        'proved'
        """
        law, facts = axioms.witness(self[existence], self[value]), self._adopt(using)
        witnessed = defined(self._scope, self._scope.show(law.statement.args[0], facts), facts)
        return self._record(rules.modus_ponens(law, witnessed), "witness", label)

    def cases(self, *results: Result, label: str = "") -> Result[Self]:
        """Conclude one statement from its `results` in branches whose conditions leave no case out.

        >>> S = sga.Setting()
        >>> S.cases(*(S.case(c).prove("k <= k**2") for c in ("k == 0", "k >= 1")))
        proved: k <= k**2, if k >= 0 and k is an integer
        """
        conditions, laws = [], []
        for result in results:
            added = [h for h in result._context if h not in self._scope.declared]
            conditions.append(syntax.all_of(added))
            laws.append(reduce(rules.discharge, added, result.proof))
        complete = self._scope.show(syntax.any_of(conditions))
        return self._record(
            by_certificate(results[0].statement, [complete, *laws]), "by cases", label
        )

    @claims(lambda S, claim, start, **_: Claim(_from(S, S[start]), S[claim]))
    def induct(
        self, claim: Text, start: Text = 0, using: Using = (), label: str = ""
    ) -> Result[Self]:
        """Prove a `claim` at every index from `start` on, by induction.

        The results in `using` serve at the present index for the step, and at `start` for the base.
        Unless `start` is 0, the result has the hypothesis `index >= start`.

        >>> sga.Setting("a >= 0").induct("1 + k*a <= (1 + a)**k")
        proved: 1 + k*a <= (1 + a)**k, if a >= 0 and k >= 0 and k is an integer
        """
        claim, first = self[claim], self[start]
        inner = _from(self, first)
        facts = inner._adopt(using)

        def step(T: Ledger) -> Theorem:
            with needed_as(STEP):
                return T._scope.show(
                    at(claim, self.index, self.index + 1), [T._scope.shown[claim], *facts]
                )

        theorem = rules.specialize(induction(inner, claim, first, facts, step), self.index)
        return inner._record(inner._scope.detach(theorem), "by induction", label)

    @claims(lambda S, claim, **_: Claim(S, _from_some_index_on(S, S[claim])))
    def eventually(
        self, claim: Text, using: Using = (), since: Text = 0, label: str = ""
    ) -> Result[Self]:
        """Prove that a `claim` holds from some index on, which is at least `since`.

        Each result in `using` that holds eventually is at hand at the present index.

        >>> sga.Setting("eps > 0").eventually("1 <= eps*k", since="1/eps").status
        'proved'
        """
        claim, k = self[claim], self.index
        facts = [part for fact in self._adopt(using) for part in conjuncts(fact)]
        inner, onsets, witnesses, late = self.branch(), [self[since], self[0]], [], []
        for fact in facts:
            if fact.statement.op == "exists" and fact.statement.data[0] == INT:
                onset = inner._scope.unused(
                    INT, False, claim, *onsets, *(f.statement for f in facts)
                )
                late.append(
                    inner._scope.declare(open_binder(fact.statement, onset), automatic=False)
                )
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
        local = [h for h in self._scope.declared if k in h.variables and h in theorem.hypotheses]
        theorem = rules.cut(theorem, *(outer.show(h, reached) for h in local))
        surely = syntax.always(claim) if claim.random else claim
        theorem = rules.generalize(rules.discharge(rules.restate(surely, theorem), first <= k), k)
        theorem = rules.modus_ponens(
            axioms.witness(_from_some_index_on(self, claim), first), theorem
        )
        for fact, onset in reversed(witnesses):
            theorem = rules.obtain(fact, onset, theorem)
        return self._record(theorem, "for all large indices", label)


def _from(S: AnyLedger, start: Term) -> AnyLedger:
    return S if (start <= S.index) in S._scope.declared else S.case(start <= S.index)


def induction(
    S: AnyLedger,
    claim: Term,
    start: Term,
    facts: Sequence[Theorem],
    step: Callable[[AnyLedger], Theorem],
) -> Theorem:
    """The claim for all indices from `start` on; `step` proves the next in a branch with it."""
    k, in_range = S.index, start <= S.index
    outer = S._scope.without_index()
    at_start = []
    for fact in facts:
        with trying("take {} at the start", fact.statement):
            at_start.append(
                outer.reuse(fact, {k: start}, admitted=fact.hypotheses - S._scope.declared.keys())
            )
    with needed_as(BASE):
        base = outer.show(at(claim, k, start), at_start)
    inner = S.branch()
    inner._scope.declare(claim)
    following = step(inner)
    with trying("show by the same induction that {} is defined", claim):
        base, following = defined(outer, base, at_start), defined(inner._scope, following, facts)
    outer.declare(in_range)
    local = [h for h in S._scope.declared if k in h.variables and h in following.hypotheses]
    following = rules.cut(following, *(outer.show(h) for h in local))
    return rules.induct(claim, k, start, base, following)


def _from_some_index_on(S: Ledger, claim: Term) -> Term:
    surely = syntax.always(claim) if claim.random else claim
    return syntax.eventually(lambda n: substitute(surely, {S.index: n}))
