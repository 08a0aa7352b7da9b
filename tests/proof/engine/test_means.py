from sgaproof.kernel.normal import same
from sgaproof.proof.engine import means
from sgaproof.proof.engine.certificates import certified


def test_a_given_bound_is_averaged_and_a_hypothesis_is_not(S, scope, given):
    goal, facts = S["E[norm(s(k))**2 | past] <= c"], [given("norm(s(k))**2 + p**2 <= c")]
    assert certified(goal, means.consequences(scope, goal, facts, chosen=1), 0)
    assert not certified(goal, means.consequences(scope, goal, facts, chosen=0), 0)


def test_a_goal_without_means_has_no_consequences(S, scope, given):
    assert means.consequences(scope, S["p < q"], [given("norm(s(k)) <= p")], chosen=1) == []


def test_known_means_are_put_in(S, scope, given):
    mean = S["E[s(k) | past]"]
    assert means.value_of(scope, mean, [given("E[s(k) | past] == a")]) is S.a
    assert means.value_of(scope, mean, []) is mean


def test_a_variance_is_multiplied_out(S, scope):
    [fact] = means.variance(scope, S["s(k)"], S.past)
    assert same(fact.statement, S["0 <= E[norm(s(k))**2 | past] - norm(E[s(k) | past])**2"])


def test_the_variances_give_jensens_inequality_and_not_its_converse(S, scope):
    small, large = S["norm(E[s(k) | past])**2"], S["E[norm(s(k))**2 | past]"]
    facts = means.variances(scope, small <= large, [])
    assert certified(small <= large, facts, 0) and not certified(large <= small, facts, 1)
