import pytest

import sgaproof as sga
from sgaproof.kernel.syntax import TRIVIAL
from sgaproof.proof.engine.monotonicity import finite_in_stages, monotone, not_negative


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
