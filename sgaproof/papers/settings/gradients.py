"""The gradient of a cost that a paper gives by a formula."""

from __future__ import annotations

from sgaproof.errors import InputError
from sgaproof.kernel.signature import COST, INT, VECTOR
from sgaproof.kernel.syntax import add_up, grad, total, transpose
from sgaproof.kernel.terms import Term, as_term, bind, fresh
from sgaproof.theories.declaring import ORIGIN


def gradient(value: Term, x: Term) -> Term:
    """That of a polynomial in inner products and in costs at affine points, with respect to x."""
    if x not in value.variables:
        return ORIGIN
    first, last = value.args[0], value.args[-1]
    match value.op:
        case "add":
            return add_up((gradient(t, x) for t in value.args if x in t.variables), VECTOR)
        case "neg":
            return -gradient(first, x)
        case "mul" | "dot":
            pairs = [(a, b) for a, b in (value.args, value.args[::-1]) if x in a.variables]
            if value.op == "dot":
                return add_up(_pulled_back(a, b, x) for a, b in pairs)
            return add_up(b * gradient(a, x) for a, b in pairs)
        case "div" if x not in last.variables:
            return gradient(first, x) / last
        case "pow" if first.op == "norm" and value.data == 2:
            return 2 * _pulled_back(first.args[0], first.args[0], x)
        case "pow" if value.data > 1:
            return as_term(value.data) * first ** (int(value.data) - 1) * gradient(first, x)
        case "sum" if x not in value.args[1].variables | last.variables:
            j = fresh(INT)
            return total(bind("lambda", j, gradient(first(j), x)), *value.args[1:])
        case "call" if first.sort == COST and x not in first.variables:
            return _pulled_back(last, grad(first)(last), x)
    raise InputError(f"the gradient of {value} is not worked out")


def _pulled_back(point: Term, slope: Term, x: Term) -> Term:
    """The gradient of `dot(slope, point)` for a fixed slope, and a point that is affine in x."""
    if point is x:
        return slope
    moving = [x in part.variables for part in point.args]
    match point.op, moving:
        case "add", _:
            return add_up(_pulled_back(t, slope, x) for t in point.args if x in t.variables)
        case "neg", _:
            return -_pulled_back(point.args[0], slope, x)
        case "mul", [False, True]:
            return point.args[0] * _pulled_back(point.args[1], slope, x)
        case "div", [True, False]:
            return _pulled_back(point.args[0], slope, x) / point.args[1]
        case "matmul", [False, True]:
            return _pulled_back(point.args[1], transpose(point.args[0]) @ slope, x)
    raise InputError(f"the gradient of a function of {point} is not worked out")
