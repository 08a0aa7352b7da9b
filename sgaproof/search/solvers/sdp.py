"""Small semidefinite programs, by Clarabel."""

import numpy as np

from sgaproof.search import budget
from sgaproof.semantics.floating import Array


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
    # Clarabel wants each upper triangle by columns, with the off-diagonal times sqrt(2).
    block = np.repeat(np.arange(len(sizes)), sizes)
    columns, rows = np.nonzero(np.tril(block[:, None] == block))
    factors = np.where(rows == columns, 1, np.sqrt(2))
    packed = (matrices[:, rows, columns] * factors).T
    signs, semidefinite = clarabel.NonnegativeConeT, clarabel.PSDTriangleConeT
    cones = [signs(2 * count), *(semidefinite(n) if n > 1 else signs(1) for n in sizes)]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
    settings.chordal_decomposition_enable = False
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-10
    matrix = csc_matrix(np.vstack([np.eye(count), -np.eye(count), -packed[:, 1:]]))
    right, quadratic = np.concatenate([high, -low, packed[:, 0]]), csc_matrix((count, count))
    budget.charge(400 + packed.size * (1 + len(rows) // 20))
    try:
        result = clarabel.DefaultSolver(quadratic, cost, matrix, right, cones, settings).solve()
    except BaseException as error:  # a failed eigenvalue is a panic, which has no importable class
        if type(error).__name__ != "PanicException":
            raise
        return None
    if "Solved" not in str(result.status):
        return None
    dual = np.zeros(matrices.shape[1:])
    dual[rows, columns] = dual[columns, rows] = np.array(result.z[2 * count :]) / factors
    return np.array(result.x), dual
