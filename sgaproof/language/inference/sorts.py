"""What is a number, a vector, a matrix or a set, by the operations that it stands in.

Each unknown has the set of the sorts that are still possible, as the bits of an integer.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import cache, reduce
from operator import or_

from sgaproof.language.inference.scripts import listed, nodes
from sgaproof.language.inference.symbols import Key
from sgaproof.language.inference.usage import INDICES
from sgaproof.language.tokens import ReadError, Token

NUMBER, VECTOR, MATRIX, ROW, SET, NUMBERS = 1, 2, 4, 8, 16, 32
LINEAR, VALUE = NUMBER | VECTOR | MATRIX, NUMBER | VECTOR | MATRIX | SET | NUMBERS
ANY = VALUE | ROW
WORDS = {NUMBER: "a number", VECTOR: "a vector", MATRIX: "a matrix", ROW: "a row"}
WORDS |= {SET: "a set of vectors", NUMBERS: "a set of numbers"}

Table = tuple[tuple[int, ...], ...]
_SAME: Table = tuple((x, x) for x in WORDS)
_SCALED = [row for x in (NUMBER, VECTOR, MATRIX, ROW) for row in [(NUMBER, x, x), (x, NUMBER, x)]]
_TIMES: Table = (
    *_SCALED,
    *[(MATRIX, MATRIX, MATRIX), (MATRIX, VECTOR, VECTOR), (ROW, MATRIX, ROW)],
    *[(ROW, VECTOR, NUMBER), (VECTOR, ROW, MATRIX)],
)
_DOTTED: Table = (*_TIMES, (VECTOR, VECTOR, NUMBER))
_TURNED: Table = ((VECTOR, ROW), (MATRIX, MATRIX), (NUMBER, NUMBER))
_MEMBER: Table = ((VECTOR, SET), (NUMBER, NUMBERS))
_TYPES = {"real": NUMBER, "integer": NUMBER, "vector": VECTOR, "matrix": MATRIX, "set": SET}
_TYPES |= {"anything": ANY}
# For each role, the sort of its value and that of its last argument.
_ROLES = {"projection": (VECTOR, VECTOR), "prox": (VECTOR, VECTOR), "bregman": (NUMBER, VECTOR)}
_ROLES |= {"subdifferential": (SET, VECTOR), "dual": (NUMBER, VECTOR), "norm": (NUMBER, LINEAR)}
_ROLES |= {"partial": (LINEAR, VECTOR), "entry": (LINEAR, VECTOR | MATRIX), "domain": (SET, ANY)}
_ROLES |= {"entrywise": (VECTOR, LINEAR)}
_ROLES |= dict.fromkeys(("pick", "size", "count", "coin", "least"), (NUMBER, ANY))


class Conflict(Exception):
    """No sort is left for some unknown."""


@cache
def _supported(table: Table, masks: tuple[int, ...]) -> tuple[int, ...]:
    rows = [row for row in table if all(x & mask for x, mask in zip(row, masks, strict=True))]
    return tuple(reduce(or_, (row[at] for row in rows), 0) for at in range(len(masks)))


def in_words(mask: int) -> str:
    return " or ".join([word for bit, word in WORDS.items() if bit & mask][:2])


class Sorts:
    """The constraints of some formulas. One that conflicts with the others leaves no trace."""

    def __init__(self) -> None:
        self.masks: list[int] = []
        self.watchers: list[list[tuple[Table, tuple[int, ...]]]] = []
        self.slots: dict[Hashable, int] = {}  # a key for its value, (key, n) for its nth argument
        # Unknowns that stand where one sort is usual, each with its neighbour.
        self.hints: list[tuple[str, int, int]] = []
        self.trail: list[tuple[int, int]] = []  # an old mask, or 0 for a new watcher
        self.at: Token | None = None
        self.fixed = {bit: self.new(bit) for bit in WORDS}

    def new(self, mask: int = ANY) -> int:
        self.masks.append(mask)
        self.watchers.append([])
        return len(self.masks) - 1

    def slot(self, name: Hashable) -> int:
        if name not in self.slots:
            self.slots[name] = self.new(VALUE if isinstance(name, Key) else LINEAR)
        return self.slots[name]

    def mask(self, name: Hashable) -> int:
        return self.masks[self.slots[name]] if name in self.slots else VALUE

    def attempt(self, change: Callable[[], object]) -> bool:
        """Make a change, unless it leads to a conflict."""
        self.trail, hints = [], len(self.hints)
        try:
            change()
        except Conflict:
            for unknown, mask in reversed(self.trail):
                if mask:
                    self.masks[unknown] = mask
                else:
                    self.watchers[unknown].pop()
            del self.hints[hints:]
            return False
        return True

    def prefer(self, unknown: int, mask: int) -> bool:
        """Narrow an unknown if it is open and can be."""
        now = self.masks[unknown]
        return now & mask not in (0, now) and self.attempt(lambda: self.narrow(unknown, mask))

    def narrow(self, unknown: int, mask: int) -> int:
        waiting = [(unknown, mask)]
        while waiting:
            x, allowed = waiting.pop()
            if (old := self.masks[x]) & allowed == old:
                continue
            if not old & allowed:
                raise Conflict
            self.trail.append((x, old))
            self.masks[x] = old & allowed
            for table, others in self.watchers[x]:
                masks = _supported(table, tuple(self.masks[y] for y in others))
                waiting += zip(others, masks, strict=True)
        return unknown

    def relate(self, table: Table, *unknowns: int) -> int:
        masks = _supported(table, tuple(self.masks[x] for x in unknowns))
        for x, mask in zip(unknowns, masks, strict=True):
            if mask & (mask - 1):
                self.watchers[x].append((table, unknowns))
                self.trail.append((x, 0))
        for x, mask in zip(unknowns, masks, strict=True):
            self.narrow(x, mask)
        return unknowns[-1]

    def sort_of(self, tree: Token) -> int:
        """The sorts that a tree could have. Nothing is learnt from it."""
        found = [0]

        def tried() -> None:
            found[0] = self.masks[self.of(tree)]
            raise Conflict

        self.attempt(tried)
        return found[0]

    def hint(self, place: str, unknown: int) -> None:
        self.hints.append((place, unknown, unknown))

    def add(self, tree: Token) -> ReadError | None:
        """Take in the constraints of a resolved tree, or say why they cannot hold."""
        if self.attempt(lambda: self.of(tree)):
            return None
        uses = (x.value for x in nodes(self.at or tree) if x.kind == "use")
        keys = {f"{x}(...)" if x.arguments else str(x): x for x in uses if str(x) not in INDICES}
        known = [
            f"{x} is {in_words(m)}"
            for x, key in keys.items()
            if not (m := self.mask(key)) & (m - 1)
        ]
        elsewhere = f": elsewhere {', '.join(known[:4])}" if known else ""
        return ReadError(
            f"numbers, vectors and matrices do not fit here{elsewhere}", self.at or tree
        )

    def of(self, tree: Token) -> int:
        """The unknown for the sort of a tree. A formula counts as a number."""
        if not tree.parts and tree.kind != "use":
            if tree.kind == "identity":
                return self.fixed[MATRIX]
            return self.new() if tree.value in (0, "blank") else self.fixed[NUMBER]
        parts = tree.parts[:1] if tree.kind == "either" else tree.parts
        unknowns = [self.of(part) for part in parts]
        self.at = tree
        if (rule := getattr(self, f"_{tree.kind}", None)) is None:
            return self.fixed[NUMBER]
        unknown: int = rule(tree, *unknowns)
        return unknown

    def numbers(self, _: Token, *unknowns: int) -> int:
        for unknown in unknowns:
            self.narrow(unknown, NUMBER)
        return self.fixed[NUMBER]

    _root = _indexed_root = _positive = _between = _membership = _field = _order = numbers

    def same(self, unknowns: Iterable[int]) -> int:
        return reduce(lambda x, y: x if x == y else self.relate(_SAME, x, y), unknowns)

    def _first(self, _: Token, first: int, *rest: int) -> int:
        return first

    _either = _mean = _parameter = _first

    def _use(self, tree: Token, *parts: int) -> int:
        key: Key = tree.value
        for place, part in enumerate(parts):
            self.same([self.slot((key, place)), part])
            self.hints += [("index", part, part)] * (place < key.indices)
        if key.role in _ROLES:
            value, last = _ROLES[key.role]
            self.narrow(self.slot(key), value)
            self.narrow(parts[-1], last) if parts else None
        if key.role in ("bregman", "prox"):
            self.narrow(parts[-2], VECTOR if key.role == "bregman" else NUMBER)
        if key.role == "projection":
            self.narrow(self.slot(key.of), SET)
        elif key.of is not None and key.role in _ROLES:
            self.cost(key.of, key.of.indices)
        return self.slot(key)

    def cost(self, key: Key, place: int) -> None:
        self.narrow(self.slot(key), NUMBER)
        self.narrow(self.slot((key, place)), VECTOR)

    def _gradient(self, tree: Token, _: int) -> int:
        key = tree.parts[0].value
        self.cost(key, key.indices + tree.value)
        return self.fixed[VECTOR if tree.kind == "gradient" else MATRIX]

    _hessian = _gradient

    def _total(self, _: Token, *parts: int) -> int:
        return self.same(parts[::2])

    def _signed(self, _: Token, __: int, part: int) -> int:
        return part

    def times(self, left: int, right: int, table: Table = _TIMES) -> int:
        if NUMBER in (self.masks[left], self.masks[right]):
            return self.narrow(right if self.masks[left] == NUMBER else left, LINEAR | ROW | SET)
        return self.relate(table, left, right, self.new())

    def _factors(self, tree: Token, *parts: int) -> int:
        for factor, before, after in zip(tree.parts, parts, parts[1:], strict=False):
            if factor.kind in ("use", "either", "power", "transposed"):
                self.hints.append(("before", before, after))
        return reduce(self.times, parts)

    def _product(self, tree: Token, value: int, *rest: int) -> int:
        for sign, part in zip(tree.parts[1::2], rest[1::2], strict=True):
            divisor = self.narrow(part, NUMBER) if sign.value == "/" else part
            value = self.times(value, divisor, _DOTTED if sign.value == "·" else _TIMES)
        return value

    def _fraction(self, _: Token, __: int, top: int, bottom: int) -> int:
        self.narrow(bottom, NUMBER)
        return top

    def _power(self, tree: Token, base: int, exponent: int) -> int:
        self.narrow(exponent, NUMBER)
        return self.narrow(base, NUMBER | MATRIX)

    def _transposed(self, tree: Token, base: int, _: int) -> int:
        self.hint("turned", base)
        return self.relate(_TURNED[: 2 + bool(tree.value)], base, self.new())

    def _norm(self, tree: Token, inside: int) -> int:
        # Of a number, only the value of a function is set in double bars: as in ||f(x) - f(y)||.
        called = any(x.kind == "use" and x.value.arguments for x in nodes(tree))
        self.hint("norm", self.narrow(inside, LINEAR if called else VECTOR | MATRIX))
        return self.fixed[NUMBER]

    def _dot(self, _: Token, *sides: int) -> int:
        self.hint("norm", self.narrow(self.same(sides), VECTOR | MATRIX))
        return self.fixed[NUMBER]

    def _weighted(self, _: Token, __: int, weight: int) -> int:
        self.narrow(weight, MATRIX)
        return self.fixed[NUMBER]

    def _group(self, tree: Token, _: int, inside: int, __: int) -> int:
        if tree.parts[0].value == "|":
            self.hint("size", self.narrow(inside, NUMBER | VECTOR))
            return self.fixed[NUMBER]
        return self.numbers(tree, inside) if tree.parts[0].value in "⌈⌊" else inside

    def _listing(self, tree: Token, *parts: int) -> int:
        scalars = all(x.kind != "comparison" for x in listed(tree))
        return self.same(parts[::2]) if scalars else self.fixed[NUMBER]

    def _call(self, tree: Token, *parts: int) -> int:
        self.narrow(parts[len(parts) // 2], MATRIX if tree.parts[0].value == "trace" else NUMBER)
        return self.fixed[NUMBER]

    _prefixed = _call

    def _cases(self, _: Token, *parts: int) -> int:
        return self.same(parts[:2])

    _toss = _cases

    def _slope(self, _: Token, variable: int, body: int, point: int) -> int:
        self.narrow(body, NUMBER)
        return self.narrow(self.same([variable, point]), VECTOR)

    def _comparison(self, tree: Token, *parts: int) -> int:
        signs = {sign.value for sign in tree.parts[1::2]}
        sides = [
            x
            for x, side in zip(parts[::2], tree.parts[::2], strict=True)
            if side.value != "infinity"
        ]
        mask = MATRIX if signs & {"⪯", "⪰"} else LINEAR if signs <= {"=", "!="} else NUMBER
        self.narrow(self.same(sides or parts), mask)
        return self.fixed[NUMBER]

    def _binder(self, tree: Token, variable: int, body: int, *limits: int) -> int:
        if limits[1:] or tree.value in ("sum", "prod"):
            self.numbers(tree, variable, *limits)
        self.narrow(body, LINEAR if tree.value in ("sum", "int", "lim") else NUMBER)
        return variable if tree.value.startswith("arg") else body

    def _limit(self, _: Token, __: int, body: int) -> int:
        return body

    def _attains(self, _: Token, *sides: int) -> int:
        self.same(sides)
        return self.fixed[NUMBER]

    def _element(self, _: Token, member: int, within: int) -> int:
        self.relate(_MEMBER, member, within)
        return self.fixed[NUMBER]

    def _typed(self, tree: Token, value: int) -> int:
        self.narrow(value, _TYPES[tree.value])
        return self.fixed[NUMBER]
