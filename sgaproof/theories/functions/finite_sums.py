"""A cost that is the mean of a family of costs, whose smoothness and convexity it inherits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.signature import COST, INT, VECTOR
from sgaproof.kernel.syntax import eq, grad
from sgaproof.kernel.terms import Term, bind, open_binder, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption, derive
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.members import family_of, sum_over
from sgaproof.proof.engine.scope import Scope
from sgaproof.proof.suggestions import Points
from sgaproof.search import budget
from sgaproof.theories.declaring import U, V
from sgaproof.theories.functions.convex import Convex
from sgaproof.theories.functions.smooth import Smooth

WORK = 8_000_000  # to add up one inequality


@dataclass(eq=False)
class MeanOf(Assumption):
    """A cost `f` whose values and gradients are the means of those of a `family`.

    With `weights`, a term in the member index, they are the weighted sums.
    """

    f: Term
    family: Term
    weights: Term | None = None
    about = COST
    sentence = "{f} is the mean of the costs {family}"
    _stated_by = "formulas"

    def member(self, S: Context) -> Term:
        if self.family.sort != (INT, COST) or self.family not in S._families:
            raise InputError(f"{self.family} is not a family of costs; declare it with `over`")
        return S._families[self.family]

    def mean(self, S: Context, term: Term) -> Term:
        members, i = S._scope.members, self.member(S).args[1]
        if self.weights is not None:
            return sum_over(members, i, self.weights * term)
        return sum_over(members, i, term) / members[i] if i in term.variables else term

    def hypotheses(self, S: Context) -> Iterator[Result]:
        f, f_i = self.f, self.member(S)
        for whole, part in (f, f_i), (grad(f), grad(f_i)):
            definition = bind("forall", U, eq(whole(U), self.mean(S, part(U))))
            yield S.assume(definition, automatic=False)
        S._scope.equations.append(self.in_play)

    def in_play(self, S: Scope, terms: Sequence[Term]) -> Iterator[Theorem]:
        """The definitions where f or a member is called. A step with no member pays for no sum."""
        if any(self.family in term.variables for term in terms):
            for head, x in (t.args for t in subterms(*terms) if t.op == "call"):
                cost = head.args[0] if head.op == "grad" else head
                if x.sort == VECTOR and not x.loose and family_of(cost) in (self.f, self.family):
                    yield rules.specialize(self.assumed[head.op == "grad"].proof, x)

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """Both definitions at the points in play, for a step that has only f."""
        has_members = any(self.family in call.variables for call in points.calls)
        for x in () if has_members else points.of(self.f, grad(self.f)):
            yield from (S._scope.instantiate(law.proof, [x]) for law in self.assumed)


def assume_mean(S: Context, f: Term, family: Term, weights: Term | None) -> None:
    """Define f. Unless it was declared more so, it is as smooth and as convex as they are."""
    if weights is not None and (weights.random or S.index in weights.variables):
        raise InputError(f"the weights {weights} of a cost are not constants")
    if any(a._may_be_infinite and a.subject is S._families.get(family) for a in S._assumptions):
        raise InputError(f"{family} may be infinite, and a cost is a mean of real functions")
    S.assume(mean := MeanOf(f, family, weights))
    if weights is not None and not S._scope.attempt(0 <= weights):
        return
    smooth = None if Smooth.find(S, f) else Smooth.find(S, family)
    if smooth and S._scope.attempt(0 < (L := mean.mean(S, S[smooth.L]))):
        _inherit(S, Smooth(f, L), smooth)
    if not Convex.find(S, f) and (lower := Convex.find(S, family)):
        _inherit(S, Convex(f, None if lower.mu is None else mean.mean(S, S[lower.mu])), lower)


def _inherit(S: Context, whole: Assumption, part: Assumption) -> None:
    """Prove each inequality of a class by adding up the same one for the members."""
    laws = iter(part.assumed)

    def added_up(claim: Term) -> Theorem:
        termwise = S._scope.instantiate(next(laws).proof, [U, V])
        known = _proofs_of(claim, termwise.statement)
        for theorem in known:
            if theorem.hypotheses <= S._scope.declared.keys():
                return theorem
        with budget.uncharged():  # so that no step depends on which setting came first
            job = partial(S._scope.show, open_binder(open_binder(claim, U), V), [termwise])
            theorem = budget.within(WORK, job)
        known.append(theorem := rules.generalize(rules.generalize(theorem, V), U))
        return theorem

    derive(S, whole, added_up)


@lru_cache(maxsize=1 << 8)
def _proofs_of(claim: Term, termwise: Term) -> list[Theorem]:
    """Those found so far. The settings of one paper mostly declare the same costs."""
    return []
