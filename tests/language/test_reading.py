import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sgaproof.errors import InputError, LimitError
from sgaproof.kernel import syntax
from sgaproof.kernel.signature import FIELD, INT, OPERATOR, REAL, VECTOR
from sgaproof.kernel.syntax import E, dot, eq, norm, sqrt
from sgaproof.kernel.terms import Term, as_term, variable
from sgaproof.language import parse, read_claim, to_latex, to_text
from sgaproof.language.lexer.spellings import SPELLINGS

x, y, z, mu = map(variable, ["x", "y", "z", "mu"])
PLAIN_NAMES = "beta gamma lambda E I N S e pi min x1 x_1 xy"
a, b = variable("a", VECTOR), variable("b", VECTOR)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("x - y - z", x - y - z),
        ("x - (y - z)", x - (y - z)),
        ("x/y/z", (x / y) / z),
        ("x/y*z", (x / y) * z),
        ("-x**2", -(x**2)),
        ("x^y^z", x ** (y**z)),
        ("x**-2*y", (1 / x**2) * y),
        ("2 mu x^2", 2 * mu * x**2),
        ("mu (1 - x)^2", mu * (1 - x) ** 2),
        ("sqrt(x)^3", sqrt(x) ** 3),
        ("x**1.5", sqrt(x) ** 3),
        ("0.1 + 1e-4", as_term(Fraction(1, 10)) + Fraction(1, 10_000)),
        ("(x - 1)/(x - 1) == 1", eq((x - 1) / (x - 1), 1)),
        ("x*(1/x)", x * (1 / x)),
        ("x**(0/0)", syntax.power(x, as_term(0) / 0)),
        ("0 < x <= y", (0 < x) & (x <= y)),
        ("not x < y or y < z and z < x", ~(x < y) | ((y < z) & (z < x))),
        ("norm(a - mu*b)**2 >= dot(a, b)", norm(a - mu * b) ** 2 >= dot(a, b)),
        ("a = 0", eq(a, 0)),
    ],
)
def test_text_becomes_the_term_as_written(text, term):
    assert parse(text, vectors="a b") is term


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("‖a‖² ≤ β₄⁴ − 2μν·x⁻¹", "norm(a)**2 <= beta_4**4 - 2*mu*nu*x**-1"),
        ("𝜇𝐿 ⩽ ½𝑥¹⁰ + µ + w̃ + ŵ + σₛ", "mu*L <= 1/2*x**10 + mu + w_tilde + w_hat + sigma_s"),
        ("x\u00a0=\u0338\u2009y", "x != y"),
        ("\ufeff⟨a, b⟩ ≥ a·b + aᵀb", "dot(a, b) >= dot(a, b) + dot(a, b)"),
        ("||a|| ||b|| >= |<a, b>|", "norm(a)*norm(b) >= abs(dot(a, b))"),
        ("||x| - |y|| + |x||y|", "abs(abs(x) - abs(y)) + abs(x)*abs(y)"),
        ("|x - 2|y|| + |x| y |z|", "abs(x - 2*abs(y)) + abs(x)*y*abs(z)"),
        (r"\left\| a \right\|_2^2 + \|b\|^2_2", "norm(a)**2 + norm(b)**2"),
        (r"\left|\left| a \right|\right| \left< a, b \right>", "norm(a)*dot(a, b)"),
        (
            r"$\gamma \le \min\left\{\frac{1}{2L}, \tfrac\mu L\right\}$.",
            "gamma <= min(1/(2*L), mu/L)",
        ),
        (r"\frac12 x + \frac xy + \sqrt2 x + \sqrt[3]{x}", "1/2*x + x/y + sqrt(2)*x + x**(1/3)"),
        (r"\sigma^2_s + \sigma_{s4}^4 + \mu_kL", "sigma_s**2 + sigma_s4**4 + mu_k*L"),
        (r"\lambda_{\max} + L_\textrm{max} + L_{\rm max}", "lambda_max + L_max + L_max"),
        (
            r"x_{k+1} - x^\star + x_k^* + x^{*}_k + x'",
            "x_k_plus_1 - x_star + x_k_star + x_k_star + x_prime",
        ),
        (r"\widetilde{\bm{w}}_i + {\bf v}_k + \bar{\sigma}^2", "w_tilde_i + v_k + sigma_bar**2"),
        (r"2xy \le LD^2 + x_ky_k", "2*x*y <= L*D**2 + x_k*y_k"),
        (r"2L\gamma \le \mu(1-\mu)", "2*L*gamma <= mu*(1 - mu)"),
        (r"2 a^\top b + (a+b)^{\mathsf{T}}(a-b)", "2*dot(a, b) + dot(a + b, a - b)"),
        (r"\log x \log y + \exp\{-x\} + \lceil x \rceil", "log(x)*log(y) + exp(-x) + ceil(x)"),
        (
            "\\begin{align}\\label{eq:x} x &\\le y % why\n \\\\ &\\quad + z \\nonumber\\end{align}",
            "x <= y + z",
        ),
        (r"x \in (0, 1], \quad y \in [0, \infty)", "0 < x <= 1 and 0 <= y"),
        (r"x > 1 \quad y > 1", "x > 1 and y > 1"),
        (r"x \ge 1 & y \ge 1", "x >= 1 and y >= 1"),
        ("$x > 1$ $y > 1$", "x > 1 and y > 1"),
        ("x > 1\r\ny > 1\r\n", "x > 1 and y > 1"),
        (r"x \stackrel{(a)}{\leq} y \overset{\eqref{e}}= z \quad (3.75)", "x <= y == z"),
        (r"x^{|y|}", "x**abs(y)"),
        ("x, y, z > 0", "x > 0 and y > 0 and z > 0"),
    ],
)
def test_every_notation_gives_the_same_term(typed, plain):
    assert parse(typed, vectors="a b") is parse(plain, vectors="a b")


@pytest.mark.parametrize("name", PLAIN_NAMES.split())
def test_a_name_is_a_plain_variable(name):
    v = variable(name)
    assert read_claim(f"{name}*{name} >= 0").claim is (v * v >= 0)


@pytest.mark.parametrize(
    ("text", "message", "place"),
    [
        ("x <= 1/2mu", "either (1/2)*mu or 1/(2*mu)", "2mu"),
        ("√x y > 0", "either sqrt(x)*y or sqrt(x*y)", "y"),
        ("0 < x, y < 1", "`0 < x < 1 and 0 < y < 1`", ","),
        (r"2\frac12 > x", "either 2*(1/2) or 2 + 1/2", r"\frac12"),
        (r"eps \le 1", r"either e p s or \mathit{eps}", "eps"),
        ("x^T y > 0", "dot(x, y), with both declared", "x^T"),
        ("x^{(k)} > 0", "the iterate", "{(k)}"),
        ("len([7, 8, 9]) > 0", "len is not a known function", "len"),
        ("f(x) + f > 0", "f is not a known function", "f"),
        (r"f\left(x + y\right) > 0", "f is not a known function", "f"),
        ("sin (x + y) > 0", "sin is not a known function", "sin"),
        ("norm(a(x + y)) > 0", "a is not a known function", "a"),
        ("E‖a‖² ≤ 1", "no expectations", "E"),
        (r"\mathbb{E}[x] > 0", "no expectations", r"\mathbb{E}"),
        ("x > 1 for y > 1", "words cannot be read", "for"),
        ("x > 0 y > 0", "a comma or an operator is missing", "y"),
        ("x <= y^2 (3.37)", "a label or an argument", "(3.37)"),
        (r"\mu^2(i) < 1", "a label or an argument", "(i)"),
        ("‖a‖2 ≤ 1", "an operator is missing", "2"),
        ("norm(x + y) >= 0", "no vector is declared among x, y", "x + y"),
        ("||x|| >= 0", "no vector is declared among x", "x"),
        ("a + x = b", "expected a vector", "x"),
        ("0 <= a", "expected a scalar", "a"),
        ("a*b > 0", "write dot(u, v)", "a*b"),
        ("a^2 > 0", "a vector has no powers", "a"),
        (r"\|a\|_1 > 0", "only the Euclidean norm", "_1"),
        (r"\epsilon < \varepsilon", "two fonts", r"\varepsilon"),
        ("x < \frac{1}{2}", "a backslash was lost", " "),
        ("\\mu\nu > 0", "a backslash was lost", " "),
        ("x + * y > 0", "expected a number, a name or a bracket", "*"),
        ("(x > 1", "never closed", "("),
        ("(x] > 1", "does not close", "]"),
        ("x + 1", "expected a comparison", "x + 1"),
        ("min(x) > 0", "two arguments or more", "min"),
        (r"\nabla f > 0", "name the gradient", r"\nabla"),
    ],
)
def test_an_error_names_the_cause_and_points_at_the_place(text, message, place):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        read_claim(text, vectors="a b")
    *_, line, carets = str(caught.value).split("\n")
    assert line.ljust(len(carets))[carets.index("^") : len(carets)] == place


def test_text_is_never_run(tmp_path):
    target = tmp_path / "made"
    with pytest.raises(InputError):
        parse(f"open({str(target)!r}, 'w')")
    assert not target.exists()


@pytest.mark.parametrize(
    "text",
    [
        "x**1001",
        "((x**1000)**1000)**1000",
        "(9**999)**999",
        "2**2**2**2**2**2**2",
        "x**(" + "+".join(f"1/{n}**999" for n in range(900, 999)) + ")",
        "1e999999999",
        "9" * 5000,
        "x" * 5000,
        "(" * 5000 + "x" + ")" * 5000,
        "-" * 5000 + "x",
        "x" + "**x" * 5000,
        "not " * 5000 + "x > 0",
        "x+" * 50_000 + "x",
    ],
    ids=lambda text: text[:24],
)
def test_absurd_input_is_refused_with_the_limit(text):
    with pytest.raises(LimitError, match=r"limit of (degree )?\d") as caught:
        parse(text)
    assert len(str(caught.value)) < 400


def test_the_deepest_and_longest_allowed_input_prints_and_reads_back():
    for text in [
        "abs(" * 118 + "x" + ")" * 118,
        "1/(x + " * 59 + "x" + ")" * 59,
        "x*y+" * 2000 + "x",
    ]:
        term = parse(text)
        assert parse(to_text(term)) is parse(to_latex(term)) is term


def test_a_proof_has_functions_operators_and_expectations():
    k, H = variable("k", INT), variable("H", OPERATOR)
    w, F = variable("w", (INT, VECTOR), True), variable("F", (INT, FIELD))
    f = variable("f", (VECTOR, REAL))
    names = {term.name: term for term in (k, H, w, F, f)}
    for text, term in {
        "E[norm(w(k+1))**2 | F(k)]": E(norm(w(k + 1)) ** 2, F(k)),
        r"\mathbb{E}\left[\|w_{k+1}\|^2 \mid F_k\right]": E(norm(w(k + 1)) ** 2, F(k)),
        "E[2|f(w(k))|]": E(2 * abs(f(w(k)))),
        "E‖w_k‖²": E(norm(w(k)) ** 2),
        "E(f(w(0)))**2": E(f(w(0))) ** 2,
        "a - mu*H(a)": a - mu * H(a),
        "grad(f)(a)": syntax.grad(f)(a),
        "trace(H^T*H)": syntax.trace(syntax.transpose(H) @ H),
        "E*(x + 1)": variable("E") * (x + 1),
    }.items():
        assert parse(text, names, vectors="a") is term


def test_a_claim_takes_hypotheses_and_vectors_as_one_string():
    claim = read_claim("norm(a + w_tilde) >= x", "x < 0, y > 0", r"a, \tilde{w}")
    assert claim.given == (x < 0, y > 0)
    assert claim.vectors == ("a", "w_tilde")


def test_the_formulas_of_a_claim_agree_on_their_names():
    claim = read_claim(r"L(1 + Fy) \ge 0", ["Fy > 0", "L > 0"])
    assert claim.claim is (variable("L") * (1 + variable("Fy")) >= 0)


def test_a_vector_that_never_occurs_is_reported():
    with pytest.raises(InputError, match="b is declared a vector but never occurs"):
        read_claim("norm(a) >= 0", vectors=["a", "b"])


WORDS = r"""x a b T E mu xy 0 1 2.5 1e3 _ _1 _{k+1} ^* ' ² ₄ ᵀ ½ μ 𝑥 min norm dot sqrt grad sum
\mu \left \right \big \tilde \mathbf \text{ \mathit{x} ^\top \\ \quad $ % . for \overset{a}"""
FRAGMENTS = [*SPELLINGS, *WORDS.split(), "\n", " ", "\u0303", *"(){}|,^+xa" * 6]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join) | st.text(max_size=12))
def test_any_text_gives_a_term_or_a_clear_error(text):
    try:
        term = parse(text, vectors="a b")
    except InputError as error:
        assert str(error).endswith("^")
    else:
        assert isinstance(term, Term)
        assert to_text(term).isascii()
