from sgaproof.proof.engine import hypotheses


def statements(facts):
    return [fact.statement for fact in facts]


def test_the_given_results_come_first_and_unrelated_hypotheses_stay_out(S, scope, given):
    S.assume("sigma < c")
    S.assume("p < q")
    found = statements(hypotheses.in_play(scope, S["norm(s(k)) <= 1"], [given("t < 0")], []))
    assert found[0] is S["t < 0"] and S["p < q"] not in found
    assert {S["E[s(k) | past] == 0"], S["sigma < c"]} <= {*found}


def test_a_condition_of_the_goal_bears_on_it_whatever_its_symbols(S, scope, given):
    facts = [given("p < q")]
    assert hypotheses.related(scope, facts, S["t < 0"]) == []
    scope.suppose(S["q < p"])
    assert hypotheses.related(scope, facts, S["t < 0"]) == facts


def test_what_the_user_chose_is_never_set_aside(S, scope, given):
    facts = [given(f"abs(p{n}) <= L") for n in range(7)]
    central, aside = hypotheses.set_aside(scope, facts, S["norm(a) <= L"], facts[0])
    assert central == facts[:1] and aside == [[fact] for fact in facts[1:]]
