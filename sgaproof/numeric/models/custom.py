"""A user's own update or gradient, as a plain function or one compiled by Numba."""

import math
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Self

import numpy as np

from sgaproof.errors import InputError
from sgaproof.numeric import inputs
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.laws import Law
from sgaproof.numeric.models.base import Model

Function = Callable[..., Any]

WORTH_COMPILING = 400_000  # updates that take the interpreter about as long as compiling does


def _is_compiled(function: Function | None) -> bool:
    return hasattr(function, "nopython_signatures")


class Update(Model):
    """The recursion state <- update(state, x, mu), where x is a fresh draw.

    The state is an array of any shape, so it can hold several vectors. `draws` is a law or a list
    of independent laws, and x is their entries in one flat array. The squared error is the squared
    distance from `target` (zero unless given), or `error(state)`, such as a Lyapunov function.

    The functions must depend on their arguments alone. On a large job, plain functions are
    compiled if Numba can do it.

    >>> from sgaproof.numeric.laws import Signs
    >>> model = Update(lambda w, x, mu: w - mu * (w + x), start=[1.0], draws=Signs())
    >>> model.exact_moments(0.5, steps=3)
    array([0.5    , 0.375  , 0.34375])
    """

    enumeration_room = 100_000
    descends = False  # whether the function is a gradient

    def __init__(
        self,
        update: Function,
        start: Any,
        draws: Law | Sequence[Law],
        *,
        target: Any = None,
        error: Function | None = None,
    ) -> None:
        self.laws = list(draws) if isinstance(draws, list | tuple) else [draws]  # type: ignore[list-item]
        if not self.laws or not all(isinstance(law, Law) for law in self.laws):
            raise InputError(
                "draws must be a law, such as Gaussian(3) or Finite(rows), or a list of laws"
            )
        if not callable(update) or not (error is None or callable(error)):
            raise InputError("the update, the gradient and the error must be functions")
        state = np.atleast_1d(inputs.array("start", start, allow_complex=True))
        centre = 0 * state if target is None else inputs.array("target", target, allow_complex=True)
        if centre.size != state.size:
            raise InputError(f"the target has {centre.size} entries, and the start {state.size}")
        kind = complex if np.iscomplexobj(start) or np.iscomplexobj(target) else centre.dtype
        self.state = state.astype(np.result_type(state, kind))
        self.centre = centre.reshape(state.shape).astype(self.state.dtype)
        self.h = 2 if np.iscomplexobj(self.state) else 1
        self.function, self.error, self.compiled = update, error, False
        self.name = f"{getattr(update, '__name__', 'update')}, state of shape {state.shape}"
        self._try_out()

    def _call(self, x: Array) -> Any:
        return self.function(self.state.copy(), x.copy(), 0.01)

    def _sample(self) -> Array:
        from sgaproof.numeric.blocks import first_draws

        return first_draws(self.laws, 1)[:, 0]

    def _try_out(self) -> None:
        x = self._sample()[0]
        result, again = np.asarray(self._call(x)), np.asarray(self._call(x))
        if result.dtype.kind not in "fiuc" or (result.shape or (1,)) != self.state.shape:
            gave = f"shape {result.shape}" if result.dtype.kind in "fiuc" else repr(result.tolist())
            raise InputError(
                f"the function must return an array of shape {self.state.shape}, not {gave}"
            )
        if np.iscomplexobj(result) and not np.iscomplexobj(self.state):
            raise InputError("the function returns complex numbers; give a complex start")
        if not np.array_equal(result, again, equal_nan=True):
            raise InputError(
                "the function gave two results for the same arguments; "
                "take its random numbers from `draws`, and keep what it remembers in the state"
            )
        inputs.nonnegative("error(start)", self.squared_error(self.state))

    def squared_error(self, state: Array) -> float:
        return self.error(state) if self.error else super().squared_error(state)

    def prepared(self, updates: int) -> Self:
        """Compile afresh, so that nothing the functions read is stale, and check the result."""
        if updates < WORTH_COMPILING and not _is_compiled(self.function):
            return self
        from sgaproof.numeric.compiled.functions import compile_function

        fast, draws = self.started_at(self.state), self._sample()
        states = np.repeat(self.state[None], len(draws), axis=0)
        expected = self.step(states, draws, 0.01)
        try:
            with warnings.catch_warnings(action="ignore"):
                if not _is_compiled(self.function):
                    fast.function = compile_function(self.function)
                if self.error and not _is_compiled(self.error):
                    fast.error = compile_function(self.error)
                fast.compiled = True
                found = fast.step(states, draws, 0.01)
        except Exception:  # Numba refuses in many ways; the interpreter can still run it
            return self
        agree = all(
            np.allclose(a, b, rtol=1e-9, atol=0) for a, b in zip(found, expected, strict=True)
        )
        return fast if agree else self

    def advance(self, states: Array, draws: Array, mu: Array) -> Array:
        """Move `states[variant, run]` by `draws[step, :, run]`; gives squared errors by step."""
        squared = np.full((len(mu), *states.shape[:2]), math.inf)
        if self.compiled:
            from sgaproof.numeric.compiled.functions import advance

            functions = (self.function, None) if self.descends else (None, self.function)
            x = np.empty(self.width)
            advance(*functions, self.error, self.centre, states, draws, x, mu, squared)
        else:
            for variant, run in np.ndindex(states.shape[:2]):
                # Python's floats raise where NumPy's overflow; either way the run has diverged.
                with suppress(OverflowError), np.errstate(all="ignore"):
                    path = states[variant, run], draws[:, :, run].copy(), mu[:, variant]
                    self._interpret(*path, squared[:, variant, run])
        if (squared < 0).any():
            raise InputError(f"error(state) must not be negative, but was {np.nanmin(squared):g}")
        return squared

    def _interpret(self, state: Array, draws: Array, mu: Array, squared: Array) -> None:
        for step, (x, size) in enumerate(zip(draws, mu.tolist(), strict=True)):
            if self.descends:
                state -= size * np.asarray(self.function(state, x))
            else:
                state[:] = self.function(state, x, size)
            squared[step] = self.squared_error(state)

    def step(self, states: Array, draws: Array, mu: float) -> tuple[Array, Array]:
        moved = np.array(states[None], dtype=self.state.dtype, order="C")
        squared = self.advance(moved, draws.T[None].copy(), np.array([[mu]]))
        return moved[0], squared[0, 0]


class Gradient(Update):
    """The recursion w <- w - mu gradient(w, x) of (3.5), with the minimiser `w_o`.

    `confirm` takes the constants nu, delta, beta and sigma_s on your word, and beta_4 and
    sigma_s4 for the fourth moment. A bound that is then violated shows that they are wrong.
    For complex w the gradient is with respect to the conjugate, as in (3.116).
    """

    theory, descends = "gradient", True

    def __init__(
        self,
        gradient: Function,
        w_o: Any,
        draws: Law | Sequence[Law],
        *,
        start: Any = None,
        **constants: float,
    ) -> None:
        names = ("nu", "delta", "beta", "sigma_s", "beta_4", "sigma_s4")
        for name in constants.keys() - names:
            raise InputError(f"{name} is not one of the constants {', '.join(names)}")
        self._stated = {name: inputs.nonnegative(name, value) for name, value in constants.items()}
        self.w_o = np.atleast_1d(inputs.array("w_o", w_o, allow_complex=True))
        start = np.zeros(self.w_o.shape) if start is None else start
        super().__init__(gradient, start, draws, target=w_o)

    def _call(self, x: Array) -> Any:
        return self.function(self.state.copy(), x.copy())

    @property
    def constants(self) -> dict[str, float]:
        return {"h": self.h, **self._stated}
