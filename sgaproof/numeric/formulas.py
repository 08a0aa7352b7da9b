"""A derived result as a function of numbers. Nothing here knows a formula; it only reads them."""

import math
import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np

from sgaproof.errors import InputError

# Results name their quantities by their text. Here the error's moments are m2 and m4.
_SHORT_NAMES = {
    r"E\[norm\(e\(.*\)\)\*\*2\]": "m2",
    r"E\[norm\(e\(.*\)\)\*\*4\]": "m4",
    r"norm\((e\(|grad\(|theta\().*": "error",
    r"V\(theta\(t\)\)": "V",
    r"mu\(i\)|alpha\(t\)": "mu",
    r"trace\(R_.\)|trace_R_u": "trace",
    r"norm\(x\)": "x",
    r"norm\(y\)": "y",
}


def _short(symbol: Any) -> str:
    matches = (short for text, short in _SHORT_NAMES.items() if re.fullmatch(text, str(symbol)))
    return next(matches, str(symbol))


class Formula:
    """The expression of a result of the lectures, and its hypotheses."""

    def __init__(self, label: str) -> None:
        from sgaproof import language
        from sgaproof.lectures import result

        self.result = result(label)
        self.is_complex = "h" in self.result.setting._names
        self._expr = self.result.expr
        self._hypotheses = {
            h: language.to_sympy(h)
            for h in (*self.result._context, *self.result._domain)
            if _is_sized(h)
        }
        self._functions: dict[str, tuple[list[str], Callable[..., Any]]] = {}
        # A bound asks first whether it applies, and then for its value.
        self.exact = lru_cache(64)(self._exact)

    def __call__(self, slope_in: str = "", /, **values: Any) -> Any:
        """In double precision, on numbers or arrays, with no check of the hypotheses.

        `slope_in` asks instead for the coefficient of m2 or m4, in a result that is affine in it.
        """
        if slope_in not in self._functions:
            self._functions[slope_in] = self._compile(slope_in)
        names, function = self._functions[slope_in]
        with np.errstate(all="ignore"):
            return function(*(np.asarray(values[name], dtype=float) for name in names))

    def _compile(self, slope_in: str) -> tuple[list[str], Callable[..., Any]]:
        import sympy

        from sgaproof import language

        expr, m2 = self._expr, sympy.Symbol("m2", positive=True)
        for symbol, default in reversed(self.result.setting._defaults.items()):
            expr = expr.subs(language.to_sympy(symbol), language.to_sympy(default))
        of_m2 = {"error": sympy.sqrt(m2), "V": m2 / 2}
        plain = {s: sympy.Symbol(_short(s), positive=True) for s in expr.free_symbols}
        expr = expr.xreplace({s: of_m2.get(short.name, short) for s, short in plain.items()})
        if slope_in:
            expr = expr.diff(sympy.Symbol(slope_in, positive=True))
        symbols = sorted(expr.free_symbols, key=str)
        return [s.name for s in symbols], sympy.lambdify(symbols, expr, "numpy", docstring_limit=0)

    def _exact(self, **values: float) -> float:
        """The value without cancellation; an InputError names any hypothesis that fails."""
        import sympy

        values = {"m2": 1, "m4": 1, "error": 1, "V": 1, **values}
        names = self.result.setting._names
        known = {name: x for name, x in values.items() if name in names and _is_scalar(names[name])}
        known |= {str(s): values[_short(s)] for s in self._expr.free_symbols if _short(s) in values}
        value = float(self.result.evaluate(**known))
        # `evaluate` leaves out the hypotheses on the present step, mu(i).
        numbers = {name: sympy.Rational(str(x)) for name, x in values.items()}
        for hypothesis, condition in self._hypotheses.items():
            at = {s: numbers[_short(s)] for s in condition.free_symbols if _short(s) in numbers}
            if condition.xreplace(at) == sympy.false:
                raise InputError(f"these values fail the hypothesis {self.result.text(hypothesis)}")
        return value

    def outside(self, **values: float) -> str:
        """Which hypothesis these values fail, by an exact check; empty if they meet them all."""
        try:
            self.exact(**values)
        except InputError as error:
            ceiling = self.ceiling(**values)
            past = values.get("mu", 0) >= ceiling * (1 - 1e-12) > 0
            return str(error) + (f"; the step must be below {ceiling:.4g}" if past else "")
        return ""

    def ceiling(self, **values: float) -> float:
        """The least ceiling among the hypotheses that read mu < c, or a multiple of mu < c."""
        found = [math.inf]
        for condition in (c for c in self._hypotheses.values() if c.is_Relational):
            if condition.rel_op in ("==", "!="):
                continue
            low, high = condition.lts, condition.gts
            for mu in (s for s in low.free_symbols - high.free_symbols if s.name == "mu"):
                others = condition.free_symbols - {mu}
                ceiling = (high * mu / low).subs({s: values.get(s.name, s) for s in others})
                found += [float(ceiling)] if ceiling.is_number and ceiling.is_real else []
        return min(found)


def _is_scalar(term: Any) -> bool:
    from sgaproof.kernel.signature import SCALARS

    return bool(term.op == "var" and term.sort in SCALARS)


def _is_sized(hypothesis: Any) -> bool:
    """Whether a hypothesis compares sizes, unlike one on a function or a law."""
    parts = hypothesis.args if hypothesis.op == "and" else [hypothesis]
    return all(part.op in ("lt", "le") for part in parts)


formula = cache(Formula)
