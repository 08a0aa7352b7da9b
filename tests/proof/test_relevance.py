"""Hypotheses that have nothing to do with a step do not reach its search."""

import pytest

import sgaproof as sga
from sgaproof.proof.engine import budget

UNRELATED = {
    "numbers": "0 < other_a# <= other_b#**2",
    "vectors": "dot(other_u#, other_v#) <= norm(other_u#)**2/2",
    "a shared constant": "norm(other_u# - other_v#)**2 <= L",
    "for all": "for all y: dot(other_u#, y) <= norm(y)**2 + other_a#",
    "over time": "0 <= other_s#(k) <= 1/(k + 1)",
}


def crowded(hypothesis, count):
    S = sga.Setting("0 < mu <= L", "0 < gamma <= 1/L", step="gamma")
    for number in range(count):
        S.vector(f"other_u{number}"), S.vector(f"other_v{number}")
        S.symbol(f"other_s{number}", (sga.INT, sga.REAL))
        text = hypothesis.replace("#", str(number))
        S.assume(S.for_all("y", text[11:]) if text.startswith("for all") else text)
    return S


def sgd(S):
    f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="z")
    S.gradient_estimate("g", of=f, variance="sigma**2")
    S.update(S.process("x"), "x(k) - gamma*g(k, x(k))")
    S.sequence("r", "norm(x(k) - z)**2")
    step = S.prove("E[r(k + 1) | past] <= (1 - gamma*mu)*r(k) + gamma**2*sigma**2")
    return S.unroll(S.average(step))


@pytest.mark.parametrize("kind", UNRELATED)
def test_a_proof_is_the_same_among_unrelated_hypotheses(kind, monkeypatch):
    S, search, others = crowded(UNRELATED[kind], 20), budget.search, []

    def counting(facts, goal, effort):
        others.append(sum(any("other" in x.name for x in fact.variables) for fact in facts))
        return search(facts, goal, effort)

    monkeypatch.setattr(budget, "search", counting)
    theorem = sgd(S)
    assert theorem.rhs is S["(1 - gamma*mu)**k*E[r(0)] + gamma*sigma**2/mu"]
    assert "other" not in str(theorem.hypotheses)
    assert max(others) <= (kind == "a shared constant")


def test_one_of_many_hypotheses_may_still_give_a_sign():
    S = crowded("norm(other_u# - other_v#) <= B + #", 12)
    assert S.prove("B >= 0").hypotheses == [S["norm(other_u0 - other_v0) <= B + 0"]]


def test_an_impossible_condition_implies_anything():
    assert sga.Setting("a > 0").prove("a < 0 implies b > 7").statement.op == "implies"


def test_a_claim_is_refuted_among_unrelated_hypotheses():
    S = crowded(UNRELATED["vectors"], 20)
    with pytest.raises(sga.ProofError) as caught:
        S.prove("gamma*mu <= 1/2")
    instance, _ = caught.value.refutation
    assert len(instance.hypotheses) == 22 and all(instance.hypotheses)
