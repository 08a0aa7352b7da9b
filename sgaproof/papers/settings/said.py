"""What a statement says, as terms in the paper's own symbols and indices."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from sgaproof.kernel.signature import COST, INT, REAL, VECTOR
from sgaproof.kernel.syntax import TRUE
from sgaproof.kernel.terms import Term, open_binder, substitute, subterms
from sgaproof.papers.document import Formula
from sgaproof.papers.settings.minima import Map
from sgaproof.papers.settings.recognition import (
    Property,
)
from sgaproof.papers.statements import Phrase, Statement
from sgaproof.theories.declaring import MAP

Maybe = Term | None
MAPS = (MAP, (REAL, MAP), (VECTOR, COST))  # a projection, a proximal map and a divergence
PREVIOUS = "_previous"  # the mark of a state that keeps a draw for one step
STARS = ("_star", "_opt", "_ast", "_min")  # the marks of a solution


class Missed(NamedTuple):
    """A given that is not in the setting."""

    statement: Statement
    cause: str
    names: frozenset[str] | None  # of the symbols that it speaks of; None if they are not known
    defines: frozenset[str] = frozenset()  # of a definition, those on the side that is defined
    constants: frozenset[str] = frozenset()  # the real constants that are surely written in it


@dataclass(frozen=True, eq=False)
class Said:
    """One formula or one property. Its `variables` are free in it, and stand for all values."""

    statement: Statement
    term: Term = TRUE
    property: Property | None = None
    variables: tuple[Term, ...] = ()
    conditions: tuple[Term, ...] = ()
    since: int | None = None  # the first index for which it is stated
    until: tuple[Term, ...] = ()  # the conditions that end that range
    maps: tuple[Map, ...] = ()  # those in which an argmin has been written
    argmin: Maybe = None  # the point, if it is an argmin that no map gives
    facts: tuple[Term, ...] = ()  # the definitions of the helper symbols in it
    notes: tuple[str, ...] = ()
    guesses: tuple[str, ...] = ()  # where it has another reading, and custom has decided
    named: frozenset[Term] = frozenset()  # the subjects of a phrase
    # Each choice of subgradients in it, with its function. `every` has those that stand for any.
    choices: dict[Term, Term] = field(default_factory=dict)
    every: dict[Term, Term] = field(default_factory=dict)

    @cached_property
    def terms(self) -> list[Term]:
        arguments = self.arguments if self.property else (self.term, *self.conditions)
        return [term for term in (*arguments, *self.facts) if term is not None]

    @cached_property
    def symbols(self) -> frozenset[Term]:
        made_of = (x for made in self.maps for x in made.of if x is not None)
        whole = (*self.terms, *self.choices.values(), *made_of)
        return self.named.union(*(term.variables for term in whole)).difference(self.variables)

    @cached_property
    def facts_in_use(self) -> list[Term]:
        """Its facts, and those on a minimum up to any index at the number that it has there."""
        calls = (t for t in subterms(self.term) if t.op == "call" and t.args[1].sort == INT)
        ends = [call.args for call in calls if call.args[1].op == "var"] if self.facts else []
        general = (f for f in self.facts if f.op == "forall" == f.args[0].op and f.data[0] == INT)
        special = (
            open_binder(fact, n)
            for fact in general
            for helper, n in ends
            if str(helper).startswith(("min_", "max_", "inf_", "sup_")) and helper in fact.variables
        )
        return [*self.facts, *special]

    @cached_property
    def arguments(self) -> tuple[Maybe, ...]:
        return self.property.arguments if self.property else ()

    @cached_property
    def written(self) -> tuple[str, ...]:
        """The arguments of its phrase, as the paper writes them."""
        says = self.statement.says
        return says.arguments if isinstance(says, Phrase) else ()

    def is_about(self, symbol: Term) -> bool:
        """Whether a symbol is the subject of its property, be it random here or not."""
        subjects = (symbol_of(t) for t in self.arguments[:1] if t is not None)
        return any(x.op == "var" and x.name == str(symbol) for x in (*subjects, *self.named))

    def says(self, *names: str) -> bool:
        return self.property is not None and self.property.name in names

    def mapped(self, new: Callable[[Term], Term]) -> Said:
        """The same, with each of its terms changed."""
        found = self.property
        found = found and Property(found.name, tuple(x if x is None else new(x) for x in found[1]))
        conditions = tuple(map(new, self.conditions))
        return replace(self, term=new(self.term), property=found, conditions=conditions)

    def changed(self, values: dict[Term, Term]) -> Said:
        return self.mapped(lambda term: substitute(term, values, pathwise=True))


def is_plain(x: Term) -> bool:
    """Whether a name has no star or other mark, and so may stand for any point."""
    return not x.random and "_" not in re.sub("_(bold|prime)|_+$", "", x.name)


def names_a_point(statement: Statement) -> bool:
    """Whether its words may bring in a particular point."""
    picked = r"\b(Let|Fix) \$[a-z]\b[^$]*\$ (and \$[^$]*\$ )?(be )?(such that|satisfy)\b"
    named = r"\b(points?|vectors?|some|exists?|there is)\b"
    return bool(re.search(f"{named}|{picked}", statement.words))


def symbol_of(term: Term) -> Term:
    """The f of `f`, `f(i)`, `f(x)` and `grad(f)(x)`."""
    return symbol_of(term.args[0]) if term.op in ("call", "grad", "hessian") else term


def latex_in(statement: Statement) -> Iterator[str]:
    """All the mathematics of a statement."""
    says = statement.says
    for formula in (says, *statement.conditions):
        yield from (formula.left, formula.right) if isinstance(formula, Formula) else ()
    yield from says.arguments if isinstance(says, Phrase) else ()
    yield from statement.mentions
