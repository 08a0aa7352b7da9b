"""The excess risk of a run, against plain loops, closed forms and exact curves."""

import csv
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mpmath
import numba
import numpy as np
import pytest

import sgaproof as sga
from sgaproof.errors import InputError
from sgaproof.lectures.confirmation import logistic
from sgaproof.numeric.engine.jobs import first_draws

RNG = np.random.default_rng(2)
U, D = RNG.normal(size=(70, 3)) * [1, 2, 0.5], RNG.normal(size=70)
X = U * np.sign(D)[:, None]
CHANCES = RNG.dirichlet(np.ones(12))
MODELS = [
    sga.LMS([[2, 1], [1, 2]], [1, 0], 0.1),
    sga.LMS([[2, 1j], [-1j, 2]], [1, 1j], 0.1, "complex", regressors="sign"),
    sga.LMS.from_data(U, D),
    sga.LMS.from_data(U[:12, :2] + 1j * U[:12, 1:], D[:12], probabilities=CHANCES),
    sga.Quadratic([[2, 1], [1, 2]], [1, 0], beta=0.5),
    sga.Logistic(U[:12], D[:12] > 0, rho=0.5, probabilities=CHANCES),
    sga.Gradient(lambda w, x: w**3 + x, 0, sga.Signs(), start=1, cost=lambda w: w**4 / 4 + 7),
]


def risk(w, rho):
    return rho / 2 * w @ w + np.logaddexp(0, -X @ w).mean()


def logistic_by_hand(model, rows, mu):
    w, found = np.zeros(3), []
    for x in rows:
        w = (1 - mu * model.rho) * w + mu * x / (1 + np.exp(x @ w))
        found.append(risk(w, model.rho) - risk(model.w_o, model.rho))
    return np.array(found)


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("mu", [0.03, sga.Harmonic(0.1)], ids=["constant", "harmonic"])
def test_ensembles_agree_with_the_exact_curve(model, mu):
    run, exact = sga.simulate(model, mu, runs=2_000, steps=6), model.exact_excess(mu, 6)
    known = len(exact)
    assert known >= 3 and run.excess.shape == run.se_excess.shape == (6,)
    assert (abs(run.excess[:known] - exact) < 5 * run.se_excess[:known] + 1e-11 * exact).all()
    assert run.se_excess[-1] < run.excess[-1] / 10


@pytest.mark.parametrize("model", MODELS[:5], ids=repr)
def test_the_curve_settles_at_the_exact_steady_state(model):
    level, run = model.steady_excess(0.02), sga.simulate(model, 0.02, runs=2_000, steps=1_500)
    assert model.exact_excess(0.02, 4_000)[-1] == pytest.approx(level, rel=1e-6)
    assert abs(run.excess[-1] - level) < 5 * run.se_excess[-1]


@pytest.mark.parametrize(("field", "gain", "kurtosis"), [("real", 2, 3), ("complex", 1, 2)])
def test_the_emse_of_gaussian_lms_in_closed_form(field, gain, kurtosis):
    step = gain * 0.02 * np.array([0.5, 1, 2])
    load = (step / (2 - (kurtosis - 1) * step)).sum()
    model = sga.LMS([0.5, 1, 2], [1, 1, 1], 0.01, field)
    assert model.steady_excess(0.02) == pytest.approx(0.01 * load / (1 - load))


@pytest.mark.parametrize(("u", "gain"), [(U, 2), (U + 1j * U[::-1], 1)])
def test_in_order_it_is_the_mean_squared_residual_less_the_least(u, gain):
    def cost(w):
        return np.mean(abs(D - u @ w) ** 2)

    w, by_hand = np.zeros(3), []
    for row, target in zip(u, D, strict=True):
        w = w + gain * 0.01 * row.conj() * (target - row @ w)
        by_hand.append(cost(w) - cost(np.linalg.lstsq(u, D)[0]))
    model = sga.LMS.from_data(u, D, in_order=True)
    run = sga.simulate(model, 0.01)
    assert run.excess == pytest.approx(by_hand) and not run.se_excess.any()
    assert model.exact_excess(0.01, 70) == pytest.approx(by_hand)


def test_the_logistic_risk_is_that_of_the_same_run():
    model = sga.Logistic(U, D > 0, rho=0.1)
    by_hand = logistic_by_hand(model, first_draws(model.laws, 40)[0], 0.3)
    assert sga.simulate(model, 0.3, runs=1, steps=40).excess == pytest.approx(by_hand, rel=1e-9)
    one_pass = sga.simulate(sga.Logistic(U, D > 0, rho=0.1, in_order=True), 0.3)
    assert one_pass.excess == pytest.approx(logistic_by_hand(model, X, 0.3), rel=1e-9)
    assert not one_pass.se_excess.any()


@pytest.mark.parametrize("distance", [1e-7, 1e-4, 1e-3, 1, 1e3])
@pytest.mark.parametrize("labels", [D > 0, U[:, 0] > 0], ids=["noise", "separable"])
def test_the_logistic_risk_neither_cancels_nor_overflows(distance, labels):
    w_o = sga.Logistic(U, labels, 1e-6).w_o
    model = sga.Logistic(U, labels, 1e-6, start=w_o + distance)

    def precise(w):
        margins = model.laws[0].values.astype(object) @ (w := np.array([*map(mpmath.mpf, w)]))
        return 1e-6 * (w @ w) / 2 + sum(mpmath.log1p(mpmath.exp(-m)) for m in margins) / 70

    with mpmath.workdps(60):
        wanted = float(precise(model.state) - precise(w_o))
    found = sga.simulate(model, 1e-300, runs=1, steps=1).excess[0]
    assert found == pytest.approx(wanted, rel=1e-6, abs=0)


@pytest.mark.parametrize("options", [{"in_order": True}, {"probabilities": np.arange(70) / 2415}])
def test_on_many_rows_a_sample_of_them_has_no_bias(monkeypatch, options):
    u, labels = np.tile(U, (30, 1)), np.tile(D > 0, 30)
    model = sga.Logistic(*((u, labels) if "in_order" in options else (U, D > 0)), 0.1, **options)
    job = {"mu": 0.1, "runs": 3_000, "steps": 30}
    every = sga.simulate(model, **job).excess
    monkeypatch.setattr(logistic, "RISK_WORK", 1)
    run = sga.simulate(model, **job)
    assert (run.excess != every).all() and (abs(run.excess - every) < 5 * run.se_excess).all()
    assert (run.se_excess < every / 5).all()
    with ThreadPoolExecutor(2) as pool:
        shared = sga.simulate(model, **job, executor=pool)
    assert np.array_equal(pickle.loads(pickle.dumps(shared)).excess, run.excess)


@pytest.mark.parametrize("model", [MODELS[0], MODELS[5], MODELS[6]], ids=repr)
def test_a_list_of_steps_gives_a_leading_axis(model):
    together, single = (sga.simulate(model, mu, runs=33, steps=9) for mu in ([0.01, 0.03], 0.03))
    assert np.array_equal(together.excess[1], single.excess)
    assert np.array_equal(together.se_excess[1], single.se_excess)


def test_a_diverging_run_has_an_infinite_excess():
    with pytest.warns(RuntimeWarning):
        run = sga.simulate(sga.Quadratic(1, 1, 0), 3, runs=1, steps=1100)
    assert run.excess[510] == run.m2[510] / 2 and np.isposinf(run.excess[511:]).all()


def slope(w, x):
    return 2 * (w - 1) + x


def bowl(w):
    return ((w - 1) ** 2).sum() - 3


@pytest.mark.parametrize("wrap", [lambda f: f, pytest.param(numba.njit, marks=pytest.mark.long)])
def test_a_users_cost_is_measured_on_the_same_runs(wrap):
    model = sga.Gradient(wrap(slope), [1, 1], sga.Gaussian(2), cost=wrap(bowl))
    run = sga.simulate(model, 0.1, runs=40, steps=20)
    assert run.excess == pytest.approx(run.m2) and run.se_excess == pytest.approx(run.se2)


def test_a_real_cost_of_complex_numbers_may_have_a_complex_type():
    model = sga.Gradient(
        lambda w, x: w - 1j, 1j, sga.Signs(), cost=lambda w: (w - 1j).conj() @ (w - 1j)
    )
    assert sga.simulate(model, 0.5, 1, 2).excess.tolist() == [1 / 4, 1 / 16]


def test_the_excess_is_that_of_the_functions_as_they_were():
    scale = 1
    own = sga.Update(lambda w, x, mu: w / (1 + scale), 1, sga.Signs(), cost=lambda w: w[0] ** 2)
    runs = sga.simulate(own, 1, 1, 2), sga.simulate(MODELS[5], lambda i: scale / 10, 4, 3)
    scale = 3
    assert runs[0].excess.tolist() == [1 / 4, 1 / 16]
    assert np.array_equal(runs[1].excess, sga.simulate(MODELS[5], 0.1, 4, 3).excess)


@pytest.mark.parametrize(
    ("cost", "message"),
    [
        (3, "must be functions"),
        (lambda w: w, "one number"),
        (lambda w: np.nan, "not finite"),
        (lambda w: w @ w, "not its minimiser"),
        (lambda w: ((w - 0.6) ** 2).sum(), "not its minimiser"),
    ],
)
def test_a_wrong_cost_is_named(cost, message):
    with pytest.raises(InputError, match=message):
        sga.simulate(sga.Gradient(slope, [1, 1], sga.Signs(2, 0), cost=cost), 0.1, 1, 30)


def with_momentum(**cost):
    """The velocity is updated first, and is not the iterate."""
    S = sga.Setting("0 < mu < 1", step="mu")
    S.cost("f", **cost)
    S.vector("c")
    v, x, _ = S.process("v"), S.process("x"), S.noise("s", variance=1)
    S.update(v, "v(k)/2 + grad(f)(x(k)) + s(k)")
    S.update(x, "x(k) - mu*v(k)")
    best = {"x_star": 2} if cost else {}
    return S.example(
        mu="1/4", f="3*norm(y - c)**2/2 + 5", c=2, x=0, v=1, s=sga.one_of(-1, 1), **best
    )


def test_the_example_of_a_setting_has_the_excess_of_its_cost():
    example = with_momentum(minimiser="x_star")
    run = sga.simulate(example, runs=1_000, steps=5)
    exact = [float(example.value("E[f(x(k)) - f(x_star)]", at=n)) for n in range(1, 6)]
    assert run.excess == pytest.approx(3 / 2 * run.m2) and run.model.error_name.startswith("MSD")
    assert run.model.exact_excess(run.mu, 5) == pytest.approx(exact)
    assert (abs(run.excess - exact) <= 5 * run.se_excess + 1e-12).all()


@pytest.mark.parametrize(
    ("build", "why"),
    [
        (lambda: sga.FixedPoint(0.5, 1), "minimises no cost"),
        (lambda: sga.Gradient(slope, 1, sga.Signs()), "give it cost="),
        (with_momentum, "declares no cost with a minimiser"),
    ],
)
def test_without_a_cost_the_answer_says_why(build, why, tmp_path):
    run = sga.simulate(build(), 0.1, runs=2, steps=2)
    for ask in lambda: run.excess, lambda: run.se_excess, lambda: run.model.steady_excess(0.1):
        with pytest.raises(InputError, match=f"has no excess risk: .*{why}"):
            ask()
    run.to_csv(tmp_path / "run.csv")
    assert "excess" not in (tmp_path / "run.csv").read_text()


@pytest.mark.parametrize("model", [MODELS[2], sga.Logistic(U, D > 0, 0.1)], ids=repr)
def test_the_csv_file_has_the_excess_and_can_be_replaced(model, tmp_path):
    run = sga.simulate(model, 0.01, runs=5, steps=2)
    for _ in range(2):
        run.to_csv(path := Path(tmp_path, "run.csv"))
    rows = list(csv.DictReader(path.read_text().splitlines()))
    wanted = {"excess": run.excess, "se_excess": run.se_excess}
    wanted |= {"exact_excess": model.exact_excess(0.01, 2), "in_order_excess": run.in_order.excess}
    for name, values in wanted.items():
        assert [float(row[name]) for row in rows] == values[:2].tolist()


@pytest.mark.parametrize("model", [MODELS[0], MODELS[5]], ids=repr)
def test_a_bound_of_your_own_on_the_excess(model):
    exact = model.exact_excess(0.03, 3)
    bounds = [sga.Bound(str(share), share * exact, excess=True) for share in (1, 0.99)]
    found = sga.compare(model, 0.03, bounds, runs=10, steps=3)
    assert [one.status for one in found] == ["confirmed", "violated"]
