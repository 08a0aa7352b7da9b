"""The built-in models: recursions that bring the lectures' results, and their constants.

A lecture's table is imported when it is first needed, so that a simulation loads no prover.
"""

import os
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sgaproof import InputError, numeric
from sgaproof.lectures.confirmation import constants
from sgaproof.numeric import Bound, Line, Schedule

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
    """The LMS filter (3.13), or (3.125) if complex, on `d = u w_o + v` with independent rows u.

    Its exact second moment is known in every dimension, and its fourth up to 5 (complex: 2).

    Args:
        R_u: The covariance `E u* u`: a matrix, its diagonal, or one number.
        w_o: The minimiser.
        sigma_v2: The power of the noise v.
        field: "real" or "complex". Real and imaginary parts are independent, of equal power.
        regressors: The law of u along each eigenvector: "gaussian", "uniform" or "sign".
        noise: The law of v, one of the same three.
        start: The first iterate, zero by default.

    Examples:
        >>> model = sga.LMS(R_u=[0.5, 1, 2], w_o=[1, -1, 0.5], sigma_v2=0.01)
        >>> round(model.steady_state(0.02), 8), model.constants["delta"]
        (0.00068052, 4.0)
    """

    constants = cached_property(constants.lms)

    @staticmethod
    def from_data(u: Any, d: Any, **options: Any) -> "DataLMS":
        """The same filter on rows of data, drawn independently and with replacement.

        Its `w_o` is the least-squares solution, and it is complex if the data are. Its exact
        second moment is known up to dimension 35, and its fourth up to 5.

        Args:
            u: The regressors, one to a row.
            d: The targets.
            **options: `probabilities` weight the rows, `names` name the columns in messages,
                `start` is the first iterate, and `in_order=True` makes one pass over the rows as
                they stand.

        Examples:
            >>> sga.LMS.from_data([[1, 0], [0, 1], [1, 1]], [1, 2, 3]).w_o.round(6)
            array([1., 2.])
        """
        return DataLMS(u, d, **options)


class DataLMS(numeric.DataLMSRecursion, InTheLectures):
    """The model that `LMS.from_data` gives."""

    constants = cached_property(constants.lms)


class Logistic(numeric.LogisticRecursion, InTheLectures):
    """Logistic regression (3.16), on rows that are drawn independently and with replacement.

    The risk is `rho |w|^2/2 + E log(1 + exp(-label h^T w))`. Newton's method finds its minimiser
    `w_o`. Exact moments are known for the first steps.

    Args:
        features: The vectors h, one to a row.
        labels: 0 and 1, or -1 and +1.
        rho: The weight of the regulariser.
        probabilities: The chance of each row; by default they are equal.
        start: The first iterate, zero by default.
        in_order: Make one pass over the rows as they stand.

    Examples:
        >>> sga.Logistic([[1.0], [-1.0], [0.5]], [1, 0, 0], rho=1).w_o.round(4)
        array([0.2106])
    """

    constants = cached_property(constants.logistic)


class Quadratic(numeric.QuadraticRecursion, InTheLectures):
    """The recursion (3.5) on the cost `(w - w_o)^T H (w - w_o)/2`, with a chosen gradient noise.

    The noise is `beta xi (w_o - w) + n`, for a fair sign xi. If H is one number, the model attains
    (3.37) and (3.47). Its exact second moment is known in every dimension, and its fourth up to 5.

    Args:
        H: The Hessian: a matrix, its diagonal, or one number.
        w_o: The minimiser.
        sigma_s: The root mean square of `|n|`, 1 by default. The eigenvectors share it equally.
        noise: The law of n: "sign", "gaussian", "uniform", or a centred `Finite` law, which
            brings its own power.
        beta: The size of the multiplicative noise.
        start: The first iterate, zero by default.

    Examples:
        >>> round(sga.Quadratic(H=1, w_o=1, sigma_s=1, beta=0.5).steady_state(0.1), 6)
        0.053333
    """

    constants = cached_property(constants.quadratic)


class Gradient(numeric.GradientRecursion, InTheLectures):
    """The recursion `w <- w - mu gradient(w, x)` of (3.5), for a gradient of your own.

    Exact moments are known for the first steps, if the draws are finite.

    Args:
        gradient: A function of w and a fresh draw x, as for `Update`. For complex w it is the
            gradient with respect to the conjugate, as in (3.116).
        w_o: The minimiser.
        draws: The law of x, or a list of independent laws.
        start: The first iterate, zero by default.
        **constants: `nu`, `delta`, `beta` and `sigma_s`, and for the fourth moment `beta_4` and
            `sigma_s4`. `confirm` takes them on your word, so a violation shows that one is wrong.

    Examples:
        >>> own = sga.Gradient(lambda w, x: w + x, 0, sga.Signs(), nu=1, delta=1, beta=0, sigma_s=1)
        >>> sga.confirm(own, mu=0.1, runs=10, steps=5, labels=["3.37"])[0].status
        'confirmed'
    """


class FixedPoint(numeric.FixedPointRecursion, InTheLectures):
    """The stochastic approximation `theta <- theta + alpha (A theta + b + n - theta)`.

    The bounds apply if A contracts the Euclidean norm. The exact second moment is known up to
    dimension 35, and the fourth up to 5.

    Args:
        A: A matrix, its diagonal, or one number.
        b: The offset.
        sigma: The root mean square of `|n|`, 1 by default.
        noise: The law of n: "gaussian", "uniform", "sign", or a centred `Finite` law.
        start: The first iterate, zero by default.

    Examples:
        >>> sga.FixedPoint(A=[[0.5, 0], [0.25, 0]], b=[1, 1]).fixed_point
        array([2. , 1.5])
    """


class Bellman(numeric.BellmanRecursion, InTheLectures):
    """Q-learning, which draws a successor t for every state s and action a at each step.

    It moves `q(s, a)` towards `rewards[s][a] + discount max q(t, .)`. The bounds need a
    contraction in the Euclidean norm, which a Bellman operator need not be. Exact moments are known
    for the first steps, and for all steps of a small chain with one action.

    Args:
        transitions: `transitions[s][a][t]` is the chance of moving from s to t under a. Without
            the axis of actions, the model evaluates a policy.
        rewards: The reward for each state and action.
        discount: A number below 1.
        start: The first iterate, zero by default.

    Examples:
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
    """A model that predicts one column of a CSV file from others.

    Args:
        kind: "lms" or "logistic".
        path: A UTF-8 file. Its header is the row that names the target, in any letter case; a
            title above that is passed over.
        target: The column to predict. For "logistic" it holds 0 and 1, or -1 and +1.
        features: The columns to use; by default, all the others.
        intercept: Add a column of ones.
        rho: The weight of the regulariser, which "logistic" needs.
        delimiter: The character between cells, needed only if the file is ambiguous.
        decimal: The decimal mark, "." or ",", needed only if the file is ambiguous.
        start: The first iterate, zero by default.
        taps: Take each feature as a signal, and use its last so many values. The rows begin where
            the delay line is full.
        in_order: Make one pass over the rows as they stand, and do not draw them independently.

    Examples:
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
