"""A quantifier over vectors or functions becomes one over scalars, or a finite conjunction."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import ceil

from sgaproof.kernel.signature import FIELD, INT, REAL, Sort, pointwise
from sgaproof.kernel.syntax import all_of, coarser, eq, implies
from sgaproof.kernel.terms import Term, bind, fresh, open_binder, subterms
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.semantics.exact import Evaluation
from sgaproof.semantics.scalars import ARBITRARY, NORMAL, STATE, Truth, symbols_in
from sgaproof.semantics.spaces import Space, Undrawn

FEW_CASES = 200  # of a quantifier over a range of integers; past that, symbols are tried first
MAX_CASES = 40_000


@lru_cache(maxsize=1 << 12)
def opened(binder: Term) -> tuple[Term, Term]:
    """A variable for the bound one, and the body at that variable."""
    var = fresh(*binder.data)
    return var, open_binder(binder, var)


def truth(space: Space, frame: Evaluation, formula: Term) -> Truth:
    """The truth of a "forall" or an "exists", or an equivalent formula on scalar symbols."""
    if formula.op == "forall" and formula.data == (INT, False):
        return _for_all_integers(space, frame, formula)
    var, body = opened(formula)
    if var.random and not _constants_suffice(frame, var, body):
        raise Undecided("a quantifier ranges over random variables beneath an expectation")
    symbols: list[Term] = []
    value = _arbitrary(var.sort, space.dimension, symbols)
    found = _quantified(formula.op, symbols, frame.binding({var: value}), body)
    if formula.op == "exists" and symbols_in(found, NORMAL, STATE):
        raise Undecided("one witness is needed for infinitely many outcomes")
    return found


def _quantified(op: str, symbols: list[Term], frame: Evaluation, body: Term) -> Truth:
    try:
        found: Truth = frame(body)
    except Undrawn as need:
        if any(isinstance(x, Term) and not x.variables.isdisjoint(symbols) for x in need.key):
            raise Undecided("one draw cannot stand for those of all the members") from None
        raise
    for symbol in reversed(symbols):
        if isinstance(found, Term) and symbol in found.variables:
            found = bind(op, symbol, found)
    return found


def _for_all_integers(space: Space, frame: Evaluation, formula: Term) -> Truth:
    variables, body = [], formula
    while body.op == "forall" and body.data == (INT, False):
        var, body = opened(body)
        variables.append(var)
    span = _range_of(space, frame, variables, body)
    count = None if span is None else (span.stop - span.start) ** len(variables)
    if count is None or count > FEW_CASES:
        try:
            return scalars.every(_at_symbols(space, frame, variables, body))
        except Undecided:
            if count is None or count > MAX_CASES:
                raise
    points = product(map(Fraction, span or ()), repeat=len(variables))
    return scalars.every(frame.binding(dict(zip(variables, p, strict=True)))(body) for p in points)


def _at_symbols(
    space: Space, frame: Evaluation, variables: list[Term], body: Term
) -> Iterator[Truth]:
    """The body at symbols. Two are first equal and then unequal, since equal ones share a draw."""
    symbols = [scalars.symbol(ARBITRARY, INT) for _ in variables]
    values = dict(zip(variables, symbols, strict=True))
    if len(variables) == 2:
        equal = dict.fromkeys(variables, symbols[0])
        yield _quantified("forall", symbols, frame.binding(equal), body)
        space.unequal.add(frozenset(symbols))
        body = eq(*variables) | body
    yield _quantified("forall", symbols, frame.binding(values), body)


def _arbitrary(sort: Sort, dimension: int, symbols: list[Term]) -> Value:
    """A value made of new symbols. A function has its own at each point where it is called."""

    def symbol() -> Term:
        symbols.append(scalars.symbol(ARBITRARY, INT if sort == INT else REAL))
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


def _constants_suffice(frame: Evaluation, var: Term, body: Term) -> bool:
    """A random variable acts as a constant wherever it is known, or only looked at pointwise."""
    conditions = conjuncts(body.args[:1]) if body.op == "implies" else []
    fields = [part.args[1] for part in conditions if part.op == "known" and part.args[0] is var]
    for part in subterms(body):
        if var in part.variables and not pointwise(part.op, part.data):
            if part.op in ("forall", "exists"):
                continue
            if part.op not in ("expect", "known", "finite") or part.args[1].loose:
                return False
            if not any(G is part.args[1] or frame(coarser(G, part.args[1])) for G in fields):
                return False
    return True


def _range_of(space: Space, frame: Evaluation, variables: list[Term], body: Term) -> range | None:
    """A range that holds all the integers that meet the body's condition, if there is one."""
    if body.op != "implies":
        return None
    conditions = [part for part in conjuncts(body.args[:1]) if part.op in ("lt", "le")]
    inner = frame.binding({var: var for var in variables})
    condition = scalars.every(inner(part) for part in conditions if not part.random)
    if isinstance(condition, bool):
        return None if condition else range(0)
    reach = 1 + ceil(sum(abs(part.data) for part in subterms(condition) if part.op == "number"))
    within = all_of((-reach <= var) & (var <= reach) for var in variables)
    return range(-reach, reach + 1) if space.prover.proves(implies(condition, within), 0) else None
