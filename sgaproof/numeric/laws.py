"""The laws that a step's random vector is drawn from."""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np

from sgaproof.errors import InputError, LimitError
from sgaproof.numeric import inputs
from sgaproof.numeric.inputs import Array

Atoms = tuple[Array, Array]  # points, one to a row, and their weights
MAX_TABLE = 2**31 - 1  # a table is indexed by 32-bit integers


class Law(ABC):
    """The law of a real vector of `size` entries, drawn afresh at each step."""

    generator: str  # a name in engine/compiled/generators.py
    is_finite: ClassVar[bool]
    size: int
    _table: Array  # what the generator reads

    @abstractmethod
    def _factors(self, degree: int) -> list[Atoms]:
        """Independent parts that make up the law, or else one with its moments to `degree`."""


class Independent(Law):
    """Independent, symmetric entries with the given standard deviations."""

    peak: ClassVar[float]  # the largest value of an entry with unit variance

    def __init__(self, size: int = 1, deviation: Any = 1.0) -> None:
        self.size = inputs.whole("size", size)
        deviations = inputs.vector("deviation", deviation)
        if len(deviations) not in (1, self.size) or deviations.min() < 0:
            raise InputError(f"deviation must be one number or {self.size}, none negative")
        self._table = self.deviations = deviations * np.ones(self.size)

    @abstractmethod
    def _rule(self, degree: int) -> Atoms:
        """Gauss quadrature for one entry of unit variance."""

    def _factors(self, degree: int) -> list[Atoms]:
        points, weights = self._rule(degree)
        certain = np.zeros((1, 1)), np.ones(1)
        return [(points[:, None] * d, weights) if d else certain for d in self.deviations]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.size})"


class Gaussian(Independent):
    """`size` independent numbers with the law `N(0, deviation^2)`; `deviation` may be a list.

    >>> noise = sga.Update(lambda w, x, mu: x, start=[0, 0], draws=sga.Gaussian(2, deviation=3))
    >>> round(sga.simulate(noise, mu=1, runs=5_000, steps=1).m2[0])
    18
    """

    generator, is_finite, peak = "gaussian", False, math.inf

    def _rule(self, degree: int) -> Atoms:
        points, weights = np.polynomial.hermite_e.hermegauss(degree // 2 + 1)
        return points, weights / weights.sum()


class Uniform(Independent):
    """`size` independent numbers, each uniform within `sqrt(3)` times its `deviation` of zero.

    >>> noise = sga.Update(lambda w, x, mu: x, start=[0, 0], draws=sga.Uniform(2, deviation=3))
    >>> round(sga.simulate(noise, mu=1, runs=5_000, steps=1).m2[0])
    18
    """

    generator, is_finite, peak = "uniform", False, math.sqrt(3)

    def _rule(self, degree: int) -> Atoms:
        points, weights = np.polynomial.legendre.leggauss(degree // 2 + 1)
        return points * math.sqrt(3), weights / 2


class Signs(Independent):
    """`size` independent numbers, each plus or minus its `deviation` by a fair coin.

    >>> noise = sga.Update(lambda w, x, mu: x, start=[0, 0], draws=sga.Signs(2, deviation=3))
    >>> round(sga.simulate(noise, mu=1, runs=5_000, steps=1).m2[0])
    18
    """

    generator, is_finite, peak = "sign", True, 1.0

    def _rule(self, degree: int) -> Atoms:
        return np.array([-1.0, 1.0]), np.array([0.5, 0.5])


class Finite(Law):
    """One of the numbers or rows in `values`; all equally likely, unless given `probabilities`.

    >>> sga.Update(lambda w, x, mu: x, 0, sga.Finite([0, 10], [0.75, 0.25])).exact_moments(1, 1)
    array([25.])
    """

    generator, is_finite = "finite", True

    def __init__(self, values: Any, probabilities: Any = None) -> None:
        rows = inputs.array("values", values)
        if rows.ndim > 2:
            raise InputError(f"values must be numbers or rows, not of shape {rows.shape}")
        rows = rows if rows.ndim == 2 else rows.reshape(-1, 1)
        kept, weights = chances(probabilities, len(rows))
        self._lay_out(weights, rows.shape[1])
        self.values[:] = rows[kept]

    @classmethod
    def blank(cls, probabilities: Array, size: int) -> Self:
        """A law on rows of `size` numbers that are yet to be written, so that none is copied.

        `probabilities` is an array of positive numbers that add up to 1.

        >>> import numpy as np
        >>> law = sga.Finite.blank(np.array([0.75, 0.25]), 1)
        >>> law.values[:, 0] = 0, 10
        >>> sga.Update(lambda w, x, mu: x, 0, law).exact_moments(1, 1)
        array([25.])
        """
        law = object.__new__(cls)
        law._lay_out(probabilities, size)
        return law

    def _lay_out(self, probabilities: Array, size: int) -> None:
        """Walker's aliases: each unlikely row shares its slot with one likely row."""
        self.probabilities, self.size, count = probabilities, size, len(probabilities)
        if count * (size + 2) >= MAX_TABLE:
            numbers = f"{count * size:,} numbers"
            raise LimitError(f"the table has {numbers}; the limit is about two billion")
        keep, other = self.probabilities / self.probabilities.mean(), np.arange(count)
        unlikely, likely = (list(np.flatnonzero(mask)) for mask in (keep < 1, keep > 1))
        while unlikely and likely:
            row = unlikely.pop()
            other[row] = donor = likely[-1]
            keep[donor] -= 1 - keep[row]
            if keep[donor] < 1:
                unlikely.append(likely.pop())
        self._table = np.empty(1 + count * (size + 2))
        self._table[0], self._table[1 :: size + 2], self._table[2 :: size + 2] = count, keep, other

    @property
    def values(self) -> Array:
        """The rows that have a chance."""
        return self._table[1:].reshape(-1, self.size + 2)[:, 2:]

    def _drawn_by(self, generator: str) -> Self:
        """The same table, for the generator "finite" or "in_order"."""
        other = copy.copy(self)
        other.generator = generator
        return other

    def _factors(self, degree: int) -> list[Atoms]:
        return [(self.values, self.probabilities)]

    def __repr__(self) -> str:
        return f"Finite({len(self.values)} rows of {self.size})"


def chances(probabilities: Any, count: int) -> tuple[Array | slice, Array]:
    """Which of some rows may be drawn, and with what probabilities; by default, equal ones."""
    if probabilities is None:
        return slice(None), np.full(count, 1 / count)
    weights = inputs.vector("probabilities", probabilities, count)
    if weights.min() < 0 or abs(weights.sum() - 1) > 1e-9:
        raise InputError("probabilities must be nonnegative, and add up to 1")
    return weights > 0, weights[weights > 0] / weights.sum()


Noise = Independent | Finite
FAMILIES: dict[str, type[Independent]] = {"gaussian": Gaussian, "uniform": Uniform, "sign": Signs}


def family(name: str, value: str) -> type[Independent]:
    if not isinstance(value, str) or value not in FAMILIES:
        raise InputError(f"{name} must be one of {', '.join(FAMILIES)}; not {value!r}")
    return FAMILIES[value]


def atoms(laws: Sequence[Law], degrees: Sequence[int], most: float = math.inf) -> Atoms | None:
    """The joint law, true to a degree in each of the `laws`; None if it has over `most` points."""
    factors = [law._factors(degree) for law, degree in zip(laws, degrees, strict=True)]
    if math.prod(len(weights) for own in factors for _, weights in own) > most:
        return None
    return _product([_product(own) for own in factors])


def squared_modulus(law: Independent, h: int) -> Atoms:
    """Quadrature for |x|^2, where x has unit power and `h` real parts of this family."""
    points, weights = law._rule(8)
    parts, weights = _product([(points[:, None], weights)] * h)
    return (parts**2).mean(axis=1), weights


def _product(parts: Sequence[Atoms]) -> Atoms:
    """The atoms of independent parts, laid side by side."""
    if len(parts) == 1:
        return parts[0]
    points, weights = np.zeros((1, 0)), np.ones(1)
    for values, own in parts:
        points = np.hstack([points.repeat(len(values), 0), np.tile(values, (len(points), 1))])
        weights = np.outer(weights, own).ravel()
    return points, weights


def sum_moments(terms: Sequence[Array], weights: Array, order: int) -> Array:
    """E (t_1 + t_2 + ...)^p for p up to `order`; t_k is `terms[k][j]` with chance `weights[j]`."""
    factorials = np.array([math.factorial(p) for p in range(order + 1)])
    series = np.ones(1)
    for term in terms:  # the moment-generating series of independent terms multiply
        own = weights @ np.vander(term, order + 1, increasing=True) / factorials
        series = np.convolve(series, own)[: order + 1]
    return np.asarray(series * factorials)


def centred_noise(noise: str | Finite, name: str, norm: float | None, size: int) -> Noise:
    """Additive noise: a family with the root mean square norm `norm`, or a finite law."""
    if not isinstance(noise, Finite):
        norm = 1.0 if norm is None else inputs.moderate(name, norm)
        return family("noise", noise)(size, norm / math.sqrt(size))
    if norm is not None:
        raise InputError(f"a finite noise law has its own power; leave {name} out")
    if noise.size != size:
        raise InputError(f"the noise has {noise.size} entries, but the dimension is {size}")
    mean = noise.probabilities @ noise.values
    if (abs(mean) > 1e-12 * (noise.probabilities @ abs(noise.values))).any():
        raise InputError(f"the noise must have mean zero, not {mean.tolist()}")
    return noise


def noise_moments(law: Noise) -> tuple[Array, float, float]:
    """Of a centred law: the variance of each entry, E|n|^4, and the largest |n|."""
    if isinstance(law, Independent):
        (points, weights), variances = law._rule(4), law.deviations**2
        fourth = sum_moments([variance * points**2 for variance in variances], weights, 2)[2]
        return variances, fourth, law.peak * math.sqrt(variances.sum()) if variances.any() else 0.0
    values, weights = law.values, law.probabilities
    norms = (values**2).sum(axis=1)
    return weights @ values**2, weights @ norms**2, math.sqrt(norms.max())
