"""A quantifier over vectors or functions becomes one over scalars, or a finite conjunction."""

from __future__ import annotations

from fractions import Fraction
from itertools import product
from math import ceil
from typing import TYPE_CHECKING

from sgaproof.calculus.instances import arrays, scalars
from sgaproof.calculus.instances.arrays import Value
from sgaproof.calculus.instances.deciding import opened, proves
from sgaproof.calculus.instances.scalars import Truth
from sgaproof.kernel.signature import FIELD, INT, REAL, Sort, pointwise
from sgaproof.kernel.syntax import all_of, coarser, implies
from sgaproof.kernel.terms import Term, bind, fresh, subterms
from sgaproof.search.algebraic import Undecided
from sgaproof.search.points.scalars import conjuncts

if TYPE_CHECKING:
    from sgaproof.calculus.instances.frames import Frame

MAX_CASES = 10_000  # of a quantifier over a range of integers


def truth(frame: Frame, formula: Term) -> Truth:
    var, body = opened(formula)
    if var.sort == INT and formula.op == "forall" and (cases := _cases(frame, formula)) is not None:
        return scalars.every(frame.binding(values)(part) for values, part in cases)
    if var.random and not _constants_suffice(frame, var, body):
        raise Undecided("a quantifier ranges over random variables beneath an expectation")
    symbols: list[Term] = []
    found: Truth = frame.binding({var: _arbitrary(var.sort, frame.space.dimension, symbols)})(body)
    for symbol in reversed(symbols):
        if isinstance(found, Term) and symbol in found.variables:
            found = bind(formula.op, symbol, found)
    return found


def _arbitrary(sort: Sort, dimension: int, symbols: list[Term]) -> Value:
    """A value made of new symbols. A function has its own at each point where it is called."""

    def symbol() -> Term:
        symbols.append(fresh(INT if sort == INT else REAL))
        return symbols[-1]

    def function(argument: Value) -> Value:
        if not all(isinstance(x, Fraction) for x in arrays.entries(argument)):
            raise Undecided("an arbitrary function is called at a point that is not fixed")
        if argument not in table:
            table[argument] = _arbitrary(sort[1], dimension, symbols)
        return table[argument]

    table: dict[Value, Value] = {}
    if sort == FIELD:
        raise Undecided("a quantifier ranges over sigma-fields")
    return function if isinstance(sort, tuple) else arrays.filled(sort, dimension, symbol)


def _constants_suffice(frame: Frame, var: Term, body: Term) -> bool:
    """A random variable acts as a constant wherever it is known, or only looked at pointwise."""
    conditions = conjuncts(body.args[:1]) if body.op == "implies" else []
    fields = [part.args[1] for part in conditions if part.op == "known" and part.args[0] is var]
    for part in subterms(body):
        if var in part.variables and not pointwise(part.op, part.data):
            if part.op in ("forall", "exists", "finite"):
                continue
            if part.op not in ("expect", "known") or part.args[1].loose:
                return False
            if not any(G is part.args[1] or frame(coarser(G, part.args[1])) for G in fields):
                return False
    return True


def _cases(frame: Frame, formula: Term) -> list[tuple[dict[Term, Value], Term]] | None:
    """The instances of "for all integers that meet a condition", if only finitely many do."""
    variables, body = [], formula
    while body.op == "forall" and body.data[0] == INT:
        var, body = opened(body)
        variables.append(var)
    if body.op != "implies":
        return None
    conditions = [part for part in conjuncts(body.args[:1]) if part.op in ("lt", "le")]
    inner = frame.binding({var: var for var in variables})
    condition = scalars.every(inner(part) for part in conditions if not part.random)
    if isinstance(condition, bool):
        return None if condition else []
    reach = 1 + ceil(sum(abs(part.data) for part in subterms(condition) if part.op == "number"))
    within = all_of((-reach <= var) & (var <= reach) for var in variables)
    if (2 * reach) ** len(variables) > 4 * MAX_CASES or not proves(implies(condition, within), 0):
        return None
    points = product(map(Fraction, range(-reach, reach + 1)), repeat=len(variables))
    return [(dict(zip(variables, point, strict=True)), body) for point in points]
