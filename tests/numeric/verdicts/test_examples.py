"""The update of a setting runs in the engine, with the setting's results as its bounds."""

import pickle
from functools import cache

import numpy as np
import pytest
from derivation_files import source

import sgaproof as sga
from sgaproof.kernel.signature import REAL

SMALL = {"runs": 1500, "steps": 12}


@cache
def example(name):
    exec(source(name), names := {})
    return names["S"]._book.examples[0].but(steps=1)


@pytest.mark.parametrize(
    ("name", "quantity"),
    [
        ("switching_sgd", "norm(e(k))**2"),
        ("loopless_svrg", "Phi(k)"),
        ("minibatch_sgd", "norm(e(i - 1))**2"),
        ("nonconvex_sgd", "G(k)"),
    ],
)
def test_runs_agree_with_exact_means(name, quantity):
    instance = example(name)
    run = sga.simulate(instance.watching(quantity), **SMALL)
    exact = np.array([instance.value(f"E({quantity})", at=n) for n in range(1, 13)], float)
    assert (abs(run.m2 - exact) <= 5 * run.se2 + 1e-12).all()
    assert run.model.exact_moments(run.mu, 12) == pytest.approx(exact)


def test_confirm_checks_the_hypotheses_at_each_step_size():
    good, large = sga.confirm(example("heavy_ball"), mu=[0.125, 0.3], **SMALL)["theorem"]
    assert (good.status, good.basis) == ("confirmed", "exact")
    assert large.status == "not_applicable"
    assert "gamma" in large.reason


def test_a_recursion_is_unrolled_and_attained():
    verdict = sga.confirm(example("minibatch_sgd"), **SMALL)["recursion"]
    assert verdict.status == "confirmed"
    assert (verdict.slack, verdict.final_slack) == pytest.approx((1, 1))


def gradient_descent(rate):
    S = sga.Setting("0 < mu < 1")
    S.vector("c")
    S.update(S.process("x"), "x(k) - mu*(x(k) - c)")
    S.admit(f"E(norm(x(k) - c)**2) <= {rate}", "claim")
    return S.example(mu=0.3, c=["1/3", "-1000/7"], x=0, steps=2)


def test_a_late_violation_is_found():
    instance = gradient_descent("norm(c)**2*max(0.7**(2*k), 0)*if(k < 9, 1, 0.9)")
    assert instance.results["claim"]
    verdict = sga.confirm(instance, runs=32, steps=20)["claim"]
    assert verdict.status == "violated"


def test_rounding_does_not_violate_a_bound_that_vanishes():
    instance = gradient_descent("norm(c)**2*0.7**(2*k)")
    assert sga.confirm(instance, runs=32, steps=4)["claim"].status == "confirmed"
    verdict = sga.confirm(instance, runs=32, steps=400)["claim"]
    assert (verdict.status, verdict.slack) == ("consistent", pytest.approx(1))
    assert verdict.scope.startswith("rounding hides steps") and verdict.scope.endswith("to 400")


def test_normal_draws_in_several_dimensions_and_a_plot(tmp_path):
    values = {"f": "norm(y)**2/2", "g": "y + s", "s": sga.Gaussian(3, 0.5), "x": [1, 2, 3]}
    instance = example("heavy_ball").but(**values)
    verdicts = sga.confirm(instance, **SMALL)
    assert verdicts["theorem"].status == "confirmed"
    run = verdicts.run
    assert (abs(run.m2 - run.model.exact_moments(run.mu, 12)) <= 5 * run.se2).all()
    panel, _ = run.plot(tmp_path / "run.png").axes
    assert "bound (theorem)" in [text.get_text() for text in panel.get_legend().get_texts()]


def test_generated_code_has_no_name_of_the_users_and_travels():
    model = sga.simulate(example("heavy_ball"), runs=32, steps=2).model
    assert not any(name in p.source for p in model.programs for name in ("gamma", "x_star"))
    copy, draw = pickle.loads(pickle.dumps(model)), np.ones(model._width)
    moved = [one.function(one.state.copy(), draw, 0.1) for one in (model, copy)]
    assert np.array_equal(*moved)


def test_what_cannot_run_is_named():
    with pytest.raises(sga.InputError, match="no update"):
        sga.simulate(sga.Setting("a > 0").example(a=1))
    with pytest.raises(sga.InputError, match="not a function of the present state"):
        sga.simulate(example("heavy_ball").watching("norm(g(k, x(k)) + x(k + 3))"))
    with pytest.raises(sga.InputError, match="give it in the example"):
        sga.confirm(example("heavy_ball"), mu=lambda i: 0.1)


def test_a_sequence_with_an_update_runs_whether_or_not_it_is_random():
    def run(declare):
        S = sga.Setting("0 < gamma < 1", step="gamma")
        S.update(declare(S), "t(k) + 1")
        S.update(S.process("x"), "x(k) - gamma*t(k)*x(k)")
        instance = S.example(gamma="1/4", x=1, t=1).watching("norm(x(k))**2")
        return sga.simulate(instance, runs=1, steps=2).m2.tolist()

    assert run(lambda S: S.process("t", REAL)) == [0.75**2, 0.375**2]
    assert run(lambda S: S.symbol("t", (sga.INT, REAL))) == [0.75**2, 0.375**2]
