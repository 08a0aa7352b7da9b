"""A claim is read as it is meant, or it is refused, with both readings where there are two."""

import re
from fractions import Fraction

import flint
import pytest

import sgaproof as sga
from sgaproof.errors import InputError
from sgaproof.language import read_claim
from sgaproof.language.claims import PI_BETWEEN
from sgaproof.search.claims.statement import PI_ENCLOSED


def aligned(rows, environment="aligned"):
    return rf"\begin{{{environment}}} {rows} \end{{{environment}}}"


def readings(text):
    with pytest.raises(InputError, match="ambiguous") as caught:
        read_claim(text)
    return re.search(r"either (.*) or (.*)", str(caught.value)).groups()


@pytest.mark.parametrize(
    "text",
    [
        aligned(r"& x \le 2 \\ & -y \le 3"),
        aligned(r"x &\le 2 \\ -y &\le 3", "align*"),
        aligned(r"x \le 2 \\[2mm] - y \le 3", "gather"),
        aligned(r"x &\le 2 \\ &\quad -y \le 3", "split"),
        aligned(r"x \le 2 \\ -y \le 3", "cases"),
        aligned(r"x \le 2", "equation") + aligned(r"-y \le 3", "equation"),
        r"x \le 2 \quad -y \le 3",
        r"x \le 2 & -y \le 3",
        r"x \le 2 \;\; -y \le 3",
        r"$x \le 2$ $-y \le 3$",
        r"{x \le 2 \\ -y \le 3}",
        "x <= 2\n−y <= 3",
        "x \\le 2\n-y \\le 3",
    ],
)
def test_a_row_that_starts_with_a_minus_has_two_readings_that_can_be_pasted(text):
    apart, joined = (read_claim(reading.strip("`")).claim for reading in readings(text))
    assert apart is read_claim("x <= 2 and -y <= 3").claim
    assert joined is read_claim("x <= 2 - y <= 3").claim


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (aligned(r"a &\le b \\ &\quad - c \\ &\le d"), "a <= b - c <= d"),
        (aligned(r"a &\le b \\ &\quad + c \le d"), "a <= b + c <= d"),
        (aligned(r"a &\le 1, \\ -a &\le 1."), "a <= 1 and -a <= 1"),
        (aligned(r"a \le 1 \\ (b + c) \le 2", "cases"), "a <= 1 and b + c <= 2"),
        (aligned(r"a \le 1", "equation") + aligned(r"b \le 2", "equation"), "a <= 1 and b <= 2"),
        (
            "y = " + aligned(r"x, & \text{if } x > 0, \\ -x & \text{otherwise}.", "cases"),
            "y == (x if x > 0 else -x)",
        ),
        (r"1 - x \le e^{-x}", "1 - x <= exp(-x)"),
        (r"\mathrm{e}^2 > \mathrm{e} + e^{1/2}", "exp(2) > exp(1) + exp(1/2)"),
        ("e^2 >= 2*e - 1", "(e)**2 >= 2*(e) - 1"),
        ("e > 0 implies e^x > 0", "e > 0 implies (e)**x > 0"),
        ("1e-3 < e", "1/1000 < e"),
        ("L>0,0<mu<1", "L > 0 and 0 < mu < 1"),
        (r"x > 0 \iff y > 0", "(x > 0 implies y > 0) and (y > 0 implies x > 0)"),
        (r"\log(x)^2 \ge \log x^2", "log(x)**2 >= log(x**2)"),
    ],
)
def test_what_has_one_meaning_gets_it(typed, plain):
    assert read_claim(typed).claim is read_claim(plain).claim


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        (r"\Psi^0 \le 1", "Psi**0", "Psi_{0}"),
        (r"\Psi^{1} \le 2", "Psi**1", "Psi_{1}"),
        ("x^{(2)} >= 0", "x**2", "x_{2}"),
        ("x^+ - x > 0", "max(x, 0)", "x_plus"),
        ("x^{-} > 0", "max(-x, 0)", "x_minus"),
        ("x⁺ ≥ x", "max(x, 0)", "x_plus"),
        (r"x_{+} \ge x", "max(x, 0)", "x_plus"),
        (r"x^{\mathrm{new}} \le x", "x_new", "x**new"),
        (r"\gamma_opt > 0", r"\gamma_{opt}", r"\gamma_o pt"),
        ("x[k+1] < x", "x*(k+1)", "x_{k+1}"),
        (r"x \le 2 \; y \le 3", r"x \le 2, y \le 3", r"x \le 2*y \le 3"),
        ("x <= 1 y <= 3", "x <= 1, y <= 3", "x <= 1*y <= 3"),
        (r"a \le 1,5 b \le c", r"a \le 1.5 b \le c", r"a \le 1, 5 b \le c"),
        ("max(x, 0,5) > 0", "0.5", "0, 5"),
        ("2e-3 < e", "2*e - 3", "1/500"),
        ("1 e - 3 < x", "1*e - 3", "1e-3"),
        ("e^-2x <= 1", "exp(-2) x", "exp(-2x)"),
        ("e^-x^2/2 <= 1", "exp(-x^2) /2", "exp(-x^2/2)"),
        (r"e^x \ge e x", "exp(1)", "a variable"),
        (r"\log 1/\delta > 0", r"(\log 1) /\delta", r"\log[1/\delta]"),
        (r"\log (1+x)^2 > 0", r"(\log (1+x))^2", r"\log[(1+x)^2]"),
        ("x > 0, y > 0 if z > 0", "(x > 0), (y > 0 if z > 0)", "x > 0 and y > 0 if z > 0"),
    ],
)
def test_what_has_two_meanings_is_refused_with_both(text, one, other):
    first, second = readings(text)
    assert one in first and other in second


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"f \left( x + y \right) > 0", "f is not a known function"),
        (r"q\,\big(x + y\big) > 0", "q is not a known function"),
        ("g (x + y) > 0", "g is not a known function"),
        ("f^{-1}(x + y) > 0", "f is not a known function"),
        (r"x \le \mathcal{O} (1/k)", "O_cal is not a known function"),
        (r"\operatorname{rank} A > 0", "rank is not a known function"),
        ("sin x <= 1", "sin is not a known function"),
        ("log_2 x > 0", "log_2 is not a known function"),
        ("max_k a_k > 0", "max_k is not a known function"),
        ("Σ b² ≥ 0", "Sigma is not a known function"),
        (r"\Sigma_k a_k^2 \ge 0", "Sigma_k is not a known function"),
        ("limsup_i a_i <= c", "no sums or limits"),
        (r"\sum_{j=1}^{n} a_j^2 \ge 0", "no sums or limits"),
        ("E x^2 >= 0", "no expectations"),
        (r"\mathbf{E}\, x \ge 0", "no expectations"),
        ("x <= y always", "words cannot be read"),
        ("assume x > 0", "words cannot be read"),
        (r"x \le y \text{ eventually}", "words cannot be read"),
        (r"\frac{df}{dx} > 0", "a derivative"),
        (r"x \overset{d}{=} y", "in law"),
        ("x < inf", "infinity"),
        (r"x \le 1 + \dots + n", "write out every term"),
        (r"x \le \pm 1", "the two cases"),
        (r"\mathsf{L} > L", "two fonts"),
        (r"x_* \ne x^*", "two fonts"),
        (r"x_\epsilon \ne x_\varepsilon", "two fonts"),
        (r"x_{k+1} = x_{1+k}", "would be unrelated"),
        ("y = " + aligned(r"1 & x > 0 \\ 0 & x < 0", "cases"), "needs a last case"),
    ],
)
def test_nothing_is_dropped_or_taken_for_a_factor(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read_claim(text)


def test_a_closing_condition_is_a_hypothesis():
    assert read_claim("1/x > 0, if 0 < x <= 1") == read_claim("1/x > 0", "0 < x <= 1")


def test_the_bounds_of_pi_enclose_it():
    with flint.ctx.workprec(300):
        for low, high in (PI_BETWEEN, (PI_ENCLOSED.low, PI_ENCLOSED.high)):
            low, high = (flint.fmpq(*Fraction(x).as_integer_ratio()) for x in (low, high))
            assert low < flint.arb.pi() < high


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (r"1 - x \le e^{-x}", (), "proved"),
        (r"\mathrm{e} > 2", (), "proved"),
        (r"\mathrm{e} > 3", (), "refuted"),
        (r"\pi > 3", (), "proved"),
        ("π² < 10", (), "proved"),
        ("x < 4", "x <= pi", "proved"),
        ("pi < 3", (), "refuted"),
        (r"\pi \ne 3.1415926535", (), "unknown"),  # true, though it fails between the bounds
    ],
)
def test_e_and_pi_are_numbers(claim, given, status):
    verdict = sga.prove(claim, given)
    assert verdict.status == status
    assert "pi" not in (verdict.counterexample or {})


def test_a_proof_about_pi_shows_its_bounds_and_replays():
    verdict = sga.prove(r"\pi > 3")
    assert "known   103993/33102 < pi < 104348/33215" in repr(verdict)
    assert sga.recheck(verdict.certificate.to_json()).status == "proved"


@pytest.mark.parametrize(
    ("claim", "given", "note"),
    [
        (r"\pi > 3", r"0 < \pi < 1", "pi is read as a variable"),
        ("x < e", "x <= 2", "e is read as a variable"),
        ("x/y > 0", ["xy > 0", "y > 0"], "not as x*y"),
    ],
)
def test_a_refutation_says_how_it_took_a_doubtful_name(claim, given, note):
    verdict = sga.prove(claim, given)
    assert verdict.status == "refuted" and note in repr(verdict).splitlines()[0]


@pytest.mark.parametrize(
    ("claim", "given", "reading"),
    [
        ("x^2 + y^2 >= 2xy", (), r"x\*y or one name"),
        ("muL <= 1", ["mu > 0", "mu*L <= 1"], r"mu\*L or one name"),
        ("e > 2", (), r"exp\(1\) or a variable"),
        (r"V^{k+1} \le V^k", (), r"for an iterate write V_\{k \+ 1\}"),
    ],
)
def test_no_claim_is_refuted_by_a_name_that_may_mean_something_else(claim, given, reading):
    with pytest.raises(InputError, match=reading):
        sga.prove(claim, given)
