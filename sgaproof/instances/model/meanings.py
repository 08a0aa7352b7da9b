"""What a symbol stands for in an instance, and the meanings that a setting's equations give."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.blocks import entries
from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.signature import INT, LINEAR, REAL, SCALARS, Sort, fits
from sgaproof.kernel.syntax import ZERO, add_up, eq, if_else, transpose
from sgaproof.kernel.terms import (
    Term,
    as_term,
    bind,
    fresh,
    open_binder,
    substitute,
    subterms,
    variable,
)
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.logic import at, replace
from sgaproof.semantics import scalars
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.semantics.exact import Evaluation
from sgaproof.semantics.frames import opened

MAX_DIMENSION = MAX_MEMBERS = 200
MEMBER = variable("_member", INT)  # of a batch, or a row of a table

Body: TypeAlias = "Term | Draw | Revealed | tuple[Body, ...]"


@dataclass(frozen=True, eq=False)
class Draw:
    """One of some options, chosen afresh for each value of the `indices`; the first is the time.

    With no options it is a normal number, whose standard deviation is the one weight.
    """

    indices: tuple[Term, ...]
    options: tuple[Body, ...]
    weights: tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Revealed:
    """The sigma-field of the past, and of some draws of the present index."""

    past: Term
    draws: tuple[Draw, ...]


class Meaning(NamedTuple):
    """A formula in the symbol's arguments."""

    parameters: tuple[Term, ...]
    body: Body


class Recursion(NamedTuple):
    """x(k + shift) is `body`, for k >= 0. For a table, that is a function of the row."""

    shift: int
    body: Term

    @staticmethod
    def of_rows(shift: int, row: Term, size: Term, value: Term) -> Recursion:
        """The table whose rows from 1 to a size take a value, and whose other rows are 0."""
        inside = (1 <= row) & (row <= size)
        return Recursion(shift, bind("lambda", row, if_else(inside, value, ZERO[value.sort])))

    @property
    def size(self) -> Term | None:
        """The number of rows, if it has that form."""
        if self.body.op != "lambda" or self.body.args[0].op != "if":
            return None
        row, body = opened(self.body)
        inside, _, outside = body.args
        size = sizes_in([inside]).get(row)
        plain = size is not None and inside is (1 <= row) & (row <= size)
        return size if plain and outside is ZERO[body.sort] else None


def sizes_in(conditions: Iterable[Term]) -> dict[Term, Term]:
    """Each integer i of which some conditions say that 1 <= i <= n, with the n."""
    parts = [part for part in conjuncts(conditions) if part.op == "le" and not part.random]
    first = {b for a, b in (part.args for part in parts) if a is as_term(1) and b.op == "var"}
    pairs = (part.args for part in parts if part.args[0] in first)
    return {i: n for i, n in pairs if i.sort == INT and i not in n.variables}


@dataclass
class Model:
    """Meanings for some symbols. Those with a recursion have their start as their meaning."""

    index: Term
    lag: int
    dimension: int = 1
    meanings: dict[Term, Meaning] = field(default_factory=dict)
    recursions: dict[Term, Recursion] = field(default_factory=dict)

    def terms_needed(self, *terms: Term) -> list[Term]:
        """The terms, and every formula that evaluating them may call on."""
        found, seen = list(terms), {FILTRATION}
        for term in found:
            for var in sorted(term.variables - seen, key=lambda v: v.order):
                seen.add(var)
                if var in self.meanings:
                    found += terms_in(self.meanings[var].body)
                if var in self.recursions:
                    found.append(self.recursions[var].body)
        return found

    def symbols_needed(self, *terms: Term) -> set[Term]:
        """The symbols that evaluating some terms may call on."""
        return {x for term in self.terms_needed(*terms) for x in term.variables}

    def whole(self, term: Term) -> int | None:
        """The value of a constant such as the size of a family, if numbers alone make it whole."""
        for _ in range(len(self.meanings) + 1):
            given = ((x, self.meanings.get(x)) for x in term.variables)
            values = {x: m.body for x, m in given if m and not m.parameters}
            plain = {x: v for x, v in values.items() if isinstance(v, Term) and not v.random}
            if not plain:
                break
            term = replace(term, plain)
        with suppress(*scalars.OPEN):
            return None if term.variables else scalars.integer(Evaluation({})(term))
        return None

    def in_one_step(self) -> Model:
        """The meanings alone, so that a process does not lead on to its past."""
        return Model(self.index, self.lag, self.dimension, self.meanings)

    def description(self, symbol: Term) -> Hashable:
        """What a symbol stands for, in a form that is equal in two models that agree on it."""
        parameters, body = self.meanings.get(symbol, ((), ()))
        return parameters, _described(body), self.recursions.get(symbol)

    def can_serve(self, given: Sort, wanted: Sort) -> bool:
        """Whether a value of one sort will do for another. In dimension 1, all are numbers."""
        sorts = {REAL if sort == INT else sort for sort in (given, wanted)}
        return len(sorts) == 1 or (self.dimension == 1 and sorts <= {*LINEAR})

    def check(self) -> None:
        """Raise `InputError` unless the meanings give each symbol a value of its own kind."""
        for symbol, (parameters, body) in self.meanings.items():
            name, terms = symbol.name.lstrip("_"), list(terms_in(body))
            if symbol in self.in_one_step().symbols_needed(*terms):
                raise InputError(f"{name} is defined by itself")
            if self.index not in parameters and any(self.index in t.variables for t in terms):
                raise InputError(f"{name} cannot depend on the index {self.index}")
            drawn = any(draws_in(body))
            start = symbol in self.recursions
            if (drawn and not symbol.random) or (start and (drawn or any(t.random for t in terms))):
                raise InputError(f"{name} is given a fixed value here, and cannot depend on a draw")

    def missing(self, *terms: Term) -> list[Term]:
        """The symbols that the terms need, and that have no meaning."""
        bound = {x for meaning in self.meanings.values() for x in meaning.parameters}
        known = {FILTRATION, self.index, *bound, *self.meanings}
        needed = (part for part in subterms(*self.terms_needed(*terms)) if part.op == "var")
        return [var for var in needed if var not in known]


def _described(body: Body) -> Hashable:
    if isinstance(body, Draw):
        return Draw, body.indices, _described(body.options), body.weights
    return tuple(map(_described, body)) if isinstance(body, tuple) else body


def signature(sort: Sort) -> tuple[list[Sort], Sort]:
    """The sorts of a symbol's arguments, and that of its value."""
    arguments = []
    while isinstance(sort, tuple):
        arguments.append(sort[0])
        sort = sort[1]
    return arguments, sort


def is_whole(term: Term) -> bool:
    """Whether a term is an integer, or is built from choices between integers."""
    parts = (part for part in term.args if part.sort in SCALARS)
    return term.sort == INT or (
        term.op in ("add", "neg", "mul", "if") and all(map(is_whole, parts))
    )


def axes(dimension: int) -> list[Body]:
    """The unit vectors."""
    return [tuple(as_term(int(i == j)) for j in range(dimension)) for i in range(dimension)]


def may_recur(x: Term) -> bool:
    """Whether a symbol can have a recursion: a sequence can, and a random sequence of tables."""
    arguments, sort = signature(x.sort)
    return sort in (INT, *LINEAR) and arguments in ([INT], [INT] * (1 + x.random))


def terms_in(body: Body) -> Iterator[Term]:
    if isinstance(body, Term):
        yield body
    elif not isinstance(body, Revealed):
        for part in (*body.options, *body.weights) if isinstance(body, Draw) else body:
            yield from terms_in(part)


def draws_in(body: Body) -> Iterator[Draw]:
    if isinstance(body, Draw):
        yield body
    if not isinstance(body, Term | Revealed):
        for part in body.options if isinstance(body, Draw) else body:
            yield from draws_in(part)


def is_for_every_index(formula: Term, k: Term) -> bool:
    """Whether a formula is one for all integers, whose bound variable may be called k."""
    return formula.op == "forall" and formula.data == (INT, False) and k not in formula.variables


def is_over_members(formula: Term) -> bool:
    """Whether a formula is one for all integers from 1 to some n."""
    if formula.op != "forall" or formula.data != (INT, False):
        return False
    var, body = opened(formula)
    return body.op == "implies" and var in sizes_in(body.args[:1])


def at_present(hypothesis: Term, k: Term) -> Term:
    """A hypothesis for every index, at the present one; any other as it is."""
    if not is_for_every_index(hypothesis, k):
        return hypothesis
    body = open_binder(hypothesis, k)
    conditional = body.op == "implies" and body.args[0] is not (k >= 0)
    nested = body.op == "forall" and body.data == (INT, False)
    return hypothesis if conditional or nested else body


def each_index(hypothesis: Term, k: Term) -> Term:
    """The same, without the condition k >= 0."""
    formula = at_present(hypothesis, k)
    return formula.args[1] if formula.op == "implies" and formula.args[0] is (k >= 0) else formula


def offset(term: Term, index: Term) -> int | None:
    """The constant c, if the term is index + c."""
    c = normal(term - index).constant() if term.sort == INT else None
    return None if c is None else int(c)


Bound: TypeAlias = dict[Term, Term | None]  # variables; one that runs over members has their number


def _clauses(formula: Term, index: Term, bound: Bound) -> Iterator[tuple[Bound, Term]]:
    """The parts of a hypothesis that hold at all arguments, each with those arguments."""
    if formula.op in ("and", "always"):
        for part in formula.args:
            yield from _clauses(part, index, bound)
    elif formula.op == "forall":
        var, body = opened(formula)
        yield from _clauses(body, index, bound | {var: None})
    elif formula.op == "implies":
        sizes = {i: n for i, n in sizes_in(formula.args[:1]).items() if i in bound}
        usual = {index >= 0, *(part for i, n in sizes.items() for part in (1 <= i, i <= n))}
        if all(part.op == "known" or part in usual for part in conjuncts(formula.args[:1])):
            yield from _clauses(formula.args[1], index, bound | sizes)
    elif formula.op == "block_eq":
        yield from ((bound, equation) for equation in _real_equations(formula))
    else:
        yield bound, formula


def _real_equations(formula: Term) -> list[Term]:
    """The real and imaginary parts. From P v == a and Q v == b, guess v == P^T a + Q^T b."""
    sides = ([x for line in entries(side) for e in line for x in e[:2]] for side in formula.args)
    try:
        pairs = [(canonical(a), b) for a, b in zip(*sides, strict=True)]
    except (Rejected, ValueError):
        return []
    unknowns = {a.args[1] if a.op == "matmul" else None for a, _ in pairs}
    if len(unknowns) == 1 and (v := unknowns.pop()) is not None:
        return [formula, eq(v, add_up(transpose(a.args[0]) @ b for a, b in pairs))]
    return [formula, *(eq(a, b) for a, b in pairs if a.sort == b.sort)]


def define(model: Model, hypotheses: Iterable[Term], states: Collection[Term] = ()) -> None:
    """Give each symbol that has no meaning the one that an equation dictates.

    An equation with the symbol on both sides is its recursion. So is one for the next value of
    one of the `states`.
    """
    k, equations = model.index, list[tuple[Term, Term, Bound]]()
    for hypothesis in hypotheses:
        if k not in hypothesis.variables:  # else a condition on the present index
            for bound, clause in _clauses(at_present(hypothesis, k), k, {}):
                if clause.op == "eq":
                    left, right = clause.args
                    equations += (both := [(left, right, bound), (right, left, bound)])
                    _ = any(_solve(model, *equation, states) for equation in both)
    for equation in equations:
        _pick(model, *equation)
    for x in [x for x in model.recursions if x not in model.meanings]:
        start = None
        for side, value, bound in equations:
            symbol, arguments = called(side)
            if symbol is not x or arguments[1:] != [*bound] or arguments[0].op != "number":
                continue
            needed = model.in_one_step().symbols_needed(value)
            fixed = not value.random and needed.isdisjoint([k, *model.recursions])
            if fixed and arguments[0].data < model.recursions[x].shift:
                value = substitute(value, dict.fromkeys(bound, MEMBER))
                start = value if start is None else if_else(eq(k, arguments[0]), value, start)
                model.meanings[x] = Meaning((k, *[MEMBER] * len(bound)), start)


def _pick(model: Model, side: Term, chance: Term, bound: Bound) -> None:
    """Draw a member, if an equation gives the probability of each."""
    event = side.args[0].args[0] if side.op == "expect" and side.args[0].op == "if" else side
    if event is side or event.op != "eq" or side.args[0] is not if_else(event, 1, 0):
        return
    for pick, i in (event.args, event.args[::-1]):
        j, arguments = called(pick)
        size, others = bound.get(i), bound.keys() - {i}
        plain = arguments[:1] == [model.index] and others == {*arguments[1:]}
        free = j.op == "var" and j.random and j not in (*model.meanings, *model.recursions)
        count = model.whole(size) if size is not None and plain and free else None
        if count and 0 < count <= MAX_MEMBERS:
            members = tuple(as_term(n + 1) for n in range(count))
            weights = tuple(substitute(chance, {i: member}) for member in members)
            model.meanings[j] = Meaning((*arguments,), Draw((*arguments,), members, weights))


def defined_by(model: Model, hypothesis: Term) -> Term | None:
    """The symbol whose meaning or recursion a hypothesis only repeats, if it does."""
    bound, conditions = list[Term](), list[Term]()
    while hypothesis.op in ("forall", "implies"):
        if hypothesis.op == "forall":
            var, hypothesis = opened(hypothesis)
            bound.append(var)
        else:
            conditions.append(hypothesis.args[0])
            hypothesis = hypothesis.args[1]
    if hypothesis.op != "eq":
        return None
    for side, value in (hypothesis.args, hypothesis.args[::-1]):
        symbol, arguments = called(side)
        if any(x.random for x in arguments) or not fits(value.sort, side.sort):
            continue
        body: Body | None = None
        if symbol in model.recursions:
            # It gives the values after the start alone.
            shift, body = model.recursions[symbol]
            if (size := model.recursions[symbol].size) is not None:
                if sizes_in(conditions).get(arguments[-1]) is not size:
                    continue
                row, cases = opened(body)
                body = bind("lambda", row, cases.args[1])
            steps = (j for j in bound if j.sort == INT and (j >= 0) in conditions)
            now = next((j for j in steps if offset(arguments[0], j) == shift), None)
            body, values = (None, {}) if now is None else (body, {model.index: now})
        elif symbol in model.meanings:
            parameters, body = model.meanings[symbol]
            values = dict(zip(parameters, arguments, strict=True))
        if isinstance(body, Term) and (symbol.random or not body.random):
            body = substitute(body, values)
            body = body(arguments[-1]) if isinstance(body.sort, tuple) else body
            if fits(body.sort, side.sort) and same(body, value):
                return symbol
    return None


def called(term: Term) -> tuple[Term, list[Term]]:
    """What a term calls, and with which arguments."""
    arguments: list[Term] = []
    while term.op == "call":
        term, arguments = term.args[0], [term.args[1], *arguments]
    return term, arguments


def reveal(model: Model, hypotheses: Sequence[Term], past: Term) -> None:
    """A sequence of sigma-fields with no meaning knows the past, and what it is said to know."""
    told = [t.args for t in subterms(*hypotheses) if t.op in ("known", "coarser")]

    def known_to(field: Term, seen: tuple[Term, ...] = ()) -> Iterator[Term]:
        for x in (x for known, G in told if field in G.variables for x in known.variables):
            if x.sort == field.sort and x not in (FILTRATION, *seen):
                yield from known_to(x, (*seen, field))
            elif x.random:
                yield x

    for unset in [var for var in model.missing(*hypotheses) if var.sort == FILTRATION.sort]:
        terms = model.in_one_step().terms_needed(*known_to(unset))
        symbols = {var: None for var in subterms(*terms) if var in model.meanings}
        draws = (draw for var in symbols for draw in draws_in(model.meanings[var].body))
        single = tuple(draw for draw in draws if draw.indices == (model.index,))
        model.meanings[unset] = Meaning((model.index,), Revealed(past, single))


def from_the_start(hypothesis: Term, start: int = 0) -> Term:
    """What is assumed from some index on, from a given one on: a stronger hypothesis."""
    inner = hypothesis.args[0] if hypothesis.op == "always" else hypothesis
    eventual = inner.op == "exists" and inner.data[0] == INT
    return open_binder(inner, as_term(start)) if eventual else hypothesis


def eventual_part(claim: Term, k: Term) -> Term | None:
    """What a claim says of the index, if it says so from some index on."""
    onset = fresh(INT)
    eventual = claim.op == "exists" and claim.data == (INT, False)
    if not eventual or not is_for_every_index(general := open_binder(claim, onset), k):
        return None
    body = open_binder(general, k)
    late = body.op == "implies" and body.args[0] is (onset <= k)
    return body.args[1] if late and onset not in body.args[1].variables else None


def _solve(model: Model, side: Term, value: Term, bound: Bound, states: Collection[Term]) -> bool:
    """Give the symbol on one side of an equation its meaning, if that side defines one."""
    k, is_power = model.index, side.op == "pow"
    if is_power and side.data:
        side, value = side.args[0], value ** Fraction(1, side.data)
    side, arguments = called(side)
    if side.op != "var" or side in (k, *bound, *model.recursions):
        return False
    if side.random and is_power:
        return False  # the sign of a root may be what is drawn
    shift = offset(arguments[0], k) if arguments else None
    rest = arguments[shift is not None :]
    if len({*rest}) < len(rest) or not {*bound} & value.variables <= {*rest} <= {*bound}:
        return False
    if side in value.variables or (side in states and shift == 1 - model.lag and rest):
        if shift is None or not may_recur(side) or any(row.random for row in rest):
            return False
        calls = (t for t in subterms(value) if t.op == "call" and t.args[0] is side)
        steps = (offset(call.args[1], k) for call in calls)
        if looks_back := all(step is not None and step < shift for step in steps):
            body = bind("lambda", rest[0], value) if rest else value
            model.recursions[side] = Recursion(shift, body)
            if rest and (size := bound[rest[0]]) is not None:
                model.recursions[side] = Recursion.of_rows(shift, rest[0], size, value)
        return looks_back
    if side in model.meanings or side in model.in_one_step().symbols_needed(value):
        return False
    if shift is None:
        model.meanings[side] = Meaning(tuple(rest), at(value, k, 0))
    else:
        model.meanings[side] = Meaning((k, *rest), at(value, k, k - shift))
    return True
