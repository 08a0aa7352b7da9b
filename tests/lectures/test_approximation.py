"""Stochastic approximation: the derived constants, and the hypotheses that Theorem 7 needs."""

import math
from fractions import Fraction

import pytest

from sgaproof import ProofError
from sgaproof.errors import InputError
from sgaproof.kernel.terms import substitute
from sgaproof.lectures import result, sections
from sgaproof.lectures.approximation import lyapunov

HALF = Fraction(1, 2)


def test_nothing_is_left_open():
    labels = [label for part in sections() for label in part.labels if label.startswith("sa-")]
    statuses = {label: result(label).status for label in labels}
    assert {"sa-lemma-4", "sa-theorem-7", "sa-ode-rate"} <= statuses.keys()
    assert not {"unknown", "assumed"} & set(statuses.values())
    assert all("theorem-6" in label for label, status in statuses.items() if status == "cited")


@pytest.mark.parametrize(
    ("label", "values", "expected"),
    [
        ("sa-lemma-4-c1", {}, 1),
        ("sa-lemma-4-c2", {"A": 1, "B": 2}, 3),
        ("sa-lemma-4-c2", {"A": 5, "B": 2}, 5),
        ("sa-lemma-4-contraction-c1", {"gamma": 0.25}, 0.75),
        ("sa-lemma-4-contraction-c2", {"A": 1, "B": 2, "gamma": HALF}, 4.25),
        ("sa-ode-exponent", {"gamma": 0.25}, 1.5),
    ],
)
def test_constants(label, values, expected):
    assert result(label).evaluate(**values) == expected


def test_a_map_that_does_not_contract_is_refused():
    with pytest.raises(InputError, match="gamma"):
        result("sa-lemma-4-contraction-c1").evaluate(gamma=1)


def test_the_drift_is_attained():
    """V = theta**2/2 at theta = 3, with s = -theta +- 1, so c1 = c2 = L = 1."""
    exact = sum((3 + HALF * (sign - 3)) ** 2 / 2 for sign in (-1, 1)) / 2
    state = {"V(theta(t))": 4.5, "norm(grad(V)(theta(t)))": 3, "alpha(t)": HALF}
    assert result("sa-drift").evaluate(L=1, c1=1, c2=1, **state) == float(exact)


def test_the_exponential_rate_is_attained():
    """theta' = (gamma - 1) theta, for F_bar(theta) = gamma theta."""
    start = {"norm(theta(0) - theta_star)": 2}
    bound = result("sa-ode-rate").evaluate(gamma=0.25, t=4, **start)
    assert float(bound) == pytest.approx((2 * math.exp(-0.75 * 4)) ** 2 / 2)


def test_theorem_7_rests_on_each_condition_and_on_theorem_6():
    theorem = result("sa-theorem-7")
    S = theorem.setting
    assert {S[text] for text in lyapunov.CONDITIONS.values()} <= theorem.proof.hypotheses
    assert "robbins_siegmund" in theorem.cites


def test_theorem_7_is_not_had_from_the_printed_definition():
    theorem = result("sa-theorem-7")
    S = theorem.setting.branch()
    W = S.symbol("W", S.V.sort)
    for printed in list(lyapunov.CONDITIONS.values())[:2]:
        S.assume(substitute(S[printed], {S.V: W}))
    for label in ("sa-theorem-7-1", "sa-theorem-7-2"):
        S.assume(substitute(result(label).statement.args[0], {S.V: W}))
    with pytest.raises(ProofError):
        S.use(theorem, V=W)


@pytest.mark.parametrize("form", ["centred", "contraction"])
def test_the_quadratic_instances_assume_nothing_of_a_lyapunov_function(form):
    theorem = result(f"sa-theorem-7-{form}")
    names = {v.name for h in theorem.hypotheses for v in h.variables}
    assert theorem.statement is result("sa-theorem-7").statement
    assert names.isdisjoint({"V", "L", "c1", "c2"})
    assert theorem.setting._scope.attempt(theorem.setting["1 < 0"]) is None


@pytest.mark.parametrize("form", ["", "-centred", "-contraction"])
def test_theorem_7_takes_gains_that_depend_on_the_past(form):
    theorem = result(f"sa-theorem-7{form}")
    S = theorem.setting
    gains = S.symbol("a", S.alpha.sort, random=True)
    for hypothesis in theorem.hypotheses:
        if S.alpha in hypothesis.variables:
            S._scope.declare(substitute(hypothesis, {S.alpha: gains}))
    assert gains in {v for h in S.use(theorem, alpha=gains).hypotheses for v in h.variables}


def test_theorem_7_does_not_take_gains_that_see_the_next_direction():
    theorem = result("sa-theorem-7")
    assert "alpha(t) is known given past(t)" in theorem.text()


@pytest.mark.parametrize(
    "label",
    ["sa-ode-rate", "sa-ode-exponent", "sa-lemma-4-contraction-1", "sa-lemma-4-contraction-c1"],
)
def test_what_is_said_of_a_contraction_assumes_one(label):
    assert "gamma < 1" in result(label).text()
