import pytest

from sgaproof.proof.engine import searching


def test_variances_are_searched_only_with_some_effort(S, scope):
    jensen = S["norm(E[s(k) | past])**2 <= E[norm(s(k))**2 | past]"]
    assert searching.search(scope, jensen, [], 0, effort=0) is None
    assert searching.search(scope, jensen, [], 0, effort=1).statement is jensen


def test_terms_that_were_left_whole_are_put_back(S, given):
    v, fact = S["a + x(k)"], given("norm(a + x(k))**2 <= 1")
    goal = S["norm(a + x(k))**2 <= 2"]
    found = searching.leaving_whole([v], goal, [fact])
    assert found.statement is goal and found.hypotheses == {fact.statement}
    assert searching.leaving_whole([v], S["norm(a + x(k))**2 <= 1/2"], [fact]) is None


def test_groups_are_tried_one_by_one_and_then_together(S, given):
    groups = [[given("p > 0")], [given("q > 0")]]
    assert searching.with_groups(S["q >= 0"], [], groups, 0).hypotheses == {S["q > 0"]}
    assert len(searching.with_groups(S["p + q > 0"], [], groups, 0).hypotheses) == 2
    assert searching.with_groups(S["p > q"], [], groups, 0) is None


def test_a_gap_lies_between_integers_and_not_between_reals(S, scope):
    S.integer("N")
    gaps = searching.gaps(scope, S["N >= 1"], [])
    assert S["N - 1 <= 0 or 1 <= N - 1"] in [gap.statement for gap in gaps]
    assert not any(gap.hypotheses for gap in gaps)
    assert searching.gaps(scope, S["p >= 1"], []) == []


def test_values_are_equal_only_where_the_arguments_are(S, scope, given):
    goal = S["exp(p) <= exp(q)"]
    [equal] = searching.congruences(scope, goal, [given("p - q == 0")])
    assert set(equal.statement.args) == set(goal.args)
    assert searching.congruences(scope, goal, [given("p <= q")]) == []


@pytest.mark.parametrize("goal, holds", [("exp(p) > 0", True), ("exp(p) > 1", False)])
def test_what_the_setting_offers_is_tried(S, scope, goal, holds):
    assert scope.attempt(S[goal]) is None
    assert bool(searching.with_further_facts(scope, S[goal], [])) is holds


SQUARES = "E[norm(s(k))**2 | past] + {}*E[norm(t(k))**2 | past]"


@pytest.mark.parametrize("weight, holds", [(9, True), (8, False)])
def test_youngs_inequality_is_found_with_any_weight_that_is_true(S, scope, weight, holds):
    S.noise("t", variance="1")
    goal = S["6*E[dot(s(k), t(k)) | past] <= " + SQUARES.format(weight)]
    found = searching.by_covariances(scope, goal, [])
    assert (found is not None and found.statement is goal) is holds


def test_nothing_is_proved_of_a_vector_that_may_have_no_variance(S, scope):
    S.symbol("t", S.s.sort, random=True)
    goal = S["6*E[dot(s(k), t(k)) | past] <= " + SQUARES.format(9)]
    assert searching.by_covariances(scope, goal, []) is None


def test_means_given_two_sigma_fields_are_left_alone(S, scope):
    assert (
        searching.by_covariances(scope, S["0 <= E[norm(s(k))**2] + E[norm(s(k))**2 | past]"], [])
        is None
    )
