"""A built-in model with the excess risk in place of its squared error.

So the engine, the exact moments and the verdicts treat the excess risk as they treat the MSD.
"""

from typing import Any

import numpy as np

from sgaproof.numeric import exact
from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.models.rows import one_pass

_SHARED = (
    *("name", "step_name", "h", "state", "centre", "laws", "rows", "length"),
    *("kernel", "kernel_constants", "cost_kernel", "scratch"),
)


class Excess(Model):
    """It takes the steps of its `model`, on the same draws."""

    def __init__(self, model: Model) -> None:
        vars(self).update({name: getattr(model, name) for name in _SHARED})
        self.model, self.error_name, self.is_excess = model, model.excess_name, True

    def _of_states(self, states: Array) -> Array:
        """The excess risk of each of some states."""
        raise NotImplementedError

    @staticmethod
    def _costs() -> Any:
        """The compiled costs, whose parts also run on arrays."""
        from sgaproof.numeric.engine.compiled import costs

        return costs

    def _squared_error(self, state: Array) -> float:
        return float(self._of_states(state[None])[0])

    def _step(self, states: Array, draws: Array, mu: float) -> tuple[Array, Array]:
        moved, _ = self.model._step(states, draws, mu)
        return moved, self._of_states(moved)

    def _moments(self, sizes: Array, order: int) -> Array:
        return one_pass(self, sizes, order) if self.length else super()._moments(sizes, order)


class QuadraticExcess(Excess):
    """A weighted square of the error, for a model whose `kernel_constants` are its curvatures."""

    def _of_states(self, states: Array) -> Array:
        return np.asarray(states**2 @ self.kernel_constants / 2)

    def _recursion(self, order: int) -> exact.Recursion | None:
        recursion = self.model._recursion(order)
        return recursion and recursion.weighted(self.kernel_constants / 2)
