"""Lines for a terminal: styled where it can show that, wrapped to its width, and never markup."""

import re
from collections.abc import Iterator, Sequence
from math import inf

from rich.cells import cell_len
from rich.text import Text

STYLES = {
    **dict.fromkeys(["proved", "follows", "confirmed", "passed"], "green"),
    **dict.fromkeys(["refuted", "suspect", "violated", "failed", "error"], "bold red"),
    **dict.fromkeys(["unknown", "unread", "conditional", "assumed", "untested"], "bold yellow"),
    "erratum": "magenta",
    "remark": "cyan",
}
# Control characters, those that reorder text, and halves of a character.
_UNSAFE = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NARROWEST = 30
# An operator stays with what follows it, as in a displayed formula, and a set phrase stays whole.
_PIECES = re.compile(r" *(?:(?:[-+|]|[<>=]=?|almost|for all (?:integers|\w+ >=)) )?[^ ]+")


def printable(text: str) -> str:
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.expandtabs(4))


def verdict(status: str, width: int = 0) -> tuple[str, str]:
    return status.replace("_", " ").ljust(width), STYLES.get(status, "")


def _wrap(row: str, room: int) -> Iterator[str]:
    """Lines that fit, broken outside brackets where possible, and else in the outermost."""
    hanging = " " * (len(row) - len(row.lstrip()) + 2)
    pieces = _PIECES.findall(row)
    while len(pieces) > 1:
        breaks, used, depth = [], 0, 0
        for count, piece in enumerate(pieces, start=1):
            if (used := used + cell_len(piece)) > room:
                break
            depth += sum(map(piece.count, "([{")) - sum(map(piece.count, ")]}"))
            breaks.append((used >= room / 4, -depth, piece.endswith(";"), count))
        else:
            break
        count = max(breaks)[-1] if breaks else 1
        yield "".join(pieces[:count])
        pieces[: count + 1] = [hanging + pieces[count].lstrip(" ")]
    yield "".join(pieces)


class Screen:
    def __init__(self, width: int | None = None) -> None:
        self.width = width
        self.lines: list[Text] = []

    def add(self, *head: str | tuple[str, str], body: str = "", style: str = "") -> str:
        """A line that begins with plain or styled parts; its body wraps under its own start.

        It returns the indent of the body, for further lines under it.
        """
        parts = [(part, "") if isinstance(part, str) else part for part in head]
        start = Text.assemble(*((printable(t).replace("\n", r"\n"), s) for t, s in parts))
        indent = " " * start.cell_len
        rows = printable(body).split("\n")
        if self.width is not None:
            room = max(self.width - start.cell_len, _NARROWEST)
            rows = [line for row in rows for line in _wrap(row, room)]
        for row in rows:
            self.lines.append(Text.assemble(start, (row, style)))
            self.lines[-1].rstrip()
            start = Text(indent)
        return indent

    def add_list(
        self, indent: str, word: str, items: Sequence[str], end: str = "", style: str = ""
    ) -> None:
        """Items after a word, joined by "and". A line breaks between items rather than in one."""
        pieces = [f"{'and' if k else word} {item}" for k, item in enumerate(items)]
        if pieces and end:
            pieces[-1] += ","
        rows: list[str] = []
        for piece in filter(None, [*pieces, end]):
            if rows and cell_len(f"{indent}{rows[-1]} {piece}") <= (self.width or inf):
                rows[-1] += f" {piece}"
            else:
                rows.append("  " * bool(rows) + piece)
        for row in rows:
            self.add(indent, body=row, style=style)

    def heading(self, title: str, remark: str = "") -> None:
        self.gap()
        if self.width is None or cell_len(f"{title}  {remark}") <= self.width:
            self.add((title, "bold"), body=remark and f"  {remark}", style="dim")
            return
        self.add(body=title.replace("\n", r"\n"), style="bold")
        if remark:
            self.add(body=remark, style="dim")

    def gap(self) -> None:
        if self.lines and self.lines[-1].plain:
            self.lines.append(Text())

    def __str__(self) -> str:
        return "\n".join(line.plain for line in self.lines)
