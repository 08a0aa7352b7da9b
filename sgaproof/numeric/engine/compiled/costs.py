"""The excess risk J(w) - J(w_o) of each built-in cost, in a form that does not cancel.

A cost takes the state, the rows of data that its runs hold and their number, the dimension, and
the constants of the model's step.
"""

from sgaproof.numeric.engine.compiled import lanes
from sgaproof.numeric.engine.compiled.kernels import Kernel, inline
from sgaproof.numeric.engine.compiled.lanes import Lanes, Numbers, Rows, after, fma
from sgaproof.numeric.engine.compiled.updates import exp, larger

_ARTANH_SERIES = tuple(2 / k for k in range(31, 0, -2))


@Kernel
def quadratic_cost(error: Rows, _: Rows, count: int, size: int, constants: Numbers) -> Lanes:
    """The step has found it already, since there it is almost free."""
    return error[size] * 0.5


@inline
def softplus(x: Lanes) -> Lanes:
    """log(1 + e^x). For y up to 1, log(1 + y) is twice the artanh of y/(2 + y)."""
    y = exp(-larger(x, -x))
    s = y / (y + 2.0)
    t = s * s
    series = fma(t, _ARTANH_SERIES[0], _ARTANH_SERIES[1])
    for k in range(2, 16):
        series = fma(series, t, _ARTANH_SERIES[k])
    return fma(series, s, larger(x, 0.0))


@inline
def above_tangent(x: Lanes, value: Lanes, slope: Lanes, move: Lanes) -> Lanes:
    """How far softplus at x + move is above its tangent at x, given its value and slope there."""
    bend = slope * (1.0 - slope)
    series = fma(fma(fma(bend, -1 / 4, 1 / 24), move, fma(slope, -1 / 3, 1 / 6)), move, 0.5)
    difference = larger(softplus(x + move) - fma(slope, move, value), 0.0)
    return lanes.choose(move * move, 1e-6, series * bend * move * move, difference)


@Kernel
def logistic_cost(w: Rows, held: Rows, count: int, size: int, constants: Numbers) -> Lanes:
    """The gradient vanishes at w_o, so each row adds the height of its loss above its tangent.

    After a row's features come its weight, and the first three arguments of `above_tangent`.
    """
    error, squared = after(w, size), w[0] * 0.0
    for k in range(size):
        error[k] = entry = w[k] - constants[k]
        squared = fma(entry, entry, squared)
    excess = squared * (constants[size] / 2)
    for j in range(count):
        row = after(held, j * (size + 4))
        move = row[0] * error[0]
        for k in range(1, size):
            move = fma(row[k], error[k], move)
        height = above_tangent(row[size + 1], row[size + 2], row[size + 3], move)
        excess = fma(row[size], height, excess)
    return excess
