"""A phrase as the kind of term that its place calls for, or an error that points at it."""

from sgaproof.kernel.signature import FORMULA, SCALARS, VECTOR, describe
from sgaproof.kernel.syntax import FALSE, TRUE, ZERO, all_of
from sgaproof.kernel.terms import Term, as_term
from sgaproof.language.tokens import Misread, Token


def items(phrase: Token) -> list[Token]:
    """What stands between the commas."""
    return list(phrase.parts[::2]) if phrase.kind == "listing" else [phrase]


def term_of(phrase: Token) -> Term:
    if phrase.kind == "ROW":
        raise Misread("a transposed vector must be followed by a vector", phrase)
    if isinstance(phrase.value, Term):
        return phrase.value
    if phrase.kind == "NUMBER":
        return as_term(phrase.value)
    if phrase.kind == "listing":
        return all_of(formulas(phrase))
    if phrase.value in ("True", "False"):
        return TRUE if phrase.value == "True" else FALSE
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
    return list(map(vector, phrases)) if any(t.sort == VECTOR for t in terms) else terms
