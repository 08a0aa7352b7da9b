"""Resolves a name with its scripts: which of them are indices, labels or exponents.

The result is a node "use", whose value is a Key and whose parts are its indices and arguments.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import floor

from sgaproof.language.inference import scripts, usage
from sgaproof.language.inference.scripts import Item, Stem, inside, leaf, letter, lone, node
from sgaproof.language.inference.symbols import Key
from sgaproof.language.inference.usage import COUNTERS, DRAWS, INDICES, letters, may_be_whole
from sgaproof.language.tokens import ReadError, Token

_BATCHES = ("S", "B", "I")
_SIGN_WORDS = {"+": "plus", "-": "minus"}


def use(key: Key, at: Token, *parts: Token) -> Token:
    return Token("use", key, at.start, max([at.end, *(part.end for part in parts)]), parts)


def applied(function: Token, *arguments: Token) -> Token:
    """A use with further arguments."""
    key = function.value._replace(arguments=function.value.arguments + len(arguments))
    return use(key, function, *function.parts, *arguments)


class Naming(ABC):
    def __init__(self, text: str, seen: Callable[..., bool], for_all: frozenset[str]) -> None:
        self.text, self.seen = text, seen
        self.bound = for_all  # the letters that a sum or a quantifier binds here

    @abstractmethod
    def resolve(self, tree: Token) -> Token: ...

    def is_counter(self, name: str) -> bool:
        return name in INDICES or self.seen("counter", name)

    def is_index(self, script: Token, stem: Stem, count: int, place: int) -> bool:
        """Whether a subscript is an index, as in x_k, and not a label, as in L_f or beta_1."""
        if name := letter(script):
            varies = self.seen("parameter", stem, name)
            known = name in COUNTERS and self.seen("indexed", stem, count, place)
            return varies or known or self.is_counter(name)
        if (value := scripts.constant(script)) is not None or script.kind == "signed":
            indexed = ("indexed", stem, count, place)
            point = stem.letter in usage.POINTS and self.seen("elsewhere", *indexed)
            return self.seen(*indexed) or point or (value or 1) % 1 != 0
        if (item := lone(script)) and not item.parts:
            return (
                item.value.letter in INDICES
                and not item.value.font
                and "cal" not in item.value.labels
            )
        return any(map(self.is_counter, letters(script))) or may_be_whole(script)

    def sample_in(self, script: Token, batches: Sequence[str] = _BATCHES) -> Item | None:
        """The sample that a subscript or an argument is, such as xi^k or a batch S_k."""
        item = lone(script)
        if item is None or item.value.letter in INDICES:
            return None
        drawn = any(self.seen("drawn", item.value, count) for count in range(3))
        return item if drawn or item.value.letter in (*DRAWS, *batches) else None

    def name(self, item: Item, followed: bool) -> tuple[Token, list[Token]]:
        """A name with its indices, and the exponents that are left over."""
        stem, below, samples = item.value, list[Token](), list[Item]()
        function = self.seen("function", stem) or self.seen("called", stem)
        subscripts = [y for x in item.below for y in _pair(inside(x, "(", "[") or x)]
        for place, script in enumerate(subscripts):
            if sample := self.sample_in(script, _BATCHES * function):
                samples.append(sample)
            elif self.is_index(script, item.value, len(subscripts), place):
                below.append(script)
            else:
                stem = stem.labelled("_" + _label(script))
        above, exponents = [], list(item.above)
        while exponents and self.is_iterate(item, exponents[0], followed):
            first = exponents.pop(0)
            above += scripts.listed(inside(first, "(", "[") or first)
        key, indices = Key(stem, len(below), len(above)), []
        for index in (*below, *above):
            index, fraction = _whole_part(index)
            key = key._replace(stem=key.stem.labelled(fraction)) if fraction else key
            indices.append(self.resolve(index))
        value = self.generic(use(key, item, *indices))
        if len(above) == 1 and above[0] is item.above[0] and key.stem == stem:
            plain = use(key._replace(above=0), item, *indices[:-1])
            value = node("either", None, value, node("power", None, plain, indices[-1]))
        for sample in samples:
            value = self.sampled(value.parts[0] if value.kind == "either" else value, sample)
        return value, exponents

    def is_iterate(self, item: Item, script: Token, followed: bool) -> bool:
        """Whether a superscript may be an index. If the name is a number, it is a power after all."""
        stem, seen = item.value, self.seen
        if within := inside(script, "(", "["):
            return all(map(may_be_whole, scripts.listed(within)))
        alone = seen("alone", stem, len(item.below))
        if (value := scripts.constant(script)) is not None:
            iterated = seen("iterated", stem) or (
                seen("raised", stem) and stem.letter in usage.POINTS
            )
            return value in (0, 1) or (iterated and not alone)
        if letter(script) == "T":
            return seen("raised", stem.letter) and not (followed and alone)
        if stem.letter in INDICES - {"i", "j"} or not may_be_whole(script):
            return False
        return (
            (script is item.above[0]
            and any(map(self.is_counter, letters(script))))
            or (bool(letter(script)) and self.is_counter(letter(script)))
        )

    def generic(self, value: Token) -> Token:
        """A member that is drawn, and has no index, is the one of the present step."""
        key = value.value
        if key.stem.letter not in ("i", "j", "l", "ell", "m") or key.stem[1:] != ("", ()):
            return value
        if key.indices:
            return (
                replace(value, value=key._replace(role="pick"))
                if key.stem.letter in "ij"
                else value
            )
        if key.stem.letter in self.bound or not self.seen("drawn", key.stem, 0):
            return value
        return use(Key(key.stem, 1, role="pick"), value, leaf("now", None, value))

    def sampled(self, function: Token, sample: Item) -> Token:
        """What depends on a sample has the indices of that: f(x, xi^k) is f_xi(k)(x)."""
        drawn, _ = self.name(sample, False)
        drawn = drawn.parts[0] if drawn.kind == "either" else drawn
        key, own = function.value, function.parts[: function.value.indices]
        timed = any(_spelling(x) & {"k", "t", "K", "T"} or x.kind == "NUMBER" for x in drawn.parts)
        indices = (
            [*drawn.parts]
            if timed or len(drawn.parts) > 1 or self.is_time(drawn)
            else [leaf("now", None, sample), *drawn.parts]
        )
        indices += [x for x in own if _spelling(x) not in map(_spelling, drawn.parts)]
        whole = key._replace(arguments=0) if key.role != "sample" else key.of
        key = Key(key.stem, len(indices), 0, key.arguments, "sample", whole, drawn.value.stem)
        return use(key, function, *indices, *function.parts[len(own) :])

    def is_time(self, drawn: Token) -> bool:
        """Whether the one index of a sample counts steps, as that of xi_j does in a sum over xi_k."""
        timed = any(self.seen("beneath", drawn.value.stem, 1, 0, x) for x in "ktn")
        return len(drawn.parts) == 1 and (
            timed or drawn.value.above == 1 or not _spelling(drawn.parts[0]) & {*"ijbm"}
        )


def _spelling(index: Token) -> set[str]:
    return {x.value.stem.letter for x in scripts.nodes(index) if x.kind == "use"}


def _pair(script: Token) -> list[Token]:
    """The two indices of W_{ij}. In x_{nk} and x_{2k} the letters are a product."""
    items = [scripts.run([item]) for item in scripts.items_of(script)]
    return (
        items if len(items) == 2 and {*map(letter, items)} <= {*"ijl"} else scripts.listed(script)
    )


def _label(script: Token) -> str:
    words = []
    for part in scripts.nodes(script):
        if part.kind == "name":
            words.append(str(part.value))
        elif part.kind in ("NUMBER", "SIGN", "FUNCTION"):
            words.append(_SIGN_WORDS.get(part.value, str(part.value).replace("/", "over")))
        elif part.kind not in ("run", "thing", "total", "signed"):
            raise ReadError("this subscript is neither an index nor a label", script)
    return "_".join(words)


def _whole_part(index: Token) -> tuple[Token, str]:
    """The values at k + 1/2 are a sequence of their own, whose index is k."""
    shifted = index.kind == "total"
    value = scripts.constant(index.parts[-1] if shifted else index)
    if value is None or value.denominator == 1:
        return index, ""
    value = -value if shifted and index.parts[-2].value == "-" else value
    whole, part = floor(value), value - floor(value)
    label = "_half" if part * 2 == 1 else f"_{part.numerator}of{part.denominator}"
    if not shifted:
        return scripts.number(whole, index), label
    shift = leaf("SIGN", "-" if whole < 0 else "+", index), scripts.number(abs(whole), index)
    return replace(index, parts=(*index.parts[:-2], *shift[: 2 * bool(whole)])), label
