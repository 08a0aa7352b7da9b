"""Axioms and cited theorems are functions from terms to a formula; annotations limit the terms."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Annotated, get_args

from sgaproof.errors import Rejected
from sgaproof.kernel.signature import COST, FIELD, FORMULA, INT, OPERATOR, REAL, VECTOR, fits
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem, _rule

# Each gives the sorts that are allowed, and whether the term may be random.
Int = Annotated[Term, (INT,), False]
Const = Annotated[Term, (REAL,), False]
Scalar = Annotated[Term, (REAL,), True]
Vector = Annotated[Term, (VECTOR,), True]
Operator = Annotated[Term, (OPERATOR,), True]
Linear = Annotated[Term, (REAL, VECTOR, OPERATOR), True]
Field = Annotated[Term, (FIELD,), False]
Formula = Annotated[Term, (FORMULA,), True]
Cost = Annotated[Term, (COST,), False]
Function = Annotated[Term, ((REAL, REAL),), False]
Sequence = Annotated[Term, ((INT, REAL),), False]
Path = Annotated[Term, ((INT, REAL), (INT, VECTOR)), False]
Process = Annotated[Term, ((INT, REAL),), True]
Family = Annotated[Term, ((INT, REAL), (INT, VECTOR), (INT, OPERATOR)), True]
Filtration = Annotated[Term, ((INT, FIELD),), False]


def _axiom(schema: Callable[..., Term], cited: bool = False) -> Callable[..., Theorem]:
    limits = [get_args(p.annotation)[1:] for p in signature(schema).parameters.values()]

    @wraps(schema)
    def instance(*terms: Term) -> Term:
        for term, limit in zip(terms, limits, strict=False):
            if limit and not any(fits(term.sort, sort) for sort in limit[0]):
                raise Rejected(f"{schema.__name__} does not apply to {term}: it has the wrong sort")
            if limit and term.random and not limit[1]:
                raise Rejected(f"{schema.__name__} does not apply to {term}: it is random")
        return schema(*terms)

    return _rule(instance, cited)


def _cited(schema: Callable[..., Term]) -> Callable[..., Theorem]:
    return _axiom(schema, cited=True)
