"""Weights, rates and ceilings are found as formulas, and are held against exact numbers."""

from fractions import Fraction
from itertools import product

import pytest
from derivation_files import run
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import sgaproof as sga
from sgaproof.search.solvers.simplex import Tableau
from sgaproof.semantics.exact import Evaluation


def at(S, term, **values):
    return Evaluation({S[name]: Fraction(v) for name, v in values.items()}).value(term)


def strongly_convex(*hypotheses):
    S = sga.Setting("0 < mu <= L", "gamma > 0", *hypotheses, step="gamma")
    f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
    return S, f, S.process("x")


def test_loopless_svrg_contracts_on_two_summands():
    names = run("loopless_svrg_weights")
    S, found = names["S"], names["found"]
    eta, p = Fraction(1, 13), Fraction(1, 10)
    values = {"mu": 2, "L": 3, "p": p, "eta": eta}
    weight, rate = (at(S, term, **values) for term in (found.weights[1], found.rate))
    assert at(S, found.ceiling, **values) > eta and rate < 1

    def potential(x, w):  # the summands are x**2/2 and 3*x**2/2
        return x**2 + weight * 5 * w**2

    for x, w in product(range(-4, 5), repeat=2):
        moves = [x - eta * (a * x - a * w + 2 * w) for a in (1, 3)]
        mean = sum(p * potential(y, x) + (1 - p) * potential(y, w) for y in moves) / 2
        assert mean <= rate * potential(x, w)


def test_the_heavy_ball_contracts_on_a_parabola():
    names = run("heavy_ball_weights")
    S, found = names["S"], names["found"]
    gamma, theta = Fraction(2, 5), Fraction(1, 2)
    values = {"mu": 1, "L": 1, "theta": theta, "gamma": gamma, "sigma": 1}
    weight, rate = (at(S, term, **values) for term in (found.weights[1], found.rate))
    assert at(S, found.ceiling, **values) > gamma and rate < 1
    forcing = at(S, found.step.rhs.args[1], **values)

    def potential(x, before):
        return (2 * x - before) ** 2 + weight * before**2 / 2

    for x, before in product(range(-4, 5), repeat=2):
        moves = [x - gamma * (x + s) + theta * (x - before) for s in (-1, 1)]
        assert sum(potential(y, x) for y in moves) / 2 <= rate * potential(x, before) + forcing


def test_one_term_gives_the_usual_bound_for_sgd():
    S, f, x = strongly_convex()
    S.gradient_estimate("g", of=f, variance="sigma**2")
    S.update(x, "x(k) - gamma*g(k, x(k))")
    facts = [S.convexity(f, "x_star", "x(k)"), S.gradient_bound(f, "x(k)")]
    found = S.lyapunov(["norm(x(k) - x_star)**2"], facts, label="sgd")
    assert (str(found.rate), str(found.ceiling)) == ("1 - gamma*mu", "1/L")
    assert S.results["sgd-bound"].status == "proved"


def test_a_learnt_shift_removes_the_noise_of_a_compressor():
    S, _, x = strongly_convex("omega >= 0")
    S.compressor("Q", variance="omega")
    h = S.process("h")
    S.update(x, "x(k) - gamma*(h(k) + Q(k, grad(f)(x(k)) - h(k)))")
    S.update(h, "h(k) + Q(k, grad(f)(x(k)) - h(k))/(1 + omega)")
    found = S.lyapunov(["norm(x(k) - x_star)**2", "norm(h(k))**2"])
    assert found.bound.status == "proved" and found.bound.rhs.op == "mul"  # no floor


def test_no_weights_are_found_for_ascent():
    S, _, x = strongly_convex()
    S.update(x, "x(k) + gamma*grad(f)(x(k))")
    with pytest.raises(sga.ProofError, match="no weights were found"):
        S.lyapunov(["norm(x(k) - x_star)**2"])


@pytest.mark.parametrize("terms", [[], "norm(x(k))**2", ["x(k)"]])
def test_terms_must_be_a_list_of_scalars(terms):
    with pytest.raises(sga.InputError, match="list of scalar terms"):
        strongly_convex()[0].lyapunov(terms)


entries = st.lists(st.integers(-3, 3), min_size=5, max_size=5)


@settings(max_examples=60)
@given(
    st.lists(entries, min_size=3, max_size=3), st.lists(st.integers(-3, 3), min_size=2, max_size=2)
)
def test_the_simplex_method_agrees_with_highs(rows, right):
    import highspy

    *rows, objective = rows
    rows, right = [*rows, [1] * 5], [*right, 4]
    model = highspy.Highs()
    model.silent()
    x = [model.addVariable() for _ in objective]
    for row, value in zip(rows, right, strict=True):
        model.addRow(value, value, 5, list(range(5)), row)
    model.maximize(sum(c * v for c, v in zip(objective, x, strict=True)))
    columns = [{i: fmpq(row[j]) for i, row in enumerate(rows)} for j in range(5)]
    tableau = Tableau(columns, dict(enumerate(map(fmpq, right))))
    assert tableau.feasible == (model.getModelStatus() == highspy.HighsModelStatus.kOptimal)
    if tableau.feasible:
        assert tableau.maximise(dict(enumerate(map(fmpq, objective))))
        best = sum(objective[j] * value for j, value in tableau.vertex().items())
        assert float(best) == pytest.approx(model.getObjectiveValue(), abs=1e-7)
