import pytest

from sgaproof.papers.judging import judge
from sgaproof.papers.prose import outline
from sgaproof.papers.source import read_document

PREAMBLE = (
    r"\documentclass{article}\usepackage{amsmath,amssymb,amsthm}\newtheorem{theorem}{Theorem}"
    r"\newtheorem{lemma}{Lemma}\newtheorem{assumption}{Assumption}\newcommand{\E}{\mathbb{E}}"
    r"\newcommand{\R}{\mathbb{R}}\newcommand{\norm}[1]{\|#1\|}\begin{document}"
)


class Verdicts(dict):
    """The steps and theorems of a paper, by the comment at the end of their line."""

    def __init__(self, text, steps, theorems):
        self.steps, self.theorems = steps, theorems
        self.comments = {n: line.partition("% ")[2] for n, line in enumerate(text.split("\n"), 1)}
        self.update({self.comments[step.formula.place.line]: step for step in steps})
        self.update({self.comments[one.theorem.place.line]: one for one in theorems})

    def named(self, places):
        return {self.comments[place.line] for place in places} - {""}

    @property
    def statuses(self):
        return {name: verdict.status for name, verdict in self.items() if name}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SGAPROOF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("SGAPROOF_JOBS", "1")
    return tmp_path / "cache"


@pytest.fixture
def judged(tmp_path, cache):
    def run(body, **options):
        (main := tmp_path / "main.tex").write_text(text := PREAMBLE + body + "\n\\end{document}\n")
        return Verdicts(text, *judge(outline(read_document(main)), **options))

    return run
