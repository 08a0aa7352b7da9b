"""A name, put together from its letter, fonts, accents, subscripts and marks."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

from sgaproof.kernel.terms import Term
from sgaproof.language.names import LETTER_NAMES, LETTERS, SIGNS
from sgaproof.language.scanning.lexemes import (
    BOLD,
    BRACED,
    COMBINING,
    DECORATIONS,
    MARK,
    STAR,
    UPRIGHT,
    WORDS,
    pattern,
)
from sgaproof.language.scanning.own_notation import OwnNotation, is_sequence
from sgaproof.language.scanning.tokens import (
    SPELLINGS,
    Misread,
    Token,
    ambiguous,
    quoted,
)

Declared = Mapping[str, Term | None]  # names that stay whole, with their terms where known
# Subscripts that look different on the page from others that give the same name.
_STYLES = [
    ("lowered", r"^_\{?(\*|\\star|\\ast)\}?$"),
    ("below", r"\\var"),
    ("nested", r"^_\{.*_"),
    ("signed", r"^(_\{[-+]\}|[₊₋])$"),
]
_NO_SUBSCRIPT = "this function takes no subscript; give the quantity a name"
_SUBSCRIPTED = {"log": "only the natural logarithm is known; write log(x)/log(2)"}


@dataclass
class Name:
    """A name being put together; a subscript and a star may come in either order."""

    base: str
    font: str = ""  # what tells `\mathbf{x}` from `x`, and `\varphi` from `\phi`
    loose: bool = False  # typed as bare letters, and so perhaps a function or a product
    typeset: bool = False  # as on the page, where its font shows; `phi` and `φ` may be either
    accents: list[str] = field(default_factory=list)
    subscript: list[str] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return "_".join([self.base, *self.accents, *self.subscript, *self.marks])


def is_latex(text: str) -> bool:
    return any(sign in text for sign in ("\\", "$", "^{", "_{"))


class NameScanner:
    """The part of the scanner that moves through the text and makes its names."""

    def __init__(self, text: str, declared: Declared, notation: OwnNotation | None) -> None:
        self.text, self.declared, self.latex = text, declared, is_latex(text)
        self.notation = notation
        self.tokens: list[Token] = []
        self.start = self.end = 0  # of the lexeme being read
        self.pending: list[tuple[str, Token]] = []  # accents and fonts that await their letter

    def within(self, start: int, end: int) -> None:
        """Scan a part of the text, and come back to the present lexeme."""
        present, self.end = (self.start, self.end), start
        lexeme_at = pattern().match
        while match := lexeme_at(self.text, self.end, end):
            self.start, self.end = match.span()
            if self.notation is None or not self.in_own_notation(end):
                getattr(self, str(match.lastgroup))(match.group())
        self.start, self.end = present

    def bracketed(self, *spans: tuple[int, int]) -> None:
        """Parts of the text, as the arguments of what stands before."""
        for at, span in enumerate(spans):
            self.emit(*SPELLINGS["," if at else "("])
            self.within(*span)
        self.emit("CLOSE", "(")

    def in_own_notation(self, limit: int) -> bool:
        """Take a name in the setting's own notation, if one starts here."""
        if self.notation is None or self.pending:
            return False
        if not (found := self.notation.match(self.text, self.start, limit, self.latex)):
            return False
        name, self.end, arguments = found
        self.emit("NAME", Name(name))
        if arguments:
            self.bracketed(*arguments)
        return True

    def last(self) -> str:
        """The kind of the last token that is not a gap."""
        return next((token.kind for token in reversed(self.tokens) if token.kind != "GAP"), "")

    def here(self, kind: str = "", value: object = None) -> Token:
        return Token(kind, value, self.start, self.end)

    def emit(self, kind: str, value: object) -> None:
        if self.pending:
            raise Misread("an accent or a font applies to one letter only", self.here())
        self.tokens.append(self.here(kind, value))

    def skip(self, expected: str) -> str:
        """Take in what follows, if it matches."""
        match = re.compile(expected).match(self.text, self.end)
        self.end = match.end() if match else self.end
        return match.group() if match else ""

    def name(self, name: Name) -> None:
        while self.pending:
            command, opening = self.pending.pop()
            if opening.value and not self.skip(r"\s*\}"):
                if not (lexeme := self.skip(rf"_(?:{BRACED}|\w)\s*\}}")):
                    raise Misread("an accent or a font applies to one letter only", opening)
                name.subscript += self.index(lexeme[:-1])
            if command in BOLD:
                name.font = "bold"
            else:
                name.accents.append(DECORATIONS[command])
            self.start, name.loose = opening.start, False
        first = self.text[self.start]
        spelled_out = name.loose and name.base in LETTER_NAMES
        name.typeset = (self.latex or not first.isascii()) and not (spelled_out or first in "εφ")
        self.emit("NAME", name)

    def letter(self, lexeme: str, decomposed: str) -> None:
        """One Unicode letter, Greek, accented or in a mathematical font; or an accent alone."""
        if decomposed[0] not in COMBINING:
            style = unicodedata.name(lexeme, "")
            font = "bold" if "BOLD" in style else "var" * (lexeme in "ϑϰϱ")
            name = Name(LETTERS.get(decomposed[0], decomposed[0]), font)
            if "SCRIPT" in style and lexeme != "ℓ":
                name.accents.append("cal")
            if "DOUBLE-STRUCK" in style:
                raise Misread("sets cannot be read; every variable is real", self.here())
            self.name(name)
        self.last_name().accents += [COMBINING[c] for c in decomposed if c in COMBINING]

    def unwrap(self, *unless: str) -> None:
        r"""Drop the braces of `{\bf x}`, unless they hold an exponent or follow some kinds."""
        kinds = [token.kind for token in self.tokens[-4:]]
        braced = kinds[-3:] == ["OPEN", "NAME", "CLOSE"] and self.tokens[-1].value == "{"
        if braced and kinds[0] not in ("POWER", *unless):
            self.tokens[-3:] = [self.tokens[-2]]

    def last_name(self) -> Name:
        self.unwrap()
        if not self.tokens or self.tokens[-1].kind != "NAME":
            raise Misread("this can only follow a name", self.here())
        self.tokens[-1].end = self.end
        name: Name = self.tokens[-1].value
        return name

    def mark(self, lexeme: str) -> None:
        marks = ["star" if re.match(STAR, m) else "prime" for m in re.findall(MARK, lexeme)]
        self.unwrap()
        if self.last() != "CLOSE" or len(marks) > 1:
            self.last_name().marks += marks
        elif marks == ["prime"]:
            self.emit("PRIME", "'")
        else:
            self.emit("POWER", "^")
            self.emit("CONSTANT", "adjoint")

    def raised_word(self, lexeme: str) -> None:
        r"""In `f^{\min}` the word is part of the name, as in `f_{\min}`."""
        name = self.last_name()
        name.subscript += self.index(lexeme[1:])
        name.font += "raised"

    def index(self, lexeme: str) -> list[str]:
        """The parts of a subscript: those of `_{k+1}` are k, plus, 1."""
        text = "".join(LETTERS.get(c, c) for c in unicodedata.normalize("NFKC", lexeme))
        text = re.sub(STAR, "star", text).replace("−", "-")
        text = re.sub(rf"\\(?:(?:{UPRIGHT}|rm)\b|var|[,;!])|[\\{{}}\s]", "", text)
        for word, sign in SIGNS.items():
            text = text.replace(sign, f",{word},")
        parts = [part for part in re.split("[,_]", text) if part]
        if not parts or not all(part.isascii() and part.isalnum() for part in parts):
            raise Misread("a subscript may hold letters, digits, commas, + and -", self.here())
        return parts

    def subscript(self, lexeme: str) -> None:
        self.unwrap()
        tokens, at = self.tokens, len(self.tokens) - 1
        if self.last() in ("SUM", "LIMIT"):
            if not lexeme.endswith("}"):
                self.end = self.start
                self.skip(r"_\s*(?:\\[a-z]+|.(?:_\d+)?)")
            self.emit("UNDER", "_")
            return self.bracketed((self.start + 1, self.end))
        if self.last() == "FUNCTION" and tokens[-1].value == "E":
            if not lexeme.endswith("}"):
                self.end = self.start
                lexeme = self.skip(r"_\s*(?:\\[a-zA-Z]+|.)")
            return self.emit("STEP", lexeme[1:].strip("{} "))
        if self.last() == "FUNCTION":
            raise Misread(_SUBSCRIPTED.get(tokens[-1].value, _NO_SUBSCRIPT), self.here())
        sequence = self.last() == "NAME" and is_sequence(self.declared.get(str(tokens[-1].value)))
        if (
            sequence
            and lexeme.endswith("}")
            and re.search(r"[(*/^]|\\[lf][cr]|._|,\s*-", lexeme[1:])
        ):
            return self.bracketed((self.start + lexeme.index("{") + 1, self.end - 1))
        if re.fullmatch(r"_\w+", lexeme) and lexeme[1:] not in WORDS:
            if self.latex and re.fullmatch("_[a-z]{2,}", lexeme) and not self.skip(r"[_(]|\\left"):
                x = quoted(self.text, tokens[-1]) if tokens else ""
                raise ambiguous(
                    self.here(), f"{x}_{{{lexeme[1:]}}}", f"{x}{lexeme[:2]} {lexeme[2:]}"
                )
            # TeX takes one character: `x_ky_k` is a product. Digits stay together.
            one = r"_(?:[0-9]+|.)" if self.latex else r"_(?:[A-Za-z0-9]+|.)"
            self.end = self.start
            lexeme = self.skip(one)
        # In `\sigma^2_s` the subscript belongs to what stands before the exponent.
        if at >= 0 and (tokens[at].kind, tokens[at].value) == ("CLOSE", "{"):
            while at > 0 and (tokens[at].kind, tokens[at].value) != ("OPEN", "{"):
                at -= 1
        raised = at >= 2 and tokens[at - 1].kind == "POWER"
        if raised and (self.latex or tokens[at].kind != "NAME"):
            owner = tokens[at - 2]
        else:
            owner = tokens[-1] if tokens else self.here()
        if owner.kind == "NAME" and not (owner.value.subscript and self.latex):
            owner.value.subscript += self.index(lexeme)
            owner.value.font += next(
                (font for font, rule in _STYLES if re.search(rule, lexeme)), ""
            )
            owner.end = self.end if owner is tokens[-1] else owner.end
        elif owner.kind not in ("BAR", "CLOSE") or owner.value not in ("‖", "|"):
            raise Misread("a subscript can only follow a name, once", self.here())
        elif self.index(lexeme) != ["2"]:
            raise Misread("only the Euclidean norm is known", self.here())
        return None
