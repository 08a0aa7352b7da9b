import pytest

import sgaproof as sga
from sgaproof.proof.engine.patterns import Pattern, calls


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
