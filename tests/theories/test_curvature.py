"""Bounds on a Hessian give convexity, smoothness and moments, and no more than they truly give."""

import pytest

import sgaproof as sga

NOISE = "beta**2*norm({} - w_o)**2 + sigma_s**2"
ALPHA = "(1 - 2*nu*mu + (delta**2 + beta**2)*mu**2)"


def curved(*hypotheses, low="nu", high="delta", **more):
    S = sga.Setting(*hypotheses)
    return S, S.cost("J", hessian=(low, high), **more), S.vector("a"), S.vector("b")


def descent(lag, estimate, *hypotheses):
    S = sga.Setting("0 < nu <= delta", "mu > 0", *hypotheses, index="i", lag=lag)
    J, w = S.cost("J", hessian=("nu", "delta"), minimiser="w_o"), S.process("w")
    now, following = ("w(i - 1)", "w(i)") if lag else ("w(i)", "w(i + 1)")
    if estimate:
        S.gradient_estimate("g", of=J, variance=NOISE.format("y"))
        S.update(w, f"{now} - mu*g(i, {now})")
    else:
        S.noise("s", variance=NOISE.format(now))
        S.update(w, f"{now} - mu*(grad(J)({now}) + s(i))")
    return S, now, following


@pytest.mark.parametrize(("lag", "estimate"), [(0, False), (0, True), (1, False), (1, True)])
def test_the_step_of_lemma_3_1_is_one_step(lag, estimate):
    S, now, following = descent(lag, estimate)
    bound = f"{ALPHA}*norm(w_o - {now})**2 + mu**2*sigma_s**2"
    step = S.prove(f"E[norm(w_o - {following})**2 | past] <= {bound}")
    assert (step.status, step.cites) == ("proved", ["fermat", "mean_value"])


def test_the_sector_bound_gives_the_tight_rate():
    S, _, _, _ = curved("0 < nu <= delta", "0 < mu <= 2/(nu + delta)")
    moved = "norm(a - mu*grad(J)(a) - (b - mu*grad(J)(b)))**2"
    assert S.prove(f"{moved} <= (1 - mu*nu)**2*norm(a - b)**2").status == "proved"


def test_the_named_inequalities_need_no_new_hypothesis():
    S, J, a, b = curved("0 < nu <= delta", minimiser="w_o")
    before, gap = repr(S), "J(a) - J(b) - dot(grad(J)(b), a - b)"
    change = "norm(grad(J)(a) - grad(J)(b))**2"
    tangent = "J(b) + dot(grad(J)(b), a - b)"
    for result, statement in [
        (S.convexity(J, a, b), f"{tangent} + nu/2*norm(a - b)**2 <= J(a)"),
        (S.smoothness(J, a, b), f"J(a) <= {tangent} + delta/2*norm(a - b)**2"),
        (S.lipschitz(J, a, b), f"{change} <= delta**2*norm(a - b)**2"),
        (S.cocoercivity(J, a, b), f"{change} <= 2*delta*({gap})"),
        (S.gradient_bound(J, a), "norm(grad(J)(a))**2 <= 2*delta*(J(a) - J(w_o))"),
    ]:
        assert result.statement is S[statement]
        assert result.status == "proved"
    assert repr(S) == before


@pytest.mark.parametrize(
    ("low", "high", "rate"),
    [(-3, 1, "9"), (-1, 3, "9"), (-3, -1, "9"), ("nu", "delta", "max(-nu, delta)**2")],
)
def test_the_lipschitz_constant_is_the_larger_bound_in_size(low, high, rate):
    S, J, a, b = curved(low=low, high=high)
    S.lipschitz(J, a, b).equals(f"{rate}*norm(a - b)**2")


def test_a_negative_lower_bound_gives_weak_convexity_and_no_more():
    S, J, a, b = curved(low=-1, high=2)
    gap = "J(a) - J(b) - dot(grad(J)(b), a - b)"
    S.prove(f"{gap} >= -norm(a - b)**2/2", S.convexity(J, a, b))
    with pytest.raises(sga.ProofError):
        S.prove(f"{gap} >= 0")
    with pytest.raises(sga.ProofError, match="convex only if"):
        S.cocoercivity(J, a, b)


def test_a_step_on_values_finds_its_means_finite():
    S, now, following = descent(0, True, "mu*delta <= 1")
    noise = f"delta*mu**2/2*({NOISE.format(now)})"
    step = S.prove(
        f"E[J({following}) - J(w_o) | past] <= (1 - mu*nu)*(J({now}) - J(w_o)) + {noise}",
        S.convexity(S.J, "w_o", now),
    )
    assert step.status == "proved"


def test_moments_need_a_second_moment_of_the_point():
    S, _, _, _ = curved()
    S.vector("x", random=True)
    for claim in ("E[norm(grad(J)(x))**2] < oo", "E[abs(J(x))] < oo"):
        with pytest.raises(sga.ProofError):
            S.prove(claim)
        S.assuming("E[norm(x)**2] < oo").prove(claim)


def test_a_minimiser_over_a_set_has_its_variational_inequality():
    S = sga.Setting("0 < nu <= delta")
    S.cost("J", hessian=("nu", "delta"), minimiser="w_o", over=S.projection("P"))
    S.vector("a")
    S.prove("dot(grad(J)(w_o), P(a) - w_o) >= 0")
