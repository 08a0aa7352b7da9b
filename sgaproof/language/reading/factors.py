"""Neighbours, once their sorts are known: a call, a power, an iterate or a product."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from sgaproof.errors import InputError
from sgaproof.kernel.signature import BLOCK, COST, FIELD, OPERATOR, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import TRIVIAL
from sgaproof.kernel.terms import Term, make
from sgaproof.language.reading import binders, meaning, precedence
from sgaproof.language.reading.iterates import iterate
from sgaproof.language.reading.phrases import Slope, quantity, sort_of, term_of, unbraced
from sgaproof.language.reading.reader import Reader
from sgaproof.language.scanning.tokens import (
    FUNCTION_LETTERS,
    FUNCTIONS,
    UNKNOWN_FUNCTIONS,
    Misread,
    Token,
    ambiguous,
    quoted,
)

_BRACKETS = ("(", "[", "\\{")


class Factors:
    """Reads the trees that stand side by side, from left to right."""

    def __init__(self, reader: Reader, trees: Sequence[Token]) -> None:
        self.reader, self.vocabulary, self.text = reader, reader.vocabulary, reader.text
        self.waiting = deque(trees)
        for at in range(1, len(trees)):
            if trees[at].kind == "group" and trees[at - 1].kind not in ("POWER", "SIGN"):
                self.waiting[at] = _without_braces(trees[at])

    def product(self) -> Token:
        factors = [self.factor()]
        while self.waiting:
            factors.append(self.factor())
        if len(factors) == 1:
            return factors[0]
        precedence.check(self.text, "adjacent", factors)
        return self.reader.built("adjacent", meaning.adjacent, *factors)

    def next_is(self, kind: str) -> bool:
        return bool(self.waiting) and self.waiting[0].kind == kind

    def bracket_is_next(self, brackets: Sequence[str] = _BRACKETS) -> bool:
        return self.next_is("group") and self.waiting[0].parts[0].value in brackets

    def take(self, after: Token | None = None) -> Token:
        if after and (not self.waiting or self.waiting[0].kind in ("POWER", "PRIME")):
            raise Misread("expected a number, a name or a bracket after this", after)
        if self.next_is("POWER") or self.next_is("PRIME"):
            raise Misread("this cannot follow what stands before it", self.waiting[0])
        return self.waiting.popleft()

    def factor(self) -> Token:
        raised_name = (
            self.next_is("NAME") and len(self.waiting) > 2 and self.waiting[1].value == "^"
        )
        if raised_name and (value := iterate(self.reader, self.waiting[0], self.waiting[2])):
            for _ in range(3):
                self.waiting.popleft()
            value = self.called(value)
        else:
            value = self.applied()
        return self.raised(value) if self.next_is("POWER") else value

    def applied(self, in_exponent: bool = False) -> Token:
        """The next name, bracket or function, with the arguments that it takes."""
        tree = self.take()
        if tree.kind == "FUNCTION" and self.next_is("STEP"):
            return self.mean_at_a_step(tree, self.waiting.popleft())
        if tree.kind == "FUNCTION":
            return self.called(self.function(tree))
        if tree.kind != "NAME":
            return self.called(self.reader.phrase(tree))
        value = self.named(tree)
        if not in_exponent and sort_of(value) in (*SCALARS, VECTOR):
            self.check_not_a_call(tree, value.value)
        return self.called(value)

    def named(self, tree: Token) -> Token:
        name, vocabulary = str(tree.value), self.vocabulary
        stem, _, mark = name.rpartition("_")
        marked = None if name in vocabulary else vocabulary.get(stem)
        if marked is not None and mark == "star" and marked.sort == BLOCK:
            return replace(tree, kind="TERM", value=make("adjoint", [marked]))
        if marked is not None and mark == "prime" and marked.sort[0] == REAL:
            self.waiting.appendleft(replace(tree, kind="PRIME"))
            return replace(tree, kind="TERM", value=marked)
        if self.bracket_is_next() and (sequence := vocabulary.sequence(name)) is not None:
            return replace(tree, kind="TERM", value=sequence)
        try:
            term = vocabulary.term(name, tree)
        except InputError as error:
            raise Misread(str(error), tree, type(error)) from None
        if vocabulary.index is not None and name not in vocabulary.bound:
            vocabulary.fonts.note(term, tree)
        return Token("TERM", term, tree.start, tree.end)

    def called(self, value: Token) -> Token:
        if self.next_is("PRIME"):
            prime = self.waiting.popleft()
            if not isinstance(sort_of(value), tuple) or not self.bracket_is_next():
                raise Misread("a prime follows a name, or a function before its argument", prime)
            point = self.reader.phrase(self.take())
            return Token("slope", Slope(term_of(value), quantity(point)), value.start, point.end)
        while self.bracket_is_next():
            touching = value.end >= self.waiting[0].start
            if not (isinstance(sort_of(value), tuple) or (sort_of(value) == OPERATOR and touching)):
                break
            value = self.call(value)
        return value

    def call(self, function: Token) -> Token:
        opening, inside, closing = self.take().parts
        if function.value == "sum" and inside.kind == "generator":
            return replace(
                self.reader.phrase(inside),
                kind="call",
                start=function.start,
                end=closing.end,
                parts=(function,),
            )
        if function.value == "E" and inside.kind == "listing" and len(inside.parts) == 3:
            mean, bar, given = inside.parts
            parts = self.reader.phrase(mean), bar, binders.field(self.reader, given)
            if sort_of(parts[2]) != FIELD:
                raise Misread("a mean is given a sigma-field, such as past or sigma(x)", given)
            arguments = replace(inside, parts=parts)
        else:
            arguments = self.reader.phrase(inside)
        return self.reader.built("call", meaning.call, function, opening, arguments, closing)

    def function(self, function: Token) -> Token:
        """A known function, before a bracket or before the one factor that it reaches over."""
        if self.bracket_is_next((*_BRACKETS, "{")):
            return self.call(function)
        tree = self.take(after=function)
        if function.value in ("grad", "hessian"):
            argument = self.named(tree) if tree.kind == "NAME" else self.reader.phrase(tree)
            while sort_of(argument) != COST and self.bracket_is_next():
                argument = self.call(argument)
            return self.reader.built("gradient", meaning.prefixed, function, argument)
        self.waiting.appendleft(tree)
        argument = self.factor()
        while argument.kind == "ROW" and self.waiting:
            argument = self.reader.built("adjacent", meaning.adjacent, argument, self.factor())
        return self.reader.built("prefixed", meaning.prefixed, function, argument)

    def mean_at_a_step(self, function: Token, step: Token) -> Token:
        r"""`\mathbb{E}_k` is the mean given the past, where the past is that of step k."""
        vocabulary = self.vocabulary
        index, past = vocabulary.get(step.value), vocabulary.get("past")
        if past is not None and past.op == "call" and index in vocabulary.times():
            mean = self.function(replace(function, end=step.end))
            if past.args[1] is vocabulary.index and mean.value.args[1] is TRIVIAL:
                return replace(
                    mean, value=make("expect", [mean.value.args[0], past.args[0](index)])
                )
        raise Misread("write what the mean is given, as in E[x | past]", step)

    def raised(self, base: Token) -> Token:
        caret = self.waiting.popleft()
        letter = unbraced(self.waiting[0])
        turned = {"T": "transpose", "H": "adjoint"}.get(str(letter.value))
        if letter.kind == "NAME" and turned and sort_of(base) not in SCALARS:
            exponent = replace(self.waiting.popleft(), kind="CONSTANT", value=turned, parts=())
        else:
            exponent = self.exponent(caret)
        precedence.check_power(self.text, base, caret, exponent)
        return self.reader.built("raised", meaning.raised, base, caret, exponent)

    def exponent(self, caret: Token) -> Token:
        if self.next_is("SIGN"):
            sign = self.waiting.popleft()
            return self.reader.built("signed", meaning.signed, sign, self.exponent(caret))
        value = self.applied(in_exponent=caret.value == "^")
        return self.raised(value) if self.next_is("POWER") else value

    def check_not_a_call(self, tree: Token, term: Term) -> None:
        """`mu(1 - x)` is a product only if something shows that mu is not a function."""
        name, vocabulary = str(tree.value), self.vocabulary
        like_a_function = name in UNKNOWN_FUNCTIONS or tree.value.base in FUNCTION_LETTERS
        after_power = self.waiting[2] if self.next_is("POWER") and len(self.waiting) > 2 else tree
        called = after_power.kind == "group" and after_power.parts[0].value == "("
        unseen = term.op == "var" and name not in vocabulary and name not in vocabulary.alone
        if like_a_function and called and unseen:  # as in f^{-1}(x + y)
            raise _not_a_function(tree)
        if not self.bracket_is_next():
            return
        group = self.waiting[0]
        opening, inside, _ = group.parts
        between = self.text[tree.end : opening.start]
        touching = not between[:1].isspace()
        raised = len(self.waiting) > 1 and self.waiting[1].kind == "POWER"
        marked = inside.kind == "NAME" and inside.value.marks
        needless = not inside.parts and not (raised and (marked or not touching))  # as in f(x)
        spaced = between in (" ", r" \bigl", r" \Bigl") and not like_a_function
        owner = term.args[0] if term.op == "call" else term
        seen = name in vocabulary.plain or name in vocabulary or owner.op != "var"
        seen = term.sort != VECTOR and (seen or owner.name in vocabulary.plain)
        if seen and touching and self._is_index(inside, opening):
            typed = quoted(self.text, inside)
            raise ambiguous(group, f"{name}*({typed})", f"a sequence, {name}_{{{typed}}}")
        if needless or not (spaced or seen):
            raise _not_a_function(tree)

    def _is_index(self, inside: Token, opening: Token) -> bool:
        """Whether a bracket holds an index and a shift, as in `(k + 1)`."""
        if [part.kind for part in inside.parts] != ["NAME", "SIGN", "NUMBER"]:
            return False
        name = str(inside.parts[0].value)
        subscript = opening.value == "[" and name in tuple("ijknt")
        return subscript or self.vocabulary.get(name) in self.vocabulary.times()


def _not_a_function(name: Token) -> Misread:
    known = ", ".join(dict.fromkeys(FUNCTIONS.values()))
    message = (
        f"{name.value} is not a known function ({known}). For a product, write {name.value}*(...)"
    )
    return Misread(f"{message}; for a function's value, give it a name", name)


def _without_braces(group: Token) -> Token:
    r"""A bracket in braces is that bracket: SymPy writes f(x) as `f{\left(x \right)}`."""
    inner = unbraced(group)
    if inner is group or inner.kind != "group" or inner.parts[0].value not in _BRACKETS:
        return group
    opening, inside, closing = inner.parts
    parts = replace(opening, start=group.start), inside, replace(closing, end=group.end)
    return replace(group, parts=parts)
