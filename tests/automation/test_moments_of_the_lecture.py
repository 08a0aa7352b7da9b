import pytest
import sympy as sp

import sgaproof as sga
from sgaproof.lectures.sayed.algorithm import error_recursion, stochastic_gradient
from sgaproof.lectures.sayed.fourth_moment import with_moments


@pytest.fixture(scope="module")
def plain():
    S = with_moments(stochastic_gradient())
    error_recursion(S)
    S.remember(S.results["3.41-spectrum"])
    return S


def test_order_two_gives_the_lecture_s_range_and_limit(plain):
    found = plain.moments("e(i - 1)", 2)
    assert sp.cancel(found.step_range.expr - sga.result("3.36").expr) == 0
    assert sp.cancel(found.limit.expr - sga.result("3.47").expr) == 0
    assert found.limit.status == "proved"


def test_order_four_is_at_least_as_tight_as_the_lecture(plain):
    found = plain.moments("e(i - 1)", 4)
    for delta, beta, beta_4 in [(1, 0, 0), (3, 1, 2), (1, 0, 9), (40, 7, 7)]:
        values = {"nu": 1, "delta": delta, "beta": beta, "beta_4": beta_4}
        ceiling = sga.result("mu_o").evaluate(**values)
        assert found.step_range.evaluate(**values) >= ceiling
        for share in (1e-6, 0.5, 0.999):
            at = values | {"mu": float(share * ceiling), "sigma_s": 2, "sigma_s4": 3}
            assert found.limit.evaluate(**at) <= sga.result("3.90").evaluate(**at)


def test_an_odd_order_is_refused(plain):
    with pytest.raises(sga.InputError, match="even"):
        plain.moments("e(i - 1)", 3)
