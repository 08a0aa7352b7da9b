"""Moments of order 2p, with the best leading constant. One derivation serves every p."""

from functools import cache

from sgaproof import Result, Setting, norm, substitute
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.fourth_moment import with_moments
from sgaproof.lectures.sharper.mean_square import tight_mean_square

ORDERS = range(1, 5)


def contraction(S: Setting, bound: str) -> Result:
    """The squared norm of (I - mu H) e, by one of the two lines of (3.44)."""
    a = S["A @ e(i - 1)"]
    return S.chain(norm(a) ** 2, keep=[a]).using(S.results["3.43-norm"], S.results[bound])


@cache
def leading_orders(p: int) -> tuple[Setting, tuple[Result, ...]]:
    """limsup E|e|**(2j) <= (K_j + C_j eps) mu**j for j = 1..p, where eps = sqrt(mu) will do."""
    if p == 0:
        S = tight_mean_square().assuming("0 < eps <= 1", "mu <= eps**2")
        S.symbol("eps", default="sqrt(mu)")
        return S, ()
    S, lower = leading_orders(p - 1)
    S = with_moments(S, 2 * p) if p > 1 else S.branch()
    mu, eps, size = S.mu, S.eps, norm(S["e(i - 1)"])
    powers = [size ** (2 * j) if j else S[1] for j in range(p + 1)]
    step = S.moment_step("e(i - 1)", 2 * p, contraction(S, "3.44"), weight=eps)
    *couplings, rate = step.coefficients(*powers)

    # The rate is at most 1 - gain mu + G mu**2, for a constant G.
    gain = S.tidy(-S.by_order(rate)[1])
    slower = S.big_o(rate - 1 + gain * mu, mu**2, small=[mu, eps], name=f"G_{p}")
    G = S[f"G_{p}"]
    S = S.assuming(2 * G * mu <= gain, gain * mu <= 1)
    bounds = [S.positive_part(c) for c in couplings]
    bounds.append(S.prove(rate <= 1 - gain * mu + G * mu**2, slower))
    step = S.use(step).by_coefficients(powers, bounds)
    limit = S.limit(S.average(step), lower)

    # The forcing is its leading term, and a rest that is smaller by a factor eps.
    forcing, _ = limit.rhs.args
    unit = mu ** (p + 1)
    lead = S.tidy(substitute(S.by_order(forcing)[p + 1], {eps: 0}))
    rest = S.big_o(forcing - lead * unit, eps * unit, small=[mu, eps], name=f"D_{p}")
    K = S.define(f"K_{p}", S.tidy(lead / gain, cancel=True), f"sharper-d-{p}-constant", limit)
    C = S.above(f"C_{p}", 2 * (S[f"D_{p}"] + K * G) / gain)
    S.remember(S.prove(0 <= C))
    values = {"N": forcing, "gain": gain, "G": G, "K": K, "C": C, "D": S[f"D_{p}"], "m": mu**p}
    quotient = S.use(quotient_lemma(), values, using=rest)
    return S, (*lower, S.use(limit).at_most(quotient.rhs, quotient, f"sharper-d-{p}"))


@cache
def quotient_lemma() -> Result:
    """The forcing N over 1 less the rate, to leading order."""
    S = Setting(
        "0 < mu <= eps", "gain > 0", "G >= 0", "2*G*mu <= gain", "K >= 0", "C >= 0", "m > 0"
    )
    S.assume("N <= (gain*K + D*eps)*m*mu, 2*(D + K*G)/gain <= C")
    return S.prove("N/(gain*mu - G*mu**2) <= (K + C*eps)*m")


@section("""
    121  Sharper: the fourth moment
    sharper-b-step      the fourth-moment recursion, with a free weight eps  sharpens: 3.76
    sharper-b-explicit  its bound in the limit
    sharper-b-constant  the leading constant                                 sharpens: 3.90
    sharper-b           the fourth moment, to leading order                  sharpens: 3.90
""")
def fourth() -> Setting:
    S = with_moments(tight_mean_square().assuming("eps > 0"), 4)
    S.symbol("eps", default="sqrt(mu)")
    size = norm(S["e(i - 1)"])
    S.define("r", S.results["3.44-tight"].rhs)
    step = S.moment_step("e(i - 1)", 4, contraction(S, "3.44-tight"), weight=S.eps)
    rate, coupling, forcing = step.coefficients(size**4, size**2, 1)
    q = S.define("q", rate, source=step)
    step = step.equals(q * size**4 + coupling * size**2 + forcing)
    recursion = S.average(step, label="sharper-b-step")
    T = S.assuming(q < 1, S.mu < S.results["sharper-a-range"].term)
    T.limit(recursion, S.results["sharper-a"], "sharper-b-explicit")

    U, (_, bound) = leading_orders(2)
    U.branch().define("K", U.K_2, "sharper-b-constant", source=bound)
    bound.named("sharper-b")
    return S


@section("""
    124  Sharper: moments of order 2p
    sharper-d-1-constant    the leading constant of order 2
    sharper-d-2-constant    the leading constant of order 4
    sharper-d-3-constant    the leading constant of order 6
    sharper-d-4-constant    the leading constant of order 8
    sharper-d-1             the moment of order 2  sharpens: 3.39
    sharper-d-2             the moment of order 4  sharpens: 3.90
    sharper-d-3             the moment of order 6
    sharper-d-4, sharper-d  the moment of order 8
""")
def all_orders() -> Setting:
    return leading_orders(ORDERS[-1])[0]
