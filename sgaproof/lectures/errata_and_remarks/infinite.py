"""Counterexamples that concern every index, so that the kernel proves what they do.

The arguments of each function are its instance. With harmless ones its proof fails.
"""

import sgaproof as sga
from sgaproof import E, Result, Setting, Term, eq, implies, power, sqrt, substitute, total
from sgaproof.lectures.errata_and_remarks.evidence import Counterexample, Number, derivative
from sgaproof.lectures.sharper.attained import fair_sign, quadratic
from sgaproof.theories.functions import exp_of_log, exp_of_sum, log_above
from sgaproof.theories.sequences import p_series


def second_moment(S: Setting, *squares: Result) -> Result:
    """The exact recursion of E x**2, given the values of some squares."""
    step = S.chain("x(i)**2").unfold().using(*squares).expect()
    S.average(S.prove(step.lhs <= step.rhs, step))  # shows that the moments are finite
    S.stop_unfolding()
    return S.average(step)


def heavy_tail(size: Number = 2) -> Counterexample:
    S = Setting(index="n")
    n, q, r = S.n, S["1/8"], S[size]

    def moment(order: int) -> Term:
        return total(lambda k: (1 - q) * power(q, k) * power(r, k) ** order, 0, n)

    def partial(order: int) -> Result:
        rest = power(q, n) * power(r, n) ** order
        summed = S.induct(eq(moment(order) * (1 - q * r**order), (1 - q) * (1 - rest)))
        return S.prove(summed.statement & (0 <= rest), [summed, positive])

    positive = S.induct(0 <= power(q, n))
    mass = S.induct(eq(total(lambda k: (1 - q) * power(q, k), 0, n), 1 - power(q, n)))
    variance = S.prove(moment(2) <= S.tidy((1 - q) / (1 - q * r**2), cancel=True), partial(2))
    grows = S.induct((1 <= power(q, n) * power(r, n) ** 4) & ((1 - q) * n <= moment(4)))
    return Counterexample(
        f"J = w**2/2. The noise is +-{size}**k with probability (7/8)*(1/8)**k, for k >= 0, drawn"
        " afresh. The first n terms of its mass, its variance and its fourth moment obey:",
        "the moments are the sums of these series. So the variance is finite and the fourth moment"
        " is not; as the sign is fair, neither is that of any iterate, by the last line.",
    ).proved(
        mass,
        variance,
        S.prove((1 - q) * n <= moment(4), grows),
        S.prove("(mu*s)**4 <= ((m + mu*s)**4 + (m - mu*s)**4)/2"),
    )


def supermartingale_product(z: str = "(t + 1)**2") -> Counterexample:
    S = Setting(index="t")
    t, y = S.t, S["1/(t + 1)**2"]
    gains = S.prove(f"sum_t {y} converges", p_series(S, 2))
    found = Counterexample(
        f"x(t) = t, which diverges; y(t) = {y}; z(t) = {z}, which stays above 1."
    )
    return found.proved(S.prove(t + 1 <= t + y * S[z]), gains, S.prove(1 <= S[z]))


def _descend(found: Counterexample, potential: str, start: int, invariant: str) -> None:
    """Exact descent meets the printed hypotheses, with c1 = c2 = 1, and keeps an invariant."""
    S = Setting(index="t")
    V, x, theta = S[potential], S.x, S.symbol("theta", (sga.INT, sga.REAL))
    slope = derivative(V, x)
    S.prove(eq(substitute(slope, {x: S[0]}), 0))
    S.prove((slope * -slope <= -(slope**2)) & (slope**2 <= 1 + slope**2))
    S.assume(f"theta(0) == {start}")
    step = theta(S.t) - substitute(slope, {x: theta(S.t)}) / (S.t + 1)
    moved = S.assume(eq(theta(S.t + 1), step), automatic=False)
    positive = S.prove(f"0 <= {potential} and (x != 0 implies 0 < {potential})")
    found.proved(positive, S.induct(invariant, using=moved))


def poor_potentials(flat_start: int = 1, steep_start: int = 2) -> Counterexample:
    found = Counterexample(
        "Exact descent with the gains 1/(t + 1), so that c1 = c2 = 1, on two potentials of x. On"
        f" the first, from {flat_start}, it rests at a second flat point. On the second, from"
        f" {steep_start}, it overshoots further at each step."
    )
    S = Setting(index="t")
    found.proved(p_series(S, 1), p_series(S, 2))
    _descend(found, "x**4/4 - 2*x**3/3 + x**2/2", flat_start, "theta(t) == 1")
    _descend(found, "x**4/4", steep_start, "3*(t + 1) <= theta(t)**2")
    return found


def alternating_noise(after: str = "1 - c(i)") -> Counterexample:
    S = quadratic()
    S.symbol("c", (sga.INT, sga.REAL))
    S.assume("x(-1) == 0")
    S.assume("c(i)**2 == c(i)")
    switches = S.assume(f"c(i + 1) == {after}", automatic=False)
    s = S["c(i)"] * fair_sign(S, "xi")
    S.update(S.x, S["x(i - 1)"] / 2 + s / 2)
    sign = S.prove("xi(i)**2 == 1")
    noise = [S.chain(s).expect(), S.chain(s**2).using(sign).expect().at_most(1)]
    step = second_moment(S, sign)
    start = S.prove("E[x(-1)**2] == 0", S.prove("x(-1)**2 == 0"))
    bounded = S.induct("0 <= E[x(i - 1)**2] <= 1/3", using=[start, step])
    jumps = S.prove(
        "1/8 <= abs(E[x(i + 1)**2] - E[x(i)**2])", [bounded, step, step.at("i + 1"), switches]
    )
    return Counterexample(
        "J = w**2/2 and mu = 1/2, from w_o. The noise is a fair sign xi times c(i), which is 0 or"
        f" 1, with c(i + 1) = {after}. The mean square of the error x jumps at every step."
    ).proved(*noise, step, jumps)


def vanishing_noise(mu: Number = "1/8") -> Counterexample:
    S = quadratic()
    coin, x = S.noise("b", mean="1/4", moments={2: 1}, sort=sga.REAL)(S.i), S["x(i - 1)"]
    binary = S.assume(eq(coin**2, coin))
    s = 2 * (1 - 4 * coin) * x
    S.update(S.x, x - 2 * S[mu] * x + S[mu] * s)
    noise = S.chain(s**2).expand().using(binary).expect()
    step = second_moment(S, binary)
    return Counterexample(
        f"LMS on the line with v = 0 and mu = {mu}. The regressor is +-2*b, where b is 1 with"
        " probability 1/4 and else 0. There is noise wherever the error x is not 0, yet x vanishes."
    ).proved(noise, step, S.limit(step.at_most(step.rhs)).at_most(0))


def slower_than_any_power(divisor: str = "log(1/mu)") -> Counterexample:
    S, a = Setting("0 < mu < 1", "c > 0", "C > 0", "eps > 0"), f"mu/({divisor})"
    T = S.assuming("exp(1/c) <= 1/mu")
    small = T.prove(f"0 < {a} <= c*mu", log_above(T, "1/c", "1/mu"))

    U, half = S.assuming("exp(4*C/eps**2) <= 1/mu"), S["eps*log(1/mu)/2"]
    far = log_above(U, "4*C/eps**2", "1/mu")
    U.remember(U.prove("0 < log(1/mu)", far))
    facts = [exp_of_log(U, "1/mu", "eps"), exp_of_sum(U, half, half), sga.exp_positive(U, half)]
    steep = U.prove(half**2 <= S["(1/mu)**eps"], facts)
    large = U.prove(f"C*mu <= {a}*(1/mu)**eps", [far, steep])
    return Counterexample(
        f"a = mu/{divisor}. For all positive c, C and eps, and small mu, it is at most c*mu, and so"
        " o(mu), yet at least C*mu**(1 + eps)."
    ).proved(S.close(small), S.close(large))


def best_tau(tau: Number = 1) -> Counterexample:
    def moments(gain: Number, *hypotheses: str) -> tuple[Setting, list[Result]]:
        S = quadratic(*hypotheses)
        mu = S[gain] / (S.i + 1)
        S.update(S.x, (1 - mu) * S["x(i - 1)"] + mu * fair_sign(S, "xi"))
        step = second_moment(S, S.prove("xi(i)**2 == 1"))
        return S, [step, step.at("i + 1")]

    S, steps = moments(tau)
    exact = S.induct("(i + 1)*E[x(i)**2] == 1", using=steps)
    T, steps = moments("tau", "tau > 1")
    return Counterexample(
        "J = w**2/2, so nu = 1, with the noise +-1 and the error x. The first line is for"
        f" tau = {tau}: there is no logarithm. The second is for every tau > 1: none does better,"
        " at any index."
    ).proved(exact, T.induct("1 <= (i + 1)*E[x(i)**2]", using=steps))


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
    """A cost whose mean error is of order mu**(3/4): its Hessian is not Lipschitz at w_o."""
    S = quadratic("0 < t <= 1", "84*mu == t**4", "0 < mu <= 1/84")
    mu, x, xi = S.mu, S["x(i - 1)"], fair_sign(S, "xi", 4)

    # The gradient at x is 2*x + f, and an exact gradient step leads to m.
    f, r = S.process("f", sga.REAL)(S.now), sqrt(abs(x))
    bounds, slope = _bend(phi)
    defined = S.assume(
        eq(f, substitute(bounds.setting[phi], {bounds.setting.r: r})), automatic=False
    )
    bounds = S.use(bounds, r=r)
    size = S.prove(abs(f) <= abs(x), [bounds, defined])
    floor = S.prove(x**2 - x**4 / S.t**4 <= 2 * S.t * f, [bounds, defined])
    m = S.process("m", sga.REAL)(S.now)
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
