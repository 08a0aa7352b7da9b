"""A formula on arrays: in floats, and exactly at the entries that rounding leaves in doubt."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from sgaproof.errors import InputError, LimitError
from sgaproof.kernel.normal import canonical, gap
from sgaproof.kernel.signature import COMPARISONS, INT, Sort
from sgaproof.kernel.syntax import if_else
from sgaproof.kernel.terms import Term, as_term, fresh, subterms
from sgaproof.proof.engine.logic import replace
from sgaproof.proof.evaluation import digits, exact, rational, require, unknowns
from sgaproof.proof.state import Record
from sgaproof.semantics.algebraic import to_float
from sgaproof.semantics.floating import Array
from sgaproof.semantics.operations import (
    OPERATIONS,
    PIECEWISE,
    TOLERANCE,
    Rounded,
    cases_of,
    operands,
)

MAX_CONDITION = 1e7  # an entry that magnifies rounding errors more is worked out exactly
MAX_ENTRIES, MAX_EXACT = 10**7, 5000
MAX_CASES = 3  # of the minima and their like in one divisor, each of which doubles its length
BLOCK = 1 << 13  # so many entries stay in the processor's cache


class Sweep:
    """The arrays of one call, each under a variable of its own."""

    def __init__(self, result: Record) -> None:
        self.result, self.columns, self.names = result, dict[Term, Array](), dict[Term, str]()
        self.shape: tuple[int, ...] = ()

    def add(self, name: str, value: Any, sort: Sort) -> Term:
        """The variable for an array."""
        column, variable = _floats(name, value, sort), fresh(sort)
        self.columns[variable], self.names[variable] = column, name
        try:
            self.shape = np.broadcast_shapes(self.shape, column.shape)
        except ValueError:
            shapes = (f"{self.names[x]} {array.shape}" for x, array in self.columns.items())
            raise InputError(f"these shapes do not broadcast: {', '.join(shapes)}") from None
        if math.prod(self.shape) > MAX_ENTRIES:
            raise LimitError(f"these arrays are past the limit of {MAX_ENTRIES:,} entries")
        return variable

    def require(self, conditions: Mapping[Term, Term]) -> None:
        """Refuse the first entry that fails a hypothesis by more than rounding."""
        others = {}
        for formula, hypothesis in conditions.items():
            if unknowns(formula) and self.columns.keys() >= {*unknowns(formula)}:
                slack, _ = _rounded(formula, point := self._point(formula))
                for place, numbers in self._entries(point, np.argwhere(~(slack >= -TOLERANCE))):
                    require(self.result, {replace(formula, numbers): hypothesis}, place)
            elif not formula.random:
                others[formula] = hypothesis
        if not (point := self._point(*others)) or not math.prod(self.shape):
            return require(self.result, others)
        # With a symbol that was given no value, each entry takes a search: try the extremes.
        ends = {
            np.unravel_index(f(x), x.shape) for x in point.values() for f in (np.argmin, np.argmax)
        }
        for place, numbers in self._entries(point, sorted(ends)):
            require(self.result, {replace(f, numbers): h for f, h in others.items()}, place)

    def values(self, formula: Term, filled: Term) -> Array:
        """The value at each entry, where `filled` is the `formula` with the values put in."""
        if not (point := self._point(filled)):
            return np.full(self.shape, float(digits(formula, filled)))
        values, sizes = _rounded(filled, point)
        doubtful = np.argwhere(~(np.isfinite(values) & (sizes / MAX_CONDITION <= abs(values))))
        if len(doubtful) > MAX_EXACT:
            reason = f"{len(doubtful):,} entries cancel past what floats resolve"
            raise LimitError(f"{reason}; the limit for exact arithmetic is {MAX_EXACT:,}")
        for index, (place, numbers) in zip(doubtful, self._entries(point, doubtful), strict=True):
            values[*index] = digits(formula, replace(filled, numbers), place)
        return np.broadcast_to(values, self.shape).copy()

    def _point(self, *terms: Term) -> dict[Term, Array]:
        """The arrays that some terms have, in one shape."""
        own = [x for x in self.columns if any(x in term.variables for term in terms)]
        return dict(zip(own, np.broadcast_arrays(*(self.columns[x] for x in own)), strict=True))

    def _entries(
        self, point: Iterable[Term], indices: Iterable[Any]
    ) -> Iterator[tuple[str, dict[Term, Term]]]:
        """The place of each of some entries in words, and its values as the decimals they print."""
        for count, index in enumerate(indices):
            if count == MAX_EXACT:
                raise LimitError(f"more than {MAX_EXACT:,} entries lie at the edge of a hypothesis")
            places, numbers = [], {}
            for x in point:
                name, column = self.names[x], self.columns[x]
                own = np.mod(index[-column.ndim :], column.shape).tolist()
                places.append(f"{name}{own} = {column[*own]}".removesuffix(".0"))
                numbers[x] = exact(name, column[*own])
            yield f"at {' and '.join(places)}, ", numbers


@np.errstate(all="ignore")
def _rounded(term: Term, point: Mapping[Term, Array]) -> tuple[Array, Array]:
    """The values of a term, and the sizes to which their rounding errors are relative."""
    term, shape = _stable(replace(term, rational)), next(iter(point.values())).shape
    flat = {x: array.ravel() for x, array in point.items()}
    values, sizes = np.empty((2, math.prod(shape)))
    for block in (slice(start, start + BLOCK) for start in range(0, len(values), BLOCK)):
        found = {x: Rounded(array[block], abs(array[block])) for x, array in flat.items()}
        for part in (part for part in subterms(term) if part not in flat):
            found[part] = _operation(part, [found[arg] for arg in part.args])
        values[block], sizes[block] = found[term].value, found[term].size
    return values.reshape(shape), sizes.reshape(shape)


def _stable(term: Term) -> Term:
    """With divisors and comparisons multiplied out, 1 - (1 - mu*nu)**2 keeps its digits."""

    def stable(part: Term) -> Term | None:
        with suppress(LimitError):
            if part.op == "div":
                return _stable(part.args[0]) / _expanded(part.args[1])
            if part.op in COMPARISONS:
                return part.with_args([as_term(0), _expanded(gap(part))])
        return None

    return replace(term, stable)


def _expanded(term: Term) -> Term:
    """A term multiplied out, case by case if it has a maximum or its like."""
    choices = [part for part in subterms(term) if part.op in PIECEWISE]
    if not 0 < sum(len(part.args) - 1 or 1 for part in choices) <= MAX_CASES:
        return canonical(term)
    condition, *cases = cases_of(choices[0])
    return if_else(_stable(condition), *(_expanded(replace(term, {choices[0]: x})) for x in cases))


def _operation(term: Term, arguments: list[Rounded]) -> Rounded:
    if not (rule := OPERATIONS[term.op].floating if term.args else None):
        number = np.float64(to_float(term.data) if term.op == "number" else np.nan)
        return Rounded(number, abs(number))
    found = rule(np, *operands(term, arguments))
    if term.op == "power":  # alpha**i has i times the error of alpha
        base, exponent = arguments
        found.size = found.size * (1 + exponent.size * np.nan_to_num(base.size / abs(base.value)))
    elif term.op == "exp":
        found.size = found.size * (1 + arguments[0].size)
    return found


def _floats(name: str, value: Any, sort: Sort) -> Array:
    if np.ma.is_masked(value):
        raise InputError(f"{name} has masked entries; leave them out")
    try:
        given = np.asarray(value)
    except ValueError:
        raise InputError(f"the rows of {name} differ in length") from None
    if given.dtype.kind in "iuf":
        floats = given.astype(float)
    else:  # fractions, or text
        each = (float(digits(exact(name, entry))) for entry in given.ravel().tolist())
        floats = np.fromiter(each, float).reshape(given.shape)
    checks = {"a finite real number": np.isfinite(floats)}
    checks |= {"an integer": floats == np.rint(floats)} if sort == INT else {}
    for wanted, met in checks.items():
        for index in np.argwhere(~met)[:1].tolist():
            raise InputError(f"{name}{index} must be {wanted}, not {given[*index]}")
    return floats
