"""Limits and rates on an instance, against closed forms and a long run of the recursion."""

from fractions import Fraction

import pytest

import sgaproof as sga

SQUARE = "E[norm(x(k))**2]"


def averaging(step, start=1):
    """x(k + 1) = (1 - g) x(k) + g s(k), with a fair sign s."""
    S = sga.Setting()
    x, _ = S.process("x"), S.noise("s", variance=1)
    S.update(x, f"(1 - ({step}))*x(k) + ({step})*s(k)")
    return S.example(x=start, s=sga.one_of(-1, 1))


def test_the_moments_of_a_constant_step_have_their_closed_forms():
    instance, a, g = averaging("1/4"), Fraction(3, 4), Fraction(1, 4)
    second = g**2 / (1 - a**2)
    assert instance.limit(SQUARE) == second
    assert instance.limit("E[norm(x(k))**4]") == (6 * a**2 * g**2 * second + g**4) / (1 - a**4)


@pytest.mark.parametrize("tau", ["3/4", "1", "5/2"])
def test_the_rate_of_a_decaying_step_is_that_of_a_long_run(tau):
    square, steps = 1.0, 200_000
    for k in range(steps):
        g = float(Fraction(tau)) / (k + 3)
        square = (1 - g) ** 2 * square + g**2
    limit = averaging(f"({tau})/(k + 3)").limit(f"k*{SQUARE}")
    assert limit == Fraction(tau) ** 2 / (2 * Fraction(tau) - 1)
    assert float(limit) == pytest.approx(steps * square, rel=0.02)


@pytest.mark.parametrize(
    "step, claim, status",
    [
        ("1/(2*k + 6)", f"limsup_k k/log(k)*{SQUARE} <= 1/4", "confirmed"),
        ("1/(2*k + 6)", f"limsup_k k/log(k)*{SQUARE} <= 0.24", "violated"),
        ("1/(2*k + 6)", f"limsup_k k*{SQUARE} <= 1000", "violated"),
        ("1/(4*k + 12)", f"limsup_k k*{SQUARE} <= 1000", "violated"),
        ("1/(4*k + 12)", f"limsup_k k**(1/4)*{SQUARE} <= 0", "confirmed"),
        # Here the constant depends on the start, and is not computed.
        ("1/(4*k + 12)", f"limsup_k k**(1/2)*{SQUARE} <= 1000", "unknown"),
        ("1/(k + 3)**2", f"limsup_k {SQUARE} <= 1/1000", "unknown"),
    ],
)
def test_slow_rates_are_decided_only_as_far_as_they_are_known(step, claim, status):
    assert averaging(step).check(claim).status == status


@pytest.mark.parametrize("step, status", [("1/(k + 3)", "confirmed"), ("1/4", "violated")])
@pytest.mark.parametrize("what", ["x(k)", "norm(x(k))"])
def test_paths_converge_under_a_decaying_step_alone(what, step, status):
    assert averaging(step).check(f"{what} -> 0 as k -> oo").status == status
