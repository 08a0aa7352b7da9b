"""Arithmetic on exact numbers, some of which may still be symbols.

What is known is computed, and the rest is left as a term on plain scalar variables. So one
evaluation serves for a point, for all points, and for generating code.
"""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import count
from typing import Any, TypeAlias, TypeGuard

from sgaproof.errors import LimitError
from sgaproof.kernel.normal import normal, to_term
from sgaproof.kernel.polynomials import Monomial
from sgaproof.kernel.signature import INT, REAL, Sort
from sgaproof.kernel.syntax import FALSE, TRUE, add_up, all_of, any_of, if_else, log, sqrt
from sgaproof.kernel.terms import Term, as_term, make, variable
from sgaproof.semantics import algebraic as real
from sgaproof.semantics.algebraic import Irrational, Real, Undecided
from sgaproof.semantics.definedness import needs
from sgaproof.semantics.exact import Evaluation, Undefined

Scalar: TypeAlias = Real | Term
Truth: TypeAlias = bool | Term

# What leaves a value open: too hard to decide, outside a domain, or too large.
OPEN = Undecided, Undefined, LimitError, RecursionError
ZERO, ONE = Fraction(0), Fraction(1)

# What a symbol stands for: any number, a normal draw, or an entry of a state that is not known.
ARBITRARY, NORMAL, STATE = "_arbitrary", "_normal", "_state"

MAX_FORMULA = 12  # levels of the formula that an irrational number keeps

_serials = count()


@dataclass(frozen=True, repr=False)
class Computed(Irrational):
    """An irrational number with the formula that gave it, by which it can meet a symbol."""

    formula: Term | None = None


def symbol(kind: str, sort: Sort = REAL) -> Term:
    """A new symbol. Symbols sort by age, so that an evaluation gives one formula in every run."""
    return variable(f"{kind}{next(_serials):015}", sort)


def symbols_in(x: Scalar | Truth, *kinds: str) -> set[Term]:
    return {v for v in x.variables if v.name.startswith(kinds)} if isinstance(x, Term) else set()


def symbolic(x: Scalar | Truth) -> Term:
    """A value as a term. An irrational number has one if it is a root, or has kept its formula."""
    if isinstance(x, Term):
        return x
    if isinstance(x, bool):
        return TRUE if x else FALSE
    if isinstance(x, Fraction):
        return as_term(x)
    match x.polynomial:
        case (c, *middle, a) if not any(middle):
            root = as_term(abs(Fraction(c, a))) ** Fraction(1, len(middle) + 1)
            return root if x.low > 0 else -root
        case (c, b, a):
            centre = Fraction(-b, 2 * a)
            radius = sqrt(centre**2 - Fraction(c, a))
            return centre + radius if x.low > centre else centre - radius
    if isinstance(x, Computed) and x.formula is not None:
        return x.formula
    raise Undecided("an irrational number meets a symbol")


def _with_formula(value: Real, op: str, arguments: Iterable[Real], data: Any = None) -> Real:
    if isinstance(value, Irrational) and not 0 < len(value.polynomial or ()) <= 3:
        with suppress(Undecided):
            if (formula := make(op, map(symbolic, arguments), data)).depth <= MAX_FORMULA:
                return Computed(value.low, value.high, value.polynomial, formula)
    return value


def simplified(x: Scalar) -> Scalar:
    """Multiplied out, and a number if the symbols cancel."""
    if not isinstance(x, Term):
        return x
    value = normal(x).constant()
    return to_term(normal(x)) if value is None else Fraction(int(value.p), int(value.q))


def add(parts: Iterable[Scalar]) -> Scalar:
    known: Real | None = None
    terms = []
    for x in parts:
        if isinstance(x, Term):
            terms.append(x)
        else:
            known = x if known is None else _with_formula(real.add(known, x), "add", (known, x))
    if not terms:
        return ZERO if known is None else known
    return add_up(terms if known in (None, ZERO) else [*terms, symbolic(known)])


def times(a: Scalar, b: Scalar) -> Scalar:
    if not isinstance(a, Term) and not isinstance(b, Term):
        return _with_formula(real.multiply(a, b), "mul", (a, b))
    if (a == 0 or b == 0) and not (_may_be_undefined(a) or _may_be_undefined(b)):
        return ZERO
    return b if a == 1 else a if b == 1 else symbolic(a) * symbolic(b)


def _may_be_undefined(x: Scalar) -> TypeGuard[Term]:
    return isinstance(x, Term) and bool(needs(x))


def minus(a: Scalar, b: Scalar) -> Scalar:
    return add([a, times(-ONE, b)])


def apply(op: str, *arguments: Scalar, data: Any = None) -> Any:
    """Any other operation of the kernel on scalars, such as "div", "root" or "max"."""
    first, last = arguments[0], arguments[-1]
    if (
        op == "power"
        and isinstance(first, Term)
        and isinstance(last, Fraction)
        and last in range(100)
    ):
        return first**last
    if op == "power" and isinstance(first, Fraction) and first > 0 and isinstance(last, Term):
        # One power then serves at every index: b**(k + 1) is b times b**k.
        shift = int(normal(last).coefficients.get((), 0)) if last.sort == INT else 0
        if 0 < abs(shift) <= 100:
            return times(first**shift, apply(op, first, simplified(last - shift)))
    if any(isinstance(x, Term) for x in arguments):
        return make(op, map(symbolic, arguments), data)
    if op == "power" and isinstance(last, Fraction) and last.denominator == 1 and last >= 0:
        return ONE if last == 0 else _natural_power(first, int(last))  # type: ignore[arg-type]
    term = _on_places(op, len(arguments), data)
    numbers: list[Any] = list(arguments)
    value = Evaluation(dict(zip(term.args, numbers, strict=True))).scalar(term)
    return value if isinstance(value, Computed) else _with_formula(value, op, numbers, data)


def _natural_power(base: Real, exponent: int) -> Scalar:
    """The base may be zero or negative, and the exponent past what a term may hold."""
    high, low = divmod(exponent, 1000)
    rest = apply("pow", base, data=low)
    return times(rest, _natural_power(apply("pow", base, data=1000), high)) if high else rest


@lru_cache
def _on_places(op: str, arity: int, data: Any) -> Term:
    return make(op, [variable(f"_place{i}", REAL) for i in range(arity)], data)


def compare(op: str, a: Scalar, b: Scalar) -> Truth:
    gap = simplified(minus(b, a))
    if isinstance(gap, Computed) and gap.low <= 0 <= gap.high and simplified(symbolic(gap)) == 0:
        gap = ZERO  # which no enclosure can show
    if isinstance(gap, Term):
        return make(op, [symbolic(a), symbolic(b)])
    sign = real.sign(gap)
    truth = {"lt": sign > 0, "le": sign >= 0, "eq": sign == 0, "ne": sign != 0}[op]
    # What may be undefined stays in the formula, although it cancels.
    if doubtful := [x - x for x in (a, b) if _may_be_undefined(x)]:
        return add_up(doubtful) < (1 if truth else -1)
    return truth


def negation(truth: Truth) -> Truth:
    return ~truth if isinstance(truth, Term) else not truth


def every(truths: Iterable[Truth]) -> Truth:
    open_parts: dict[Term, None] = {}
    for truth in truths:
        if truth is False:
            return False
        if isinstance(truth, Term):
            open_parts[truth] = None
    return all_of(open_parts) if open_parts else True


def some(truths: Iterable[Truth]) -> Truth:
    open_parts: dict[Term, None] = {}
    for truth in truths:
        if truth is True:
            return True
        if isinstance(truth, Term):
            open_parts[truth] = None
    return any_of(open_parts) if open_parts else False


def integer(x: Scalar) -> int:
    x = simplified(x)
    if not isinstance(x, Fraction) or x.denominator != 1:
        raise Undecided(f"{x} is not a fixed integer")
    return int(x)


def coefficients(x: Scalar, variables: Collection[Term]) -> dict[Monomial, Scalar]:
    """A value as a polynomial in some variables."""
    if not isinstance(x, Term):
        return {(): x}
    parts = normal(x).split(lambda atom: not atom.variables.isdisjoint(variables))
    if any(atom.op != "var" for monomial in parts for atom in monomial):
        raise Undecided("a quantity is not a polynomial in what is averaged over")
    return {monomial: simplified(to_term(part)) for monomial, part in parts.items()}


def integrate(
    x: Scalar, variables: Collection[Term], moment: Callable[[Monomial], Scalar]
) -> Scalar:
    """The mean of a polynomial, from that of each monomial."""
    return simplified(add(times(c, moment(m)) for m, c in coefficients(x, variables).items()))


@lru_cache(maxsize=1 << 14)
def derivative(term: Term, x: Term) -> Scalar:
    """The derivative from the right, which a kink between two pieces does not spoil."""
    if x not in term.variables or term is x:
        return ONE if term is x else ZERO
    if term.op == "if":
        return if_else(term.args[0], *(symbolic(derivative(arg, x)) for arg in term.args[1:]))
    (a, *_), (da, *_) = args, slopes = term.args, [derivative(arg, x) for arg in term.args]
    match term.op:
        case "add":
            return add(slopes)
        case "neg":
            return times(-ONE, da)
        case "mul":
            return add([times(da, args[1]), times(a, slopes[1])])
        case "div":
            return times(minus(da, times(term, slopes[1])), 1 / args[1])
        case "pow":
            return times(times(Fraction(term.data), a ** max(term.data - 1, 0)), da)
        case "root":
            return times(da, 1 / (term.data * term ** (term.data - 1)))
        case "exp":
            return times(da, term)
        case "log":
            return times(da, 1 / a)
        case "power":
            rates = zip(slopes, (args[1] * a ** (args[1] - 1), term * log(a)), strict=True)
            return add(times(slope, rate) for slope, rate in rates if slope != 0)
        case "abs":
            return derivative(make("max", [a, -a]), x)
        case "min" | "max" if len(args) != 2:
            return derivative(reduce(lambda p, q: term.with_args([p, q]), args), x)
        case "min" | "max":
            low, high = map(symbolic, slopes if term.op == "min" else slopes[::-1])
            tie = term.with_args([low, high])
            return if_else(a < args[1], low, if_else(args[1] < a, high, tie))
    raise Undecided(f"`{term.op}` is not differentiated")
