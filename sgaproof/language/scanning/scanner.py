"""Characters to tokens. ASCII, Unicode and LaTeX end here: the grammar sees one notation."""

import re
import unicodedata
from fractions import Fraction
from types import MappingProxyType

from sgaproof.errors import LimitError
from sgaproof.language.names import LETTER_NAMES, LETTERS
from sgaproof.language.scanning.lexemes import (
    ADVICE,
    BOLD,
    COMBINING,
    DECORATIONS,
    WORDS,
    keyword_pattern,
)
from sgaproof.language.scanning.name_scanner import Declared, Name, NameScanner
from sgaproof.language.scanning.own_notation import OwnNotation
from sgaproof.language.scanning.tokens import (
    FUNCTIONS,
    KEYWORDS,
    MAX_DIGITS,
    MAX_LENGTH,
    MAX_NAME,
    NO_WORDS,
    PHRASE_ENDS,
    PROSE,
    SPELLINGS,
    Misread,
    Token,
    ambiguous,
)

_KEYWORDS = list(KEYWORDS.values())
_ENDS_A_NAME = re.compile(r"[ )/+\-<>=,]|\Z|\*(?:\*|\s*[\w(.])")  # as lambda_, and not as x_*


def scan(
    text: str, declared: Declared = MappingProxyType({}), notation: OwnNotation | None = None
) -> list[Token]:
    """The tokens of a text. In LaTeX, only a declared name of several letters stays whole."""
    if len(text) > MAX_LENGTH:
        past = Token("", "", MAX_LENGTH, MAX_LENGTH)
        raise Misread(f"a formula is past the limit of {MAX_LENGTH:,} characters", past, LimitError)
    return _Scanner(text, declared, notation).run()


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


class _Scanner(NameScanner):
    def __init__(self, text: str, declared: Declared, notation: OwnNotation | None) -> None:
        super().__init__(text, declared, notation)
        self.grids: list[str] = []  # the matrices and cases that are open

    def run(self) -> list[Token]:
        self.within(0, len(self.text))
        if self.pending:
            raise Misread("expected a letter after this", self.pending[-1][1])
        return self.tokens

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
        """The end of a row, or a break within one."""
        grid = self.grids[-1] if self.grids else ""
        if grid in ("matrix", "cases") and (lexeme == "&" or lexeme.startswith("\\\\")):
            return self.next_cell(grid, lexeme != "&")
        if lexeme == "\n" and self.latex:
            return None
        ends_row = lexeme not in ("&", r"\quad", r"\qquad")
        if self.tokens and self.tokens[-1].kind == "GAP":
            ends_row |= self.tokens.pop().value
        return self.emit("GAP", ends_row)

    def grid(self, lexeme: str) -> None:
        """A matrix is col(row(...), ...), and cases are `a if c else b`, unless they are a list."""
        opens = lexeme.startswith(r"\begin")
        if opens:
            listed = self.last() in ("", "COMMA")
            self.grids.append("matrix" if "matrix" in lexeme else "list" if listed else "cases")
        elif not self.grids:
            raise Misread("this ends nothing", self.here())
        grid = self.grids[-1] if opens else self.grids.pop()
        if grid == "list":
            self.gap(lexeme)
        elif not opens:
            self.drop("COMMA", "GAP")
            for _ in range(1 + (grid == "matrix")):
                self.emit("CLOSE", "(")
        elif grid == "matrix":
            self.call("column")
            self.call("row")
        else:
            self.emit("OPEN", "(")

    def next_cell(self, grid: str, new_row: bool) -> None:
        if re.compile(r"\s*\\end").match(self.text, self.end):
            return
        if grid == "cases":
            self.emit(*(("ELSE", "else") if new_row else ("IF", "&")))
        elif new_row:
            self.emit("CLOSE", "(")
            self.emit("COMMA", ",")
            self.call("row")
        else:
            self.emit("COMMA", ",")

    def call(self, function: str) -> None:
        self.emit("FUNCTION", function)
        self.emit("OPEN", "(")

    def drop(self, *kinds: str) -> None:
        while self.tokens and self.tokens[-1].kind in kinds:
            self.tokens.pop()

    def keyword(self, kind: str, value: str) -> None:
        in_cases = self.tokens and (self.tokens[-1].kind, self.tokens[-1].value) == ("IF", "&")
        if in_cases and kind == "ELSE":
            self.tokens.pop()
        elif not (in_cases and kind in ("IF", "FOR")):
            self.emit(kind, value)

    def keyword_here(self) -> bool:
        """Take words of the grammar in plain text, where no name could stand."""
        if self.pending or not (match := keyword_pattern().match(self.text, self.start)):
            return False
        kind, value = _KEYWORDS[(match.lastindex or 0) - 1]
        last, after = self.last(), self.text[match.end() : match.end() + 3]
        if kind == "SORT":
            fits = last in ("QUANTIFIER", "SORT")
        else:
            goes_on = " " in match.group() or re.match(r"\s+(?![-+<>=!]\s|[<>=!]=)", after)
            fits = kind == "QUANTIFIER" or last in PHRASE_ENDS | {"BAR"}
            fits = fits or (last == "COMMA" and bool(goes_on))
        if fits:
            self.end = match.end()
            self.keyword(kind, value)
        return fits

    def operator(self, lexeme: str) -> None:
        self.emit(*SPELLINGS["\\" + lexeme])

    def hessian(self, lexeme: str) -> None:
        self.emit("FUNCTION", "hessian")

    def mean_hessian(self, lexeme: str) -> None:
        self.call("mean_hessian")
        self.within(self.start + lexeme.index("}") + 1, self.start + lexeme.rindex("}"))
        self.emit("COMMA", ",")

    def gram(self, lexeme: str) -> None:
        self.emit("FUNCTION", "gram")

    def trivial(self, lexeme: str) -> None:
        self.emit("CONSTANT", "trivial")

    def derivative(self, lexeme: str) -> None:
        message = "a derivative cannot be read: give it a name, or for a product write d*x"
        raise Misread(message, self.here())

    def raised_sign(self, lexeme: str) -> None:
        x = self.tokens[-1].value if self.last() == "NAME" else "x"
        sign, word = ("", "plus") if {"+", "⁺"} & set(lexeme) else ("-", "minus")
        raise ambiguous(self.here(), f"max({sign}{x}, 0)", f"a name, such as {x}_{word}")

    def bare_star(self, lexeme: str) -> None:
        """The star of `x*`, as it is typed or copied from a page, where no factor follows."""
        if self.last() != "NAME":
            return self.symbol(lexeme)
        if sign := self.skip(r"\s*[-+]").strip():
            x = self.tokens[-1].value
            raise ambiguous(self.here(), f"`{x}_star {sign} ...`", f"`{x}*({sign}...)`")
        return self.mark(lexeme)

    def space(self, lexeme: str) -> None:
        pass

    tag = space  # an equation's number

    def stacked(self, lexeme: str) -> None:
        """A comparison with a remark set above it."""
        sign = re.sub(r".*[{}]", "", lexeme.removesuffix("}"), flags=re.S).strip()
        if SPELLINGS.get(sign, ("",))[0] != "RELATION":
            raise Misread("a remark can only be set over a comparison", self.here())
        if re.match(r"\\\w+\s*\{(\\\w+[{ ])?([dDpP]|law|dist)\}", lexeme):
            raise Misread("a comparison in law or in probability cannot be read", self.here())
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
        if plain == ".":
            raise Misread("expected a digit", self.here())
        self.emit("NUMBER", Fraction(int(plain)) if plain.isdigit() else Fraction(plain))

    def word(self, lexeme: str) -> None:
        if self.keyword_here():
            return None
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
        elif whole.endswith("_") and not _ENDS_A_NAME.match(self.text, self.end):
            whole = whole[:-1]
        self.end = self.start + len(whole)
        if whole in SPELLINGS:
            return self.emit(*SPELLINGS[whole])
        base, *parts = whole.split("_")
        self.name(Name(base, loose=True, subscript=parts))

    def upright(self, lexeme: str) -> None:
        inside = lexeme[lexeme.index("{") + 1 : -1].removeprefix(r"\rm").strip(" ~")
        word, italic = inside.replace(r"\_", "_"), lexeme.startswith(r"\mathit")
        prose = word in PROSE or inside != lexeme[lexeme.index("{") + 1 : -1].removeprefix(r"\rm ")
        if not italic and (words := _words(word)) is not None:
            for kind, value in words:
                self.keyword(kind, value)
        elif not (word.isascii() and word.isidentifier()) or (prose and not italic):
            raise Misread(NO_WORDS, self.here())
        elif len(word) > 1 and not italic and word not in FUNCTIONS and self.in_exponent():
            raise ambiguous(self.here(), f"a name, such as x_{word},", f"a power, x**{word}")
        elif word == "e" and not italic and not self.pending:
            self.emit("CONSTANT", "e")
        else:
            font = "operator" if lexeme.startswith(r"\op") else "upright" * (len(word) == 1)
            self.name(Name(word, "" if italic else font, word in FUNCTIONS and not italic))

    def in_exponent(self) -> bool:
        """Whether this lexeme is all of an exponent."""
        last = [token.value for token in self.tokens[-2:]]
        return last[-1:] == ["^"] or (last == ["^", "{"] and self.text.startswith("}", self.end))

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
            if lexeme == "^":
                self.unwrap("FUNCTION")
            self.emit(*SPELLINGS[lexeme])
        elif command in LETTER_NAMES:
            self.name(Name(command))
        elif command.removeprefix("var") in LETTER_NAMES:
            self.name(Name(command.removeprefix("var"), "var"))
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

    def transpose(self, lexeme: str) -> None:
        self.emit("POWER", "^")
        self.emit("CONSTANT", "transpose")

    def superscript(self, lexeme: str) -> None:
        self.emit("POWER", "^")
        self.emit("OPEN", "{")
        for token in scan(" ".join(re.findall(r"\d+|.", unicodedata.normalize("NFKC", lexeme)))):
            self.emit(token.kind, token.value)
        self.emit("CLOSE", "{")


def _words(text: str) -> list[tuple[str, str]] | None:
    r"""The tokens in a `\text{...}`, if it holds nothing but words of the grammar."""
    words, rest = [], text.strip()
    while rest:
        if match := keyword_pattern().match(rest):
            words.append(_KEYWORDS[(match.lastindex or 0) - 1])
        elif (match := re.match(r"\w+|.", rest, re.S)) and match.group() in SPELLINGS:
            words.append(SPELLINGS[match.group()])
        else:
            return None
        rest = rest[match.end() :].strip()
    return None if len(words) > 1 and any(kind in ("OPEN", "SIGN") for kind, _ in words) else words
