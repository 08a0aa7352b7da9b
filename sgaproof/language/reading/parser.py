"""Text to terms: tokens, then a syntax tree, then names and sorts. Text is never evaluated."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TypeVar

from sgaproof.errors import InputError, LimitError
from sgaproof.kernel import blocks
from sgaproof.kernel.signature import BLOCK
from sgaproof.kernel.syntax import IDENTITY
from sgaproof.kernel.terms import MAX_DEPTH, Term, variable
from sgaproof.language.reading import binders, meaning, precedence
from sgaproof.language.reading.factors import Factors
from sgaproof.language.reading.grammar import tree_of
from sgaproof.language.reading.phrases import conditions_of, term_of
from sgaproof.language.reading.reader import Reader
from sgaproof.language.reading.vocabulary import Vocabulary
from sgaproof.language.reading.words import Words
from sgaproof.language.scanning.brackets import pair
from sgaproof.language.scanning.name_scanner import is_latex
from sgaproof.language.scanning.scanner import names_in
from sgaproof.language.scanning.tokens import Misread, Token

T = TypeVar("T")


class _ByRules(Reader):
    """A rule of the grammar means what the function of its name says.

    One in `binders` gets the trees of its parts, and one in `meaning` gets their phrases.
    """

    def phrase(self, tree: Token) -> Token:
        if tree.kind in ("adjacent", "NAME", "FUNCTION"):
            return Factors(self, tree.parts or (tree,)).product()
        if not tree.parts:
            return tree
        if tree.kind in binders.RULES:
            return self.built(
                tree.kind, lambda *trees: binders.RULES[tree.kind](self, *trees), *tree.parts
            )
        parts = [self.phrase(part) for part in tree.parts]
        precedence.check(self.text, tree.kind, parts)
        return self.built(tree.kind, getattr(meaning, tree.kind), *parts)


def read(texts: Sequence[str], vocabulary: Vocabulary, wanted: Callable[[Token], T]) -> list[T]:
    """Several texts that share their names."""
    text, words, scanned, terms = "", Words(vocabulary), {}, []
    try:
        for text in sorted(texts, key=is_latex):  # plain text shows which names are whole
            scanned[text] = words.scan(text)
        for text in texts:
            tree = tree_of(pair(text, list(words.classified(text, scanned[text]))))
            terms.append(wanted(_phrase(text, tree, vocabulary)))
    except Misread as fault:
        raise fault.shown_in(text) from None
    except RecursionError:
        raise LimitError(f"a formula is nested past the limit of {MAX_DEPTH} levels") from None
    return terms


def _phrase(text: str, tree: Token, vocabulary: Vocabulary) -> Token:
    """The value of a tree. In a proof, I is the identity where it cannot be a number."""
    reader = _ByRules(text, vocabulary)
    try:
        phrase = reader.phrase(tree)
    except Misread:
        if not vocabulary.in_proof or "I" in vocabulary or "I" not in text:
            raise
        with vocabulary.binding({"I": IDENTITY}):
            return _phrase(text, tree, vocabulary)
    for name, token in reader.bound.items():
        if isinstance(phrase.value, Term) and variable(name) in phrase.value.variables:
            message = f"{name} is bound here, and also occurs out of reach; bracket what is meant"
            raise Misread(message, token)
    return phrase


def parse(
    text: str, names: Mapping[str, Term] = MappingProxyType({}), vectors: Iterable[str] = ()
) -> Term:
    r"""An expression or a formula, from `text` in ASCII, Unicode or LaTeX.

    A name in `names` is that term, one in `vectors` a vector, and any other a real variable.

    >>> parse(r"\|a\|^2 \le \frac{2μ}{β₄}", vectors=["a"])
    norm(a)**2 <= 2*mu/beta_4
    """
    if not isinstance(text, str):
        raise InputError(f"expected a formula as text, got {type(text).__name__}")
    return read([text], Vocabulary(names, vector_names(vectors), in_proof=True), term_of)[0]


def parse_statement(
    text: str, names: Mapping[str, Term], index: Term, notation: Mapping[str, str]
) -> tuple[list[Term], Term, dict[str, str]]:
    """Text in a proof's names and notation: its closing conditions, the rest, and new notation."""
    if any(term.sort == BLOCK for term in names.values()):
        names = {"j": blocks.j, "I": IDENTITY, **names}
    vocabulary = Vocabulary(names, (), True, index, notation)
    [(conditions, term)] = read([text], vocabulary, conditions_of(term_of))
    return conditions, term, vocabulary.fonts.typed


def vector_names(vectors: Iterable[object]) -> list[str]:
    """The names of vectors, in any spelling; one string may hold several."""
    texts = [vectors] if isinstance(vectors, str) else map(str, vectors)
    return list(dict.fromkeys(name for text in texts for name in names_in(text)))
