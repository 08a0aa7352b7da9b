"""The symbols and named terms of one result: how each is written, and what kind of thing it is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from sgaproof.kernel.signature import FIELD, INT, OPERATOR, REAL, VECTOR, Sort
from sgaproof.kernel.syntax import IDENTITY, trace
from sgaproof.kernel.terms import Term, as_term, substitute, subterms, variable
from sgaproof.language.displays import inline
from sgaproof.language.names import ACCENTS
from sgaproof.language.notation import is_sequence
from sgaproof.language.sets import SET, SET_VALUED
from sgaproof.proof.conventions import Convention
from sgaproof.proof.engine.filtration import FILTRATION, GROWS
from sgaproof.proof.engine.logic import at
from sgaproof.proof.engine.members import family_of, free_members
from sgaproof.proof.state import Record
from sgaproof.proof.statements.naming import Naming, Style
from sgaproof.proof.statements.statement import MARGIN
from sgaproof.proof.wording.facts import Fact, Splitter
from sgaproof.proof.wording.layout import series

DIMENSION = trace(IDENTITY)
NOUNS: dict[Sort, str] = {INT: "integer", REAL: "real number", FIELD: r"$\sigma$-field"}
PLURALS = {"matrix": "matrices", "family": "families"}


class Vocabulary:
    """Prints the terms of a result, and some `other` ones, within `width` ems.

    It notes each term that it has `shown`, so that the names in it can be explained, and each fact
    that it has `stated`.
    """

    def __init__(
        self, result: Record, width: float, *other: Term, convention: Convention | None = None
    ) -> None:
        S = self.setting = result._setting
        self.result, self.index, self.width = result, S.index, width
        self.convention = convention or Convention()
        self.shown: list[Term] = []
        self.stated: set[Fact] = set()
        self.meanings = {x: fact.statement for x, (_, fact) in S._definitions.items()}
        named = (part for a in result.assumptions for part in (*a.formulas, *a.words))
        terms = (*other, *self.meanings.values(), *(t for t in named if isinstance(t, Term)))
        self.naming = naming = Naming(result, *terms)
        self.names = naming.abbreviations
        if result._value is not None and result._value in result._abbreviations:
            self.names[result._value] = result._abbreviations[result._value]
        self.members = S._scope.members
        self.symbols = naming.variables - {self.index, *self.members}
        self.split = Splitter(S.index, self._taken(), self.members)
        self._show_the_index()
        naming.notation = naming.on_a_page | {**self.convention.notation}

        letters = self._taken() - {self.names.get(DIMENSION)}
        self.size = next((letter for letter in "MdnNDp" if letter not in letters), r"\dim")
        self.dimension = self.convention.dimension.replace("#", self.size)
        has_space = any(self.member(x).sort in (VECTOR, OPERATOR) for x in self.symbols)
        if has_space and self.dimension == self.size and self.size.isalpha():
            self.names.setdefault(DIMENSION, self.size)

    def _taken(self) -> set[str]:
        """The names that a new letter must not have, nor look like."""
        names = {x.name for x in self.symbols} | {*self.names.values()}
        looks = (self.setting._notation.get(name, "") for name in names)
        names |= {re.sub(r"\\(bold|math)\w+|[{}]", "", latex) for latex in [*looks]}
        names |= {name for name, latex in self.setting._notation.items() if latex != name}
        return names | ({"j"} if "imaginary" in self.convention.explains else set())

    def _show_the_index(self) -> None:
        """Write z_k for a named term z that changes with k, and z_i if it does with a member."""
        for value, name in self.names.items():
            indices = [x.name for x in (self.index, *self.members) if x in value.variables]
            indexed, (stem, *marks) = "_".join([name, *indices]), name.split("_")
            is_free = indexed not in self.split.taken and name not in self.setting._notation
            if stem.isalpha() and {*marks} <= ACCENTS.keys() and is_free:
                self.names[value] = indexed

    def facts(self, formula: Term) -> list[Fact]:
        """The facts of a hypothesis."""
        return [*self.split.facts(self.form(formula))]

    def form(self, formula: Term) -> Term:
        """A formula as it is shown. A sequence that looks like a function is written out."""
        formula, looks = self.convention.formulas.get(formula, formula), self.setting._notation
        for x, (value, meaning) in self.setting._definitions.items():
            alike = (looks.get(y.name) == looks.get(x.name, "") for y in value.variables)
            if any(alike) and formula is not meaning.statement:
                formula = substitute(formula, {x: value})
        return formula

    def latex(self, term: Term, expand: bool = False, in_line: bool = False) -> str:
        """A term in math mode. In a line of text, a quotient has a slash."""
        self.shown.append(term)
        latex = self.naming.show(term, Style(True, self.width - MARGIN), expand)
        if in_line and r"\frac" in latex and r"\sqrt" not in latex:
            slashed = self.naming.show(term, Style(True, 0), expand)
            latex = latex if r"\cdot" in slashed else slashed
        for usual, own in self.convention.spellings.items():
            latex = latex.replace(usual, own)
        return latex

    def term(self, term: Term) -> str:
        """A term among words."""
        return inline(self.latex(term, in_line=True), self.width / 2)

    def named_in(self, term: Term) -> list[Term]:
        """The terms that show by a name, each after those in its value. V_k stands for V_0 too."""
        named = map(self._general, self.naming.named_in(term))
        found = dict.fromkeys(self._general(x) for v in named for x in self.naming.named_in(v))
        return [value for value in found if (value, self.names[value]) != (DIMENSION, self.size)]

    def _general(self, value: Term) -> Term:
        k = self.index
        for suffix, index in (f"{k.name}_plus_1", k + 1), (f"{k.name}_minus_1", k - 1), ("0", 0):
            present = re.sub(rf"{suffix}(?=(_[a-z])*$)", k.name, self.names[value])
            for other, name in self.names.items():
                is_plain = name == present and name not in self.setting._notation
                if is_plain and other is not value and at(other, k, index) is value:
                    return other
        return value

    def member(self, symbol: Term) -> Term:
        """A sequence at the index, a table at a second integer too, and a family at a member."""
        if (
            self.members
            and symbol.op == "var"
            and (member := self._families.get(symbol)) is not None
        ):
            return member
        spare = (variable(n, INT) for n in "jnmlpqr" if n not in self.split.taken)
        for index in self.index, *(n for n in spare if n is not self.index):
            symbol = symbol(index) if is_sequence(symbol) else symbol
        return symbol

    @cached_property
    def _families(self) -> dict[Term, Term]:
        """Each family at its member indices: as it was declared, or as a hypothesis takes it."""
        found = {}
        facts = (fact for h in reversed(self.result._context) for fact in self.split.facts(h))
        for call in subterms(*(fact.formula for fact in facts)):
            symbol, places = family_of(call), _places(call)
            is_plain = len(places) == len({*places} & {self.index, *self.members})
            if is_plain and not is_sequence(call) and not self.members.keys().isdisjoint(places):
                found[symbol] = call
        declared = self.setting._families.items()
        return found | {x: m(self.index) if is_sequence(m) else m for x, m in declared}

    def over(self, symbol: Term) -> list[Term]:
        """The member indices of a family that does not change with time."""
        places = _places(self.member(symbol))
        return places if {*places} <= self.members.keys() else []

    def varying_matrix(self, symbol: Term) -> Term | None:
        """W_k, for a family of numbers W(k, i, j) that is not random."""
        member = self.member(symbol)
        match _places(member):
            case [self.index, i, j] if {i, j} <= self.members.keys() and member is not symbol:
                return None if symbol.random or member.sort != REAL else symbol(self.index)
        return None

    def every(self, *terms: Term) -> str:
        """The words "for all k >= 0 and all i ...", for the indices that are free in some terms."""
        free = free_members(self.members, *terms)
        ranges = [rf"${self.latex(i)} \in {self.range(self.members[i])}$" for i in free]
        if any(self.index in term.variables for term in terms):
            ranges.insert(0, f"${self.latex(self.index >= 0)}$")
        return "for " * bool(ranges) + series([f"all {each}" for each in ranges])

    def range(self, size: Term) -> str:
        return rf"\{{1, \dots, {self.latex(size, in_line=True)}\}}"

    def _written(self, symbol: Term) -> str:
        """A family is f_1, ..., f_n, and a matrix W; any other symbol is its member."""
        matrix = self.varying_matrix(symbol)
        member = self.member(symbol) if matrix is None else matrix
        match self.over(symbol):
            case [i]:
                ends = (substitute(member, {i: x}) for x in (as_term(1), self.members[i]))
                shown = [self.naming.show(x, Style(latex=True), expand=True) for x in ends]
                self.shown.append(self.members[i])
                return r", \dots, ".join(shown)
            case [_, _]:
                member = symbol
        return self.naming.show(member, Style(latex=True), expand=True)

    def name(self, symbol: Term) -> str:
        """A symbol as the subject of a sentence: a sequence is (x_k)."""
        shown = self._written(symbol)
        return f"$({shown})$" if is_sequence(symbol) and not self.over(symbol) else f"${shown}$"

    def typed(self, symbol: Term) -> str:
        """A symbol, or a member of a sequence, with the set that it lies in."""
        shown, sort = self._written(symbol), self.member(symbol).sort
        if (over := self.over(symbol))[1:]:
            shape = r" \times ".join(self.latex(self.members[i], in_line=True) for i in over)
            space = self.space(sort) if sort in (INT, REAL) else f"({self.space(sort)})"
            return rf"${shown} \in {space}^{{{shape}}}$"
        if sort == SET:
            return rf"${shown} \subseteq {self.space(VECTOR)}$"
        if sort == SET_VALUED:
            return rf"${shown}\colon {self.space(VECTOR)} \rightrightarrows {self.space(VECTOR)}$"
        if isinstance(sort, tuple):
            arguments = [sort[0]]
            while isinstance(sort := sort[1], tuple):
                arguments.append(sort[0])
            domain = r" \times ".join(map(self.space, arguments))
            about = (a for a in self.setting._assumptions if a.subject is self.member(symbol))
            infinity = r" \cup \{+\infty\}" * any(a._may_be_infinite for a in about)
            return rf"${shown}\colon {domain} \to {self.space(sort)}{infinity}$"
        return f"${shown}$" if sort == FIELD else rf"${shown} \in {self.space(sort)}$"

    def space(self, sort: Sort) -> str:
        if isinstance(sort, tuple):
            return rf"({self.space(sort[0])} \to {self.space(sort[1])})"
        if sort in (INT, REAL):
            return r"\mathbb{Z}" if sort == INT else r"\mathbb{R}"
        shape = r" \times ".join([self.dimension] * (1 + (sort == OPERATOR)))
        return f"{self.convention.scalars}^{{{shape}}}"

    def noun(self, symbol: Term, many: bool = False) -> str:
        """What a symbol is, with its article; or what `many` of its kind are."""
        if symbol is FILTRATION and GROWS in self.result._context:
            return "a filtration"
        if self.varying_matrix(symbol) is not None:
            sizes = (self.latex(self.members[i]) for i in _places(self.member(symbol))[1:])
            whole, shape = "sequences" if many else "a sequence", r" \times ".join(sizes)
            return rf"{whole} of matrices in $\mathbb{{R}}^{{{shape}}}$"
        sort = self.member(symbol).sort
        words = "".join(self.kind(sort, symbol.random, many or is_sequence(symbol)))
        if len(over := self.over(symbol)) == 1:
            return words
        if over:
            words = "matrices" if many else "matrix"
        elif is_sequence(symbol):
            whole = "family" if is_sequence(symbol(self.index)) else "sequence"
            words = f"{_plural(whole) if many else whole} of {words}"
        return words if many else f"{'an' if words[0] in 'aeiou' else 'a'} {words}"

    def kind(self, sort: Sort, random: bool, many: bool) -> tuple[str, str]:
        """The noun for a sort, and the set that follows it."""
        random &= self.convention.is_random
        if sort in (SET, SET_VALUED):
            noun, where = "set" if sort == SET else "set-valued map", f" in ${self.space(VECTOR)}$"
        elif isinstance(sort, tuple):
            noun = "function" if sort[1] in (INT, REAL) else "map"
            where = f" from ${self.space(sort[0])}$ to ${self.space(sort[1])}$"
        elif sort in (VECTOR, OPERATOR):
            noun, where = "vector" if sort == VECTOR else "matrix", f" in ${self.space(sort)}$"
        else:
            noun, where = "variable" if random and sort == REAL else NOUNS[sort], ""
        return "random " * random + (_plural(noun) if many else noun), where

    def introduction(self, symbols: Sequence[Term]) -> str:
        """Let a and b be real numbers and N an integer"""
        kinds: dict[object, list[Term]] = {}
        for symbol in symbols:
            kind = (symbol,) if self.over(symbol) else self.noun(symbol)  # each family by itself
            kinds.setdefault(kind, []).append(symbol)
        return "Let " + series([*self._kinds(kinds.values())])

    def _kinds(self, groups: Iterable[list[Term]]) -> Iterator[str]:
        for position, [first, *more] in enumerate(groups):
            verb = "" if position else " be"
            if not more and isinstance(first.sort, tuple) and not is_sequence(first):
                yield f"{self.typed(first)}{verb} a {self.kind(first.sort, first.random, False)[0]}"
            elif self.over(first)[1:]:
                yield f"{self.typed(first)}{verb} {self.noun(first)}"
            else:
                names = series([self.name(symbol) for symbol in (first, *more)])
                yield f"{names}{verb} {self.noun(first, bool(more))}"


def _places(call: Term) -> list[Term]:
    """The arguments of f(i), or of x(k, i)."""
    return [*_places(call.args[0]), call.args[1]] if call.op == "call" else []


def _plural(noun: str) -> str:
    return PLURALS.get(noun, f"{noun}s")
