"""Models of stochastic gradient descent, of which the first lecture speaks. LMS has its own."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from sgaproof import Finite, InputError, Signs, Update
from sgaproof.lectures.confirmation.constants import named, noise_bound, split, value
from sgaproof.numeric import Array, Model, OnRows, Results, Schedule, exact, inputs, laws

LABELS = "labels must be 0 and 1, or -1 and +1"


class Descent(Model):
    """A model that brings the results of the first lecture."""

    def _results(self, schedule: Schedule = 1.0, steps: int = 1) -> Results:
        from sgaproof.lectures.confirmation.gradient import GradientLecture

        return GradientLecture(self, schedule, steps)


def extreme_directions(values: Array, vectors: Array) -> list[Array]:
    """The eigenvectors of the least and the largest eigenvalue."""
    return [vectors[:, k] for k in sorted({int(values.argmin()), int(values.argmax())})]


class Gradient(Update, Descent):
    """The recursion `w <- w - mu gradient(w, x)` of (3.5), with the minimiser `w_o`.

    `draws` and `start` are as for `Update`. For complex w the `gradient` is with respect to the
    conjugate, as in (3.116). `confirm` takes the `constants` on your word: `nu`, `delta`, `beta`
    and `sigma_s`, and for the fourth moment `beta_4` and `sigma_s4`.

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
        **constants: float,
    ) -> None:
        names = ("nu", "delta", "beta", "sigma_s", "beta_4", "sigma_s4")
        for name in constants.keys() - names:
            raise InputError(f"{name} is not one of the constants {', '.join(names)}")
        stated = {name: inputs.nonnegative(name, x) for name, x in constants.items()}
        self.w_o = np.atleast_1d(inputs.array("w_o", w_o, allow_complex=True))
        start = np.zeros(self.w_o.shape) if start is None else start
        super().__init__(gradient, start, draws, target=w_o)
        self.constants = {"h": self.h, **stated}


class Quadratic(Descent):
    """The recursion (3.5) on the cost `(w - w_o)^T H (w - w_o)/2`, from `start` or from zero.

    The gradient noise is `beta xi (w_o - w) + n`, for a fair sign xi. The eigenvectors of `H` share
    the power `sigma_s^2` of n equally; it is 1 by default. The law `noise` is "sign", "gaussian",
    "uniform", or a centred `Finite` law with its own power. A scalar H attains (3.37) and (3.47).

    >>> round(sga.Quadratic(H=1, w_o=1, sigma_s=1, beta=0.5).steady_state(0.1), 6)
    0.053333
    """

    kernel, degrees = "quadratic", (1, 1)  # the state is the error, along the eigenvectors of H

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
        self.kernel_constants = self.eigenvalues
        self.name = f"quadratic cost, M = {size}"

    @cached_property
    def constants(self) -> dict[str, float]:
        """The numbers in the hypotheses. The noise is built to meet (3.32) with equality."""
        beta, curvatures, power = self.beta, self.eigenvalues, self._variances.sum()
        fourth = split(4, beta**4, self._fourth) if beta and power else (beta**4, self._fourth)
        return named(1, curvatures.min(), curvatures.max(), (beta**2, power), fourth)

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


class Logistic(OnRows, Descent):
    """Logistic regression (3.16), on the risk `rho |w|^2/2 + E log(1 + exp(-label h^T w))`.

    The rows h of `features` have `labels` 0 and 1, or -1 and +1. They are drawn independently, with
    any given `probabilities`, or taken once `in_order`. The first iterate is `start`, or zero.

    >>> sga.Logistic([[1.0], [-1.0], [0.5]], [1, 0, 0], rho=1).w_o.round(4)
    array([0.2106])
    """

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
        self.state = inputs.start(start, size)
        self.centre = self.w_o = self._minimiser()
        self.kernel_constants = np.array([self.rho])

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
    def constants(self) -> dict[str, float]:
        """The numbers in the hypotheses, from `E h h^T` and the means of `|h|^2` and `|h|^4`."""
        x, weights = self.laws[0].values, self.laws[0].probabilities
        norms, largest = (x**2).sum(axis=1), np.linalg.eigvalsh((x.T * weights) @ x)[-1]
        nu = value("3.14-nu", rho=self.rho, lambda_max_h=largest)
        delta = value("3.14-delta", rho=self.rho, lambda_max_h=largest)
        second = noise_bound("exA-variance", "trace", weights @ norms)
        return named(1, nu, delta, second, noise_bound("exC-logistic", "m4_h", weights @ norms**2))

    def _directions(self) -> list[Array]:
        return extreme_directions(*np.linalg.eigh(self._gradient_and_hessian(self.w_o)[1]))

    def _reach(self, mu: Array) -> Array:
        # The error moves by -mu rho (error + w_o), and by at most mu |h|.
        longest = np.linalg.norm(self.laws[0].values, axis=1).max()
        push = longest + self.rho * np.linalg.norm(self.w_o)
        return exact.unroll(abs(1 - mu * self.rho), mu * push, self.initial_error**0.5)


def first_wrong_label(labels: Array) -> int | None:
    """The place of the first label that fits neither coding, given those before it."""
    negative = labels[labels != 1][:1]
    allowed = [1, *negative[np.isin(negative, (0, -1))]]
    wrong = np.flatnonzero(~np.isin(labels, allowed))
    return int(wrong[0]) if len(wrong) else None
