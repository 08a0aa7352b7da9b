"""Text to terms, through the lexer, the parser and the elaborator. Text is never evaluated."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from sgaproof.errors import InputError, LimitError
from sgaproof.kernel import blocks
from sgaproof.kernel.signature import BLOCK, INT, OPERATOR, VECTOR
from sgaproof.kernel.syntax import IDENTITY
from sgaproof.kernel.terms import MAX_DEPTH, Term, variable
from sgaproof.language.elaborator import ambiguity, binders, rules
from sgaproof.language.elaborator.application import Juxtaposition
from sgaproof.language.elaborator.nodes import Elaborator, formula, term_of
from sgaproof.language.lexer.brackets import pair_brackets
from sgaproof.language.lexer.classifier import Classifier
from sgaproof.language.lexer.scanner import is_latex, names_in
from sgaproof.language.parser import syntax_tree
from sgaproof.language.symbol_table import SymbolTable
from sgaproof.language.tokens import ReadError, Token

T = TypeVar("T")


class Dispatcher(Elaborator):
    """Elaborates each node by the function that has the name of its rule in the grammar.

    One in `binders` gets the node's parts as syntax trees, and one in `rules` gets them elaborated.
    """

    def elaborate(self, tree: Token) -> Token:
        if tree.kind in ("adjacent", "NAME", "FUNCTION"):
            return Juxtaposition(self, tree.parts or (tree,)).product()
        if not tree.parts:
            return tree
        if hasattr(binders, tree.kind):
            return self.build(tree.kind, partial(getattr(binders, tree.kind), self), *tree.parts)
        parts = [self.elaborate(part) for part in tree.parts]
        ambiguity.check(self.text, tree.kind, parts)
        return self.build(tree.kind, getattr(rules, tree.kind), *parts)


def read(
    texts: Sequence[str], symbols: SymbolTable, coerce: Callable[[Token], T], split: bool = True
) -> list[tuple[list[Term], T]]:
    """Read texts that share their names. `split` sets apart the conditions of a closing `if`."""
    text, classifier, scanned, terms = "", Classifier(symbols), {}, []
    try:
        for text in sorted(texts, key=is_latex):  # plain text shows which names are whole
            scanned[text] = classifier.scan(text)
        for text in texts:
            tokens = pair_brackets(text, list(classifier.classified(text, scanned[text])))
            node = _elaborate(text, syntax_tree(tokens), symbols)
            first, *rest = node.parts if split and node.kind == "conditional" else [node]
            terms.append(([formula(condition) for condition in rest[1::2]], coerce(first)))
    except ReadError as fault:
        raise fault.shown_in(text) from None
    except RecursionError:
        raise LimitError(f"a formula is nested past the limit of {MAX_DEPTH} levels") from None
    return terms


def _elaborate(text: str, tree: Token, symbols: SymbolTable) -> Token:
    """The value of a tree. In a proof, I is the identity where it cannot be a number."""
    ctx = Dispatcher(text, symbols)
    try:
        node = ctx.elaborate(tree)
    except ReadError:
        if not symbols.in_proof or "I" in symbols or "I" not in text:
            raise
        with symbols.binding({"I": IDENTITY}):
            return _elaborate(text, tree, symbols)
    for name, token in ctx.bound.items():
        if isinstance(node.value, Term) and variable(name) in node.value.variables:
            message = f"{name} is bound here, and also occurs out of reach; bracket what is meant"
            raise ReadError(message, token)
    return node


def parse(text: str, names: Mapping[str, Term] = {}, vectors: Iterable[str] = ()) -> Term:
    r"""An expression or a formula, from `text` in ASCII, Unicode or LaTeX.

    A name in `names` is that term, one in `vectors` a vector, and any other a real variable.

    >>> parse(r"\|a\|^2 \le \frac{2μ}{β₄}", vectors=["a"])
    norm(a)**2 <= 2*mu/beta_4
    """
    if not isinstance(text, str):
        raise InputError(f"expected a formula as text, got {type(text).__name__}")
    symbols = SymbolTable({**declared_vectors(vectors), **names}, in_proof=True)
    [(_, term)] = read([text], symbols, term_of, split=False)
    return term


def parse_statement(
    text: str,
    names: Mapping[str, Term],
    index: Term,
    notation: Mapping[str, str],
    members: Mapping[Term, Term] = {},
    loops: Mapping[Term, Term] = {},
) -> tuple[list[Term], Term, dict[str, str]]:
    """Text in a proof's names and notation: its closing conditions, the rest, and new notation."""
    if any(term.sort == BLOCK for term in names.values()):
        names = {"j": blocks.j, "I": IDENTITY, **names}
    elif any(term.sort in (OPERATOR, (INT, OPERATOR)) for term in names.values()):
        names = {"I": IDENTITY, **names}
    symbols = SymbolTable(names, True, index, notation, members, loops)
    [(conditions, term)] = read([text], symbols, term_of)
    return conditions, term, symbols.fonts


def declared_vectors(vectors: Iterable[object]) -> dict[str, Term]:
    """Vectors by their names, which may have any spelling. One string may hold several."""
    texts = [vectors] if isinstance(vectors, str) else map(str, vectors)
    return {name: variable(name, VECTOR) for text in texts for name in names_in(text)}
