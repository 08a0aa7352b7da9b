"""Declarations and steps of the theories of functions, operators and randomness."""

import pytest

import sgaproof as sga


def test_a_declaration_builds_one_object_for_each_property():
    S = sga.Setting("0 < mu <= L", "0 <= p <= 1")
    f = S.cost("f", smooth="L", strongly_convex="mu", at_least="c", minimiser="z")
    S.coin("xi", "p", after=S.gradient_estimate("g", of=f, variance="sigma**2"))
    assert list(map(str, S._assumptions)) == [
        "f is L-smooth",
        "f is mu-strongly convex",
        "f is bounded below by c",
        "z is a minimiser of f",
        "g is an unbiased estimate of the gradient of f",
        "Coin",
    ]


def test_the_mean_of_a_noise_may_be_a_random_vector_that_is_called_y():
    S = sga.Setting()
    y, a = S.vector("y", random=True), S.vector("a")
    s = S.noise("s", mean="y")
    assert S.prove(sga.eq(S.E(s(S.index)), y))._theorem is not None
    with pytest.raises(sga.ProofError):
        S.prove(sga.eq(S.E(s(S.index)), a))


def test_a_state_is_not_a_draw():
    S = sga.Setting()
    with pytest.raises(sga.InputError, match="not a state; got x"):
        S.assume(sga.Draw(S.process("x")))


def test_a_quadratic_form_is_differentiated():
    S = sga.Setting()
    S.symbol("R", sga.OPERATOR)
    rules = S.differentiate(S.function("Q", "dot(y, R(y))"))(S.vector("a"))
    assert S.prove("grad(Q)(a) == R(a) + transpose(R)(a)", rules).status == "proved"
    with pytest.raises(sga.ProofError):
        S.prove("grad(Q)(a) == 2*R(a)", rules)
