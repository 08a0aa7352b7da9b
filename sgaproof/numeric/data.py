"""Models from a CSV file with a header row."""

import csv
import difflib
import io
import math
import os
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from sgaproof.errors import InputError
from sgaproof.files import read_text
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.models.lms import DataLMS
from sgaproof.numeric.models.logistic import LABELS, Logistic, first_wrong_label

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = ",;\t|"
TITLE_LINES = 20


def model_from_csv(
    kind: str,
    path: str | os.PathLike[str],
    target: str,
    *,
    features: Sequence[str] | None = None,
    intercept: bool = False,
    rho: float | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    start: object = None,
) -> DataLMS | Logistic:
    """An "lms" or "logistic" model that predicts the column `target` from the `features`.

    The features are all the other columns, unless named. `intercept` adds a column of ones.
    `rho` is the regulariser's weight, which "logistic" needs.
    """
    if kind not in ("lms", "logistic"):
        raise InputError(f"a data file serves the models lms and logistic, not {kind!r}")
    if (rho is None) == (kind == "logistic"):
        raise InputError(
            "rho, the weight of the regulariser, is needed for logistic and only there"
        )
    names, table, lines = read_columns(path, target, features, delimiter, decimal)
    u, d = table[:, :-1], table[:, -1]
    if intercept:
        names, u = ["intercept", *names], np.column_stack([np.ones(len(u)), u])
    if u.shape[1] == 0:
        raise InputError(f"{path} has no column besides {target!r}")
    if rho is not None and (row := first_wrong_label(d)) is not None:
        raise InputError(
            f"{path}, line {lines[row]}, column {target!r}: found {d[row]:g}; {LABELS}"
        )
    try:
        if rho is None:
            return DataLMS(u, d, names=names, start=start)
        return Logistic(u, d, rho, start=start)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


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
    decimal = decimal or _decimal_mark(path, body, delimiter)
    reader = _reader(io.StringIO(body), delimiter, strict=True)
    rows = (row for row in reader if any(map(str.strip, row)))
    try:
        header = [name.strip() for name in next(rows, [])]
        columns = _choose(f"{path}, line {reader.line_num}", header, target, features)
        table, lines = [], []
        for row in rows:
            place = f"{path}, line {reader.line_num}"
            if any(map(str.strip, row[len(header) :])) or len(row) < len(_named(header)):
                raise InputError(
                    f"{place}: {len(row)} cells, but the header has {len(_named(header))}"
                )
            if features is None and len(columns) < len(header):
                _refuse_unnamed(place, header, row)
            table.append(np.array([_number(row[k], decimal, place, header[k]) for k in columns]))
            lines.append(reader.line_num)
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None
    if not table:
        raise InputError(f"{path} has a header, but no rows")
    return [header[k] for k in columns[:-1]], np.array(table), lines


def _reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> "Reader":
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


def _decimal_mark(path: str | os.PathLike[str], body: str, delimiter: str) -> str:
    """Where commas do not separate the cells, the numbers tell the mark, unless all are 1,234."""
    numbers = re.findall(r"\d*[.,]\d+", body.strip().partition("\n")[2]) if delimiter != "," else []
    telling = [number for number in numbers if not re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", number)]
    if numbers and not telling:
        raise InputError(
            f"{path}: {numbers[0]} may be thousands or a decimal; give the decimal mark"
        )
    return "," if telling and "," in telling[0] else "."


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


def _number(cell: str, decimal: str, place: str, column: str) -> float:
    text = cell.replace("−", "-")
    try:
        # With a decimal comma, a point separates thousands; float() would also take "1_000".
        plain = "_" not in text and not (decimal == "," and "." in text)
        if plain and math.isfinite(value := float(text.replace(decimal, "."))):
            return value
    except ValueError:
        pass
    place = f"{place}, column {column!r}"
    if not cell.strip():
        raise InputError(f"{place}: the cell is empty; fill it, or remove the row")
    hint = "mend it, or list the features without this column"
    if re.fullmatch(r"[-+]?[\d.,]*\d(e[-+]?\d+)?", text.strip(), re.IGNORECASE) and set(text) & {
        ",",
        ".",
    }:
        hint = f"the decimal mark is set to {decimal!r}, and thousands take no separator"
    raise InputError(f"{place}: {cell.strip()[:40]!r} is not a finite number; {hint}")
