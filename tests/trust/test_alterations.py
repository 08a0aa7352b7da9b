"""A quick share of the altered results, and proof that the test would notice an acceptance."""

from fractions import Fraction

import pytest
from trust import alterations
from trust.alterations import examine, is_false, is_proved, replays, variants

import sgaproof as sga
from sgaproof.kernel import certificate, rules


@pytest.mark.parametrize(
    ("label", "every"),
    [("3.37", 23), ("3.47", 11), ("3.77", 9), ("3.86", 9), ("sa-lemma-4-2", 19)],
)
def test_a_false_variant_is_refused(label, every):
    assert examine(label, every)["false"] >= 1


def test_a_looser_bound_is_accepted_and_a_hair_tighter_is_false():
    result = sga.result("3.47")
    by_bound = {
        v.statement.args[1]: v for v in variants(result) if v.formula[0] is result.statement
    }
    looser, tighter = (by_bound[c * result.rhs] for c in (2, 0.99))
    assert is_proved(result, looser) and not is_proved(result, tighter)
    assert is_false(result, tighter.hypotheses, tighter.statement)
    assert not [*replays(result, tighter)]


def test_the_constant_of_harmonic_steps_cannot_be_lowered():
    """No finite run settles this limit. With every parameter 1, the mean square is 1/(k + 1)."""
    square = Fraction(5)
    for k in range(50):
        step = Fraction(1, k + 1)
        square = (1 - step) ** 2 * square + step**2
        assert square == step
    result = sga.result("sharper-c")
    assert result.evaluate(nu=1, tau=1, sigma_s=1) == 1
    [tighter] = (v for v in variants(result) if v.part == (result.rhs, 0.99 * result.rhs))
    assert not is_proved(result, tighter) and not [*replays(result, tighter)]


def test_a_kernel_that_checks_nothing_is_caught(monkeypatch):
    sga.result("3.86")
    monkeypatch.setattr(alterations, "is_proved", lambda *_: False)
    monkeypatch.setattr(certificate, "refute", lambda *_: None)
    monkeypatch.setattr(rules, "_require", lambda *_: None)
    with pytest.raises(AssertionError, match="Variant"):
        examine("3.86")
