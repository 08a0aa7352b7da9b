"""Elaborates juxtaposition and superscripts. The sorts tell a call from a product."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from unicodedata import normalize

from sgaproof.errors import InputError
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import BLOCK, COST, FIELD, INT, OPERATOR, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, all_of
from sgaproof.kernel.terms import Term, as_term, make
from sgaproof.language.elaborator import ambiguity, binders, nodes, rules
from sgaproof.language.elaborator.nodes import Elaborator, sort_of, term_of, unbraced
from sgaproof.language.names import FUNCTION_LETTERS, FUNCTIONS, UNKNOWN_FUNCTIONS, name_to_latex
from sgaproof.language.notation import probability
from sgaproof.language.tokens import ReadError, Token, ambiguous, quoted, token_at

_BRACKETS = ("(", "[", "\\{")


class Juxtaposition:
    """Elaborates the trees that stand side by side, from left to right."""

    def __init__(self, ctx: Elaborator, trees: Sequence[Token]) -> None:
        self.ctx, self.symbols, self.text = ctx, ctx.symbols, ctx.text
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
        ambiguity.check(self.text, "adjacent", factors)
        return self.ctx.build("adjacent", rules.adjacent, *factors)

    def next_is(self, kind: str) -> bool:
        return bool(self.waiting) and self.waiting[0].kind == kind

    def bracket_is_next(self, brackets: Sequence[str] = _BRACKETS) -> bool:
        return self.next_is("group") and self.waiting[0].parts[0].value in brackets

    def take(self, after: Token | None = None) -> Token:
        if after and (not self.waiting or self.waiting[0].kind in ("POWER", "PRIME")):
            raise ReadError("expected a number, a name or a bracket after this", after)
        if self.next_is("POWER") or self.next_is("PRIME"):
            raise ReadError("this cannot follow what stands before it", self.waiting[0])
        return self.waiting.popleft()

    def factor(self) -> Token:
        raised = self.next_is("NAME") and len(self.waiting) > 2 and self.waiting[1].value == "^"
        if raised and (value := _iterate(self.ctx, self.waiting[0], self.waiting[2])):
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
            return self.called(self.ctx.elaborate(tree))
        value = self.named(tree)
        if not in_exponent and sort_of(value) in (*SCALARS, VECTOR):
            self.check_not_a_call(tree, value.value)
        return self.called(value)

    def named(self, tree: Token) -> Token:
        name, symbols = str(tree.value), self.symbols
        stem, _, mark = name.rpartition("_")
        marked = None if name in symbols else symbols.get(stem)
        if marked is not None and mark == "star" and marked.sort == BLOCK:
            return replace(tree, kind="TERM", value=make("adjoint", [marked]))
        if marked is not None and mark == "prime" and marked.sort[0] == REAL:
            self.waiting.appendleft(replace(tree, kind="PRIME"))
            return replace(tree, kind="TERM", value=marked)
        if self.bracket_is_next() and (sequence := symbols.sequence(name)) is not None:
            return replace(tree, kind="TERM", value=sequence)
        if self.bracket_is_next("(") and self.is_a_new_family(name):
            return replace(tree, kind="TERM", value=symbols.new_sequence(name, 1, tree))
        try:
            term = symbols.term(name, tree)
        except InputError as error:
            raise ReadError(str(error), tree, type(error)) from None
        if symbols.index is not None and name not in symbols.bound:
            symbols.note_font(term, tree)
        return Token("TERM", term, tree.start, tree.end)

    def is_a_new_family(self, name: str) -> bool:
        """Whether a new name stands before a member index, as in `L(i)`."""
        inside, symbols = self.waiting[0].parts[1], self.symbols
        new = name not in symbols and name not in symbols.plain and "_" not in name
        return new and inside.kind == "NAME" and bool(symbols.span(inside.value))

    def called(self, value: Token) -> Token:
        if self.next_is("PRIME"):
            prime = self.waiting.popleft()
            if not isinstance(sort_of(value), tuple) or not self.bracket_is_next():
                raise ReadError("a prime follows a name, or a function before its argument", prime)
            point = self.ctx.elaborate(self.take())
            slope = nodes.Slope(term_of(value), nodes.quantity(point))
            return Token("slope", slope, value.start, point.end)
        while self.bracket_is_next():
            touching = value.end >= self.waiting[0].start
            if not (isinstance(sort_of(value), tuple) or (sort_of(value) == OPERATOR and touching)):
                break
            if sort_of(value) == OPERATOR and self.raises_its_bracket(value):
                break
            value = self.call(value)
        return value

    def raises_its_bracket(self, matrix: Token) -> bool:
        """In `A(B + C)^-1` the power is the bracket's. In `A(x)^T` it can only be that of A x."""
        group, caret = self.waiting[0], token_at(list(self.waiting)[:2], 1)
        if caret.kind != "POWER" or sort_of(self.ctx.elaborate(group)) == VECTOR:
            return False
        if caret.value == "**":  # Python closes a call first
            A, B = quoted(self.text, matrix), quoted(self.text, group)
            raise ambiguous(caret, f"`{A}*{B}**...`", f"`({A}*{B})**...`")
        return True

    def call(self, function: Token) -> Token:
        opening, inside, closing = self.take().parts
        if function.value == "mean" and inside.kind != "generator":
            raise ReadError(
                "write mean(a(i) for i) over members, or E[...] over outcomes", function
            )
        if function.value in ("sum", "mean") and inside.kind == "generator":
            total = self.ctx.elaborate(inside).value
            if function.value == "mean":
                total /= canonical(total.args[2] - total.args[1])
            return Token("call", total, function.start, closing.end, (function,))
        if function.value == "Pr" and any(part.value == "|" for part in inside.parts[1::2]):
            return self.conditional_probability(function, inside, closing)
        if function.value == "E" and inside.kind == "listing" and len(inside.parts) == 3:
            mean, bar, given = inside.parts
            parts = self.ctx.elaborate(mean), bar, binders.field(self.ctx, given)
            if sort_of(parts[2]) != FIELD:
                raise ReadError("a mean is given a sigma-field, such as past or sigma(x)", given)
            arguments = replace(inside, parts=parts)
        else:
            arguments = self.ctx.elaborate(inside)
        return self.ctx.build("call", rules.call, function, opening, arguments, closing)

    def conditional_probability(self, function: Token, inside: Token, closing: Token) -> Token:
        """`Pr[A, B | past]`, in which a comma is "and"."""
        *events, bar, last = inside.parts
        given = binders.field(self.ctx, last)
        if bar.value != "|" or sort_of(given) != FIELD:
            advice = "; given an event B, write Pr[A and B]/Pr[B]"
            raise ReadError(f"a probability is given a sigma-field, such as past{advice}", last)
        event = all_of(nodes.formula(self.ctx.elaborate(tree)) for tree in events[::2])
        value = probability(event, given.value)
        return Token("call", value, function.start, closing.end, (function,))

    def function(self, function: Token) -> Token:
        """A known function, before a bracket or before the one factor that it reaches over."""
        if self.bracket_is_next((*_BRACKETS, "{")):
            return self.call(function)
        tree = self.take(after=function)
        if function.value in ("grad", "hessian"):
            argument = self.named(tree) if tree.kind == "NAME" else self.ctx.elaborate(tree)
            while sort_of(argument) != COST and self.bracket_is_next():
                argument = self.call(argument)
            return self.ctx.build("gradient", rules.apply, function, argument)
        self.waiting.appendleft(tree)
        argument = self.factor()
        while argument.kind == "ROW" and self.waiting:
            argument = self.ctx.build("adjacent", rules.adjacent, argument, self.factor())
        return self.ctx.build("prefixed", rules.apply, function, argument)

    def mean_at_a_step(self, function: Token, step: Token) -> Token:
        r"""`\mathbb{E}_k` is the mean given the past, where the past is that of step k."""
        symbols = self.symbols
        index, past = symbols.get(step.value), symbols.get("past")
        if past is not None and past.op == "call" and index in symbols.running_indices():
            mean = self.function(replace(function, end=step.end))
            if past.args[1] is symbols.index and mean.value.args[1] is TRIVIAL:
                return replace(mean, value=E(mean.value.args[0], past.args[0](index)))
        raise ReadError("write what the mean is given, as in E[x | past]", step)

    def raised(self, base: Token) -> Token:
        caret = self.waiting.popleft()
        letter = unbraced(self.waiting[0])
        turned = {"T": "transpose", "H": "adjoint"}.get(str(letter.value))
        if letter.kind == "NAME" and turned and sort_of(base) not in SCALARS:
            exponent = replace(self.waiting.popleft(), kind="CONSTANT", value=turned, parts=())
        else:
            exponent = self.exponent(caret)
        ambiguity.check_power(self.text, base, caret, exponent)
        return self.ctx.build("raised", rules.raised, base, caret, exponent)

    def exponent(self, caret: Token) -> Token:
        if self.next_is("SIGN"):
            sign = self.waiting.popleft()
            return self.ctx.build("signed", rules.signed, sign, self.exponent(caret))
        value = self.applied(in_exponent=caret.value == "^")
        return self.raised(value) if self.next_is("POWER") else value

    def check_not_a_call(self, tree: Token, term: Term) -> None:
        """`mu(1 - x)` is a product only if something shows that mu is not a function."""
        name, symbols = str(tree.value), self.symbols
        like_a_function = name in UNKNOWN_FUNCTIONS or tree.value.base in FUNCTION_LETTERS
        after_power = self.waiting[2] if self.next_is("POWER") and len(self.waiting) > 2 else tree
        called = after_power.kind == "group" and after_power.parts[0].value == "("
        unseen = term.op == "var" and name not in symbols and name not in symbols.alone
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
        seen = name in symbols.plain or name in symbols or owner.op != "var"
        seen = term.sort != VECTOR and (seen or owner.name in symbols.plain)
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
        return subscript or self.symbols.get(name) in self.symbols.running_indices()


def _not_a_function(name: Token) -> ReadError:
    known = ", ".join(dict.fromkeys(FUNCTIONS.values()))
    advice = f"For a product, write {name.value}*(...); for a function's value, give it a name"
    return ReadError(f"{name.value} is not a known function ({known}). {advice}", name)


def _without_braces(group: Token) -> Token:
    r"""A bracket in braces is that bracket: SymPy writes f(x) as `f{\left(x \right)}`."""
    inner = unbraced(group)
    if inner is group or inner.kind != "group" or inner.parts[0].value not in _BRACKETS:
        return group
    opening, inside, closing = inner.parts
    parts = replace(opening, start=group.start), inside, replace(closing, end=group.end)
    return replace(group, parts=parts)


def _iterate(ctx: Elaborator, base: Token, above: Token) -> Token | None:
    """The iterate that a name and its superscript are, or None for a power. Both is refused."""
    name, symbols, inner = str(base.value), ctx.symbols, unbraced(above)
    if above.kind == "SIGN" or inner.kind in ("CONSTANT", "FUNCTION"):
        return None
    bracketed = inner is not above and inner.kind == "group" and inner.parts[0].value in "(["
    typed = normalize("NFKC", quoted(ctx.text, inner.parts[1] if bracketed else inner))
    if bracketed and inner.start == above.start:  # the brackets are raised characters too
        typed = typed.removeprefix("(").removesuffix(")")
    sequence = symbols.sequence(name)
    if sequence is None:
        moving = _may_move(ctx, name, typed) and _moves(ctx, above)
        if bracketed and moving and name not in symbols:
            sequence = symbols.new_sequence(name, 1, base)
        elif bracketed or moving or typed in ("0", "1"):
            exponent = typed if typed.isalnum() else f"({typed})"
            lowered = name_to_latex(f"{name}_INDEX").replace(r"\mathrm{INDEX}", typed)
            lowered = lowered if "_" in name else f"{name}_{{{typed}}}"
            raise ambiguous(above, f"the power {name}**{exponent}", f"the iterate {lowered}")
        else:
            return None
    index = term_of(ctx.elaborate(above))
    if index.sort != INT or (index.variables and typed.startswith("-")):
        advice = "; write exp(...) for the exponential" if name == "e" else ""
        raise ReadError(f"{name} is a sequence, and {typed} is no index of it{advice}", above)
    if not (bracketed or index.variables or index is as_term(0)):
        present = f"{name}({'k' if symbols.index is None else symbols.index})"
        raise ambiguous(above, f"the power {present}**{typed}", f"the iterate {name}({typed})")
    return Token("TERM", sequence(index), base.start, above.end)


def _may_move(ctx: Elaborator, name: str, typed: str) -> bool:
    """Whether a name is only ever raised, or abbreviates something that has the index."""
    symbols = ctx.symbols
    if typed in ("T", "H") or typed.isdigit() or not symbols.running_indices():
        return False
    if (known := symbols.get(name)) is None:
        return name not in symbols.alone and not symbols.is_value(name)
    return "_" not in name and known.op != "var" and symbols.index in known.variables


def _moves(ctx: Elaborator, above: Token) -> bool:
    """Whether a superscript is made of integers, the index among them."""
    terms = [ctx.symbols.get(name) for name in nodes.names_of(above)]
    integers = all(term is not None and term.sort == INT for term in terms)
    return integers and not ctx.symbols.running_indices().isdisjoint(terms)
