"""Arithmetic on the entries of vectors, as in Adam. Each operation is an unknown function."""

from dataclasses import replace

from sgaproof.language.inference.naming import use
from sgaproof.language.inference.scripts import Stem, leaf, node
from sgaproof.language.inference.sorts import MATRIX, NUMBER, VECTOR, Sorts
from sgaproof.language.inference.symbols import Key
from sgaproof.language.tokens import Token


def entrywise(tree: Token, sorts: Sorts, inner: bool = False) -> Token:
    """A tree in which roots, powers and quotients of what are known to be vectors are such.

    Two vectors side by side are multiplied so too, unless their product is the `inner` one.
    """
    if not tree.parts or tree.kind == "either":
        return tree
    tree = replace(tree, parts=tuple(entrywise(part, sorts, inner) for part in tree.parts))
    parts = tree.parts

    def unknown(name: str, *arguments: Token) -> Token:
        letters = "".join("c" if sorts.sort_of(x) == NUMBER else "v" for x in arguments)
        key = Key(Stem(f"{name}_{letters}"), arguments=len(arguments), role="entrywise")
        return use(key, tree, *arguments)

    match tree.kind, [sorts.sort_of(part) in (VECTOR, VECTOR | MATRIX) for part in parts]:
        case ("root", [_, True]) | ("prefixed", [_, True]):
            return unknown(parts[0].value, parts[1])
        case "call", [_, _, True, _]:
            return unknown(
                parts[0].value, *parts[2].parts[::2] if parts[2].kind == "listing" else parts[2:3]
            )
        case "positive", [True]:
            return unknown("positive", *parts)
        case "power", [True, False]:
            return unknown("power", *parts)
        case "fraction", [_, _, True]:
            return unknown("quotient", *parts[1:])
        case "product", [_, _, True] if parts[1].value == "/":
            return unknown("quotient", *parts[::2])
        case "factors", [*_, True, True]:
            product = node("dot", None, *parts[-2:]) if inner else unknown("times", *parts[-2:])
            return node("factors", None, *parts[:-2], product)
        case "total", [True, _, False] if _is_shifted(*parts):
            signed = node("signed", None, leaf("SIGN", parts[1].value, tree), parts[2])
            return unknown("shifted", parts[0], signed)
    return tree


def _is_shifted(*parts: Token) -> bool:
    """Whether a sum is like sqrt(v) + epsilon. Any other number beside a vector is a slip."""
    return parts[2].kind == "use" and parts[2].value.stem.letter in ("epsilon", "delta")
