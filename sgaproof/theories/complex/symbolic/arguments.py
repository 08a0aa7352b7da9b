"""The cost and the variables that a user gives, checked and made plain."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from functools import reduce
from typing import Any

import sympy

from sgaproof.errors import InputError, LimitError
from sgaproof.theories.complex.symbolic.cartesian import Variable

MAX_SIZE = 64
_CHOICES = sympy.Max, sympy.Min, sympy.Heaviside, sympy.sign


def variables(w: Any) -> tuple[Any, ...]:
    """The entries of w."""
    if getattr(w, "is_Matrix", False):
        if 1 not in w.shape or not all(sympy.S(n).is_Integer for n in w.shape):
            raise InputError(f"w must be a row or a column of known size, and not {_shape(w)}")
        _require_size(max(w.shape))
        w = [*sympy.Matrix(w)]
    single = isinstance(w, sympy.Expr | str | Set | Mapping) or not isinstance(w, Iterable)
    entries = (w,) if single else tuple(w)
    _require_size(len(entries))
    for entry in entries:
        if not isinstance(entry, Variable) or not entry.is_commutative:
            raise InputError(f"w is a SymPy symbol, or a list or a Matrix of them; got {entry!r}")
        if entry.is_extended_real or entry.is_imaginary:
            kind = "imaginary" if entry.is_imaginary else "real"
            raise InputError(f"{entry} is declared {kind}; a complex variable has no assumptions")
    for entry, times in Counter(entries).items():
        if times > 1:
            raise InputError(f"{entry} is in w more than once")
    return entries


def cost(J: Any, w: tuple[Any, ...]) -> Any:
    """J as an exact scalar, with its sums written out and each choice as a `Piecewise`."""
    if getattr(J, "is_Matrix", False):
        if J.shape != (1, 1):
            raise InputError(f"J must be a number or a 1 by 1 matrix, and not {_shape(J)}")
        J = J[0, 0]
    if isinstance(J, int | float | complex):
        J = sympy.S(J)
    if not isinstance(J, sympy.Expr) or isinstance(J, sympy.Lambda) or not J.is_commutative:
        raise InputError(f"J must be a SymPy expression, such as Abs(w)**2; got {J!r}")
    if J.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo):
        raise InputError(f"J is not finite: {J}")
    J = J.xreplace({x: sympy.Rational(str(x)) for x in J.atoms(sympy.Float)})
    J = J.replace(_is_pending, _written_out)
    J = J.replace(lambda f: isinstance(f, _CHOICES), _by_cases)
    for twin in J.atoms(sympy.Symbol).difference(w):
        if str(twin) in map(str, w):
            raise InputError(f"J and w have two symbols named {twin}, with different assumptions")
    return J


def _is_pending(part: Any) -> bool:
    entry = isinstance(part, Variable) and not part.is_Atom
    return entry or isinstance(part, sympy.Sum | sympy.Product | sympy.Trace | sympy.Determinant)


def _written_out(part: Any) -> Any:
    if isinstance(part, sympy.Trace | sympy.Determinant) and part.arg.rows.is_Integer:
        return part.func(part.arg.as_explicit()).doit()
    return part.doit()


def _by_cases(f: Any) -> Any:
    if isinstance(f, sympy.sign) and not (z := f.args[0]).is_extended_real:
        return sympy.Piecewise((z / abs(z), abs(z) > 0), (0, True))
    if isinstance(f, sympy.Heaviside | sympy.sign):
        return f.rewrite(sympy.Piecewise, deep=False)
    better = sympy.Gt if isinstance(f, sympy.Max) else sympy.Lt
    return reduce(lambda x, y: sympy.Piecewise((y, better(y, x)), (x, True)), f.args)


def _shape(A: Any) -> str:
    return "{} by {}".format(*A.shape)


def _require_size(size: int) -> None:
    if not size:
        raise InputError("w has no entries")
    if size > MAX_SIZE:
        raise LimitError(f"w has {size} entries, which is past the limit of {MAX_SIZE}")
