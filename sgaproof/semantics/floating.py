"""The floating evaluator: terms at many points at once, in NumPy. It is only ever a guide."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sgaproof.errors import InputError
from sgaproof.kernel.signature import FORMULA
from sgaproof.kernel.terms import Term
from sgaproof.semantics.algebraic import to_float
from sgaproof.semantics.operations import OPERATIONS, TOLERANCE
from sgaproof.semantics.records import Rounded, operands

Array: TypeAlias = NDArray[Any]

# A descent nears a point where two sides only touch too slowly for TOLERANCE. A loose search has
# this tolerance instead, and asks the strict comparisons for much more room.
LOOSE, ROOM = 1e-6, 1e-2


class _Steps:
    """The operations that lead from some inputs to some terms, innermost first."""

    def __init__(self, terms: Iterable[Term], inputs: Sequence[Term]) -> None:
        self._inputs = dict.fromkeys(inputs)
        self._constants: dict[Term | int, Any] = {}  # numbers, and exponents as they are
        self._steps: dict[Term, tuple[Callable[..., Any], list[Term | int]]] = {}
        for term in terms:
            self._add(term)

    def _add(self, term: Term) -> None:
        if term in self._steps or term in self._inputs:
            return
        if term.op == "number":
            number = np.float64(to_float(term.data))
            self._constants[term] = Rounded(number, abs(number))
        elif term.op in OPERATIONS and (rule := OPERATIONS[term.op].floating):
            for arg in term.args:
                self._add(arg)
            self._constants[term.data] = term.data
            self._steps[term] = rule, operands(term, [*term.args])
        else:
            raise InputError(f"a value is needed for {term}")

    def __call__(self, values: Iterable[Array], tolerant: bool = True) -> dict[Any, Rounded]:
        """Unless it is `tolerant`, each float is taken as exact, and so has the size 0."""
        found = self._constants.copy()
        for x, array in zip(self._inputs, values, strict=True):
            found[x] = Rounded(array, abs(array) if tolerant else 0.0)
        with np.errstate(all="ignore"):
            for term, (rule, arguments) in self._steps.items():
                result = rule(np, *map(found.__getitem__, arguments))
                found[term] = result if tolerant else Rounded(result.value, 0.0)
        return found


def value(term: Term, point: Mapping[Term, ArrayLike]) -> Array:
    """A scalar or a formula, at arrays that broadcast. An undefined scalar is NaN."""
    arrays = [np.asarray(x, dtype=float) for x in point.values()]
    found = _Steps([term], list(point))(arrays, tolerant=False)[term].value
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
        self._steps = _Steps(formulas, variables)

    def __call__(self, points: Array) -> Array:
        """Variables, and then formulas, run along the last axis. Undefined counts as violated."""
        found = self._steps(np.ascontiguousarray(np.moveaxis(points, -1, 0)))
        slacks = np.empty((*points.shape[:-1], len(self.formulas)))
        for k, formula in enumerate(self.formulas):
            slacks[..., k] = found[formula].size if formula.op == "eq" else found[formula].value
        return np.where(np.isfinite(slacks), slacks - self._room, -2.0)

    def hold(self, slacks: Array) -> Array:
        least = np.where(self.equations, -abs(slacks), slacks).min(-1, initial=0)
        return np.asarray(least >= -self._tolerance)
