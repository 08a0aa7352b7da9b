"""One step of each built-in recursion.

Each takes the state, the step's draws, the step-size, the dimension and the model's constants.
It moves the state in place, and returns the squared error.
"""

import math

import numpy as np
from numba.core import types

from sgaproof.numeric.engine.compiled.kernels import inline, kernel
from sgaproof.numeric.engine.compiled.lanes import (
    DOUBLES,
    ROWS,
    Lanes,
    Numbers,
    Rows,
    after,
    convert,
    fma,
    larger,
    take,
    view,
)

update = kernel(DOUBLES(ROWS, ROWS, types.float64, types.int64, types.CPointer(types.float64)))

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
def quadratic(error: Rows, noise: Rows, mu: float, size: int, curvatures: Numbers) -> Lanes:
    """A quadratic cost, along the Hessian's eigenvectors. The last draw multiplies the error."""
    squared = noise[size] * 0.0
    for k in range(size):
        error[k] = entry = fma(fma(noise[size] - curvatures[k], error[k], noise[k]), mu, error[k])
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
