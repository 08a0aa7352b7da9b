import re
import shutil
import subprocess
from itertools import product

import pytest
from hypothesis import given, settings
from language.term_strategies import VECTOR_NAMES, claims, scalars

import sgaproof as sga
from sgaproof.kernel import signature as sig
from sgaproof.kernel import syntax
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import FIELD, FORMULA, INT, REAL, VECTOR
from sgaproof.kernel.syntax import E, norm
from sgaproof.kernel.terms import make, subterms, variable
from sgaproof.language import (
    escape_latex,
    latex_lines,
    latex_pieces,
    latex_width,
    name_to_latex,
    parse,
    read_claim,
    to_latex,
    to_text,
)

k, x, mu = variable("k", INT), variable("x"), variable("mu")
w, F = variable("w", (INT, VECTOR), True), variable("F", (INT, FIELD))
LONG = parse(
    "0 <= (1 - 4*mu*nu + 2*mu**2*(2*nu**2 + delta**2 + 4*beta**2) + mu**4*(delta**4 + "
    "8*beta**2*delta**2 + 3*beta_4**4))*norm(a)**4 + sqrt(1 + mu*(M + W*m*w)**2 + mu**2*(L_max + "
    "delta)**2 + mu**3*(L + nu)**2)/(1 - 2*mu*nu + mu**2*delta**2 + max(x, y, dot(a, b))**2 + x*y)",
    vectors="a b",
)


def where_undefined(term):
    """The denominators and radicands, which the normal form alone may forget."""
    parts = [t for t in subterms(term) if t.op in ("div", "root", "log", "power")]
    found = {(t.op, canonical(t.args[t.op == "div"])) for t in parts}
    return {(op, t) for op, t in found if op != "div" or t.op != "number" or not t.data}


def ungrouped(claim):
    """LaTeX leaves out the brackets of `a and (b and c)`."""
    if claim.op not in ("and", "or", "not", "implies"):
        return claim
    parts = [ungrouped(part) for part in claim.args]
    if claim.op == "and":
        parts = [x for part in parts for x in (part.args if part.op == "and" else [part])]
    return claim.with_args(parts)


@settings(max_examples=250)
@given(claims)
def test_a_printed_claim_reads_back_as_the_same_claim(claim):
    vectors = [v.name for v in claim.variables if v.sort == VECTOR]
    broken = r" \\ & ".join(latex_lines(to_latex(claim, width=3), 8))
    for printed in (to_text(claim), to_latex(claim), to_latex(claim, width=3), broken):
        if printed is broken and re.search(r"& (?![-+<>=/]|\\(le|ge|ne|text|implies))", printed):
            continue  # a break between two factors is not read as a product
        if printed is broken and re.search(r"& - .*(?:[<>=]|\\[lgn]e\b)", printed):
            continue  # a row that starts with a minus and compares may be a formula of its own
        again = read_claim(printed, vectors=vectors).claim
        assert same(ungrouped(again), ungrouped(claim)), printed
        assert where_undefined(again) == where_undefined(claim), printed


@given(scalars)
def test_printing_settles_after_one_reading(term):
    once = to_text(parse(to_text(term), vectors=VECTOR_NAMES))
    assert to_text(parse(once, vectors=VECTOR_NAMES)) == once


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("x - (x + y)", "x - (x + y)"),
        ("x*(-y)", "x (-y)"),
        ("(-x)**2 - x**2", "(-x)^{2} - x^{2}"),
        ("x/(y*z)", r"\frac{x}{y z}"),
        ("(x/y)**2", r"\Bigl(\frac{x}{y}\Bigr)^{2}"),
        ("2*3*x**(2/3)", r"2 \cdot 3 x^{2/3}"),
        ("0 < x <= 1 and y > 0", r"0 < x \le 1 \text{ and } y > 0"),
        ("wnorm + local + x1 + x_1", r"\mathit{wnorm} + \mathit{local} + \mathit{x1} + x_{1}"),
    ],
)
def test_brackets_are_kept_and_names_stay_names(text, latex):
    assert (to_text(parse(text)), to_latex(parse(text))) == (text, latex)


def test_distinct_names_print_distinctly_and_read_back():
    parts = ["", "1", "k", "mu", "max", "tilde", "cal", "star", "prime", "plus"]
    bases = ["x", "L", "mu", "mu1", "xy"]
    names = {
        "_".join(filter(None, p)) for p in product(bases, parts, parts, parts[:3] + parts[-3:])
    }
    for name in names:
        assert parse(name_to_latex(name)) is variable(name)


def test_sequences_expectations_and_notation_print_as_on_paper():
    term = E(norm(w(k + 1 - 1)) ** 2) <= E(norm(w(k + 1)) ** 2, F(k - 1))
    assert to_text(term) == "E[norm(w(k))**2] <= E[norm(w(k + 1))**2 | F(k - 1)]"
    assert to_latex(term, {"w": r"\tilde{w}_{#1}"}) == (
        r"\mathbb{E}\lVert \tilde{w}_{k} \rVert^{2} \le "
        r"\mathbb{E}[\lVert \tilde{w}_{k + 1} \rVert^{2} \mid \mathcal{F}_{k - 1}]"
    )


def test_abbreviations_stand_for_their_subterms():
    rate = 1 - mu * x
    assert to_text(rate**2 * x, {rate: "a_1"}) == "a_1**2*x"
    assert to_latex(rate**2 * x, abbreviations={rate: "alpha"}) == r"\alpha^{2} x"


def test_a_bound_name_never_hides_a_free_one():
    term = syntax.forall(INT, lambda n: syntax.total(lambda j: norm(w(j + k)), 0, n) >= 0)
    assert to_text(term) == "for all j: sum(norm(w(i + k)) for 0 <= i <= j - 1) >= 0"


def every_operation():
    def sample(sort, n):
        if sort == sig.BLOCK:  # which has no variables
            return make("lift", [sample(sig.OPERATOR, n)])
        return x > n if sort == FORMULA else variable("ABC"[n] + "_star" * n, sort)

    for op, shapes in sig.SHAPES.items():
        for sorts, _ in shapes:
            args = [sample(sort, n) for n, sort in enumerate(sorts * (1 + (op in sig.VARIADIC)))]
            yield make(op, args, 3 if op in ("pow", "root") else None)
            if sorts[-1:] == (FIELD,):
                yield make(op, [*args[:-1], syntax.TRIVIAL])
    yield syntax.exists(REAL, lambda t: t > 0, random=True)
    yield syntax.function(VECTOR, lambda v: norm(v) ** 2)


def test_every_operation_shows_each_of_its_arguments():
    for term in every_operation():
        text, latex = to_text(term), to_latex(term)
        assert text.isascii()
        assert "#" not in text + latex
        assert all(v.name in text and v.name[0] in latex for v in term.variables)


def test_lines_break_at_the_outermost_places_first():
    latex = to_latex(parse("a*(b + c) + d*(e + f) <= g"))
    assert [p.penalty for p in latex_pieces(latex)] == [0, 7, 3, 7, 2]
    assert latex_lines(latex, 7) == ["a (b + c)", "+ d (e + f)", r"\le g"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_tex_sets_everything_and_no_line_is_wider_than_estimated(tmp_path):
    lines = [line for ems in (14, 20, 32) for line in latex_lines(to_latex(LONG, width=ems), ems)]
    assert max(map(latex_width, latex_lines(to_latex(LONG, width=14), 14))) <= 14
    body = [
        rf"\setbox0\hbox{{$\displaystyle {{}}{line}$}}\typeout{{WIDTH \the\wd0}}" for line in lines
    ]
    body += [rf"\[{to_latex(term)}\]" for term in every_operation()]
    body.append(escape_latex("\\input{x} 50% & #1 $ ~ ^ _ <b> Hölder μ ≤"))
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "all.tex").write_text("\n".join([preamble, *body, r"\end{document}"]), "ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stdout[-1000:]
    for line, points in zip(lines, re.findall(r"WIDTH ([\d.]+)pt", done.stdout), strict=True):
        assert 0.75 * latex_width(line) <= float(points) / 10 <= latex_width(line), line


def test_an_average_on_a_page_has_its_factor_in_front():
    S = sga.Setting()
    S.symbol("u", (sga.INT, sga.REAL))
    average = sga.total(S.u, 0, S.symbol("N", sga.INT)) / S.N
    assert to_latex(average, width=30) == r"\frac{1}{N} \sum_{k=0}^{N - 1} u_{k}"
    assert S[to_latex(average)] is average
