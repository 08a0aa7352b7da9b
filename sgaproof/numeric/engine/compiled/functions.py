"""The loop around a user's compiled function. It is compiled anew for each, and never cached."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from sgaproof.numeric.inputs import Array

Function = Callable[..., Any]


def compile_function(function: Function) -> Function:
    """Compile a plain function so that it overflows and checks indices as NumPy does."""
    if hasattr(function, "nopython_signatures"):  # the user has compiled it
        return function
    return numba.njit(function, error_model="numpy", boundscheck=True)  # type: ignore[no-any-return]


@intrinsic  # type: ignore[untyped-decorator]
def _borrowed(_: Any, kind: Any) -> Any:
    """An array without its owner, so that no view of it has to count references."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        array = context.make_array(kind)(context, builder, values[0])
        array.meminfo = array.meminfo.type(None)
        return array._getvalue()

    return kind(kind), emit


@numba.njit(nogil=True)  # type: ignore[untyped-decorator]
def advance(
    gradient: Function | None,
    update: Function | None,
    error: Function | None,
    centre: Array,
    states: Array,
    draws: Array,
    x: Array,
    mu: Array,
    squared: Array,
) -> None:
    x, states, target = _borrowed(x), _borrowed(states), centre.ravel()
    for variant in range(states.shape[0]):
        for run in range(states.shape[1]):
            state = states[variant, run]
            entries = state.ravel()
            for step in range(len(mu)):
                size = mu[step, variant]
                for k in range(len(x)):
                    x[k] = draws[step, k, run]
                if gradient is not None:
                    slopes = np.asarray(gradient(state, x)).ravel()
                    if len(slopes) != len(entries):
                        raise ValueError("the gradient changed its shape during the run")
                    for k in range(len(entries)):
                        entries[k] -= size * slopes[k]
                if update is not None:
                    state[:] = update(state, x, size)
                total = 0.0
                if error is None:
                    for k in range(len(entries)):
                        difference = entries[k] - target[k]
                        total += (difference * np.conj(difference)).real
                else:
                    total = error(state)
                squared[step, variant, run] = total
