"""A derived formula at numbers: exact until the last step, and only inside its hypotheses."""

import reprlib
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from typing import Any

from sgaproof import language
from sgaproof.errors import InputError, LimitError
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import FALSE
from sgaproof.kernel.terms import Term, as_term, fresh
from sgaproof.language.notation import is_size
from sgaproof.proof.engine.logic import replace
from sgaproof.proof.forms import at_index
from sgaproof.proof.state import Record
from sgaproof.search.certify import find_certificate, used_facts
from sgaproof.semantics.algebraic import Undecided, enclosure
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.semantics.exact import Evaluation, Undefined
from sgaproof.semantics.operations import NUMERIC, operands

DIGITS = 50
EXACT_DIGITS = 100_000  # of a power; a longer one, such as 0.99**k at k = 10**9, is rounded


def quantities(term: Term) -> dict[str, Term]:
    """What a value must be given for: parameters, and whole moments or norms, by their text."""
    return {language.to_text(part): part for part in unknowns(term)}


@lru_cache(maxsize=1 << 12)
def unknowns(term: Term) -> tuple[Term, ...]:
    """Those quantities as terms."""
    if term.op not in NUMERIC:
        return (term,)
    return tuple(dict.fromkeys(part for arg in term.args for part in unknowns(arg)))


def exact(name: str, value: object) -> Term:
    """A number as typed: the float 0.1 is 1/10, and text may be a formula such as "sqrt(2)"."""
    try:
        if isinstance(value, str):
            term = language.parse(value)
        elif hasattr(value, "free_symbols"):
            term = language.from_sympy(value)
        else:
            term = as_term(Fraction(value if isinstance(value, Rational) else str(value)))
    except ValueError as error:
        cause = f": {error}" if isinstance(error, InputError) else f", not {reprlib.repr(value)}"
        raise InputError(f"{name} must be a finite real number{cause}") from None
    if term.variables or term.sort not in SCALARS:
        raise InputError(f"{name} must be a number, not {value!r}")
    return term


def conditions_of(result: Record, with_domain: bool = True) -> list[Term]:
    """The hypotheses on numbers alone. One for every index is taken at the present index."""
    hypotheses = conjuncts([*result._context, *(result._domain if with_domain else ())])
    parts = conjuncts(at_index(h, result._setting.index) for h in hypotheses)
    return [part for part in parts if all(q.sort in SCALARS for q in unknowns(part))]


def is_a_size(term: Term) -> bool:
    return is_a_size(term.args[0]) if term.op == "expect" else is_size(term)


def digits(formula: Term, filled: Term | None = None, place: str = "") -> Any:
    """The value in mpmath of a formula, or of the same `filled` with numbers."""
    import mpmath

    term = formula if filled is None else filled
    with mpmath.workdps(DIGITS), suppress(Undefined):
        with suppress(Undecided):
            low, high = enclosure(Evaluation({}).scalar(term))
            if (high - low) * 10 ** (DIGITS + 5) <= abs(low):
                return mpmath.fdiv(*low.as_integer_ratio())
        if (value := in_sympy(term)).is_real and value.is_finite:
            return mpmath.mpf(value.evalf(DIGITS, maxn=100 * DIGITS))
    raise InputError(f"{place}{language.to_text(formula)} is undefined at these values")


def rational(term: Term) -> Term | None:
    """The number that a term without symbols comes to, if that is rational."""
    if term.sort in SCALARS and not unknowns(term):
        with suppress(Undecided, Undefined, LimitError):
            if isinstance(value := Evaluation({}).scalar(term), Fraction):
                return as_term(value)
    return None


def holds(formula: Term) -> bool:
    with suppress(Undefined, TypeError, ZeroDivisionError):  # the last two are SymPy's
        with suppress(Undecided):
            return Evaluation({}).holds(formula)
        return bool(in_sympy(formula))
    return False


def in_sympy(term: Term) -> Any:
    """For what no enclosure settles, such as `ceil(log(8)/log(2))` or `0.5**(10**10)`."""
    powers: dict[Any, Any] = {}  # they are put in last, since SymPy would write each out

    def named(part: Term) -> Term | None:
        if part.op not in ("pow", "power"):
            return None if part.op in NUMERIC else part
        base, exponent = (in_sympy(as_term(x)) for x in operands(part, [*part.args]))
        size = abs(exponent) if exponent.is_real and base not in (0, 1, -1) else 0
        if size > 10**1000:
            raise LimitError("an exponent is past the limit of 1,000 digits at these values")
        digits = sum((x.p * x.q).bit_length() for x in base.atoms() if x.is_Rational) // 3 + 1
        if digits * size > EXACT_DIGITS:
            base = base.evalf(2 * digits + 40 * DIGITS)
        powers[language.to_sympy(name := fresh(part.sort))] = base**exponent
        return name

    return language.to_sympy(replace(term, named)).xreplace(powers).doit()


def require(result: Record, conditions: Mapping[Term, Term], place: str = "") -> None:
    """Refuse values that fail a hypothesis, or that no values of the other symbols could mend.

    The `conditions` map each formula, with the values put in, to the hypothesis that it is from.
    """
    left: dict[Term, Term] = {}
    for filled, hypothesis in conditions.items():
        if unknowns(filled):
            left |= {} if filled.random else {filled: hypothesis}
        elif not holds(filled):
            named = f"the hypothesis {result.text(hypothesis)}"
            sides = "" if hypothesis.op == "eq" else _sides(filled)
            raise InputError(f"{place}these values fail {named}{sides}")
    if [*left] != [*left.values()] and (clash := _clash(tuple(left))):
        texts = dict.fromkeys(result.text(left[filled]) for filled in clash)
        raise InputError(f"{place}these values fail {' with '.join(texts)}")


@lru_cache(maxsize=1 << 8)
def _clash(formulas: tuple[Term, ...]) -> list[Term]:
    certificate = find_certificate(formulas, FALSE, effort=1)
    return [] if certificate is None else list(used_facts(formulas, FALSE, certificate))


def _sides(comparison: Term) -> str:
    """How far a comparison is from holding."""
    if comparison.op in ("lt", "le"):
        with suppress(InputError):
            left, right = (float(digits(side)) for side in comparison.args)
            sign = "<" if comparison.op == "lt" else "<="
            return f", which asks for {left:.12g} {sign} {right:.12g}"
    return ""
