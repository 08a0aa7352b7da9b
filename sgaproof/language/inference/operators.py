"""Resolves the operators that the field writes in its own way: gradients, prox and the like."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sgaproof.language.inference import scripts, usage
from sgaproof.language.inference.means import mean
from sgaproof.language.inference.naming import CONSTANTS, applied, indexed, keys_in, use
from sgaproof.language.inference.runs import BRACKETS, Run
from sgaproof.language.inference.scripts import Item, Stem, leaf, letter, listed, lone, node, word
from sgaproof.language.inference.symbols import Key
from sgaproof.language.tokens import ReadError, Token, quoted

ANY_NORM = Key(Stem("norm_any"), arguments=1, role="norm")
_PROJECTIONS = {"proj", "Proj", "Pi", "P", "pi"}
_MOMENTS = {"Var": "variance", "var": "variance", "Cov": "covariance", "cov": "covariance"}
_VARIABLES = usage.POINTS | {"lambda", "phi", "W", "X", "beta"}  # that a gradient is taken in


def operator(run: Run, item: Item) -> Token | None:
    """What a name stands for with what follows it, if it is a known operator."""
    stem, name = item.value, item.value.letter
    if event := _event(run, item):
        return node("indicator", None, run.resolve(event))
    sized = not item.above and not stem.labels and {*map(letter, item.below)} <= {*"dnmpN"}
    if (
        name in ("I", "Id")
        and sized
        and not any(run.seen(x, stem) for x in ("batch", "called"))
        and not run.seen("counter", "I")
    ):
        of_a_hessian = any(
            x.function == "grad" and x.above for x in scripts.all_items(run.names.whole)
        )
        return (not of_a_hessian and run.names.point) or leaf("identity", None, item)
    if name == "nabla" and _function_is_next(run):  # an estimate, such as a gradient with a tilde
        of = run.waiting.popleft()
        merged = of.value._replace(letter=f"{stem}_{of.value.letter}")
        value, exponents = run.names.name(replace(of, value=merged, below=item.below + of.below))
        return run.closed(run.call(value, exponents, sampled=True), exponents)
    plain = stem._replace(labels=stem.labels[:-1])
    if stem.labels[-1:] == ("^prime",) and run.next_is("(") and _is_a_gradient(run, plain):
        run.waiting.appendleft(replace(item, value=plain))
        return derivative(
            run, Item("thing", leaf("FUNCTION", "grad", item), item.start, item.start)
        )
    if name == "dom" and (run.name_is_next() or run.next_is("(")):
        after = run.waiting.popleft()
        if (
            function := lone(after.value.parts[1]) if after.bracket else after
        ) and not function.parts:
            return use(Key(Stem("dom"), role="domain", of=Key(function.value, arguments=1)), item)
        raise ReadError("expected the name of a function here", after)
    is_a_map = name.lower() in ("prox", "proj") or (name == "Pi" and not item.above)
    if is_a_map and item.below and len(run.waiting) == 1 and run.name_is_next():  # as in Pi_C v
        point = scripts.bracketed(scripts.run([run.waiting.pop()]))
        run.waiting.append(Item("thing", point, point.start, point.end, (point,)))
    if not run.next_is(*BRACKETS):
        return None
    if name in _MOMENTS or stem == Stem("V", "", ("bb",)):
        return mean(run, item, _MOMENTS.get(name, "variance"))
    if name in ("P", "Prob") and listed(run.waiting[0].value.parts[1])[0].kind == "comparison":
        return mean(run, item, "probability")
    if name.lower() == "prox" and item.below and (item.parts[1:] or not _is_a_step(item.below[0])):
        return _proximal(run, item)
    alone = run.waiting[0].value.parts[1].kind != "listing"
    onto = _set(item.below[0]) if len(item.below) == 1 and alone else None
    if name not in _PROJECTIONS or not onto or onto.value.letter[0].islower():
        return None
    counts = usage.may_be_whole(run.waiting[0].value.parts[1])
    if name in ("P", "pi") and (counts or run.seen("counter", str(onto.value))):
        return None
    where = indexed(run.names.name(onto)[0])
    if item.above:  # in another norm or divergence
        stem = Stem("proj").labelled(*(f"_{x}" for y in item.parts for x in scripts.stems(y)[:1]))
        weights = [run.resolve(x) for x in item.above if not letter(x)]
        key = Key(stem, len(where.parts), 0, len(weights), "unknown")
        return run.closed(run.call(use(key, item, *where.parts, *weights), []))
    key = Key(Stem("proj"), len(where.parts), 0, 0, "projection", where.value)
    return run.closed(run.call(use(key, item, *where.parts), []))


def _set(script: Token) -> Item | None:
    """The name of a set. A ball B(0, R) that is the same at each step gets the name B_0_R."""
    items = scripts.items_of(script)
    if [x.bracket for x in items] != ["", "("] or (name := items[0]).kind != "name":
        return lone(script)
    parts = listed(items[1].value.parts[1])
    labels = [letter(x) or (str(x.value) if x.kind == "NUMBER" else "") for x in parts]
    if not all(x.isalnum() and x not in usage.INDICES | usage.POINTS for x in labels):
        return None
    return replace(name, value=name.value.labelled(*(f"_{x}" for x in labels)))


def _is_a_gradient(run: Run, f: Stem) -> bool:
    """f' is the gradient of a smooth cost, unless the paper has another sign for that."""
    signs = run.seen("grad") or run.seen("partial") or run.seen("elsewhere", "grad")
    return f.letter in ("f", "F") and run.seen("smooth", f) and not signs


def _event(run: Run, item: Item) -> Token | None:
    """The condition of an indicator, which stands beneath it or after it."""
    stem = item.value
    if stem.letter not in ("ones", "I", "chi") or not (item.below or run.next_is(*BRACKETS)):
        return None
    tree = item.below[0] if item.below else run.waiting[0].value
    if (event := scripts.inside(tree, *BRACKETS) or tree).kind != "comparison":
        return None
    if not item.below:
        run.waiting.popleft()
    return event


def _is_a_step(script: Token) -> bool:
    return (name := lone(script)) is not None and name.value.letter in CONSTANTS - {"G"}


def _proximal(run: Run, item: Item) -> Token:
    """prox_{t h}(v), also written with a comma, with h above, or as prox_{h/L}."""
    pieces = [*item.below, *item.above]
    first = lone(pieces[0])
    if pieces[1:] and first and first.value.letter in {*"fghrR", "psi", "phi"}:
        pieces.reverse()
    last = pieces.pop()
    if last.kind == "product" and last.parts[-2].value in ("*", "·"):
        pieces.append(replace(last, parts=last.parts[:-2]) if last.parts[3:] else last.parts[0])
        last = last.parts[-1]
    elif last.kind == "product" and len(last.parts) == 3 and last.parts[1].value == "/":
        top, slash, bottom = last.parts
        if top.kind == "NUMBER" and len(items := scripts.items_of(bottom)) == 2:  # as in 1/L h
            pieces.append(replace(last, parts=(top, slash, scripts.run(items[:1]))))
            top = scripts.run(items[1:])
        else:
            pieces.append(replace(last, parts=(scripts.number(1, last), slash, bottom)))
        last = top
    *factors, function = scripts.items_of(last) or [item]
    if function.bracket and function.value.parts[1].value == "blank" and not function.above:
        if function.bracket == "(" and factors:
            function = factors.pop()
        elif function.bracket == "‖" and [x.value for x in function.below] == [1]:
            function = Item("name", Stem("norm_1"), function.start, function.end)
    if function is item or function.kind != "name" or function.value.letter in CONSTANTS - {"G"}:
        raise ReadError("expected a step and a function here, as in prox_{t h}", last)
    steps = [run.resolve(x) for x in ([*pieces, scripts.run(factors)] if factors else pieces)]
    step = node("factors", None, *steps) if steps else scripts.number(1, item)
    of = indexed(run.names.name(function)[0])
    key = Key(Stem("prox"), len(of.parts), 0, 1, "prox", of.value._replace(arguments=1))
    return run.closed(run.call(use(key, item, *of.parts, step), []))


def norm(run: Run, item: Item) -> Token:
    """A norm or an inner product with a subscript: a weight, or the name of another norm."""
    [script, *others], value = item.below, run.resolve(item.value)
    value = replace(value, kind="norm", value=None) if value.value == ANY_NORM else value
    if others or (value.kind not in ("norm", "dot") and value.value != "of a pair"):
        raise ReadError("this subscript belongs to no name", script)
    stems = scripts.stems(script)
    is_space = any("cal" in x.labels or "bb" in x.labels for x in stems) or word(script) == "F"
    is_space |= bool(re.fullmatch(r"\{?L\^\{?[12p]\}*", quoted(run.names.text, script)))
    is_l2 = stems in ([Stem("ell")], [Stem("l")]) and [x.value for x in script.parts[0].parts] == [
        2
    ]
    if script.value == 2 or is_l2 or (is_space and value.kind == "dot"):
        return value
    if value.kind == "root":
        raise ReadError("only the Euclidean norm of a pair is known", script)
    if value.kind == "norm" and word(script) == "star":
        return use(Key(Stem("norm_dual"), 0, 0, 1, "dual", ANY_NORM), item, *value.parts)
    capitals = any(x.letter[0].isupper() and x != Stem("F") for x in stems)
    has_a_star = any(x.letter == "star" or "^star" in x.labels for x in stems)
    is_weight = script.kind != "listing" and not (is_space or has_a_star or word(script))
    if value.kind == "dot" or (
        is_weight and (capitals or "grad" in (x.value for x in scripts.nodes(script)))
    ):
        return node("weighted", None, value, run.resolve(script))
    varying = [x for x in scripts.nodes(script) if letter(x) in usage.INDICES | {*"xyzw"}]
    numbers = [x.value for x in scripts.nodes(script) if x.kind == "NUMBER" and x.value % 1 == 0]
    if not lone(script) and script.kind not in ("NUMBER", "listing", "group"):
        raise ReadError("this norm is not known", script)
    name = "_".join(map(str, ["norm", *stems, *numbers]))
    key = Key(Stem(name), 0, 0, len(varying) + 1, "unknown" if varying else "norm")
    return use(key, item, *map(run.resolve, varying), *value.parts)


def _function_is_next(run: Run) -> bool:
    return run.name_is_next() and len(run.waiting) > 1 and run.waiting[1].bracket in ("(", "[")


def _is_at_an_iterate(call: Sequence[Item]) -> bool:
    """Whether a call is like f(x_k), which has no variable for a gradient but its argument."""
    point = lone(call[1].value.parts[1])
    return call[0].kind == "name" and not call[1].parts[1:] and bool(point and point.parts)


def derivative(run: Run, sign: Item) -> Token:
    """A gradient, a Hessian, a partial derivative or a subdifferential."""
    if _function_is_next(run):
        function, exponents = run.names.name(run.waiting.popleft(), True)
        value = run.call(function, exponents, sampled=not sign.below)
        value, above = _derived(run, sign, value)
        return run.closed(value, [*above, *exponents])
    if run.name_is_next() and run.names.point is not None:
        function, exponents = run.names.name(run.waiting.popleft())
        value, above = _derived(run, sign, applied(indexed(function), run.names.point))
        return run.raised(value, [*above, *exponents])
    timed = any(usage.letters(script) & usage.INDICES for script in sign.parts[1:])
    if run.next_is("(") and not (sign.parts[1:] or run.waiting[0].parts[1:]):
        call = scripts.items_of(run.waiting[0].value.parts[1])
        if [x.bracket for x in call] == ["", "("] and _is_at_an_iterate(call):
            run.waiting.popleft()
            run.waiting.extendleft(reversed(call))
            return derivative(run, sign)
    if sign.function == "grad" and run.next_is("(", "[", "‖") and not timed:
        return _of_an_expression(run, sign)
    is_a_hessian = any(x.value == 2 for x in sign.above) and not sign.below and run.name_is_next()
    if (
        sign.function == "grad" and sign.parts[1:] and not is_a_hessian
    ):  # a name, as in online learning
        labels = [f"_{word(x)}" for x in sign.parts[1:] if word(x)]
        below, above = ((*(x for x in xs if not word(x)),) for xs in (sign.below, sign.above))
        stem = Stem("nabla").labelled(*labels)
        return run.named(Item("name", stem, sign.start, sign.end, (*below, *above), below, above))
    if sign.function == "grad" and run.name_is_next() and run.waiting[0].parts:
        of = run.waiting.popleft()
        return run.named(replace(of, value=of.value._replace(letter=f"nabla_{of.value.letter}")))
    raise ReadError("expected a function and its argument after this", sign)


def as_a_gradient(fraction: Token, after: Sequence[Item]) -> list[Item]:
    """The items of `nabla_w f(w)`, if a fraction and what is after it are df/dw (w) or df(w)/dw.

    The derivative by an entry x_i is `nabla_i`.
    """
    top, bottom = map(scripts.items_of, fraction.parts[1:])
    signs = [x for side in (top, bottom) for x in side[:1] if x.function == "partial"]
    if len(signs) != 2 or any(x.parts[1:] for x in signs) or len(bottom) != 2:
        return []
    name, *rest = [*top[1:], *after] or top
    if name.kind != bottom[1].kind or name.kind != "name" or not rest or rest[0].bracket != "(":
        return []
    is_entry = len(bottom[1].parts) == 1 and letter(bottom[1].parts[0]) in ("i", "j")
    by = bottom[1].parts[0] if is_entry else scripts.run(bottom[1:])
    sign = leaf("FUNCTION", "grad", fraction)
    return [Item("thing", sign, sign.start, sign.end, (sign, by), (by,)), name, *rest]


def _derived(run: Run, sign: Item, value: Token) -> tuple[Token, Sequence[Token]]:
    """The derivative of the value of a function, and the exponents that are left."""
    second = bool(sign.above) and scripts.constant(sign.above[0]) == 2
    key, wrt = value.value, lone(sign.below[0]) if len(sign.below) == 1 else None
    if sign.below and not (wrt and wrt.value.letter in _VARIABLES):
        stem, indices = Stem("hess" if second else "grad"), [*map(run.resolve, sign.below)]
        part = Key(stem, key.below + len(indices), key.above, key.arguments, "partial", key)
        value = use(part, sign, *indices, *value.parts)
    elif sign.function == "grad" or (second and not sign.below and _is_one_value(run, sign)):
        if sign.function != "grad":
            run.names.guess(sign, "for the Hessian")
        place = _place_of(wrt, value.parts[key.indices :], sign)
        value = Token("hessian" if second else "gradient", place, sign.start, value.end, (value,))
    elif key.role == "sample" and not sign.parts[1:] and _is_one_value(run, sign):
        # Nothing ties it to the function, so what is shown holds for every choice.
        run.names.guess(sign, "for one subgradient at each point and sample")
        stem = key.stem._replace(letter=f"subgrad_{key.stem.letter}")
        value = use(key._replace(stem=stem, of=key.of._replace(stem=stem)), sign, *value.parts)
    elif sign.below or key.arguments > 1 or second:
        raise ReadError("only the subdifferential of a function of one point is known", sign)
    else:
        value = use(
            Key(Stem("partial"), key.below, key.above, 1, "subdifferential", key),
            sign,
            *value.parts,
        )
    return value, sign.above[second:]


def _is_one_value(run: Run, sign: Item) -> bool:
    """Whether nothing around the sign of a subdifferential treats it as a set."""
    whole = run.names.whole
    around = (x for x in scripts.nodes(whole) if x.start <= sign.start < x.end)
    relations = {y.value for x in around if x.kind == "comparison" for y in x.parts[1::2]}
    of_sets = {x.letter for x in scripts.stems(whole)} & {"dist", "conv"}
    return relations <= {"=", "<", "<=", ">", ">=", "⪯", "⪰"} and not of_sets


def _place_of(wrt: Item | None, arguments: Sequence[Token], sign: Token) -> int:
    """The argument that a gradient is taken in."""
    if len(arguments) == 1:
        return 0
    letters = [next((key.stem.letter for key in keys_in(x)), "") for x in arguments]
    for names in (letters, ["x", "y"] if len(arguments) == 2 else []):
        if wrt is not None and names.count(wrt.value.letter) == 1:
            return names.index(wrt.value.letter)
    is_a_weight = [x.lower() in ("w", "theta") for x in letters]  # and the others are data
    if wrt is None and is_a_weight[0] and not any(is_a_weight[1:]) and arguments[0].kind == "use":
        return 0
    raise ReadError("it is not clear in which argument this gradient is taken", sign)


def _of_an_expression(run: Run, sign: Item) -> Token:
    """The gradient of a bracket: in the variable beneath it, or in the only one that it has."""
    bracket = run.waiting[0]
    within = bracket.value.parts[1]
    after = run.waiting[1] if len(run.waiting) > 1 else bracket
    if after is not bracket and after.bracket == "(" and run.names.is_of_functions(within):
        x = use(Key(Stem("point")), sign)
        body = run.names.at_a_point(run.waiting.popleft().value, x)
        return run.closed(node("slope", None, x, body, run.resolve(after.value.parts[1])))
    body = run.factor()
    points = {key for key in keys_in(body) if key.stem.letter in usage.POINTS}
    variables = [run.resolve(x) for x in sign.below] or [use(key, sign) for key in points]
    if (
        len(variables) != 1
        or variables[0].kind != "use"
        or variables[0].value.indices
        or sign.above
    ):
        raise ReadError("it is not clear in which variable this gradient is taken", sign)
    return Token("slope", None, sign.start, body.end, (variables[0], body, variables[0]))
