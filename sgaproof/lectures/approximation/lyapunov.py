"""What a Lyapunov function must satisfy, and why a path that settles on it reaches the target."""

from sgaproof import COST, INT, REAL, VECTOR, Result, Setting, Term, grad, norm, substitute
from sgaproof.lectures.approximation.algorithm import with_target
from sgaproof.theories.functions import descent_lemma, extreme_value
from sgaproof.theories.sequences import by_epsilon, comparison_test, limit_of, near

SUBLEVEL_IS_BOUNDED = "for some R: for all x: V(x) <= level implies norm(x - theta_star)**2 <= R"
STEEP = "norm(x - theta_star)**2 > 0 implies norm(grad(V)(x))**2 > 0"
# The lecture's formal definition has the first two. Theorem 7 needs the others as well.
CONDITIONS = {
    "nonnegative": "for all random x: V(x) >= 0",
    "flat at the target": "grad(V)(theta_star) == 0",
    "zero at the target": "V(theta_star) == 0",
    "smooth": "(V is differentiable or V is twice differentiable) and L > 0"
    " and (for all x: for all y: norm(grad(V)(x) - grad(V)(y)) <= L*norm(x - y))",
    "flat nowhere else": f"for all x: {STEEP}",
    "bounded sublevels": f"for all level: {SUBLEVEL_IS_BOUNDED}",
}


def assume(S: Setting) -> dict[str, Result]:
    """Declare a Lyapunov function V. Only its smoothness is used unasked."""
    S.symbol("V", COST)
    return {name: S.assume(text, automatic=name == "smooth") for name, text in CONDITIONS.items()}


def of_quadratic(general: Setting) -> list[Result]:
    """Half the squared distance meets them all, with L = 1."""
    S = general.branch()
    derivatives, x, y = S.results["sa-derivatives-V"], S.vector("x"), S.vector("y")
    nonnegative, flat, zero, smooth, *_ = CONDITIONS.values()
    at_x, at_y = derivatives(x), derivatives(y)
    lipschitz = S.prove("norm(grad(V)(x) - grad(V)(y)) <= 1*norm(x - y)", [at_x, at_y])
    return [
        S.prove(nonnegative),
        S.prove(flat, derivatives("theta_star")),
        S.prove(zero),
        S.prove(substitute(S[smooth], {S.L: S[1]}), [at_x, S.close(lipschitz, for_all=[x, y])]),
        S.close(S.prove(STEEP, at_x), for_all=[x]),
        S.close(S.exhibit(SUBLEVEL_IS_BOUNDED, "2*level"), for_all=["level"]),
    ]


def flat_where_low(S: Setting, nonnegative: Result, x: Term) -> Result:
    """The squared gradient is at most 2 L V, since a gradient step cannot make V negative."""
    V, L, slope = S.V, S.L, grad(S.V)(x)
    parabola = descent_lemma(S, V, L, x, x - slope / L)
    return S.prove(norm(slope) ** 2 <= 2 * L * V(x), [parabola, nonnegative(x - slope / L)])


def _where(condition: Term, fact: Result, x: Term) -> Result:
    """A fact for all points that meet a condition, as an implication about one point."""
    S = fact.setting
    return S.close(S.case(condition).instance(fact, x))


def arrives() -> Result:
    """x -> theta_star, if V(x) converges and the squared gradients have a finite weighted sum.

    The weights are a positive scale times a, which adds up to infinity.
    """
    S = with_target()
    nonnegative, flat_at_target, zero_at_target, _, steep_elsewhere, sublevels = assume(S).values()
    V, L, target, a = S.V, S.L, S.theta_star, S.symbol("a", (INT, REAL))(S.t)
    x = S.symbol("x", (INT, VECTOR))(S.t)
    slope, offset = grad(V)(x), norm(x - target) ** 2

    # By smoothness, V is small near the target, and the gradient is small where V is.
    parabola = descent_lemma(S, V, L, target, x)
    low = S.prove(2 * V(x) <= L * offset, [parabola, flat_at_target, zero_at_target])
    flat = flat_where_low(S, nonnegative, x)

    # V(x) has a limit, so the path is bounded; by compactness it is steep away from the target.
    S.assume(a >= 0)
    S.assume("scale > 0")
    weight = S.scale * a
    diverges = comparison_test(S, weight, 1 / S.scale, S.assume("sum_t a(t) diverges"))
    losses = S.assume("sum_t scale*a(t)*norm(grad(V)(x(t)))**2 converges")
    limit = limit_of(S, S.assume("V(x(t)) converges as t -> oo"), "c")
    sublevel = limit.setting.obtain(sublevels(limit.rhs + 1), "R")
    U, c = sublevel.setting, limit.rhs
    inside = U.eventually(offset <= U.R, [near(U, limit, 1), _where(V(x) <= c + 1, sublevel, x)])

    def steep(T: Setting, distance: Term) -> Result:
        least = extreme_value(T, V, L, target, distance, U.R, steep_elsewhere)
        witness = T.obtain(least, "m")
        _, on_shell = witness.setting.split(witness)
        return _where((distance <= offset) & (offset <= U.R), on_shell, x)

    # So a positive limit would make the weighted sum infinite.
    far = steep(U.assuming(c > 0), c / L)
    T = far.setting
    floor = T.eventually(T.m <= norm(slope) ** 2, [far, inside, low, near(T, limit, c / 2)])
    finite_sum = comparison_test(T, weight, 1 / T.m, losses, floor)
    vanishes = U.prove(c <= 0, [U.close(finite_sum), diverges])

    # Then the gradient vanishes too, which it cannot do away from the target.
    W = U.assuming("eps > 0")
    far = steep(W, W.eps)
    T = far.setting
    small = near(T, limit, T.m / (4 * L))
    close = W.close(T.eventually(offset <= W.eps, [far, inside, flat, vanishes, small]))
    return S.close(by_epsilon(U, "x(t) -> theta_star as t -> oo", "eps", close))
