"""A step is not suspect if it fails only under a reading that custom has chosen."""

import pytest

from sgaproof.papers.judging import judge
from sgaproof.papers.prose import outline
from sgaproof.papers.source import read_document

PAPER = r"""\documentclass{article}\newtheorem{lemma}{Lemma}\begin{document}
Let $f$ be $L$-smooth, and $x_{k+1} = x_k - \gamma \nabla f(x_{%s})$.
\begin{lemma} Let $%s$. Then the method descends. \end{lemma}
\begin{proof} We have \[ %s. \] \end{proof}\end{document}"""
DOUBLED = r"\|x_{k+1} - x_k\|^2 = 2\gamma^2 \|\nabla f(x_k)\|^2"


@pytest.mark.long
@pytest.mark.parametrize(
    ("time", "given", "step", "status"),
    [
        ("k", r"0 < \gamma \le 1/2L", r"2\gamma \le L", "unknown"),
        ("k", r"0 < \gamma \le 1/(2L)", r"2\gamma \le L", "suspect"),
        ("k", r"0 < \gamma \le 1/2L", DOUBLED, "suspect"),
        ("k", r"\gamma > 0", r"\gamma^2/(2L) = \frac{\gamma^2 L}{2}", "suspect"),
        ("k", r"\gamma > 0", r"\sigma^2/2L = \frac{\sigma^2 L}{2}", "unknown"),
        ("k", r"T \ge 1", r"\frac{L}{T} + \frac{1}{\sqrt{T}} = O(1/\sqrt{T})", "proved"),
        ("k", r"T \ge 1", r"\frac{L}{T} + \frac{1}{\sqrt{T}} = O(1/T)", "unknown"),
        ("k", r"\gamma > 0", r"\mathbb{E}_{D(k)}[f(x_{k+1}, \xi_k)] = f(x_{k+1})", "unknown"),
        ("d(k)", r"\gamma > 0", r"x_{k+1} - x_k = -\gamma \nabla f(x_{d(k)})", "proved"),
    ],
)
def test_a_guess_accuses_nobody(tmp_path, monkeypatch, time, given, step, status):
    monkeypatch.setenv("SGAPROOF_CACHE", "")
    monkeypatch.setenv("SGAPROOF_JOBS", "1")
    (main := tmp_path / "main.tex").write_text(PAPER % (time, given, step))
    [found], _ = judge(outline(read_document(main)))
    assert found.status == status
