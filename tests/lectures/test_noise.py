"""The examples of the first lecture, and its assumptions on the cost and the noise."""

from itertools import product

import numpy as np
import pytest

from sgaproof import ProofError, Setting
from sgaproof.errors import InputError, Rejected
from sgaproof.kernel import cited_derivatives as laws
from sgaproof.kernel.signature import COST, VECTOR
from sgaproof.kernel.syntax import (
    IDENTITY,
    TRIVIAL,
    E,
    dot,
    eq,
    exp,
    finite,
    function,
    grad,
    hessian,
    log,
    norm,
    outer,
)
from sgaproof.lectures import errata, result, sections
from sgaproof.lectures.sayed import lms, logistic, noise_lemmas

MODULES = ["costs", "vocabulary", "lms", "logistic", "conditions", "stability"]
LABELS = [
    label
    for part in sections()
    if part.derive.__module__ in [f"sgaproof.lectures.sayed.{name}" for name in MODULES]
    for label in part.labels
]
NOT_PROVED = {
    "assumption": "assumption-3.1 assumption-3.2 assumption-3.3 3.4 3.6 3.26 3.27 3.49 3.50",
    "cited": "recall6-real recall7-real slide9-strong-convexity slide9-lipschitz",
    "definition": "3.3 3.7 3.9 3.12 3.14 3.15 3.17 3.20 3.23 3.25 3.29 3.30 3.57 3.58 3.64 3.65"
    " exA-filtration recall2-big-O recall2-little-o recall6-definition",
}


def test_all_else_is_proved():
    expected = dict.fromkeys(LABELS, "proved")
    expected |= {label: kind for kind, labels in NOT_PROVED.items() for label in labels.split()}
    expected |= {label: e.status for e in errata() for label in e.labels if label in expected}
    found = {
        label: part.derive().results[label].status
        for part in sections()
        for label in part.labels
        if label in expected
    }
    assert found == expected


@pytest.mark.parametrize(
    ("label", "values", "expected"),
    [
        ("3.22", {"c": 3, "sigma_v": 2, "trace(R_u)": 5, "norm(e(i - 1))": 2}, 128),
        ("3.64", {"c_4": 3}, 384),
        ("3.65", {"m4_u": 3, "m4_v": 2}, 768),
        ("exA-variance", {"trace(R_h)": 7}, 7),
        ("exC-logistic", {"m4_h": 3}, 48),
        ("3.7-nu", {"lambda_min_u": 3}, 6),
        ("3.7-delta", {"lambda_max_u": 3}, 6),
        ("3.14-nu", {"rho": 3}, 3),
        ("3.14-delta", {"rho": 3, "lambda_max_h": 8}, 5),
        ("3.30", {"beta_bar": 3, "sigma_s_bar": 1, "norm(w_o)": 2}, 73),
        ("3.58", {"beta_bar": 1, "sigma_s_bar": 3, "norm(w_o)": 2}, 209),
    ],
)
def test_constants(label, values, expected):
    assert result(label).evaluate(**values) == expected


def test_lms_bounds_hold_on_a_finite_distribution():
    regressors, noises = np.array([[1, 0], [-1, 2], [0, -2]]), np.array([-2, 1, 1])
    R, e = regressors.T @ regressors / 3, np.array([1, 2])
    spreads = np.array([np.linalg.norm(R - np.outer(u, u), 2) for u in regressors])
    s = [2 * (R - np.outer(u, u)) @ e - 2 * u * v for u, v in product(regressors, noises)]
    sizes, error = np.linalg.norm(s, axis=1), {"norm(e(i - 1))": "sqrt(5)"}
    second = {"c": np.mean(spreads**2), "sigma_v": noises.std(), "trace(R_u)": np.trace(R)}
    fourth = {
        "c_4": np.mean(spreads**4),
        "m4_u": np.mean(np.linalg.norm(regressors, axis=1) ** 4),
        "m4_v": np.mean(noises**4),
    }
    assert 1 <= result("3.22").evaluate(**second, **error) / np.mean(sizes**2) < 2
    assert 1 <= result("3.63").evaluate(**fourth, **error) / np.mean(sizes**4) < 16


@pytest.mark.parametrize(("which", "slope"), [("second", "9*c"), ("fourth", "648*c_4")])
def test_another_gain_gives_other_constants(which, slope):
    lemma = noise_lemmas.linear_noise().results[which]
    S = lemma.setting.assuming("s == 3*((R - X)(e) - z)")
    [found] = S.use(lemma, gain=3).coefficients(norm(S.e) ** (2 if which == "second" else 4))
    assert Setting().prove(eq(found, S[slope])).status == "proved"


@pytest.mark.parametrize(
    ("label", "count"),
    [("3.21", 2), ("3.22", 2), ("3.63", 2), ("exA-mean", 1), ("exA-variance", 1)],
)
def test_the_noise_constants_rest_on_independence(label, count):
    assert sum("independent" in str(h) for h in result(label).hypotheses) == count


@pytest.mark.parametrize("example", [lms, logistic])
def test_no_constants_without_independence(example, monkeypatch):
    def no_claim(S, *data, of=None, label=""):
        return S.assume("0 <= 1", label)

    monkeypatch.setattr(Setting, "fresh", no_claim)
    with pytest.raises(InputError, match="expected independence"):
        example.cost(example.model())


@pytest.mark.parametrize("label", ["lemma-3.1", "3.52-remark", "lemma-3.2"])
def test_the_lemmas_assume_only_the_barred_conditions(label):
    on_noise = [str(h) for h in result(label).hypotheses if "past" in str(h) and "E[" in str(h)]
    assert len(on_noise) == 2
    assert all("noise(" in h and "e(k - 1)" not in h for h in on_noise)


def test_derivatives_of_a_quadratic():
    S = Setting()
    a, b, x = S.vector("a"), S.vector("b"), S.vector("x")
    f = function(VECTOR, lambda w: 3 * norm(w - a) ** 2 + dot(a, w) * dot(b, w))
    there = S.differentiate(f)(x)
    S.prove(eq(grad(f)(x), 6 * (x - a) + dot(b, x) * a + dot(a, x) * b), there)
    S.prove(eq(hessian(f)(x), 6 * IDENTITY + outer(a, b) + outer(b, a)), there)
    with pytest.raises(ProofError):
        S.prove(eq(grad(f)(x), 3 * (x - a) + dot(b, x) * a + dot(a, x) * b), there)


def test_derivatives_of_exp_and_log():
    S = Setting()
    x = S.vector("x")
    f, size = function(VECTOR, lambda w: exp(norm(w) ** 2)), exp(norm(x) ** 2)
    curved = size * (2 * IDENTITY + 4 * outer(x, x))
    S.prove(eq(grad(f)(x), 2 * size * x) & eq(hessian(f)(x), curved), S.differentiate(f)(x))
    g, t = function(VECTOR, lambda w: log(1 + norm(w) ** 2)), 1 + norm(x) ** 2
    there = S.differentiate(g)(x)
    S.prove(eq(grad(g)(x), 2 * x / t), there)
    S.prove(eq(laws.curvature(g, x, x), 2 * norm(x) ** 2 * (1 - norm(x) ** 2) / t**2), there)


def test_what_is_not_smooth_is_not_differentiated():
    S = Setting()
    with pytest.raises(ProofError):
        S.differentiate(function(VECTOR, lambda w: log(norm(w) ** 2)))
    for body in (norm, lambda w: abs(dot(S.vector("a"), w))):
        with pytest.raises(InputError, match="only quadratics"):
            S.differentiate(function(VECTOR, body))


def test_a_mean_is_differentiated_only_under_its_conditions():
    S = Setting()
    J, Q, x = S.symbol("J", COST), S.symbol("Q", COST, random=True), S.vector("x", random=True)
    with pytest.raises(Rejected, match="random"):
        laws.differentiation_of_means(Q, Q, S[1], TRIVIAL, x)
    law = laws.differentiation_of_means(J, Q, S[1], TRIVIAL, x)
    *others, is_known = law.statement.args[0].args
    with pytest.raises(ProofError) as failure:
        S.assuming(*others).apply(law)
    assert failure.value.goal is is_known


def test_independence_gives_means_only_of_the_fresh_data():
    S = Setting()
    S.process("w")
    a, b = S.symbol("a", random=True), S.symbol("b", random=True)
    fresh = S.fresh(a)
    S.assume(finite(a) & finite(b))
    assert S.by_independence(fresh, a).statement is eq(S.E(a), E(a))
    with pytest.raises(ProofError):
        S.by_independence(fresh, b)


def test_a_definition_cannot_smuggle_in_a_hypothesis():
    S = Setting("a > 0")
    with pytest.raises(InputError, match="new parameter"):
        S.denote("a**2", 1)
    with pytest.raises(ProofError):
        S.denote("b**2", "-a")
    with pytest.raises(InputError, match="not a fact"):
        S.prove("a < 0", S.notion("a < 0", "negative"))
    with pytest.raises(InputError, match="only assumptions"):
        S.bundle([S.prove("a >= 0")], "both")
