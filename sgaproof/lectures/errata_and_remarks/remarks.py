"""Precise forms of what the first lecture says in words, or means by a cross-reference."""

from functools import partial

from sgaproof import IDENTITY, OPERATOR, REAL, E, Result, Setting, dot, exp_positive, norm
from sgaproof.lectures.catalogue import result, section
from sgaproof.lectures.sayed.algorithm import contraction
from sgaproof.lectures.sayed.mean_square import mean_square
from sgaproof.lectures.sayed.stability import lemma_3_2
from sgaproof.theories.functions import exp_of_log, exp_of_sum
from sgaproof.theories.sequences import by_epsilon, near, shift

TITLE = "Summaries and informal statements of the first lecture, made precise"


@section(f"""
    90  {TITLE}
    recall2-higher-power  a higher power of mu is o(mu)
""")
def higher_power() -> Setting:
    S = Setting("C > 0", "eps > 0", "mu_1 > 0")
    S.symbol("a", (REAL, REAL))
    bounded = S.assume("for all t: 0 < t < mu_1 implies abs(a(t)) <= C*t*t**eps", automatic=False)
    T, ceiling = S.assuming("c > 0"), "min(mu_1, exp(-C/(c*eps)))"
    T.remember(exp_positive(T, "-C/(c*eps)"))

    # Below this ceiling, C*mu**eps == C*exp(eps*log(mu)) is at most c.
    U, x = T.assuming(f"0 < mu < {ceiling}"), S["eps*log(mu)"]
    meaning = exp_of_log(U, "mu", "eps")
    tangent = exp_of_sum(U, "log(mu) + C/(c*eps)", "-C/(c*eps)")
    deep = U.prove("C <= -c*eps*log(mu)", U.prove("log(mu) <= -C/(c*eps)", [meaning, tangent]))
    small = U.prove("C*exp(eps*log(mu)) <= c", [deep, exp_of_sum(U, -x, x), exp_positive(U, x)])
    facts = [U.instance(bounded, "mu"), U.prove("C*mu**eps <= c", [meaning, small])]
    near_zero = T.close(U.prove("abs(a(mu)) <= c*mu", facts), for_all=["mu"])
    claim = "for some r: 0 < r and (for all t: 0 < t < r implies abs(a(t)) <= c*t)"
    below = T.exhibit(claim, ceiling, near_zero)
    S.close(below, ["c"], "recall2-higher-power")
    return S


@section(f"""
    90.1  {TITLE}
    slide30-no-convergence  noise that persists at w_o prevents convergence in mean square
""")
def persistent_noise() -> Setting:
    S = mean_square().branch()
    mu, e, error = S.mu, S["e(i - 1)"], norm(S["e(i)"]) ** 2
    S.assume("sigma_0 > 0")
    persists = S.assume("sigma_0**2 - beta_0**2*norm(e(i - 1))**2 <= E[norm(s(i))**2 | past]")
    step = (
        S.chain(-error, keep=[S.A(e)]).unfold().expect().at_most(-(mu**2) * persists.lhs, persists)
    )
    floor = S.average(step)
    level, weight = (mu * S.sigma_0) ** 2, (mu * S.beta_0) ** 2
    apart = S.prove(level <= E(error) + weight * E(norm(e) ** 2), floor)

    T = S.branch()
    vanishes = T.assume("E[norm(e(i - 1))**2] -> 0 as i -> oo")
    margin = level / (2 + 2 * weight)
    close = [near(T, limit, margin) for limit in (vanishes, shift(T, vanishes))]
    never = T.obtain(T.eventually("1 < 0", [*close, apart]), "m")("m")
    diverges = S.prove(~vanishes.statement, S.close(never))
    S.together(apart, diverges, label="slide30-no-convergence")
    return S


def mean_square_is_small() -> tuple[Setting, Result]:
    """A branch of Lemma 3.1 with the step range of (3.39), and that result."""
    second = mean_square().results["3.39"]
    S = second.setting.branch()
    S.remember(S.use(S.prove("E[norm(e(i - 1))**2] < oo"), i="i + 1"))
    S.stop_unfolding()
    return S, second


@section(f"""
    90.3  {TITLE}
    lemma-3.1-converges  the mean-square error stays below a bound that converges
    slide31-geometric    the excess over the limiting bound falls geometrically
    slide49-mean         the mean error is O(sqrt(mu))
""")
def from_lemma_3_1() -> Setting:
    rate, unrolled, limit = (mean_square().results[n] for n in ("3.38-range", "3.46", "3.47"))
    T, (transient, floor) = unrolled.setting.branch(), unrolled.rhs.args
    T.together(rate, unrolled, limit, label="lemma-3.1-converges")
    excess = T.prove(unrolled.lhs - floor <= transient, unrolled)
    T.together(rate, excess, label="slide31-geometric")

    S, second = mean_square_is_small()
    e = S["e(i)"]
    jensen = S.prove(norm(E(e)) ** 2 <= E(norm(e) ** 2), S.prove(0 <= norm(e - E(e)) ** 2))
    close = near(S.assuming("eps > 0"), second, "eps**2")
    claim = f"limsup_i norm(E[e(i)]) <= sqrt({second.rhs})"
    by_epsilon(S, claim, "eps", [jensen, close]).named("slide49-mean")
    return S


@section(f"""
    90.4  {TITLE}
    slide49-mean-smooth  for a smoother cost, the mean error is O(mu)  our own
""")
def mean_error_if_smooth() -> Setting:
    """The hypothesis is the Taylor bound that a kappa-Lipschitz Hessian gives."""
    S, second = mean_square_is_small()
    w_o, mu, e, following = S.w_o, S.mu, S["e(i - 1)"], S["e(i)"]
    H, y, kappa = S["hessian(J)(w_o)"], S.vector("y"), S["kappa"]
    S.assume(kappa >= 0)
    taylor = "norm(grad(J)(x) - hessian(J)(w_o) @ (x - w_o)) <= kappa/2*norm(x - w_o)**2"
    smooth = S.assume(S.for_all("x", taylor), automatic=False)
    rest = S["grad(J)(w(i - 1))"] + H(e)
    size = S.prove(
        norm(rest) <= kappa / 2 * norm(e) ** 2, [smooth("w(i - 1)"), S.definition(S.e)("i - 1")]
    )

    # Follow the error along a fixed y, take means, and then let y be the next mean itself.
    A, pull = IDENTITY - mu * H, mu * kappa / 2
    bend = S.prove(dot(y, rest) <= norm(y) * size.rhs, size)
    bound = dot(y, A(e)) + pull * norm(y) * norm(e) ** 2 + mu * dot(y, S["s(i)"])
    step = S.prove(dot(y, following) <= bound, [S.results["3.40"], bend]).expect()
    mean = S.average(step)
    means = S.prove(dot(y, E(following)) <= mean.rhs, mean)
    values = {"y": E(following), "x": E(e), "H": H, "c": pull * E(norm(e) ** 2)}
    facts = [means.where(y=E(following)), S.results["3.2"](w_o)]
    limit = S.limit(S.use(_contracted(), values, facts), second)
    limit.cancel(label="slide49-mean-smooth")
    return S


def _contracted() -> Result:
    """norm(y) <= (1 - mu nu) norm(x) + c, if dot(y, y) <= dot(y, (I - mu H) x) + norm(y) c."""
    S = Setting("0 < nu <= delta", "mu > 0", "mu*delta <= 1", "c >= 0")
    x, y, H, rate = S.vector("x"), S.vector("y"), S.symbol("H", OPERATOR), S["1 - mu*nu"]
    A, bounded = IDENTITY - S.mu * H, S.assume("nu*I <= H <= delta*I")
    tight = S.use(contraction()[0], using=bounded, H=H).at_most(rate**2)
    shorter = S.prove(norm(A(x)) <= rate * norm(x), S.operator_norm(A, x).using(tight))
    given = S.assume(dot(y, y) <= dot(y, A(x)) + norm(y) * S.c, automatic=False)
    return S.prove(norm(y) <= shorter.rhs + S.c, [given, shorter])


@section(f"""
    90.5  {TITLE}
    slide49-fourth  under Assumption 3.3, the fourth moment is O(mu**2)
""")
def fourth_moment() -> Setting:
    S = lemma_3_2().assuming(lemma_3_2().mu < lemma_3_2().mu_o)
    _, fourth = S.split(S.apply(S.results["lemma-3.2"]))
    fourth.named("slide49-fourth")
    return S


def restate(title: str, position: float, label: str, says: str, *meant: str) -> None:
    """Give a label to some results, in a section of its own, which derives only those."""

    @section(f"{position}  {title}\n{label}  {says}")
    def together() -> Setting:
        results = [result(other) for other in meant]
        S = results[-1].setting.branch()
        S.together(*results, label=label)
        return S


refers = partial(restate, "Cross-references in the first lecture")
gap = partial(restate, "A number that no formula of the lecture has: Example B stands in its place")

gap(91, "3.35", "no formula has this number; these are the constants of Example B", "exB-quadratic")
both_conditions = "the noise of Examples 3.1 and 3.3 meets both conditions"
refers(91.1, "3.60-example-reference", both_conditions, "3.21", "3.63")
refers(91.2, "3.71-term-reference", "Cauchy-Schwarz bounds the fourth term", "3.71")
refers(91.3, "3.116-reference", "in real form, (3.116) is the noisy step (3.5)", "3.146")
refers(91.4, "3.148-reference", "(3.148) follows from (3.116)", "3.148")
refers(91.5, "3.153-reference", "(3.153) follows from the conditional (3.134)", "3.153")
refers(91.6, "lemma-3.6-reference", "Lemma 3.6 holds under (3.114)", "lemma-3.6")
