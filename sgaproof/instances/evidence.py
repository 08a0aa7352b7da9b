"""Certificates and counterexamples for formulas on scalars: found by search, or read from a file.

Whatever their source, the kernel checks each certificate, and exact arithmetic each point.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction

from sgaproof.kernel.certificate import Certificate, check
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import implies
from sgaproof.kernel.terms import Term, substitute, variable
from sgaproof.search import budget
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.coordinates import variables_of
from sgaproof.semantics.exact import Evaluation, Point, Undefined, satisfies
from sgaproof.semantics.scalars import symbolic

CERTIFYING = 3_000_000  # work for one certificate
GLANCE = 200_000  # work for one counterexample


@dataclass
class Evidence:
    """What decided some formulas. If it is `complete`, nothing else is searched for."""

    certificates: dict[Term, Certificate] = field(default_factory=dict)
    points: dict[Term, tuple[Term, ...]] = field(default_factory=dict)  # a value for each variable
    complete: bool = False


_in_use: ContextVar[Evidence | None] = ContextVar("evidence", default=None)


@contextmanager
def using(evidence: Evidence) -> Iterator[Evidence]:
    """Draw on complete evidence alone, or else add to it whatever is found."""
    token = _in_use.set(evidence)
    try:
        yield evidence
    finally:
        _in_use.reset(token)


def certified(facts: Sequence[Term], goal: Term, effort: int) -> bool:
    """Whether a certificate shows that the goal follows from the facts."""
    names = _standard_names(*facts, goal)
    *facts, goal = (substitute(formula, names) for formula in (*facts, goal))
    formula, evidence = implies(*facts, goal), _in_use.get() or Evidence()
    if evidence.complete:
        if formula in evidence.certificates:
            check(formula, evidence.certificates[formula])
    elif (certificate := _certificate(tuple(facts), goal, effort)) is not None:
        evidence.certificates[formula] = certificate
    return formula in evidence.certificates


def failure(formula: Term) -> Point | None:
    """Values at which a formula is false, with an integer for each integer variable."""
    names, evidence = _standard_names(formula), _in_use.get() or Evidence()
    standard = substitute(formula, names)
    values = evidence.points.get(standard) if evidence.complete else _counterexample(standard)
    if values is None or len(values) != len(names):
        return None
    with suppress(Undecided, Undefined):
        point: Point = {x: Evaluation({}).value(v) for x, v in zip(names, values, strict=True)}
        whole = all(v.sort == INT for x, v in zip(names, values, strict=True) if x.sort == INT)
        if whole and satisfies(point, [~formula]):
            evidence.points[standard] = values
            return point
    return None


def _standard_names(*formulas: Term) -> dict[Term, Term]:
    """Names by first appearance, so that a formula is the same in every run."""
    return {x: variable(f"x{i:04}", x.sort) for i, x in enumerate(variables_of(formulas))}


@budget.remembered
def _certificate(facts: tuple[Term, ...], goal: Term, effort: int) -> Certificate | None:
    from sgaproof.search.certify import find_certificate  # a replay loads no solver

    if (certificate := find_certificate(facts, goal, CERTIFYING, effort)) is not None:
        check(implies(*facts, goal), certificate)
    return certificate


@budget.remembered
def _counterexample(formula: Term) -> tuple[Term, ...] | None:
    from sgaproof.search import counterexample

    if (point := counterexample([], formula, GLANCE)) is not None:
        with suppress(Undecided):
            values = (point.get(x, Fraction(0)) for x in variables_of([formula]))
            return tuple(map(symbolic, values))  # type: ignore[arg-type]
    return None
