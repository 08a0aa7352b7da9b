from sgaproof.proof.engine import searching


def test_variances_are_searched_only_with_some_effort(S, scope):
    jensen = S["norm(E[s(k) | past])**2 <= E[norm(s(k))**2 | past]"]
    assert searching.search(scope, jensen, [], 0, effort=0) is None
    assert searching.search(scope, jensen, [], 0, effort=1).statement is jensen


def test_terms_that_were_left_whole_are_put_back(S, given):
    v, fact = S["a + x(k)"], given("norm(a + x(k))**2 <= 1")
    goal = S["norm(a + x(k))**2 <= 2"]
    found = searching._leaving_whole([v], goal, [fact])
    assert found.statement is goal and found.hypotheses == {fact.statement}
    assert searching._leaving_whole([v], S["norm(a + x(k))**2 <= 1/2"], [fact]) is None


def test_groups_are_tried_one_by_one_and_then_together(S, given):
    groups = [[given("p > 0")], [given("q > 0")]]
    assert searching.with_groups(S["q >= 0"], [], groups, 0).hypotheses == {S["q > 0"]}
    assert len(searching.with_groups(S["p + q > 0"], [], groups, 0).hypotheses) == 2
    assert searching.with_groups(S["p > q"], [], groups, 0) is None
