"""Theorems of differential calculus, taken on trust. Derivatives are in Frechet's sense.

A loss is a cost that may be random; it is differentiated outcome by outcome.
"""

from collections.abc import Callable
from typing import Annotated

from sgaproof.kernel import syntax as s
from sgaproof.kernel.schemas import Const, Cost, Field, Operator, Scalar, Vector, _cited
from sgaproof.kernel.signature import COST, REAL, VECTOR
from sgaproof.kernel.syntax import E, always, dot, eq, finite, forall, grad, hessian, implies, norm
from sgaproof.kernel.terms import Like, Term, as_term

Loss = Annotated[Term, (COST,), True]


def for_pairs(body: Callable[[Term, Term], Term], random: bool = False) -> Term:
    """For all pairs of vectors."""
    return forall(VECTOR, lambda x: forall(VECTOR, lambda y: body(x, y), random), random)


def derivatives(f: Term, x: Term, first: Term, second: Term) -> Term:
    """f is twice differentiable everywhere, and has this gradient and Hessian at x."""
    return s.twice_differentiable(f) & eq(grad(f)(x), first) & eq(hessian(f)(x), second)


def curvature(f: Term, x: Term, y: Term) -> Term:
    """The second derivative of f at x, along y."""
    return dot(y, hessian(f)(x) @ y)


def strongly_convex(J: Term, nu: Like) -> Term:
    """J lies below each of its chords, by a margin; nu = 0 gives plain convexity."""

    def below_chord(x: Term, y: Term, t: Term) -> Term:
        chord = t * J(x) + (1 - t) * J(y)
        if as_term(nu) is not s.ZERO[REAL]:
            chord -= as_term(nu) / 2 * t * (1 - t) * norm(x - y) ** 2
        return implies(0 <= t, t <= 1, J(t * x + (1 - t) * y) <= chord)

    return for_pairs(lambda x, y: forall(REAL, lambda t: below_chord(x, y, t)))


def lipschitz_gradient(J: Term, delta: Term) -> Term:
    return for_pairs(lambda x, y: norm(grad(J)(x) - grad(J)(y)) <= delta * norm(x - y))


@_cited
def quadratic_rule(c: Scalar, b: Vector, A: Operator, x: Vector) -> Term:
    """The derivatives of a polynomial of degree two."""
    f, H = s.function(VECTOR, lambda w: c + dot(b, w) + dot(w, A @ w)), A + s.transpose(A)
    return derivatives(f, x, b + H @ x, H)


@_cited
def sum_rule(a: Scalar, f: Loss, g: Loss, x: Vector) -> Term:
    """Differentiation is linear."""
    first, second = (a * D(f)(x) + D(g)(x) for D in (grad, hessian))
    conclusion = derivatives(s.function(VECTOR, lambda w: a * f(w) + g(w)), x, first, second)
    return implies(s.twice_differentiable(f), s.twice_differentiable(g), conclusion)


@_cited
def exp_and_log_rules(f: Loss, x: Vector) -> Term:
    """The derivatives of exp(f) and, if f is positive everywhere, of log(f)."""
    g, H, t = grad(f)(x), hessian(f)(x), f(x)
    exp_f, log_f = (
        s.function(VECTOR, lambda w: s.exp(f(w))),
        s.function(VECTOR, lambda w: s.log(f(w))),
    )
    of_exp = derivatives(exp_f, x, s.exp(t) * g, s.exp(t) * (H + s.outer(g, g)))
    of_log = derivatives(log_f, x, g / t, H / t - s.outer(g / t, g / t))
    positive = always(forall(VECTOR, lambda w: f(w) > 0, random=True))
    return implies(s.twice_differentiable(f), of_exp & implies(positive, of_log))


@_cited
def differentiation_of_means(J: Cost, Q: Loss, M: Scalar, G: Field, x: Vector) -> Term:
    """Derivatives pass under an expectation, if an integrable M dominates the Hessian."""
    origin = s.ZERO[VECTOR]
    bounded = for_pairs(lambda w, y: abs(curvature(Q, w, y)) <= M * norm(y) ** 2, random=True)
    regular = always(s.twice_differentiable(Q) & bounded)
    integrable = finite(M, G) & finite(Q(origin), G) & finite(grad(Q)(origin), G)
    mean = forall(VECTOR, lambda w: always(eq(J(w), E(Q(w), G))))
    exchanged = derivatives(J, x, E(grad(Q)(x), G), E(hessian(Q)(x), G))
    defined = finite(Q(x), G) & finite(grad(Q)(x), G) & finite(hessian(Q)(x), G)
    return implies(regular, integrable, mean, s.known(x, G), exchanged & defined)


@_cited
def schwarz(J: Cost, x: Vector) -> Term:
    """The Hessian is symmetric."""
    return implies(s.twice_differentiable(J), eq(s.transpose(hessian(J)(x)), hessian(J)(x)))


@_cited
def strong_convexity(J: Cost, nu: Const) -> Term:
    """A cost is nu-strongly convex exactly when its Hessian is at least nu I."""
    at_least = for_pairs(lambda x, y: nu * norm(y) ** 2 <= curvature(J, x, y))
    return implies(s.twice_differentiable(J), s.iff(strongly_convex(J, nu), at_least))


@_cited
def smoothness(J: Cost, delta: Const) -> Term:
    """A convex cost has a delta-Lipschitz gradient exactly when its Hessian is at most delta I."""
    at_most = for_pairs(lambda x, y: curvature(J, x, y) <= delta * norm(y) ** 2)
    return implies(
        s.twice_differentiable(J),
        strongly_convex(J, 0),
        s.iff(lipschitz_gradient(J, delta), at_most),
    )
