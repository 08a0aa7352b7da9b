"""Moments that need no sampling: closed recursions, and enumeration of finite laws.

They are computed in double precision, so "exact" means up to rounding. The enumeration here is not
the finite probability space of the instances. That one evaluates terms in exact arithmetic, an
outcome at a time. This one moves up to a million paths at once as arrays, through steps that are
no terms, such as a compiled kernel or a user's Python function.
"""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from sgaproof.numeric.inputs import SINGULAR, Array
from sgaproof.numeric.laws import Atoms, Law, atoms

Gains = Callable[[Array], Array]  # for each draw, the matrix G with e <- e - mu G (e, 1)
Step = Callable[[Array, Array, float], tuple[Array, Array]]  # as `Model._step`
MAX_TENSOR = 36**2  # entries of a moment tensor: dimension 35 at order 2, and 5 at order 4
MAX_PRODUCTS = 3e10  # multiplications that building one recursion may take
MAX_ATOMS = 10**6


class Recursion(ABC):
    """A closed linear recursion from which one moment of the error is read."""

    is_driven: bool  # whether the noise has a part in every mode, so that an unstable one grows
    _read: Array  # the moment, as a linear function of what the recursion follows

    def weighted(self, weights: Array) -> Self:
        """The same recursion, for a squared error whose entries have these weights."""
        other = copy.copy(self)
        other._read = self._reader(weights)
        return other

    @abstractmethod
    def _reader(self, weights: Array) -> Array: ...

    @abstractmethod
    def curve(self, error: Array, mu: Array) -> Array:
        """The moment after each step, from a given error."""

    @abstractmethod
    def limit(self, mu: float) -> float:
        """The steady state under a constant step; infinite if the recursion is unstable."""

    @abstractmethod
    def harmonic_limit(self, tau: float) -> float:
        """The limit of i times the second moment under steps tau/(i+1); it may be infinite."""

    @cached_property
    def ceiling(self) -> float:
        """The constant step-size at which the moment stops being stable."""
        high = 2.0**-300
        while high < 2.0**300 and not math.isfinite(self.limit(high)):
            high *= 2.0**20  # so small a step that rounding hides the contraction
        while high < 2.0**300 and math.isfinite(self.limit(high * 2.0**20)):
            high *= 2.0**20
        if high >= 2.0**300:
            return 0.0
        low, high = high, high * 2.0**20
        while high > low * (1 + 1e-12):
            middle = math.sqrt(low * high)
            low, high = (middle, high) if math.isfinite(self.limit(middle)) else (low, middle)
        return low


class Modes(Recursion):
    """p <- p - mu (2 a - mu b) p + mu^2 (c (c . p) + n), for mean squares along eigenvectors."""

    def __init__(self, a: Array, b: Array, c: Array, n: Array) -> None:
        self.a, self.b, self.c, self.n = a, b, c, n
        self.is_driven, self._read = bool(n.min() > 0), np.ones(len(a))

    def _reader(self, weights: Array) -> Array:
        """A complex mode has two entries, of one weight."""
        return weights.reshape(len(self.a), -1)[:, 0]

    def curve(self, error: Array, mu: Array) -> Array:
        p, moments = (error**2).reshape(len(self.a), -1).sum(axis=1), np.empty(len(mu))
        for i, step in enumerate(mu.tolist()):
            if i == 0 or step != mu[i - 1]:
                keep = (1 - step * self.a) ** 2 + step**2 * (self.b - self.a**2)
                coupling, noise = step**2 * self.c, step**2 * self.n
            p = keep * p + (coupling * (self.c @ p) + noise)
            moments[i] = self._read @ p
        return moments

    def limit(self, mu: float) -> float:
        damping = 2 * self.a - mu * self.b
        if damping.min() <= 0 or (feedback := mu * self.c @ (self.c / damping)) >= 1:
            return math.inf
        coupled = mu * self.c @ (self.n / damping) / (1 - feedback)
        return float(mu * (self._read @ ((self.c * coupled + self.n) / damping)))

    def harmonic_limit(self, tau: float) -> float:
        margin = 2 * tau * self.a - 1
        return float(tau**2 * (self._read @ (self.n / margin))) if margin.min() > 0 else math.inf


class Monomials(Recursion):
    """All moments up to an order of x = (error, 1), where x <- (I - mu G) x with G random."""

    def __init__(self, gains: Gains, draws: Atoms, order: int):
        size = gains(draws[0][:1]).shape[2]
        entries = np.sort(np.indices((size,) * order).reshape(order, -1).T, axis=1)
        self._factors, which = np.unique(entries, axis=0, return_inverse=True)
        self._degrees = (self._factors < size - 1).sum(axis=1)
        spread = np.eye(len(self._factors))[which.ravel()]  # from monomials to the full tensor
        gather = (spread / spread.sum(axis=0)).T
        # terms[j - 1] multiplies mu^j. The last monomial is the constant 1.
        terms = []
        for j, mean in enumerate(_mean_powers(gains, draws, size, order), start=1):
            moved = (mean @ spread.reshape(size**j, -1)).reshape(spread.shape)
            terms.append((-1) ** j * math.comb(order, j) * gather @ moved)
        self._terms = np.array(terms)
        self._which = which.ravel()
        self._read = self._reader(np.ones(size - 1))

    def _reader(self, weights: Array) -> Array:
        square = np.diag([*weights, 0.0]).ravel()
        tensor = square if len(self._terms) == 2 else np.kron(square, square)
        return np.bincount(self._which, tensor)

    @property
    def is_driven(self) -> bool:  # type: ignore[override]
        own = self._degrees == 2
        rows, columns = self._factors[own].T[:2]
        noise = np.zeros((columns.max() + 1,) * 2)
        noise[columns, rows] = self._terms[1][own, -1]
        powers = np.linalg.eigvalsh(noise)
        return bool(powers[0] > SINGULAR * powers[-1])

    def _change(self, mu: float) -> Array:
        return np.tensordot(mu ** np.arange(1, len(self._terms) + 1), self._terms, 1)

    def curve(self, error: Array, mu: Array) -> Array:
        x, moments = np.append(error, 1)[self._factors].prod(axis=1), np.empty(len(mu))
        powers = np.vander(mu, len(self._terms) + 1, increasing=True)[:, 1:]
        change = self._change(mu[0]) if (mu == mu[0]).all() else None
        for i in range(len(mu)):
            x = x + (powers[i] @ (self._terms @ x) if change is None else change @ x)
            moments[i] = self._read @ x
        return np.maximum(moments, 0)

    def limit(self, mu: float) -> float:
        change = self._change(mu) / mu
        if not np.isfinite(change).all():
            return math.inf
        # A degree is driven by lower degrees alone. Solving them in turn keeps small moments exact.
        x = (self._degrees == 0).astype(float)
        for degree in range(1, len(self._terms) + 1):
            own = self._degrees == degree
            if not self._is_stable(change[own][:, own], self._factors[own], degree, mu):
                return math.inf
            x[own] = np.linalg.solve(change[own][:, own], -change[own] @ x)
        return max(float(self._read @ x), 0.0)

    @staticmethod
    def _is_stable(change: Array, factors: Array, degree: int, mu: float) -> bool:
        """Whether x <- x + mu change x dies out."""
        if degree != 2:
            roots = np.linalg.eigvals(change)
            return bool((2 * roots.real + mu * abs(roots) ** 2).max() < 0)
        # Lyapunov's test is far quicker: white forcing must leave a positive definite matrix.
        rows, columns = factors.T[:2]
        matrix = np.zeros((columns.max() + 1,) * 2)
        try:
            matrix[columns, rows] = np.linalg.solve(change, -1.0 * (rows == columns))
            return bool(np.isfinite(np.linalg.cholesky(matrix)).all())
        except np.linalg.LinAlgError:
            return False

    def harmonic_limit(self, tau: float) -> float:
        own = self._degrees == 2
        drift = tau * self._terms[0][own][:, own] + np.eye(own.sum())
        if np.linalg.eigvals(drift).real.max() >= 0:
            return math.inf
        return float(self._read[own] @ np.linalg.solve(drift, -(tau**2) * self._terms[1][own, -1]))


def _mean_powers(gains: Gains, draws: Atoms, size: int, order: int) -> Iterator[Array]:
    """The means of the Kronecker powers 1 to `order` of G, whose last row is zero."""
    means = [np.zeros(size ** (2 * j)) for j in range(1, order + 1)]
    magnitude = np.zeros(size**2)
    for first in range(0, len(draws[1]), 2048):
        points, weights = (part[first : first + 2048] for part in draws)
        g = np.pad(gains(points), [(0, 0), (0, 1), (0, 0)]).reshape(len(points), -1)
        powers = [np.ones((len(g), 1)), g]
        magnitude += weights @ abs(g)
        if order > 2:
            powers.append((g[:, :, None] * g[:, None, :]).reshape(len(g), -1))
        for j, mean in enumerate(means, start=1):
            mean += ((powers[j // 2].T * weights) @ powers[j - j // 2]).ravel()
    # The last column is the noise. A bias that is only rounding would swamp a tiny step's moments.
    bias = means[0][size - 1 :: size]
    bias[abs(bias) < 1e-14 * magnitude[size - 1 :: size]] = 0
    for j, mean in enumerate(means, start=1):
        rows_first = [*range(0, 2 * j, 2), *range(1, 2 * j, 2)]
        yield mean.reshape((size,) * 2 * j).transpose(rows_first).reshape(size**j, -1)


def affine_recursion(
    gains: Gains, laws: Sequence[Law], degrees: Sequence[int], size: int, order: int
) -> Recursion | None:
    """The recursion of an affine update, unless it is too large, or overflows.

    G is a polynomial in the entries of each of the `laws`, with these `degrees`.
    """
    tensor = (size + 1) ** order
    most = min(MAX_ATOMS, MAX_PRODUCTS / tensor**2)
    if tensor > MAX_TENSOR or not (draws := atoms(laws, [d * order for d in degrees], most)):
        return None
    with np.errstate(all="ignore"):
        found = Monomials(gains, draws, order)
    return found if np.isfinite(found._terms).all() else None


def enumerate_paths(step: Step, start: Array, laws: Sequence[Law], mu: Array, room: int) -> Array:
    """The second and fourth moments, as two rows, for as many steps as `room` paths allow."""
    moments: list[tuple[Array, Array]] = []
    if all(law.is_finite for law in laws) and (joint := atoms(laws, [0] * len(laws), room)):
        (draws, chances), count = joint, len(joint[1])
        states, weights = start[None], np.asarray([1.0])
        for size in mu.tolist():
            paths = states.repeat(count, axis=0), np.tile(draws, (len(states), 1))
            states, squared = step(*paths, size)
            weights = np.outer(weights, chances).ravel()
            moments.append((weights @ squared, weights @ squared**2))
            if len(moments) == len(mu):
                break
            states, which = np.unique(states, axis=0, return_inverse=True)
            weights = np.bincount(which.ravel(), weights)
            room -= len(squared) if count > 1 else 0
            if len(states) * count > room:
                break
    return np.array(moments).reshape(-1, 2).T


def unroll(rates: Array, inputs: Array, start: float) -> Array:
    """x_0, x_1, ... where x_i = rates[i] x_(i-1) + inputs[i]."""
    pairs = zip(rates.tolist(), inputs.tolist(), strict=True)
    path = np.array([start := rate * start + added for rate, added in pairs])
    return np.where(np.isnan(path), math.inf, path)
