"""The scanner. It cuts a text into lexemes, and has a method for each kind of them."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from sgaproof.errors import InputError, LimitError
from sgaproof.kernel.terms import Term
from sgaproof.language.characters import LETTERS
from sgaproof.language.lexer import spellings
from sgaproof.language.lexer.own_notation import OwnNotation
from sgaproof.language.lexer.spellings import BOLD, COMBINING, DECORATIONS, SPELLINGS, STAR, WORDS
from sgaproof.language.names import FUNCTIONS, LETTER_NAMES, SIGNS
from sgaproof.language.notation import is_sequence
from sgaproof.language.tokens import NO_WORDS, OTHER_NORM, ReadError, Token, ambiguous, quoted

MAX_LENGTH = 50_000  # characters in one formula
MAX_NAME = 200  # characters in one name
MAX_DIGITS = 1_000  # of a number, written out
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
_KEYWORDS = list(spellings.KEYWORDS.values())
_EXPONENT = re.compile(
    rf"\s*(?:(?:\^|\*\*)\s*(?:{spellings.BRACED}|\(.*?\)|[-−]?\\?\w+)|[⁻ᵀ⁰-⁹¹²³]+|')"
)
_NO_WEIGHT = re.compile(r"_[\s{]*(\d+|\*|\\(infty|star|ast))\}*|[^_].*")
_ENDS_A_NAME = re.compile(r"[ )/+\-<>=,]|\Z|\*(?:\*|\s*[\w(.])")  # as lambda_, and not as x_*


@dataclass
class Name:
    """A name as the lexer puts it together. A subscript and a star may come in either order."""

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


def scan(text: str, declared: Declared, notation: OwnNotation | None = None) -> list[Token]:
    """The tokens of a text. In LaTeX, only a declared name of several letters stays whole."""
    return Scanner(text, declared, notation).scan()


def names_in(text: str) -> list[str]:
    """The names in a list such as `a, b`, each in its one spelling."""
    try:
        tokens = [token for token in scan(text, {}) if token.kind not in ("COMMA", "GAP")]
        for at, token in enumerate(tokens):
            if token.kind != "NAME" or (at and tokens[at - 1].end == token.start):
                raise ReadError("expected a name here", token)
    except ReadError as fault:
        raise fault.shown_in(text) from None
    return [str(token.value) for token in tokens]


class Scanner:
    def __init__(self, text: str, declared: Declared, notation: OwnNotation | None) -> None:
        self.text, self.declared, self.notation = text, declared, notation
        self.latex = is_latex(text)
        self.grids: list[str] = []  # the matrices and cases that are open
        self.tokens: list[Token] = []
        self.start = self.end = 0  # of the lexeme being read
        self.pending: list[tuple[str, Token]] = []  # accents and fonts that await their letter

    def scan(self) -> list[Token]:
        if len(self.text) > MAX_LENGTH:
            self.start = self.end = MAX_LENGTH
            message = f"a formula is past the limit of {MAX_LENGTH:,} characters"
            raise self.error(message, LimitError)
        self.within(0, len(self.text))
        if self.pending:
            raise ReadError("expected a letter after this", self.pending[-1][1])
        return self.tokens

    def lexeme(self, end: int) -> re.Match[str] | None:
        return spellings.lexeme_pattern().match(self.text, self.end, end)

    def within(self, start: int, end: int) -> None:
        """Scan a part of the text, and come back to the present lexeme."""
        present, self.end = (self.start, self.end), start
        while match := self.lexeme(end):
            self.start, self.end = match.span()
            kind, notation = str(match.lastgroup), None if self.pending else self.notation
            if notation and (found := notation.match(self.text, self.start, end, self.latex)):
                name, self.end, arguments = found
                self.emit("NAME", Name(name))
                if arguments:
                    self.bracketed(*arguments)
            elif kind in spellings.FIXED:
                for token in spellings.FIXED[kind]:
                    self.emit(*token)
            else:
                getattr(self, kind)(match.group())
        self.start, self.end = present

    def bracketed(self, *spans: tuple[int, int]) -> None:
        """Parts of the text, as the arguments of what stands before."""
        for at, span in enumerate(spans):
            self.emit(*SPELLINGS["," if at else "("])
            self.within(*span)
        self.emit("CLOSE", "(")

    def last(self) -> str:
        """The kind of the last token that is not a gap."""
        return next((token.kind for token in reversed(self.tokens) if token.kind != "GAP"), "")

    def here(self, kind: str = "", value: object = None) -> Token:
        return Token(kind, value, self.start, self.end)

    def error(self, message: str, kind: type[InputError] = InputError) -> ReadError:
        return ReadError(message, self.here(), kind)

    def emit(self, kind: str, value: object) -> None:
        if self.pending:
            raise self.error("an accent or a font applies to one letter only")
        self.tokens.append(self.here(kind, value))

    def skip(self, expected: str) -> str:
        """Take in what follows, if it matches."""
        match = re.compile(expected).match(self.text, self.end)
        self.end = match.end() if match else self.end
        return match.group() if match else ""

    def single_character(self) -> bool:
        r"""Whether TeX takes one character here, as in `\frac12` and `\hat xy`."""
        last = [token.kind for token in self.tokens[-2:]]
        wanted = last[-1:] in (["FRACTION"], ["ROOT"]) or last[:1] == ["FRACTION"]
        return bool(self.pending) or (wanted and last[-1] != "OPEN")

    def escape(self, lexeme: str) -> None:
        if lexeme[0] == "\n" and not self.latex:
            self.end = self.start + 1
            return self.gap("\n")
        raise self.error('a backslash was lost here; in Python, write LaTeX as r"..."')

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
            raise self.error("this ends nothing")
        grid = self.grids[-1] if opens else self.grids.pop()
        if grid == "list":
            self.gap(lexeme)
        elif not opens:
            while self.tokens and self.tokens[-1].kind in ("COMMA", "GAP"):
                self.tokens.pop()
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

    def keyword(self, kind: str, value: str) -> None:
        in_cases = self.tokens and (self.tokens[-1].kind, self.tokens[-1].value) == ("IF", "&")
        if in_cases and kind == "ELSE":
            self.tokens.pop()
        elif not (in_cases and kind in ("IF", "FOR")):
            self.emit(kind, value)

    def keyword_here(self) -> bool:
        """Take words of the grammar in plain text, where no name could stand."""
        if self.pending or not (match := spellings.keyword_pattern().match(self.text, self.start)):
            return False
        kind, value = _KEYWORDS[(match.lastindex or 0) - 1]
        last, after = self.last(), self.text[match.end() : match.end() + 3]
        if kind == "SORT":
            fits = last in ("QUANTIFIER", "SORT")
        else:
            goes_on = " " in match.group() or re.match(r"\s+(?![-+<>=!]\s|[<>=!]=)", after)
            fits = kind == "QUANTIFIER" or last in spellings.CLAUSE_ENDS | {"BAR"}
            fits = fits or (last == "COMMA" and bool(goes_on))
        if fits:
            self.end = match.end()
            self.keyword(kind, value)
        return fits

    def operator(self, lexeme: str) -> None:
        self.emit(*SPELLINGS["\\" + lexeme])

    def mean_hessian(self, lexeme: str) -> None:
        self.call("mean_hessian")
        self.within(self.start + lexeme.index("}") + 1, self.start + lexeme.rindex("}"))
        self.emit("COMMA", ",")

    def derivative(self, lexeme: str) -> None:
        raise self.error("a derivative cannot be read: give it a name, or for a product write d*x")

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

    def stacked(self, lexeme: str) -> None:
        """A comparison with a remark set above it."""
        sign = re.sub(r".*[{}]", "", lexeme.removesuffix("}"), flags=re.S).strip()
        if SPELLINGS.get(sign, ("",))[0] != "RELATION":
            raise self.error("a remark can only be set over a comparison")
        if re.match(r"\\\w+\s*\{(\\\w+[{ ])?([dDpP]|law|dist)\}", lexeme):
            raise self.error("a comparison in law or in probability cannot be read")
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
            raise self.error(f"a number is past the limit of {MAX_DIGITS:,} digits", LimitError)
        if plain == ".":
            raise self.error("expected a digit")
        self.emit("NUMBER", Fraction(int(plain)) if plain.isdigit() else Fraction(plain))

    def word(self, lexeme: str) -> None:
        if self.keyword_here():
            return None
        whole = lexeme + self.skip(r"[A-Za-z0-9_]*")
        if len(whole) > MAX_NAME:
            raise self.error(f"a name is past the limit of {MAX_NAME} characters", LimitError)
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
        prose = word in spellings.PROSE or inside != lexeme[
            lexeme.index("{") + 1 : -1
        ].removeprefix(r"\rm ")
        last = [token.value for token in self.tokens[-2:]]
        raised = last[-1:] == ["^"] or (last == ["^", "{"] and self.text.startswith("}", self.end))
        if not italic and (words := spellings.words_in(word)) is not None:
            for kind, value in words:
                self.keyword(kind, value)
        elif not (word.isascii() and word.isidentifier()) or (prose and not italic):
            raise self.error(NO_WORDS)
        elif len(word) > 1 and not italic and word not in FUNCTIONS and raised:
            raise ambiguous(self.here(), f"a name, such as x_{word},", f"a power, x**{word}")
        elif word == "e" and not italic and not self.pending:
            self.emit("CONSTANT", "e")
        else:
            font = "operator" if lexeme.startswith(r"\op") else "upright" * (len(word) == 1)
            self.name(Name(word, "" if italic else font, word in FUNCTIONS and not italic))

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
            advice = spellings.ADVICE.get(command or lexeme, "")
            if command:
                raise self.error(f"the command {lexeme} is not known{advice}")
            raise self.error(f"{lexeme!r} cannot be read{advice}")

    def superscript(self, lexeme: str) -> None:
        self.emit("POWER", "^")
        self.emit("OPEN", "{")
        spaced = " ".join(re.findall(r"\d+|.", unicodedata.normalize("NFKC", lexeme)))
        for token in scan(spaced, {}):
            self.emit(token.kind, token.value)
        self.emit("CLOSE", "{")

    def name(self, name: Name) -> None:
        while self.pending:
            command, opening = self.pending.pop()
            if opening.value and not self.skip(r"\s*\}"):
                if not (lexeme := self.skip(rf"_(?:{spellings.BRACED}|\w)\s*\}}")):
                    raise ReadError("an accent or a font applies to one letter only", opening)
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
                raise self.error("sets cannot be read; every variable is real")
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
            raise self.error("this can only follow a name")
        self.tokens[-1].end = self.end
        name: Name = self.tokens[-1].value
        return name

    def mark(self, lexeme: str) -> None:
        marks = [
            "star" if re.match(STAR, m) else "prime" for m in re.findall(spellings.MARK, lexeme)
        ]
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
        text = re.sub(rf"\\(?:(?:{spellings.UPRIGHT}|rm)\b|var|[,;!])|[\\{{}}\s]", "", text)
        for word, sign in SIGNS.items():
            text = text.replace(sign, f",{word},")
        parts = [part for part in re.split("[,_]", text) if part]
        if not parts or not all(part.isascii() and part.isalnum() for part in parts):
            raise self.error("a subscript may hold letters, digits, commas, + and -")
        return parts

    def subscript(self, lexeme: str) -> None:
        self.unwrap()
        tokens = self.tokens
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
            raise self.error(_SUBSCRIPTED.get(tokens[-1].value, _NO_SUBSCRIPT))
        sequence = self.last() == "NAME" and is_sequence(self.declared.get(str(tokens[-1].value)))
        computed = lexeme.endswith("}") and re.search(r"[(*/^]|\\[lf][cr]|._|,\s*-", lexeme[1:])
        if sequence and computed:
            return self.bracketed((self.start + lexeme.index("{") + 1, self.end - 1))
        if re.fullmatch(r"_\w+", lexeme) and lexeme[1:] not in WORDS:
            if self.latex and re.fullmatch("_[a-z]{2,}", lexeme) and not self.skip(r"[_(]|\\left"):
                x, word = quoted(self.text, tokens[-1]) if tokens else "", lexeme[1:]
                raise ambiguous(self.here(), f"{x}_{{{word}}}", f"{x}_{word[0]} {word[1:]}")
            # TeX takes one character: `x_ky_k` is a product. Digits stay together.
            self.end = self.start
            lexeme = self.skip(r"_(?:[0-9]+|.)" if self.latex else r"_(?:[A-Za-z0-9]+|.)")
        return self.attach_subscript(lexeme)

    def owner(self) -> int:
        r"""The place of what a subscript belongs to. In `\sigma^2_s`, it is before the exponent."""
        tokens, at = self.tokens, len(self.tokens) - 1
        if at >= 0 and (tokens[at].kind, tokens[at].value) == ("CLOSE", "{"):
            while at > 0 and (tokens[at].kind, tokens[at].value) != ("OPEN", "{"):
                at -= 1
        raised = at >= 2 and tokens[at - 1].kind == "POWER"
        return at - 2 if raised and (self.latex or tokens[at].kind != "NAME") else len(tokens) - 1

    def weight(self, lexeme: str) -> None:
        """The subscript of a norm or an inner product, which goes before any exponent."""
        if not self.latex and re.fullmatch(r"_\w+", lexeme):
            self.skip(r"(?:_[A-Za-z0-9]+)*")
        typed, at = self.text[self.start + 1 : self.end].strip(), self.owner() + 1
        exponent, self.tokens[at:] = self.tokens[at:], []
        if power := _EXPONENT.match(self.text, self.end):
            inverts = re.search(r"[-−⁻Tᵀ']|top", power.group()) and not typed.endswith("}")
            if inverts or exponent:
                S, raised = typed.removeprefix("{").removesuffix("}"), power.group()
                norm = f"`(‖...‖_{{{S}}}){raised}` for a power of the norm"
                raise ambiguous(self.here(), f"`‖...‖_{{{S}{raised}}}` for the weight", norm)
        self.emit("WEIGHT", "_")
        self.bracketed((self.start + 1, self.end))
        self.tokens += exponent

    def attach_subscript(self, lexeme: str) -> None:
        """Give a subscript to its name, its norm or its inner product."""
        tokens = self.tokens
        owner = tokens[self.owner()] if tokens else self.here()
        if owner.kind == "NAME" and not (owner.value.subscript and self.latex):
            owner.value.subscript += self.index(lexeme)
            owner.value.font += next((x for x, rule in _STYLES if re.search(rule, lexeme)), "")
            owner.end = self.end if owner is tokens[-1] else owner.end
        elif owner.kind not in ("BAR", "CLOSE") or owner.value not in ("‖", "|", "⟨"):
            raise self.error("a subscript can only follow a name, once")
        elif not _NO_WEIGHT.fullmatch(lexeme):
            self.weight(lexeme)
        elif self.index(lexeme) != ["2"]:
            raise self.error(OTHER_NORM)
