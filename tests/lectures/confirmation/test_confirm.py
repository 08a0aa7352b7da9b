import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sgaproof as sga
from sgaproof.errors import InputError
from sgaproof.lectures.confirmation import approximation, gradient, standard_runs
from sgaproof.numeric import laws, results_of
from sgaproof.numeric.verdicts import valuation

SMALL = {"runs": 64, "steps": 40}
SCALAR = sga.LMS(1, 1, 0.01)


def violations(model, mu):
    return [one for one in sga.confirm(model, mu, **SMALL) if one.status == "violated"]


@pytest.mark.long
def test_the_standard_runs_confirm_every_bound():
    tables = gradient.REAL, gradient.COMPLEX, gradient.SHARPER, gradient.VARYING, gradient.RATES
    tables += gradient.FIRST_ORDER, gradient.OF_LMS
    wanted = set().union(*tables, approximation.LABELS, ["3.111", "3.112", "3.170"])
    found = [one for model, mu, how in standard_runs() for one in sga.confirm(model, mu, **how)]
    assert {one.label for one in found if one.status == "confirmed"} == wanted
    assert not [one for one in found if one.status == "violated"]


def test_only_the_runs_that_speak_of_a_label_are_made():
    ((model, mu, options),) = standard_runs(["3.156"])
    assert [one.label for one in sga.confirm(model, mu, **options)] == ["3.156"]
    assert standard_runs(["3.69"]) == []


@pytest.mark.parametrize(
    ("model", "mu", "label"),
    [
        *((sga.Quadratic(1, 1, beta=0.5), 0.1, label) for label in ("3.37", "3.46", "3.47")),
        (
            sga.Quadratic([1, 3], [0, 1], noise=sga.Finite([[0, 1], [0, -1]]), beta=0.5),
            0.55,
            "sharper-a",
        ),
        (SCALAR, 0.02, "3.47"),
        (sga.LMS(1, 1, 0.01, "complex"), 0.02, "3.156"),
        (sga.Quadratic(1, 1), sga.Harmonic(1), "sharper-c"),
        (sga.Quadratic(1, 1), lambda i: (i + 1) ** -0.6, "3.100"),
        (sga.FixedPoint(0.5, 1), 0.1, "sa-ode-rate"),
    ],
)
def test_a_bound_one_percent_too_good_is_caught_where_it_is_attained(model, mu, label):
    true = results_of(model, mu, 100).all_bounds([label])
    (found,) = sga.compare(model, mu, true, runs=100, steps=100)
    assert (found.status, found.slack) == ("confirmed", pytest.approx(1))
    planted = [
        replace(b, values=0.99 * np.array(b.values), limit=b.limit and 0.99 * b.limit) for b in true
    ]
    assert sga.compare(model, mu, planted, runs=100, steps=100)[0].status == "violated"


def test_confirm_evaluates_the_derived_expression_itself(monkeypatch):
    (claim,) = valuation.read(sga.result("3.46"))
    altered = claim._replace(bound=claim.bound * 99 / 100)
    monkeypatch.setattr(valuation, "read", lambda result: [altered])
    assert sga.confirm(SCALAR, 0.02, **SMALL, labels=["3.46"])[0].status == "violated"


def test_an_equality_is_confirmed_though_samples_fall_on_both_sides():
    calls = [sga.confirm(SCALAR, 0.02, 1000, 500, seed, labels="3.47") for seed in range(30)]
    assert {call[0].status for call in calls} == {"confirmed"}
    assert {bool(call.run.m2[-1] > call[0].bound) for call in calls} == {True, False}


def test_the_slack_shows_that_a_tenfold_error_would_pass():
    assert sga.confirm(SCALAR, 0.02, **SMALL)["3.90"].slack == pytest.approx(139, rel=0.01)


def test_a_step_past_the_ceiling_is_not_applicable_however_well_the_runs_look():
    found = sga.confirm(sga.LMS(1, 0, 0.01), 0.2, steps=500)
    assert found.run.m4[-1] < 1 and found["3.47"].status == "confirmed"
    assert found["3.90"].status == "not_applicable" and "mu < mu_o" in found["3.90"].reason
    at_ceiling = sga.confirm(SCALAR, 1 / 3, **SMALL)["3.47"]
    assert at_ceiling.status == "not_applicable" and "below 0.3333" in at_ceiling.reason


def test_a_late_step_must_be_small():
    found = sga.confirm(SCALAR, [lambda i: 0.2, lambda i: 0.1], **SMALL)["3.109"]
    assert [one.status for one in found] == ["not_applicable", "confirmed"]


def test_a_max_norm_contraction_is_outside_the_second_lecture():
    found = sga.confirm(sga.Bellman([[1, 0], [1, 0]], [1, 0], 0.9), 0.1, **SMALL)
    assert {one.status for one in found} == {"not_applicable"} and "1.273" in found[0].reason


def test_a_users_constants_are_tested_and_missing_ones_named():
    def statuses(**constants):
        model = sga.Gradient(lambda w, x: w + x, 0, sga.Gaussian(), **constants)
        return sga.confirm(model, 0.1, runs=4000, steps=5, labels=["3.37", "3.76"])

    stated = {"nu": 1, "delta": 1, "beta": 0}
    assert [one.status for one in statuses(**stated, sigma_s=1)] == ["consistent", "not_applicable"]
    assert statuses(**stated, sigma_s=0.8)[0].status == "violated"
    assert statuses(**stated)[0].reason == "the model does not state sigma_s"
    with pytest.raises(InputError, match="no bound for an Update"):
        sga.confirm(sga.Update(lambda w, x, mu: w, 0, sga.Signs()), 0.1)


@pytest.mark.parametrize(
    "model",
    [
        sga.Gradient(lambda w, x: w - 0.1, 0.1, sga.Gaussian(), nu=1, delta=1, beta=0, sigma_s=0),
        sga.LMS.from_data(np.sin(np.arange(9)), np.sin(np.arange(9)) / 0.7),
        sga.LMS(1, 1, 0),
    ],
    ids=["stalls", "exact fit", "underflows"],
)
def test_rounding_does_not_violate_a_bound_that_tends_to_zero(model):
    found = sga.confirm(model, [1e-4, 0.2], runs=200, steps=2500, labels=["3.46", "3.47"])
    assert {one.status for one in found["3.46"]} <= {"confirmed", "consistent"}
    for limit in found["3.47"]:
        assert limit.status == "confirmed" or "a run only approaches" in limit.reason


def test_a_tiny_step_loses_no_digits_in_a_bound_or_in_an_exact_limit():
    found = sga.confirm(sga.LMS(1e-30, 1e20, 1e50), 1e-9, **SMALL)
    assert {one.status for one in found} == {"confirmed"}
    assert found["3.46"].slack == pytest.approx(11)
    assert found["3.90"].observed == pytest.approx(3 * found["3.47"].observed ** 2)


def test_the_constants_of_scalar_gaussian_lms():
    powers = {"nu": 1, "delta": 1, "beta": 2, "sigma_s": 2, "beta_4": 4, "sigma_s4": 4}
    found = [SCALAR.constants[name] ** power for name, power in powers.items()]
    assert found == pytest.approx([2, 2, 8, 0.04, 128 * 60, 128 * 9e-4])


@st.composite
def models(draw):
    """Small models of every kind, on scales from 1e-6 to 1e6."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    size, kind = draw(st.integers(1, 2)), draw(st.sampled_from(range(6)))
    scale, noise, far = (10.0 ** draw(st.integers(-6, 6)) for _ in range(3))
    noise *= draw(st.booleans()) or draw(st.booleans())
    u = rng.normal(size=(6, size)) * scale**0.5
    matrix, w_o, law = (
        u.T @ u,
        rng.normal(size=size) * far,
        draw(st.sampled_from(["sign", "gaussian"])),
    )
    if kind == 0:
        return sga.LMS(matrix, w_o, noise, regressors=law)
    if kind == 1:
        return sga.LMS(matrix[0, 0], w_o[0] * 1j, noise, "complex", regressors=law)
    if kind == 2:
        return sga.LMS.from_data(
            u * draw(st.sampled_from([1, 1j])), u @ w_o + noise * rng.normal(size=6)
        )
    if kind == 3:
        return sga.Logistic(u, rng.integers(2, size=6), scale * rng.random(), start=w_o)
    return sga.Quadratic(matrix, w_o, noise, noise=law, beta=scale * (kind - 4))


@pytest.mark.long
@settings(max_examples=40)
@given(models(), st.sampled_from([1e-10, 1e-3, 0.3, 1 - 1e-6, 1 - 1e-12, 1, 3]), st.booleans())
def test_no_true_bound_is_violated(model, share, harmonic):
    constants = model.constants
    if harmonic:
        mu = sga.Harmonic(share * model.h / (2 * constants["nu"]))
    else:
        mu = (
            share
            * model.h
            * sga.result("3.36").evaluate(**{k: constants[k] for k in ("nu", "delta", "beta")})
        )
    assert violations(model, mu) == [], vars(model)


@settings(max_examples=25)
@given(models())
def test_the_noise_obeys_the_models_constants(model):
    draws, weights = laws.atoms(model.laws, [8] * len(model.laws))
    c, mu = model.constants, 1 / model.constants["delta"]
    for state in model.state, (model.state + 9 * model.centre) / 10:
        moved, _ = model._step(np.tile(state, (len(draws), 1)), draws, mu)
        power = ((moved - weights @ moved) ** 2).sum(axis=1) / mu**2
        error = model._squared_error(state) / model.h**2
        rounding = 1e-13 * np.linalg.norm(state) / mu
        for p, slope, floor in (2, c["beta"], c["sigma_s"]), (4, c["beta_4"], c["sigma_s4"]):
            bound = (slope**p * error ** (p / 2) + floor**p) ** (1 / p)
            assert (weights @ power ** (p / 2)) ** (1 / p) <= bound * (1 + 1e-9) + rounding


@pytest.mark.long
@settings(max_examples=25)
@given(
    st.integers(0, 2**32),
    st.integers(-6, 6),
    st.sampled_from([1e-6, 0.05, 1, 3]),
    st.integers(0, 2),
)
def test_no_bound_of_the_second_lecture_is_violated(seed, scale, alpha, kind):
    rng = np.random.default_rng(seed)
    b, gamma = rng.normal(size=2) * 10.0**scale, rng.random()
    if kind == 0:
        model = sga.Bellman(rng.dirichlet([1, 1], size=(2, 2)), np.outer(b, [1, 2]), gamma / 2)
    else:
        turn = np.linalg.qr(rng.normal(size=(2, 2)))[0] if kind == 1 else np.eye(2)
        model = sga.FixedPoint(gamma * turn, b, rng.choice([0, 1]), noise="sign")
    assert violations(model, alpha) == [], vars(model)


@pytest.mark.parametrize(
    ("tau", "scaling"),
    [(2, lambda i: i), (0.5, lambda i: i / (math.log(i) + 2.8)), (0.25, math.sqrt)],
)
def test_the_three_rates_show_on_the_running_recursion(tau, scaling):
    run = sga.simulate(sga.Quadratic(1, 1), sga.Harmonic(tau), runs=4000, steps=10_000)
    assert run.m2[-1] * scaling(10_000) == pytest.approx(run.m2[99] * scaling(100), rel=0.15)


@pytest.mark.parametrize(
    ("model", "_", "options"), standard_runs(["sa-ode"]), ids=["affine", "Bellman"]
)
def test_the_iterates_approach_the_limit_equation_as_the_step_shrinks(model, _, options):
    coarse, fine = sga.confirm(model, [0.1, 0.01], runs=2000, steps=500, labels=["sa-ode"])
    assert fine.observed / coarse.observed == pytest.approx(0.1, rel=0.3)
    assert fine.observed < fine.bound < coarse.bound / 5


def test_the_suggested_step_is_inside_the_printed_ranges():
    for model, mu, _ in standard_runs(["3.90", "3.166"]):
        found = sga.confirm(
            model, results_of(model).default_step(), 64, 400, labels=["3.90", "3.166"]
        )
        assert found[0].status != "not_applicable", mu


def test_the_verdicts_are_a_table_in_jupyter():
    found = sga.confirm(SCALAR, [0.02, 1], **SMALL, labels=["3.47"])
    _, _, inside, outside = found._repr_markdown_().splitlines()
    assert inside == "| 3.47 | 0.02 | confirmed | 1 | exact, steady state |"
    assert "not applicable" in outside and "&#42;" in outside and "*" not in outside
    with pytest.raises(InputError, match="text"):
        found[3.47]


def test_without_a_step_size_one_is_chosen_that_the_bounds_cover():
    found = sga.confirm(SCALAR, **SMALL)
    assert found.run.mu == results_of(SCALAR).default_step() and found["3.90"].status == "confirmed"
