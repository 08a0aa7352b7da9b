"""The rules of the grammar that bind a variable, or that want a sigma-field."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce

from sgaproof.errors import LimitError
from sgaproof.kernel import syntax
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import COST, FIELD, INT, OPERATOR, REAL, VECTOR, Sort
from sgaproof.kernel.terms import Term, bind, fresh, make, open_binder, substitute, variable
from sgaproof.language.notation import BOUND_NAMES
from sgaproof.language.reading.phrases import (
    Limit,
    formula,
    items,
    limit_value,
    quantity,
    term_of,
    unbraced,
)
from sgaproof.language.reading.reader import Reader
from sgaproof.language.scanning.tokens import Misread, Token, ambiguous


def _variable(reader: Reader, name: Token, sort: Sort, random: bool = False) -> Term:
    """A variable to bind. Only the index is also the variable that abbreviations have in them."""
    if name.kind != "NAME":
        raise Misread("expected the name of a variable here", name)
    var = variable(str(name.value), sort, random)
    if var.name not in reader.vocabulary:
        reader.bound[var.name] = name
        return var
    return var if sort == INT and reader.vocabulary.get(var.name) is var else fresh(sort, random)


def _limit(reader: Reader, name: Token | None, body: Token, operator: str = "lim") -> Limit:
    """The limit of a phrase in a name, or in the index."""
    index = reader.vocabulary.index
    if name is not None:
        k = _variable(reader, name, INT)
    elif index is None:
        raise Misread("say which variable tends to infinity, as in `as k -> oo`", body)
    else:
        k = index
    with reader.vocabulary.binding({k.name if name is None else str(name.value): k}):
        return Limit(operator, bind("lambda", k, quantity(reader.phrase(body))), k)


def _sequence(reader: Reader, name: Token | None, body: Token) -> Term:
    return _limit(reader, name, body).sequence


def _to_infinity(tree: Token) -> Token:
    """The k of `k -> oo`, or of a bare `k`."""
    if tree.kind != "arrow":
        return tree
    end = tree.parts[2]
    if (
        end.parts[1] if end.kind == "signed" and end.parts[0].value == "+" else end
    ).value != "infinity":
        raise Misread("the only limit that is known is that of an index at infinity", tree)
    return tree.parts[0]


def limit(reader: Reader, operator: Token, *rest: Token) -> Token:
    *below, body = rest
    name = _to_infinity(unbraced(below[1].parts[1])) if below else None
    return replace(operator, value=_limit(reader, name, body, operator.value))


def _tends_to(reader: Reader, arrow: Token, name: Token | None) -> Term:
    taken = _limit(reader, name, arrow.parts[0])
    return syntax.tends_to(taken.sequence, limit_value(taken, reader.phrase(arrow.parts[2])))


def tending(reader: Reader, arrow: Token, _: Token, towards: Token) -> Term:
    return _tends_to(reader, arrow, _to_infinity(towards))


def arrow(reader: Reader, left: Token, sign: Token, right: Token) -> Term:
    """`x -> f(x) + 1` is a function, and `x(k) -> 0` a limit."""
    if left.kind != "NAME" or "_" in str(left.value):
        return _tends_to(reader, replace(sign, parts=(left, sign, right)), None)

    def function(sort: Sort) -> Term:
        var = _variable(reader, left, sort)
        with reader.vocabulary.binding({str(left.value): var}):
            return bind("lambda", var, term_of(reader.phrase(right)))

    return _in_some_sort(reader, left, function)


def converging(reader: Reader, subject: Token, verb: Token, *towards: Token) -> Term:
    if subject.kind == "summation" and len(subject.parts) == 4:
        below = unbraced(subject.parts[2].parts[1])
        summable = syntax.summable(_sequence(reader, below, subject.parts[3]))
        return ~summable if verb.value == "diverges" else summable
    if verb.value == "diverges":
        raise ambiguous(verb, "`not (... converges)`", "a lower bound that grows")
    name = _to_infinity(towards[1]) if towards else None
    return syntax.converges(_sequence(reader, name, subject))


def _end(reader: Reader, tree: Token) -> Term:
    if (end := quantity(reader.phrase(tree))).sort != INT:
        raise Misread("the ends of a sum are integers; declare a name as one by `integer`", tree)
    return end


def summation(reader: Reader, sign: Token, _: Token, below: Token, *rest: Token) -> Term:
    start = unbraced(below.parts[1])
    if (
        len(rest) != 3
        or start.kind != "comparison"
        or [p.value for p in start.parts[1::2]] != ["="]
    ):
        raise Misread(r"give a sum its first and last index, as in \sum_{j=0}^{N - 1}", sign)
    first, last = _end(reader, start.parts[2]), _end(reader, rest[1])
    return syntax.total(_sequence(reader, start.parts[0], rest[2]), first, canonical(last + 1))


def generator(reader: Reader, summand: Token, _: Token, limits: Token) -> Token:
    """The inside of `sum(a(j) for 0 <= j < N)`."""
    signs = [sign.value for sign in limits.parts[1::2]]
    if limits.kind != "comparison" or len(signs) != 2 or not {*signs} <= {"<", "<="}:
        raise Misread("expected the range of a sum, such as 0 <= j < N", limits)
    first, last = _end(reader, limits.parts[0]), _end(reader, limits.parts[4])
    start, stop = first + 1 if signs[0] == "<" else first, last if signs[1] == "<" else last + 1
    total = syntax.total(
        _sequence(reader, limits.parts[2], summand), canonical(start), canonical(stop)
    )
    return replace(summand, value=total)


def quantified(reader: Reader, quantifier: Token, bound: Token, _: Token, body: Token) -> Term:
    return _quantified(reader, quantifier.value, bound, body)


def every(reader: Reader, body: Token, quantifier: Token, bound: Token) -> Term:
    """A closing `for all k` speaks of the steps, which start at 0."""
    term, index = _quantified(reader, quantifier.value, bound, body), reader.vocabulary.index
    if index is None or [str(part.value) for part in bound.parts] != [index.name]:
        return term
    return _within(quantifier.value, index, index >= 0, open_binder(term, index))


def _within(op: str, var: Term, domain: Term, body: Term) -> Term:
    return bind(op, var, syntax.implies(domain, body) if op == "forall" else domain & body)


def _quantified(reader: Reader, op: str, bound: Token, body: Token) -> Term:
    *before, domain = bound.parts
    words = {token.value for token in before if token.kind == "SORT"}
    last = (
        domain.parts[2 * (len(domain.parts) == 5 and domain.kind == "comparison")]
        if domain.parts
        else domain
    )
    names = [*(token for token in before if token.kind == "NAME"), last]

    def closed(sort: Sort) -> Term:
        variables = {
            str(name.value): _variable(reader, name, sort, "random" in words) for name in names
        }
        with reader.vocabulary.binding(variables):
            limits = formula(reader.phrase(domain)) if domain.parts else None
            term = formula(reader.phrase(body))
        for var in reversed(variables.values()):
            if limits is None:
                term = bind(op, var, term)
            else:
                term = _within(op, var, substitute(limits, {variables[str(last.value)]: var}), term)
        return term

    stated = words - {"random"}
    return closed(min(stated)) if stated else _in_some_sort(reader, last, closed)


def _sorts(reader: Reader, name: str) -> Iterator[Sort]:
    """The sorts that a bound name may have, the likeliest first: i to n are integers."""
    declared = reader.vocabulary.terms.get(name)
    if declared is not None and declared.op == "var" and declared.sort in (INT, REAL, VECTOR):
        yield declared.sort
    letter = name.partition("_")[0]
    yield from (
        sort for sort in (INT, VECTOR, REAL, OPERATOR, FIELD) if letter in tuple(BOUND_NAMES[sort])
    )
    functions = [COST, (VECTOR, VECTOR), (INT, REAL), (REAL, REAL), (INT, VECTOR), (REAL, VECTOR)]
    yield from functions if letter in ("f", "g", "h") else ()
    yield from (REAL, INT, VECTOR, OPERATOR)


def _in_some_sort(reader: Reader, name: Token, read: Callable[[Sort], Term]) -> Term:
    """Read with the first sort for a bound name that makes sense."""
    faults = []
    for sort in dict.fromkeys(_sorts(reader, str(name.value))):
        try:
            return read(sort)
        except Misread as fault:
            reader.guesses -= 1
            if fault.error is LimitError or reader.guesses < 0 or "ambiguous" in fault.message:
                raise
            faults.append(fault)
    raise max(faults, key=lambda fault: fault.at.end)  # the reading that got furthest


def field(reader: Reader, tree: Token) -> Token:
    """A phrase where a sigma-field is wanted, so that sigma(...) is the one that it generates."""
    if str(tree.value) == "trivial":
        return replace(tree, kind="TERM", value=syntax.TRIVIAL)
    name, *arguments = tree.parts or [tree]
    if str(name.value) != "sigma" or [part.kind for part in arguments] != ["group"]:
        return reader.phrase(tree)

    def generated(_: Token, group: Token) -> Term:
        terms = [term_of(field(reader, item)) for item in items(group.parts[1])]
        known = terms.pop(0) if terms[0].sort == FIELD else syntax.TRIVIAL
        return reduce(syntax.join, terms, known)

    return reader.built("call", generated, *tree.parts)


def related(reader: Reader, left: Token, predicate: Token, right: Token, *given: Token) -> Term:
    one, other = (term_of(field(reader, side)) for side in (left, right))
    if predicate.value == "independent":
        return syntax.independent(one, other, *(term_of(field(reader, tree)) for tree in given[1:]))
    if given:
        raise Misread("this cannot follow what stands before it", given[0])
    if predicate.value == "minimiser":
        return syntax.forall(VECTOR, lambda x: other(one) <= other(x), random=True)
    return make(predicate.value, [one, other])


def measurable(reader: Reader, subject: Token, _: Token, given: Token, __: Token) -> Term:
    return syntax.known(term_of(reader.phrase(subject)), term_of(field(reader, given)))


RULES: dict[str, Callable[..., Term | Token]] = {
    rule.__name__: rule
    for rule in (
        limit,
        tending,
        arrow,
        converging,
        summation,
        generator,
        quantified,
        every,
        related,
        measurable,
    )
}
