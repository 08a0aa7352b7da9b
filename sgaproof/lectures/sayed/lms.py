"""Examples 3.1, 3.3 and 3.4: the LMS filter, and the moments of its gradient noise.

The regressor u is a column here. Each u(i) is independent of the past, and each v(i) of the past
and u(i) together: noise that is only uncorrelated would not give (3.22) or (3.63).
"""

from sgaproof import OPERATOR, REAL, TRIVIAL, Result, Setting, Term, dot, hessian, join, norm, outer
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed import risk
from sgaproof.lectures.sayed.noise_lemmas import linear_noise


def data(S: Setting) -> tuple[Term, Term, Term]:
    """The present u and v, and the matrix u u^T."""
    return S["u(i)"], S["v(i)"], outer(S["u(i)"], S["u(i)"])


def model() -> Setting:
    """(3.6), and the normal equations."""
    S = risk.streaming()
    S.draw("d", REAL)
    S.draw("u")
    S.draw("v", REAL)
    u, v, U = data(S)
    seen = S.name("seen", join(S.past, u))
    covariance = risk.covariance(S, "u")
    S.assume("E[v(i)**2] < oo")
    S.fresh(u, label="u-fresh")
    fresh = S.fresh(v, of=seen, label="v-fresh")
    centred = S.by_independence(fresh, S.assume("E[v(i)] == 0"), "v-mean")
    linear = S.assume("d(i) == dot(u(i), w_o) + v(i)", "3.6", automatic=False)
    S.remember(S.prove("E[d(i)**2] < oo", linear))

    S.vector("r_du")
    cross = S.assume("E[d(i)*u(i)] == r_du", "r_du")
    mean = S.expectation(U(S.w_o) + v * u, TRIVIAL, [centred, covariance], first=seen, keep=[U])
    S.prove("r_du == R_u @ w_o", [linear, cross, mean], "3.6-normal-equations")
    return S


def cost(S: Setting) -> Setting:
    """(3.7)-(3.13), and the bounds on the Hessian."""
    (u, _, U), x, y = data(S), S.x, S.y
    Q = S.function("Q_i", "(d(i) - dot(u(i), y))**2")
    mean, derivatives = risk.risk(S, Q, "3.7"), S.differentiate(Q)
    S.symbol("R_hat", OPERATOR, random=True)
    S.vector("r_hat", random=True)
    S.notion("R_hat == outer(u(i), u(i)) and r_hat == d(i)*u(i)", "3.9")
    slope = "grad(Q_i)(X) == 2*(outer(u(i), u(i)) @ X - d(i)*u(i))"
    sample = S.prove(slope, derivatives("X"), "3.10")

    # The Hessian of the loss is at most M, which has a mean, so derivatives pass under the mean.
    M = 2 * norm(u) ** 2
    bounded = S.prove(abs(dot(S.Y, hessian(Q)(S.X) @ S.Y)) <= M * norm(S.Y) ** 2, derivatives("X"))
    regular = [derivatives, S.close(bounded, for_all=["X", "Y"])]
    exchanged = S.differentiate_mean(S.J, Q, M, x, using=[mean, *regular])
    swapped = S.prove("grad(J)(x) == E[grad(Q_i)(x)]", exchanged, "3.11")
    facts = [swapped, sample.where(X=x), S.results["R_u"], S.results["r_du"]]
    gradient = S.prove("grad(J)(x) == 2*(R_u @ x - r_du)", facts)
    gradient = S.close(gradient, for_all=[x], label="3.7-gradient")

    curved = S.prove("hessian(J)(x) == E[2*outer(u(i), u(i))]", [exchanged, derivatives(x)])
    curved = curved.unfold(S.expectation(2 * U, TRIVIAL, S.results["R_u"]))
    S.close(curved, for_all=[x], label="3.7-hessian")
    form, along = 2 * dot(y, U(y)), dot(y, hessian(Q)(x) @ y)
    between = S.prove((form <= along) & (along <= form), derivatives(x))
    risk.hessian_bounds(S, "u", exchanged, between, "3.7")

    true = S.pathwise(gradient, "w(i - 1)", label="true-gradient")
    S.chain("w(i - 1) - mu*grad(J)(w(i - 1))").unfold(true, label="3.8")
    step = risk.descend(S).unfold(sample.where(X="w(i - 1)", label="sample-gradient"))
    step.equals("w(i - 1) + 2*mu*(d(i) - dot(u(i), w(i - 1)))*u(i)", label="3.13")
    return S


def bound(S: Setting, which: str | Result, using: list[Result], **moments: Term) -> Result:
    """Take a result of the lemma on the noise gain*((R - X) e - z) for the noise of LMS."""
    u, v, U = data(S)
    form = {"s": S["s(i)"], "gain": S[2], "R": S.R_u, "X": U, "e": S["e(i - 1)"], "z": v * u}
    lemma = linear_noise().results[which] if isinstance(which, str) else which
    fields = {"G": S.past, "H": S.seen}
    return S.use(lemma, form | fields | moments, [S.results["3.19"], *using])


@section("""
    13  Example 3.1: the LMS filter, on data that are independent over time
    3.6                   the linear model
    3.6-normal-equations  the normal equations
    3.7                   the mean-square-error cost
    3.9                   the moments, from one sample
    3.10                  the gradient of one squared residual
    3.11                  the gradient of the mean is the mean gradient
    3.7-gradient          the gradient of the cost
    3.7-nu                the lower bound on the Hessian of the cost  our own
    3.7-delta             the upper bound on the Hessian of the cost  our own
    3.8                   the exact gradient step  printed: w(i - 1) - 2*mu*(R_u(w(i - 1)) - r_du)
    3.13                  the LMS step
""")
def lms() -> Setting:
    return cost(model())


@section("""
    17  Example 3.3: the gradient noise of LMS, on data that are independent over time
    3.19           the noise, in two parts
    3.21           the mean of the noise, given the past
    3.23           the constant c
    3.22           the power of the noise, given the past
                     printed: 4*c*norm(e(i - 1))**2 + 4*sigma_v**2*trace(R_u)
    3.24           the power of the noise
                     printed: 4*c*E[norm(e(i - 1))**2] + 4*sigma_v**2*trace(R_u)
    exB-quadratic  the constants beta and sigma_s of LMS
""")
def lms_noise() -> Setting:
    S = lms().branch()
    (u, v, U), results = data(S), S.results
    error = S.definition(S.e)("i - 1")
    earlier = ["sample-gradient", "true-gradient", "3.6", "3.6-normal-equations"]
    steps = [risk.gradient_noise(S).named("noise"), *(results[label] for label in earlier), error]
    S.prove("s(i) == 2*((R_u - outer(u(i), u(i))) @ e(i - 1)) - 2*v(i)*u(i)", steps, "3.19")

    unbiased = S.by_independence(results["u-fresh"], results["R_u"])
    centred = S.expectation(v * u, S.seen, results["v-mean"]).expand(label="centred")
    spread = risk.moment(S, "u-fresh", norm(S.R_u - U) ** 2, "c", "3.23").named("spread")
    variance = risk.moment(S, "v-fresh", v**2, "sigma_v**2")
    factors = [variance, risk.power(S, u, unbiased)]
    power = S.expectation(norm(v * u) ** 2, using=factors, first=S.seen, label="power")

    bound(S, "mean", [unbiased, centred]).named("3.21")
    second = bound(S, "second", [centred, spread, power], p=power.rhs).expand(label="3.22")
    defined = bound(S, "finite-2", [])
    risk.constants(risk.averaged(S, second, defined, 2, "3.24"), 2, "exB-quadratic")
    return S


@section("""
    42  Example 3.4: the fourth moment of the LMS noise, on data that are independent over time
    3.61           the noise again
    3.62           the fourth power of the noise
                     printed: 128*norm(R_u - outer(u(i), u(i)))**4*norm(e(i - 1))**4
                     + 128*norm(u(i))**4*v(i)**4
    3.63           the fourth moment of the noise, given the past
    3.64           the constant beta_4 of LMS    printed: 128*c_4
    3.65           the constant sigma_s4 of LMS  printed: 128*m4_u*m4_v
    exC-quadratic  the fourth moment of the noise
""")
def lms_fourth_moment() -> Setting:
    """The moment c_4 is of degree 8 in u."""
    S = lms_noise().branch()
    u, v, U = data(S)
    S.results["3.19"].named("3.61")
    bound(S, "pathwise", []).expand(label="3.62")
    spread = risk.moment(S, "u-fresh", norm(S.R_u - U) ** 4, "c_4")
    of_v = risk.moment(S, "v-fresh", v**4, "m4_v")
    of_u = risk.moment(S, "u-fresh", norm(u) ** 4, "m4_u")
    power = S.expectation(norm(v * u) ** 4, using=[of_v, of_u], first=S.seen)
    fourth = bound(S, "fourth", [spread, power], p_4=power.rhs).expand(label="3.63")
    defined = bound(S, "finite-4", [])
    risk.constants(risk.averaged(S, fourth, defined, 4), 4, "exC-quadratic", ("3.64", "3.65"))
    return S
