"""The recursion of stochastic approximation, and its quadratic Lyapunov function."""

from sgaproof import Result, Setting
from sgaproof.kernel.cited_derivatives import for_pairs
from sgaproof.kernel.signature import INT, REAL, VECTOR
from sgaproof.kernel.syntax import dot, eq, known, norm
from sgaproof.kernel.terms import Term
from sgaproof.proof.conjunctions import part, together

NOTATION = {
    "theta": r"\boldsymbol{\theta}^{(#1)}",
    "theta_star": r"\boldsymbol{\theta}^{\star}",
    "alpha": r"\alpha^{(#1)}",
    "s": "s^{(#1)}",
    "w": "w^{(#1)}",
    "n": "n^{(#1)}",
    "F": "F_{#1}",
    "F_bar": r"\bar{F}",
    "past": r"\mathcal{H}_{#1}",
    "c1": "c_{1}",
    "c2": "c_{2}",
}


def with_target() -> Setting:
    S = Setting(index="t", step="alpha", notation=NOTATION)
    S.vector("theta_star")
    return S


def iterates() -> Setting:
    """Iterates theta and positive gains alpha. The history knows both, and both may be random."""
    S = with_target()
    alpha = S.symbol("alpha", (INT, REAL), random=True)(S.t)
    S.assume(alpha > 0)
    S.assume(known(alpha, S.past))
    S.process("theta", start=2)
    return S


def quadratic(S: Setting, label: str = "") -> Result:
    """Name half the squared distance to the target V, and differentiate it."""
    return S.differentiate(S.function("V", lambda x: norm(x - S.theta_star) ** 2 / 2, label))


def mean_operator(S: Setting, label: str = "") -> Result:
    """An operator F_bar that leaves the target where it is."""
    F_bar = S.symbol("F_bar", (VECTOR, VECTOR))
    return S.stipulate(eq(F_bar(S.theta_star), S.theta_star), label)


def contracting(S: Setting, fixed: Result, x: Term) -> list[Result]:
    """Assume that F_bar contracts Euclidean distances by gamma.

    With e = x - theta_star and d = F_bar(x) - theta_star, bound dot(e, d), -dot(e, d) and norm(d).
    """
    F_bar, target, gamma = S.F_bar, S.theta_star, S["gamma"]
    below_one = S.assume("0 <= gamma < 1")
    shrinks = for_pairs(lambda x, y: norm(F_bar(x) - F_bar(y)) <= gamma * norm(x - y), random=True)
    e, d = x - target, F_bar(x) - target
    size = S.prove(
        norm(d) <= gamma * norm(e), [S.assume(shrinks, automatic=False)(x, target), fixed]
    )
    # The bounds hold for any gamma, but say that F_bar pulls inwards only for one below 1.
    size = part(together(S, size, below_one), 0)
    u, v = S.vector("u", random=True), S.vector("v", random=True)
    T = S.branch()
    T._scope.declare(norm(v) <= gamma * norm(u))
    bounds = [
        dot(u, v) <= gamma * norm(u) ** 2,
        -dot(u, v) <= gamma * norm(u) ** 2,
        norm(v) ** 2 <= gamma**2 * norm(u) ** 2,
    ]
    return [S.use(T.prove(bound), using=size, u=e, v=d) for bound in bounds]
