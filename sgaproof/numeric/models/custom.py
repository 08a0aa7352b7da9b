"""A user's own update or gradient, as a plain function or one compiled by Numba."""

import io
import math
import re
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Self

import numpy as np

from sgaproof.errors import InputError
from sgaproof.numeric import inputs
from sgaproof.numeric.engine.ensemble import HUGE
from sgaproof.numeric.engine.jobs import first_draws
from sgaproof.numeric.engine.model import Model
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.laws import Law

Function = Callable[..., Any]

WORTH_COMPILING = 400_000  # updates that take the interpreter about as long as compiling does
# Rounding is measured along a line, on groups of seven equally spaced points. Each group has its
# own spacing, so that no period of the rounding errors fits them all.
PROBES = np.repeat(np.sqrt(np.arange(2, 14) / 1e9), 7).cumsum()
_INVALID = {"divide": "0/0", "sqrt": "the root of a negative number"}
_INVALID |= {"log": "the log of a negative number", "power": "a power of a negative number"}
_AFTER_OVERFLOW = {"divide": "inf/inf", "multiply": "inf/inf or 0*inf", "add": "inf - inf"}
_AFTER_OVERFLOW["subtract"] = _AFTER_OVERFLOW["add"]


def _in_words(log: str) -> str:
    """NumPy's log of floating-point errors in words, such as "0/0" or "an overflow in exp"."""
    events = re.findall(r"(\w+) (?:value |by zero )?encountered in (?:scalar )?(.+)", log)
    first = dict(reversed(events))
    invalid = first.get("invalid")
    if "overflow" in first:
        result = _AFTER_OVERFLOW.get(invalid or "")
        return f"{result} after " * bool(result) + f"an overflow in {first['overflow']}"
    if "divide" in first and invalid == "multiply":
        fault = "0/0"  # as zero times the reciprocal of zero
    elif "divide" in first:
        fault = "the log of zero" if first["divide"].startswith("log") else "a division by zero"
    elif invalid:
        fault = _INVALID.get(invalid, f"an invalid {invalid}")
    else:
        return "a value that is not finite"
    return fault + (f" after an underflow in {first['underflow']}" if "underflow" in first else "")


def _rounding_noise(values: Array) -> float:
    """The rounding errors in a smooth function's values at the PROBES.

    Differences of a high order leave nothing else. The two largest may straddle a kink.
    """
    differences = np.diff(values.reshape(len(values) // 7, 7, -1), n=6, axis=1)[:, 0]
    return float(np.nan_to_num(np.sort(np.linalg.norm(differences, axis=1))[-3], posinf=0))


def _one_number(cost: Any) -> float:
    if (numbers := inputs.array("the cost", cost)).size > 1:
        raise InputError(f"the cost must return one number, not an array of shape {numbers.shape}")
    return float(numbers.item())


class Update(Model):
    """A recursion of your own, `state <- update(state, x, mu)`, from the array `start`.

    x is a flat array, drawn afresh from the law or the list of independent laws `draws`. The
    squared error is the squared distance from `target` (zero by default), or else `error(state)`,
    such as a Lyapunov function. With a `cost` that is least at the target, a run also has the mean
    of `cost(state) - cost(target)` as its excess risk. The functions must depend on their
    arguments alone. On a large job, they are compiled if Numba can do it.

    >>> model = sga.Update(lambda w, x, mu: w - mu * (w + x), start=[1.0], draws=sga.Signs())
    >>> model.exact_moments(0.5, steps=3)
    array([0.5    , 0.375  , 0.34375])
    """

    enumeration_room = 100_000
    descends = False  # whether the function is a gradient
    no_cost = "give it cost=, the function that it minimises"
    _least = 0.0  # taken off the value of `error`

    def __init__(
        self,
        update: Function,
        start: Any,
        draws: Law | Sequence[Law],
        *,
        target: Any = None,
        error: Function | None = None,
        cost: Function | None = None,
    ) -> None:
        self.laws = list(draws) if isinstance(draws, list | tuple) else [draws]  # type: ignore[list-item]
        if not self.laws or not all(isinstance(law, Law) for law in self.laws):
            raise InputError(
                "draws must be a law, such as Gaussian(3) or Finite(rows), or a list of laws"
            )
        if not callable(update) or not all(f is None or callable(f) for f in (error, cost)):
            raise InputError("the update, the gradient, the error and the cost must be functions")
        state = np.atleast_1d(inputs.array("start", start, allow_complex=True))
        centre = 0 * state if target is None else inputs.array("target", target, allow_complex=True)
        if centre.size != state.size:
            raise InputError(f"the target has {centre.size} entries, and the start {state.size}")
        kind = complex if np.iscomplexobj(start) or np.iscomplexobj(target) else centre.dtype
        self.state = state.astype(np.result_type(state, kind))
        self.centre = centre.reshape(state.shape).astype(self.state.dtype)
        self.h = 2 if np.iscomplexobj(self.state) else 1
        self.function, self.error, self.cost, self.compiled = update, error, cost, False
        self.error_name = "mean of the error function" if error else self.error_name
        self.name = f"{getattr(update, '__name__', 'update')}, state of shape {state.shape}"
        self._check_the_function()
        if cost:
            self._excess()  # which checks the cost

    def _call(self, x: Array) -> Any:
        return self.function(self.state.copy(), x.copy(), *() if self.descends else [0.01])

    def _check_the_function(self) -> None:
        x = first_draws(self.laws, 1)[0, 0]
        try:
            with np.errstate(all="ignore"):
                result, again = np.asarray(self._call(x)), np.asarray(self._call(x))
        except ArithmeticError as error:
            raise InputError(f"the function fails at the start: {error!r}") from None
        if result.dtype.kind not in "fiuc" or (result.shape or (1,)) != self.state.shape:
            gave = f"shape {result.shape}" if result.dtype.kind in "fiuc" else repr(result.tolist())
            wanted = f"an array of shape {self.state.shape}"
            raise InputError(f"the function must return {wanted}, not {gave}")
        if np.iscomplexobj(result) and not np.iscomplexobj(self.state):
            raise InputError("the function returns complex numbers; give a complex start")
        if not np.array_equal(result, again, equal_nan=True):
            raise InputError(
                "the function gave two results for the same arguments; "
                "take its random numbers from `draws`, and keep what it remembers in the state"
            )
        with np.errstate(all="ignore"):
            self._first_error = inputs.nonnegative("error(start)", self.initial_error)

    def _squared_error(self, state: Array) -> float:
        if self.is_excess and self.error:
            return float(np.asarray(self.error(state)).item().real) - self._least
        return self.error(state) if self.error else super()._squared_error(state)

    def _excess(self) -> Model | None:
        if self.cost is None:
            return None
        other = self._started_at(self.state)
        other.error, other.cost, other.is_excess = self.cost, None, True
        other.error_name, other.compiled = self.excess_name, False
        with np.errstate(all="ignore"):
            least, first = (_one_number(self.cost(x.copy())) for x in (self.centre, self.state))
        other._least, other._first_error = least, max(first - least, 0)
        other._refuse_negative(np.array(first - least))
        return other

    def _refuse_negative(self, squared: Array) -> None:
        """A difference such as f(w) - f(w_o) may cancel to a little below zero."""
        if not (squared < -1e-6 * self._first_error).any():
            return
        least = np.nanmin(squared)
        if not self.is_excess:
            raise InputError(f"error(state) must not be negative, but was {least:g}")
        # A run may start at the target, and then its first error gives no scale.
        if least < -1e-12 * max(abs(self._least), np.linalg.norm(self.centre) ** 2):
            below = f"the cost falls {-least:g} below its value at the target"
            raise InputError(f"{below}, so that is not its minimiser")

    def _prepared(self, updates: int, runs: int = 1) -> Self:
        """Compile afresh, so that nothing the functions read is stale, and check the result."""
        if updates < WORTH_COMPILING and not hasattr(self.function, "nopython_signatures"):
            return self
        from sgaproof.numeric.engine.compiled.functions import compile_function

        fast, draws = self._started_at(self.state), first_draws(self.laws, 1)[:, 0]
        states = np.repeat(self.state[None], len(draws), axis=0)
        expected = self._step(states, draws, 0.01)
        try:
            with warnings.catch_warnings(action="ignore"):
                fast.function = compile_function(self.function)
                fast.error = self.error and compile_function(self.error)
                fast.compiled = True
                found = fast._step(states, draws, 0.01)
        except Exception:  # Numba refuses in many ways; the interpreter can still run it
            return self
        close = partial(np.allclose, rtol=1e-9, atol=0, equal_nan=True)
        return fast if all(map(close, found, expected)) else self

    def _advance(self, states: Array, draws: Array, mu: Array) -> Array:
        squared = np.full((len(mu), *states.shape[:2]), math.nan)
        if self.compiled:
            from sgaproof.numeric.engine.compiled.functions import advance

            functions = (self.function, None) if self.descends else (None, self.function)
            x = np.empty(self._width)
            try:
                advance(*functions, self.error, self.centre, states, draws, x, mu, squared)
            except ZeroDivisionError:
                raise InputError("the compiled function met 0/0, or a division by zero") from None
            if self._least:
                squared -= self._least
        else:
            for variant, run in np.ndindex(states.shape[:2]):
                # Python's floats raise where NumPy's give inf or NaN; either way the run ends.
                with suppress(ArithmeticError), np.errstate(all="ignore"):
                    path = states[variant, run], draws[:, :, run].copy(), mu[:, variant]
                    self._interpret(*path, squared[:, variant, run])
        self._refuse_negative(squared)
        return np.asarray(np.maximum(squared, 0, out=squared))

    def _fault(self, state: Array, x: Array, mu: float) -> str | None:
        log = io.StringIO()
        try:
            with np.errstate(all="log", call=log):
                moved, squared = self._plain_step(state, x, mu)
        except ArithmeticError as error:
            overflow = isinstance(error, OverflowError)
            return "an overflow" if overflow else "0/0 or a division by zero"
        if np.isfinite(squared):
            return None
        if self.error or not np.isfinite(moved).all():
            # Where the machine has wider numbers, they show whether the error is really so large.
            with suppress(Exception), np.errstate(all="ignore"):
                wide = state.astype(np.result_type(state, np.longdouble))
                moved, squared = self._plain_step(wide, x, mu)
        representable = np.isfinite(squared if self.error else moved).all()
        return "" if representable and squared > HUGE else _in_words(log.getvalue())

    def _plain_step(self, state: Array, x: Array, mu: float) -> tuple[Array, Any]:
        """One step in the interpreter, even if Numba has compiled the functions."""
        plain, squared = self._started_at(state.copy()), np.zeros(1, state.real.dtype)
        plain.function = getattr(self.function, "py_func", self.function)
        plain.error = getattr(self.error, "py_func", self.error)
        plain._interpret(plain.state, x[None].copy(), np.array([mu]), squared)
        return plain.state, squared[0]

    def _rounding(self, mu: Array) -> Array:
        """Measured at some steps of one run, since the functions may subtract large numbers."""
        draws = first_draws(self.laws, min(len(mu), max(20_000 // self._width, 1)))[0]
        moving, steps, found = self.state[None, None].copy(), [0], []
        while (now := steps[-1]) < len(draws) and np.isfinite(moving).all():
            found.append(self._rounding_at(moving[0, 0], draws[now], mu[now]))
            steps.append(min(2 * now + 1, max(len(draws) - 1, now + 1)))
            self._advance(moving, draws[now : steps[-1], :, None].copy(), mu[now : steps[-1], None])
        logs = np.log(np.clip(found, 1e-308, 1e308)).T
        measured = np.exp([np.interp(range(len(mu)), steps[:-1], row) for row in logs])
        return np.asarray(np.maximum(measured, super()._rounding(mu)))

    def _rounding_at(self, state: Array, x: Array, mu: float) -> tuple[float, float]:
        size = max(abs(point).max() for point in (state, self.state, self.centre))
        direction = size * np.linspace(1, 0.7, state.size).reshape(state.shape)
        near = state + np.multiply.outer(PROBES, direction)
        try:
            states, squared = self._step(near, np.tile(x, (len(near), 1)), mu)
        except (ValueError, LookupError, AssertionError):  # the functions need not be defined there
            return 0.0, 0.0
        # Anything coarser is the function's own doing, such as a quantiser's.
        if self.error:
            return 0.0, min(_rounding_noise(squared), 1e-6 * max(self._first_error, size**2))
        return min(_rounding_noise(states), 1e-6 * size), 0.0

    def _interpret(self, state: Array, draws: Array, mu: Array, squared: Array) -> None:
        for step, (x, size) in enumerate(zip(draws, mu.tolist(), strict=True)):
            if self.descends:
                state -= size * np.asarray(self.function(state, x))
            else:
                state[:] = self.function(state, x, size)
            squared[step] = self._squared_error(state)

    def _step(self, states: Array, draws: Array, mu: float) -> tuple[Array, Array]:
        moved = np.array(states[None], dtype=self.state.dtype, order="C")
        squared = self._advance(moved, draws.T[None].copy(), np.array([[mu]]))
        return moved[0], squared[0, 0]
