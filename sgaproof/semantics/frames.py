"""The exact evaluator at one outcome of a probability space.

To the arithmetic and the logic of `Evaluation` this adds the operations that look beyond one
point: functions, sums, means, derivatives, limits, statements about a law, and quantifiers. One
over vectors or functions becomes one over scalars, or a finite conjunction.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from itertools import product
from math import ceil, floor, prod
from typing import Any

from sgaproof.kernel import blocks
from sgaproof.kernel.signature import FIELD, INT, REAL, Sort, pointwise
from sgaproof.kernel.syntax import add_up, all_of, always, coarser, eq, implies
from sgaproof.kernel.terms import Term, as_term, bind, fresh, open_binder, subterms
from sgaproof.semantics import arrays, derivatives, scalars
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.semantics.definedness import needs
from sgaproof.semantics.exact import Evaluation, Undefined
from sgaproof.semantics.scalars import ARBITRARY, NORMAL, STATE, Truth, symbols_in
from sgaproof.semantics.spaces import Field, Observable, Outcome, Space, Undrawn

MAX_SUMMANDS = 10_000
LIMITS = frozenset({"tends_to", "limsup_le", "summable", "converges"})
FEW_CASES = 200  # of a quantifier over a range of integers; past that, symbols are tried first
MAX_CASES = 40_000


class Frame(Evaluation):
    """An outcome, with values for the variables that are bound."""

    def __init__(self, space: Space, outcome: Outcome, bindings: Mapping[Term, Value] = {}) -> None:
        super().__init__(bindings, space.dimension)
        self.space, self.outcome = space, outcome

    def binding(self, more: Mapping[Term, Value]) -> "Frame":
        return Frame(self.space, self.outcome, {**self.bindings, **more})

    def observable(self, term: Term) -> Observable:
        """The value of a term as a function of the outcome."""
        return lambda outcome: Frame(self.space, outcome, self.bindings)(term)

    def _compute(self, term: Term) -> Value:
        """What is not random is computed once for the whole space."""
        if term.random or term.op == "number":
            return Evaluation._compute(self, term)
        key = term, *(pair for pair in self.bindings.items() if pair[0] in term.variables)
        if (value := self.space.constants.get(key)) is None:
            anywhere = Frame(self.space, None, self.bindings)
            value = self.space.constants[key] = Evaluation._compute(anywhere, term)
        return value

    def _structure(self, term: Term) -> Value:
        op, args = term.op, term.args
        match op:
            case "var":
                return self.space.symbol(term, self.outcome)
            case "call":
                return self(args[0])(self(args[1]))
            case "lambda":
                var, body = opened(term)
                return lambda argument: self.binding({var: argument})(body)
            case "expect" if args[0].random:
                return self.space.mean(self.observable(args[0]), self(args[1]), self.outcome)
            case "expect":
                return self(args[0])
            case "sum":
                return self._sum(term)
            case "trivial":
                return Field()
            case "join":
                return self(args[0]) | self._field(args[1])
            case "forall" | "exists":
                return _quantifier(self, term)
            case "always" | "finite" | "known" | "coarser" | "independent":
                before = self.space.doubtful
                truth = self._surely(*args) if op == "always" else self._if_defined(term)
                if truth is not True and self.space.doubtful > before:
                    raise Undecided("it may fail only at an outcome of probability 0")
                return truth
            case "block_eq":
                equivalence, _ = blocks.equality_means(*args).statement.args
                _, entrywise = equivalence.args
                return self(entrywise)
            case "block_le":
                return arrays.semidefinite(self._real_form(args[1] - args[0]))
            case _ if op in LIMITS:
                return self.space.limit(op, args[0], self.bindings, *map(self, args[1:]))
            case _ if op in derivatives.VALUES:
                return derivatives.VALUES[op](self.space, *map(self, args))
        return super()._structure(term)

    def _sum(self, term: Term) -> Value:
        summand, start, stop = term.args
        first = scalars.simplified(self(start))
        if isinstance(length := scalars.simplified(scalars.minus(self(stop), first)), Term):
            return self.space.long_sum(term, self.outcome, self.bindings)
        if (count := scalars.integer(length)) > MAX_SUMMANDS:
            raise Undecided(f"a sum has more than {MAX_SUMMANDS:,} terms")
        if count < 0:
            raise Undefined(term)
        parts = [self(summand)(scalars.add([first, Fraction(j)])) for j in range(count)]
        return arrays.add(parts) if parts else self(add_up([], term.sort))

    def _field(self, term: Term) -> Field:
        return self(term) if term.sort == FIELD else Field(0, (self.observable(term),))

    def _surely(self, event: Term) -> Truth:
        truth = scalars.every(self.space.values(self.observable(event)))
        return self._almost_surely(truth) if symbols_in(truth, NORMAL) else truth

    def _if_defined(self, formula: Term) -> Truth:
        """A statement about a law, which needs its quantities to be defined almost surely."""
        defined = self(always(all_of(needs(formula)))) if needs(formula) else True
        if defined is False:
            raise Undefined(formula)
        truth = self._of_the_law(formula.op, *formula.args)
        if not truth and defined is not True:
            raise Undecided("a value is not shown to be defined")
        return truth and defined

    def _of_the_law(self, op: str, *args: Term) -> bool:
        match op:
            case "finite":
                return self.space.finite(self.observable(args[0]))
            case "known":
                return self._known(*args)
            case "coarser":
                return self.space.coarser(self(args[0]), self(args[1]))
        return self.space.independent(*map(self._field, args))

    def _almost_surely(self, truth: Any) -> bool:
        """Decide a formula in normal draws here, since they mean nothing outside of it."""
        if self.space.prover.settle(truth):
            return True
        if truth.variables != symbols_in(truth, NORMAL):
            raise Undecided("whether it holds almost surely depends on a symbol")
        return False

    def _known(self, x: Term, field: Term) -> bool:
        if not x.random or (x.op == "var" and x in self.bindings):
            return True
        if not isinstance(x.sort, tuple):
            return self.space.known(self.observable(x), self(field))
        if rows := self.space.rows_of(x):
            return all(self._known(x(row), field) for row in rows)
        anywhere = fresh(sort := x.sort[0])
        entry = partial(scalars.symbol, ARBITRARY, INT if sort == INT else REAL)
        point = arrays.filled(sort, self.dimension, entry)
        return self.binding({anywhere: point})._known(x(anywhere), field)

    def _real_form(self, matrix: Term) -> arrays.Matrix:
        """[[X, -Y], [Y, X]] for X + jY; it is positive semidefinite just when X + jY is."""

        def rows(entry: blocks.Entry, part: Term) -> arrays.Matrix:
            value = self(part)
            if entry.tall:
                return value if entry.wide else [(x,) for x in value]
            return [value if entry.wide else (value,)]

        def joined(pieces: list[arrays.Matrix]) -> Iterator[tuple[Any, ...]]:
            return (sum(map(tuple, parts), ()) for parts in zip(*pieces, strict=True))

        grid = blocks.entries(matrix)
        top = [[(e, e.re) for e in line] + [(e, -e.im) for e in line] for line in grid]
        bottom = [[(e, e.im) for e in line] + [(e, e.re) for e in line] for line in grid]
        return [row for line in top + bottom for row in joined([rows(*pair) for pair in line])]


def holds(space: Space, formula: Term, bindings: Mapping[Term, Value] = {}) -> bool:
    """Whether a formula holds at every outcome."""
    truths = space.values(Frame(space, None, bindings).observable(formula))
    return space.prover.settle(scalars.every(truths))


@lru_cache(maxsize=1 << 12)
def opened(binder: Term) -> tuple[Term, Term]:
    """A variable for the bound one, and the body at that variable."""
    var = fresh(*binder.data)
    return var, open_binder(binder, var)


def _quantifier(frame: Frame, formula: Term) -> Truth:
    """The truth of a "forall" or an "exists", or an equivalent formula on scalar symbols."""
    if formula.op == "forall" and formula.data == (INT, False):
        return _for_all_integers(frame, formula)
    var, body = opened(formula)
    box = _box(frame, [var], conjuncts([body])) if formula.data == (INT, False) else None
    if box and box[0].stop - box[0].start <= FEW_CASES:
        return scalars.some(frame.binding({var: Fraction(i)})(body) for i in box[0])
    if var.random and not _constants_suffice(frame, var, body):
        raise Undecided("a quantifier ranges over random variables beneath an expectation")
    symbols: list[Term] = []
    value = _arbitrary(var.sort, frame.dimension, symbols)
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


def _for_all_integers(frame: Frame, formula: Term) -> Truth:
    variables, body = [], formula
    while body.op == "forall" and body.data == (INT, False):
        var, body = opened(body)
        variables.append(var)
    spans = _ranges_of(frame, variables, body)
    count = None if spans is None else prod(max(span.stop - span.start, 0) for span in spans)
    if count is None or count > FEW_CASES:
        try:
            return scalars.every(_at_symbols(frame, variables, body))
        except Undecided:
            if count is None or count > MAX_CASES:
                raise
    points = product(*(map(Fraction, span) for span in spans or ()))
    return scalars.every(frame.binding(dict(zip(variables, p, strict=True)))(body) for p in points)


def _at_symbols(frame: Frame, variables: list[Term], body: Term) -> Iterator[Truth]:
    """The body at symbols. Two are first equal and then unequal, since equal ones share a draw."""
    symbols = [scalars.symbol(ARBITRARY, INT) for _ in variables]
    values = dict(zip(variables, symbols, strict=True))
    if len(variables) == 2:
        equal = dict.fromkeys(variables, symbols[0])
        yield _quantified("forall", symbols, frame.binding(equal), body)
        frame.space.unequal.add(frozenset(symbols))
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
            if part.op not in ("expect", "known", "finite", "independent") or part.args[-1].loose:
                return False
            if not any(G is part.args[-1] or frame(coarser(G, part.args[-1])) for G in fields):
                return False
    return True


def cases_of_all(frame: Frame, formula: Term) -> list[Term] | None:
    """A formula for all integers in a short range, such as the members of a family, at each."""
    if formula.op != "forall" or formula.data != (INT, False):
        return None
    var, body = opened(formula)
    box = _box(frame, [var], conjuncts(body.args[:1])) if body.op == "implies" else None
    if box is None or box[0].stop - box[0].start > FEW_CASES:
        return None
    return [open_binder(formula, as_term(i)) for i in box[0]]


def _box(frame: Frame, variables: list[Term], conditions: Iterable[Term]) -> list[range] | None:
    """A range for each integer, if comparisons with numbers and with each other confine all."""
    compared = [c for c in conditions if c.op in ("lt", "le") and not c.random]
    pairs, strict = [c.args for c in compared], {c.args for c in compared if c.op == "lt"}
    low, high = dict[Term, Fraction](), dict[Term, Fraction]()
    for side in (side for pair in pairs for side in pair if side.variables.isdisjoint(variables)):
        with suppress(*scalars.OPEN):
            if isinstance(value := frame(side), Fraction):
                low[side] = high[side] = value
    for a, b in pairs * len(variables):
        if b in variables and a in low:
            least = Fraction(floor(low[a]) + 1 if (a, b) in strict else ceil(low[a]))
            low[b] = max(least, low.get(b, least))
        if a in variables and b in high:
            most = Fraction(ceil(high[b]) - 1 if (a, b) in strict else floor(high[b]))
            high[a] = min(most, high.get(a, most))
    if all(var in low and var in high for var in variables):
        return [range(int(low[var]), int(high[var]) + 1) for var in variables]
    return None


def _ranges_of(frame: Frame, variables: list[Term], body: Term) -> list[range] | None:
    """Ranges that hold all the integers that meet the body's condition, if there are any."""
    if body.op != "implies":
        return None
    if box := _box(frame, variables, conjuncts(body.args[:1])):
        return box
    conditions = [part for part in conjuncts(body.args[:1]) if part.op in ("lt", "le")]
    inner = frame.binding({var: var for var in variables})
    condition = scalars.every(inner(part) for part in conditions if not part.random)
    if isinstance(condition, bool):
        return None if condition else [range(0)] * len(variables)
    reach = 1 + ceil(sum(abs(part.data) for part in subterms(condition) if part.op == "number"))
    within = all_of((-reach <= var) & (var <= reach) for var in variables)
    bounded = frame.space.prover.proves(implies(condition, within), 0)
    return [range(-reach, reach + 1)] * len(variables) if bounded else None
