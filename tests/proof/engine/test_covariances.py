import pytest

from sgaproof.proof.engine import covariances

SQUARES = "E[norm(s(k))**2 | past] + {}*E[norm(t(k))**2 | past]"


@pytest.mark.parametrize("weight, holds", [(9, True), (8, False)])
def test_youngs_inequality_is_found_with_any_weight_that_is_true(S, scope, weight, holds):
    S.noise("t", variance="1")
    goal = S["6*E[dot(s(k), t(k)) | past] <= " + SQUARES.format(weight)]
    found = covariances.prove(scope, goal, [])
    assert (found is not None and found.statement is goal) is holds


def test_nothing_is_proved_of_a_vector_that_may_have_no_variance(S, scope):
    S.symbol("t", S.s.sort, random=True)
    goal = S["6*E[dot(s(k), t(k)) | past] <= " + SQUARES.format(9)]
    assert covariances.prove(scope, goal, []) is None


def test_means_given_two_sigma_fields_are_left_alone(S, scope):
    assert (
        covariances.prove(scope, S["0 <= E[norm(s(k))**2] + E[norm(s(k))**2 | past]"], []) is None
    )
