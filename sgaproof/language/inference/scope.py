"""Which variables a sum or a least value binds, and where a name is free."""

from sgaproof.language.inference.scripts import Stem, inside, letter, lone, nodes
from sgaproof.language.tokens import Token


def bound_by(below: Token) -> list[Token]:
    """The variables in what stands beneath a sum or a least value."""
    if below.kind == "comparison":
        if below.parts[1].value == ":":
            return [below.parts[0]]
        if {*map(letter, below.parts[::2])} == {"i", "j"}:  # perhaps pairs, as in i != j
            return list(below.parts[::2])
        side = below.parts[2] if len(below.parts) == 5 else below.parts[0]
        points = {letter(x): x for x in nodes(side) if letter(x) in ("x", "y", "w", "u", "z")}
        return (
            [*points.values()]
            if len(points) == 1 and not lone(side)
            else [inside(side, "‖") or side]
        )
    if below.kind in ("listing", "conjunction"):
        found = (x for part in below.parts[::2] for x in bound_by(part))
        return list({letter(x) or id(x): x for x in found}.values())
    return [below] if lone(below) else []


def last_binder(tree: Token) -> Token | None:
    """The binder that a summand ends with."""
    while tree.kind in ("signed", "product", "run") or (
        tree.kind == "thing" and not tree.parts[1:]
    ):
        tree = tree.parts[-1]
    return tree if tree.kind == "summation" else None


def variables(binder: Token) -> set[Stem]:
    return {item.value for x in bound_by(binder.parts[2]) if (item := lone(x))}


def has_free(tree: Token, stems: set[Stem], outside: tuple[int, int] = (0, 0)) -> bool:
    """Whether one of some names is in a tree, outside a span and where nothing binds it."""
    if outside[0] <= tree.start and tree.end <= outside[1]:
        return False
    if tree.kind == "name" and tree.value in stems and not tree.parts:
        return True
    parts = tree.parts
    for at, part in enumerate(parts if tree.kind == "total" else ()):
        binder = last_binder(part)  # any other is taken to reach as far as it can
        if binder and binder.start != outside[0] and variables(binder) & stems:
            parts = parts[: at + 1]
            break
    stems = stems - variables(tree) if tree.kind == "summation" else stems
    return any(has_free(part, stems, outside) for part in parts)
