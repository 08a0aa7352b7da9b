import pytest

from sgaproof.papers.source import read_document


@pytest.fixture
def paper(tmp_path):
    """Read a paper with this body. Its first line is line 2, and other files go beside it."""

    def read(body, preamble="", files=()):
        for name, text in dict(files).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        main = tmp_path / "main.tex"
        start = r"\documentclass{article}" + preamble + r"\begin{document}"
        main.write_text(f"{start}\n{body}\n\\end{{document}}\n", encoding="utf-8")
        return read_document(main)

    return read


@pytest.fixture
def formulas(paper):
    def read(*source, **more):
        return [f for s in paper(*source, **more).sentences for math in s.math for f in math]

    return read


@pytest.fixture
def cut(formulas):
    """The formulas without spaces, parted by |. A link starts with ^, and one in doubt is ?."""

    def shown(formula):
        left = "^" if formula.previous else formula.left
        beside = f"[{formula.beside}]" * bool(formula.beside)
        text = f"{formula.arrow}{left}{formula.relation}{formula.right}{beside}"
        return "?" if formula.doubt else text.replace(" ", "")

    return lambda *source, **more: " | ".join(map(shown, formulas(*source, **more)))
