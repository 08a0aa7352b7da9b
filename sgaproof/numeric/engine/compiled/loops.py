"""The loops that every model shares. They reach generators and updates by their addresses."""

from numba.core import types

from sgaproof.numeric.engine.compiled.kernels import inline, kernel
from sgaproof.numeric.engine.compiled.lanes import (
    ROWS,
    STREAMS,
    Numbers,
    Rows,
    after,
    call,
    choose,
    total,
)
from sgaproof.numeric.engine.streams import LANES

_INT, _INTS, _REALS = types.int64, types.CPointer(types.int64), types.CPointer(types.float64)


@inline
def _draw(stream: Rows, plan: Numbers, out: Rows) -> None:
    """Follow a plan: for each part a generator, its row count and its table; then a zero."""
    k = 0
    while plan[k]:
        call(plan[k], stream, out, plan[k + 1], plan[k + 2])
        out = after(out, plan[k + 1])
        k += 3


@kernel(types.void(STREAMS, _INTS, ROWS, _INT, _INT))
def draw_ahead(stream: Rows, plan: Numbers, out: Rows, width: int, steps: int) -> None:
    """The draws of one group's next steps, for updates that are not kernels."""
    for step in range(steps):
        _draw(stream, plan, after(out, step * width))


@kernel(
    types.void(
        *(STREAMS, _INTS, ROWS),
        *(_INT, _INT, _INT, _REALS, _INT, ROWS),
        *(_REALS, _INT, _INT, _INT, ROWS),
        *(_REALS, _INTS, ROWS),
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
            _draw(after(streams, 4 * group), plan, draws)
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
