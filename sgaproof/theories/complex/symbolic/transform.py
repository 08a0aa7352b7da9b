"""Both gradients and both Hessians of a real cost of complex variables, and the identities."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count, product
from typing import Any

import sympy
from sympy import I, ImmutableMatrix, S
from sympy.matrices.expressions.matexpr import MatrixElement

from sgaproof.errors import InputError, LimitError
from sgaproof.theories.complex.symbolic import arguments, display
from sgaproof.theories.complex.symbolic.cartesian import Cartesian, value_at
from sgaproof.theories.complex.symbolic.chain_rule import Derivatives

MAX_LISTED = 24  # the symbols that an error names


@dataclass(frozen=True, eq=False, repr=False)
class ComplexTransform:
    """What `complex_transform` gives. The derivatives are SymPy matrices in `x` and `y`.

    Attributes:
        J: The cost, in w.
        w: Its M complex variables.
        x: Their real parts.
        y: Their imaginary parts.
        D: The matrix `[[I, j I], [I, -j I]]`, which takes `v = col(x, y)` to `col(w, conj w)`.
        real_cost: The cost, in x and y.
        real_gradient: The row of its derivatives by v.
        real_hessian: The matrix of its second derivatives by v.
        complex_gradient: The row of its derivatives by w, and then by conj w.
        complex_hessian: The derivatives of that row by conj w, on top of those by w.
        gradient_in_w: The complex gradient, in w and its conjugate.
        hessian_in_w: The complex Hessian, in w and its conjugate.
        checks: Whether "real", "gradient" and "hessian" are each shown. False means undecided.

    >>> import sympy
    >>> w = sympy.Symbol("w")
    >>> t = sga.complex_transform(sympy.Abs(w) ** 4, w)
    >>> t.real_cost, t.gradient_in_w[0]
    ((x1**2 + y1**2)**2, 2*conjugate(w)*Abs(w)**2)
    """

    J: Any
    w: tuple[Any, ...]
    x: tuple[Any, ...]
    y: tuple[Any, ...]
    D: Any
    real_cost: Any
    real_gradient: Any
    real_hessian: Any
    complex_gradient: Any
    complex_hessian: Any
    gradient_in_w: Any
    hessian_in_w: Any
    checks: Mapping[str, bool]

    @property
    def status(self) -> str:
        """It is "checked" if J is shown to be real and both identities to hold; else "unknown"."""
        return "checked" if all(self.checks.values()) else "unknown"

    def latex(self) -> str:
        r"""Typeset the cost, its derivatives and the checks, for math mode with amsmath.

        >>> import sympy
        >>> w = sympy.Symbol("w")
        >>> print(sga.complex_transform(sympy.Abs(w) ** 2, w).latex())
        \begin{aligned}
        & J = \left|{w}\right|^{2} \\
        ...
        """
        return display.latex(self, math.inf)

    def _repr_latex_(self) -> str:
        return f"$${display.latex(self, display.MAX_NODES)}$$"

    def __repr__(self) -> str:
        return display.text(self)


def complex_transform(J: Any, w: Any) -> ComplexTransform:
    """Differentiate a real cost `J` by its complex variables `w`, and by their parts x and y.

    The real and the complex derivatives are found apart, and then it is checked exactly that
    `real_gradient D*/2 == complex_gradient` and `real_hessian == D* complex_hessian D`.
    `J` is a SymPy expression or a 1 by 1 matrix, and `w` a symbol, or a list or a Matrix of them.
    Any other symbol is a parameter, and is complex unless it is declared real. `InputError` gives a
    point at which `J` is not real. The formulas hold away from poles, kinks and branch cuts.

    >>> import sympy
    >>> w1, w2 = sympy.symbols("w1 w2")
    >>> t = sga.complex_transform(sympy.Abs(w1 - sympy.I * w2) ** 2, [w1, w2])
    >>> t.status, t.complex_hessian[:2, :2].tolist()
    ('checked', [[1, -I], [I, 1]])
    """
    try:
        w = arguments.variables(w)
        return _transform(arguments.cost(J, w), w)
    except RecursionError:
        raise LimitError("J is nested too deeply to be differentiated") from None


def _transform(J: Any, w: tuple[Any, ...]) -> ComplexTransform:
    M, (x, y) = len(w), _real_symbols(J, w)
    parts = Cartesian(dict(zip(w, zip(x, y, strict=True), strict=True)))
    real_cost, imaginary = parts.reduced(J)
    if imaginary != 0:
        _refuse_if_not_real(parts, J, w)
    real = Derivatives(x + y).gradient_and_hessian(real_cost, [False])
    gradient_in_w, second = Derivatives(w).gradient_and_hessian(J, [False, True])
    hessian_in_w = second[M:, :].col_join(second[:M, :])

    def in_x_and_y(z: Any) -> Any:
        a, b = parts(z)
        return a + I * b

    for entry in hessian_in_w.diagonal():  # these are real, and should look it
        parts.reduced(entry)
    gradient, hessian = gradient_in_w.applyfunc(in_x_and_y), hessian_in_w.applyfunc(in_x_and_y)
    one = sympy.eye(M)
    D = ImmutableMatrix(sympy.BlockMatrix([[one, I * one], [one, -I * one]]))
    checks = {
        "real": imaginary == 0,
        "gradient": _is_product(parts, gradient, sympy.eye(1), real[0], D.H / 2),
        "hessian": _is_product(parts, real[1], D.H, hessian, D),
    }
    cost, g_v, H_v, g_w, H_w = map(parts.with_parameters, (real_cost, *real, gradient, hessian))
    in_w = gradient_in_w, hessian_in_w
    return ComplexTransform(J, w, x, y, D, cost, g_v, H_v, g_w, H_w, *in_w, checks)


def _real_symbols(J: Any, w: tuple[Any, ...]) -> tuple[tuple[Any, ...], ...]:
    """x1, x2, ... and y1, y2, ...; or xx1 and yy1, if the user has one of those names."""
    taken = {str(symbol).replace("_", "") for symbol in (*J.free_symbols, *w)}
    spellings = ([[f"{c * n}{k + 1}" for k in range(len(w))] for c in "xy"] for n in count(1))
    names = next((x, y) for x, y in spellings if taken.isdisjoint(x + y))
    return tuple(tuple(sympy.Symbol(name, real=True) for name in half) for half in names)


def _is_product(parts: Cartesian, whole: Any, left: Any, middle: Any, right: Any) -> bool:
    """Whether a matrix is shown to be a product, whose outer factors are sparse."""
    rows, columns = ([[*A[k, :].todok().items()] for k in range(A.rows)] for A in (left, right.T))
    return all(
        parts.is_zero(
            (S.NegativeOne, whole[k, n]),
            *((a * b, middle[p, q]) for ((_, p), a), ((_, q), b) in product(row, column)),
        )
        for (k, row), (n, column) in product(enumerate(rows), enumerate(columns))
    )


def _refuse_if_not_real(parts: Cartesian, J: Any, w: tuple[Any, ...]) -> None:
    real, imaginary = parts(J)
    for point in parts.points():
        if (b := value_at(imaginary, point)) and (a := value_at(real, point)) is not None:
            values = {z: (x + I * y).xreplace(point) for z, (x, y) in parts.symbols.items()}
            where = _listed([f"{z} = {value}" for z, value in values.items()])
            value = sympy.sstr(a.evalf(6) + I * b.evalf(6), full_prec=False)
            remedies = "; ".join(_remedies([p for p in values if p not in w]))
            raise InputError(f"J is not real-valued: it is {value} at {where}; {remedies}")


def _remedies(parameters: list[Any]) -> Iterator[str]:
    entries = [p for p in parameters if isinstance(p, MatrixElement)]
    if free := [str(p) for p in parameters if p not in entries and not p.is_positive]:
        yield f"if {_listed(free)} should be real or positive, declare that"
    for A in sympy.ordered({p.parent for p in entries if p.parent.is_square}):
        yield f"if {A} should be Hermitian, write ({A} + {A}.adjoint())/2"
    yield "if its real part is meant, give re(J)"


def _listed(items: list[str]) -> str:
    return ", ".join(items if len(items) <= MAX_LISTED else [*items[:MAX_LISTED], "..."])
