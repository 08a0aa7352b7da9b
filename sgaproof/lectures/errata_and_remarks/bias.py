"""One fixed cost whose mean error is of order mu**(3/4): its Hessian is not Lipschitz at w_o."""

from sgaproof import REAL, E, Result, Setting, eq, implies, sqrt, substitute
from sgaproof.lectures.errata_and_remarks.evidence import Counterexample
from sgaproof.lectures.sharper.scalar import fair_sign, quadratic


def _bend(phi: str) -> tuple[Result, Result]:
    """Bounds on the bend phi(r) in the gradient, where r**2 = |w|, and on its slope in |w|."""
    S = Setting("0 < t <= 1")
    r, q = S.symbol("r", random=True), S["q"]
    S.assume(0 <= r)
    here, there = S[phi], substitute(S[phi], {r: q})
    lowest = S["r**4 - r**8/t**4"]
    S.remember(S.prove((0 <= here) & (here <= r**2)))
    near = S.prove(implies(r <= S.t, r**4 <= 2 * S.t * here))
    far = S.prove(implies(S.t <= r, lowest <= 0))
    bounds = S.prove((lowest <= 2 * S.t * here) & (0 <= here) & (here <= r**2), [near, far])
    T = S.assuming(0 <= q, q <= r)
    return bounds, T.prove((0 <= here - there) & (here - there <= r**2 - q**2))


def rough_hessian(phi: str = "r**3/(1 + r)") -> Counterexample:
    S = quadratic("0 < t <= 1", "84*mu == t**4", "0 < mu <= 1/84")
    mu, x, xi = S.mu, S["x(i - 1)"], fair_sign(S, "xi", 4)

    # The gradient at x is 2*x + f, and an exact gradient step leads to m.
    f, r = S.process("f", REAL)(S.now), sqrt(abs(x))
    bounds, slope = _bend(phi)
    defined = S.assume(
        eq(f, substitute(bounds.setting[phi], {bounds.setting.r: r})), automatic=False
    )
    bounds = S.use(bounds, r=r)
    size = S.prove(f**2 <= x**2, [bounds, defined])
    floor = S.prove(x**2 - x**4 / S.t**4 <= 2 * S.t * f, [bounds, defined])
    m = S.process("m", REAL)(S.now)
    descended = S.assume(eq(m, x - mu * (2 * x + f)), automatic=False)
    S.update(S.x, m - mu * xi)

    # From above, the second moment is O(mu) and the fourth is O(mu**2).
    sign, following = S.prove(eq(xi**2, 1)), S["x(i)"]
    second, fourth = (S.chain(following**k).unfold().using(sign).expect() for k in (2, 4))
    shrinks = S.prove(m**2 <= (1 - mu) * x**2, [size, descended])
    above = S.limit(S.average(second.using(shrinks)))
    quartic = fourth.using(shrinks).at_most((1 - mu) * x**4 + 6 * mu**2 * x**2 + mu**4)
    spread = S.limit(S.average(quartic), above).at_most(7 * mu**2)

    # From below, the second moment is of the order mu too, so the bend pulls the mean aside.
    kept = S.prove((1 - 6 * mu) * x**2 <= m**2, [size, descended])
    grows = S.chain(-(following**2)).unfold().using(sign).expect().using(kept, on=m**2)
    lower = S.average(grows)
    below = S.limit(S.prove(-E(following**2) <= (1 - 6 * mu) * -E(x**2) - mu**2, lower))
    pulled = (1 - 2 * mu) * x - mu * floor.lhs / (2 * S.t)
    drift = S.chain(following).unfold().expect().at_most(pulled, [descended, floor]).expand()
    biased = S.limit(S.average(drift), [below, spread]).at_most(S["-mu/(48*t)"])
    return Counterexample(
        f"J'(w) = 2*w + {phi}, with r = sqrt(|w|), and the noise +-1. By the first line, for"
        " 0 <= q <= r, the slopes of J' lie in [1, 3]. The second is on the iterate x, with"
        " mu = t**4/84 and 0 < t <= 1: the mean error over mu grows without bound as mu falls.",
        "J is twice differentiable, since J' is smooth away from 0 and is 2*w + o(w) at 0.",
    ).proved(slope, biased)
