"""Lemma 3.4: the rates of convergence with the steps tau/(i + 1)."""

from sgaproof import E, Result, Setting, Term, norm
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.decaying import decaying
from sgaproof.lectures.sayed.recursion_lemmas import identified
from sgaproof.theories.sequences import chung, comparison_test, p_series


def with_harmonic_steps(general: Setting) -> Setting:
    """(3.110), in a setting of Lemma 3.3; `i_o` is the index from which steps are small."""
    S = general.assuming("tau > 0")
    steps = S.stipulate("mu(i) == tau/(i + 1)", "3.110-steps")
    S.together(steps, S.prove("tau > 0"), label="3.110", kind="definition")
    S.define("i_o", S.by_order(S.alpha)[2] * S["tau/nu"])

    diverges = comparison_test(S, "mu(i)", "1/tau", p_series(S, 1), steps)
    squares = comparison_test(S, "mu(i)**2", "tau**2", p_series(S, 2), steps)
    vanishes = S.use(S.results["3.92-remark"], using=[diverges, squares])
    S.together(diverges, S.split(vanishes)[1], squares, label="3.110-remark")
    return S


def per_step(S: Setting, term: Term, order: int) -> Term:
    """The c in a term that harmonic steps make c/(i + 1)**order."""
    return S.tidy(S.by_order(term)[order] * S.tau**order)


def rates(S: Setting, step: Result, c: Term, offset: Term, d: Term, p: Term) -> list[Result]:
    """Lemma F.5(b), if E|e(i)|**2 <= (1 - c/(i + offset)) E|e(i - 1)|**2 + d/(i + 1)**2 late on."""
    error, L = norm(S.e(S.i)) ** 2, S.case("i >= i_o + 1")
    following = L.use(step, i="i + 1")
    shrunk = (1 - c / (S.i + 1 + offset)) * E(error)
    relaxed = S.close(following.at_most(shrunk + d / S.i**2))
    return chung(S, E(error), c, offset + 1, d, p, relaxed, since=S.i_o + 1)


def printed_rates(S: Setting) -> None:
    """(3.111)-(3.113)."""
    late, steps = S.results["3.109"], S.results["3.110-steps"]
    rate, forcing = late.coefficients(E(norm(S["e(i - 1)"]) ** 2), 1)
    c, d = per_step(S, 1 - rate, 1), per_step(S, forcing, 2)
    a, b = c / (S.i + 1), d / (S.i + 1) ** 2
    L = S.case("i > i_o")
    bound = (1 - a) * E(norm(S["e(i - 1)"]) ** 2) + b
    step = L.use(late, using=steps).equals(bound, [steps], "3.112")
    S.notion(identified(S, a=a, b=b) & S.branch()["p == 1"], "3.113")

    fast, critical, slow = rates(S, step, c, S[1], d, S[1])
    three = S.together(fast, critical, slow, label="lemma-3.4")
    S.assuming(c > 1).apply(fast, label="3.111-fast")
    first_rate(three, "3.111")


def first_rate(rates: Result, label: str) -> Result:
    """Three rates again, with the constant of the first as their value where that one applies."""
    fast, *_ = rates.statement.args
    case, bound = fast.args
    _, constant = bound.args
    return rates.setting.read_off(rates, constant, label, condition=case)


def undivided(S: Setting) -> tuple[Result, Term, Term]:
    """After i_o, a step with all the damping c of (3.101), as c/(i + 1 + i_o); and c and d."""
    step, error = S.results["3.100-averaged"], norm(S["e(i - 1)"]) ** 2
    steps, L = S.results["3.110-steps"], S.case("i > i_o")
    [forcing] = step.coefficients(1)
    c, d = per_step(S, -S.alpha, 1), per_step(S, forcing, 2)
    rate = L.prove(S.alpha <= 1 - c / (S.i + 1 + S.i_o), steps)
    bound = rate.rhs * E(error) + d / (S.i + 1) ** 2
    return L.prove(step.lhs <= bound, [step, rate, steps]), c, d


def derive(general: Setting) -> Setting:
    S = with_harmonic_steps(general)
    printed_rates(S)

    # Halving the damping in (3.102) is what puts the threshold at 1; all of it gives 1/2.
    step, c, d = undivided(S)
    sharp = rates(S, step, c, 1 + S.i_o, d, S[1])
    S.together(*sharp, label="3.111-remark")

    # With no forcing, any p above c will do.
    T = S.assuming("sigma_s == 0")
    *_, noiseless = rates(T, step, c, 1 + S.i_o, S[0], c + 1)
    T.apply(noiseless, label="recall-lemma-2.2")
    return S


@section("""
    65  Lemma 3.4: rates with harmonic steps
    3.110-steps       harmonic steps
    3.110             harmonic steps, with a positive tau
    3.110-remark      they meet both conditions on steps
    3.112             a late harmonic step, in the mean
                        printed: (1 - nu*tau/(i + 1))*E(norm(e(i - 1))**2) + tau**2*sigma_s**2/(i
                        + 1)**2
    3.113             damping and forcing
    lemma-3.4         three rates of convergence
    3.111-fast        the first of them
    3.111             the three rates, with the constant of 1/i
    3.111-remark      the rate 1/i holds for all nu tau > 1/2
    recall-lemma-2.2  the rate without noise at the minimiser
""")
def harmonic() -> Setting:
    S = derive(decaying())
    S.compare({"3.111-fast": "tau**2*sigma_s**2/(nu*tau - 1)"})
    S.results["3.111"].printed = S.results["3.111-fast"].printed  # they have one value
    return S
