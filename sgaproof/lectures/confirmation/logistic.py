"""Logistic regression on rows of data, and its excess risk."""

import copy
from functools import cached_property
from typing import Any, Self

import numpy as np

from sgaproof import Finite, InputError
from sgaproof.lectures.confirmation.constants import at_the_target, named, noise_bound, value
from sgaproof.lectures.confirmation.descent import Descent, extreme_directions
from sgaproof.numeric import LANES, Array, Excess, OnRows, exact, inputs

LABELS = "labels must be 0 and 1, or -1 and +1"
RISK_WORK = 3 * 10**8  # operations on a group of runs that a sampled excess risk may take
MAX_HELD = 500_000  # numbers that one run of an ensemble may hold


class Logistic(OnRows, Descent):
    """Logistic regression (3.16), on the risk `rho |w|^2/2 + E log(1 + exp(-label h^T w))`.

    The rows h of `features` have `labels` 0 and 1, or -1 and +1. They are drawn independently, with
    any given `probabilities`, or taken once `in_order`. The first iterate is `start`, or zero.

    >>> sga.Logistic([[1.0], [-1.0], [0.5]], [1, 0, 0], rho=1).w_o.round(4)
    array([0.2106])
    """

    kernel, cost_kernel = "logistic", "logistic_cost"

    def __init__(
        self,
        features: Any,
        labels: Any,
        rho: float,
        *,
        probabilities: Any = None,
        start: Any = None,
        in_order: bool = False,
    ) -> None:
        h = inputs.rows("features", features)
        labels = inputs.vector("labels", labels, len(h))
        if (wrong := first_wrong_label(labels)) is not None:
            raise InputError(f"labels[{wrong}] is {labels[wrong]:g}; {LABELS}")
        self.rho = inputs.nonnegative("rho", rho, strictly=True)
        size = h.shape[1]
        self.name = f"logistic regression, M = {size}"
        law = Finite(h * np.where(labels > 0, 1, -1)[:, None], probabilities)
        self._take_rows(law, probabilities, in_order)
        self.state = inputs.start(start, size)
        self.centre = self.w_o = self._minimiser()
        self.kernel_constants, self.scratch = np.array([self.rho]), size

    def _excess(self) -> Excess:
        return LogisticExcess(self)

    def _gradient_and_hessian(self, w: Array) -> tuple[Array, Array]:
        x, weights = self.laws[0].values, self.laws[0].probabilities
        miss = np.exp(-np.logaddexp(0, x @ w))
        hessian = self.rho * np.eye(len(w)) + (x.T * (weights * miss * (1 - miss))) @ x
        return self.rho * w - (weights * miss) @ x, hessian

    def _minimiser(self) -> Array:
        x, weights = self.laws[0].values, self.laws[0].probabilities

        def risk(w: Array) -> float:
            return float(self.rho / 2 * w @ w + weights @ np.logaddexp(0, -(x @ w)))

        w = np.zeros(x.shape[1])
        for _ in range(500):
            gradient, hessian = self._gradient_and_hessian(w)
            try:
                move = np.linalg.solve(hessian, gradient)
            except np.linalg.LinAlgError:
                break
            now = risk(w)
            if abs(gradient @ move) <= 1e-20 * now:
                return np.asarray(w - move)
            while risk(w - move) > now * (1 + 1e-13):
                move = move / 2
            w = w - move
        raise InputError("the minimiser was not found; raise rho, or rescale the features")

    @cached_property
    def constants(self) -> dict[str, Any]:
        """The numbers and the matrices in the hypotheses, from means over the rows."""
        x, weights = self.laws[0].values, self.laws[0].probabilities
        norms, largest = (x**2).sum(axis=1), np.linalg.eigvalsh((x.T * weights) @ x)[-1]
        nu = value("3.14-nu", rho=self.rho, lambda_max_h=largest)
        delta = value("3.14-delta", rho=self.rho, lambda_max_h=largest)
        second = noise_bound("exA-variance", "trace", weights @ norms)
        fourth = noise_bound("exC-logistic", "m4_h", weights @ norms**2)
        # The slope of the logistic function is at most 1/4, and its curvature at most 1/sqrt(108).
        by_length, by_square = (
            np.linalg.eigvalsh((x.T * (weights * size)) @ x)[-1] for size in (norms**0.5, norms)
        )
        noise = self.rho * self.w_o - np.exp(-np.logaddexp(0, x @ self.w_o))[:, None] * x
        matrices = self._gradient_and_hessian(self.w_o)[1], (noise.T * weights) @ noise
        local = at_the_target(*matrices, by_length / 108**0.5, by_square / 16, correlated=True)
        return named(1, nu, delta, second, fourth) | local

    def _directions(self) -> list[Array]:
        return extreme_directions(*np.linalg.eigh(self._gradient_and_hessian(self.w_o)[1]))

    def _reach(self, mu: Array) -> Array:
        # The error moves by -mu rho (error + w_o), and by at most mu |h|.
        longest = np.linalg.norm(self.laws[0].values, axis=1).max()
        push = longest + self.rho * np.linalg.norm(self.w_o)
        return exact.unroll(abs(1 - mu * self.rho), mu * push, self.initial_error**0.5)


class LogisticExcess(Excess):
    """The risk is a mean over all the rows, and so costs as much as that many steps.

    Where that is too much, each run draws some rows once, and takes the mean over those. The
    estimate has no bias, and the spread of the runs includes its error.
    """

    model: Logistic
    laws: tuple[Finite]
    cumulative: Array  # the rows' probabilities, added up

    def _prepared(self, updates: int, runs: int = 1) -> Self:
        other, count, size = copy.copy(self), len(self.laws[0].probabilities), len(self.state)
        group_steps = updates // runs * -(-runs // LANES)
        sample = max(RISK_WORK // (group_steps * (size + 20)), 8 if self.length else 2)
        every, room = (
            (-(-count // LANES), count) if self.length else (count, MAX_HELD // (size + 4))
        )
        other.held_at_random = every > min(4 * sample, room)
        other.held = min(sample, room) if other.held_at_random else every
        other.cumulative = self.laws[0].probabilities.cumsum()
        return other

    def _rows_to_hold(self, source: np.random.Generator) -> Array:
        chances, shape = self.laws[0].probabilities, (self.held, LANES)
        if self.held_at_random:
            which = np.searchsorted(self.cumulative[:-1], source.random(shape), side="right")
            weights = np.full(shape, 1 / self.held)
        elif self.length:
            which = np.arange(self.held * LANES).reshape(shape)
            which, weights = which % len(chances), (which < len(chances)) * LANES / len(chances)
        else:
            which, weights = np.indices(shape)[0], np.broadcast_to(chances[:, None], shape)
        directions, *tangents = self._tangents(self.laws[0].values[which])
        others = np.stack([weights, *tangents], axis=1)
        return np.ascontiguousarray(np.hstack([directions.transpose(0, 2, 1), others]))

    def _tangents(self, x: Array) -> tuple[Array, ...]:
        """For each row: how w moves the argument of softplus, and that, its value and its slope.

        softplus(z) - softplus(-z) is linear, so z may be taken negative, where nothing cancels.
        """
        margins = x @ self.centre
        power = np.exp(z := -abs(margins))
        directions = x * np.where(margins < 0, 1, -1)[..., None]
        return directions, z, np.log1p(power), power / (1 + power)

    def _of_states(self, states: Array) -> Array:
        (law,), errors = self.model.laws, states - self.centre
        directions, *tangents = self._tangents(law.values)
        heights = self._costs().above_tangent(*tangents, errors @ directions.T)
        return np.asarray(
            self.model.rho / 2 * (errors**2).sum(axis=1) + heights @ law.probabilities
        )

    def _moments(self, sizes: Array, order: int) -> Array:
        if self.length:
            return super()._moments(sizes, order)
        paths = self.enumeration_room // len(self.laws[0].probabilities)
        moments = exact.enumerate_paths(self._step, self.state, self.laws, sizes, paths)
        return np.asarray(moments[order // 2 - 1])


def first_wrong_label(labels: Array) -> int | None:
    """The place of the first label that fits neither coding, given those before it."""
    negative = labels[labels != 1][:1]
    allowed = [1, *negative[np.isin(negative, (0, -1))]]
    wrong = np.flatnonzero(~np.isin(labels, allowed))
    return int(wrong[0]) if len(wrong) else None
