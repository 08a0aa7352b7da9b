"""Real and complex LMS, on a regression model or on data."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sgaproof.errors import InputError
from sgaproof.numeric.engine import exact, inputs
from sgaproof.numeric.engine.inputs import Array
from sgaproof.numeric.engine.laws import Finite, Independent, family, product, sum_moments
from sgaproof.numeric.engine.model import Model, as_real, extreme_directions
from sgaproof.numeric.models.rows import OnRows


class Statistics(NamedTuple):
    """The means from which the noise constants of LMS are built."""

    spread2: float  # at least E|R_u - u* u|^2
    spread4: float  # at least E|R_u - u* u|^4
    drive2: float  # E |u|^2 |v|^2
    drive4: float  # E |u|^4 |v|^4
    independent: bool  # whether v is independent of u


class _Filter(Model):
    """The state is the error w_o - w, along the eigenvectors of R_u."""

    affine = True

    def _place(self, h: int, values: Array, vectors: Array, w_o: Array, start: Any) -> None:
        size = len(w_o)
        w = 0 if start is None else inputs.vector("start", start, size, allow_complex=h == 2)
        self.h, self.eigenvalues, self.w_o = h, values, w_o
        self.state, self.centre = as_real(vectors.conj().T @ (w_o - w), h), np.zeros(h * size)
        self.kernel = "lms" if h == 1 else "complex_lms"
        self.name = f"{'real' if h == 1 else 'complex'} LMS, M = {size}"

    def directions(self) -> list[Array]:
        axes = np.eye(len(self.eigenvalues))
        return [as_real(axis, self.h) for axis in extreme_directions(self.eigenvalues, axes)]

    def gains(self, draws: Array) -> Array:
        if self.h == 1:
            return np.asarray(2 * draws[:, :-1, None] * draws[:, None, :])
        numbers = np.ascontiguousarray(draws).view(complex)
        outer = numbers[:, :-1, None].conj() * numbers[:, None, :]
        real = np.kron(outer.real, np.eye(2)) + np.kron(outer.imag, [[0, -1], [1, 0]])
        return np.asarray(real[:, :, :-1])


class LMSRecursion(_Filter):
    """The LMS filter on `d = u w_o + v`, with independent rows u. `sgaproof.LMS` extends it."""

    laws: tuple[Independent, Independent]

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
        self.laws = (
            family("regressors", regressors)(h * len(w_o), np.sqrt(values / h).repeat(h)),
            family("noise", noise)(h, np.sqrt(self.sigma_v2 / h)),
        )

    def _power(self, law: Independent) -> tuple[Array, Array]:
        """Quadrature for the squared modulus of one entry of unit power."""
        points, weights = law.rule(8)
        parts, weights = product([(points[:, None], weights)] * self.h)
        return (parts**2).mean(axis=1), weights

    def degrees(self) -> Sequence[int]:
        return 2, 1

    def recursion(self, order: int) -> exact.Recursion | None:
        if order != 2:
            return super().recursion(order)
        power, weights = self._power(self.laws[0])
        gain, values = 2 / self.h, self.eigenvalues
        a, kurtosis = gain * values, weights @ power**2
        return exact.Modes(a, (kurtosis - 1) * a**2, a, gain * a * self.sigma_v2)

    def statistics(self) -> Statistics:
        values, (power, weights) = self.eigenvalues, self._power(self.laws[0])
        norms = sum_moments([value * power for value in values], weights, 4)  # E|u|^(2p)
        if len(values) == 1:
            spread2, spread4 = (weights @ (values[0] * (power - 1)) ** p for p in (2, 4))
        else:
            # R_u - u* u has its eigenvalues between -|u|^2 and the largest of R_u; and its squared
            # Frobenius norm is |u|^4 - 2 u R_u u* + Tr R_u^2.
            spread2 = norms[2] - values @ values
            spread4 = norms[4] + values.max() ** 4
        noise, chances = self._power(self.laws[1])
        v2, v4 = self.sigma_v2, self.sigma_v2**2 * (chances @ noise**2)
        return Statistics(spread2, spread4, norms[1] * v2, norms[2] * v4, independent=True)


class DataLMSRecursion(_Filter, OnRows):
    """The LMS filter on rows `u` with targets `d`. Its `w_o` is the least-squares solution."""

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
        law = Finite(as_real(np.column_stack([u, d]), h), probabilities)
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
        self._take_rows(Finite(as_real(rotated, h), law.probabilities), probabilities, in_order)

    def statistics(self) -> Statistics:
        (law,), values = self.laws, self.eigenvalues
        powers = (law.values**2).reshape(len(law.values), -1, self.h).sum(axis=2)
        norms, mean = powers[:, :-1].sum(axis=1), law.probabilities.__matmul__
        frobenius = norms**2 - 2 * powers[:, :-1] @ values + values @ values
        spread = np.minimum(np.maximum(values.max(), norms - values.min()) ** 2, abs(frobenius))
        drive = norms * powers[:, -1]
        return Statistics(mean(spread), mean(spread**2), mean(drive), mean(drive**2), False)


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
