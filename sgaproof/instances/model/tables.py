"""How a state holds a table.

One with a row for each member of a family is held row by row. Any other is held as its value at
the symbol `ROW`.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from sgaproof.kernel.signature import INT
from sgaproof.kernel.terms import Term, substitute, variable
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.exact import Evaluation
from sgaproof.semantics.operations import apply
from sgaproof.semantics.scalars import Scalar

ROW = variable("_row", INT)


def is_table(x: Term) -> bool:
    return isinstance(x.sort[1], tuple)


def at_row(row: Scalar, entry: Scalar) -> Value:
    term = substitute(scalars.symbolic(entry), {ROW: scalars.symbolic(row)})
    return term if term.variables else Evaluation({})(term)


def by_cases(row: Scalar, rows: Sequence[Value], other: Callable[[], Value]) -> Value:
    """One of some rows, which count from 1, or else the other value."""
    if isinstance(row := scalars.simplified(row), Fraction):
        return rows[int(row) - 1] if row.denominator == 1 and 1 <= row <= len(rows) else other()
    row = scalars.symbolic(row)
    return _choice(row <= 0, other(), _choice(row <= len(rows), among(row, rows), other()))


def among(row: Term, rows: Sequence[Value], first: int = 1) -> Value:
    """The row at a symbolic place, by halving, so that the choices are not nested deeply."""
    if not (half := len(rows) // 2):
        return rows[0]
    early, late = among(row, rows[:half], first), among(row, rows[half:], first + half)
    return _choice(row <= first + half - 1, early, late)


def _choice(condition: Term, if_so: Value, if_not: Value) -> Value:
    return arrays.entrywise(partial(apply, "if", condition), if_so, if_not)
