"""Formulas broken into aligned rows that fit the page."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sgaproof.language.line_breaking import RELATION, latex_lines, latex_pieces, latex_width

PAGE, COLUMN = 45, 30  # ems for a formula: on our own page, and on the narrowest standard one
RELATIONS = {"eq": "=", "le": r"\le", "lt": "<"}
SHORT_SIDE = 0.27  # of the width: a longer left side stands above its chain, not beside it
_RELATION = re.compile(r"(=|<|>|\\le|\\ge) ")


class Row(NamedTuple):
    """A formula, or with a `relation` the next right side of the formula above."""

    latex: str
    note: str = ""  # at the right margin
    relation: str = ""


def display(rows: Sequence[Row], width: float) -> str:
    """One formula, or a chain aligned at its relations, within `width` ems."""
    first, *rest = rows
    if not rest and not first.note and latex_width(first.latex) <= width:
        return f"\\[ {first.latex} \\]"
    left, right = _sides(first.latex)
    if not right or (not rest and latex_width(first.latex) <= width):
        start, *more = latex_lines(first.latex, width - 2)
        cells, indent = [["&" + start, *(r"&\qquad " + line for line in more)]], r"\quad "
        room = width - 1
    elif latex_width(left) <= SHORT_SIDE * width:
        indent, room = "", width - latex_width(left)
        cells = [_continued(right, indent, room)]
        cells[0][0] = f"{{{left}}} {cells[0][0]}"
    else:
        indent, room = r"\quad ", width - 1
        above = [f"&{line}" for line in latex_lines(left, width)]
        cells = [above + _continued(right, indent, room)]
    cells += [_continued(f"{RELATIONS[row.relation]} {row.latex}", indent, room) for row in rest]
    for lines, row in zip(cells, rows, strict=True):
        lines[-1] += rf" \tag*{{{row.note}}}" if row.note else ""
    body = " \\\\\n".join(" \\\\*\n".join(lines) for lines in cells)
    return f"\\begin{{align*}}\n{body}\n\\end{{align*}}"


def _sides(latex: str) -> tuple[str, str]:
    """The left side of a formula that is one comparison, and the rest; else no rest."""
    pieces = latex_pieces(latex)
    outermost = [k for k, piece in enumerate(pieces) if k and piece.penalty <= RELATION]
    if len(outermost) != 1 or not _RELATION.match(pieces[outermost[0]].latex):
        return latex, ""
    left, right = pieces[: outermost[0]], pieces[outermost[0] :]
    return " ".join(p.latex for p in left), " ".join(p.latex for p in right)


def _continued(right: str, indent: str, room: float) -> list[str]:
    first, *more = [right] if latex_width(right) <= room else latex_lines(right, room - 2)
    return [f"&{indent}{first}", *(rf"&{indent}\qquad {line}" for line in more)]


def inline(latex: str, width: float) -> str:
    """A formula within a paragraph, which may break wherever a display could."""
    lines = latex_lines(latex, width)
    return " ".join(f"${'{}' * bool(k)}{line}$" for k, line in enumerate(lines))
