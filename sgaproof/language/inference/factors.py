"""Resolves each factor of a run: a name, a call, a known function or a bracket."""

from collections import deque
from dataclasses import replace

from sgaproof.language.inference import dots, operators, pairs, scripts, usage
from sgaproof.language.inference.means import mean
from sgaproof.language.inference.naming import applied, indexed, use
from sgaproof.language.inference.runs import BRACKETS, Run
from sgaproof.language.inference.scripts import Item, Stem, is_transpose, leaf, listed, node
from sgaproof.language.inference.symbols import Key
from sgaproof.language.tokens import ReadError, Token

_PREFIXES = {"sin", "cos", "tan", "tanh", "sinh", "cosh", "arctan", "det", "dim", "deg", "ker"}
_PREFIXES |= {"rank", "sign", "sgn"}


class Factors(Run):
    def factor(self) -> Token:
        item = self.as_a_mean_or_not(self.waiting.popleft())
        if item.kind == "name":
            return self.named(item)
        is_a_fraction = item.value.kind == "fraction" and not item.parts[1:]
        if is_a_fraction and (slope := operators.as_a_gradient(item.value, self.waiting)):
            self.waiting = deque(slope)
            return self.factor()
        if item.bracket == "‖" and item.above and scripts.word(item.above[0]) == "star":
            below = node("listing", None, *item.below, item.above[0]) if item.below else None
            item = replace(item, below=(below or item.above[0],), above=item.above[1:])
        if item.function in ("E", "Pr"):
            return mean(self, item, "mean" if item.function == "E" else "probability")
        if item.function in ("grad", "partial"):
            return operators.derivative(self, item)
        if item.function == "column":
            return self.matrix(item)
        if item.function:
            return self.function(item)
        if item.bracket in ("‖", "⟨", "|") and item.below:
            return self.raised(operators.norm(self, item), item.above)
        if item.bracket == "(" and self.next_is("(") and self.names.is_of_functions(item.value):
            if any(x.kind == "signed" for x in item.above):
                raise ReadError("the inverse of a map cannot be read", item)
            point = self.resolve(self.waiting[0].value.parts[1])  # as in (f + h)(x)
            return self.closed(self.scripted(self.names.at_a_point(item.value, point), item))
        return self.scripted(self.resolve(item.value), item)

    def as_a_mean_or_not(self, item: Item) -> Item:
        """A plain or a bold E is the mean, unless the mean has another font."""
        if item.function == "E":
            font = usage.font_of_mean(self.names.text, item)
        elif item.kind == "name" and item.value in (Stem("E"), Stem("E", "bold")):
            font = item.value.font
        else:
            return item
        fonts = {x for x in ("", "bold", "other") if self.seen("mean", x)}
        fonts = fonts or {x for x in ("", "bold", "other") if self.seen("elsewhere", "mean", x)}
        if item.function and fonts - {font} and self.seen("alone", Stem("E", font), 0):
            return replace(item, kind="name", value=Stem("E", font), parts=item.parts[1:])
        if not item.function and self.waiting and (fonts == {font} or (font and not fonts)):
            return replace(item, kind="thing", value=leaf("FUNCTION", "E", item))
        return item

    def named(self, item: Item) -> Token:
        stem, point = item.value, self.names.point
        if pairs.halves(self.names, scripts.run([item])):
            raise ReadError("beside its halves, a pair is read only in a norm or a product", item)
        if not item.below and (given := self.names.given.get(stem)):
            return self.raised(self.resolve(given), item.above)
        if stem == Stem("e") and not item.below and self.is_exponential(item):
            if not item.above:
                self.names.guess(item, "for Euler's number")
            return self.raised(leaf("CONSTANT", "e", item), item.above)
        if not item.parts and self.waiting and (merged := _merged(item, self.waiting[0])):
            self.waiting.popleft()
            return self.named(merged)
        if stem == Stem("sqrt") and not item.parts and self.next_is("("):
            root = node(
                "root", None, leaf("ROOT", "sqrt", item), self.resolve(self.waiting[0].value)
            )
            return self.closed(root)
        if (known := operators.operator(self, item)) is not None:
            return known
        value, exponents = self.names.name(item, bool(self.waiting))
        if self.is_called(item):
            return self.closed(self.call(value, exponents), exponents)
        if point is not None and self.names.is_of_functions(scripts.run([item])):
            value = applied(indexed(value), point)
        elif self.name_is_next() and self.is_an_operator(item):  # as in Tx
            value = applied(indexed(value), self.factor())
        elif stem.letter in _PREFIXES and self.waiting:
            value = applied(indexed(value), self.factor())
            if self.name_is_next() and self.waiting[0].value.letter not in _PREFIXES:
                raise ReadError("this may be part of the argument before it", self.waiting[0])
        return self.raised(value, exponents)

    def is_an_operator(self, item: Item) -> bool:
        usual = item.value.letter in ("F", "T", "A", "B", "J", "R", "P", "S")
        on_a_point = self.waiting[0].value.letter in usage.POINTS
        return usual and on_a_point and not item.parts and self.names.is_function(item.value)

    def is_exponential(self, item: Item) -> bool:
        """Whether an e can be nothing but Euler's number, by its superscript or its company."""
        if not item.above:
            if self.next_is("(") or self.seen("named", "e") or self.seen("elsewhere", "named", "e"):
                return False
            functions = {x.value for x in scripts.nodes(self.names.whole) if x.kind == "FUNCTION"}
            normed = any(x.value == "‖" for x in scripts.nodes(self.names.whole))
            is_a_side = any(scripts.lone(x) is item for x in self.names.whole.parts[2:])
            return bool(functions & {"exp", "log"}) and (is_a_side or not normed)
        script = item.above[0]
        if is_transpose(script) or script.kind == "NUMBER":
            return False
        return scripts.constant(script) is not None or not self.names.is_iterate(
            item, script, False
        )

    def function(self, item: Item) -> Token:
        """A known function, before a bracket or before the one factor that it reaches over."""
        name = item.value
        if not self.waiting:
            raise ReadError("expected a number, a name or a bracket after this", item)
        if any(x.kind == "signed" for x in item.above) or (item.below and item.function != "log"):
            raise ReadError("this function is not known", item)
        if bracketed := self.next_is(*BRACKETS):
            opening, within, closing = self.waiting[0].value.parts
            dotted = item.function in ("min", "max") and any(map(scripts.is_dots, listed(within)))
            if dotted and (whole := dots.extremum(item.function, within)):
                return self.closed(self.resolve(whole), item.above)
            value = node("call", None, name, opening, self.resolve(within), closing)
        elif item.function == "log" and self.is_a_count_before_a_factor():
            count = self.resolve(scripts.run([self.waiting.popleft()]))
            value = scripts.bracketed(node("prefixed", None, name, count))
        else:
            value = node("prefixed", None, name, self.factor())
        for base in item.below:
            divisor = node("prefixed", None, name, self.resolve(base))
            value = node("fraction", None, leaf("FRACTION", "frac", item), value, divisor)
        if item.above:
            value = scripts.bracketed(value)
        return self.closed(value, item.above) if bracketed else self.raised(value, item.above)

    def is_a_count_before_a_factor(self) -> bool:
        """Nobody means `log T |x|^2` or `log T sqrt(T)` for the logarithm of a product."""
        first, second, *_ = (*self.waiting, self.waiting[0])
        is_a_count = scripts.letter(scripts.run([first])) in ("T", "K", "N", "n", "d")
        is_a_root = second.kind == "thing" and second.value.kind == "root"
        return is_a_count and (second.bracket in ("‖", "⟨") or is_a_root)

    def matrix(self, item: Item) -> Token:
        """A matrix that is written out has its own size, so it is an unknown of its entries."""
        rows = [scripts.items_of(row) for row in listed(self.waiting[0].value.parts[1])]
        entries = [listed(row[-1].value.parts[1]) for row in rows]
        if len({*map(len, entries)}) != 1:
            raise ReadError("the rows of this matrix differ in length", item)
        name = Stem(f"matrix_{len(entries)}x{len(entries[0])}")
        key = Key(name, arguments=len(entries) * len(entries[0]), role="matrix")
        return self.closed(use(key, item, *(self.resolve(x) for row in entries for x in row)))


def _merged(name: Item, after: Item) -> Item | None:
    r"""The one name that two items are: the difference `\Delta x_k`, or the pick `i(k)`."""
    if name.value == Stem("Delta") and after.kind == "name":
        stem = after.value._replace(letter=f"Delta_{after.value.letter}")
        return replace(after, value=stem) if after.value.letter in (*usage.POINTS, "f") else None
    if name.value == Stem("delta") and after.value == Stem("M") and after.below:  # of a martingale
        return replace(after, value=Stem("delta_M"))
    step = scripts.inside(after.value, "(") if after.bracket and len(after.parts) == 1 else None
    is_pick = name.value in (Stem("i"), Stem("j")) and step and scripts.letter(step) in ("k", "t")
    return replace(name, parts=(step,), below=(step,)) if is_pick and step else None
