"""Models that learn from the rows of a table: drawn independently, or taken as they stand."""

import copy
from typing import Any, Self

import numpy as np

from sgaproof.errors import InputError
from sgaproof.numeric.engine.jobs import Job
from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.laws import Finite, InOrder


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
        self._draw_from(InOrder(law.values) if in_order else law)

    def _draw_from(self, law: Finite) -> None:
        ordered = isinstance(law, InOrder)
        self.laws, self.length = (law,), len(law.values) if ordered else None
        self.rows = "in file order" if ordered else "drawn independently"
        self.name = f"{self._subject} {self.rows}"

    def _in_file_order(self) -> Self | None:
        if self.length or self._weighted:
            return None
        other = copy.copy(self)
        other._draw_from(InOrder(self.laws[0].values))
        return other

    def _moments(self, sizes: Array, order: int) -> Array:
        if not self.length:
            return super()._moments(sizes, order)
        (block,) = Job(self, sizes[: self.length, None], runs=1, seed=0).run(range(1))
        return np.nan_to_num(block.sums[:, 0, order // 2 - 1], nan=np.inf, posinf=np.inf)
