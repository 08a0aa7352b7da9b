"""A syntax tree to a term: names are looked up, variables bound, and sorts checked."""

from collections.abc import Callable

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.terms import Term
from sgaproof.language import binders, meaning, reach
from sgaproof.language.factors import Factors
from sgaproof.language.size import within_limits
from sgaproof.language.tokens import Misread, Token
from sgaproof.language.vocabulary import Vocabulary

MAX_GUESSES = 500  # at the sorts of bound variables, in one text


class Reader:
    """Gives each node of one text's tree its value, and so makes it a phrase.

    A rule of the grammar means what the function of its name says: one in `binders` gets the
    trees of its parts, and one in `meaning` gets their phrases.
    """

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text, self.vocabulary = text, vocabulary
        self.guesses = MAX_GUESSES
        self.bound: dict[str, Token] = {}  # each name that was bound somewhere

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
        reach.check(self.text, tree.kind, parts)
        return self.built(tree.kind, getattr(meaning, tree.kind), *parts)

    def built(self, kind: str, build: Callable[..., Term | Token], *parts: Token) -> Token:
        """The phrase that some parts make; a fault in its making points at all of them."""
        phrase = Token(kind, None, parts[0].start, parts[-1].end, parts)
        try:
            result = build(*parts)
            if isinstance(result, Token):
                phrase.kind = "ROW" if result.kind == "ROW" else kind
                phrase.parts, result = result.parts if kind == "listing" else parts, result.value
            phrase.value = within_limits(result) if isinstance(result, Term) else result
        except (InputError, Rejected) as error:
            error_type = type(error) if isinstance(error, InputError) else InputError
            raise Misread(str(error), phrase, error_type) from None
        return phrase
