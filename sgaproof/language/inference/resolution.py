"""Resolves a tree: each name becomes the use of a Key, and each operator gets its reach."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from sgaproof.language.inference import (
    dots,
    operators,
    pairs,
    reach,
    relations,
    scripts,
    slashes,
    usage,
)
from sgaproof.language.inference.factors import Factors
from sgaproof.language.inference.naming import Naming, indexed, use
from sgaproof.language.inference.relations import compared
from sgaproof.language.inference.scripts import Stem, leaf, listed, lone, node, nodes
from sgaproof.language.inference.symbols import Key
from sgaproof.language.tokens import NO_TOKEN, ReadError, Token, quoted

Answers = dict[usage.Seen, bool]
Resolved = tuple[Token | ReadError, list[str]]  # a tree or why there is none, and the guesses in it
_KEPT = {"signed", "fraction", "root", "indexed_root", "listing", "negation", "surely"}
_KEPT |= {"parameter"}
_KEPT |= {"conjunction", "disjunction", "implication"}


class Resolver(Naming):
    """A method whose name is a rule of the grammar, after an underscore, resolves its nodes."""

    def resolve(self, tree: Token) -> Token:
        if scripts.is_dots(tree):
            raise ReadError("it is not clear what the dots stand for", tree)
        if not tree.parts:
            return (tree.value == "blank" and self.point) or tree
        if tree.kind == "signed" and [x.value for x in tree.parts] == ["+", "infinity"]:
            return tree.parts[1]
        if tree.kind == "fraction" and (slope := operators.as_a_gradient(tree, [])):
            return Factors(self, slope).product()
        if tree.kind in _KEPT:
            return self.each_part(tree)
        if (rule := getattr(self, f"_{tree.kind}", None)) is None:
            raise ReadError("this is no quantity and no comparison", tree)
        resolved: Token = rule(tree, *tree.parts)
        return resolved

    def each_part(self, tree: Token) -> Token:
        return Token(tree.kind, None, tree.start, tree.end, tuple(map(self.resolve, tree.parts)))

    def _run(self, tree: Token, *_: Token) -> Token:
        return Factors(self, scripts.items_of(tree)).product()

    def _total(self, tree: Token, *parts: Token) -> Token:
        if (last := parts[-1]).kind == "product" and last.parts[1].value == "mod":
            if last.parts[0].kind == "NUMBER":  # t + 1 mod H is the remainder of t + 1
                whole = replace(tree, parts=(*parts[:-1], last.parts[0]))
                return self.resolve(replace(last, parts=(whole, *last.parts[1:])))
            if scripts.shape(last.parts[0]) != scripts.shape(parts[0]):
                raise ReadError("it is not clear what this is the remainder of", last)
        dotted = any(map(scripts.is_dots, parts))
        return self.resolve(dots.with_a_sign(tree)) if dotted else reach.total(self, tree)

    def _summation(self, tree: Token, *_: Token) -> Token:
        return reach.summation(self, tree)

    def _comparison(self, tree: Token, *_: Token) -> Token:
        return relations.comparison(self, tree)

    def _product(self, tree: Token, *parts: Token) -> Token:
        if settled := slashes.with_its_reach(self, tree):
            return self.resolve(settled)
        if parts[-2].value == "mod" and not parts[3:]:
            name = leaf("FUNCTION", "mod", parts[1])
            both = node("listing", None, parts[0], leaf("COMMA", ",", name), parts[2])
            return node("call", None, name, name, self.each_part(both), leaf("CLOSE", "(", tree))
        if not (odd := [sign for sign in parts[1::2] if sign.value not in "*·/@"]):
            return self.each_part(tree)
        if parts[3:] or odd[0].value in ("∩", "mod"):
            raise ReadError("this operation cannot be read here", odd[0])
        entries = odd[0].value in ("odot", "oslash")
        key = Key(Stem(odd[0].value), arguments=2, role="entrywise" if entries else "unknown")
        return use(key, tree, *map(self.resolve, parts[::2]))

    def _group(self, tree: Token, opening: Token, within: Token, closing: Token) -> Token:
        if by_halves := pairs.product(self, tree):
            return by_halves
        if opening.value == "‖":
            value = self.resolve(within)
            if self.seen("dual norm"):  # then this one is not known to be Euclidean
                return use(operators.ANY_NORM, tree, value)
            return Token("norm", None, tree.start, tree.end, (value,))
        if opening.value == "⟨":
            if len(sides := listed(within)) != 2:
                raise ReadError("an inner product has two sides", tree)
            return Token("dot", None, tree.start, tree.end, tuple(map(self.resolve, sides)))
        if (
            opening.value == "|"
            and (name := lone(within))
            and (_is_a_batch(name) or self.seen("batch", name.value))
        ):
            indices = indexed(self.resolve(within)).parts
            return use(
                Key(Stem("size"), len(indices), role="size", drawn=name.value), tree, *indices
            )
        if within.kind == "comparison" and quoted(self.text, within.parts[1]) == ":=":
            within = within.parts[0]  # the definition is a statement of its own
        if scripts.commas(within) == [","] and pairs.is_an_inner_product(tree, self.whole):
            return self._group(tree, replace(opening, value="⟨"), within, closing)
        if within.kind == "listing":
            raise ReadError("a list or a tuple has no value", tree)
        return replace(tree, parts=(opening, self.resolve(within), closing))

    def _choice(self, tree: Token, value: Token, _: Token, case: Token, *rest: Token) -> Token:
        """A value by cases. The last may have a condition too, and leave some out."""
        other, chance, condition = rest[-1], _chance(case), None
        if other.kind == "conditional":
            other, condition = other.parts[0], other.parts[2]
        if chance is not None:
            if other.kind == "choice" or (condition and not _chance(condition)):
                raise ReadError("only a choice between two values by chance can be read", tree)
            chances = [x for x in (chance, condition and _chance(condition)) if x]
            coin = use(
                Key(Stem("coin").labelled(f"_{scripts.stems(self.whole)[0]}"), 1, role="coin"),
                case,
                leaf("now", None, case),
            )
            return node(
                "toss", None, *map(self.resolve, (value, other)), coin, *map(self.resolve, chances)
            )
        cases = [value, other, case, *([condition] if condition else [])]
        return Token("cases", None, tree.start, tree.end, tuple(map(self.resolve, cases)))

    def _limit(self, tree: Token, operator: Token, *rest: Token) -> Token:
        towards, body = rest[1] if rest[1:] else None, self.resolve(rest[-1])
        if towards is not None and towards.kind == "arrow":
            towards, end = towards.parts[::2]
            if "infinity" not in (x.value for x in nodes(end)):
                x = self.resolve(towards)
                parts = x, body, compared(x, "=", self.resolve(end))
                return Token("binder", operator.value, tree.start, tree.end, parts)
        index = leaf("now", None, operator) if towards is None else self.resolve(towards)
        return Token("limit", operator.value, tree.start, tree.end, (index, body))

    def _arrow(self, tree: Token, left: Token, sign: Token, right: Token) -> Token:
        timed = usage.letters(left) & usage.INDICES and not scripts.letter(left)
        if not timed or "mapsto" in quoted(self.text, sign):
            raise ReadError("this arrow is no limit of a sequence", sign)
        limit = node("limit", "lim", leaf("now", None, left), self.resolve(left))
        return compared(limit, "=", self.resolve(right))


@lru_cache(maxsize=1 << 15)
def _readings(text: str, for_all: frozenset[str]) -> list[tuple[Answers, Resolved]]:
    """The ways in which a text has been resolved, each with the observations that led to it."""
    return []


def resolved(text: str, seen: Callable[..., bool], for_all: frozenset[str]) -> Resolved:
    """One given is read with many proofs, so the answer is kept."""
    for answers, earlier in (readings := _readings(text, for_all)):
        if all(seen(*question) == answer for question, answer in answers.items()):
            return earlier
    answers = {}
    try:
        resolver = Resolver(text, lambda *x: answers.setdefault(x, seen(*x)), for_all)
        found: Resolved = resolver.resolve(resolver.whole), resolver.guesses
    except ReadError as fault:
        found = fault.with_traceback(None), []
    except RecursionError:
        found = scripts.too_deep(NO_TOKEN), []
    readings[:] = [(answers, found), *readings[:3]]
    return found


def _is_a_batch(name: scripts.Item) -> bool:
    letter = name.value.letter
    return (
        "cal" in name.value.labels or letter == "S" or (letter in ("B", "I") and bool(name.parts))
    )


def _chance(case: Token) -> Token | None:
    """The p of a case that holds with probability p."""
    by_chance = case.kind == "comparison" and scripts.word(case.parts[0]) == "chance"
    return case.parts[2] if by_chance and len(case.parts) == 3 else None
