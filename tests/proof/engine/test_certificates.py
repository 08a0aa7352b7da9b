import pytest

import sgaproof as sga
from sgaproof.proof.engine import budget
from sgaproof.proof.engine.certificates import (
    by_certificate,
    certified,
    combine,
    nonnegative,
    squared,
)


def test_a_certified_goal_rests_only_on_the_facts_that_were_used(S, given):
    facts = [given("0 < p"), given("p < 1"), given("q < 0")]
    assert certified(S["p**2 < p"], facts, 1).hypotheses == {S["0 < p"], S["p < 1"]}
    assert certified(S["p**2 < p"], facts[1:], 1) is None


def test_a_goal_that_is_not_arithmetic_gets_a_hint(S):
    with pytest.raises(sga.ProofError, match="no hypothesis or result says so"):
        by_certificate(sga.independent(S["s(k)"], S["x(k)"], S.past), [], 0)


def test_bounds_are_added_with_no_search(S, given, monkeypatch):
    monkeypatch.delattr(budget, "search")
    uses = [(given("0 <= c"), given("p <= q")), (None, given("c*q < t"))]
    assert combine(S["c*p < t"], uses).statement is S["c*p < t"]
    with pytest.raises(sga.Rejected):
        combine(S["2*c*p < t"], uses)


def test_an_equation_may_be_multiplied_by_a_term_of_any_sign(S, given):
    assert combine(S["c*p == c*q"], [(S.c, given("p == q"))]).hypotheses == {S["p == q"]}
    with pytest.raises(sga.Rejected):
        combine(S["c*p == q"], [(S.c, given("p == q"))])


def test_a_sign_is_shown_product_by_product_or_else_by_search(S, scope):
    scope.declare(S["p > 0"])
    assert nonnegative(scope, S["p*q**2 + 3*p**3"]).hypotheses == {S["p > 0"]}
    assert not nonnegative(scope, S["q**2 - 2*q + 1"]).hypotheses
    with pytest.raises(sga.ProofError):
        nonnegative(scope, S["p*q"])


def test_both_sides_are_squared_only_if_the_lesser_is_not_negative(S, scope, given):
    facts = [given("p <= q"), given("0 <= p")]
    assert squared(scope, S.p, S.q, facts).statement is S["p**2 <= q**2"]
    with pytest.raises(sga.ProofError):
        squared(scope, S["t"], S.q, [given("t <= q")])
