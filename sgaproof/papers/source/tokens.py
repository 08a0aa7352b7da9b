"""LaTeX as tokens that know their place, and the ways in which a command takes its arguments."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_letters
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker

from sgaproof.errors import LimitError
from sgaproof.papers.document import Place


class Token(NamedTuple):
    """A command, a run of letters, a space or one other character."""

    text: str
    place: Place
    at: int  # the offset in the file

    def saying(self, text: str) -> "Token":
        return Token(text, self.place, self.at)


END = "\\end of file"  # no argument and no condition reaches past it
DOUBT = "\\doubt "  # followed by the reason why the formula that holds it cannot be relied on

_VERBATIM = r"[BL]?[vV]erbatim\*?|comment|lstlisting|minted|filecontents\*?|alltt|py(?:code|thon)"
_PIECE = re.compile(
    rf"""(?P<letters>[A-Za-z]+)
    |(?P<blank>(?:\s+|%[^\n]*)+)
    |(?P<environment>(?<!\{{)\\begin\{{(?:{_VERBATIM})\}})
    |(?P<verbatim>\\(?:verb\*?|lstinline)(?P<mark>[^A-Za-z\s{{\[*])[^\n]*?(?:(?P=mark)|(?=\n)|\Z)
        |\\(?:url|href|lstinline)\{{[^{{}}\n]*\}})
    |(?P<command>\\(?=[^\s]))
    |\\\s|.""",
    re.VERBOSE,
)
_LATIN = {0xDC00 + byte: byte for byte in range(128, 256)}  # bytes that are not UTF-8
_EMPTY_LINE = re.compile(r"\n[^\S\n]*\n")
_COMMENT = re.compile(r"%[^\n]*\n?[^\S\n]*")


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def tokenize(text: str, file: str) -> list[Token]:
    """The tokens of a file, without its comments and its verbatim parts."""
    text = text.translate(_LATIN)
    # Style files write @ as a letter. Words are taken whole, as the parser is slow at them.
    walker = LatexWalker(text.replace("@", "A"))
    state = walker.make_parsing_state()
    tokens: list[Token] = []
    unclosed: set[str] = set()
    place, at, after_word = Place(file, 1), 0, False
    while found := _PIECE.match(text, at):
        piece, kind = found[0], found.lastgroup
        if kind == "environment":
            closing = "\\end" + piece[6:]
            end = -1 if closing in unclosed else text.find(closing, at)
            if end < 0:
                unclosed.add(closing)
            piece, kind = text[at : end + len(closing)] if end > 0 else piece, "verbatim"
        elif kind == "command":
            command = walker.get_token(at, environments=False, parsing_state=state)
            piece = text[at : at + command.len].rstrip()
        if kind == "blank":
            if _EMPTY_LINE.search(piece):
                tokens.append(Token("\\par", place, at))
            elif not after_word and _COMMENT.sub("", piece):
                tokens.append(Token(" ", place, at))
        elif kind != "verbatim":
            tokens.append(Token("\\ " if piece[-1].isspace() else piece, place, at))
        if "\n" in piece:
            place = Place(file, place.line + piece.count("\n"))
        after_word = kind == "command" and piece[-1].isalpha()
        at += len(piece)
    return tokens


def joined(pieces: Iterable[str]) -> str:
    """LaTeX from its pieces, with a space where a command would run into a letter."""
    out, is_word = [], False
    for piece in filter(None, pieces):
        out.append(" " + piece if is_word and piece[0].isalpha() else piece)
        is_word = piece[-1].isalpha() and piece.rstrip(ascii_letters).endswith("\\")
    return "".join(out)


def written(tokens: Iterable[Token] | None) -> str:
    return joined(token.text for token in tokens or ()).strip()


class Stream:
    """Tokens that are yet to be read. What a macro stands for is pushed in front of them."""

    def __init__(self, tokens: Sequence[Token] = ()) -> None:
        self.stack = list(reversed(tokens))
        self.in_vain = 0  # tokens that were searched for a closing mark that never came

    def rest(self) -> list[Token]:
        tokens, self.stack = self.stack[::-1], []
        return tokens

    def push(self, tokens: Sequence[Token]) -> None:
        self.stack.extend(reversed(tokens))

    def peek(self) -> str:
        """The next token that is not a space."""
        for token in reversed(self.stack):
            if token.text != " ":
                return token.text
        return END

    def take(self, text: str) -> bool:
        """Read `text`, if it comes next."""
        return self.peek() == text and bool(self.single())

    def single(self) -> list[Token]:
        """One command or character; nothing at the end of a file."""
        if self.peek() == END:
            return []
        while (token := self.stack.pop()).text == " ":
            pass
        if len(token.text) > 1 and token.text.isalpha():
            self.stack.append(Token(token.text[1:], token.place, token.at + 1))
            return [token.saying(token.text[0])]
        return [token]

    def until(self, *closing: str, opening: str = "") -> list[Token] | None:
        """What comes before `closing`, outside braces. If that never comes, nothing is read."""
        stack, depth, nested, index = self.stack, 0, 0, 0
        for index in range(len(stack) - 1, -1, -1):
            text = stack[index].text
            if depth == 0 and text == closing[0]:
                last = index - len(closing) + 1
                if not nested and [t.text for t in stack[last : index + 1]][::-1] == [*closing]:
                    found = stack[:index:-1]
                    del stack[last:]
                    return found
                nested -= bool(nested)
            elif text == "{":
                depth += 1
            elif text == "}" and depth:
                depth -= 1
            elif text in ("}", END) or (text == "\\par" and not depth and closing[0] in "])>"):
                break
            elif depth == 0 and text == opening:
                nested += 1
        self.in_vain += len(stack) - index
        if stack and self.in_vain > 100 * (len(stack) + 1000):
            raise LimitError(f"{stack[-1].place}: too many brackets or braces are never closed")
        return None

    def between(self, opening: str, closing: str) -> list[Token] | None:
        """An optional argument, if one comes next."""
        if self.peek() != opening:
            return None
        first = self.single()
        found = self.until(closing, opening=opening)
        if found is None:
            self.push(first)
        return found

    def optional(self) -> list[Token] | None:
        return self.between("[", "]")

    def argument(self) -> list[Token]:
        """A group without its braces, or a single token."""
        if self.peek() == "{":
            return self.between("{", "}") or []
        return [] if self.peek() == "}" else self.single()

    def name(self) -> str:
        return written(self.argument())

    def line_break(self) -> None:
        r"""Pass over the options of `\\`."""
        self.take("*")
        if self.stack and self.stack[-1].text == "[":
            self.optional()

    def length(self) -> None:
        """Pass over a length such as `-2.5pt plus 1fil`."""
        self.take("=")
        while self.peek() in "+-.0123456789":
            self.single()
        if self.peek() in _UNITS or self.peek().endswith(("skip", "width", "indent", "amount")):
            while self.stack.pop().text == " ":
                pass
            if self.peek() in ("plus", "minus"):
                while self.stack.pop().text == " ":
                    pass
                self.length()


_UNITS = names("pt em ex mu cm mm in bp sp pc fil fill")
