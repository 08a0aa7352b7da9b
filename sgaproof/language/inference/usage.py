"""How the names of some formulas occur: before a bracket or alone, with which scripts, and so on.

Each observation is a tuple, so that those of several formulas add up as sets. The main ones:

    "alone"      a name, with its number of subscripts, stands with no bracket after it
    "called"     it stands before one name in brackets, as in f(x); "function" if it has a gradient
    "counter"    a letter is bound by a sum, or is part of an index such as k + 1
    "indexed"    one of the subscripts of a name is an index somewhere
    "raised"     a name has a superscript that may be an index; "iterated" if that is no exponent
    "drawn"      a name is a sample; "random map" if it is a function that is drawn at each step
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from sgaproof.language.inference import scripts
from sgaproof.language.inference.scope import bound_by, has_free
from sgaproof.language.inference.scripts import (
    Item,
    Stem,
    inside,
    items_of,
    letter,
    listed,
    lone,
    nodes,
)
from sgaproof.language.tokens import ReadError, Token

Seen = tuple[object, ...]
INDICES = frozenset("ijktnKTN")  # in a script, these need no further evidence
COUNTERS = INDICES | {*"lmpqrsbdhIJLMRSHEB", "ell", "tau", "nu"}  # and these may be integers
MEMBERS = frozenset({*"ijlmb", "ell"})  # customary for workers, components and the like
POINTS = frozenset({*"xyzuvwg", "theta"})  # customary for vectors
DRAWS = frozenset({"xi", "zeta"})  # customary for samples
_FAMILIES = frozenset("abdfghmpqsuvxyzV")  # a point beneath these is an argument
_COSTS, _SAMPLES = ("f", "F", "ell"), ("v", "z", "s", "u", "omega")
_ROUNDS = frozenset({*"rsml", "ell", "tau"})  # as an index of a point, these count something
STEP_SIZES = ("gamma", "eta", "alpha", "lambda", "tau")
_COMPRESSORS = {("Q", ()), ("Q", ("cal",)), ("C", ("cal",))}
_ARITHMETIC = {"total", "product", "run", "group", "SIGN", "OPEN", "CLOSE", "thing", "TIMES"}


def is_point(stem: Stem) -> bool:
    return stem.letter in POINTS or stem.font == "bold"


def is_a_variance(item: Item) -> bool:
    return item.kind == "name" and item.value[::2] in (("V", ("bb",)), ("Var", ()))


def letters(tree: Token) -> set[str]:
    """The letters in a tree that have no mark but a prime."""
    return {x.letter for x in scripts.stems(tree) if x[1:] in (("", ()), ("", ("^prime",)))}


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


@lru_cache(maxsize=1 << 15)
def seen_in(text: str) -> frozenset[Seen]:
    try:
        tree = scripts.parsed(text)
    except ReadError:
        return frozenset()
    return frozenset() if lone(tree) else frozenset(_seen(text, tree))


def _seen(text: str, tree: Token) -> Iterator[Seen]:
    in_scripts, names = set(), []
    for part in nodes(tree):
        if isinstance(part, Item):
            in_scripts |= {id(x) for x in part.below if lone(x)}
            names += [part] * (part.kind == "name")
            yield from _in_name(part) if part.kind == "name" else _in_thing(text, part)
        elif part.kind == "run" and id(part) not in in_scripts:
            yield from _in_run(items_of(part))
            yield from _in_means(tree, items_of(part))
        elif part.kind == "summation":
            yield from _in_binder(part)
        elif part.kind == "comparison" and (stem := _unbiased(*part.parts[:3])):
            yield "random map", stem
        elif part.kind == "comparison" and (name := lone(part.parts[0])):
            yield from _in_comparison(name, *part.parts[1:3])
            stepped = any(script.kind == "total" for script in name.parts)
            for i in _sampled_functions(part.parts[2]) if stepped and part is tree else ():
                yield from [("drawn", i, 0)] * (not has_free(name, {i}))
    yield from [("own norm",)] * (tree.kind == "comparison" and _weighs_halves(*tree.parts[:3]))
    yield from _in_pair_map(*tree.parts[:3]) if tree.kind == "comparison" else ()
    plain = {x for part in nodes(tree) if id(part) not in in_scripts and (x := letter(part))}
    for item in (x for x in names if x.value.letter in _FAMILIES):
        if plain.intersection(map(letter, item.below)) & POINTS - {"g"}:
            yield "parameter", item.value


def _in_run(items: list[Item]) -> Iterator[Seen]:
    for before, item, after in zip([None, *items], items, [*items[1:], None], strict=False):
        sign, bracket = before.function if before else "", after.bracket if after else ""
        if sign == "E" and (item.bracket or not after):
            yield from (("iterated", stem) for stem in _raised_summands(item))
        if item.kind != "name":
            yield from [("prime transposes",)] * ("prime" in map(scripts.word, item.above))
            continue
        if is_point(stem := item.value) or not bracket or stem.letter in _COSTS:
            indices = item.parts if is_point(stem) else item.below
            yield from (("in a script", x) for index in indices for x in letters(index))
        if sign in ("grad", "partial"):
            yield from [("function", stem), (sign,)] * bool(bracket)
        elif after and bracket == "(" and not any(map(scripts.is_transpose, item.above)):
            yield from [("called", stem)] * (is_single(after.value.parts[1]) and not after.above)
        elif not any(map(may_be_whole, item.above)) or (
            scripts.constant(item.above[0]) and not is_point(stem)
        ):
            yield "alone", stem, len(item.below)


def _raised_summands(body: Item) -> Iterator[Stem]:
    """Each V of E[V^k + ...]. Nobody takes the mean of a power of a constant."""
    tree = listed(body.value.parts[1])[0] if body.bracket else scripts.run([body])
    for name in filter(None, map(lone, tree.parts[::2] if tree.kind == "total" else [tree])):
        if any(map(letters, name.above)):
            yield name.value


def _unbiased(left: Token, relation: Token, right: Token) -> Stem | None:
    """The g of `E[g(x)] = ...`, where the right side is 0 or the value of another function."""
    body = items_of(left)
    if not body or body.pop(0).function != "E" or relation.value != "=":
        return None
    if len(body) == 1 and body[0].bracket:
        body = items_of(listed(body[0].value.parts[1])[0])
    if len(body) != 2 or body[0].kind != "name" or body[1].bracket != "(":
        return None
    others = items_of(right)
    is_value = 1 < len(others) < 4 and others[-1].bracket == "(" and others[0].function != "E"
    plain = body[1].value.parts[1].kind != "listing" and not letters(body[0]) & DRAWS
    own = body[0].value in scripts.stems(right) or body[0].value.letter == "f"
    return body[0].value if plain and not own and (is_value or right.value == 0) else None


def _sampled_functions(tree: Token) -> list[Stem]:
    """The letters i and j, if they are free in a tree and only beneath an f."""
    names = [x for x in nodes(tree) if isinstance(x, Item) and x.kind == "name"]
    owners = {i: {x.value.letter for x in names if i in map(letter, x.parts)} for i in "ij"}
    return [Stem(i) for i in "ij" if owners[i] == {"f"} and has_free(tree, {Stem(i)})]


def _in_means(whole: Token, items: list[Item]) -> Iterator[Seen]:
    """What must be drawn, for a mean to have anything random in it."""
    for at in (
        at for at, item in enumerate(items[:-1]) if item.function == "E" or is_a_variance(item)
    ):
        body = scripts.run(items[at + 1 : at + 2] if items[at + 1].bracket else items[at + 1 :])
        if not letters(body) & {"k", "t", *DRAWS}:
            for i in _sampled_functions(body):
                yield from [("drawn", i, 0)] * (not has_free(whole, {i}, (body.start, body.end)))
        for run in map(items_of, nodes(body)):
            for name, after in pairwise(run):
                stem = name.value if name.kind == "name" and after.bracket == "(" else Stem("")
                if (stem.letter, stem.labels) in _COMPRESSORS and is_single(after.value.parts[1]):
                    yield "random map", stem


def _in_name(name: Item) -> Iterator[Seen]:
    stem = name.value
    for place, script in enumerate(name.below):
        below = lone(script)
        if below and below.parts and below.value in (Stem("i"), Stem("j")):
            yield "picked", stem
        if letter(script):
            yield "beneath", stem, len(name.below), place, letter(script)
        elif may_be_whole(script) and (found := letters(script)):
            yield "indexed", stem, len(name.below), place
            yield from (("counter", x) for x in found if script.kind == "total")
        elif below and below.parts and stem.letter in _COSTS and below.value.letter in _SAMPLES:
            yield "drawn", below.value, len(below.parts)  # the v of f_{v^k}
    shifted = (x for x in name.parts if x.kind == "total" and x.parts[-1].kind == "NUMBER")
    yield from (("stepped", letter(x.parts[0])) for x in shifted if is_point(stem))
    members = [
        x for script in name.parts if (x := letter(inside(script, "(") or script)) in MEMBERS
    ]
    if name.parts and len(members) < len(name.parts) < 3:
        yield "in a batch", stem, members[0] if members else ""
    for script in name.above[:1]:
        if inside(script, "(") or (is_point(stem) and may_be_whole(script)):
            yield from (("counter", x) for x in letters(script) & _ROUNDS)
        if inside(script, "(") or scripts.constant(script) == 0:
            yield "iterated", stem
        if may_be_whole(script) and letter(script) != "T" and not scripts.constant(script):
            yield from [("raised", stem), ("raised", stem.letter)] * (stem.letter not in "ijktn")


def font_of_mean(text: str, sign: Item) -> str:
    typed = text[sign.start : sign.value.end]
    return "" if typed == "E" else "bold" if "bf" in typed or "bold" in typed else "other"


def _in_thing(text: str, thing: Item) -> Iterator[Seen]:
    if thing.bracket == "‖" and "star" in map(scripts.word, thing.below):
        yield ("dual norm",)
    if thing.bracket == "(" and thing.above and (name := lone(thing.value.parts[1])):
        yield from [("iterated", name.value)] * any(map(letter, name.above))  # (gamma^k)^2
    if thing.function == "E":
        yield from [("mean",), ("mean", font_of_mean(text, thing))]
        yield from (("in a script", x) for script in thing.below for x in letters(script))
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


def named_halves(tree: Token) -> list[str]:
    """The letters of a pair of names, such as (x_k, y_k)."""
    names = [lone(x) for x in listed(inside(tree, "(") or tree)]
    found = [name.value.letter for name in names if name]
    return found if len(names) == len({*found}) == 2 and found[0] in POINTS else []


def _weighs_halves(left: Token, relation: Token, right: Token) -> bool:
    """Whether a formula gives a point a norm of its own, as |z|^2 = |x|^2/a + |y|^2/b does."""
    items = items_of(left)
    if len(items) != 1 or items[0].bracket not in ("‖", "⟨") or relation.value != "=":
        return False
    names = [x for x in nodes(left) if x.kind == "name"]
    weighted = not all(map(is_point, scripts.stems(right)))
    return weighted and not any(x.parts for x in names) and right.kind == "total"


def _in_pair_map(left: Token, relation: Token, right: Token) -> Iterator[Seen]:
    """The F of F(z) = (a, b)."""
    items = items_of(left)
    is_a_call = len(items) == 2 and items[0].kind == "name" and items[1].bracket == "("
    if is_a_call and relation.value == "=" and scripts.commas(inside(right, "(") or right) == [","]:
        yield "pair", items[0].value.letter


def _in_comparison(name: Item, relation: Token, right: Token) -> Iterator[Seen]:
    yield from [("named", "e")] * (name.value == Stem("e") and not name.parts)
    ends = inside(right, "(", "[")
    space = lone(right) if relation.value == "in" and not name.parts else None
    if space and space.value.letter == "R" and not space.parts:
        yield "real", name.value.letter
    if space and space.value == Stem("C", "", ("bb",)):
        yield "complex", name.value
    if relation.value == "=" and any(script.kind == "total" for script in name.parts):
        yield "updated", name.value.letter
    if relation.value == "=" and (halves := named_halves(right)):
        yield from [("pair", name.value.letter), ("pair", name.value.letter, *halves)]
    if space and name.value.letter in MEMBERS:
        yield "batch", space.value
    if relation.value in ("=", "in") and is_point(name.value) and name.above:
        # In the update of x^{k+1}, gamma^k is the step size and no power.
        steps = (x for x in nodes(right) if isinstance(x, Item) and x.kind == "name")
        steps = (x for x in steps if x.value.letter in STEP_SIZES and any(map(letter, x.above)))
        yield from (("iterated", x.value) for x in steps if name.above[0].kind == "total")
    if relation.value == "~":
        yield "drawn", name.value, len(name.parts)
    elif (
        name.above
        and name.above[0].kind == right.kind == "total"
        and name.value in scripts.stems(right)
    ):
        yield "iterated", name.value  # a recursion
    elif relation.value == ">" and right.value == 0 and any(map(letter, name.above)):
        yield "iterated", name.value
    elif relation.value == "in" and ends and ends.kind == "listing" and not name.parts:
        yield from [("real", name.value.letter)] * (ends.parts[-1].kind == "NUMBER")


def with_consequences(seen: set[Seen]) -> set[Seen]:
    """The observations, and which places beneath a name hold an index, and which letters count."""
    beneath = [x for x in seen if x[0] == "beneath"]
    seen |= {("indexed", *x[1:4]) for x in beneath if x[4] in INDICES or ("counter", x[4]) in seen}
    points = (x for x in beneath if isinstance(x[1], Stem) and is_point(x[1]))
    named = (x for x in points if x[4] in COUNTERS - {*"bdhpq"})
    return seen | {("counter", x[4]) for x in named if ("indexed", *x[1:4]) in seen}
