"""Derivatives by a real variable, and Wirtinger's by a complex one or by its conjugate."""

from collections.abc import Sequence
from typing import Any

import sympy
from sympy import I, conjugate

from sgaproof.errors import InputError


class Derivatives:
    """Wirtinger's rules: w and w* are independent, and conjugation swaps d/dw and d/dw*.

    For real variables in a real expression, these are the usual rules. A kink, such as that of
    `Abs`, is left out. Each part of an expression is differentiated once, which SymPy does not do.
    """

    def __init__(self, variables: Sequence[Any]) -> None:
        self.variables = variables
        self.inside: dict[Any, frozenset[Any]] = {w: frozenset([w]) for w in variables}
        self.known: dict[tuple[Any, Any, bool], Any] = {}

    def gradient_and_hessian(self, J: Any, bars: Sequence[bool]) -> tuple[Any, Any]:
        """By each variable, or its conjugate, as each of the `bars` in turn says."""
        directions = [(w, bar) for bar in bars for w in self.variables]
        gradient, size = [self(J, *direction) for direction in directions], len(directions)
        hessian = sympy.ImmutableMatrix(
            size, size, lambda k, n: self(gradient[min(k, n)], *directions[max(k, n)])
        )
        return sympy.ImmutableMatrix([gradient]), hessian

    def __call__(self, f: Any, w: Any, bar: bool) -> Any:
        if w not in self.variables_in(f):
            return sympy.S.Zero
        if (f, w, bar) not in self.known:
            self.known[f, w, bar] = sympy.S(self.by_rule(f, w, bar))
        return self.known[f, w, bar]

    def variables_in(self, f: Any) -> frozenset[Any]:
        if f not in self.inside:
            self.inside[f] = frozenset[Any]().union(*map(self.variables_in, f.args))
        return self.inside[f]

    def by_rule(self, f: Any, w: Any, bar: bool) -> Any:
        def d(g: Any) -> Any:
            return self(g, w, bar)

        def d_conjugate(g: Any) -> Any:
            return conjugate(self(g, w, not bar))

        if f == w:
            return 0 if bar else 1
        z = f.args[0]
        match f:
            case sympy.Add():
                return sympy.Add(*map(d, f.args))
            case sympy.Mul():
                terms = (
                    (*f.args[:k], d(g), *f.args[k + 1 :]) for k, g in enumerate(f.args) if d(g) != 0
                )
                return sympy.Add(*(sympy.Mul(*factors) for factors in terms))
            case sympy.Pow():
                by_exponent = 0 if d(f.exp) == 0 else f * sympy.log(z) * d(f.exp)
                return sympy.Mul(f.exp, z ** (f.exp - 1), d(z)) + by_exponent
            case conjugate():
                return d_conjugate(z)
            case sympy.re():
                return (d(z) + d_conjugate(z)) / 2
            case sympy.im():
                return (d(z) - d_conjugate(z)) / (2 * I)
            case sympy.arg():
                return (d(z) / z - d_conjugate(z) / conjugate(z)) / (2 * I)
            case sympy.Abs() if w.is_real or z.is_extended_real:
                return sympy.sign(z) * d(z)
            case sympy.Abs():
                return sympy.Mul(sympy.S.Half, conjugate(z) * d(z) + z * d_conjugate(z), 1 / f)
            case sympy.sign():  # of a real number, from the rule for Abs
                return 0
            case sympy.Piecewise():
                return sympy.Piecewise(*((d(value), condition) for value, condition in f.args))
        # Any other function is analytic, or has real arguments.
        rate = sympy.Add(*(f.fdiff(k) * d(g) for k, g in enumerate(f.args, 1) if d(g) != 0))
        if rate.has(sympy.Derivative):
            raise InputError(f"J holds {f.func}, whose derivative is not known")
        return rate
