"""Terms to SymPy and back. SymPy is imported on first use."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from sgaproof.errors import InputError, LimitError
from sgaproof.kernel import syntax
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.terms import MAX_DEPTH, Term, as_term, make, variable
from sgaproof.language.lexer.scanner import names_in
from sgaproof.language.lexer.spellings import SPELLINGS
from sgaproof.language.limits import within_limits
from sgaproof.semantics.operations import OPERATIONS

# The operation of each class of SymPy's, or of a function that a user has so named.
_CLASSES = {record.sympy: op for op, record in OPERATIONS.items() if isinstance(record.sympy, str)}
_CLASSES |= {"norm": "norm", "dot": "dot", "GreaterThan": "le", "StrictGreaterThan": "lt"}


def to_sympy(
    term: Term,
    names: Mapping[Term, str] = {},
    notation: Mapping[str, str] = {},
    halves: Sequence[Term] = (),
) -> Any:
    """A `term` in SymPy. Numbers are symbols with no assumptions, and so is the dimension M.

    Vectors and operators are real matrices. A mean, a norm or a quantifier is an object that holds
    its arguments, and `subs` also finds it by its text. Block matrices may print by their `names`,
    in LaTeX by their `notation`. With the `halves` P, Q, I_M and h of complex vectors, a vector
    has 2M entries. P is `[I 0]` and Q is `[0 I]`, and where they occur the data type h is 2.

    >>> to_sympy(sga.Setting()["ceil(L/mu)*(1 - mu)**2"])
    (1 - mu)**2*ceiling(L/mu)
    >>> A = sga.Setting().symbol("A", sga.OPERATOR)
    >>> to_sympy(A @ sga.transpose(A)).subs("M", 1).as_explicit()
    Matrix([[A[0, 0]**2]])
    """
    from sgaproof.language.sympy_writer import write

    return write(term, names, notation, halves)


def from_sympy(expression: Any, names: Mapping[str, Any] = {}) -> Term:
    """A SymPy `expression` or formula as a term. A symbol not in `names` is a real variable.

    >>> import sympy
    >>> from_sympy(sympy.Abs(sympy.Symbol("x")) / 2 <= 1)
    abs(x)/2 <= 1
    """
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
            return _variable(node, names)
        if node.is_Rational:
            return as_term(Fraction(int(node.p), int(node.q)))
        if node.is_Float:
            if node._prec > 53 or not (node.is_zero or 1e-300 < abs(node) < 1e300):
                raise InputError(f"write {node} exactly, as a Rational")
            return as_term(float(node))
        if node is sympy.E:
            return syntax.exp(1)
        if node.is_Mul:
            return quotient(node.args, depth)
        if node.is_Pow and node.exp.is_Rational and node.exp.is_negative:
            return quotient([node], depth)
        if kind not in _CLASSES:
            raise InputError(f"{kind} cannot be part of a claim about real numbers: {node}")
        ordered = node.as_ordered_terms() if node.is_Add else node.args
        args = [convert(arg, depth) for arg in ordered]
        match kind:
            case "Abs":
                return syntax.norm(args[0])
            case "Equality" | "Unequality":
                return (syntax.eq if kind == "Equality" else syntax.ne)(*args)
            case "Pow":
                return args[0] ** args[1]
            case "StrictGreaterThan" | "GreaterThan":
                return make(_CLASSES[kind], args[::-1])
        return make(_CLASSES[kind], args)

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


def _variable(symbol: Any, names: Mapping[str, Term]) -> Term:
    name: str = symbol.name
    if name not in names and (name in SPELLINGS or not (name.isascii() and name.isidentifier())):
        if len(spelled := names_in(name)) != 1:
            raise InputError(f"the symbol {name!r} is not one name")
        name = spelled[0]
    return names[name] if name in names else variable(name)


def assumptions(expressions: list[Any], names: Mapping[str, Term]) -> list[Term]:
    """What the symbols in SymPy expressions assume of themselves, as hypotheses."""
    symbols = {symbol for expression in expressions for symbol in expression.free_symbols}
    facts: list[Term] = []
    owners: dict[Term, Any] = {}
    for symbol in sorted(symbols, key=lambda s: (s.name, sorted(s.assumptions0.items()))):
        x = _variable(symbol, names)
        twin = owners.setdefault(x, symbol)
        if twin is not symbol and (twin.name != symbol.name or twin.is_Dummy or symbol.is_Dummy):
            raise InputError(f"two different symbols would both be read as {x}")
        facts += _assumed(symbol, x)
    return list(dict.fromkeys(facts))


def _assumed(symbol: Any, x: Term) -> list[Term]:
    if symbol.is_real is False:
        raise InputError(f"the symbol {symbol} is declared not to be a real number")
    whole = bool(symbol.is_integer)
    if symbol.is_zero:
        return [syntax.eq(x, 0)]
    finer = ["even", "odd", "prime", "composite", "irrational", "noninteger"]
    finer += [] if whole else ["algebraic"]
    if special := [word for word in finer if getattr(symbol, "is_" + word)]:
        # To drop this would let a counterexample stand that the user has ruled out.
        raise InputError(f"{symbol} is {special[0]}, but only a sign and `integer` can be assumed")
    if x.sort in SCALARS:
        signs = [
            (symbol.is_extended_positive, x >= 1 if whole else x > 0),
            (symbol.is_extended_negative, x <= -1 if whole else x < 0),
            (symbol.is_negative is False, x >= 0),
            (symbol.is_positive is False, x <= 0),
        ]
    elif whole or (symbol.is_negative, symbol.is_positive) != (None, None):
        raise InputError(f"{symbol} is declared a vector, and so has no sign and is not an integer")
    else:
        signs = []
    signs.append((symbol.is_zero is False, syntax.ne(x, 0)))
    facts = [fact for holds, fact in signs if holds][:1]
    return [*facts, syntax.eq(syntax.ceil(x), x)] if whole else facts
