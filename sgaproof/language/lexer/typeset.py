"""The scanner for a formula as TeX sets it, whose names nobody has declared.

Each letter is a name, and a script is a bracket of its own. Only use can tell what they mean.
"""

import re
from fractions import Fraction

from sgaproof.language.lexer import spellings, tex
from sgaproof.language.lexer.scanner import Name, Scanner
from sgaproof.language.lexer.spellings import OPERAND_ENDS, SPELLINGS, STAR
from sgaproof.language.names import LETTER_NAMES
from sgaproof.language.tokens import Token


class TypesetScanner(Scanner):
    def __init__(self, text: str) -> None:
        super().__init__(text, {}, None)
        self.latex = True

    def lexeme(self, end: int) -> re.Match[str] | None:
        return tex.lexeme_pattern().match(self.text, self.end, end) or super().lexeme(end)

    def last(self) -> str:
        return super().last() or "RELATION"  # so that cases are a value, even at the start

    def argument(self) -> tuple[int, int]:
        """Take in what TeX takes for an argument, and give its place without the braces."""
        if not (first := tex.ONE.match(self.text, self.end)) or first[1] in "}^_":
            raise self.error("expected a letter, a number or braces after this")
        start, self.end = first.span(1)
        if first[1] == "{":
            depth = 1
            for brace in tex.BRACES.finditer(self.text, self.end):
                if not (depth := depth + (brace[0] == "{") - (brace[0] == "}")):
                    self.end = brace.end()
                    return start + 1, brace.start()
            raise self.error("this brace is never closed")
        command = first[1][1:].rstrip("*")
        takes = 2 * command.endswith("frac") + any(
            command in x for x in (tex.ACCENTS, tex.FONTS, tex.UPRIGHT)
        )
        for _ in range(takes):
            self.argument()
        return start, self.end

    def braced(self, start: int, end: int) -> None:
        self.tokens.append(Token("OPEN", "{", start, start))
        self.within(start, end)
        self.tokens.append(Token("CLOSE", "{", end, max(end, self.end)))

    def braces(self, lexeme: str) -> None:
        """Braces do not show on the page. They stay only around a sum or a quotient."""
        self.end, at = self.start, len(self.tokens)
        start, end = self.argument()
        if re.match(r"\s*\\rm\b", self.text[start:end]):
            return self.word(self.plain(start, end), "upright")
        self.braced(start, end)
        inside = self.tokens[at + 1 : -1]
        if len(inside) < 2 or not any(x.kind in ("SIGN", "TIMES") for x in _outermost(inside)):
            self.tokens[at:] = inside
        return None

    def plain(self, start: int, end: int) -> str:
        return tex.DRESS.sub("", tex.LAYOUT.sub("", self.text[start:end]))

    def script(self, lexeme: str) -> None:
        start, end = self.argument()
        if not self.plain(start, end):
            return
        if lexeme == "^" and (star := tex.STAR_FIRST.match(self.text, start, end)):  # as in x^{*2}
            self.emit("POWER", "^")
            self.emit("NAME", Name("star", "label"))
            start = star.end()
        turned = lexeme == "^" and tex.THEN_TRANSPOSED.search(self.text, start, self.end + 1)
        end = turned.start() if turned else end
        # In e^{ax} and prox_{th}, the letters are a product.
        owner = f"{self.tokens[-1].value}{lexeme}" if self.tokens else ""
        is_product = (
            owner in ("e^", "prox_", "Prox_") and self.text[start:end].replace(" ", "").isalpha()
        )
        self.emit("UNDER" if lexeme == "_" else "POWER", lexeme)
        self.emit("OPEN", "{")
        for at, span in enumerate(self.between_commas(start, end)):
            if at:
                self.emit("COMMA", ",")
            if not is_product and (word := self.label(*span, lexeme)):
                self.emit("NAME", Name(word, "label"))
            else:
                self.within(*span)
        self.emit("CLOSE", "{")
        if turned:
            self.emit("POWER", "^")
            self.braced(end, self.end - 1)

    def between_commas(self, start: int, end: int) -> list[tuple[int, int]]:
        spans, depth = [], 0
        for sign in re.compile(r"\\[^{}]|[,(){}\[\]]").finditer(self.text, start, end):
            depth += (sign[0] in "({[") - (sign[0] in ")}]")
            if sign[0] == "," and not depth:
                spans.append((start, sign.start()))
                start = sign.end()
        return [*spans, (start, end)]

    def label(self, start: int, end: int, place: str) -> str:
        """The word that a script is, such as `star` or `old`. Two letters may be two indices."""
        plain, upright = self.plain(start, end), "\\" in tex.LAYOUT.sub("", self.text[start:end])
        if re.fullmatch(STAR, plain):
            return "star"
        if plain in tex.MARKS or not (plain.isascii() and plain.isalpha()):
            return tex.MARKS.get(plain, "")
        upright |= r"\rm" in self.text[start:end]
        indices = re.fullmatch("[ijklmnst]{2,3}|[ijknrst][A-Z]|[A-Z][ijknrst]", plain)
        exponent = place == "^" and not re.fullmatch("[a-z]{3,}|[^ktn]{2}(?<=[a-z]{2})", plain)
        return plain if len(plain) > 1 and (upright or not (indices or exponent)) else ""

    def gap(self, lexeme: str) -> None:
        if self.grids[-1:] == ["stack"]:
            return self.emit("COMMA", ",")
        if self.grids and self.last() == "COMMA":  # as in `a, & \text{if ...}`
            self.tokens.pop()
        return super().gap(lexeme)

    def colon(self, lexeme: str) -> None:
        self.emit("RELATION", ":")

    def stop(self, lexeme: str) -> None:
        """A full stop at the end of a case, or of the whole."""

    def primes(self, lexeme: str) -> None:
        for _ in lexeme:
            self.emit("POWER", "^")
            self.emit("NAME", Name("prime", "label"))

    def dots(self, lexeme: str) -> None:
        self.emit("CONSTANT", "dots")

    def digits(self, lexeme: str) -> None:
        self.number(lexeme)

    def letters(self, lexeme: str) -> None:
        word = tex.WORD.match(self.text, self.start)
        if word and self.text[self.start - 1 : self.start] not in ("_", "^"):
            self.end = word.end()
            self.word(word[0])
        elif lexeme == "E" and self.takes_a_bracket():
            self.emit("FUNCTION", "E")
        else:
            self.emit("NAME", Name(lexeme))

    def arg(self, lexeme: str) -> None:
        self.big_operator("arg" + lexeme[-3:])

    def capital(self, lexeme: str) -> None:
        """A Greek capital with a range beneath it is meant for a sum or a product."""
        self.big_operator("sum" if lexeme == r"\Sigma" else "prod")

    def word(self, lexeme: str, font: str = "") -> None:
        word = lexeme.replace(r"\_", "").replace("-", "").replace("\\m", "m")
        if word in tex.OPERATORS:
            self.big_operator(tex.OPERATORS[word])
        elif word in tex.KNOWN:
            self.emit("FUNCTION", tex.KNOWN[word])
        elif word == "mod" and self.last() in OPERAND_ENDS and not self.is_a_list():
            self.emit("TIMES", "mod")
        elif word == "e":
            self.emit("CONSTANT", "e")
        elif (
            word.isascii() and word.isalnum() and word[0].isalpha() and word not in spellings.PROSE
        ):
            self.emit("NAME", Name(word, font if len(word) == 1 else ""))
        else:
            raise self.error("words cannot be read inside a formula")

    def big_operator(self, operator: str, below: tuple[int, int] | None = None) -> None:
        """A sum, a least value or the like, with its scripts in either order."""
        scripts = {"_": below} if below else {}
        while place := self.skip(r"(?:\s|\\(?:no)?limits)*[_^]")[-1:]:
            scripts[place] = self.argument()
        onto = operator == "prod" and [*scripts] == ["_"] and self.plain(*scripts["_"])
        if onto and re.fullmatch(r"(\\mathcal)?[A-Z]|\\Omega", onto):  # meant for a capital pi
            self.emit("NAME", Name("Pi"))
            self.emit("UNDER", "_")
            return self.braced(*scripts["_"])
        if not scripts and operator in ("min", "max") and self.is_a_list():
            return self.emit("FUNCTION", operator)
        self.emit("SUM", operator)
        self.emit("UNDER", "_")
        if "_" in scripts:
            self.braced(*scripts["_"])
        else:
            self.tokens += [self.here("OPEN", "{"), self.here("CONSTANT", "blank")]
            self.emit("CLOSE", "{")
        if "^" in scripts and self.plain(*scripts["^"]):
            self.emit("POWER", "^")
            self.braced(*scripts["^"])
        return None

    def is_a_list(self) -> bool:
        return bool(
            re.compile(r"[\s{]*(?:\\left|\\[bB]igg?l?)?\s*(?:[(\[]|\\\{)").match(
                self.text, self.end
            )
        )

    def command(self, lexeme: str) -> None:
        command = lexeme[1:]
        kind, value = tex.COMMANDS.get(command) or SPELLINGS.get(lexeme, ("", ""))
        if command in tex.ACCENTS or command in tex.FONTS:
            self.decorated(command)
        elif command in tex.UPRIGHT or command == "mathop":
            self.skip(r"\*")
            self.set_upright(command, *self.argument())
        elif command in tex.OPERATORS or command in tex.KNOWN or command in tex.NAMED:
            self.word(command)
        elif command == "substack":
            self.grids.append("stack")
            self.within(*self.argument())
            self.grids.pop()
        elif command == "binom":
            self.emit("NAME", Name("binom"))
            self.bracketed(self.argument(), self.argument())
        elif command == "underset":
            below, operator = self.argument(), self.plain(*self.argument()).replace("\\", "")
            if operator not in tex.OPERATORS:
                raise self.error("only a sum or a least value can have something set beneath it")
            self.big_operator(tex.OPERATORS[operator], below)
        elif kind == "FRACTION" or (kind == "ROOT" and not self.text.startswith("[", self.end)):
            self.emit(kind, value)
            for _ in range(1 + (kind == "FRACTION")):
                self.braced(*self.argument())
        elif command == "cdot" and self.is_a_blank():
            self.emit("CONSTANT", "blank")
        elif kind:
            self.emit(kind, value)
        elif command.removeprefix("var") in LETTER_NAMES and command not in LETTER_NAMES:
            self.emit("NAME", Name(command.removeprefix("var"), "var"))
        elif command in LETTER_NAMES:
            self.emit("NAME", Name(command))
        elif command in ("approx", "simeq", "lesssim", "gtrsim", "ll", "gg", "asymp", "propto"):
            raise self.error(f"{lexeme} says nothing exact that could be checked")
        else:
            raise self.error(f"the command {lexeme} is not known")

    def is_a_blank(self) -> bool:
        r"""Whether a dot stands for an argument, as in `f(\cdot)` and `\|\cdot\|`."""
        kinds = (token.kind for token in reversed(self.tokens) if token.kind != "BAR")
        closed = re.match(r"\s*\\\|_", self.text[self.end :])  # as in a \|\cdot\|_1
        return bool(closed) or next(kinds, "") not in OPERAND_ENDS

    def set_upright(self, command: str, start: int, end: int) -> None:
        inside, plain = self.text[start:end], self.plain(start, end)
        if self.grids[-1:] == ["cases"] and (case := tex.CASE.fullmatch(inside)):
            self.keyword(*(("ELSE", "else") if case["otherwise"] else ("IF", "if")))
            if case["chance"]:
                self.emit("NAME", Name("chance", "label"))
                self.emit("RELATION", "=")
        elif (words := spellings.words_in(inside)) and command.startswith(("text", "mbox")):
            for kind, value in words:
                self.keyword(kind, value)
        elif re.search(r"\\(?!m(?:in|ax))[A-Za-z]|^\d|[_^]", plain):
            self.within(start, end)
        elif re.search(r"[a-z] +[a-z]", inside) and not plain.startswith("arg"):
            raise self.error("words cannot be read inside a formula")
        elif plain:
            self.word(plain, "upright")

    def decorated(self, command: str) -> None:
        """An accent or a font. Scripts within its reach are those of the letter."""
        at = len(self.tokens)
        self.within(*self.argument())
        marked = [token for token in _outermost(self.tokens[at:]) if token.kind != "UNDER"]
        marked = [token for token in marked if token.kind != "POWER"]
        accent = tex.ACCENTS.get(command)
        if command == "underline" and [x.kind for x in marked] != ["NAME"]:
            return  # it only draws the eye
        if accent and [x.kind for x in marked] == ["FUNCTION", "NAME"]:  # a gradient's estimate
            marked.pop()
        if not marked or (accent and len(marked) > 1):
            raise self.error("an accent applies to one letter only")
        for token in marked:
            token.start, token.end = self.start, self.end
            letter = token.value.base if token.kind == "NAME" else token.value
            blackboard = accent == "bb" or (not accent and len(marked) == 1)
            if letter == "E" and blackboard and (accent or self.takes_a_bracket()):
                token.kind, token.value = "FUNCTION", "E"
            elif letter == "P" and accent == "bb":
                token.kind, token.value = "FUNCTION", "Pr"
            elif token.kind != "NAME" and letter not in (Fraction(1), "grad"):
                if accent:
                    raise self.error("an accent applies to one letter only")
            elif accent or letter != "grad":
                if token.kind != "NAME":
                    token.kind, token.value = "NAME", Name("nabla" if letter == "grad" else "ones")
                if accent:
                    token.value.accents.append(accent)
                else:
                    token.value.font += "bold"

    def takes_a_bracket(self) -> bool:
        """Whether what follows an E shows that it is a mean."""
        return bool(tex.OF_A_MEAN.match(self.text, self.end))


def _outermost(tokens: list[Token]) -> list[Token]:
    """The tokens that stand in no bracket."""
    depth, found = 0, []
    for token in tokens:
        if not depth and token.kind != "OPEN":
            found.append(token)
        depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
    return found
