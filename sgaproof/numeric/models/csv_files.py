"""Features and targets from a CSV file with a header row.

A cell that could mean two numbers is refused with both readings.
"""

import csv
import difflib
import io
import math
import re
import unicodedata
from _csv import Reader
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from sgaproof.errors import InputError
from sgaproof.files import File, read_text
from sgaproof.numeric.inputs import Array

Names = Sequence[str]
SEPARATORS = ",;\t|"
TITLE_LINES = 20
SUMMARY = re.compile(
    r"((grand |sub-?)?totals?|sum|mean|average|(gesamt)?summe|gesamt|mittelwert|somme|totale):?",
    re.IGNORECASE,
)
MARKS = {".": "point", ",": "comma"}
_SPELLINGS = str.maketrans("−–‒－．，\u00a0\u202f\u2009’", "----.,   '")
_EXPONENT = r"(?:[eE][-+]?\d+)?"
_PLAIN = {mark: re.compile(rf"[-+]?(?:\d+\{mark}?\d*|\{mark}\d+){_EXPONENT}") for mark in MARKS}
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{other} '])(?:\d{{2,3}}\1)*\d{{3}}(?:\{mark}\d*)?")
    for mark, other in (".,", ",.")
}
_DIGITS = rf"(?:\d[\d.,]*|[.,]\d+){_EXPONENT}"
_COMPLEX = re.compile(rf"([-+]?{_DIGITS}) *([-+]) *({_DIGITS})?[ij]|([-+]?{_DIGITS})[ij]")
_MISSING = re.compile(r"[-.?]+|na|n/a|n\.a\.|nan|null|none|missing|#.+", re.IGNORECASE)
_ADVICE = "mend it, or list the features without this column"
Cells = list[list[str]]  # by column
Place = Callable[[int, int], str]  # where the cell in a row and a column is, for a message


def read_columns(
    path: File, target: str, features: Names | None, delimiter: str | None, decimal: str | None
) -> tuple[list[str], Array, list[int]]:
    """The features' names; their numbers, with the target's last; and each row's line."""
    delimiter = "\t" if delimiter in ("tab", r"\t") else delimiter
    if decimal not in (None, ".", ",") or (delimiter and not re.fullmatch(r'[^"\r\n]', delimiter)):
        raise InputError("the delimiter must be one character, and the decimal mark '.' or ','")
    text = read_text(path)
    delimiter, title_lines = _layout(text, target, delimiter or SEPARATORS)
    body = "\n" * title_lines + text.split("\n", title_lines)[-1]
    reader = _reader(io.StringIO(body), delimiter, strict=True)
    rows = (row for row in reader if "".join(row).strip())
    try:
        if not (header := [name.strip() for name in next(rows, [])]):
            raise InputError(f"{path} is empty")
        # A spreadsheet leaves empty cells at the end of the header.
        width = max(k for k, name in enumerate(header, start=1) if name)
        columns = _choose(f"{path}, line {reader.line_num}", header[:width], target, features)
        unnamed = [k for k, name in enumerate(header) if not name and features is None]
        cells, lines, last_rows = list[str](), [], deque[list[str]](maxlen=5)
        for row in rows:
            if len(row) != width and (len(row) < width or "".join(row[len(header) :]).strip()):
                place = f"{path}, line {reader.line_num}"
                raise InputError(f"{place}: {len(row)} cells, but the header has {width}")
            for k in unnamed:
                if k < len(row) and row[k].strip():
                    place, advice = (
                        f"{path}, line {reader.line_num}",
                        "name it, or list the features",
                    )
                    raise InputError(f"{place}: column {k + 1} has data but no name; {advice}")
            cells += map(row.__getitem__, columns)
            lines.append(reader.line_num)
            last_rows.append(row)
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None
    if not cells:
        raise InputError(f"{path} has a header, but no rows")
    names = [header[k] for k in columns]

    def cell(row: int, column: int) -> str:
        return f"{path}, line {lines[row]}, column {names[column]!r}"

    by_column = [cells[k :: len(columns)] for k in range(len(columns))]
    table = _numbers(by_column, decimal, "." if delimiter == "," else None, cell)
    if back := _summary_row(table, last_rows):
        raise InputError(f"{path}, line {lines[-back]}: this row sums up the others; remove it")
    return names[:-1], table, lines


def _summary_row(table: Array, last_rows: Sequence[list[str]]) -> int:
    """How far from the end there is a row of totals, by its label or its numbers; 0 if none."""
    labelled = [any(SUMMARY.fullmatch(cell.strip()) for cell in row) for row in last_rows]
    if any(labelled) and all(labelled[labelled.index(True) :]) and not labelled[0]:
        return len(labelled) - labelled.index(True)
    with np.errstate(all="ignore"):
        above, last = table[:-1], table[-1]
        sums = len(above) >= 4 and np.allclose(above.sum(axis=0), last, rtol=1e-4, atol=0)
    return int(sums and (abs(last) > 2 * abs(above).max(axis=0)).any())


def _reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> Reader:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ", strict=strict)


def _layout(text: str, target: str, separators: str) -> tuple[str, int]:
    """The separator, and the number of lines above the header: the row that names the target."""
    widest = 1  # a title is narrower than the header, so no row of data is passed over
    lines = text.split("\n", TITLE_LINES)[:TITLE_LINES]
    for number, line in enumerate(lines):
        rows = (next(_reader([line[:100_000]], mark), []) for mark in separators)
        filled = [[cell.strip().casefold() for cell in row if cell.strip()] for row in rows]
        for mark, cells in zip(separators, filled, strict=True):
            if target.strip().casefold() in cells and len(cells) > widest:
                return mark, number
        widest = max(widest, *map(len, filled))
    alone = (
        n for n, line in enumerate(lines) if line.strip(' "\r').casefold() == target.casefold()
    )
    return separators[0], next(alone, 0)


def _choose(place: str, header: list[str], target: str, features: Names | None) -> list[int]:
    """The columns of the features, and then that of the target."""

    def spelled(name: str) -> str:
        alike = [column for column in header if column.casefold() == name.strip().casefold()]
        return alike[0] if len(alike) == 1 else name.strip()

    target = spelled(target)
    if isinstance(features, str):
        features = [features]
    wanted = [name for name in header if name and name != target] if features is None else features
    names = [*map(spelled, wanted), target]
    if target in names[:-1]:
        raise InputError(f"the target {target!r} cannot also be a feature")
    for name in reversed(names):
        if name not in header:
            raise InputError(f"{place}: no column {name!r}; {_hint(header, name)}")
        if header.count(name) > 1:
            raise InputError(f"{place}: {header.count(name)} columns are named {name!r}")
    return [header.index(name) for name in names]


def _hint(header: list[str], name: str) -> str:
    folded = {column.casefold(): column for column in header}
    for near in difflib.get_close_matches(name.casefold(), folded, n=1):
        return f"did you mean {folded[near]!r}?"
    shown = ", ".join(repr(column[:40]) for column in header[:12])
    return f"the first row has {shown}"


def _numbers(cells: Cells, decimal: str | None, usual: str | None, place: Place) -> Array:
    """The decimal mark is the one given; else the one that these cells show; else the `usual`."""
    # A cell shows the decimal mark if it reads under one alone, as 0.25 and 1,234.5 do.
    first = next(_telling(cell.strip() for column in cells for cell in column[:100]), None)
    if (table := _plain(cells, decimal or (first[0] if first else usual))) is not None:
        return table
    if any(_complex_parts(cell) for column in cells for cell in column):
        pairs = ([_complex_parts(cell) or (cell, "0") for cell in column] for column in cells)
        parts = [[*part] for column in pairs for part in zip(*column, strict=True)]
        return _numbers(parts, decimal, usual, lambda row, k: place(row, k // 2)).view(complex)
    columns = [_bare(column, k, place) for k, column in enumerate(cells)]
    telling = next(_telling(text for column in columns for text in column), None)
    mark = decimal or (telling[0] if telling else usual)
    for k, column in enumerate(columns):
        grouped = decimal or any(_shows_groups(text, mark) for text in column)
        for row, text in enumerate(column):
            if fault := _fault(text, mark, bool(grouped), None if decimal else telling):
                raise InputError(f"{place(row, k)}: {fault}")
    return np.array([[_value(text, mark or ".") for text in column] for column in columns]).T.copy()


def _complex_parts(cell: str) -> tuple[str, str] | None:
    """The real and the imaginary part of 1+2j, (1+2j), 1 - 2i or 2j; None of any other cell."""
    if "j" not in cell and "i" not in cell:
        return None
    text = cell.translate(_SPELLINGS).strip().replace("+-", "-")
    text = text[1:-1] if text.startswith("(") and text.endswith(")") else text
    if not (match := _COMPLEX.fullmatch(text)):
        return None
    return ("0", match[4]) if match[4] else (match[1], match[2] + (match[3] or "1"))


def _plain(cells: Cells, mark: str | None) -> Array | None:
    """The usual file, at once. `float` would also take 1_000, and nan."""
    strays = {"_", *MARKS} - {mark}
    if not any(stray in text for text in map("".join, cells) for stray in strays):
        with suppress(ValueError):
            pointed = ((x.replace(",", ".") for x in c) if mark == "," else c for c in cells)
            table = np.column_stack([np.fromiter(map(float, c), float) for c in pointed])
            return table if np.isfinite(table).all() else None
    return None


def _bare(column: list[str], k: int, place: Place) -> list[str]:
    """The cells in plain signs and spaces, without a currency sign that they all share."""
    texts = [cell.translate(_SPELLINGS).strip() for cell in column]
    signs = [c for c in dict.fromkeys("".join(texts)) if unicodedata.category(c) == "Sc"]
    if len(signs) > 1:
        row = next(n for n, text in enumerate(texts) if signs[1] in text)
        mixed = f"{texts[row][:40]!r} is in {signs[1]}, and others in {signs[0]}"
        raise InputError(f"{place(row, k)}: {mixed}")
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
    plain = _PLAIN[mark or "."].fullmatch(text) and "e" not in text.lower()
    if plain and (mark or "." not in text):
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
    both = f"{large:.15g} or {small:.15g}"
    return f"{text} may be thousands or a decimal, {both}; give the decimal mark"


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
        unit = repr(match[2][:20])
        return f"{shown} is not a number, since it ends in {unit}; put a unit in the header"
    return f"{shown} is not a finite number; {_ADVICE}"
