"""What a symbol stands for in an instance."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from sgaproof.errors import InputError
from sgaproof.kernel.normal import normal
from sgaproof.kernel.signature import INT, LINEAR, REAL, SCALARS, Sort
from sgaproof.kernel.syntax import ZERO, if_else
from sgaproof.kernel.terms import (
    Term,
    as_term,
    bind,
    fresh,
    open_binder,
    subterms,
    variable,
)
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.logic import replace
from sgaproof.proof.engine.members import span_of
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


class Seen(NamedTuple):
    """A draw of the present index, at some further indices. A loop makes it at some `stage`."""

    draw: Draw
    members: tuple[int, ...] = ()
    stage: int = -1


@dataclass(frozen=True, eq=False)
class Revealed:
    """The sigma-field of the past, and of some draws of the present index.

    That of a loop has a second parameter, and knows the stages before it.
    """

    past: Term
    draws: tuple[Seen, ...]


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


def among(selector: Term, values: Sequence[Term], first: int = 1) -> Term:
    """The value at a position, by halving, so that a long list is not nested deeply."""
    half = len(values) // 2
    if not half:
        return values[0]
    early = among(selector, values[:half], first)
    return if_else(
        selector <= first + half - 1, early, among(selector, values[half:], first + half)
    )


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
            if not term.variables:
                return scalars.integer(Evaluation({}, self.dimension)(term))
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
    """Whether a formula is one for all the members of a family, or all the stages of a loop."""
    return span_of(formula) is not None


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
    c = normal(term - index).constant() if term.sort == index.sort == INT else None
    return None if c is None else int(c)


def called(term: Term) -> tuple[Term, list[Term]]:
    """What a term calls, and with which arguments."""
    arguments: list[Term] = []
    while term.op == "call":
        term, arguments = term.args[0], [term.args[1], *arguments]
    return term, arguments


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
