"""Distribution-free confidence limits on the mean of a nonnegative quantity."""

import math

import numpy as np

from sgaproof.numeric.inputs import Array

CAPS = (2.0, 8.0, 32.0, 128.0, 1024.0)  # where samples are cut off, in units of the bound
LIMITS = len(CAPS) + 1  # the limits drawn for each compared point, each a chance to be wrong


def bernstein_margin(mean: Array, mean_square: Array, count: int, risk: float) -> Array:
    """How far a true mean can lie to one side of the sample's, for values in [0, 1].

    This is the empirical Bernstein inequality of Maurer and Pontil (2009, Theorem 4); it fails
    with a chance of at most `risk`.
    """
    if count < 2:
        return np.full(mean.shape, math.inf)
    variance = np.maximum(mean_square - mean**2, 0) * count / (count - 1)
    log = math.log(2) - math.log(risk)
    return np.asarray(np.sqrt(2 * variance * log / count) + 7 * log / (3 * (count - 1)))


class Tally:
    """Running sums for several points, each with a bound and a sure ceiling, which may be infinite.

    Cutting samples off only lowers their mean, so a lower limit needs no assumption on the tails.
    An upper limit needs the ceiling.
    """

    def __init__(self, bounds: Array, ceilings: Array) -> None:
        caps = np.vstack([np.outer(CAPS, bounds), ceilings])
        self._bounded = np.isfinite(caps[-1])
        self._caps = np.clip(np.nan_to_num(caps), 1e-300, 1e300)
        self._sums, self._count = np.zeros((2, *caps.shape)), 0

    def add(self, samples: Array) -> None:
        """`samples` has a row for each point. A run that is lost counts as past every cap."""
        shares = np.empty(samples.shape)
        for k, caps in enumerate(self._caps[..., None]):
            np.divide(np.fmin(samples, caps, out=shares), caps, out=shares)
            self._sums[:, k] += shares.sum(axis=1), np.einsum("pr,pr->p", shares, shares)
        self._count += samples.shape[1]

    def limits(self, risk: float) -> tuple[Array, Array]:
        """The lower and upper limit at each point. `risk` is the share of one of its LIMITS."""
        mean, mean_square = self._sums / self._count
        margin = bernstein_margin(mean, mean_square, self._count, risk)
        lower, upper = (mean - margin) * self._caps, (mean + margin) * self._caps
        upper = np.minimum(upper[-1], self._caps[-1])
        return lower[:-1].max(axis=0), np.where(self._bounded, upper, math.inf)
