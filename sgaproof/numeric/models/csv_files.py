"""Features and targets from a CSV file with a header row."""

import csv
import difflib
import io
import os
import re
from _csv import Reader
from collections import deque
from collections.abc import Iterable, Sequence

import numpy as np

from sgaproof.errors import InputError
from sgaproof.files import read_text
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.models.csv_cells import BadCell, read_numbers

SEPARATORS = ",;\t|"
TITLE_LINES = 20
SUMMARY = re.compile(
    r"((grand |sub-?)?totals?|sum|mean|average|(gesamt)?summe|gesamt|mittelwert|somme|totale):?",
    re.IGNORECASE,
)


def read_columns(
    path: str | os.PathLike[str],
    target: str,
    features: Sequence[str] | None,
    delimiter: str | None,
    decimal: str | None,
) -> tuple[list[str], Array, list[int]]:
    """The features' names; their numbers, with the target's last; and each row's line."""
    delimiter = "\t" if delimiter in ("tab", r"\t") else delimiter
    if decimal not in (None, ".", ",") or (delimiter and not re.fullmatch(r'[^"\r\n]', delimiter)):
        raise InputError("the delimiter must be one character, and the decimal mark '.' or ','")
    text = read_text(path)
    delimiter, title_lines = _layout(text, target, delimiter or SEPARATORS)
    body = "\n" * title_lines + text.split("\n", title_lines)[-1]
    reader = _reader(io.StringIO(body), delimiter, strict=True)
    rows = (row for row in reader if any(map(str.strip, row)))
    try:
        header = [name.strip() for name in next(rows, [])]
        columns = _choose(f"{path}, line {reader.line_num}", header, target, features)
        cells, lines, last_rows = [], [], deque[list[str]](maxlen=5)
        for row in rows:
            place = f"{path}, line {reader.line_num}"
            if any(map(str.strip, row[len(header) :])) or len(row) < len(_named(header)):
                raise InputError(
                    f"{place}: {len(row)} cells, but the header has {len(_named(header))}"
                )
            if features is None and len(columns) < len(header):
                _refuse_unnamed(place, header, row)
            cells.append([row[k] for k in columns])
            lines.append(reader.line_num)
            last_rows.append(row)
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None
    if not cells:
        raise InputError(f"{path} has a header, but no rows")
    names = [header[k] for k in columns]
    try:
        table = read_numbers(cells, decimal, usual="." if delimiter == "," else None)
    except BadCell as bad:
        place = f"{path}, line {lines[bad.row]}, column {names[bad.column]!r}"
        raise InputError(f"{place}: {bad}") from None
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
    for number, line in enumerate(text.split("\n", TITLE_LINES)[:TITLE_LINES]):
        rows = {mark: next(_reader([line[:100_000]], mark), []) for mark in separators}
        filled = {
            mark: [c.strip().casefold() for c in row if c.strip()] for mark, row in rows.items()
        }
        for mark, cells in filled.items():
            if target.strip().casefold() in cells and len(cells) > widest:
                return mark, number
        widest = max(widest, *map(len, filled.values()))
    return separators[0], 0


def _named(header: list[str]) -> list[str]:
    """The header without the empty cells that a spreadsheet leaves at its end."""
    return header if header[-1] else _named(header[: max(k for k, n in enumerate(header) if n) + 1])


def _choose(
    place: str, header: list[str], target: str, features: Sequence[str] | None
) -> list[int]:
    if not header:
        raise InputError(f"{place.rpartition(',')[0]} is empty")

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
    shown = ", ".join(repr(column[:40]) for column in _named(header)[:12])
    return f"the first row has {shown}"


def _refuse_unnamed(place: str, header: list[str], row: list[str]) -> None:
    for k, (name, cell) in enumerate(zip(header, row, strict=False), start=1):
        if not name and cell.strip():
            raise InputError(
                f"{place}: column {k} has data but no name; name it, or list the features"
            )
