"""Lines for a terminal: styled where it can show that, wrapped to its width, and never markup."""

import re
import textwrap
from collections.abc import Iterable

from rich.text import Text

STYLES = {
    **dict.fromkeys(["proved", "confirmed"], "green"),
    **dict.fromkeys(["refuted", "violated", "error"], "bold red"),
    **dict.fromkeys(["unknown", "assumed"], "bold yellow"),
    "erratum": "magenta",
}
# Control characters, those that reorder text, and halves of a character.
_UNSAFE = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NARROWEST = 30


def printable(text: str) -> str:
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.expandtabs(4))


def verdict(status: str, width: int = 0) -> tuple[str, str]:
    return status.replace("_", " ").ljust(width), STYLES.get(status, "")


class Screen:
    def __init__(self, width: int | None = None) -> None:
        self.width = width
        self.lines: list[Text] = []

    def add(self, *head: str | tuple[str, str], body: str = "", style: str = "") -> None:
        """A line that begins with plain or styled parts; its body wraps under its own start."""
        parts = [(part, "") if isinstance(part, str) else part for part in head]
        start = Text.assemble(*((printable(t).replace("\n", r"\n"), s) for t, s in parts))
        indent = " " * start.cell_len
        for row in self._wrapped(printable(body), start.cell_len):
            self.lines.append(Text.assemble(start, (row, style)))
            self.lines[-1].rstrip()
            start = Text(indent)

    def _wrapped(self, body: str, indent: int) -> Iterable[str]:
        for row in body.split("\n"):
            if self.width is None:
                yield row
                continue
            # An operator stays with what follows it, as in a displayed formula.
            tied = re.sub(r" ([-+]|[<>=]=?|\|) ", " \\1\N{NO-BREAK SPACE}", row)
            hanging = " " * (len(row) - len(row.lstrip()) + 2)
            rows = textwrap.wrap(
                tied,
                max(self.width - indent, _NARROWEST),
                subsequent_indent=hanging,
                break_long_words=False,
                break_on_hyphens=False,
            )
            yield from (row.replace("\N{NO-BREAK SPACE}", " ") for row in rows or [""])

    def heading(self, title: str, remark: str = "") -> None:
        self.gap()
        self.add((title, "bold"), body=remark and f"  {remark}", style="dim")

    def gap(self) -> None:
        if self.lines and self.lines[-1].plain:
            self.lines.append(Text())

    def __str__(self) -> str:
        return "\n".join(line.plain for line in self.lines)
