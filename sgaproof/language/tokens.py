"""Tokens, the classes that they fall into, and the error that points at one."""

import re
from dataclasses import dataclass
from typing import Any

from sgaproof.errors import InputError

SIZE = r"\\(?:left|right|middle|[bB]igg?[lrm]?)(?![A-Za-z])"
OTHER_NORM = "only the Euclidean norm is known, and that of a vector weighted by a declared matrix"
NO_WORDS = "words cannot be read here; give each hypothesis by itself"


@dataclass(slots=True)
class Token:
    """A token, with its place in the text. With `parts`, it is a node of the syntax tree."""

    kind: str
    value: Any
    start: int
    end: int
    parts: tuple["Token", ...] = ()

    @property
    def type(self) -> str:
        """The kind, as Lark asks for it."""
        return self.kind


NO_TOKEN = Token("", "", 0, 0)  # what lies before the first token and after the last


class ReadError(Exception):
    """An error at a token. The caller has the text, and turns this into an InputError."""

    def __init__(self, message: str, at: Token, error: type[InputError] = InputError) -> None:
        self.message, self.at, self.error = message, at, error

    def shown_in(self, text: str) -> InputError:
        """The message, with the line at fault and a caret beneath the place."""
        start, end = self.at.start, self.at.end
        before, after = text[:start].rpartition("\n")[2], text[start:].partition("\n")[0]
        before = before if len(before) <= 50 else "..." + before[-47:]
        after = after if len(after) <= 40 else after[:37] + "..."
        line = "".join(c if c.isprintable() else " " for c in before + after)
        carets = "^" * max(1, min(end - start, len(after)))
        return self.error(f"{self.message}\n  {line}\n  {' ' * len(before)}{carets}")


def token_at(tokens: list[Token], at: int) -> Token:
    return tokens[at] if 0 <= at < len(tokens) else NO_TOKEN


def ambiguous(at: Token, one: object, other: object) -> ReadError:
    return ReadError(f"this is ambiguous: write either {one} or {other}", at)


def quoted(text: str, first: Token, last: Token | None = None) -> str:
    """What was typed from one token to another, on one line and without its layout."""
    typed = text[first.start : (last or first).end]
    return " ".join(re.sub(rf"{SIZE}|(?<!&)&(?!&)|\$", "", typed).split())
