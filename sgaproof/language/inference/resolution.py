"""Resolves a tree: each name becomes the use of a Key, and each operator gets its reach."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sgaproof.language.inference import scripts, usage
from sgaproof.language.inference.factors import ANY_NORM, Factors
from sgaproof.language.inference.naming import Naming, use
from sgaproof.language.inference.scripts import (
    Stem,
    inside,
    is_dots,
    leaf,
    letter,
    listed,
    lone,
    node,
    nodes,
)
from sgaproof.language.inference.symbols import Key
from sgaproof.language.tokens import ReadError, Token, ambiguous, quoted

_SPACES = {"R": "real", "N": "natural", "Z": "integer", "S": "symmetric"}
_SIGNS = {"plus": ">=", "plusplus": ">"}
_KEPT = {"product", "signed", "fraction", "root", "indexed_root", "listing", "choice", "negation"}
_KEPT |= {"conjunction", "disjunction", "implication", "conditional", "surely"}


class Resolver(Naming):
    def __init__(self, text: str, seen: Callable[..., bool], for_all: frozenset[str]) -> None:
        super().__init__(text, seen, for_all)
        self.whole = scripts.parsed(text)

    def resolve(self, tree: Token) -> Token:
        if not tree.parts:
            if is_dots(tree):
                raise ReadError("dots cannot be read here", tree)
            return tree
        if tree.kind == "product" and (odd := [x for x in tree.parts[1::2] if x.value in "⊙∩"]):
            return self.unknown_product(tree, odd[-1])
        if tree.kind in _KEPT:
            return replace(tree, parts=tuple(map(self.resolve, tree.parts)))
        if (rule := getattr(self, f"_{tree.kind}", None)) is None:
            raise ReadError("this is no quantity and no comparison", tree)
        resolved: Token = rule(tree, *tree.parts)
        return resolved

    def unknown_product(self, tree: Token, sign: Token) -> Token:
        if len(tree.parts) > 3:
            raise ReadError("it is not clear how far this product reaches", sign)
        key = Key(Stem("times" if sign.value == "⊙" else "meet"), arguments=2, role="unknown")
        return use(key, tree, *map(self.resolve, tree.parts[::2]))

    def _run(self, tree: Token, *_: Token) -> Token:
        return Factors(self, scripts.items_of(tree)).product()

    def _group(self, tree: Token, opening: Token, within: Token, closing: Token) -> Token:
        double = (
            inside(within, "|") if opening.value == "|" and within.start == opening.end else None
        )
        if opening.value == "‖" or double:
            return Token("norm", None, tree.start, tree.end, (self.resolve(double or within),))
        if opening.value == "⟨":
            if len(sides := listed(within)) != 2:
                raise ReadError("an inner product has two sides", tree)
            return Token("dot", None, tree.start, tree.end, tuple(map(self.resolve, sides)))
        if opening.value == "|" and (name := lone(within)) and self.is_a_set(name.value):
            of = self.resolve(within)
            key = Key(Stem("size"), len(of.parts), role="size", of=None, drawn=name.value)
            return use(key, tree, *(of.parts[0] if of.kind == "either" else of).parts)
        if within.kind == "listing":
            raise ReadError("a list or a tuple has no value", tree)
        return replace(tree, parts=(opening, self.resolve(within), closing))

    def is_a_set(self, stem: Stem) -> bool:
        return stem.letter in ("S", "B", "I", "D", "N", "A", "V", "Omega") and (
            "cal" in stem.labels or stem.letter in ("S", "B", "I")
        )

    def _total(self, tree: Token, *parts: Token) -> Token:
        """A sum or a least value reaches over the summands that have its variable."""
        for at in range(0, len(parts) - 1, 2):
            binder = _last_binder(parts[at])
            if binder is not None and (end := self.reach(binder, parts, at)) > at:
                longer = _with_tail(parts[at], parts[at + 1 : end + 1])
                rest = (*parts[:at], longer, *parts[end + 1 :])
                return self.resolve(replace(tree, parts=rest) if rest[1:] else longer)
        if len(parts) > 4 and is_dots(parts[-3]):
            raise ReadError("write this sum with a sum sign", tree)
        return replace(tree, parts=tuple(map(self.resolve, parts)))

    def reach(self, binder: Token, parts: Sequence[Token], at: int) -> int:
        operator, _, below, *_, body = binder.parts
        if operator.value in ("argmin", "argmax"):
            return len(parts) - 1
        bound = {item.value for x in usage.bound_by(below) if (item := lone(x))}
        later = [n for n in range(at + 2, len(parts), 2) if _has_free(parts[n], bound)]
        sign, end = quoted(self.text, binder, binder.parts[-2]), later[-1] if later else at + 2
        if later:
            reached = (binder.start, parts[end].end)
            doubtful = operator.value in ("sum", "prod") and _has_free(self.whole, bound, reached)
        else:  # as in a regret: the sum of f(x_t) - f(u)
            first, second = (scripts.items_of(x)[:1] for x in (body, parts[at + 2]))
            doubtful = (
                operator.value == "sum" and parts[at] is binder and parts[at + 1].value == "-"
            )
            doubtful &= (
                bool(first and second)
                and first[0].kind == second[0].kind == "name"
                and (first[0].value.letter == second[0].value.letter in ("f", "F", "ell"))
            )
        if doubtful:
            outer = f"({quoted(self.text, binder)}) {quoted(self.text, parts[at + 1], parts[end])}"
            raise ambiguous(
                binder, f"`{outer}`", f"`{sign} ({quoted(self.text, body, parts[end])})`"
            )
        return end if later else at

    def _summation(
        self, tree: Token, operator: Token, _: Token, below: Token, *rest: Token
    ) -> Token:
        """A node "binder": its variable, its body, and two ends or else a condition or nothing."""
        variables = usage.bound_by(below)
        if operator.value == "int":
            return self.integral(tree, below, *rest)
        if below.value == "blank" or below.kind == "NUMBER":
            free = {
                x for x in usage.letters(rest[-1]) if self.is_counter(x) and x.islower()
            } - self.bound
            variables = [scripts.named(Stem(x), below) for x in free if len(free) == 1]
        if not variables or any(lone(x) is None or lone(x).parts for x in variables):  # type: ignore[union-attr]
            raise ReadError("it is not clear what this runs over", tree)
        outer, self.bound = self.bound, self.bound | {letter(x) for x in variables}
        try:
            body = self.resolve(rest[-1])
            for variable in reversed(variables):
                own = (
                    [x for x in below.parts[::2] if _is_about(x, variable)]
                    if variables[1:]
                    else [below]
                )
                limits = self.limits(own[0] if own else variable, variable, rest[1:-1])
                if below.kind == "listing" and not variables[1:]:
                    limits = [self.resolve(below)]
                if operator.value == "sum" and len(limits) == 1:
                    body, limits = node("factors", None, self.weight(limits[0]), body), []
                body = Token(
                    "binder",
                    operator.value,
                    tree.start,
                    tree.end,
                    (self.resolve(variable), body, *limits),
                )
        finally:
            self.bound = outer
        return body

    def weight(self, condition: Token) -> Token:
        """How often a member counts in a sum. A batch may hold it twice."""
        if condition.kind != "element":
            return node("indicator", None, condition)
        member, batch = condition.parts
        if (batch := batch.parts[0] if batch.kind == "either" else batch).kind != "use":
            raise ReadError("it is not clear what this runs over", condition)
        key = Key(Stem("count"), len(batch.parts) + 1, role="count", drawn=batch.value.stem)
        return use(key, condition, *batch.parts, member)

    def limits(self, below: Token, variable: Token, above: Sequence[Token]) -> list[Token]:
        signs, sides = [x.value for x in below.parts[1::2]], below.parts[::2]
        start = leaf("first", None, below)
        if below.kind != "comparison":
            first = below if below.kind == "NUMBER" else start
            return [first, self.resolve(above[0])] if above else []
        if above and signs == ["="]:
            return [self.resolve(sides[1]), self.resolve(above[0])]
        if above:
            raise ReadError("expected the first value of the index here", below)
        counts = self.is_counter(letter(variable))
        if counts and {*signs} <= {"<", "<="}:
            low = _shifted(self.resolve(sides[0]), "+", signs[0] == "<") if signs[1:] else start
            return [low, _shifted(self.resolve(sides[-1]), "-", signs[-1] == "<")]
        if counts and signs in ([">="], [">"]):
            return [
                _shifted(self.resolve(sides[1]), "+", signs == [">"]),
                leaf("CONSTANT", "infinity", below),
            ]
        if signs == ["in"] and (ends := _ends(sides[1], counts)):
            return list(map(self.resolve, ends))
        return [self.resolve(below)]

    def integral(self, tree: Token, below: Token, *rest: Token) -> Token:
        *items, d, variable = scripts.items_of(rest[-1]) or [tree, tree]
        if not items or not rest[1:] or d.kind != "name" or d.value.letter != "d":
            raise ReadError(
                "only an integral between two ends, with its differential last, is read", tree
            )
        first = below.parts[-1] if below.kind == "comparison" else below
        parts = scripts.run([variable]), scripts.run(items), first, rest[1]
        return Token("binder", "int", tree.start, tree.end, tuple(map(self.resolve, parts)))

    def _limit(self, tree: Token, operator: Token, *rest: Token) -> Token:
        towards = rest[1] if rest[1:] else None
        if towards is not None and towards.kind == "arrow":
            if "infinity" not in (x.value for x in nodes(towards.parts[2])):
                raise ReadError(
                    "the only limit that is known is that of an index at infinity", towards
                )
            towards = towards.parts[0]
        index = leaf("now", None, operator) if towards is None else self.resolve(towards)
        return Token("limit", operator.value, tree.start, tree.end, (index, self.resolve(rest[-1])))

    def _arrow(self, tree: Token, left: Token, sign: Token, right: Token) -> Token:
        if (
            not usage.letters(left) & usage.INDICES
            or letter(left)
            or "mapsto" in quoted(self.text, sign)
        ):
            raise ReadError("this arrow is no limit of a sequence", sign)
        limit = node("limit", "lim", leaf("now", None, left), self.resolve(left))
        return node("comparison", None, limit, leaf("RELATION", "=", sign), self.resolve(right))

    def _comparison(self, tree: Token, left: Token, relation: Token, *rest: Token) -> Token:
        right = rest[0]
        if rest[1:] and any(x.value in ("in", "~") for x in tree.parts[1::2]):
            links = [
                node("comparison", None, *tree.parts[n : n + 3]) for n in range(0, len(rest), 2)
            ]
            return node("all", None, *map(self.resolve, links))
        if relation.value == "~":
            raise ReadError("a law cannot be read", relation)
        posed = left.kind == "summation" and left.parts[0].value in ("min", "max", "inf")
        if posed and relation.value == "=" and _has_free(right, _bound(left)):
            left = left.parts[-1]  # in `min f(x) := ...` it is f that is defined
        if _is_argmin(left) and relation.value == "=" and not _is_argmin(right):
            left, right = right, left
        if _is_argmin(right) and relation.value in ("=", "in") and not rest[1:]:
            return node("attains", None, self.resolve(left), self.resolve(right))
        if relation.value == "in":
            return self.membership(left, right)
        return replace(tree, parts=tuple(map(self.resolve, (left, relation, right, *rest[1:]))))

    def membership(self, member: Token, within: Token) -> Token:
        x, space = self.resolve(member), lone(within)
        if (
            space
            and space.value.letter in _SPACES
            and (space.value.font or "bb" in space.value.labels)
        ):
            return self.space(x, space)
        if ends := _ends(within, False):
            return node("between", None, x, *map(self.resolve, ends))
        if (values := inside(within, "\\{")) and not any(map(is_dots, listed(values))):
            if any(part.kind in ("comparison", "quantified") for part in listed(values)):
                raise ReadError("a set that is given by a condition cannot be read", within)
            each = (
                node("comparison", None, x, leaf("RELATION", "=", y), self.resolve(y))
                for y in listed(values)
            )
            return node("any", None, *each)
        if values := inside(within, "(", "["):
            opening, _, closing = within.parts
            return node("membership", None, x, opening, opening, self.resolve(values), closing)
        return node("element", None, x, self.resolve(within))

    def space(self, x: Token, space: scripts.Item) -> Token:
        """That something is a number, a vector or a matrix, perhaps with a sign."""
        kind = _SPACES[space.value.letter]
        if space.above:
            square = space.above[0].kind == "product" or kind == "symmetric"
            kind = "matrix" if square else "vector"
        labels = [label[1:] for label in space.value.labels if label[0] in "_^"]
        signed = [
            *map(_SIGNS.get, labels),
            *(">=" if kind == "natural" else None for _ in space.below),
        ]
        signs = [">="] if kind == "natural" and not signed else signed
        if None in signs or (signs and kind in ("vector", "matrix")) or space.value.letter == "S":
            raise ReadError(
                "only the numbers, the integers and their positive parts are known", space
            )
        bounds = (
            node("comparison", None, x, leaf("RELATION", s, space), scripts.number(0, space))
            for s in signs
        )
        return node(
            "all", None, node("typed", "integer" if kind == "natural" else kind, x), *bounds
        )


def resolved(text: str, seen: Callable[..., bool], for_all: frozenset[str]) -> Token:
    resolver = Resolver(text, seen, for_all)
    tree = resolver.resolve(resolver.whole)
    if seen("dual norm"):  # then the plain norm is not known to be Euclidean
        for part in nodes(tree):
            if part.kind == "norm" and part.value is None:
                part.kind, part.value = "use", ANY_NORM
    return tree


def _is_argmin(tree: Token) -> bool:
    first = tree.parts[0] if tree.kind == "total" else tree
    return first.kind == "summation" and first.parts[0].value in ("argmin", "argmax")


def _is_about(condition: Token, variable: Token) -> bool:
    return condition.kind == "comparison" and letter(usage.bound_by(condition)[0]) == letter(
        variable
    )


def _shifted(end: Token, sign: str, strict: bool) -> Token:
    return (
        node("total", None, end, leaf("SIGN", sign, end), scripts.number(1, end)) if strict else end
    )


def _ends(within: Token, counts: bool) -> list[Token]:
    """The ends of [n], of {0, ..., K} or of {1, 2, ...}; for an index, also of [0, K]."""
    if (values := inside(within, "[")) and (counts or values.kind != "listing"):
        closed = within.parts[2].value == "["
        return [scripts.number(1, within), *listed(values)][-2:] if closed else []
    parts = listed(inside(within, "\\{") or within)
    dots = [at for at, part in enumerate(parts) if is_dots(part)]
    steps = [scripts.constant(part) for part in parts[: dots[0]]] if dots else []
    if dots not in ([1], [2], [3]) or (
        steps[1:] and steps != [steps[0] + n for n in range(len(steps)) if steps[0] is not None]
    ):
        return []
    return [parts[0], leaf("CONSTANT", "infinity", within) if is_dots(parts[-1]) else parts[-1]]


def _last_binder(tree: Token) -> Token | None:
    """The sum or the least value that a summand ends with."""
    while tree.kind in ("signed", "product", "run", "thing"):
        if tree.kind == "thing" and len(tree.parts) > 1:
            return None
        tree = tree.parts[-1]
    return tree if tree.kind == "summation" else None


def _with_tail(tree: Token, tail: Sequence[Token]) -> Token:
    """A summand whose last binder also reaches over some more summands."""
    *before, last = tree.parts
    last = node("total", None, last, *tail) if tree.kind == "summation" else _with_tail(last, tail)
    return replace(
        tree,
        value=last if tree.kind == "thing" else tree.value,
        parts=(*before, last),
        end=last.end,
    )


def _has_free(tree: Token, names: set[Stem], outside: tuple[int, int] = (0, 0)) -> bool:
    """Whether one of some names is in a tree, where nothing binds it."""
    if outside[0] <= tree.start and tree.end <= outside[1]:
        return False
    if tree.kind == "name" and tree.value in names and not tree.parts:
        return True
    parts = tree.parts
    if tree.kind == "total":  # any other binder is taken to reach as far as it can
        for at, part in enumerate(parts):
            if (
                (binder := _last_binder(part))
                and binder.start != outside[0]
                and _bound(binder) & names
            ):
                parts = parts[: at + 1]
                break
    if tree.kind == "summation":
        names = names - _bound(tree)
    return any(_has_free(part, names, outside) for part in parts)


def _bound(binder: Token) -> set[Stem]:
    return {item.value for x in usage.bound_by(binder.parts[2]) if (item := lone(x))}
