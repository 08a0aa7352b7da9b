"""The declarations that some givens call for, each with the given that it comes from."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.signature import COST, INT, REAL, VECTOR
from sgaproof.kernel.syntax import TRUE, norm
from sgaproof.kernel.terms import Term, substitute, subterms, variable
from sgaproof.papers.settings import declaring
from sgaproof.papers.settings.cast import Cast
from sgaproof.papers.settings.clock import ahead, moved, values_in
from sgaproof.papers.settings.declaring import Declaration, Stage, keywords
from sgaproof.papers.settings.definitions import value_sort
from sgaproof.papers.settings.said import Maybe, Missed, Said, symbol_of
from sgaproof.papers.settings.translation import Translation, for_all
from sgaproof.papers.statements import Statement
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.engine.iterates import indices

x, y = variable("_x", VECTOR), variable("_y", VECTOR)  # any two points
REAL_NUMBERS = r"(?<!ive )\breal (numbers?|constants?)"
WITH_A_GRADIENT = ("smooth", "descent", "differentiable", "twice differentiable", "PL")


class Entry(NamedTuple):
    """A declaration for a given, or else by a convention, which has `words`."""

    declaration: Declaration
    statement: Statement | None
    words: str


class Doubt(NamedTuple):
    """Some hypotheses of a declaration, which the paper does not state. No proof is to rest on
    them silently. They are those that have one of the `marks`, an operation or a name; or all."""

    declaration: Declaration
    words: str
    marks: tuple[str, ...]

    def covers(self, hypothesis: Term) -> bool:
        parts = (t.name if t.op == "var" else t.op for t in subterms(hypothesis))
        return not self.marks or any(part in self.marks for part in parts)


class Plan:
    """`nearby` has all the claims of the same theorem and proof."""

    def __init__(self, cast: Cast, nearby: Sequence[Said]) -> None:
        self.cast, self.k, self.givens, self.nearby = cast, cast.k, cast.givens, nearby
        self.translation, self.missed = Translation(cast), [*cast.missed]
        self.entries: list[Entry] = []
        self.doubts: list[Doubt] = []
        self.notes: list[tuple[Statement | None, str]] = []  # conventions that declare nothing
        self.unknown: set[Term] = set()  # symbols of which the paper may mean more than is read
        self.described: set[str] = set()  # the opaque names whose meaning is declared after all
        self._source: tuple[Statement | None, str] = None, ""
        for said, cause in cast.definitions.refused:
            self.miss(said, cause)

    @contextmanager
    def because(self, reason: Said | str) -> Iterator[None]:
        """What is added in here is due to a given, or to a convention in some words.

        If that fails, the rest goes on. A convention is listed if it adds a hypothesis.
        """
        outer = self._source
        self._source = (None, reason) if isinstance(reason, str) else (reason.statement, "")
        try:
            yield
        except (InputError, Rejected) as error:
            if isinstance(reason, Said):
                self.miss(reason, str(error).splitlines()[0])
        finally:
            self._source = outer

    def miss(self, said: Said, cause: str) -> None:
        names = frozenset(map(str, said.symbols))
        real = (x.name for x in said.symbols if x.sort == REAL and not x.random)
        self.missed.append(Missed(said.statement, cause, names, constants=frozenset(real)))

    def note(self, words: str) -> None:
        self.notes.append((self._source[0], words))

    def doubt(self, words: str, *marks: str) -> None:
        """A step that rests on the last declaration, or on a marked part, needs these words."""
        self.doubts.append(Doubt(self.entries[-1].declaration, words, marks))

    def add(self, stage: Stage, declare: Callable[..., object], *arguments: Any) -> None:
        self.entries.append(Entry(Declaration(stage, declare, arguments), *self._source))

    def call(self, stage: Stage, name: str, *arguments: Any, **named: Any) -> None:
        """Add a call of one of the setting's own declarations."""
        self.add(stage, declaring.method, name, *arguments, *keywords(**named))

    def of_class(self, stage: Stage, kind: Callable[..., Assumption], *arguments: object) -> None:
        self.add(stage, declaring.of_class, kind, *arguments)

    def assume(self, formula: Term, stage: Stage = Stage.FORMULAS) -> None:
        """Add a formula, for all points x and y."""
        self.add(stage, declaring.assume, for_all([x, y], formula))

    def sign(self, formula: Term, weaker: Maybe = None) -> None:
        """Give a constant its usual sign, unless the givens show that or a `weaker` one."""
        with self.because(words := self.translation.text(formula)):
            self.add(Stage.SIGNS, declaring.unless_evident, formula, weaker)
            is_free = "any sign" in self.cast.caveats or formula.variables & self._of_any_sign
            if is_free and formula.args[1].sort != INT:
                self.doubt(words)

    @cached_property
    def _of_any_sign(self) -> set[Term]:
        """The numbers that are only said to be real, or not to be 0."""
        loose = (s for s in self.givens if s.term.op == "ne" or s.term is TRUE)
        real = (s for s in self.givens if re.search(REAL_NUMBERS, s.statement.words))
        return {x for s in (*loose, *real) if not s.property for x in s.symbols} - {self.k}

    def ordered(self) -> list[Entry]:
        return sorted(dict.fromkeys(self.entries), key=lambda entry: entry.declaration.stage)

    # What the givens say

    def member(self, symbol: Term) -> Term:
        """A symbol of the setting at the present index, and at the arbitrary member."""
        own = self.cast.twins.get(symbol, symbol)
        return own(*[self.k] * (symbol in self.cast.timed), *self.cast.over(symbol))

    def arguments(self, said: Said) -> list[Maybe]:
        """Those of a property, as terms of the setting at the present index and member."""
        subject, renamed, lead = said.arguments[0], {}, None
        if subject is not None:
            members = (i for i in indices(subject) if i in self.cast.sizes)
            renamed = dict(zip(members, self.cast.over(symbol_of(subject)), strict=False))
            times = values_in(self.cast.clock.offsets, self.translation.term(subject))
            lead = next((ahead(time, self.k) for _, time in times), None)

        def own(term: Term) -> Term:
            return moved(self.translation.term(substitute(term, renamed)), self.k, -(lead or 0))

        return list(said.mapped(own).arguments)

    def about(self, f: Term, *names: str) -> list[list[Maybe]]:
        """The arguments of each given that says one of some things of a function."""
        found = (said for said in self.givens if said.says(*names))
        return [self.arguments(said) for said in found if said.is_about(symbol_of(f))]

    def domain(self, f: Term) -> Maybe:
        """The set on which a function is convex, unless it is so everywhere."""
        sets = [arguments[-1] for arguments in self.about(f, "convex", "strongly convex")]
        return None if None in sets else next(iter(sets), None)

    def costs(self) -> list[Term]:
        cast = self.cast
        return [f for f in cast.symbols if value_sort(f) == COST and not cast.role(f)]

    def has_a_gradient(self, f: Term) -> bool:
        return str(symbol_of(f)) in self._with_gradients

    @cached_property
    def _with_gradients(self) -> set[str]:
        """The functions that are differentiated nearby, and those that they are made of."""
        nearby, cast = [*self.nearby, *self.givens], self.cast
        terms = subterms(*(term for said in nearby for term in (said.term, *said.terms)))
        found = {symbol_of(t) for t in terms if t.op in ("grad", "hessian")}
        found |= {symbol_of(s.terms[0]) for s in nearby if s.says(*WITH_A_GRADIENT) and s.terms}
        found |= {f for B in cast.with_role("bregman") for f in cast.of(B)}
        found |= {symbol_of(s.terms[-1]) for s in nearby if s.says("Bregman") and s.terms}
        for pair in (
            {*map(symbol_of, s.terms[:2])} for s in nearby if s.says("mean of", "sample of")
        ):
            found |= pair if pair & found else set()
        return set(map(str, cast.definitions.behind(found, cast.definitions.equations)))

    @cached_property
    def norms(self) -> tuple[Maybe, Maybe]:
        """The paper's general norm and its dual, if it has one."""
        for dual in self.cast.with_role("dual"):
            return self.cast.of(dual)[0], dual
        general = [N for N in self.cast.with_role("norm") if N.name.endswith("any")]
        if not general and any(s.says("norm") and "general" in s.written for s in self.givens):
            general = [variable("norm_any", COST)]  # the classes are in it, though no formula is
            self.unknown.update(general)
        return next(((N, variable(f"{N.name}_dual", COST)) for N in general), (None, None))

    def size(self, vector: Term, dual: bool = False) -> Term:
        return norm(vector) if (N := self.norms[dual]) is None else N(vector)
