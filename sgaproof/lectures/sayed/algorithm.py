"""The stochastic gradient recursion, and the recursion of its error: (3.1)-(3.5), (3.40)-(3.44)."""

from functools import cache

from sgaproof import INT, OPERATOR, REAL, Result, Setting, Term

BOUNDED_HESSIAN = "for all random x: nu*I <= hessian(J)(x) <= delta*I"  # (3.2)
NOISE_POWER = "beta**2*norm(e(i - 1))**2 + sigma_s**2"  # (3.32)

NOTATION = {
    "e": r"\tilde{\boldsymbol{w}}_{#1}",
    "w": r"\boldsymbol{w}_{#1}",
    "s": r"\boldsymbol{s}_{#1}",
    "H": r"\boldsymbol{H}_{#1}",
    "w_o": "w^{o}",
    "a1": "a_{1}",
    "a2": "a_{2}",
    "a3": "a_{3}",
}


def iterates(varying: bool = False) -> Setting:
    """A step-size, a cost J under Assumption 3.1, and iterates w with the error e."""
    S = Setting("0 < nu <= delta", index="i", lag=1, notation=NOTATION)
    S.symbol("mu", (INT, REAL) if varying else REAL)
    S.add_notation({"mu": r"\mu(#1)"} if varying else {})
    S.assume(step_of(S) > 0)

    S.cost("J", hessian=("nu", "delta"), minimiser="w_o")
    S.cite(S.hypothesis("for all random x: J(w_o) <= J(x)", "3.1"))
    S.cite("J is twice differentiable", "assumption-3.1")
    S.cite(S.hypothesis(BOUNDED_HESSIAN, "3.2"))

    S.process("w", start=2)
    error = S.let("e", "w_o - w(i)")
    S.remember(S.prove("E[norm(e(-1))**2] < oo", error(-1)))
    return S


def stochastic_gradient(noise_power: str = NOISE_POWER, varying: bool = False) -> Setting:
    """The recursion (3.5), with noise that obeys (3.31) and (3.32)."""
    S = iterates(varying)
    S.noise("s", mean=0, variance=noise_power)
    cite_noise(S, mean="3.31", power="3.32")
    S.update(S.w, f"w(i - 1) - {S.step}*(grad(J)(w(i - 1)) + s(i))", "3.5")
    return S


def cite_noise(S: Setting, mean: str, power: str) -> None:
    """Let results refer to the two hypotheses on the noise by their numbers in the lecture."""
    S.cite(S.moment(S.s, 2), power)
    S.cite("E[s(i) | past] == 0", mean)


def step_of(S: Setting) -> Term:
    """The step-size of the present update: mu, or mu(i) if it varies."""
    return S[str(S.step)]


def error_recursion(S: Setting) -> None:
    """Derive (3.40)-(3.44). The matrix that multiplies the error gets the name A."""
    mu, error = step_of(S), S.definition(S.e)
    moved = S.prove(
        f"e(i) == e(i - 1) + {mu}*grad(J)(w(i - 1)) + {mu}*s(i)",
        using=[error("i"), error("i - 1")],
        label="3.40",
    )

    # By the mean-value theorem, the gradient is a matrix H times the error.
    mean_hessian = S.let("H", "mean_hessian(J, w_o, w(i))")
    facts = [mean_hessian("i - 1"), error("i - 1"), S.mean_value(S.J, "w_o", "w(i - 1)")]
    linear = S.prove("grad(J)(w(i - 1)) == -(H(i - 1) @ e(i - 1))", facts, "3.41")
    bounded = S.prove("nu*I <= H(i - 1) <= delta*I", facts, "3.41-spectrum")

    S.name("A", S[f"I - {mu}*H(i - 1)"])
    recursion = S.prove(f"e(i) == A @ e(i - 1) + {mu}*s(i)", [moved, linear], "3.42")
    S.remember(recursion, unfold=True)
    tight, relaxed = (S.use(line, using=bounded, H="H(i - 1)", mu=mu) for line in contraction())
    tight.named("3.44-tight").at_most(relaxed.rhs, relaxed, "3.44")


@cache
def contraction() -> tuple[Result, Result]:
    """The two lines of (3.44), which bound the norm of I - mu H: the tight one, and the looser."""
    S = Setting("0 < nu <= delta", "mu > 0")
    S.symbol("H", OPERATOR, random=True)
    x = S.vector("x", random=True)
    above_nu, below_delta, _, sector = S.split(S.spectral(S.assume("nu*I <= H <= delta*I"), x))
    along, size = S["dot(x, H @ x)"], S["norm(x)**2"]
    image = S.chain("norm((I - mu*H) @ x)**2").expand()

    # The sector bound is linear in dot(x, H x), so it is largest at an end of the spectrum.
    linear = image.using(sector, on=S["norm(H @ x)**2"])
    extreme = S["max((1 - mu*delta)**2, (1 - mu*nu)**2)"]
    ends = [
        S.case(side).use(linear).using(end, on=along).at_most(extreme * size)
        for side, end in [("mu*(nu + delta) <= 2", above_nu), ("mu*(nu + delta) > 2", below_delta)]
    ]
    tight = S.bound_norm("I - mu*H", extreme, using=S.close(S.cases(*ends), for_all=[x]))

    # The looser line bounds the two terms that have H separately.
    short = S.prove("norm(H @ x)**2 <= delta**2*norm(x)**2", [below_delta, sector])
    [loose] = image.using(above_nu, on=along).using(short).coefficients(size)
    return tight, S.prove(extreme <= loose)
