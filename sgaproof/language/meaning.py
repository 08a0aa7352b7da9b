"""The term that each rule of the grammar stands for. Nothing is cancelled or reordered."""

from collections.abc import Callable
from functools import reduce
from itertools import pairwise

from sgaproof.errors import LimitError
from sgaproof.kernel import syntax
from sgaproof.kernel.signature import OPERATOR, SCALARS, VECTOR
from sgaproof.kernel.terms import MAX_EXPONENT, Term, as_term, make
from sgaproof.language.phrases import alike, formula, items, quantity, scalar, term_of, vector
from sgaproof.language.size import constant_value
from sgaproof.language.tokens import Misread, Token, ambiguous

_ORDERS: dict[str, Callable[[Term, Term], Term]] = {
    "<": Term.__lt__,
    "<=": Term.__le__,
    ">": Term.__gt__,
    ">=": Term.__ge__,
}
_ROOTS = {"sqrt": 2, "cbrt": 3}
_ARITIES = dict.fromkeys([*_ROOTS, "abs", "norm", "ceil", "exp", "log"], 1) | {"dot": 2}


def listing(*parts: Token) -> Token:
    """Items with commas between. In `a, b > 0` the comparison speaks of both names."""
    spread = list(parts)
    for at in range(len(parts) - 3, -1, -2):
        first, comma, second = spread[at : at + 3]
        if comma.value != "," or second.kind not in ("comparison", "membership"):
            continue
        if second.parts[0].kind != "TERM":
            continue
        if first.kind == "TERM":
            rule = comparison if second.kind == "comparison" else membership
            about = (first, *second.parts[1:])
            spread[at] = Token(second.kind, rule(*about), first.start, first.end, about)
        elif first.kind == second.kind == "comparison" and len(first.parts + second.parts) == 6:
            low, below, one, other, above, high = first.parts + second.parts
            rising = below.value[0] == above.value[0] == "<"
            if (
                rising
                and (low.kind, one.kind) == ("NUMBER", "TERM")
                and one.value is not other.value
            ):
                left, right = f"{low.value} {below.value}", f"{above.value} {term_of(high)}"
                both = " and ".join(f"{left} {x.value} {right}" for x in (one, other))
                raise ambiguous(
                    comma, f"`{left} {one.value} and {other.value} {right}`", f"`{both}`"
                )
    return Token("listing", None, 0, 0, tuple(spread))


def implication(condition: Token, _: Token, conclusion: Token) -> Term:
    return syntax.implies(formula(condition), formula(conclusion))


def disjunction(*parts: Token) -> Term:
    return syntax.any_of(map(formula, parts[::2]))


def conjunction(*parts: Token) -> Term:
    return syntax.all_of(map(formula, parts[::2]))


def negation(_: Token, denied: Token) -> Term:
    return ~formula(denied)


def comparison(*parts: Token) -> Term:
    def link(left: Token, relation: Token, right: Token) -> Term:
        if relation.value in _ORDERS:
            return _ORDERS[relation.value](scalar(left), scalar(right))
        if relation.value == "!=" and len(parts) > 3:
            raise Misread("`!=` cannot be chained; join the comparisons by `and`", relation)
        return (syntax.eq if relation.value == "=" else syntax.ne)(*alike(left, right))

    return syntax.all_of(link(*parts[at : at + 3]) for at in range(0, len(parts) - 1, 2))


def membership(member: Token, _: Token, opening: Token, ends: Token, closing: Token) -> Term:
    if len(items(ends)) != 2 or opening.value not in ("(", "["):
        raise Misread("expected an interval, such as (0, 1]", opening)
    x, (low, high) = scalar(member), items(ends)
    bounds = [scalar(low) < x if opening.value == "(" else scalar(low) <= x]
    if high.value != "infinity":
        bounds.append(x < scalar(high) if closing.value == "(" else x <= scalar(high))
    return syntax.all_of(bounds)


def total(*parts: Token) -> Term:
    signs = ["+", *(sign.value for sign in parts[1::2])]
    return make(
        "add", [x if s == "+" else -x for s, x in zip(signs, alike(*parts[::2]), strict=True)]
    )


def signed(sign: Token, phrase: Token) -> Term:
    term = quantity(phrase)
    return term if sign.value == "+" else as_term(-term.data) if term.op == "number" else -term


def _times(left: Token, sign: str, right: Token) -> Token:
    """One product, which may still be a transposed vector."""
    a = left.value if left.kind == "ROW" else quantity(left)
    b = right.value if right.kind == "ROW" else quantity(right)
    kind, place = "product", Token("", None, left.start, right.end)
    if a.sort in SCALARS or b.sort in SCALARS:
        value = a * b
        kind = "ROW" if "ROW" in (left.kind, right.kind) else kind
    elif left.kind == "ROW" and b.sort == OPERATOR:
        kind, value = "ROW", syntax.transpose(b) @ a
    elif a.sort != VECTOR:
        value = a @ quantity(right)
    elif right.kind == "ROW" and left.kind != "ROW":
        value = syntax.outer(a, b)
    elif left.kind == "ROW" or sign in ("·", "@"):
        value = syntax.dot(a, quantity(right))
    else:
        raise Misread("vectors cannot be multiplied; write dot(u, v)", place)
    return Token(kind, value, place.start, place.end)


def product(value: Token, *rest: Token) -> Token:
    for sign, right in zip(rest[::2], rest[1::2], strict=True):
        if sign.value != "/":
            value = _times(value, sign.value, right)
            continue
        divisor = right.parts[1] if right.kind == "signed" else right
        if divisor.kind == "adjacent":
            top, first = quantity(value), scalar(divisor.parts[0])
            others = term_of(adjacent(*divisor.parts[1:]))
            if others.sort not in SCALARS:
                raise Misread(f"write ({top / first})*{others} with its brackets", divisor)
            raise ambiguous(divisor, f"({top / first})*{others}", top / (first * others))
        value = Token("product", _quotient(quantity(value), scalar(right)), value.start, right.end)
    return value


def _quotient(top: Term, bottom: Term) -> Term:
    """A fraction of two whole numbers is itself a number."""
    whole = all(t.op == "number" and t.data.denominator == 1 for t in (top, bottom))
    return as_term(top.data / bottom.data) if whole and bottom.data else top / bottom


def adjacent(*parts: Token) -> Token:
    """Factors side by side."""
    factors = [parts[0]]
    for previous, factor in pairwise(parts):
        _check_neighbours(previous, factor)
        last = factors[-1]
        if isinstance(last.value, Term) and isinstance(last.value.sort, tuple):
            factors[-1] = Token("call", _apply(last, [factor]), last.start, factor.end)
        elif last.kind == "ROW":
            factors[-1] = _times(last, "", factor)
        else:
            factors.append(factor)
    return reduce(lambda left, right: _times(left, "", right), factors)


def _check_neighbours(left: Token, right: Token) -> None:
    """Refuse neighbours that more likely mean something other than their product."""
    if (right.parts[0] if right.kind == "raised" else right).kind == "NUMBER":
        raise Misread("an operator is missing before this number: * or ^, or _ in a name", right)
    alone = right.parts[1].kind if _bracketed(right) else ""
    if alone == "NUMBER" or (alone == "TERM" and left.kind == "raised"):  # (3.37), or mu^2(i)
        raise Misread("this looks like a label or an argument; for a product, write *", right)
    if left.kind == "NUMBER" and not left.value:
        raise Misread("a comma or an operator is missing before this", right)
    if left.kind == "NUMBER" and right.kind == "fraction" and right.value.op == "number":
        raise ambiguous(right, term_of(left) * right.value, term_of(left) + right.value)
    if left.kind == "prefixed" and right.kind != "prefixed":
        function, argument = left.parts
        inside = _apply(function, [_times(argument, "", right)])
        raise ambiguous(right, term_of(_times(left, "", right)), inside)
    if left.kind == "raised" and _is_t(left.parts[2]) and left.value.op == "power":
        base = left.parts[0]
        if base.kind == right.kind == "TERM":
            inner = f"dot({base.value}, {right.value}), with both declared as vectors"
            raise ambiguous(left, left.value * right.value, inner)


def _bracketed(phrase: Token) -> bool:
    return phrase.kind == "group" and phrase.parts[0].value == "("


def _is_t(exponent: Token) -> bool:
    term = exponent.value
    return isinstance(term, Term) and term.op == "var" and term.name == "T"


def raised(base: Token, _: Token, exponent: Token) -> Term | Token:
    term = quantity(base)
    if exponent.value == "transpose" or (_is_t(exponent) and term.sort not in SCALARS):
        term = vector(base)
        return Token("ROW", term, 0, 0) if term.sort == VECTOR else syntax.transpose(term)
    if term.sort == OPERATOR and exponent.value is as_term(-1):
        return syntax.inverse(term)
    if term.sort == VECTOR:
        advice = "write norm(v)**2 for its square, and an iterate as v_k"
        raise Misread(f"a vector has no powers: {advice}", base)
    term, degree = scalar(base), scalar(exponent)
    value = constant_value(degree)
    if value is None:
        braced = exponent.kind == "group" and exponent.parts[0].value == "{"
        if braced and _bracketed(exponent.parts[1]):
            raise ambiguous(exponent, f"the power {term**degree}", "the iterate, with a subscript")
        return syntax.power(term, degree)
    if max(abs(value.numerator), value.denominator) > MAX_EXPONENT:
        message = f"an exponent, or its denominator, is past the limit of {MAX_EXPONENT}"
        raise Misread(message, exponent, LimitError)
    return term**value


def group(opening: Token, inside: Token, _: Token) -> Term | Token:
    if opening.value == "⟨":
        return _apply(Token("FUNCTION", "dot", opening.start, inside.end), items(inside))
    if opening.value == "⌈":
        return syntax.ceil(scalar(inside))
    if opening.value == "‖":
        return syntax.norm(vector(inside))
    if opening.value == "|" and inside.kind == "group" and inside.start == opening.end:
        bar, innermost, _ = inside.parts
        if bar.value == "|":  # ||v||
            return syntax.norm(vector(innermost))
    if opening.value == "|":
        return syntax.norm(quantity(inside))
    return inside if inside.kind == "ROW" else term_of(inside)


def fraction(_: Token, top: Token, bottom: Token) -> Term:
    return _quotient(quantity(top), scalar(bottom))


def root(sign: Token, radicand: Token) -> Term:
    return _apply(sign, [radicand])


def indexed_root(*parts: Token) -> Term:
    _, index, radicand = parts
    value = constant_value(scalar(index))
    if value is None or value.denominator != 1 or value < 2:
        raise Misread("the index of a root is a whole number from 2 up", index)
    return make("root", [scalar(radicand)], int(value))


def call(function: Token, _: Token, inside: Token, __: Token) -> Term:
    return _apply(function, items(inside))


def prefixed(function: Token, argument: Token) -> Term:
    return _apply(function, [argument])


def _apply(function: Token, arguments: list[Token]) -> Term:
    name = function.value
    if isinstance(name, Term):
        return name(*map(quantity, arguments))
    if (wanted := _ARITIES.get(name, len(arguments))) != len(arguments):
        raise Misread(f"{name} takes {wanted} argument{'s' * (wanted > 1)}", function)
    if name in ("min", "max") and len(arguments) < 2:
        raise Misread(f"{name} takes two arguments or more", function)
    match name:
        case "sqrt" | "cbrt":
            return make("root", [scalar(arguments[0])], _ROOTS[name])
        case "abs":
            return syntax.norm(quantity(arguments[0]))
        case "norm":
            return syntax.norm(vector(arguments[0]))
        case "dot":
            return syntax.dot(*map(vector, arguments))
        case "min" | "max" | "ceil" | "exp" | "log":
            return make(name, map(scalar, arguments))
        case "E" | "finite" if len(arguments) == 1:
            return make("expect" if name == "E" else name, [quantity(arguments[0]), syntax.TRIVIAL])
    return make("expect" if name == "E" else name, map(term_of, arguments))
