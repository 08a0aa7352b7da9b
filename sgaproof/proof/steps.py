"""The plain steps of a proof: prove, admit, apply, start a chain, and solve for the step-size."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Self

from sgaproof import search
from sgaproof.kernel import rules
from sgaproof.kernel.syntax import eq, implies
from sgaproof.kernel.terms import Term, bind
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.boundary import Claim, checked_arguments, claims, user_steps
from sgaproof.proof.engine.definedness import defined
from sgaproof.proof.engine.gathering import related
from sgaproof.proof.engine.logic import follows
from sgaproof.proof.errors import ProofError
from sgaproof.proof.forms import on_parameters
from sgaproof.proof.ledger import ADMITTED, Ledger
from sgaproof.proof.result import Result, Using
from sgaproof.proof.state import Text


def _first_mismatch(S: Ledger, printed: Mapping[str, Text]) -> Claim:
    forms = ((S.results[label], S.results[label].setting[text]) for label, text in printed.items())
    result, form = next(pair for pair in forms if pair[0].printed is not pair[1])
    return Claim(result.setting, eq(result.term, form))


@user_steps
@checked_arguments
class Steps(Ledger):
    """The part of a setting that takes a step within one branch."""

    @claims(lambda S, goal, **_: Claim(S, S[goal]))
    def prove(self, goal: Text, using: Using = (), label: str = "") -> Result[Self]:
        """Prove a `goal` from the hypotheses and the results in `using`, or raise `ProofError`.

        Updates are unfolded. If the goal has expectations, they are expanded by linearity, and the
        results in `using` are averaged. Failing that, the inequalities of each declared function
        are tried at the points in play.

        >>> sga.Setting("0 < mu < 2/L", "L > 0").prove("(1 - mu*L)**2 < 1")
        proved: (1 - mu*L)**2 < 1, if 0 < mu < 2/L and L > 0
        """
        goal, facts = self._formula(goal, "a goal"), self._adopt(using)
        theorem = defined(self._scope, self._scope.show(goal, facts), facts)
        return self._record(theorem, "by certificate", label)

    def admit(self, formula: Text, label: str = "") -> Result[Self]:
        """Leave a `formula` without proof. All that rests on it is "assumed", and does not pass.

        >>> sga.Setting().admit("a >= 1").status
        'assumed'
        """
        formula, k = self._formula(formula, "a step"), self.index
        if k not in formula.variables:
            return self._record(rules.assume(formula), ADMITTED, label)
        local = [h for h in self._scope.declared if k in h.variables]
        general = rules.assume(bind("forall", k, implies(*local, formula)))
        theorem = rules.modus_ponens(rules.specialize(general, k), *map(rules.assume, local))
        return self._record(theorem, ADMITTED, label)

    def apply(self, law: Theorem | Result, using: Using = (), label: str = "") -> Result[Self]:
        """Prove the conditions of an implication `law`, and give its conclusion.

        >>> S = sga.Setting("a >= 2")
        >>> S.apply(S.prove("a > 1 implies a < a**2")).statement
        a < a**2
        """
        [theorem] = self._adopt(law) if isinstance(law, Result) else [law]
        reason = "modus ponens" if isinstance(law, Result) else law.rule.replace("_", " ")
        return self._record(self._scope.detach(theorem, self._adopt(using)), reason, label)

    def chain(self, term: Text, keep: Sequence[Term] = ()) -> Result[Self]:
        """Start a chain of bounds at `term == term`. The parts in `keep` are never multiplied out.

        >>> sga.Setting().chain("(a + b)**2").expand().at_most("2*a**2 + 2*b**2")
        proved: (a + b)**2 <= 2*a**2 + 2*b**2
        """
        start = follows(eq(self[term], self[term]))
        return Result(self, start.statement, start, "start", kind="assumption", keep=tuple(keep))

    def ceiling(self, goal: Text, label: str = "") -> Result[Self]:
        """Find a `c`, the result's `term`, such that `step < c` gives the `goal`.

        >>> sga.Setting("mu > 0", "L > 0").ceiling("(1 - mu*L)**2 < 1").term
        2/L
        """
        step, goal = self[self._step], self[goal]
        facts = (f.statement for f in related(self._scope, self._scope.facts, goal & (0 < step)))
        bound = search.ceiling(list(filter(on_parameters, facts)), goal, step)
        if bound is None:
            raise ProofError(goal, hint=f"no ceiling on {step} was found under which it holds")
        return self.below(bound, goal, label)

    @claims(lambda S, ceiling, goal, **_: Claim(S, implies(S[S._step] < S[ceiling], S[goal])))
    def below(self, ceiling: Text, goal: Text, label: str = "") -> Result[Self]:
        """Prove that `step < ceiling` gives the `goal`, for a `ceiling` of your own.

        >>> sga.Setting("mu > 0", "L > 0").below("1/L", "(1 - mu*L)**2 < 1").term
        1/L
        """
        theorem = self._scope.show(implies(self[self._step] < self[ceiling], self[goal]))
        return self._record(theorem, "a range for the step-size", label, value=self[ceiling])

    @claims(_first_mismatch)
    def compare(self, printed: Mapping[str, Text]) -> None:
        """Check that the `term` of each labelled result equals its form in `printed`.

        >>> S = sga.Setting()
        >>> square = S.chain("(a + 1)**2").expand(label="2.1")
        >>> S.compare({"2.1": "a*(a + 2) + 1"})
        >>> square.printed
        a*(a + 2) + 1
        """
        for label, text in printed.items():
            result = self.results[label]
            S = result.setting
            defined(S._scope, S._scope.show(eq(result.term, form := S[text])))
            result.printed = form
