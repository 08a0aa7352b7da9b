from fractions import Fraction

import pytest
import sympy as sp

import sgaproof as sga

nu, sigma = sp.symbols("nu sigma_s")


@pytest.mark.parametrize(
    ("mu", "rate", "limit"),
    [("1/10", Fraction(13, 16), Fraction(4, 75)), ("11/20", Fraction(797, 1600), Fraction(44, 73))],
)
def test_the_tight_rate_and_limit(mu, rate, limit):
    values = {"mu": mu, "nu": 1, "delta": 3, "beta": "1/2", "sigma_s": 1}
    assert float(sga.result("sharper-a-rate").evaluate(**values)) == pytest.approx(rate)
    assert float(sga.result("sharper-a").evaluate(**values)) == pytest.approx(limit)
    assert float(sga.result("sharper-a-range").evaluate(**values)) == pytest.approx(24 / 37)


@pytest.mark.parametrize("p", [1, 2, 3, 4])
def test_the_leading_constant_is_that_of_a_gaussian(p):
    expected = sp.factorial2(2 * p - 1) * (sigma**2 / (2 * nu)) ** p
    assert sp.cancel(sga.result(f"sharper-d-{p}-constant").expr - expected) == 0
    assert {sga.result(f"sharper-d-{p}{end}").status for end in ("", "-attained")} == {"proved"}


def test_the_fourth_moment_bounds_lie_just_above_the_instance_that_attains_them():
    mu = Fraction(1, 1000)
    r = (1 - mu) ** 2
    attained = (6 * r * mu**4 / (1 - r) + mu**4) / (1 - r**2)
    values = {"mu": mu, "nu": 1, "delta": 2, "beta": 0, "beta_4": 0, "sigma_s": 1, "sigma_s4": 1}
    explicit = float(sga.result("sharper-b-explicit").evaluate(**values))
    assert explicit / mu**2 == pytest.approx(0.773991, abs=1e-6)
    assert attained < explicit < float(sga.result("sharper-b").evaluate(**values))
    tiny = values | {"mu": "1e-12"}
    assert float(sga.result("sharper-b").evaluate(**tiny)) == pytest.approx(0.75e-24, 1e-3, abs=0)
