"""Exact limits: of rational functions of the index, and of moments under an affine update."""

from fractions import Fraction
from functools import reduce

from flint import fmpq, fmpq_poly

from sgaproof.calculus.instances import arrays, scalars
from sgaproof.calculus.instances.arrays import Value
from sgaproof.calculus.instances.frames import Frame
from sgaproof.calculus.instances.scalars import Scalar, Truth
from sgaproof.calculus.instances.tree import ANY, Tree
from sgaproof.calculus.logic import replace
from sgaproof.kernel.signature import INT
from sgaproof.kernel.terms import Term, fresh, subterms
from sgaproof.search.algebraic import Undecided

Ratio = tuple[fmpq_poly, fmpq_poly]


class Unbounded(Exception):
    def __init__(self, upward: bool) -> None:
        self.upward = upward


def truth(frame: Frame, op: str, sequence: Term, *bound: Value) -> Truth:
    if op == "summable":
        top, bottom = _ratio(frame.binding({ANY: ANY})(sequence(ANY)))
        return bool(top.is_zero() or top.degree() <= bottom.degree() - 2)
    try:
        value = limit(frame, sequence)
    except Unbounded as growth:
        return op == "limsup_le" and not growth.upward
    if op == "limsup_le":
        return scalars.compare("le", value, *bound)
    return op == "converges" or arrays.equal(value, *bound)


def limit(frame: Frame, sequence: Term) -> Value:
    """The limit of a sequence that is not random; `Unbounded` if it is infinite."""
    if any(isinstance(x, Term) and ANY in x.variables for x in frame.bindings.values()):
        raise Undecided("a limit stands within a statement for every index")
    k = fresh(INT)
    body, frame = sequence(k), frame.binding({k: ANY})
    try:
        return arrays.entrywise(_at_infinity, frame(body))
    except Undecided:
        means: dict[Term, Term] = {}
        outside = replace(
            body, lambda t: means.setdefault(t, fresh(t.sort)) if t.op == "expect" else None
        )
        jumps = any(part.op in ("if", "ceil") for part in subterms(outside))
        if jumps or k in outside.variables or any(mean.random for mean in means):
            raise
    assert isinstance(frame.space, Tree)
    settled = frame.space.moments.limit
    limits = {var: settled(frame.observable(mean.args[0])) for mean, var in means.items()}
    return frame.binding(limits)(outside)


def _at_infinity(x: Scalar) -> Scalar:
    if not isinstance(x, Term) or ANY not in x.variables:
        return x
    top, bottom = _ratio(x)
    leading = arrays.fraction(top.leading_coefficient() / bottom.leading_coefficient())
    if top.degree() > bottom.degree():
        raise Unbounded(leading > 0)
    return leading if top.degree() == bottom.degree() else Fraction(0)


def _ratio(x: Scalar) -> Ratio:
    term, one = scalars.symbolic(x), fmpq_poly([1])
    if term is ANY or term.op == "number":
        return fmpq_poly([0, 1] if term is ANY else [fmpq(*term.data.as_integer_ratio())]), one
    if term.op not in ("add", "neg", "mul", "div", "pow"):
        raise Undecided("a sequence is not a rational function of its index")
    parts = [_ratio(arg) for arg in term.args]
    (a, b), (c, d) = parts[0], parts[-1]
    match term.op:
        case "add":
            return reduce(lambda p, q: (p[0] * q[1] + q[0] * p[1], p[1] * q[1]), parts)
        case "neg":
            return -a, b
        case "mul":
            return a * c, b * d
        case "pow":
            return a**term.data, b**term.data
    if c.is_zero():
        raise Undecided("a denominator vanishes")
    return a * d, b * c
