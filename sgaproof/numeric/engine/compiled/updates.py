"""One step of each built-in recursion, and the loop that takes the runs through them.

A step takes the state, its draws, the step-size, the dimension, and the target followed by the
model's constants. It moves the state in place, and returns the squared error.
"""

import math

import numpy as np
from numba.core import types

from sgaproof.numeric.engine.compiled.generators import draw
from sgaproof.numeric.engine.compiled.kernels import inline, kernel
from sgaproof.numeric.engine.compiled.lanes import (
    DOUBLES,
    INT,
    INTS,
    REALS,
    ROWS,
    STREAMS,
    Lanes,
    Numbers,
    Rows,
    after,
    call,
    choose,
    convert,
    fma,
    larger,
    take,
    total,
    view,
)
from sgaproof.numeric.engine.streams import LANES

update = kernel(DOUBLES(ROWS, ROWS, types.float64, INT, REALS))

_LOG_2 = math.log(2)
_ROUNDER = 1.5 * 2.0**52 + 1023  # a sum with this keeps a whole number, as an exponent's bits
_EXP_SERIES = tuple(1 / math.factorial(k) for k in range(11, -1, -1))


@inline
def exp(x: Lanes) -> Lanes:
    """e^x to 13 digits, with x held within +-700."""
    x = -larger(-larger(x, -700.0), -700.0)
    rounded = fma(x, 1 / _LOG_2, _ROUNDER)
    rest = fma(rounded - _ROUNDER, -_LOG_2, x)
    series = rest * (_EXP_SERIES[0] / 12)
    for k in range(11):
        series = (series + _EXP_SERIES[k]) * rest
    return (series + 1.0) * view(view(rounded, np.uint64) << 52, np.float64)


@update
def lms(error: Rows, u: Rows, mu: float, size: int, _: Numbers) -> Lanes:
    """Real LMS, on the error w_o - w. The draws are u, then v."""
    residual = u[size]
    for k in range(size):
        residual = fma(u[k], error[k], residual)
    gain = residual * (-2 * mu)
    squared = gain * 0.0
    for k in range(size):
        error[k] = entry = fma(gain, u[k], error[k])
        squared = fma(entry, entry, squared)
    return squared


@update
def complex_lms(error: Rows, u: Rows, mu: float, size: int, _: Numbers) -> Lanes:
    """Complex LMS, on the error. Each real part is followed by its imaginary part."""
    real, imaginary = u[size], u[size + 1]
    for k in range(0, size, 2):
        real = real + fma(u[k], error[k], -u[k + 1] * error[k + 1])
        imaginary = imaginary + fma(u[k], error[k + 1], u[k + 1] * error[k])
    real, imaginary = real * -mu, imaginary * -mu
    squared = real * 0.0
    for k in range(0, size, 2):
        error[k] = x = fma(u[k], real, fma(u[k + 1], imaginary, error[k]))
        error[k + 1] = y = fma(u[k], imaginary, fma(-u[k + 1], real, error[k + 1]))
        squared = squared + fma(x, x, y * y)
    return squared


@update
def logistic(w: Rows, x: Rows, mu: float, size: int, constants: Numbers) -> Lanes:
    """Logistic regression. The draw is x = gamma h; the constants are the minimiser, then rho."""
    margin = x[0] * w[0]
    for k in range(1, size):
        margin = fma(x[k], w[k], margin)
    gain, keep = mu / (exp(margin) + 1.0), 1 - mu * constants[size]
    squared = gain * 0.0
    for k in range(size):
        w[k] = entry = fma(gain, x[k], w[k] * keep)
        squared = fma(entry - constants[k], entry - constants[k], squared)
    return squared


@update
def quadratic(error: Rows, noise: Rows, mu: float, size: int, constants: Numbers) -> Lanes:
    """A quadratic cost, along the Hessian's eigenvectors. The last draw multiplies the error."""
    squared = noise[size] * 0.0
    for k in range(size):
        slope = fma(noise[size] - constants[size + k], error[k], noise[k])
        error[k] = entry = fma(slope, mu, error[k])
        squared = fma(entry, entry, squared)
    return squared


@inline
def _approach(theta: Rows, image: Rows, alpha: float, size: int, target: Numbers) -> Lanes:
    """theta + alpha (F theta - theta), given the image F theta."""
    squared = image[0] * 0.0
    for k in range(size):
        theta[k] = entry = fma(image[k] - theta[k], alpha, theta[k])
        squared = fma(entry - target[k], entry - target[k], squared)
    return squared


@update
def affine(theta: Rows, noise: Rows, alpha: float, size: int, constants: Numbers) -> Lanes:
    """F theta = A theta + b + noise. The constants are the target, b and A."""
    image = after(theta, size)
    for j in range(size):
        entry = noise[j] + constants[size + j]
        for k in range(size):
            entry = fma(theta[k], constants[(2 + j) * size + k], entry)
        image[j] = entry
    return _approach(theta, image, alpha, size, constants)


@update
def bellman(q: Rows, successors: Rows, alpha: float, size: int, constants: Numbers) -> Lanes:
    """(F q)(s, a) = r(s, a) + discount max q(s', .), with s' drawn for each pair.

    The constants are the target, the rewards, the discount and the number of actions.
    """
    image, values = after(q, size), after(q, 2 * size)
    discount, actions = constants[2 * size], int(constants[2 * size + 1])
    for state in range(size // actions):
        best = q[state * actions]
        for action in range(1, actions):
            best = larger(best, q[state * actions + action])
        values[state] = best
    for k in range(size):
        image[k] = fma(
            take(values, convert(successors[k], np.int32)), discount, constants[size + k]
        )
    return _approach(q, image, alpha, size, constants)


@kernel(
    types.void(
        *(STREAMS, INTS, ROWS),
        *(INT, INT, INT, REALS, INT, ROWS),
        *(REALS, INT, INT, INT, ROWS),
        *(REALS, INTS, ROWS),
    )
)
def advance(
    streams: Rows,
    plan: Numbers,
    draws: Rows,
    update: int,
    size: int,
    height: int,
    start: Numbers,
    constants: int,
    states: Rows,
    mu: Numbers,
    steps: int,
    variants: int,
    runs: int,
    lane_numbers: Rows,
    sums: Numbers,
    marks: Numbers,
    marked: Rows,
) -> None:
    """Take `runs` runs through all steps, a group at a time; the step-sizes share each draw.

    `mu` is indexed by step and variant. `sums` gains the powers 1, 2 and 4 of each squared error,
    and `marked` receives the squared errors themselves at the steps listed in `marks`.
    """
    for group in range((runs + LANES - 1) // LANES):
        for variant in range(variants):
            for k in range(size):
                states[variant * height + k] = start[k]
        mark = 0
        for step in range(steps):
            draw(after(streams, 4 * group), plan, draws)
            for variant in range(variants):
                k = step * variants + variant
                squared = call(
                    update, after(states, variant * height), draws, mu[k], size, constants
                )
                squared = choose(lane_numbers[0], runs - group * LANES, squared, 0.0)
                fourth = squared * squared
                sums[3 * k] += total(squared)
                sums[3 * k + 1] += total(fourth)
                sums[3 * k + 2] += total(fourth * fourth)
                if step == marks[mark]:
                    marked[0] = squared
                    marked = after(marked, 1)
            mark += step == marks[mark]
