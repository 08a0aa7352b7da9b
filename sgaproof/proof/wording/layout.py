"""Formulas within sentences: in the line if they are short, and else displayed."""

import re
from collections.abc import Sequence

from sgaproof.language import latex_width
from sgaproof.language.displays import Row, display
from sgaproof.proof.statements.statement import packed

GAP = 2.5  # ems for a comma and a wide space
TALLEST = 8  # lines of a display that is kept on one page
_END = r"(\s*(?:\\end\{aligned\}\s*)?(?:\\\]|\\end\{(?:align|gather)\*\}))"


def series(items: Sequence[str], separator: str = ",") -> str:
    """a, b and c; with semicolons, a; b; and c."""
    *first, last = items or [""]
    closing = " and " if separator == "," else f"{separator} and "
    return f"{separator} ".join(first) + closing + last if first else last


def displayed(formulas: Sequence[str], width: float) -> str:
    """One display of some formulas: short ones side by side, and long ones broken."""
    rows = [r", \qquad ".join(row) for row in packed(formulas, width, GAP)]
    shown = [display([Row(row)], width - 0.5) if _is_long(row, width) else row for row in rows]
    if len(rows) == 1:
        return f"\n{shown[0]}\n" if shown != rows else f"\n\\[ {rows[0]} \\]\n"
    is_tall = sum(1 + row.count("\\\\") for row in shown) > TALLEST
    between = ", " + r"\displaybreak[1]" * is_tall + "\\\\\n"
    body = between.join(row.replace("{align*}", "{aligned}") for row in shown)
    body = body.replace("\n\\end{aligned},", ",\n\\end{aligned}")
    return f"\n\\begin{{gather*}}\n{body}\n\\end{{gather*}}\n"


def _is_long(row: str, width: float) -> bool:
    return latex_width(row) > width - 0.5 and not row.endswith(r"\end{cases}")


def punctuated(text: str) -> str:
    """Text from pieces: each mark follows its word, and goes inside the display that it follows."""
    text = re.sub(r"[ \n]+(?=[,.;:](?:\s|$))", "", text)
    text = re.sub(r"(?<!\\)([,;:]),", r"\1", text)
    text = re.sub(_END + r"([,.;])[ \n]?", r"\2\1\n", text)
    text = re.sub(r" \\end\{cases\}([,.;])", r"\1 \\end{cases}", text)
    return re.sub(r" *\n\s*", "\n", text).strip()
