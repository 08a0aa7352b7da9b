"""What each name means. The formulas of one claim are read together, so that they agree."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from sgaproof.kernel.signature import INT, OPERATOR, SHAPES, VECTOR
from sgaproof.kernel.terms import Term, as_term, variable
from sgaproof.language.names import LETTER_NAMES, name_to_latex
from sgaproof.language.scanner import Name, is_latex, scan
from sgaproof.language.tokens import FUNCTIONS, Misread, Token, ambiguous

_UNKNOWN_FUNCTIONS = frozenset(
    {"sin", "cos", "tan", "tanh", "sign", "floor", "sum", "log2", "log10", "O", "det", "prox"}
)


class Vocabulary:
    """The declared names, and what the formulas themselves show about the others."""

    def __init__(self, names: Mapping[str, Term], vectors: Iterable[str], in_proof: bool) -> None:
        self.terms = {name: variable(name, VECTOR) for name in vectors} | dict(names)
        self.in_proof = in_proof
        self.declared = set(self.terms)  # names that stay whole in LaTeX
        self.plain = set(self.terms)  # names seen with no bracket after them

    def scan(self, text: str) -> list[Token]:
        """The tokens of a text, whose names are noted."""
        tokens = scan(text, self.declared)
        fonts: dict[str, str] = {}
        for at, token in enumerate(tokens):
            if token.kind == "NAME":
                name = str(token.value)
                if fonts.setdefault(name, token.value.font) != token.value.font:
                    raise Misread(f"{name} is written in two fonts; give each its own name", token)
                if not is_latex(text):
                    self.declared.add(name)
                if not _bracket_after(tokens, at) and not (name == "E" and _bar_after(tokens, at)):
                    self.plain.add(name)
        return tokens

    def resolve(self, text: str, tokens: list[Token]) -> Iterator[Token]:
        """Turn each name into a term or a function."""
        for at, token in enumerate(tokens):
            if token.kind == "FUNCTION" and token.value == "E" and not self.in_proof:
                raise Misread("a claim has no expectations: name this one, or write a proof", token)
            if token.kind != "NAME":
                yield token
                continue
            name, bracket = str(token.value), _bracket_after(tokens, at)
            if function := self._function(tokens, at):
                yield replace(token, kind="FUNCTION", value=function)
                continue
            if is_latex(text) and self._is_product(token):
                *letters, name = [*token.value.base[:-1], name[len(token.value.base) - 1 :]]
                yield from (
                    replace(token, kind="TERM", value=self._term(c, token)) for c in letters
                )
            term = self._term(name, token)
            if bracket and (isinstance(term.sort, tuple) or term.sort == OPERATOR):
                yield replace(token, kind="FUNCTION", value=term)
                continue
            if bracket and name not in self.terms:
                self._check_not_a_call(name, tokens, at)
            yield replace(token, kind="TERM", value=term)

    def _function(self, tokens: list[Token], at: int) -> str | None:
        name, bracket = str(tokens[at].value), _bracket_after(tokens, at)
        if not tokens[at].value.loose:
            return None
        if name in FUNCTIONS and (bracket or _operand_after(tokens, at)):
            known = self.terms.get(name)
            return FUNCTIONS[name] if known is None or not isinstance(known.sort, tuple) else None
        touching = at + 1 < len(tokens) and tokens[at + 1].start == tokens[at].end
        if (
            self.in_proof
            and touching
            and name not in self.plain
            and (name == "E" or name in SHAPES)
        ):
            return name
        return None

    def _is_product(self, token: Token) -> bool:
        """Whether letters that touch in LaTeX, as in `xy`, are several variables."""
        name: Name = token.value
        *first, last = name.base
        if not name.loose or not first or name.base in LETTER_NAMES or str(name) in self.declared:
            return False
        letters = [*first, str(name)[len(first) :]]
        if name.base.isalpha() and all(letter in self.plain for letter in letters):
            return True
        if name.base[1:].isdigit() or name.base.rstrip("0123456789") in LETTER_NAMES:
            return False
        raise ambiguous(token, " ".join([*first, last]), name_to_latex(name.base))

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

    def _check_not_a_call(self, name: str, tokens: list[Token], at: int) -> None:
        """`mu(1 - x)` is a product only if something shows that mu is not a function."""
        spaced = tokens[at + 1].start > tokens[at].end
        alone = [token.kind for token in tokens[at + 3 : at + 4]] == ["CLOSE"]
        if name in self.plain or (spaced and not alone and name not in _UNKNOWN_FUNCTIONS):
            return
        known = ", ".join(dict.fromkeys(FUNCTIONS.values()))
        message = f"{name} is not a known function ({known}). For a product, write {name}*(...)"
        raise Misread(f"{message}; for a function's value, give it a name", tokens[at])


def _bracket_after(tokens: list[Token], at: int) -> bool:
    after = tokens[at + 1 : at + 2]
    return any(t.kind == "OPEN" and t.value in ("(", "[", "\\{") for t in after)


def _bar_after(tokens: list[Token], at: int) -> bool:
    return any(t.kind == "BAR" and t.start == tokens[at].end for t in tokens[at + 1 : at + 2])


def _operand_after(tokens: list[Token], at: int) -> bool:
    return any(t.kind in ("NAME", "NUMBER", "OPEN") for t in tokens[at + 1 : at + 2])
