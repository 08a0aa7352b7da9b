"""Lemma 3.1: the mean-square error settles, at a geometric rate, below a level of order mu."""

from sgaproof import Result, Setting, substitute
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.algorithm import error_recursion, stochastic_gradient


def one_step(S: Setting) -> Result:
    """(3.43), with (3.44) put in: the mean square of the next error, given the past."""
    error_recursion(S)
    return (
        S.chain("norm(e(i))**2", keep=[S["A @ e(i - 1)"]])
        .unfold()
        .using(S.operator_norm("A", "e(i - 1)", label="3.43-norm"))
        .expect()
        .using(S.moment(S.s, 2), label="3.43")
        .using(S.results["3.44"])
    )


def derive(S: Setting) -> Setting:
    """The rate, the step range and the bounds are all read off that one step."""
    step, error = one_step(S), S["norm(e(i - 1))**2"]
    rate, forcing = step.coefficients(error, 1)
    alpha = S.define("alpha", rate, "3.38", source=step)
    recursion = S.average(step.equals(alpha * error + forcing, label="3.45"), label="3.37")

    # Below a ceiling on the step-size, the recursion is stable.
    mu, ceiling = S.mu, S.ceiling("alpha < 1", "3.36").term
    T = S.assuming(mu < ceiling)
    stable = T.prove("0 <= alpha < 1", label="3.38-range")
    T.unroll(recursion, using=stable, label="3.46")
    limit = T.limit(recursion, using=stable)
    floor = limit.cancel(label="3.47")
    now, before = S["E[norm(e(i))**2]"], S["E[norm(e(i - 1))**2]"]
    T.prove(now - limit.rhs <= alpha * (before - limit.rhs), using=recursion, label="3.48")

    # The floor over mu grows with mu, so on half the range it is at most its value at the middle.
    middle = S.name("middle", S.tidy(ceiling / 2, cancel=True))
    slope = S.tidy(substitute(floor.rhs / mu, {mu: middle}), cancel=True)
    U = S.assuming(mu < middle)
    capped = U.prove(floor.rhs <= U.tidy(mu * slope), label="3.47-remark")
    U.use(floor).at_most(capped.rhs, using=capped, label="3.39")
    return S


@section("""
    30  Lemma 3.1: mean-square stability
    3.1          the target minimises the cost
    3.2          bounds on the Hessian
    3.5          the stochastic gradient step
    3.40         the error, with gradient and noise
    3.41         the gradient, through the mean Hessian
    3.42         the error recursion
    3.43         one step, given the past
    3.44         the norm of I - mu H  printed: 1 - 2*mu*nu + mu**2*delta**2
    3.38, alpha  the rate alpha  printed: 1 - 2*nu*mu + (delta**2 + beta**2)*mu**2
    3.45         one step, with alpha  printed: alpha*norm(e(i - 1))**2 + mu**2*sigma_s**2
    3.37         the mean-square recursion
    3.36         the step range  printed: 2*nu/(delta**2 + beta**2)
    3.38-range   alpha lies in [0, 1)
    3.46         the bound at every index
                   printed: alpha**(i + 1)*E(norm(e(-1))**2) + mu**2*sigma_s**2/(1 - alpha)
    3.47         the bound in the limit  printed: mu*sigma_s**2/(2*nu - mu*(delta**2 + beta**2))
    3.48         the approach to that bound
    3.47-remark  the limit on half the range
    3.39         the mean-square error is O(mu)  printed: mu*sigma_s**2/nu
""")
def mean_square() -> Setting:
    return derive(stochastic_gradient())
