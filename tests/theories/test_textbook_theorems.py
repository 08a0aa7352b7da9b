"""The steps that call on a textbook theorem hold each use to the theorem's conditions."""

import pytest

import sgaproof as sga
from sgaproof.theories.functions import convexity_by_hessian, lipschitz_by_hessian, strongly_convex


def test_the_mean_value_theorem_needs_bounds_on_the_hessian():
    S = sga.Setting("0 < nu <= delta")
    J, f, x = S.cost("J", hessian=("nu", "delta")), S.cost("f"), S.vector("x")
    _, bounded = S.split(S.mean_value(J, x, 2 * x))
    assert bounded.statement is S["nu*I <= mean_hessian(J, x, 2*x) <= delta*I"]
    with pytest.raises(sga.InputError, match="Hessian of f has no bounds"):
        S.mean_value(f, x, x)


def test_a_cited_theorem_keeps_the_conditions_that_are_not_hypotheses():
    S = sga.Setting()
    J = S.symbol("J", sga.COST)
    smooth = S["J is twice differentiable"]
    assert convexity_by_hessian(S, J, 1).statement.args[0] is smooth
    cited = lipschitz_by_hessian(S.assuming(smooth), J, 1)
    assert cited.statement.args[0] is strongly_convex(J, 0)
    assert (cited.status, cited.hypotheses) == ("cited", [smooth])


def test_a_mean_is_differentiated_only_under_a_true_bound_on_the_hessian():
    S = sga.Setting()
    J, x = S.symbol("J", sga.COST), S.vector("x")
    S.draw("u", bound=1)
    Q = S.function("Q", "norm(y)**2 + dot(u(k), y)")
    risk = S.assume(sga.forall(sga.VECTOR, lambda w: sga.eq(J(w), sga.E(Q(w)))))
    facts = [risk, S.differentiate(Q)]
    S.prove("grad(J)(x) == E[grad(Q)(x)]", S.differentiate_mean(J, Q, 2, x, using=facts))
    with pytest.raises(sga.ProofError):
        S.differentiate_mean(J, Q, 1, x, using=facts)


def test_the_tower_rule_needs_a_finite_mean():
    S = sga.Setting()
    S.symbol("t", random=True)
    S.assume("E[t**2 | past] < oo")
    with pytest.raises(sga.ProofError):
        S.tower("t**2")
    S.tower("t**2", using=S.assume(sga.finite(S.E("t**2")), automatic=False))
    assert S.prove("E[t**2] < oo").statement is sga.finite(S.t**2)


def test_domination_needs_both_bounds():
    S = sga.Setting()
    S.symbol("t", random=True)
    with pytest.raises(sga.ProofError):
        S.dominated("1 - t**2", 0, 1)


def test_a_norm_is_not_bounded_by_too_little():
    with pytest.raises(sga.ProofError):
        sga.Setting().bound_norm(2 * sga.IDENTITY, 3)
