"""Regularised logistic regression on data."""

from typing import Any

import numpy as np

from sgaproof.errors import InputError
from sgaproof.numeric.engine import exact, inputs
from sgaproof.numeric.engine.inputs import Array
from sgaproof.numeric.engine.laws import Finite
from sgaproof.numeric.engine.model import extreme_directions
from sgaproof.numeric.models.rows import OnRows


class LogisticRecursion(OnRows):
    """Gradient descent on one row at a time. `sgaproof.Logistic` extends it."""

    kernel = "logistic"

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
        self.state = np.zeros(size) if start is None else inputs.vector("start", start, size)
        self.centre = self.w_o = self._minimiser()
        self.kernel_constants = np.append(self.w_o, self.rho)

    def _gradient_and_hessian(self, w: Array) -> tuple[Array, Array]:
        x, weights = self.laws[0].atoms(0)
        miss = np.exp(-np.logaddexp(0, x @ w))
        hessian = self.rho * np.eye(len(w)) + (x.T * (weights * miss * (1 - miss))) @ x
        return self.rho * w - (weights * miss) @ x, hessian

    def _minimiser(self) -> Array:
        x, weights = self.laws[0].atoms(0)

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

    def statistics(self) -> tuple[float, float, float]:
        """The largest eigenvalue of `E h h^T`, and the means of `|h|^2` and `|h|^4`."""
        x, weights = self.laws[0].atoms(0)
        norms, largest = (x**2).sum(axis=1), np.linalg.eigvalsh((x.T * weights) @ x)[-1]
        return largest, weights @ norms, weights @ norms**2

    def directions(self) -> list[Array]:
        return extreme_directions(*np.linalg.eigh(self._gradient_and_hessian(self.w_o)[1]))

    def reach(self, mu: Array) -> Array:
        # The error moves by -mu rho (error + w_o), and by at most mu |h|.
        push = np.linalg.norm(self.laws[0].values, axis=1).max() + self.rho * np.linalg.norm(
            self.w_o
        )
        return exact.unroll(
            abs(1 - mu * self.rho), mu * push, self.squared_error(self.state) ** 0.5
        )


LABELS = "labels must be 0 and 1, or -1 and +1"


def first_wrong_label(labels: Array) -> int | None:
    """The place of the first label that fits neither coding, given those before it."""
    negative = labels[labels != 1][:1]
    allowed = [1, *negative[np.isin(negative, (0, -1))]]
    wrong = np.flatnonzero(~np.isin(labels, allowed))
    return int(wrong[0]) if len(wrong) else None
