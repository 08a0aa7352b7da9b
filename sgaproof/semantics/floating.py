"""How well formulas hold at many points at once, in floating point. Only ever a guide."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sgaproof.kernel.signature import FORMULA
from sgaproof.kernel.terms import Term, subterms
from sgaproof.semantics.algebraic import to_float

Array: TypeAlias = NDArray[Any]

TOLERANCE = 1e-13  # a comparison that fails by less than this may hold exactly
STRICT = 1e-11  # a strict one must hold by more than this
# A descent nears a point where sides only touch too slowly for that. A loose search has this
# tolerance instead, and asks the strict comparisons for much more room.
LOOSE, ROOM = 1e-6, 1e-2


class Slacks:
    """For each formula, the gap between its sides over their size: nonnegative where it holds.

    The size bounds the effect of relative changes in the variables, so scale does not matter.
    An equation among the formulas keeps its sign; inside a disjunction it is never positive.
    """

    def __init__(
        self, formulas: Sequence[Term], variables: Sequence[Term], loose: bool = False
    ) -> None:
        self._tolerance = LOOSE if loose else TOLERANCE
        self._room = np.array([ROOM * (loose and f.op in ("lt", "ne")) for f in formulas])
        self.formulas, self.variables = formulas, variables
        self.equations = np.array([formula.op == "eq" for formula in formulas], dtype=bool)
        self._steps = [term for term in subterms(*formulas) if term.op != "var"]
        self._numbers = {t: np.float64(to_float(t.data)) for t in self._steps if t.op == "number"}

    def __call__(self, points: Array) -> Array:
        """Variables, and then formulas, run along the last axis. Undefined counts as violated."""
        columns = np.ascontiguousarray(np.moveaxis(points, -1, 0))
        value: dict[Term, Any] = dict(zip(self.variables, columns, strict=True))
        size: dict[Term, Any] = dict(zip(self.variables, abs(columns), strict=True))
        with np.errstate(all="ignore"):
            for t in self._steps:
                if t in self._numbers:
                    value[t], size[t] = self._numbers[t], abs(self._numbers[t])
                    continue
                rule = _formula if t.sort == FORMULA else _scalar
                value[t], size[t] = rule(t, [value[a] for a in t.args], [size[a] for a in t.args])
        slacks = np.empty((*points.shape[:-1], len(self.formulas)))
        for k, formula in enumerate(self.formulas):
            slacks[..., k] = (size if formula.op == "eq" else value)[formula]
        return np.where(np.isfinite(slacks), slacks - self._room, -2.0)

    def hold(self, slacks: Array) -> Array:
        least = np.where(self.equations, -abs(slacks), slacks).min(-1, initial=0)
        return np.asarray(least >= -self._tolerance)


def _formula(term: Term, values: list[Any], sizes: list[Any]) -> tuple[Any, Any]:
    """The slack, and for a comparison its signed gap."""
    match term.op:
        case "and":
            return reduce(np.minimum, values, 1.0), None
        case "or":
            return reduce(np.fmax, values, -1.0), None
        case "not":
            return -values[0] - STRICT, None
        case "implies":
            return np.fmax(-values[0] - STRICT, values[1]), None
    gap = (values[1] - values[0]) / (sizes[0] + sizes[1] + 1e-300)
    slack = gap if term.op in ("lt", "le") else abs(gap) if term.op == "ne" else -abs(gap)
    return slack - STRICT if term.op in ("lt", "ne") else slack, gap


def _scalar(term: Term, values: list[Any], sizes: list[Any]) -> tuple[Any, Any]:
    x, y, size = values[0], values[-1], sizes[0]
    match term.op:
        case "add":
            return reduce(np.add, values), reduce(np.add, sizes)
        case "neg":
            return -x, size
        case "mul":
            return x * y, (abs(x) * sizes[1] + abs(y) * size) / 2
        case "div":
            quotient = x / np.where(abs(y) > TOLERANCE * sizes[1], y, np.nan)
            return quotient, (size + abs(quotient) * sizes[1]) / (2 * abs(y))
        case "pow":
            lower = x if term.data == 2 else x ** max(term.data - 1, 0)
            return (lower * x, abs(lower) * size) if term.data else (x * 0 + 1, 1.0)
        case "root":
            inside = np.where(abs(x) <= TOLERANCE * size, 0.0, x)
            return inside ** (1 / term.data), size ** (1 / term.data)
        case "abs":
            return abs(x), size
        case "min" | "max":
            for other, other_size in zip(values[1:], sizes[1:], strict=True):
                chosen = (np.minimum if term.op == "min" else np.maximum)(x, other)
                x, size = chosen, np.where(chosen == x, size, other_size)
            return x, size
        case "if":
            true = x >= -TOLERANCE
            return np.where(true, values[1], y), np.where(true, sizes[1], sizes[2])
        case "ceil":
            return np.ceil(x - TOLERANCE * size), size + 1
        case "log":
            logarithm = np.log(np.where(x > 0, x, np.nan))
            return logarithm, abs(logarithm) + size / abs(x)
    grown = np.exp(x if term.op == "exp" else y * np.log(np.where(x > 0, x, np.nan)))
    return grown, grown
