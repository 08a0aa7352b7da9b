"""How the names of some formulas occur: before a bracket or alone, with which scripts, and so on.

Each observation is a tuple, so that those of several formulas add up as sets.
"""

from collections.abc import Iterator
from functools import lru_cache

from sgaproof.language.inference import scripts
from sgaproof.language.inference.scripts import Item, inside, items_of, letter, listed, lone, nodes
from sgaproof.language.tokens import ReadError, Token

Seen = tuple[object, ...]
INDICES = frozenset("ijktnKTN")  # in a script, these need no further evidence
COUNTERS = INDICES | {*"lmpqrsbdhIJLMRSHEB", "ell", "tau", "nu"}  # and these may be integers
POINTS = frozenset({*"xyzuvwg", "theta"})  # customary for vectors
DRAWS = frozenset({"xi", "zeta"})  # customary for samples
_ARITHMETIC = {"total", "product", "run", "group", "SIGN", "OPEN", "CLOSE", "thing", "TIMES"}


def letters(tree: Token) -> set[str]:
    """The plain letters in a tree."""
    return {x.letter for x in scripts.stems(tree) if x[1:] == ("", ())}


def may_be_whole(tree: Token) -> bool:
    """Whether a script is built as an integer is, or as one and a half is."""
    if tree.kind == "name":
        return tree.value.letter in COUNTERS and not tree.value.font
    if tree.kind == "NUMBER" or scripts.constant(tree) or inside(tree, "⌊", "⌈"):
        return True
    return tree.kind in _ARITHMETIC and tree.value != "/" and all(map(may_be_whole, tree.parts))


def is_single(tree: Token) -> bool:
    """Whether a tree is one name or a whole number, which no product would put in brackets."""
    if (item := lone(tree)) is None:
        return tree.kind == "NUMBER" or tree.value == "blank"
    return not any(above.kind == "NUMBER" and above.value > 1 for above in item.above)


def bound_by(below: Token) -> list[Token]:
    """The variables in what stands beneath a sum or a least value."""
    if below.kind == "comparison":
        side = below.parts[2] if len(below.parts) == 5 else below.parts[0]
        return [inside(side, "‖") or side]
    if below.kind in ("listing", "conjunction"):
        found = (x for part in below.parts[::2] for x in bound_by(part))
        return list({letter(x) or id(x): x for x in found}.values())
    return [below] if lone(below) else []


@lru_cache(maxsize=1 << 15)
def seen_in(text: str) -> frozenset[Seen]:
    try:
        tree = scripts.parsed(text)
    except ReadError:
        return frozenset()
    return frozenset() if lone(tree) else frozenset(_seen(tree))


def _seen(tree: Token) -> Iterator[Seen]:
    in_scripts = set()
    for part in nodes(tree):
        if isinstance(part, Item):
            in_scripts |= {id(x) for x in part.below if lone(x)}
            yield from _in_name(part) if part.kind == "name" else _in_thing(part)
        elif part.kind == "run" and id(part) not in in_scripts:
            yield from _in_run(items_of(part))
        elif part.kind == "summation":
            yield from _in_binder(part)
        elif part.kind == "comparison" and (name := lone(part.parts[0])):
            yield from _in_comparison(name, *part.parts[1:3])
    plain = {x for part in nodes(tree) if id(part) not in in_scripts and (x := letter(part))}
    for name in nodes(tree):
        if (
            isinstance(name, Item)
            and name.kind == "name"
            and name.value.letter in "abdfghmpqsuvxyz"
        ):
            varied = plain.intersection(map(letter, name.below)) & {*"xyzuvw", "theta"}
            yield from (("parameter", name.value, x) for x in varied)


def _in_run(items: list[Item]) -> Iterator[Seen]:
    for before, item, after in zip([None, *items], items, [*items[1:], None], strict=False):
        if item.kind != "name":
            continue
        stem, bracket = item.value, after.bracket if after else ""
        if before and before.function in ("grad", "partial"):
            yield ("function", stem) if bracket else ("differentiated", stem)
        elif after and bracket == "(":
            within = after.value.parts[1]
            if within.kind != "listing" and is_single(within) and not after.above:
                yield "called", stem
        elif not any(map(may_be_whole, item.above)) or scripts.constant(item.above[0]):
            yield "alone", stem, len(item.below)


def _in_name(name: Item) -> Iterator[Seen]:
    stem = name.value
    for place, script in enumerate(name.below):
        if letter(script):
            yield "in a script", letter(script)
            yield "beneath", stem, len(name.below), place, letter(script)
        elif may_be_whole(script) and (found := letters(script)):
            yield "indexed", stem, len(name.below), place
            yield from (("counter", x) for x in found if script.kind == "total")
    for script in name.above[:1]:
        shifted = script.kind == "total" and scripts.constant(script.parts[-1]) == 1
        stepped = shifted and script.parts[-2].value == "+" and stem.letter in POINTS
        if inside(script, "(") or stepped:
            yield from (("counter", x) for x in letters(script) & {*"rsml", "ell", "tau"})
        if inside(script, "(") or scripts.constant(script) == 0:
            yield "iterated", stem
        if may_be_whole(script) and letter(script) != "T" and not scripts.constant(script):
            yield from [("raised", stem), ("raised", stem.letter)] * (stem.letter not in INDICES)


def _in_thing(thing: Item) -> Iterator[Seen]:
    if thing.bracket == "‖" and "star" in map(scripts.word, thing.below):
        yield ("dual norm",)
    if thing.bracket == "(" and thing.above and (name := lone(thing.value.parts[1])):
        yield from [("iterated", name.value)] * any(map(letter, name.above))  # (gamma^k)^2
    if thing.function == "E":
        for script in thing.below:
            for part in listed(script):
                drawn = part.parts[0] if part.kind == "comparison" else part
                if (name := lone(drawn)) and (drawn is not part or letter(drawn) in ("i", "j")):
                    yield "drawn", name.value, len(name.parts)


def _in_binder(binder: Token) -> Iterator[Seen]:
    operator, _, below, *rest = binder.parts
    ranged = below.kind == "comparison" and below.parts[1].value != "in"
    for variable in map(letter, bound_by(below)):
        if operator.value in ("sum", "prod") or (ranged and variable in COUNTERS):
            yield "counter", variable
    for limit in rest[1:-1] if operator.value != "int" else ():
        yield from (("counter", x) for x in letters(limit) if may_be_whole(limit))


def _in_comparison(name: Item, relation: Token, right: Token) -> Iterator[Seen]:
    ends = inside(right, "(", "[")
    if relation.value == "~":
        yield "drawn", name.value, len(name.parts)
    elif relation.value == ">" and right.value == 0 and any(map(letter, name.above)):
        yield "iterated", name.value
    elif relation.value == "in" and ends and ends.kind == "listing" and not name.parts:
        yield from [("real", name.value.letter)] * (ends.parts[-1].kind == "NUMBER")


def with_consequences(seen: set[Seen]) -> set[Seen]:
    """The observations, and which places beneath a name hold an index somewhere."""
    beneath = (x for x in seen if x[0] == "beneath")
    return seen | {
        ("indexed", *x[1:4]) for x in beneath if x[4] in INDICES or ("counter", x[4]) in seen
    }
