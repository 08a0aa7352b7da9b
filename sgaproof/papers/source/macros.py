"""A macro: how it takes its arguments, and what it stands for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sgaproof.papers.source.tokens import Stream, Token, tokenize, written

ABSENT, TRUE, FALSE = "\\NoValue", "\\BooleanTrue", "\\BooleanFalse"
_COMMENT = re.compile(r"color\b.*(\[\W*(\\\w+\W+)?\w+\W*:\W*#\W*\]|\b(TODO|FIXME)\b\W*#)")


class Parameter(NamedTuple):
    """Its kind is a letter of xparse: m, d (between two marks), t (a mark), u (up to marks) or
    e (after a mark such as ^). The kind l is a length."""

    kind: str
    marks: tuple[str, ...] = ()
    default: tuple[str, ...] = (ABSENT,)

    def read(self, stream: Stream, call: Token) -> list[Token]:
        found = None
        match self.kind:
            case "m":
                return stream.argument()
            case "t":
                return [call.saying(TRUE if stream.take(self.marks[0]) else FALSE)]
            case "u":
                found = stream.until(*self.marks) or []
                if self.marks == ("{",):
                    stream.push([call.saying("{")])
                inner = Stream(found)
                group = inner.between("{", "}")
                return found if group is None or inner.stack else group
            case "d":
                found = stream.between(*self.marks)
            case "e" if stream.take(self.marks[0]):
                return stream.argument()
            case "l":
                stream.length()
        return [call.saying(text) for text in self.default] if found is None else found


class Macro(NamedTuple):
    parameters: tuple[Parameter, ...]
    body: tuple[str | int, ...]  # a number stands for an argument
    prefix: tuple[str, ...] = ()  # what \def wants before the first argument

    @property
    def is_comment(self) -> bool:
        """Whether it prints a note among the authors, as a coloured "[Ann: ...]" or "TODO: ..."."""
        return bool(_COMMENT.search("".join(x if isinstance(x, str) else "#" for x in self.body)))

    def arguments(self, stream: Stream, call: Token) -> list[list[Token]]:
        for text in self.prefix:
            stream.take(text)
        return [parameter.read(stream, call) for parameter in self.parameters]

    def expansion(self, arguments: Sequence[list[Token]], call: Token) -> list[Token]:
        """An argument keeps its own place. The rest has that of the call."""
        tokens: list[Token] = []
        _, place, at = call
        for item in self.body:
            if isinstance(item, str):
                tokens.append(Token(item, place, at))
            elif item < len(arguments):
                tokens += arguments[item]
        return tokens


def texts(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens)


def template(tokens: Sequence[Token]) -> tuple[str | int, ...]:
    body: list[str | int] = []
    pieces = iter(texts(tokens))
    for text in pieces:
        if text == "#" and (text := next(pieces, "#")) in "123456789":
            body.append(int(text) - 1)
        else:
            body.append(text)
    return tuple(body)


def built_in(signature: str, body: str) -> Macro:
    return Macro(by_signature(tokenize(signature, "")), template(tokenize(body, "")))


def by_signature(tokens: Sequence[Token]) -> tuple[Parameter, ...]:
    r"""The parameters of `\NewDocumentCommand`, such as `s O{2} m`."""
    stream, found = Stream(tokens), []
    while letter := texts(stream.single()):
        kind = letter[0]
        if kind in ">=":
            stream.argument()
        elif kind in ("m", "v"):
            found.append(Parameter("m"))
        elif kind == "l":
            found.append(Parameter("l"))
        elif kind in ("s", "t", "u"):
            marks = ("*",) if kind == "s" else texts(stream.argument()) or ("*",)
            found.append(Parameter("u" if kind == "u" else "t", marks))
        elif kind.lower() in ("o", "g", "d", "r"):
            marks = {"o": ("[", "]"), "g": ("{", "}")}.get(kind.lower()) or (
                stream.name(),
                stream.name(),
            )
            default = texts(stream.argument()) if kind.isupper() else (ABSENT,)
            found.append(Parameter("d", marks, default))
        elif kind in ("e", "E"):
            marks = texts(stream.argument())
            defaults = Stream(stream.argument() if kind == "E" else ())
            for mark in marks:
                default = texts(defaults.argument()) if defaults.stack else (ABSENT,)
                found.append(Parameter("e", (mark,), default))
    return tuple(found)


def by_count(stream: Stream, keyed: bool = False) -> tuple[Parameter, ...]:
    r"""The parameters of `\newcommand`, such as `[2][default]`."""
    count = "".join(texts(stream.optional() or ())).strip()
    default = stream.optional()
    first = [] if default is None else [Parameter("d", ("[", "]"), texts(default))]
    total = int(count) if len(count) == 1 and count in "123456789" else 0
    if keyed:  # xargs numbers its optional arguments: [1=a, 3]
        pairs = (part.partition("=") for part in written(default).split(","))
        defaults = {key.strip(): texts(tokenize(value, "")) for key, _, value in pairs}
        found = (defaults.get(str(number)) for number in range(1, total + 1))
        return tuple(Parameter("m") if x is None else Parameter("d", ("[", "]"), x) for x in found)
    return (*first, *[Parameter("m")] * (total - len(first)))


def by_pattern(pattern: Sequence[Token], body: Sequence[Token]) -> Macro:
    r"""The macro of `\def`, whose pattern is such as `(#1,#2)`."""
    marks: list[list[str]] = [[]]
    for item in template(pattern):
        if isinstance(item, int):
            marks.append([])
        else:
            marks[-1].append(item)
    parameters = (Parameter("u", tuple(mark)) if mark else Parameter("m") for mark in marks[1:])
    return Macro(tuple(parameters), template(body), tuple(marks[0]))
