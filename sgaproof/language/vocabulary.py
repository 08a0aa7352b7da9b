"""What each name means. The formulas of one claim are read together, so that they agree."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from sgaproof.kernel.signature import INT, OPERATOR, SHAPES, VECTOR
from sgaproof.kernel.terms import Term, as_term, variable
from sgaproof.language.names import LETTER_NAMES, name_to_latex
from sgaproof.language.scanner import Name, is_latex, scan
from sgaproof.language.tokens import (
    FUNCTIONS,
    OPERAND_ENDS,
    OPERAND_STARTS,
    PROSE,
    UNKNOWN_FUNCTIONS,
    Misread,
    Token,
    ambiguous,
)

_NO_EXPECTATION = "a claim has no expectations: give this one a name, or write a proof file"


class Vocabulary:
    """The declared names, and what the formulas themselves show about the others."""

    def __init__(self, names: Mapping[str, Term], vectors: Iterable[str], in_proof: bool) -> None:
        self.terms = {name: variable(name, VECTOR) for name in vectors} | dict(names)
        self.in_proof = in_proof
        self.declared = set(self.terms)  # names that stay whole in LaTeX
        self.plain = set(self.terms)  # names seen with no bracket after them
        self.fonts: dict[str, str] = {}

    def scan(self, text: str) -> list[Token]:
        """The tokens of a text, whose names are noted."""
        tokens = scan(text, self.declared)
        latex = is_latex(text)
        fonts = self.fonts if latex else {}
        for at, token in enumerate(tokens):
            if token.kind == "NAME":
                name = str(token.value)
                if fonts.setdefault(name, token.value.font) != token.value.font:
                    raise Misread(f"{name} is written in two fonts; give each its own name", token)
                if not latex:
                    self.declared.add(name)
                if not _applied(tokens, at):
                    self.plain.add(name)
        return tokens

    def resolve(self, text: str, tokens: list[Token]) -> Iterator[Token]:
        """Turn each name into a term or a function."""
        latex = is_latex(text)
        for at, token in enumerate(tokens):
            if token.kind == "FUNCTION" and token.value == "E" and not self.in_proof:
                raise Misread(_NO_EXPECTATION, token)
            if token.kind != "NAME":
                yield token
                continue
            name, bracket = str(token.value), _bracket_after(tokens, at)
            if function := self._function(tokens, at):
                yield replace(token, kind="FUNCTION", value=function)
                continue
            if name in PROSE and token.value.loose and _beside_operand(tokens, at):
                raise Misread("words cannot be read here; give each hypothesis by itself", token)
            if latex and self._is_product(token):
                count = len(token.value.base) - 1
                for letter in name[:count]:
                    yield replace(token, kind="TERM", value=self._term(letter, token))
                name = name[count:]
            term = self._term(name, token)
            if bracket and (isinstance(term.sort, tuple) or term.sort == OPERATOR):
                yield replace(token, kind="FUNCTION", value=term)
                continue
            if _applied(tokens, at):
                self._check_not_a_call(term, text, tokens, at)
            yield replace(token, kind="TERM", value=term)

    def _function(self, tokens: list[Token], at: int) -> str | None:
        name, bracket = str(tokens[at].value), _bracket_after(tokens, at)
        if not tokens[at].value.loose:
            return None
        if name in FUNCTIONS and (bracket or _operand_after(tokens, at)):
            known = self.terms.get(name)
            return FUNCTIONS[name] if known is None or not isinstance(known.sort, tuple) else None
        if self.in_proof and name not in self.plain and (name == "E" or name in SHAPES):
            return name
        return None

    def _is_product(self, token: Token) -> bool:
        """Whether letters that touch in LaTeX, as in `xy`, are several variables."""
        name: Name = token.value
        base, stem = name.base, name.base.rstrip("0123456789")
        if not name.loose or len(stem) == 1 or stem in LETTER_NAMES or str(name) in self.declared:
            return False
        letters = [*base[:-1], str(name)[len(base) - 1 :]]
        unseen = sum(letter not in self.plain for letter in letters)
        if base.isalpha() and (len(base) == 2 or unseen <= 1):
            return True
        raise ambiguous(token, " ".join(base), name_to_latex(base))

    def _term(self, name: str, token: Token) -> Term:
        if name in self.terms:
            return self.terms[name]
        base, *index = name.split("_")
        sequence = self.terms.get(base)
        if sequence is None or not isinstance(sequence.sort, tuple) or sequence.sort[0] != INT:
            return variable(name)
        match [
            as_term(int(part)) if part.isdigit() else self.terms.get(part, part) for part in index
        ]:
            case [Term(sort="integer") as k]:
                return sequence(k)
            case [Term(sort="integer") as k, "plus" | "minus" as sign, Term(sort="integer") as n]:
                return sequence(k + n if sign == "plus" else k - n)
        raise Misread(f"write the index of {base} in brackets, as in {base}(k + 1)", token)

    def _check_not_a_call(self, term: Term, text: str, tokens: list[Token], at: int) -> None:
        """`mu(1 - x)` is a product only if something shows that mu is not a function."""
        token, ahead = tokens[at], tokens[at + 2 : at + 5]
        name, kinds = str(token.value), [token.kind for token in ahead]
        starred_base = kinds == ["NAME", "CLOSE", "POWER"] and ahead[0].value.marks
        needless = kinds[1:2] == ["CLOSE"] and not starred_base  # no product is written `f(x)`
        reserved = name == "E" or (token.value.loose and name in UNKNOWN_FUNCTIONS)
        spaced = text[token.end : token.end + 1].isspace() and not reserved
        seen = term.sort != VECTOR and (name in self.plain or str(term) in self.plain)
        if not needless and (spaced or seen):
            return
        if name == "E":
            raise Misread(f"{_NO_EXPECTATION}. For a product, write E*(...)", token)
        known = ", ".join(dict.fromkeys(FUNCTIONS.values()))
        message = f"{name} is not a known function ({known}). For a product, write {name}*(...)"
        raise Misread(f"{message}; for a function's value, give it a name", token)


def _bracket_after(tokens: list[Token], at: int) -> bool:
    after = tokens[at + 1 : at + 2]
    return any(t.kind == "OPEN" and t.value in ("(", "[", "\\{") for t in after)


def _applied(tokens: list[Token], at: int) -> bool:
    """Whether a name stands as a function would: before a bracket, or as the E of `E‖x‖²`."""
    if str(tokens[at].value) == "E" and len(tokens) > at + 2:
        bar, first = tokens[at + 1 : at + 3]
        if bar.kind in ("BAR", "OPEN") and first.kind in OPERAND_STARTS | {"BAR"}:
            return True
    return _bracket_after(tokens, at)


def _beside_operand(tokens: list[Token], at: int) -> bool:
    return (at > 0 and tokens[at - 1].kind in OPERAND_ENDS) or _operand_after(tokens, at)


def _operand_after(tokens: list[Token], at: int) -> bool:
    return any(t.kind in ("NAME", "NUMBER", "OPEN") for t in tokens[at + 1 : at + 2])
