"""One sample at two points."""

import pytest

import sgaproof as sga


def sampled(**options):
    S = sga.Setting("L > 0")
    S.gradient_estimate("G", of=S.cost("f"), variance="sigma**2", **options)
    S.process("x"), S.vector("a")
    return S


def test_the_cost_is_proved_smooth_and_not_assumed_so():
    S = sampled(lipschitz="L")
    descent = S.smoothness(S.f, "x(k)", "a")
    assert descent.cites == ["mean_value_inequality"] and descent.status == "proved"
    assert any(S.G in h.variables for h in descent.hypotheses)
    with pytest.raises(sga.InputError, match="not declared"):
        sampled().smoothness(S.f, "x(k)", "a")


def test_the_bound_holds_of_one_sample_at_any_index_and_not_of_two():
    S = sampled(lipschitz="L")
    bound = "E[norm(G(k + 1, x(k)) - G({}, a))**2 | past(k + 1)] <= L**2*norm(x(k) - a)**2"
    assert S._scope.attempt(S[bound.format("k + 1")])
    assert not S._scope.attempt(S[bound.format("k")], effort=0)


def test_the_constant_needs_its_sign():
    with pytest.raises(sga.ProofError, match="M >= 0"):
        sampled(lipschitz="M")
