"""Elaborates the rules that bind a variable or want a sigma-field. They get syntax trees."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce

from sgaproof.errors import LimitError
from sgaproof.kernel import syntax
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import COST, FIELD, INT, OPERATOR, REAL, VECTOR, Sort
from sgaproof.kernel.terms import Term, bind, fresh, make, open_binder, substitute, variable
from sgaproof.language.elaborator import nodes
from sgaproof.language.elaborator.nodes import Elaborator, Limit, formula, quantity, term_of
from sgaproof.language.notation import BOUND_NAMES
from sgaproof.language.tokens import ReadError, Token, ambiguous
from sgaproof.semantics.coordinates import conjuncts


def _variable(ctx: Elaborator, name: Token, sort: Sort, random: bool = False) -> Term:
    """A variable to bind. Only the index is also the variable that abbreviations have in them."""
    if name.kind != "NAME":
        raise ReadError("expected the name of a variable here", name)
    var = variable(str(name.value), sort, random)
    if var.name not in ctx.symbols:
        ctx.bound[var.name] = name
        return var
    return var if sort == INT and ctx.symbols.get(var.name) is var else fresh(sort, random)


def _limit(ctx: Elaborator, name: Token | None, body: Token, operator: str = "lim") -> Limit:
    """The limit of `body` as the variable `name`, or else the index, tends to infinity."""
    index = ctx.symbols.index
    if name is not None:
        k = _variable(ctx, name, INT)
    elif index is None:
        raise ReadError("say which variable tends to infinity, as in `as k -> oo`", body)
    else:
        k = index
    with ctx.symbols.binding({k.name if name is None else str(name.value): k}):
        return Limit(operator, bind("lambda", k, quantity(ctx.elaborate(body))), k)


def _to_infinity(tree: Token) -> Token:
    """The k of `k -> oo`, or of a bare `k`."""
    if tree.kind != "arrow":
        return tree
    end = tree.parts[2]
    unsigned = end.parts[1] if end.kind == "signed" and end.parts[0].value == "+" else end
    if unsigned.value != "infinity":
        raise ReadError("the only limit that is known is that of an index at infinity", tree)
    return tree.parts[0]


def limit(ctx: Elaborator, operator: Token, *rest: Token) -> Token:
    *below, body = rest
    name = _to_infinity(nodes.unbraced(below[1].parts[1])) if below else None
    return replace(operator, value=_limit(ctx, name, body, operator.value))


def tending(ctx: Elaborator, arrow: Token, _: Token, towards: Token | None) -> Term:
    taken = _limit(ctx, towards and _to_infinity(towards), arrow.parts[0])
    return syntax.tends_to(taken.sequence, nodes.limit_value(taken, ctx.elaborate(arrow.parts[2])))


def arrow(ctx: Elaborator, left: Token, sign: Token, right: Token) -> Term:
    """`x -> f(x) + 1` is a function, and `x(k) -> 0` a limit."""
    if left.kind != "NAME" or "_" in str(left.value):
        return tending(ctx, replace(sign, parts=(left, sign, right)), sign, None)

    def function(sort: Sort) -> Term:
        var = _variable(ctx, left, sort)
        with ctx.symbols.binding({str(left.value): var}):
            return bind("lambda", var, term_of(ctx.elaborate(right)))

    return _in_some_sort(ctx, left, function)


def converging(ctx: Elaborator, subject: Token, verb: Token, *towards: Token) -> Term:
    if subject.kind == "summation" and len(subject.parts) == 4:
        below = nodes.unbraced(subject.parts[2].parts[1])
        summable = syntax.summable(_limit(ctx, below, subject.parts[3]).sequence)
        return ~summable if verb.value == "diverges" else summable
    if verb.value == "diverges":
        raise ambiguous(verb, "`not (... converges)`", "a lower bound that grows")
    name = _to_infinity(towards[1]) if towards else None
    return syntax.converges(_limit(ctx, name, subject).sequence)


def _end(ctx: Elaborator, tree: Token) -> Term:
    if (end := quantity(ctx.elaborate(tree))).sort != INT:
        raise ReadError("the ends of a sum are integers; declare a name as one by `integer`", tree)
    return end


def _over_members(ctx: Elaborator, name: Token, summand: Token) -> Term:
    if (span := ctx.symbols.span(name.value)) is None:
        advice = f"give its range, as in 0 <= {name.value} < N, or declare it by `members`"
        raise ReadError(f"{name.value} is not a member index; {advice}", name)
    first, n = span
    return syntax.total(_limit(ctx, name, summand).sequence, first, canonical(n + first))


def summation(ctx: Elaborator, sign: Token, _: Token, below: Token, *rest: Token) -> Term:
    start = nodes.unbraced(below.parts[1])
    if len(rest) == 1 and start.kind == "NAME" and ctx.symbols.span(start.value):
        return _over_members(ctx, start, rest[0])
    equation = start.kind == "comparison" and [p.value for p in start.parts[1::2]] == ["="]
    if len(rest) != 3 or not equation:
        raise ReadError(r"give a sum its first and last index, as in \sum_{j=0}^{N - 1}", sign)
    first, last = _end(ctx, start.parts[2]), _end(ctx, rest[1])
    return syntax.total(_limit(ctx, start.parts[0], rest[2]).sequence, first, canonical(last + 1))


def generator(ctx: Elaborator, summand: Token, _: Token, limits: Token) -> Token:
    """The inside of `sum(a(j) for 0 <= j < N)`, or of `sum(a(i) for i)` over members."""
    if limits.kind == "NAME":
        return replace(summand, value=_over_members(ctx, limits, summand))
    signs = [sign.value for sign in limits.parts[1::2]]
    if limits.kind != "comparison" or len(signs) != 2 or not {*signs} <= {"<", "<="}:
        raise ReadError("expected the range of a sum, such as 0 <= j < N", limits)
    first, last = _end(ctx, limits.parts[0]), _end(ctx, limits.parts[4])
    start, stop = first + 1 if signs[0] == "<" else first, last if signs[1] == "<" else last + 1
    terms = _limit(ctx, limits.parts[2], summand).sequence
    return replace(summand, value=syntax.total(terms, canonical(start), canonical(stop)))


def every(ctx: Elaborator, body: Token, quantifier: Token, bound: Token) -> Term:
    """A closing `for all k` speaks of the steps, which start at 0, and `for all i` of members."""
    term, index = quantified(ctx, quantifier, bound, quantifier, body), ctx.symbols.index
    for t, (first, m) in ctx.symbols.spans.items():
        if first == 0 and [str(part.value) for part in bound.parts] == [t.name]:
            return _within(quantifier.value, t, (0 <= t) & (t < m), open_binder(term, t))
    if index is None or [str(part.value) for part in bound.parts] != [index.name]:
        return term
    return _within(quantifier.value, index, index >= 0, open_binder(term, index))


def _within(op: str, var: Term, domain: Term, body: Term) -> Term:
    return bind(op, var, syntax.implies(domain, body) if op == "forall" else domain & body)


def quantified(ctx: Elaborator, quantifier: Token, bound: Token, _: Token, body: Token) -> Term:
    op, (*before, domain) = quantifier.value, bound.parts
    words = {token.value for token in before if token.kind == "SORT"}
    between = domain.kind == "comparison" and len(domain.parts) == 5  # as in 0 <= j < N
    last = domain.parts[2 if between else 0] if domain.parts else domain
    names = [*(token for token in before if token.kind == "NAME"), last]

    def closed(sort: Sort) -> Term:
        variables = {str(x.value): _variable(ctx, x, sort, "random" in words) for x in names}
        with ctx.symbols.binding(variables):
            limits = formula(ctx.elaborate(domain)) if domain.parts else None
            term = formula(ctx.elaborate(body))
        for name, var in reversed(variables.items()):
            if limits is None:
                term = bind(op, var, term)
            else:
                term = _within(op, var, substitute(limits, {variables[str(last.value)]: var}), term)
            first, n = ctx.symbols.span(name) or (0, var)
            if first and var.sort == INT and not words and not _has_two_ends(term, var):
                term = _within(op, var, (1 <= var) & (var <= n), open_binder(term, var))
        return term

    stated = words - {"random"}
    return closed(min(stated)) if stated else _in_some_sort(ctx, last, closed)


def _has_two_ends(quantified: Term, var: Term) -> bool:
    """Whether a quantifier gives its own range. If not, a member index runs over the members."""
    body = open_binder(quantified, var)
    guards = [*conjuncts([body])] if quantified.op == "exists" else []
    while body.op == "implies" and quantified.op == "forall":
        guards, body = [*guards, *conjuncts(body.args[:1])], body.args[1]
    orders = [guard.args for guard in guards if guard.op in ("le", "lt")]
    return any(a is var for a, _ in orders) and any(b is var for _, b in orders)


def named_set(ctx: Elaborator, name: Token, *rest: Token) -> Token:
    """What follows `in`. The domain of h is the set dom_h, also written `dom h` or `dom(h)`."""
    if str(name.value) == "dom" and len(rest) == 1:
        function = rest[0].parts[1] if rest[0].kind == "group" else rest[0]
        if (domain := ctx.symbols.get(f"dom_{function.value}")) is not None:
            return replace(name, kind="TERM", value=domain, end=rest[0].end)
    return ctx.elaborate(Token("adjacent", None, name.start, (name, *rest)[-1].end, (name, *rest)))


def _sorts(ctx: Elaborator, name: str) -> Iterator[Sort]:
    """The sorts that a bound name may have, the likeliest first: i to n are integers."""
    declared = ctx.symbols.terms.get(name)
    if declared is not None and declared.op == "var" and declared.sort in (INT, REAL, VECTOR):
        yield declared.sort
    letter = name.partition("_")[0]
    yield from (sort for sort, letters in BOUND_NAMES.items() if letter in tuple(letters))
    functions = [COST, (VECTOR, VECTOR), (INT, REAL), (REAL, REAL), (INT, VECTOR), (REAL, VECTOR)]
    yield from functions if letter in ("f", "g", "h") else ()
    yield from (REAL, INT, VECTOR, OPERATOR)


def _in_some_sort(ctx: Elaborator, name: Token, read: Callable[[Sort], Term]) -> Term:
    """Read with the first sort for a bound name that makes sense."""
    faults = []
    for sort in dict.fromkeys(_sorts(ctx, str(name.value))):
        try:
            return read(sort)
        except ReadError as fault:
            ctx.guesses -= 1
            if fault.error is LimitError or ctx.guesses < 0 or "ambiguous" in fault.message:
                raise
            faults.append(fault)
    raise max(faults, key=lambda fault: fault.at.end)  # the reading that got furthest


def field(ctx: Elaborator, tree: Token) -> Token:
    """A node where a sigma-field is wanted, so that sigma(...) is the one that it generates."""
    if str(tree.value) == "trivial":
        return replace(tree, kind="TERM", value=syntax.TRIVIAL)
    name, *arguments = tree.parts or [tree]
    if str(name.value) != "sigma" or [part.kind for part in arguments] != ["group"]:
        return ctx.elaborate(tree)

    def generated(_: Token, group: Token) -> Term:
        terms = [term_of(field(ctx, item)) for item in nodes.items(group.parts[1])]
        known = terms.pop(0) if terms[0].sort == FIELD else syntax.TRIVIAL
        return reduce(syntax.join, terms, known)

    return ctx.build("call", generated, *tree.parts)


def related(ctx: Elaborator, left: Token, predicate: Token, right: Token, *given: Token) -> Term:
    one, other = (term_of(field(ctx, side)) for side in (left, right))
    if predicate.value == "independent":
        return syntax.independent(one, other, *(term_of(field(ctx, tree)) for tree in given[1:]))
    if given:
        raise ReadError("this cannot follow what stands before it", given[0])
    if predicate.value == "minimiser":
        return syntax.forall(VECTOR, lambda x: other(one) <= other(x), random=True)
    return make(predicate.value, [one, other])


def measurable(ctx: Elaborator, subject: Token, _: Token, given: Token, __: Token) -> Term:
    return syntax.known(term_of(ctx.elaborate(subject)), term_of(field(ctx, given)))
