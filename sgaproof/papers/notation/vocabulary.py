"""The vocabulary of some statements: their symbols, their time, and their formulas as terms."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain
from typing import NamedTuple, TypeVar

from sgaproof.errors import InputError, LimitError, Rejected
from sgaproof.kernel.syntax import TRUE
from sgaproof.kernel.terms import MAX_DEPTH, Term
from sgaproof.language.elaborator.nodes import formula
from sgaproof.language.inference import scripts
from sgaproof.language.inference.builder import Builder
from sgaproof.language.inference.conflicts import Entry, defined_by
from sgaproof.language.inference.lexicon import Lexicon
from sgaproof.language.inference.naming import keys_in
from sgaproof.language.inference.orders import NO_VALUE
from sgaproof.language.inference.scripts import Stem
from sgaproof.language.inference.symbols import Key, Symbol
from sgaproof.language.inference.usage import MEMBERS
from sgaproof.language.lexer.scanner import MAX_LENGTH
from sgaproof.language.lexer.typeset import TypesetScanner
from sgaproof.language.tokens import ReadError, Token
from sgaproof.papers.document import Formula
from sgaproof.papers.notation.entries import (
    as_function,
    entry_of,
    said_by,
    signature,
    tree_of,
    variables_of,
)
from sgaproof.papers.notation.randomness import adaptive, random_keys
from sgaproof.papers.statements import Phrase, Statement

T = TypeVar("T")


class Read(NamedTuple):
    """A statement as terms."""

    term: Term
    variables: tuple[Term, ...] = ()  # those that it is stated for; they are free in the term
    conditions: tuple[Term, ...] = ()
    facts: tuple[Term, ...] = ()  # the definitions of its helper symbols
    notes: tuple[str, ...] = ()  # the conventions by which it was read
    guesses: tuple[str, ...] = ()  # where it has another reading, and custom has decided


class Vocabulary(Lexicon):
    """Each method takes `names`, in which another term may stand for a symbol."""

    def __init__(self, statements: Sequence[Statement], wider: Lexicon | None = None) -> None:
        super().__init__(wider)
        self.phrases = [x.says for x in statements if isinstance(x.says, Phrase)]
        self.phrases += [x for statement in statements for x in adaptive(statement)]
        said = [said_by(statement) for statement in statements]
        self.learn(chain(*(entries for entries, _ in said)), chain(*(seen for _, seen in said)))
        for letter, first in (x.arguments for x in self.phrases if x.name == "index"):
            if first in ("0", "1") and letter in ("", str(self.time)):
                self.first = int(first)

    @property
    def index(self) -> Term:
        return self.keys[self.time].term

    @cached_property
    def members(self) -> dict[Term, Term | None]:
        """Each index of members, with their number if the statements give one."""
        found: dict[Term, Term | None] = {}
        for key in (Key(Stem(letter)) for letter in sorted(MEMBERS | {*"kns"})):
            if key in self.integers and key != self.time and self.is_member(key):
                sizes = [self.keys[size].term for size in self.sizes(key)]
                if sizes or (key not in self.ranges and str(key) in "ij"):
                    found[self.keys[key].term] = sizes[0] if len(sizes) == 1 else None
        return found

    def random(self, trees: Mapping[Entry, Token], new: Mapping[Key, Sequence[str]]) -> set[Key]:
        return random_keys(self, trees, new, self.phrases)

    def symbol(self, latex: str) -> Symbol:
        """The symbol that a name stands for. It may be written without its indices or arguments."""
        stems = scripts.stems(tree)[:1] if (tree := tree_of(latex)) else []
        called = any(self.seen(how, x) for x in stems for how in ("function", "called"))
        for text in [as_function(latex), latex] if called else [latex]:
            resolved = self.resolved(Entry(text))
            for key in keys_in(resolved)[:1] if isinstance(resolved, Token) else ():
                like = [x for x in self.keys if (x.stem, x.drawn) == (key.stem, key.drawn)]
                if like := [x for x in like if x.indices >= key.indices]:
                    return self.keys[min(like, key=partial(_distance, key))]
        if (tree := self._reading(Entry(latex), lambda _, tree: tree, {})).kind != "use":
            raise InputError(f"expected a name, got {latex}")
        return self.keys[tree.value]

    def names(self, latex: str) -> set[Symbol]:
        """The symbols that some LaTeX may speak of, even if it cannot be read."""
        written = _letters_in(latex)
        return {
            symbol
            for key, symbol in self.keys.items()
            for stem in filter(None, (key.stem, key.drawn, key.of and key.of.stem))
            if (stem.letter, stem.font, *(x for x in stem.labels if x[0] not in "_^")) in written
        }

    def term(self, latex: str, names: Mapping[str, Term] = {}) -> Term:
        """A quantity or a formula."""
        return self._reading(Entry(latex), _term, names)

    def read(self, said: Statement | Formula, names: Mapping[str, Term] = {}) -> Read:
        statement = said if isinstance(said, Statement) else None
        says = statement.says if statement else said
        for_all, conditions = (statement.for_all, statement.conditions) if statement else ((), ())
        if statement:
            self.learn(*said_by(statement))
        variables = tuple(self._reading(x, _term, names) for x in variables_of(for_all))
        facts: dict[Term, None] = {}
        notes: dict[str, None] = {}
        guesses: list[str] = []

        def read_one(one: Formula, defines: bool = False) -> Term:
            if one.doubt or not one.relation:
                if signature(one):
                    return TRUE
                what = "this is no comparison" if one is says else "its condition cannot be read"
                raise InputError(one.doubt or f"{what}: {one.left}")

            def elaborated(builder: Builder, tree: Token) -> Term:
                if one.relation == r"\gets":
                    _refuse_assignment_in_place(tree)
                if tree.kind == "order" and (
                    one is not says or (statement and statement.role != "claim")
                ):
                    raise ReadError(NO_VALUE, tree)  # it is read as more than it says
                term = formula(builder.elaborate(tree))
                facts.update(builder.facts)
                notes.update(builder.notes)
                return term

            term = self._reading(
                entry := entry_of(one, for_all, defines), elaborated, names, variables
            )
            guesses.extend(self.guesses[entry])
            return term

        defines = statement is not None and statement.role in ("definition", "update")
        term = read_one(says, defines) if isinstance(says, Formula) else TRUE
        limits = tuple(x for x in map(read_one, conditions) if x is not TRUE)
        return Read(term, variables, limits, tuple(facts), (*notes, *guesses), tuple(guesses))

    def _reading(
        self,
        entry: Entry,
        make: Callable[[Builder, Token], T],
        names: Mapping[str, Term],
        free: Sequence[Term] = (),
    ) -> T:
        try:
            return make(Builder(self, entry.text, names, free), self.tree(entry))
        except ReadError as fault:
            raise fault.shown_in(entry.text) from None
        except Rejected as error:
            raise InputError(str(error)) from None
        except RecursionError:
            raise LimitError(f"a formula is nested past the limit of {MAX_DEPTH} levels") from None


def _term(builder: Builder, tree: Token) -> Term:
    return builder.term(tree)


def _distance(key: Key, other: Key) -> tuple[bool, ...]:
    return key != other, key.indices != other.indices, bool(key.arguments) != bool(other.arguments)


@lru_cache(maxsize=1 << 12)
def _letters_in(latex: str) -> set[tuple[str, ...]]:
    """Each letter with its font and its accents. What cannot be scanned is passed over."""
    scanner, at = TypesetScanner(latex), 0
    while at < min(len(latex), MAX_LENGTH):
        try:
            scanner.within(at, len(latex))
            break
        except (ReadError, RecursionError):
            at = max(at + 1, scanner.end)
    names = (token.value for token in scanner.tokens if token.kind == "NAME")
    return {(name.base, name.font, *name.accents) for name in names}


def _refuse_assignment_in_place(tree: Token) -> None:
    """`x <- x - g` is no equation: its sides are at different times."""
    for part in scripts.nodes(tree.parts[-1]):
        if not defined_by(tree) or scripts.shape(part) == scripts.shape(tree.parts[0]):
            raise ReadError("a value is overwritten here; give it an index for the step", part)


@lru_cache(maxsize=2)
def _whole(statements: tuple[Statement, ...]) -> Vocabulary:
    """Of the steps of other proofs, nothing is read: they are most of a paper, and say little."""
    return Vocabulary([x for x in statements if x.role != "claim" or x.region.kind != "proof"])


def infer(statements: Sequence[Statement], elsewhere: Sequence[Statement] = ()) -> Vocabulary:
    """The vocabulary of some statements. Those `elsewhere` only decide what these leave open."""
    return Vocabulary(statements, _whole(tuple(elsewhere)) if elsewhere else None)
