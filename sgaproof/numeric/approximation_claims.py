"""The bounds of the second lecture, for the quadratic V and a Euclidean contraction."""

from typing import Any

import numpy as np

from sgaproof.numeric import constants
from sgaproof.numeric.claims import Claims
from sgaproof.numeric.engine import exact
from sgaproof.numeric.engine.inputs import Array
from sgaproof.numeric.formulas import formula
from sgaproof.numeric.models.fixed_point import Approximation
from sgaproof.numeric.verdicts.comparisons import Bound

LEMMA = "sa-lemma-4-contraction"


class ApproximationClaims(Claims):
    model: Approximation
    needs = ()

    def values(self, label: str) -> dict[str, Any]:
        values = {**self.model.constants, "L": 1}  # the gradient of V is the error itself
        return values | {c: float(formula(f"{LEMMA}-{c}")(**values)) for c in ("c1", "c2")}

    def refusal(self) -> str:
        if failed := super().refusal():
            return failed
        failed, gamma = self.outside(f"{LEMMA}-c1"), self.model.constants["gamma"]
        return failed and f"{failed}; the bound on the Euclidean modulus is gamma = {gamma:.4g}"

    def contraction(self) -> Array:
        return np.asarray((1 - self.mu * (1 - self.model.constants["gamma"])) ** 2)

    def at(self, label: str, slope_in: str = "", **values: Any) -> Any:
        bounds_v = label in ("sa-drift", "sa-ode-rate")  # and V is half the squared error
        return super().at(label, slope_in, **values) * (2 if bounds_v else 1)

    def downhill(self, label: str) -> list[Bound]:
        """e . E s at fixed states, with |e|^2 added to both sides to make them positive."""
        bounds = []
        for place, model in self.states.items():
            e = model.state - model.centre
            seen = max(e @ self.model.mean_image(e), 0)
            value = e @ e * (1 + 1e-14) + self.at(label, m2=e @ e)
            bounds += [Bound(label, [value], observed=[seen], place=f"at {place}")] * bool(e.any())
        return bounds

    def direction_power(self, label: str) -> list[Bound]:
        """E|s|^2, which is the squared length of a step of size 1."""
        bounds = []
        for place, model in self.states.items():
            assert isinstance(model, Approximation)
            value = self.at(label, m2=model.squared_error(model.state))
            moved = model.measured_from(model.state)
            bounds.append(Bound(label, [value], model=moved, mu=1.0, place=f"at {place}"))
        return bounds

    def flow_rate(self, label: str) -> list[Bound]:
        """The solution of the limit equation, over its first few time constants."""
        times = np.linspace(0.25, 3, 12) / self.values(label)["c1"]
        seen = (self.model.flow(times) ** 2).sum(axis=1)
        # The integrator is good to about this, and a multiple of the identity attains the bound.
        least = seen * (1 - 1e-7)
        values = self.at(label, t=times, m2=self.start)
        return [Bound(label, values, observed=least, place="along the solution")]

    def approach(self, label: str) -> list[Bound]:
        """How far the iterate is from the limit equation's solution, one time constant in.

        Its difference from the noiseless recursion is itself a stochastic approximation of zero,
        with the same contraction, so the drift inequality bounds it by a multiple of the step.
        """
        model, values, times = self.model, self.values(label), self.mu.cumsum()
        steps = min(int(np.searchsorted(times, 1 / values["c1"])) + 1, len(times))
        error, farthest = model.state - model.centre, self.start
        for size in self.mu[:steps]:
            error = error + size * (model.mean_image(error) - error)
            farthest = max(farthest, error @ error)
        B, moved = constants.split(2, values["B"], values["B"] * farthest)
        c2 = formula(f"{LEMMA}-c2")(gamma=values["gamma"], A=values["A"] + moved, B=B)
        rates, added = self.coefficients("sa-drift", "m2", c2=c2)
        spread = exact.unroll(rates, added, 0)[steps - 1]
        (solution,) = model.flow(times[steps - 1 : steps])
        bound = (spread**0.5 + np.linalg.norm(error - solution)) ** 2
        claimed = np.append(np.full(steps - 1, np.inf), bound if np.isfinite(bound) else np.inf)
        place = f"distance from the solution at time {times[steps - 1]:.3g}"
        return [
            Bound(label, claimed, model=model.measured_from(model.centre + solution), place=place)
        ]
