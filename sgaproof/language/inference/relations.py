"""Resolves comparisons and memberships, also those of a subdifferential and of an argmin."""

from dataclasses import replace

from sgaproof.language.inference import orders, pairs, reach, scripts
from sgaproof.language.inference.naming import Naming, applied, indexed, is_member, keys_in, use
from sgaproof.language.inference.scope import has_free, variables
from sgaproof.language.inference.scripts import Item, Stem, inside, leaf, listed, lone, node
from sgaproof.language.inference.symbols import Key
from sgaproof.language.inference.usage import INDICES
from sgaproof.language.names import FUNCTION_LETTERS
from sgaproof.language.tokens import ReadError, Token

_IN_BOUNDS = {*"fGLMBmI", "mu", "alpha", "beta"}
_SPACES = {"R": "real", "N": "integer", "Z": "integer"}
_SIGNS = {"_plus": ">=", "^plus": ">=", "_plusplus": ">", "_ge0": ">=", "_gt0": ">"}


def compared(left: Token, sign: str, right: Token) -> Token:
    return node("comparison", None, left, leaf("RELATION", sign, right), right)


def comparison(names: Naming, tree: Token) -> Token:
    left, relation, right, *rest = tree.parts
    if names.point is None and _is_at_no_point(tree):
        names.guess(tree, "to hold at every point")
        return names.at_a_point(tree, use(Key(Stem("point")), tree))
    if names.point is None and relation.value == "=" and _is_at_a_blank(left):
        return names.at_a_point(tree, use(Key(Stem("point")), tree))
    if rest and any(x.value in ("in", "not in", "~") for x in tree.parts[1::2]):
        links = (
            node("comparison", None, *tree.parts[n : n + 3]) for n in range(0, len(rest) + 1, 2)
        )
        return node("all", None, *map(names.resolve, links))
    if rest:
        return replace(tree, parts=tuple(map(names.resolve, tree.parts)))
    if relation.value == "not in":
        member = names.resolve(replace(tree, parts=(left, replace(relation, value="in"), right)))
        return node("negation", None, leaf("NOT", "not", relation), member)
    if relation.value == "~":
        raise ReadError("a law cannot be read", relation)
    if relation.value == "⊆":
        return _inclusion(names, left, right)
    if relation.value == "=":
        if both := pairs.equation(names, tree):
            return both
        posed = _operator(left) in ("min", "max", "inf") and left.kind == "summation"
        if posed and has_free(right, variables(left)):
            left = left.parts[-1]  # in `min f(x) := ...` it is f that is defined
        if _operator(left).startswith("arg") and not _operator(right).startswith("arg"):
            left, right = right, left
        name = lone(left)
        named = name and (name.value.letter in FUNCTION_LETTERS or names.is_function(name.value))
        if name and named and not name.parts and names.is_of_functions(right):
            x = use(Key(Stem("point")), left)  # as in F = f + h
            return compared(applied(names.name(name)[0], x), "=", names.at_a_point(right, x))
    if relation.value != "in" and _is_a_cost(names, left) != _is_a_cost(names, right):
        x = use(Key(Stem("point")), left)  # as in f >= 0
        return compared(names.at_a_point(left, x), relation.value, names.at_a_point(right, x))
    if relation.value in ("=", "<=", "in") and (rate := orders.rate(names, right)):
        names.guess(right, "with a generous constant")
        return node("order", None, names.resolve(left), names.resolve(rate))
    if _operator(right).startswith("arg") and relation.value in ("=", "in"):
        return node("attains", None, names.resolve(left), names.resolve(right))
    if relation.value == "in":
        name = lone(left)
        if name and names.is_of_functions(left) and name.value.letter not in ("g", *INDICES):
            raise ReadError("this class of functions is not known", right)
        return _membership(names, names.resolve(left), right)
    left, right = names.resolve(left), names.resolve(right)
    value = left.parts[0] if left.kind == "gradient" else left
    drawn = value.kind == "use" and value.value.role in ("sample", "operator")
    if drawn and value.parts[0].kind == "now":
        right = _at_this_step(right, value.value.drawn) if value.value.drawn else right
        if relation.value == "=" and not any(x.kind == "now" for x in scripts.nodes(right)):
            raise ReadError("it is not written how this depends on the sample", right)
    return replace(tree, parts=(left, relation, right))


def _at_this_step(tree: Token, sample: Stem) -> Token:
    """In f(x, xi) = g(x - xi), the last xi is that of the present step too."""
    if not tree.parts and tree.kind != "use":
        return tree
    parts, key = tuple(_at_this_step(part, sample) for part in tree.parts), tree.value
    if tree.kind == "use" and sample in (key.stem, key.drawn) and all(map(is_member, parts)):
        parts, key = (leaf("now", None, tree), *parts), key._replace(below=key.below + 1)
    return replace(tree, value=key, parts=parts)


def _is_at_no_point(tree: Token) -> bool:
    """Whether a formula is a usual bound on the gradient or the Hessian of f, with no point."""
    signs = [x for x in scripts.all_items(tree) if x.function == "grad"]
    letters, relation = {x.letter for x in scripts.stems(tree)}, tree.parts[1].value
    if len(signs) != 1 or not letters - {"f"} or not letters <= _IN_BOUNDS or relation == "=":
        return False
    is_bounded = relation == "<=" and signs[0].end <= tree.parts[0].end
    return "f" in letters and (bool(signs[0].above) or is_bounded or "mu" in letters)


def _is_at_a_blank(side: Token) -> bool:
    """Whether a side is a function with a dot for its only argument."""
    items = scripts.items_of(side)
    is_a_call = len(items) == 2 and items[0].kind == "name" and items[1].bracket == "("
    return is_a_call and items[1].value.parts[1].value == "blank"


def _is_a_cost(names: Naming, side: Token) -> bool:
    name = lone(side)
    usual = name is not None and name.value.letter in ("f", "F") and not name.parts
    return usual and names.is_of_functions(side)


def _operator(tree: Token) -> str:
    first = tree.parts[0] if tree.kind == "total" else tree
    return str(first.parts[0].value) if first.kind == "summation" else ""


def _membership(names: Naming, x: Token, within: Token) -> Token:
    space = lone(within)
    if space and space.value.letter in _SPACES and (space.value.font or "bb" in space.value.labels):
        return _in_space(x, space)
    if ends := reach.ends(within):
        return node("between", None, x, *map(names.resolve, ends))
    if values := inside(within, "\\{"):
        if any(part.kind == "comparison" for part in scripts.nodes(values)):
            raise ReadError("a set that is given by a condition cannot be read", within)
        return node("any", None, *(compared(x, "=", names.resolve(y)) for y in listed(values)))
    if (values := inside(within, "(", "[")) and values.kind == "listing":
        opening, _, closing = within.parts
        return node("membership", None, x, opening, opening, names.resolve(values), closing)
    if within.kind == "product" and {sign.value for sign in within.parts[1::2]} == {"∩"}:
        return node("all", None, *(_membership(names, x, part) for part in within.parts[::2]))
    return _solved(x, names.resolve(within))


def _inclusion(names: Naming, left: Token, right: Token) -> Token:
    space = lone(right)
    if space and space.above and space.value == Stem("R", "", ("bb",)):
        return node("typed", "set", names.resolve(left))
    x = use(Key(Stem("point")), left)
    return node("inclusion", None, x, _membership(names, x, left), _membership(names, x, right))


def _solved(x: Token, within: Token) -> Token:
    """`a in b + c S` says that (a - b)/c is in S."""
    if indexed(within).kind == "use":
        return node("element", None, x, within)
    if within.kind == "group":
        return _solved(x, within.parts[1])
    if within.kind == "signed":
        return _solved(node("signed", None, within.parts[0], x), within.parts[1])
    if within.kind == "factors" and _is_a_set(within.parts[-1]):
        divisor = node("factors", None, *within.parts[:-1])
        return _solved(
            node("fraction", None, leaf("FRACTION", "frac", x), x, divisor), within.parts[-1]
        )
    if within.kind == "total":
        signed = list(
            zip((leaf("SIGN", "+", x), *within.parts[1::2]), within.parts[::2], strict=True)
        )
        if len(sets := [pair for pair in signed if _is_a_set(pair[1])]) == 1:
            others = [node("signed", None, *pair) for pair in signed if pair is not sets[0]]
            moved = node("total", None, x, *(y for z in others for y in (leaf("SIGN", "-", z), z)))
            return _solved(moved, node("signed", None, *sets[0]))
    raise ReadError("only a set with a name can be read", within)


def _is_a_set(tree: Token) -> bool:
    cones = (key.stem.letter == "N" and key.arguments for key in keys_in(tree))
    return any(cones) or any(key.role == "subdifferential" for key in keys_in(tree))


def _in_space(x: Token, space: Item) -> Token:
    """That something is a number, a vector or a matrix, perhaps with a sign."""
    kind = _SPACES[space.value.letter]
    signs = [_SIGNS.get(label) for label in space.value.labels if label[0] in "_^"]
    if space.above:
        kind = "matrix" if space.above[0].kind == "product" else "vector"
    if space.value.letter == "N" and not signs and all(x.value == 0 for x in space.below):
        signs = [">="]
    elif space.below or None in signs or (signs and space.above):
        raise ReadError("only the numbers, the integers and their positive parts are known", space)
    bounds = (compared(x, str(sign), scripts.number(0, space)) for sign in signs)
    return node("all", None, node("typed", kind, x), *bounds)
