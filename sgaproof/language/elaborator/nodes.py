"""Elaborated nodes, which carry their values: how one is built, and coerced to a wanted sort."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel import blocks, signature
from sgaproof.kernel.signature import BLOCK, FORMULA, OPERATOR, REAL, SCALARS, VECTOR, describe
from sgaproof.kernel.syntax import FALSE, TRIVIAL, TRUE, ZERO, all_of, exp
from sgaproof.kernel.terms import Term, as_term
from sgaproof.language.limits import within_limits
from sgaproof.language.notation import is_sequence
from sgaproof.language.symbol_table import SymbolTable
from sgaproof.language.tokens import NO_WORDS, ReadError, Token

MAX_GUESSES = 500  # at the sorts of bound variables, in one text
_CONSTANTS = {"True": TRUE, "False": FALSE, "trivial": TRIVIAL, "e": exp(1)}


class Elaborator(ABC):
    """The state of the elaboration of one text."""

    def __init__(self, text: str, symbols: SymbolTable) -> None:
        self.text, self.symbols = text, symbols
        self.guesses = MAX_GUESSES
        self.bound: dict[str, Token] = {}  # each name that was bound somewhere

    @abstractmethod
    def elaborate(self, tree: Token) -> Token:
        """A syntax tree as a node with a value, which is most often a term."""

    def build(self, kind: str, rule: Callable[..., Term | Token], *parts: Token) -> Token:
        """The node that a rule makes of some parts. An error in the rule points at them all."""
        node = Token(kind, None, parts[0].start, parts[-1].end, parts)
        try:
            if isinstance(result := rule(*parts), Token):
                node.kind = "ROW" if result.kind == "ROW" else kind
                node.parts, result = result.parts if kind == "listing" else parts, result.value
            node.value = within_limits(result) if isinstance(result, Term) else result
        except (InputError, Rejected) as error:
            error_type = type(error) if isinstance(error, InputError) else InputError
            raise ReadError(str(error), node, error_type) from None
        return node


class Limit(NamedTuple):
    """A limit or a limit superior, which is no term until it is compared with something."""

    operator: str
    sequence: Term
    variable: Term


class Slope(NamedTuple):
    """The derivative of a function at a point, which is no term until it is equated."""

    function: Term
    point: Term


def sort_of(node: Token) -> "signature.Sort | None":
    if isinstance(node.value, Term):
        return node.value.sort
    return REAL if node.kind == "NUMBER" or node.value == "e" else None


def unbraced(tree: Token) -> Token:
    """What is inside the braces of TeX."""
    return unbraced(tree.parts[1]) if tree.kind == "group" and tree.parts[0].value == "{" else tree


def names_of(tree: Token) -> Iterator[str]:
    """The names in a tree, from left to right."""
    if tree.kind == "NAME":
        yield str(tree.value)
    for part in tree.parts:
        yield from names_of(part)


def items(node: Token) -> list[Token]:
    """What stands between the commas."""
    return list(node.parts[::2]) if node.kind == "listing" else [node]


def term_of(node: Token) -> Term:
    if node.kind == "ROW":
        raise ReadError("a transposed vector must be followed by a vector", node)
    if node.kind == "generator":
        raise ReadError(NO_WORDS, node.parts[1])
    if isinstance(node.value, Term):
        return node.value
    if node.kind == "NUMBER":
        return as_term(node.value)
    if node.kind == "listing":
        return all_of(formulas(node))
    if isinstance(node.value, Limit | Slope):
        forms = "`limsup_k a(k) <= c`, `lim_k a(k) == c` or `f'(t) == c`"
        raise ReadError(f"a limit or a derivative stands only as in {forms}", node)
    if node.value in _CONSTANTS:
        return _CONSTANTS[node.value]
    raise ReadError(f"{node.value} cannot stand here; every quantity is a real number", node)


def formula(node: Token) -> Term:
    if (term := term_of(node)).sort != FORMULA:
        raise ReadError("expected a comparison here, such as x <= 1", node)
    return term


def formulas(node: Token) -> list[Term]:
    return [formula(item) for item in items(node)]


def quantity(node: Token) -> Term:
    if node.kind == "listing":
        raise ReadError("expected one quantity here, not a list", node)
    if (term := term_of(node)).sort == FORMULA:
        raise ReadError("expected a quantity here, not a comparison", node)
    if node.kind == "TERM" and is_sequence(term):
        advice = "write its value at an index, or give a constant another name"
        raise ReadError(f"this is a sequence, and arithmetic does not apply to it: {advice}", node)
    return term


def scalar(node: Token) -> Term:
    if (term := quantity(node)).sort not in SCALARS:
        advice = "; use norm(v) or dot(u, v)" if term.sort == VECTOR else ""
        raise ReadError(f"expected a scalar here, not this {describe(term.sort)}{advice}", node)
    return term


def vector(node: Token) -> Term:
    """A vector or an operator. A scalar is never taken for one: a proof would cover M = 1 only."""
    if (term := quantity(node)) is as_term(0):
        return ZERO[VECTOR]
    if term.sort in SCALARS:
        names = ", ".join(sorted(v.name for v in term.variables if v.sort in SCALARS))
        advice = f"; no vector is declared among {names}" if names else ""
        raise ReadError(f"expected a vector here, not a scalar{advice}", node)
    return term


def alike(*nodes: Token) -> list[Term]:
    """Terms that are added or equated: if one is a vector, all are."""
    terms = list(map(quantity, nodes))
    if any(term.sort == BLOCK for term in terms):
        return list(map(blocks.block, terms))
    if any(term.sort == OPERATOR for term in terms):
        return [ZERO[OPERATOR] if term is as_term(0) else term for term in terms]
    return list(map(vector, nodes)) if any(t.sort == VECTOR for t in terms) else terms


def limit_value(limit: Limit, node: Token) -> Term:
    """What a limit is compared with. The index that has gone to infinity may not be in it."""
    value = vector(node) if limit.sequence.sort[1] == VECTOR else quantity(node)
    if limit.variable in value.variables:
        raise ReadError(f"{limit.variable} tends to infinity, and cannot occur in the limit", node)
    return value
