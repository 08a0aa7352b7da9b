"""Linear and mixed-integer programs, by HiGHS. Its limits count iterations, never time."""

import threading
from collections.abc import Hashable, Mapping, Sequence

import highspy
import numpy as np
from flint import fmpq, fmpq_mat

from sgaproof.search import budget
from sgaproof.semantics.floating import Array

_kept = threading.local()  # one solver for all linear programs, since most are tiny


def _solver(**options: str | int) -> highspy.Highs:
    highs = highspy.Highs()  # type: ignore[no-untyped-call]
    for option, value in {"output_flag": False, **options}.items():
        highs.setOptionValue(option, value)
    return highs


def cheapest_combination(
    columns: Sequence[Mapping[Hashable, fmpq]], costs: Sequence[float], row: Hashable
) -> dict[int, fmpq] | None:
    """Positive weights on some columns, whose sum is 1 in the given row and 0 in every other.

    HiGHS only chooses the columns. Their weights are then solved for exactly.
    """
    rounded = [
        {name: float(value) if value.height_bits() < 1000 else 0.0 for name, value in c.items()}
        for c in columns
    ]
    if (support := cheapest_weights(rounded, costs, {row: 1.0})) is None:
        return None
    weights = _exact([columns[j] for j in support], row)
    return weights and {[*support][j]: weight for j, weight in weights.items()}


def cheapest_weights(
    columns: Sequence[Mapping[Hashable, float]],
    costs: Sequence[float],
    target: Mapping[Hashable, float],
) -> dict[int, float] | None:
    """Positive weights on some columns, with which they add up to a target, in floating point."""
    rows = {name: position for position, name in enumerate(target)}
    starts, indices, values = [0], [], []
    for column in columns:
        for name, value in column.items():
            indices.append(rows.setdefault(name, len(rows)))
            values.append(value)
        starts.append(len(indices))
    problem = highspy.HighsLp()
    problem.num_col_, problem.num_row_ = len(columns), len(rows)
    problem.col_cost_ = np.array(costs)
    problem.col_lower_, problem.col_upper_ = np.zeros(len(columns)), np.full(len(columns), np.inf)
    problem.row_lower_ = problem.row_upper_ = np.array([target.get(name, 0.0) for name in rows])
    problem.a_matrix_.start_, problem.a_matrix_.index_ = starts, indices
    problem.a_matrix_.value_ = values
    if not hasattr(_kept, "highs"):
        _kept.highs = _solver(presolve="off", solver="simplex", simplex_iteration_limit=5000)
    highs = _kept.highs
    if highs.passModel(problem) == highspy.HighsStatus.kError:
        return None
    highs.run()
    status, count = highs.getInfoValue("simplex_iteration_count")
    iterations = count if status == highspy.HighsStatus.kOk else 0  # else the count is not set
    budget.charge(150 + len(values) * (2 + iterations // 200))
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    return {j: weight for j, weight in enumerate(highs.getSolution().col_value) if weight > 1e-13}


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


def small_integers(
    matrix: Array, bounds: Array, costs: list[int], largest: int
) -> list[int] | None:
    """Integers e of least cost @ abs(e), such that low <= c + e @ matrix <= high for a small c.

    The two rows of `bounds` are low and high, and no e is larger in size than `largest`.
    """
    size, highs = len(matrix), _solver(mip_max_nodes=200)
    # The unknowns are the positive parts of e, its negative parts, and c.
    most = np.array([largest] * 2 * size + [9.0])
    highs.addVars(2 * size + 1, np.array([0.0] * 2 * size + [-9]), most)
    parts, columns = np.arange(2 * size, dtype=np.int32), np.arange(2 * size + 1, dtype=np.int32)
    highs.changeColsCost(2 * size, parts, np.array([*costs, *costs], dtype=float))
    highs.changeColsIntegrality(2 * size, parts, np.ones(2 * size, dtype=np.uint8))
    for row, low, high in zip(matrix.T, *bounds, strict=True):
        highs.addRow(low, high, len(columns), columns, np.concatenate([row, -row, [1]]))
    highs.run()
    budget.charge(5000 + 50 * max(highs.getInfo().simplex_iteration_count, 0))
    if not highs.getSolution().value_valid or highs.getInfo().primal_solution_status != 2:
        return None
    values = highs.getSolution().col_value
    return [round(values[k] - values[size + k]) for k in range(size)]
