import pytest

import sgaproof as sga
from sgaproof.kernel.normal import same
from sgaproof.kernel.syntax import TRIVIAL
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.expectations import finite_in_stages, monotone, not_negative


@pytest.mark.parametrize(
    "term, known",
    [("x(k) + a", True), ("E[s(k) | past]", True), ("s(k)", False), ("x(k + 1)", False)],
)
def test_the_past_knows_the_state_and_not_what_comes_after(S, scope, term, known):
    assert expectations.knowledge(scope, S[term], S.past).knows(S[term]) is known


def test_known_factors_come_out_of_a_mean(S, scope):
    law = expectations.mean(scope, S["norm(x(k) + s(k))**2"], S.past)
    expected = "norm(x(k))**2 + 2*dot(x(k), E[s(k) | past]) + E[norm(s(k))**2 | past]"
    assert same(law.statement.args[1], S[expected])


def test_a_mean_is_not_expanded_without_the_moments(S, scope):
    with pytest.raises(sga.ProofError) as caught:
        expectations.mean(scope, S["norm(x(k) + s(k))**4"], S.past)
    assert caught.value.goal.op == "finite"


def test_a_product_factors_only_if_its_parts_are_independent(S, scope):
    S.noise("t", variance="1")
    product = S["dot(s(k), t(k))"]
    assert expectations.factored(scope, product, S.past) == []
    S.assume("independent(s(k), t(k), past)")
    _, law = expectations.factored(scope, product, S.past)
    assert same(law.statement.args[1], S["dot(E[s(k) | past], E[t(k) | past])"])


def test_facts_on_moments_are_kept_in_a_branch(S, scope, given):
    fact = given(sga.finite(S["norm(s(k))**4"], S.past))
    assert fact in expectations.knowing(scope, [fact]).facts and fact not in scope.facts
    assert expectations.knowing(scope, [given("p > 0")]) is scope


def test_a_bound_is_averaged_only_if_its_left_side_is_bounded_below(S, scope, given):
    S.symbol("z", random=True)
    with pytest.raises(sga.ProofError, match="needs a lower bound"):
        monotone(scope, given("z < c"), S.past)
    assert (
        monotone(scope, given("z**2 < c"), S.past).statement is S["E[z**2 | past] <= E[c | past]"]
    )


def test_an_equation_is_averaged_as_it_stands(S, scope, given):
    averaged = monotone(scope, given("s(k) == x(k)"), S.past)
    assert averaged.statement is S["E[s(k) | past] == E[x(k) | past]"]


def test_a_mean_has_a_sign_only_if_it_exists(S, scope):
    square = S["E[norm(s(k))**2 | past]"]
    assert not_negative(scope, square).statement is (0 <= square)
    for other in "E[norm(s(k))**4 | past]", "E[dot(a, s(k)) | past]":
        with pytest.raises(sga.ProofError):
            not_negative(scope, S[other])


def test_a_conditional_bound_of_finite_mean_gives_a_plain_moment(S, scope, given):
    exists, *_ = finite_in_stages(scope, given("E[norm(s(k))**2 | past] <= c"), TRIVIAL)
    assert exists.statement is sga.finite(S["norm(s(k))**2"])
    with pytest.raises(sga.ProofError):
        finite_in_stages(scope, given("E[norm(s(k))**2 | past] <= norm(x(k))"), TRIVIAL)
