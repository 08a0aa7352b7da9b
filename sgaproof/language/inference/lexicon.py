"""The symbols of some formulas that are read together, as their use shows them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sgaproof.kernel import signature
from sgaproof.kernel.signature import INT, REAL, Sort
from sgaproof.kernel.terms import Term
from sgaproof.language.inference import sorts, usage
from sgaproof.language.inference.resolution import resolved
from sgaproof.language.inference.scripts import Stem, node, nodes
from sgaproof.language.inference.sorts import MATRIX, NUMBER, NUMBERS, SET, VECTOR, Sorts
from sgaproof.language.inference.symbols import Key, Symbol
from sgaproof.language.names import LETTER_NAMES
from sgaproof.language.tokens import ReadError, Token

_SORTS: dict[int, Sort] = {NUMBER: REAL, VECTOR: signature.VECTOR, MATRIX: signature.OPERATOR}
_SORTS |= {SET: (signature.VECTOR, INT), NUMBERS: (REAL, INT)}
_MEMBERS = frozenset({*"ijlmb", "ell"})
_LEAST = ("star", "min", "inf", "opt")
_WHOLE = {"total", "factors", "group", "signed", "power", "either", "product"}
RESERVED = ("past", "filtration", "trivial")


class Entry(NamedTuple):
    """A formula, or a quantity that is said to be of some `kind`, such as "vector"."""

    text: str
    for_all: frozenset[str] = frozenset()
    kind: str = ""
    defines: bool = False  # whether its left side is given a value by it


class Lexicon:
    """It learns formulas in batches. What one batch has settled, a later one cannot change."""

    def __init__(self, wider: Lexicon | None = None) -> None:
        self.wider = wider  # more formulas, whose names need not mean the same
        self.observed: set[usage.Seen] = set()
        self.trees: dict[Entry, Token | ReadError] = {}
        self.sorts = Sorts()
        self.keys: dict[Key, Symbol] = {}
        self.symbols: dict[str, Symbol] = {}
        self.powers: set[Key] = set()  # those whose superscript is an exponent
        self.defined: set[Key] = set()
        self.guessed: set[Key] = set()
        self.integers: set[Key] = set()
        self.ranges: dict[Key, dict[str, Sequence[Token]]] = {}  # of the letters that sums bind
        self.helpers: dict[object, tuple[Symbol, tuple[Term, ...]]] = {}
        self.time = Key(Stem("k"))
        self.first: int | None = None

    def seen(self, *observation: object) -> bool:
        if observation[0] == "elsewhere":
            return self.wider is not None and self.wider.seen(*observation[1:])
        return observation in self.observed

    def learn(self, entries: Iterable[Entry], observed: Iterable[usage.Seen] = ()) -> None:
        new = [entry for entry in dict.fromkeys(entries) if entry not in self.trees]
        if not new and self.keys:
            return
        seen = self.observed.union(observed, *(usage.seen_in(entry.text) for entry in new))
        self.observed = usage.with_consequences(seen)
        self.trees |= {entry: self._resolved(entry) for entry in new}
        trees = self._constrain({e: t for e in new if isinstance(t := self.trees[e], Token)})
        for entry, tree in trees.items():
            if entry.defines and (key := defined_by(tree)):
                self.defined.add(key)
        self._settle({x.value: None for tree in trees.values() for x in _uses(tree)})
        for entry, tree in trees.items():
            trees[entry] = self.trees[entry] = self._chosen(tree)
        self._name(trees)

    def tree(self, entry: Entry) -> Token:
        self.learn([entry])
        if isinstance(tree := self.trees[entry], ReadError):
            raise ReadError(tree.message, tree.at, tree.error)
        return tree

    def _resolved(self, entry: Entry) -> Token | ReadError:
        try:
            tree = resolved(entry.text, self.seen, entry.for_all)
        except ReadError as fault:
            return fault.with_traceback(None)
        return node("typed", entry.kind, tree) if entry.kind else tree

    def _constrain(self, trees: dict[Entry, Token]) -> dict[Entry, Token]:
        """The trees that fit together. Of two that conflict, the one with less support is left."""
        faults = {entry: fault for entry, tree in trees.items() if (fault := self.sorts.add(tree))}
        if faults and not self.keys:
            self.sorts = Sorts()
            ordered = ((entry, self.sorts.add(trees[entry])) for entry in _by_support(trees))
            faults = {entry: fault for entry, fault in ordered if fault}
        self.trees |= faults
        return {entry: tree for entry, tree in trees.items() if entry not in faults}

    def _settle(self, used: dict[Key, None]) -> None:
        """Give a sort to what use leaves open: by custom, or else the more general one."""
        solver, hints = self.sorts, self.sorts.hints
        keys = [key for key in used if key not in self.keys]

        def hinted(place: str, mask: int) -> None:
            for unknown in (x for where, x in hints if where == place):
                solver.prefer(unknown, mask)

        def customary(mask: int, chosen: Iterable[Key]) -> set[Key]:
            return {key for key in chosen if solver.prefer(solver.slot(key), mask)}

        bold = [key for key in keys if "bold" in key.stem.font]
        hinted("index", NUMBER)
        customary(MATRIX, (key for key in bold if key.stem.letter[0].isupper()))
        customary(VECTOR, bold)
        customary(NUMBER, (key for key in keys if key.role == "partial" or key.role == "entry"))
        hinted("norm", VECTOR)
        for key in keys if self.wider else ():
            if self.wider and key in self.wider.keys and key not in self.wider.guessed:
                solver.prefer(solver.slot(key), self.wider.sorts.mask(key))
        hinted("size", NUMBER)
        customary(
            VECTOR,
            (key for key in keys if key.stem.letter in usage.POINTS - {"g"} and not key.arguments),
        )
        customary(NUMBER, filter(_is_customary_number, keys))
        hinted("turned", VECTOR)
        customary(VECTOR, (key for key in keys if key.stem.letter == "g" and not key.arguments))
        acts = {
            x
            for (where, x), (_, on) in zip(hints, hints[1:], strict=False)
            if where == "acts" and solver.masks[on] & VECTOR
        }
        capitals = [
            key for key in keys if key.stem.letter[0].isupper() and solver.slot(key) in acts
        ]
        self.guessed |= customary(
            MATRIX, (key for key in capitals if not solver.mask(key) & VECTOR)
        )
        for key in keys:
            if key.arguments == 1:
                solver.prefer(solver.slot((key, key.indices)), VECTOR)
        for mask in (NUMBER, VECTOR, MATRIX, SET):
            self.guessed |= (
                customary(mask, keys) if mask != NUMBER else customary(mask, keys) - set(keys)
            )
        for unknown in list(solver.slots.values()):
            solver.prefer(unknown, NUMBER) or solver.prefer(unknown, VECTOR)
        solver.hints = []
        self.powers |= set(filter(self._is_a_power, keys))

    def _is_a_power(self, key: Key) -> bool:
        """Whether a superscript is an exponent: the name is a number, and also comes without it."""
        if key.above != 1 or key.arguments or self.sorts.mask(key) != NUMBER or key in self.defined:
            return False
        plain = key._replace(above=0)
        if key.stem == Stem("e") and plain not in self.sorts.slots:
            return not self.seen("iterated", key.stem)
        if plain not in self.sorts.slots and self.wider is not None:
            return key in self.wider.powers
        return (
            plain in self.sorts.slots
            and self.sorts.mask(plain) == NUMBER
            and (
                self.seen("alone", key.stem, key.below)
                or any(x == plain for x in self.defined)
                or not self.seen("iterated", key.stem)
            )
        )

    def _chosen(self, tree: Token) -> Token:
        """A tree in which each superscript is either an index or an exponent."""
        if tree.kind == "either":
            iterate, power = tree.parts
            if iterate.value not in self.powers:
                return self._chosen(iterate)
            base, exponent = power.parts
            if base.value.stem == Stem("e") and base.value not in self.sorts.slots:
                base = replace(base, kind="CONSTANT", value="e")
            else:
                self.sorts.narrow(self.sorts.slot(base.value), NUMBER)
                for place in range(len(base.parts)):
                    self.sorts.narrow(self.sorts.slot((base.value, place)), NUMBER)
            tree = replace(power, parts=(base, exponent))
        parts = tuple(map(self._chosen, tree.parts))
        same = all(x is y for x, y in zip(parts, tree.parts, strict=True))
        return tree if same else Token(tree.kind, tree.value, tree.start, tree.end, parts)

    def _name(self, trees: dict[Entry, Token]) -> None:
        """Make the symbols of the keys that are new."""
        everything = [part for tree in trees.values() for part in nodes(tree)]
        uses: dict[Key, list[Token]] = {}
        for part in everything:
            if part.kind == "use" and part.value not in self.keys:
                uses.setdefault(part.value, []).append(part)
        if not self.keys:
            self._find_time(everything)
        self._find_integers(everything, uses)
        for key in [self.time, *(key.of for key in list(uses) if key.of and key.role != "sample")]:
            uses.setdefault(key, []) if key not in self.keys else None
        random = self.random(trees, set(uses))
        order = sorted(uses, key=lambda key: (key != self.time, *self._precedence(key, uses[key])))
        for key in order:
            self._declare(key, uses[key], key in random)
        for key in order:
            self._relate(key)

    def random(self, trees: dict[Entry, Token], new: set[Key]) -> set[Key]:
        """The new keys that are random."""
        return set()

    def _find_time(self, everything: list[Token]) -> None:
        """The time is the letter that is most often advanced by a step, or else an index."""
        votes, starts = Counter[Key](), []
        for part in everything:
            if part.kind == "binder" and part.value == "sum":
                votes[part.parts[0].value] -= 1
            for index in part.parts[: part.value.indices] if part.kind == "use" else ():
                head = index.parts[0] if index.kind == "total" else index
                if head.kind == "use" and not head.parts and head.value.stem.letter not in "KTN":
                    letter = head.value.stem.letter
                    stepped = head is not index and index.parts[-1].kind == "NUMBER"
                    votes[head.value] += 100 if stepped else 2 * (letter in "ktn")
        best = max(votes, key=lambda key: votes[key], default=None)
        if best is not None and votes[best] > 0:
            self.time = best
        elif (
            self.wider is not None
            and self.sorts.mask(self.wider.time) & NUMBER
            and not self.seen("real", self.wider.time.stem.letter)
        ):
            self.time = self.wider.time if self.wider.time.stem.letter in "ktn" else self.time
        points = {
            x.value
            for part in everything
            if part.kind == "use" and part.value.arguments
            for x in part.parts
            if x.kind == "use"
        }
        for part in everything:
            if part.kind == "use" and part.value.indices == 1 and part.parts[0].kind == "NUMBER":
                starts += [int(part.parts[0].value)] * (
                    part.value in points and "_half" not in part.value.stem.labels
                )
        sums = (x for x in everything if x.kind == "binder" and x.parts[0].value == self.time)
        starts = [x for x in starts if x < 2] or [
            int(x.parts[2].value) for x in sums if x.parts[3:] and x.parts[2].kind == "NUMBER"
        ]
        self.first = min(min(starts), 1) if starts else None

    def _find_integers(self, everything: list[Token], uses: dict[Key, list[Token]]) -> None:
        wholes: list[Token] = []
        for part in everything:
            if part.kind == "use":
                numeric = (
                    n
                    for n in range(part.value.indices)
                    if self.sorts.mask((part.value, n)) == NUMBER
                )
                wholes += [part.parts[n] for n in numeric if _is_whole(part.parts[n])]
                wholes += [part] * (part.value.role in ("pick", "size"))
            elif part.kind == "binder" and part.value != "int":
                variable, _, *ends = part.parts
                if ends[1:] or part.value in ("sum", "prod"):
                    wholes += [variable, *ends]
                if ends[1:] and ends[0].kind != "first":
                    self.ranges.setdefault(variable.value, {})[repr([*map(_shape, ends)])] = ends
            elif part.kind in ("between", "field", "over", "after") or part.value == "integer":
                wholes += part.parts
                if (
                    part.kind == "between"
                    and part.parts[0].kind == "use"
                    and part.parts[0].value.stem.letter in _MEMBERS
                ):
                    self.ranges.setdefault(part.parts[0].value, {})[
                        repr([*map(_shape, part.parts[1:])])
                    ] = part.parts[1:]
            elif part.kind == "limit":
                wholes.append(part.parts[0])
            elif part.kind == "power" or (part.kind == "transposed" and Key(Stem("T")) in uses):
                wholes += [x for x in _leaves(part.parts[1]) if str(x.value) in tuple("kKTNn")]
        found = {x.value for whole in wholes for x in _leaves(whole)}
        self.integers |= {key for key in found if key not in self.keys} | {self.time}

    def _precedence(self, key: Key, uses: list[Token]) -> tuple[object, ...]:
        """Of those with one stem, a function keeps the plain name, and else a sequence in time."""
        timed = "time" in self._indices(key, uses) and key.role != "pick"
        return (
            bool(key.role),
            not key.arguments,
            timed == bool(key.arguments),
            key.indices,
            key.stem.font,
        )

    def _indices(self, key: Key, uses: list[Token]) -> list[str]:
        """What each index of a key counts, and each argument that is an integer."""
        kinds = []
        for place in range(key.indices + key.arguments):
            trees = [use.parts[place] for use in uses]
            letters = {x.value for tree in trees for x in _leaves(tree)}
            whole = all(map(_is_whole, trees)) and letters <= self.integers
            if not (
                whole
                and (letters or place < key.indices)
                and self.sorts.mask((key, place)) & NUMBER
            ):
                break
            now = any(tree.kind == "now" for tree in trees) or self.time in letters
            members = any(x.stem.letter in _MEMBERS for x in letters) or not uses
            kinds.append("time" if now else "member" if members else "loop")
        if "time" not in kinds and "loop" in kinds:
            kinds[kinds.index("loop")] = "time"
        return ["loop" if x == "time" and "time" in kinds[:at] else x for at, x in enumerate(kinds)]

    def _declare(self, key: Key, uses: list[Token], random: bool) -> None:
        kinds, mask = self._indices(key, uses), self.sorts.mask(key)
        sort = INT if key in self.integers and mask & NUMBER else _SORTS[mask & -mask]
        for place in reversed(range(key.indices + key.arguments)):
            mask = self.sorts.mask((key, place))
            sort = (INT if place < len(kinds) else _SORTS[mask & -mask], sort)
        order = sorted(
            range(len(kinds)), key=lambda at: ("time", "loop", "member").index(kinds[at])
        )
        said = (
            self.seen("function", key.stem)
            or key in self.defined
            or key.role
            in (
                "sample",
                "projection",
                "prox",
                "subdifferential",
                "bregman",
                "dual",
                "operator",
                "pick",
                "domain",
                "coin",
            )
        )
        part = (
            key.indices > 0
            and self.sorts.mask(key) == NUMBER
            and any(
                self.sorts.mask(key._replace(below=n, above=m)) in (VECTOR, MATRIX)
                for n in range(key.below)
                for m in (0, key.above)
            )
        )
        unknown = key.arguments > 0 or key.role or (key.above and self.sorts.mask(key) != VECTOR)
        opaque = part or key in self.guessed or bool(unknown and not said)
        name = self.new_name(key, kinds)
        indices = tuple(kinds[at] for at in order)
        self.keys[key] = self.symbols[name] = Symbol(
            name, key.latex, sort, random, indices, key.role, (), opaque, tuple(order)
        )

    def new_name(self, key: Key, kinds: Sequence[str] = ()) -> str:
        name = str(key)
        letters = [self.time.stem.letter if kind == "time" else "i" for kind in kinds]
        marks = [key.stem.font, "_".join(letters), "of" * bool(key.arguments), ""]
        names = [name] * (key.role != "pick") + [
            f"{name}_{mark}" for mark in marks if mark or not key.indices
        ]
        names += [f"{name}_{n}" for n in range(2, len(self.symbols) + 3)]
        return next(x for x in names if x not in self.symbols and x not in RESERVED)

    def _relate(self, key: Key) -> None:
        """Give a symbol the names that its role refers to."""
        symbol, stem, of = self.keys[key], key.stem, key.of
        if not key.role and stem.labels and stem.labels[-1][1:] in _LEAST and not key.arguments:
            of = key._replace(stem=stem._replace(labels=stem.labels[:-1]), arguments=1)
            if of in self.keys and self.sorts.mask(of) == self.sorts.mask(key) == NUMBER:
                symbol = replace(symbol, role="least")
        elif key.role == "sample" and of is not None:
            of = of._replace(arguments=key.arguments)
        names = [self.keys[of].name if of in self.keys else str(of)] if of and symbol.role else []
        names += [str(key.drawn)] * bool(key.drawn) + [stem.letter] * (key.role == "pick")
        self.keys[key] = self.symbols[symbol.name] = replace(symbol, of=tuple(names))


def defined_by(tree: Token) -> Key | None:
    """The key on the left of an equation."""
    is_equation = tree.kind == "attains" or (
        tree.kind == "comparison" and tree.parts[1].value == "="
    )
    left = tree.parts[0] if is_equation else tree
    left = left.parts[0] if left.kind == "either" else left
    return left.value if is_equation and left.kind == "use" else None


def _uses(tree: Token) -> Iterator[Token]:
    """The uses in a tree, with each superscript taken for an index."""
    if tree.kind == "use":
        yield tree
    for part in tree.parts[:1] if tree.kind == "either" else tree.parts:
        yield from _uses(part)


def _leaves(tree: Token) -> list[Token]:
    """The uses that an integer is made of."""
    if tree.kind == "use":
        return [tree]
    whole = tree.kind in _WHOLE and all(x.value not in ("/", "⌊", "⌈") for x in tree.parts)
    return [x for part in tree.parts for x in _leaves(part)] if whole else []


def _is_whole(tree: Token) -> bool:
    if tree.kind == "use":
        return tree.value.stem.letter in usage.COUNTERS or tree.value.role in ("pick", "size")
    if tree.kind == "NUMBER":
        return bool(tree.value.denominator == 1)
    if not tree.parts or tree.parts[0].value in ("⌊", "⌈"):
        return tree.value not in ("/", "blank")
    return tree.kind in _WHOLE and all(map(_is_whole, tree.parts))


def _shape(tree: Token) -> object:
    return tree.kind, tree.value, [*map(_shape, tree.parts)]


def _is_customary_number(key: Key) -> bool:
    letter = key.stem.letter
    greek = letter in LETTER_NAMES and letter.islower() and letter not in usage.DRAWS
    return greek or letter in usage.INDICES or letter in ("L", "f")


def _by_support(trees: dict[Entry, Token]) -> list[Entry]:
    """The entries, with those last that most others disagree with."""
    verdicts, votes = {}, Counter[tuple[object, int]]()
    for entry, tree in trees.items():
        (alone := Sorts()).add(tree)
        verdicts[entry] = {x: alone.mask(x) for x in alone.slots if isinstance(x, Key)}
        votes.update(verdicts[entry].items())
    masks: dict[object, list[int]] = {}
    for key, mask in votes:
        masks.setdefault(key, []).append(mask)

    def outvoted(key: object, own: int) -> bool:
        counts = [
            sum(
                votes[key, x]
                for x in masks[key]
                if bool(x & own) == fits and x & sorts.LINEAR != sorts.LINEAR
            )
            for fits in (True, False)
        ]
        return counts[0] < counts[1]

    return sorted(trees, key=lambda entry: sum(outvoted(*x) for x in verdicts[entry].items()))
