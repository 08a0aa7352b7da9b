"""Notation that looks like other notation: fonts, stars, braces, bars, labels and arrows."""

import re

import pytest

import sgaproof as sga
from sgaproof.errors import InputError
from sgaproof.language import read_claim, to_latex


@pytest.fixture(scope="module")
def sgd():
    S = sga.Setting("0 < mu <= L")
    S.cost("f", smooth="L", minimiser="x_star")
    S.process("x")
    S.process("z", sga.REAL)
    S.define("W", "norm(x(k))**2")
    return S


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (r"1 - x \le {e}^{-x}", "1 - x <= exp(-x)"),
        (r"\exp{\left(x \right)} \ge 2{(a + b)}^2", "exp(x) >= 2*(a + b)**2"),
        (r"\frac{a}{b}^2 \ge 0", "(a/b)**2 >= 0"),
        ("a - f_* + 1 >= f*", "a - f_star + 1 >= f_star"),
        ("lambda_*x >= a*-b", "lambda_*x >= a*(-b)"),
        (r"L^{\max} \ge 2^{\min(a, b)}", "L_max >= 2**min(a, b)"),
        ("|1 - a|b| + c|d|| > 0", "abs(1 - a*abs(b) + c*abs(d)) > 0"),
        ("|a|x + |b|y + ||c| - d| > 0", "abs(a)*x + abs(b)*y + abs(abs(c) - d) > 0"),
        (r"a \le 1 \quad (b + c) \le (d)", "a <= 1 and b + c <= d"),
        (r"\varpi > 3", "varpi > 3"),
    ],
)
def test_what_has_one_reading_is_read(typed, plain):
    assert read_claim(typed) == read_claim(plain)


@pytest.mark.parametrize(
    ("typed", "one", "other"),
    [
        ("|a|b|c| > 0", "abs(a)*b*abs(c)", "abs(a*abs(b)*c)"),
        ("a - f* - b > 0", "f_star - ...", "f*(-...)"),
        ("Ψ⁰ ≤ 1", "Psi**0", "Psi_{0}"),
        (r"{\Psi}^0 \le 1", "Psi**0", "Psi_{0}"),
        (r"\bar{x}^{[2]} \ge 0", "x_bar**2", r"\bar{x}_{2}"),
        (r"EX^2 \ge 0", r"\mathbb{E} X", "E*X"),
        (r"\boldsymbol{\pi} > 3", "the number", "a variable"),
        (r"x^2 \le x \quad (0 \le x \le 1)", r"x^2 \le x, if 0", r"x^2 \le x and 0"),
        (r"x^2 \le x, \qquad (x < 1).", r"x^2 \le x, if x < 1", r"x^2 \le x and x < 1"),
        ("a < 1 => b < 1 => c < 1", "(a < 1 => b < 1) and (b < 1 => c < 1)", "a < 1 => (b"),
        ("a < 1 ⇔ b < 1 ⇔ c < 1", "(a < 1 ⇔ b < 1) and (b < 1 ⇔ c < 1)", "a < 1 ⇔ (b"),
        ("(1) x <= 1\n(2) y <= 1", "(1)*", "without its label"),
        (r"x \le 1 \quad (ii)\ y \le 1", "(ii)*", "without its label"),
        *[
            (rf"x \le 2 {gap} -y \le 3", r"x \le 2, -y \le 3", r"x \le 2 -y \le 3")
            for gap in (r"\,", r"\\*", r"\newline", r"\tag{1}")
        ],
    ],
)
def test_what_has_two_readings_is_refused_with_both(typed, one, other):
    with pytest.raises(InputError, match=f"either .*{re.escape(one)}.* or .*{re.escape(other)}"):
        read_claim(typed)


def test_a_function_as_sympy_prints_it_is_no_product():
    with pytest.raises(InputError, match="f is not a known function"):
        read_claim(r"f{\left(x \right)} - f{\left(y \right)} = f{\left(x - y \right)}")


@pytest.mark.parametrize(
    ("claim", "given"),
    [(r"\mathbf{a} > 0", "a > 0"), ("φ > 0", "ϕ > 0"), ("x_{i,j} > 0", "x_{i_j} > 0")],
)
def test_a_hypothesis_on_one_symbol_is_none_on_its_lookalike(claim, given):
    with pytest.raises(InputError, match="two fonts"):
        read_claim(claim, given)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (r"\varphi", r"\phi"),
        (r"\epsilon", r"\varepsilon"),
        (r"\vartheta_k", r"\theta_{k+1}"),
        (r"\sigma_{\varepsilon}", r"\sigma_\epsilon"),
        (r"\mathbf{a}_1", "a_{1}"),
        ("L", r"\mathsf{L}"),
    ],
)
def test_a_parameter_keeps_its_font_throughout_a_setting(first, second):
    S = sga.Setting(f"{first} > 0")
    result = S.prove(rf"2 {first} \ge 0")
    assert S[result.latex()] is S[result.text()] is result.statement
    with pytest.raises(InputError, match="two fonts"):
        S.branch().prove(f"{second} > 0")


@pytest.mark.parametrize("plain", ["epsilon", "ε"])
@pytest.mark.parametrize("typeset", [r"\epsilon", r"\varepsilon"])
def test_plain_text_stands_for_either_font(plain, typeset):
    S = sga.Setting(f"{plain} > 0")
    assert S[typeset] is S[plain]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (r"f^{\inf} + f^{\mathrm{opt}}", "f(x_star) + f(x_star)"),
        ("norm(x_k - x*) + fstar", "norm(x(k) - x_star) + f(x_star)"),
        (r"\mathbb{E}_k \|\mathbf{x}_{k+1}\|^2", "E[norm(x(k + 1))**2 | past]"),
        (r"E_k[z_{k+1}] - \mathbb{E}\,\mathbb{E}_{k} z_0", "E[z(k + 1) | past] - E[E[z_0 | past]]"),
        (r"\sum_{j=0}^k \mathbb{E}_j z_{j+1}", "sum(E[z(j + 1) | past(j)] for 0 <= j <= k)"),
        (r"f{\left(x_k \right)} z_0^k", "f(x(k))*z(0)**k"),
    ],
)
def test_in_a_setting(sgd, typed, plain):
    S = sgd.branch()
    assert S[typed] is S[plain]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (r"f(x_k) \ge F^*", "either f_star or"),
        (r"f(x_k) \le f_0", "the value of f at an iterate"),
        (r"f(x_k) \ge f_{\rm low}", "at_least='f_low'"),
        (r"W \le W_0", "either W(0)"),
        ("e > 2", "either exp(1)"),
        (r"e \exp(\mu) > 0", "either exp(1)"),
        ("z_k diverges", "not (... converges)"),
        (r"\hat\alpha^{k+1} \le \hat\alpha^k", r"the iterate \hat{\alpha}_{k+1}"),
        (r"a_1^k \le 1", "the iterate a_{1,k}"),
        (r"\mathbb{E}_k (z_{k+1} - 1)^2", r"`\mathbb{E}_k[(z_{k+1} - 1)^2]`"),
        (r"\mathbb{E}{(z_0 - 1)}{(z_1 - 1)}", "ambiguous"),
        (r"\mathbb{E}_{k+1} z_{k+1}", "what the mean is given"),
        (r"\mathbb{E}_\xi z_k", "what the mean is given"),
        (r"\sum_{t=0}^{T-1} z_t", "the ends of a sum are integers"),
    ],
)
def test_a_setting_refuses(sgd, typed, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        sgd.branch()[typed]


def test_a_series_that_diverges_is_printed_so(sgd):
    S = sgd.branch()
    term = S["not (sum_k z(k) converges)"]
    assert str(term) == "sum_k z(k) diverges"
    assert S[str(term)] is S[to_latex(term)] is term


def test_a_mean_at_a_step_is_not_guessed_where_the_past_lags():
    S = sga.Setting(index="i", lag=1)
    S.process("z", sga.REAL)
    with pytest.raises(InputError, match="what the mean is given"):
        S[r"\mathbb{E}_i z_i"]


@pytest.mark.parametrize(
    "pair", [("a_*", "a^*"), (r"L_{\max}", r"L^{\max}"), (r"L_{1,\min}", r"L_1^{\min}")]
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_mark_above_and_the_same_mark_below_are_not_one_name(pair, order):
    first, second = pair[::order]
    S = sga.Setting(rf"{first} \ge 1")
    with pytest.raises(sga.InputError, match="two fonts"):
        S.prove(rf"{second} \ge 1")
    result = S.prove(rf"{first} \ge 0")
    assert S[result.latex()] is S[result.text()] is result.statement
