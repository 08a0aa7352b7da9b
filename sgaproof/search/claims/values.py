"""Exact values and points, in text, JSON and SymPy."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from flint import fmpz_mpoly_ctx

from sgaproof.kernel.terms import Term, subterms
from sgaproof.semantics.algebraic import Irrational, to_digits
from sgaproof.semantics.exact import Value
from sgaproof.semantics.operations import TRANSCENDENTAL


def value_to_text(value: Value) -> str:
    """Exact where the value is algebraic, with a decimal beside a long one."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(value_to_text, value))}]"
    if isinstance(value, Irrational) and value.polynomial and not value.surd():
        return f"{value} (a root of {_polynomial_text(value.polynomial)})"
    return to_digits(value) if isinstance(value, Fraction) else str(value)


def value_to_json(value: Value) -> Any:
    """Exact text that SymPy reads, or a list of such."""
    if isinstance(value, tuple):
        return [value_to_json(x) for x in value]
    if isinstance(value, Irrational) and value.polynomial and not value.surd():
        return f"CRootOf({_polynomial_text(value.polynomial)}, {value.index()})"
    return value_to_text(value)


def value_to_sympy(value: Value) -> Any:
    import sympy

    if isinstance(value, tuple):
        return [value_to_sympy(x) for x in value]
    if isinstance(value, Fraction):
        return sympy.Rational(value.numerator, value.denominator)
    assert value.polynomial is not None, "the values of variables are algebraic"
    polynomial = sympy.Poly(value.polynomial[::-1], sympy.Symbol("x"))
    return sympy.CRootOf(polynomial, value.index(), radicals=True)


def point_to_text(point: Mapping[Term, Value]) -> str:
    return ", ".join(f"{x} = {value_to_text(value)}" for x, value in point.items())


def has_transcendentals(*terms: Term) -> bool:
    return any(term.op in TRANSCENDENTAL for term in subterms(*terms))


def _polynomial_text(coefficients: tuple[int, ...]) -> str:
    polynomial = fmpz_mpoly_ctx.get("x").from_dict({(k,): c for k, c in enumerate(coefficients)})
    return str(polynomial).replace("^", "**")
