"""The first-order terms, against steady states that are computed here."""

from fractions import Fraction

import pytest

import sgaproof as sga
from sgaproof.lectures.steady_state import weights

LABELS = ["weighted-steady-state", "msd", "excess-risk", "msd-lms", "excess-risk-lms"]


@pytest.mark.parametrize("label", LABELS)
def test_each_is_proved_from_the_model_alone(label):
    result = sga.result(label)
    assert result.status == "proved" and not result.admitted
    assert not any("limsup" in str(h) or str(h) == "i >= 0" for h in result.hypotheses)


@pytest.mark.parametrize(
    ("label", "term"),
    [
        ("msd", "mu/2*trace(inverse(H_o) @ R_s)"),
        ("excess-risk", "mu/4*trace(R_s)"),
        ("msd-lms", "mu*M*sigma_v**2"),
        ("excess-risk-lms", "mu*sigma_v**2*trace(R_u)"),
    ],
)
def test_the_first_order_terms(label, term):
    result = sga.result(label)
    assert result.term is result.setting[term]


@pytest.mark.parametrize("mu", [Fraction(1, 20), Fraction(1, 1000)])
def test_the_remainders_hold_for_a_quadratic_with_noise_of_one_size(mu):
    h, values = 3, {"nu": 3, "delta": 3, "sigma_s": 1, "sigma_s4": 1, "kappa_H": 0, "kappa_s": 0}
    msd = mu**2 / (1 - (1 - mu * h) ** 2)
    missed = {"msd": msd - mu / (2 * h), "excess-risk": h / 2 * msd - mu / 4}
    for label, distance in missed.items():
        constant = float(sga.result(f"{label}-constant").evaluate(**values, R_s=[[1]]))
        assert 0 < distance <= constant * mu**1.5
        # The part of order mu**2 is within a factor 2 of the truth.
        assert constant * (2 * h) ** 0.5 * mu**2 <= 2 * distance


def test_a_step_keeps_a_weight_only_if_it_commutes_with_the_hessian():
    S = weights.with_hessian().assuming("mu*nu < 1")
    S.assume(sga.spectrum(S.W, 0, 1))
    commutes = sga.eq(S.A @ S.W @ S.A @ S.H, S.H @ S.A @ S.W @ S.A)
    assert S.assuming("W @ H == H @ W").prove(commutes).proof
    with pytest.raises(sga.ProofError):
        S.prove(commutes)
