"""The symbols of some formulas that are read together, as their use shows them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count

from sgaproof.kernel import signature
from sgaproof.kernel.signature import INT, REAL, Sort
from sgaproof.kernel.terms import Term
from sgaproof.language.inference import customs, usage
from sgaproof.language.inference.conflicts import Entry, Fitting, defined_by
from sgaproof.language.inference.counting import KINDS, Counting, Placed, placed
from sgaproof.language.inference.naming import indexed, is_member, use
from sgaproof.language.inference.operators import ANY_NORM
from sgaproof.language.inference.resolution import resolved
from sgaproof.language.inference.scripts import Stem, node, number
from sgaproof.language.inference.sorts import MATRIX, NUMBER, NUMBERS, SET, VECTOR, Sorts
from sgaproof.language.inference.symbols import Key, Symbol
from sgaproof.language.tokens import ReadError, Token

_SORTS: dict[int, Sort] = {NUMBER: REAL, VECTOR: signature.VECTOR, MATRIX: signature.OPERATOR}
_SORTS |= {SET: (signature.VECTOR, INT), NUMBERS: (REAL, INT)}
_LEAST = ("star", "min", "inf", "opt")
_RESERVED = ("past", "filtration", "trivial")
# The roles whose meaning a setting can state.
_KNOWN = {"sample", "pick", "coin", "operator", "projection", "prox", "subdifferential"}
_KNOWN |= {"bregman", "dual", "domain", "least"}


class Lexicon(Counting):
    """It learns formulas in batches. What one batch has settled, a later one cannot change."""

    def __init__(self, wider: Lexicon | None = None) -> None:
        super().__init__()
        self.wider = wider  # of more formulas, whose names need not mean the same
        self.observed: set[usage.Seen] = set()
        self.trees: dict[Entry, Token | ReadError] = {}
        self.guesses: dict[Entry, list[str]] = {}
        self.sorts = Sorts()
        self.keys: dict[Key, Symbol] = {}
        self.symbols: dict[str, Symbol] = {}
        # The symbols that stand for least values and the like, with their facts.
        self.helpers: dict[object, tuple[Symbol, tuple[Term, ...]]] = wider.helpers if wider else {}
        self.spelled: dict[object, str] = wider.spelled if wider else {}  # so that names agree
        self.taken: set[str] = wider.taken if wider else {*_RESERVED}
        self.powers: set[Key] = set()  # those whose superscript is an exponent
        self.defined: set[Key] = set()
        self.doubtful: set[Key] = set()  # those whose sort is a guess, or that have a twin

    def seen(self, *observation: object) -> bool:
        if observation[0] == "elsewhere":
            return self.wider is not None and observation[1:] in self.wider.observed
        return observation in self.observed

    def learn(self, entries: Iterable[Entry], observed: Iterable[usage.Seen] = ()) -> None:
        new = [entry for entry in dict.fromkeys(entries) if entry not in self.trees]
        if not new and self.keys:
            return
        seen = set(observed).union(*(usage.seen_in(entry.text) for entry in new))
        self.observed = usage.with_consequences(self.observed | seen)
        self.trees |= {entry: self.resolved(entry) for entry in new}
        trees = {e: tree for e in new if isinstance(tree := self.trees[e], Token)}
        fitting = Fitting(self.sorts, trees, first=not self.keys)
        self.sorts, self.doubtful = fitting.sorts, self.doubtful | fitting.twins
        self.trees |= fitting.faults
        trees = {e: tree for e, tree in fitting.trees.items() if e not in fitting.faults}
        self.defined |= {
            key for e, tree in trees.items() if e.defines and (key := defined_by(tree))
        }
        uses = {entry: list(_uses(tree)) for entry, tree in trees.items()}
        used = dict.fromkeys(indexed(x).value for found in uses.values() for x in found)
        keys = [key for key in used if key not in self.keys]
        self.doubtful |= customs.settle(self.sorts, keys, {x: self.usual_sort(x) for x in keys})
        self.powers |= set(filter(self._is_a_power, keys))
        for entry in (e for e, found in uses.items() if any(x.kind == "either" for x in found)):
            trees[entry] = self._chosen(trees[entry])
        self.trees |= trees
        self._declare_all(trees)

    def tree(self, entry: Entry) -> Token:
        self.learn([entry])
        if isinstance(tree := self.trees[entry], ReadError):
            raise ReadError(tree.message, tree.at, tree.error)
        return tree

    def resolved(self, entry: Entry) -> Token | ReadError:
        tree, self.guesses[entry] = resolved(entry.text, self.seen, entry.for_all)
        return node("typed", entry.kind, tree) if entry.kind and isinstance(tree, Token) else tree

    def keys_of(self, entry: Entry) -> set[Key]:
        return {x.value for x in _uses(self.tree(entry))}

    def usual_sort(self, key: Key) -> int:
        """The sort that a key has elsewhere, or 0."""
        wider = self.wider
        return (
            wider.sorts.mask(key)
            if wider and key in wider.keys and key not in wider.doubtful
            else 0
        )

    def random(self, trees: Mapping[Entry, Token], new: Mapping[Key, Sequence[str]]) -> set[Key]:
        """Which of some new keys, each with the kinds of its indices, are random."""
        return set()

    def _is_a_power(self, key: Key) -> bool:
        """Whether a superscript is an exponent: the name is a number, and also comes without it."""
        if key.above != 1 or key.arguments or self.sorts.mask(key) != NUMBER:
            return False
        if key in self.defined or self.seen("iterated", key.stem):
            return False
        if (plain := key._replace(above=0)) in self.sorts.slots:
            return self.sorts.mask(plain) == NUMBER
        return key.stem == Stem("e") or (self.wider is not None and key in self.wider.powers)

    def _chosen(self, tree: Token) -> Token:
        """A tree in which each superscript is either an index or an exponent."""
        if tree.kind == "either":
            tree = tree.parts[tree.parts[0].value in self.powers]
            base = tree.parts[0]
            if tree.kind == "power" and base.value not in self.sorts.slots:
                if base.value == Key(Stem("e")):
                    base = replace(base, kind="CONSTANT", value="e")
                self.sorts.add(tree := replace(tree, parts=(base, tree.parts[1])))
        if not tree.parts:
            return tree
        parts = tuple(map(self._chosen, tree.parts))
        same = all(x is y for x, y in zip(parts, tree.parts, strict=True))
        return tree if same else Token(tree.kind, tree.value, tree.start, tree.end, parts)

    def _declare_all(self, trees: Mapping[Entry, Token]) -> None:
        everything = [part for tree in trees.values() for part in placed(tree)]
        if not self.keys:
            self._choose_time(everything)
            self.find_first(everything)
        everything += [x for tree in self._usual_ranges(everything) for x in placed(tree)]
        uses: dict[Key, list[Token]] = {self.time: []}
        for part in (part for part, _ in everything if part.kind == "use"):
            uses.setdefault(part.value, []).append(part)
            if part.value.of and part.value.role != "sample":
                uses.setdefault(part.value.of, [])
        uses = {key: found for key, found in uses.items() if key not in self.keys}
        self.find_integers(everything, {key for key in uses if self.sorts.mask(key) & NUMBER})
        if self.wider:  # a horizon is one wherever it is named
            horizons = (
                x for x in uses if x in self.wider.integers and str(x) in ("K", "T", "N", "n")
            )
            self.integers |= {x for x in horizons if self.sorts.mask(x) == NUMBER}
        kinds = {key: self.kinds(key, found) for key, found in uses.items()}
        random = self.random(trees, kinds)

        def precedence(key: Key) -> tuple[object, ...]:
            """Of those with one stem, an iterate keeps the name, and else one with no index."""
            is_iterate = "time" in kinds[key] and key.stem.letter in usage.POINTS
            return key != self.time, bool(key.role), not is_iterate, key.indices, -len(uses[key])

        for key in sorted(uses, key=precedence):
            self._declare(key, kinds[key], key in random)
        for key in uses:
            self._relate(key)

    def _choose_time(self, everything: Sequence[Placed]) -> None:
        """Where nothing has an index, the time is as elsewhere, unless its letter is taken."""
        if not self.find_time(everything) and self.wider and str(self.wider.time) in "ktn":
            if self.wider.time in self.sorts.slots and str(self.wider.time) == "t":
                self.doubtful.add(self.wider.time)  # as a real number, it is the more general
            else:
                self.time = self.wider.time
        if not self.sorts.mask(self.time) & NUMBER:
            self.time = Key(Stem("time"))

    def _usual_ranges(self, everything: Sequence[Placed]) -> Iterator[Token]:
        """A sum over i with no ends is over the members 1 to n that the paper has elsewhere."""
        binders = [x for x, _ in everything if x.kind == "binder"]
        ranged = {x.parts[0].value for x in binders if len(x.parts) == 4} | self.ranges.keys()
        for name in (x.parts[0] for x in binders if len(x.parts) == 2):
            sizes = self.wider.sizes(name.value) if self.wider and name.value not in ranged else []
            if len(sizes) == 1 and is_member(name) and self.sorts.mask(sizes[0]) & NUMBER:
                yield node("between", None, name, number(1, name), use(sizes[0], name))

    def _declare(self, key: Key, kinds: Sequence[str], random: bool) -> None:
        def sort_of(name: object) -> Sort:
            return _SORTS[(mask := self.sorts.mask(name)) & -mask]

        sort = INT if key in self.integers else sort_of(key)
        for place in reversed(range(key.indices + key.arguments)):
            sort = (INT if place < len(kinds) else sort_of((key, place)), sort)
        order = tuple(sorted(range(len(kinds)), key=lambda at: KINDS.index(kinds[at])))
        name, indices = self.new_name(key, kinds), tuple(kinds[at] for at in order)
        symbol = Symbol(name, key.latex, sort, random, indices, key.role, order=order)
        self.keys[key] = self.symbols[name] = replace(
            symbol, opaque=self._is_opaque(key, len(kinds))
        )

    def _is_opaque(self, key: Key, counted: int) -> bool:
        mask = self.sorts.mask
        fewer = (key._replace(below=n, above=m) for n in range(key.below) for m in (0, key.above))
        is_entry = mask(key) == NUMBER and any(mask(x) in (VECTOR, MATRIX) for x in fewer)
        # These may be Euler's number, pi, a positive part or a mean.
        has_a_meaning = key in (Key(Stem("e")), Key(Stem("pi"))) or "^plus" in key.stem.labels
        has_a_meaning |= key.stem == Stem("E") and not self.seen("mean", "other")
        is_a_pair = self.seen("pair", key.stem.letter) and not {"_first", "_second"} & {
            *key.stem.labels
        }
        if key in self.doubtful or is_a_pair:  # nothing ties a whole pair to its halves
            return True
        if key in self.defined or key.role in _KNOWN or self.seen("function", key.stem):
            return False
        if key.arguments and self.seen("described", key.stem):
            return False
        if key == ANY_NORM:  # unless the paper says so, it may be Euclidean after all
            return not self.seen("any norm")
        may_be_a_power = key.above > 0 and key._replace(above=0) in self.sorts.slots
        is_unknown_set = mask(key) in (SET, NUMBERS) and not self.seen("set", key.stem)
        unknown = key.indices + key.arguments > counted or bool(key.role)
        unknown = unknown or (may_be_a_power and mask(key) != VECTOR)
        return bool(
            unknown or is_entry or (has_a_meaning and mask(key) == NUMBER) or is_unknown_set
        )

    def new_name(self, key: Key, kinds: Sequence[str] = (), meaning: object = None) -> str:
        """A name that is not taken: f, then f_i, and x_ beside a sequence x."""
        if (key, meaning) not in self.spelled:
            letters = {"time": self.time.stem.letter, "loop": "s", "member": "i"}
            marks = [
                key.stem.font,
                "_".join(map(letters.__getitem__, kinds)),
                "of"[: 2 * key.arguments],
            ]
            suffixes = chain(filter(None, marks), [""] * (meaning is None), count(2))
            names = chain([str(key)] * (key.role != "pick"), (f"{key}_{x}" for x in suffixes))
            self.spelled[key, meaning] = next(name for name in names if name not in self.taken)
            self.taken.add(self.spelled[key, meaning])
        return self.spelled[key, meaning]

    def _relate(self, key: Key) -> None:
        """Give a symbol the names that its role refers to."""
        symbol, (letter, font, labels), of = self.keys[key], key.stem, key.of
        if not key.role and labels and labels[-1][1:] in _LEAST and not key.arguments:
            of = key._replace(stem=Stem(letter, font, labels[:-1]), arguments=1)
            if of in self.keys and self.sorts.mask(of) == self.sorts.mask(key) == NUMBER:
                symbol = replace(symbol, role="least")
        elif key.role == "sample" and of is not None:
            of = of._replace(arguments=key.arguments)
        names = [self.keys[of].name if of in self.keys else str(of)] if of and symbol.role else []
        names += [str(key.drawn)] * bool(key.drawn) + [letter] * (key.role == "pick")
        self.keys[key] = self.symbols[symbol.name] = replace(symbol, of=tuple(names))


def _uses(tree: Token) -> Iterator[Token]:
    """The names in a tree. Of one with two readings, nothing in the second counts."""
    waiting = [tree]
    while waiting:
        if (part := waiting.pop()).kind in ("use", "either"):
            yield part
        waiting += reversed(indexed(part).parts)
