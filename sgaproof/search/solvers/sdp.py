"""Small semidefinite programs, by Clarabel."""

from functools import cache
from itertools import accumulate
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sgaproof.search import budget

Array: TypeAlias = NDArray[np.float64]


def minimise(
    cost: Array, matrices: Array, sizes: tuple[int, ...], low: Array, high: Array
) -> tuple[Array, Array] | None:
    """Minimise cost @ x over low <= x <= high, where M[0] + sum of x[j]*M[j + 1] is semidefinite.

    The `matrices` M are block diagonal, with blocks of the given `sizes`. The answer is x and the
    dual matrix, or None if the solver could not tell.
    """
    import clarabel  # most claims never need it, and SciPy is slow to load
    from scipy.sparse import csc_matrix

    count = len(cost)
    rows, columns, factors = _packing(sizes)
    packed = (matrices[:, rows, columns] * factors).T
    cones = [clarabel.NonnegativeConeT(2 * count)]
    cones += [
        clarabel.PSDTriangleConeT(n) if n > 1 else clarabel.NonnegativeConeT(1) for n in sizes
    ]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
    settings.chordal_decomposition_enable = False
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-10
    result = clarabel.DefaultSolver(
        csc_matrix((count, count)),
        cost,
        csc_matrix(np.vstack([np.eye(count), -np.eye(count), -packed[:, 1:]])),
        np.concatenate([high, -low, packed[:, 0]]),
        cones,
        settings,
    ).solve()
    budget.charge(400 + packed.size * (1 + len(rows) // 20))
    if "Solved" not in str(result.status):
        return None
    dual = np.zeros(matrices.shape[1:])
    dual[rows, columns] = dual[columns, rows] = np.array(result.z[2 * count :]) / factors
    return np.array(result.x), dual


@cache
def _packing(sizes: tuple[int, ...]) -> tuple[list[int], list[int], Array]:
    """Clarabel wants each upper triangle by columns, with the off-diagonal times sqrt(2)."""
    cells = [
        (start + a, start + b)
        for start, size in zip([0, *accumulate(sizes)], sizes, strict=False)
        for b in range(size)
        for a in range(b + 1)
    ]
    factors = np.array([1 if a == b else np.sqrt(2) for a, b in cells])
    return [a for a, _ in cells], [b for _, b in cells], factors
