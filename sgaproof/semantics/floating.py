"""Evaluation in floating point: at many points at once in NumPy, or as code that Numba can compile.

No proof rests on it. The code holds numbers and the fixed words of the records, and never a
user's text.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sgaproof.errors import InputError, LimitError
from sgaproof.kernel.signature import COMPARISONS, FORMULA, INT
from sgaproof.kernel.terms import Term, subterms
from sgaproof.semantics.algebraic import to_float
from sgaproof.semantics.operations import (
    NUMERIC,
    OPERATIONS,
    PIECEWISE,
    TOLERANCE,
    Rounded,
    operands,
)

Array: TypeAlias = NDArray[Any]

# A descent nears a point where two sides only touch too slowly for TOLERANCE. A loose search has
# this tolerance instead, and asks the strict comparisons for much more room.
LOOSE, ROOM = 1e-6, 1e-2
MAX_OPERATIONS = 200_000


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


class Program:
    """A function of some arrays and numbers, whose value is one term or an array of several.

    `inputs` says where each variable is read, such as "state[0]". A `precise` program works on
    mpmath's numbers, which do not overflow.
    """

    def __init__(
        self,
        arguments: str,
        inputs: Mapping[Term, str],
        outputs: Sequence[Term] | Term,
        precise: bool = False,
    ):
        self.precise = precise
        terms = [outputs] if isinstance(outputs, Term) else outputs
        names: dict[Term, str] = {}
        lines = [f"def generated({arguments}):"]
        for term in subterms(*terms):
            if term.op == "number":
                names[term] = _literal(term.data, precise)
                continue
            names[term] = f"t{len(lines)}"
            lines.append(f"    {names[term]} = {inputs.get(term) or _operation(term, names)}")
        if len(lines) > MAX_OPERATIONS:
            raise LimitError(f"a step has more than {MAX_OPERATIONS:,} operations")
        if isinstance(outputs, Term):
            lines.append(f"    return {names[outputs]}")
        else:
            # In place, since a new array at each step would cost more than the step.
            lines += [f"    state[{i}] = {names[term]}" for i, term in enumerate(outputs)]
            lines.append("    return state")
        self.source = "\n".join(lines)

    def function(self) -> Callable[..., Any]:
        space: dict[str, Any] = {"np": np, "one": 1.0}
        if self.precise:
            from mpmath import mp

            space = {"np": mp, "one": mp.one}
        exec(self.source, space)
        return space["generated"]  # type: ignore[no-any-return]


def _literal(value: Fraction, precise: bool) -> str:
    try:
        top, bottom = value.as_integer_ratio()
        return f"(np.mpf({top:#x}) / {bottom:#x})" if precise else f"({float(value)!r})"
    except OverflowError:
        raise InputError("a number in the example is too large to simulate") from None


def _compared(condition: Term) -> list[Term]:
    """The numbers that a condition compares, whatever the outcome of its first comparison."""
    if condition.op in COMPARISONS:
        return list(condition.args)
    return _compared(condition.args[0]) if condition.args else []


def _operation(term: Term, names: Mapping[Term, str]) -> str:
    if term.op not in OPERATIONS or not (write := OPERATIONS[term.op].code):
        raise InputError(f"{term} cannot be simulated")
    code = write(*operands(term, [names[arg] for arg in term.args]))
    match term.op, term.args:
        case "mul", [Term(op="number", data=c), x] if x.sort == INT and c.denominator < 2**53:
            # An integer is divided, since 49*(1/49) is less than 1, and so has the wrong floor.
            return f"{names[x]} * {c.numerator}.0 / {c.denominator}.0" if abs(c) < 2**53 else code
    if term.op not in PIECEWISE or len(term.args) == 1:
        return code
    # A comparison with NaN is false, so a choice that rests on one would hide it.
    compared = _compared(term.args[0]) if term.op == "if" else term.args
    numbers = " and ".join(f"{names[x]} == {names[x]}" for x in compared if x.op != "number")
    return f"({code}) if {numbers} else np.nan" if numbers else code
