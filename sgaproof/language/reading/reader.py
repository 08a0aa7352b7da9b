"""What the rules of the grammar share while one text is read."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.terms import Term
from sgaproof.language.reading.vocabulary import Vocabulary
from sgaproof.language.scanning.tokens import Misread, Token
from sgaproof.language.size import within_limits

MAX_GUESSES = 500  # at the sorts of bound variables, in one text


class Reader(ABC):
    """Reads the tree of one text. A phrase is a node of it that has been given its value."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text, self.vocabulary = text, vocabulary
        self.guesses = MAX_GUESSES
        self.bound: dict[str, Token] = {}  # each name that was bound somewhere

    @abstractmethod
    def phrase(self, tree: Token) -> Token:
        """The tree with its value."""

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
