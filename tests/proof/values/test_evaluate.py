"""`evaluate` on arrays, on part of the values, on matrices and on a model's constants."""

from fractions import Fraction

import numpy as np
import pytest
import sympy

import sgaproof as sga
from sgaproof.errors import LimitError

USUAL = {"nu": 1, "delta": 2, "beta": 1, "sigma_s": 1}
START = {"E[norm(e(-1))**2]": 3}


def formula(text, *hypotheses):
    return sga.Setting(*hypotheses).chain(text)


def test_arrays_broadcast_and_agree_with_exact_values():
    bound, steps, indices = sga.result("3.46"), np.geomspace(1e-25, 0.39, 7), [0, 10, 10**12]
    table = bound.evaluate(mu=steps[:, None], i=indices, **USUAL, **START)
    exact = [[bound.evaluate(mu=mu, i=i, **USUAL, **START) for i in indices] for mu in steps]
    assert table.dtype == float
    assert table == pytest.approx(np.array(exact, float), rel=1e-9, abs=0)


def test_entries_may_be_fractions_or_text_and_an_array_may_be_empty():
    limit = sga.result("3.47")
    assert limit.evaluate(mu=["1/3", Fraction(1, 5)], **USUAL) == pytest.approx([1, 0.2])
    assert limit.evaluate(mu=[], **USUAL).shape == (0,)


def test_an_entry_means_the_decimal_that_was_typed():
    assert formula("ceil(x/y)").evaluate(x=[0.9, 1], y=0.3).tolist() == [3, 4]
    with pytest.raises(sga.InputError, match=r"mu\[1\] = 0.3, .* mu < 3/10"):
        formula("mu", "mu < 3/10").evaluate(mu=[0.2, 0.3])


def test_many_entries_on_the_edge_of_a_hypothesis_need_no_exact_arithmetic():
    x = np.linspace(0.1, 0.9, 50_000)
    assert formula("a + b", "a <= b").evaluate(a=x, b=x) == pytest.approx(2 * x)
    S = sga.Setting("mu > 0")
    S.symbol("eps", default="sqrt(mu)")
    assert S.assuming("mu <= eps**2").chain("eps**2").evaluate(mu=x) == pytest.approx(x)


@pytest.mark.parametrize(
    "text",
    [
        "x/(1 - max((1 - x)**2, (1 - 3*x)**2))",
        "(1 - (1 - x)**3)/x",
        "(1 - x)**(1/x)",
        "exp((sqrt(1 + x) - 1)/x)",
        "log(1 + x)",
    ],
)
def test_entries_keep_their_digits_where_floats_would_cancel(text):
    result, x = formula(text, "0 < x < 1/4"), np.geomspace(1e-20, 0.2, 12)
    exact = [float(result.evaluate(x=entry)) for entry in x]
    assert result.evaluate(x=x) == pytest.approx(exact, rel=1e-8, abs=0)


def test_too_many_entries_for_exact_arithmetic_are_refused():
    x = np.geomspace(1e-30, 1e-20, 10_000)
    assert formula("x/(1 - max(1 - x, 1/2))", "x > 0").evaluate(x=x) == pytest.approx(1)
    with pytest.raises(LimitError, match="10,000 entries cancel"):
        formula("exp(x) - 1").evaluate(x=x)


@pytest.mark.parametrize(
    ("label", "values", "message"),
    [
        ("3.47", {"mu": [0.1, 0.5]}, r"at mu\[1\] = 0.5, .* mu < 2\*nu.*0.5 < 0.4"),
        ("3.47", {"mu": [[0.1], [0.2]], "nu": [1, 3]}, r"at nu\[1\] = 3, .* nu <= delta"),
        ("3.47", {"mu": [0.1, np.nan]}, r"mu\[1\] must be a finite"),
        ("3.47", {"mu": [0.1j]}, "mu must be a finite real"),
        ("3.47", {"mu": [[0.1], [0.1, 0.2]]}, "differ in length"),
        ("3.47", {"mu": [0.1, 0.2], "nu": [1, 1, 1]}, "do not broadcast"),
        ("3.46", {"mu": 0.1, "i": [1, 2.5], **START}, r"i\[1\] must be an integer"),
        ("3.46", {"mu": 0.1, "i": [1, 2]}, r"needed for E\[norm\(e\(-1\)\)\*\*2\]; pass it as"),
        ("3.47", {"Mu": 0.1}, "did you mean mu"),
        ("3.47", {"sigma_s**2": 1}, "given twice"),
    ],
)
def test_bad_values_are_named(label, values, message):
    with pytest.raises(sga.InputError, match=message):
        sga.result(label).evaluate(**USUAL | values)


def test_an_undefined_entry_is_named():
    S = sga.Setting()
    S.define("r", "1/(x - 1)", "r")
    with pytest.raises(sga.InputError, match=r"x\[2\] = 1, .* is undefined"):
        S.results["r"].evaluate(x=np.linspace(0, 2, 5))
    with pytest.raises(sga.InputError, match="undefined"):
        S.define("q", "y/(x - 1)", "q"), S.results["q"].evaluate(x=1)


def test_arrays_are_held_to_hypotheses_on_symbols_that_have_no_value():
    with pytest.raises(sga.InputError, match=r"mu\[0\] = 2, .* nu <= delta with mu <"):
        sga.result("3.39").evaluate(mu=[2, 0.1], nu=1, sigma_s=1)


def test_part_of_the_values_give_a_formula():
    mu = sympy.Symbol("mu")
    assert sga.result("3.47").evaluate(**USUAL) == mu / (2 - 5 * mu)
    with pytest.raises(sga.InputError, match="nu <= delta"):
        sga.result("3.47").evaluate(nu=3, delta=2)


def test_a_name_that_is_only_close_to_a_symbol_is_ignored():
    left = formula("eta*kappa*sigma_s_bar").evaluate(beta=1, kappa_H=1, sigma_s=1)
    assert left == sympy.prod(sympy.symbols("eta kappa sigma_s_bar"))


def test_a_default_goes_into_a_formula_too():
    S = sga.Setting("s > 0")
    S.above("b", "s**2")
    assert S.chain("2*b").evaluate() == 2 * sympy.Symbol("s") ** 2


def test_a_quantity_goes_by_any_spelling_or_by_a_power():
    step, at = sga.result("3.45"), {"mu": "1/10", "nu": 1, "delta": 2, "beta": 1, "sigma_s**2": 4}
    for key, size in ("norm(e(i - 1))", 2), ("norm(e(i-1))^2", 4):
        assert float(step.evaluate(**at, **{key: size})) == pytest.approx(0.85 * 4 + 0.04)


def test_a_defined_constant_may_be_given_within_the_hypotheses():
    at = {"mu": 0.1, "sigma_s": 1, "i": 0, **START}
    assert float(sga.result("3.46").evaluate(alpha=0.9, **at)) == pytest.approx(2.8)
    with pytest.raises(sga.InputError, match="alpha =="):
        sga.result("3.46").evaluate(alpha=1.1, **at)


def test_an_equation_gives_what_is_left_out():
    S = sga.Setting("tau > 0")
    S.symbol("mu", (sga.INT, sga.REAL))
    S.assume("mu(k) == tau/(k + 1)")
    square = S.chain("mu(k)**2")
    assert square.evaluate(tau=2, k=[0, 3]) == pytest.approx([4, 0.25])
    assert square.evaluate(mu=3) == 9


@pytest.fixture
def weighted():
    S = sga.Setting("0 < nu <= delta", "mu > 0")
    H, R = S.symbol("H", sga.OPERATOR), S.symbol("R", sga.OPERATOR)
    S.assume(sga.spectrum(H, S.nu, S.delta))
    x = S.vector("x", random=True)
    S.assume("E[norm(x)**2] < oo")
    S.assume(sga.eq(sga.E(sga.outer(x, x)), R))
    S.define("level", S.mu / 2 * sga.trace(sga.inverse(H) @ R), "level")
    return S.results["level"]


def test_an_operator_takes_a_matrix_or_its_diagonal(weighted):
    H, R = [[2, 1], [1, 2]], [1, 2]
    assert weighted.evaluate(mu=[1, 2], H=H, R=R, nu=1, delta=3) == pytest.approx([1, 2])
    assert weighted.evaluate(mu=1, H=np.eye(200), R=np.ones((200, 200))) == 100  # of rank 1
    assert weighted.evaluate(H=H, R=R) == sympy.Symbol("mu")
    assert weighted.evaluate(mu=1, **{weighted.text(weighted.term.args[1]): 4}) == 2


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"H": [[1, 1], [0, 1]]}, "H must be symmetric"),
        ({"H": [1, -1]}, r"fail .*nu\*I <= H"),
        ({"H": [1, 4], "delta": 3}, r"fail .*nu\*I <= H"),
        ({"H": [1, 1], "R": [1, -1]}, r"fail .* == R"),
        ({"H": [1, 0]}, "H is singular"),
        ({"H": [1, 2, 3]}, "dimensions differ"),
        ({"H": [[1, 2, 3], [4, 5, 6]]}, "square matrix"),
        ({}, "a value is needed for H$"),
    ],
)
def test_bad_matrices_are_named(weighted, values, message):
    with pytest.raises(sga.InputError, match=message):
        weighted.evaluate(mu=1, **{"R": [1, 1]} | values)


def test_the_constants_of_a_model_go_straight_in():
    model, steps = sga.LMS(R_u=[1, 2], w_o=[1, -1], sigma_v2=0.01), [0.001, 0.01]
    # nu = 2, delta = 4, beta**2 = 56 and sigma_s**2 = 0.12
    bound = sga.result("3.47").evaluate(mu=steps, **model.constants)
    assert bound == pytest.approx([0.12 * mu / (4 - 72 * mu) for mu in steps])
    assert all(bound > [model.steady_state(mu) for mu in steps])


def test_a_real_result_warns_of_complex_constants():
    with pytest.warns(UserWarning, match=r"\(3.47\) is for h = 1"):
        sga.result("3.47").evaluate(mu=0.1, h=2, **USUAL)
