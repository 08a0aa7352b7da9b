"""Lemma 3.2: the fourth moment of the error settles below a level of order mu**2."""

from functools import reduce
from operator import add

from sgaproof import Result, Setting, Term, minimum, norm, substitute
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.mean_square import mean_square


def with_moments(lower: Setting, order: int = 4, bound: str = "") -> Setting:
    """A branch in which the start and the noise have moments of a higher order, as in (3.56)."""
    S, n = lower.branch(), order
    moment = S.moment(S.s, n, bound or f"beta_{n}**{n}*norm(e(i - 1))**{n} + sigma_s{n}**{n}")
    if n == 4:
        S.cite(moment, "3.56")
    S.assume(f"E[norm(w(-1))**{n}] < oo")
    S.remember(S.prove(f"E[norm(e(-1))**{n}] < oo", S.definition(S.e)(-1)))
    return S


def recursion(S: Setting) -> Result:
    """(3.68)-(3.79): the recursion of the fourth moment, and its coefficients a1, a2 and a3."""
    S.results["3.42"].named("3.68")
    u, v = S.vector("u"), S.vector("v")
    S.chain(norm(u + v) ** 4).expand(label="3.69")
    S.prove("dot(u, v)**2 <= norm(u)**2*norm(v)**2", label="3.71-cauchy-schwarz")
    S.prove("2*dot(u, v) <= norm(u)**2 + norm(v)**2", label="3.72-young")

    e, s, a, size = S["e(i - 1)"], S["s(i)"], S["A @ e(i - 1)"], S.results["3.43-norm"]
    quadratic = S.results["3.44"].drop_negative(order=1, label="3.74")
    quartic = S.results["3.44"].squared().drop_negative(order=3, label="3.75")
    step = (
        S.chain("norm(e(i))**4", keep=[a])
        .unfold()
        .expand(label="3.70")
        .cauchy_schwarz(a, s)
        .using(size.squared(), label="3.71")
        .young(a, S.mu * s, within=norm(s) ** 2)
        .using(size, within=norm(s) ** 2, label="3.72")
        .expect()
        .using(S.moment(S.s, 4), S.moment(S.s, 2), label="3.73")
        .using(quartic, quadratic)
    )
    rate, coupling, forcing = step.coefficients(norm(e) ** 4, norm(e) ** 2, 1)
    S.define("a1", S.tidy(1 - rate), "3.77", source=step)
    S.define("a2", coupling, "3.78", source=step)
    S.define("a3", forcing, "3.79", source=step)
    named = step.equals("(1 - a1)*norm(e(i - 1))**4 + a2*norm(e(i - 1))**2 + a3")
    return S.average(named, label="3.76")


def step_range(S: Setting) -> tuple[Term, Result]:
    """(3.81)-(3.87): mu_o, and the bounds on a1 below it."""
    mu, a1 = S.mu, S.a1
    parts = {order: S.tidy(c * mu**order) for order, c in S.by_order(a1).items()}
    gain, loss = parts.pop(1), S.tidy(-parts.pop(2) / 2)
    rest = S.tidy(-reduce(add, parts.values()))
    S.prove(a1 < gain, label="3.77-upper")

    # The author's choice of budget: the losses may take three quarters of the gain.
    budget = {"3.81": gain < 2, "3.82": rest < loss, "3.83": loss < S.tidy(gain / 4)}
    T = S.branch()
    for label, condition in budget.items():
        T.assume(condition, label)
    between = T.prove((S.tidy(gain / 4) < a1) & (a1 < 2), label="3.83-remark")

    first = substitute(S.ceiling(budget["3.81"]).term, {S.nu: S.delta})  # smaller, as nu <= delta
    solved = [
        S.below(first, budget["3.81"], "3.84"),
        S.ceiling(budget["3.83"], "3.86"),
        S.ceiling(budget["3.82"], "3.85"),
    ]
    least = minimum(*(ceiling.term for ceiling in solved))
    U = S.assuming(mu < least)
    between = U.use(between, using=[U.prove(condition, solved) for condition in budget.values()])
    return S.define("mu_o", least, "3.87", source=S.close(between)), between


def derive(S: Setting) -> Setting:
    """(3.80)-(3.90): the mean square drives the fourth moment, and both settle below mu_o."""
    mu, results = S.mu, S.results
    fourth = recursion(S)
    S.together(results["3.37"], fourth, label="3.80")
    nonnegative = S.prove("0 <= 1 - a1", label="3.80-stability")
    mu_o, between = step_range(S)
    inside = S.prove(results["3.86"].term < S.middle, label="3.88")

    T = S.assuming(mu < mu_o)
    second = T.use(results["3.39"], using=inside, label="3.66")
    b = T.above("b", T.tidy(second.rhs / mu, cancel=True))
    limit = T.limit(fourth, [second.at_most(b * mu, label="3.89"), nonnegative, between])

    # Step (a) puts in the lower bound on a1, and step (b) a ceiling for each further factor mu.
    least_a1, _ = T.split(between)
    relaxed = limit.at_most(T["a2*b*mu + a3"] / least_a1.lhs, between)
    orders = T.by_order(T.tidy(relaxed.rhs, cancel=True))
    spread = relaxed.equals(reduce(add, (T.tidy(c, True) * mu**n for n, c in orders.items())))
    widest = S.ceiling(results["3.81"].statement).term
    capped = (T.tidy(c * widest ** (n - 2), cancel=True) * mu**2 for n, c in orders.items())
    final = spread.at_most(reduce(add, capped), T.prove(mu < widest), "3.90")
    final.equals(T.tidy(final.rhs), label="3.67")
    return S


@section("""
    50  Lemma 3.2: stability of the fourth moment
    3.68                 the error recursion again
    3.69                 the fourth power of a sum
    3.70                 the fourth power of the error
    3.71-cauchy-schwarz  the Cauchy-Schwarz inequality
    3.71                 after Cauchy-Schwarz
    3.72-young           Young's inequality
    3.72                 after Young's inequality
    3.73                 one step, given the past
    3.74                 the square of the norm of I - mu H  printed: 1 + mu**2*delta**2
    3.75                 its fourth power
                           printed: 1 - 4*mu*nu + 2*mu**2*(2*nu**2 + delta**2) + mu**4*delta**4
    3.77, a1             the contraction a1
                           printed: 4*mu*nu - 2*mu**2*(2*nu**2 + delta**2 + 4*beta**2)
                           - mu**4*(delta**4 + 8*beta**2*delta**2 + 3*beta_4**4)
    3.78, a2             the coupling a2  printed: 8*mu**2*(1 + mu**2*delta**2)*sigma_s**2
    3.79, a3             the forcing a3  printed: 3*mu**4*sigma_s4**4
    3.76                 the fourth-moment recursion
    3.80                 both recursions together
    3.80-stability       1 - a1 is not negative
    3.77-upper           a1 is below its linear part
    3.81                 first condition on the step
    3.82                 second condition on the step
    3.83                 third condition on the step
    3.83-remark          the three put a1 between mu nu and 2
    3.84                 a ceiling for the first
    3.85                 a ceiling for the second
    3.86                 a ceiling for the third
    3.87, mu_o           the step ceiling mu_o
                           printed: min(1/(2*delta), nu/(2*nu**2 + delta**2 + 4*beta**2),
                           sqrt((2*nu**2 + delta**2 + 4*beta**2)
                           / (delta**4 + 8*beta**2*delta**2 + 3*beta_4**4)))
    3.88                 the third ceiling is within half the mean-square range
    3.66                 the mean-square error is O(mu)
    3.89                 the same, with the constant b
    3.90                 the bound on the fourth moment
                           printed: (8*b*sigma_s**2/nu + 3*sigma_s4**4/(2*nu**2)
                           + 2*b*sigma_s**2*delta**2/nu**3)*mu**2
    3.67                 the fourth moment is O(mu^2)
""")
def fourth_moment() -> Setting:
    return derive(with_moments(mean_square()))
