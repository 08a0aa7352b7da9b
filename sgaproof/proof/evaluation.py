"""A derived formula at numbers: exact until the last step, and only inside its hypotheses."""

from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from typing import Any

from sgaproof import language
from sgaproof.errors import InputError, LimitError
from sgaproof.kernel.expectation import NORMS
from sgaproof.kernel.signature import FORMULA, INT, SCALARS
from sgaproof.kernel.syntax import FALSE, ceil, eq
from sgaproof.kernel.terms import Term, as_term, open_binder, subterms, variable
from sgaproof.proof.engine.logic import replace
from sgaproof.proof.record import Record
from sgaproof.search.certify import find_certificate, used_facts
from sgaproof.semantics.algebraic import Undecided, enclosure
from sgaproof.semantics.exact import Evaluation, Undefined
from sgaproof.semantics.operations import NUMERIC

DIGITS = 50
EXACT_DIGITS = 100_000  # of a power


def quantities(term: Term) -> dict[str, Term]:
    """What a value must be given for: parameters, and whole moments or norms, by their text."""
    if term.op not in NUMERIC:
        return {language.to_text(term): term}
    return {name: part for arg in term.args for name, part in quantities(arg).items()}


@lru_cache(maxsize=1 << 12)
def on_parameters(formula: Term) -> bool:
    """Whether a formula speaks of scalar parameters alone."""
    return all(t.op in NUMERIC or (t.op == "var" and t.sort in SCALARS) for t in subterms(formula))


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
        raise InputError(f"{name} must be a finite real number: {error}") from None
    if term.variables or term.sort not in SCALARS:
        raise InputError(f"{name} must be a number, not {value!r}")
    return term


def evaluate(result: Record, values: Mapping[str, object]) -> Any:
    """The value of a result at numbers that meet its hypotheses, to `DIGITS` digits."""
    term, setting = result.term, result._setting
    if term.sort not in SCALARS:
        kind = "a statement" if term.sort == FORMULA else f"a {term.sort}"
        raise InputError(f"{result.label or 'this result'} is {kind}, and has no numeric value")
    needed = quantities(term)
    conditions = conditions_of(result)
    symbols = {name: t for name, t in setting._names.items() if t.op == "var" and t.sort in SCALARS}
    symbols |= needed | {name: part for h in conditions for name, part in quantities(h).items()}
    numbers = {}
    for name, value in values.items():
        if name not in symbols:
            nearest = get_close_matches(name, symbols, 1) or sorted(needed)
            raise InputError(f"there is no symbol {name}; did you mean {', '.join(nearest)}?")
        numbers[symbols[name]] = number = exact(name, value)
        if symbols[name].sort == INT and not _holds(eq(ceil(number), number)):
            raise InputError(f"{name} must be an integer, not {value}")
    for symbol, default in setting._defaults.items():
        if symbol not in numbers and default.variables <= numbers.keys():
            numbers[symbol] = replace(default, numbers)
    if missing := [name for name, part in needed.items() if part not in numbers]:
        odd = [f"; pass it as **{{{name!r}: ...}}" for name in missing if not name.isidentifier()]
        raise InputError(f"a value is needed for {', '.join(missing)}{''.join(odd[:1])}")
    conditions += [0 <= part for part in numbers if is_a_size(part)]
    _require(result, conditions, numbers)

    if (value := _digits(replace(term, numbers))) is None:
        raise InputError(f"{language.to_text(term)} is undefined at these values")
    return value


def conditions_of(result: Record) -> list[Term]:
    """The hypotheses in force that are conditions on numbers."""
    index = result._setting.index
    return [part for h in (*result._context, *result._domain) for part in _parts(h, index)]


def is_a_size(term: Term) -> bool:
    if term.op == "expect":
        return is_a_size(term.args[0])
    return term.op in NORMS or (term.op == "pow" and term.data % 2 == 0)


def _digits(term: Term) -> Any:
    """A term of numbers in mpmath, from its exact value or an enclosure; None if undefined."""
    import mpmath

    with mpmath.workdps(DIGITS), suppress(Undefined):
        with suppress(Undecided):
            low, high = enclosure(Evaluation({}).scalar(term))
            if (high - low) * 10 ** (DIGITS + 5) <= abs(low):
                return mpmath.fdiv(*low.as_integer_ratio())
        if (value := _in_sympy(term)).is_real and value.is_finite:
            return mpmath.mpf(value.evalf(DIGITS, maxn=100 * DIGITS))
    return None


def _holds(formula: Term) -> bool:
    with suppress(Undefined, TypeError, ZeroDivisionError):  # the last two are SymPy's
        with suppress(Undecided):
            return Evaluation({}).holds(formula)
        return bool(_in_sympy(formula))
    return False


def _in_sympy(term: Term) -> Any:
    """For what no enclosure settles, such as `ceil(log(8)/log(2))` or `0.5**(10**10)`.

    Powers are put in last, since SymPy would write each out.
    """
    powers: dict[Any, Any] = {}

    def named(part: Term) -> Term | None:
        if part.op not in ("pow", "power"):
            return None
        exponent = as_term(part.data) if part.op == "pow" else part.args[1]
        name = variable(f"power{len(powers)}", part.sort)
        powers[language.to_sympy(name)] = _power(_in_sympy(part.args[0]), _in_sympy(exponent))
        return name

    return language.to_sympy(replace(term, named)).xreplace(powers).doit()


def _power(base: Any, exponent: Any) -> Any:
    """Exact, unless it has too many digits, as 0.99**k has at k = 10**9."""
    import sympy

    if base in (0, 1, -1) or not (base.is_finite and exponent.is_real):
        return base**exponent
    if abs(exponent) > 10**1000:
        raise LimitError("an exponent is past the limit of 1,000 digits at these values")
    digits = sum((x.p * x.q).bit_length() for x in base.atoms(sympy.Rational)) // 3 + 1
    if digits * abs(exponent) <= EXACT_DIGITS:
        return base**exponent
    return base.evalf(2 * digits + 40 * DIGITS) ** exponent


def _parts(formula: Term, index: Term) -> list[Term]:
    """The conditions on numbers in a hypothesis; one for every index is taken at the present."""
    if formula.op == "forall" and formula.data == (INT, False):
        body = open_binder(formula, index)
        return _parts(body.args[1], index) if body.args[:1] == (index >= 0,) else []
    if formula.op == "and":
        return [part for arg in formula.args for part in _parts(arg, index)]
    return [formula] if all(q.sort in SCALARS for q in quantities(formula).values()) else []


def _require(result: Record, conditions: list[Term], numbers: Mapping[Term, Term]) -> None:
    """Refuse values that fail a hypothesis, or that no values of the other symbols could mend."""
    partial = {}
    for condition in conditions:
        instance = replace(condition, numbers)
        if instance.variables:
            if not instance.random:
                partial[instance] = condition
            continue
        if not _holds(instance):
            raise InputError(f"these values fail the hypothesis {result.text(condition)}")
    touched = any(instance is not condition for instance, condition in partial.items())
    if touched and (clash := find_certificate(list(partial), FALSE, effort=1)):
        failing = (partial[fact] for fact in used_facts(list(partial), FALSE, clash))
        raise InputError(f"these values fail {' with '.join(map(result.text, failing))}")
