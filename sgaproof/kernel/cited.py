"""Theorems from outside, taken on trust. Every theorem lists those that it rests on.

The side conditions stand before the conclusion, so no use can leave one out.
"""

from collections.abc import Callable

from sgaproof.kernel import syntax as s
from sgaproof.kernel.schemas import Const, Cost, Scalar, Vector, _cited
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.syntax import eq, exp, forall, grad, implies, norm, spectrum
from sgaproof.kernel.terms import Term


@_cited
def mean_value(J: Cost, low: Const, high: Const, x: Vector, y: Vector) -> Term:
    """Two gradients differ by the mean Hessian between their points, which keeps its bounds."""
    H = s.mean_hessian(J, x, y)
    bounded = forall(VECTOR, lambda w: spectrum(s.hessian(J)(w), low, high), random=True)
    relation = eq(grad(J)(x) - grad(J)(y), H @ (x - y)) & spectrum(H, low, high)
    return implies(s.twice_differentiable(J), bounded, relation)


@_cited
def fermat(J: Cost, x: Vector) -> Term:
    """The gradient vanishes at a minimiser."""
    smooth = s.differentiable(J) | s.twice_differentiable(J)
    return implies(smooth, forall(VECTOR, lambda w: J(x) <= J(w), random=True), eq(grad(J)(x), 0))


@_cited
def exponential(x: Scalar, y: Scalar) -> Term:
    """exp turns sums into products, and lies above its tangent at 0."""
    return eq(exp(x + y), exp(x) * exp(y)) & (1 + x <= exp(x)) & eq(exp(0), 1)


@_cited
def bounded_on_balls(J: Cost, b: Cost, d: Const) -> Term:
    """Balls are compact, so what is bounded near each point is bounded on each ball.

    That is so of a continuous function, and of a convex one and its subgradients.
    """

    def on_pairs(claim: Callable[[Term, Term], Term]) -> Term:
        return forall(VECTOR, lambda x: forall(VECTOR, lambda y: claim(x, y), True), True)

    def bounded(h: Term) -> Term:
        def by(M: Term, x: Term) -> Term:
            return forall(REAL, lambda r: implies(norm(x) <= r, norm(h(x)) <= M(r)), True)

        return s.exists((REAL, REAL), lambda M: s.always(forall(VECTOR, lambda x: by(M, x), True)))

    convex = on_pairs(lambda x, y: J(y) + s.dot(grad(J)(y), x - y) <= J(x))
    locally = (d > 0) & on_pairs(lambda x, y: implies(norm(x - y) <= d, norm(grad(J)(x)) <= b(y)))
    regular = s.twice_differentiable(J) | convex
    values = implies(regular | s.differentiable(J), bounded(J))
    return values & implies(regular | locally, bounded(grad(J)))
