"""Decaying steps: the derived rates, against exact recursions, and the limits of their proofs."""

import pytest
import sympy

from sgaproof import ProofError
from sgaproof.errors import InputError
from sgaproof.language import to_sympy
from sgaproof.lectures import result
from sgaproof.lectures.sayed import decaying, harmonic
from sgaproof.lectures.sayed.algorithm import stochastic_gradient

nu, tau, sigma_s = sympy.symbols("nu tau sigma_s")


def plain(expr):
    return expr.subs({s: sympy.Symbol(s.name) for s in expr.free_symbols})


def mean_square(gain, last, start=1.0):
    """E e(last)**2 for the cost w**2/2, noise +-1 and steps gain/(i + 1)."""
    m = start
    for i in range(last + 1):
        m = (1 - gain / (i + 1)) ** 2 * m + (gain / (i + 1)) ** 2
    return m


@pytest.mark.parametrize(
    ("label", "status"),
    [
        *[(label, "proved") for label in ("lemma-F.6", "lemma-3.3", "lemma-3.4", "3.107")],
        *[(label, "proved") for label in ("recall-lemma-2.2", "F.52-remark", "3.108-remark")],
        *[(label, "cited") for label in ("lemma-F.5a", "lemma-F.5b", "F.52")],
        *[(label, "assumption") for label in ("F.50", "F.54", "3.91", "3.92")],
        *[(label, "definition") for label in ("3.106", "3.108", "3.113")],
        ("3.110", "erratum"),
    ],
)
def test_status(label, status):
    assert result(label).status == status


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("3.111", tau**2 * sigma_s**2 / (nu * tau - 1)),
        ("sharper-c", tau**2 * sigma_s**2 / (2 * nu * tau - 1)),
        ("sharper-c-attained", tau**2 * sigma_s**2 / (2 * nu * tau - 1)),
        ("sharper-c-critical", tau**2 * sigma_s**2),
        ("sharper-c-best", 1 / nu),
    ],
)
def test_constants(label, expected):
    assert sympy.cancel(plain(result(label).expr) - expected) == 0


@pytest.mark.parametrize("gain", [0.75, 1, 2, 4])
def test_the_sharper_constant_is_that_of_the_exact_recursion(gain):
    constant = float(result("sharper-c").evaluate(nu=1, tau=gain, sigma_s=1))
    assert 100_000 * mean_square(gain, 100_000) == pytest.approx(constant, rel=3e-3)


@pytest.mark.parametrize(("regime", "gain"), [("critical", 0.5), ("slow", 0.25)])
@pytest.mark.parametrize("i", [1, 10, 10_000])
def test_the_lower_bounds_hold_on_the_exact_recursion(regime, gain, i):
    bound = result(f"sharper-c-{regime}-attained")
    values = {"nu": 1, "sigma_s": 1, "tau": gain, "i": i}
    values["E[norm(e(i))**2]"] = mean_square(gain, i, start=0)
    low, high = (
        float(plain(to_sympy(side)).subs({sympy.Symbol(k): v for k, v in values.items()}))
        for side in (bound.lhs, bound.rhs)
    )
    assert high / 20 < low <= high


@pytest.mark.parametrize(("label", "gain"), [("3.111", 1), ("sharper-c", 0.5)])
def test_a_constant_is_refused_at_its_threshold(label, gain):
    with pytest.raises(InputError, match="fail"):
        result(label).evaluate(nu=1, tau=gain, sigma_s=1)


def test_each_convergence_rests_on_its_own_condition():
    vanishing, squares = (result(label).statement for label in ("3.91", "3.92"))
    assert [h in result("3.94").proof.hypotheses for h in (vanishing, squares)] == [True, False]
    assert [h in result("3.95").proof.hypotheses for h in (vanishing, squares)] == [False, True]


def test_constant_steps_do_not_get_the_limit():
    S = decaying.decaying().branch()
    S.assume("mu(i) == 1/10")
    with pytest.raises(ProofError):
        S.use(result("3.94"))


def test_doubling_the_noise_doubles_the_constant():
    S = stochastic_gradient("beta**2*norm(e(i - 1))**2 + 2*sigma_s**2", varying=True)
    doubled = harmonic.derive(decaying.derive(S)).results["3.111"]
    assert doubled.evaluate(nu=1, tau=2, sigma_s=1) == 8


def test_the_settings_are_not_contradictory_on_their_face():
    for label in ("3.95", "3.109", "3.111", "recall-lemma-2.2", "sharper-c-attained"):
        setting = result(label).setting
        assert setting._scope.attempt(setting["1 < 0"]) is None
