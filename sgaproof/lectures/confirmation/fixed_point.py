"""Stochastic approximation of a fixed point: theta <- theta + alpha (F theta - theta)."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from sgaproof import Finite, InputError
from sgaproof.lectures.confirmation.constants import split
from sgaproof.numeric import Array, Model, Results, Schedule, inputs, laws

MAX_PAIRS = 1_000


class _Approximation(Model):
    """A model that brings the results of the second lecture. Its state is theta."""

    _mean_image: Callable[[Array], Array]  # E F theta; both are taken from the fixed point

    def _results(self, schedule: Schedule = 1.0, steps: int = 1) -> Results:
        from sgaproof.lectures.confirmation.approximation import ApproximationLecture

        return ApproximationLecture(self, schedule, steps, self._mean_image)


class FixedPoint(_Approximation):
    """The recursion `theta <- theta + alpha (A theta + b + n - theta)`, from `start` or from zero.

    The centred noise n has the power `sigma^2` and the law `noise`, as for `Quadratic`. The bounds
    apply if `A` contracts the Euclidean norm.

    >>> sga.FixedPoint(A=[[0.5, 0], [0.25, 0]], b=[1, 1]).fixed_point
    array([2. , 1.5])
    """

    kernel, degrees = "affine", (1,)
    laws: tuple[laws.Noise]

    def __init__(
        self,
        A: Any,
        b: Any,
        sigma: float | None = None,
        *,
        noise: str | Finite = "gaussian",
        start: Any = None,
    ) -> None:
        self.b = inputs.vector("b", b)
        size, A = inputs.dimension(len(self.b)), inputs.array("A", A)
        if A.shape not in ((), (size,), (size, size)):
            raise InputError(f"A has shape {A.shape}, but b has {size} entries")
        self.A = A if A.ndim == 2 else np.eye(size) * A
        if np.linalg.cond(np.eye(size) - self.A) * inputs.SINGULAR > 1:
            raise InputError("I - A is singular, so there is no single fixed point")
        self.centre = self.fixed_point = np.linalg.solve(np.eye(size) - self.A, self.b)
        self.state = inputs.start(start, size)
        self.laws = (laws.centred_noise(noise, "sigma", sigma, size),)
        self.kernel_constants = np.append(self.b, self.A)
        self.scratch, self.name = size, f"affine fixed point, M = {size}"

    def _mean_image(self, error: Array) -> Array:
        return np.asarray(self.A @ error)

    @cached_property
    def constants(self) -> dict[str, float]:
        """The Euclidean modulus `gamma`, and `A` and `B` in the bound on the noise's power."""
        power = float(laws.noise_moments(self.laws[0])[0].sum())
        return {"gamma": float(np.linalg.norm(self.A, 2)), "A": power, "B": 0.0}

    def _directions(self) -> list[Array]:
        return list(np.linalg.eigh(self.A + self.A.T)[1].T[[0, -1]])

    def _gains(self, draws: Array) -> Array:
        drift = np.eye(len(self.b)) - self.A
        offset = drift @ (self.centre - self.fixed_point) - draws
        return np.dstack([np.broadcast_to(drift, (len(draws), *drift.shape)), offset])


class Bellman(_Approximation):
    """Q-learning, which moves each `q(s, a)` towards `rewards[s][a] + discount max q(t, .)`.

    It draws t with the chance `transitions[s][a][t]`, and begins at `start` or at zero. Without the
    axis of actions it evaluates a policy. The bounds need a contraction in the Euclidean norm,
    which a Bellman operator need not be.

    >>> sga.Bellman([[0.5, 0.5], [0.5, 0.5]], rewards=[1, 0], discount=0.5).fixed_point
    array([1.5, 0.5])
    """

    kernel = "bellman"

    def __init__(self, transitions: Any, rewards: Any, discount: float, *, start: Any = None):
        moves, rewards = inputs.array("transitions", transitions), inputs.array("rewards", rewards)
        if moves.ndim not in (2, 3) or moves.shape != (*rewards.shape, len(moves)):
            raise InputError(
                "transitions must have the shape (states, actions, states) and rewards "
                f"(states, actions), or both without actions; not {moves.shape} and {rewards.shape}"
            )
        inputs.limited("{} pairs of state and action", rewards.size, MAX_PAIRS)
        for place in np.argwhere((abs(moves.sum(axis=-1) - 1) > 1e-9) | (moves.min(axis=-1) < 0)):
            raise InputError(f"transitions{place.tolist()} must be nonnegative, and add up to 1")
        self.discount = inputs.nonnegative("discount", discount)
        if self.discount >= 1:
            raise InputError(f"discount must be below 1, not {discount}")
        states, size = len(moves), rewards.size
        self.moves, self.rewards = moves.reshape(size, -1), rewards.ravel()
        self.actions, self.scratch = size // states, 2 * size
        self.centre = self.fixed_point = self._solve()
        flat = None if start is None else inputs.array("start", start).ravel()
        self.state = inputs.start(flat, size)
        self.laws = [Finite(np.arange(states), row) for row in self.moves]
        self.degrees = [1] * size if self.actions == 1 else []  # a maximum is not affine
        self.kernel_constants = np.r_[self.rewards, self.discount, self.actions]
        actions = f", {self.actions} actions" if self.actions > 1 else ""
        self.name = f"Bellman operator, {states} states{actions}"

    def _values(self, q: Array) -> Array:
        return np.asarray(q.reshape(-1, self.actions).max(axis=1))

    def _mean_image(self, error: Array) -> Array:
        gaps = self.fixed_point - self._values(self.fixed_point).repeat(self.actions)
        return np.asarray(self.discount * (self.moves @ self._values(gaps + error)))

    def _solve(self) -> Array:
        """Policy iteration, until a policy comes round again."""
        q, seen = self.rewards, set()
        firsts = np.arange(0, len(q), self.actions)
        while (pairs := firsts + q.reshape(-1, self.actions).argmax(axis=1)).tobytes() not in seen:
            seen.add(pairs.tobytes())
            system = np.eye(len(pairs)) - self.discount * self.moves[pairs]
            values = np.linalg.solve(system, self.rewards[pairs])
            q = self.rewards + self.discount * self.moves @ values
        return np.asarray(q)

    @cached_property
    def constants(self) -> dict[str, float]:
        """A bound `gamma` on the Euclidean modulus, and `A` and `B` in that on the noise."""
        # The noise power is discount^2 V' C V, and taking maxima does not lengthen a difference.
        moves, values = self.moves, self._values(self.fixed_point)
        covariance = self.discount**2 * (np.diag(moves.sum(axis=0)) - moves.T @ moves)
        slope, floor = np.linalg.eigvalsh(covariance)[-1], values @ covariance @ values
        B, A = map(float, split(2, max(slope, 0), max(floor, 0)))
        return {"gamma": self.discount * float(np.linalg.norm(moves, 2)), "A": A, "B": B}

    def _gains(self, draws: Array) -> Array:
        axes = np.eye(len(self.rewards))
        drift = axes - self.discount * axes[draws.astype(int)]
        return np.dstack([drift, drift @ self.centre - self.rewards])
