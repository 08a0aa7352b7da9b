"""Theorems, and the one place where they are made."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from itertools import count
from typing import Any, NoReturn, ParamSpec, TypeAlias

from sgaproof.errors import Rejected
from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.signature import FORMULA
from sgaproof.kernel.terms import Term, union

Inputs = ParamSpec("Inputs")
# A statement that inherits all the hypotheses of its premises, or one with its hypotheses.
Conclusion: TypeAlias = Term | tuple[Term, frozenset[Term]]


class Theorem:
    """If every hypothesis holds almost surely, so does the statement.

    That is so on every probability space, in every dimension, and for all values of the variables.
    """

    statement: Term
    hypotheses: frozenset[Term]
    cites: frozenset[str]
    rule: str
    inputs: tuple[Any, ...]
    serial: int  # greater than that of each premise

    def __new__(cls, *_: object, **__: object) -> Theorem:
        raise TypeError("only the kernel's rules make theorems")

    def __init_subclass__(cls) -> None:
        raise TypeError("Theorem has no subclasses")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a theorem cannot be changed")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(repr, self.hypotheses)))} |- {self.statement}"


RULES: dict[str, Callable[..., Theorem]] = {}
_serials = count()


def _rule(conclude: Callable[Inputs, Conclusion], cited: bool = False) -> Callable[Inputs, Theorem]:
    """Trust a function to draw conclusions, and record each use so that it can be replayed."""
    name = conclude.__name__
    if not conclude.__module__.startswith("sgaproof.kernel.") or name in RULES:
        raise TypeError("a rule is defined once, and in the kernel")

    @wraps(conclude)
    def apply(*inputs: Inputs.args, **named: Inputs.kwargs) -> Theorem:
        for item in inputs:
            # By exact type: a subclass or a mock could pose as a theorem.
            if type(item) not in (Theorem, Certificate) and (type(item) is not Term or item.loose):
                raise Rejected(f"{name} takes terms, theorems and certificates, not {item!r}")
        if named:
            raise TypeError(f"{name} takes its inputs by position")
        premises = [item for item in inputs if isinstance(item, Theorem)]
        conclusion = conclude(*inputs, **named)
        if isinstance(conclusion, Term):
            conclusion = conclusion, union(p.hypotheses for p in premises)
        statement, hypotheses = conclusion
        if statement.sort != FORMULA:
            raise Rejected(f"{statement} is not a formula")
        cites = union([frozenset([name] if cited else ()), *(p.cites for p in premises)])
        theorem = object.__new__(Theorem)
        vars(theorem).update(statement=statement, hypotheses=hypotheses, cites=cites)
        vars(theorem).update(rule=name, inputs=inputs, serial=next(_serials))
        return theorem

    RULES[name] = apply
    return apply
