"""The names in one statement, in text and in LaTeX. No two things are spelled alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import count
from typing import NamedTuple

from sgaproof import language
from sgaproof.kernel.signature import INT
from sgaproof.kernel.terms import Term, fresh, subterms
from sgaproof.proof.state import NOTATION, Record

Names = frozenset[tuple[Term, str]]
Notation = frozenset[tuple[str, str]]
Sizes = tuple[tuple[Term, Term], ...]  # of the member indices
WIDE = float("inf")


class Style(NamedTuple):
    """Text, or LaTeX in which nothing that cannot break is wider than `width` ems."""

    latex: bool = False
    width: float = WIDE

    def words(self, words: str) -> str:
        """Words between two formulas."""
        return rf" \text{{ {words} }} " if self.latex else f" {words} "


TEXT, LATEX = Style(), Style(latex=True)


class Naming:
    """Prints the formula of a result, its hypotheses and some `other` terms in the same names."""

    def __init__(self, result: Record, *other: Term) -> None:
        self.setting = result._setting
        self.terms = (result.statement, *result.hypotheses, *other)
        self.variables = frozenset[Term]().union(*(term.variables for term in self.terms))
        # A constant does not abbreviate its own value.
        named = {term: n for term, n in result._abbreviations.items() if term is not result._value}
        symbols = {x for x in self.setting._names.values() if x.op == "var" and x not in named}
        self.taken = Counter([*named.values(), *(x.name for x in symbols | self.variables)])
        self.abbreviations = {term: n for term, n in named.items() if self.taken[n] == 1}

    def named_in(self, *terms: Term) -> dict[Term, str]:
        """The abbreviations that show in some terms, each after those in its own value."""
        known = self.abbreviations
        return {t: known[t] for term in terms if known for t in _parts(term) if t in known}

    def show(self, term: Term, style: Style = TEXT, expand: bool = False) -> str:
        """A term in these names. With `expand`, an abbreviation is given by its value."""
        named = {t: name for t, name in self.named_in(term).items() if t is not term or not expand}
        own = self.on_a_page if style.width < WIDE else self.notation
        notation = frozenset(own.items() if style.latex else ())
        names = frozenset((self._symbols | named).items())
        members = tuple(self.setting._scope.members.items())
        return _show(term, names, self.setting.index.name, notation, style, members)

    @cached_property
    def _symbols(self) -> dict[Term, str]:
        """A new name for each namesake of another symbol, and the names in use, reserved."""
        names, seen, own = {}, set[str](), self.setting._names
        for var in sorted(self.variables, key=lambda v: (own.get(v.name) is not v, v.order)):
            if var.name in seen:
                spare = (f"{var.name}_{n}" for n in count(2))
                names[var] = next(n for n in spare if n not in self.taken and n not in seen)
            seen.add(names.get(var, var.name))
        # The printer keeps a bound variable off any name that it is given.
        reserved = (seen | self.taken.keys()) - {self.setting.index.name}
        return {_placeholder(name): name for name in reserved} | names

    @cached_property
    def notation(self) -> dict[str, str]:
        """The setting's, but where it would set two things alike each has its own name."""
        notation = NOTATION | self.setting._notation
        for names in self._clashes(notation):
            notation |= {name: language.name_to_latex(name) for name in names if name in notation}
        sequences = {self._symbols.get(x, x.name) for x in self.variables if _is_sequence(x)}
        for names in self._clashes(notation):  # as the constant x_0 and the value x(0)
            notation |= {name: language.name_to_latex(name) + "(#1)" for name in names & sequences}
        return notation

    @property
    def on_a_page(self) -> dict[str, str]:
        """The member j of a family that is called f_i is f_j, unless something else looks so."""
        notation, S = self.notation, self.setting
        for family, member in S._families.items():
            stem, _, index = family.name.rpartition("_")
            others = (
                name for name in self.taken if name.startswith(f"{stem}_") and name != family.name
            )
            is_alone = all(len(name) > len(stem) + 2 for name in others)
            is_alone &= not any(_is_sequence(x) for x in self.variables if x.name == stem)
            is_plain = family.name not in notation and S._names.get(index) in member.variables
            if stem and is_plain and is_alone:
                notation = notation | {
                    family.name: notation.get(stem, language.name_to_latex(stem))
                }
        return notation

    def _clashes(self, notation: Mapping[str, str]) -> list[set[str]]:
        owners, index = defaultdict(set), self.setting.index
        # A symbol of the setting counts even if the statement lacks it: it would be read there.
        symbols = self.variables.union(x for x in self.setting._names.values() if x.op == "var")
        names = {var: self._symbols.get(var, var.name) for var in symbols}
        things = [(x, x(index) if _is_sequence(x) else x) for x in names]
        things += [(entry.args[0], entry) for term in self.terms for entry in _entries(term)]
        names |= (named := self.named_in(*self.terms))
        for symbol, thing in [*things, *zip(named, named, strict=True)]:
            name = names[symbol]
            looks = _appearance(thing, symbol, name, notation.get(name))
            owners[looks, isinstance(thing.sort, tuple)].add(name)  # a function shows its arguments
        return [names for names in owners.values() if len(names) > 1]


@lru_cache(maxsize=1 << 13)  # the results of a setting share most of their conditions
def _show(
    term: Term, names: Names, index: str, notation: Notation, style: Style, members: Sizes
) -> str:
    if style.latex:
        return language.to_latex(
            term, dict(notation), dict(names), style.width, index, dict(members)
        )
    return language.to_text(term, dict(names), index, dict(members))


@lru_cache(maxsize=1 << 12)
def _placeholder(name: str) -> Term:
    return fresh(INT)


def _is_sequence(term: Term) -> bool:
    return term.op == "var" and isinstance(term.sort, tuple) and term.sort[0] == INT


@lru_cache(maxsize=1 << 12)
def _parts(term: Term) -> Iterable[Term]:
    """The subterms, with each index also in the tidy form in which it is printed."""
    parts = [*subterms(term)]
    indices = [x for t in parts if t.op in ("call", "sum") for x in t.args[1:] if x.sort == INT]
    return (*subterms(*(language.tidy(x) for x in indices if x.args and not x.loose)), *parts)


@lru_cache(maxsize=1 << 12)
def _entries(term: Term) -> Iterable[Term]:
    """The values of sequences in a term, such as x(0)."""
    return [t for t in _parts(term) if t.op == "call" and _is_sequence(t.args[0]) and not t.loose]


@lru_cache(maxsize=1 << 12)
def _appearance(thing: Term, symbol: Term, name: str, notation: str | None) -> str:
    """LaTeX, without the marks that do not show on the page."""
    latex = language.to_latex(thing, {name: notation} if notation else {}, {symbol: name})
    return re.sub(r"[{} ]", "", latex)
