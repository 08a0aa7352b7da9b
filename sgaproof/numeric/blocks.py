"""A job, cut into blocks of runs. A block's result depends on the job and its number alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from sgaproof.numeric.inputs import Array
from sgaproof.numeric.laws import Finite, Law
from sgaproof.numeric.models.base import Model
from sgaproof.numeric.models.custom import Update
from sgaproof.numeric.streams import LANES, aligned, streams

BLOCK_WORK = 500_000  # steps times draws in a block's lanes: a few milliseconds
AHEAD = 1_024  # rows that are drawn ahead for a user's function


@dataclass(frozen=True)
class Block:
    sums: Array  # by step and variant: the sums of the squared error's powers 1, 2 and 4
    marked: Array  # by marked step, variant and run: the squared errors


@dataclass(frozen=True)
class Job:
    model: Model
    mu: Array  # by step and variant
    runs: int
    seed: int
    marks: tuple[int, ...] = ()  # increasing indices of the steps whose squared errors are wanted

    @property
    def block_runs(self) -> int:
        work = len(self.mu) * (self.model.width + 2) * (8 if isinstance(self.model, Update) else 1)
        return LANES * min(max(BLOCK_WORK // work, 1), 128)

    @property
    def blocks(self) -> int:
        return -(-self.runs // self.block_runs)

    @property
    def block_bytes(self) -> int:
        return 8 * (3 * self.mu.size + len(self.marks) * len(self.mu.T) * self.block_runs)

    def run(self, numbers: range) -> list[Block]:
        plan = Plan(self.model.laws)
        advance = self._by_function if isinstance(self.model, Update) else self._by_kernel
        blocks = []
        for first in (number * self.block_runs for number in numbers):
            runs = min(self.block_runs, self.runs - first)
            states = streams(self.seed, range(first // LANES, -(-(first + runs) // LANES)))
            blocks.append(advance(plan, states, runs))
        return blocks

    def _by_kernel(self, plan: "Plan", states: Array, runs: int) -> Block:
        from sgaproof.numeric.compiled import loops, updates

        model, (steps, variants) = self.model, self.mu.shape
        size, height = model.state.size, model.state.size + model.scratch
        sums, marked = (
            np.zeros((steps, variants, 3)),
            aligned(len(states), len(self.marks), variants),
        )
        loops.advance(
            *(states, plan.words, aligned(model.width)),
            *(getattr(updates, model.kernel).address, size, height, _plain(model.state)),
            *(_plain(model.kernel_constants), aligned(variants, height)),
            *(_plain(self.mu), steps, variants, runs, np.arange(LANES, dtype=float)),
            *(sums, np.array([*self.marks, -1], dtype=np.int64), marked),
        )
        by_run = marked.transpose(1, 2, 0, 3).reshape(
            len(self.marks), variants, len(states) * LANES
        )
        return Block(sums, by_run[:, :, :runs])

    def _by_function(self, plan: "Plan", states: Array, runs: int) -> Block:
        model, (steps, variants) = self.model, self.mu.shape
        assert isinstance(model, Update)
        sums, marked = np.zeros((steps, variants, 3)), np.zeros((len(self.marks), variants, runs))
        stride = min(max(AHEAD // model.width, 16), steps)
        ahead = aligned(stride, model.width)
        for first, stream in zip(range(0, runs, LANES), states, strict=True):
            live = min(LANES, runs - first)
            moving = np.broadcast_to(model.state, (variants, live, *model.state.shape)).copy()
            for now in range(0, steps, stride):
                mu = self.mu[now : now + stride]
                squared = model.advance(moving, plan.fill(stream, ahead[: len(mu)]), mu)
                with np.errstate(all="ignore"):
                    powers = [squared, fourth := squared**2, fourth**2]
                    sums[now : now + stride] += np.stack([p.sum(axis=2) for p in powers], axis=2)
                for k, mark in enumerate(self.marks):
                    if now <= mark < now + stride:
                        marked[k, :, first : first + live] = squared[mark - now]
        return Block(sums, marked)


class Plan:
    """A step's draws as the compiled loops read them; it keeps alive the tables it points to."""

    def __init__(self, laws: Sequence[Law]) -> None:
        from sgaproof.numeric.compiled import generators

        self.width, self._tables, words = sum(law.size for law in laws), [], []
        # Neighbours of one family are drawn together, since normals come in pairs.
        for _, run in groupby(laws, lambda law: object() if isinstance(law, Finite) else type(law)):
            parts = list(run)
            table = np.concatenate([law.table for law in parts]) if parts[1:] else parts[0].table
            self._tables.append(table := _plain(table))
            generator = getattr(generators, parts[0].generator)
            words += [generator.address, sum(law.size for law in parts), table.ctypes.data]
        self.words = np.array([*words, 0], dtype=np.int64)

    def fill(self, stream: Array, out: Array) -> Array:
        """Put a group's next draws in `out`, by step, entry and run."""
        from sgaproof.numeric.compiled import loops

        loops.draw_ahead(stream, self.words, out, self.width, len(out))
        return out


def first_draws(laws: Sequence[Law], steps: int) -> Array:
    """What the first LANES runs draw under the seed 0, by run, step and entry."""
    plan = Plan(laws)
    return plan.fill(streams(0, range(1))[0], aligned(steps, plan.width)).transpose(2, 0, 1)


def _plain(numbers: Array) -> Array:
    return np.ascontiguousarray(numbers, dtype=float)
