"""A derived formula at numbers: exact until the last step, and only inside its hypotheses."""

from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from fractions import Fraction
from numbers import Rational
from typing import Any

from sgaproof import language
from sgaproof.errors import InputError, LimitError
from sgaproof.kernel.signature import FORMULA, INT, SCALARS
from sgaproof.kernel.syntax import FALSE, ceil, eq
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
    if term.op not in NUMERIC:
        return {language.to_text(term): term}
    return {name: part for arg in term.args for name, part in quantities(arg).items()}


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
    needed, conditions = quantities(term), conditions_of(result)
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
    _require(result, conditions + [0 <= part for part in numbers if is_a_size(part)], numbers)
    return _digits(term, numbers)


def conditions_of(result: Record) -> list[Term]:
    """The hypotheses on numbers alone. One for every index is taken at the present index."""
    hypotheses = conjuncts([*result._context, *result._domain])
    parts = conjuncts(at_index(h, result._setting.index) for h in hypotheses)
    return [part for part in parts if all(q.sort in SCALARS for q in quantities(part).values())]


def is_a_size(term: Term) -> bool:
    return is_a_size(term.args[0]) if term.op == "expect" else is_size(term)


def _digits(formula: Term, numbers: Mapping[Term, Term]) -> Any:
    """The value at some numbers, in mpmath, from its exact value or an enclosure."""
    import mpmath

    term = replace(formula, numbers)
    with mpmath.workdps(DIGITS), suppress(Undefined):
        with suppress(Undecided):
            low, high = enclosure(Evaluation({}).scalar(term))
            if (high - low) * 10 ** (DIGITS + 5) <= abs(low):
                return mpmath.fdiv(*low.as_integer_ratio())
        if (value := _in_sympy(term)).is_real and value.is_finite:
            return mpmath.mpf(value.evalf(DIGITS, maxn=100 * DIGITS))
    raise InputError(f"{language.to_text(formula)} is undefined at these values")


def _holds(formula: Term) -> bool:
    with suppress(Undefined, TypeError, ZeroDivisionError):  # the last two are SymPy's
        with suppress(Undecided):
            return Evaluation({}).holds(formula)
        return bool(_in_sympy(formula))
    return False


def _in_sympy(term: Term) -> Any:
    """For what no enclosure settles, such as `ceil(log(8)/log(2))` or `0.5**(10**10)`."""
    powers: dict[Any, Any] = {}  # they are put in last, since SymPy would write each out

    def named(part: Term) -> Term | None:
        if part.op not in ("pow", "power"):
            return None
        base, exponent = (_in_sympy(as_term(x)) for x in operands(part, [*part.args]))
        size = abs(exponent) if exponent.is_real and base not in (0, 1, -1) else 0
        if size > 10**1000:
            raise LimitError("an exponent is past the limit of 1,000 digits at these values")
        digits = sum((x.p * x.q).bit_length() for x in base.atoms() if x.is_Rational) // 3 + 1
        if digits * size > EXACT_DIGITS:
            base = base.evalf(2 * digits + 40 * DIGITS)
        powers[language.to_sympy(name := fresh(part.sort))] = base**exponent
        return name

    return language.to_sympy(replace(term, named)).xreplace(powers).doit()


def _require(result: Record, conditions: list[Term], numbers: Mapping[Term, Term]) -> None:
    """Refuse values that fail a hypothesis, or that no values of the other symbols could mend."""
    filled = [(replace(condition, numbers), condition) for condition in conditions]
    for failing in (h for at, h in filled if not at.variables and not _holds(at)):
        raise InputError(f"these values fail the hypothesis {result.text(failing)}")
    left = {at: h for at, h in filled if at.variables and not at.random}
    if [*left] != [*left.values()] and (clash := find_certificate([*left], FALSE, effort=1)):
        texts = (result.text(left[at]) for at in used_facts([*left], FALSE, clash))
        raise InputError(f"these values fail {' with '.join(texts)}")
