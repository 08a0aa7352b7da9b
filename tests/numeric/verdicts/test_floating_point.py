"""An artefact of floating point is named, and is no violation, confirmation or divergence."""

import math

import numpy as np
import pytest

import sgaproof as sga
from sgaproof import Bound
from sgaproof.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore:a run with")
STEPS = np.arange(1, 401)


def compared(model, bound, mu=0.1, runs=33):
    return sga.compare(model, mu, [bound], runs, 400)


def nlms(w, x, mu):
    return w + mu * x[:2] * (x[2] - x[:2] @ w) / (x[:2] @ x[:2])


@pytest.mark.parametrize(
    ("update", "start", "cause"),
    [
        (lambda w, x, mu: w - mu * np.exp(w) / (1 + np.exp(w)), 800, "inf/inf after an overflow"),
        (lambda w, x, mu: w - mu * np.log(1 + np.exp(w)), 800, "an overflow in exp"),
        (lambda w, x, mu: w + 100 + 1 / (1 + math.exp(w[0])), 1, "an overflow at step 9"),
        (lambda w, x, mu: np.exp(-w) / np.exp(-w), 800, "0/0 after an underflow in exp"),
        (lambda w, x, mu: 1 / (w - 1), 2, "a division by zero at step 2"),
        (lambda w, x, mu: 1 / float(w[0] - 1), 2, "a division by zero at step 2"),
        (lambda w, x, mu: np.sqrt(w) + x, 1, "the root of a negative number"),
        (lambda w, x, mu: np.log(w), 1, "the log of zero at step 2"),
    ],
)
def test_a_failed_operation_is_named_and_decides_nothing(update, start, cause):
    found = compared(sga.Update(update, start, sga.Gaussian()), Bound("b", 1e7, limit=1e7))
    assert found[0].status == "not_applicable" and cause in found[0].reason
    run = found.run
    assert run.diverged_at is None and np.isnan(run.m2[run.undefined_at - 1 :]).all()
    assert cause in repr(run) and "diverged" not in repr(run) + repr(found)


@pytest.mark.parametrize("chance", [0.3, 0.002])
def test_nlms_on_a_zero_row_names_zero_over_zero(chance):
    rows = sga.Finite([[1, 0, 1], [0, 0, 0], [0, 1, 2]], [0.5, chance, 0.5 - chance])
    model = sga.Update(nlms, [0, 0], rows, target=[1, 2])
    with pytest.warns(RuntimeWarning, match="met 0/0 at step"):
        assert sga.simulate(model, [0.5, 1], runs=100, steps=50).diverged_at == [None, None]
    assert compared(model, Bound("b", 10))[0].status == "not_applicable"


def test_a_violation_before_the_failure_stands():
    model = sga.Update(lambda w, x, mu: np.log(w), math.e, sga.Signs())
    assert compared(model, Bound("b", 0.5))[0].place == "step 1"


@pytest.mark.parametrize(
    "update",
    [
        lambda w, x, mu: x - 3 * w,
        lambda w, x, mu: w * w,
        lambda w, x, mu: w - w**3 + x,
        lambda w, x, mu: w * 1e200,
    ],
)
def test_true_divergence_is_reported(update):
    found = compared(sga.Update(update, 2, sga.Gaussian()), Bound("b", 1e7))
    assert (found[0].status, found.run.undefined_at) == ("violated", None)
    assert f"diverged at step {found.run.diverged_at}" in repr(found)


def test_a_claim_that_begins_after_the_overflow_is_violated_only_if_the_moment_stays_up():
    model, late = sga.Quadratic(1, 1, 1), Bound("b", np.where(STEPS < 400, math.inf, 1))
    assert compared(model, late, 30)[0].status == "violated"
    passing = sga.compare(model, sga.Harmonic(700), [Bound("b", [math.inf] * 1999 + [1])], 8)
    assert passing[0].status == "not_applicable" and "in its transient" in passing[0].reason
    assert passing.run.diverged_at is None


def test_a_start_that_overflows_is_no_divergence():
    run = sga.simulate(sga.Quadratic(1, 1e200, 1), 0.5, runs=8, steps=5)
    assert run.diverged_at is None and "an overflow of the squared error" in repr(run)
    for model in run.model, sga.FixedPoint(0.5, 1e200):
        assert all("rescale" in one.reason for one in sga.confirm(model, 0.5, 8, 5))


@pytest.mark.parametrize("arguments", [(1e100, 1, 1), (1e-100, 1, 1), (1, 1, 1e200)])
def test_a_scale_whose_fourth_power_is_out_of_range_is_refused(arguments):
    with pytest.raises(InputError, match="rescale"):
        sga.LMS(*arguments)


@pytest.mark.parametrize(
    ("update", "error", "first"),
    [
        (lambda w, x, mu: w - mu * (w - 0.1), lambda w: (w[0] - 0.1) ** 2, 0.81),
        (
            lambda w, x, mu: w - mu * (w - 0.3),
            lambda w: w[0] * (w[0] - 0.6) + 1e6 - 999999.91,
            0.49,
        ),
        (lambda w, x, mu: w - mu * ((w + 1e6) - 1e6), None, 1),
    ],
    ids=["stalls", "the error cancels", "the update cancels"],
)
def test_cancellation_neither_violates_nor_confirms(update, error, first):
    model = sga.Update(update, 1, sga.Finite([0]), error=error)
    true = compared(model, Bound("b", first * 0.81**STEPS), runs=1)[0]
    assert true.status == "consistent" and "rounding hides" in true.scope
    assert compared(model, Bound("b", first * 0.8**STEPS), runs=1)[0].status == "violated"


def test_underflow_confirms_nothing_but_a_run_at_rest_is_exact():
    false = Bound("b", np.where(STEPS < 300, 1, 0))
    found = compared(sga.Quadratic(1, 1, 0), false, mu=0.99)[0]
    assert (found.status, found.scope) == ("consistent", "rounding hides steps 300 to 400")
    assert compared(sga.Quadratic(1, 0, 0), false)[0].status == "confirmed"


def on_an_example(claim, steps=60, **values):
    S = sga.Setting("0 < gamma < 3", step="gamma")
    S.noise("n")
    S.update(S.process("x"), "x(k) - gamma*(x(k) + n(k))")
    S.admit(claim.replace("m2", "E[norm(x(k))**2]"), "claim")
    given = {"gamma": "1/2", "x": 1, "n": "s", "s": sga.one_of(-1, 1), **values}
    return sga.confirm(S.example(steps=1, **given), runs=32, steps=steps)["claim"]


@pytest.mark.parametrize("size", ["exp(y)/(1 + exp(y))", "max(0, exp(y)/(1 + exp(y)))"])
def test_an_example_that_meets_inf_over_inf_is_not_violated(size):
    noise = f"s*{size}".replace("y", "x(k)")
    found = on_an_example("m2 <= 640001", n=noise, x=800)
    assert found.status == "not_applicable" and "inf/inf" in found.reason


@pytest.mark.parametrize(
    ("claim", "steps", "expected"),
    [
        ("m2 <= if(k < 40, 2, 0)", 60, "violated"),
        ("m2 <= 6*3**k/(1 + 3**(k + 1))", 700, "confirmed"),
        ("m2 <= 4*10**9*(k + 1)*(sqrt(10**18*(k + 1)**2 + 1) - 10**9*(k + 1))", 60, "confirmed"),
        ("E[norm(x(k + 1))**2] <= 0.99*m2 + if(k < 50, 1/4, 0)", 60, "violated"),
    ],
    ids=["vanishes", "overflows", "cancels", "fails as a recursion, though not unrolled"],
)
def test_an_examples_bound_is_its_own_at_every_step(claim, steps, expected):
    assert on_an_example(claim, steps).status == expected


@pytest.mark.parametrize(
    ("claim", "noise"),
    [
        ("m2 <= if(k < 3, 1, 0)", "if(x(k) > 0, 1, if(x(k) < 0, -1, 0)) - x(k) + 0*s"),
        ("m2 <= if(k < 3, 1, if(k*gamma == 3/10, 1, if(k == 3, 0, 1)))", "s"),
    ],
    ids=["in the update", "in the bound"],
)
def test_a_tie_that_rounding_breaks_is_no_violation(claim, noise):
    found = on_an_example(claim, 20, gamma="1/10", x="3/10", n=noise)
    assert found.status == "not_applicable" and "only in floating point" in found.reason
