"""Stochastic approximation of a fixed point: theta <- theta + alpha (F theta - theta)."""

from functools import cached_property
from typing import Any, Self

import numpy as np

from sgaproof.errors import InputError, LimitError
from sgaproof.numeric.engine import inputs
from sgaproof.numeric.engine.inputs import Array
from sgaproof.numeric.engine.laws import Finite, centred_noise, noise_moments
from sgaproof.numeric.engine.model import Model

MAX_PAIRS = 1_000


class Approximation(Model):
    """The state is theta. Subclasses give the mean of F, and the sampling error about it."""

    fixed_point: Array

    def mean_image(self, error: Array) -> Array:
        """E F theta, with both theta and its image taken from the fixed point."""
        raise NotImplementedError

    def flow(self, times: Any) -> Array:
        """The errors at increasing times, under the limit equation theta' = E F theta - theta."""
        from scipy.integrate import odeint

        def velocity(error: Array, _: float) -> Array:
            return np.asarray(self.mean_image(error) - error)

        error = self.state - self.fixed_point
        tolerances = {"rtol": 1e-11, "atol": 1e-13 * (abs(error).max() or 1), "mxstep": 10**6}
        return np.asarray(odeint(velocity, error, [0, *times], **tolerances)[1:])

    def measured_from(self, point: Array) -> Self:
        """The same recursion, with its error taken from `point` instead of the fixed point."""
        other = self.started_at(self.state)
        other.centre, other._recursions = point, {}
        other.kernel_constants = np.append(point, self.kernel_constants[len(point) :])
        return other


class FixedPointRecursion(Approximation):
    """`F theta = A theta + b + n`, with centred noise n. `sgaproof.FixedPoint` extends it."""

    affine, kernel = True, "affine"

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
        self.state = np.zeros(size) if start is None else inputs.vector("start", start, size)
        self.laws = (centred_noise(noise, "sigma", sigma, size),)
        self.kernel_constants = np.concatenate([self.centre, self.b, self.A.ravel()])
        self.scratch, self.name = size, f"affine fixed point, M = {size}"

    def mean_image(self, error: Array) -> Array:
        return np.asarray(self.A @ error)

    @cached_property
    def constants(self) -> dict[str, float]:
        power = float(noise_moments(self.laws[0])[0].sum())
        return {"gamma": float(np.linalg.norm(self.A, 2)), "A": power, "B": 0.0}

    def directions(self) -> list[Array]:
        return list(np.linalg.eigh(self.A + self.A.T)[1].T[[0, -1]])

    def gains(self, draws: Array) -> Array:
        drift = np.eye(len(self.b)) - self.A
        offset = drift @ (self.centre - self.fixed_point) - draws
        return np.dstack([np.broadcast_to(drift, (len(draws), *drift.shape)), offset])


class BellmanRecursion(Approximation):
    """Q-learning with one sampled successor for each pair. `sgaproof.Bellman` extends it."""

    kernel = "bellman"

    def __init__(self, transitions: Any, rewards: Any, discount: float, *, start: Any = None):
        moves, rewards = inputs.array("transitions", transitions), inputs.array("rewards", rewards)
        if moves.ndim not in (2, 3) or moves.shape != (*rewards.shape, len(moves)):
            raise InputError(
                "transitions must have the shape (states, actions, states) and rewards "
                f"(states, actions), or both without actions; not {moves.shape} and {rewards.shape}"
            )
        if rewards.size > MAX_PAIRS:
            raise LimitError(
                f"{rewards.size:,} pairs of state and action; the limit is {MAX_PAIRS:,}"
            )
        for place in np.argwhere((abs(moves.sum(axis=-1) - 1) > 1e-9) | (moves.min(axis=-1) < 0)):
            raise InputError(f"transitions{place.tolist()} must be nonnegative, and add up to 1")
        self.discount = inputs.nonnegative("discount", discount)
        if self.discount >= 1:
            raise InputError(f"discount must be below 1, not {discount}")
        states, size = len(moves), rewards.size
        self.moves, self.rewards, self.actions = (
            moves.reshape(size, -1),
            rewards.ravel(),
            size // states,
        )
        self.centre = self.fixed_point = self._solve()
        self.state = np.zeros(size)
        if start is not None:
            self.state = inputs.vector("start", inputs.array("start", start).ravel(), size)
        self.laws = [Finite(np.arange(states), row) for row in self.moves]
        self.kernel_constants = np.r_[self.centre, self.rewards, self.discount, self.actions]
        self.scratch = 2 * size
        self.name = f"Bellman operator, {states} states" + f", {self.actions} actions" * (
            size > states
        )

    def _values(self, q: Array) -> Array:
        return np.asarray(q.reshape(-1, self.actions).max(axis=1))

    def mean_image(self, error: Array) -> Array:
        gaps = self.fixed_point - self._values(self.fixed_point).repeat(self.actions)
        return np.asarray(self.discount * (self.moves @ self._values(gaps + error)))

    def _solve(self) -> Array:
        """Policy iteration, until a policy comes round again."""
        q, seen = self.rewards, set()
        firsts = np.arange(0, len(q), self.actions)
        while (pairs := firsts + q.reshape(-1, self.actions).argmax(axis=1)).tobytes() not in seen:
            seen.add(pairs.tobytes())
            system = np.eye(len(pairs)) - self.discount * self.moves[pairs]
            q = self.rewards + self.discount * self.moves @ np.linalg.solve(
                system, self.rewards[pairs]
            )
        return np.asarray(q)

    def statistics(self) -> tuple[float, float, float]:
        """A bound on the Euclidean modulus, and the noise powers of the error and fixed point."""
        # The noise power is discount^2 V' C V, and taking maxima does not lengthen a difference.
        moves, values = self.moves, self._values(self.fixed_point)
        covariance = self.discount**2 * (np.diag(moves.sum(axis=0)) - moves.T @ moves)
        slope, floor = np.linalg.eigvalsh(covariance)[-1], values @ covariance @ values
        return self.discount * float(np.linalg.norm(moves, 2)), max(slope, 0), max(floor, 0)

    @property
    def affine(self) -> bool:  # type: ignore[override]
        return bool(self.actions == 1)

    def gains(self, draws: Array) -> Array:
        axes = np.eye(len(self.rewards))
        drift = axes - self.discount * axes[draws.astype(int)]
        return np.dstack([drift, drift @ self.centre - self.rewards])
