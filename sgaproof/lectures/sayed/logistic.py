"""Examples 3.2, A, B and C: logistic regression, and the moments of its gradient noise.

Each sample is independent of the past: stationarity alone would not centre the noise.
"""

from sgaproof import REAL, TRIVIAL, Result, Setting, Term, always, dot, eq, exp, hessian, norm
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed import risk
from sgaproof.lectures.sayed.noise_lemmas import centred_noise
from sgaproof.theories.functions import exp_of_sum, exp_positive


def model() -> Setting:
    """Labels gamma of size 1, and features h."""
    S = risk.streaming()
    S.draw("gamma", REAL)
    S.draw("h")
    S.assume("rho > 0")
    S.assume("gamma(i)**2 == 1")
    S.remember(S.dominated("gamma(i)**2", 1, 1))
    risk.covariance(S, "h")
    S.fresh("gamma(i)", "h(i)", label="fresh")
    return S


def margin(S: Setting, x: Term) -> Term:
    """It is positive if the weights x classify the present sample rightly."""
    return S["gamma(i)"] * dot(S["h(i)"], x)


def pull(S: Setting, x: Term) -> Term:
    """Minus the gradient of the logarithm in the loss."""
    return S["gamma(i)"] / (1 + exp(margin(S, x))) * S["h(i)"]


def cost(S: Setting) -> Setting:
    """(3.14)-(3.16), the gradient of the risk, and the bounds on its Hessian."""
    rho, h, x, X, Y, w = S.rho, S["h(i)"], S.x, S.X, S.Y, S["w(i - 1)"]
    Q = S.function("Q_i", "rho/2*norm(y)**2 + log(1 + exp(-(gamma(i)*dot(h(i), y))))", "3.15")
    mean, t = risk.risk(S, Q, "3.14"), margin(S, X)
    positive = [exp_positive(S, -t), exp_positive(S, t)]
    derivatives = S.differentiate(Q, S.close(positive[0], [X]))
    reciprocal = exp_of_sum(S, t, -t)
    facts = [derivatives(X), *positive]
    sample = S.prove(eq(S["grad(Q_i)(X)"], rho * X - pull(S, X)), [*facts, reciprocal])

    # The curvature of the loss is bounded, so derivatives pass under the mean.
    along, ridge, spread = dot(Y, hessian(Q)(X) @ Y), rho * norm(Y) ** 2, S["outer(h(i), h(i))"]
    between = S.prove((ridge <= along) & (along <= ridge + dot(Y, spread @ Y) / 4), facts)
    M = rho + norm(h) ** 2
    bounded = S.prove(abs(along) <= M * norm(Y) ** 2, between)
    regular = [derivatives, S.close(bounded, for_all=[X, Y])]
    exchanged = S.differentiate_mean(S.J, Q, M, x, using=[mean, *regular])
    risk.hessian_bounds(S, "h", exchanged, between.where(X=x, Y="y"), "3.14")

    # The pull is no longer than h, so it has a mean, which gives the gradient of the risk.
    shorter = S.prove(norm(pull(S, X)) ** 2 <= norm(h) ** 2, positive)
    shorter.where(X=w, label="short")
    defined = S.dominated(shorter.lhs, 0, shorter.rhs, using=[shorter, *positive])
    S.remember(defined.where(X=x), defined.where(X=w))
    at_x = sample.where(X=x)
    gradient = S.chain("grad(J)(x)").equals("E[grad(Q_i)(x)]", exchanged).unfold(at_x)
    gradient = gradient.unfold(S.expectation(at_x.rhs, TRIVIAL, keep=[pull(S, x)]))
    odds = S["gamma(i)"] * exp(-t) / (1 + exp(-t)) * h
    as_printed = S.prove(eq(pull(S, X), odds), [*positive, reciprocal]).where(X=x)
    S.close(gradient.unfold(as_printed), [x], "exA-gradient")

    # The sample is independent of the past, so J is also the mean of its loss given the past.
    same = S.by_independence(S.results["fresh"], Q(x), using=exchanged)
    given_past = S.prove(always(eq(S.J(x), S.E(Q(x)))), [mean(x), same, positive[0].where(X=x)])
    along_run = S.differentiate_mean(S.J, Q, M, w, S.past, [S.close(given_past, [x]), *regular])
    S.prove("grad(J)(w(i - 1)) == E[grad(Q_i)(w(i - 1)) | past]", along_run, "true-gradient")
    step = risk.descend(S).unfold(sample.where(X=w, label="sample-gradient"))
    positive_on_run = positive[1].where(X=w, label="positive")
    step.equals((1 - S.mu * rho) * w + S.mu * pull(S, w), [positive_on_run], "3.16")
    return S


def bound(S: Setting, which: str) -> Result:
    """Take a result of the lemma on the noise E[g | G] - g for that of logistic regression."""
    form = {"s": S["s(i)"], "g": pull(S, S["w(i - 1)"]), "h": S["h(i)"], "G": S.past}
    return S.use(centred_noise().results[which], form, [S.results["exA-noise"], S.results["short"]])


@section("""
    14  Example 3.2: logistic regression
    3.14          the logistic risk
    3.15          the logistic loss
    3.14-nu       the lower bound on the Hessian of the risk  our own
    3.14-delta    the upper bound on the Hessian of the risk  our own
    exA-gradient  the gradient of the risk
    3.16          the stochastic step
""")
def logistic() -> Setting:
    return cost(model())


@section("""
    18  Examples A and B: the gradient noise of logistic regression, on independent samples
    exA-noise       the noise
    exA-filtration  the past
    exA-mean        the mean of the noise, given the past
    exA-variance    the power of the noise, given the past                 printed: trace(R_h)
    exB-logistic    the constants beta and sigma_s of logistic regression  printed: trace(R_h)
""")
def logistic_noise() -> Setting:
    S = logistic().branch()
    w, h, results = S["w(i - 1)"], S["h(i)"], S.results
    g, gradients = pull(S, w), [results["true-gradient"], results["sample-gradient"]]
    noise = risk.gradient_noise(S).unfold(*gradients)
    noise = noise.unfold(S.expectation(S.rho * w - g, keep=[g]))
    S.prove(eq(noise.lhs, S.E(g) - g), [noise, results["positive"]], "exA-noise")
    risk.filtration(S, "exA-filtration")
    bound(S, "mean").named("exA-mean")
    power = risk.power(S, h, S.by_independence(results["fresh"], results["R_h"]))
    second = bound(S, "second").using(power, label="exA-variance")
    risk.constants(risk.averaged(S, second, bound(S, "finite-2"), 2), 2, "exB-logistic")
    return S


@section("""
    43  Example C: the fourth moment of the logistic noise, on independent samples
    exC-logistic  the constants beta_4 and sigma_s4 of logistic regression  printed: 16*m4_h
""")
def logistic_fourth_moment() -> Setting:
    S = logistic_noise().branch()
    size = risk.moment(S, "fresh", norm(S["h(i)"]) ** 4, "m4_h")
    fourth = bound(S, "fourth").using(size)
    risk.constants(risk.averaged(S, fourth, bound(S, "finite-4"), 4), 4, "exC-logistic")
    return S
