"""The document as a reader meets it: what it says, what it leaves out, and where."""

import re
from pathlib import Path

import pytest

import sgaproof as sga
from sgaproof.report import latex
from sgaproof.report.latex.abridging import Argument
from sgaproof.report.outline import Outline

LECTURES = (Path(__file__).parents[3] / "derivations" / "lectures.tex").read_text(encoding="ascii")
DESCENT = """
import sgaproof as sga
S = sga.Setting("0 < mu <= L", "0 < gamma <= 1/L", step="gamma")
f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
g = S.gradient_estimate("g", of=f, variance="sigma**2")
S.update(S.process("x"), "x(k) - gamma*g(k, x(k))")
S.sequence("r", "norm(x(k) - x_star)**2", "r")
S.define("rate", "1 - gamma*mu", "rate")
facts = [S.convexity(f, "x_star", "x(k)"), S.gradient_bound(f, "x(k)")]
step = S.prove("E[r(k + 1) | past] <= rate*r(k) + gamma**2*sigma**2", facts, "lemma-1")
S.unroll(S.average(step), label="theorem")
"""
NUMBERS = 'import sgaproof as sga\nS = sga.Setting("a > 0", "b > a")\n'


@pytest.fixture
def notes(tmp_path):
    """The document of a proof file after its introduction, with each link as its words."""

    def notes(source):
        (tmp_path / "paper.py").write_text(source, encoding="utf-8")
        report = sga.check(tmp_path / "paper.py")
        assert [record.failure for record in report if record.failure] == []
        body = latex.document(report).rpartition(r"\par}\medskip")[2]
        return re.sub(r"\\sgalink\{.*?\}\{(.*?)\}", r"\1", body)

    return notes


def test_a_paper_has_assumptions_notation_a_lemma_and_a_theorem(notes):
    text = notes(DESCENT)
    order = [
        r"be $L$-smooth and $\mu$-strongly convex.",
        r"x_{k + 1} = x_{k} - \gamma g_{k}(x_{k}).",
        r"Define $r_{k} = \lVert x_{k} - x^{\star} \rVert^{2}$ and $\mathit{rate} = 1 - \gamma",
        "{Lemma~1.}",
        r"Under (A1)--(A5), if $0 < \gamma \le 1/L$, then",
        "{Theorem.}",
        "Averaging Lemma~1 over the past gives",
        "Unrolling gives the claim.",
    ]
    places = [text.index(part) for part in order]
    assert places == sorted(places) and text.count(r"\item[(A") == 5


def test_a_result_names_only_the_assumptions_that_it_uses(notes):
    text = notes(DESCENT + 'S.convexity(f, "x(k)", "x_star", "tangent")')
    assert re.search(r"\{\(tangent\)\}\{\}%\nUnder \(A2\), by convexity,", text)


def test_a_lone_result_has_its_hypotheses_in_its_statement(notes):
    text = notes(NUMBERS + 'S.prove("a*b > 0", label="sign")')
    assert "If $0 < a < b$, then" in text and "(A1)" not in text


def test_two_settings_do_not_share_assumptions(notes):
    proofs = 'S.prove("a*b > 0", label="{0}1"); S.prove("a**2 < b**2", label="{0}2")\n'
    other = 'S = sga.Setting("a < 0", "b < a")\n'
    first, second = notes(NUMBERS + proofs.format("p") + other + proofs.format("n")).split("(p2)")
    assert "0 < a < b" in first and "(A2)" not in first
    assert "b < a < 0" in second and second.partition("(n1)")[2].count("Under (A2),") == 2


def test_the_assumptions_are_stated_again_after_a_page(notes):
    text = notes(NUMBERS + 'for n in range(1, 41): S.prove(f"a < b + {n}*a", label=f"r{n}")')
    stretches = text.split("Suppose that $0 < a < b$.")[1:]
    assert [part.count(r"\sgaresult") for part in stretches] == [17, 17, 6]


def test_a_fact_about_numbers_is_no_step_and_no_part_of_a_claim(notes):
    steps = 'S.together(S.prove("0 < 1"), S.prove("b > 0", S.prove("0 < 1")), label="it")'
    text = notes(NUMBERS + steps)
    assert "b > 0" in text and "0 < 1" not in text


def test_a_label_from_the_lectures_is_explained(notes, tmp_path):
    notes(NUMBERS + 'sga.result("3.47").setting.prove("alpha < 2", sga.result("3.38-range"), "it")')
    source = latex.document(sga.check(tmp_path / "paper.py"))
    assert "by (3.38-range)," in source and "is one of the lectures'" in source


def test_a_document_that_would_lose_a_hypothesis_is_refused(notes, monkeypatch):
    monkeypatch.setattr("sgaproof.proof.wording.hypotheses.Hypotheses._topics", lambda *_: [])
    with pytest.raises(RuntimeError, match="leaves out the hypothesis"):
        notes(DESCENT)


@pytest.mark.parametrize("title", ["Метод Поляка", "Σύγκλιση", "Łojasiewicz à Göteborg"])
def test_a_title_in_another_script_is_set_in_ascii(tmp_path, typeset, title):
    path = tmp_path / "paper.py"
    path.write_text(f'"""{title}"""\n{NUMBERS}S.prove("b > 0", label="it")', encoding="utf-8")
    typeset(latex.document(sga.check(path)))


def test_a_title_with_no_font_is_refused_by_name(notes):
    with pytest.raises(sga.InputError, match=r"no font for '収' \(U\+53CE"):
        notes(f'"""収束"""\n{NUMBERS}S.prove("b > 0", label="it")')


@pytest.mark.parametrize(
    "code",
    [r"\b0 < 1\b(?! -)", r"(?<!\\)sqrt\(", r"\*\*", "==", r"D \\cdot", r"\{sga:H\d", r"\beps\b"],
)
def test_the_lectures_have_no_code_and_no_idle_steps(code):
    assert re.findall(f".{{0,30}}{code}.{{0,30}}", LECTURES) == []


@pytest.mark.parametrize("label", ["3.43", "3.75"])
def test_each_link_of_a_printed_chain_holds_on_an_instance(label):
    result = sga.result(label)
    argument = Argument(result, Outline({}).chains(result, label))
    links = [step for step in (*argument.steps, argument.last) if step.above]
    assert links
    for step in links:
        left, right = step.above.result.rhs, step.result.rhs
        link = {"eq": sga.eq(left, right), "le": left <= right, "lt": left < right}[step.relation]
        assert result.instance.check(link).status == "confirmed"


def test_a_lemma_on_a_free_letter_does_not_displace_the_constant_of_that_name():
    statement = LECTURES.partition("{(weighted-steady-state)}")[2].partition(r"\sgaproof")[0]
    assert r"b_{2} = \sigma_{s}^{2}/\nu" in statement and r"b_{4} \kappa_{H}" in statement
