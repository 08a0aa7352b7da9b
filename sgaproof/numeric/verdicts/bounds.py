"""A bound as numbers, and a model that brings the results which speak of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.engine.schedules import Schedule
from sgaproof.numeric.verdicts.comparisons import Comparison
from sgaproof.numeric.verdicts.settling import Settling


@dataclass(frozen=True, eq=False)
class Bound:
    """A claim `E|error|^order <= values` for `compare`. Several with one label get one verdict.

    Args:
        label: The name of the verdict.
        values: The bound after 1, 2, ... updates, or one number for all of them. An infinite
            entry claims nothing.
        order: 2 or 4.
        limit: A bound on the steady state, or under steps `tau/(i+1)` on the limit of i times the
            moment. A bound with both `values` and a `limit` is held to both.
        model: A model in place of that of the call, such as one that starts at another state.
        mu: A step-size in place of that of the call.
        observed: What `values` bound, if it is known beforehand and is no moment.
        place: Where the comparison is made, in words, if not along the run.
        outside: Why the bound does not apply, such as a hypothesis that fails.
        settling: How fast the moment approaches `limit`, if that is known.
        review: A function that has the last word on the verdict, such as an exact check.

    Examples:
        >>> sga.compare(sga.Quadratic(H=1, w_o=1), 0.1, [sga.Bound("floor", limit=0.1)], runs=10)
        floor: confirmed, slack 1.9 (exact, steady state)
    """

    label: str
    values: Any = ()
    order: int = 2
    limit: float | None = None
    model: Model | None = None
    mu: Schedule | None = None
    observed: Any = None
    place: str = ""
    outside: str = ""
    settling: Settling | None = None
    review: Callable[[Comparison], Comparison] | None = None


class ModelWithResults(Model, ABC):
    """What `confirm` asks of a model. The lectures' models and a setting's example are such."""

    @abstractmethod
    def labels(self, schedule: Schedule) -> list[str]:
        """The labels of the results that speak of the model under this schedule."""

    @abstractmethod
    def bounds(
        self, schedule: Schedule, steps: int, labels: Collection[str] | None = None
    ) -> list[Bound]:
        """Those results as bounds on a run; only those with the `labels`, if any are given."""

    @abstractmethod
    def default_step(self) -> Schedule:
        """The step-size to take if none is given."""

    def advice(self, mu: float, steps: int) -> str:
        """What to tell the user if a run with the default step is too short."""
        return ""
