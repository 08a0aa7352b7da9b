"""A sum or an extremum that is written with dots, as `a_1 + ... + a_n`, as one with a sign."""

from collections.abc import Iterator
from dataclasses import replace

from sgaproof.language.inference import scripts
from sgaproof.language.inference.scripts import Item, Stem, is_dots, leaf, node
from sgaproof.language.tokens import ReadError, Token

INDEX = Stem("j", "", ("_dots",))


def with_a_sign(total: Token, operator: str = "sum") -> Token:
    """The terms before the dots and the one after them must differ in one count alone."""
    parts = total.parts
    at = next(n for n, part in enumerate(parts) if is_dots(part))
    if not 0 < at < len(parts) - 1 or parts[at - 1].value != "+" or parts[at + 1].value != "+":
        raise ReadError("it is not clear which terms the dots stand for", parts[at])
    last, counts = parts[at + 2], list[Token]()
    parts = (*(_as_a_power(x, last) for x in parts[:at]), *parts[at:])
    pairs = list(_differences(parts[at - 2], last))
    start = at
    while start >= 2 and pairs and (start == 2 or parts[start - 3].value == "+"):
        found = list(_differences(parts[start - 2], last))
        values = {scripts.constant(count) for count, _ in found}
        expected = {(scripts.constant(counts[0]) or 0) - 1} if counts else values - {None}
        if (
            [*(x for _, x in found)] != [x for _, x in pairs]
            or len(values) > 1
            or values != expected
        ):
            break
        start, counts = start - 2, [found[0][0], *counts]
    if not counts or len({scripts.shape(end) for _, end in pairs}) > 1:
        raise ReadError("it is not clear which terms the dots stand for", parts[at])
    index, where = scripts.named(INDEX, parts[at]), node("", None, parts[start], last)
    below = node("comparison", None, index, leaf("RELATION", "=", where), counts[0])
    body = _replaced(last, [end for _, end in pairs], index)
    signs = leaf("SUM", operator, where), leaf("UNDER", "_", where)
    whole = node("summation", None, *signs, below, leaf("POWER", "^", where), pairs[0][1], body)
    whole = scripts.bracketed(whole)
    rest = (*total.parts[:start], whole, *parts[at + 3 :])
    return replace(total, parts=rest) if rest[1:] else whole


def extremum(operator: str, listing: Token) -> Token | None:
    """The least or the greatest of `a_0, ..., a_k`, with a sign."""
    parts = (leaf("SIGN", "+", x) if n % 2 else x for n, x in enumerate(listing.parts))
    whole = with_a_sign(node("total", None, *parts), operator)
    return None if whole.kind == "total" else whole


def _as_a_power(term: Token, last: Token) -> Token:
    """Before the last term r^k of a geometric sum, 1 as r^0 and r as r^1."""
    if len(items := scripts.items_of(last)) != 1:
        return term
    if len((power := items[0]).above) != 1 or power.parts[-1] is not power.above[0]:
        return term
    base = scripts.run([replace(power, parts=power.parts[:-1], above=())])
    is_the_base = scripts.shape(base) in map(scripts.shape, (term, scripts.run([_thing(term)])))
    if not is_the_base and scripts.constant(term) != 1:
        return term
    return _replaced(last, [*power.above], scripts.number(is_the_base, term))


def _thing(tree: Token) -> Item:
    return Item("thing", tree, tree.start, tree.end, (tree,))


def _differences(one: Token, other: Token) -> Iterator[tuple[Token, Token]]:
    """The places where two trees differ, each with what the two have there."""
    alike = one.kind == other.kind and len(one.parts) == len(other.parts)
    if not alike or (one.kind != "thing" and one.value != other.value):
        yield one, other
    else:
        for pair in zip(one.parts, other.parts, strict=True):
            yield from _differences(*pair)


def _replaced(tree: Token, old: list[Token], new: Token) -> Token:
    if any(tree is x for x in old):
        return new
    parts = tuple(_replaced(part, old, new) for part in tree.parts)
    if not isinstance(tree, Item):
        return replace(tree, parts=parts)
    below, above = (tuple(_replaced(x, old, new) for x in xs) for xs in (tree.below, tree.above))
    value = parts[0] if tree.kind == "thing" else tree.value
    return replace(tree, value=value, parts=parts, below=below, above=above)
