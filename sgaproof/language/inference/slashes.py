"""How far a slash reaches over the factors after it, where the field writes only one of the two.

`L/2 |x|^2` and `1/n sum(...)` divide by the first factor, and `eta <= 1/2L` by all of them.
"""

from collections.abc import Sequence
from dataclasses import replace

from sgaproof.language.inference import scripts
from sgaproof.language.inference.naming import Naming
from sgaproof.language.inference.scripts import Item, items_of, leaf, lone, node, nodes
from sgaproof.language.inference.usage import STEP_SIZES
from sgaproof.language.names import FUNCTION_LETTERS
from sgaproof.language.tokens import Token, quoted

_CURVATURES = {"L", "mu"}
_COUNTS = {*"nNmMkKtT"}
_WEIGHTS = {*_CURVATURES, *STEP_SIZES, "beta", "rho"}


def with_its_reach(names: Naming, product: Token) -> Token | None:
    """The same product with a sign or a bracket that settles it, if custom does."""
    top, slash, bottom, *rest = product.parts
    items = items_of(bottom)
    log, count = [None, None, *items_of(top)][-2:]
    if slash.value == "/" and log and count and log.function == "log" and _name(count) in _COUNTS:
        again = count.value in scripts.stems(bottom)  # as in log T / T
        if not again:
            return None
        return replace(product, parts=(scripts.bracketed(top), *product.parts[1:]))
    if slash.value != "/" or len(items) < 2 or items[0].function:
        return None
    above = top.parts[1] if top.kind == "signed" else top
    bounds_a_step, quotient = _bounds_a_step(product, names.whole), node("", None, top, bottom)
    if _is_a_factor(above, *items[:2]) and not bounds_a_step:
        if not _is_a_direction(items[1]):
            names.guess(quotient, f"to divide by {quoted(names.text, items[0])} alone")
        parts = [scripts.run(items[:1]), leaf("TIMES", "*", items[1]), scripts.run(items[1:])]
    elif _is_a_denominator(above, items, bounds_a_step):
        names.guess(quotient, f"to divide by all of {quoted(names.text, bottom)}")
        parts = [scripts.bracketed(bottom)]
    else:
        return None
    return replace(product, parts=(top, slash, *parts, *rest))


def _is_a_direction(item: Item) -> bool:
    """Nothing is divided by a vector."""
    return item.function == "grad" or (_name(item) == "g" and bool(item.below))


def _is_a_factor(top: Token, first: Item, second: Item) -> bool:
    if _name(first) in FUNCTION_LETTERS - _WEIGHTS:
        return False
    if _is_a_direction(second):
        return True
    if second.bracket == "(":  # as in 1/2 (f(x) - f(y)), but not in 1/2(k + 1)
        has_values = any(x.bracket == "‖" or _name(x) == "f" for x in scripts.all_items(second))
        return top.kind == "NUMBER" and _is_a_number(first) and has_values
    if second.kind == "thing" and second.value.kind == "summation":
        return top.value == 1 and _name(first) in _COUNTS
    weighs = top.kind == "NUMBER" or bool(scripts.letter(top)) or _are(items_of(top), _WEIGHTS)
    squared = second.bracket == "‖" and [x.value for x in second.above] == [2]
    return weighs and _is_a_number(first) and (squared or second.bracket == "⟨")


def _is_a_denominator(top: Token, items: Sequence[Item], bounds_a_step: bool) -> bool:
    first, *rest = items
    is_a_fraction = top.kind == "NUMBER" and _is_a_number(first)
    if _is_a_number(first) and first.end < rest[0].start:  # with a space, a/2 L may be half of a L
        return False
    if is_a_fraction and not any(_name(x) in _CURVATURES for x in rest):
        return False
    if rest[0].bracket == "(":  # as in 2/mu(t + 1)
        letters = {x.letter for x in scripts.stems(rest[0])}
        return (
            bounds_a_step and _name(first) == "mu" and not rest[1:] and not letters.isdisjoint("kt")
        )
    if bounds_a_step:
        roots = [x for x in rest if x.kind == "thing" and x.value.kind == "root"]
        plain = all(scripts.letter(x.value.parts[1]) in _COUNTS for x in roots)
        others = [x for x in rest if x not in roots]
        return plain and (not others or _are(others, {*_CURVATURES, *_COUNTS, "beta", "G"}))
    has_a_step = any(stem.letter in STEP_SIZES for stem in scripts.stems(top))
    return _are(rest, _CURVATURES) and not (has_a_step or is_a_fraction)


def _bounds_a_step(product: Token, whole: Token) -> bool:
    """Whether a product is one side of a formula, or in a list there, and a step size the other."""
    sides = whole.parts[::2] if whole.kind == "comparison" else ()
    lists = (x for side in sides for x in nodes(side) if x.kind == "listing")
    stands_alone = any(x is product for x in (*sides, *(y for x in lists for y in x.parts)))
    return stands_alone and any(_name(x) in STEP_SIZES for x in filter(None, map(lone, sides)))


def _name(item: Item) -> str:
    return str(item.value.letter) if item.kind == "name" else ""


def _are(items: Sequence[Item], letters: set[str]) -> bool:
    named = [x for x in items if not _is_a_number(x)]
    return bool(named) and all(_name(x) in letters for x in named)


def _is_a_number(item: Item) -> bool:
    return item.kind == "thing" and item.value.kind == "NUMBER"
