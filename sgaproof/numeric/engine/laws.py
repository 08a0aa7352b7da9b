"""The laws that a step's random vector is drawn from."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from sgaproof.errors import InputError, LimitError
from sgaproof.numeric.engine import inputs
from sgaproof.numeric.engine.inputs import Array

MAX_TABLE = 2**31 - 1  # a table is indexed by 32-bit integers


class Law(ABC):
    """The law of a real vector of `size` entries, drawn afresh at each step."""

    generator: ClassVar[str]
    is_finite: ClassVar[bool]
    size: int

    @property
    @abstractmethod
    def table(self) -> Array:
        """What the generator reads."""

    @abstractmethod
    def atom_count(self, degree: int) -> int:
        """The number of points that `atoms` would give."""

    @abstractmethod
    def atoms(self, degree: int) -> tuple[Array, Array]:
        """Points and weights: the law itself if finite, else one with its moments to `degree`."""


class Independent(Law):
    """Independent, symmetric entries with the given standard deviations."""

    peak: ClassVar[float]  # the largest value of an entry with unit variance

    def __init__(self, size: int = 1, deviation: Any = 1.0) -> None:
        self.size = inputs.whole("size", size)
        deviations = inputs.vector("deviation", deviation)
        if len(deviations) not in (1, self.size) or deviations.min() < 0:
            raise InputError(f"deviation must be one number or {self.size}, none negative")
        self.deviations = deviations * np.ones(self.size)

    @staticmethod
    @abstractmethod
    def rule(degree: int) -> tuple[Array, Array]:
        """Gauss quadrature for one entry of unit variance."""

    @property
    def table(self) -> Array:
        return self.deviations

    def atom_count(self, degree: int) -> int:
        return int(len(self.rule(degree)[0]) ** int(np.count_nonzero(self.deviations)))

    def atoms(self, degree: int) -> tuple[Array, Array]:
        points, weights = self.rule(degree)
        certain = np.zeros((1, 1)), np.ones(1)
        return product([(points[:, None] * d, weights) if d else certain for d in self.deviations])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.size})"


class Gaussian(Independent):
    """`size` independent numbers with the law `N(0, deviation^2)`; `deviation` may be a list.

    >>> noise = sga.Update(lambda w, x, mu: x, start=[0, 0], draws=sga.Gaussian(2, deviation=3))
    >>> round(sga.simulate(noise, mu=1, runs=5_000, steps=1).m2[0])
    18
    """

    generator, is_finite, peak = "gaussian", False, math.inf

    @staticmethod
    def rule(degree: int) -> tuple[Array, Array]:
        points, weights = np.polynomial.hermite_e.hermegauss(degree // 2 + 1)
        return points, weights / weights.sum()


class Uniform(Independent):
    """`size` independent numbers, each uniform within `sqrt(3)` times its `deviation` of zero.

    >>> noise = sga.Update(lambda w, x, mu: x, start=[0, 0], draws=sga.Uniform(2, deviation=3))
    >>> round(sga.simulate(noise, mu=1, runs=5_000, steps=1).m2[0])
    18
    """

    generator, is_finite, peak = "uniform", False, math.sqrt(3)

    @staticmethod
    def rule(degree: int) -> tuple[Array, Array]:
        points, weights = np.polynomial.legendre.leggauss(degree // 2 + 1)
        return points * math.sqrt(3), weights / 2


class Signs(Independent):
    """`size` independent numbers, each plus or minus its `deviation` by a fair coin.

    >>> noise = sga.Update(lambda w, x, mu: x, start=[0, 0], draws=sga.Signs(2, deviation=3))
    >>> round(sga.simulate(noise, mu=1, runs=5_000, steps=1).m2[0])
    18
    """

    generator, is_finite, peak = "sign", True, 1.0

    @staticmethod
    def rule(degree: int) -> tuple[Array, Array]:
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
        if rows.size + 2 * len(rows) >= MAX_TABLE:
            raise LimitError(f"the table has {rows.size:,} numbers; the limit is about two billion")
        weights = np.full(len(rows), 1 / len(rows))
        if probabilities is not None:
            weights = inputs.vector("probabilities", probabilities, len(rows))
            if weights.min() < 0 or abs(weights.sum() - 1) > 1e-9:
                raise InputError("probabilities must be nonnegative, and add up to 1")
            rows, weights = rows[weights > 0], weights[weights > 0] / weights.sum()
        self.values, self.probabilities, self.size = rows, weights, rows.shape[1]

    @cached_property
    def table(self) -> Array:
        """Walker's aliases: each unlikely row shares its slot with one likely row."""
        count = len(self.values)
        keep, other = self.probabilities / self.probabilities.mean(), np.arange(count)
        unlikely, likely = (list(np.flatnonzero(mask)) for mask in (keep < 1, keep > 1))
        while unlikely and likely:
            row = unlikely.pop()
            other[row] = donor = likely[-1]
            keep[donor] -= 1 - keep[row]
            if keep[donor] < 1:
                unlikely.append(likely.pop())
        return np.append(count, np.column_stack([keep, other, self.values]))

    def atom_count(self, degree: int) -> int:
        return len(self.values)

    def atoms(self, degree: int) -> tuple[Array, Array]:
        return self.values, self.probabilities

    def __repr__(self) -> str:
        return f"Finite({len(self.values)} rows of {self.size})"


class InOrder(Finite):
    """The given rows, one after another."""

    generator = "in_order"

    @cached_property
    def table(self) -> Array:
        return self.values.ravel()


FAMILIES: dict[str, type[Independent]] = {"gaussian": Gaussian, "uniform": Uniform, "sign": Signs}


def family(name: str, value: str) -> type[Independent]:
    if not isinstance(value, str) or value not in FAMILIES:
        raise InputError(f"{name} must be one of {', '.join(FAMILIES)}; not {value!r}")
    return FAMILIES[value]


def product(parts: Sequence[tuple[Array, Array]]) -> tuple[Array, Array]:
    """The atoms of independent parts, laid side by side."""
    points, weights = np.zeros((1, 0)), np.ones(1)
    for values, chances in parts:
        points = np.hstack([points.repeat(len(values), 0), np.tile(values, (len(points), 1))])
        weights = np.outer(weights, chances).ravel()
    return points, weights


def sum_moments(terms: Sequence[Array], weights: Array, order: int) -> Array:
    """E (t_1 + t_2 + ...)^p for p up to `order`; t_k is `terms[k][j]` with chance `weights[j]`."""
    factorials = np.array([math.factorial(p) for p in range(order + 1)])
    series = np.ones(1)
    for term in terms:  # the moment-generating series of independent terms multiply
        own = weights @ np.vander(term, order + 1, increasing=True) / factorials
        series = np.convolve(series, own)[: order + 1]
    return np.asarray(series * factorials)


def centred_noise(noise: str | Finite, name: str, size_of_noise: float | None, size: int) -> Law:
    """Additive noise: a family with the root mean square norm `size_of_noise`, or a finite law."""
    if not isinstance(noise, Finite):
        norm = 1.0 if size_of_noise is None else inputs.moderate(name, size_of_noise)
        return family("noise", noise)(size, norm / math.sqrt(size))
    if size_of_noise is not None:
        raise InputError(f"a finite noise law has its own power; leave {name} out")
    if noise.size != size:
        raise InputError(f"the noise has {noise.size} entries, but the dimension is {size}")
    mean = noise.probabilities @ noise.values
    if (abs(mean) > 1e-12 * (noise.probabilities @ abs(noise.values))).any():
        raise InputError(f"the noise must have mean zero, not {mean.tolist()}")
    return noise


def noise_moments(law: Law) -> tuple[Array, float, float]:
    """Of a centred law: the variance of each entry, E|n|^4, and the largest |n|."""
    if isinstance(law, Independent):
        (points, weights), variances = law.rule(4), law.deviations**2
        fourth = sum_moments([variance * points**2 for variance in variances], weights, 2)[2]
        return variances, fourth, law.peak * math.sqrt(variances.sum()) if variances.any() else 0.0
    values, weights = law.atoms(4)
    norms = (values**2).sum(axis=1)
    return weights @ values**2, weights @ norms**2, math.sqrt(norms.max())
