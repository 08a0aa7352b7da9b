"""Lines of words and formulas, set as plain text, as Markdown for Jupyter, or as LaTeX."""

from collections.abc import Iterable

from sgaproof.kernel.terms import Term
from sgaproof.language import escape_latex, escape_markdown, latex_lines, to_latex

WIDTH = 33  # ems of a line of LaTeX


class Line:
    def __init__(self, depth: int, *parts: str | Term) -> None:
        self.depth, self.parts = depth, parts


class Shown:
    """Prints as its lines, and is typeset in Jupyter."""

    def _lines(self) -> Iterable[Line]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return as_text(self._lines())

    def _repr_markdown_(self) -> str:
        def shown(part: str | Term) -> str:
            return f"${to_latex(part)}$" if isinstance(part, Term) else escape_markdown(part)

        rows = ("&emsp;" * line.depth + "".join(map(shown, line.parts)) for line in self._lines())
        return "  \n".join(rows)


def as_text(lines: Iterable[Line]) -> str:
    return "\n".join("  " * line.depth + "".join(map(str, line.parts)).strip() for line in lines)


def as_latex(lines: Iterable[Line]) -> str:
    """An `align*` environment, for amsmath and amssymb."""
    rows = []
    for line in lines:
        depth = min(line.depth, 6)
        width = WIDTH - depth - 2
        latex = " ".join(_latex(part, width) for part in line.parts)
        for k, row in enumerate(latex_lines(latex, width)):
            rows.append("&" + r"\quad " * (depth + 2 * bool(k)) + row)
    return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"


def _latex(part: str | Term, width: float) -> str:
    if isinstance(part, Term):
        return to_latex(part, width=width)
    return part.strip() if set(part) <= set("=+-() ") else rf"\text{{{escape_latex(part)}}}"
