"""A quadratic cost with a chosen gradient noise."""

from typing import Any

import numpy as np

from sgaproof.numeric.engine import exact, inputs
from sgaproof.numeric.engine.inputs import Array
from sgaproof.numeric.engine.laws import Finite, Signs, centred_noise, noise_moments
from sgaproof.numeric.engine.model import Model, extreme_directions


class QuadraticRecursion(Model):
    """The state is the error, along the eigenvectors of H. `sgaproof.Quadratic` extends it."""

    affine, kernel = True, "quadratic"

    def __init__(
        self,
        H: Any,
        w_o: Any,
        sigma_s: float | None = None,
        *,
        noise: str | Finite = "sign",
        beta: float = 0.0,
        start: Any = None,
    ) -> None:
        self.w_o = inputs.vector("w_o", w_o)
        size = len(self.w_o)
        self.eigenvalues, vectors = inputs.spectrum("H", H, size)
        w = 0 if start is None else inputs.vector("start", start, size)
        self.state, self.centre = vectors.T @ (self.w_o - w), np.zeros(size)
        self.beta = inputs.moderate("beta", beta)
        law = centred_noise(noise, "sigma_s", sigma_s, size)
        if isinstance(law, Finite):
            law = Finite(law.values @ vectors, law.probabilities)
        self.laws = law, Signs(1, self.beta)
        self.kernel_constants = self.eigenvalues
        self.name = f"quadratic cost, M = {size}"

    def statistics(self) -> tuple[float, float]:
        """The means of `|n|^2` and `|n|^4`, for the additive noise n."""
        variances, fourth, _ = noise_moments(self.laws[0])
        return variances.sum(), fourth

    def directions(self) -> list[Array]:
        return extreme_directions(self.eigenvalues, np.eye(len(self.state)))

    def gains(self, draws: Array) -> Array:
        curvature = (self.eigenvalues - draws[:, -1:])[:, :, None] * np.eye(len(self.state))
        return np.concatenate([curvature, -draws[:, :-1, None]], axis=2)

    def recursion(self, order: int) -> exact.Recursion | None:
        if order != 2:
            return super().recursion(order)
        a = self.eigenvalues
        return exact.Modes(a, a**2 + self.beta**2, 0 * a, noise_moments(self.laws[0])[0])

    def reach(self, mu: Array) -> Array:
        ends = np.outer(
            mu, [self.eigenvalues.min() - self.beta, self.eigenvalues.max() + self.beta]
        )
        peak = noise_moments(self.laws[0])[2]
        return exact.unroll(abs(1 - ends).max(axis=1), mu * peak, float(np.linalg.norm(self.state)))
