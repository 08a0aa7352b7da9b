import pytest

import sgaproof as sga
from sgaproof.proof.engine import budget
from sgaproof.proof.engine.combinations import combine, nonnegative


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
