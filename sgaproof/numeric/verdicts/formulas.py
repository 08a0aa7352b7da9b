"""The terms and hypotheses of a result at given numbers.

The key of a number is a term, or its text as for `Result.evaluate`. The key "norm" stands for every
norm, and "trace" for every trace. A symbol that has a default takes that.
"""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from sgaproof.errors import InputError
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.terms import Term, substitute, subterms
from sgaproof.proof.engine.logic import replace
from sgaproof.proof.evaluation import conditions_of, quantities
from sgaproof.proof.result import Result
from sgaproof.semantics import floating
from sgaproof.semantics.algebraic import to_float
from sgaproof.semantics.exact import Evaluation, Undefined

Values = Mapping[Any, Any]

_conditions = lru_cache(maxsize=256)(conditions_of)
_quantities = lru_cache(maxsize=4096)(quantities)


@lru_cache(maxsize=4096)
def _with_defaults(result: Result, term: Term) -> Term:
    for symbol, default in reversed(result._setting._defaults.items()):
        term = substitute(term, {symbol: default})
    return term


@lru_cache(maxsize=4096)
def _with_expanded_divisors(term: Term) -> Term:
    """A divisor such as 1 - (1 - 2*mu*nu) would lose its digits at a small step."""
    divisors = (part.args[1] for part in subterms(term) if part.op == "div" and not part.loose)
    return replace(term, {divisor: canonical(divisor) for divisor in divisors})


def _point(term: Term, values: Values) -> dict[Term, Any]:
    """The number for each parameter, moment or norm in a term; None if it has none."""
    every = {op: values.get(op) for op in ("norm", "trace")}
    named = _quantities(term).items()
    return {part: values.get(part, values.get(text, every.get(part.op))) for text, part in named}


def _exactly(term: Term, values: Values) -> Evaluation | None:
    """The numbers as typed, so that 0.1 is 1/10. None if one that the term needs is missing."""
    point = _point(term, values)
    return (
        None if None in point.values() else Evaluation({q: Fraction(str(point[q])) for q in point})
    )


def approximate(result: Result, values: Values, term: Term | None = None) -> Any:
    """A result's formula, or another `term`, in double precision and on arrays too.

    Unlike `Result.evaluate` it checks no hypothesis, and ignores the `values` that it does not use.
    """
    term = _with_expanded_divisors(_with_defaults(result, result.term if term is None else term))
    point = _point(term, values)
    for part in (part for part, number in point.items() if number is None):
        raise InputError(f"a value is needed for {result.text(part)}")
    return floating.value(term, point)


def exact(result: Result, values: Values) -> float:
    """A result's formula without cancellation, at numbers that meet its hypotheses."""
    term = _with_defaults(result, result.term)
    evaluation = _exactly(term, values)
    assert evaluation is not None
    value = to_float(evaluation.scalar(term))
    return value if value < 1e300 else math.inf


def unmet(result: Result, values: Values) -> str:
    """The parameters that have no number, or else the hypothesis that the numbers fail, exactly."""
    point = _point(_with_defaults(result, result.term), values)
    if missing := [part.name for part, x in point.items() if x is None and part.op == "var"]:
        return f"a value is needed for {', '.join(missing)}"
    for condition in _conditions(result):
        formula = _with_defaults(result, condition)
        try:
            holds = (evaluation := _exactly(formula, values)) is None or evaluation.holds(formula)
        except Undefined:
            holds = False
        if not holds:
            return f"these values fail the hypothesis {result.text(condition)}"
    return ""


def ceiling(result: Result, values: Values) -> float:
    """The least step-size that fails a hypothesis of the form `a*mu < b`, for numbers a and b."""
    step, found = result._setting.step, [math.inf]
    for condition in result._context:
        if condition.op in ("lt", "le") and step is not None:
            low, high = condition.args
            sizes = {**values, step: np.array([1.0, 2.0])}
            given = all(x is not None for x in _point(condition, sizes).values())
            if given and step in low.variables - high.variables:
                once, twice = approximate(result, sizes, low)
                if twice == 2 * once > 0:
                    found.append(float(approximate(result, values, high) / once))
    return min(found)
