"""A simulation, cut into blocks of runs that workers can take in any order.

A block's result depends on the job and the block's number alone. A variant is one of the job's
step-size schedules; the variants share their draws.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from sgaproof.numeric.engine.compiled import LANES
from sgaproof.numeric.engine.model import QUADRATIC, Model
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.laws import Finite, Law

Strides = Iterator[tuple[int, Array]]
BLOCK_WORK = 500_000  # steps times draws in a block's lanes: a few milliseconds
AHEAD = 1_024  # rows that are drawn ahead for a user's function


def aligned(*shape: int) -> Array:
    """Zeros with a last axis of LANES, starting on a cache line."""
    size = LANES * int(np.prod(shape))
    memory = np.zeros(size + 8)
    skip = -memory.ctypes.data % 64 // 8
    return memory[skip : skip + size].reshape(*shape, LANES)


def streams(seed: int, groups: range) -> Array:
    """SFC64 states, by group, word (a, b, c, counter) and lane. Each run has its own."""
    source = np.random.PCG64DXSM(seed).advance(groups.start * 3 * LANES)
    states = aligned(len(groups), 4).view(np.uint64)
    states[:, :3] = source.random_raw((len(groups), 3, LANES))
    states[:, 3] = 1
    return states


class Draws:
    """A step's draws as the compiled loops read them; it keeps alive the tables it points to."""

    def __init__(self, laws: Sequence[Law]) -> None:
        from sgaproof.numeric.engine.compiled import generators

        self.width, self._tables, words = sum(law.size for law in laws), [], []
        # Neighbours of one family are drawn together, since normals come in pairs.
        for _, run in groupby(laws, lambda law: object() if isinstance(law, Finite) else type(law)):
            parts = list(run)
            table = np.concatenate([law._table for law in parts]) if parts[1:] else parts[0]._table
            self._tables.append(table := np.ascontiguousarray(table))
            generator = getattr(generators, parts[0].generator)
            words += [generator.address, sum(law.size for law in parts), table.ctypes.data]
        self.words = np.array([*words, 0], dtype=np.int64)

    def fill(self, stream: Array, out: Array) -> Array:
        """Put a group's next draws in `out`, by step, entry and run."""
        from sgaproof.numeric.engine.compiled import generators

        generators.draw_ahead(stream, self.words, out, self.width, len(out))
        return out


def first_draws(laws: Sequence[Law], steps: int) -> Array:
    """What the first LANES runs draw under the seed 0, by run, step and entry."""
    source = Draws(laws)
    return source.fill(streams(0, range(1))[0], aligned(steps, source.width)).transpose(2, 0, 1)


class Block(NamedTuple):
    # By step and variant: the sums of the squared error's powers 1, 2 and 4; and for a quadratic
    # cost, those of the excess risk and of its square.
    sums: Array
    marked: Array  # by marked step, variant and run: the squared errors


class Job:
    """`mu` is indexed by step and variant. `marks` are the steps whose squared errors are kept."""

    def __init__(self, model: Model, mu: Array, runs: int, seed: int, marks: tuple[int, ...] = ()):
        self.model, self.runs, self.seed, self.marks = model, runs, seed, marks
        self.mu = np.ascontiguousarray(mu, dtype=float)
        work = len(mu) * (model._width + 2) * (1 if model.kernel else 8)
        self.block_runs = LANES * min(max(BLOCK_WORK // work, 1), 128)
        self.block_runs = LANES if model.held else self.block_runs  # each group has its own rows
        self.blocks = -(-runs // self.block_runs)
        self.columns = 5 if model.cost_kernel == QUADRATIC and not model.is_excess else 3
        self.block_bytes = 8 * (self.columns * mu.size + len(marks) * len(mu.T) * self.block_runs)

    def run(self, numbers: range) -> list[Block]:
        source = Draws(self.model.laws)
        blocks = []
        for first in (number * self.block_runs for number in numbers):
            runs = min(self.block_runs, self.runs - first)
            states = streams(self.seed, range(first // LANES, -(-(first + runs) // LANES)))
            if self.model.kernel:
                blocks.append(self._by_kernel(source, states, runs, first))
            else:
                blocks.append(self._by_function(source, states, runs))
        return blocks

    def _by_kernel(self, source: Draws, states: Array, runs: int, first: int) -> Block:
        from sgaproof.numeric.engine.compiled import costs, updates

        model, (steps, variants) = self.model, self.mu.shape
        size, height = model.state.size, model.state.size + model.scratch
        sums, marks = np.zeros((steps, variants, self.columns)), len(self.marks)
        cost = getattr(costs, model.cost_kernel).address if model.is_excess else 0
        held = model._rows_to_hold(np.random.default_rng([self.seed, first])) if model.held else 0
        marked = aligned(len(states), marks, variants)
        constants = np.append(model.centre, model.kernel_constants)
        updates.advance(
            *(states, source.words, aligned(source.width), getattr(updates, model.kernel).address),
            *(cost, held, model.held),
            *(size, height, model.state.copy(), constants, aligned(variants, height)),
            *(self.mu, steps, variants, runs, np.arange(LANES, dtype=float)),
            *(sums, self.columns, np.array([*self.marks, -1], dtype=np.int64), marked),
        )
        by_run = marked.transpose(1, 2, 0, 3).reshape(marks, variants, len(states) * LANES)
        return Block(sums, by_run[:, :, :runs])

    def _by_function(self, source: Draws, states: Array, runs: int) -> Block:
        steps, variants = self.mu.shape
        sums, marked = np.zeros((steps, variants, 3)), np.zeros((len(self.marks), variants, runs))
        marks = np.array(self.marks, dtype=int)
        for first, stream in zip(range(0, runs, LANES), states, strict=True):
            moving = self._at_the_start(variants, min(LANES, runs - first))
            for now, squared in self._follow(source, stream, moving, self.mu):
                with np.errstate(all="ignore"):
                    powers = [squared, fourth := squared**2, fourth**2]
                    sums[now : now + len(squared)] += np.stack([p.sum(axis=2) for p in powers], 2)
                if self.marks:
                    here = slice(*np.searchsorted(marks, [now, now + len(squared)]))
                    marked[here, :, first : first + LANES] = squared[marks[here] - now]
        return Block(sums, marked)

    def _at_the_start(self, variants: int, runs: int) -> Array:
        return np.broadcast_to(self.model.state, (variants, runs, *self.model.state.shape)).copy()

    def _follow(self, source: Draws, stream: Array, moving: Array, mu: Array) -> Strides:
        """Advance one group of runs in strides, and yield each stride's first step and errors."""
        stride = min(max(AHEAD // source.width, 16), len(self.mu))
        ahead = aligned(stride, source.width)
        for now in range(0, len(mu), stride):
            sizes = mu[now : now + stride]
            yield now, self.model._advance(moving, source.fill(stream, ahead[: len(sizes)]), sizes)

    def fault(self, number: int, variant: int, step: int) -> str:
        """Repeat a block up to the index of a step that fails, and name the operation that does."""
        if self.model.kernel:
            return ""  # a built-in step divides by nothing that can vanish
        source, begin = Draws(self.model.laws), number * self.block_runs
        for first in range(begin, min(begin + self.block_runs, self.runs), LANES):
            (stream,) = streams(self.seed, range(first // LANES, first // LANES + 1))
            moving = self._at_the_start(1, min(LANES, self.runs - first))
            deque(self._follow(source, stream, moving, self.mu[:step, [variant]]), maxlen=0)
            (draws,) = source.fill(stream, aligned(1, self.model._width))
            for state, x in zip(moving[0], draws.T, strict=False):
                if (fault := self.model._fault(state, x, self.mu[step, variant])) is not None:
                    return fault
        return ""
