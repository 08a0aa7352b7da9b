"""Exact values and points, in text, JSON and SymPy."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from sgaproof.kernel.signature import COMPARISONS
from sgaproof.kernel.terms import Term, subterms
from sgaproof.semantics.algebraic import Irrational, Undecided, to_digits
from sgaproof.semantics.exact import Evaluation, Undefined, Value
from sgaproof.semantics.operations import TRANSCENDENTAL


def value_to_text(value: Value) -> str:
    """Exact where the value is algebraic, with a decimal beside a long one."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(value_to_text, value))}]"
    if isinstance(value, Irrational) and value.polynomial and str(value).endswith("..."):
        return f"{value} (a root of {_polynomial_text(value.polynomial)})"
    return to_digits(value) if isinstance(value, Fraction) else str(value)


def value_to_json(value: Value) -> Any:
    """Exact text that SymPy reads, or a list of such."""
    if isinstance(value, tuple):
        return [value_to_json(x) for x in value]
    if isinstance(value, Irrational) and value.polynomial and str(value).endswith("..."):
        return f"CRootOf({_polynomial_text(value.polynomial)}, {value.index()})"
    return to_digits(value) if isinstance(value, Fraction) else str(value)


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


def failures(claim: Term, point: Mapping[Term, Value]) -> Iterator[tuple[Term, Value, Value]]:
    """The comparisons that make the claim fail at the point, with the values of their sides."""
    evaluation = Evaluation(point)

    def failing(formula: Term, wanted: bool) -> Iterator[Term]:
        try:
            if evaluation.holds(formula) == wanted:
                return
        except (Undecided, Undefined):
            return
        if formula.op in COMPARISONS:
            yield formula
        else:
            for k, part in enumerate(formula.args):
                negated = formula.op == "not" or (formula.op == "implies" and k == 0)
                yield from failing(part, wanted != negated)

    for comparison in dict.fromkeys(failing(claim, True)):
        left, right = map(evaluation.value, comparison.args)
        yield comparison, left, right


def has_transcendentals(*terms: Term) -> bool:
    return any(term.op in TRANSCENDENTAL for term in subterms(*terms))


def _polynomial_text(coefficients: tuple[int, ...]) -> str:
    powers = ["", "*x", *(f"*x**{k}" for k in range(2, len(coefficients)))]
    summands = [
        f"{to_digits(Fraction(c))}{power}"
        for c, power in zip(coefficients, powers, strict=True)
        if c
    ]
    return f" {' + '.join(summands[::-1])}".replace("+ -", "- ").replace(" 1*", " ").strip()
