"""Elaborates sums, least values and the like. What the kernel has no term for gets a symbol."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from sgaproof.errors import InputError
from sgaproof.kernel import syntax
from sgaproof.kernel.normal import by_order, canonical
from sgaproof.kernel.signature import FIELD, INT, OPERATOR, REAL, VECTOR, Sort
from sgaproof.kernel.syntax import TRUE, eq, implies
from sgaproof.kernel.terms import Term, as_term, bind, fresh, substitute, subterms, variable
from sgaproof.language.elaborator.nodes import alike
from sgaproof.language.inference import orders
from sgaproof.language.inference.counting import counts
from sgaproof.language.inference.integrals import integral
from sgaproof.language.inference.lexicon import Lexicon
from sgaproof.language.inference.naming import keys_in
from sgaproof.language.inference.scripts import Stem, constant, leaf, nodes
from sgaproof.language.inference.symbols import Key, Symbol
from sgaproof.language.inference.terms import Terms
from sgaproof.language.tokens import ReadError, Token

_NAMES = {"int": "integral", "sum": "series", "prod": "product"}
_NO_POINTS = "the points of a least value can only be set equal to something"


class Over(NamedTuple):
    """What a binder binds. It has ends only if it runs over an interval."""

    variable: Term
    body: Term
    domain: Term
    first: Term | None = None
    last: Term | None = None

    def meaning(self) -> Term:
        """A formula that is the same only for the same body and domain."""
        return bind("forall", self.variable, implies(self.domain, eq(self.body, self.body)))


class Builder(Terms):
    """The `free` variables are those that the formula is stated for."""

    def __init__(
        self, lexicon: Lexicon, text: str, names: Mapping[str, Term], free: Sequence[Term] = ()
    ) -> None:
        super().__init__(lexicon, text, names)
        self.free = free

    def over(self, tree: Token) -> Over:
        name, body, *limits = tree.parts
        whole = counts(tree) or self.lexicon.keys[name.value].sort == INT
        first = last = None
        if tree.value == "int":
            first, last = map(self.quantity, limits)
        elif whole and len(limits) != 1:
            first, last = self.ends(name, limits)
        with self.binding(name, REAL if tree.value == "int" else INT if whole else None) as x:
            domain = self.formula(limits[0]) if len(limits) == 1 else TRUE
            if first is not None:
                domain = first <= x if last is None else (first <= x) & (x <= last)
            return Over(x, self.quantity(body), domain, first, last)

    def ends(self, name: Token, limits: Sequence[Token]) -> tuple[Term, Term | None]:
        """The first and the last value of an index: as they are written, or as everywhere else."""
        key = name.value
        ranges = [limits] if limits else [*self.lexicon.ranges.get(key, {}).values()]
        if not ranges and key.stem.letter in ("i", "j") and key != self.lexicon.time:
            fellows = (self.lexicon.ranges.get(Key(Stem(x)), {}) for x in "ij")
            ranges = [
                *{n: x for each in fellows for n, x in each.items() if x[0].value == 1}.values()
            ]
            if not ranges:
                return as_term(1), self.helper("members", TRUE, INT, lambda n: [n >= 1], True)
        if len(ranges) != 1 and key == self.lexicon.time:
            firsts = {x[0].value for x in ranges if x[0].kind == "NUMBER"}
            start = as_term(
                min(firsts, default=1 if self.lexicon.first is None else self.lexicon.first)
            )
            self.notes[f"a sum over {key} with no ends runs from {start} to some horizon"] = None
            return start, self.helper("horizon", start >= 0, INT, lambda T: [T >= start], True)
        if len(ranges) != 1:
            raise ReadError(f"it is not clear which values {key} takes here", name)
        first, last = ranges[0]
        return self.index(first), None if last.value == "infinity" else self.index(last)

    def _binder(self, tree: Token, name: Token, *_: Token) -> Term:
        operator, over = tree.value, self.over(tree)
        x, body, domain, first, last = over
        if operator.startswith("arg"):
            raise ReadError(_NO_POINTS, tree)
        title, sort = f"{_NAMES.get(operator, operator)}_{name.value}", _real(body.sort)
        if first is not None and last is not None and operator in ("sum", "prod"):
            terms, stop = bind("lambda", x, body), canonical(last + 1)
            if operator == "sum":
                return syntax.total(terms, first, stop)
            meaning = Over(x, body, TRUE).meaning()
            products = self.helper(title, meaning, (INT, (INT, REAL)), lambda P: _steps(P, terms))
            return products(first, stop)
        if operator == "int" and first is not None and last is not None and self.is_plain(tree):

            def unknown(part: Term) -> Term:
                return self.helper(title, Over(x, part, domain).meaning(), REAL, lambda _: [], True)

            if sort == REAL:
                self.notes["what is integrated is continuous"] = None
                return integral(body, x, (first, last), unknown)
        if operator not in ("min", "max", "inf", "sup"):
            return self.helper(title, over.meaning(), sort, lambda _: [], opaque=True)

        def facts(value: Term) -> list[Term]:
            bound = _for_all(
                x, domain, value <= body if operator in ("min", "inf") else body <= value
            )
            if first is None or last is None:
                return [bound]
            return [bound, implies(first <= last, bind("exists", x, domain & eq(value, body)))]

        if last is None:
            self.notes[f"each {operator} is finite"] = None
        return self.helper(title, over.meaning(), sort, facts, opaque=last is None)

    def is_plain(self, integral: Token) -> bool:
        """Whether no name in an integrand may hide the variable, as z does after z = x + t y."""
        name, body, *ends = integral.parts
        keys = keys_in(body)
        hidden = any(x in self.lexicon.defined and not (x.indices or x.arguments) for x in keys)
        labelled = any(f"_{name.value}" in x.stem.labels for x in keys)
        return not (hidden or labelled or any(x.value == "infinity" for x in ends))

    def helper(
        self,
        title: str,
        meaning: Term,
        sort: Sort,
        facts: Callable[[Term], list[Term]],
        opaque: bool = False,
    ) -> Term:
        """The symbol for a `meaning`, at whatever may vary in that."""
        lexicon, kind = self.lexicon, title.partition("_")[0]
        points = (s.term for x, s in lexicon.keys.items() if s.sort == VECTOR and not x.stem.labels)
        varying = {*self.variables.values(), *self.free, *points}
        arguments = [x for x in meaning.variables if x.sort == INT or x in varying]
        arguments = sorted((x for x in arguments if not x.random), key=by_order)
        if any(isinstance(x.sort, tuple) for x in arguments):
            raise InputError(f"this {kind} cannot be stated for all sets or functions")
        closed = reduce(lambda body, x: bind("forall", x, body), reversed(arguments), meaning)
        if (kind, closed) not in lexicon.helpers:
            whole = reduce(lambda value, x: (x.sort, value), reversed(arguments), sort)
            name, latex = lexicon.new_name(Key(Stem(title)), meaning=closed), rf"\mathrm{{{kind}}}"
            random = meaning.random and sort != FIELD
            symbol = Symbol(name, latex, whole, random, role="helper", opaque=opaque)
            known = facts(symbol.term(*arguments))
            for x in reversed(arguments):
                known = [_for_all(x, TRUE, fact) for fact in known]
            lexicon.helpers[kind, closed] = symbol, tuple(known)
        symbol, stated = lexicon.helpers[kind, closed]
        lexicon.symbols[symbol.name] = symbol
        self.facts |= dict.fromkeys(stated)
        return self.names.get(symbol.name, symbol.term)(*arguments)

    def as_power(self, tree: Token, below: Token, above: Token) -> Token:
        """The kernel has only a few whole powers of a matrix."""
        if above.kind == "NUMBER" or constant(above) == -1:
            return super().as_power(tree, below, above)
        base = self.elaborate(below)
        if getattr(base.value, "sort", REAL) != OPERATOR:
            return self.raised(below, base, above)
        power = variable("matrix_power", (OPERATOR, (REAL, OPERATOR)))
        self.lexicon.symbols[power.name] = Symbol(
            power.name, "", power.sort, role="unknown", opaque=True
        )
        return leaf("value", power(base.value, self.quantity(above)), tree)

    def _order(self, tree: Token, size: Token, rate: Token) -> Term:
        keys = {self.symbol(key): key for key in self.lexicon.keys}
        return orders.bounded(self.quantity(size), self.quantity(rate), keys, tree)

    def _unknown_field(self, _: Token, script: Token) -> Term:
        meaning = self.quantity(script)
        return self.helper("given", eq(meaning, meaning), FIELD, lambda _: [], opaque=True)

    def _cases(self, _: Token, value: Token, other: Token, case: Token, *last: Token) -> Term:
        """Where no case holds, the value is unknown."""
        condition, (a, b) = self.formula(case), alike(self.elaborate(value), self.elaborate(other))
        for second in map(self.formula, last):
            if not _is_denial(second, condition):
                meaning = condition | second | eq(a, b)
                unknown = self.helper("undefined", meaning, _real(b.sort), lambda _: [], True)
                b = syntax.if_else(second, b, unknown)
        return syntax.if_else(condition, a, b)

    def as_comparison(self, tree: Token, *trees: Token) -> Token:
        series, sign, end, *rest = trees
        # A function that is defined here is so for all values of its arguments.
        arguments = (x for part in series.parts if series.kind == "use" for x in nodes(part))
        self.free = [
            *self.free,
            *(self.term(x) for x in arguments if x.kind == "use" and not x.parts),
        ]
        endless = series.kind == "binder" and series.value == "sum"
        endless &= not series.parts[3:] or series.parts[3].value == "infinity"
        if rest or not endless or end.value != "infinity" or sign.value not in ("<", "="):
            return super().as_comparison(tree, *trees)
        with self.binding(series.parts[0], INT) as j:
            summable = syntax.summable(bind("lambda", j, self.quantity(series.parts[1])))
        return leaf("comparison", summable if sign.value == "<" else ~summable, tree)

    def _inclusion(self, _: Token, name: Token, lesser: Token, greater: Token) -> Term:
        with self.binding(name) as x:
            return _for_all(x, self.formula(lesser), self.formula(greater))

    def _attains(self, _: Token, point: Token, problem: Token) -> Term:
        if point.kind != "binder":
            return self.attained(self.quantity(point), problem)
        z = fresh(self.lexicon.keys[point.parts[0].value].sort)
        return _for_all(z, TRUE, syntax.iff(self.attained(z, point), self.attained(z, problem)))

    def attained(self, point: Term, problem: Token) -> Term:
        if problem.kind != "binder" or not problem.value.startswith("arg"):
            raise ReadError(_NO_POINTS, problem)
        x, body, domain, *_ = self.over(problem)
        if point.random and _is_in_a_mean(x, body):
            raise ReadError("a random point cannot be put into this mean", problem)
        there, inside = (substitute(term, {x: point}, pathwise=True) for term in (body, domain))
        best = _for_all(x, domain, there <= body if problem.value == "argmin" else body <= there)
        return best if domain is TRUE else inside & best


def _real(sort: Sort) -> Sort:
    return REAL if sort == INT else sort


def _steps(products: Term, terms: Term) -> list[Term]:
    """What defines the product of some terms from a up to, and without, b."""
    a, b = fresh(INT), fresh(INT)
    step = _for_all(b, a <= b, eq(products(a, b + 1), products(a, b) * terms(b)))
    return [bind("forall", a, eq(products(a, a), 1)), bind("forall", a, step)]


def _is_denial(one: Term, other: Term) -> bool:
    if one is ~other or other is ~one:
        return True
    if {one.op, other.op} == {"eq", "ne"}:
        return {*one.args} == {*other.args}
    return {one.op, other.op} == {"lt", "le"} and one.args == other.args[::-1]


def _is_in_a_mean(x: Term, term: Term) -> bool:
    return any(part.op == "expect" and x in part.variables for part in subterms(term))


def _for_all(x: Term, domain: Term, body: Term) -> Term:
    """For all x in a domain. A vector may be random too, where that means the same."""
    body = body if domain is TRUE else implies(domain, body)
    if x.sort != VECTOR or _is_in_a_mean(x, body):
        return bind("forall", x, body)
    return bind("forall", y := fresh(VECTOR, True), substitute(body, {x: y}, pathwise=True))
