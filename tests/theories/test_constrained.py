"""A minimiser over a set, where the gradient need not vanish."""

import pytest

import sgaproof as sga


@pytest.fixture
def S():
    S = sga.Setting("0 < mu <= L", "0 < gamma <= 1/L")
    P = S.projection("P")
    S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star", over=P)
    S.vector("a")
    return S


def test_no_direction_into_the_set_descends(S):
    assert S.prove("dot(grad(f)(x_star), P(a) - x_star) >= 0").status == "proved"


def test_a_projected_gradient_step_stays_at_the_minimiser(S):
    assert S.prove("P(x_star - gamma*grad(f)(x_star)) == x_star").status == "proved"


def test_the_gradient_need_not_vanish(S):
    S.seconds = 1
    with pytest.raises(sga.ProofError):
        S.prove("grad(f)(x_star) == 0")
    with pytest.raises(sga.InputError, match="in the whole space"):
        S.gradient_bound("f", "a")
    edge = S.example(mu=1, L=1, gamma=1, f="y**2/2", P="max(y, 1)", x_star=1, a=0)
    assert edge.check("grad(f)(x_star) == 0").status == "violated"


def test_the_set_is_that_of_a_projection(S):
    with pytest.raises(sga.InputError, match="declared projection"):
        S.cost("h", minimiser="z", over="f")
