import pytest

import sgaproof as sga
from sgaproof.proof.engine.certificates import by_certificate, certified


def test_a_certified_goal_rests_only_on_the_facts_that_were_used(S, given):
    facts = [given("0 < p"), given("p < 1"), given("q < 0")]
    assert certified(S["p**2 < p"], facts, 1).hypotheses == {S["0 < p"], S["p < 1"]}
    assert certified(S["p**2 < p"], facts[1:], 1) is None


def test_a_goal_that_is_not_arithmetic_gets_a_hint(S):
    with pytest.raises(sga.ProofError, match="no hypothesis or result says so"):
        by_certificate(sga.independent(S["s(k)"], S["x(k)"], S.past), [], 0)
