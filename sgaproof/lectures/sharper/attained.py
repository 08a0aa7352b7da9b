"""The leading constants cannot be lowered: the cost nu w**2/2, with noise +-sigma_s, has them."""

from sgaproof import TRIVIAL, E, Result, Setting
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sharper.higher_moments import ORDERS, all_orders
from sgaproof.lectures.sharper.scalar import fair_sign, quadratic


def exact_step(S: Setting, p: int) -> Result:
    """The moment of order 2p of the next error, given the past, as an equation."""
    square = S.prove("xi(i)**2 == 1")
    return S.chain(S["x(i)"] ** (2 * p)).unfold().using(square).expect()


@section("""
    124.5  Sharper: the leading constants are attained
    sharper-d-1-attained  a matching lower bound of order 2
    sharper-d-2-attained  a matching lower bound of order 4
    sharper-d-3-attained  a matching lower bound of order 6
    sharper-d-4-attained  a matching lower bound of order 8
    sharper-b-attained    a matching lower bound on the fourth moment
""")
def attained() -> Setting:
    """A bound on the limsup of -E x**(2p) is a bound on the liminf of E x**(2p)."""
    S = quadratic("nu > 0", "mu > 0", "mu*nu < 1")
    mu, x, r = S.mu, S["x(i - 1)"], S["1 - mu*nu"]
    S.update(S.x, r * x + mu * S["sigma_s"] * fair_sign(S, "xi", 2 * ORDERS[-1]))
    below: list[Result] = []
    signs: list[Result] = []
    for p in ORDERS:
        step = exact_step(S, p)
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
