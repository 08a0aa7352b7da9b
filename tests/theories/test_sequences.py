"""Limits, series and recurrences, with the cases that computer algebra gets wrong."""

import pytest

from sgaproof import INT, REAL, InputError, ProofError, Setting
from sgaproof.errors import Rejected
from sgaproof.kernel import cited, cited_limits
from sgaproof.kernel.syntax import exp, summable, tends_to
from sgaproof.kernel.terms import variable
from sgaproof.theories.functions import exponentials
from sgaproof.theories.sequences import (
    by_epsilon,
    comparison_test,
    dies_out,
    from_squares,
    gronwall,
    limit_of,
    near,
    over_time,
    p_series,
    shift,
    squeeze,
    terms_vanish,
)


@pytest.mark.parametrize(("p", "converges"), [("1", False), ("1.2", True), ("1/2", False)])
def test_p_series(p, converges):
    S = Setting()
    claim = summable(over_time(S, 1 / (S.k + 1) ** S[p]))
    assert p_series(S, p).statement is (claim if converges else ~claim)


def test_a_p_series_of_unknown_order_is_left_open():
    with pytest.raises(ProofError):
        p_series(Setting("p >= 1"), "p")


def test_comparison_needs_the_terms_in_order():
    S = Setting()
    with pytest.raises(ProofError):
        comparison_test(S, "1/(k + 1)", 100, p_series(S, 2))


def two_exponentials(S):
    """(exp(-a k) + exp(-b k)) exp(b k) -> 1."""
    a, b, k = S["a"], S["b"], S.k
    u = (exp(-a * k) + exp(-b * k)) * exp(b * k)
    pairs = [(-a * k, b * k), (-b * k, b * k), ((a - b) * k, (b - a) * k)]
    laws = [S.apply(cited.exponential(*pair)) for pair in pairs]
    positive = exponentials.exp_positive(S, (b - a) * k)
    excess = S.prove((0 <= u - 1) & ((u - 1) * (1 + (a - b) * k) <= 1), [*laws, positive])
    T = S.assuming("eps > 0")
    close = T.eventually(u - 1 <= T["min(eps, 1)"], excess, since="1/(min(eps, 1)*(a - b))")
    return by_epsilon(S, tends_to(over_time(S, u), 1), "eps", [excess, close])


def test_a_limit_that_depends_on_the_order_of_two_rates():
    assert str(two_exponentials(Setting("a > b > 0")).statement).endswith("-> 1 as k -> oo")
    with pytest.raises(ProofError):
        two_exponentials(Setting("a > 0", "b > 0"))


def solve(closed_form, *hypotheses):
    S = Setting(index="n")
    S.symbol("f", (INT, REAL))
    S = S.assuming(*hypotheses)
    return S.induct(f"f(n) == {closed_form}", using=S.assume("f(n + 1) == r*f(n) + 1"))


def test_a_rate_of_one_is_its_own_case():
    geometric = "r**n*f(0) + (r**n - 1)/(r - 1)"
    assert solve(geometric, "r != 1").status == "proved"
    assert solve("f(0) + n", "r == 1").status == "proved"
    for hypotheses in ([], ["r == 1"]):
        with pytest.raises(ProofError):
            solve(geometric, *hypotheses)


def test_summable_damping_is_not_enough():
    S = Setting(index="n")
    S.symbol("u", (INT, REAL)), S.symbol("a", (INT, REAL))
    S = S.assuming("u(n) >= 0", "0 < a(n) < 1", "u(n + 1) <= (1 - a(n))*u(n)")
    unforced = S.assume(tends_to(over_time(S, "0/a(n)"), 0))
    with pytest.raises(ProofError):
        dies_out(S, "u(n)", "a(n)", 0, unforced)
    diverges = S.assume(~summable(S.a))
    assert dies_out(S, "u(n)", "a(n)", 0, [unforced, diverges]).lhs is S.u


def test_theorems_on_numbers_refuse_random_sequences():
    u, a = variable("u", (INT, REAL), random=True), variable("a", (INT, REAL))
    with pytest.raises(Rejected, match="random"):
        cited_limits.damped_recursion(u, a, a)


def test_powers_and_exponentials():
    S = Setting("0 <= x <= 1")
    below = exponentials.power_below_exp(S, "x", "k")
    assert below.text(below.statement) == "0 <= (1 - x)**k <= exp(-k*x)"
    with pytest.raises(ProofError):
        exponentials.power_below_exp(S, "3*x", "k")
    with pytest.raises(ProofError):
        exponentials.log_bounds(S, "x")


def sgd(*conditions):
    """The mean-square recursion of SGD with the steps gamma(k)."""
    S = Setting("0 < mu <= L", "0 < gamma_k <= 1/L", *conditions, step="gamma")
    f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
    S.gradient_estimate("g", of=f, variance="sigma**2")
    S.update(S.process("x"), "x(k) - gamma(k)*g(k, x(k))")
    S.sequence("r", "norm(x(k) - x_star)**2")
    facts = [S.convexity(f, "x_star", "x(k)"), S.gradient_bound(f, "x(k)")]
    step = S.prove("E[r(k + 1) | past] <= (1 - gamma(k)*mu)*r(k) + gamma(k)**2*sigma**2", facts)
    return S, step


def test_sgd_with_decaying_steps_converges_almost_surely():
    S, step = sgd()
    damping = comparison_test(S, "gamma(k)*mu", "1/mu", S.assume("sum_k gamma(k) diverges"))
    squares = S.assume("sum_k gamma(k)**2 converges")
    forcing = comparison_test(S, "gamma(k)**2*sigma**2", "sigma**2", squares)
    error = dies_out(S, "r(k)", "gamma(k)*mu", "gamma(k)**2*sigma**2", [step, damping, forcing])
    theorem = from_squares(S, "x(k)", "x_star", error)
    assert (str(theorem.statement), theorem.status) == ("x(k) -> x_star as k -> oo", "proved")
    with pytest.raises(ProofError):
        dies_out(S, "r(k)", "gamma(k)*mu", "gamma(k)**2*sigma**2", [step, damping])


def test_a_sequence_of_numbers_converges_by_its_distance():
    S = Setting()
    distance = S.assume("limsup_k (u_k - 1)**2 <= c")
    assert S.assuming("c <= 0").converges("u(k)", 1, distance).rhs is S[1]
    with pytest.raises(ProofError):
        S.converges("u(k)", 1, distance)


@pytest.mark.parametrize(
    "step",
    [
        lambda S, fact: near(S, fact, 1),
        lambda S, fact: squeeze(S, "u(k)", 1, fact),
        lambda S, fact: from_squares(S, "u(k)", 0, fact),
        lambda S, fact: limit_of(S, fact, "c"),
        lambda S, fact: comparison_test(S, "u(k)", 1, fact),
        lambda S, fact: by_epsilon(S, "u(0) > 0", "eps", fact),
        lambda S, fact: gronwall(S, fact, fact, 1),
        shift,
        terms_vanish,
    ],
)
@pytest.mark.parametrize("as_text", [False, True])
def test_a_result_of_another_kind_is_refused(step, as_text):
    S = Setting()
    fact = S.assume("u_k >= 0")
    with pytest.raises(InputError, match="expected"):
        step(S, "u(k) -> 0 as k -> oo" if as_text else fact)


def test_a_margin_must_be_arbitrary():
    S = Setting()
    late = S.assuming("eps > 1").eventually("1 <= eps")
    with pytest.raises(InputError, match="eps > 0"):
        by_epsilon(S, "limsup_k 1 + 0*k <= 0", "eps", late)
