"""Assumptions 3.2 and 3.3 on the gradient noise, and their constants in terms of the error."""

from sgaproof import INT, TRIVIAL, VECTOR, Result, Setting, finite, norm
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed import algorithm, noise_lemmas, risk

NOTATION = {"noise": r"\boldsymbol{s}_{#1}", "sigma_s_bar": r"\bar{\sigma}_{s}"}


def recursion() -> Setting:
    """Assumption 3.1 and (3.5). The noise is a function of the point; s is its value on the run."""
    S = algorithm.iterates()
    S.add_notation(NOTATION)
    S.symbol("noise", (INT, (VECTOR, VECTOR)), random=True)
    S.let("s", "noise(i)(w(i - 1))")
    S.cite(S.assume("w(i) == w(i - 1) - mu*(grad(J)(w(i - 1)) + s(i))", automatic=False), "3.5")
    S.vector("x", random=True)
    S.vector("y", random=True)
    return S


def assume_noise(S: Setting, n: int, labels: tuple[str, str, str]) -> tuple[Result, Result]:
    """At each point that the past knows, the noise is centred and has a moment of order n."""
    moment = f"E[norm(noise(i)(x))**{n} | past]"
    growth = f"{moment} < oo and {moment} <= beta_bar**{n}*norm(x)**{n} + sigma_s_bar**{n}"
    centred = S.assume(S.for_all("x", "E[noise(i)(x) | past] == 0"), labels[0], automatic=False)
    bounded = S.assume(S.for_all("x", growth), labels[1], automatic=False)
    S.bundle([centred, bounded], labels[2])
    return centred, bounded


def along_run(S: Setting, fact: Result, label: str = "") -> Result:
    """Take a fact on the noise at the present iterate, where the noise is called s(i)."""
    return S.rewrite(fact("w(i - 1)"), S.definition(S.s)("i"), backwards=True, label=label)


def recentre(S: Setting, moment: Result, order: int, labels: tuple[str, str, str, str]) -> Result:
    """Bound a moment in terms of the error, name the two constants, and restate it with them."""
    error = norm(S["e(i - 1)"]) ** order
    split = S.use(noise_lemmas.power_of_sum(order), x=S.w_o, y="-e(i - 1)")
    longer = S.prove(norm(S["w(i - 1)"]) ** order <= split.rhs, [split, S.definition(S.e)("i - 1")])
    defined, growth = S.split(moment)
    bound = growth.using(longer, label=labels[0])
    slope, level = risk.name_constants(bound, error, order, labels[1:3])
    named = bound.equals(slope.lhs * error + level.lhs, label=labels[3])
    S.remember(defined, named)
    return named


def unconditional(
    S: Setting, mean: Result, bound: Result, order: int, labels: tuple[str, str]
) -> None:
    """The plain mean and moment of the noise, wherever the error has that moment."""
    size = norm(S["s(i)"]) ** order
    T = risk.averaged(S, bound, S.prove(finite(size, S.past)), order, labels[1]).setting
    sign = T.prove(0 <= bound.lhs, T.prove(0 <= size))
    T.tower(size, using=T.dominated(bound.lhs, 0, bound.rhs, using=[sign, bound]))
    T.expectation("s(i)", TRIVIAL, using=mean, first=S.past, label=labels[0])


@section("""
    20  Assumption 3.2: conditions on the gradient noise
    3.26            the noise is centred
    3.27            the power of the noise grows no faster than that of the point
    assumption-3.2  both conditions on the noise
    3.28-remark     the square of a sum
    3.28            the power, in terms of the error
    3.29            the constant beta     printed: 2*beta_bar**2
    3.30            the constant sigma_s  printed: 2*beta_bar**2*norm(w_o)**2 + sigma_s_bar**2
    3.31            the mean on the run, given the past
    3.32            the power on the run, given the past
    3.33            the mean on the run
    3.34            the power on the run
""")
def second_order() -> Setting:
    S = recursion()
    mean, moment = assume_noise(S, 2, ("3.26", "3.27", "assumption-3.2"))
    S.use(noise_lemmas.power_of_sum(2), label="3.28-remark")
    bound = recentre(S, along_run(S, moment), 2, ("3.28", "3.29", "3.30", "3.32"))
    S.remember(centred := along_run(S, mean, "3.31"))
    unconditional(S, centred, bound, 2, ("3.33", "3.34"))
    return S


def no_converse(S: Setting) -> Result:
    """A rare, large noise has the power 1, and a fourth moment K that is as large as one likes."""
    T = S.branch()
    T.symbol("t", random=True)
    rare = T.assume("t**4 == K*t**2", automatic=False)  # t**2 is 0 or K
    T.assume("E[t**2] < oo")
    T.assume("E[t**2] == 1")
    return S.close(rare.expect(TRIVIAL), for_all=["t", "K"])


def to_second_order(S: Setting, moment: Result) -> Result:
    """(3.51)-(3.52): Assumption 3.3 gives (3.27), with the same constants."""
    T = S.case("x is known given past")
    s, there = S["noise(i)(x)"], T.instance(moment, "x")
    _, fourth = T.split(there)
    root = S["beta_bar**2*norm(x)**2 + sigma_s_bar**2"]
    square = fourth.at_most(root**2, label="3.51")
    U = S.assuming(finite(S.symbol("a", random=True) ** 2, S.past))
    U.use(noise_lemmas.jensen(), G=S.past, label="3.51-jensen")
    jensen = T.use(noise_lemmas.jensen(), a=norm(s) ** 2, G=S.past, using=there)
    second = T.prove(S.E(norm(s) ** 2) <= root, [jensen, square], "3.52")
    defined = T.prove(finite(norm(s) ** 2, S.past), there)
    return S.close(T.together(defined, second), for_all=["x"])


@section("""
    40  Assumption 3.3: the fourth moment of the gradient noise
    3.49            the noise is centred
    3.50            the fourth moment of the noise grows no faster than that of the point
    assumption-3.3  both conditions on the noise
    3.51            the bound (3.50) is at most a square
    3.51-jensen     Jensen's inequality for the square
    3.52            the power of the noise
    3.50-remark     the fourth moment bounds the second; a rare noise t of power 1 has it at r
    3.53            the fourth power of a sum  printed: 8*norm(x)**4 + 8*norm(y)**4
    3.54            the fourth moment, in terms of the error
    3.57            the constant beta_4        printed: 8*beta_bar**4
    3.58            the constant sigma_s4      printed: 8*beta_bar**4*norm(w_o)**4 + sigma_s_bar**4
    3.55            the mean on the run, given the past
    3.56            the fourth moment on the run, given the past
    3.59            the mean on the run
    3.60            the fourth moment on the run
""")
def fourth_order() -> Setting:
    S = recursion()
    S.assume("E[norm(w(-1))**4] < oo")
    mean, moment = assume_noise(S, 4, ("3.49", "3.50", "assumption-3.3"))
    power = to_second_order(S, moment)
    S.together(power, no_converse(S), label="3.50-remark")
    S.remember(power)
    recentre(S, along_run(S, power), 2, ("", "", "", ""))
    S.use(noise_lemmas.power_of_sum(4), label="3.53")
    bound = recentre(S, along_run(S, moment), 4, ("3.54", "3.57", "3.58", "3.56"))
    S.remember(centred := along_run(S, mean, "3.55"))
    unconditional(S, centred, bound, 4, ("3.59", "3.60"))
    return S
