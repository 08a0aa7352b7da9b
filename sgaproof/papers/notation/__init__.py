"""What each name in a paper is, and its formulas as terms."""

from sgaproof.language.inference.symbols import Symbol
from sgaproof.language.inference.terms import fields
from sgaproof.papers.notation.vocabulary import Read, Vocabulary, infer

__all__ = ["Read", "Symbol", "Vocabulary", "fields", "infer"]
