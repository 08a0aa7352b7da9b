"""The second pass of the lexer: is a name a function, a constant, a product or an English word?

That depends on the symbol table, and on how the name is used in all the texts of one claim.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from sgaproof.kernel.signature import FIELD, FORMULA, REAL, SHAPES
from sgaproof.kernel.terms import Term
from sgaproof.language.fonts import in_two_fonts
from sgaproof.language.lexer.own_notation import OwnNotation
from sgaproof.language.lexer.scanner import Name, is_latex, scan
from sgaproof.language.lexer.spellings import OPERAND_ENDS, OPERAND_STARTS, PROSE
from sgaproof.language.names import FUNCTIONS, LETTER_NAMES, UNKNOWN_FUNCTIONS, name_to_latex
from sgaproof.language.symbol_table import SymbolTable
from sgaproof.language.tokens import NO_WORDS, ReadError, Token, ambiguous, token_at

_NO_MEAN = "a claim has no expectations: give this one a name, or write a proof file"
_NO_CHANCE = "a claim has no probabilities: give this one a name, or write a proof file"
_NAME_IT = "a claim has no sums or limits: name the quantity, or write a proof file"
_ONLY_IN_PROOFS = {
    ("FUNCTION", "E"): f"{_NO_MEAN}. For a product, write E*(...)",
    **dict.fromkeys([("FUNCTION", "Pr"), ("LIKELY", "likely")], _NO_CHANCE),
    ("FUNCTION", "grad"): "a claim has no functions: name the gradient, and declare it a vector",
    **dict.fromkeys([("SUM", "sum"), ("LIMIT", "lim"), ("LIMIT", "limsup")], _NAME_IT),
    ("QUANTIFIER", "forall"): "a claim is already about all values of its variables",
    **{(word.upper(), word): NO_WORDS for word in ("for", "as", "is", "given")},
}
_OPERATIONS = {**{op: op for op in SHAPES}, "E": "E", "col": "column", "Tr": "trace", "tr": "trace"}
_OPERATIONS["mean"] = "mean"
_SCIENTIFIC = re.compile(r"([\d.]+)([eE])([-+−]?)(\d+)")
_LOOSE_EXPONENT = re.compile(r"\s+([eE])\s*([-+−])\s*(\d+)(?![\w.])")
_NUMBER_FIRST = re.compile(r"_(\d+)_plus_([a-z])$")


class Classifier:
    """What the texts that are read together show about their names."""

    def __init__(self, symbols: SymbolTable) -> None:
        self.symbols = symbols
        self.whole: dict[str, Term | None] = dict(symbols.terms)  # even in LaTeX
        sequences = {name: symbols.sequence(name) for name in symbols.notation}
        names = symbols.terms | {n: term for n, term in sequences.items() if term is not None}
        self.notation = OwnNotation(names, symbols.notation) or None
        self.fonts: dict[str, str] = {}
        self.sums: dict[str, str] = {}  # how each name such as x_{k+1} was first written
        self.closing: set[str] = set()  # names that somewhere have no operand after them
        self.counts = Counter[str]()
        self.exponential = self.e_is_bounded = False

    def scan(self, text: str) -> list[Token]:
        """The tokens of a text, whose names are noted."""
        tokens = scan(text, self.whole, self.notation)
        latex = is_latex(text)
        for at, token in enumerate(tokens):
            if token.kind != "NAME":
                continue
            name = str(token.value)
            self._check_font(name, token, text[token.start])
            summed = _NUMBER_FIRST.sub(r"_\2_plus_\1", name) if "_plus_" in name else name
            if not self.symbols.in_proof and (first := self.sums.setdefault(summed, name)) != name:
                raise ReadError(f"{name} and {first} would be unrelated; write one", token)
            self.counts[name] += 1
            if not latex:
                self.whole.setdefault(name, None)
            if not _applied(tokens, at):
                self.symbols.plain.add(name)
                if token_at(tokens, at + 1).kind != "POWER":
                    self.symbols.alone.add(name)
            if not _operand_after(tokens, at):
                self.closing.add(name)
            if name == "e":
                self.exponential |= _is_exponential(tokens, at)
                self.e_is_bounded |= _is_bounded(tokens, at)
        return tokens

    def _check_font(self, name: str, token: Token, letter: str) -> None:
        """A plain letter is the same on the page, unless it may be a vector in bold type."""
        font, declared = token.value.font, name in self.symbols
        shows = token.value.typeset or (len(name) == 1 and not declared)
        if shows and name not in FUNCTIONS and self.fonts.setdefault(name, font) != font:
            raise in_two_fonts(name, token)
        if letter in "εϵφϕ" and self.fonts.setdefault(f"{name} in Unicode", letter) != letter:
            raise in_two_fonts(name, token)
        if name == "pi" and font and not declared:
            raise ambiguous(token, r"\pi for the number", "a variable under another name")

    def classified(self, text: str, tokens: list[Token]) -> Iterator[Token]:
        """The tokens, with each name that is no variable as what it is."""
        latex, symbols = is_latex(text), self.symbols
        for at, token in enumerate(tokens):
            if token.kind == "NUMBER":
                self._check_exponent(text, tokens, at)
            if token.kind == "NAME" and self._is_mean_at_a_step(token.value):
                yield replace(token, kind="FUNCTION", value="E")
                token = replace(token, kind="STEP", value=token.value.subscript[0])
            elif token.kind == "NAME" and (function := self._function(tokens, at)):
                token = replace(token, kind="FUNCTION", value=function)
            elif token.kind == "NAME" and (constant := self._constant(tokens, at)):
                token = replace(token, kind="CONSTANT", value=constant)
            if token.kind == "NAME":
                self._check_not_prose(text, tokens, at)
                yield from self._letters(token) if latex else [token]
            elif symbols.in_proof or (token.kind, token.value) not in _ONLY_IN_PROOFS:
                yield token
            else:
                raise ReadError(_ONLY_IN_PROOFS[token.kind, token.value], token)

    def _is_mean_at_a_step(self, name: Name) -> bool:
        indexed = name.base == "E" and self.symbols.index is not None
        return indexed and str(name) in {f"E_{self.symbols.index}"} - self.symbols.plain

    def _function(self, tokens: list[Token], at: int) -> str | None:
        name, symbols = str(tokens[at].value), self.symbols
        if name in ("P", "Pr", "Prob") and self._event_after(tokens, at):
            return "Pr"
        if name in FUNCTIONS and tokens[at].value.loose and _operand_after(tokens, at):
            known = symbols.get(name)
            own = known is not None and (isinstance(known.sort, tuple) or known.sort == FIELD)
            return None if own else FUNCTIONS[name]
        operator = tokens[at].value.font == "operator" and name not in symbols
        operator |= name not in symbols.plain
        allowed = symbols.in_proof or name in ("E", "if")
        return _OPERATIONS.get(name) if allowed and operator else None

    def _event_after(self, tokens: list[Token], at: int) -> bool:
        """Whether a bracket with a formula follows, to which no symbol of the user's applies."""
        found, previous, calls = 0, tokens[at], list[bool]()
        for token in tokens[at + 1 :] if _bracket_after(tokens, at) else ():
            if token.kind == "OPEN":
                calls.append(bool(calls) and previous.kind in ("NAME", "FUNCTION"))
            elif token.kind == "CLOSE":
                calls.pop()
            elif not any(calls):
                named = token.kind == "NAME" and self.symbols.get(str(token.value))
                angle = token.value == "<" and previous.kind not in OPERAND_ENDS | {"BAR"}
                found += token.kind in ("RELATION", "IN") or getattr(named, "sort", "") == FORMULA
                # The signs of <a, b> compare nothing, and `a if c else b` is a value.
                found -= 2 * angle + (token.kind == "ELSE") * len(tokens)
            if not calls:
                break
            previous = token
        return found > 0

    def _constant(self, tokens: list[Token], at: int) -> str | None:
        token, name = tokens[at], str(tokens[at].value)
        if name in self.symbols or not token.value.loose:
            return None
        if name in ("oo", "inf", "infty", "infinity") and not _operand_after(tokens, at):
            return "infinity"
        if name != "e" or not self.exponential or self.e_is_bounded:
            return None
        if token_at(tokens, at + 1).kind != "POWER":
            raise ambiguous(token, "exp(1) for Euler's number", "a variable under another name")
        return "e"

    def _check_exponent(self, text: str, tokens: list[Token], at: int) -> None:
        """`2e-3` is a number unless e is a variable, and `2 e-3` only looks like one."""
        token, symbols = tokens[at], self.symbols
        typed = text[token.start : token.end]
        if match := _SCIENTIFIC.fullmatch(typed):
            digits, letter, sign, exponent = match.groups()
            name = letter if sign else letter + exponent
            real = getattr(symbols.get(name), "sort", REAL) == REAL or not sign
            if name in symbols.plain and real and (digits != "1" or not sign):
                product = f"{digits}*{name}" + (sign and f" {sign} {exponent}")
                raise ambiguous(token, product, token.value)
        elif match := _LOOSE_EXPONENT.match(text, token.end):
            letter, sign, exponent = match.groups()
            if letter not in symbols and self.counts[letter] == 1:
                product = f"{typed}*{letter} {sign} {exponent}"
                raise ambiguous(tokens[at + 1], product, f"{typed}e{sign}{exponent}")

    def _check_not_prose(self, text: str, tokens: list[Token], at: int) -> None:
        """Refuse a word beside an operand that is more likely English, or an operator."""
        token, name, before = tokens[at], str(tokens[at].value), token_at(tokens, at - 1)
        base, typed = token.value.base, text[token.start : token.end]
        letter = typed.isascii() and len(typed) == 1
        domain = name == "dom" and before.kind == "IN"
        if letter or domain or name in self.symbols or typed.startswith(r"\mathit"):
            return
        applied = _operand_after(tokens, at)
        subscripted = name != base and (base in FUNCTIONS or base in UNKNOWN_FUNCTIONS - {"O"})
        mean = base == "E" and name not in self.symbols.plain
        unknown = base in UNKNOWN_FUNCTIONS - {"O"} or token.value.font == "operator"
        capital = typed.startswith(("Σ", "Π", r"\Sigma_", r"\Pi_")) and name not in self.closing
        if (applied and (subscripted or unknown or capital)) or mean:
            message = f"{name} is not a known function. For a product, write {name}*(...)"
            raise ReadError(f"{message}; for a function's value, give it a name", token)
        spaced = (before.kind in OPERAND_ENDS and before.end < token.start) or (
            applied and token.end < tokens[at + 1].start and not _bracket_after(tokens, at)
        )
        word = name.isalpha() and len(name) > 3 and name not in LETTER_NAMES
        beside = before.kind in OPERAND_ENDS or applied
        if (name in PROSE and beside) or (word and spaced and self.counts[name] == 1):
            raise ReadError(f"{NO_WORDS}, or for a product write *", token)

    def _letters(self, token: Token) -> Iterator[Token]:
        """Letters that touch in LaTeX, as in `xy`, are several variables."""
        name: Name = token.value
        base, stem = name.base, name.base.rstrip("0123456789")
        whole = not name.loose or len(stem) == 1 or stem in LETTER_NAMES
        if whole or str(name) in self.whole or base in self.symbols or base == "trivial":
            yield token
            return
        letters = [*(Name(x, typeset=True) for x in base[:-1]), replace(name, base=base[-1])]
        unseen = sum(str(letter) not in self.symbols.plain for letter in letters)
        if base[0] == "E" and "E" not in self.symbols.plain:
            rest = str(name)[1:]
            raise ambiguous(token, rf"the mean \mathbb{{E}} {rest}", f"the product E*{rest}")
        if not base.isalpha() or (len(base) > 2 and unseen > 1):
            raise ambiguous(token, " ".join(base), name_to_latex(base))
        self.symbols.plain.update(base[:-1])
        yield from (replace(token, value=letter) for letter in letters)


def _bracket_after(tokens: list[Token], at: int) -> bool:
    following = token_at(tokens, at + 1)
    return following.kind == "OPEN" and following.value in ("(", "[", "\\{")


def _operand_after(tokens: list[Token], at: int) -> bool:
    return token_at(tokens, at + 1).kind in (
        "NAME",
        "NUMBER",
        "OPEN",
        "FUNCTION",
        "FRACTION",
        "ROOT",
    )


def _applied(tokens: list[Token], at: int) -> bool:
    """Whether a name stands as a function would: before a bracket, or as the E of `E‖x‖²`."""
    if tokens[at].value.base != "E":
        return _bracket_after(tokens, at)
    bar, first = token_at(tokens, at + 1), token_at(tokens, at + 2)
    size = bar.kind == "BAR" and first.kind in OPERAND_STARTS | {"BAR"}
    return size or _operand_after(tokens, at)


def _is_exponential(tokens: list[Token], at: int) -> bool:
    """Whether the name here has an exponent that is not a whole number, nor a transposition."""
    caret, first, second, third = (token_at(tokens, at + n) for n in (1, 2, 3, 4))
    exponent = second if (first.kind, third.kind) == ("OPEN", "CLOSE") else first
    whole = exponent.kind == "NUMBER" and exponent.value.denominator == 1
    return caret.kind == "POWER" and not whole and exponent.value != "transpose"


def _is_bounded(tokens: list[Token], at: int) -> bool:
    """Whether the name here is compared with a number, as in `e > 0`."""
    for step in (1, -1):
        outer, relation, number, beyond = (
            token_at(tokens, at + n * step).kind for n in (-1, 1, 2, 3)
        )
        arithmetic = {"SIGN", "TIMES", "POWER", "NAME", "NUMBER"}
        compared = relation == "IN" or (relation, number) == ("RELATION", "NUMBER")
        if compared and outer not in arithmetic and (relation == "IN" or beyond not in arithmetic):
            return True
    return False
