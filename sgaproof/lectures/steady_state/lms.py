"""The first-order terms for the real LMS filter (3.13). Its remainders are of order mu**2."""

from functools import cache

import sgaproof as sga
from sgaproof import OPERATOR, TRIVIAL, E, Result, Setting, dot, eq, norm, outer, spectrum, trace
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed import lms, risk
from sgaproof.lectures.sayed.fourth_moment import fourth_moment
from sgaproof.lectures.sayed.noise_lemmas import linear_noise
from sgaproof.lectures.steady_state.first_order import parts
from sgaproof.lectures.steady_state.weighted import weighted


@cache
def weighted_noise() -> Result:
    """The noise gain*((R - X) e - z) has the covariance of gain*z, up to order norm(e)**2."""
    S = linear_noise().results["second"].setting.branch()
    G, H, s, z, gain, spread = S.G, S.H, S.s, S.z, S.gain, S.R - S.X
    W, R_z, a = S.symbol("W", OPERATOR), S.symbol("R_z", OPERATOR), spread(S.e)
    S = S.assuming(spectrum(W, 0, 1), eq(E(outer(z, z), G), R_z))
    centred = S.hypothesis(eq(E(z, H), 0))
    cross = [S.expectation(dot(x, W @ y), G, centred, H, [spread]) for x, y in ((a, z), (z, a))]
    whole = S.chain(dot(s, W @ s), keep=[spread]).unfold().expect(G).unfold(*cross)
    size = S.operator_norm(spread, S.e)
    form = S.prove(dot(a, W @ a) <= size.lhs).at_most(size.rhs, size)
    small = [S.prove(0 <= dot(a, W @ a)).expect(G), form.expect(G)]
    at_minimum = S.prove(eq(E(dot(z, W @ z), G), trace(W @ R_z)))
    change = whole.lhs - trace(W @ (gain**2 * R_z))
    return S.prove(abs(change) <= gain**2 * S.c * norm(S.e) ** 2, [whole, *small, at_minimum])


@cache
def stationary_is_least() -> Result:
    """A point where the gradient of a convex cost vanishes is a minimiser."""
    S = Setting("0 < nu")
    J, c, x = S.cost("J", hessian=("nu", "delta")), S.vector("c"), S.vector("x", random=True)
    S.assume("grad(J)(c) == 0")
    return S.close(S.prove(J(c) <= J(x), S.convexity(J, x, c)), for_all=[x])


def cost(S: Setting) -> list[Result]:
    """The hypotheses on the cost: its Hessian is 2 R_u everywhere, and w_o minimises it."""
    results, X = S.results, S.X
    ends = [S.denote(name, results[f"3.7-{name}"].term) for name in ("nu", "delta")]
    bounded = S.rewrite(results["assumption-3.1-holds"].at(0), *ends, backwards=True)
    S.remember(*S.split(bounded))
    slope, normal = results["3.7-gradient"].at(0), results["3.6-normal-equations"].at(0)
    gradient = S.prove("grad(J)(w_o) == 0", [slope("w_o"), normal])
    least = S.use(stationary_is_least(), c=S.w_o, using=gradient)
    at_minimum, anywhere = (S.pathwise(results["3.7-hessian"].at(0), x) for x in (S.w_o, X))
    change = sga.hessian(S.J)(X) - sga.hessian(S.J)(S.w_o)
    null = S.prove(eq(change, 0 * sga.IDENTITY), [at_minimum, anywhere])
    constant = S.rewrite(S.bound_norm(null.rhs, 0), null, backwards=True)
    constant = S.close(S.prove(norm(change) <= 0, constant), for_all=[X])
    ordered = S.prove("nu <= delta", S.spectral(results["eigenvalues"], S.w_o))
    return [ordered, least, at_minimum, constant]


def noise(S: Setting) -> list[Result]:
    """The hypotheses on the noise. At the minimiser it is -2 v u."""
    (u, v, _), results = lms.data(S), S.results
    variance = S.by_independence(results["v-fresh"], S.hypothesis("E[v(i)**2] == sigma_v**2"))
    unbiased = S.by_independence(results["u-fresh"], results["R_u"])
    facts, z = [variance, unbiased, results["R_u"]], v * u
    S.expectation(norm(z) ** 2, TRIVIAL, variance, first=S.seen)
    given, plain = (S.expectation(outer(z, z), G, facts, S.seen) for G in (S.past, TRIVIAL))
    power, W = results["power"], S.symbol("W", OPERATOR)
    using = [given, power, unbiased, results["spread"], results["centred"]]
    T = S.assuming(spectrum(W, 0, 1))
    close = lms.bound(T, weighted_noise(), using, R_z=given.rhs, p=power.rhs)
    at_minimum = S.prove(eq(E(outer(2 * z, 2 * z)), 4 * plain.rhs), plain).at(0)
    finite = S.prove(sga.finite(norm(2 * z) ** 2)).at(0)
    return [S.close(close, for_all=["i", W]), at_minimum, finite]


def moments(S: Setting) -> list[Result]:
    """The update and the moments of the noise, in the form of (3.5), (3.32) and (3.56)."""
    error, results = S["norm(e(i - 1))"], S.results
    update = [results[label] for label in ("3.13", "sample-gradient", "noise")]
    facts = [S.prove("w(i) == w(i - 1) - mu*(grad(J)(w(i - 1)) + s(i))", update), results["3.21"]]
    for order, label in {2: "3.22", 4: "3.63"}.items():
        bound = S.use(results[label])
        slope, level = risk.name_constants(bound, error**order, order, ("", ""))
        facts.append(bound.equals(slope.lhs * error**order + level.lhs))
        facts.append(lms.bound(S, f"finite-{order}", []))
    return [S.close(fact, for_all=["i"]) for fact in facts]


@section("""
    132  The steady state of LMS, on data that are independent over time
    msd-lms          the mean-square deviation of LMS  our own
    excess-risk-lms  the excess risk of LMS  our own
""")
def lms_steady_state() -> Setting:
    S = lms.lms_fourth_moment().assuming("E[norm(w(-1))**4] < oo")
    facts, general = [*cost(S), *noise(S), *moments(S)], weighted().results
    S = S.assuming(S.mu < S.define("mu_o", fourth_moment().mu_o))
    H, R = 2 * S.R_u, 4 * S.sigma_v**2 * S.R_u
    values = {"H_o": H, "R_s": R, "s_o": S["2*v(0)*u(0)"], "kappa_2": S.beta**2}
    dimension = S.denote("M", trace(sga.IDENTITY))
    terms = {"msd": "mu*M*sigma_v**2", "excess-risk": "mu*sigma_v**2*trace(R_u)"}
    for label, simplified in terms.items():
        limit = S.use(general[f"{label}-orders"], values, facts, kappa_H=0, kappa_1=0).at(0)
        term, _, fast = parts(limit)
        same = S.prove(eq(term, S[simplified]), dimension)
        limit = S.rewrite(limit, same).equals(S.mu**2 / S.nu * S.tidy(fast))
        S.read_off(limit, same.rhs, f"{label}-lms")
    return S
