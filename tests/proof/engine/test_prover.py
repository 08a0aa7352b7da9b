import pytest

import sgaproof as sga
from sgaproof.proof.engine import prover

TRUE_AND_FALSE = [
    ("p**2 >= 0 and 1 > 0", "p**2 >= 0 and p > 0"),
    ("p > 1 implies p**2 > 1", "p > 0 implies p**2 > 1"),
    ("for all t: t**2 + 1 > t", "for all t: t**2 >= t"),
    ("p/p == 1 or p == 0", "p/p == 1 or p == 1"),
    ("norm(x(k + 1) - s(k)) == norm(x(k))", "norm(x(k + 1)) == norm(x(k))"),
    ("E[x(k + 1) | past] == x(k)", "E[x(k + 1) | past] == 0"),
    ("finite(norm(x(k + 1))**2, past)", "finite(norm(x(k + 1))**4, past)"),
    ("k > 0 implies k >= 1", "k > 0 implies k >= 2"),
]


@pytest.mark.parametrize("true, false", TRUE_AND_FALSE)
def test_a_goal_of_each_form_is_proved_and_its_false_twin_is_not(S, scope, true, false):
    S.update(S.x, "x(k) + s(k)")
    theorem = prover.establish(scope, S[true], [], 2)
    assert theorem.statement is S[true] and theorem.hypotheses <= scope.declared.keys()
    with pytest.raises(sga.ProofError):
        prover.establish(scope, S[false], [], 2)


def test_the_fifth_stage_takes_the_greatest_effort(S, scope):
    with pytest.raises(sga.ProofError):
        prover.establish(scope, S["1 + p <= exp(p)"], [], 1)
    assert prover.establish(scope, S["1 + p <= exp(p)"], [], 2)


def test_a_fact_on_the_index_serves_at_every_index_in_its_range(S, scope):
    u = S.symbol("u", (sga.INT, sga.REAL))
    fact = S.assume("u(k) > 0", automatic=False).proof

    def from_on(first):
        return sga.forall(sga.INT, lambda j: sga.implies(j >= first, u(j) >= 0))

    assert scope.attempt(from_on(1), [fact]) and scope.attempt(from_on(-1), [fact]) is None
