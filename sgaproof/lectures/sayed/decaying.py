"""Lemma 3.3: with decaying steps the iterates converge, almost surely and in mean square."""

from sgaproof import FIELD, INT, REAL, E, Result, Setting, Term, coarser, eq, join, norm
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.algorithm import stochastic_gradient
from sgaproof.lectures.sayed.mean_square import one_step
from sgaproof.lectures.sayed.recursion_lemmas import identified
from sgaproof.theories import sequences as seq

AS_WITH_CONSTANT_STEPS = {"3.93": "3.5", "3.96": "3.40", "3.97": "3.41", "3.98": "3.42"}


def recursion(S: Setting) -> None:
    """(3.96)-(3.101): the proof for constant steps never uses that they are constant."""
    step, error = one_step(S).named("3.99"), norm(S["e(i - 1)"]) ** 2
    for label, earlier in AS_WITH_CONSTANT_STEPS.items():
        S.results[label] = S.results[earlier]
        S.results[label].label = label
    rate, forcing = step.coefficients(error, 1)
    alpha = S.define("alpha", S.tidy(rate), "3.101", source=step)
    S.average(step.equals(alpha * error + forcing, label="3.100"), label="3.100-averaged")
    S.stop_unfolding()  # from here on only these bounds matter, and not the update


def late_recursion(S: Setting) -> tuple[Term, Term, Term]:
    """(3.102)-(3.109): the condition on a late step, and the damping and forcing under it."""
    mu, alpha, error = S["mu(i)"], S.alpha, norm(S["e(i - 1)"]) ** 2
    _, linear, quadratic = (S.tidy(c * mu**order) for order, c in S.by_order(alpha).items())
    a, [b] = S.tidy(-linear / 2), S.results["3.100"].coefficients(1)
    split = S.prove(eq(alpha, 1 - a - a + quadratic), label="3.102")

    small = (quadratic <= a) & (0 <= a) & (a < 1)
    L = S.case(small)
    rate = L.prove(alpha <= 1 - a, split, "3.104")
    exact = S.results["3.100"]
    step = L.prove(exact.lhs <= (1 - a) * error + b, [exact, rate], "3.105")
    u = S.branch().symbol("u", (INT, REAL), random=True)
    S.notion(eq(u(S.i + 1), norm(S.e(S.i)) ** 2), "3.106")

    # G may be any part of the past, such as the earlier squared errors alone.
    K = L.branch()
    G = join(K.symbol("G", FIELD), error)
    K = K.case(coarser(K.G, S.past))
    K.remember(tower := K.tower("norm(e(i))**2", given=G))
    K.prove(E(norm(S.e(S.i)) ** 2, G) <= step.rhs, [tower, step], "3.107")
    L.average(step, label="3.109")
    return small, a, b


def step_conditions(S: Setting) -> tuple[Result, Result]:
    """(3.91) and (3.92), each in its own branch."""
    T, U = S.branch(), S.branch()
    vanishing = T.assume("sum_i mu(i) diverges and mu(i) -> 0 as i -> oo", "3.91")
    squares = U.assume("sum_i mu(i) diverges and sum_i mu(i)**2 converges", "3.92")
    diverges, converges = U.split(squares)
    limit = seq.from_squares(U, "mu(i)", 0, seq.terms_vanish(U, converges))
    U.together(diverges, limit, label="3.92-remark")
    return vanishing, squares


def derive(S: Setting) -> Setting:
    recursion(S)
    small, a, b = late_recursion(S)
    vanishing, squares = step_conditions(S)
    T, U, error = vanishing.setting, squares.setting, norm(S["e(i - 1)"]) ** 2
    mu, (infinite, limit) = S["mu(i)"], T.split(vanishing)

    # In the mean, by Lemma F.5(a).
    damped, curved = S.by_order(a)[1], S.by_order(S.alpha)[2]
    late = T.eventually(small, seq.near(T, limit, damped / (2 * curved)), label="3.103")
    S.notion(identified(S, a=a, b=b), "3.108")
    diverges = seq.comparison_test(T, a, 1 / damped, infinite)
    outweighed = seq.squeeze(T, b / a, S.tidy(b / a / mu, cancel=True) ** 2, limit)
    facts = [late, diverges, outweighed, S.close(S.results["3.109"])]
    seq.shift(T, seq.dies_out(T, E(error), a, b, facts)).named("3.94")

    # Almost surely, by Lemma F.6.
    facts = [U.use(fact, using=U.results["3.92-remark"]) for fact in (late, diverges, outweighed)]
    forcing = seq.comparison_test(U, b, S.by_order(b)[2], U.split(squares)[1])
    in_range = U.eventually((0 < a) & (a < 1) & (0 <= b), facts[0])
    conditions = U.together(in_range, *facts[1:], forcing, label="3.108-remark")
    vanishes = seq.dies_out(U, error, a, b, [facts[0], conditions, S.close(S.results["3.105"])])
    seq.from_squares(U, "w(i)", S.w_o, seq.shift(U, vanishes), S.definition(S.e)).named("3.95")
    S.together(*(S.close(S.results[label]) for label in ("3.95", "3.94")), label="lemma-3.3")
    return S


@section("""
    60  Lemma 3.3: convergence with decaying steps
    3.91            steps that vanish, and add up to infinity
    3.92            steps that add up to infinity, while their squares do not
    3.92-remark     the second condition gives the first
    3.93            the stochastic gradient step, with a varying size
    3.96            the error, with gradient and noise
    3.97            the gradient, through the mean Hessian
    3.98            the error recursion
    3.99            one step, given the past
                      printed: (1 - 2*mu(i)*nu + delta**2*mu(i)**2 + beta**2*mu(i)**2)
                      * norm(e(i - 1))**2 + mu(i)**2*sigma_s**2
    3.101           the rate alpha(i)        printed: 1 - 2*nu*mu(i) + (delta**2 + beta**2)*mu(i)**2
    3.100           one step, with alpha(i)  printed: alpha*norm(e(i - 1))**2 + mu(i)**2*sigma_s**2
    3.100-averaged  one step, in the mean    our own
    3.102           the linear term, in halves
                      printed: 1 - nu*mu(i) - nu*mu(i) + (delta**2 + beta**2)*mu(i)**2
    3.103           late steps are small
    3.104           the rate of a late step  printed: 1 - nu*mu(i)
    3.105           a late step, given the past
                      printed: (1 - nu*mu(i))*norm(e(i - 1))**2 + mu(i)**2*sigma_s**2
    3.106           the squared error, as the sequence of Lemma F.6
    3.107           a late step, given only the squared errors
                      printed: (1 - nu*mu(i))*norm(e(i - 1))**2 + mu(i)**2*sigma_s**2
    3.108           damping and forcing
    3.108-remark    they meet the conditions of Lemma F.6
    3.109           a late step, in the mean
                      printed: (1 - nu*mu(i))*E(norm(e(i - 1))**2) + mu(i)**2*sigma_s**2
    3.94            convergence in mean square
    3.95            convergence almost surely
    lemma-3.3       both kinds of convergence
""")
def decaying() -> Setting:
    S = stochastic_gradient(varying=True)
    S.add_notation({"alpha": r"\alpha(i)"})
    return derive(S)
