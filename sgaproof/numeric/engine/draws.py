"""The random numbers of one step, laid out for the compiled generators."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from sgaproof.numeric.engine.inputs import Array
from sgaproof.numeric.engine.laws import Finite, Law
from sgaproof.numeric.engine.streams import aligned, streams


class Draws:
    """A step's draws as the compiled loops read them; it keeps alive the tables it points to."""

    def __init__(self, laws: Sequence[Law]) -> None:
        from sgaproof.numeric.engine.compiled import generators

        self.width, self._tables, words = sum(law.size for law in laws), [], []
        # Neighbours of one family are drawn together, since normals come in pairs.
        for _, run in groupby(laws, lambda law: object() if isinstance(law, Finite) else type(law)):
            parts = list(run)
            table = np.concatenate([law.table for law in parts]) if parts[1:] else parts[0].table
            self._tables.append(table := contiguous(table))
            generator = getattr(generators, parts[0].generator)
            words += [generator.address, sum(law.size for law in parts), table.ctypes.data]
        self.words = np.array([*words, 0], dtype=np.int64)

    def fill(self, stream: Array, out: Array) -> Array:
        """Put a group's next draws in `out`, by step, entry and run."""
        from sgaproof.numeric.engine.compiled import loops

        loops.draw_ahead(stream, self.words, out, self.width, len(out))
        return out


def first_draws(laws: Sequence[Law], steps: int) -> Array:
    """What the first LANES runs draw under the seed 0, by run, step and entry."""
    plan = Draws(laws)
    return plan.fill(streams(0, range(1))[0], aligned(steps, plan.width)).transpose(2, 0, 1)


def contiguous(numbers: Array) -> Array:
    return np.ascontiguousarray(numbers, dtype=float)
