"""Lemmas 3.1 and 3.2: the formulas are the printed ones, and they follow the hypotheses."""

from fractions import Fraction

import mpmath
import pytest
import sympy as sp

import sgaproof as sga
from sgaproof.lectures.sayed import fourth_moment, mean_square
from sgaproof.lectures.sayed.algorithm import stochastic_gradient

mu, nu, delta, beta, beta_4, sigma, sigma_4, b = sp.symbols(
    "mu nu delta beta beta_4 sigma_s sigma_s4 b"
)
QUADRATIC = 2 * nu**2 + delta**2 + 4 * beta**2
QUARTIC = delta**4 + 8 * beta**2 * delta**2 + 3 * beta_4**4
FORMULAS = {
    "3.36": 2 * nu / (delta**2 + beta**2),
    "3.38": 1 - 2 * nu * mu + (delta**2 + beta**2) * mu**2,
    "3.47": mu * sigma**2 / (2 * nu - mu * (delta**2 + beta**2)),
    "3.77": 4 * mu * nu - 2 * mu**2 * QUADRATIC - mu**4 * QUARTIC,
    "3.78": 8 * mu**2 * (1 + mu**2 * delta**2) * sigma**2,
    "3.79": 3 * mu**4 * sigma_4**4,
    "3.86": nu / QUADRATIC,
    "3.90": mu**2
    * (8 * b * sigma**2 / nu + 3 * sigma_4**4 / (2 * nu**2) + 2 * b * sigma**2 * delta**2 / nu**3),
}


def derived(noise_power, fourth_power=""):
    second = mean_square.derive(stochastic_gradient(noise_power))
    return fourth_moment.derive(fourth_moment.with_moments(second, 4, fourth_power)).results


@pytest.mark.parametrize("label", FORMULAS)
def test_formula(label):
    result = sga.result(label)
    assert result.status == "proved"
    assert sp.cancel(result.expr - FORMULAS[label]) == 0


def test_the_step_ceiling_is_the_least_of_three():
    assert set(sga.result("mu_o").expr.args) == {
        1 / (2 * delta),
        nu / QUADRATIC,
        sp.sqrt(QUADRATIC / QUARTIC),
    }


@pytest.mark.parametrize(
    ("noise_power", "fourth_power", "change"),
    [
        ("sigma_s**2", "sigma_s4**4", {beta: 0, beta_4: 0}),
        (
            "2*(beta**2*norm(e(i - 1))**2 + sigma_s**2)",
            "",
            {beta: sp.sqrt(2) * beta, sigma: sp.sqrt(2) * sigma},
        ),
    ],
)
def test_the_constants_change_with_the_hypotheses(noise_power, fourth_power, change):
    results = derived(noise_power, fourth_power)
    for label, formula in FORMULAS.items():
        assert sp.cancel(results[label].expr - formula.subs(change, simultaneous=True)) == 0, label


def test_a_printed_formula_that_differs_is_refused():
    S = mean_square.derive(stochastic_gradient())
    with pytest.raises(sga.ProofError):
        S.compare({"3.38": "1 - 2*nu*mu + delta**2*mu**2"})


def test_every_line_of_the_fourth_moment_bound_is_a_step():
    result = sga.result("3.90")
    lines = [step for step in result.steps if step.statement.op == "limsup_le"]
    assert len([line for line in lines if line.lhs is result.lhs]) == 4
    assert {"3.76", "3.80-stability", "3.89"} <= {r.label for r in result.rests_on}
    assert result.cites == ["fermat", "mean_value"]


def test_evaluate_keeps_full_precision_at_a_tiny_step():
    values = {"mu": "1e-12", "nu": 1, "delta": 2, "beta": 1}
    step = Fraction(1, 10**12)
    with mpmath.workdps(50):
        for label, extra, exact in [
            ("alpha", {}, 1 - 2 * step + 5 * step**2),
            ("a1", {"beta_4": 1}, 4 * step - 20 * step**2 - 51 * step**4),
        ]:
            value = sga.result(label).evaluate(**values, **extra)
            assert abs(value * exact.denominator / exact.numerator - 1) < 1e-45


@pytest.mark.parametrize(
    ("label", "values", "message"),
    [
        ("3.47", {"mu": "2/5"}, r"mu < 2\*nu"),
        ("3.47", {"mu": 0}, "mu > 0"),
        ("3.38", {"nu": 3}, "nu <= delta"),
        ("3.90", {"mu": "1/10", "beta_4": 1, "sigma_s4": 1}, "mu_o"),
        ("3.90", {"mu": "1/10", "sigma_s4": 1}, "mu_o"),
        ("3.90", {"b": "1/2", "sigma_s4": 1}, "<= b"),
        ("3.38", {"detla": 1}, "did you mean delta"),
        ("3.38", {"mu": float("nan")}, "finite"),
        ("3.79", {"mu": [0.01]}, "needed for sigma_s4"),
    ],
)
def test_evaluate_names_what_is_wrong(label, values, message):
    usual = {"mu": "1/100", "nu": 1, "delta": 2, "beta": 1, "sigma_s": 1}
    with pytest.raises(sga.InputError, match=message):
        sga.result(label).evaluate(**usual | values)


@pytest.mark.parametrize(("step", "moment", "message"), [(5, 1, r"mu\(i\)"), ("1/2", -1, ">= 0")])
def test_evaluate_checks_hypotheses_on_sequences_and_moments(step, moment, message):
    values = {"mu(i)": step, "E[norm(e(i - 1))**2]": moment}
    with pytest.raises(sga.InputError, match=message):
        sga.result("3.109").evaluate(nu=1, delta=1, beta=0, sigma_s=1, **values)


def test_b_is_taken_from_the_mean_square_bound():
    values = {"mu": "1/100", "nu": 1, "delta": 2, "beta": 0, "beta_4": 0, "sigma_s4": 1}
    assert float(sga.result("3.90").evaluate(sigma_s=1, **values)) == pytest.approx(17.5e-4)


def test_an_unknown_label_suggests_the_nearest():
    with pytest.raises(sga.InputError, match="mu_o"):
        sga.result("mu_0")
    assert sga.result("(3.77)") is sga.result("A1")
