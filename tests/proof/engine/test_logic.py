import pytest

import sgaproof as sga
from sgaproof.kernel.syntax import always
from sgaproof.proof.engine import logic


def test_a_goal_follows_by_its_form_or_is_rejected(S, given):
    strict = given("p < q")
    assert logic.follows(S["p <= q"], strict).hypotheses == {strict.statement}
    with pytest.raises(sga.Rejected):
        logic.follows(S["q <= p"], strict)


def test_conjuncts_are_split_to_any_depth_and_a_disjunction_is_not(S, given):
    parts = logic.conjuncts(given("0 < p < 1 and (q < 0 or q > 1)"))
    assert [part.statement for part in parts] == [S["0 < p"], S["p < 1"], S["q < 0 or q > 1"]]


def test_a_random_hypothesis_is_supposed_almost_surely(S, given):
    fixed, random = given("p > 0"), given("norm(s(k)) <= 1")
    assert logic.suppose(fixed, fixed.statement).statement.args[0] is fixed.statement
    supposed = logic.suppose(random, random.statement)
    assert supposed.statement.args[0] is always(random.statement) and not supposed.hypotheses


def test_only_the_outermost_occurrence_is_replaced(S):
    swaps = {S["p + q"]: S["t"], S["p"]: S["q"]}
    assert logic.replace(S["(p + q)*p"], swaps) is S["t*q"]


def test_an_occurrence_may_be_written_another_way(S):
    assert logic.occurrences(S["p + q"], S["exp(q + p) + exp(p - q)"]) == [S["q + p"]]


def test_a_term_at_another_index_has_tidy_indices(S):
    assert logic.at(S["x(k + 1)"], S.index, S.index - 1) is S["x(k)"]


def test_rewriting_rests_only_on_the_equations_that_apply(S, given):
    bound, used, unused = given("exp(p) <= 1"), given("p == 2*q"), given("t == 0")
    rewritten = logic.rewrite(bound, [used, unused])
    assert rewritten.statement is S["exp(2*q) <= 1"]
    assert rewritten.hypotheses == {bound.statement, used.statement}


def test_the_way_back_takes_only_a_proof_of_the_rewritten_goal(S, given):
    goal, back = logic.rewrite_goal(S["exp(p) <= 1"], [given("p == 2*q")])
    assert back(given(goal)).statement is S["exp(p) <= 1"]
    with pytest.raises(sga.Rejected):
        back(given("exp(q) <= 1"))


def test_equations_are_reversed_chained_and_mapped(S, given):
    first, second = given("p == q"), given("q == t")
    assert logic.reverse(first).statement is S["q == p"]
    assert logic.transitive(first, second).statement is S["p == t"]
    assert logic.both_sides(sga.exp, first).statement is S["exp(p) == exp(q)"]
    assert logic.rewritten(S["p**2"], [first]).statement is S["p**2 == q**2"]
    with pytest.raises(sga.Rejected):
        logic.transitive(second, first)
