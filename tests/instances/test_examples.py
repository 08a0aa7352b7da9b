"""A user's example: what is read, what is refused, and what is reported."""

from fractions import Fraction as F

import numpy as np
import pytest

import sgaproof as sga
from sgaproof import one_of
from sgaproof.kernel import syntax
from sgaproof.proof.boundary import Goal

SGD = """
import sgaproof as sga
from sgaproof.kernel import syntax

S = sga.Setting("0 < mu <= L", "0 < gamma <= 1/L", step="gamma")
f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
g, x = S.gradient_estimate("g", of=f, variance="sigma**2"), S.process("x")
S.update(x, "x(k) - gamma*g(k, x(k))")
S.sequence("e", "x(k) - x_star")
facts = [S.convexity(f, "x_star", "x(k)"), S.gradient_bound(f, "x(k)")]
rate = "E[norm(e(k + 1))**2 | past] <= (1 - gamma*mu)*norm(e(k))**2 + gamma**2*sigma**2"
S.unroll(S.average(S.prove(rate, facts, "step")), label="theorem")
"""
VALUES = {"mu": 1, "L": 1, "gamma": 0.5, "sigma": 1, "f": "y**2/2", "x_star": 0, "x": 1}
VALUES |= {"g": "grad(f)(y) + s", "s": one_of(-1, 1)}
TYPED = 'S.example(mu=1, L=1, gamma=0.5, sigma=1, f="y**2/2", x_star=0, x=1, g="y")\n'


@pytest.fixture(scope="module")
def sgd():
    exec(SGD, names := {})
    return names["S"].example(**VALUES)


def test_values_laws_and_limits(sgd):
    assert sgd.law("x(k)", at=1) == {(0,): F(1, 2), (1,): F(1, 2)}
    assert sgd.value("E(norm(e(k))**2)", at=300) == F(1, 3) + F(2, 3) / 4**300
    assert sgd.limit("E(norm(e(k))**2)") == F(1, 3)


@pytest.mark.parametrize(
    ("change", "culprit"),
    [
        ({"sigma": 0.99}, "sigma**2"),
        ({"gamma": 2}, "gamma"),
        ({"s": one_of(0, 1)}, "== grad(f)"),
        ({"x_star": 1}, "f(x_star) <="),
        ({"f": "y**2/2 + max(y - 1000, 0)**2"}, "L/2"),  # far from every point in play
        ({"g": "y + if(k < 50, s, 2*s)"}, "sigma**2"),  # later than every step in play
    ],
)
def test_a_failing_hypothesis_comes_first(sgd, change, culprit):
    found = sgd.but(**change).check(sgd.setting.results["theorem"])
    assert found.status == "not_applicable"
    assert culprit in found.reason


def test_a_hypothesis_without_a_certificate_is_checked_at_points_and_says_so(sgd):
    soft = sgd.but(f="y**2/2 + log(exp(y) + exp(-y))", L=2, steps=1)
    scopes = {found.scope for found in soft.hypotheses if found}
    assert "at the points in play" in scopes
    assert not soft._realises(soft.assumed)


def test_several_dimensions_and_normal_noise(sgd):
    plane = sgd.setting.example(
        **{"mu": 1, "L": 3, "gamma": "1/3", "sigma": "sqrt(2)", "x_star": 0, "x": np.array([1, 0])},
        **{"f": "dot(y, A(y))/2", "A": [[2, 1], [1, 2]]},
        **{"g": "grad(f)(y) + s", "s": sga.Gaussian(2)},
    )
    assert plane._realises(plane.assumed)
    assert plane.value("E(norm(e(1))**2)") == F(2, 9) + F(2, 9)
    assert plane.limit("E(norm(e(k))**2)") == F(1, 5) + F(1, 9)
    assert all(plane.results.values())
    assert not all(plane.but(L=2.9).hypotheses)
    assert plane.but(f="y1**2 + y1*y2 + y2**2 + 0*trace(A)").value("grad(f)(x(0))") == (2, 1)


def test_a_mean_that_does_not_settle_has_no_limit(sgd):
    for gamma in (2, 3):
        with pytest.raises(sga.InputError, match="does not settle"):
            sgd.but(gamma=gamma).limit("E(x(k))")


def test_equal_states_are_merged(sgd):
    walk = sgd.but(f="abs(y)", x="1/2", gamma=1)
    assert sum(walk.law("x(60)").values()) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sigm": 1}, "no sigm, and no formula here uses it; did you mean sigma"),
        ({"f": "y**2/a"}, "in the value of f: a is not a name"),
        ({"f": "__import__('os')"}, "in the value of f"),
        ({"f": lambda y: y}, "as text"),
        ({"f": "y**2 + s"}, "cannot depend"),
        ({"mu": one_of(1, 2)}, "cannot depend on a draw"),
        ({"mu": [1]}, "not a list"),
        ({"mu": float("nan")}, "finite"),
        ({"x": [1, 2], "x_star": [0, 0, 0]}, "one length"),
        ({"e": 0}, "not a symbol"),
        ({"s": sga.Uniform()}, "neither finite nor normal"),
        ({"s": "s + 1"}, "defined by itself"),
        ({"s": one_of(-1, 1, weights=[-1, 2])}, "weights"),
        ({"mu": "L", "L": "mu"}, "defined by itself"),
        ({"g": "g(k, y) + s"}, "defined by itself"),
    ],
)
def test_bad_values_are_named(sgd, change, message):
    with pytest.raises(sga.InputError, match=message):
        sgd.but(**change)


def test_missing_values_are_listed(sgd):
    with pytest.raises(sga.InputError, match=r"needs a value for .*gamma"):
        sgd.setting.example(mu=1, L=1)


def test_every_proved_result_of_a_file_has_an_instance(tmp_path):
    (path := tmp_path / "proof.py").write_text(SGD)
    report = sga.check(path)
    assert "g = one of" in report["theorem"].to_dict()["instance"]
    assert "The hypotheses of step, theorem hold at" in repr(report)


@pytest.mark.long
def test_hypotheses_that_nothing_meets_have_no_instance(tmp_path):
    # No function is steeper than every parabola and below one.
    flat = 'S.assume(S.for_all("z", "f(z) <= 1"), automatic=False)\n'
    proof = "bounded = " + flat + 'S.prove("f(x(k)) <= 2", [bounded("x(k)"), facts[0]], "low")\n'
    (path := tmp_path / "proof.py").write_text(SGD + proof)
    report = sga.check(path)
    assert report["theorem"].status == "proved"
    assert (report["low"].result.instance, report["low"].status) == (None, "unknown")
    assert report.exit_status == 3


def test_check_confirms_an_example_and_refuses_an_unfit_one(tmp_path):
    (path := tmp_path / "proof.py").write_text(SGD + TYPED)
    report = sga.check(path)
    assert report.holds
    assert report["theorem"].to_dict()["examples"][0]["status"] == "confirmed"

    path.write_text(SGD + TYPED.replace('g="y"', 'g="2*y"'))
    report = sga.check(path)
    assert not report.holds
    assert "fails the hypothesis" in report.problems[0]


def test_an_example_catches_a_false_step_that_was_admitted(tmp_path):
    admitted = 'S.admit("E(norm(e(k + 1))**2) <= E(norm(e(k))**2)/5", "hope")\n'
    (path := tmp_path / "proof.py").write_text(SGD + admitted + TYPED)
    assert sga.check(path).exit_status == 1


def test_a_false_step_is_refuted_and_a_true_one_is_not(tmp_path):
    (path := tmp_path / "proof.py").write_text(SGD.replace("+ gamma**2*sigma**2", ""))
    failed = sga.check(path)[-1]
    assert failed.status == "refuted"
    assert {"f", "g", "gamma"} <= failed.failure.counterexample.keys()

    S = sga.Setting()
    S.noise("s", moments={2: 1})
    hard = sga.ProofError(S["E[norm(s(k))**2 | past] <= 1"])
    hard._claim = Goal(S._scope, hard.goal)
    assert hard.refutation is None


@pytest.mark.parametrize(
    "label", ["3.22", "3.90", "3.111", "3.128", "3.166", "exC-logistic", "sa-theorem-7"]
)
def test_results_of_the_lectures_are_not_vacuous(label):
    result = sga.result(label)
    assert result.instance._realises(result.hypotheses)
    assert result.instance.check(result, at=1).status in ("confirmed", "unknown")


def test_a_mean_given_a_function_of_the_state():
    S = sga.Setting()
    x, _ = S.process("x"), S.noise("s", variance=1)
    S.update(x, "x(k)/2 + s(k)")
    seen = syntax.join(syntax.TRIVIAL, S["norm(x(k))**2"])
    mean = sga.E(S["norm(x(k + 1))**2"], seen)
    law = S.example(x=4, s=sga.one_of(-1, 1)).law(mean, at=1)
    assert law == {F(5, 4): F(1, 2), F(13, 4): F(1, 2)}
