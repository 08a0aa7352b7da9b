import pytest

import sgaproof as sga
from sgaproof.proof.engine import expectations


@pytest.fixture(autouse=True)
def _compressor(S):
    S.assume("omega >= 0")
    S.compressor("Q", variance="omega", after=S.s)


def test_a_later_draw_is_found_only_given_less_than_it_knows(S, scope):
    sent = S["Q(k, s(k))"]
    assert [before for _, before in expectations.later_draws(scope, S.past, sent)] == [S.before_Q]
    assert not list(expectations.later_draws(scope, S.before_Q, sent))
    assert not list(expectations.later_draws(scope, S.past, S["s(k)"]))


def test_a_later_draw_has_a_moment_if_its_bound_has_a_mean(S, scope):
    def moments(term):
        return [fact.statement for fact in expectations.later_moments(scope, S[term], S.past)]

    assert sga.finite(S["norm(Q(k, s(k)))**2"], S.past) in moments("Q(k, s(k))")
    assert moments("Q(k, norm(s(k))*s(k))") == []


def test_a_bound_given_the_earlier_draws_is_averaged_over_them(S, scope, given):
    bound = given("E[norm(Q(k, s(k)))**2 | before_Q] <= c*norm(s(k))**2")
    [averaged] = expectations.later_bounds(scope, [bound], S.past)
    assert averaged.statement is S["E[norm(Q(k, s(k)))**2 | past] <= E[c*norm(s(k))**2 | past]"]
    heavy = given("E[norm(Q(k, s(k)))**2 | before_Q] <= norm(s(k))**4")
    assert not list(expectations.later_bounds(scope, [heavy], S.past))
