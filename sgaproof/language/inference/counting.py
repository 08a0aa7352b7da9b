"""The integers of some formulas: which is the time, where it starts, and what else counts."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from sgaproof.language.inference import usage
from sgaproof.language.inference.scripts import Stem, shape
from sgaproof.language.inference.symbols import Key
from sgaproof.language.inference.usage import MEMBERS
from sgaproof.language.tokens import Token

KINDS = ("time", "loop", "member")  # of indices, in the order in which a symbol takes them
_STEPS = frozenset(filter(str.islower, usage.COUNTERS)) - {"d", "p", "q", "h", "tau"}
_WHOLE = {"total", "factors", "group", "signed", "power", "product"}
Placed = tuple[Token, frozenset[Key]]  # a node, and the variables that are bound around it


def placed(tree: Token, bound: frozenset[Key] = frozenset()) -> Iterator[Placed]:
    waiting = [(tree, bound)]
    while waiting:
        yield (first := waiting.pop())
        part, bound = first
        inner = bound | {part.parts[0].value} if part.kind == "binder" else bound
        ends = 2 if len(part.parts) == 4 else len(part.parts)
        waiting += reversed([(x, inner if at < ends else bound) for at, x in enumerate(part.parts)])


def leaves(tree: Token) -> list[Key]:
    """The keys that an integer is made of."""
    if tree.kind == "use":
        return [tree.value]
    whole = tree.kind in _WHOLE and all(x.value not in ("/", "⌊", "⌈") for x in tree.parts)
    return [key for part in tree.parts for key in leaves(part)] if whole else []


def is_whole(tree: Token, counters: Collection[Key] = ()) -> bool:
    if tree.kind == "use":
        key = tree.value
        return key.stem.letter in usage.COUNTERS or key.role == "pick" or key in counters
    if tree.kind == "NUMBER":
        return bool(tree.value.denominator == 1)
    if not tree.parts or tree.parts[0].value in ("⌊", "⌈"):
        return tree.value not in ("/", "blank")
    return tree.kind in _WHOLE and all(is_whole(part, counters) for part in tree.parts)


def counts(binder: Token) -> bool:
    """Whether the variable of a binder is an integer, whatever its letter is elsewhere."""
    ranged = len(binder.parts) == 4 or binder.value in ("sum", "prod")
    return binder.value != "int" and (ranged or str(binder.parts[0].value) in ("i", "j", "k"))


def _epochs(everything: Sequence[Placed]) -> set[Key]:
    """The letters that count an outer loop, as s does in `x_0 = z_s`."""
    found = set[Key]()
    for part in (x for x, _ in everything if x.kind == "comparison" and x.parts[1].value == "="):
        start, value = part.parts[0], part.parts[-1]
        if start.kind == value.kind == "use" and any(x.kind == "NUMBER" for x in start.parts):
            found.update(*map(leaves, value.parts[: value.value.indices]))
    return found


class Counting:
    def __init__(self) -> None:
        self.time = Key(Stem("k"))
        self.first: int | None = None
        self.integers: set[Key] = set()
        self.counters: set[Key] = set()  # these, and those that are integers where they are bound
        self.timed: set[Key] = set()  # letters that advance by steps, or stand where the time does
        self.ranges: dict[Key, dict[object, Sequence[Token]]] = {}  # the ends that a letter has

    def find_time(self, everything: Sequence[Placed]) -> bool:
        """The time is the letter that is most often advanced by a step, in an inner loop if any."""
        votes = Counter[Key]()
        for part, bound in everything:
            for place, index in enumerate(part.parts if part.kind in ("use", "field") else ()):
                head = index.parts[0] if index.kind == "total" else index
                key = head.value
                if head.kind != "use" or head.parts or key.stem.letter not in _STEPS:
                    continue
                stepped = head is not index and index.parts[-1].kind == "NUMBER"
                usual, free = str(key) in ("k", "t", "n"), key not in bound
                if part.kind == "use" and place >= part.value.indices and str(key) != "k":
                    usual = False  # the t of V(t) may be real
                others = {str(x) for other in part.parts for x in leaves(other) if x != key}
                inner = (
                    part.kind == "use"
                    and part.value.indices > 1
                    and not others.isdisjoint(_STEPS - MEMBERS)
                )
                weight = 10_000 if inner else 1000 if len(part.parts) == 1 else 100
                self.timed |= {key} if stepped else set()
                votes[key] += (stepped or usual) * (
                    1 + usual + 2 * free + weight * (stepped and free)
                )
        if self.timed - (outer := _epochs(everything)):
            votes = Counter({key: n for key, n in votes.items() if key not in outer})
        self.time = max(+votes, key=votes.__getitem__, default=self.time)
        places: dict[tuple[Key, int], set[Key]] = {}
        for part in (part for part, _ in everything if part.kind == "use"):
            for place, index in enumerate(part.parts):
                places.setdefault((part.value, place), set()).update(leaves(index))
        self.timed.update(*(letters for letters in places.values() if self.time in letters))
        return bool(+votes)

    def find_first(self, everything: Sequence[Placed]) -> None:
        """The time starts with the first iterate that is named, or else with the sums over it."""
        uses = [x for x, _ in everything if x.kind == "use"]
        points = {y.value for x in uses if x.value.arguments for y in x.parts if y.kind == "use"}
        points = {x for x in points if x.indices == 1 and "_half" not in x.stem.labels}
        binders = (x for x, _ in everything if x.kind == "binder" and len(x.parts) == 4)
        for firsts in (
            [x.parts[0] for x in uses if x.value in points],
            [x.parts[2] for x in binders if x.parts[0].value == self.time],
        ):
            if starts := [int(x.value) for x in firsts if x.kind == "NUMBER" and x.value in (0, 1)]:
                self.first = min(starts)
                return

    def find_integers(self, everything: Sequence[Placed], new: set[Key]) -> None:
        """Taking a real number for an integer could prove what is false, so each needs a reason."""
        found, free = {self.time}, set[Key]()
        for part, bound in everything:
            found |= {key for whole in self._wholes(part) for key in leaves(whole)} - bound
            if part.kind == "use" and part.value not in bound:
                free.add(part.value)
            elif part.kind == "binder" and counts(part):
                self.counters.add(part.parts[0].value)
        found |= {key for key in self.counters if key not in free or str(key) in usage.INDICES}
        self.integers |= found & new
        self.counters |= self.integers

    def _wholes(self, part: Token) -> Sequence[Token]:
        """The parts of a node that are integers."""
        if part.kind == "use":
            indices = [x for x in part.parts[: part.value.indices] if is_whole(x)]
            return [*indices, part] if part.value.role == "pick" else indices
        if part.kind == "between" or (part.kind == "binder" and len(part.parts) == 4):
            variable, *_, first, last = part.parts
            if part.value == "int":
                return ()
            ranged = part.kind == "binder" or str(variable.value) in MEMBERS
            if ranged and first.kind != "first":
                self.ranges.setdefault(variable.value, {})[shape(first), shape(last)] = first, last
            return part.parts[-2:] if part.kind == "binder" else part.parts
        if part.kind in ("field", "over", "after", "limit") or part.value == "integer":
            return part.parts[:1]
        if part.kind == "call" and part.parts[0].value == "mod":
            return list(filter(is_whole, part.parts[2].parts[::2]))
        if part.kind == "power":
            usual = (x for x, _ in placed(part.parts[1]) if x.kind == "use")
            return [x for x in usual if str(x.value) in ("k", "n", "K", "N", "T")]
        return ()

    def sizes(self, key: Key) -> list[Key]:
        """Each n such that a letter runs from 1 to n, where that is no horizon."""
        ends = (last for first, last in self.ranges.get(key, {}).values() if first.value == 1)
        names = (last.value for last in ends if last.kind == "use" and not last.parts)
        horizons = ("k", "t", "T") if str(key) == "k" else ("k", "t", "T", "K")
        return [x for x in names if x != self.time and str(x) not in horizons]

    def is_member(self, key: Key) -> bool:
        """Whether a letter counts members: by custom, or as the k of clients 1 to N does."""
        is_free = key != self.time and key not in self.timed and str(key) in ("k", "n", "s")
        return key.stem.letter in MEMBERS or (is_free and bool(self.sizes(key)))

    def kinds(self, key: Key, uses: Sequence[Token]) -> list[str]:
        """What each index of a key counts. An argument that is always an integer is one too."""
        kinds = []
        for place in range(key.indices + key.arguments):
            trees = [use.parts[place] for use in uses]
            letters = {x for tree in trees for x in leaves(tree)}
            whole = all(is_whole(x, self.counters) for x in trees) and letters <= self.counters
            usual = any(str(x) in ("i", "j", "k", "t", "T", "K") for x in letters)
            if not whole or (place >= key.indices and not usual):
                break
            now = any(tree.kind == "now" for tree in trees) or self.time in letters
            members = any(map(self.is_member, letters)) or not uses
            kinds.append("time" if now else "member" if members else "loop")
        if "time" not in kinds and "loop" in kinds:
            kinds[kinds.index("loop")] = "time"
        return ["loop" if x == "time" and x in kinds[:at] else x for at, x in enumerate(kinds)]
