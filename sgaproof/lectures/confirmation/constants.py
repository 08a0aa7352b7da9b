"""The derived formulas from which each built-in model computes its constants."""

from typing import Any

import numpy as np

import sgaproof as sga
from sgaproof import numeric
from sgaproof.numeric import Array


def value(label: str, **values: Any) -> Any:
    """The formula of a result of the lectures, at numbers."""
    return numeric.approximate(sga.result(label), values)


def split(order: int, slope: float, floor: float) -> tuple[float, float]:
    """Bound a moment of a sum of two noises, which may be correlated, by their own moments."""
    label = "3.28-remark" if order == 2 else "3.53"
    first, second = (value(label, **{"norm(x)": x, "norm(y)": 1 - x}) for x in (1, 0))
    return slope * float(first), floor * float(second)


def noise_bound(label: str, drive: str, size: float, **others: float) -> tuple[float, float]:
    """The slope and the floor of a bound on the noise, whose floor is a multiple of `drive`."""
    slope = value(label, norm=1, **{drive: 0}, **others)
    return slope, value(label, norm=0, **{drive: size}, **others)


def named(
    h: int, nu: float, delta: float, second: tuple[float, float], fourth: tuple[float, float]
) -> dict[str, float]:
    """The slopes of the noise bounds are (beta/h)^2 and (beta_4/h)^4; see (3.134) and (3.164)."""
    found = {"nu": nu, "delta": delta, "beta": h * second[0] ** 0.5, "sigma_s": second[1] ** 0.5}
    found |= {"beta_4": h * fourth[0] ** 0.25, "sigma_s4": fourth[1] ** 0.25}
    return {"h": h} | {name: float(number) for name, number in found.items()}


def at_the_target(
    H_o: Array, R_s: Array, kappa_H: float, slope: float, correlated: bool
) -> dict[str, Any]:
    """What the first-order terms rest on: the Hessian and the noise at w_o, and how they change.

    The noise at an error e is that at w_o, s, plus a part d with E|d|^2 <= `slope` |e|^2. For
    0 <= S <= I this changes Tr(S R_s) by E d^T S d, and if the two are correlated by 2 E s^T S d.
    """
    cross = 2 * (slope * np.trace(R_s)) ** 0.5 if correlated else 0
    return {"H_o": H_o, "R_s": R_s, "kappa_H": float(kappa_H), "kappa_s": float(max(slope, cross))}


def turned_back(matrix: Array, vectors: Array) -> Array:
    """A matrix or its diagonal, from the coordinates along some `vectors` to the user's own."""
    if np.count_nonzero(vectors) == np.count_nonzero(vectors.diagonal() == 1):
        return matrix if matrix.ndim == 2 else np.diag(matrix)
    found = (vectors @ matrix if matrix.ndim == 2 else vectors * matrix) @ vectors.T
    return np.asarray((found + found.T) / 2)
