"""The cells of a table as numbers. What could mean two things is refused with both readings."""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from sgaproof.errors import InputError
from sgaproof.numeric.inputs import Array

MARKS = {".": "point", ",": "comma"}
_SPELLINGS = str.maketrans("−–‒－．，\u00a0\u202f\u2009’", "----.,   '")
_EXPONENT = r"(?:[eE][-+]?\d+)?"
_PLAIN = {mark: re.compile(rf"[-+]?(?:\d+\{mark}?\d*|\{mark}\d+){_EXPONENT}") for mark in MARKS}
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{other} '])(?:\d{{2,3}}\1)*\d{{3}}(?:\{mark}\d*)?")
    for mark, other in (".,", ",.")
}
_MISSING = re.compile(r"[-.?]+|na|n/a|n\.a\.|nan|null|none|missing|#.+", re.IGNORECASE)
_ADVICE = "mend it, or list the features without this column"


class BadCell(InputError):
    def __init__(self, message: str, row: int, column: int) -> None:
        super().__init__(message)
        self.row, self.column = row, column


def read_numbers(cells: list[list[str]], decimal: str | None, usual: str | None) -> Array:
    """The decimal mark is the one given; else the one that these cells show; else the `usual`."""
    # A cell shows the decimal mark if it reads under one alone, as 0.25 and 1,234.5 do.
    first = next(_telling(cell.strip() for row in cells[:100] for cell in row), None)
    if (table := _plain(cells, decimal or (first[0] if first else usual))) is not None:
        return table
    columns = [_bare(column, k) for k, column in enumerate(zip(*cells, strict=True))]
    telling = next(_telling(text for column in columns for text in column), None)
    mark = decimal or (telling[0] if telling else usual)
    for k, column in enumerate(columns):
        grouped = decimal or any(_shows_groups(text, mark) for text in column)
        for row, text in enumerate(column):
            if fault := _fault(text, mark, bool(grouped), None if decimal else telling):
                raise BadCell(fault, row, k)
    return np.array([[_value(text, mark or ".") for text in column] for column in columns]).T.copy()


def _plain(cells: list[list[str]], mark: str | None) -> Array | None:
    """The usual file, at once. `float` would also take 1_000, and nan."""
    strays = {"_", *MARKS} - {mark}
    if not any(stray in text for text in map("".join, cells) for stray in strays):
        with suppress(ValueError):
            table = np.array([[float(cell.replace(",", ".")) for cell in row] for row in cells])
            return table if np.isfinite(table).all() else None
    return None


def _bare(column: tuple[str, ...], k: int) -> list[str]:
    """The cells in plain signs and spaces, without a currency sign that they all share."""
    texts = [cell.translate(_SPELLINGS).strip() for cell in column]
    signs = [c for c in dict.fromkeys("".join(texts)) if unicodedata.category(c) == "Sc"]
    if len(signs) > 1:
        row = next(n for n, text in enumerate(texts) if signs[1] in text)
        raise BadCell(f"{texts[row][:40]!r} is in {signs[1]}, and others in {signs[0]}", row, k)
    if signs:
        sign = re.escape(signs[0])
        texts = [re.sub(rf"^([-+]?) *{sign} *(?=.)|(?<=\d) *{sign}$", r"\1", x) for x in texts]
    return texts


def _value(text: str, mark: str) -> float | None:
    if _PLAIN[mark].fullmatch(text):
        return float(text.replace(mark, "."))
    if groups := _GROUPED[mark].fullmatch(text):
        return float(text.replace(groups[1], "").replace(mark, "."))
    return None


def _telling(texts: Iterator[str]) -> Iterator[tuple[str, str]]:
    for text in texts:
        # 1.10.100 may as well be a version, and 01.02 a date.
        marks = [mark for mark in MARKS if _value(text, mark) is not None]
        if len(marks) == 1 and marks[0] in text and not re.match(r"0\d", text):
            yield marks[0], text


def _shows_groups(text: str, mark: str | None) -> bool:
    """Whether a point or comma in it can only separate thousands, as in 1,234.5."""
    groups = _GROUPED[mark].fullmatch(text) if mark and mark in text else None
    return bool(groups and groups[1] in MARKS)


def _fault(text: str, mark: str | None, grouped: bool, telling: tuple[str, str] | None) -> str:
    """Why a cell is not one number under this decimal mark; empty if it is."""
    if (
        _PLAIN[mark or "."].fullmatch(text)
        and (mark or "." not in text)
        and "e" not in text.lower()
    ):
        return "" if len(text) < 300 else f"{text[:40]!r}... is too long for a number"
    shown, readings = repr(text[:40]), {m: _value(text, m) for m in MARKS}
    if not (found := {m: x for m, x in readings.items() if x is not None}):
        return _not_a_number(text, shown)
    if mark and mark not in found:
        (other,) = found
        source = f"{telling[1]!r} has" if telling else "the file is read with"
        return (
            f"{shown} is not a number with a decimal {MARKS[mark]}, which {source}; it would be "
            f"{found[other]:.15g} with a {MARKS[other]}. Use one decimal mark throughout"
        )
    if not all(map(math.isfinite, found.values())):
        return f"{shown} is not a finite number in double precision"
    thousands = any(m in text for m in MARKS if m != mark)
    if not thousands or (mark and grouped):
        return ""
    if len(found) == 1:
        return f"{shown} may be {max(found.values()):.15g} or a code; give the decimal mark"
    small, large = sorted(found.values(), key=abs)
    return (
        f"{text} may be thousands or a decimal, {large:.15g} or {small:.15g}; give the decimal mark"
    )


def _not_a_number(text: str, shown: str) -> str:
    if not text:
        return "the cell is empty; fill it, or remove the row"
    if _MISSING.fullmatch(text):
        return f"{shown} is not a number, but a missing value; fill it in, or remove the row"
    number = r"([-+]?\d+(?:[.,]\d+)?)"
    if match := re.fullmatch(rf"{number} *%", text):
        value = float(match[1].replace(",", "."))
        return f"{shown} may be {value:.15g} or {value / 100:.15g}; write the one that is meant"
    if match := re.fullmatch(rf"\({number}\)|{number}-", text):
        size = match[1] or match[2]
        return f"{shown} may be -{size} or {size}; write the one that is meant"
    if re.fullmatch(r"\d+([-./])\d+\1\d+([ T].*)?|\d+(:\d\d)+\b.*", text):
        return f"{shown} is not a number, but a date, a time or a version; {_ADVICE}"
    if match := re.fullmatch(rf"{number} *([^\d\s.,_][^\d]*)", text):
        return (
            f"{shown} is not a number, since it ends in {match[2][:20]!r}; put a unit in the header"
        )
    return f"{shown} is not a finite number; {_ADVICE}"
