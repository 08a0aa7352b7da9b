"""Characters to tokens. ASCII, Unicode and LaTeX end here: the grammar sees one notation."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass, field
from fractions import Fraction

from sgaproof.errors import LimitError
from sgaproof.language.lexemes import (
    ADVICE,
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
from sgaproof.language.names import LETTER_NAMES, LETTERS, SIGNS
from sgaproof.language.tokens import (
    FUNCTIONS,
    MAX_DIGITS,
    MAX_LENGTH,
    MAX_NAME,
    PROSE,
    SPELLINGS,
    Misread,
    Token,
    ambiguous,
)


@dataclass
class Name:
    """A name being put together; a subscript and a star may come in either order."""

    base: str
    font: str = ""  # what tells `\mathbf{x}` from `x`, and `\varphi` from `\phi`
    loose: bool = False  # typed as bare letters, and so perhaps a function or a product
    accents: list[str] = field(default_factory=list)
    subscript: list[str] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return "_".join([self.base, *self.accents, *self.subscript, *self.marks])


def is_latex(text: str) -> bool:
    return any(sign in text for sign in ("\\", "$", "^{", "_{"))


def scan(text: str, declared: Container[str] = ()) -> list[Token]:
    """The tokens of a text. In LaTeX, only a declared name of several letters stays whole."""
    if len(text) > MAX_LENGTH:
        past = Token("", "", MAX_LENGTH, MAX_LENGTH)
        raise Misread(f"a formula is past the limit of {MAX_LENGTH:,} characters", past, LimitError)
    return _Scanner(text, declared).run()


def names_in(text: str) -> list[str]:
    """The names in a list such as `a, b`, each in its one spelling."""
    try:
        tokens = [token for token in scan(text) if token.kind not in ("COMMA", "GAP")]
        for before, token in zip([None, *tokens], tokens, strict=False):
            if token.kind != "NAME" or (before and before.end == token.start):
                raise Misread("expected a name here", token)
    except Misread as fault:
        raise fault.shown_in(text) from None
    return [str(token.value) for token in tokens]


class _Scanner:
    def __init__(self, text: str, declared: Container[str]) -> None:
        self.text, self.declared, self.latex = text, declared, is_latex(text)
        self.tokens: list[Token] = []
        self.start = self.end = 0  # of the lexeme being read
        self.pending: list[tuple[str, Token]] = []  # accents and fonts that await their letter

    def run(self) -> list[Token]:
        while match := pattern().match(self.text, self.end):
            self.start, self.end = match.span()
            getattr(self, str(match.lastgroup))(match.group())
        if self.pending:
            raise Misread("expected a letter after this", self.pending[-1][1])
        return self.tokens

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
        self.emit("NAME", name)

    def single_character(self) -> bool:
        r"""Whether TeX takes one character here, as in `\frac12` and `\hat xy`."""
        last = [token.kind for token in self.tokens[-2:]]
        wanted = last[-1:] in (["FRACTION"], ["ROOT"]) or last[:1] == ["FRACTION"]
        return bool(self.pending) or (wanted and last[-1] != "OPEN")

    def escape(self, lexeme: str) -> None:
        if lexeme[0] == "\n" and not self.latex:
            self.end = self.start + 1
            return self.gap("\n")
        raise Misread('a backslash was lost here; in Python, write LaTeX as r"..."', self.here())

    def gap(self, lexeme: str) -> None:
        repeated = self.tokens and self.tokens[-1].kind == "GAP"
        if (lexeme != "\n" or not self.latex) and not repeated:
            self.emit("GAP", ";")

    def space(self, lexeme: str) -> None:
        pass

    tag = space  # an equation's number

    def stacked(self, lexeme: str) -> None:
        """A comparison with a remark set above it."""
        sign = re.sub(r".*[{}]", "", lexeme.removesuffix("}"), flags=re.S).strip()
        if SPELLINGS.get(sign, ("",))[0] != "RELATION":
            raise Misread("a remark can only be set over a comparison", self.here())
        self.emit(*SPELLINGS[sign])

    def sized(self, lexeme: str) -> None:
        command = re.split(r"[^\\A-Za-z]|(?<=.)\\", lexeme)[0]
        if (bar := lexeme[len(command) :].strip()) not in ("", "."):
            left, right = command.endswith(("left", "l")), command.endswith(("right", "r"))
            kind = "OPEN" if left or bar == "<" else "CLOSE" if right or bar == ">" else "BAR"
            self.emit(kind, "⟨" if bar in "<>" else SPELLINGS[bar][1])

    def number(self, lexeme: str) -> None:
        if self.single_character():
            lexeme, self.end = lexeme[0], self.start + 1
        plain = unicodedata.normalize("NFKC", lexeme).replace("⁄", "/").replace("−", "-")
        digits, _, exponent = plain.lower().partition("e")
        if len(plain) > MAX_DIGITS or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
            message = f"a number is past the limit of {MAX_DIGITS:,} digits"
            raise Misread(message, self.here(), LimitError)
        if exponent and lexeme[len(digits) :] in self.declared:
            raise ambiguous(self.here(), f"{digits}*{lexeme[len(digits) :]}", Fraction(plain))
        if plain == ".":
            raise Misread("expected a digit", self.here())
        self.emit("NUMBER", Fraction(plain))

    def word(self, lexeme: str) -> None:
        whole = lexeme + self.skip(r"[A-Za-z0-9_]*")
        if len(whole) > MAX_NAME:
            message = f"a name is past the limit of {MAX_NAME} characters"
            raise Misread(message, self.here(), LimitError)
        base, _, subscript = whole.partition("_")
        as_typed = whole in self.declared or base in WORDS or subscript in WORDS
        if self.single_character() and base not in LETTER_NAMES:
            whole = lexeme[0]
        elif self.latex and not as_typed:
            whole = lexeme
        elif whole.endswith("_") and self.text[self.end : self.end + 1].strip(" )*/+-<>=,"):
            whole = whole[:-1]
        self.end = self.start + len(whole)
        if whole in SPELLINGS:
            return self.emit(*SPELLINGS[whole])
        base, *parts = whole.split("_")
        self.name(Name(base, loose=True, subscript=parts))

    def upright(self, lexeme: str) -> None:
        inside = lexeme[lexeme.index("{") + 1 : -1].removeprefix(r"\rm").strip(" ~")
        word, italic = inside.replace(r"\_", "_"), lexeme.startswith(r"\mathit")
        if word in SPELLINGS and not italic:
            self.emit(*SPELLINGS[word])
        elif word.isascii() and word.isidentifier() and (italic or word not in PROSE):
            self.name(Name(word, loose=word in FUNCTIONS and not italic))
        elif word:
            raise Misread("words cannot be read here; give each hypothesis by itself", self.here())

    def expectation(self, lexeme: str) -> None:
        self.emit("FUNCTION", "E")

    def symbol(self, lexeme: str) -> None:
        command = lexeme[1:] if lexeme[0] == "\\" else ""
        letter = lexeme if lexeme in LETTERS else unicodedata.normalize("NFKD", lexeme)
        letter = letter.replace("∆", "Δ")
        if self.latex and (lexeme == "~" or (lexeme == "%" and self.skip(r".*\n"))):
            return
        if self.latex and lexeme == "&":
            self.gap(lexeme)
        elif lexeme in SPELLINGS:
            self.emit(*SPELLINGS[lexeme])
        elif command.removeprefix("var") in LETTER_NAMES:
            self.name(Name(command.removeprefix("var"), "var" * command.startswith("var")))
        elif command in DECORATIONS or command in BOLD:
            braced = self.skip(r"\s*\{")
            self.pending.append((command, self.here(value=braced)))
        elif re.fullmatch(f"[A-Za-z{''.join(LETTERS)}]?[{''.join(COMBINING)}]*", letter):
            self.letter(lexeme, letter)
        else:
            fault = (
                f"the command {lexeme} is not known" if command else f"{lexeme!r} cannot be read"
            )
            raise Misread(fault + ADVICE.get(command or lexeme, ""), self.here())

    def letter(self, lexeme: str, decomposed: str) -> None:
        """One Unicode letter, Greek, accented or in a mathematical font; or an accent alone."""
        if decomposed[0] not in COMBINING:
            style = unicodedata.name(lexeme, "")
            font = "bold" if "BOLD" in style else "var" * style.endswith("SYMBOL")
            name = Name(LETTERS.get(decomposed[0], decomposed[0]), font)
            if "SCRIPT" in style and lexeme != "ℓ":
                name.accents.append("cal")
            if "DOUBLE-STRUCK" in style:
                raise Misread("sets cannot be read; every variable is real", self.here())
            self.name(name)
        self.last_name().accents += [COMBINING[c] for c in decomposed if c in COMBINING]

    def unwrap(self) -> None:
        r"""Drop the braces of `{\bf x}`, before a subscript or a star."""
        kinds = [token.kind for token in self.tokens[-4:]]
        braced = kinds[-3:] == ["OPEN", "NAME", "CLOSE"] and self.tokens[-1].value == "{"
        if braced and kinds[0] != "POWER":
            self.tokens[-3:] = [self.tokens[-2]]

    def last_name(self) -> Name:
        self.unwrap()
        if not self.tokens or self.tokens[-1].kind != "NAME":
            raise Misread("this can only follow a name", self.here())
        self.tokens[-1].end = self.end
        name: Name = self.tokens[-1].value
        return name

    def mark(self, lexeme: str) -> None:
        marks = re.findall(MARK, lexeme)
        self.last_name().marks += ["star" if re.match(STAR, m) else "prime" for m in marks]

    def transpose(self, lexeme: str) -> None:
        self.emit("POWER", "^")
        self.emit("CONSTANT", "transpose")

    def superscript(self, lexeme: str) -> None:
        self.emit("POWER", "^")
        self.emit("OPEN", "{")
        for token in scan(" ".join(re.findall(r"\d+|.", unicodedata.normalize("NFKC", lexeme)))):
            self.emit(token.kind, token.value)
        self.emit("CLOSE", "{")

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
        if re.fullmatch(r"_\w+", lexeme) and lexeme[1:] not in WORDS:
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
            owner.end = self.end if owner is tokens[-1] else owner.end
        elif owner.kind not in ("BAR", "CLOSE") or owner.value not in ("‖", "|"):
            raise Misread("a subscript can only follow a name, once", self.here())
        elif self.index(lexeme) != ["2"]:
            raise Misread("only the Euclidean norm is known", self.here())
