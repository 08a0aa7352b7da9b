import math
from fractions import Fraction
from itertools import product

import numba
import numpy as np
import pytest

import sgaproof as sga
from sgaproof.errors import InputError
from sgaproof.numeric.engine.jobs import first_draws
from sgaproof.numeric.exact import affine_recursion
from sgaproof.numeric.models import custom

rng = np.random.default_rng(1)
U, D = rng.normal(size=(12, 3)), rng.normal(size=12)
MOVES, REWARDS = rng.dirichlet(np.ones(3), size=(3, 2)), rng.random((3, 2))
SKEWED = sga.Finite([[-1, 0], [3, 1], [-1, -1]], [0.5, 0.25, 0.25])

MODELS = [
    sga.LMS(1, 1, 0.01),
    sga.LMS([[2, 1], [1, 2]], [1, 0], 0.1, start=[3, 3]),
    sga.LMS(2, 1j, 0.1, "complex"),
    sga.LMS([[2, 1j], [-1j, 2]], [1, 1j], 0.1, "complex", regressors="sign"),
    sga.LMS([1, 2, 0.5], [1, 1, 2], 0.1, regressors="uniform", noise="sign"),
    sga.LMS.from_data(U, D),
    sga.LMS.from_data(U[:, :2] + 1j * U[:, 1:], D),
    sga.Quadratic([[2, 1], [1, 2]], [1, 0], beta=0.5),
    sga.Quadratic([[2, 1], [1, 2]], [1, 0], noise=SKEWED),
    sga.Logistic(U, D > 0, rho=0.5),
    sga.FixedPoint([[0.5, 0.2], [0, 0.1]], [1, 1]),
    sga.Bellman(MOVES, REWARDS, 0.5),
    sga.Bellman(MOVES[:, 0], REWARDS[:, 0], 0.5),
]


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("mu", [0.03, sga.Harmonic(0.1)], ids=["constant", "harmonic"])
def test_ensembles_agree_with_exact_moments(model, mu):
    run = sga.simulate(model, mu, runs=20_000, steps=60)
    for order, sampled, error in (2, run.m2, run.se2), (4, run.m4, run.se4):
        exact = model.exact_moments(mu, 60, order)
        known = len(exact)
        assert known >= 2
        assert (abs(sampled[:known] - exact) < 5 * error[:known] + 1e-11 * exact).all()


def first_run(model, steps):
    return first_draws(model.laws, steps)[0]


def assert_follows(model, errors, mu):
    run = sga.simulate(model, mu, runs=1, steps=len(errors))
    assert np.allclose(run.m2, [np.vdot(e, e).real for e in errors], rtol=1e-10, atol=0)


@pytest.mark.parametrize("u", [U, U + 1j * U[::-1] ** 2], ids=["3.13", "3.125"])
def test_lms_is_the_lectures_recursion_on_the_raw_data(u):
    model, mu, gain = sga.LMS.from_data(u, D), 0.02, 1 if np.iscomplexobj(u) else 2
    w_o, w, errors = np.linalg.lstsq(u, D)[0], np.zeros(3), []
    for drawn in first_run(model, 50):
        k = (model.laws[0].values == drawn).all(axis=1).argmax()
        w = w + gain * mu * u[k].conj() * (D[k] - u[k] @ w)
        errors.append(w_o - w)
    assert np.allclose(model.w_o, w_o)
    assert_follows(model, errors, mu)


def test_complex_data_keep_their_imaginary_part():
    model = sga.LMS.from_data(u=[1], d=[1j])
    assert model.w_o.tolist() == [1j]
    assert sga.simulate(model, 0.5, runs=1, steps=1).m2.tolist() == [abs(1j - 0.5j) ** 2]


def test_logistic_is_recursion_3_16_about_its_minimiser():
    labels, rho, mu = np.sign(D), 0.1, 0.3
    model, w, errors = sga.Logistic(U, labels, rho), np.zeros(3), []
    for x in first_run(model, 50):
        w = (1 - mu * rho) * w + mu * x / (1 + math.exp(x @ w))
        errors.append(model.w_o - w)
    assert_follows(model, errors, mu)
    pull = (labels / (1 + np.exp(labels * (U @ model.w_o)))) @ U / len(U)
    assert np.allclose(rho * model.w_o, pull, rtol=1e-12, atol=0)
    assert np.array_equal(model.w_o, sga.Logistic(U, labels > 0, rho).w_o)


@pytest.mark.parametrize(("scale", "rho"), [(1e4, 1e-6), (1e-4, 1e3), (1, 1e-10)])
def test_the_minimiser_is_found_on_separable_data(scale, rho):
    model = sga.Logistic(U * scale, U[:, 0] > 0, rho)
    x = model.laws[0].values
    assert np.allclose(rho * model.w_o, np.exp(-np.logaddexp(0, x @ model.w_o)) @ x / 12, atol=0)


def test_bellman_is_q_learning():
    model, q, errors = sga.Bellman(MOVES, REWARDS, 0.9), np.zeros((3, 2)), []
    best = np.zeros((3, 2))
    for _ in range(400):
        best = REWARDS + 0.9 * MOVES @ best.max(axis=1)
    for successors in first_run(model, 50).astype(int):
        q = q + 0.2 * (REWARDS + 0.9 * q.max(axis=1)[successors.reshape(3, 2)] - q)
        errors.append(best - q)
    assert_follows(model, errors, 0.2)


@pytest.mark.parametrize("model", [MODELS[7], MODELS[8], MODELS[9]], ids=repr)
def test_no_path_leaves_the_stated_reach(model):
    states, draws = (
        np.tile(model.state, (32, 1)),
        first_draws(model.laws, 30),
    )
    for step, reach in enumerate(model._reach(np.full(30, 0.2))):
        states, squared = model._step(states, draws[:, step], 0.2)
        assert squared.max() <= reach**2 < math.inf


@pytest.mark.parametrize(
    ("model", "mu", "curve", "limit", "ceiling"),
    [
        (sga.LMS(1, 1, 0.1), 0.05, [0.831, 0.1601300565, 0.005882352941], 0.005882352941, 1 / 3),
        (
            sga.LMS([0.5, 1, 2], [1, -1, 0.5], 0.01),
            *(0.02, [2.108456, 1.219576352, 0.001074321103], 0.0006805153301, 0.1464466094),
        ),
        (
            sga.LMS([0.5, 1, 2], [1 + 1j, -1, 0.5j], 0.01, "complex"),
            *(0.05, [3.0282125, 1.675097714, 0.0009490068573], 0.0008500263079, 0.3927479811),
        ),
    ],
)
def test_gaussian_lms_in_closed_form(model, mu, curve, limit, ceiling):
    assert model.exact_moments(mu, 200)[[0, 9, 199]] == pytest.approx(curve, rel=1e-9)
    assert model.steady_state(mu) == pytest.approx(limit, rel=1e-9)
    assert model.stability_limit() == pytest.approx(ceiling, rel=1e-9)
    assert model.steady_state(ceiling * 1.001) == math.inf


def test_a_rotated_covariance_gives_the_same_moments():
    q = np.linalg.qr(U[:3] + 1j * U[3:6])[0]
    values, w_o = np.array([0.5, 1, 2]), np.array([1 + 1j, -1, 0.5j])
    rotated = sga.LMS(q * values @ q.conj().T, q @ w_o, 0.01, "complex")
    assert rotated.exact_moments(0.05, 10)[-1] == pytest.approx(1.675097714)


@pytest.mark.parametrize(
    "model", [m for m in MODELS if isinstance(m, sga.LMS | sga.Quadratic)], ids=repr
)
def test_the_two_closed_recursions_agree(model):
    modes, sizes = model._recursion(2), 0.1 / np.arange(1, 30)
    monomials = affine_recursion(model._gains, model.laws, model.degrees, model.state.size, 2)
    assert modes.curve(model.state, sizes) == pytest.approx(monomials.curve(model.state, sizes))
    assert modes.ceiling == pytest.approx(monomials.ceiling)
    assert modes.harmonic_limit(2) == pytest.approx(monomials.harmonic_limit(2))
    for mu in 1e-12, 0.05:
        assert modes.limit(mu) == pytest.approx(monomials.limit(mu), rel=1e-10, abs=0)


def test_the_fourth_moment_of_scalar_gaussian_lms():
    # With a = 1 - g u^2 the new error is a e - g u v; E u^(2k) is 1, 3, 15, 105.
    g, noise, m2, m4 = Fraction(1, 10), Fraction(1, 100), 1, 1
    for _ in range(20):
        cross = 6 * g**2 * noise * (1 - 6 * g + 15 * g**2) * m2
        m4 = (1 - 4 * g + 18 * g**2 - 60 * g**3 + 105 * g**4) * m4 + cross + 9 * g**4 * noise**2
        m2 = (1 - 2 * g + 3 * g**2) * m2 + g**2 * noise
    assert sga.LMS(1, 1, 0.01).exact_moments(0.05, 20, 4)[-1] == pytest.approx(float(m4), 1e-12)


def test_exact_moments_equal_a_walk_over_every_path():
    mu, ends = Fraction(1, 10), []
    for signs in product([-1, 1], repeat=8):
        e = Fraction(1)
        for xi, eta in zip(signs[:4], signs[4:], strict=True):
            e += mu * (-e + xi * e / 2 + eta)
        ends.append(e**4)
    closed = sga.Quadratic(1, w_o=1, sigma_s=1, beta=0.5)
    listed = sga.Gradient(lambda w, x: w * (1 + x[0] / 2) + x[1], 0, sga.Signs(2), start=1)
    for model in closed, listed:
        assert model.exact_moments(mu, 4, 4)[-1] == pytest.approx(float(sum(ends) / 256), 1e-13)


@pytest.mark.parametrize(("tau", "limit"), [(0.75, 9 / 8), (1, 1), (4, 16 / 7), (0.5, math.inf)])
def test_the_constant_of_the_harmonic_rate(tau, limit):
    assert sga.Quadratic(1, 1)._recursion(2).harmonic_limit(tau) == pytest.approx(limit)


def lms_gradient(w, x):
    return -2 * x[:2] * (x[2] * 0.1 + x[0] * (1 - w[0]) + x[1] * (-1 - w[1]))


@pytest.mark.parametrize("wrap", [lambda f: f, numba.njit], ids=["plain", "compiled"])
def test_a_users_gradient_takes_the_built_in_path(wrap):
    own = sga.Gradient(wrap(lms_gradient), [1, -1], sga.Gaussian(3))
    job = {"mu": [0.01, 0.02], "runs": 35, "steps": 400}
    run = sga.simulate(own, **job)
    assert np.allclose(run.table, sga.simulate(sga.LMS(1, [1, -1], 0.01), **job).table, atol=0)
    assert own._prepared(10).compiled == hasattr(own.function, "py_func")


def heavy_ball(state, x, mu):
    now, before = state[0], state[1]
    return np.stack((now - mu * (now + x) + 0.5 * (now - before), now))


@pytest.mark.long
def test_a_large_job_compiles_a_plain_update_of_several_vectors():
    draws = [sga.Signs(), sga.Finite([-1, 2], [2 / 3, 1 / 3])]
    model = sga.Update(
        heavy_ball, [[1, 1], [2, 0]], draws, error=lambda s: s[0, 0] ** 2 + s[0, 1] ** 2
    )
    fast = model._prepared(custom.WORTH_COMPILING)
    assert fast.compiled
    runs = [sga.simulate(fast, 0.25, 5_000, 70, workers=workers) for workers in (1, 2)]
    assert runs[0].table.tobytes() == runs[1].table.tobytes()
    assert (abs(runs[0].m2[:4] - model.exact_moments(0.25, 4)) < 5 * runs[0].se2[:4]).all()


def test_what_numba_refuses_still_runs():
    model = sga.Update(lambda w, x, mu: w * float(Fraction(1, 2)), 1, sga.Gaussian())
    assert not model._prepared(custom.WORTH_COMPILING).compiled
    assert sga.simulate(model, 0.1, 2, 2).m2.tolist() == [1 / 4, 1 / 16]


def test_a_users_complex_update():
    model = sga.Gradient(lambda w, x: w - 1j, w_o=1j, draws=sga.Signs())
    assert sga.simulate(model, 0.5, 1, 2).m2.tolist() == [1 / 4, 1 / 16]


def test_an_overflow_in_a_users_function_is_a_divergence():
    model = sga.Update(lambda w, x, mu: math.exp(w[0]), 1, sga.Signs())
    with pytest.warns(RuntimeWarning):
        assert sga.simulate(model, 0.1, 1, 9).diverged_at == 4


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: sga.LMS([[1, 1], [1, 1]], [1, 1], 0.1), "R_u is singular"),
        (lambda: sga.LMS([[1, 1], [0, 1]], [1, 1], 0.1), "R_u is not symmetric"),
        (lambda: sga.LMS([1, -1], [1, 1], 0.1), "not positive definite"),
        (lambda: sga.LMS([1, 2], [1, 1, 1], 0.1), "dimension is 3"),
        (lambda: sga.LMS([[1, 0], [0]], [1, 1], 0.1), "equal length"),
        (lambda: sga.LMS(1, [1, np.nan], 0.1), r"w_o\[1\] is missing"),
        (lambda: sga.LMS(1, 1j, 0.1), 'field="complex"'),
        (lambda: sga.LMS(1, 1, -1), "sigma_v2 must be"),
        (lambda: sga.LMS(1, 1, 1, regressors="cauchy"), "one of gaussian"),
        (lambda: sga.LMS(1, np.ones(10**5), 1), "the limit is"),
        (
            lambda: sga.LMS.from_data(np.column_stack([U, U[:, 1]]), D),
            "column 4 is a combination of 2;",
        ),
        (lambda: sga.LMS.from_data(U[:2], D[:2]), "2 rows for 3 columns"),
        (lambda: sga.LMS.from_data(U, np.ma.masked_less(D, 0)), "missing"),
        (lambda: sga.Logistic(U[:3], [0, 1, -1], 1), r"labels\[2\] is -1"),
        (lambda: sga.Logistic(U, D > 0, 0), "rho must be a positive"),
        (lambda: sga.Quadratic(1, 1, noise=sga.Finite([0, 1])), "mean zero"),
        (lambda: sga.Finite([0, 1], [0.5, 0.6]), "add up to 1"),
        (lambda: sga.FixedPoint(1, 1), "no single fixed point"),
        (lambda: sga.Bellman([[0.5, 0.5], [0.5, 0.6]], [1, 0], 0.5), r"transitions\[1\]"),
        (lambda: sga.Gradient(lambda w, x: 1.0, [1, 1], sga.Signs()), r"shape \(2,\)"),
        (lambda: sga.Gradient(lambda w, x: None, 1, sga.Signs()), "not None"),
        (lambda: sga.Gradient(lambda w, x: w + rng.normal(), 1, sga.Signs()), "two results"),
        (lambda: sga.Gradient(lambda w, x: w * 1j, 1, sga.Signs()), "complex start"),
        (lambda: sga.Gradient(lambda w, x: w, 1, sga.Signs(), sigma=1), "not one of the constants"),
        (lambda: sga.Update(heavy_ball, 1, draws=3), "must be a law"),
    ],
)
def test_bad_models_are_named(build, message):
    with pytest.raises(InputError, match=message):
        build()
