"""Random draws, one stream to a lane. Each generator fills `count` rows of `out`."""

import math
from typing import Any

import numpy as np

from sgaproof.numeric.engine.compiled import lanes
from sgaproof.numeric.engine.compiled.kernels import Kernel, inline
from sgaproof.numeric.engine.compiled.lanes import Lanes, Numbers, Rows, Streams, convert, fma

_ROOT_HALF = int(np.float32(math.sqrt(0.5)).view(np.int32))
_ONE = int(np.float32(1).view(np.int32))
_TWO = int(np.float64(2).view(np.int64))
_LOG_2, _ROOT_3 = math.log(2), math.sqrt(3)


@inline
def next_word(stream: Streams) -> Lanes:
    """One step of SFC64, the generator of Chris Doty-Humphrey that NumPy also has."""
    a, b, c, counter = stream[0], stream[1], stream[2], stream[3]
    word = a + b + counter
    stream[0] = b ^ (b >> 11)
    stream[1] = c + (c << 3)
    stream[2] = ((c << 24) | (c >> 40)) + word
    stream[3] = counter + 1
    return word


@inline
def _centred(word: Lanes) -> Lanes:
    """Uniform on (-1, 1), from the top 52 bits."""
    return (lanes.bitcast((word >> 12) | _TWO, np.float64) - 3.0) + 2.0**-52


@inline
def normal_pair(word: Lanes) -> tuple[Any, Any]:
    """Box-Muller in single precision: 40 bits give the radius, out to 7.5, and 24 the angle."""
    high, low = convert(word >> 32, np.int32), convert(word, np.int32)
    fine = convert(low >> 23 & 0x1FE | 1, np.float32) + convert((high & 0xFF) << 9, np.float32)
    uniform = fma(convert(high >> 8, np.float32), 2.0**-24, fine * 2.0**-41)

    # uniform = m 2^exponent with m within a factor sqrt(2) of 1, and log m = 2 artanh(s).
    bits = lanes.bitcast(uniform, np.int32) + (_ONE - _ROOT_HALF)
    exponent = convert((bits >> 23) - 127, np.float32)
    m = lanes.bitcast((bits & 0x7FFFFF) + _ROOT_HALF, np.float32)
    s = (m - 1.0) / (m + 1.0)
    t = s * s
    series = fma(fma(fma(fma(t, -4 / 9, -4 / 7), t, -4 / 5), t, -4 / 3), t, -4.0)
    radius = lanes.sqrt(fma(exponent, -2 * _LOG_2, s * series))

    # The angle covers half the circle, and the radius's sign the other half.
    radius = lanes.bitcast(lanes.bitcast(radius, np.int32) ^ (low << 31), np.float32)
    x = (convert((low & 0xFFFFFF) | 1, np.float32) - 2.0**23) * (math.pi * 2.0**-24)
    t = x * x
    sine = fma(fma(fma(t, -1 / 39916800, 1 / 362880), t, -1 / 5040), t, 1 / 120)
    sine = fma(fma(sine, t, -1 / 6), t * x, x)
    cosine = fma(fma(fma(t, 1 / 479001600, -1 / 3628800), t, 1 / 40320), t, -1 / 720)
    cosine = fma(fma(fma(cosine, t, 1 / 24), t, -1 / 2), t, 1.0)
    return convert(radius * cosine, np.float64), convert(radius * sine, np.float64)


@Kernel
def gaussian(stream: Streams, out: Rows, count: int, deviations: Numbers) -> None:
    for k in range(0, count, 2):
        first, second = normal_pair(next_word(stream))
        out[k] = first * deviations[k]
        if k + 1 < count:
            out[k + 1] = second * deviations[k + 1]


@Kernel
def uniform(stream: Streams, out: Rows, count: int, deviations: Numbers) -> None:
    for k in range(count):
        out[k] = _centred(next_word(stream)) * (_ROOT_3 * deviations[k])


@Kernel
def sign(stream: Streams, out: Rows, count: int, deviations: Numbers) -> None:
    for k in range(count):
        out[k] = lanes.choose(_centred(next_word(stream)), 0.0, -deviations[k], deviations[k])


@Kernel
def finite(stream: Streams, out: Rows, count: int, table: Numbers) -> None:
    """A row of a table, by Walker's alias method.

    The table holds its number of rows; then, for each, the chance of keeping it, the row to take
    otherwise, and its `count` values.
    """
    place = fma(_centred(next_word(stream)), 0.5, 0.5) * table[0]
    row = convert(place, np.int32)
    whole, start = convert(row, np.float64), row * (count + 2)
    keep, other = lanes.look_up(start, table, 1), lanes.look_up(start, table, 2)
    start = convert(lanes.choose(place - whole, keep, whole, other), np.int32) * (count + 2)
    for k in range(count):
        out[k] = lanes.look_up(start, table, 3 + k)


@Kernel
def in_order(stream: Streams, out: Rows, count: int, table: Numbers) -> None:
    """The next row of such a table. The stream's counter, which starts at 1, keeps the place."""
    start = (convert(stream[3], np.int32) - 1) * (count + 2)
    stream[3] = stream[3] + 1
    for k in range(count):
        out[k] = lanes.look_up(start, table, 3 + k)


@inline
def draw(stream: Streams, plan: lanes.Integers, out: Rows) -> None:
    """Follow a plan: for each part a generator, its row count and its table; then a zero."""
    k = 0
    while plan[k]:
        lanes.call(plan[k], stream, out, plan[k + 1], plan[k + 2])
        out = lanes.after(out, plan[k + 1])
        k += 3


@Kernel
def draw_ahead(stream: Streams, plan: lanes.Integers, out: Rows, width: int, steps: int) -> None:
    """The draws of one group's next steps, for updates that are not kernels."""
    for step in range(steps):
        draw(stream, plan, lanes.after(out, step * width))
