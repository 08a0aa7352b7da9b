"""The syntax tree of a typeset formula, with each script on the thing that it follows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from sgaproof.errors import LimitError
from sgaproof.kernel.terms import MAX_DEPTH
from sgaproof.language.lexer.brackets import pair_brackets
from sgaproof.language.lexer.typeset import TypesetScanner
from sgaproof.language.parser import syntax_tree
from sgaproof.language.tokens import ReadError, Token


class Stem(NamedTuple):
    """A name as it shows on the page, but for its indices. Two that look different are two."""

    letter: str
    font: str = ""
    labels: tuple[str, ...] = ()  # accents, and words with their places: "bar", "^star", "_low"

    def __str__(self) -> str:
        return "_".join([self.letter, *(label.lstrip("_^") for label in self.labels)])

    def labelled(self, *labels: str) -> Stem:
        return self._replace(labels=(*self.labels, *labels))


@dataclass(slots=True)
class Item(Token):
    """One of some things side by side: a "name" with a Stem, or a "thing" with a tree as value."""

    below: tuple[Token, ...] = ()
    above: tuple[Token, ...] = ()

    @property
    def bracket(self) -> str:
        """The bracket that it opens with, if it is one."""
        is_group = self.kind == "thing" and self.value.kind == "group"
        return str(self.value.parts[0].value) if is_group else ""

    @property
    def function(self) -> str:
        return (
            str(self.value.value) if self.kind == "thing" and self.value.kind == "FUNCTION" else ""
        )


def node(kind: str, value: object, *parts: Token) -> Token:
    return Token(kind, value, parts[0].start, max(parts[0].end, parts[-1].end), parts)


def leaf(kind: str, value: object, at: Token) -> Token:
    return Token(kind, value, at.start, at.end)


def number(value: int, at: Token) -> Token:
    return leaf("NUMBER", Fraction(value), at)


def run(items: Sequence[Token]) -> Token:
    return node("run", None, *items)


def bracketed(tree: Token) -> Token:
    return node("group", None, leaf("OPEN", "(", tree), tree, leaf("CLOSE", "(", tree))


def named(stem: Stem, at: Token) -> Token:
    return run([Item("name", stem, at.start, at.end)])


@lru_cache(maxsize=1 << 15)
def _parsed(text: str) -> Token | ReadError:
    try:
        return _gathered(syntax_tree(pair_brackets(text, TypesetScanner(text).scan())), 0)
    except ReadError as fault:
        return fault.with_traceback(None)
    except RecursionError:
        return too_deep(Token("", None, 0, 0))


def parsed(text: str) -> Token:
    if isinstance(tree := _parsed(text), ReadError):
        raise ReadError(tree.message, tree.at, tree.error)
    return tree


def too_deep(at: Token) -> ReadError:
    return ReadError(f"a formula is nested past the limit of {MAX_DEPTH} levels", at, LimitError)


def _gathered(tree: Token, depth: int) -> Token:
    if depth > MAX_DEPTH:
        raise too_deep(tree)
    if tree.kind in ("adjacent", "NAME", "FUNCTION"):
        return _run(tree.parts or (tree,), depth)
    if not tree.parts:
        return tree
    if tree.kind == "group" and tree.parts[0].value == "{":
        return _gathered(tree.parts[1], depth + 1)
    if (bars := inside(tree, "|")) and bars.start == tree.parts[0].end and inside(bars, "|"):
        opening, closing = (replace(bar, value="‖") for bar in tree.parts[::2])
        tree = replace(tree, parts=(opening, bars.parts[1], closing))  # as in ||x||
    tree = replace(tree, parts=tuple(_gathered(part, depth + 1) for part in tree.parts))
    if tree.kind == "comparison" and [x.value for x in tree.parts[1::2]] == [":"]:
        return replace(tree, kind="span")  # as in g_{1:t}
    return _spread(tree) if tree.kind == "listing" else tree


def _run(trees: Sequence[Token], depth: int) -> Token:
    items: list[Item] = []
    waiting = iter(trees)
    for tree in waiting:
        if tree.kind in ("UNDER", "POWER"):
            _hang(
                items[-1], "_" if tree.kind == "UNDER" else "^", _gathered(next(waiting), depth + 1)
            )
        elif tree.kind == "NAME":
            name = tree.value
            stem = Stem(name.base, name.font, (*name.accents, *name.subscript, *name.marks))
            items.append(Item("name", stem, tree.start, tree.end))
        else:
            thing = tree if tree.kind == "FUNCTION" else _gathered(tree, depth + 1)
            if thing.kind in ("total", "signed"):
                message = "braces do not show on the page, so this may or may not be one factor"
                raise ReadError(message, tree)
            if thing.kind == "run":
                items += [replace(item) for item in items_of(thing)]
            else:
                items.append(Item("thing", thing, tree.start, tree.end, (thing,)))
    return run(items)


def _hang(item: Item, place: str, script: Token) -> None:
    """Give a script to an item. A word in it is part of a name."""
    item.end = max(item.end, script.end)
    for part in listed(script) if item.kind == "name" else [script]:
        if item.kind == "name" and (label := word(part)):
            item.value = item.value.labelled(place + label)
            continue
        item.parts += (part,)
        if place == "_":
            item.below += (part,)
        else:
            item.above += (part,)


def _spread(listing: Token) -> Token:
    """In `x, y > 0` the comparison speaks of each, and in `k = 0, ..., K` the list is one side."""
    first, *rest = parts = listed(listing)
    plain = [part.kind != "comparison" for part in parts]
    if any(comma.value != "," for comma in listing.parts[1::2]):
        return listing
    if not plain[0] and all(plain[1:]) and first.parts[-2].value in ("=", "in"):
        values = replace(listing, parts=(first.parts[-1], *listing.parts[1:]))
        if len(first.parts) == 3 and (first.parts[1].value == "=" or any(map(is_dots, rest))):
            braces = leaf("OPEN", "\\{", values), values, leaf("CLOSE", "\\{", values)
            within = leaf("RELATION", "in", first.parts[1])
            return node("comparison", None, first.parts[0], within, node("group", None, *braces))
    if all(plain[:-1]) and not plain[-1] and len(parts[-1].parts) == 3:
        each = [
            node("comparison", None, x, *parts[-1].parts[1:]) for x in parts[:-1] if not is_dots(x)
        ]
        return node(
            "conjunction", None, *(y for x in each for y in (x, listing.parts[1])), parts[-1]
        )
    return listing


def listed(tree: Token) -> list[Token]:
    return list(tree.parts[::2]) if tree.kind == "listing" else [tree]


def items_of(tree: Token) -> list[Item]:
    return [part for part in tree.parts if isinstance(part, Item)] if tree.kind == "run" else []


def lone(tree: Token) -> Item | None:
    """The name, with its scripts, if a tree is nothing else."""
    only = tree.parts[0] if tree.kind == "run" and len(tree.parts) == 1 else None
    return only if isinstance(only, Item) and only.kind == "name" else None


def letter(tree: Token) -> str:
    """The letter, if a tree is one with no script and no accent."""
    item = lone(tree)
    return item.value.letter if item and not item.parts and item.value[1:] == ("", ()) else ""


def word(tree: Token) -> str:
    item = lone(tree)
    return item.value.letter if item and item.value.font == "label" else ""


def is_dots(tree: Token) -> bool:
    return tree.kind == "CONSTANT" and tree.value == "dots"


def inside(tree: Token, *brackets: str) -> Token | None:
    """What a tree holds, if it is one of some brackets."""
    return tree.parts[1] if tree.kind == "group" and tree.parts[0].value in brackets else None


def nodes(tree: Token) -> Iterator[Token]:
    """A tree and all that is in it, from left to right."""
    waiting = [tree]
    while waiting:
        yield (first := waiting.pop())
        waiting += reversed(first.parts)


def all_items(tree: Token) -> list[Item]:
    return [part for part in nodes(tree) if isinstance(part, Item)]


def stems(tree: Token) -> list[Stem]:
    return [part.value for part in nodes(tree) if part.kind == "name"]


def constant(tree: Token) -> Fraction | None:
    """The value of a number or a fraction of two."""
    if tree.kind == "NUMBER":
        return Fraction(tree.value)
    if tree.kind == "signed" and (value := constant(tree.parts[1])) is not None:
        return -value if tree.parts[0].value == "-" else value
    if tree.kind == "product" and tree.parts[0].kind == "signed":
        sign, top = tree.parts[0].parts
        return constant(node("signed", None, sign, replace(tree, parts=(top, *tree.parts[1:]))))
    quotient = tree.kind == "product" and len(tree.parts) == 3 and tree.parts[1].value == "/"
    top, bottom = (
        tree.parts[::2] if quotient else tree.parts[1:] if tree.kind == "fraction" else (tree, tree)
    )
    return (
        top.value / bottom.value if top.kind == bottom.kind == "NUMBER" and bottom.value else None
    )


def commas(tree: Token) -> list[str]:
    """The signs between the items of a list."""
    return [sign.value for sign in tree.parts[1::2]] if tree.kind == "listing" else []


def shape(tree: Token) -> tuple[object, ...]:
    """What is the same for two trees that are written alike."""
    return tree.kind, None if tree.kind == "thing" else tree.value, *map(shape, tree.parts)


def is_transpose(script: Token) -> bool:
    name = lone(script)
    marks = (Stem("T"), Stem("T", "upright"))
    return script.value == "transpose" or bool(name and not name.parts and name.value in marks)
