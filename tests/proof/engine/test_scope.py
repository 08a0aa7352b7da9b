import pytest

import sgaproof as sga
from sgaproof.kernel import rules
from sgaproof.proof.engine.scope import Pattern, Scope, calls


def test_a_scope_proves_nothing_by_itself_and_asks_its_prover_once(S):
    asked = []

    def prover(scope, goal, using, effort):
        asked.append(goal)
        raise sga.ProofError(goal)

    scope = Scope(S.index, S, prover)
    assert scope.attempt(S["0 < 1"]) is None and scope.attempt(S["0 < 1"]) is None
    assert asked == [S["0 < 1"]]


def test_a_theorem_rests_only_on_the_hypotheses_that_it_needs(S, scope):
    scope.declare(S["p > 0"])
    scope.declare(S["q > p"])
    assert scope.show(S["2*p >= 0"]).hypotheses == {S["p > 0"]}
    with pytest.raises(sga.ProofError):
        scope.show(S["p > 1"])


def test_a_hypothesis_that_is_not_automatic_must_be_named(S, scope, given):
    fact = given("p > 1")
    assert scope.attempt(S["p > 0"]) is None
    assert scope.attempt(S["p > 0"], [fact])
    assert scope.attempt(S["p > 0"]) is None


def test_a_failure_is_forgotten_when_a_fact_comes(S, scope):
    assert scope.attempt(S["p > 0"]) is None
    scope.declare(S["p > 1"])
    assert scope.attempt(S["p > 0"])


def test_a_branch_leaves_its_parent_as_it_was(S, scope):
    inner = scope.branch()
    inner.declare(S["p > 1"])
    assert inner.attempt(S["p > 0"]) and scope.attempt(S["p > 0"]) is None


def test_without_the_index_nothing_that_was_shown_of_it_remains(S, scope):
    scope.declare(S["p > 1"])
    assert scope.attempt(S["k + 1 > 0"])
    outer = scope.without_index()
    assert outer.attempt(S["p > 0"]) and outer.attempt(S["k + 1 > 0"]) is None


def test_a_quantified_fact_is_taken_only_where_its_condition_holds(S, scope, given):
    law = given(sga.forall(sga.REAL, lambda t: sga.implies(t > 0, t < S["c"])))
    assert scope.instantiate(law, [S["2"]]).statement is S["2 < c"]
    with pytest.raises(sga.ProofError):
        scope.instantiate(law, [S["-2"]])
    with pytest.raises(sga.InputError, match="too many arguments"):
        scope.instantiate(law, [S["2"], S["3"]])


def test_a_reused_theorem_has_its_hypotheses_proved_unless_they_were_admitted(S, scope):
    lemma = rules.assume(S["t > 0"])
    assert not scope.reuse(lemma, {S.t: S["p**2 + 1"]}).hypotheses
    assert scope.reuse(lemma, {S.t: S.p}, admitted=lemma.hypotheses).hypotheses == {S["p > 0"]}
    with pytest.raises(sga.ProofError):
        scope.reuse(lemma, {S.t: S.p})


def test_facts_are_taken_at_the_calls_in_range(S, scope):
    def means(term):
        return [fact.statement for fact in scope.about([S[term]], ["eq"])]

    assert S["E[s(k + 2) | past(k + 2)] == 0"] in means("s(k + 2)")
    assert means("s(k - 1)") == means("a")


def test_an_unused_name_avoids_the_hypotheses_and_the_terms(S, scope):
    scope.declare(S["t > 0"])
    assert scope.unused(sga.REAL, False, S["u"]).name == "v"


@pytest.fixture
def pattern(S, given):
    S.cost("f")
    S.symbol("u", (sga.INT, sga.REAL))
    return lambda formula: Pattern.of(given(formula))


def test_a_call_gives_the_value_of_the_variable(S, pattern):
    positive = pattern(S.for_all("y", "f(y) > 0"))
    assert positive.kinds == {"lt"}
    assert positive.matches(S["f(a + x(k))"]) == [(S["a + x(k)"],)]
    assert positive.matches(S["grad(f)(a)"]) == []


def test_a_shifted_index_is_solved_for(S, pattern):
    shifted = pattern(sga.forall(sga.INT, lambda j: S.u(j + 1) > 0))
    assert shifted.matches(S["u(k + 1)"]) == [(S.index,)]
    assert pattern(sga.forall(sga.INT, lambda j: S.u(2 * j) > 0)).matches(S["u(k)"]) == []


def test_a_fact_for_constants_does_not_match_a_random_point(S, pattern):
    positive = pattern(sga.forall(sga.VECTOR, lambda y: S.f(y) > 0))
    assert positive.matches(S["f(a)"]) and not positive.matches(S["f(x(k))"])


@pytest.mark.parametrize("names, formula", [("y z", "f(y) <= f(z)"), ("y", "f(2*y) > 0")])
def test_there_is_no_pattern_unless_one_call_has_each_variable_whole(S, pattern, names, formula):
    assert pattern(S.for_all(names, formula)) is None


def test_a_call_at_a_bound_variable_is_not_in_play(S, pattern):
    assert list(calls(S.for_all("y", "f(y) >= f(a)"))) == [S["f(a)"]]
