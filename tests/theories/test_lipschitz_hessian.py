"""Taylor's theorem for a cost whose Hessian is Lipschitz at one point."""

import pytest

import sgaproof as sga
from sgaproof.theories.functions import LipschitzHessian, taylor

MISS = "grad(J)(x(k)) - grad(J)(c) - hessian(J)(c) @ (x(k) - c)"


def near_c(**declared):
    S = sga.Setting("kappa >= 0", "L > 0")
    S.assume(LipschitzHessian(S.cost("J", **declared), S.vector("c"), "kappa"))
    S.process("x")
    return S


def test_it_holds_at_a_random_point_and_needs_no_convexity():
    S = near_c(hessian=("-L", "L"))
    bound = S.prove(f"norm({MISS}) <= 11/8*kappa*norm(x(k) - c)**2")
    assert bound.status == "proved"
    assert [type(a) for a in bound.assumptions].count(LipschitzHessian) == 1


def test_a_constant_below_the_true_one_is_not_proved():
    # The cost t**3/6, continued with a bounded Hessian, attains kappa/2.
    S = near_c(hessian=("-L", "L"))
    S.seconds = 1
    with pytest.raises(sga.ProofError):
        S.prove(f"norm({MISS}) <= 2/5*kappa*norm(x(k) - c)**2", taylor(S, S.J, "x(k)"))


def test_it_says_what_is_missing():
    S = near_c(smooth="L")
    with pytest.raises(sga.InputError, match="hessian="):
        taylor(S, S.J, "x(k)")
    with pytest.raises(sga.InputError, match="Lipschitz Hessian"):
        taylor(S, S.cost("f", hessian=(1, 2)), "x(k)")


def test_a_formula_with_a_cost_in_it_is_differentiated():
    S = sga.Setting()
    S.cost("J", hessian=(1, 2))
    rules, a = S.differentiate(S.function("K", "3*J(y) + norm(y)**2")), S.vector("a")
    assert S.prove("grad(K)(a) == 3*grad(J)(a) + 2*a", rules(a)).status == "proved"
    S.cost("rough")
    with pytest.raises(sga.ProofError):
        S.differentiate(S.function("R", "rough(y) + norm(y)**2"))
