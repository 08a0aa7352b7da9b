"""Arithmetic on exact numbers, some of which may still be symbols.

This is partial evaluation: what is known is computed, and the rest is left as a term on plain
scalar variables. So one evaluation serves for a point, for all points, and for generating code.
"""

import operator
from collections.abc import Collection, Iterable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import count
from math import comb, prod
from typing import TypeAlias, TypeGuard

from sgaproof.errors import LimitError
from sgaproof.kernel.facts import SIGNS
from sgaproof.kernel.normal import normal, to_term
from sgaproof.kernel.polynomials import Monomial
from sgaproof.kernel.signature import REAL, Sort
from sgaproof.kernel.syntax import FALSE, TRUE, add_up, all_of, any_of
from sgaproof.kernel.terms import Term, as_term, make, variable
from sgaproof.semantics import algebraic as real
from sgaproof.semantics.algebraic import Irrational, Real, Undecided, Undefined
from sgaproof.semantics.definedness import needs

Scalar: TypeAlias = Real | Term
Truth: TypeAlias = bool | Term

# The exceptions that leave a value unknown: too hard to decide, outside a domain, or too large.
OPEN = Undecided, Undefined, LimitError, RecursionError
ZERO, ONE, MINUS_ONE = Fraction(0), Fraction(1), Fraction(-1)

# What a symbol stands for: any number, a normal draw, or an entry of a state that is not known.
ARBITRARY, NORMAL, STATE = "_arbitrary", "_normal", "_state"

MAX_FORMULA = 12  # levels of the formula that an irrational number keeps
FEW = 2000  # monomials of a product, while `BRIEF` is set
# Set by a search that can do without long formulas. It pays by their length, and skips the longest.
BRIEF = ContextVar("brief", default=False)

_serials = count()


@dataclass(frozen=True, repr=False)
class Computed(Irrational):
    """An irrational number that keeps the operation that gave it, so that it can enter a term."""

    op: str = ""
    arguments: tuple[Real, ...] = ()
    data: int | None = None
    levels: int = 1

    def __hash__(self) -> int:
        return hash(self.low)  # that of its arguments would visit each shared one many times

    @cached_property
    def formula(self) -> Term:
        return make(self.op, map(symbolic, self.arguments), self.data)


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
    if surd := x.surd():
        centre, radicand, n = surd
        root = as_term(radicand) ** Fraction(1, n)
        signed = root if x.low > centre else -root
        return centre + signed if centre else signed
    if isinstance(x, Computed):
        return x.formula
    raise Undecided("an irrational number meets a symbol")


def with_formula(x: Real, op: str, arguments: tuple[Real, ...], data: int | None = None) -> Real:
    """The value of an operation, which keeps its formula unless it is rational or quadratic."""
    if type(x) is Irrational and not 0 < len(x.polynomial or ()) <= 3:
        levels = 1 + max(a.levels if isinstance(a, Computed) else 0 for a in arguments)
        if levels < MAX_FORMULA:
            return Computed(x.low, x.high, x.polynomial, op, arguments, data, levels)
    return x


def simplified(x: Scalar) -> Scalar:
    """The value multiplied out, which is a number if the symbols cancel."""
    if not isinstance(x, Term):
        return x
    if BRIEF.get() and not _is_brief(x):
        raise Undecided("a formula is too long to multiply out")
    value = normal(x).constant()
    return to_term(normal(x)) if value is None else real.fraction(value)


@lru_cache(maxsize=1 << 14)
def _is_brief(x: Term) -> bool:
    """Whether each product in a term has few monomials."""
    if not all(map(_is_brief, x.args)):
        return False
    factors = x.args if x.op == "mul" else x.args * x.data if x.op == "pow" else ()
    sizes = [len(normal(factor).coefficients) for factor in factors]
    return (comb(sizes[0] + x.data, x.data) if x.op == "pow" and sizes else prod(sizes)) <= FEW


def add(parts: Iterable[Scalar]) -> Scalar:
    known: Real | None = None
    terms = []
    for x in parts:
        if isinstance(x, Term):
            terms.append(x)
        elif type(x) is Fraction and type(known) is Fraction:
            known = real.bounded(known + x)
        else:
            known = x if known is None else with_formula(real.add(known, x), "add", (known, x))
    if not terms:
        return ZERO if known is None else known
    return add_up(terms if known in (None, ZERO) else [*terms, symbolic(known)])


def times(a: Scalar, b: Scalar) -> Scalar:
    if type(a) is Fraction and type(b) is Fraction:
        return real.bounded(a * b)
    if not isinstance(a, Term) and not isinstance(b, Term):
        return with_formula(real.multiply(a, b), "mul", (a, b))
    if (a == 0 or b == 0) and not (_may_be_undefined(a) or _may_be_undefined(b)):
        return ZERO
    return b if a == 1 else a if b == 1 else symbolic(a) * symbolic(b)


def _may_be_undefined(x: Scalar) -> TypeGuard[Term]:
    return isinstance(x, Term) and bool(needs(x))


def minus(a: Scalar, b: Scalar) -> Scalar:
    return add([a, times(MINUS_ONE, b)])


def reciprocal(x: Scalar) -> Scalar:
    return 1 / x if isinstance(x, Term) else with_formula(real.invert(x), "div", (ONE, x))


def compare(op: str, a: Scalar, b: Scalar) -> Truth:
    """Whether "lt", "le", "eq" or "ne" holds; or the formula, if that depends on a symbol."""
    if type(a) is Fraction and type(b) is Fraction:
        return getattr(operator, op)(a, b)  # type: ignore[no-any-return]
    gap = simplified(minus(b, a))
    if isinstance(gap, Term):
        return make(op, [symbolic(a), symbolic(b)])
    truth = (0 if _cancels(gap) else real.sign(gap)) in SIGNS[op]
    # What may be undefined stays in the formula, although it cancels.
    if doubtful := [x - x for x in (a, b) if _may_be_undefined(x)]:
        return add_up(doubtful) < (1 if truth else -1)
    return truth


def _cancels(x: Real) -> bool:
    """Whether the formula of a number multiplies out to zero, which no enclosure can show."""
    with suppress(Undecided, LimitError):
        return isinstance(x, Computed) and x.low <= 0 <= x.high and simplified(symbolic(x)) == 0
    return False


def negation(truth: Truth) -> Truth:
    return ~truth if isinstance(truth, Term) else not truth


def every(truths: Iterable[Truth], decisive: bool = False) -> Truth:
    """The conjunction, which one false part decides; or the disjunction, if True is `decisive`."""
    open_parts: dict[Term, None] = {}
    for truth in truths:
        if truth is decisive:
            return decisive
        if isinstance(truth, Term):
            open_parts[truth] = None
    return (any_of if decisive else all_of)(open_parts) if open_parts else not decisive


some = partial(every, decisive=True)  # the disjunction


def integer(x: Scalar) -> int:
    x = simplified(x)
    if not isinstance(x, Fraction) or x.denominator != 1:
        raise Undecided("an index is not a fixed integer")
    return int(x)


def coefficients(x: Scalar, variables: Collection[Term]) -> dict[Monomial, Scalar]:
    """A value as a polynomial in some variables."""
    if not isinstance(x, Term):
        return {(): x}
    parts = normal(x).split(lambda atom: not atom.variables.isdisjoint(variables))
    if any(atom.op != "var" for monomial in parts for atom in monomial):
        raise Undecided("a quantity is not a polynomial in what is averaged over")
    return {monomial: simplified(to_term(part)) for monomial, part in parts.items()}
