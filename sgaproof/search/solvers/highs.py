"""Nonnegative solutions of linear equations: found by HiGHS, then computed exactly."""

from __future__ import annotations

import threading
from collections.abc import Hashable, Mapping, Sequence

import highspy
import numpy as np
from flint import fmpq, fmpq_mat

_solvers = threading.local()


def _solver() -> highspy.Highs:
    if not hasattr(_solvers, "highs"):
        _solvers.highs = highspy.Highs()  # type: ignore[no-untyped-call]
        for option, value in [("output_flag", False), ("presolve", "off"), ("solver", "simplex")]:
            _solvers.highs.setOptionValue(option, value)
        # A limit on work, since the solver's time limit goes by the wall clock.
        _solvers.highs.setOptionValue("simplex_iteration_limit", 5000)
    return _solvers.highs  # type: ignore[no-any-return]


def cheapest_combination(
    columns: Sequence[Mapping[Hashable, fmpq]], costs: Sequence[float], row: Hashable
) -> dict[int, fmpq] | None:
    """Positive weights on some columns, whose sum is 1 in the given row and 0 in every other."""
    rows = {row: 0}
    starts, indices, values = [0], [], []
    for column in columns:
        for name, value in column.items():
            indices.append(rows.setdefault(name, len(rows)))
            values.append(float(value) if value.height_bits() < 1000 else 0.0)
        starts.append(len(indices))
    problem = highspy.HighsLp()
    problem.num_col_, problem.num_row_ = len(columns), len(rows)
    problem.col_cost_ = np.array(costs)
    problem.col_lower_, problem.col_upper_ = np.zeros(len(columns)), np.full(len(columns), np.inf)
    problem.row_lower_ = problem.row_upper_ = np.eye(1, len(rows))[0]
    problem.a_matrix_.start_, problem.a_matrix_.index_ = starts, indices
    problem.a_matrix_.value_ = values
    highs = _solver()
    if highs.passModel(problem) == highspy.HighsStatus.kError:
        return None
    highs.run()
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    support = [j for j, weight in enumerate(highs.getSolution().col_value) if weight > 1e-13]
    weights = _exact([columns[j] for j in support], row)
    return weights and {support[j]: weight for j, weight in weights.items()}


def _exact(columns: Sequence[Mapping[Hashable, fmpq]], row: Hashable) -> dict[int, fmpq] | None:
    rows = dict.fromkeys([row, *(name for column in columns for name in column)])
    table = [[*(column.get(name, 0) for column in columns), int(name == row)] for name in rows]
    echelon, rank = fmpq_mat(table).rref()
    weights = {}
    for entries in echelon.tolist()[:rank]:
        pivot = next(j for j, entry in enumerate(entries) if entry)
        if pivot == len(columns) or entries[-1] < 0:
            return None
        if entries[-1]:
            weights[pivot] = entries[-1]
    return weights
