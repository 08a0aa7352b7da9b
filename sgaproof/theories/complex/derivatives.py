"""Wirtinger's derivatives of a real cost J of `v = col{x, y}`, where `w = x + j y`.

An operator of first order is a matrix that acts on the derivative by all of v: d/dx takes the half
P of it, and d/dy the half Q. So operators are added and scaled as the matrices are.
"""

from sgaproof.errors import InputError
from sgaproof.kernel.blocks import column, row
from sgaproof.kernel.signature import COST, SCALARS, fits
from sgaproof.kernel.syntax import grad, hessian, transpose
from sgaproof.kernel.terms import Like, Term, substitute, variable
from sgaproof.theories.complex.coordinates import P, Q
from sgaproof.theories.complex.matrices import block, j

d_dx = block(P)
"""The column of partial derivatives by the real part x, as an operator for `differentiate`."""
d_dy = block(Q)
"""The column of partial derivatives by the imaginary part y, as an operator for `differentiate`."""

_J = variable("_J", COST, random=True)  # a cost that is a formula would be multiplied out in J(v)


def wirtinger_operators(h: Like = 2) -> tuple[Term, Term]:
    """The columns `d/dw = (d/dx - j d/dy)/h` and `d/dw* = (d/dx + j d/dy)/h`.

    `h` is 2 for complex data. For real data it is 1 and there is no y, so both are d/dx.

    >>> wirtinger_operators()
    ((P - j*Q)/2, (P + j*Q)/2)
    """
    return (d_dx - j @ d_dy) / h, (d_dx + j @ d_dy) / h


def differentiate(by: Term, f: Term) -> Term:
    """Apply a column of operators, `by`, to `f`: a cost at a point, or a row of its derivatives.

    The variable is the argument of the cost, which must be differentiable that often.

    >>> S = sga.Setting()
    >>> by_x = differentiate(d_dx, S.cost("J")(S.vector("v")))
    >>> by_x, differentiate(d_dy, sga.transpose(by_x))
    (P*grad(J)(v), Q*hessian(J)(v)*P^T)
    """
    match (f := block(f)).op, f.args:
        case "row", parts:
            return row(*(differentiate(by, part) for part in parts))
        case "lift", [value] if value.op == "call" and fits(value.args[0].sort, COST):
            J, v = value.args
            return by @ block(grad(J)(v))
        case "transpose", [first] if first.op == "matmul" and _is_first_derivative(*first.args):
            earlier, [gradient] = first.args[0], first.args[1].args
            [J], v = gradient.args[0].args, gradient.args[1]
            return by @ block(hessian(J)(v)) @ transpose(earlier)
    raise InputError(f"expected a cost at a point, or a row of its first derivatives; got {f}")


def _is_first_derivative(by: Term, of: Term) -> bool:
    at_a_point = of.op == "lift" and of.args[0].op == "call"
    constant = all(x.sort in SCALARS for x in by.variables - {P, Q})
    return at_a_point and of.args[0].args[0].op == "grad" and constant


def complex_gradient(J: Term, v: Term, h: Like = 2) -> Term:
    """The row `[dJ/dw, (dJ/dw*)^T]` of a cost `J`, at the point with the coordinates `v`.

    The data type `h` is as for `wirtinger_operators`.

    >>> S = sga.Setting()
    >>> complex_gradient(S.cost("J"), S.vector("v"))
    row(((P - j*Q)/2*grad(J)(v))^T, ((P + j*Q)/2*grad(J)(v))^T)
    """
    both = (transpose(differentiate(by, _J(v))) for by in wirtinger_operators(h))
    return substitute(row(*both), {_J: J})


def complex_hessian(J: Term, v: Term, h: Like = 2) -> Term:
    """The `complex_gradient` of `J` at `v`, differentiated by w* and, below that, by w.

    For the cost `w^H R w` this is `diag(R, R^T)`. The data type `h` may be a symbol that is 2.

    >>> S = sga.Setting()
    >>> complex_hessian(S.cost("J"), S.vector("v"))
    col(row((P + j*Q)/2*hessian(J)(v)*((P - j*Q)/2)^T, ...))
    """
    (d_dw, d_dwbar), gradient = wirtinger_operators(h), complex_gradient(J, v, h)
    return column(differentiate(d_dwbar, gradient), differentiate(d_dw, gradient))


def wirtinger(gradient: Term, h: Like = 2) -> Term:
    """The column `dJ/dw*`, from the real `gradient` or an estimate of it, for the data type `h`.

    >>> wirtinger(sga.Setting().vector("g"))
    (P + j*Q)/2*g
    """
    _, d_dwbar = wirtinger_operators(h)
    return d_dwbar @ block(gradient)
