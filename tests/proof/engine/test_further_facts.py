import pytest

from sgaproof.proof.engine import further_facts


def test_a_gap_lies_between_integers_and_not_between_reals(S, scope):
    S.integer("N")
    gaps = further_facts.gaps(scope, S["N >= 1"], [])
    assert S["N - 1 <= 0 or 1 <= N - 1"] in [gap.statement for gap in gaps]
    assert not any(gap.hypotheses for gap in gaps)
    assert further_facts.gaps(scope, S["p >= 1"], []) == []


def test_values_are_equal_only_where_the_arguments_are(S, scope, given):
    goal = S["exp(p) <= exp(q)"]
    [equal] = further_facts.congruences(scope, goal, [given("p - q == 0")])
    assert set(equal.statement.args) == set(goal.args)
    assert further_facts.congruences(scope, goal, [given("p <= q")]) == []


@pytest.mark.parametrize("goal, holds", [("exp(p) > 0", True), ("exp(p) > 1", False)])
def test_what_the_setting_offers_is_tried(S, scope, goal, holds):
    assert scope.attempt(S[goal]) is None
    assert bool(further_facts.prove(scope, S[goal], [])) is holds
