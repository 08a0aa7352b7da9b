"""Traces, norms and inner products of given matrices and vectors, in floating point."""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from typing import Any

import numpy as np

from sgaproof.errors import InputError
from sgaproof.kernel.signature import SCALARS, VECTOR
from sgaproof.kernel.terms import Term, as_term
from sgaproof.proof.engine.logic import replace
from sgaproof.proof.evaluation import digits, exact, unknowns
from sgaproof.proof.state import Record
from sgaproof.semantics.floating import Array

NOISE = 1e-9  # the relative error that a computed matrix may have
SINGULAR = 1e14  # the condition number at which an inverse has no digits left
RULES: dict[str, Callable[..., Any]] = {
    "add": lambda *xs: reduce(np.add, xs),
    "neg": np.negative,
    "mul": np.multiply,
    "div": np.divide,
    "matmul": np.matmul,
    "outer": lambda u, v: np.outer(u, v.conj()),
    "transpose": lambda A: A.conj().T,
    "inverse": np.linalg.inv,
    "trace": np.trace,
    "dot": np.vdot,
    "norm": np.linalg.norm,
    "opnorm": lambda A: np.linalg.norm(A, 2),
}


class Matrices:
    """Values for the operators and vectors of a result, beside the `numbers` for its scalars."""

    def __init__(
        self, result: Record, given: Mapping[Term, tuple[str, Any]], numbers: Mapping[Term, Term]
    ) -> None:
        self.result, self.numbers = result, numbers
        self.arrays = {term: _array(term, *named) for term, named in given.items()}
        self.size, *others = {len(array) for array in self.arrays.values()}
        if others:
            sizes = (f"{given[term][0]} has {len(array)}" for term, array in self.arrays.items())
            raise InputError(f"the dimensions differ: {', '.join(sizes)}")

    @np.errstate(all="ignore")
    def _value(self, term: Term) -> Any:
        """None if a part has no value."""
        if term in self.arrays:
            return self.arrays[term]
        if term.sort in SCALARS and not unknowns(number := replace(term, self.numbers)):
            return float(digits(number))
        if term.op in ("identity", "null"):
            return np.eye(self.size) if term.op == "identity" else np.zeros(self.size)
        values: list[Any] = [self._value(arg) for arg in term.args] if term.op in RULES else [None]
        if any(value is None for value in values):
            return None
        if term.op == "inverse" and not np.linalg.cond(values[0]) < SINGULAR:
            raise InputError(f"{self.result.text(term.args[0])} is singular, and has no inverse")
        return RULES[term.op](*values)

    def number(self, quantity: Term) -> Term | None:
        """The value of a scalar such as a trace, if the arrays fix it."""
        if (value := self._value(quantity)) is None:
            return None
        real = abs(np.imag(value)) <= NOISE * abs(value)
        return exact(self.result.text(quantity), float(np.real(value)) if real else value)

    def bounds(self, formula: Term) -> Iterator[Term]:
        """What a hypothesis `low*I <= H <= high*I`, or that H is a covariance, asks of numbers."""
        if formula.op == "spectrum":
            H, low, *highs = formula.args
        elif formula.op == "eq" and _is_covariance(formula.args[0]):
            H, low, highs = formula.args[1], as_term(0), []
        else:
            return
        if (matrix := self._value(H)) is None:
            return
        if abs(matrix - matrix.conj().T).max() > NOISE * abs(matrix).max():
            raise InputError(f"{self.result.text(H)} must be symmetric")
        least, most = np.linalg.eigvalsh(matrix)[[0, -1]]
        margin = 1e-15 * len(matrix) * max(most, -least)  # what rounding makes of a zero eigenvalue
        yield low <= exact("an eigenvalue", float(least + NOISE * abs(least) + margin))
        yield from (
            exact("an eigenvalue", float(most - NOISE * abs(most) - margin)) <= high
            for high in highs
        )


def _is_covariance(term: Term) -> bool:
    return term.op == "expect" and term.args[0].op == "outer" and len({*term.args[0].args}) == 1


def _array(term: Term, name: str, value: Any) -> Array:
    """An operator is given as a matrix, or as its diagonal."""
    wanted = "a vector" if term.sort == VECTOR else "a square matrix, or its diagonal,"
    try:
        array = np.atleast_1d(np.asarray(value, complex if np.iscomplexobj(value) else float))
    except (TypeError, ValueError):
        raise InputError(f"{name} must be {wanted} of numbers") from None
    array = np.diag(array) if term.sort != VECTOR and array.ndim == 1 else array
    shape = (len(array),) * (1 if term.sort == VECTOR else 2)
    if array.shape != shape or not array.size or not np.isfinite(array).all():
        raise InputError(f"{name} must be {wanted} of finite numbers; its shape is {array.shape}")
    return array
