"""What the engine, the exact moments and the verdicts ask of a model."""

import copy
import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from sgaproof.errors import InputError
from sgaproof.numeric import exact
from sgaproof.numeric.engine import schedules
from sgaproof.numeric.inputs import Array, whole
from sgaproof.numeric.laws import Finite, Law

QUADRATIC = "quadratic_cost"  # so cheap that every run measures it, beside the squared error


class Line(NamedTuple):
    """A learning curve to plot, or with a `ceiling` the steady state against the step-size."""

    style: str  # "exact", "printed", "sharper" or "first order"
    label: str
    values: Any  # by step; for a steady state, a function of an array of step-sizes
    ceiling: float = math.inf


class Results:
    """What the results about a model say of one run. A `Valuation` has some; this has none."""

    def learning_bounds(self) -> list[Line]:
        """The bounds that a plot shows beside the learning curve."""
        return []

    def steady_bounds(self) -> list[Line]:
        """The bounds that a plot shows beside the steady state, as functions of the step-size."""
        return []

    def first_order(self, excess: bool) -> list[Line]:
        """The first-order term of the steady MSD or excess risk, as a function of the step-size."""
        return []


class Model:
    """A recursion: where it starts, what it draws, and how it moves.

    A state is held in whatever coordinates make a step cheapest. Its squared distance from
    `centre` is the squared error. The private methods are the hooks that a subclass may replace.
    """

    own_results: ClassVar[bool] = False  # whether it comes from a setting, whose results apply
    enumeration_room: ClassVar[int] = 1_000_000  # numbers that enumerating paths may compute

    name: str
    step_name: str = "μ"  # as plots show it
    error_name: str = "MSD, mean-square deviation"
    excess_name: str = "excess risk"
    cost: Callable[..., Any] | None = None  # if it is a user's function
    no_cost: str = "it minimises no cost"  # why there is no excess risk, if there is none
    h: int = 1  # 1 for real data, and 2 for complex
    state: Array
    centre: Array
    laws: Sequence[Law]
    degrees: Sequence[int] = ()  # if the update is affine, the degree of `_gains` in each law
    kernel: str = ""  # a name in compiled/updates.py; without one, `_advance` moves the state
    kernel_constants: Array = np.zeros(0)  # the kernel reads them after the centre
    cost_kernel: str = ""  # a name in compiled/costs.py
    is_excess: bool = False  # whether that kernel's value stands in place of the squared error
    held: int = 0  # rows of data that each run holds for that kernel
    held_at_random: bool = False  # whether those are a sample of the rows
    scratch: int = 0  # rows that the kernel uses below the state
    rows: str = ""  # how the rows are taken, if the model learns from data
    columns: str = ""  # what is predicted from what, if the rows come from a file
    length: int | None = None  # the number of updates, if it makes one pass over them

    def __repr__(self) -> str:
        return f"<{self.name}>"

    @property
    def _width(self) -> int:
        """How many numbers a step draws."""
        return sum(law.size for law in self.laws)

    @cached_property
    def constants(self) -> dict[str, Any]:
        """The numbers and matrices in the hypotheses, under the names that the results use."""
        return {}

    @property
    def initial_error(self) -> float:
        """The squared error before the first update."""
        return self._squared_error(self.state)

    def _results(self, schedule: schedules.Schedule = 1.0, steps: int = 1) -> Results:
        return Results()

    def _started_at(self, state: Array) -> Self:
        """The same recursion from another state."""
        other = copy.copy(self)
        other.state = state
        return other

    def _prepared(self, updates: int, runs: int = 1) -> Self:
        """The model as the engine should run it, for so many updates in all the runs."""
        return self

    def _other_order(self) -> Self | None:
        """On data: the model that takes the rows in order if this draws them, and the reverse."""
        return None

    def _excess(self) -> "Model | None":
        """The same recursion with J(w) - J(w_o) as its squared error, if it has a cost J."""
        return None

    def _required_excess(self) -> "Model":
        if excess := self._excess():
            return excess
        raise InputError(f"{self.name} has no excess risk: {self.no_cost}")

    def _rows_to_hold(self, source: np.random.Generator) -> Array:
        """What the cost's kernel reads for one group of runs, by row, entry and run."""
        raise NotImplementedError

    def _rounding(self, mu: Array) -> Array:
        """How far rounding may move the state, and the squared error, in each step: two rows."""
        return np.outer([1e-15 * np.linalg.norm(self.centre), 0], np.ones(len(mu)))

    def _squared_error(self, state: Array) -> float:
        """The squared distance of a state from the target."""
        difference = state - self.centre
        return float(np.vdot(difference, difference).real)

    def _directions(self) -> list[Array]:
        """Unit errors along which a one-step inequality is likely to be tight."""
        return [np.ones(self.state.shape) / math.sqrt(self.state.size)]

    def _step(self, states: Array, draws: Array, mu: float) -> tuple[Array, Array]:
        """One step from each of some states, with its own draws: new states and squared errors."""
        from sgaproof.numeric.engine.compiled import updates

        size = self.state.size
        rows = np.vstack([states.T, np.zeros((self.scratch, len(states)))])
        constants = np.append(self.centre, self.kernel_constants)
        squared = getattr(updates, self.kernel).python(rows, draws.T, mu, size, constants)
        return rows[:size].T, squared

    def _advance(self, states: Array, draws: Array, mu: Array) -> Array:
        """Move `states[variant, run]` by `draws[step, :, run]`; gives squared errors by step."""
        raise NotImplementedError

    def _fault(self, state: Array, x: Array, mu: float) -> str | None:
        """The operation that fails in this step: None if none, "" if just the error overflows."""
        raise NotImplementedError

    def _reach(self, mu: Array) -> Array:
        """For each step, a distance that the error surely stays within."""
        return np.full(len(mu), math.inf)

    def _gains(self, draws: Array) -> Array:
        """For each draw, the matrix G with e <- e - mu G (e, 1)."""
        raise NotImplementedError

    def _modes(self) -> exact.Modes | None:
        """The recursion of the second moment, if it closes along the eigenvectors."""
        return None

    def _recursion(self, order: int) -> exact.Recursion | None:
        """A closed recursion for E|error|^order, if there is one of workable size."""
        if self.length or not self.degrees:
            return None
        if (key := (order, self.centre.tobytes())) not in self._recursions:
            affine = self._gains, self.laws, self.degrees, self.state.size, order
            modes = self._modes() if order == 2 else None
            self._recursions[key] = modes or exact.affine_recursion(*affine)
        return self._recursions[key]

    @cached_property
    def _recursions(self) -> dict[tuple[int, bytes], exact.Recursion | None]:
        """Copies of a model share these."""
        return {}

    def __getstate__(self) -> dict[str, Any]:
        """Workers need the update alone."""
        return {key: value for key, value in vars(self).items() if key != "_recursions"}

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self), _recursions=self._recursions)
        return other

    def exact_moments(self, mu: schedules.Schedule, steps: int, order: int = 2) -> Array:
        """`E|error|^order` after 1, 2, ... updates of size `mu`, without sampling.

        `order` is 2 or 4. The array is shorter than `steps` if only the first can be enumerated,
        and empty if the model has neither a closed recursion nor a finite law. A moment is infinite
        where it overflows, and NaN where the update is undefined on some path.

        >>> sga.Quadratic(H=1, w_o=1, sigma_s=1).exact_moments(0.5, steps=3)
        array([0.5    , 0.375  , 0.34375])
        """
        if order not in (2, 4) or schedules.is_list(mu):
            raise InputError("exact moments take one step-size or schedule, and the order 2 or 4")
        sizes = schedules.values(schedules.schedules(mu)[0], whole("steps", steps))
        with np.errstate(all="ignore"):
            return self._moments(sizes, order)

    def _moments(self, sizes: Array, order: int) -> Array:
        if recursion := self._recursion(order):
            moments = recursion.curve(self.state - self.centre, sizes)
            return np.where(np.isfinite(moments), moments, math.inf)
        room = self.enumeration_room // (self.state.size + self._width)
        # One step through a table costs no more than reading the table did.
        room = max([room, *(len(law.values) for law in self.laws if isinstance(law, Finite))])
        paths = exact.enumerate_paths(self._step, self.state, self.laws, sizes, room)
        return np.asarray(paths[order // 2 - 1])

    def steady_state(self, mu: float, order: int = 2) -> float | None:
        """The exact limit of the moment of an `order` under the step `mu`; None if it is unknown.

        >>> sga.Quadratic(H=1, w_o=1, sigma_s=3).steady_state(0.5)
        3.0
        """
        recursion = self._recursion(order)
        return recursion.limit(float(mu)) if recursion else None

    def exact_excess(self, mu: schedules.Schedule, steps: int) -> Array:
        """`E J(w) - J(w_o)` after 1, 2, ... `steps` of size `mu`, as far as `exact_moments` goes.

        >>> sga.Quadratic(H=1, w_o=1, sigma_s=1).exact_excess(0.5, steps=3)
        array([0.25    , 0.1875  , 0.171875])
        """
        return self._required_excess().exact_moments(mu, steps)

    def steady_excess(self, mu: float) -> float | None:
        """The exact limit of `E J(w) - J(w_o)` under the step `mu`; None if it is unknown.

        >>> round(sga.LMS(R_u=2, w_o=1, sigma_v2=0.01).steady_excess(0.1), 6)
        0.005
        """
        return self._required_excess().steady_state(mu)

    def stability_limit(self, order: int = 2) -> float | None:
        """The step-size at which the moment of an `order` starts to diverge; None if unknown.

        >>> round(sga.LMS(R_u=1, w_o=1, sigma_v2=0.01).stability_limit(), 6)
        0.333333
        """
        recursion = self._recursion(order)
        with np.errstate(all="ignore"):
            return recursion.ceiling if recursion else None
