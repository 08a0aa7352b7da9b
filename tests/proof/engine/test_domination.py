import pytest

import sgaproof as sga
from sgaproof.kernel.normal import same
from sgaproof.proof.engine import domination


@pytest.fixture
def z(S):
    return S.symbol("z", random=True)


def test_a_bound_is_solved_for_the_term_on_the_right_side(S, scope, given, z):
    facts = [given("2*z + 1 <= c"), given("p*z <= 1")]  # the sign of p is not known
    [(bound, fact)] = domination.bounds(scope, z, facts, above=True)
    assert same(bound, S["(c - 1)/2"]) and fact is facts[0]
    assert not list(domination.bounds(scope, z, facts, above=False))


def test_a_term_is_finite_between_two_bounds_and_not_beneath_one(S, scope, given, z):
    low, high = given("0 <= z"), given("z <= norm(s(k))**2")
    domination.by_bounds(scope, z, S.past, [high])
    assert scope.attempt(sga.finite(z, S.past)) is None
    domination.by_bounds(scope, z, S.past, [low, high])
    assert scope.attempt(sga.finite(z, S.past))


def test_a_known_bound_on_a_size_gives_high_moments_and_a_random_one_only_its_own(S, scope, given):
    v = S.vector("v", random=True)

    def moments(bound):
        return [m.statement for m in domination.by_sizes(scope, v, S.past, [given(bound)])]

    assert moments("norm(v) <= norm(x(k))") == [sga.finite(S["norm(v)**8"], S.past)]
    assert moments("norm(v) <= norm(s(k))**2") == [sga.finite(S["norm(v)"], S.past)]
    assert moments("norm(v) <= norm(s(k))**4") == []


def test_a_term_is_finite_if_it_equals_one_that_is(S, scope, given, z):
    found = domination.by_equation(scope, z, S.past, [given("z == norm(s(k))**2")])
    assert found.statement is sga.finite(z, S.past)
    assert domination.by_equation(scope, z, S.past, [given("z == norm(s(k))**4")]) is None
