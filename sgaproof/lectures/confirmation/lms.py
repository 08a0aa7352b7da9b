"""Real and complex LMS, on a regression model or on data."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from sgaproof import Finite, InputError
from sgaproof.lectures.confirmation.constants import named, noise_bound, split, value
from sgaproof.lectures.confirmation.descent import Descent, extreme_directions
from sgaproof.numeric import Array, OnRows, exact, inputs, laws


def _as_real(numbers: Array, h: int) -> Array:
    """For complex data (h = 2), each real part followed by its imaginary part."""
    return np.ascontiguousarray(numbers, dtype=complex if h == 2 else float).view(float)


class _Filter(Descent):
    """The state is the error w_o - w, along the eigenvectors of R_u."""

    def _place(self, h: int, values: Array, vectors: Array, w_o: Array, start: Any) -> None:
        w = inputs.start(start, size := len(w_o), allow_complex=h == 2)
        self.h, self.eigenvalues, self.w_o = h, values, w_o
        self.state, self.centre = _as_real(vectors.conj().T @ (w_o - w), h), np.zeros(h * size)
        self.kernel = "lms" if h == 1 else "complex_lms"
        self.name = f"{'real' if h == 1 else 'complex'} LMS, M = {size}"

    def _directions(self) -> list[Array]:
        axes = np.eye(len(self.eigenvalues))
        return [_as_real(axis, self.h) for axis in extreme_directions(self.eigenvalues, axes)]

    def _gains(self, draws: Array) -> Array:
        if self.h == 1:
            return np.asarray(2 * draws[:, :-1, None] * draws[:, None, :])
        numbers = np.ascontiguousarray(draws).view(complex)
        outer = numbers[:, :-1, None].conj() * numbers[:, None, :]
        real = np.kron(outer.real, np.eye(2)) + np.kron(outer.imag, [[0, -1], [1, 0]])
        return np.asarray(real[:, :, :-1])

    def _constants(self, spread: Sequence[float], drive: Sequence[float]) -> dict[str, float]:
        """From the second and the fourth moment of |R_u - u* u|, or more, and those of |u| |v|."""
        label, trace = ("3.22", "trace") if self.h == 1 else ("3.128", "trace_R_u")
        second = noise_bound(label, trace, drive[0], c=spread[0], sigma_v=1)
        if self.rows:  # on data, v need not be independent of u
            second = split(2, *second)
        if self.h == 1:  # (3.62) holds on every path, so it needs no independence
            fourth = value("3.64", c_4=spread[1]), value("3.65", m4_u=drive[1], m4_v=1)
        else:
            fourth = split(4, spread[1], drive[1])
        # The real form of the complex cost is the real cost in twice the dimension.
        nu = value("3.7-nu", lambda_min_u=self.eigenvalues.min())
        delta = value("3.7-delta", lambda_max_u=self.eigenvalues.max())
        return named(self.h, nu, delta, second, fourth)


class LMS(_Filter):
    """The LMS filter (3.13) on `d = u w_o + v`, or (3.125) if the `field` is "complex".

    The rows u are independent. Their covariance `R_u` is a matrix, its diagonal or one number, and
    v has the power `sigma_v2`. `regressors` and `noise` are the laws of u along each eigenvector,
    and of v: "gaussian", "uniform" or "sign". Real and imaginary parts are independent, and of
    equal power. The first iterate is `start`, or zero.

    >>> model = sga.LMS(R_u=[0.5, 1, 2], w_o=[1, -1, 0.5], sigma_v2=0.01)
    >>> round(model.steady_state(0.02), 8), model.constants["delta"]
    (0.00068052, 4.0)
    """

    degrees = 2, 1

    def __init__(
        self,
        R_u: Any,
        w_o: Any,
        sigma_v2: float,
        field: str = "real",
        *,
        regressors: str = "gaussian",
        noise: str = "gaussian",
        start: Any = None,
    ) -> None:
        if field not in ("real", "complex"):
            raise InputError(f'field must be "real" or "complex", not {field!r}')
        h = 1 if field == "real" else 2
        w_o = inputs.vector("w_o", w_o, allow_complex=True)
        if h == 1 and np.iscomplexobj(w_o):
            raise InputError('w_o is complex; pass field="complex"')
        values, vectors = inputs.spectrum("R_u", R_u, len(w_o), allow_complex=h == 2)
        self.sigma_v2 = inputs.moderate("sigma_v2", sigma_v2)
        self._place(h, values, vectors, w_o, start)
        u = laws.family("regressors", regressors)(h * len(w_o), np.sqrt(values / h).repeat(h))
        v = laws.family("noise", noise)(h, np.sqrt(self.sigma_v2 / h))
        self.laws = u, v
        self._u2, self._v2 = laws.squared_modulus(u, h), laws.squared_modulus(v, h)

    @staticmethod
    def from_data(u: Any, d: Any, **options: Any) -> "DataLMS":
        """The same filter on rows `u` with targets `d`, drawn independently, with replacement.

        Its `w_o` is the least-squares solution, and it is complex if the data are. The `options`
        are `probabilities`, `start` and `in_order`, as for `Logistic`, and the columns' `names`.

        >>> sga.LMS.from_data([[1, 0], [0, 1], [1, 1]], [1, 2, 3]).w_o.round(6)
        array([1., 2.])
        """
        return DataLMS(u, d, **options)

    def _modes(self) -> exact.Modes:
        (power, weights), gain = self._u2, 2 / self.h
        a, kurtosis = gain * self.eigenvalues, weights @ power**2
        return exact.Modes(a, (kurtosis - 1) * a**2, a, gain * a * self.sigma_v2)

    @cached_property
    def constants(self) -> dict[str, float]:
        values, (power, weights), (noise, chances) = self.eigenvalues, self._u2, self._v2
        norms = laws.sum_moments([x * power for x in values], weights, 4)  # E|u|^(2p)
        if len(values) == 1:
            spread = [weights @ (values[0] * (power - 1)) ** p for p in (2, 4)]
        else:
            # R_u - u* u has its eigenvalues between -|u|^2 and the largest of R_u; and its squared
            # Frobenius norm is |u|^4 - 2 u R_u u* + Tr R_u^2.
            spread = [norms[2] - values @ values, norms[4] + values.max() ** 4]
        v2, v4 = self.sigma_v2, self.sigma_v2**2 * (chances @ noise**2)
        return self._constants(spread, [norms[1] * v2, norms[2] * v4])


class DataLMS(_Filter, OnRows):
    """The LMS filter on rows `u` with targets `d`, which `LMS.from_data` gives."""

    degrees = (2,)
    laws: tuple[Finite]

    def __init__(
        self,
        u: Any,
        d: Any,
        *,
        probabilities: Any = None,
        names: Sequence[str] | None = None,
        start: Any = None,
        in_order: bool = False,
    ) -> None:
        u = inputs.rows("u", u, allow_complex=True)
        d = inputs.vector("d", d, len(u), allow_complex=True)
        h = 2 if np.iscomplexobj(u) or np.iscomplexobj(d) else 1
        law = Finite(_as_real(np.column_stack([u, d]), h), probabilities)
        table = law.values.view(complex if h == 2 else float)
        u, d, roots = table[:, :-1], table[:, -1], np.sqrt(law.probabilities)
        with np.errstate(all="ignore"):
            powers = law.probabilities @ abs(u) ** 2
        if u.any():
            inputs.within_range("the covariance", powers)
        _refuse_dependent_columns(u, names)
        left, singular, right = np.linalg.svd(u * roots[:, None], full_matrices=False)
        vectors = right.conj().T
        w_o = vectors @ (left.conj().T @ (d * roots) / singular)
        self._place(h, singular**2, vectors, w_o, start)
        v = d - u @ w_o
        v -= left @ (left.conj().T @ (v * roots)) / roots
        v *= abs(v).max() > 1e-15 * abs(d).max()  # an exact fit leaves only rounding, with a bias
        rotated = np.column_stack([u @ vectors, v])
        self._take_rows(Finite(_as_real(rotated, h), law.probabilities), probabilities, in_order)

    @cached_property
    def constants(self) -> dict[str, float]:
        (law,), values = self.laws, self.eigenvalues
        powers = (law.values**2).reshape(len(law.values), -1, self.h).sum(axis=2)
        norms, mean = powers[:, :-1].sum(axis=1), law.probabilities.__matmul__
        frobenius = norms**2 - 2 * powers[:, :-1] @ values + values @ values
        spread = np.minimum(np.maximum(values.max(), norms - values.min()) ** 2, abs(frobenius))
        drive = norms * powers[:, -1]
        return self._constants([mean(spread), mean(spread**2)], [mean(drive), mean(drive**2)])


def _refuse_dependent_columns(u: Array, names: Sequence[str] | None) -> None:
    """Name the first column that adds nothing to those before it."""
    names = [repr(name) for name in names] if names else [str(k + 1) for k in range(u.shape[1])]
    if len(u) < u.shape[1]:
        raise InputError(f"the covariance is singular: {len(u)} rows for {u.shape[1]} columns")
    triangle, norms = np.asarray(np.linalg.qr(u, mode="r")), np.linalg.norm(u, axis=0)
    for k in np.flatnonzero(abs(triangle.diagonal()) <= inputs.SINGULAR**0.5 * norms)[:1]:
        shares = abs(np.linalg.solve(triangle[:k, :k], triangle[:k, k])) * norms[:k]
        others = ", ".join(names[j] for j in np.flatnonzero(shares > 1e-6 * norms[k]))
        fault = f"is a combination of {others}" if others else "is all zero"
        raise InputError(f"the covariance is singular: column {names[k]} {fault}; leave it out")
