"""Gradients and Hessians: a function is evaluated at symbols, and the formula differentiated."""

from collections.abc import Callable
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from sgaproof.kernel.facts import obligations
from sgaproof.kernel.syntax import all_of
from sgaproof.kernel.terms import Term, substitute, subterms, variable
from sgaproof.semantics import arrays
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.exact import Evaluation
from sgaproof.semantics.operations import DISCONTINUOUS, OPERATIONS, PIECEWISE, operands
from sgaproof.semantics.scalars import ARBITRARY, ONE, ZERO, Scalar, Truth, symbol, symbolic
from sgaproof.semantics.spaces import Space

Function = Callable[[Value], Value]

CURVATURE = 10**6  # at most, of a function in pieces that is shown differentiable

_nesting = ContextVar("nesting", default=0)  # a gradient within a gradient needs its own symbols


@lru_cache(maxsize=1 << 14)
def derivative(term: Term, x: Term) -> Scalar:
    """The derivative of a scalar from the right, which a kink between two pieces does not spoil."""
    if x not in term.variables or term is x:
        return ONE if term is x else ZERO
    if term.op not in OPERATIONS or not (rule := OPERATIONS[term.op].derivative):
        raise Undecided(f"`{term.op}` is not differentiated")
    slope: Scalar = rule(lambda part: derivative(part, x), term, *operands(term, [*term.args]))
    return slope


def _formula(f: Function, dimension: int, scalar: bool = False) -> tuple[tuple[Term, ...], Value]:
    """Symbols for the coordinates, and the function's value there."""
    point = tuple(variable(f"_y{_nesting.get()}_{i}") for i in range(dimension))
    token = _nesting.set(_nesting.get() + 1)
    try:
        return point, arrays.entrywise(symbolic, f(point[0] if scalar else point))
    finally:
        _nesting.reset(token)


def _slopes(value: Value, point: tuple[Term, ...]) -> Value:
    return arrays.entrywise(lambda x: tuple(derivative(symbolic(x), y) for y in point), value)


def _at(value: Value, point: tuple[Term, ...], place: Value) -> Value:
    """A formula in the symbols of the `point`, evaluated at a `place`. Other symbols stay."""
    terms = [x for x in arrays.entries(value) if isinstance(x, Term)]
    bindings: dict[Term, Value] = {var: var for term in terms for var in term.variables}
    inner = Evaluation(bindings | dict(zip(point, place, strict=True)))
    return arrays.entrywise(lambda x: inner(x) if isinstance(x, Term) else x, value)


def _differentiated(order: int, space: Space, f: Function, place: Value) -> Value:
    """The gradient (order 1) or the Hessian (order 2) at a place."""
    point, value = _formula(f, space.dimension)
    for _ in range(order):
        value = _slopes(value, point)
    return _at(value, point, place)


def _mean_hessian(space: Space, f: Function, x: Value, y: Value) -> Value:
    t = symbol(ARBITRARY)
    between = arrays.add([arrays.scaled(t, x), arrays.scaled(1 - t, y)])
    curvature = _differentiated(2, space, f, between)
    return arrays.polynomial_mean(curvature, [t], lambda powers: Fraction(1, len(powers) + 1))


def _is_smooth(space: Space, value: Term, point: tuple[Term, ...]) -> bool:
    """Whether a formula is built from smooth operations, each inside its domain everywhere."""
    in_pieces = PIECEWISE | DISCONTINUOUS
    varying = [part for part in subterms(value) if not part.variables.isdisjoint(point)]
    needs = [need for need in obligations(value) if not need.variables.isdisjoint(point)]
    needs += [part.args[0] > 0 for part in varying if part.op == "root"]
    return in_pieces.isdisjoint(part.op for part in varying) and space.prover.proves(all_of(needs))


def _differentiable(space: Space, f: Function, twice: bool = False) -> Truth:
    point, value = _formula(f, space.dimension)
    if _is_smooth(space, value, point):
        return True
    if twice:
        raise Undecided("a function in pieces was not shown twice differentiable")
    other = {y: symbol(ARBITRARY) for y in point}
    shift = [other[y] - y for y in point]
    error = substitute(value, other) - value - symbolic(arrays.dot(_slopes(value, point), shift))
    allowed = CURVATURE * symbolic(arrays.dot(shift, shift))
    if space.prover.proves((error <= allowed) & (-allowed <= error), 2):
        return True
    raise Undecided("a function in pieces was not shown differentiable")


def _slope(space: Space, f: Function, t: Value, v: Value) -> Truth:
    point, value = _formula(f, 1, scalar=True)
    if not all(_is_smooth(space, x, point) for x in arrays.entries(value)):  # type: ignore[arg-type]
        raise Undecided("a curve in pieces is not differentiated")
    speed = arrays.entrywise(lambda x: derivative(x, point[0]), value)
    return arrays.equal(_at(speed, point, [t]), v)


VALUES: dict[str, Callable[..., Any]] = {
    "grad": lambda space, f: partial(_differentiated, 1, space, f),
    "hessian": lambda space, f: partial(_differentiated, 2, space, f),
    "mean_hessian": _mean_hessian,
    "differentiable": _differentiable,
    "twice_differentiable": partial(_differentiable, twice=True),
    "slope": _slope,
}
