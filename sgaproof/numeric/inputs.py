"""Checks on the numbers and arrays that users pass."""

import operator
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sgaproof.errors import InputError, LimitError

Array = NDArray[Any]

MAX_DIMENSION = 5_000
MAX_SCALE = 1e60
SINGULAR = 1e-13  # an eigenvalue this far below the largest is lost in rounding


def array(name: str, value: Any, *, allow_complex: bool = False) -> Array:
    """A finite, non-empty copy in double precision, complex only if it must be."""
    try:
        with warnings.catch_warnings(action="error"):
            numbers = np.array(value)
            if isinstance(value, np.ma.MaskedArray):
                numbers = np.where(np.ma.getmaskarray(value), np.nan, numbers)
            if numbers.dtype.kind not in "biuf":
                numbers = numbers.astype(complex)
    except (TypeError, ValueError, OverflowError, Warning):
        raise InputError(f"{name} must be numbers, in rows of equal length") from None
    if numbers.size == 0:
        raise InputError(f"{name} is empty")
    if value is None or not np.isfinite(numbers).all():
        place = np.argwhere(~np.isfinite(numbers))[0].tolist() if numbers.ndim else ""
        raise InputError(f"{name}{place} is missing or not finite")
    if np.iscomplexobj(numbers) and numbers.imag.any():
        if not allow_complex:
            raise InputError(f"{name} is complex, where real numbers are needed")
        return np.asarray(numbers, dtype=complex, order="C")
    return np.asarray(numbers.real, dtype=float, order="C")


def vector(name: str, value: Any, size: int | None = None, *, allow_complex: bool = False) -> Array:
    """A number, a flat list, a row or a column, as a flat array."""
    numbers = array(name, value, allow_complex=allow_complex)
    if numbers.squeeze().ndim > 1:
        raise InputError(f"{name} must be a vector, not of shape {numbers.shape}")
    if size is not None and numbers.size != size:
        raise InputError(f"{name} must have {size} entries, not {numbers.size}")
    return numbers.ravel()


def start(value: Any, size: int, *, allow_complex: bool = False) -> Array:
    """The first iterate, which is zero by default."""
    value = np.zeros(size) if value is None else value
    return vector("start", value, size, allow_complex=allow_complex)


def nonnegative(name: str, value: Any, *, strictly: bool = False) -> float:
    numbers = array(name, value)
    if numbers.size != 1 or numbers.item() < 0 or (strictly and numbers.item() == 0):
        kind = "a positive number" if strictly else "a number, zero or more"
        raise InputError(f"{name} must be {kind}, not {value}")
    return float(numbers.item())


def moderate(name: str, value: Any) -> float:
    """The size of a noise, whose fourth power the bounds take."""
    if (size := nonnegative(name, value)) > MAX_SCALE:
        raise LimitError(f"{name} is {size:g}; the limit is {MAX_SCALE:g}, so rescale the model")
    return size


def whole(name: str, value: Any, least: int = 1) -> int:
    """A count; 1e4 is accepted as one."""
    try:
        count = operator.index(int(value) if isinstance(value, float) and value % 1 == 0 else value)
    except TypeError:
        raise InputError(f"{name} must be a whole number, not {value!r}") from None
    if count < least:
        raise InputError(f"{name} must be at least {least}, not {count}")
    return count


def limited(what: str, count: int, limit: int) -> int:
    """A count that is within a limit. `what` is a phrase with a place `{}` for it."""
    if count > limit:
        raise LimitError(f"{what.format(f'{count:,}')}; the limit is {limit:,}")
    return count


def dimension(size: int) -> int:
    return limited("the dimension is {}", size, MAX_DIMENSION)


def matrix(name: str, value: Any, size: int, *, allow_complex: bool = False) -> Array:
    """A symmetric matrix, which may be given as its diagonal or as a multiple of I."""
    found = array(name, value, allow_complex=allow_complex)
    if found.shape not in ((), (size,), (size, size)):
        raise InputError(f"{name} has shape {found.shape}, but the dimension is {size}")
    if found.ndim < 2:
        found = np.eye(dimension(size)) * found
    if abs(found - found.conj().T).max() > 1e-10 * abs(found).max():
        raise InputError(f"{name} is not {'Hermitian' if allow_complex else 'symmetric'}")
    return found


def spectrum(
    name: str, value: Any, size: int, *, allow_complex: bool = False
) -> tuple[Array, Array]:
    """Eigenvalues and eigenvectors of a positive definite `matrix`."""
    square = matrix(name, value, size, allow_complex=allow_complex)
    if np.count_nonzero(square) == np.count_nonzero(square.diagonal()):
        values, vectors, floor = square.diagonal().real.copy(), np.eye(size), 0.0
    else:
        values, vectors = np.linalg.eigh(square)
        floor = SINGULAR * values.max()
    if values.min() <= floor:
        raise InputError(
            f"{name} is singular or not positive definite: its least eigenvalue is "
            f"{values.min():.3g} and its largest {values.max():.3g}"
        )
    return within_range(name, values), vectors


def within_range(name: str, eigenvalues: Array) -> Array:
    """The bounds take fourth powers of the curvature, which must neither overflow nor vanish."""
    if not 1 / MAX_SCALE < eigenvalues.max() < MAX_SCALE:
        raise LimitError(
            f"the largest eigenvalue of {name} is {eigenvalues.max():.3g}, and double precision "
            f"needs one between {1 / MAX_SCALE:g} and {MAX_SCALE:g}; rescale it"
        )
    return eigenvalues


def rows(name: str, value: Any, *, allow_complex: bool = False) -> Array:
    """A table with one sample to a row; a flat list is one column."""
    table = array(name, value, allow_complex=allow_complex)
    if table.ndim > 2:
        raise InputError(f"{name} must be a table of rows, not of shape {table.shape}")
    table = table if table.ndim == 2 else table.reshape(-1, 1)
    dimension(table.shape[1])
    return table
