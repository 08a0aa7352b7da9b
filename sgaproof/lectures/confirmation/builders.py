"""Models from a CSV file, and the standard models on which `check` confirms the bounds."""

import os
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from sgaproof import Harmonic, InputError, numeric
from sgaproof.lectures.confirmation.descent import Quadratic
from sgaproof.lectures.confirmation.fixed_point import Bellman, FixedPoint
from sgaproof.lectures.confirmation.lms import LMS, DataLMS, delayed
from sgaproof.lectures.confirmation.logistic import LABELS, Logistic, first_wrong_label
from sgaproof.numeric import Array, Model, Schedule, delay_line, inputs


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
    taps: int | None = None,
    in_order: bool = False,
) -> DataLMS | Logistic:
    """A model of the `kind` "lms", "complex-lms" or "logistic" for one column of a CSV file.

    The header of the UTF-8 file at `path` is the row that names the `target`, in any letter case.
    The `features` are all the other columns, unless they are named, and `intercept` adds a column
    of ones. With `taps`, the feature is a signal that goes through a delay line, as for
    `LMS.from_data`; a target that is its own feature is predicted from its past. The `delimiter`
    and the `decimal` mark are needed only if the file is ambiguous. `rho`, `start` and `in_order`
    are as for `Logistic`.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = (path := pathlib.Path(folder, "data.csv")).write_text("x,y\\n1,2\\n2,4\\n")
    ...     sga.model_from_csv("lms", path, target="y").w_o
    array([2.])
    """
    if kind not in ("lms", "complex-lms", "logistic"):
        raise InputError(f"a data file serves complex-lms, lms and logistic, not {kind!r}")
    if (rho is None) == (binary := kind == "logistic"):
        raise InputError(
            "rho, the weight of the regulariser, is needed for logistic and only there"
        )
    others = [features] if isinstance(features, str) else features
    own_past = False
    if taps is not None and others is not None:
        own_past = any(name.strip() == target.strip() for name in others)
        others = [name for name in others if name.strip() != target.strip()]
    names, table, lines = numeric.read_columns(path, target, others, delimiter, decimal)
    if binary and (row := first_wrong_label(table[:, -1])) is not None:
        place = f"{path}, line {lines[row]}, column {target!r}"
        raise InputError(f"{place}: found {table[row, -1]:g}; {LABELS}")
    if taps is not None and features is None and not names:
        own_past = True
        _refuse_gaps(path, lines)
    if not (names or intercept or own_past):
        raise InputError(f"{path} has no column besides {target!r}")
    shown = ", ".join([*names[:12], *["..."] * (len(names) > 12), *["its past"] * own_past])
    blocks, d, names = [table[:, :-1]], table[:, -1], [*map(repr, names)]
    how: dict[str, Any] = {"start": start, "in_order": in_order}
    try:
        if taps is not None and ((taps := inputs.whole("taps", taps)) > 1 or own_past):
            if features is None and len(names) > 1:
                raise InputError(
                    f"the taps need one signal, and there are the columns {shown}; name it with "
                    "--features (in Python, features=), or name several to give each its own taps"
                )
            names = delayed(names, range(taps))
            names += delayed([repr(target)] * own_past, range(1, taps + 1))
            blocks, d = _delay_lines(table, taps, own_past), d[taps - 1 + own_past :]
            shown += f", with {taps} tap{'s' * (taps > 1)}"
        if intercept:
            names, blocks = ["'intercept'", *names], [np.ones((len(d), 1)), *blocks]
        model: DataLMS | Logistic
        if rho is None:
            inputs.dimension(len(names))
            model = DataLMS(blocks, d, names, field=None if kind == "lms" else "complex", **how)
        else:
            model = Logistic(np.hstack(blocks), d, rho, **how)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    model.columns = f"{target} from {shown}" + ", and an intercept" * intercept
    return model


def _delay_lines(table: Array, taps: int, own_past: bool) -> list[Array]:
    """One for each feature; and for the target in the last column, one that is a step behind."""
    if own_past and len(table) <= taps:
        raise InputError(f"{taps:,} taps of the past need more rows, and there are {len(table):,}")
    signals = [*table[own_past:, :-1].T, *[table[:-1, -1]] * own_past]
    return [delay_line(signal, taps) for signal in signals]


def _refuse_gaps(path: str | os.PathLike[str], lines: Sequence[int]) -> None:
    """In a file of one column, a missing sample is a blank line, which would shift the rest."""
    gaps = np.diff(lines)
    for k in np.flatnonzero(gaps > gaps.min(initial=lines[-1]))[:1]:
        raise InputError(
            f"{path}, line {lines[k] + 1}: a sample is missing; fill or remove the line"
        )


def standard_runs(labels: Collection[str] | None = None) -> list[tuple[Model, Schedule, Any]]:
    """Models, each with a step and options for `confirm`; those of which the `labels` speak."""
    angles = np.arange(40.0)
    features = np.column_stack([np.cos(angles), np.sin(angles)])
    logistic = Logistic(features, np.cos(angles) + np.sin(7 * angles) > 0, rho=0.5)
    real = LMS(R_u=[1, 1.5], w_o=[1, -1], sigma_v2=0.01)
    circular = LMS(R_u=1, w_o=1 + 1j, sigma_v2=0.01, field="complex")
    attaining = Quadratic(H=1, w_o=1, sigma_s=1)
    moves = [[[0.8, 0.2], [0.3, 0.7]], [[0.6, 0.4], [0.1, 0.9]]]
    runs: list[tuple[Model, Schedule]] = [
        (real, 0.002),
        (circular, 0.005),
        (Quadratic(H=1, w_o=1, sigma_s=1, beta=0.5), 0.02),
        (logistic, 0.02),
        (real, Harmonic(0.75)),
        (circular, Harmonic(1.5)),
        *((attaining, Harmonic(tau)) for tau in (2, 0.5, 0.25)),
        (FixedPoint(A=[[0.5, 0.2], [-0.2, 0.5]], b=[1, 1]), 0.02),
        (Bellman(moves, rewards=[[1, 0], [0, 0.5]], discount=0.5), 0.02),
    ]
    options = {"runs": 4_096, "steps": 1_000, "labels": labels}
    return [
        (model, mu, dict(options))
        for model, mu in runs
        if labels is None or not set(labels).isdisjoint(numeric.results_of(model, mu).covers())
    ]
