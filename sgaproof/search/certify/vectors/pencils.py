"""The matrix inequality of the S-procedure at sample values of the parameters, in floats."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from sgaproof.search import budget
from sgaproof.search.algebra.ring import Ring
from sgaproof.search.algebra.samples import evaluate, values_of
from sgaproof.search.certify.vectors.lmi import Equation, Family
from sgaproof.search.solvers import sdp
from sgaproof.semantics.floating import Array

SHORTFALL = 1e-6  # a margin below minus this is a failure
LARGEST = 1e4  # of a multiplier, after scaling


class Solution(NamedTuple):
    margin: float  # the least eigenvalue, after scaling
    weights: Array  # of the scaled generators
    dual: Array

    @property
    def surely_falls_short(self) -> bool:
        return bool(self.margin < -1e-4 and np.abs(self.weights).max() < 100)

    @property
    def falls_short(self) -> bool:
        """Large weights mean a badly posed program, whose margin is less to be trusted."""
        return bool(self.margin < -SHORTFALL * np.abs(self.weights).max())


class Pencils:
    """At each point, one block diagonal matrix for each generator, scaled to entries near 1."""

    def __init__(self, ring: Ring, family: Family, points: Array) -> None:
        self.ring, self.points = ring, points
        self.sizes = [len(block) for block in family.blocks]
        starts = [0, *accumulate(self.sizes)]
        size, count = starts[-1], len(family.generators)
        cells = [
            (j, start + a, start + b, generator[slot])
            for j, generator in enumerate(family.generators)
            for start, block in zip(starts, family.blocks, strict=False)
            for a, row in enumerate(block)
            for b, slot in enumerate(row[: a + 1])
            if generator[slot]
        ]
        budget.charge(200 + points.shape[1] * count * size**2 // 100)
        matrices = np.zeros((points.shape[1], count, size, size))
        logs, design = np.zeros((len(cells), points.shape[1])), np.zeros((len(cells), count + size))
        for cell, (j, a, b, p) in enumerate(cells):
            values, sizes = evaluate(ring, p, points)
            matrices[:, j, a, b] = matrices[:, j, b, a] = values
            logs[cell] = np.log(np.abs(values) + 1e-6 * sizes + 1e-300)
            np.add.at(design[cell], [j, count + a, count + b], 1)
        scales = np.exp(-np.linalg.pinv(design) @ logs).T
        goal = evaluate(ring, family.multipliers[0], points)[0]
        scales[:, 0] *= np.sign(goal)
        self.goal_weights = goal * scales[:, 0]
        self.generator_scales, self.row_scales = scales[:, :count], scales[:, count:]
        matrices *= self.generator_scales[:, :, None, None]
        matrices *= self.row_scales[:, None, :, None] * self.row_scales[:, None, None, :]
        self.matrices = np.nan_to_num(matrices, posinf=0, neginf=0)

    def margins(self) -> Array:
        """Of the first generator alone, at every point."""
        if not self.sizes:
            return np.ones(len(self.matrices))
        values = np.linalg.eigvalsh(self.matrices[:, 0])
        return np.asarray(values[:, 0] / np.maximum(1, values[:, -1]))

    def residual(self, equation: Equation, solutions: dict[int, Solution]) -> float:
        """How far the solutions are from meeting an equation, between 0 and 1."""
        at = list(solutions)
        row = values_of(self.ring, equation, self.points[:, at]).T
        row *= self.generator_scales[at]
        values = (row * [solution.weights for solution in solutions.values()]).sum(axis=1)
        return float(np.max(np.abs(values) / (np.abs(row).sum(axis=1) + np.abs(values) + 1e-300)))

    def solve(self, point: int) -> Solution | None:
        """The weights with the largest margin; None if the solver could not tell."""
        return self._optimise(point, -np.eye(self.matrices.shape[1])[-1], -LARGEST)

    def range_of(self, multiplier: Equation, point: int) -> tuple[float, float] | None:
        """The least and the largest value of a multiplier, where the goal's is 1."""
        row = values_of(self.ring, multiplier, self.points[:, [point]])[:, 0]
        row *= self.generator_scales[point] / self.goal_weights[point]
        ends = []
        for sign in (1, -1):
            cost = np.append(row[1:], 0) * sign / (np.abs(row[1:]).max() or 1)
            if not (solution := self._optimise(point, cost, -1e-9)):
                return None
            value = float(row @ solution.weights)
            if np.abs(row * solution.weights)[1:].max() > np.abs(row[1:]).max() * LARGEST / 2:
                value = -sign * np.inf
            ends.append(0 if abs(value) < 1e-7 * np.abs(row).max() else value)
        return ends[0], ends[1]

    def _optimise(self, point: int, cost: Array, least_margin: float) -> Solution | None:
        """The unknowns are the weights after the first, and the margin."""
        count, size = self.matrices.shape[1:3]
        low, high = np.full(count, -LARGEST), np.full(count, LARGEST)
        low[-1], high[-1] = least_margin, 1
        matrices = np.concatenate([self.matrices[point], -np.eye(size)[None]])
        if not (found := sdp.minimise(cost, matrices, tuple(self.sizes), low, high)):
            return None
        (*weights, margin), dual = found
        return Solution(margin, np.array([1, *weights]), dual)

    def null_space(self, point: int, solution: Solution) -> Array:
        """Columns that span what every semidefinite member annihilates, to full precision."""
        matrices, weights = self.matrices[point], solution.weights.copy()
        values, vectors = np.linalg.eigh(solution.dual)
        slack = np.einsum("j,jab,ak,bk->k", weights, matrices, vectors, vectors)
        kept = values > np.abs(slack)
        null = vectors[:, kept] * np.sqrt(np.abs(values[kept]))
        for _ in range(8):  # Newton's method on the conditions of optimality
            budget.charge(200)
            images = matrices @ null
            flat = images[1:].reshape(len(images) - 1, null.size)
            errors = np.concatenate([np.tensordot(weights, images, 1).ravel(), flat @ null.ravel()])
            if np.abs(errors).max(initial=0) < 1e-14:
                break
            member = np.kron(np.tensordot(weights, matrices, 1), np.eye(null.shape[1]))
            jacobian = np.block([[flat.T, member], [np.zeros((len(flat),) * 2), 2 * flat]])
            step = np.linalg.lstsq(jacobian, errors, rcond=1e-7)[0]
            weights[1:] -= step[: len(flat)]
            null = null - step[len(flat) :].reshape(null.shape)
        return np.asarray(null * self.row_scales[point][:, None])
