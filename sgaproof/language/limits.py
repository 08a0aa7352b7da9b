"""The limits on a term's degree and numbers, checked before anything is computed from it."""

from fractions import Fraction
from functools import lru_cache

from sgaproof.errors import LimitError
from sgaproof.kernel.polynomials import MAX_BITS, MAX_DEGREE
from sgaproof.kernel.terms import Term


@lru_cache(maxsize=1 << 12)
def constant_value(term: Term) -> Fraction | None:
    """The value of arithmetic on numbers, such as the exponent `1 + 1/2`, if it is defined."""
    values = [value for value in map(constant_value, term.args) if value is not None]
    match term.op, values if len(values) == len(term.args) else None:
        case "number", _:
            return Fraction(term.data)
        case "add", [*summands]:
            return sum(summands, start=Fraction(0))
        case "neg", [x]:
            return -x
        case "mul", [x, y]:
            return x * y
        case "div", [x, y] if y:
            return x / y
        case "pow", [x]:
            return Fraction(x**term.data)
    return None


@lru_cache(maxsize=1 << 12)
def _size(term: Term) -> tuple[int, int]:
    """Bounds on the degree of a term and on the bits of its numbers."""
    if term.op == "number":
        return 0, max(abs(term.data.numerator), term.data.denominator).bit_length()
    degrees, bits = zip(*map(_size, term.args), strict=True) if term.args else ((1,), (0,))
    if term.op in ("mul", "div", "dot"):
        return degrees[0] + degrees[1], bits[0] + bits[1]
    if term.op == "add" and not any(degrees):
        return 0, sum(bits)
    times = term.data if term.op == "pow" else 1
    return max(degrees) * times, max(bits) * times


def within_limits(term: Term) -> Term:
    """Refuse a tower of powers before anything computes it."""
    degree, bits = _size(term)
    if degree > MAX_DEGREE or bits > MAX_BITS:
        raise LimitError(f"this is past the limit of degree {MAX_DEGREE:,} or {MAX_BITS:,} bits")
    return term
