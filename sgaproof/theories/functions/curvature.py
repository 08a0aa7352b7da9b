"""What bounds on a Hessian say of the cost's gradients, values and moments.

Each lemma is proved when a step first needs it, so a proof that needs none pays for none.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.kernel import axioms, cited, cited_derivatives, cited_limits, rules, syntax
from sgaproof.kernel.signature import COST, FIELD, VECTOR
from sgaproof.kernel.syntax import IDENTITY, dot, eq, finite, grad, hessian, norm, spectrum
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.builders import maximum
from sgaproof.proof import lemmas
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.logic import conjuncts, reverse, rewrite
from sgaproof.theories.declaring import ORIGIN, differentiated, everywhere
from sgaproof.theories.functions.derivatives import hessian_bounds
from sgaproof.theories.operators.fields import linear_growth
from sgaproof.theories.operators.spectra import quadratic_form

ABOVE, BELOW = 1, -1  # the side of the cost on which a parabola lies


def tangent(f: Term, x: Term, y: Term) -> Term:
    """The tangent of f at y, taken at x."""
    return f(y) + dot(grad(f)(y), x - y)


@dataclass
class Curvature:
    """A cost `f` that is known to have `low I <= hessian(f)(x) <= high I`, with any signs."""

    f: Term
    low: Term
    high: Term

    @staticmethod
    def of(S: Context, f: Term) -> Curvature | None:
        """The first bounds that a setting knows, if the cost is twice differentiable."""
        for low, high in hessian_bounds(S, f) if f.sort == COST and not f.random else ():
            if S._scope.attempt(syntax.twice_differentiable(f), effort=0):
                return Curvature(f, low, high)
        return None

    def _use(self, S: Context, lemma: Result, **values: Term) -> Theorem:
        return lemmas.reuse(S, lemma, f=self.f, low=self.low, high=self.high, **values)

    def parabola(self, S: Context, side: int, x: Term, y: Term) -> Theorem:
        """f(x) is at most its tangent at y plus high/2 |x - y|^2, or at least that with low."""
        return self._use(S, _parabola(side), x=x, y=y)

    def sector(self, S: Context, x: Term, y: Term) -> list[Theorem]:
        """For g = grad f(x) - grad f(y) and d = x - y: bounds on dot(g, d), and the sector bound.

        The last, dot(g - low d, high d - g) >= 0, is all that two gradients can be held to.
        """
        return list(conjuncts(self._use(S, _sector(), x=x, y=y)))

    def rate(self, S: Context) -> Term:
        """The Lipschitz constant of the gradient: the larger of high and -low."""
        if S._scope.attempt(0 <= self.low) or S._scope.attempt(-self.low <= self.high):
            return self.high
        known = S._scope.attempt(self.high <= -self.low)
        return -self.low if known else maximum(-self.low, self.high)

    def lipschitz(self, S: Context, x: Term, y: Term) -> Theorem:
        """|grad f(x) - grad f(y)|^2 <= rate^2 |x - y|^2."""
        [ordered] = (f for f in self.sector(S, x, y) if f.statement is (self.low <= self.high))
        values = {"f": self.f, "low": self.low, "high": self.high, "L": self.rate(S)}
        return lemmas.reuse(S, _lipschitz(), ordered, x=x, y=y, **values)

    def moment(self, S: Context, call: Term, square: Theorem) -> Theorem:
        """If y has a second moment, then so has grad f(y), and f(y) has a first."""
        head, y = call.args
        G = square.statement.args[1]
        if head is self.f:
            law = self._use(S, _value_moment(), G=G)
        else:
            point = S._scope.unused(VECTOR, True)
            growth = rules.generalize(self.lipschitz(S, point, ORIGIN), point)
            law = lemmas.reuse(S, linear_growth(), growth, h=head, L=self.rate(S), G=G)
        return rules.modus_ponens(rules.specialize(law, y), square)


def moments(S: Context, call: Term, field: Term) -> Iterator[Theorem]:
    """The finite moment of a call f(y) or grad f(y), if bounds on the Hessian of f give one."""
    head, y = call.args
    curvature = Curvature.of(S, head.args[0] if head.op == "grad" else head)
    if curvature and (square := S._scope.attempt(finite(norm(y) ** 2, field))):
        yield curvature.moment(S, call, square)


def _bounded(S: Context) -> Curvature:
    """Declare the cost of a lemma."""
    f, low, high = S.symbol("f", COST), S["low"], S["high"]
    S.assume(syntax.twice_differentiable(f))
    S.assume(everywhere(lambda x: spectrum(hessian(f)(x), low, high)))
    return Curvature(f, low, high)


@lemmas.on(VECTOR, "x y")
def _sector(S: Context) -> Result:
    """The two gradients differ by the mean Hessian times x - y, and that matrix has the bounds."""
    f, x, y = _bounded(S).f, S.x, S.y
    difference, bounded = conjuncts(S.apply(cited.mean_value(f, S.low, S.high, x, y)).proof)
    form = rewrite(quadratic_form(bounded, x - y), [reverse(difference)])
    return S._record(form, "the mean-value theorem")


@lemmas.on(VECTOR, "x y", "-L <= low", "high <= L")
def _lipschitz(S: Context) -> Result:
    cost, x, y = _bounded(S), S.x, S.y
    claim = norm(grad(cost.f)(x) - grad(cost.f)(y)) ** 2 <= S.L**2 * norm(x - y) ** 2
    return S._record(S._scope.show(claim, cost.sector(S, x, y)), "the sector bound")


@lemmas.on(VECTOR, "x y")
def _parabola(S: Context, side: int) -> Result:
    """Take from f the quadratic of the middle curvature, and apply the descent lemma to the rest.

    The gradient of the rest has the Lipschitz constant (high - low)/2, whatever the signs are.
    """
    cost, x, y = _bounded(S), S.x, S.y
    f, middle, radius = cost.f, (S.low + S.high) / 2, (S.high - S.low) / 2
    bowl = S.apply(cited_derivatives.quadratic_rule(S[0], ORIGIN, -side * middle / 2 * IDENTITY, x))
    added = cited_derivatives.sum_rule(S[side], f, differentiated(bowl.statement), x)
    rule = S.apply(added, bowl)
    V, (regular, slope, _) = differentiated(rule.statement), conjuncts(rule.proof)
    slope = S._scope.show(eq(grad(V)(x), side * (grad(f)(x) - middle * x)), [slope, bowl.proof])

    def slopes(*points: Term) -> list[Theorem]:
        return [rules.substitute(slope, x, point) for point in points]

    u, v = S.vector("u"), S.vector("v")
    steep = norm(grad(V)(u) - grad(V)(v)) <= radius * norm(u - v)
    steep_ = S._scope.show(steep, [*slopes(u, v), *cost.sector(S, u, v)])
    steep_ = rules.generalize(rules.generalize(steep_, v), u)
    descent = S._scope.detach(cited_limits.descent_lemma(V, radius, y, x), [regular, steep_])
    parabola = tangent(f, x, y) + (S.high if side == ABOVE else S.low) / 2 * norm(x - y) ** 2
    claim = f(x) <= parabola if side == ABOVE else parabola <= f(x)
    return S._record(S._scope.show(claim, [descent, *slopes(y)]), "the descent lemma")


@lemmas.on(VECTOR, "y")
def _value_moment(S: Context) -> Result:
    """f(y) lies between two parabolas, and so has a mean if y has a second moment."""
    cost, y, G = _bounded(S), S.y, S.symbol("G", FIELD)
    T = S.assuming(finite(norm(y) ** 2, G))
    below, above = (cost.parabola(T, side, y, ORIGIN) for side in (BELOW, ABOVE))
    law = axioms.dominated(below.statement.args[0], cost.f(y), above.statement.args[1], G)
    return S.close(T._record(T._scope.detach(law, [below, above]), "dominated"), for_all=[y])
