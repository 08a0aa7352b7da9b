"""Stochastic gradient descent, of which the first lecture speaks: a user's own, and a quadratic."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from sgaproof import Finite, InputError, Signs, Update
from sgaproof.lectures.confirmation.constants import at_the_target, named, split, turned_back
from sgaproof.numeric import (
    QUADRATIC,
    Array,
    Model,
    QuadraticExcess,
    Results,
    Schedule,
    exact,
    inputs,
    laws,
)

NUMBERS = ("nu", "delta", "beta", "sigma_s", "beta_4", "sigma_s4", "kappa_H", "kappa_s")
MATRICES = ("H_o", "R_s")


class Descent(Model):
    """A model that brings the results of the first lecture."""

    def _results(self, schedule: Schedule = 1.0, steps: int = 1) -> Results:
        from sgaproof.lectures.confirmation.gradient import GradientLecture

        return GradientLecture(self, schedule, steps)

    @cached_property
    def traces(self) -> dict[str, float]:
        """The traces in `msd` and `excess-risk`, by their text; none without H_o and R_s."""
        if not self.constants.keys() >= {*MATRICES}:
            return {}
        found = {
            f"trace({x})": np.trace(self.constants[x])
            for x in ("R_s", "R_u")
            if x in self.constants
        }
        return found | {"trace(H_o**-1*R_s)": self._noise_over_curvature()}

    def _noise_over_curvature(self) -> float:
        return float(np.trace(np.linalg.solve(*(self.constants[x] for x in MATRICES))))


class OnQuadratic(Descent):
    """The state is the error in the Hessian's eigenbasis, and `kernel_constants` its spectrum."""

    cost_kernel, scratch = QUADRATIC, 1
    _vectors: Array  # the eigenvectors
    _covariance: Array  # R_s in that basis, or its diagonal; any real parts come first

    def _at_the_target(self, slope: float, correlated: bool) -> dict[str, Any]:
        """For a complex model these are h times those of the recursion's real form, as nu is."""
        turn = self._vectors
        if self.h == 2:
            turn = np.block([[turn.real, -turn.imag], [turn.imag, turn.real]])
        H_o, R_s = (turned_back(matrix, turn) for matrix in (self._curvatures, self._covariance))
        return at_the_target(H_o, R_s, 0, self.h * slope, correlated)

    @property
    def _curvatures(self) -> Array:
        return np.tile(self.kernel_constants[:: self.h], self.h)

    def _noise_over_curvature(self) -> float:
        """In the eigenbasis, where a tiny eigenvalue keeps its digits."""
        powers = self._covariance if self._covariance.ndim == 1 else self._covariance.diagonal()
        return float((powers / self._curvatures).sum())

    def _excess(self) -> Model:
        return QuadraticExcess(self)


def extreme_directions(values: Array, vectors: Array) -> list[Array]:
    """The eigenvectors of the least and the largest eigenvalue."""
    return [vectors[:, k] for k in sorted({int(values.argmin()), int(values.argmax())})]


class Gradient(Update, Descent):
    """The recursion `w <- w - mu gradient(w, x)` of (3.5), with the minimiser `w_o`.

    `draws`, `start` and `cost` are as for `Update`. For complex w the `gradient` is with respect to
    the conjugate, as in (3.116). `confirm` takes the `constants` on your word: `nu`, `delta`,
    `beta` and `sigma_s`; for the fourth moment `beta_4` and `sigma_s4`; and for the first-order
    terms `H_o`, `R_s`, `kappa_H` and `kappa_s` as well.

    >>> own = sga.Gradient(lambda w, x: w + x, 0, sga.Signs(), nu=1, delta=1, beta=0, sigma_s=1)
    >>> sga.confirm(own, mu=0.1, runs=10, steps=5, labels=["3.37"])[0].status
    'confirmed'
    """

    descends = True

    def __init__(
        self,
        gradient: Callable[..., Any],
        w_o: Any,
        draws: laws.Law | Sequence[laws.Law],
        *,
        start: Any = None,
        cost: Callable[..., Any] | None = None,
        **constants: Any,
    ) -> None:
        for name in constants.keys() - (names := NUMBERS + MATRICES):
            raise InputError(f"{name} is not one of the constants {', '.join(names)}")
        self.w_o = np.atleast_1d(inputs.array("w_o", w_o, allow_complex=True))
        start = np.zeros(self.w_o.shape) if start is None else start
        super().__init__(gradient, start, draws, target=w_o, cost=cost)
        self.constants, size = {"h": self.h}, self.h * self.state.size
        for name, x in constants.items():
            stated = (
                inputs.nonnegative(name, x) if name in NUMBERS else inputs.matrix(name, x, size)
            )
            self.constants[name] = stated
        if "H_o" in constants:
            inputs.spectrum("H_o", constants["H_o"], size)


class Quadratic(OnQuadratic):
    """The recursion (3.5) on the cost `(w - w_o)^T H (w - w_o)/2`, from `start` or from zero.

    The gradient noise is `beta xi (w_o - w) + n`, for a fair sign xi. The eigenvectors of `H` share
    the power `sigma_s^2` of n equally; it is 1 by default. The law `noise` is "sign", "gaussian",
    "uniform", or a centred `Finite` law with its own power. A scalar H attains (3.37) and (3.47).

    >>> round(sga.Quadratic(H=1, w_o=1, sigma_s=1, beta=0.5).steady_state(0.1), 6)
    0.053333
    """

    kernel, degrees = "quadratic", (1, 1)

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
        self.state, self.centre = vectors.T @ (self.w_o - inputs.start(start, size)), np.zeros(size)
        self.beta = inputs.moderate("beta", beta)
        law = laws.centred_noise(noise, "sigma_s", sigma_s, size)
        if isinstance(law, Finite):
            law = Finite(law.values @ vectors, law.probabilities)
        self.laws = law, Signs(1, self.beta)
        with np.errstate(all="ignore"):
            self._variances, self._fourth, self._peak = laws.noise_moments(law)
            self._covariance = self._variances
            if isinstance(law, Finite):
                self._covariance = (law.values.T * law.probabilities) @ law.values
        self.kernel_constants, self._vectors = self.eigenvalues, vectors
        self.name = f"quadratic cost, M = {size}"

    @cached_property
    def constants(self) -> dict[str, Any]:
        """The numbers and the matrices in the hypotheses. The noise meets (3.32) with equality."""
        beta, curvatures, power = self.beta, self.eigenvalues, self._variances.sum()
        fourth = split(4, beta**4, self._fourth) if beta and power else (beta**4, self._fourth)
        local = self._at_the_target(beta**2, correlated=False)
        return named(1, curvatures.min(), curvatures.max(), (beta**2, power), fourth) | local

    def _directions(self) -> list[Array]:
        return extreme_directions(self.eigenvalues, np.eye(len(self.state)))

    def _gains(self, draws: Array) -> Array:
        curvature = (self.eigenvalues - draws[:, -1:])[:, :, None] * np.eye(len(self.state))
        return np.concatenate([curvature, -draws[:, :-1, None]], axis=2)

    def _modes(self) -> exact.Modes:
        a = self.eigenvalues
        return exact.Modes(a, a**2 + self.beta**2, 0 * a, self._variances)

    def _reach(self, mu: Array) -> Array:
        slopes = self.eigenvalues.min() - self.beta, self.eigenvalues.max() + self.beta
        rates = abs(1 - np.outer(mu, slopes)).max(axis=1)
        return exact.unroll(rates, mu * self._peak, float(np.linalg.norm(self.state)))
