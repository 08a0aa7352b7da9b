"""The results of the second lecture, for `V = |error|^2/2` and a Euclidean contraction.

The gradient of this V is the error itself, so each norm in these results is that of the error.
"""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np

from sgaproof import Bound, Result, result
from sgaproof.lectures.confirmation.constants import split, value
from sgaproof.numeric import Array, Constants, Model, MomentBound, Schedule, Table, exact

LEMMA = "sa-lemma-4-contraction"
LABELS = (f"{LEMMA}-1", f"{LEMMA}-2", "sa-drift", "sa-ode", "sa-ode-rate")


def _measured_from(model: Model, point: Array) -> Model:
    """The same recursion, with its error taken from `point` instead of the fixed point."""
    other = copy.copy(model)
    other.centre = point
    return other


class ApproximationLecture(Constants):
    """`image` gives E F theta, with both theta and its image taken from the fixed point."""

    curves = ("sa-drift",)
    scale = 2

    def __init__(self, model: Model, mu: Schedule, steps: int, image: Callable[[Array], Array]):
        super().__init__(model, mu, steps)
        self.image = image

    def _flow(self, times: Array) -> Array:
        """The errors at increasing times, under the limit equation theta' = E F theta - theta."""
        from scipy.integrate import odeint

        error = self.model.state - self.model.centre
        limits = {"rtol": 1e-11, "atol": 1e-13 * (abs(error).max() or 1), "mxstep": 10**6}
        return np.asarray(odeint(lambda e, _: self.image(e) - e, error, [0, *times], **limits)[1:])

    def table(self) -> Table:
        return {label: [] for label in LABELS}

    def parameters(self, result: Result | None = None) -> dict[str, Any]:
        values = {**self.model.constants, "L": 1}
        return values | {c: float(value(f"{LEMMA}-{c}", **values)) for c in ("c1", "c2")}

    def sizes(self) -> tuple[float, float, float]:
        return self.model.constants["A"], 1 - self.model.constants["gamma"], 2

    def numbers(self, claim: MomentBound, earlier: Any = 0, *more: Any, **given: Any) -> Any:
        return super().numbers(claim, earlier, *more, norm=np.sqrt(earlier), **given)

    def refusal(self) -> str:
        if failed := super().refusal():
            return failed
        failed, gamma = self.unmet(result(f"{LEMMA}-c1")), self.model.constants["gamma"]
        return failed and f"{failed}; the bound on the Euclidean modulus is gamma = {gamma:.4g}"

    def default_step(self) -> float:
        return 0.02

    def contraction(self) -> Any:
        return (1 - self.mu * (1 - self.model.constants["gamma"])) ** 2

    def bounds_of(self, label: str) -> list[Bound]:
        """Only the drift inequality bounds a moment of the error; the others need their own."""
        others = {f"{LEMMA}-1": self._downhill, f"{LEMMA}-2": self._direction_power}
        others |= {"sa-ode": self._distance_from_the_flow, "sa-ode-rate": self._flow_rate}
        return others[label](label) if label in others else self.bounds(result(label))

    def _downhill(self, label: str) -> list[Bound]:
        """e . E s at fixed states, with |e|^2 added to both sides to make them positive."""
        bounds = []
        for place, model in self.states.items():
            if (e := model.state - model.centre).any():
                seen = max(e @ self.image(e), 0)
                bound = e @ e * (1 + 1e-14) + value(label, norm=(e @ e) ** 0.5, **self.parameters())
                bounds.append(Bound(label, [bound], observed=[seen], place=f"at {place}"))
        return bounds

    def _direction_power(self, label: str) -> list[Bound]:
        """E|s|^2, which is the squared length of a step of size 1."""
        bounds = []
        for place, model in self.states.items():
            bound = value(label, norm=model.initial_error**0.5, **self.parameters())
            moved = _measured_from(model, model.state)
            bounds.append(Bound(label, [bound], model=moved, mu=1.0, place=f"at {place}"))
        return bounds

    def _flow_rate(self, label: str) -> list[Bound]:
        """The solution of the limit equation, over its first few time constants."""
        times = np.linspace(0.25, 3, 12) / self.parameters()["c1"]
        # The integrator is good to about 1e-7, and a multiple of the identity attains the bound.
        seen = (self._flow(times) ** 2).sum(axis=1) * (1 - 1e-7)
        bound = 2 * value(label, t=times, norm=self.start**0.5, **self.parameters())
        return [Bound(label, bound, observed=seen, place="along the solution")]

    def _distance_from_the_flow(self, label: str) -> list[Bound]:
        """How far the iterate is from the limit equation's solution, one time constant in.

        Its difference from the noiseless recursion is itself a stochastic approximation of zero,
        with the same contraction, so the drift inequality bounds it by a multiple of the step.
        """
        model, values, times = self.model, self.parameters(), self.mu.cumsum()
        steps = min(int(np.searchsorted(times, 1 / values["c1"])) + 1, len(times))
        error, farthest = model.state - model.centre, self.start
        for size in self.mu[:steps]:
            error = error + size * (self.image(error) - error)
            farthest = max(farthest, error @ error)
        B, added = split(2, values["B"], values["B"] * farthest)
        c2 = value(f"{LEMMA}-c2", gamma=values["gamma"], A=values["A"] + added, B=B)
        spread = exact.unroll(*self.coefficients(result("sa-drift"), c2=c2), 0)[steps - 1]
        (solution,) = self._flow(times[steps - 1 : steps])
        bound = (spread**0.5 + np.linalg.norm(error - solution)) ** 2
        claimed = np.append(np.full(steps - 1, np.inf), bound if np.isfinite(bound) else np.inf)
        place = f"distance from the solution at time {times[steps - 1]:.3g}"
        moved = _measured_from(model, model.centre + solution)
        return [Bound(label, claimed, model=moved, place=place)]
