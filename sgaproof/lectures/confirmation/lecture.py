"""What the tables of the two lectures have in common."""

import math
from abc import abstractmethod
from collections.abc import Collection
from typing import Any

import numpy as np

from sgaproof import Bound
from sgaproof.numeric import Constants, Line

# For each label, the recursions from which it is proved if it is a limit.
Table = dict[str, list[str]]


class Lecture(Constants):
    """The results of one lecture, at the constants of one model."""

    curves: tuple[str, ...]  # the labels that a plot draws beside the learning curve
    needs: tuple[str, ...] = ()  # the constants without which no result applies

    @abstractmethod
    def table(self) -> Table:
        """The results that speak of this kind of model and schedule. Nothing is derived here."""

    @abstractmethod
    def bounds_of(self, label: str) -> list[Bound]:
        """The bounds that one of them gives."""

    @abstractmethod
    def default_step(self) -> float:
        """A round constant step-size that is well inside the range of every bound."""

    @abstractmethod
    def contraction(self) -> Any:
        """The factor by which each step shrinks the mean-square error, at the least."""

    def refusal(self) -> str:
        """What keeps the model from every result of the lecture, if anything does."""
        if self.model.length:
            return "it assumes independent rows, and these are in file order"
        if not all(map(math.isfinite, [*self.model.constants.values(), self.start * self.start])):
            return "the fourth powers of the model's numbers overflow; rescale it"
        missing = [name for name in self.needs if name not in self.model.constants]
        return f"the model does not state {', '.join(missing)}" if missing else ""

    def all_bounds(self, labels: Collection[str] | None) -> list[Bound]:
        """The bounds of the results in the table, or of those with the given labels."""
        wanted = [label for label in self.table() if labels is None or label in labels]
        if wanted and (failed := self.refusal()):
            return [Bound(label, outside=failed) for label in wanted]
        with np.errstate(all="ignore"):
            return [bound for label in wanted for bound in self.bounds_of(label)]

    def learning_bounds(self) -> list[Line]:
        """The printed bound on the whole curve of the second moment."""
        found = self.all_bounds(self.curves)
        curves = (bound for bound in found if not bound.model and not bound.outside)
        return [Line("printed", f"bound ({bound.label})", bound.values) for bound in curves]

    def steady_bounds(self) -> list[Line]:
        """The bounds on the steady state, as functions of the step-size."""
        return []
