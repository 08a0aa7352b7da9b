"""Exact matrices with given bounds on their eigenvalues."""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from sgaproof.strategies.numbers import Interval, Vector, directions, spots

_UNIT = Interval(1, Fraction(0), Fraction(1))
_SHARES = st.sampled_from([Fraction(0), Fraction(1)]) | spots.map(_UNIT.number)


@st.composite
def shares(draw: st.DrawFn, dimension: int) -> Vector:
    """Where eigenvalues lie between the ends, 0 and 1. Mostly the first two are at the ends."""
    drawn = [draw(_SHARES) for _ in range(dimension)]
    if dimension > 1 and draw(st.integers(0, 3)) < 3:
        drawn[:2] = Fraction(0), Fraction(1)
    return tuple(drawn)


def reflection(real: Vector, imaginary: Vector) -> tuple[Any, Any]:
    """The real and imaginary parts of I - 2 v v*/|v|^2, which is unitary and Hermitian."""
    a, b = np.array(real, dtype=object), np.array(imaginary, dtype=object)
    scale = 2 / (a @ a + b @ b)
    unit = np.eye(len(a), dtype=int).astype(object)
    return unit - scale * (np.outer(a, a) + np.outer(b, b)), scale * (
        np.outer(a, b) - np.outer(b, a)
    )


@st.composite
def unit_matrices(draw: st.DrawFn, dimension: int, is_complex: bool = False) -> tuple[Any, Any]:
    """The real and imaginary parts of a Hermitian matrix between 0 and I."""
    zero = (Fraction(0),) * dimension
    X = np.diag(np.array(draw(shares(dimension)), dtype=object)) + zero[0]
    Y = 0 * X
    for _ in range(min(dimension - 1, 2)):
        real = draw(directions(dimension))
        A, B = reflection(real, draw(directions(dimension)) if is_complex else zero)
        X, Y = A @ X - B @ Y, A @ Y + B @ X
        X, Y = X @ A - Y @ B, X @ B + Y @ A
    return X, Y
