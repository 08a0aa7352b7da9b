"""The order of a theorem's hypotheses: each is said of the last symbol that it needs."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import count

from sgaproof.kernel.signature import FIELD, INT, SCALARS
from sgaproof.kernel.terms import Term, subterms
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.wording.facts import Fact, is_recursion, solved_for
from sgaproof.proof.wording.vocabulary import Vocabulary


class Stage(IntEnum):
    CONSTANT = 0
    FIXED = 1  # functions, vectors, matrices and step-sizes
    DRAWN = 2
    STATE = 3
    LATE = 4  # what is drawn with a law that speaks of a state


def is_constant(symbol: Term) -> bool:
    return symbol.sort in SCALARS and not symbol.random


class Order:
    """Ranks the symbols of some facts by their stage, and then as they first appear."""

    def __init__(self, facts: Sequence[Fact], words: Vocabulary) -> None:
        self.meanings, self._explained, S = words.meanings, words.convention.explains, words.setting
        self.states = {*S._states, *(solved_for(fact) for fact in facts if is_recursion(fact))}
        self._indices = {*words.members}
        self._declared = {x: place for place, x in enumerate(S._names.values())}
        self._places: dict[Term, int] = {}
        self._stages: dict[Term, Stage] = {}
        places = count()
        for fact in facts:
            symbols, x = self.symbols(fact.symbols), solved_for(fact)
            written = [*subterms(*fact.terms), *sorted(symbols, key=self.declared)]
            for symbol in sorted(filter(symbols.__contains__, written), key=_is_no_field):
                self._places.setdefault(symbol, next(places))
            drawn = [v for v in symbols if v.random and self.stage(v) == Stage.DRAWN]
            if x is not None and fact.bound and x not in self.states:  # it follows what defines it
                latest = max(map(self.stage, symbols))
                self._stages[x] = Stage.LATE if latest == Stage.STATE else latest
                self._places[x] = next(places)
            elif drawn and x not in self.states and not self.states.isdisjoint(symbols):
                self._stages[max(drawn, key=self.rank)] = Stage.LATE

    def declared(self, symbol: Term) -> tuple[int, str]:
        return self._declared.get(symbol, -1), symbol.name

    def symbols(self, variables: Iterable[Term]) -> set[Term]:
        """Some variables, with each sequence from `let` replaced by those in its value."""
        found = set[Term]()
        for x in variables:
            found |= self.symbols(self.meanings[x].variables - {x}) if x in self.meanings else {x}
        return found - self._indices

    def stage(self, symbol: Term) -> Stage:
        if symbol in self.states:
            return Stage.STATE
        if symbol in self._stages:
            return self._stages[symbol]
        if symbol.random or (symbol.sort == (INT, FIELD) and symbol is not FILTRATION):
            return Stage.DRAWN
        return Stage.CONSTANT if is_constant(symbol) else Stage.FIXED

    def rank(self, symbol: Term) -> tuple[int, float, tuple[int, str]]:
        place = -1 if symbol is FILTRATION else self._places.get(symbol, float("inf"))
        return self.stage(symbol), place, self.declared(symbol)

    def owner(self, fact: Fact, *others: Term) -> Term | None:
        """The symbol of which a fact is said, with some `others`; None if it has only constants."""
        if is_recursion(fact) and not others:
            return solved_for(fact)
        symbols = self.symbols(fact.symbols.union(*(term.variables for term in others)))
        symbols.difference_update(self._explained if others else ())  # a class is not about these
        last = max(symbols, key=self.rank, default=None)
        return None if last is None or is_constant(last) else last


def _is_no_field(symbol: Term) -> bool:
    """A sigma-field comes before the draw whose law is given it."""
    return symbol.sort != (INT, FIELD)
