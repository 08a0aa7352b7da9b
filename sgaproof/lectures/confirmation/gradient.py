"""The results of the first lecture that speak of a stochastic gradient recursion."""

import math
from bisect import bisect_left
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from sgaproof import Bound, Harmonic, InputError, Result, result
from sgaproof.numeric import Constants, Line, Table, exact

if TYPE_CHECKING:
    from sgaproof.lectures.confirmation.descent import Descent

REAL: Table = {"3.37": [], "3.46": [], "3.47": ["3.37"], "3.39": ["3.37"]}
REAL |= {"3.76": [], "3.80": [], "3.90": ["3.37", "3.76"]}
COMPLEX: Table = {"3.141": [], "3.141-unrolled": [], "3.156": ["3.141"], "3.143": ["3.141"]}
COMPLEX |= {"3.166-recursion": [], "3.166": ["3.141", "3.166-recursion"]}
# These hold for both data types. For real data they repeat the real ones, so they are not listed.
EITHER = {label: COMPLEX[label] for label in COMPLEX if label != "3.156"}
EITHER |= {"3.141-limit": ["3.141"]}
SHARPER: Table = {
    "sharper-a-step": [],
    "sharper-a": ["sharper-a-step"],
    "sharper-b-step": [],
    "sharper-b-explicit": ["sharper-a-step", "sharper-b-step"],
    "sharper-b": ["sharper-a-step", "sharper-b-step"],
}
FIRST_ORDER: Table = {"msd": ["3.37"], "excess-risk": ["3.37"]}
# These need noise that is independent of the regressor, which the residuals of data are not.
OF_LMS: Table = {"msd-lms": ["3.37"], "excess-risk-lms": ["3.37"]}
VARYING: Table = {"3.100": [], "3.109": []}
RATES: Table = {"sharper-c": ["3.100"], "sharper-c-critical": [], "sharper-c-slow": []}

# Computed constants are eased past their rounding, which a step near a ceiling would magnify.
_EASED = dict.fromkeys(("delta", "beta", "beta_4"), 1 + 1e-14) | {"nu": 1 - 1e-14}
_AT_THE_TARGET = ("H_o", "R_s", "kappa_H", "kappa_s")


class GradientLecture(Constants):
    """A slow rate has no constant to confirm, so the recursion that gives it stands in."""

    curves = ("3.46", "3.141-unrolled", "3.100")
    needs = ("nu", "delta", "beta", "sigma_s")
    of_excess = ("excess-risk", "excess-risk-lms")
    model: "Descent"

    def table(self) -> Table:
        if not callable(self.schedule):
            of_lms = OF_LMS if "sigma_v" in self.model.constants else {}
            return (REAL if self.model.h == 1 else COMPLEX) | SHARPER | FIRST_ORDER | of_lms
        if not isinstance(self.schedule, Harmonic):
            return VARYING
        rate = "3.111" if self.model.h == 1 else "3.170"
        return VARYING | {"3.112": [], rate: ["3.100"]} | RATES

    def covers(self) -> Table:
        rates = {"3.170": ["3.100"]} if isinstance(self.schedule, Harmonic) else {}
        return self.table() | (rates if callable(self.schedule) else EITHER)

    def parameters(self, result: Result) -> dict[str, Any]:
        """A real result applies to the real form of a complex model, whose slopes are halved."""
        values = dict(self.model.constants)
        values |= {name: values[name] * x for name, x in _EASED.items() if name in values}
        if result.label not in (*COMPLEX, *EITHER, "3.170"):
            values |= self.model.traces if result.label in FIRST_ORDER | OF_LMS else {}
            slopes = (*_EASED, "kappa_H", "kappa_s", "trace(R_s)")
            values |= {name: values[name] / self.model.h for name in slopes if name in values}
        return values | ({"tau": self.schedule.tau} if isinstance(self.schedule, Harmonic) else {})

    def sizes(self) -> tuple[float, float, float]:
        constants = self.model.constants
        return constants["sigma_s"] ** 2, constants["nu"] / self.model.h, constants["delta"]

    def bounds_of(self, label: str) -> list[Bound]:
        if label in RATES and label != self._regime():
            return []
        if label in FIRST_ORDER:
            needed = ("beta_4", "sigma_s4", *_AT_THE_TARGET)
            if missing := [name for name in needed if name not in self.model.constants]:
                return [Bound(label, outside=f"the model does not state {', '.join(missing)}")]
        if label in ("sharper-c-critical", "sharper-c-slow"):
            return [self._by_recursion(label, "3.100", "its recursion (3.100)")]
        slow = label in ("3.111", "3.170") and self.unmet(result(label))
        if slow and not self.unmet(result("3.100")):
            return [self._slow_printed_rate(label)]
        return self.bounds(result(label), *map(result, self.covers()[label]))

    def _regime(self) -> str:
        """Which of the sharper rates applies. A tau within rounding of the threshold is on it."""
        if not self.unmet(result("sharper-c")):
            return "sharper-c"
        assert isinstance(self.schedule, Harmonic)
        larger = GradientLecture(self.model, Harmonic(self.schedule.tau * (1 + 1e-12)), 1)
        return "sharper-c-slow" if larger.unmet(result("sharper-c")) else "sharper-c-critical"

    def _by_recursion(self, label: str, recursion: str, place: str = "") -> Bound:
        if failed := self.unmet(result(recursion)):
            return Bound(label, outside=failed)
        return self.along_the_run(label, result(recursion), place)

    def _slow_printed_rate(self, label: str) -> Bound:
        """The slow regimes of (3.111) have no constant, so the recursion behind them stands in."""
        early, later = result("3.100"), result("3.112")
        late = bisect_left(self.index, True, key=lambda i: not self.unmet(later, int(i)))
        rates, added = np.where(self.index < late, *map(self.coefficients, (early, later)))
        return Bound(label, exact.unroll(rates, added, self.start), place="its recursion (3.112)")

    def default_step(self) -> float:
        if not self.is_finite:
            raise InputError("the fourth powers of the model's numbers overflow; rescale it")
        limits = (result(label) for label, recursions in self.table().items() if recursions)
        if not 0 < (ceiling := min(map(self.ceiling, limits))) < math.inf:
            raise InputError("this model has no constants from which to choose a step; give mu")
        return float(f"{ceiling / 4:.0e}")

    def contraction(self) -> Any:
        return self.coefficients(result("3.37" if self.model.h == 1 else "3.141"))[0]

    def learning_bounds(self) -> list[Line]:
        found = super().learning_bounds()
        if "sharper-a" in self.table() and not (self.refusal() or self.unmet(result("sharper-a"))):
            sharper = self._by_recursion("sharper-a", "sharper-a-step")
            found.append(Line("sharper", "bound (sharper-a)", sharper.values))
        return found

    def first_order(self, excess: bool) -> list[Line]:
        if not self.model.traces or not self.is_finite:
            return []
        found = result("excess-risk" if excess else "msd")
        by_step = partial(self.level, found, found.term)
        return [Line("first order", f"first-order term ({found.label})", by_step)]

    def steady_bounds(self) -> list[Line]:
        found = []
        for style, label in ("printed", "3.47"), ("printed", "3.156"), ("sharper", "sharper-a"):
            if label in self.table() and not self.refusal():
                limit = result(label)
                if 0 < (ceiling := self.ceiling(limit)) < math.inf:
                    inside = GradientLecture(self.model, ceiling / 2, 1)
                    by_step = np.vectorize(partial(self.exact, limit))
                    line = Line(style, f"bound ({label})", by_step, ceiling)
                    found += [] if inside.unmet(limit) else [line]
        return found
