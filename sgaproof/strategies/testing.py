"""A Hypothesis test, made from a statement."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import hypothesis
from hypothesis import strategies as st

from sgaproof.errors import InputError
from sgaproof.proof.result import Result
from sgaproof.strategies import values
from sgaproof.strategies.checking import Trial, lag_of, trials
from sgaproof.strategies.clauses import Clause, clauses

# Hypothesis's own explanation of a failure is slow, and speaks of draws that the user never sees.
SETTINGS: dict[str, Any] = {
    "deadline": None,
    "database": None,
    "report_multiple_bugs": False,
    "phases": [phase for phase in hypothesis.Phase if phase.name != "explain"],
}


def property_test(
    statement: Result | Any,
    given: Any = (),
    *,
    vectors: values.Names = (),
    integers: values.Names = (),
    dimension: values.Dimension = (1, 2, 3),
    **settings: Any,
) -> Callable[[], None]:
    """A test of a result, or of a claim under the hypotheses `given`: `test_it = property_test(r)`.

    It raises an AssertionError that shows a small failing case, or an InputError if some part of
    the statement was never put to the test. Other keywords go to `hypothesis.settings`.
    """
    lag, sizes = 0, values.dimensions(dimension)
    if isinstance(statement, Result):
        parts, lag = _clauses_of(statement, given), lag_of(statement)
    else:
        claim = values.read_claim(statement, given, vectors, integers)
        parts = clauses(claim.claim, claim.given)
    conditions = dict.fromkeys(part.given for part in parts)
    groups = [[part for part in parts if part.given == key] for key in conditions]
    if not groups:
        raise InputError(f"finitely many steps cannot test this: {statement}")

    def test() -> None:
        __tracebackhide__ = True
        for group in groups:
            cases = trials(group, sizes, lag)
            _run(group, cases, settings, must_be_defined=not isinstance(statement, Result))

    return test


def _clauses_of(result: Result, given: Any) -> list[Clause]:
    """A step that was admitted without proof is no hypothesis: it is what most needs a test."""
    if result._theorem is None or (
        result._kind in ("assumption", "definition") and not result.admitted
    ):
        raise InputError(f"there is nothing to test in {result!r}")
    stated = result._context if result.admitted else result.hypotheses
    more = [result.setting[hypothesis] for hypothesis in values.listed(given)]
    return clauses(result._theorem.statement, [*stated, *more])


def _run(
    group: list[Clause], cases: st.SearchStrategy[Trial], options: Any, must_be_defined: bool
) -> None:
    __tracebackhide__ = True
    untested: dict[Clause, str] = dict.fromkeys(group, "")
    failures = []

    @hypothesis.settings(**SETTINGS | options)
    @hypothesis.given(cases)
    def holds(case: Trial) -> None:
        for clause in group:
            if case.holds(clause, must_be_defined):
                untested.pop(clause, "")
            elif clause in untested:
                unmet = case.unmet(clause)
                untested[clause] = "could be evaluated" if unmet is None else f"met {unmet}"

    try:
        holds()
    except AssertionError as failure:  # its text says all, so the frames of the search are left out
        failures.append(str(failure))
    if failures:
        raise AssertionError(failures[0])
    for clause, reason in untested.items():
        raise InputError(f"{clause.goal} was not tested: no drawn case {reason}")
