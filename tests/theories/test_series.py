"""Limits, series and recurrences, with the cases that computer algebra gets wrong."""

import pytest

from sgaproof import ProofError, Setting
from sgaproof.errors import Rejected
from sgaproof.kernel import cited, cited_limits
from sgaproof.kernel.signature import INT, REAL
from sgaproof.kernel.syntax import exp, summable, tends_to
from sgaproof.kernel.terms import variable
from sgaproof.lectures.sayed.recursion_lemmas import with_sequences
from sgaproof.theories.functions import exponentials
from sgaproof.theories.sequences import by_epsilon, comparison_test, dies_out, over_time, p_series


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
    S = with_sequences("f", *hypotheses)
    return S.induct(f"f(n) == {closed_form}", using=S.assume("f(n + 1) == r*f(n) + 1"))


def test_a_rate_of_one_is_its_own_case():
    geometric = "r**n*f(0) + (r**n - 1)/(r - 1)"
    assert solve(geometric, "r != 1").status == "proved"
    assert solve("f(0) + n", "r == 1").status == "proved"
    for hypotheses in ([], ["r == 1"]):
        with pytest.raises(ProofError):
            solve(geometric, *hypotheses)


def test_summable_damping_is_not_enough():
    S = with_sequences("u a", "u(n) >= 0", "0 < a(n) < 1", "u(n + 1) <= (1 - a(n))*u(n)")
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
