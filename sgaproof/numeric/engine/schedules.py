"""Step-sizes: a constant, tau/(i+1), or any function of the index."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sgaproof.errors import InputError
from sgaproof.numeric import inputs
from sgaproof.numeric.inputs import Array

Schedule = float | Callable[[int], float]
StepSizes = Schedule | Sequence[Schedule] | Array


@dataclass(frozen=True)
class Harmonic:
    """The step-sizes `tau/(i + 1)` for i = 0, 1, ..., of which `tau` is the first.

    >>> [sga.Harmonic(3)(i) for i in range(3)]
    [3.0, 1.5, 1.0]
    """

    tau: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "tau", inputs.nonnegative("tau", self.tau, strictly=True))

    def __call__(self, i: Any) -> Any:
        return self.tau / (i + 1)


def is_list(mu: StepSizes) -> bool:
    return isinstance(mu, list | tuple | range) or getattr(mu, "ndim", 0) > 0


def is_custom(schedule: Schedule) -> bool:
    """Whether it is a user's function."""
    return callable(schedule) and not isinstance(schedule, Harmonic)


def schedules(mu: Any) -> list[Schedule]:
    """The one or several schedules that `mu` stands for."""
    several = list(mu) if is_list(mu) else [mu]
    if not several:
        raise InputError("mu is an empty list")
    return [x if callable(x) else inputs.nonnegative("mu", x, strictly=True) for x in several]


def values(schedule: Schedule, steps: int) -> Array:
    """mu(0), ..., mu(steps - 1)."""
    if not callable(schedule):
        return np.full(steps, schedule)
    if isinstance(schedule, Harmonic):
        return np.asarray(schedule(np.arange(steps)))
    try:
        sizes = inputs.vector("mu", [schedule(i) for i in range(steps)], steps)
    except ZeroDivisionError:
        raise InputError("the schedule divides by zero; its index i starts at 0") from None
    if sizes.min() < 0:
        raise InputError(f"mu({sizes.argmin()}) is {sizes.min():g}; a step cannot be negative")
    return sizes


def describe(schedule: Schedule) -> str:
    if isinstance(schedule, Harmonic):
        return f"{schedule.tau:.6g}/(i+1)"
    return getattr(schedule, "__name__", "schedule") if callable(schedule) else f"{schedule:.6g}"
