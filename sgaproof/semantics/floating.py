"""The floating evaluator: terms at many points at once, in NumPy. It is only ever a guide."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sgaproof.errors import InputError
from sgaproof.kernel.signature import FORMULA
from sgaproof.kernel.terms import Term
from sgaproof.semantics.algebraic import to_float
from sgaproof.semantics.operations import NUMERIC, OPERATIONS, TOLERANCE, Rounded, operands

Array: TypeAlias = NDArray[Any]

# A descent nears a point where two sides only touch too slowly for TOLERANCE. A loose search has
# this tolerance instead, and asks the strict comparisons for much more room.
LOOSE, ROOM = 1e-6, 1e-2


@lru_cache(maxsize=1 << 12)
def _number(term: Term) -> Rounded:
    return Rounded(x := np.float64(to_float(term.data)), abs(x))


def _evaluate(term: Term, found: dict[Term, Rounded], tolerant: bool = True) -> Rounded:
    """Add a term to those `found`. Unless it is `tolerant`, each float is taken as exact."""
    if term.op == "number":
        return _number(term)
    if term.op not in NUMERIC or not (rule := OPERATIONS[term.op].floating):
        raise InputError(f"a value is needed for {term}")
    arguments = [found.get(arg) or _evaluate(arg, found, tolerant) for arg in term.args]
    result = rule(np, *operands(term, arguments))
    return found.setdefault(term, result if tolerant else Rounded(result.value, 0.0))


@np.errstate(all="ignore")
def value(term: Term, point: Mapping[Term, ArrayLike]) -> Array:
    """A scalar or a formula, at arrays that broadcast. An undefined scalar is NaN."""
    given = {x: Rounded(np.asarray(array, dtype=float), 0.0) for x, array in point.items()}
    found = (given.get(term) or _evaluate(term, given, tolerant=False)).value
    return np.asarray(found >= -TOLERANCE if term.sort == FORMULA else found)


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

    @np.errstate(all="ignore")
    def __call__(self, points: Array) -> Array:
        """Variables, and then formulas, run along the last axis. Undefined counts as violated."""
        columns = zip(self.variables, np.ascontiguousarray(np.moveaxis(points, -1, 0)), strict=True)
        found = {x: Rounded(column, abs(column)) for x, column in columns}
        slacks = np.empty((*points.shape[:-1], len(self.formulas)))
        for k, formula in enumerate(self.formulas):
            slack = _evaluate(formula, found)
            slacks[..., k] = slack.size if formula.op == "eq" else slack.value
        return np.where(np.isfinite(slacks), slacks - self._room, -2.0)

    def hold(self, slacks: Array) -> Array:
        least = np.where(self.equations, -abs(slacks), slacks).min(-1, initial=0)
        return np.asarray(least >= -self._tolerance)
