"""The recursion of stochastic approximation, and its quadratic Lyapunov function."""

from sgaproof import INT, REAL, Result, Setting, Term, dot, norm

NOTATION = {
    "theta": r"\boldsymbol{\theta}^{(#1)}",
    "theta_star": r"\boldsymbol{\theta}^{\star}",
    "alpha": r"\alpha^{(#1)}",
    "s": "s^{(#1)}",
    "w": "w^{(#1)}",
    "n": "n^{(#1)}",
    "F": "F_{#1}",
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
    S.symbol("alpha", (INT, REAL), random=True)
    S.assume("alpha(t) > 0")
    S.assume("alpha(t) is known given past")
    S.process("theta", start=2)
    return S


def quadratic(S: Setting, label: str = "") -> Result:
    """Name half the squared distance to the target V, and differentiate it."""
    return S.differentiate(S.function("V", "norm(y - theta_star)**2/2", label))


def mean_operator(S: Setting, label: str = "") -> Result:
    """An operator F_bar that leaves the target where it is."""
    S.vector_field("F_bar")
    return S.stipulate("F_bar(theta_star) == theta_star", label)


def contracting(S: Setting, fixed: Result, x: Term) -> list[Result]:
    """Assume that F_bar contracts Euclidean distances by gamma.

    With e = x - theta_star and d = F_bar(x) - theta_star, bound dot(e, d), -dot(e, d) and norm(d).
    """
    F_bar, target, gamma = S.F_bar, S.theta_star, S["gamma"]
    below_one = S.assume("0 <= gamma < 1")
    shrinks = S.for_all("x y", "norm(F_bar(x) - F_bar(y)) <= gamma*norm(x - y)")
    e, d = x - target, F_bar(x) - target
    size = S.prove(
        norm(d) <= gamma * norm(e), [S.assume(shrinks, automatic=False)(x, target), fixed]
    )
    # The bounds hold for any gamma, but say that F_bar pulls inwards only for one below 1.
    size, _ = S.split(S.together(size, below_one))
    along, square = dot(e, d), norm(e) ** 2
    bounds = along <= gamma * square, -along <= gamma * square, norm(d) ** 2 <= gamma**2 * square
    return [S.prove(bound, size) for bound in bounds]
