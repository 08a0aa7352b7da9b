import pytest

import sgaproof as sga
from sgaproof.kernel.normal import same
from sgaproof.kernel.syntax import TRIVIAL, coarser, join
from sgaproof.proof.engine.integrability import sizes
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
    [(bound, fact)] = sizes.bounds(scope, z, facts, above=True)
    assert same(bound, S["(c - 1)/2"]) and fact is facts[0]
    assert not list(sizes.bounds(scope, z, facts, above=False))


def test_a_term_is_finite_between_two_bounds_and_not_beneath_one(S, scope, given, z):
    high = given("z <= norm(s(k))**2")
    assert scope.attempt(sga.finite(z, S.past), [high]) is None
    assert scope.attempt(sga.finite(z, S.past), [given("0 <= z"), high])


@pytest.mark.parametrize(
    ("bound", "order", "exists"),
    [("norm(x(k))", 8, True), ("norm(s(k))**2", 1, True), ("norm(s(k))**2", 2, False)],
)
def test_a_bound_on_a_size_passes_on_its_own_moments(S, scope, given, bound, order, exists):
    goal = sga.finite(sga.norm(S.vector("v", random=True)) ** order, S.past)
    assert bool(scope.attempt(goal, [given(f"norm(v) <= {bound}")])) == exists


def test_a_term_is_finite_if_it_equals_one_that_is(S, scope, given, z):
    assert not scope.attempt(sga.finite(z, S.past), [given("z == norm(s(k))**4")])
    assert scope.attempt(sga.finite(z, S.past), [given("z == norm(s(k))**2")])
