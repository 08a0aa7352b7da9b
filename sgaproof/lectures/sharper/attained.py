"""The sharper bounds cannot be lowered: a quadratic cost on the line, with noise of signs."""

from sgaproof import REAL, TRIVIAL, E, Result, Setting, Term, eq
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sharper.higher_moments import ORDERS, all_orders
from sgaproof.lectures.sharper.mean_square import tight_mean_square


def quadratic(*hypotheses: str) -> Setting:
    """A setting with a scalar error x, which starts at a fixed point."""
    S = Setting(*hypotheses, index="i", lag=1, notation={"x": r"\tilde{\boldsymbol{w}}_{#1}"})
    S.process("x", REAL)
    return S


def fair_sign(S: Setting, name: str, order: int = 2) -> Term:
    """A sign that is +1 or -1 with equal chances, whatever the past."""
    sign = S.noise(name, mean=0, moments={order: 1}, sort=REAL)(S.i)
    S.assume(eq(sign**2, 1))
    return sign


@section("""
    120.5  Sharper: the mean-square bound is attained
    sharper-a-attained  equality at every step, for the cost lam w^2/2 with noise of signs
""")
def mean_square() -> Setting:
    """Take lam = nu or lam = delta, whichever has the larger rate."""
    bound = tight_mean_square().results
    S = quadratic("0 < nu <= delta", "mu > 0", "lam == nu or lam == delta")
    S.assume("(1 - mu*lam)**2 == max((1 - mu*delta)**2, (1 - mu*nu)**2)")
    x, first, second = S["x(i - 1)"], fair_sign(S, "xi"), fair_sign(S, "eta")
    S.assume(eq(S.E(first * second), 0))
    noise = S["beta"] * x * first + S["sigma_s"] * second
    S.update(S.x, x - S.mu * S.lam * x + S.mu * noise)

    squares = [S.prove(eq(sign**2, 1)) for sign in (first, second)]
    S.prove(eq(S.E(noise**2), S["beta**2*x(i - 1)**2 + sigma_s**2"]), squares)  # (3.32) is met
    alpha = S.define("alpha_star", bound["sharper-a-rate"].term)
    right = alpha * x**2 + S["mu**2*sigma_s**2"]
    S.prove(eq(S.E("x(i)**2"), right), squares, "sharper-a-attained")
    return S


@section("""
    124.5  Sharper: the leading constants are attained
    sharper-d-1-attained  a matching lower bound of order 2
    sharper-d-2-attained  a matching lower bound of order 4
    sharper-d-3-attained  a matching lower bound of order 6
    sharper-d-4-attained  a matching lower bound of order 8
    sharper-b-attained    a matching lower bound on the fourth moment
""")
def leading_constants() -> Setting:
    """The cost is nu w**2/2, and the noise +-sigma_s. A limsup of -E x**(2p) gives a liminf."""
    S = quadratic("nu > 0", "mu > 0", "mu*nu < 1")
    mu, x, r = S.mu, S["x(i - 1)"], S["1 - mu*nu"]
    S.update(S.x, r * x + mu * S["sigma_s"] * fair_sign(S, "xi", 2 * ORDERS[-1]))
    below: list[Result] = []
    signs: list[Result] = []
    for p in ORDERS:
        step = S.chain(S["x(i)"] ** (2 * p)).unfold().using(S.prove("xi(i)**2 == 1")).expect()
        S.average(S.prove(step.lhs <= step.rhs, step))  # so the moments are finite
        tower = S.tower(S["x(i)"] ** (2 * p))
        now, before = E(x ** (2 * p)), E(x ** (2 * p - 2)) if p > 1 else S[1]
        exact = step.expect(TRIVIAL)
        rate, coupling = exact.coefficients(now, before)
        grows = rate * -now + coupling * -before
        recursion = S.prove(-E(S["x(i)"] ** (2 * p)) <= grows, [exact, tower, *signs[:-1]])
        signs.append(S.prove(0 <= now, S.prove(0 <= x ** (2 * p))))
        K = all_orders().results[f"sharper-d-{p}-constant"].term
        floor = K * mu**p * r ** (p * (p - 1)) if p > 1 else K * mu
        below = [S.limit(recursion, below).at_most(-floor, label=f"sharper-d-{p}-attained")]
    S.results["sharper-d-2-attained"].named("sharper-b-attained")
    return S
