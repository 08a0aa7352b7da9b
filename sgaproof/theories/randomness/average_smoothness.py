"""A drawn map whose values at two points, from one sample, are near each other in mean square."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from sgaproof.kernel import cited_limits, rules, syntax
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import COST, VECTOR
from sgaproof.kernel.syntax import E, dot, forall, grad, implies, known, norm
from sgaproof.kernel.terms import Term, fresh
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.assumptions import Assumption, derive
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.proof.engine.members import family_of, free_members
from sgaproof.proof.engine.scope import Scope, calls
from sgaproof.proof.errors import trying
from sgaproof.theories.declaring import U, V, everywhere, needs
from sgaproof.theories.functions.curvature import tangent
from sgaproof.theories.functions.smooth import Smooth


@dataclass(eq=False)
class MeanSquareLipschitz(Assumption):
    """`E[|G(k, x) - G(k, y)|^2 | field] <= L^2 |x - y|^2`, at all points that the field knows."""

    G: Term
    L: Text
    field: Term
    sentence = "{G} is {L}-Lipschitz in mean square"
    _stated_by = "formulas"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        G, L, field = self.G(S.index), S[self.L], self.field
        needs(S, L >= 0)

        def near(x: Term, y: Term) -> Term:
            return E(norm(G(x) - G(y)) ** 2, field) <= L**2 * norm(x - y) ** 2

        def from_a_point(x: Term) -> Term:
            return everywhere(lambda y: implies(known(y, field), near(x, y)))

        yield everywhere(lambda x: implies(known(x, field), from_a_point(x)))

    def consequences(self, S: Context) -> Iterator[Theorem]:
        S._scope.equations.append(self.in_play)
        return iter(())

    def inequalities(self, S: Context, points: object) -> Iterator[Theorem]:
        """None: every step has them already."""
        return iter(())

    def in_play(self, S: Scope, terms: Sequence[Term]) -> Iterator[Theorem]:
        """The bound, wherever one sample is taken at two points."""
        values = (c for c in calls(*terms) if head(c) is family_of(self.G) and c.sort == VECTOR)
        for a, b in combinations({canonical(c): c for c in values}.values(), 2):
            if same(a.args[0], b.args[0]):
                with trying("compare {} with {}", a, b):
                    yield self._at(S, a, b)

    def _at(self, S: Scope, a: Term, b: Term) -> Theorem:
        (time, *members, x), law = indices(a), self.assumed[0].proof
        for i, member in zip(free_members(S.members, self.G), members, strict=True):
            law = S.at_member(law, i, member)
        law = law if time is S.index else S.reuse(law, {S.index: time}, effort=0)
        return S.instantiate(law, [x, b.args[1]], effort=0)


def assume_lipschitz(S: Context, G: Term, L: Text, field: Term, cost: Term | None) -> None:
    """Put the bound in force. By Jensen's inequality, a cost that G estimates is then smooth."""
    law = S.assume(MeanSquareLipschitz(G, L, field)).proof
    plain = cost is not None and cost.op == "var" and not free_members(S._scope.members, G)
    if cost is None or not plain or Smooth.find(S, cost) or S._loop is not None:
        return
    if not S._scope.attempt(S[L] > 0) or syntax.differentiable(cost) not in S._scope.declared:
        return
    x, y, outer = fresh(VECTOR), fresh(VECTOR), S._scope.without_index()
    steep = S._scope.show(_steep(cost, S[L], x, y), [S._scope.instantiate(law, [x, y])])
    steep = rules.generalize(rules.generalize(outer.reuse(steep, {S.index: S[0]}), y), x)
    sides = (lemmas.reuse(S, _parabola(side), steep, f=cost, L=S[L]) for side in (1, -1))
    derive(S, Smooth(cost, L), lambda claim: rules.restate(claim, next(sides)))


def _steep(f: Term, L: Term, x: Term, y: Term) -> Term:
    return norm(grad(f)(x) - grad(f)(y)) ** 2 <= L**2 * norm(x - y) ** 2


@lemmas.on(VECTOR, "x y", "L > 0", random=False)
def _parabola(S: Context, side: int) -> Result:
    """A Lipschitz gradient keeps f below one parabola, and for the other side above another."""
    f, x, y, L, t, show = S.symbol("f", COST), S.x, S.y, S.L, S["t"], S._scope.show
    S.assume(syntax.differentiable(f))
    steep = S.assume(
        forall(VECTOR, lambda u: forall(VECTOR, lambda v: _steep(f, L, u, v))), "", False
    )
    d = x - y
    a, b, change = side * dot(grad(f)(y), d), L * norm(d) ** 2, grad(f)(y + t * d) - grad(f)(y)
    near = S._scope.instantiate(steep.proof, [y + t * d, y])
    slopes = show(implies(0 <= t, t <= 1, side * dot(change, d) <= b * t), [near])
    law = cited_limits.mean_value_inequality(f, S[side], y, d, a, b)
    rising, _ = conjuncts(S._scope.detach(law))
    end = rules.specialize(rules.modus_ponens(rising, rules.generalize(slopes, t)), S[1])
    bound = show(side * (f(x) - tangent(f, x, y)) <= b / 2, [end])
    at_any = rules.pathwise(bound, x, U, y, V)
    return S._record(rules.generalize(rules.generalize(at_any, V), U), "the mean-value inequality")
