"""Elaborates a resolved tree. Arithmetic and comparisons are left to the rules of the grammar."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial, reduce

from sgaproof.kernel import syntax
from sgaproof.kernel.normal import by_order, canonical
from sgaproof.kernel.signature import FIELD, FORMULA, INT, OPERATOR, REAL, SCALARS, VECTOR, Sort
from sgaproof.kernel.syntax import TRIVIAL, TRUE, E, all_of, eq, implies
from sgaproof.kernel.terms import Term, as_term, bind, fresh, substitute, subterms, variable
from sgaproof.language.elaborator import ambiguity, rules
from sgaproof.language.elaborator.nodes import Limit, formula, quantity, scalar, term_of, vector
from sgaproof.language.inference.lexicon import Lexicon
from sgaproof.language.inference.scripts import Stem, leaf, listed, nodes
from sgaproof.language.inference.symbols import Key, Symbol
from sgaproof.language.notation import probability
from sgaproof.language.reader import Dispatcher
from sgaproof.language.sets import inside
from sgaproof.language.symbol_table import SymbolTable
from sgaproof.language.tokens import ReadError, Token

_ORDERS = {"⪯": "<=", "⪰": ">="}


def fields(name: str) -> Term:
    """A sequence of sigma-fields: `past`, `filtration`, or `over_` or `after_` and a draw."""
    return variable(name, (INT, FIELD))


class Builder(Dispatcher):
    """A method whose name is a kind of node with an underscore gives the term of that."""

    def __init__(
        self, lexicon: Lexicon, text: str, names: Mapping[str, Term], free: Sequence[Term]
    ):
        super().__init__(text, SymbolTable({}, in_proof=True))
        self.lexicon, self.names, self.free = lexicon, names, free
        self.variables: dict[Key, Term] = {}  # those that are bound here
        self.facts: dict[Term, None] = {}
        self.notes: dict[str, None] = {}

    def elaborate(self, tree: Token) -> Token:
        if (special := getattr(self, f"as_{tree.kind}", None)) is not None:
            node: Token = special(tree, *tree.parts)
            return node
        if (rule := getattr(self, f"_{tree.kind}", None)) is None:
            return super().elaborate(tree)
        node = self.build(
            "TERM" if tree.kind == "use" else "group", lambda _: rule(tree, *tree.parts), tree
        )
        return (
            replace(node, parts=())
            if tree.kind == "use"
            else replace(node, kind=tree.kind + "_", parts=())
        )

    def term(self, tree: Token) -> Term:
        return term_of(self.elaborate(tree))

    def index(self, tree: Token) -> Term:
        if (term := self.term(tree)).sort != INT:
            raise ReadError("expected an integer here", tree)
        return canonical(term)

    def symbol(self, key: Key) -> Term:
        symbol = self.lexicon.keys[key]
        return self.variables.get(key, self.names.get(symbol.name, symbol.term))

    # Names

    def _use(self, tree: Token, *parts: Token) -> Term:
        order = self.lexicon.keys[tree.value].order
        value = self.symbol(tree.value)(*(self.index(parts[at]) for at in order))
        return self.called(value, parts[len(order) :])

    def called(self, function: Term, trees: Sequence[Token]) -> Term:
        return rules.apply(Token("TERM", function, 0, 0), *map(self.elaborate, trees))

    def _now(self, tree: Token) -> Term:
        others = [x for x in self.variables if x != self.lexicon.time and x.stem.letter in "kts"]
        if others:
            raise ReadError("it is not clear at which step this is drawn", tree)
        return self.symbol(self.lexicon.time)

    def _first(self, tree: Token) -> Term:
        if self.lexicon.first is None:
            raise ReadError("it is not clear whether this starts at 0 or at 1", tree)
        return as_term(self.lexicon.first)

    def _identity(self, _: Token) -> Term:
        return syntax.IDENTITY

    def _gradient(self, tree: Token, value: Token) -> Term:
        at, x = value.value.indices + tree.value, fresh(VECTOR)
        varied = (*value.parts[:at], leaf("TERM", x, tree), *value.parts[at + 1 :])
        function = bind("lambda", x, self.term(replace(value, parts=varied)))
        derivative = syntax.grad if tree.kind == "gradient" else syntax.hessian
        return derivative(function)(vector(self.elaborate(value.parts[at])))

    _hessian = _gradient

    # Arithmetic

    def as_factors(self, _: Token, *trees: Token) -> Token:
        factors = [self.elaborate(tree) for tree in trees]
        ambiguity.check(self.text, "adjacent", factors)
        return self.build("adjacent", partial(rules.multiplied, check=rules.check_reach), *factors)

    def as_power(self, tree: Token, base: Token, exponent: Token) -> Token:
        base, exponent = self.elaborate(base), self.elaborate(exponent)
        caret = Token("POWER", "**" if base.value == "e" else "^", base.end, base.end)
        if base.kind == "call" and base.parts[0].value == "E" and base.parts[1].value == "(":
            # On the page, E(x - y)^2 is the mean of a square.
            inner = self.build("raised", rules.raised, base.parts[2], caret, exponent)
            return replace(inner, kind="mean_", value=E(inner.value, base.value.args[1]), parts=())
        ambiguity.check_power(self.text, base, caret, exponent)
        return self.build("raised", rules.raised, base, caret, exponent)

    def as_transposed(self, tree: Token, base: Token, sign: Token) -> Token:
        value = self.elaborate(base)
        if getattr(value.value, "sort", REAL) in SCALARS:
            if (T := Key(Stem("T"))) not in self.lexicon.keys:
                raise ReadError("this is a power of a number, or the transpose of a vector", tree)
            return self.as_power(tree, base, leaf("use", T, sign))
        return self.build("raised", rules.raised, value, sign, sign)

    def as_prefixed(self, tree: Token, *parts: Token) -> Token:
        return self.build("prefixed", rules.apply, parts[0], self.elaborate(parts[1]))

    def as_call(
        self, _: Token, name: Token, opening: Token, within: Token, closing: Token
    ) -> Token:
        parts = (
            [self.elaborate(x) if at % 2 == 0 else x for at, x in enumerate(within.parts)]
            if within.kind == "listing"
            else None
        )
        within = replace(within, parts=tuple(parts)) if parts else self.elaborate(within)
        return self.build("call", rules.call, name, opening, within, closing)

    def _positive(self, _: Token, value: Token) -> Term:
        return syntax.maximum(scalar(self.elaborate(value)), 0)

    def _indicator(self, _: Token, event: Token) -> Term:
        return syntax.if_else(formula(self.elaborate(event)), 1, 0)

    def _norm(self, _: Token, value: Token) -> Term:
        return syntax.norm(quantity(self.elaborate(value)))

    def _dot(self, _: Token, *sides: Token) -> Term:
        a, b = (vector(self.elaborate(side)) for side in sides)
        return syntax.trace(syntax.transpose(a) @ b) if a.sort == OPERATOR else syntax.dot(a, b)

    def as_weighted(self, _: Token, value: Token, weight: Token) -> Token:
        return self.build(
            "weighted", rules.weighted, self.elaborate(value), weight, self.elaborate(weight)
        )

    # Means

    def as_mean(self, tree: Token, body: Token, *given: Token) -> Token:
        inner, name = self.elaborate(body), leaf("FUNCTION", "E", tree)
        name.end = name.start
        parts = (name, leaf("OPEN", tree.value, name), inner, leaf("CLOSE", "", tree))
        mean = self.build("call", lambda *_: E(quantity(inner), self.given(body, *given)), *parts)
        return mean if tree.value else replace(mean, kind="prefixed", parts=(name, inner))

    def given(self, body: Token, field: Token | None = None) -> Term:
        """What a mean is given. One of a sample with no step is over that sample alone."""
        if field is not None:
            return self.term(field)
        uses = [x for x in nodes(body) if x.kind == "use"]
        drawn = [x for x in uses if x.parts and x.parts[0].kind == "now"]
        timed = any(x not in drawn and "time" in self.lexicon.keys[x.value].indices for x in uses)
        if not drawn or timed:
            return TRIVIAL
        return fields(f"over_{self.lexicon.keys[drawn[0].value].name}")(self._now(body))

    def _field(self, tree: Token, index: Token) -> Term:
        return self.names.get(tree.value, fields(tree.value))(self.index(index))

    def _over(self, tree: Token, index: Token) -> Term:
        stem, keys = tree.value.stem, self.lexicon.keys
        drawn = [x for x in keys if x.drawn == stem and x.role == "sample"]
        drawn += sorted(
            (x for x in keys if x.stem == stem), key=lambda x: (not x.role, not x.indices)
        )
        name = keys[drawn[0]].name if drawn else str(stem)
        return fields(f"{tree.kind}_{name}")(self.index(index))

    _after = _over

    def _join(self, _: Token, *known: Token) -> Term:
        return reduce(syntax.join, (quantity(self.elaborate(x)) for x in known), TRIVIAL)

    def _probability(self, _: Token, event: Token, *given: Token) -> Term:
        return probability(formula(self.elaborate(event)), self.given(event, *given))

    def _covariance(self, tree: Token, body: Token, *given: Token) -> Term:
        field = self.given(body, *given)
        values = [quantity(self.elaborate(x)) for x in listed(body)]
        centred = [x - E(x, field) for x in values]
        if tree.kind == "variance" and len(values) == 1:
            return E(
                (syntax.norm(centred[0]) if values[0].sort == VECTOR else centred[0]) ** 2, field
            )
        if len(values) != 2 or any(x.sort not in SCALARS for x in values):
            raise ReadError("only the covariance of two numbers is known", tree)
        return E(centred[0] * centred[1], field)

    _variance = _covariance

    # Formulas

    def as_comparison(self, tree: Token, *trees: Token) -> Token:
        if _is_a_series(trees[0]) and trees[-1].value == "infinity" and trees[1].value in "<=":
            with self.binding(trees[0].parts[0], INT) as j:
                terms = bind("lambda", j, self.term(trees[0].parts[1]))
            value = syntax.summable(terms)
            return leaf("comparison", value if trees[1].value == "<" else ~value, tree)
        signs = (
            replace(x, value=_ORDERS[x.value]) if x.kind == "RELATION" and x.value in _ORDERS else x
            for x in trees
        )
        return self.build("comparison", rules.comparison, *map(self.elaborate, signs))

    def _all(self, _: Token, *parts: Token) -> Term:
        return all_of(x for part in parts if (x := formula(self.elaborate(part))) is not TRUE)

    def _any(self, _: Token, *parts: Token) -> Term:
        return syntax.any_of(formula(self.elaborate(part)) for part in parts)

    def _typed(self, tree: Token, value: Token) -> Term:
        term = self.term(value)
        return eq(syntax.ceil(term), term) if tree.value == "integer" and term.sort != INT else TRUE

    def _between(self, _: Token, member: Token, low: Token, high: Token) -> Term:
        x = self.index(member)
        bounds = [self.index(low) <= x]
        return all_of(bounds if high.value == "infinity" else [*bounds, x <= self.index(high)])

    def _element(self, _: Token, member: Token, within: Token) -> Term:
        """`a in b + c S` says that (a - b)/c is in S."""
        x = quantity(self.elaborate(member))
        if within.kind == "use":
            where = self.term(within)
            return inside(vector(leaf("TERM", x, member)) if where.sort[0] == VECTOR else x, where)
        raise ReadError("only a set with a name can be read", within)

    def as_limit(self, tree: Token, index: Token, body: Token) -> Token:
        index = leaf("use", self.lexicon.time, index) if index.kind == "now" else index
        with self.binding(index, INT) as k:
            value = Limit(tree.value, bind("lambda", k, quantity(self.elaborate(body))), k)
        return leaf("limit", value, tree)

    # Sums, least values and the like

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

    def ends(self, name: Token, limits: Sequence[Token]) -> tuple[Term, Term | None]:
        """The first and the last value of an index. If it has none, they are those that it has elsewhere."""
        ranges = [limits] if limits else [*self.lexicon.ranges.get(name.value, {}).values()]
        if not ranges and name.value.stem.letter in "ij" and name.value != self.lexicon.time:
            size = self.helper("n", "members", TRUE, INT, lambda n: [n >= 1])
            return as_term(1), size
        if len(ranges) != 1:
            raise ReadError(f"it is not clear which values {name.value} takes here", name)
        first, last = ranges[0]
        return self.index(first), None if last.value == "infinity" else self.index(last)

    def over(self, tree: Token) -> tuple[Term, Term, Term, Term | None, Term | None]:
        """The variable of a binder, its body and its domain; and its ends, if it has any."""
        name, body, *limits = tree.parts
        counts = self.lexicon.keys[name.value].sort == INT and len(limits) != 1
        first = last = None
        if tree.value == "int":
            first, last = (scalar(self.elaborate(end)) for end in limits)
        elif counts:
            first, last = self.ends(name, limits)
        with self.binding(name, REAL if tree.value == "int" else None) as x:
            domain = formula(self.elaborate(limits[0])) if len(limits) == 1 else TRUE
            if first is not None:
                domain = first <= x if last is None else (first <= x) & (x <= last)
            return x, quantity(self.elaborate(body)), domain, first, last

    def _binder(self, tree: Token, *_: Token) -> Term:
        operator, (x, body, domain, first, last) = tree.value, self.over(tree)
        if operator == "sum" and first is not None and last is not None:
            return syntax.total(bind("lambda", x, body), first, canonical(last + 1))
        if operator.startswith("arg"):
            raise ReadError("the points of a least value can only be set equal to something", tree)
        meaning = bind("forall", x, implies(domain, eq(body, body)))
        finite = first is not None and last is not None and operator != "int"

        def facts(value: Term) -> list[Term]:
            if operator == "prod" and first is not None and last is not None:
                return []
            if operator in ("sum", "int", "prod"):
                return []
            bound = value <= body if operator in ("min", "inf") else body <= value
            if first is None or last is None:
                self.notes[f"each {operator} is finite"] = None
                return [_for_all(x, domain, bound)]
            attained = bind("exists", x, domain & eq(value, body))
            return [_for_all(x, domain, bound), implies(first <= last, attained)]

        sort = REAL if body.sort == INT else body.sort
        name = {"int": "integral", "sum": "series", "prod": "product"}.get(operator, operator)
        return self.helper(
            f"{name}_{tree.parts[0].value}",
            operator,
            meaning,
            sort,
            facts,
            not finite or operator == "prod",
        )

    def helper(
        self,
        name: str,
        kind: str,
        meaning: Term,
        sort: Sort,
        facts: Callable[[Term], list[Term]],
        opaque: bool = False,
    ) -> Term:
        """A symbol for what the kernel has no term for. It takes whatever may vary in that."""
        plain = {
            s.term
            for key, s in self.lexicon.keys.items()
            if s.sort == VECTOR and not key.stem.labels
        }
        varying = {*self.variables.values(), *self.free, *plain}
        arguments = sorted(
            (x for x in meaning.variables if x.sort == INT or x in varying), key=by_order
        )
        closed = reduce(lambda body, x: bind("forall", x, body), reversed(arguments), meaning)
        if (kind, closed) not in self.lexicon.helpers:
            whole = reduce(lambda value, x: (x.sort, value), reversed(arguments), sort)
            name = self.lexicon.new_name(Key(Stem(name)))
            symbol = Symbol(
                name,
                rf"\mathrm{{{kind}}}",
                whole,
                meaning.random
                or any(
                    x.random
                    for x in subterms(meaning)
                    if x.sort not in (FORMULA, FIELD) and x.op == "sum"
                ),
                role="helper",
                opaque=opaque,
            )
            quantified = (
                reduce(lambda body, x: _for_all(x, TRUE, body), reversed(arguments), fact)
                for fact in facts(symbol.term(*arguments))
            )
            self.lexicon.helpers[kind, closed] = symbol, tuple(quantified)
            self.lexicon.symbols[name] = symbol
        symbol, known = self.lexicon.helpers[kind, closed]
        self.facts |= dict.fromkeys(known)
        return self.names.get(symbol.name, symbol.term)(*arguments)

    def _attains(self, _: Token, point: Token, problem: Token) -> Term:
        if problem.kind != "binder":
            raise ReadError(
                "the points of a least value can only be set equal to something", problem
            )
        if point.kind != "binder":
            return self.attained(quantity(self.elaborate(point)), problem)
        z = fresh(self.lexicon.keys[problem.parts[0].value].sort)
        return _for_all(z, TRUE, syntax.iff(self.attained(z, point), self.attained(z, problem)))

    def attained(self, point: Term, problem: Token) -> Term:
        x, body, domain, *_ = self.over(problem)
        there = (
            bind("lambda", x, body)(point) if not point.random or not _in_a_mean(x, body) else None
        )
        if there is None or not problem.value.startswith("arg"):
            raise ReadError("a random point cannot be put into this mean", problem)
        best = _for_all(x, domain, there <= body if problem.value == "argmin" else body <= there)
        return best if domain is TRUE else substitute(domain, {x: point}, pathwise=True) & best


def _is_a_series(tree: Token) -> bool:
    return (
        tree.kind == "binder"
        and tree.value == "sum"
        and (not tree.parts[3:] or tree.parts[3].value == "infinity")
    )


def _in_a_mean(x: Term, term: Term) -> bool:
    return any(part.op == "expect" and x in part.variables for part in subterms(term))


def _for_all(x: Term, domain: Term, body: Term) -> Term:
    """For all x in a domain. A vector may be random too, where that means the same."""
    body = body if domain is TRUE else implies(domain, body)
    if x.sort != VECTOR or _in_a_mean(x, body):
        return bind("forall", x, body)
    return bind("forall", y := fresh(VECTOR, True), substitute(body, {x: y}, pathwise=True))
