"""A term of either sign is averaged, if its mean can be shown to exist."""

import pytest

import sgaproof as sga


@pytest.mark.parametrize(
    ("declared", "assumed"),
    [
        ({"bound": "B"}, []),
        ({}, ["-1 <= z(k) <= 2"]),
        ({}, ["abs(z(k)) <= B"]),
        ({}, ["z(k)**2 <= B"]),
        ({}, ["finite(z(k))"]),
        ({"moments": 1}, ["z(k) >= -c"]),
        ({"moments": 2}, ["E[z(k)**2 | past] <= c"]),
    ],
)
@pytest.mark.parametrize("relation", ["<=", "=="])
def test_a_signed_draw_is_averaged(declared, assumed, relation):
    S = sga.Setting()
    S.draw("z", sga.REAL, **declared)
    T = S.assuming(*assumed)
    mean = T.average(T.assume(f"E[z(k) | past] {relation} b"))
    assert mean.statement is T[f"E[z(k)] {relation} b"]
    assert not mean.admitted


def test_a_bounded_term_has_higher_moments():
    S = sga.Setting()
    S.draw("z", sga.REAL)
    S.assume("-1 <= z(k) <= 2")
    assert S.average(S.assume("E[z(k)**3 | past] <= b")).statement is S["E[z(k)**3] <= b"]


def test_a_mean_that_may_be_minus_infinity_is_not_taken():
    S = sga.Setting()
    S.draw("z", sga.REAL, moments=1)
    with pytest.raises(sga.ProofError, match="from below") as caught:
        S.average(S.assume("E[z(k) | past] <= b"))
    assert caught.value.refutation is None


@pytest.mark.parametrize(("sort", "relation"), [(sga.REAL, "<="), (sga.VECTOR, "==")])
def test_a_signed_state_has_a_mean_by_induction(sort, relation):
    S = sga.Setting()
    S.noise("s", sort=sort, variance="sigma**2")
    S.update(S.process("x", sort), "x(k)/2 + s(k)")
    mean = S.average(S.prove(f"E[x(k + 1) | past] {relation} x(k)/2"))
    assert mean.statement is S[f"E[x(k + 1)] {relation} E[x(k)]/2"]


def test_a_cost_that_is_bounded_below_needs_no_shift():
    S = sga.Setting("L > 0", "0 < gamma <= 1/L")
    S.gradient_estimate("g", of=S.cost("f", smooth="L", at_least="m"), variance="sigma**2")
    S.update(S.process("x"), "x(k) - gamma*g(k, x(k))")
    step = S.prove(
        "E[f(x(k + 1)) | past] <= f(x(k)) - gamma/2*norm(grad(f)(x(k)))**2 + L*gamma**2*sigma**2/2"
    )
    assert S.telescope(S.average(step)).lhs is S["E[f(x(k))]"]
