"""Formulas whose sorts do not fit together: which gives way, and how it may still be read."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from sgaproof.language.inference.counting import placed
from sgaproof.language.inference.entrywise import entrywise
from sgaproof.language.inference.naming import indexed, is_member, keys_in
from sgaproof.language.inference.sorts import ANY, LINEAR, MATRIX, VECTOR, Sorts
from sgaproof.language.inference.symbols import Key
from sgaproof.language.tokens import ReadError, Token

_VOTES = {LINEAR: 0, VECTOR: 3}  # what looks like a number may be meant entry by entry


class Entry(NamedTuple):
    """A formula, or a quantity that is said to be of some `kind`, such as "vector"."""

    text: str
    for_all: frozenset[str] = frozenset()
    kind: str = ""
    defines: bool = False  # whether it gives its left side a value


def defined_by(tree: Token) -> Key | None:
    """The key on the left of an equation."""
    if tree.kind == "attains" or (tree.kind == "comparison" and tree.parts[1].value == "="):
        return left.value if (left := indexed(tree.parts[0])).kind == "use" else None
    return None


class Fitting:
    """Takes formulas into some sorts. Only if they are the `first` may it start afresh."""

    def __init__(self, sorts: Sorts, trees: Mapping[Entry, Token], first: bool) -> None:
        self.sorts, self.trees = sorts, dict(trees)
        self.twins: set[Key] = set()  # letters with two meanings
        self.faults = self.added(list(trees))
        if self.faults and first:
            self.sorts = Sorts()
            self.faults = self.added(order := _by_support(trees))
            # What is defined entry by entry is a vector, however many formulas take its root.
            defined = {x: entrywise(trees[x], self.sorts) for x in self.faults}
            if vectors := {x: tree for x, tree in defined.items() if _is_by_entries(tree)}:
                self.sorts, self.trees = Sorts(), self.trees | vectors
                order.sort(key=lambda x: (x not in vectors, not x.defines))
                self.faults = self.added(order, by_entries=True)
        for entry in list(self.faults):
            for tree, twins in self.other_readings(entry):
                if not self.sorts.add(tree):
                    self.trees[entry], self.twins = tree, self.twins | twins
                    del self.faults[entry]
                    break

    def added(self, entries: list[Entry], by_entries: bool = False) -> dict[Entry, ReadError]:
        faults = {}
        for entry in entries:
            if by_entries:
                self.trees[entry] = entrywise(self.trees[entry], self.sorts)
            if fault := self.sorts.add(self.trees[entry]):
                faults[entry] = fault
        return faults

    def other_readings(self, entry: Entry) -> Iterator[tuple[Token, set[Key]]]:
        """A letter may mean something else here if it is bound, is new, or is x_i as an entry."""
        tree = self.trees[entry]
        own = _by_itself(tree)
        keys = dict.fromkeys(
            key
            for x, bound in placed(tree)
            if x.kind == "use" and not (key := x.value).role
            if key in bound
            or str(key) in entry.for_all
            or (entry.defines and key == defined_by(tree))
            or (key.below and is_member(x.parts[0]) and not key.arguments)
            or (key.arguments and key.stem.letter.isupper())
        )
        clashing = [key for key in keys if not own.get(key, ANY) & self.sorts.mask(key)]
        for chosen in [clashing] if clashing else [[key] for key in keys if key.arguments]:
            twins = {x: x._replace(stem=x.stem._replace(font=f"{x.stem.font}2")) for x in chosen}
            free = {
                x.value for x, bound in placed(tree) if x.kind == "use" and x.value not in bound
            }
            yield _renamed(tree, twins), {y for x in free & {*twins} for y in (x, twins[x])}
        for inner in (True, False):
            yield entrywise(tree, self.sorts, inner), set()


def _is_by_entries(tree: Token) -> bool:
    key = defined_by(tree)
    return bool(key and not key.arguments) and any(x.role == "entrywise" for x in keys_in(tree))


def _by_itself(tree: Token) -> dict[Key, int]:
    """The sorts that one tree allows its keys."""
    (sorts := Sorts()).add(tree)
    return {key: sorts.mask(key) for key in sorts.slots if isinstance(key, Key)}


def _by_support(trees: Mapping[Entry, Token]) -> list[Entry]:
    """Some formulas, with those last that most of the others disagree with."""
    verdicts = {name: _by_itself(tree) for name, tree in trees.items()}
    for verdict in verdicts.values():  # what stands in a norm is as good as a vector
        verdict |= {key: VECTOR for key, mask in verdict.items() if mask == VECTOR | MATRIX}
    votes: dict[Key, Counter[int]] = {}
    for key, mask in (pair for verdict in verdicts.values() for pair in verdict.items()):
        votes.setdefault(key, Counter())[mask] += _VOTES.get(mask & LINEAR, 1)

    def is_outvoted(key: Key, own: int) -> bool:
        return sum(n if mask & own else -n for mask, n in votes[key].items()) < 0

    return sorted(trees, key=lambda name: sum(is_outvoted(*x) for x in verdicts[name].items()))


def _renamed(tree: Token, keys: Mapping[Key, Key]) -> Token:
    value = keys.get(tree.value, tree.value) if tree.kind == "use" else tree.value
    return replace(tree, value=value, parts=tuple(_renamed(part, keys) for part in tree.parts))
