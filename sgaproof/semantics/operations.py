"""One record for each operation of the kernel; `Operation` says what each field means.

The reader, the printer, the three evaluators and the translations all work from this table. To add
a function of numbers, give it its sorts and its definition in the kernel, and a record in
`ARITHMETIC`. The tests then hold each back end against the others on it.
"""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import partial, reduce
from typing import Any, NamedTuple

from sgaproof.kernel.normal import normal
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import IDENTITY, eq, if_else, inverse, log, maximum, ne
from sgaproof.kernel.terms import Term, as_term, make
from sgaproof.semantics import algebraic as real
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.algebraic import Irrational, Real
from sgaproof.semantics.definedness import needs
from sgaproof.semantics.scalars import MINUS_ONE, Scalar, minus, reciprocal, symbolic, times

TOLERANCE = 1e-13  # floats that differ by less than this, over their size, may be equal
STRICT = 1e-11  # a strict comparison of floats must hold by more than this


class Level(IntEnum):
    """How tightly a printed term holds together; a looser one needs brackets inside a tighter."""

    CLAUSE = 0
    OR = 1
    AND = 2
    NOT = 3
    RELATION = 4
    SUM = 5
    SIGNED = 6  # one product, after a minus sign
    PRODUCT = 7
    POWER = 8
    ATOM = 9


class Form(NamedTuple):
    """How a term is printed: #1 is the first argument, #* all of them, and #0 a bound variable.

    In LaTeX, #l and #r stand before a bracket that grows with what it holds.
    """

    text: str
    latex: str
    level: Level = Level.ATOM
    arguments: Level = Level.CLAUSE  # what an argument needs to go without brackets


def relation(text: str, latex: str) -> Form:
    return Form(text, latex, Level.RELATION, Level.SUM)


def remark(text: str, latex: str) -> Form:
    return Form(text, latex, Level.NOT, Level.RELATION)


@dataclass(slots=True)
class Rounded:
    """An array of floats, with the size to which its rounding error is relative."""

    value: Any
    size: Any


class Operation(NamedTuple):
    """All that is known of an operation outside the kernel. No proof trusts it.

    Each function takes the operation's arguments, after whatever its comment names. A library is
    passed in, so that no record imports one.
    """

    notation: Form | None = None  # unless the printer lays it out by hand, as it does a sum
    names: str = ""  # the words and LaTeX commands by which it is read, with spaces between
    brackets: tuple[str, str] | None = None  # the ways to write the opening one, and the closing
    exact: Callable[..., Any] | None = None  # at real numbers; it may raise `Undefined`
    on_arrays: Callable[..., Any] | None = None  # in place of `exact`; it takes symbols too
    floating: Callable[..., Rounded] | None = None  # after NumPy; a formula's value is its slack
    code: Callable[..., str] | None = None  # from names, Python in which `np` is NumPy or mpmath
    derivative: Callable[..., Any] | None = None  # after `d`, which differentiates, and the term
    domain: Callable[..., Term] | None = None  # the formula that makes it defined
    cases: Callable[..., tuple[Term, Term, Term]] | None = None  # see `cases_of`
    edge: Callable[..., Term] | None = None  # after the term; it vanishes where that is not smooth
    jumps: bool = False  # whether it is discontinuous inside its domain
    transcendental: bool = False  # whether its value at rational numbers may be
    sympy: str | Callable[..., Any] | None = None  # the name of a class, or a function after SymPy
    z3: Callable[..., Any] | None = None  # after z3; by default z3 is told the kernel's definition


def operands(term: Term, arguments: list[Any]) -> list[Any]:
    """What a record's functions take: the arguments, and then the term's exponent if it has one."""
    return arguments if term.data is None else [*arguments, term.data]


def apply(op: str, *arguments: Any, data: int | None = None) -> Any:
    """The exact value of an operation. If an argument is a symbol, the value is a term."""
    record = OPERATIONS[op]
    operands = arguments if data is None else (*arguments, data)
    if record.on_arrays:
        return record.on_arrays(*operands)
    if op == "power" and (simpler := _simpler_power(*arguments)) is not None:
        return simpler
    if op in ("exp", "log") and isinstance(x := arguments[0], Term) and not needs(x):
        arguments = operands = (y if isinstance(y := scalars.simplified(x), Fraction) else x,)
    if Term in map(type, arguments):
        return make(op, map(symbolic, arguments), data)
    if record.exact is None:
        raise real.Undecided(f"`{op}` is not evaluated")
    return scalars.with_formula(record.exact(*operands), op, arguments, data)


def _simpler_power(base: Scalar, exponent: Scalar) -> Scalar | None:
    """A product for a small natural exponent, and b times b**k for b**(k + 1)."""
    natural = isinstance(exponent, Fraction) and exponent.denominator == 1 and exponent >= 0
    match base, exponent:
        case Term(), Fraction() if natural and exponent < 100:
            return base**exponent
        case Irrational(), Fraction() if natural and exponent < 1000:
            return apply("pow", base, data=int(exponent))  # type: ignore[no-any-return]
        case Fraction(), Term() if base > 0 and exponent.sort == INT:
            shift = int(normal(exponent).coefficients.get((), 0))
            if 0 < abs(shift) <= 100:
                rest = scalars.simplified(exponent - shift)
                return times(base**shift, apply("power", base, rest))
    return None


def cases_of(term: Term) -> tuple[Term, Term, Term]:
    """A `PIECEWISE` term as a condition, its value if that holds, and its value if not."""
    cases = OPERATIONS[term.op].cases
    assert cases
    return cases(*term.args)


def _joined(sign: str) -> Callable[..., str]:
    return lambda *names: sign.join(names)


def _rounded_log(np: Any, x: Rounded) -> Rounded:
    value = np.log(np.where(x.value > 0, x.value, np.nan))
    return Rounded(value, abs(value) + x.size / abs(x.value))


def _snapped(np: Any, x: Rounded) -> Any:
    """The floats, with zero for each that is within its rounding error of zero."""
    return np.where(abs(x.value) <= TOLERANCE * x.size, 0.0, x.value)


def _rounded_sum(x: Rounded, y: Rounded) -> Rounded:
    return Rounded(x.value + y.value, x.size + y.size)


def _rounded_quotient(np: Any, x: Rounded, y: Rounded) -> Rounded:
    quotient = x.value / np.where(abs(y.value) > TOLERANCE * y.size, y.value, np.nan)
    return Rounded(quotient, (x.size + abs(quotient) * y.size) / (2 * abs(y.value)))


def _rounded_pow(np: Any, x: Rounded, n: int) -> Rounded:
    lower = x.value if n == 2 else x.value ** max(n - 1, 0)
    return Rounded(lower * x.value, abs(lower) * x.size) if n else Rounded(x.value * 0 + 1, 1.0)


def _rounded_choice(np: Any, condition: Rounded, x: Rounded, y: Rounded) -> Rounded:
    first = condition.value >= -TOLERANCE
    return Rounded(np.where(first, x.value, y.value), np.where(first, x.size, y.size))


def _extremum(op: str, before: Callable[[Any, Any], Any]) -> Operation:
    """The record of "min" or "max". `before(x, y)` says that x is chosen over y."""

    def better(x: Real, y: Real) -> Real:
        return x if scalars.compare("le", *((x, y) if op == "min" else (y, x))) else y

    def rounded(np: Any, x: Rounded, y: Rounded) -> Rounded:
        value = (np.minimum if op == "min" else np.maximum)(x.value, y.value)
        return Rounded(value, np.where(value == x.value, x.size, y.size))

    def cases(x: Term, *others: Term) -> tuple[Term, Term, Term]:
        y, *rest = others or [x]
        first, second = (make(op, [z, *rest]) if rest else z for z in (x, y))
        return before(x, y), first, second

    def derivative(d: Callable[[Term], Scalar], term: Term, *xs: Term) -> Scalar:
        if len(xs) != 2:
            return d(reduce(lambda x, y: make(op, [x, y]), xs))
        (x, y), slopes = xs, [symbolic(d(x)) for x in xs]
        low, high = slopes if op == "min" else slopes[::-1]
        return if_else(x < y, low, if_else(y < x, high, make(op, [low, high])))

    return Operation(
        Form(f"{op}(#*)", rf"\{op}#l\{{#*#r\}}"),
        names=rf"{op} {op.title()} \{op}",
        exact=lambda *xs: reduce(better, xs),
        floating=lambda np, *xs: reduce(partial(rounded, np), xs),
        code=lambda x, *others: f"{op}({', '.join([x, *(others or [x])])})",
        derivative=derivative,
        cases=cases,
        sympy=op.title(),
        z3=lambda z3, *xs: reduce(lambda x, y: z3.If(before(x, y), x, y), xs),
    )


def _comparison(op: str, sign: str, sympy: str, slack: Callable[[Any], Any]) -> Operation:
    """The record of a comparison. In floating point, it keeps its signed gap as its `size`."""

    def floating(np: Any, x: Rounded, y: Rounded) -> Rounded:
        gap = (y.value - x.value) / (x.size + y.size + 1e-300)
        return Rounded(slack(gap), gap)

    on_arrays = {"eq": arrays.equal, "ne": lambda x, y: scalars.negation(arrays.equal(x, y))}
    return Operation(
        on_arrays=on_arrays.get(op) or partial(scalars.compare, op),
        floating=floating,
        code=_joined(f" {sign} "),
        sympy=sympy,
        z3=lambda z3, x, y: getattr(operator, op)(x, y),
    )


ARITHMETIC = {
    "add": Operation(
        on_arrays=lambda *xs: arrays.add(xs),
        floating=lambda np, *xs: reduce(_rounded_sum, xs),
        code=_joined(" + "),
        derivative=lambda d, t, *xs: scalars.add(map(d, xs)),
        sympy="Add",
        z3=lambda z3, *xs: reduce(operator.add, xs),
    ),
    "neg": Operation(
        on_arrays=partial(arrays.scaled, MINUS_ONE),
        floating=lambda np, x: Rounded(-x.value, x.size),
        code="-{}".format,
        derivative=lambda d, t, x: times(MINUS_ONE, d(x)),
        z3=lambda z3, x: -x,
    ),
    "mul": Operation(
        on_arrays=arrays.scaled,
        floating=lambda np, x, y: Rounded(
            x.value * y.value,
            (abs(x.value) * y.size + abs(y.value) * x.size) / 2,
        ),
        code=_joined(" * "),
        derivative=lambda d, t, x, y: scalars.add([times(d(x), y), times(x, d(y))]),
        z3=lambda z3, x, y: x * y,
    ),
    "div": Operation(
        on_arrays=lambda x, y: arrays.scaled(reciprocal(y), x),
        floating=_rounded_quotient,
        code=_joined(" / "),
        derivative=lambda d, t, x, y: times(minus(d(x), times(t, d(y))), 1 / y),
        domain=lambda x, y: ne(y, 0),
        edge=lambda t, x, y: y,
    ),
    "pow": Operation(
        exact=real.raise_to,
        floating=_rounded_pow,
        code="{} ** {}".format,
        derivative=lambda d, t, x, n: times(times(Fraction(n), x ** max(n - 1, 0)), d(x)),
        sympy="Pow",
        z3=lambda z3, x, n: reduce(operator.mul, [x] * n) if n else z3.RealVal(1, x.ctx),
    ),
    "root": Operation(
        exact=real.root,
        floating=lambda np, x, n: Rounded(_snapped(np, x) ** (1 / n), x.size ** (1 / n)),
        code="{} ** (one / {})".format,
        derivative=lambda d, t, x, n: times(d(x), 1 / (n * t ** (n - 1))),
        domain=lambda x, n: x >= 0,
        edge=lambda t, x, n: x,
        sympy=lambda sympy, x, n: x ** sympy.Rational(1, n),
    ),
    "power": Operation(
        exact=real.power,
        floating=lambda np, x, y: Rounded(z := np.power(x.value, y.value), abs(z)),
        code=_joined(" ** "),
        derivative=lambda d, t, x, y: scalars.add(
            times(d(z), rate) for z, rate in [(x, y * x ** (y - 1)), (y, t * log(x))] if d(z) != 0
        ),
        domain=lambda x, y: (y >= 0) | (x > 0) if y.sort == INT else x > 0,
        edge=lambda t, x, y: x,
        transcendental=True,
        sympy="Pow",
    ),
    "abs": Operation(
        Form("abs(#1)", r"#l\lvert #1 #r\rvert"),
        names=r"abs Abs \abs",
        exact=lambda x: x if real.sign(x) >= 0 else real.negate(x),
        floating=lambda np, x: Rounded(abs(x.value), x.size),
        code="np.fabs({})".format,
        derivative=lambda d, t, x: d(maximum(x, -x)),
        cases=lambda x: (0 <= x, x, -x),
        edge=lambda t, x: x,
        sympy="Abs",
        z3=lambda z3, x: z3.If(x >= 0, x, -x),
    ),
    "min": _extremum("min", operator.le),
    "max": _extremum("max", operator.ge),
    "ceil": Operation(
        Form("ceil(#1)", r"#l\lceil #1 #r\rceil"),
        names="ceil ceiling",
        brackets=(r"⌈ \lceil", r"⌉ \rceil"),
        exact=partial(real.monotone, math.ceil),
        floating=lambda np, x: Rounded(np.ceil(x.value - TOLERANCE * x.size), x.size + 1),
        code="np.ceil({})".format,
        edge=lambda t, x: t - x,
        jumps=True,
        sympy="ceiling",
    ),
    "floor": Operation(
        Form("floor(#1)", r"#l\lfloor #1 #r\rfloor"),
        names="floor",
        brackets=(r"⌊ \lfloor", r"⌋ \rfloor"),
        exact=partial(real.monotone, math.floor),
        floating=lambda np, x: Rounded(np.floor(x.value + TOLERANCE * x.size), x.size + 1),
        code="np.floor({})".format,
        edge=lambda t, x: t - x,
        jumps=True,
        sympy="floor",
    ),
    "sign": Operation(
        Form("sign(#1)", r"\operatorname{sign}#l(#1#r)"),
        names=r"sign sgn \sign \sgn",
        exact=lambda x: Fraction(real.sign(x)),
        floating=lambda np, x: Rounded(np.sign(_snapped(np, x)), 1.0),
        code="np.sign({})".format,
        cases=lambda x: (0 < x, as_term(1), if_else(x < 0, -1, 0)),
        edge=lambda t, x: x,
        jumps=True,
        sympy="sign",
    ),
    "exp": Operation(
        Form("exp(#1)", r"\exp#l(#1#r)"),
        names=r"exp \exp",
        exact=real.exp,
        floating=lambda np, x: Rounded(y := np.exp(x.value), y),
        code="np.exp({})".format,
        derivative=lambda d, t, x: times(d(x), t),
        transcendental=True,
        sympy="exp",
    ),
    "log": Operation(
        Form("log(#1)", r"\log#l(#1#r)"),
        names=r"log ln \log \ln",
        exact=real.log,
        floating=_rounded_log,
        code="np.log({})".format,
        derivative=lambda d, t, x: times(d(x), 1 / x),
        domain=lambda x: x > 0,
        edge=lambda t, x: x,
        transcendental=True,
        sympy="log",
    ),
}

# The connectives and "if" evaluate an argument only if they need it, so exact.py computes them.
LOGIC = {
    "lt": _comparison("lt", "<", "StrictLessThan", lambda gap: gap - STRICT),
    "le": _comparison("le", "<=", "LessThan", lambda gap: gap),
    "eq": _comparison("eq", "==", "Equality", lambda gap: -abs(gap)),
    "ne": _comparison("ne", "!=", "Unequality", lambda gap: abs(gap) - STRICT),
    "not": Operation(
        Form("not #1", r"\lnot #1", Level.NOT, Level.ATOM),
        on_arrays=scalars.negation,
        floating=lambda np, p: Rounded(-p.value - STRICT, None),
        code="not {}".format,
        sympy="Not",
        z3=lambda z3, p: z3.Not(p),
    ),
    "and": Operation(
        floating=lambda np, *ps: Rounded(reduce(np.minimum, (p.value for p in ps), 1.0), None),
        code=lambda *ps: " and ".join(ps) or "True",
        sympy="And",
        z3=lambda z3, *ps: z3.And(*ps),
    ),
    "or": Operation(
        floating=lambda np, *ps: Rounded(reduce(np.fmax, (p.value for p in ps), -1.0), None),
        code=lambda *ps: " or ".join(ps) or "False",
        sympy="Or",
        z3=lambda z3, *ps: z3.Or(*ps),
    ),
    "implies": Operation(
        Form("#1 implies #2", r"#1 \implies #2", Level.CLAUSE, Level.OR),
        floating=lambda np, p, q: Rounded(np.fmax(-p.value - STRICT, q.value), None),
        code="not {} or {}".format,
        sympy="Implies",
        z3=lambda z3, p, q: z3.Implies(p, q),
    ),
    "if": Operation(
        Form("#2 if #1 else #3", r"#2 \text{ if } #1, \text{ else } #3", Level.CLAUSE, Level.OR),
        floating=_rounded_choice,
        code="{1} if {0} else {2}".format,
        derivative=lambda d, t, p, x, y: if_else(p, symbolic(d(x)), symbolic(d(y))),
        cases=lambda p, x, y: (p, x, y),
        jumps=True,
        # Piecewise fails on a comparison of two equal numbers that is left unevaluated.
        sympy=lambda sympy, p, x, y: sympy.Piecewise((x, p.doit()), (y, True)),
        z3=lambda z3, p, x, y: z3.If(p, x, y),
    ),
}


def squared_norm(x: arrays.Value) -> Any:
    """The squared norm. For an operator A, it is the largest eigenvalue of `A^T A`."""
    if not isinstance(x, tuple):
        return times(x, x)
    if not isinstance(x[0], tuple):
        return arrays.dot(x, x)
    values = arrays.eigenvalues(arrays.product(arrays.transpose(x), x))
    return apply("max", *values) if values[1:] else values[0]


_NORM = Operation(
    Form("norm(#1)", r"#l\lVert #1 #r\rVert"),
    on_arrays=lambda x: (
        apply("root", squared_norm(x), data=2) if x[1:] else apply("abs", *arrays.entries(x))
    ),
)

# The floating and the compiled evaluator see these only after they are written in coordinates.
LINEAR_ALGEBRA = {
    "null": Operation(Form("0", "0")),
    "identity": Operation(Form("I", "I")),
    "norm": _NORM._replace(names=r"norm \norm"),
    "opnorm": _NORM,
    "dot": Operation(Form("dot(#*)", r"#l\langle #* #r\rangle"), "dot inner", on_arrays=arrays.dot),
    "gram": Operation(Form("gram(#*)", r"\det\operatorname{Gram}#l(#*#r)"), on_arrays=arrays.gram),
    "matmul": Operation(on_arrays=arrays.product),
    "outer": Operation(
        Form("#1*#2^T", "", Level.PRODUCT, Level.ATOM),
        on_arrays=lambda u, v: tuple(arrays.scaled(x, v) for x in u),
    ),
    "transpose": Operation(
        Form("#1^T", r"#1^{\top}", Level.POWER, Level.ATOM), on_arrays=arrays.transpose
    ),
    "inverse": Operation(
        Form("#1**-1", r"#1^{-1}", Level.POWER, Level.ATOM),
        on_arrays=arrays.inverse,
        domain=lambda A: eq(A @ inverse(A), IDENTITY),
    ),
    "trace": Operation(
        Form("trace(#1)", r"\operatorname{Tr}#l(#1#r)"),
        on_arrays=lambda A: scalars.add(row[i] for i, row in enumerate(A)),
    ),
    "spectrum": Operation(
        Form("#2*I <= #1 <= #3*I", r"#2 I \preceq #1 \preceq #3 I", Level.RELATION)
    ),
}

# These speak of whole functions, random variables or block matrices. frames.py evaluates them.
_OTHER_NOTATION = {
    "lambda": Form("#0 -> #1", r"#0 \mapsto #1", Level.CLAUSE),
    "forall": Form("for all #0: #1", r"\forall #0\colon #1", Level.CLAUSE),
    "exists": Form("for some #0: #1", r"\exists #0\colon #1", Level.CLAUSE),
    # Probability.
    "always": remark("#1 almost surely", r"#1 \text{ almost surely}"),
    "trivial": Form("trivial", r"\{\emptyset, \Omega\}"),
    "join": Form("sigma(#*)", r"\sigma#l(#*#r)"),
    "coarser": relation("#1 is coarser than #2", r"#1 \subseteq #2"),
    "expect": Form("E[#1 | #2]", r"\mathbb{E}#l[#1 \mid #2#r]"),
    "finite": Form(
        "E[abs(#1) | #2] < oo",
        r"\mathbb{E}#l[#l\lvert #1 #r\rvert \mid #2#r] < \infty",
        Level.RELATION,
    ),
    "known": remark("#1 is known given #2", r"#1 \text{ is } #2\text{-measurable}"),
    "independent": remark("#1 is independent of #2 given #3", r"#1 \perp #2 \mid #3"),
    # Sequences.
    "sum": Form("sum(#1 for #2 <= #0 <= #3)", r"\sum_{#0=#2}^{#3} #1", Level.SUM, Level.PRODUCT),
    "tends_to": relation("#1 -> #2 as #0 -> oo", r"\lim_{#0\to\infty} #1 = #2"),
    "limsup_le": relation("limsup_#0 #1 <= #2", r"\limsup_{#0\to\infty} #1 \le #2"),
    "summable": Form(
        "sum_#0 #1 converges", r"\sum_{#0} #1 \text{ converges}", Level.NOT, Level.PRODUCT
    ),
    "converges": remark("#1 converges as #0 -> oo", r"#1 \text{ converges as } #0\to\infty"),
    # Derivatives.
    "grad": Form("grad(#1)", r"\nabla #1", arguments=Level.ATOM),
    "hessian": Form("hessian(#1)", r"\nabla^{2} #1", arguments=Level.ATOM),
    "mean_hessian": Form("mean_hessian(#*)", r"\overline{\nabla^{2} #1}#l(#2, #3#r)"),
    "slope": relation("#1'(#2) == #3", r"#1'#l(#2#r) = #3"),
    "differentiable": remark("#1 is differentiable", r"#1 \text{ is differentiable}"),
    "twice_differentiable": remark(
        "#1 is twice differentiable", r"#1 \text{ is twice differentiable}"
    ),
    # Complex block matrices.
    "imaginary": Form("j", "j"),
    "lift": None,
    "row": Form("row(#*)", r"\operatorname{row}#l\{#*#r\}"),
    "column": Form("col(#*)", r"\operatorname{col}#l\{#*#r\}"),
    "adjoint": Form("#1^H", r"#1^{*}", Level.POWER, Level.ATOM),
    "block_eq": relation("#1 == #2", "#1 = #2"),
    "block_le": relation("#1 <= #2", r"#1 \preceq #2"),
}

OPERATIONS = ARITHMETIC | LOGIC | LINEAR_ALGEBRA
OPERATIONS |= {op: Operation(form) for op, form in _OTHER_NOTATION.items()}

NUMERIC = frozenset({"number", *ARITHMETIC, *LOGIC})  # what every back end evaluates
PARTIAL = frozenset(op for op, record in OPERATIONS.items() if record.domain)
PIECEWISE = frozenset(op for op, record in OPERATIONS.items() if record.cases)
DISCONTINUOUS = frozenset(op for op, record in OPERATIONS.items() if record.jumps)
TRANSCENDENTAL = frozenset(op for op, record in OPERATIONS.items() if record.transcendental)
