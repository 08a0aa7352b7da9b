"""Models that learn from the rows of a table: drawn independently, or taken as they stand."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np

from sgaproof.errors import InputError
from sgaproof.numeric import inputs
from sgaproof.numeric.engine.compiled import LANES
from sgaproof.numeric.engine.jobs import Job
from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.laws import Finite

PIECE = 2**18  # numbers in a piece of a table that is worked on at once


def delay_line(signal: Array, taps: int) -> Array:
    """The rows [x_i, x_(i-1), ..., x_(i-taps+1)], from where the line is full, as a view."""
    if inputs.dimension(taps) > len(signal):
        raise InputError(f"{taps:,} taps need at least as many rows, and there are {len(signal):,}")
    return np.lib.stride_tricks.sliding_window_view(signal, taps)[:, ::-1]


def pieces(blocks: Sequence[Array]) -> Iterator[tuple[slice, Array]]:
    """Some blocks of columns side by side, a few rows at a time, with the place of those rows."""
    width = sum(block.shape[1] for block in blocks)
    height = max(PIECE // width, 4 * width)
    for first in range(0, len(blocks[0]), height):
        place = slice(first, first + height)
        yield place, np.hstack([block[place] for block in blocks])


def one_pass(model: Model, sizes: Array, order: int) -> Array:
    """A power of the error along a pass in order; empty if that can only be sampled."""
    sizes = sizes[: model.length, None]
    if (model := model._prepared(len(sizes))).held_at_random or (model.held and order > 2):
        return np.zeros(0)
    runs = LANES if model.held else 1
    (block,) = Job(model, sizes, runs, seed=0).run(range(1))
    return np.nan_to_num(block.sums[:, 0, order // 2 - 1] / runs, nan=np.inf, posinf=np.inf)


class OnRows(Model):
    """Bounds as a rule assume independent rows, and those of a time series are not.

    So each such model says how it takes its rows, and can make one pass over them in file order.
    """

    laws: tuple[Finite]

    def _take_rows(self, law: Finite, probabilities: Any, in_order: bool) -> None:
        self._weighted = probabilities is not None
        if in_order and self._weighted:
            raise InputError("a pass in order takes each row once; leave the probabilities out")
        self._subject = f"{self.name}, on {len(law.values):,} rows"
        self._draw_from(law, in_order)

    def _draw_from(self, law: Finite, in_order: bool) -> None:
        self.laws = (law._drawn_by("in_order" if in_order else "finite"),)
        self.length = len(law.values) if in_order else None
        self.rows = "in file order" if in_order else "drawn independently"
        self.name = f"{self._subject} {self.rows}"

    def _other_order(self) -> Self | None:
        if self._weighted:
            return None
        other = copy.copy(self)
        other._draw_from(self.laws[0], in_order=not self.length)
        return other

    def _moments(self, sizes: Array, order: int) -> Array:
        return one_pass(self, sizes, order) if self.length else super()._moments(sizes, order)
