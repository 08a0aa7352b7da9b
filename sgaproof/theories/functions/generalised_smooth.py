"""(L0, L1)-smooth costs: those whose curvature may grow with the size of the gradient."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from sgaproof.kernel import cited, cited_limits, rules, syntax
from sgaproof.kernel.signature import COST, VECTOR
from sgaproof.kernel.syntax import dot, grad, implies, norm
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.assumptions import Samples
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine.logic import conjuncts, follows
from sgaproof.proof.engine.members import free_members
from sgaproof.proof.suggestions import Points
from sgaproof.theories.declaring import U, V, for_pairs, needs
from sgaproof.theories.functions.curvature import tangent
from sgaproof.theories.functions.smooth import Descending
from sgaproof.theories.samples import BOWL, HUBER, SHIFTED_BOWL, WELL


@dataclass(eq=False)
class GeneralisedSmooth(Descending):
    """A differentiable cost `f` that is (`L_0`, `L_1`)-smooth. Neither constant is negative.

    It assumes `|grad f(x) - grad f(y)| <= (L_0 + L_1 |grad f(y)|) |x - y|` wherever
    `L_1 |x - y| <= 1`. There, the descent lemma follows with `L_0 + L_1 |grad f(y)|` for L.

    >>> S = sga.Setting("L_0 > 0", "L_1 >= 0")
    >>> f, a, b = S.cost("f"), S.vector("a"), S.vector("b")
    >>> smooth = S.assume(GeneralisedSmooth(f, "L_0", "L_1"))
    >>> S.smoothness(f, a, b).statement.args[0]
    L_1*norm(a - b) <= 1
    >>> S.prove("f(a - grad(f)(a)/(L_0 + L_1*norm(grad(f)(a)))) <= f(a)").status
    'proved'
    """

    f: Term
    L_0: Text
    L_1: Text
    about = COST
    sentence = "{f} is ({L_0}, {L_1})-smooth"
    _differentiable = True

    def hypotheses(self, S: Context) -> Iterator[Term]:
        L_0, L_1 = S[self.L_0], S[self.L_1]
        needs(S, L_0 >= 0)
        needs(S, L_1 >= 0)
        self._as_declared = self  # the copy for a member of a family keeps this
        yield _definition(self.f, L_0, L_1)
        yield syntax.differentiable(self.f)

    def consequences(self, S: Context) -> Iterator[Theorem]:
        """The gradient is bounded on each ball, so it has a mean at a bounded iterate."""
        if not self.f.random:
            yield lemmas.reuse(S, _bounded_gradient(), f=self.f, L_0=S[self.L_0], L_1=S[self.L_1])

    def _descent(self, S: Context, x: Term, y: Term) -> Theorem:
        first = self._as_declared
        law = lemmas.reuse(S, _descent(), f=first.f, L_0=S[first.L_0], L_1=S[first.L_1])
        for i in free_members(S._scope.members, first.f) if first is not self else ():
            law = S._scope.at_member(law, i, self.f.args[1])
        return _unconditional(S, rules.substitute(law, U, x, V, y))

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """The descent lemma at the `points` with values of f, and otherwise the definition."""
        laws = list(super().inequalities(S, points))
        if not laws:
            ends = points.of(grad(self.f))
            laws = [self.at(S, x, y) for x in ends for y in ends if x is not y]
        return (_unconditional(S, law, *points._using) for law in laws)

    def samples(self, S: Context) -> Samples:
        return {self.f: [BOWL, SHIFTED_BOWL, HUBER, WELL]}


def _unconditional(S: Context, law: Theorem, *using: Theorem) -> Theorem:
    """An inequality without its condition on the distance, if that is seen to hold."""
    if law.statement.op == "implies" and (near := S._scope.attempt(law.statement.args[0], using)):
        return rules.modus_ponens(law, near)
    return law


def _definition(f: Term, L_0: Term, L_1: Term) -> Term:
    def bound(x: Term, y: Term) -> Term:
        change, length = norm(grad(f)(x) - grad(f)(y)), norm(x - y)
        return implies(L_1 * length <= 1, change <= (L_0 + L_1 * norm(grad(f)(y))) * length)

    return for_pairs(bound)


@lemmas.on(VECTOR, "x y", "L_0 >= 0", "L_1 >= 0", random=False)
def _descent(S: Context) -> Result:
    """The slope along the segment from V to U grows at most linearly, so f is below a parabola."""
    f, x, y, t, show = S.symbol("f", COST), S.x, S.y, S["t"], S._scope.show
    S.assume(syntax.differentiable(f))
    definition = S.assume(_definition(f, S.L_0, S.L_1), automatic=False)
    d, L = x - y, S.L_0 + S.L_1 * norm(grad(f)(y))
    near, a, b = S.L_1 * norm(d) <= 1, dot(grad(f)(y), d), L * norm(d) ** 2
    within, change = (0 <= t) & (t <= 1), grad(f)(y + t * d) - grad(f)(y)
    length = show(implies(0 <= t, syntax.eq(norm(t * d), t * norm(d))))
    facts = [reduce(rules.specialize, [y + t * d, y], definition.proof), length, rules.assume(near)]
    small = show(implies(within, norm(change) <= L * t * norm(d)), facts)
    facts = [small, show(dot(change, d) <= norm(change) * norm(d))]
    slopes = show(implies(within, dot(grad(f)(y + t * d), d) <= a + b * t), facts)
    law, _ = conjuncts(S._scope.detach(cited_limits.mean_value_inequality(f, S[1], y, d, a, b)))
    end = rules.specialize(rules.modus_ponens(law, rules.generalize(slopes, t)), S[1])
    below = show(f(x) <= tangent(f, x, y) + L / 2 * norm(d) ** 2, [end])
    return S._record(rules.pathwise(rules.discharge(below, near), x, U, y, V), "descent")


@lemmas.on(VECTOR, "x y", "L_0 >= 0", "L_1 >= 0")
def _bounded_gradient(S: Context) -> Result:
    """Within the distance 1/(1 + L_1) of y, the gradient is at most 2 |grad f(y)| + L_0."""
    f, x, y, show = S.symbol("f", COST), S.x, S.y, S._scope.show
    definition = S.assume(_definition(f, S.L_0, S.L_1), automatic=False)
    d, b = 1 / (1 + S.L_1), syntax.function(VECTOR, lambda z: 2 * norm(grad(f)(z)) + S.L_0)
    near, change = norm(x - y) <= d, norm(grad(f)(x) - grad(f)(y))
    law = reduce(rules.specialize, [x, y], definition.proof)
    small = show(implies(near, change <= norm(grad(f)(y)) + S.L_0), [law])
    triangle = show(norm(grad(f)(x)) <= change + norm(grad(f)(y)))
    local = show(implies(near, norm(grad(f)(x)) <= b(y)), [small, triangle])
    _, slopes = conjuncts(cited.bounded_on_balls(f, b, d))
    either = follows(slopes.statement.args[0], show(d > 0), reduce(rules.generalize, [y, x], local))
    return S._record(rules.modus_ponens(slopes, either), "bounded on balls")
