"""Models from a CSV file, and the standard models on which `check` confirms the bounds."""

import os
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from sgaproof import Harmonic, InputError, numeric
from sgaproof.lectures.confirmation.descent import LABELS, Logistic, Quadratic, first_wrong_label
from sgaproof.lectures.confirmation.fixed_point import Bellman, FixedPoint
from sgaproof.lectures.confirmation.lms import LMS, DataLMS
from sgaproof.numeric import Array, Model, Schedule, inputs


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
    taps: int = 1,
    in_order: bool = False,
) -> DataLMS | Logistic:
    """A model of the `kind` "lms" or "logistic" that predicts one column of a CSV file.

    The header of the UTF-8 file at `path` is the row that names the `target`, in any letter case.
    The `features` are all the other columns, unless they are named, and `intercept` adds a column
    of ones. With `taps`, each feature is a signal whose last so many values are used; the rows
    begin where the delay line is full. The `delimiter` and the `decimal` mark are needed only if
    the file is ambiguous. `rho`, `start` and `in_order` are as for `Logistic`.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = (path := pathlib.Path(folder, "data.csv")).write_text("x,y\\n1,2\\n2,4\\n")
    ...     sga.model_from_csv("lms", path, target="y").w_o
    array([2.])
    """
    if kind not in ("lms", "logistic"):
        raise InputError(f"a data file serves the models lms and logistic, not {kind!r}")
    if (rho is None) == (binary := kind == "logistic"):
        raise InputError(
            "rho, the weight of the regulariser, is needed for logistic and only there"
        )
    names, table, lines = numeric.read_columns(path, target, features, delimiter, decimal)
    u, d = table[:, :-1], table[:, -1]
    if not (names or intercept):
        raise InputError(f"{path} has no column besides {target!r}")
    if binary and (row := first_wrong_label(d)) is not None:
        place = f"{path}, line {lines[row]}, column {target!r}"
        raise InputError(f"{place}: found {d[row]:g}; {LABELS}")
    shown = ", ".join(names[:12]) + ", ..." * (len(names) > 12)
    shown += f", with {taps} taps" * (taps != 1) + ", and an intercept" * intercept
    how: dict[str, Any] = {"start": start, "in_order": in_order}
    try:
        if (taps := inputs.whole("taps", taps)) > 1:
            u, d = _delay_line(u, taps), d[taps - 1 :]
            names = [name + f" delayed by {k}" * (k > 0) for name in names for k in range(taps)]
        if intercept:
            names, u = ["intercept", *names], np.column_stack([np.ones(len(u)), u])
        model = DataLMS(u, d, names=names, **how) if rho is None else Logistic(u, d, rho, **how)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    model.columns = f"{target} from {shown}"
    return model


def _delay_line(signals: Array, taps: int) -> Array:
    """Rows of each signal's last values, the newest first. They begin where the line is full."""
    if taps > (count := len(signals)):
        raise InputError(f"{taps:,} taps need at least as many rows, and there are {count:,}")
    inputs.dimension(taps * signals.shape[1])
    windows = np.lib.stride_tricks.sliding_window_view(signals, taps, axis=0)
    return windows[:, :, ::-1].reshape(len(windows), taps * signals.shape[1])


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
