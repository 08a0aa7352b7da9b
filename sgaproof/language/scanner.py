"""Characters to tokens. ASCII, Unicode and LaTeX end here: the grammar sees one notation."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from types import MappingProxyType

from sgaproof.errors import LimitError
from sgaproof.kernel.terms import Term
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
    keyword_pattern,
    pattern,
)
from sgaproof.language.names import LETTER_NAMES, LETTERS, SIGNS
from sgaproof.language.spellings import Spellings, is_sequence
from sgaproof.language.tokens import (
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
    quoted,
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


Declared = Mapping[str, Term | None]  # names that stay whole, with their terms where known
_KEYWORDS = list(KEYWORDS.values())


def is_latex(text: str) -> bool:
    return any(sign in text for sign in ("\\", "$", "^{", "_{"))


def scan(
    text: str, declared: Declared = MappingProxyType({}), spellings: Spellings | None = None
) -> list[Token]:
    """The tokens of a text. In LaTeX, only a declared name of several letters stays whole."""
    if len(text) > MAX_LENGTH:
        past = Token("", "", MAX_LENGTH, MAX_LENGTH)
        raise Misread(f"a formula is past the limit of {MAX_LENGTH:,} characters", past, LimitError)
    return _Scanner(text, declared, spellings).run()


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
    def __init__(self, text: str, declared: Declared, spellings: Spellings | None) -> None:
        self.text, self.declared, self.latex = text, declared, is_latex(text)
        self.spellings = spellings
        self.grids: list[str] = []  # the matrices and cases that are open
        self.tokens: list[Token] = []
        self.start = self.end = 0  # of the lexeme being read
        self.pending: list[tuple[str, Token]] = []  # accents and fonts that await their letter

    def run(self) -> list[Token]:
        self.within(0, len(self.text))
        if self.pending:
            raise Misread("expected a letter after this", self.pending[-1][1])
        return self.tokens

    def within(self, start: int, end: int) -> None:
        """Scan a part of the text, and come back to the present lexeme."""
        present, self.end = (self.start, self.end), start
        while match := pattern().match(self.text, self.end, end):
            self.start, self.end = match.span()
            if not self.spelled(end):
                getattr(self, str(match.lastgroup))(match.group())
        self.start, self.end = present

    def bracketed(self, *spans: tuple[int, int]) -> None:
        """Parts of the text, as the arguments of what stands before."""
        for at, span in enumerate(spans):
            self.emit(*SPELLINGS["," if at else "("])
            self.within(*span)
        self.emit("CLOSE", "(")

    def spelled(self, limit: int) -> bool:
        """Take a name in the setting's own notation, if one starts here."""
        if not self.spellings or self.pending:
            return False
        if not (found := self.spellings.match(self.text, self.start, limit, self.latex)):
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
        self.emit("NUMBER", Fraction(plain))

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
        marks = ["star" if re.match(STAR, m) else "prime" for m in re.findall(MARK, lexeme)]
        self.unwrap()
        if self.last() != "CLOSE" or len(marks) > 1:
            self.last_name().marks += marks
        elif marks == ["prime"]:
            self.emit("PRIME", "'")
        else:
            self.emit("POWER", "^")
            self.emit("CONSTANT", "adjoint")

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
        if self.last() in ("SUM", "LIMIT"):
            if not lexeme.endswith("}"):
                self.end = self.start
                self.skip(r"_\s*(?:\\[a-z]+|.(?:_\d+)?)")
            self.emit("UNDER", "_")
            return self.bracketed((self.start + 1, self.end))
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


# Subscripts that look different on the page from others that give the same name.
_STYLES = [
    ("lowered", r"^_\{?(\*|\\star|\\ast)\}?$"),
    ("var", r"\\var"),
    ("signed", r"^(_\{[-+]\}|[₊₋])$"),
]
_NO_SUBSCRIPT = "this function takes no subscript; give the quantity a name"
_SUBSCRIPTED = {
    "E": "write what the mean is given, as in E[x | past]",
    "log": "only the natural logarithm is known; write log(x)/log(2)",
}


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
