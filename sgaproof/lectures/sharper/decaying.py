"""Harmonic steps: the threshold is at nu tau = 1/2, and tau = 1/nu is best."""

from functools import cache

from sgaproof.calculus import Result, Setting, damping, limits, series
from sgaproof.calculus.series import over_time
from sgaproof.kernel import axioms
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, eq, forall, grad, implies, norm
from sgaproof.kernel.terms import Term, substitute
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.harmonic import harmonic
from sgaproof.lectures.sayed.recursion_lemmas import together


def best_gain(S: Setting, bound: Result, c: Term) -> Result:
    """The constant is a multiple of c**2/(c - 1) for the damping c, so it is least at c = 2."""
    best = S.tidy(2 * S.tau / c, cancel=True)
    least = S.tidy(substitute(bound.rhs, {S.tau: best}), cancel=True)
    T = bound.setting
    there = T.prove(implies(eq(T.tau, best), eq(bound.rhs, least)))
    both = together(T, "", T.prove(least <= bound.rhs), there)
    return S.record(S.close(both).proof, "the least constant", "sharper-c-best", value=best)


def attained(S: Setting, constant: Term) -> Result:
    """With a quadratic cost and noise of constant power, i E|e(i)|**2 tends to the constant."""
    i, e, w, mu, steps = S.i, S.e, S.w, S["mu(i)"], S.results["3.110-steps"]
    curved = S.assume(
        forall(VECTOR, lambda x: eq(grad(S.J)(x), S.nu * (x - S.w_o)), random=True), automatic=False
    )
    S.assume("E(norm(s(i))**2 | past) == sigma_s**2")
    facts = [S.results["3.96"], curved(w(i - 1)), S.definition(e)(i - 1)]
    moved = S.prove(eq(e(i), (1 - mu * S.nu) * e(i - 1) + mu * S.s(i)), facts)
    step = S.chain(norm(e(i)) ** 2).unfold(moved).expect()
    tower = S.apply(axioms.tower(norm(e(i)) ** 2, TRIVIAL, S.past))
    rate, forcing = step.coefficients(norm(e(i - 1)) ** 2, 1)
    exact = S.prove(eq(E(norm(e(i)) ** 2), rate * E(norm(e(i - 1)) ** 2) + forcing), [step, tower])

    following = [exact.at("i + 1"), steps.at("i + 1")]
    return S.use(
        scaled_limit(), using=following, u=over_time(S, E(norm(e(i)) ** 2)), a="nu*tau", K=constant
    )


@cache
def scaled_limit() -> Result:
    """(n + 1) u(n) -> K, if u(n + 1) == (1 - a/(n + 2))**2 u(n) + (2 a - 1) K/(n + 2)**2."""
    S = limits.sequences("u", "2*a > 1", "K >= 0")
    exact = S.assume(
        "u(n + 1) == (1 - a/(n + 2))**2*u(n) + (2*a - 1)*K/(n + 2)**2", automatic=False
    )
    gap, following = S["(n + 1)*u(n) - K"], S["(n + 2)*u(n + 1) - K"]
    ratio, b = S["(n + 2 - a)**2/((n + 1)*(n + 2))"], S["K*(a - 1)**2/((n + 1)*(n + 2))"]
    moved = S.prove(eq(following, ratio * gap + b), exact)

    # In the end the gap is damped by at least half of (2 a - 1)/n, which outweighs b.
    damped, since = S["(2*a - 1)/(2*(n + 2))"], S["2*a + 2*a**2/(2*a - 1)"]
    L = S.case(S.n >= since)
    T = Setting("0 <= r <= q", "b >= 0", "y == r*x + b")
    triangle = T.prove("abs(y) <= q*abs(x) + b")
    step = S.close(L.use(triangle, using=moved, x=gap, y=following, r=ratio, q=1 - damped, b=b))
    late = S.eventually((damped <= 1) & step.statement.args[1], step, since)
    diverges = series.diverging(S, damped, "4/(2*a - 1)", series.p_series(S, 1))
    reciprocal = series.root(
        S, over_time(S, "1/(n + 1)"), 0, series.terms_vanish(S, series.p_series(S, 2))
    )
    outweighed = series.squeeze(S, b / damped, S["2*K*(a - 1)**2/(2*a - 1)"] ** 2, reciprocal)
    closes = damping.dies_out(S, abs(gap), damped, b, [late, diverges, outweighed])
    T = S.assuming("eps > 0")
    return series.by_margins(
        S,
        over_time(S, "(n + 1)*u(n)"),
        S.K,
        T.eps,
        limits.within(T, series.distance(T, closes), T.eps),
    )


@section(
    123,
    "Sharper: harmonic steps",
    {
        "sharper-c": "the constant of 1/i, for nu tau > 1/2",
        "sharper-c-critical": "the constant of log(i)/i, at nu tau = 1/2",
        "sharper-c-slow": "the rate for nu tau < 1/2",
        "sharper-c-best": "the best tau",
        "sharper-c-attained": "a quadratic cost attains the constant of 1/i",
    },
)
def decaying() -> Setting:
    S = harmonic()
    three = S.results["3.111-remark"]
    for position, label in enumerate(["sharper-c", "sharper-c-critical", "sharper-c-slow"]):
        regime = series.part(three, position)
        S.assuming(regime.statement.args[0]).apply(regime, label=label)
    bound = S.results["sharper-c"]
    best_gain(S, bound, bound.context[-1].args[1])
    attained(bound.setting.branch(), bound.rhs).named("sharper-c-attained")
    return S
