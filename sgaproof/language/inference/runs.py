"""What stands side by side, taken from left to right: its scripts, and the calls in it."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sgaproof.language.inference import scripts, usage
from sgaproof.language.inference.naming import CONSTANTS, Naming, applied, indexed, keys_in, use
from sgaproof.language.inference.orders import NO_VALUE
from sgaproof.language.inference.scripts import (
    Item,
    Stem,
    is_transpose,
    leaf,
    letter,
    listed,
    lone,
    node,
    word,
)
from sgaproof.language.inference.symbols import Key
from sgaproof.language.names import FUNCTION_LETTERS, LETTER_NAMES
from sgaproof.language.tokens import ReadError, Token, ambiguous, quoted

BRACKETS = ("(", "[", "\\{")
_ORDERS = {"O", "o", "Omega", "Theta"}
_DATA = ("z", "s", "omega", "S", "B", "I", "D", "Z")  # samples, where the last argument must be one
_ESTIMATES = {("Q", ("cal",)), *((x, (accent,)) for x in "gG" for accent in ("tilde", "hat"))}
_OUTCOMES = ("z", "s", "X", "Y", "Z", "U")  # samples, in an estimate such as H(x, Z)
_MIRRORS = FUNCTION_LETTERS | {"omega", "w", "R", "d"}


class Run(ABC):
    def __init__(self, names: Naming, items: Sequence[Item]) -> None:
        self.names, self.seen, self.resolve = names, names.seen, names.resolve
        self.waiting = deque(items)

    @abstractmethod
    def factor(self) -> Token: ...

    @abstractmethod
    def named(self, item: Item) -> Token: ...

    def product(self, until: str | None = None) -> Token:
        """The factors that are left, or those before some function."""
        factors = [self.factor()]
        while self.waiting and self.waiting[0].function != until:
            factors.append(self.factor())
        return node("factors", None, *factors) if factors[1:] else factors[0]

    def next_is(self, *brackets: str) -> bool:
        return bool(self.waiting) and self.waiting[0].bracket in brackets

    def name_is_next(self) -> bool:
        return bool(self.waiting) and self.waiting[0].kind == "name"

    def scripted(self, value: Token, bracket: Item) -> Token:
        """A value with the scripts of its closing bracket."""
        value = replace(value, end=max(value.end, bracket.value.end))
        for script in bracket.below:
            if word(script) == "plus":
                value = node("positive", None, value)
            elif bracket.bracket and not word(script):
                indices = [self.resolve(index) for index in listed(script)]
                value = use(Key(Stem("entry"), len(indices), 0, 1, "entry"), value, *indices, value)
            else:
                raise ReadError("this subscript belongs to no name", script)
        return self.raised(value, bracket.above)

    def raised(self, value: Token, exponents: Sequence[Token]) -> Token:
        for exponent in exponents:
            if is_transpose(exponent) or (value.kind == "gradient" and letter(exponent) == "t"):
                # A plain T on a number is an exponent.
                plain = letter(exponent) == "T" and value.kind not in ("gradient", "hessian")
                value = node("transposed", plain, value, leaf("CONSTANT", "transpose", exponent))
            elif word(exponent) == "prime" and self.waiting:
                value = node("transposed", False, value, leaf("CONSTANT", "transpose", exponent))
            elif value.value == "of a pair" and exponent.value == 2:
                value = value.parts[1]
            elif word(exponent) == "plus":
                value = node("positive", None, value)
            elif word(exponent):
                raise ReadError("this mark can only follow a name", exponent)
            else:
                value = node("power", None, value, self.resolve(exponent))
        return value

    def is_called(self, item: Item) -> bool:
        """Whether the bracket after a name holds its arguments, and is not a factor."""
        stem, seen = item.value, self.seen
        if not self.next_is(*BRACKETS) or stem.letter in ("i", "j", "k", "t", "n"):
            return False
        bracket = self.waiting[0]
        within = bracket.value.parts[1]
        if within.kind == "listing":
            return True
        alone, single = seen("alone", stem, len(item.below)), usage.is_single(within)
        is_word = len(stem.letter) > 1 and stem.letter not in LETTER_NAMES
        if bracket.bracket != "(":
            return (is_word and not alone) or (single and not bracket.above)
        function = self.names.is_function(stem)
        counts = usage.may_be_whole(within) and any(
            map(self.names.is_counter, usage.letters(within))
        )
        if not function and any(map(is_transpose, item.above)):
            return False
        if single and (function or not (alone and bracket.above)):
            return True
        if alone and not counts and _has_a_number(within):  # h(1 - L h), even beside a function h
            return False
        constant = stem.letter in CONSTANTS
        customary = not constant and (stem.letter in FUNCTION_LETTERS or is_word)
        if function and alone and not customary:
            if constant and not seen("function", stem) and not counts:
                return False
            name, typed = quoted(self.names.text, item), quoted(self.names.text, within)
            raise ambiguous(bracket, f"the product {name}*({typed})", f"a value of {name}")
        if function or alone:
            return function
        if seen("elsewhere", "called", stem) or seen("elsewhere", "function", stem):
            return True
        factor = (
            constant or "bold" in stem.font or seen("elsewhere", "alone", stem, len(item.below))
        )
        return customary or not (factor or _has_a_number(within))

    def call(self, function: Token, exponents: list[Token], sampled: bool = False) -> Token:
        """A function at what the next bracket holds. If it is `sampled`, it takes one point."""
        function, within = indexed(function), self.waiting[0].value.parts[1]
        stem, trees, commas = function.value.stem, listed(within), scripts.commas(within)
        if commas and (data := scripts.inside(trees[-1], "(")) and scripts.commas(data) == [","]:
            trees[-1:] = (
                listed(data) if all(map(lone, listed(data))) else trees[-1:]
            )  # l(w, (x, y))
        last = lone(trees[-1])
        is_order = stem.letter in _ORDERS and not (last and usage.is_point(last.value))
        if is_order and not function.parts and not self.seen("function", stem):
            raise ReadError(NO_VALUE, function)
        if "|" in commas:
            raise ReadError("only a mean or a probability can be conditional", within)
        if exponents and exponents[0].kind == "signed":  # f^{-1} is another function
            function, _ = _with(function, stem=stem.labelled("^inv")), exponents.pop(0)
        if self.is_a_random_map(stem) and not (commas and stem.letter.startswith("nabla_")):
            now = [leaf("now", None, function)] * (not self.names.is_timed(function))
            function = _with(function, *now, role="operator")
        sample, sampled = None, sampled or commas[-1:] == [";"]
        if commas and sampled and last and last.value in (Stem("i"), Stem("j")):
            function = _with(function, self.resolve(trees.pop()))  # f(x; i) is f_i(x)
        elif (
            stem.letter in ("dist", "d", "diam")
            and last
            and str(last.value)[0].isupper()
            and not last.parts
        ):
            function, _ = (
                _with(function, stem=stem.labelled(f"_{last.value}")),
                trees.pop(),
            )  # a set
        elif commas:
            sample = self.sample_among(trees, stem, sampled)
        value = self.divergence(applied(function, *map(self.resolve, trees)))
        return self.names.sampled(value, sample) if sample else value

    def is_a_random_map(self, stem: Stem) -> bool:
        if self.seen("deterministic", stem):
            return False
        usual = stem.letter.startswith("nabla_") or stem[::2] in _ESTIMATES
        usual = usual or self.seen("elsewhere", "random map", stem)
        return self.seen("random map", stem) or (usual and self.seen("mean"))

    def sample_among(self, trees: list[Token], function: Stem, sampled: bool) -> Item | None:
        """Take the sample out of some arguments, if one is."""
        also = ["omega", *_DATA * sampled, *_OUTCOMES * (function.letter in ("g", "G", "H"))]
        first = lone(trees[0])
        at = 0 if first and first.value.letter in ("xi", "omega") else -1
        if sample := self.names.sample_in(trees[at], also):
            del trees[at]
        return sample

    def divergence(self, value: Token) -> Token:
        """D_h(x, y) is the Bregman divergence of h."""
        key = value.value
        if key[1:5] != (0, 0, 2, "") or key.stem.letter not in ("D", "B", "V", "Delta"):
            return value
        name = key.stem.labels[-1][1:] if key.stem.labels else ""
        h = Stem(name, "var") if self.seen("function", Stem(name, "var")) else Stem(name)
        constants = all(x.stem.letter in CONSTANTS - usage.POINTS for x in keys_in(value.parts[1]))
        if constants or (name not in _MIRRORS and not self.seen("function", h)):
            return value
        return replace(value, value=key._replace(role="bregman", of=Key(h, arguments=1)))

    def closed(self, value: Token, exponents: Sequence[Token] = ()) -> Token:
        """A call, with the exponents of its function and the scripts of its bracket."""
        bracket = self.waiting.popleft()
        return self.scripted(self.raised(replace(value, end=bracket.value.end), exponents), bracket)


def _with(function: Token, *first: Token, **changes: Any) -> Token:
    """A function with some indices before its own, and other changes to its key."""
    key = function.value._replace(below=function.value.below + len(first), **changes)
    return replace(function, value=key, parts=(*first, *function.parts))


def _has_a_number(tree: Token) -> bool:
    """Whether a sum is plainly one of numbers, as `1 - a`, `f(x) - b` and `a^2 + b` are."""
    for summand in tree.parts[::2] if tree.kind == "total" else ():
        items = scripts.items_of(summand)
        is_value = any(x.kind == "name" and x.value.letter in ("f", "F") for x in items[:1])
        is_square = len(items) == 1 and any(x.value == 2 for x in items[0].above)
        if summand.kind == "NUMBER" or is_value or is_square:
            return True
    return False
