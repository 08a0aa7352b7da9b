"""The annotated copy: where its marks stand, that it compiles, and that no source is lost."""

import shutil
import subprocess
from itertools import cycle

import pytest

from sgaproof.errors import InputError
from sgaproof.papers.annotation import MARKS, annotate
from sgaproof.papers.source import read_document
from sgaproof.papers.verdicts import Step, Summary

NASTY = r'50% of a_1 & {#}$ ~^ \input{x} <"|> γ ≤ ℝ Hölder 漢 ⟪a⟫' + "\n\n" + "x" * 300
PREAMBLE = r"\usepackage{amsmath,own}\input{macros}\renewcommand\v{\mathbf{v}}"
FILES = {
    "own.sty": r"\newcommand\by[1]{\overset{#1}{\le}}",
    "macros.tex": r"\newtheorem{lemma}{Lemma}\newcommand\same[2]{\[#1 = #2\]} % no line end",
    "parts/one.tex": "\\begin{eqnarray} a &\\by{1}& b \\\\ &:=& c\\end{eqnarray}\n\\endinput\n\\no",
}
BODY = r"""\begin{lemma} \same{a}{b} \end{lemma} % \end{document}
\input{parts/one} and \input{lost}
\begin{align} a &\stackrel{x}= b \\ \le{}& c \not= d < e > f \intertext{so} &= g \end{align}"""


def verdicts(document):
    formulas = [f for s in document.sentences for math in s.math for f in math]
    steps = [
        Step(formula, status, NASTY, counterexample={NASTY: NASTY}, message=NASTY)
        for formula, status in zip(formulas, cycle(MARKS))
    ]
    lemma = document.regions[1]
    return steps, [
        Summary(lemma, "unknown", [NASTY], [(lemma.place, NASTY)], [(lemma.place, NASTY)])
    ]


def test_the_marks_and_the_findings(paper, tmp_path):
    document, out = paper(BODY, PREAMBLE, FILES), tmp_path / "out.tex"
    annotate(document, *verdicts(document), out)
    body, findings = out.read_text().split("Findings of sgaproof")
    assert r"{\sgamark{refuted}{1}}\same{a}{b}" in body
    assert r"a &{\sgamark{suspect}{3}}\by{1}& b \\ &{\sgamark{conditional}{6}}:=& c" in body
    assert r"c {\sgamark{follows}{}}\not= d {\sgamark{proved}{}}< e" in body
    assert r"\input{" not in body + findings and r"\no" + "\n" not in body
    assert r"\sgamark{suspect}{3} \textbf{suspect}, \texttt{parts/one.tex:1}" in findings
    assert "lost.tex" in findings and findings.endswith("\\end{document}\n")


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("folder", [".", "elsewhere"])
def test_the_copy_compiles(paper, tmp_path, folder):
    document, out = paper(BODY, PREAMBLE, FILES), tmp_path / folder / "out.tex"
    out.parent.mkdir(exist_ok=True)
    annotate(document, *verdicts(document), out)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "out"]
    run = subprocess.run(command, cwd=out.parent, capture_output=True, timeout=120)
    assert run.returncode == 0, run.stdout.decode(errors="replace")[-2000:]


def test_a_part_gives_its_body_and_a_wrapped_paper_all_of_itself(tmp_path):
    whole = r"\documentclass{article}\begin{document}%s\end{document}"
    sources = {"main": r"\input{real}", "real": whole % r"\subfile{part}", "part": whole % "Words."}
    for name, text in sources.items():
        (tmp_path / f"{name}.tex").write_text(text)
    annotate(read_document(tmp_path / "main.tex"), [], [], tmp_path / "out.tex")
    copy = (tmp_path / "out.tex").read_text()
    once = (r"\documentclass", r"\begin{document}", "Words.", "Findings", r"\end{document}")
    assert [copy.count(text) for text in once] == [1] * 5
    assert sorted(once, key=copy.index) == list(once)


def test_no_source_is_replaced(paper, tmp_path):
    document = paper(BODY, PREAMBLE, FILES)
    (tmp_path / "link.tex").symlink_to("parts/one.tex")
    for name in ("main.tex", "own.sty", "link.tex"):
        with pytest.raises(InputError, match="will not write over"):
            annotate(document, [], [], tmp_path / name, force=True)
    assert (tmp_path / "parts/one.tex").read_text() == FILES["parts/one.tex"]


def test_only_an_unedited_copy_is_replaced(paper, tmp_path):
    document, out = paper(BODY, PREAMBLE, FILES), tmp_path / "out.tex"
    annotate(document, [], [], out)
    annotate(document, *verdicts(document), out)
    out.write_text(out.read_text() + "mine")
    with pytest.raises(InputError, match="it was edited"):
        annotate(document, [], [], out)


def test_latin_1_is_kept(tmp_path):
    (tmp_path / "main.tex").write_bytes(b"\\begin{document}H\xf6lder\\end{document}")
    annotate(read_document(tmp_path / "main.tex"), [], [], tmp_path / "out.tex")
    assert b"H\xf6lder" in (tmp_path / "out.tex").read_bytes()
