import math

import numpy as np
import pytest

import sgaproof as sga
from sgaproof.errors import InputError
from sgaproof.numeric import Bound, compare
from sgaproof.numeric.verdicts.checks import CurveCheck
from sgaproof.numeric.verdicts.estimates import LIMITS, Tally, upper_limits

TIGHT = sga.Quadratic(1, w_o=1, sigma_s=1, beta=0.5)
GAUSSIAN = sga.LMS(1, 1, 0.01)


def sampled_only(model):
    """The same recursion, with its exact moments hidden."""
    hidden = model._started_at(model.state)
    hidden._recursion = lambda order: None
    hidden.exact_moments = lambda *_: np.zeros(0)
    return hidden


def status(model, mu, bound, **options):
    return compare(model, mu, [bound], **{"runs": 10_000, "steps": 100, **options})[0].status


@pytest.mark.parametrize("order", [2, 4])
def test_exact_moments_decide_both_ways(order):
    curve, limit = TIGHT.exact_moments(0.1, 100, order), TIGHT.steady_state(0.1, order)
    for factor, expected in (1, "confirmed"), (1 - 1e-7, "violated"):
        assert status(TIGHT, 0.1, Bound("curve", curve * factor, order)) == expected
        assert status(TIGHT, 0.1, Bound("limit", (), order, limit * factor)) == expected


def test_the_slack_is_taken_where_it_is_least():
    curve = TIGHT.exact_moments(0.1, 100) * np.where(np.arange(100) == 41, 2, 3)
    (found,) = compare(TIGHT, 0.1, [Bound("b", curve)], runs=10, steps=100)
    assert (found.slack, found.place, found.basis) == (pytest.approx(2), "step 42", "exact")
    assert repr(found) == "b: confirmed, slack 2 (exact, step 42), 3 at the end"


def test_a_failed_hypothesis_comes_before_any_comparison():
    (found,) = compare(TIGHT, 3, [Bound("b", [0.0], outside="mu < 2 fails")], runs=10, steps=5)
    assert (found.status, found.slack, found.reason) == ("not_applicable", None, "mu < 2 fails")


def test_sampling_never_confirms_unbounded_data():
    curve = GAUSSIAN.exact_moments(0.05, 100)
    model = sampled_only(GAUSSIAN)
    assert status(model, 0.05, Bound("b", curve * 1e6)) == "consistent"
    assert status(model, 0.05, Bound("b", curve)) == "consistent"
    assert status(model, 0.05, Bound("b", curve * 0.8)) == "violated"


def test_sampling_confirms_bounded_data_but_never_a_limit():
    curve, model = TIGHT.exact_moments(0.1, 100), sampled_only(TIGHT)
    assert status(model, 0.1, Bound("b", curve * 2)) == "confirmed"
    assert status(model, 0.1, Bound("b", curve)) == "consistent"
    assert status(model, 0.1, Bound("b", curve * 2), runs=1) == "consistent"
    assert status(model, 0.1, Bound("b", curve * 2, limit=1.0)) == "consistent"
    assert status(model, 0.1, Bound("b", curve / 2, limit=curve[-1] / 2)) == "violated"
    assert status(model, 0.1, Bound("b", limit=1.0)) == "not_applicable"


def test_enumerated_first_steps_do_not_confirm_the_rest():
    model = sga.Gradient(lambda w, x: w + x, 0, sga.Signs())
    curve = sga.Quadratic(1, 0).exact_moments(0.1, 30)
    options = {"runs": 100, "steps": 30}
    assert status(model, 0.1, Bound("b", curve[:8]), **options) == "confirmed"
    assert status(model, 0.1, Bound("b", curve), **options) == "consistent"
    assert status(model, 0.1, Bound("b", curve * 0.99), **options) == "violated"


def test_one_step_bounds_at_several_states_share_a_verdict():
    def at(state, factor):
        model = GAUSSIAN._started_at(np.array([state]))
        value = model.exact_moments(0.1, 1) * factor
        return Bound("step", value, model=sampled_only(model), place=f"at {state}")

    (found,) = compare(GAUSSIAN, 0.1, [at(1.0, 1), at(5.0, 0.9), at(9.0, 1)], steps=1)
    assert (found.status, found.place) == ("violated", "at 5.0")


def test_a_run_that_overflows_violates_a_finite_bound():
    model = sampled_only(sga.Quadratic(1, w_o=1, sigma_s=0))
    (found,) = compare(model, 3, [Bound("b", np.full(600, 1e200))], runs=1, steps=600)
    assert (found.status, found.reason) == ("violated", "a run diverged at step 512")


def test_a_true_bound_that_itself_overflows_is_not_violated():
    model = sga.Quadratic(1, w_o=1, sigma_s=0)
    bound = Bound("b", model.exact_moments(3, 600))
    assert status(sampled_only(model), 3, bound, steps=600) != "violated"


def test_rare_paths_hide_a_huge_fourth_moment_from_sampling():
    model = sga.LMS(1, 0, 0.01)
    run = sga.simulate(model, 0.2, runs=10_000, steps=500)
    assert model.exact_moments(0.2, 500, 4)[-1] > 1e22 and run.m4[-1] + 5 * run.se4[-1] < 1
    bound = Bound("b", np.ones(500), order=4)
    assert status(model, 0.2, bound, steps=500) == "violated"
    assert status(sampled_only(model), 0.2, bound, steps=500) == "consistent"


def test_one_budget_covers_every_comparison_of_a_call(monkeypatch):
    spent, verdict = [], CurveCheck.verdict

    def counted(curve, risk):
        spent.append(risk * LIMITS * len(curve.values))
        return verdict(curve, risk)

    monkeypatch.setattr(CurveCheck, "verdict", counted)
    model = sampled_only(GAUSSIAN)
    bounds = [Bound("a", np.ones(50)), Bound("b", np.ones(9), 4), Bound("c", [1], model=model)]
    found = compare(model, [0.01, 0.02], bounds, runs=50, steps=50, false_alarm=1e-3)
    assert len(found) == len(spent) == 6 and sum(spent) == pytest.approx(1e-3)


@pytest.mark.parametrize(
    ("sample", "ceiling"),
    [
        (lambda rng, shape: rng.standard_normal(shape) ** 4 / 3, math.inf),
        (lambda rng, shape: rng.pareto(1.1, shape) / 10, math.inf),
        (lambda rng, shape: 500.0 * (rng.random(shape) < 1 / 500), 500),
        (lambda rng, shape: 2.0 * (rng.random(shape) < 1 / 2), 2),
    ],
)
def test_the_limits_miss_a_true_mean_no_more_often_than_allowed(sample, ceiling):
    tally, samples = Tally(np.ones(2000)), sample(np.random.default_rng(0), (2000, 300))
    tally.add(samples)
    lower, errors = tally.lower_limits(0.1 / LIMITS), samples.std(axis=1, ddof=1) / 300**0.5
    upper = upper_limits(samples.mean(axis=1), errors, np.full(2000, ceiling), 300, 0.1 / LIMITS)
    assert ((lower > 1) | (upper < 1)).mean() <= 0.1


@pytest.mark.parametrize("bound", [Bound("b", [math.nan]), Bound("b", [1], 3), Bound("b", [1] * 9)])
def test_a_malformed_bound_is_refused(bound):
    with pytest.raises(InputError, match="the bound b"):
        compare(TIGHT, 0.1, [bound], steps=5)
