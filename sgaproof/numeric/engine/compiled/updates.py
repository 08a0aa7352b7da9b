"""One step of each built-in recursion, and the loop that takes the runs through them.

A step takes the state, its draws, the step-size, the dimension, and the target followed by the
model's constants. It moves the state in place, and returns the squared error. On a quadratic cost
the constants are the curvatures, and twice the excess risk is left in the row after the state.
"""

import math

import numpy as np

from sgaproof.numeric.engine.compiled import LANES, lanes
from sgaproof.numeric.engine.compiled.generators import draw
from sgaproof.numeric.engine.compiled.kernels import Kernel, inline
from sgaproof.numeric.engine.compiled.lanes import Lanes, Numbers, Rows, after, fma

_LOG_2 = math.log(2)
_ROUNDER = 1.5 * 2.0**52 + 1023  # a sum with this keeps a whole number, as an exponent's bits
_EXP_SERIES = tuple(1 / math.factorial(k) for k in range(11, -1, -1))


@inline
def larger(a: Lanes, b: Lanes) -> Lanes:
    return lanes.choose(a, b, b, a)


@inline
def exp(x: Lanes) -> Lanes:
    """e^x to 13 digits, with x held within +-700."""
    x = -larger(-larger(x, -700.0), -700.0)
    rounded = fma(x, 1 / _LOG_2, _ROUNDER)
    rest = fma(rounded - _ROUNDER, -_LOG_2, x)
    series = rest * (_EXP_SERIES[0] / 12)
    for k in range(11):
        series = (series + _EXP_SERIES[k]) * rest
    return (series + 1.0) * lanes.bitcast(lanes.bitcast(rounded, np.uint64) << 52, np.float64)


@Kernel
def lms(error: Rows, u: Rows, mu: float, size: int, constants: Numbers) -> Lanes:
    """Real LMS, on the error w_o - w. The draws are u, then v."""
    residual = u[size]
    for k in range(size):
        residual = fma(u[k], error[k], residual)
    gain = residual * (-2 * mu)
    squared = weighted = gain * 0.0
    for k in range(size):
        error[k] = entry = fma(gain, u[k], error[k])
        squared = fma(entry, entry, squared)
        weighted = fma(entry * constants[size + k], entry, weighted)
    error[size] = weighted
    return squared


@Kernel
def complex_lms(error: Rows, u: Rows, mu: float, size: int, constants: Numbers) -> Lanes:
    """Complex LMS, on the error. Each real part is followed by its imaginary part."""
    real, imaginary = u[size], u[size + 1]
    for k in range(0, size, 2):
        real = real + fma(u[k], error[k], -u[k + 1] * error[k + 1])
        imaginary = imaginary + fma(u[k], error[k + 1], u[k + 1] * error[k])
    real, imaginary = real * -mu, imaginary * -mu
    squared = weighted = real * 0.0
    for k in range(0, size, 2):
        error[k] = x = fma(u[k], real, fma(u[k + 1], imaginary, error[k]))
        error[k + 1] = y = fma(u[k], imaginary, fma(-u[k + 1], real, error[k + 1]))
        power = fma(x, x, y * y)
        squared = squared + power
        weighted = fma(power, constants[size + k], weighted)
    error[size] = weighted
    return squared


@Kernel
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


@Kernel
def quadratic(error: Rows, noise: Rows, mu: float, size: int, constants: Numbers) -> Lanes:
    """A quadratic cost, along the Hessian's eigenvectors. The last draw multiplies the error."""
    squared = weighted = noise[size] * 0.0
    for k in range(size):
        slope = fma(noise[size] - constants[size + k], error[k], noise[k])
        error[k] = entry = fma(slope, mu, error[k])
        squared = fma(entry, entry, squared)
        weighted = fma(entry * constants[size + k], entry, weighted)
    error[size] = weighted
    return squared


@inline
def _approach(theta: Rows, image: Rows, alpha: float, size: int, target: Numbers) -> Lanes:
    """theta + alpha (F theta - theta), given the image F theta."""
    squared = image[0] * 0.0
    for k in range(size):
        theta[k] = entry = fma(image[k] - theta[k], alpha, theta[k])
        squared = fma(entry - target[k], entry - target[k], squared)
    return squared


@Kernel
def affine(theta: Rows, noise: Rows, alpha: float, size: int, constants: Numbers) -> Lanes:
    """F theta = A theta + b + noise. The constants are the target, b and A."""
    image = after(theta, size)
    for j in range(size):
        entry = noise[j] + constants[size + j]
        for k in range(size):
            entry = fma(theta[k], constants[(2 + j) * size + k], entry)
        image[j] = entry
    return _approach(theta, image, alpha, size, constants)


@Kernel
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
        following = lanes.take(values, lanes.convert(successors[k], np.int32))
        image[k] = fma(following, discount, constants[size + k])
    return _approach(q, image, alpha, size, constants)


@Kernel
def advance(
    streams: lanes.Streams,
    plan: lanes.Integers,
    draws: Rows,
    update: int,
    cost: int,
    held: Rows,
    count: int,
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
    columns: int,
    marks: lanes.Integers,
    marked: Rows,
) -> None:
    """Take `runs` runs through all steps, a group at a time; the step-sizes share each draw.

    `mu` is indexed by step and variant. `sums` gains the powers 1, 2 and 4 of each squared error,
    and `marked` receives the squared errors themselves at the steps listed in `marks`. Any `cost`
    stands in place of the squared error. A fourth and a fifth of the `columns` gain the excess risk
    of a quadratic cost, and its square.
    """
    for group in range((runs + LANES - 1) // LANES):
        for variant in range(variants):
            for k in range(size):
                states[variant * height + k] = start[k]
        mark = 0
        for step in range(steps):
            draw(after(streams, 4 * group), plan, draws)
            for variant in range(variants):
                k, state = step * variants + variant, after(states, variant * height)
                squared = lanes.call(update, state, draws, mu[k], size, constants)
                if cost:
                    squared = lanes.call(cost, state, held, count, size, constants)
                own, left = columns * k, runs - group * LANES
                if columns > 3:
                    excess = state[size] * 0.5
                    if left < LANES:
                        excess = lanes.choose(lane_numbers[0], left, excess, 0.0)
                    sums[own + 3] += lanes.total(excess)
                    sums[own + 4] += lanes.total(excess * excess)
                if left < LANES:
                    squared = lanes.choose(lane_numbers[0], left, squared, 0.0)
                fourth = squared * squared
                sums[own] += lanes.total(squared)
                sums[own + 1] += lanes.total(fourth)
                sums[own + 2] += lanes.total(fourth * fourth)
                if step == marks[mark]:
                    marked[0] = squared
                    marked = after(marked, 1)
            mark += step == marks[mark]
