"""Real and complex LMS, on a regression model or on data."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from sgaproof import Finite, InputError
from sgaproof.lectures.confirmation.constants import named, noise_bound, split, value
from sgaproof.lectures.confirmation.descent import OnQuadratic, extreme_directions
from sgaproof.numeric import Array, OnRows, delay_line, exact, inputs, laws, pieces


def _as_real(numbers: Array, h: int) -> Array:
    """For complex data (h = 2), each real part followed by its imaginary part."""
    return np.ascontiguousarray(numbers, dtype=complex if h == 2 else float).view(float)


def _parts(field: str) -> int:
    """The lecture's h."""
    if field not in ("real", "complex"):
        raise InputError(f'field must be "real" or "complex", not {field!r}')
    return 1 if field == "real" else 2


class _Filter(OnQuadratic):
    """The state is the error w_o - w, along the eigenvectors of R_u."""

    excess_name = "EMSE, excess mean-square error"

    def _place(self, h: int, values: Array, vectors: Array, w_o: Array, start: Any) -> None:
        w = inputs.start(start, size := len(w_o), allow_complex=h == 2)
        self.h, self.eigenvalues, self._vectors, self.w_o = h, values, vectors, w_o
        self.state, self.centre = _as_real(vectors.conj().T @ (w_o - w), h), np.zeros(h * size)
        self.kernel = "lms" if h == 1 else "complex_lms"
        self.kernel_constants = 2 * values.repeat(h)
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

    def _constants(
        self, spread: Sequence[float], drive: Sequence[float], covariance: Array
    ) -> dict[str, Any]:
        """From the second and the fourth moment of |R_u - u* u|, or more, and those of |u| |v|.

        `covariance` is that of u* v along the eigenvectors, with the real parts first.
        """
        label, trace = ("3.22", "trace") if self.h == 1 else ("3.128", "trace_R_u")
        second = noise_bound(label, trace, drive[0], c=spread[0], sigma_v=1)
        self._covariance = 4 / self.h * covariance
        local = self._at_the_target(second[0], correlated=bool(self.rows))
        if self.rows:  # on data, v need not be independent of u
            second = split(2, *second)
        if self.h == 1:  # (3.62) holds on every path, so it needs no independence
            fourth = value("3.64", c_4=spread[1]), value("3.65", m4_u=drive[1], m4_v=1)
        else:
            fourth = split(4, spread[1], drive[1])
        # The real form of the complex cost is the real cost in twice the dimension.
        nu = value("3.7-nu", lambda_min_u=self.eigenvalues.min())
        delta = value("3.7-delta", lambda_max_u=self.eigenvalues.max())
        return named(self.h, nu, delta, second, fourth) | local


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
        h = _parts(field)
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
    def from_data(u: Any, d: Any, *, taps: int = 1, **options: Any) -> "DataLMS":
        """The same filter on rows `u` with targets `d`, drawn independently, with replacement.

        Its `w_o` is the least-squares solution, and it is complex if the data are. With M `taps`,
        u is a signal x, or a column for each of several, and the rows are `[x_i, ..., x_(i-M+1)]`
        from where this delay line is full. The `options` are `field`, the columns' `names`, and
        `probabilities`, `start` and `in_order` as for `Logistic`.

        >>> sga.LMS.from_data([[1, 0], [0, 1], [1, 1]], [1, 2, 3]).w_o.round(6)
        array([1., 2.])
        >>> sga.LMS.from_data([1, 0, 2, 1], [0, 2, 2, 5], taps=2, in_order=True).w_o.round(6)
        array([1., 2.])
        """
        u, taps = inputs.rows("u", u, allow_complex=True), inputs.whole("taps", taps)
        d = inputs.vector("d", d, len(u), allow_complex=True)
        names = options.pop("names", None)
        names = [*map(repr, range(1, u.shape[1] + 1) if names is None else map(str, names))]
        if len(names) != u.shape[1]:
            raise InputError(f"there are {len(names)} names for {u.shape[1]} columns")
        blocks = [delay_line(signal, taps) for signal in u.T] if taps > 1 else [u]
        return DataLMS(blocks, d[taps - 1 :], delayed(names, range(taps)), **options)

    def _modes(self) -> exact.Modes:
        (power, weights), gain = self._u2, 2 / self.h
        a, kurtosis = gain * self.eigenvalues, weights @ power**2
        return exact.Modes(a, (kurtosis - 1) * a**2, a, gain * a * self.sigma_v2)

    @cached_property
    def constants(self) -> dict[str, Any]:
        """The numbers and the matrices in the hypotheses; if real, with `R_u`, `M`, `sigma_v`."""
        values, (power, weights), (noise, chances) = self.eigenvalues, self._u2, self._v2
        norms = laws.sum_moments([x * power for x in values], weights, 4)  # E|u|^(2p)
        if len(values) == 1:
            spread = [weights @ (values[0] * (power - 1)) ** p for p in (2, 4)]
        else:
            # R_u - u* u has its eigenvalues between -|u|^2 and the largest of R_u; and its squared
            # Frobenius norm is |u|^4 - 2 u R_u u* + Tr R_u^2.
            spread = [norms[2] - values @ values, norms[4] + values.max() ** 4]
        v2, v4 = self.sigma_v2, self.sigma_v2**2 * (chances @ noise**2)
        covariance = np.tile(values * v2 / self.h, self.h)
        found = self._constants(spread, [norms[1] * v2, norms[2] * v4], covariance)
        if self.h == 1:
            found |= {"R_u": found["H_o"] / 2, "M": len(values), "sigma_v": v2**0.5}
        return found


def delayed(names: Sequence[str], delays: range) -> list[str]:
    """The names of the columns of some delay lines."""
    inputs.dimension(len(names) * len(delays))
    return [name + f" delayed by {k}" * (k > 0) for name in names for k in delays]


class DataLMS(_Filter, OnRows):
    """The LMS filter on rows of data, which `LMS.from_data` gives.

    The regressors come as `blocks` of columns, which may be views of a signal. They are read a
    piece at a time, so that the table which the runs draw from is the only large array.
    """

    degrees = (2,)
    laws: tuple[Finite]

    def __init__(
        self,
        blocks: Sequence[Array],
        d: Array,
        names: Sequence[str],
        *,
        field: str | None = None,
        probabilities: Any = None,
        start: Any = None,
        in_order: bool = False,
    ) -> None:
        least = 2 if any(map(np.iscomplexobj, [*blocks, d])) else 1
        if (h := least if field is None else _parts(field)) < least:
            raise InputError('the data are complex, so the field cannot be "real"')
        kept, chances = laws.chances(probabilities, len(d))
        blocks, d, size = [block[kept] for block in blocks], d[kept], len(names)
        if len(d) < size:
            raise InputError(f"the covariance is singular: {len(d)} rows for {size} columns")
        law = Finite.blank(chances, h * (size + 1))
        triangle = np.zeros((0, size + 1))
        for place, rows in pieces([*blocks, d[:, None]]):
            weighted = np.vstack([triangle, rows * np.sqrt(chances[place, None])])
            triangle = np.asarray(np.linalg.qr(weighted, mode="r"))
        _refuse_dependent_columns(triangle[:size, :size], names)
        left, singular, right = np.linalg.svd(triangle[:size, :size])
        vectors = right.conj().T
        w_o = vectors @ (left.conj().T @ triangle[:size, size] / singular)
        self._place(h, singular**2, vectors, w_o.astype(complex if h == 2 else float), start)
        table = law.values.view(self.w_o.dtype)
        u, v = table[:, :-1], table[:, -1]
        for place, rows in pieces(blocks):
            u[place], v[place] = rows @ vectors, d[place] - rows @ w_o
        for _ in range(2):  # what rounding has left of the residual along the columns
            v -= u @ (((v * chances).conj() @ u).conj() / singular**2)
        v *= abs(v).max() > 1e-15 * abs(d).max()  # an exact fit leaves only rounding, with a bias
        self._take_rows(law, probabilities, in_order)

    @cached_property
    def constants(self) -> dict[str, Any]:
        """The numbers and the matrices in the hypotheses, from means over the rows."""
        (law,), values, h = self.laws, self.eigenvalues, self.h
        means, covariance = np.zeros(4), np.zeros((h * len(values),) * 2)
        for place, rows in pieces([law.values.view(self.w_o.dtype)]):
            chances, powers = law.probabilities[place], abs(rows) ** 2
            norms = powers[:, :-1].sum(axis=1)
            frobenius = norms**2 - 2 * powers[:, :-1] @ values + values @ values
            spread = np.minimum(np.maximum(values.max(), norms - values.min()) ** 2, abs(frobenius))
            drive = norms * powers[:, -1]
            means += np.array([spread, spread**2, drive, drive**2]) @ chances
            noise = rows[:, :-1].conj() * rows[:, -1:]
            noise = np.hstack([noise.real, noise.imag][:h])
            covariance += (noise.T * chances) @ noise
        return self._constants([*means[:2]], [*means[2:]], covariance)


def _refuse_dependent_columns(triangle: Array, names: Sequence[str]) -> None:
    """Name the first column that adds nothing to those before it, from the rows' QR factor."""
    with np.errstate(all="ignore"):
        norms = np.linalg.norm(triangle, axis=0)
        if triangle.any():
            inputs.within_range("the covariance", norms**2)
    for k in np.flatnonzero(abs(triangle.diagonal()) <= inputs.SINGULAR**0.5 * norms)[:1].tolist():
        shares = abs(np.linalg.solve(triangle[:k, :k], triangle[:k, k])) * norms[:k]
        others = ", ".join(compress(names, shares > 1e-6 * norms[k]))
        fault = f"is a combination of {others}" if others else "is all zero"
        raise InputError(f"the covariance is singular: column {names[k]} {fault}; leave it out")
