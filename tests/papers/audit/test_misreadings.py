"""Wordings that tempt the reader to assume more, or less, than an author wrote.

Each paper in the text files here follows a line `=== name`. What ends in `% false` does not follow
from what the paper assumes, and what ends in `% true` does. What ends in `% proved` is shown to.
"""

import re
from pathlib import Path

import pytest

from sgaproof.papers.judging import judge
from sgaproof.papers.prose import outline
from sgaproof.papers.source import read_document

PREAMBLE = (
    r"\documentclass{article}\usepackage{amsmath,amssymb,amsthm}\newtheorem{theorem}{Theorem}"
    r"\newtheorem{lemma}{Lemma}\newtheorem{assumption}{Assumption}"
    r"\newtheorem{definition}{Definition}\newtheorem{corollary}{Corollary}"
    r"\newcommand{\E}{\mathbb{E}}\newcommand{\R}{\mathbb{R}}"
    r"\newcommand{\norm}[1]{\|#1\|}\newcommand{\ip}[2]{\langle #1, #2\rangle}\begin{document}"
)
FILES = sorted(Path(__file__).parent.glob("*.txt"))
_, *PARTS = re.split(r"(?m)^=== (.*)\n", "".join(f.read_text(encoding="utf-8") for f in FILES))
PAPERS = dict(zip(PARTS[::2], PARTS[1::2], strict=True))


@pytest.mark.long
@pytest.mark.parametrize("name", PAPERS)
def test_no_wording_leads_to_a_wrong_verdict(name, tmp_path, monkeypatch):
    monkeypatch.setenv("SGAPROOF_CACHE", "")
    monkeypatch.setenv("SGAPROOF_JOBS", "1")
    text = f"{PREAMBLE}\n{PAPERS[name]}\\end{{document}}\n"
    (main := tmp_path / "main.tex").write_text(text, encoding="utf-8")
    lines = list(enumerate(text.splitlines(), 1))
    marks = ("% false", "% true", "% proved")
    false, true, proved = ({n for n, x in lines if x.endswith(mark)} for mark in marks)
    steps, theorems = judge(outline(read_document(main)))
    verdicts = [(step.formula.place.line, step.status) for step in steps]
    verdicts += [(summary.theorem.place.line, summary.status) for summary in theorems]
    assert set() < false | true | proved <= {line for line, _ in verdicts}
    assert all(status == "proved" for n, status in verdicts if n in proved)
    assert not [n for n, status in verdicts if n in false and status in ("proved", "definition")]
    assert not [n for n, status in verdicts if n in true and status == "suspect"]
    for step in steps:
        if step.status == "follows" and step.formula.place.line in false:
            assert false & {place.line for place in step.uses}, step.formula.place
