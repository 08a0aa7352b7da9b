"""Terms to SymPy and back. SymPy is imported on first use."""

from fractions import Fraction
from functools import cache, reduce
from typing import Any

from sgaproof.errors import InputError, LimitError
from sgaproof.kernel import syntax
from sgaproof.kernel.signature import FORMULA, SCALARS, describe
from sgaproof.kernel.terms import MAX_DEPTH, Term, as_term, make, variable
from sgaproof.language.meaning import within_limits
from sgaproof.language.printer import to_text
from sgaproof.language.scanner import names_in

# Operations that SymPy has too, by the name of its class.
_CLASSES = {
    **{"abs": "Abs", "min": "Min", "max": "Max", "ceil": "ceiling", "exp": "exp", "log": "log"},
    **{"lt": "StrictLessThan", "le": "LessThan", "eq": "Equality", "ne": "Unequality"},
    **{"and": "And", "or": "Or", "not": "Not", "implies": "Implies"},
}
_OPERATIONS = {name: op for op, name in _CLASSES.items()}


def to_sympy(term: Term) -> Any:
    """A scalar or a formula in SymPy, over symbols with no assumptions.

    What SymPy has no word for, such as a norm or an expectation, is a symbol named by its text.
    """
    import sympy

    @cache
    def convert(part: Term) -> Any:
        if part.op == "number":
            return sympy.Rational(*part.data.as_integer_ratio())
        if part.op == "mul":
            return product([convert(arg) for arg in part.args])
        known = part.op in (*_CLASSES, "add", "neg", "div", "pow", "root", "power", "if")
        if not known or any(arg.sort not in (*SCALARS, FORMULA) for arg in part.args):
            return sympy.Symbol(to_text(part))
        args = [convert(arg) for arg in part.args]
        match part.op:
            case "add":
                return sympy.Add(*args)
            case "neg":
                return -args[0]
            case "div":
                return product([args[0], 1 / args[1]])
            case "pow" | "power":
                return args[0] ** (part.data if part.op == "pow" else args[1])
            case "root":
                return args[0] ** sympy.Rational(1, part.data)
            case "if":
                return sympy.Piecewise((args[1], args[0]), (args[2], True))
        return getattr(sympy, _CLASSES[part.op])(*args)

    def product(factors: list[Any]) -> Any:
        return sympy.Mul(*factors)

    if term.sort not in (*SCALARS, FORMULA):
        raise InputError(
            f"SymPy is given scalars and formulas, not this {describe(term.sort)}: {term}"
        )
    return convert(term)


def from_sympy(expression: Any) -> Term:
    """A SymPy expression or formula as a term. Each symbol is the real variable of its name."""
    import sympy

    seen: dict[Any, Term] = {}

    def convert(node: Any, depth: int) -> Term:
        if depth > MAX_DEPTH:
            raise LimitError(f"an expression is nested deeper than the limit of {MAX_DEPTH} levels")
        if not isinstance(node, sympy.Basic):
            return as_term(node)
        if node not in seen:
            seen[node] = within_limits(build(node, depth + 1))
        return seen[node]

    def build(node: Any, depth: int) -> Term:
        kind = type(node).__name__
        if node is sympy.true or node is sympy.false:
            return syntax.TRUE if node else syntax.FALSE
        if node.is_Symbol and isinstance(node, sympy.Symbol):
            return symbol_variable(node)
        if node.is_Rational:
            return as_term(Fraction(int(node.p), int(node.q)))
        if node.is_Float:
            return as_term(float(node)) if _is_short(node) else _refuse_float(node)
        if node is sympy.E:
            return syntax.exp(1)
        if node.is_Mul:
            return quotient(node.args, depth)
        if node.is_Pow and node.exp.is_Rational and node.exp.is_negative:
            return quotient([node], depth)
        if kind not in (*_OPERATIONS, "Add", "Pow", "StrictGreaterThan", "GreaterThan"):
            raise InputError(f"{kind} cannot be part of a claim about real numbers: {node}")
        args = [
            convert(arg, depth) for arg in (node.as_ordered_terms() if node.is_Add else node.args)
        ]
        match kind:
            case "Add":
                return make("add", args)
            case "Pow":
                return args[0] ** args[1]
            case "StrictGreaterThan" | "GreaterThan":
                return make("le" if kind == "GreaterThan" else "lt", args[::-1])
        return make(_OPERATIONS[kind], args)

    def quotient(factors: Any, depth: int) -> Term:
        above, below, negative = list[Term](), list[Term](), False
        for factor in factors:
            if factor.is_Rational:
                negative ^= factor.p < 0
                above += [as_term(abs(int(factor.p)))] * (abs(factor.p) != 1)
                below += [as_term(int(factor.q))] * (factor.q != 1)
            elif factor.is_Pow and factor.exp.is_Rational and factor.exp.is_negative:
                below.append(convert(factor.base, depth) ** convert(-factor.exp, depth))
            else:
                above.append(convert(factor, depth))
        value = reduce(Term.__mul__, above or [as_term(1)])
        value = value / reduce(Term.__mul__, below) if below else value
        return -value if negative else value

    return convert(expression, 0)


def _is_short(number: Any) -> bool:
    return bool(number == 0 or 1e-300 < abs(number) < 1e300) and number._prec <= 53


def _refuse_float(number: Any) -> Term:
    raise InputError(f"write {number} exactly, as a Rational")


def symbol_variable(symbol: Any) -> Term:
    names = (
        [symbol.name]
        if symbol.name.isascii() and symbol.name.isidentifier()
        else names_in(symbol.name)
    )
    if len(names) != 1:
        raise InputError(f"the symbol {symbol.name!r} is not one name")
    return variable(names[0])


def assumptions(expressions: list[Any]) -> list[Term]:
    """What the symbols in SymPy expressions assume of themselves, as hypotheses."""
    symbols = {symbol for expression in expressions for symbol in expression.free_symbols}
    facts: list[Term] = []
    for symbol in sorted(symbols, key=lambda s: (s.name, sorted(s.assumptions0.items()))):
        x = symbol_variable(symbol)
        if symbol.is_Dummy and any(s is not symbol and symbol_variable(s) is x for s in symbols):
            raise InputError(f"two different symbols are named {x.name}")
        if symbol.is_extended_real is False or symbol.is_real is False:
            raise InputError(f"the symbol {symbol} is declared not to be a real number")
        if symbol.is_rational is not None and not symbol.is_zero or symbol.is_integer is False:
            # Dropping this would let a counterexample stand that the user has ruled out.
            raise InputError(
                f"the symbol {symbol} is declared whole, rational or neither, but claims are about "
                f"real numbers: declare it real, and give a hypothesis such as {x.name} >= 1"
            )
        signs = [
            (symbol.is_zero, syntax.eq(x, 0)),
            (symbol.is_extended_positive, x > 0),
            (symbol.is_extended_negative, x < 0),
            (symbol.is_extended_nonnegative or symbol.is_negative is False, x >= 0),
            (symbol.is_extended_nonpositive or symbol.is_positive is False, x <= 0),
            (symbol.is_zero is False, syntax.ne(x, 0)),
        ]
        facts += [fact for holds, fact in signs if holds][:1]
    return list(dict.fromkeys(facts))
