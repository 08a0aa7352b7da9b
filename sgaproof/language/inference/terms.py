"""Elaborates a resolved tree. Arithmetic and comparisons are left to the rules of the grammar."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial, reduce

from sgaproof.kernel import syntax
from sgaproof.kernel.blocks import block_le
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import FIELD, INT, OPERATOR, REAL, SCALARS, VECTOR, Sort
from sgaproof.kernel.syntax import TRIVIAL, TRUE, E, all_of, eq
from sgaproof.kernel.terms import Term, as_term, bind, fresh, variable
from sgaproof.language.elaborator import ambiguity, rules
from sgaproof.language.elaborator.nodes import (
    Limit,
    alike,
    formula,
    quantity,
    scalar,
    term_of,
    vector,
)
from sgaproof.language.inference.lexicon import Lexicon
from sgaproof.language.inference.scripts import Stem, leaf, listed, nodes
from sgaproof.language.inference.symbols import Key
from sgaproof.language.notation import probability
from sgaproof.language.reader import Dispatcher
from sgaproof.language.sets import inside
from sgaproof.language.symbol_table import SymbolTable
from sgaproof.language.tokens import ReadError, Token

_ORDERS = {"⪯": "<=", "⪰": ">="}


def _is_at_a_point(field: Token, timed: Sequence[Token]) -> bool:
    """Whether a mean is given only the x of an estimate g(x), and so is over that estimate."""
    points = field.kind == "join" and all(x.kind == "use" and not x.parts for x in field.parts)
    return points and bool(timed) and all(x.parts[0].kind == "now" for x in timed)


def fields(name: str) -> Term:
    """A sequence of sigma-fields: `past`, `filtration`, or `over_` or `after_` and a draw."""
    return variable(name, (INT, FIELD))


class Terms(Dispatcher):
    """For a node of some kind, the method `_kind` gives its term, or `as_kind` its node."""

    def __init__(self, lexicon: Lexicon, text: str, names: Mapping[str, Term]) -> None:
        super().__init__(text, SymbolTable({}, in_proof=True))
        self.lexicon, self.names = lexicon, names
        self.variables: dict[Key, Term] = {}  # those that are bound here
        self.facts: dict[Term, None] = {}
        self.notes: dict[str, None] = {}

    def elaborate(self, tree: Token) -> Token:
        if (special := getattr(self, f"as_{tree.kind}", None)) is not None:
            node: Token = special(tree, *tree.parts)
            return node
        if (rule := getattr(self, f"_{tree.kind}", None)) is None:
            return super().elaborate(tree)
        value = self.build("", lambda _: rule(tree, *tree.parts), tree).value
        return Token("TERM" if tree.kind == "use" else "value", value, tree.start, tree.end)

    def term(self, tree: Token) -> Term:
        return term_of(self.elaborate(tree))

    def quantity(self, tree: Token) -> Term:
        return quantity(self.elaborate(tree))

    def formula(self, tree: Token) -> Term:
        return formula(self.elaborate(tree))

    def index(self, tree: Token) -> Term:
        if (term := self.term(tree)).sort != INT:
            raise ReadError("expected an integer here", tree)
        return canonical(term)

    def symbol(self, key: Key) -> Term:
        symbol = self.lexicon.keys[key]
        return self.variables.get(key, self.names.get(symbol.name, symbol.term))

    @contextmanager
    def binding(self, name: Token, sort: Sort | None = None) -> Iterator[Term]:
        if name.kind != "use" or name.parts:
            raise ReadError("expected the name of a variable here", name)
        outer = self.variables
        self.variables = outer | {name.value: fresh(sort or self.lexicon.keys[name.value].sort)}
        try:
            yield self.variables[name.value]
        finally:
            self.variables = outer

    # Names

    def _use(self, tree: Token, *parts: Token) -> Term:
        order = self.lexicon.keys[tree.value].order
        function = self.symbol(tree.value)(*(self.index(parts[at]) for at in order))
        return rules.apply(leaf("TERM", function, tree), *map(self.elaborate, parts[len(order) :]))

    def _now(self, tree: Token) -> Term:
        if any(x != self.lexicon.time and str(x) in ("k", "t", "s") for x in self.variables):
            raise ReadError("it is not clear at which step this is drawn", tree)
        return self.symbol(self.lexicon.time)

    def _first(self, tree: Token) -> Term:
        if self.lexicon.first is None:
            raise ReadError("it is not clear whether this starts at 0 or at 1", tree)
        return as_term(self.lexicon.first)

    def _parameter(self, _: Token, value: Token) -> Term:
        return self.term(value)

    def _identity(self, _: Token) -> Term:
        return syntax.IDENTITY

    def _gradient(self, tree: Token, value: Token) -> Term:
        at, x = value.value.indices + tree.value, fresh(VECTOR)
        varied = (*value.parts[:at], leaf("TERM", x, tree), *value.parts[at + 1 :])
        function = bind("lambda", x, self.term(replace(value, parts=varied)))
        derivative = syntax.grad if tree.kind == "gradient" else syntax.hessian
        return derivative(function)(vector(self.elaborate(value.parts[at])))

    _hessian = _gradient

    def _slope(self, _: Token, name: Token, body: Token, point: Token) -> Term:
        with self.binding(name, VECTOR) as x:
            function = bind("lambda", x, scalar(self.elaborate(body)))
        return syntax.grad(function)(self.quantity(point))

    # Arithmetic

    def as_factors(self, _: Token, *trees: Token) -> Token:
        factors = [self.elaborate(tree) for tree in trees]
        if len(factors) == 1:
            return factors[0]
        ambiguity.check(self.text, "adjacent", factors)
        return self.build("adjacent", partial(rules.multiplied, check=rules.check_reach), *factors)

    def as_power(self, _: Token, below: Token, above: Token) -> Token:
        return self.raised(below, self.elaborate(below), above)

    def raised(self, below: Token, base: Token, above: Token) -> Token:
        exponent = self.elaborate(above)
        caret = Token("POWER", "**" if base.value == "e" else "^", base.end, base.end)
        grouped = below.kind == "mean" and below.value == "(" and above.kind == "NUMBER"
        # E(x - y)^2 and E(a^T x)^2 are means of squares.
        if grouped and (below.parts[0].kind == "total" or term_of(base.parts[2]).op == "dot"):
            power = self.build("raised", rules.raised, base.parts[2], caret, exponent)
            return Token("value", E(power.value, base.value.args[1]), base.start, exponent.end)
        if below.kind != "mean" or above.kind == "NUMBER":  # nobody puts a root inside a mean so
            ambiguity.check_power(self.text, base, caret, exponent)
        return self.build("raised", rules.raised, base, caret, exponent)

    def as_transposed(self, tree: Token, base: Token, sign: Token) -> Token:
        value = self.elaborate(base)
        if getattr(value.value, "sort", REAL) not in SCALARS:
            return self.build("raised", rules.raised, value, sign, sign)
        if (T := Key(Stem("T"))) not in self.lexicon.keys or term_of(value).op == "dot":
            raise ReadError("this is a power of a number, or the transpose of a vector", tree)
        return self.as_power(tree, base, leaf("use", T, sign))

    def as_prefixed(self, _: Token, name: Token, argument: Token) -> Token:
        return self.build("prefixed", rules.apply, name, self.elaborate(argument))

    def as_call(
        self, _: Token, name: Token, opening: Token, within: Token, closing: Token
    ) -> Token:
        parts = tuple(map(self.elaborate, within.parts if within.kind == "listing" else [within]))
        within = replace(within, parts=parts) if parts[1:] else parts[0]
        return self.build("call", rules.call, name, opening, within, closing)

    def _positive(self, _: Token, value: Token) -> Term:
        return syntax.maximum(scalar(self.elaborate(value)), 0)

    def _indicator(self, _: Token, event: Token) -> Term:
        return syntax.if_else(self.formula(event), 1, 0)

    def _norm(self, _: Token, value: Token) -> Term:
        return syntax.norm(self.quantity(value))

    def _dot(self, _: Token, *sides: Token) -> Term:
        a, b = (vector(self.elaborate(side)) for side in sides)
        return syntax.trace(syntax.transpose(a) @ b) if a.sort == OPERATOR else syntax.dot(a, b)

    def as_weighted(self, _: Token, value: Token, weight: Token) -> Token:
        parts = self.elaborate(value), weight, self.elaborate(weight)
        if weight.kind == "use" and not self.variables and parts[2].value.sort == OPERATOR:
            self.facts[block_le(syntax.ZERO[OPERATOR], parts[2].value)] = None
            self.notes["the weight of a norm is symmetric and positive semidefinite"] = None
        return self.build("weighted", rules.weighted, *parts)

    # Means

    def as_mean(self, tree: Token, body: Token, *given: Token) -> Token:
        inner = self.elaborate(body)
        sign = Token("FUNCTION", "E", tree.start, max(tree.start, inner.start - len(tree.value)))
        parts = (sign, leaf("OPEN", tree.value, sign), inner, leaf("CLOSE", "", tree))
        mean = self.build("call", lambda *_: E(quantity(inner), self.given(body, *given)), *parts)
        return mean if tree.value else replace(mean, kind="prefixed", parts=(sign, inner))

    def given(self, body: Token, field: Token | None = None) -> Term:
        """What a mean is given. One of a sample with no step is over that sample alone."""
        keys, uses = self.lexicon.keys, [x for x in nodes(body) if x.kind == "use"]
        timed = [x for x in uses if "time" in keys[x.value].indices]
        later = any(x.parts[0].kind == "total" and x.parts[0].parts[1].value == "+" for x in timed)
        for x in (x for x in timed if x.parts[0].kind == "now"):
            stem = x.value.drawn or x.value.stem
            both = any(y.value == x.value and y.parts[0].kind != "now" for y in timed)
            if both or (later and self.lexicon.seen("in a batch", stem, "")):
                raise ReadError(f"this {stem} may be that of the present step, or a new one", x)
        if field is not None and not _is_at_a_point(field, timed):
            return self.term(field)
        if not timed or any(x.parts[0].kind != "now" for x in timed):
            return TRIVIAL
        drawn = [x for x in timed if keys[x.value].role != "coin"] or timed
        return fields(f"over_{keys[drawn[0].value].name}")(self._now(body))

    def _field(self, tree: Token, index: Token) -> Term:
        return self.names.get(tree.value, fields(tree.value))(self.index(index))

    def _over(self, tree: Token, index: Token) -> Term:
        stem, keys = tree.value.stem, self.lexicon.keys
        drawn = [x for x in keys if x.drawn == stem and x.role == "sample"]
        if not drawn and stem.letter in ("D", "P"):  # a law, which is that of the only sample
            samples = [x for x in keys if x.role in ("sample", "pick")]
            drawn = samples if len({x.drawn or x.stem for x in samples}) == 1 else []
        own = (x for x in keys if x.stem == stem)
        drawn += sorted(own, key=lambda x: (not x.role, not x.indices))
        return fields(f"{tree.kind}_{keys[drawn[0]].name if drawn else stem}")(self.index(index))

    _after = _over

    def _join(self, _: Token, *known: Token) -> Term:
        for x in (x for x in known if x.kind == "use" and x.value.stem.letter[0].isupper()):
            if not self.lexicon.keys[x.value].random:
                raise ReadError("it is not clear what this mean is given", x)
        return reduce(syntax.join, map(self.quantity, known), TRIVIAL)

    def _probability(self, _: Token, event: Token, *given: Token) -> Term:
        return probability(self.formula(event), self.given(event, *given))

    def _covariance(self, tree: Token, body: Token, *given: Token) -> Term:
        """That of vectors is the trace of their matrix."""
        field = self.given(body, *given)
        a, *b = (x - E(x, field) for x in map(self.quantity, listed(body)))
        if len(b) != (tree.kind == "covariance") or (b and a.sort not in SCALARS):
            raise ReadError("only a variance, or the covariance of two numbers, is known", tree)
        return E(a * b[0] if b else (a if a.sort in SCALARS else syntax.norm(a)) ** 2, field)

    _variance = _covariance

    def _toss(self, _: Token, heads: Token, tails: Token, coin: Token, *chances: Token) -> Term:
        a, b = alike(self.elaborate(heads), self.elaborate(tails))
        c, (p, *rest) = self.term(coin), map(self.quantity, chances)
        if rest and not same(p + rest[0], as_term(1)):
            raise ReadError("the two probabilities do not add up to 1", chances[1])
        self.facts[eq(E(c, self.names.get("past", fields("past"))(self._now(coin))), p)] = None
        return c * a + (1 - c) * b

    # Formulas

    def as_comparison(self, tree: Token, *trees: Token) -> Token:
        signs = [replace(x, value=_ORDERS.get(x.value, x.value)) for x in trees[1::2]]
        if any(sign.value in (":", "⊆") for sign in signs):
            raise ReadError("this relation cannot be read here", tree)
        sides = [self.elaborate(side) for side in trees[::2]]
        parts = [x for pair in zip(sides, signs, strict=False) for x in pair]
        return self.build("comparison", rules.comparison, *parts, sides[-1])

    def _all(self, _: Token, *parts: Token) -> Term:
        return all_of(x for x in map(self.formula, parts) if x is not TRUE)

    def _any(self, _: Token, *parts: Token) -> Term:
        return syntax.any_of(map(self.formula, parts))

    def _typed(self, tree: Token, value: Token) -> Term:
        term = self.term(value)
        return eq(syntax.ceil(term), term) if tree.value == "integer" and term.sort != INT else TRUE

    def _between(self, _: Token, member: Token, low: Token, high: Token) -> Term:
        x = self.index(member)
        bounds = [self.term(low) <= x]
        return all_of(bounds if high.value == "infinity" else [*bounds, x <= self.term(high)])

    def _element(self, _: Token, member: Token, within: Token) -> Term:
        x, where = self.elaborate(member), self.term(within)
        return inside(vector(x) if where.sort[0] == VECTOR else scalar(x), where)

    def as_limit(self, tree: Token, index: Token, body: Token) -> Token:
        name = leaf("use", self.lexicon.time, index) if index.kind == "now" else index
        with self.binding(name, INT) as k:
            value = Limit(tree.value, bind("lambda", k, self.quantity(body)), k)
        return leaf("limit", value, tree)
