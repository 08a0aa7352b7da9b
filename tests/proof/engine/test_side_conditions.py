import pytest

import sgaproof as sga
from sgaproof.kernel.normal import same
from sgaproof.kernel.syntax import TRIVIAL, coarser, join
from sgaproof.proof.engine import side_conditions
from sgaproof.proof.engine.side_conditions import side_condition

CASES = {
    "known": lambda S: [sga.known(S[t], S.past) for t in ("exp(norm(x(k)))", "norm(s(k))")],
    "cancelled": lambda S: [sga.known(S[f"x(k) + s(k) {op} s(k)"], S.past) for op in "-+"],
    "finite": lambda S: [sga.finite(S[f"norm(x(k) + s(k))**{n}"], S.past) for n in (2, 3)],
    "state": lambda S: [sga.finite(S["x(k)"], G) for G in (S.past, TRIVIAL)],
    "filtration": lambda S: [coarser(S.past, S[f"past(k {op} 1)"]) for op in "+-"],
    "join": lambda S: [
        coarser(*pair) for G in [join(S.past, S["s(k)"])] for pair in ((S.past, G), (G, S.past))
    ],
}


@pytest.mark.parametrize("case", CASES)
def test_the_true_condition_is_proved_and_its_false_twin_is_not(S, scope, case):
    true, false = CASES[case](S)
    assert side_condition(scope, true, []).statement is true
    with pytest.raises(sga.ProofError):
        side_condition(scope, false, [])


@pytest.fixture
def z(S):
    return S.symbol("z", random=True)


def test_a_bound_is_solved_for_the_term_on_the_right_side(S, scope, given, z):
    facts = [given("2*z + 1 <= c"), given("p*z <= 1")]  # the sign of p is not known
    [(bound, fact)] = side_conditions.bounds(scope, z, facts, above=True)
    assert same(bound, S["(c - 1)/2"]) and fact is facts[0]
    assert not list(side_conditions.bounds(scope, z, facts, above=False))


def test_a_term_is_finite_between_two_bounds_and_not_beneath_one(S, scope, given, z):
    low, high = given("0 <= z"), given("z <= norm(s(k))**2")
    side_conditions._by_bounds(scope, z, S.past, [high])
    assert scope.attempt(sga.finite(z, S.past)) is None
    side_conditions._by_bounds(scope, z, S.past, [low, high])
    assert scope.attempt(sga.finite(z, S.past))


def test_a_known_bound_on_a_size_gives_high_moments_and_a_random_one_only_its_own(S, scope, given):
    v = S.vector("v", random=True)

    def moments(bound):
        return [m.statement for m in side_conditions._by_sizes(scope, v, S.past, [given(bound)])]

    assert moments("norm(v) <= norm(x(k))") == [sga.finite(S["norm(v)**8"], S.past)]
    assert moments("norm(v) <= norm(s(k))**2") == [sga.finite(S["norm(v)"], S.past)]
    assert moments("norm(v) <= norm(s(k))**4") == []


def test_a_term_is_finite_if_it_equals_one_that_is(S, scope, given, z):
    found = side_conditions._by_equation(scope, z, S.past, [given("z == norm(s(k))**2")])
    assert found.statement is sga.finite(z, S.past)
    assert side_conditions._by_equation(scope, z, S.past, [given("z == norm(s(k))**4")]) is None
