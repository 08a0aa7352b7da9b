"""A verdict concerns every step that the bound covers, and no transient."""

import math
import re

import numpy as np
import pytest

import sgaproof as sga
from sgaproof import Bound
from sgaproof.errors import InputError

TIGHT = sga.Quadratic(1, w_o=1, sigma_s=1)
NORMAL = sga.Update(lambda w, x, mu: w - mu * (w + x), 1, sga.Gaussian())
SIGNS = sga.Update(lambda w, x, mu: w - mu * (w + x), 1, sga.Signs())
ROWS = np.random.default_rng(0).normal(size=(30, 2))
LOGISTIC = sga.Logistic(ROWS, ROWS[:, 0] > ROWS[:, 1] ** 2, rho=0.5, start=[3, 3])
WIDE = sga.LMS(1, [1] * 8, 0.01)
STATED = {"nu": 1, "delta": 1, "beta": 0, "sigma_s": 1}


def verdict(model, bound, mu=0.1, runs=64, steps=200):
    return sga.compare(model, mu, [bound], runs, steps)[0]


def with_a_gap(first, last, value, steps=200):
    values = np.full(steps, 1000.0)
    values[first - 1 : last] = value
    return values


@pytest.mark.parametrize("runs", [1, 8, 64])
@pytest.mark.parametrize(("model", "order"), [(SIGNS, 2), (NORMAL, 2), (LOGISTIC, 4)])
def test_a_bound_that_is_zero_between_the_usual_steps_is_violated(model, order, runs):
    found = verdict(model, Bound("b", with_a_gap(111, 198, 0), order), runs=runs)
    assert (found.status, found.basis) == ("violated", "sampled") and 111 <= found.step <= 198


@pytest.mark.parametrize("step", [37, 151, 199])
def test_one_sampled_step_that_is_a_fifth_too_good_is_found(step):
    values = LOGISTIC.initial_error * np.ones(200)
    values[step - 1] = 0.8 * sga.simulate(LOGISTIC, 0.1, 10_000, 200, seed=1).m2[step - 1]
    found = verdict(LOGISTIC, Bound("b", values), runs=10_000)
    assert (found.status, found.place) == ("violated", f"step {step}")


def test_a_verdict_names_its_basis_and_its_steps():
    mixed = verdict(LOGISTIC, Bound("b", 100))
    assert (mixed.status, mixed.basis) == ("confirmed", "sampled")
    assert re.fullmatch(r"exact to step \d", mixed.scope)
    short = verdict(SIGNS, Bound("b", [1, 1, math.inf, 1]))
    assert (short.status, short.basis) == ("confirmed", "exact")
    assert "it covers 3 of steps 1 to 4" in repr(short)


def test_the_final_slack_is_that_of_the_last_step():
    found = sga.compare(SIGNS, 0.1, [Bound("b", 1)], 64, 100)
    assert found[0].final_slack == 1 / found.run.m2[-1]


def test_one_number_bounds_every_step():
    rising = sga.Quadratic(1, w_o=0, sigma_s=1)
    assert verdict(rising, Bound("b", [0.02])).status == "confirmed"
    assert verdict(rising, Bound("b", 0.02)).status == "violated"


def test_a_huge_entry_hides_no_later_step():
    assert verdict(TIGHT, Bound("b", [1e300, 1, 0])).place == "step 3"


def test_a_clear_excess_on_too_few_runs_is_not_consistent():
    steady = sga.Update(lambda w, x, mu: 1 + x / 100, 1, sga.Gaussian())
    found = verdict(steady, Bound("b", 0.8), runs=10, steps=5)
    assert (found.status, found.slack) == ("not_applicable", None) and "too few" in found.reason
    assert verdict(steady, Bound("b", 0.8), runs=1000, steps=5).status == "violated"


@pytest.mark.parametrize(
    ("model", "values", "limit", "expected"),
    [
        (TIGHT, np.zeros(200), 1.0, "violated"),
        (TIGHT, np.ones(200), 0.01, "violated"),
        (TIGHT, np.ones(200), 1.0, "confirmed"),
        (NORMAL, np.zeros(200), 1.0, "violated"),
        (LOGISTIC, 100, 1.0, "consistent"),
        (LOGISTIC, 100, 1e-9, "not_applicable"),
        (NORMAL, (), -1, "violated"),
        (TIGHT, (), math.inf, "not_applicable"),
    ],
)
def test_a_curve_and_a_limit_both_count(model, values, limit, expected):
    assert verdict(model, Bound("b", values, limit=limit), runs=200).status == expected


@pytest.mark.parametrize(
    ("model", "mu", "label"),
    [
        (WIDE, 5e-4, "3.90"),
        (sga.LMS(1, [0] * 8, 0.01), 5e-4, "3.90"),
        (sga.LMS.from_data(np.tile(np.eye(6), (2, 1)), np.arange(12)), 0.005, "3.90"),
        (LOGISTIC, 0.01, "3.47"),
        (LOGISTIC, sga.Harmonic(4), "sharper-c"),
    ],
)
def test_a_limit_waits_for_the_run_to_settle_and_says_how_long(model, mu, label):
    (early,) = sga.confirm(model, mu, 64, 20, labels=[label])
    assert (early.status, early.slack, early.observed) == ("not_applicable", None, None)
    steps = int(re.search(r"needs about ([\d,]+) steps", early.reason)[1].replace(",", ""))
    settled, later = (
        sga.confirm(model, mu, 1000, n, labels=[label])[0] for n in (steps, 2 * steps)
    )
    assert settled.status == "consistent"
    assert settled.slack == pytest.approx(later.slack, rel=0.25)


def test_a_settled_limit_shows_a_wrong_constant_and_a_transient_does_not():
    def status(gradient, **constants):
        model = sga.Gradient(gradient, 0, sga.Gaussian(), start=3, **STATED | constants)
        return sga.confirm(model, 0.25, 500, 60, labels=["3.47"])[0].status

    assert status(lambda w, x: w + x) == "consistent"
    assert status(lambda w, x: w + x, sigma_s=0.4) == "violated"
    assert status(lambda w, x: w / 20) == "not_applicable"


@pytest.mark.parametrize("model", [sga.LMS([0.1, 1], [1, 1], 0.01), sga.FixedPoint(0.99, 1)])
def test_the_default_run_says_how_long_it_needs(model):
    found = sga.confirm(model, runs=8, steps=100)
    assert found.advice in repr(found)
    steps = int(re.search(r"about ([\d,]+) steps", found.advice)[1].replace(",", ""))
    end = model.exact_moments(found.run.mu, steps)[-1]
    assert end == pytest.approx(model.steady_state(found.run.mu), rel=0.02)
    assert not sga.confirm(sga.LMS(1, 1, 0.01), runs=8).advice


def test_an_unstable_mode_that_stays_at_rest_violates_no_limit():
    at_rest = sga.Quadratic([1, 30], [1, 0], noise=sga.Finite([[1, 0], [-1, 0]]))
    assert verdict(at_rest, Bound("b", limit=1)).status == "not_applicable"
    assert verdict(sga.Quadratic([1, 30], [1, 1e-9], 0), Bound("b", limit=1)).status == "violated"
    assert verdict(sga.Quadratic([1, 30], [1, 0], 1), Bound("b", limit=1)).status == "violated"


def test_the_limit_of_the_second_moment_does_not_stand_for_the_fourth():
    found = verdict(TIGHT, Bound("b", order=4, limit=100), sga.Harmonic(0.4))
    assert found.status == "not_applicable"


@pytest.mark.parametrize(
    ("bound", "words"),
    [
        (Bound("b", [1, math.nan]), "is nan at step 2"),
        (Bound("b", [-math.inf]), "is -inf at step 1"),
        (Bound("b", limit=math.nan), "has the limit nan"),
        (Bound("b", [1j]), "real numbers"),
        (Bound("b", lambda k: 1), "real numbers"),
        (Bound("b", np.ones(201)), "after one update"),
        ([1, 2], "must be a list"),
    ],
)
def test_a_malformed_bound_is_named(bound, words):
    with pytest.raises(InputError, match=words):
        verdict(TIGHT, bound)
