"""Resolves sums, products, least values and integrals: how far they reach, and what they run over.

The result is a node "binder". Its parts are its variable and its body, and then two ends, or one
condition, or nothing.
"""

from collections.abc import Sequence
from dataclasses import replace

from sgaproof.language.inference import scripts, usage
from sgaproof.language.inference.naming import Naming, indexed, keys_in, use
from sgaproof.language.inference.scope import bound_by, has_free, last_binder
from sgaproof.language.inference.scripts import (
    Item,
    Stem,
    inside,
    is_dots,
    leaf,
    letter,
    lone,
    node,
    nodes,
)
from sgaproof.language.inference.symbols import Key
from sgaproof.language.tokens import ReadError, Token, ambiguous, quoted


def total(names: Naming, tree: Token) -> Token:
    """A binder reaches over the later summands that have its variable."""
    parts = tree.parts
    for at in range(0, len(parts) - 1, 2):
        if (binder := last_binder(parts[at])) and (end := _reach(names, binder, parts, at)) > at:
            longer = _with_tail(parts[at], parts[at + 1 : end + 1])
            rest = (*parts[:at], longer, *parts[end + 1 :])
            return names.resolve(replace(tree, parts=rest) if rest[1:] else longer)
    return replace(tree, parts=tuple(map(names.resolve, parts)))


def _reach(names: Naming, binder: Token, parts: Sequence[Token], at: int) -> int:
    operator, body, text = binder.parts[0].value, binder.parts[-1], names.text
    if operator.startswith("arg"):
        return len(parts) - 1
    places = range(at + 2, len(parts), 2)
    if operator == "int":
        return (
            at if _differential(body) else next((n for n in places if _differential(parts[n])), at)
        )
    bound, inner = set[Stem](), last_binder(binder)
    while inner:
        bound |= {x for found in _own(names, inner.parts[2]) for x in scripts.stems(found)[:1]}
        inner = last_binder(inner.parts[-1])
    later = [n for n in places if has_free(parts[n], bound)]
    end = later[-1] if later else at + 2
    if later:
        reached = binder.start, parts[end].end
        doubtful = operator in ("sum", "prod") and has_free(names.whole, bound, reached)
    else:
        heads = [[x.letter for x in scripts.stems(y)[:1]] for y in (body, parts[end])]
        is_a_gap = operator == "sum" and parts[at + 1].value == "-" and _is_a_value(parts[end])
        is_a_gap = is_a_gap and not _is_a_share(parts[at])
        doubtful = is_a_gap and heads[0] == heads[1]
        span = node("", None, binder, parts[end])
        # Only the sum of the gaps f(x_t) - f(u) stays the same if a constant is added to f.
        if doubtful and _is_one_cost(body, parts[end]):
            names.guess(span, "for the sum of the gaps")
            return end
        if is_a_gap and heads[1][0] in usage.letters(body):
            names.guess(span, "to subtract once, after the sum")
    if doubtful:
        outer = f"({quoted(text, binder)}) {quoted(text, parts[at + 1], parts[end])}"
        longer = f"{text[binder.start : body.start].strip()} ({quoted(text, body, parts[end])})"
        raise ambiguous(binder, f"`{outer}`", f"`{longer}`")
    return end if later else at


def _is_a_value(tree: Token) -> bool:
    """Whether a tree is f^* or f(u), with no factor such as the T of f^* T."""
    items = scripts.items_of(tree)
    is_a_cost = any(x.kind == "name" and x.value.letter in ("f", "F", "ell") for x in items[:1])
    return is_a_cost and [x.bracket for x in items[1:]] in ([], ["("])


def _is_one_cost(summand: Token, last: Token) -> bool:
    """Whether these are f(x_t) and f(u), and not a part such as f_i(x) and the whole."""
    cost = next(x for x in nodes(summand) if x.kind == "name")
    has_data = any(scripts.commas(x)[:1] in ([","], [";"]) for x in nodes(summand))
    return not (cost.parts or has_data or any(x.below for x in nodes(last) if isinstance(x, Item)))


def _is_a_share(summand: Token) -> bool:
    """Whether a summand starts as an average does, for which both readings are the same."""
    first = summand.parts[0]
    top = (
        first.value.parts[1] if first.kind == "thing" and first.value.kind == "fraction" else first
    )
    numbers = [x.value for x in nodes(first) if x.kind == "NUMBER"]
    return top.kind == "NUMBER" and top.value == 1 and {*numbers} == {1} and _has_a_count(summand)


def _has_a_count(summand: Token) -> bool:
    """Whether the factor before a sum has a letter that counts."""
    binder = last_binder(summand)
    before = [x for x in nodes(summand) if binder and x.end <= binder.start]
    names = (x.value.letter for x in before if x.kind == "name")
    return any(x in usage.COUNTERS - {"L", "R"} for x in names)


def _with_tail(tree: Token, tail: Sequence[Token]) -> Token:
    """A summand whose last binder also reaches over some more summands."""
    *before, last = tree.parts
    last = node("total", None, last, *tail) if tree.kind == "summation" else _with_tail(last, tail)
    value = last if tree.kind == "thing" else tree.value
    return replace(tree, value=value, parts=(*before, last), end=last.end)


def summation(names: Naming, tree: Token) -> Token:
    sign, _, below, *above, body = tree.parts
    if sign.value == "int":
        return _integral(names, tree, below, above, body)
    if sign.value in ("min", "inf") and (least := _least_value(names, tree)):
        return least
    if sign.value not in ("sum", "prod") and names.is_of_functions(body):  # as in `min_C f`
        x = use(Key(Stem("point")), tree)
        where = [] if below.value == "blank" else [names.resolve(_within(below))]
        return _binder(tree, x, names.at_a_point(body, x), where)
    if above and below.kind == "listing" and sign.value == "sum":  # i = 1, and beneath it i != j
        below, *conditions = scripts.listed(below)
        weights = (Item("name", Stem("ones"), x.start, x.end, (x,), (x,)) for x in conditions)
        body = scripts.run([*weights, Item("thing", body, body.start, body.end, (body,))])
    found = _own(names, below)
    if below.value == "blank" or below.kind == "NUMBER":
        indices = (y for x in nodes(body) if x.kind == "name" for y in x.parts)
        free = {x for index in indices for x in usage.letters(index) if x.islower()}
        free = set(filter(names.is_counter, free)) - names.bound
        if sign.value not in ("sum", "prod"):
            free = {*map(letter, nodes(body))} & usage.POINTS or free
        found = [scripts.named(Stem(x), below) for x in free if len(free) == 1]
    if len(found) == 1 and not above and (below.value == "blank" or lone(below)):
        below, above = _range_nearby(names.whole, found[0]) or (below, above)
    pairs = below.kind == "comparison" and len(found) == 2
    if not found or not all((item := lone(x)) and not item.parts for x in found):
        raise ReadError("it is not clear what this runs over", tree)
    outer, names.bound = names.bound, names.bound | {*filter(None, map(letter, found))}
    try:
        value = names.resolve(body)
        for x in reversed(found):
            if pairs:
                limits = [names.resolve(below)] if x is found[-1] else []
            elif found[1:]:
                own = [c for c in below.parts[::2] if c.kind == "comparison" and _is_about(c, x)]
                limits = _limits(names, own[0] if own else x, x, above)
            else:
                limits = _limits(names, below, x, above)
            value = _binder(tree, names.resolve(x), value, limits)
    finally:
        names.bound = outer
    return value


def _range_nearby(whole: Token, variable: Token) -> tuple[Token, list[Token]] | None:
    """The scripts of the other sums over a variable in the same formula, if they agree."""
    sums = (x.parts[2:-1] for x in nodes(whole) if x.kind == "summation")
    ranged = [x for x in sums if x[0].kind == "comparison" and _is_about(x[0], variable)]
    agree = len({tuple(map(scripts.shape, x)) for x in ranged}) == 1
    return (
        (ranged[0][0], list(ranged[0][1:])) if agree and len(bound_by(ranged[0][0])) == 1 else None
    )


def _least_value(names: Naming, tree: Token) -> Token | None:
    """`inf f` and `inf_x f(x)` are the least value of f, unless they are being given a name."""
    below, rest = tree.parts[2], scripts.items_of(tree.parts[-1])
    if not rest or (name := rest.pop(0)).kind != "name" or not names.is_function(name.value):
        return None
    sides = names.whole.parts if names.whole.kind == "comparison" else ()
    if any(x is tree for x in sides) and sides[1].value == "=":
        return None
    space = lone(below.parts[-1]) if below.kind == "comparison" else None
    x = below.parts[0] if space and space.value == Stem("R", "", ("bb",)) else below
    at = [
        letter(item.value.parts[1]) for item in rest if item.bracket == "(" and not item.parts[1:]
    ]
    if below.value == "blank" and rest:  # as in inf f(x)
        x = rest[0].value.parts[1] if len(rest) == len(at) == 1 and at[0] in usage.POINTS else below
    if (len(rest), at) != ((0, []) if x.value == "blank" else (1, [letter(x) or None])):
        return None
    function, exponents = names.name(name)
    key = (function := indexed(function)).value
    least = key._replace(stem=key.stem.labelled("^inf"), role="least", of=key._replace(arguments=1))
    return None if exponents or key.role else use(least, tree, *function.parts)


def _own(names: Naming, below: Token) -> list[Token]:
    """The variables of a binder. Those of `i != j` are the ones that mean nothing outside it."""
    if len(found := bound_by(below)) != 2 or below.kind != "comparison":
        return found
    found = [x for x in found if letter(x) not in names.bound]
    return [x for x in found if not has_free(names.whole, {*scripts.stems(x)})] or found[:1]


def _within(where: Token) -> Token:
    return node(
        "comparison",
        None,
        scripts.named(Stem("point"), where),
        leaf("RELATION", "in", where),
        where,
    )


def _is_about(condition: Token, variable: Token) -> bool:
    return any(scripts.stems(x)[:1] == scripts.stems(variable) for x in bound_by(condition))


def _binder(tree: Token, variable: Token, body: Token, limits: Sequence[Token]) -> Token:
    """In `prod_j a_j b` and `max_j a_j b`, the b is a factor of the whole."""
    operator, after = tree.parts[0].value, list[Token]()
    if operator == "sum" and len(limits) == 1:
        body, limits = node("factors", None, _weight(limits[0]), body), []
    while operator in ("prod", "min", "max") and body.kind in ("factors", "product"):
        step = 1 + (body.kind == "product")
        rest, last = body.parts[:-step], body.parts[-1]
        if variable.value in keys_in(last) or not any(variable.value in keys_in(x) for x in rest):
            break
        after[:0] = [body.parts[-2] if step == 2 else leaf("TIMES", "*", last), last]
        body = replace(body, parts=rest) if rest[1:] else rest[0]
    binder = Token("binder", operator, tree.start, tree.end, (variable, body, *limits))
    return node("product", None, binder, *after) if after else binder


def _weight(condition: Token) -> Token:
    """How often a member counts in a sum. A batch may hold it twice."""
    if condition.kind != "element":
        return node("indicator", None, condition)
    member, batch = condition.parts[0], indexed(condition.parts[1])
    if batch.kind != "use":
        raise ReadError("it is not clear what this runs over", condition)
    key = Key(Stem("count"), len(batch.parts) + 1, role="count", drawn=batch.value.stem)
    return use(key, condition, *batch.parts, member)


def _limits(names: Naming, below: Token, variable: Token, above: Sequence[Token]) -> list[Token]:
    signs, sides = [x.value for x in below.parts[1::2]], below.parts[::2]
    start, counts = leaf("first", None, below), names.is_counter(letter(variable))
    if below.kind not in ("comparison", "listing", "conjunction"):
        return (
            [below if below.kind == "NUMBER" else start, names.resolve(above[-1])] if above else []
        )
    if signs[0] == ":" and not above:  # as in y : |y| <= R
        return [names.resolve(replace(below, parts=below.parts[2:]))]
    if above and signs == ["="]:
        return [names.resolve(sides[1]), names.resolve(above[-1])]
    if above:
        raise ReadError("expected the first value of the index here", below)
    if counts and {*signs} <= {"<", "<="} and letter(sides[-2]) == letter(variable):
        low = _shifted(names.resolve(sides[0]), "+", signs[0] == "<") if signs[1:] else start
        return [low, _shifted(names.resolve(sides[-1]), "-", signs[-1] == "<")]
    if counts and signs in ([">="], [">"]):
        low = _shifted(names.resolve(sides[1]), "+", signs == [">"])
        return [low, leaf("CONSTANT", "infinity", below)]
    if signs == ["in"] and (found := ends(sides[1], counts)):
        return list(map(names.resolve, found))
    return [names.resolve(below)]


def _shifted(end: Token, sign: str, strict: bool) -> Token:
    step = leaf("SIGN", sign, end), scripts.number(1, end)
    return node("total", None, end, *step) if strict else end


def ends(within: Token, counts: bool = False) -> list[Token]:
    """The ends of [n], of {0, ..., K} or of {1, 2, ...}. For what `counts`, also of [0, K]."""
    if (values := inside(within, "[")) and (counts or values.kind != "listing"):
        closed = within.parts[2].value == "["
        return [scripts.number(1, within), *scripts.listed(values)][-2:] if closed else []
    parts = scripts.listed(inside(within, "\\{") or within)
    dots = [at for at, part in enumerate(parts) if is_dots(part)]
    if len(dots) != 1 or not 0 < dots[0] >= len(parts) - 2:
        return []
    first, *later = map(scripts.constant, parts[: dots[0]])
    if later and (first is None or later != [first + n + 1 for n in range(len(later))]):
        return []
    return [parts[0], leaf("CONSTANT", "infinity", within) if is_dots(parts[-1]) else parts[-1]]


def _differential(body: Token) -> tuple[Token, Token] | None:
    """What stands before the `dt` at the end of a tree, and the t."""
    if body.kind in ("total", "product", "signed") and (found := _differential(body.parts[-1])):
        return replace(body, parts=(*body.parts[:-1], found[0])), found[1]
    if body.kind == "fraction" and (found := _differential(body.parts[1])):
        return replace(body, parts=(body.parts[0], found[0], body.parts[2])), found[1]
    *items, d, variable = [body, body, *scripts.items_of(body)]
    if d.kind == variable.kind == "name" and d.value.letter == "d":
        rest = scripts.run(items[2:]) if items[2:] else scripts.number(1, d)
        return rest, scripts.run([variable])
    return None


def _integral(names: Naming, tree: Token, below: Token, above: list[Token], body: Token) -> Token:
    if not above or not (found := _differential(body)):
        raise ReadError("an integral needs two ends, and its differential last", tree)
    first = below.parts[-1] if below.kind == "comparison" else below
    variable, body, *limits = map(names.resolve, (found[1], found[0], first, above[-1]))
    return Token("binder", "int", tree.start, tree.end, (variable, body, *limits))
