"""One function for each rule of the grammar, which builds its term. Nothing is simplified."""

from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from typing import Any

from sgaproof.errors import LimitError
from sgaproof.kernel import blocks, syntax
from sgaproof.kernel.signature import BLOCK, FORMULA, OPERATOR, SCALARS, SHAPES, VARIADIC, VECTOR
from sgaproof.kernel.terms import MAX_EXPONENT, Term, as_term, make
from sgaproof.language.elaborator import nodes
from sgaproof.language.elaborator.nodes import formula, quantity, scalar, sort_of, term_of, vector
from sgaproof.language.limits import constant_value
from sgaproof.language.names import FUNCTIONS
from sgaproof.language.notation import is_size, probability, remainder
from sgaproof.language.sets import SET, inside
from sgaproof.language.tokens import OTHER_NORM, ReadError, Token, ambiguous
from sgaproof.semantics.operations import ARITHMETIC, OPERATIONS

_ENCLOSED = {x.brackets[0][0]: op for op, x in OPERATIONS.items() if x.brackets}  # "⌈": "ceil"
MAX_FACTORS = 8  # in a power of a matrix
_ROOTS = {"sqrt": 2, "cbrt": 3}
_ARITIES = dict.fromkeys(_ROOTS, 1) | {"mod": 2}
_ARITIES |= {op: len(SHAPES[op][0][0]) for op in {*FUNCTIONS.values()} - {*_ARITIES, *VARIADIC}}


def listing(*parts: Token) -> Token:
    """Items with commas between. In `a, b > 0` the comparison speaks of both names."""
    spread = list(parts)
    about_each: dict[str, Callable[..., Any]] = {"comparison": comparison}
    about_each |= {"membership": membership, "element": element}
    for at in range(len(parts) - 3, -1, -2):
        first, comma, second = spread[at : at + 3]
        if comma.value != "," or second.kind not in about_each:
            continue
        if second.parts[0].kind != "TERM":
            continue
        if first.kind == "TERM":
            rule = about_each[second.kind]
            about = (first, *second.parts[1:])
            spread[at] = Token(second.kind, rule(*about), first.start, first.end, about)
        elif first.kind == second.kind == "comparison" and len(first.parts + second.parts) == 6:
            low, below, one, other, above, high = first.parts + second.parts
            rising = below.value[0] == above.value[0] == "<"
            named = (low.kind, one.kind) == ("NUMBER", "TERM") and one.value is not other.value
            if rising and named:
                left, right = f"{low.value} {below.value}", f"{above.value} {term_of(high)}"
                both = " and ".join(f"{left} {x.value} {right}" for x in (one, other))
                each = f"{left} {one.value} and {other.value} {right}"
                raise ambiguous(comma, f"`{each}`", f"`{both}`")
    return Token("listing", None, 0, 0, tuple(spread))


def conditional(conclusion: Token, word: Token, *conditions: Token) -> Term:
    if sort_of(conclusion) != FORMULA:
        raise ReadError("a value by cases needs a last case, after `else` or `otherwise`", word)
    return syntax.implies(*map(formula, conditions[::2]), formula(conclusion))


def choice(value: Token, _: Token, condition: Token, __: Token, otherwise: Token) -> Term:
    return syntax.if_else(formula(condition), *nodes.alike(value, otherwise))


def implication(condition: Token, arrow: Token, conclusion: Token) -> Term:
    connective = syntax.iff if arrow.value == "iff" else syntax.implies
    return connective(formula(condition), formula(conclusion))


def disjunction(*parts: Token) -> Term:
    return syntax.any_of(map(formula, parts[::2]))


def conjunction(*parts: Token) -> Term:
    return syntax.all_of(map(formula, parts[::2]))


def negation(_: Token, denied: Token) -> Term:
    return ~formula(denied)


def surely(event: Token, _: Token) -> Term:
    return syntax.always(formula(event))


def likely(event: Token, _: Token, least: Token) -> Term:
    last = event
    while last.kind in ("conjunction", "disjunction", "implication", "negation"):
        last = last.parts[-1]
    if last.kind in ("quantified", "every"):
        inside = "`(for all ...: A) with probability ...`"
        raise ambiguous(event, inside, "`for all ...: (A with probability ...)`")
    return scalar(least) <= probability(formula(event))


def described(subject: Token, quality: Token) -> Term:
    if quality.value == "integer":
        return syntax.eq(syntax.ceil(scalar(subject)), scalar(subject))
    return make(quality.value, [term_of(subject), *[syntax.TRIVIAL] * (quality.value == "known")])


def comparison(*parts: Token) -> Term:
    relations = [relation.value for relation in parts[1::2]]
    if "!=" in relations and len(relations) > 1:
        relation = parts[2 * relations.index("!=") + 1]
        raise ReadError("`!=` cannot be chained; join the comparisons by `and`", relation)
    if relations in (["<="] * 2, [">="] * 2) and sort_of(parts[2]) == OPERATOR:
        low, high = (_coefficient(quantity(x)) for x in parts[:: 4 if relations[0] == "<=" else -4])
        if low is not None and high is not None:
            return syntax.spectrum(quantity(parts[2]), low, high)
    return syntax.all_of(_link(*parts[at : at + 3]) for at in range(0, len(parts) - 1, 2))


def _link(left: Token, relation: Token, right: Token) -> Term:
    sign = relation.value
    if sign[0] == ">" or (sign == "=" and isinstance(right.value, nodes.Limit | nodes.Slope)):
        left, sign, right = right, sign.replace(">", "<"), left
    match left.value, sign:
        case nodes.Limit("limsup", sequence), "<=":
            return syntax.limsup_le(sequence, nodes.limit_value(left.value, right))
        case nodes.Limit("lim", sequence), "=":
            return syntax.tends_to(sequence, nodes.limit_value(left.value, right))
        case nodes.Slope(function, point), "=":
            slope = vector(right) if function.sort[1] == VECTOR else quantity(right)
            return syntax.slope(function, point, slope)
        case Term(op="expect", args=(size, given)), "<" if right.value == "infinity":
            if not is_size(size):
                raise ReadError("that a mean is finite is written E[abs(...)] < oo", left)
            return syntax.finite(size.args[0] if size.op == "abs" else size, given)
        case Term(sort=(argument, _)) as function, "=" if sort_of(right) == function.sort:
            return syntax.forall(argument, lambda x: syntax.eq(function(x), right.value(x)))
    sorts = {sort_of(left), sort_of(right)}
    sized = {sort_of(side) for side in (left, right) if side.value != 0}
    if sign == "<=" and (BLOCK in sorts or sized == {OPERATOR}):
        return blocks.block_le(*nodes.alike(left, right))
    if sign == "<" and sized == {OPERATOR}:
        raise ReadError("matrices are ordered by <= only; write nu*I <= H, with nu > 0", relation)
    if sign in ("<", "<="):
        return make("lt" if sign == "<" else "le", [scalar(left), scalar(right)])
    equal = blocks.block_eq if BLOCK in sorts else syntax.eq
    return (equal if sign == "=" else syntax.ne)(*nodes.alike(left, right))


def _coefficient(term: Term) -> Term | None:
    """The number c of an operator that is written as c times the identity."""
    if term is syntax.IDENTITY or term is as_term(0):
        return as_term(1) if term.sort == OPERATOR else term
    if term.op == "mul" and term.args[1] is syntax.IDENTITY:
        return term.args[0]
    if term.op not in ("mul", "div", "neg") or term.sort != OPERATOR:
        return None
    if (inner := _coefficient(next(x for x in term.args if x.sort == OPERATOR))) is None:
        return None
    return term.with_args(inner if x.sort == OPERATOR else x for x in term.args)


def membership(member: Token, _: Token, opening: Token, ends: Token, closing: Token) -> Term:
    if len(nodes.items(ends)) != 2 or opening.value not in ("(", "["):
        raise ReadError("expected an interval, such as (0, 1]", opening)
    x, (low, high) = scalar(member), nodes.items(ends)
    bounds = [scalar(low) < x if opening.value == "(" else scalar(low) <= x]
    if high.value != "infinity":
        bounds.append(x < scalar(high) if closing.value == "(" else x <= scalar(high))
    return syntax.all_of(bounds)


def element(member: Token, _: Token, named: Token) -> Term:
    if sort_of(named) != SET:
        raise ReadError("expected a declared set, or an interval such as (0, 1]", named)
    return inside(vector(member), term_of(named))


def total(*parts: Token) -> Term:
    signs = ["+", *(sign.value for sign in parts[1::2])]
    summands = zip(signs, nodes.alike(*parts[::2]), strict=True)
    return make("add", [x if sign == "+" else -x for sign, x in summands])


def signed(sign: Token, node: Token) -> Term:
    term = quantity(node)
    return term if sign.value == "+" else _negated(term, node.kind in ("adjacent", "fraction"))


def _negated(term: Term, in_first_factor: bool) -> Term:
    r"""The sign of `-2 x` or `-\frac{x}{y}` goes where that of `-2*x` or `-x/y` does."""
    if in_first_factor and term.op in ("mul", "div"):
        return term.with_args([_negated(term.args[0], True), term.args[1]])
    return as_term(-term.data) if term.op == "number" else -term


def _times(left: Token, sign: str, right: Token) -> Token:
    """One product, which may still be a transposed vector."""
    a = left.value if left.kind == "ROW" else quantity(left)
    b = right.value if right.kind == "ROW" else quantity(right)
    kind = "product"
    if a.sort in SCALARS or (b.sort in SCALARS and a is not blocks.j):
        value = a * b
        kind = "ROW" if "ROW" in (left.kind, right.kind) else kind
    elif BLOCK in (a.sort, b.sort):
        value = _as_block(left) @ _as_block(right)
    elif left.kind == "ROW" and b.sort == OPERATOR:
        kind, value = "ROW", syntax.transpose(b) @ a
    elif a.sort != VECTOR:
        value = a @ quantity(right)
    elif right.kind == "ROW" and left.kind != "ROW":
        value = syntax.outer(a, b)
    elif left.kind == "ROW":
        value = _row_times(a, quantity(right))
    elif sign in ("·", "@"):
        value = syntax.dot(a, quantity(right))
    else:
        both = Token("", None, left.start, right.end)
        raise ReadError("vectors cannot be multiplied; write dot(u, v)", both)
    return Token(kind, value, left.start, right.end)


def _row_times(u: Term, v: Term) -> Term:
    """The row `x^T S` is kept as the vector S^T x, but `x^T S y` is dot(x, S y)."""
    factors = [v]
    while u.op == "matmul" and u.args[0].op == "transpose":
        factors, u = [u.args[0].args[0], *factors], u.args[1]
    return syntax.dot(u, reduce(Term.__matmul__, factors))


def _as_block(node: Token) -> Term:
    is_row = node.kind == "ROW"
    return syntax.transpose(blocks.block(node.value)) if is_row else blocks.block(quantity(node))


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
                raise ReadError(f"write ({top / first})*{others} with its brackets", divisor)
            raise ambiguous(divisor, f"({top / first})*{others}", top / (first * others))
        value = Token("product", _quotient(quantity(value), scalar(right)), value.start, right.end)
    return value


def _quotient(top: Term, bottom: Term) -> Term:
    """A fraction of two whole numbers is itself a number."""
    whole = all(t.op == "number" and t.data.denominator == 1 for t in (top, bottom))
    return as_term(top.data / bottom.data) if whole and bottom.data else top / bottom


def adjacent(*parts: Token) -> Token:
    """Factors side by side."""
    return multiplied(*parts, check=_check_juxtaposition)


def multiplied(*parts: Token, check: Callable[[Token, Token], None]) -> Token:
    factors = [parts[0]]
    for previous, factor in pairwise(parts):
        check(previous, factor)
        last = factors[-1]
        if isinstance(last.value, Term) and isinstance(last.value.sort, tuple):
            factors[-1] = Token("call", apply(last, factor), last.start, factor.end)
        elif last.kind == "ROW" and VECTOR not in map(sort_of, factors[:-1]):
            factors[-1] = _times(last, "", factor)
        else:
            factors.append(factor)
    if factors[0].value is blocks.j and len(factors) > 2:  # in j Q x, the real Q x is one block
        factors[1:] = [adjacent(*factors[1:])]
    return reduce(lambda left, right: _times(left, "", right), factors)


def _check_juxtaposition(left: Token, right: Token) -> None:
    """Refuse adjacent factors that more likely mean something other than their product."""
    if (right.parts[0] if right.kind == "raised" else right).kind == "NUMBER":
        raise ReadError("an operator is missing before this number: * or ^, or _ in a name", right)
    alone = right.parts[1].kind if right.kind == "group" and right.parts[0].value == "(" else ""
    power = left.kind == "raised" and sort_of(left) in SCALARS
    if alone == "NUMBER" or (alone == "TERM" and power):  # (3.37), or mu^2(i)
        raise ReadError("this looks like a label or an argument; for a product, write *", right)
    if left.kind == "NUMBER" and not left.value:
        raise ReadError("a comma or an operator is missing before this", right)
    check_reach(left, right)
    if left.kind == "raised" and left.value.op == "power":
        base, exponent = left.parts[0], left.value.args[1]
        if base.kind == right.kind == "TERM" and exponent.op == "var" and exponent.name == "T":
            inner = f"dot({base.value}, {right.value}), with both declared as vectors"
            raise ambiguous(left, left.value * right.value, inner)


def check_reach(left: Token, right: Token) -> None:
    """Refuse a mixed number, and a factor that may be part of the argument before it."""
    if left.kind == "NUMBER" and right.kind == "fraction" and right.value.op == "number":
        raise ambiguous(right, term_of(left) * right.value, term_of(left) + right.value)
    if left.kind == "prefixed" and right.kind != "prefixed" and left.parts[0].value != "E":
        function, argument = left.parts
        inside = apply(function, _times(argument, "", right))
        raise ambiguous(right, term_of(_times(left, "", right)), inside)


def raised(base: Token, _: Token, exponent: Token) -> Term | Token:
    term = quantity(base)
    if exponent.value == "adjoint":
        if term.sort != BLOCK:
            raise ReadError("this can only follow a name, or a complex block matrix", exponent)
        return blocks.adjoint(term)
    if base.value == "e":
        return syntax.exp(scalar(exponent))
    if exponent.value == "transpose":
        term = vector(base)
        return Token("ROW", term, 0, 0) if term.sort == VECTOR else syntax.transpose(term)
    if term.sort == OPERATOR:
        return _matrix_power(term, exponent)
    if term.sort == VECTOR:
        advice = "write norm(v)**2 for its square, and an iterate as v_k"
        raise ReadError(f"a vector has no powers: {advice}", base)
    term, degree = scalar(base), scalar(exponent)
    value = constant_value(degree)
    if value is None:
        return syntax.power(term, degree)
    if max(abs(value.numerator), value.denominator) > MAX_EXPONENT:
        message = f"an exponent, or its denominator, is past the limit of {MAX_EXPONENT}"
        raise ReadError(message, exponent, LimitError)
    if term.op == "root" and _is_weighted(base) and value % 2 == 0:
        return term.args[0] ** (value / 2)
    return term**value


def _matrix_power(A: Term, exponent: Token) -> Term:
    n = constant_value(scalar(exponent))
    if n is None or n.denominator != 1 or not 1 <= abs(n) <= MAX_FACTORS:
        whole = f"a whole number from 1 to {MAX_FACTORS}, or its negative"
        raise ReadError(f"the power of a matrix is {whole}; give any other a name", exponent)
    return reduce(Term.__matmul__, [A if n > 0 else syntax.inverse(A)] * abs(int(n)))


def _is_weighted(node: Token) -> bool:
    if node.kind == "call":
        return bool(node.parts[0].value == "norm")
    return node.kind == "weighted" or (node.kind == "group" and _is_weighted(node.parts[1]))


def group(opening: Token, inside: Token, _: Token) -> Term | Token:
    if opening.value == "⟨":
        return apply(Token("FUNCTION", "dot", opening.start, inside.end), *nodes.items(inside))
    if opening.value in _ENCLOSED:
        return make(_ENCLOSED[opening.value], [scalar(inside)])
    if opening.value == "‖":
        return syntax.norm(vector(inside))
    if opening.value == "|":  # or it is the outer bar of ||v||
        double = inside.kind == "group" and inside.start == opening.end and inside.parts[0].value
        return syntax.norm(vector(inside.parts[1]) if double == "|" else quantity(inside))
    return inside if inside.kind == "ROW" else term_of(inside)


def weighted(enclosed: Token, _: Token, weight: Token) -> Term:
    """The norm `‖x‖_S` is the root of dot(x, S x), and `⟨x, y⟩_S` is dot(x, S y)."""
    plain, S = term_of(enclosed), weight.value
    if plain.op not in ("norm", "dot") or sort_of(weight) != OPERATOR:
        raise ReadError(OTHER_NORM, weight)
    product = syntax.dot(plain.args[0], S @ plain.args[-1])
    return syntax.sqrt(product) if plain.op == "norm" else product


def fraction(_: Token, top: Token, bottom: Token) -> Term:
    return _quotient(quantity(top), scalar(bottom))


def indexed_root(_: Token, index: Token, radicand: Token) -> Term:
    value = constant_value(scalar(index))
    if value is None or value.denominator != 1 or value < 2:
        raise ReadError("the index of a root is a whole number from 2 up", index)
    return make("root", [scalar(radicand)], int(value))


def root(sign: Token, radicand: Token) -> Term:
    return apply(sign, radicand)


def call(function: Token, _: Token, inside: Token, __: Token) -> Term:
    return apply(function, *nodes.items(inside))


def apply(function: Token, *arguments: Token) -> Term:
    name = function.value
    if isinstance(name, Term):
        for x in arguments:
            takes_vector = x.value == 0 and (name.sort == OPERATOR or name.sort[0] == VECTOR)
            name = name(vector(x) if takes_vector else quantity(x))
        return name
    if name == "norm" and len(arguments) == 2:
        x, weight = arguments
        return weighted(Token("TERM", apply(function, x), x.start, x.end), function, weight)
    if (wanted := _ARITIES.get(name, len(arguments))) != len(arguments):
        raise ReadError(f"{name} takes {wanted} argument{'s' * (wanted > 1)}", function)
    if name in ("min", "max") and len(arguments) < 2:
        raise ReadError(f"{name} takes two arguments or more", function)
    match name:
        case "sqrt" | "cbrt":
            return make("root", [scalar(arguments[0])], _ROOTS[name])
        case "mod":
            return remainder(*map(scalar, arguments))
        case "abs":
            return syntax.norm(quantity(arguments[0]))
        case "norm":
            return syntax.norm(vector(arguments[0]))
        case "if":
            return syntax.if_else(formula(arguments[0]), *nodes.alike(*arguments[1:]))
        case "dot":
            return syntax.dot(*map(vector, arguments))
        case _ if name in ARITHMETIC:
            return make(name, map(scalar, arguments))
        case "Pr":
            return probability(syntax.all_of(map(formula, arguments)))
        case "row" | "column":
            return make(name, map(_as_block, arguments))
        case "E" | "finite" if len(arguments) == 1:
            return make("expect" if name == "E" else name, [quantity(arguments[0]), syntax.TRIVIAL])
    return make("expect" if name == "E" else name, map(term_of, arguments))
