import pytest

import sgaproof as sga
from sgaproof.kernel.normal import same
from sgaproof.proof.engine import gathering
from sgaproof.proof.engine.gathering import is_definition, recurrence, unfold


def test_an_update_is_unfolded_at_the_next_index_alone(S, scope, given):
    update = S.update(S.x, "x(k) + s(k)")
    goal = S["norm(x(k + 1)) <= norm(x(k + 2))"]
    unfolded, fold, _ = unfold(scope, goal, [])
    assert unfolded is S["norm(x(k) + s(k)) <= norm(x(k + 2))"]
    proof = fold(given(unfolded))
    assert proof.statement is goal and update.proof.hypotheses <= proof.hypotheses


@pytest.mark.parametrize("order", ["xv", "vx"])
def test_an_update_may_use_the_next_value_of_another(S, scope, order):
    S.process("v")
    for name in order:
        S.update(S[name], {"x": "x(k) + v(k + 1)", "v": "v(k)/2"}[name])
    assert unfold(scope, S["x(k + 1) == a"], [])[0] is S["x(k) + v(k)/2 == a"]


def test_only_an_equation_that_gives_a_value_is_unfolded(S, scope, given):
    assert is_definition(S["p == 2*q"]) and is_definition(S["x(k) == a"])
    assert not any(is_definition(S[text]) for text in ("p == p*q", "2*p == q", "p <= q"))
    using = [given("p == 2*q"), given("2*t == q")]
    assert unfold(scope, S["p < t"], using)[0] is S["2*q < t"]


def test_a_power_is_tied_to_its_predecessor_if_that_is_in_play_and_in_range(S, scope):
    def laws(term, *others):
        return [law.statement for law in recurrence(scope, S[term], [S[t] for t in others])]

    assert same(laws("p**(k + 1)", "p**k")[-1], S["p**(k + 1) == p*p**k"])
    assert laws("p**(k + 1)") == []
    assert len(laws("p**k", "p**(k - 1)")) == 1  # only p**0 == 1, since k may be 0


def test_a_mean_is_split_on_a_coin():
    S = sga.Setting("0 < p < 1")
    S.coin("xi", "p")
    unfolded, _, _ = unfold(S._scope, S["E[exp(xi(k)) | past] > 0"], [])
    assert "exp(1)" in str(unfolded) and "exp(xi(k))" not in str(unfolded)


def statements(facts):
    return [fact.statement for fact in facts]


def test_the_given_results_come_first_and_unrelated_hypotheses_stay_out(S, scope, given):
    S.assume("sigma < c")
    S.assume("p < q")
    found = statements(gathering.in_play(scope, S["norm(s(k)) <= 1"], [given("t < 0")], []))
    assert found[0] is S["t < 0"] and S["p < q"] not in found
    assert {S["E[s(k) | past] == 0"], S["sigma < c"]} <= {*found}


def test_a_condition_of_the_goal_bears_on_it_whatever_its_symbols(S, scope, given):
    facts = [given("p < q")]
    assert gathering.related(scope, facts, S["t < 0"]) == []
    scope.suppose(S["q < p"])
    assert gathering.related(scope, facts, S["t < 0"]) == facts


def test_what_the_user_chose_is_never_set_aside(S, scope, given):
    facts = [given(f"abs(p{n}) <= L") for n in range(7)]
    central, aside = gathering.set_aside(scope, facts, S["norm(a) <= L"], facts[0])
    assert central == facts[:1] and aside == [[fact] for fact in facts[1:]]
