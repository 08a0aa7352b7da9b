"""The built-in models, which bring the lectures' results, and the runs that `check` makes.

A lecture's table is imported when it is first needed, so that a simulation loads no prover.
"""

import os
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from sgaproof import InputError, numeric
from sgaproof.lectures.confirmation import constants
from sgaproof.numeric import Bound, Harmonic, Line, Schedule

if TYPE_CHECKING:
    from sgaproof.lectures.confirmation.lecture import Lecture


class InTheLectures(numeric.ModelWithResults):
    """A model of which one of the lectures speaks."""

    def _lecture(self, schedule: Schedule = 1.0, steps: int = 1) -> "Lecture":
        from sgaproof.lectures.confirmation.approximation import ApproximationLecture
        from sgaproof.lectures.confirmation.gradient import GradientLecture

        kind = ApproximationLecture if isinstance(self, numeric.Approximation) else GradientLecture
        return kind(self, schedule, steps)

    def labels(self, schedule: Schedule) -> list[str]:
        return list(self._lecture(schedule).table())

    def bounds(
        self, schedule: Schedule, steps: int, labels: Collection[str] | None = None
    ) -> list[Bound]:
        return self._lecture(schedule, steps).all_bounds(labels)

    def default_step(self) -> float:
        return self._lecture().default_step()

    def advice(self, mu: float, steps: int) -> str:
        lecture = self._lecture(mu, steps)
        return "" if lecture.refusal() else lecture.advice(lecture.contraction())

    def learning_bounds(self, schedule: Schedule, steps: int) -> list[Line]:
        return self._lecture(schedule, steps).learning_bounds()

    def steady_bounds(self) -> list[Line]:
        return self._lecture().steady_bounds()


class LMS(numeric.LMSRecursion, InTheLectures):
    """The LMS filter (3.13) on `d = u w_o + v`, or (3.125) if the `field` is "complex".

    The rows u are independent. Their covariance `R_u` is a matrix, its diagonal or one number, and
    v has the power `sigma_v2`. `regressors` and `noise` are the laws of u along each eigenvector,
    and of v: "gaussian", "uniform" or "sign". Real and imaginary parts are independent, and of
    equal power. The first iterate is `start`, or zero.

    >>> model = sga.LMS(R_u=[0.5, 1, 2], w_o=[1, -1, 0.5], sigma_v2=0.01)
    >>> round(model.steady_state(0.02), 8), model.constants["delta"]
    (0.00068052, 4.0)
    """

    constants = cached_property(constants.lms)

    @staticmethod
    def from_data(u: Any, d: Any, **options: Any) -> "DataLMS":
        """The same filter on rows `u` with targets `d`, drawn independently, with replacement.

        Its `w_o` is the least-squares solution, and it is complex if the data are. The `options`
        are `probabilities`, `start` and `in_order`, as for `Logistic`, and the columns' `names`.

        >>> sga.LMS.from_data([[1, 0], [0, 1], [1, 1]], [1, 2, 3]).w_o.round(6)
        array([1., 2.])
        """
        return DataLMS(u, d, **options)


class DataLMS(numeric.DataLMSRecursion, InTheLectures):
    """The model that `LMS.from_data` gives."""

    constants = cached_property(constants.lms)


class Logistic(numeric.LogisticRecursion, InTheLectures):
    """Logistic regression (3.16), on the risk `rho |w|^2/2 + E log(1 + exp(-label h^T w))`.

    The rows h of `features` have `labels` 0 and 1, or -1 and +1. They are drawn independently, with
    any given `probabilities`, or taken once `in_order`. The first iterate is `start`, or zero.

    >>> sga.Logistic([[1.0], [-1.0], [0.5]], [1, 0, 0], rho=1).w_o.round(4)
    array([0.2106])
    """

    constants = cached_property(constants.logistic)


class Quadratic(numeric.QuadraticRecursion, InTheLectures):
    """The recursion (3.5) on the cost `(w - w_o)^T H (w - w_o)/2`, from `start` or from zero.

    The gradient noise is `beta xi (w_o - w) + n`, for a fair sign xi. The eigenvectors of `H` share
    the power `sigma_s^2` of n equally; it is 1 by default. The law `noise` is "sign", "gaussian",
    "uniform", or a centred `Finite` law with its own power. A scalar H attains (3.37) and (3.47).

    >>> round(sga.Quadratic(H=1, w_o=1, sigma_s=1, beta=0.5).steady_state(0.1), 6)
    0.053333
    """

    constants = cached_property(constants.quadratic)


class Gradient(numeric.GradientRecursion, InTheLectures):
    """The recursion `w <- w - mu gradient(w, x)` of (3.5), with the minimiser `w_o`.

    `draws` and `start` are as for `Update`. For complex w the `gradient` is with respect to the
    conjugate, as in (3.116). `confirm` takes the `constants` on your word: `nu`, `delta`, `beta`
    and `sigma_s`, and for the fourth moment `beta_4` and `sigma_s4`.

    >>> own = sga.Gradient(lambda w, x: w + x, 0, sga.Signs(), nu=1, delta=1, beta=0, sigma_s=1)
    >>> sga.confirm(own, mu=0.1, runs=10, steps=5, labels=["3.37"])[0].status
    'confirmed'
    """


class FixedPoint(numeric.FixedPointRecursion, InTheLectures):
    """The recursion `theta <- theta + alpha (A theta + b + n - theta)`, from `start` or from zero.

    The centred noise n has the power `sigma^2` and the law `noise`, as for `Quadratic`. The bounds
    apply if `A` contracts the Euclidean norm.

    >>> sga.FixedPoint(A=[[0.5, 0], [0.25, 0]], b=[1, 1]).fixed_point
    array([2. , 1.5])
    """


class Bellman(numeric.BellmanRecursion, InTheLectures):
    """Q-learning, which moves each `q(s, a)` towards `rewards[s][a] + discount max q(t, .)`.

    It draws t with the chance `transitions[s][a][t]`, and begins at `start` or at zero. Without the
    axis of actions it evaluates a policy. The bounds need a contraction in the Euclidean norm,
    which a Bellman operator need not be.

    >>> sga.Bellman([[0.5, 0.5], [0.5, 0.5]], rewards=[1, 0], discount=0.5).fixed_point
    array([1.5, 0.5])
    """

    constants = cached_property(constants.bellman)


def model_from_csv(
    kind: str,
    path: str | os.PathLike[str],
    target: str,
    *,
    features: Sequence[str] | None = None,
    intercept: bool = False,
    rho: float | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    start: object = None,
    taps: int = 1,
    in_order: bool = False,
) -> DataLMS | Logistic:
    """A model of the `kind` "lms" or "logistic" that predicts one column of a CSV file.

    The header of the UTF-8 file at `path` is the row that names the `target`, in any letter case.
    The `features` are all the other columns, unless they are named, and `intercept` adds a column
    of ones. With `taps`, each feature is a signal whose last so many values are used; the rows
    begin where the delay line is full. The `delimiter` and the `decimal` mark are needed only if
    the file is ambiguous. `rho`, `start` and `in_order` are as for `Logistic`.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = (path := pathlib.Path(folder, "data.csv")).write_text("x,y\\n1,2\\n2,4\\n")
    ...     sga.model_from_csv("lms", path, target="y").w_o
    array([2.])
    """
    if kind not in ("lms", "logistic"):
        raise InputError(f"a data file serves the models lms and logistic, not {kind!r}")
    if (rho is None) == (binary := kind == "logistic"):
        raise InputError(
            "rho, the weight of the regulariser, is needed for logistic and only there"
        )
    u, d, names, description = numeric.read_rows(
        path, target, features, delimiter, decimal, intercept=intercept, taps=taps, binary=binary
    )
    options: dict[str, Any] = {"start": start, "in_order": in_order}
    try:
        model = (
            DataLMS(u, d, names=names, **options) if rho is None else Logistic(u, d, rho, **options)
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    model.columns = description
    return model


def standard_runs(
    labels: Collection[str] | None = None,
) -> list[tuple[InTheLectures, Schedule, dict[str, Any]]]:
    """Models, each with a step and options for `confirm`; those of which the `labels` speak."""
    angles = np.arange(40.0)
    features = np.column_stack([np.cos(angles), np.sin(angles)])
    logistic = Logistic(features, np.cos(angles) + np.sin(7 * angles) > 0, rho=0.5)
    real = LMS(R_u=[1, 1.5], w_o=[1, -1], sigma_v2=0.01)
    circular = LMS(R_u=1, w_o=1 + 1j, sigma_v2=0.01, field="complex")
    attaining = Quadratic(H=1, w_o=1, sigma_s=1)
    moves = [[[0.8, 0.2], [0.3, 0.7]], [[0.6, 0.4], [0.1, 0.9]]]
    runs: list[tuple[InTheLectures, Schedule]] = [
        (real, 0.002),
        (circular, 0.005),
        (Quadratic(H=1, w_o=1, sigma_s=1, beta=0.5), 0.02),
        (logistic, 0.02),
        (real, Harmonic(0.75)),
        (circular, Harmonic(1.5)),
        *((attaining, Harmonic(tau)) for tau in (2, 0.5, 0.25)),
        (FixedPoint(A=[[0.5, 0.2], [-0.2, 0.5]], b=[1, 1]), 0.02),
        (Bellman(moves, rewards=[[1, 0], [0, 0.5]], discount=0.5), 0.02),
    ]
    options = {"runs": 4_096, "steps": 1_000, "labels": labels}
    return [
        (model, mu, dict(options))
        for model, mu in runs
        if labels is None or not set(labels).isdisjoint(model.labels(mu))
    ]
