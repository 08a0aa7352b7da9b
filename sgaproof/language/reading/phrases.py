"""A phrase as the kind of term that its place calls for, or an error that points at it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from sgaproof.kernel.blocks import block
from sgaproof.kernel.signature import (
    BLOCK,
    FORMULA,
    INT,
    OPERATOR,
    REAL,
    SCALARS,
    VECTOR,
    Sort,
    describe,
)
from sgaproof.kernel.syntax import FALSE, TRIVIAL, TRUE, ZERO, all_of, exp
from sgaproof.kernel.terms import Term, as_term
from sgaproof.language.scanning.tokens import NO_WORDS, Misread, Token

T = TypeVar("T")
_CONSTANTS = {"True": TRUE, "False": FALSE, "trivial": TRIVIAL, "e": exp(1)}


class Limit(NamedTuple):
    """A limit or a limit superior, which is no term until it is compared with something."""

    operator: str
    sequence: Term
    variable: Term


class Slope(NamedTuple):
    """The derivative of a function at a point, which is no term until it is equated."""

    function: Term
    point: Term


def limit_value(limit: Limit, phrase: Token) -> Term:
    """What a limit is compared with. The index that has gone to infinity may not be in it."""
    value = vector(phrase) if limit.sequence.sort[1] == VECTOR else quantity(phrase)
    if limit.variable in value.variables:
        raise Misread(f"{limit.variable} tends to infinity, and cannot occur in the limit", phrase)
    return value


def sort_of(phrase: Token) -> "Sort | None":
    if isinstance(phrase.value, Term):
        return phrase.value.sort
    return REAL if phrase.kind == "NUMBER" or phrase.value == "e" else None


def unbraced(tree: Token) -> Token:
    """What is inside the braces of TeX."""
    return unbraced(tree.parts[1]) if tree.kind == "group" and tree.parts[0].value == "{" else tree


def names_of(tree: Token) -> Iterator[str]:
    """The names in a tree, from left to right."""
    if tree.kind == "NAME":
        yield str(tree.value)
    for part in tree.parts:
        yield from names_of(part)


def conditions_of(wanted: Callable[[Token], T]) -> Callable[[Token], tuple[list[Term], T]]:
    """Take the conditions after a closing `if` or `where` apart from what stands before."""

    def split(phrase: Token) -> tuple[list[Term], T]:
        first, *rest = phrase.parts if phrase.kind == "conditional" else [phrase]
        return [formula(condition) for condition in rest[1::2]], wanted(first)

    return split


def items(phrase: Token) -> list[Token]:
    """What stands between the commas."""
    return list(phrase.parts[::2]) if phrase.kind == "listing" else [phrase]


def term_of(phrase: Token) -> Term:
    if phrase.kind == "ROW":
        raise Misread("a transposed vector must be followed by a vector", phrase)
    if phrase.kind == "generator":
        raise Misread(NO_WORDS, phrase.parts[1])
    if isinstance(phrase.value, Term):
        return phrase.value
    if phrase.kind == "NUMBER":
        return as_term(phrase.value)
    if phrase.kind == "listing":
        return all_of(formulas(phrase))
    if isinstance(phrase.value, Limit | Slope):
        forms = "`limsup_k a(k) <= c`, `lim_k a(k) == c` or `f'(t) == c`"
        raise Misread(f"a limit or a derivative stands only as in {forms}", phrase)
    if phrase.value in _CONSTANTS:
        return _CONSTANTS[phrase.value]
    raise Misread(f"{phrase.value} cannot stand here; every quantity is a real number", phrase)


def formula(phrase: Token) -> Term:
    if (term := term_of(phrase)).sort != FORMULA:
        raise Misread("expected a comparison here, such as x <= 1", phrase)
    return term


def formulas(phrase: Token) -> list[Term]:
    return [formula(item) for item in items(phrase)]


def quantity(phrase: Token) -> Term:
    if phrase.kind == "listing":
        raise Misread("expected one quantity here, not a list", phrase)
    if (term := term_of(phrase)).sort == FORMULA:
        raise Misread("expected a quantity here, not a comparison", phrase)
    if phrase.kind == "TERM" and isinstance(term.sort, tuple) and term.sort[0] == INT:
        advice = "write its value at an index, or give a constant another name"
        raise Misread(f"this is a sequence, and arithmetic does not apply to it: {advice}", phrase)
    return term


def scalar(phrase: Token) -> Term:
    if (term := quantity(phrase)).sort not in SCALARS:
        advice = "; use norm(v) or dot(u, v)" if term.sort == VECTOR else ""
        raise Misread(f"expected a scalar here, not this {describe(term.sort)}{advice}", phrase)
    return term


def vector(phrase: Token) -> Term:
    """A vector or an operator. A scalar is never taken for one: a proof would cover M = 1 only."""
    if (term := quantity(phrase)) is as_term(0):
        return ZERO[VECTOR]
    if term.sort in SCALARS:
        names = ", ".join(sorted(v.name for v in term.variables if v.sort in SCALARS))
        advice = f"; no vector is declared among {names}" if names else ""
        raise Misread(f"expected a vector here, not a scalar{advice}", phrase)
    return term


def alike(*phrases: Token) -> list[Term]:
    """Terms that are added or equated: if one is a vector, all are."""
    terms = list(map(quantity, phrases))
    if any(term.sort == BLOCK for term in terms):
        return list(map(block, terms))
    if any(term.sort == OPERATOR for term in terms):
        return [ZERO[OPERATOR] if term is as_term(0) else term for term in terms]
    return list(map(vector, phrases)) if any(t.sort == VECTOR for t in terms) else terms
