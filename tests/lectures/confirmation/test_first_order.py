"""The first-order terms of the steady state: the constants behind them, and the verdicts."""

from dataclasses import replace

import numpy as np
import pytest

import sgaproof as sga
from sgaproof.errors import InputError
from sgaproof.numeric import laws, results_of

RNG = np.random.default_rng(3)
U = RNG.normal(size=(9, 2)) @ [[1, 0.5], [0, 1]]
D, CHANCES = U[:, 0] ** 2 + RNG.normal(size=9), RNG.dirichlet(np.ones(9))
Z, R_U = U + 1j * U[::-1] ** 2, np.array([[2, 1], [1, 3]])
SKEWED = sga.Finite([[-1, 0], [3, 1], [-1, -1]], [0.5, 0.25, 0.25])
REAL = sga.LMS(R_U, [1, -1], 0.01)
COMPLEX = sga.LMS([[2, 1j], [-1j, 3]], [1, 1j], 0.01, "complex", regressors="uniform")
ON_DATA = sga.LMS.from_data(U, D, probabilities=CHANCES)
ON_COMPLEX_DATA = sga.LMS.from_data(Z, D, probabilities=CHANCES)
QUADRATIC = sga.Quadratic(R_U, [1, 0], noise=SKEWED, beta=0.5)
LOGISTIC = sga.Logistic(U, D > 1, 0.1, probabilities=CHANCES)
EXACT = [REAL, COMPLEX, ON_DATA, ON_COMPLEX_DATA, QUADRATIC]
GENERAL = ["msd", "excess-risk"]


def real_form(z):
    return np.concatenate([z.real, z.imag], axis=-1) if np.iscomplexobj(z) else z


def lms_gradients(model, u, d, chances):
    def at(w):
        w = w[:2] + 1j * w[2:] if model.h == 2 else w
        return real_form(2 / model.h * u.conj() * (u @ w - d)[:, None]), chances

    return at


def sample_gradients(model):
    """In the user's coordinates: the direction of the step for each outcome, and its chance."""
    if model in (ON_DATA, ON_COMPLEX_DATA):
        return lms_gradients(model, U if model.h == 1 else Z, D, CHANCES)
    if model is LOGISTIC:
        x = U * np.where(D > 1, 1, -1)[:, None]
        return lambda w: (0.1 * w - x * np.exp(-np.logaddexp(0, x @ w))[:, None], CHANCES)
    if model is QUADRATIC:
        draws, chances = laws.atoms([SKEWED, sga.Signs(1, 0.5)], [1, 1])
        return lambda w: ((R_U @ (e := w - model.w_o)) - draws[:, 2:] * e + draws[:, :2], chances)
    draws, chances = laws.atoms(model.laws, [4, 2])
    draws = draws.view(complex) if model.h == 2 else draws
    u = draws[:, :2] @ model._vectors.conj().T
    return lms_gradients(model, u, u @ model.w_o + draws[:, 2], chances)


@pytest.mark.parametrize("model", [*EXACT, LOGISTIC], ids=repr)
def test_the_hessian_and_the_noise_obey_the_constants_at_random_points(model):
    at, c, w_o = sample_gradients(model), model.constants, real_form(model.w_o)

    def covariance(w):
        gradients, chances = at(w)
        return model.h * np.cov(gradients.T, aweights=chances, bias=True)

    def hessian(w):
        ends = (at(w + step)[0] - at(w - step)[0] for step in 1e-5 * np.eye(len(w)))
        return model.h * np.array([at(w)[1] @ change for change in ends]) / 2e-5

    assert hessian(w_o) == pytest.approx(c["H_o"], abs=1e-7)
    assert covariance(w_o) == pytest.approx(c["R_s"], abs=1e-12)
    used = []
    for e in RNG.normal(size=(60, len(w_o))) * np.geomspace(1e-3, 100, 60)[:, None]:
        size = np.linalg.norm(e)
        assert np.linalg.norm(hessian(w_o + e) - c["H_o"], 2) <= c["kappa_H"] * size + 1e-6
        # The worst weight projects on the eigenvectors of one sign.
        change = np.linalg.eigvalsh(covariance(w_o + e) - c["R_s"])
        worst = max(change.clip(0).sum(), -change.clip(None, 0).sum())
        used.append(worst / (c["kappa_s"] * (size + size**2)))
    assert 0.05 < max(used) <= 1


def test_kappa_h_is_all_but_attained_by_one_row():
    model, w = sga.Logistic([2.0], [1], rho=0.64), 1e-6
    change = model._gradient_and_hessian(model.w_o + w)[1] - model.constants["H_o"]
    assert 0.99 < abs(change.item()) / w / model.constants["kappa_H"] <= 1


def test_the_constants_of_real_lms_and_only_those_name_its_statistics():
    c = REAL.constants
    assert c["R_u"] == pytest.approx(R_U) and (c["M"], c["sigma_v"]) == (2, 0.1)
    assert c["H_o"] == pytest.approx(2 * R_U) and c["R_s"] == pytest.approx(0.04 * R_U)
    for model in COMPLEX, ON_DATA:
        assert not {"R_u", "M", "sigma_v"} & model.constants.keys()
        with pytest.raises(InputError, match="none of these labels applies"):
            sga.confirm(model, 1e-6, labels=["msd-lms", "excess-risk-lms"])


@pytest.mark.parametrize("model", EXACT, ids=repr)
def test_the_terms_at_a_models_constants_are_its_steady_state(model):
    found = [float(sga.result(x).evaluate(mu=1e-9, **model.constants)) for x in GENERAL]
    assert found == pytest.approx([model.steady_state(1e-9), model.steady_excess(1e-9)], 1e-6, 0)


@pytest.mark.parametrize(
    ("model", "label"),
    [*((m, x) for m in EXACT for x in GENERAL), (REAL, "msd-lms"), (REAL, "excess-risk-lms")],
    ids=str,
)
def test_a_term_that_is_five_percent_wrong_is_caught_on_either_side(model, label):
    (true,) = results_of(model, mu := 1e-18).all_bounds([label])
    planted = [replace(true, label=str(x), around=x * true.around) for x in (0.95, 1, 1.05)]
    low, right, high = sga.compare(model, mu, planted, runs=1, steps=1)
    assert (low.status, right.status, high.status) == ("violated", "confirmed", "violated")
    assert right.level == pytest.approx(right.around, 1e-9, 0) and right.basis == "exact"


@pytest.mark.parametrize("model", EXACT, ids=repr)
def test_the_terms_hold_up_to_the_ceiling_and_apply_no_further(model):
    ceiling = results_of(model).ceiling(sga.result("msd"))
    steps = [share * ceiling for share in (1e-8, 1e-3, 0.999, 1.001)]
    for label in GENERAL:
        found = sga.confirm(model, steps, runs=1, steps=1, labels=[label])
        assert [one.status for one in found] == ["confirmed"] * 3 + ["not_applicable"]


def test_a_tiny_curvature_keeps_its_digits():
    turn = np.linalg.qr(U[:2])[0]
    model = sga.Quadratic(turn * [1, 1e-12] @ turn.T, [1, 1])
    (found,) = sga.confirm(model, 1e-70, runs=1, steps=1, labels=["msd"])
    assert found.level == pytest.approx(found.around, 1e-12, 0)


def test_without_an_exact_limit_a_settled_run_is_compared():
    model, job = sga.Logistic(U / 2, D > 1, 1), {"mu": 0.01, "runs": 2_000, "steps": 1_500}
    for one in sga.confirm(model, **job, labels=GENERAL):
        assert (one.status, one.basis) == ("consistent", "sampled")
        assert one.level == pytest.approx(one.around, rel=0.1)
    assert "not settled" in sga.confirm(model, 0.01, 100, 50, labels=["excess-risk"])[0].reason
    (true,) = results_of(model, 0.01, 1_500).all_bounds(["excess-risk"])
    for share, side in (0.5, "above"), (2, "below"):
        planted = replace(true, around=share * true.around, limit=true.around / 10)
        (found,) = sga.compare(model, bounds=[planted], **job)
        assert found.status == "not_applicable" and side in found.reason


def test_a_users_gradient_states_its_own():
    def reasons(**more):
        known = {"nu": 1, "delta": 1, "beta": 0, "sigma_s": 1, "beta_4": 0, "sigma_s4": 1}
        model = sga.Gradient(lambda w, x: w + x, 0, sga.Signs(), **known, **more)
        found = sga.confirm(model, 0.1, runs=200, steps=100, labels=GENERAL)
        return [one.reason or round(one.around, 9) for one in found]

    assert reasons(H_o=1, kappa_H=0) == ["the model does not state R_s, kappa_s"] * 2
    stated = {"H_o": 1, "R_s": 1, "kappa_H": 0, "kappa_s": 0}
    assert "give it cost=" in reasons(**stated)[1]
    assert reasons(**stated, cost=lambda w: w @ w / 2) == [0.05, 0.025]
    with pytest.raises(InputError, match="H_o is singular"):
        reasons(H_o=0)


@pytest.mark.parametrize(
    ("bound", "message"),
    [
        (sga.Bound("b", around=1), "needs a limit"),
        (sga.Bound("b", limit=1, around="x"), "must be numbers"),
        (sga.Bound("b", 1, order=4, excess=True), "has no order"),
    ],
)
def test_a_bound_that_makes_no_sense_is_refused(bound, message):
    with pytest.raises(InputError, match=message):
        sga.compare(REAL, 0.01, [bound], runs=1, steps=1)
