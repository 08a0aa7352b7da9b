"""Pairs of points, such as z = (x, y). The kernel has one space, so each is taken apart."""

from dataclasses import replace
from itertools import permutations

from sgaproof.language.inference import scripts
from sgaproof.language.inference.naming import Naming
from sgaproof.language.inference.scripts import inside, leaf, lone, node
from sgaproof.language.inference.usage import POINTS, is_point, named_halves
from sgaproof.language.tokens import ReadError, Token


def halves(names: Naming, tree: Token) -> list[Token]:
    """The two halves of a sum of pairs, or nothing if a tree is none."""
    if (written := inside(tree, "(")) and scripts.commas(written) == [","]:
        return [x if lone(x) else scripts.bracketed(x) for x in scripts.listed(written)]
    if tree.kind in ("total", "signed"):
        parts = [[x, x] if x.kind == "SIGN" else halves(names, x) for x in tree.parts]
        return [replace(tree, parts=half) for half in zip(*parts, strict=False)]
    if not (items := scripts.items_of(tree)) or items[0].kind != "name":
        return []
    name, *call = items
    if not names.seen("pair", z := name.value.letter):
        return []
    if call:  # each half of F(z) is a function of both halves of z
        if call[1:] or call[0].bracket != "(" or call[0].parts[1:]:
            return []
        if not (at := halves(names, call[0].value.parts[1])):
            return []
        both = scripts.bracketed(node("listing", None, at[0], leaf("COMMA", ",", tree), at[1]))
        arguments = replace(call[0], value=both, parts=(both,))
        stems = (name.value.labelled(label) for label in ("_first", "_second"))
        return [scripts.run([replace(name, value=stem), arguments]) for stem in stems]
    # Where the method and a formula are stated for z alone, it is a point like any other.
    here = {stem.letter for stem in scripts.stems(names.whole)}
    for pair in permutations(sorted(POINTS | {"lambda", "phi"}), 2):
        if names.seen("pair", z, *pair) and (here & {*pair} or names.seen("updated", pair[0])):
            stems = (name.value._replace(letter=letter) for letter in pair)
            return [scripts.run([replace(name, value=stem)]) for stem in stems]
    return []


def equation(names: Naming, tree: Token) -> Token | None:
    """An equation of pairs is one for each half. One that names a pair says only what those are."""
    left, _, right = tree.parts
    sides = [halves(names, side) for side in (left, right)]
    if (name := lone(left)) and (letters := named_halves(right)):
        if names.seen("updated", name.value.letter) and names.seen("updated", letters[0]):
            raise ReadError("the method is stated both for this pair and for its halves", right)
        return node("all", None, *(node("typed", "vector", names.resolve(x)) for x in sides[1]))
    equations = (replace(tree, parts=(x, _, y)) for x, y in zip(*sides, strict=False))
    return node("all", None, *map(names.resolve, equations)) if all(sides) else None


def product(names: Naming, group: Token) -> Token | None:
    """An inner product or a norm of pairs, by those of their halves."""
    opening, within, _ = group.parts
    sides = [halves(names, side) for side in scripts.listed(within)]
    if not all(sides) or len(sides) != {"‖": 1, "⟨": 2}.get(opening.value):
        return None
    if names.seen("own norm"):
        raise ReadError("the paper may weigh the halves of this pair", group)
    summands = []
    for half in zip(*sides, strict=True):
        value = node("dot" if half[1:] else "norm", None, *map(names.resolve, half))
        summands.append(value if half[1:] else node("power", None, value, scripts.number(2, value)))
    total = scripts.bracketed(
        node("total", None, summands[0], leaf("SIGN", "+", group), summands[1])
    )
    return total if sides[1:] else node("root", "of a pair", leaf("ROOT", "sqrt", group), total)


def _may_be_a_vector(tree: Token) -> bool:
    letters = (x.letter.islower() and len(x.letter) == 1 for x in scripts.stems(tree))
    return any(letters) or any(map(is_point, scripts.stems(tree)))


def is_an_inner_product(pair: Token, whole: Token) -> bool:
    """Whether (a, b) stands where a number must: in an inequality, or beside a norm."""
    sides = scripts.listed(pair.parts[1])
    if not all(map(_may_be_a_vector, sides)):
        return False
    if all(map(lone, sides)) and not any(inside(x, "‖") for x in scripts.nodes(whole)):
        return False  # (x, y) >= 0 may speak of each
    found, waiting = list[Token](), [whole]
    while waiting:
        found.append(part := waiting.pop())
        waiting += part.parts if part.kind != "group" or inside(part, "[") else ()
    ordered = any(x.kind == "RELATION" and x.value in ("<", "<=", ">", ">=") for x in found)
    return any(x is pair for x in found) and (ordered or any(inside(x, "‖") for x in found))
