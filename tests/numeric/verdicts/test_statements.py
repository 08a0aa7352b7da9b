"""A statement is read as a bound on a moment, whoever proved it and whatever its names."""

import numpy as np
import pytest

import sgaproof as sga
from sgaproof import numeric
from sgaproof.numeric.verdicts.valuation import EARLIER, LOWER, read


def admitted(statement, *hypotheses):
    S = sga.Setting("0 < eta < 2/a", "a > 0", *hypotheses, step="eta")
    S.update(S.process("z"), "(1 - eta*a)*z(k)")
    return S.admit(statement, "mine")


@pytest.mark.parametrize(
    ("statement", "kind", "order", "closed"),
    [
        ("E[norm(z(k))**2] <= a**k*E[norm(z(0))**2]", "curve", 2, True),
        ("E[norm(z(k + 1))**2] <= a*E[norm(z(k))**2] + 1", "step", 2, True),
        ("E[norm(z(k + 1))**2 | past] <= a*norm(z(k))**2", "step", 2, True),
        ("E[norm(z(k + 1))**4] <= E[norm(z(k))**4] + E[norm(z(k))**2]", "step", 4, False),
        ("E[norm(z(k + 1))**2] <= E[norm(z(k))**2] + E[norm(z(k))]", "step", 2, False),
        ("E[norm(z(k))**2] <= E[norm(z(k))**4]", "curve", 2, False),
    ],
)
def test_the_form_of_a_statement_is_read(statement, kind, order, closed):
    result = admitted(statement)
    (claim,) = read(result)
    assert (claim.kind, claim.order, claim.is_closed) == (kind, order, closed)
    assert claim.quantity is result.setting[f"norm(z(k))**{order}"]
    assert claim.conditional == ("past" in statement)
    assert (EARLIER in claim.bound.variables) == (kind == "step")
    assert (LOWER in claim.bound.variables) == (order == 4)


@pytest.mark.parametrize("statement", ["eta*a < 2", "norm(z(k)) <= 1", "1 <= E[norm(z(k))**2]"])
def test_other_statements_bound_no_moment(statement):
    assert read(admitted(statement)) == []


def test_limits_rates_and_conjunctions_of_the_lectures():
    def forms(label):
        return [(claim.kind, claim.order) for claim in read(sga.result(label))]

    assert forms("3.90") == [("limit", 4)]
    assert forms("3.111") == forms("sharper-c") == [("rate", 2)]
    assert forms("3.80") == [("step", 2), ("step", 4)]
    assert forms("sharper-c-critical") == forms("sharper-c-slow") == []


class Curvature(numeric.Constants):
    table = bounds_of = default_step = contraction = None  # `bounds` needs none of them

    def parameters(self, result):
        return {"a": 2}

    def sizes(self):
        return 0, 2, 2


@pytest.mark.parametrize(
    ("statement", "mu", "status", "words"),
    [
        ("E[norm(z(k + 1))**2 | past] <= (1 - eta*a)**2*norm(z(k))**2", 0.1, "confirmed", ""),
        ("E[norm(z(k + 1))**2] <= (1 - eta*a)**3*E[norm(z(k))**2]", 0.1, "violated", ""),
        ("E[norm(z(k))**2] <= (1 - eta*a)**(2*k)*E[norm(z(0))**2]", 0.1, "confirmed", ""),
        ("E[norm(z(k))**2] <= (1 - eta*a)**(2*k + 1)*E[norm(z(0))**2]", 0.1, "violated", ""),
        ("E[norm(z(k))**2] <= 0", 1, "not_applicable", "fail the hypothesis eta < 2/a"),
        ("E[norm(z(k))**2] <= b", 0.1, "not_applicable", "a value is needed for b"),
        ("eta*a < 2", 0.1, "not_applicable", "bounds no moment"),
    ],
)
def test_any_result_can_be_held_against_a_models_constants(statement, mu, status, words):
    model, result = sga.Quadratic(H=2, w_o=3, sigma_s=0), admitted(statement, "b > 0")
    (found,) = sga.compare(model, mu, Curvature(model, mu, 10).bounds(result), runs=1, steps=10)
    assert found.status == status and words in found.reason
    assert status != "confirmed" or found.slack == pytest.approx(1)


def test_a_recursion_that_is_not_linear_is_not_unrolled():
    result = admitted("E[norm(z(k + 1))**2] <= sqrt(E[norm(z(k))**2])")
    with np.errstate(all="ignore"):
        bound = Curvature(sga.Quadratic(2, 3), 0.1, 10).along_the_run("mine", result)
    assert bound.outside == "the recursion is not linear"
