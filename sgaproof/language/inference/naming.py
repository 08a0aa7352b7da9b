"""Resolves a name with its scripts: which of them are indices, labels or exponents.

The result is a node "use", whose value is a Key and whose parts are its indices and arguments.
While a superscript may be an index or an exponent, it is a node "either" with both readings.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import replace
from math import floor

from sgaproof.language.inference import scripts, usage
from sgaproof.language.inference.scripts import Item, Stem, inside, leaf, letter, lone, node
from sgaproof.language.inference.symbols import Key
from sgaproof.language.inference.usage import (
    COUNTERS,
    DRAWS,
    INDICES,
    MEMBERS,
    letters,
    may_be_whole,
)
from sgaproof.language.names import FUNCTION_LETTERS, LETTER_NAMES
from sgaproof.language.tokens import ReadError, Token, quoted

CONSTANTS = (LETTER_NAMES | {"L"}) - FUNCTION_LETTERS | {"G"}  # customary for numbers
_SIGN_WORDS = {"+": "plus", "-": "minus"}


def use(key: Key, at: Token, *parts: Token) -> Token:
    return Token("use", key, at.start, max([at.end, *(part.end for part in parts)]), parts)


def applied(function: Token, *arguments: Token) -> Token:
    """A use with further arguments."""
    key = function.value._replace(arguments=function.value.arguments + len(arguments))
    return use(key, function, *function.parts, *arguments)


def indexed(value: Token) -> Token:
    """A name whose superscript is no exponent."""
    return value.parts[0] if value.kind == "either" else value


def keys_in(tree: Token) -> list[Key]:
    return [part.value for part in scripts.nodes(tree) if part.kind == "use"]


def is_member(index: Token) -> bool:
    return bool(keys := keys_in(index)) and all(key.stem.letter in MEMBERS for key in keys)


def fixed_at(given: Token) -> str:
    """The x of `x_t = x`."""
    if given.kind != "comparison" or [x.value for x in given.parts[1::2]] != ["="]:
        return ""
    name, value = lone(given.parts[0]), letter(given.parts[2])
    is_iterate = name and name.parts and usage.is_point(name.value) and name.value.letter == value
    return value if is_iterate else ""


class Naming(ABC):
    def __init__(self, text: str, seen: Callable[..., bool], for_all: frozenset[str]) -> None:
        self.text, self.seen = text, seen
        self.whole = scripts.parsed(text)
        # Beside E[... | x_t = x], that x stands for x_t.
        given = (x.parts[-1] for x in scripts.nodes(self.whole) if "|" in scripts.commas(x))
        self.given = {Stem(name): x.parts[0] for x in given if (name := fixed_at(x))}
        self.bound = for_all  # the letters that a sum or a quantifier binds here
        self.point: Token | None = None  # where functions are taken that have no argument
        self.guesses: list[str] = []  # what custom alone has settled

    def guess(self, tree: Token, meaning: str) -> None:
        self.guesses.append(f"`{quoted(self.text, tree)}` is taken {meaning}")

    @abstractmethod
    def resolve(self, tree: Token) -> Token: ...

    def at_a_point(self, tree: Token, point: Token) -> Token:
        """A tree such as `f + h`, with each function taken at a point."""
        outer, self.point = self.point, point
        try:
            return self.resolve(tree)
        finally:
            self.point = outer

    def is_counter(self, name: str) -> bool:
        if name == "t" and self.seen("alone", Stem("t"), 0):  # it may be a step size
            return self.seen("counter", name) or self.seen("in a script", name)
        return name in INDICES or self.seen("counter", name)

    def is_drawn(self, stem: Stem) -> bool:
        """Whether a plain letter is drawn. The i of E_i is the time, if there is an x_{i+1}."""
        return self.seen("drawn", stem, 0) and not self.seen("stepped", stem.letter)

    def is_at_a_step(self) -> bool:
        """Whether a formula has a mean or an iterate, or is like g = f_i(x). If not, i is any i."""
        items = scripts.all_items(self.whole)
        names = [x for x in items if x.kind == "name"]
        iterates = (
            x for x in names if "^plus" in x.value.labels or letters(x) - MEMBERS - {x.value.letter}
        )
        means = (x for x in items if x.function in ("E", "Pr") or usage.is_a_variance(x))
        named = lone(self.whole.parts[0]) if self.whole.kind == "comparison" else None
        return any(iterates) or any(means) or bool(named and not letters(named) & MEMBERS)

    def is_function(self, stem: Stem) -> bool:
        usual = self.point is not None and stem == Stem("f")
        return usual or self.seen("function", stem) or self.seen("called", stem)

    def is_of_functions(self, tree: Token) -> bool:
        """Whether a tree has functions, and no arguments for them."""
        found, waiting = False, [tree]
        while waiting:
            items = scripts.items_of(part := waiting.pop())
            waiting += [x.value for x in items if x.kind == "thing"] if items else part.parts
            for item in (x for x in items if x.kind == "name" and self.is_function(x.value)):
                if item.value.letter in ("L", "G", "D"):  # these are constants too
                    continue
                if item is not items[-1] or item.above or {*map(letter, item.below)} - MEMBERS:
                    return False
                found = True
        return found

    def is_index(self, script: Token, stem: Stem, count: int, place: int) -> bool:
        """Whether a subscript is an index, as in x_k, and not a label, as in L_f or beta_1."""
        usual = ("indexed", stem, count, place)
        if name := letter(script):
            return self.is_counter(name)
        if (value := scripts.constant(script)) is not None:
            point = stem.letter in usage.POINTS and self.seen("elsewhere", *usual)
            return self.seen(*usual) or point or value.denominator != 1
        if (item := lone(script)) and not item.parts:  # such as k^* or a bold x
            plain = not item.value.font and "cal" not in item.value.labels
            return plain and item.value.letter in INDICES
        return any(map(self.is_counter, letters(script))) or may_be_whole(script)

    def is_parameter(self, name: str, stem: Stem) -> bool:
        """L_x is a constant even where x is bound, but G_t for all t is a function of t."""
        if name in usage.POINTS:
            return self.seen("parameter", stem) or (
                name in self.bound and stem.letter not in CONSTANTS
            )
        return name in self.bound

    def is_iterate(self, item: Item, script: Token, followed: bool) -> bool:
        """Whether a superscript may be an index. On a number, it may still be an exponent."""
        stem, seen = item.value, self.seen
        if within := inside(script, "(", "["):
            return all(map(may_be_whole, scripts.listed(within)))
        alone = seen("alone", stem, len(item.below))
        if (value := scripts.constant(script)) is not None:
            point = seen("raised", stem) and stem.letter in usage.POINTS
            return (
                value in (0, 1)
                or (value == -1 and point)
                or (not alone and (seen("iterated", stem) or point))
            )
        if letter(script) == "T":
            is_whole = alone or "^star" in stem.labels or script is not item.above[0]
            return seen("raised", stem.letter) and not (followed and is_whole)
        counts = may_be_whole(script) and any(map(self.is_counter, letters(script)))
        first = any(script is x for x in item.above[:1]) or bool(letter(script))
        first = first or (usage.is_point(stem) and script.kind == "total")  # as in x^{r,k+1}
        return counts and first and stem.letter not in ("k", "t", "n")

    def sample_in(self, script: Token, also: Collection[str] = ()) -> Item | None:
        """The sample that a subscript or an argument is, such as xi^k."""
        item = lone(script)
        if item is None or (item.value.letter in INDICES and item.value.letter not in also):
            return None
        drawn = any(self.seen("drawn", item.value, count) for count in range(3))
        changes = (
            item.parts or self.seen("in a batch", item.value, "") or self.seen("batch", item.value)
        )
        if item.value.letter in ("S", "D") and not (changes or drawn):  # one data set for all steps
            return None
        return item if drawn or item.value.letter in (*DRAWS, *also) else None

    def name(self, item: Item, followed: bool = False) -> tuple[Token, list[Token]]:
        """A name with its indices, and the exponents that are left over."""
        stem, below, samples = item.value, list[Token](), list[Item]()
        if self.seen("complex", stem):
            raise ReadError(f"{stem} is complex, and only real numbers are read", item)
        batches = ("S", "B", "I") * (function := self.is_function(stem))
        subscripts = [y for x in item.below for y in _pair(inside(x, "(", "[") or x)]
        for place, script in enumerate(subscripts):
            constant = letter(script) and item.value.letter in CONSTANTS - {
                "L",
                "G",
                "mu",
            }  # sigma_xi
            if (function or not constant) and (sample := self.sample_in(script, batches)):
                samples.append(sample)
            elif script.kind == "span":
                stem, below = stem.labelled("_span"), [*below, *script.parts[::2]]
            elif self.is_index(script, item.value, len(subscripts), place):
                below.append(script)
            elif self.is_parameter(letter(script), item.value):
                below.append(node("parameter", None, script))
            else:
                stem = stem.labelled("_" + _label(script))
        above, exponents = [], list(item.above)
        mark = letter(exponents[0]) if exponents else ""
        if "^prime" in stem.labels and followed and self.seen("prime transposes"):
            stem = stem._replace(labels=tuple(x for x in stem.labels if x != "^prime"))
            exponents.append(leaf("CONSTANT", "transpose", item))
        if mark == "o" or (mark and stem.font == "bold" and mark not in COUNTERS):
            stem, exponents = stem.labelled(f"^{mark}"), exponents[1:]
        while exponents and self.is_iterate(item, exponents[0], followed):
            first = exponents.pop(0)
            above += scripts.listed(inside(first, "(", "[") or first)
        wholes = [_whole_part(index) for index in (*below, *above)]
        key = Key(stem.labelled(*(x for _, x in wholes if x)), len(below), len(above))
        indices = [self.resolve(index) for index, _ in wholes]
        value = self.member(use(key, item, *indices))
        if len(above) == 1 and above[0] is item.above[0] and value.value == Key(stem, *key[1:]):
            plain = use(key._replace(above=0), item, *indices[:-1])
            value = node("either", None, value, node("power", None, plain, indices[-1]))
        for sample in samples:
            value = self.sampled(indexed(value), sample)
        return value, exponents

    def member(self, value: Token) -> Token:
        """i_k is the member that step k picks. So is a plain i, if that is said to be drawn."""
        key, name = value.value, value.value.stem.letter
        if name in ("i", "j") and key.indices and key.stem[1:] == ("", ()):
            return replace(value, value=key._replace(role="pick"))
        if key != Key(Stem(name)):
            return value
        if name in ("t", "s") and self.seen("real", name) and self.seen("in a script", name):
            scripted = (x.below + x.above for x in scripts.all_items(self.whole))
            if not any(name in letters(script) for each in scripted for script in each):
                raise ReadError(f"{name} is a real number in one place, and an index too", value)
        if (
            name in MEMBERS
            and name not in self.bound
            and self.is_drawn(key.stem)
            and self.is_at_a_step()
        ):
            return use(Key(key.stem, 1, role="pick"), value, leaf("now", None, value))
        return value

    def sampled(self, function: Token, sample: Item) -> Token:
        """What depends on a sample has the indices of that: f(x, xi^k) is f_xi(k)(x)."""
        drawn = indexed(self.name(sample)[0])
        key, own = function.value, function.parts[: function.value.indices]
        if self.is_data(drawn):
            key = key._replace(stem=key.stem.labelled(f"_{sample.value}"), below=key.below + 1)
            return use(key, function, *drawn.parts, *function.parts)
        indices = sorted(drawn.parts, key=is_member)
        if not self.is_timed(drawn):
            indices.insert(0, leaf("now", None, sample))
        batch = [x for x in ("", *sorted(MEMBERS)) if self.seen("in a batch", sample.value, x)]
        if not own and not drawn.parts and batch and batch[0]:  # xi is any one of the xi_{k,j}
            indices.append(use(Key(Stem(batch[0])), sample))
        indices += [x for x in own if keys_in(x) not in map(keys_in, drawn.parts)]
        whole = key.of if key.role == "sample" else key._replace(arguments=0)
        key = Key(key.stem, len(indices), 0, key.arguments, "sample", whole, drawn.value.stem)
        return use(key, function, *indices, *function.parts[len(own) :])

    def is_data(self, name: Token) -> bool:
        """Whether z_i is one of some fixed data, as it is if z_{i_k} is how one is drawn."""
        stem, picked = name.value.stem, self.seen("picked", name.value.stem)
        if len(name.parts) != 1 or any(self.seen("drawn", stem, count) for count in range(3)):
            return False
        timed = any(self.seen("in a batch", stem, member) for member in ("", "i", "j"))
        return picked or (stem.letter not in DRAWS and is_member(name.parts[0]) and not timed)

    def is_timed(self, name: Token) -> bool:
        """Whether an index of a name counts steps. That of xi_j does, if there is a xi_k."""
        indices = name.parts[: name.value.indices]
        timed = any(self.seen("beneath", name.value.stem, 1, 0, x) for x in "ktn")
        return len(indices) > 1 or any(timed or not is_member(x) for x in indices)


def _pair(script: Token) -> list[Token]:
    """The two indices of W_{ij}. In x_{nk} and x_{2k} the letters are a product."""
    items = [scripts.run([item]) for item in scripts.items_of(script)]
    is_pair = len(items) == 2 and {*map(letter, items)} <= {*"ijl"}
    return items if is_pair else scripts.listed(script)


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
    parts = (*index.parts[:-2], *shift[: 2 * bool(whole)])
    return replace(index, parts=parts) if parts[1:] else parts[0], label
