"""Resolves what stands side by side: calls, products, powers, means and the field's operators."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from sgaproof.language.inference import scripts, usage
from sgaproof.language.inference.naming import Naming, applied, use
from sgaproof.language.inference.scripts import Item, Stem, leaf, letter, listed, lone, node, word
from sgaproof.language.inference.symbols import Key
from sgaproof.language.names import FUNCTION_LETTERS, LETTER_NAMES
from sgaproof.language.tokens import ReadError, Token, ambiguous, quoted

_BRACKETS = ("(", "[", "\\{")
_PROJECTIONS = {"proj", "Proj", "Pi", "P", "pi", "Pro", "proje"}
_ORDERS = {"O", "o", "Omega", "Theta"}
_PREFIXES = {"sin", "cos", "tan", "tanh", "sinh", "cosh", "arctan", "det", "dim", "deg", "ker"}
_PREFIXES |= {"dom", "rank", "diam", "int", "ri", "sign", "sgn"}
_MOMENTS = {"Var": "variance", "var": "variance", "Cov": "covariance", "cov": "covariance"}
_FIELDS = {"F", "G", "H", "A", "I"}


class Factors:
    """Takes the items of one run from left to right."""

    def __init__(self, names: Naming, items: Sequence[Item]) -> None:
        self.names, self.seen, self.resolve = names, names.seen, names.resolve
        self.waiting = deque(items)

    def product(self, until: str = "no function") -> Token:
        factors = [self.factor()]
        while self.waiting and self.waiting[0].function != until:
            factors.append(self.factor())
        return node("factors", None, *factors) if factors[1:] else factors[0]

    def next_is(self, *brackets: str) -> bool:
        return bool(self.waiting) and self.waiting[0].bracket in brackets

    def factor(self) -> Token:
        item = self.waiting.popleft()
        if item.kind == "name":
            return self.named(item)
        if item.function == "E":
            return self.mean(item)
        if item.function in ("grad", "partial"):
            return self.derivative(item)
        if item.function:
            return self.function(item)
        if item.bracket in ("‖", "⟨", "|") and item.below:
            return self.raised(self.norm(item), item.above)
        return self.scripted(self.resolve(item.value), item)

    def scripted(self, value: Token, item: Item) -> Token:
        """A value with the scripts of its closing bracket."""
        value = replace(value, end=max(value.end, item.value.end))
        for script in item.below:
            if word(script) == "plus":
                value = node("positive", None, value)
            elif item.bracket and not word(script):
                indices = [self.resolve(index) for index in listed(script)]
                value = use(Key(Stem("entry"), len(indices), 0, 1, "entry"), value, *indices, value)
            else:
                raise ReadError("this subscript belongs to no name", script)
        return self.raised(value, item.above)

    def raised(self, value: Token, exponents: Sequence[Token]) -> Token:
        for exponent in exponents:
            upright = (item := lone(exponent)) and item.value == Stem("T", "upright")
            if exponent.value == "transpose" or upright:
                value = node("transposed", None, value, leaf("CONSTANT", "transpose", exponent))
            elif letter(exponent) == "T":  # a power, if the value is a number
                horizon = self.seen("alone", Stem("T"), 0) or value.kind in ("use", "group")
                value = node("transposed", horizon, value, leaf("CONSTANT", "transpose", exponent))
            elif word(exponent) == "plus":
                value = node("positive", None, value)
            elif word(exponent):
                raise ReadError("this mark can only follow a name", exponent)
            else:
                value = node("power", None, value, self.resolve(exponent))
        return value

    def norm(self, item: Item) -> Token:
        """A norm or an inner product with a subscript: a weight, or the name of another norm."""
        [script, *others], value = item.below, self.resolve(item.value)
        name = word(script) or letter(script) or str(scripts.constant(script) or "")
        if others or (item.bracket == "|" and value.kind != "norm"):
            raise ReadError("this subscript belongs to no name", script)
        if name == "2":
            return replace(value, value="Euclidean")
        if name == "star":
            return use(Key(Stem("norm_dual"), 0, 0, 1, "dual", ANY_NORM), item, *value.parts)
        plain = name.isalnum() and (name in ("F", "p", "q") or not letter(script))
        if value.kind == "norm" and plain:
            return use(Key(Stem(f"norm_{name}"), 0, 0, 1, "norm"), item, *value.parts)
        if value.kind == "norm" and letter(script) in usage.INDICES | {*"xyzw"}:
            return use(
                Key(Stem("norm_at"), 0, 0, 2, "unknown"), item, self.resolve(script), *value.parts
            )
        return node("weighted", None, value, self.resolve(script))

    def arguments(self) -> tuple[list[Token], Item]:
        """The trees in the next bracket, and the bracket with its scripts."""
        bracket = self.waiting.popleft()
        return listed(bracket.value.parts[1]), bracket

    def named(self, item: Item) -> Token:
        stem = item.value
        if stem == Stem("e") and item.above and not item.below and self.is_exponential(item):
            return self.raised(leaf("CONSTANT", "e", item), item.above)
        if (operator := self.operator(item)) is not None:
            return operator
        value, exponents = self.names.name(item, bool(self.waiting))
        if stem.letter in _PREFIXES and self.waiting and not self.next_is(*_BRACKETS):
            return self.raised(self.prefixed(value), exponents)
        if not self.is_called(item):
            return self.raised(value, exponents)
        value, bracket = self.call(value, exponents)
        return self.scripted(self.raised(value, exponents), bracket)

    def is_exponential(self, item: Item) -> bool:
        return (
            not self.names.is_iterate(item, item.above[0], False)
            and (scripts.constant(item.above[0]) is None or not self.seen("raised", item.value))
            and item.above[0].value != "transpose"
            and letter(item.above[0]) != "T"
            and (item.above[0].kind != "NUMBER")
        )

    def prefixed(self, function: Token) -> Token:
        """An operator that reaches over one factor, as in `dom f` or `sin x`."""
        if function.value.stem.letter == "dom" and self.waiting[0].kind == "name":
            of = self.waiting.popleft()
            return use(Key(Stem("dom"), role="domain", of=Key(of.value, arguments=1)), of)
        value = applied(function, self.factor())
        if (
            self.waiting
            and self.waiting[0].kind == "name"
            and self.waiting[0].value.letter not in _PREFIXES
        ):
            raise ReadError(
                "this may or may not be part of the argument before it", self.waiting[0]
            )
        return value

    def is_called(self, item: Item) -> bool:
        """Whether the bracket after a name holds its arguments, and is not a factor."""
        stem, seen = item.value, self.seen
        is_word = len(stem.letter) > 1 and stem.letter not in LETTER_NAMES
        if not self.next_is(*_BRACKETS) or stem.letter in usage.INDICES - {"T", "N", "K"}:
            return False
        bracket = self.waiting[0]
        within = bracket.value.parts[1]
        if within.kind == "listing":
            return True
        alone, single = seen("alone", stem, len(item.below)), usage.is_single(within)
        if bracket.bracket != "(":
            return (
                (is_word and not alone) or (single and not bracket.above) or seen("operator", stem)
            )
        function = seen("function", stem) or seen("called", stem)
        if single and (function or not (alone and bracket.above)):
            return True
        customary = stem.letter in FUNCTION_LETTERS or is_word or "cal" in stem.labels
        if function and alone and not (customary or seen("function", stem)):
            indexed = seen("called", stem) and usage.may_be_whole(within)
            if not indexed and (stem.letter in LETTER_NAMES or stem.letter == "L"):
                return False
            name, typed = quoted(self.names.text, item), quoted(self.names.text, within)
            raise ambiguous(
                bracket, f"the product {name}*({typed})", f"a value of the function {name}"
            )
        if function or alone:
            return function and not (
                (alone
                and stem.letter in ("L", "mu", "G"))
                or (alone
                and "cal" in stem.labels
                and not single
                and not seen("function", stem))
            )
        if seen("elsewhere", "alone", stem, len(item.below)) and not seen(
            "elsewhere", "called", stem
        ):
            return False
        return customary or not (
            stem.letter in LETTER_NAMES or stem.letter == "L" or "bold" in stem.font
        )

    def call(
        self, function: Token, exponents: list[Token], sampled: bool = False
    ) -> tuple[Token, Item]:
        """A function at the arguments in the next bracket, of which the last may be a sample."""
        function = function.parts[0] if function.kind == "either" else function
        trees, bracket = self.arguments()
        key = function.value
        if exponents and exponents[0].kind == "signed":  # f^{-1} is another function
            key, _ = key._replace(stem=key.stem.labelled("^inv")), exponents.pop(0)
        if key.stem.letter in _ORDERS and not key.indices and not self.seen("function", key.stem):
            raise ReadError("an order of magnitude has no value to check", function)
        if any(part.value == "|" for part in bracket.value.parts[1].parts[1::2]):
            raise ReadError("only a mean or a probability can be conditional", bracket)
        if self.seen("random map", key.stem) and not self.is_timed(function):
            key = key._replace(below=key.below + 1, role="operator")
            function = replace(function, parts=(leaf("now", None, function), *function.parts))
        elif self.seen("random map", key.stem):
            key = key._replace(role="operator")
        parted = len(trees) > 1 and bracket.value.parts[1].parts[-2].value == ";"
        data = ("z", "s", "omega", "S", "B", "I", "D", "Z") if parted or sampled else ()
        sample = self.names.sample_in(trees[-1], data) if len(trees) > 1 else None
        value = applied(
            replace(function, value=key), *map(self.resolve, trees[: -1 if sample else None])
        )
        if (
            len(value.parts) == 2
            and key.stem.letter in ("D", "B", "V", "Delta")
            and key.stem.labels
        ):
            value = self.divergence(value)
        return self.names.sampled(value, sample) if sample else value, bracket

    def is_timed(self, function: Token) -> bool:
        found = (
            x.value.stem.letter
            for part in function.parts
            for x in scripts.nodes(part)
            if x.kind == "use"
        )
        return len(function.parts) > 1 or bool(function.parts and not {*found} & {*"ijm"})

    def divergence(self, value: Token) -> Token:
        """D_h(x, y) is the Bregman divergence of h."""
        key = value.value
        h = Stem(key.stem.labels[-1][1:])
        known = h.letter in FUNCTION_LETTERS | {"omega", "w", "R", "d"} or self.seen("function", h)
        for font in ("", "var"):
            h = h._replace(font=font) if self.seen("function", h._replace(font=font)) else h
        return (
            replace(value, value=key._replace(role="bregman", of=Key(h, arguments=1)))
            if known
            else value
        )

    def operator(self, item: Item) -> Token | None:
        """The operators that the field writes in its own way."""
        stem, name = item.value, item.value.letter
        unit = name in ("ones", "I", "chi") and (stem.font or stem.labels or name != "I")
        condition = [*item.below, *(x.value for x in list(self.waiting)[:1] if x.bracket)][:1]
        if (
            unit
            and condition
            and (event := scripts.inside(condition[0], *_BRACKETS) or condition[0]).kind
            == "comparison"
        ):
            item.below or self.waiting.popleft()
            return node("indicator", None, self.resolve(event))
        if (
            name in ("I", "Id")
            and not stem.labels
            and not item.above
            and {*map(letter, item.below)} <= {*"dnmpN"}
        ):
            if not self.seen("counter", "I") and not self.seen("called", stem):
                return leaf("identity", None, item)
        if name == "nabla" and self.is_a_function_next():
            of = self.waiting.popleft()
            merged = Stem(f"{stem}_{of.value.letter}", of.value.font, of.value.labels)
            value, exponents = self.names.name(
                replace(of, value=merged, below=item.below + of.below), False
            )
            value, bracket = self.call(value, exponents, sampled=True)
            return self.scripted(value, bracket)
        if not self.next_is(*_BRACKETS):
            return None
        if name in _MOMENTS or (name == "V" and stem.labels == ("bb",)):
            moment = self.mean(item)
            mean = moment.parts[0] if moment.kind in ("power", "transposed") else moment
            mean.kind = _MOMENTS.get(name, "variance")
            return moment
        if name.lower() == "prox" and item.below:
            return self.proximal(item)
        onto = lone(item.below[0]) if len(item.below) == 1 else None
        if (
            name in _PROJECTIONS
            and onto
            and onto.value.letter[0].isupper()
            and not self.names.is_counter(str(onto.value))
        ):
            where = self.resolve(item.below[0])
            key = Key(Stem("proj"), len(where.parts), 0, 0, "projection", where.value)
            if where.kind == "use" and not item.above:
                value, bracket = self.call(use(key, item, *where.parts), [])
                return self.scripted(value, bracket)
        return None

    def proximal(self, item: Item) -> Token:
        """prox_{t h}(v), also written with a comma, or with h above."""
        pieces = [*item.below, *item.above]
        if (
            len(pieces) == 2
            and (first := lone(pieces[0]))
            and first.value.letter in {*"fghrR", "psi", "phi"}
        ):
            pieces.reverse()
        last = pieces.pop()
        if (
            last.kind == "product"
            and len(last.parts) == 3
            and last.parts[1].value == "/"
            and lone(last.parts[0])
        ):
            pieces.append(replace(last, parts=(scripts.number(1, last), *last.parts[1:])))
            last = last.parts[0]
        *factors, function = scripts.items_of(last) or [item]
        if function is item or function.kind != "name":
            raise ReadError("expected a step and a function here, as in prox_{t h}", last)
        steps = [self.resolve(x) for x in (*pieces, *[scripts.run(factors) for _ in factors[:1]])]
        step = node("factors", None, *steps) if steps else scripts.number(1, item)
        of, _ = self.names.name(function, False)
        of = of.parts[0] if of.kind == "either" else of
        key = Key(Stem("prox"), len(of.parts), 0, 1, "prox", of.value._replace(arguments=1))
        value, bracket = self.call(use(key, item, *of.parts, step), [])
        return self.scripted(value, bracket)

    def is_a_function_next(self) -> bool:
        named = len(self.waiting) > 1 and self.waiting[0].kind == "name"
        return named and self.waiting[1].bracket in ("(", "[")

    def derivative(self, sign: Item) -> Token:
        """A gradient, a Hessian, a partial derivative or a subdifferential."""
        if not self.is_a_function_next():
            if sign.function == "grad" and (
                sign.below or sign.above
            ):  # a name, as in online learning
                return self.named(replace(sign, kind="name", value=Stem("nabla")))
            if (
                sign.function == "grad"
                and self.waiting
                and self.waiting[0].kind == "name"
                and self.waiting[0].parts
            ):
                of = self.waiting.popleft()
                return self.named(
                    replace(of, value=of.value._replace(letter=f"nabla_{of.value.letter}"))
                )
            raise ReadError("expected a function and its argument after this", sign)
        function, exponents = self.names.name(self.waiting.popleft(), True)
        value, bracket = self.call(function, exponents, sampled=not sign.below)
        second = bool(sign.above) and scripts.constant(sign.above[0]) == 2
        key, count = value.value, value.value.arguments
        wrt = lone(sign.below[0]) if len(sign.below) == 1 else None
        if sign.below and not (
            wrt and wrt.value.letter in usage.POINTS | {"lambda", "phi", "W", "X", "beta"}
        ):
            indices = [self.resolve(script) for script in sign.below]
            whole = key._replace(
                stem=Stem("grad"),
                below=key.below + len(indices),
                role="partial",
                of=key,
                drawn=None,
            )
            value = use(
                whole._replace(stem=Stem("hess")) if second else whole, sign, *indices, *value.parts
            )
        elif sign.function == "partial" and (sign.below or count > 1 or second):
            raise ReadError("only the subdifferential of a function of one point is known", sign)
        elif sign.function == "partial":
            value = use(
                Key(Stem("partial"), key.indices, 0, 1, "subdifferential", key), sign, *value.parts
            )
        else:
            place = _place_of(wrt, value.parts[-count:], sign)
            value = Token(
                "hessian" if second else "gradient", place, sign.start, bracket.end, (value,)
            )
        return self.scripted(self.raised(value, [*sign.above[second:], *exponents]), bracket)

    def function(self, item: Item) -> Token:
        """A known function, before a bracket or before the one factor that it reaches over."""
        name = item.value
        if not self.waiting or (item.below and item.function not in ("log", "Pr")):
            raise ReadError("expected a number, a name or a bracket after this", item)
        if item.function == "lg" or any(x.kind == "signed" for x in item.above):
            raise ReadError("this function is not known", item)
        if item.function == "Pr":
            return self.mean(item, "probability")
        bracket = self.waiting.popleft() if self.next_is(*_BRACKETS) else None
        if bracket is None:
            value = node("prefixed", None, name, self.factor())
        else:
            opening, within, closing = bracket.value.parts
            value = node("call", None, name, opening, self.resolve(within), closing)
        for base in item.below:
            value = node(
                "fraction", None, name, value, node("prefixed", None, name, self.resolve(base))
            )
        value = (
            self.raised(node("group", None, leaf("OPEN", "(", item), value, name), item.above)
            if item.above
            else value
        )
        return self.scripted(value, bracket) if bracket else value

    def mean(self, sign: Item, kind: str = "mean") -> Token:
        """A mean, with what it is given. Without a bracket, it reaches to the next mean."""
        if not self.waiting:
            raise ReadError("expected a number, a name or a bracket after this", sign)
        given = [self.averaged(script) for script in sign.below]
        turned = self.waiting[0].above[:1] if self.next_is("(") else ()
        row = (
            any(x.value == "transpose" or letter(x) == "T" for x in turned)
            and len(self.waiting) > 1
        )
        if row or not self.next_is(*_BRACKETS):
            body = self.product(until="E")
            return self.raised(Token(kind, "", sign.start, body.end, (body, *given)), sign.above)
        bracket = self.waiting.popleft()
        within = bracket.value.parts[1]
        parts = within.parts if within.kind == "listing" else (within,)
        bar = next((at for at in range(1, len(parts), 2) if parts[at].value == "|"), len(parts))
        if parts[bar + 1 :]:
            # What is averaged over adds nothing once it is said what is given.
            given = [
                *(x for x in given if x.kind == "field" and x.value == "past"),
                self.given(parts[bar + 1 :: 2]),
            ]
        if len(given) > 1:
            raise ReadError("this mean is given two things", sign)
        body = self.resolve(replace(within, parts=parts[:bar]) if bar > 1 else parts[0])
        mean = Token(kind, bracket.bracket, sign.start, bracket.value.end, (body, *given))
        return self.scripted(self.raised(mean, sign.above), bracket)

    def averaged(self, script: Token) -> Token:
        """The subscript of a mean: a step, or what is drawn."""
        drawn = listed(script)[-1]
        drawn = drawn.parts[0] if drawn.kind == "comparison" else drawn
        name = lone(drawn)
        if name is None or (
            letter(drawn) not in ("i", "j") and self.names.is_counter(letter(drawn))
        ):
            if script.kind == "listing" or not usage.may_be_whole(script):
                raise ReadError("expected a step here, or what is drawn", script)
            return node("field", "past", self.resolve(script))
        if letter(drawn) in ("i", "j") and not self.seen("drawn", name.value, 0):
            return node("field", "past", self.resolve(script))
        return self.drawn("over", name)

    def drawn(self, kind: str, name: Item) -> Token:
        value, _ = self.names.name(name, False)
        value = value.parts[0] if value.kind == "either" else value
        timed = [x for x in value.parts if self.is_timed(replace(value, parts=(x,)))]
        return Token(kind, value.value, name.start, name.end, (*timed, leaf("now", None, name))[:1])

    def given(self, trees: Sequence[Token]) -> Token:
        """What follows the bar in a mean. Of a list with dots, the last has all that went before."""
        dots = [at for at, tree in enumerate(trees) if scripts.is_dots(tree)]
        if dots:
            descending = dots[-1] + 1 == len(trees) or not usage.letters(trees[-1]) & usage.INDICES
            trees = trees[:1] if descending else trees[dots[-1] + 1 :]
        name = lone(trees[-1])
        if name and len(trees) == 1 and name.value.letter in _FIELDS and len(name.parts) == 1:
            index = scripts.inside(name.parts[0], "(") or name.parts[0]
            return node("field", "filtration", self.resolve(index))
        if name and name.parts and (self.names.sample_in(trees[-1]) or name.value.letter in "ij"):
            if len(trees) == 1 and (dots or any(scripts.inside(x, "[") for x in name.parts)):
                return self.drawn("after", name)
        return node("join", None, *map(self.resolve, trees))


ANY_NORM = Key(Stem("norm_any"), arguments=1, role="norm")


def _place_of(wrt: Item | None, arguments: Sequence[Token], sign: Token) -> int:
    """The argument that a gradient is taken in."""
    if len(arguments) == 1:
        return 0
    if wrt is not None:
        for place, argument in enumerate(arguments):
            keys = [x.value for x in scripts.nodes(argument) if x.kind == "use"]
            if keys and keys[0].stem.letter == wrt.value.letter:
                return place
        if len(arguments) == 2 and wrt.value.letter in "xy":
            return "xy".index(wrt.value.letter)
    raise ReadError("it is not clear in which argument this gradient is taken", sign)
