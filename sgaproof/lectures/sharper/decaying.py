"""Harmonic steps: the threshold is at nu tau = 1/2, and tau = 1/nu is best.

A quadratic cost has these rates, if its noise has constant power. Its mean-square error u then
obeys an exact recursion, with a = nu tau and d = (tau sigma_s)**2; each regime is a lemma on that.
"""

from sgaproof import E, Result, Setting, Term, eq, implies, substitute
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.harmonic import harmonic, per_step
from sgaproof.theories import sequences as seq
from sgaproof.theories.functions import log_tangent, power_monotone, power_step


def best_gain(S: Setting, bound: Result, c: Term) -> Result:
    """The constant is a multiple of c**2/(c - 1) for the damping c, so it is least at c = 2."""
    best = S.tidy(2 * S.tau / c, cancel=True)
    least = S.tidy(substitute(bound.rhs, {S.tau: best}), cancel=True)
    T = bound.setting
    there = T.prove(implies(eq(T.tau, best), eq(bound.rhs, least)))
    both = T.together(T.prove(least <= bound.rhs), there)
    return S.read_off(S.close(both), best, "sharper-c-best")


@section("""
    123  Sharper: harmonic steps
    sharper-c           the constant of 1/i, for nu tau > 1/2
    sharper-c-critical  the constant of log(i)/i, at nu tau = 1/2
    sharper-c-slow      the rate for nu tau < 1/2
    sharper-c-best      the best tau
""")
def decaying() -> Setting:
    S = harmonic()
    labels = ["sharper-c", "sharper-c-critical", "sharper-c-slow"]
    for regime, label in zip(S.split(S.results["3.111-remark"]), labels, strict=True):
        condition, _ = regime.statement.args
        S.assuming(condition).apply(regime, label=label)
    best_gain(S, S.results["sharper-c"], per_step(S, -S.alpha, 1))
    return S


def exact_recursion(S: Setting) -> Result:
    """Take the cost nu |w - w_o|**2/2, and noise of constant power."""
    linear = S.assume(S.for_all("x", "grad(J)(x) == nu*(x - w_o)"), automatic=False)
    S.assume("E[norm(s(i))**2 | past] == sigma_s**2")
    facts = [S.results["3.96"], linear("w(i - 1)"), S.definition(S.e)("i - 1")]
    moved = S.prove("e(i) == (1 - mu(i)*nu)*e(i - 1) + mu(i)*s(i)", facts)
    now, before = S["norm(e(i))**2"], S["norm(e(i - 1))**2"]
    step = S.chain(now).unfold(moved).expect()
    rate, forcing = step.coefficients(before, 1)
    return S.prove(eq(E(now), rate * E(before) + forcing), [step, S.tower(now)])


def regime(*conditions: str, d: str = "d") -> tuple[Setting, Result]:
    """A setting with some conditions on a, and the exact recursion in it."""
    S = Setting(*conditions, index="n")
    return S, S.assume(f"u_{{n+1}} == (1 - a/(n + 2))**2*u_n + {d}/(n + 2)**2", automatic=False)


def fast() -> Result:
    """(n + 1) u(n) -> K."""
    S, exact = regime("2*a > 1", "K >= 0", d="(2*a - 1)*K")
    gap, following = S["(n + 1)*u(n) - K"], S["(n + 2)*u(n + 1) - K"]
    ratio, b = S["(n + 2 - a)**2/((n + 1)*(n + 2))"], S["K*(a - 1)**2/((n + 1)*(n + 2))"]
    moved = S.prove(eq(following, ratio * gap + b), exact)

    # In the end the gap is damped by at least half of (2 a - 1)/n, which outweighs b.
    damped, since = S["(2*a - 1)/(2*(n + 2))"], S["2*a + 2*a**2/(2*a - 1)"]
    triangle = Setting("0 <= r <= q", "b >= 0", "y == r*x + b").prove("abs(y) <= q*abs(x) + b")
    values = {"x": gap, "y": following, "r": ratio, "q": 1 - damped, "b": b}
    step = S.case(S.n >= since).use(triangle, values, moved)
    late = S.eventually((damped <= 1) & step.statement, S.close(step), since)
    diverges = seq.comparison_test(S, damped, "4/(2*a - 1)", seq.p_series(S, 1))
    reciprocal = seq.from_squares(S, "1/(n + 1)", 0, seq.terms_vanish(S, seq.p_series(S, 2)))
    outweighed = seq.squeeze(S, b / damped, "(2*K*(a - 1)**2/(2*a - 1))**2", reciprocal)
    closes = seq.dies_out(S, abs(gap), damped, b, [late, diverges, outweighed])

    close = seq.near(S.assuming("eps > 0"), closes, "min(eps, 1)")
    return seq.by_epsilon(S, "(n + 1)*u(n) -> K as n -> oo", "eps", close)


def critical() -> Result:
    """(n + 1) u(n) grows by at least d/(n + 2), and the logarithm by at most 1/(n + 2)."""
    S, exact = regime("2*a == 1", "d >= 0", "u_n >= 0")
    grows = S.prove("(n + 1)*u(n) + d/(n + 2) <= (n + 2)*u(n + 1)", exact)
    slope = log_tangent(S, "n + 2", "n + 3")
    return S.induct("d*(log(n + 2) - log(2)) <= (n + 1)*u(n)", using=[grows, slope])


def slow() -> Result:
    """n**(2 a) u(n) never falls."""
    S, exact = regime("0 < 2*a < 1", "d >= 0", "u_n >= 0")
    L = S.case("n >= 1")
    kept = L.prove("u(n) <= (1 + 2*a/(n + 1))*u(n + 1)", exact)
    grows = L.prove("n**(2*a)*u(n) <= (n + 1)**(2*a)*u(n + 1)", [kept, power_step(L, "n", "2*a")])
    first = S.prove("d/4 <= u(1)", exact.at(0))
    weight = power_monotone(S, 1, 0, 1, "2*a")
    return L.induct("d/4 <= n**(2*a)*u(n)", 1, [grows, first, weight])


@section("""
    123.5  Sharper: the rates with harmonic steps are attained
    sharper-c-attained           a quadratic cost has the constant of 1/i as its limit
    sharper-c-critical-attained  a matching lower bound, at nu tau = 1/2
    sharper-c-slow-attained      a matching lower bound, for nu tau < 1/2
""")
def attained() -> Setting:
    S, bounds = harmonic().branch(), decaying().results
    error, steps = S["norm(e(i))**2"], S.results["3.110-steps"]
    facts = [exact_recursion(S).at("i + 1"), steps.at("i + 1")]
    values = {"u": seq.over_time(S, E(error)), "a": S["nu*tau"], "n": S.i}
    above, at, below = (S.assuming(f"2*nu*tau {relation} 1") for relation in (">", "==", "<"))
    d = "tau**2*sigma_s**2"
    above.use(fast(), values, facts, "sharper-c-attained", K=bounds["sharper-c"].rhs)
    at.use(critical(), values, facts, "sharper-c-critical-attained", d=d)
    below.case("i >= 1").use(slow(), values, facts, "sharper-c-slow-attained", d=d)
    return S
