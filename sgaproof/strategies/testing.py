"""A Hypothesis test, made from a statement.

A bound is tight only in some corner of its hypotheses, which a draw may miss. So the test first
climbs from the simplest case towards that corner, and visits the corners of some other families, by
no chance at all. Then it draws its cases.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import Any

import hypothesis

from sgaproof.errors import InputError
from sgaproof.instances.search.requirements import Requirements, conclusions
from sgaproof.kernel.syntax import implies
from sgaproof.kernel.terms import Term
from sgaproof.proof.context import Context
from sgaproof.proof.result import Result
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.strategies import values
from sgaproof.strategies.cases import Case
from sgaproof.strategies.drawing import cases
from sgaproof.strategies.trials import Coverage, Failure, Trial

DRAWS_FOR_A_FAMILY = 10  # so many examples earn a visit to the corners of one more family

# Hypothesis's own explanation of a failure is slow, and speaks of draws that the user never sees.
SETTINGS: dict[str, Any] = {
    "deadline": None,
    "database": None,
    "report_multiple_bugs": False,
    "phases": [phase for phase in hypothesis.Phase if phase.name != "explain"],
    "suppress_health_check": [hypothesis.HealthCheck.too_slow],
}


def property_test(
    statement: Result | Any,
    given: Any = (),
    *,
    vectors: values.Names = (),
    integers: values.Names = (),
    dimension: values.Dimension = (1, 2, 3),
    seed: int | None = None,
    **settings: Any,
) -> Callable[[], None]:
    """A test that holds a statement against drawn cases: `test_it = property_test(result)`.

    The test raises an AssertionError that shows a small failing case, on which every hypothesis
    is verified exactly. It raises an `InputError` if no case put some part of the statement to
    the test.

    The `statement` is a result, a step left by `S.admit`, or a claim as text or in SymPy, whose
    `vectors` and `integers` are named. `given` adds hypotheses. `dimension` is a number or a list
    to draw from, and a `seed` fixes the cases. Other keywords go to `hypothesis.settings`.

    >>> sga.strategies.property_test("a**2 < a", given="0 < a <= 1")()
    Traceback (most recent call last):
    AssertionError: this fails: a**2 < a
      a = 1
      left side:  1
      right side: 1
    """
    job = examination(statement, given, vectors, integers, dimension, seed, settings)

    def test() -> None:
        __tracebackhide__ = True
        for goal, why in job().untested.items():
            raise InputError(f"{goal} was not tested: {why}")

    return test


def examination(
    statement: Result | Any,
    given: Any = (),
    vectors: values.Names = (),
    integers: values.Names = (),
    dimension: values.Dimension = (1, 2, 3),
    seed: int | None = None,
    settings: dict[str, Any] = {},  # noqa: B006
) -> Callable[[], Coverage]:
    """As `property_test`, but the test tells what it has covered, and raises only on a failure."""
    sizes, is_result = values.dimensions(dimension), isinstance(statement, Result)
    if is_result:
        if not is_testable(statement):
            raise InputError(f"there is nothing to test in {statement!r}")
        S, formula = statement.setting.branch(), statement.proof.statement
        context = statement._context if statement.admitted else statement.hypotheses
        hypotheses = [*context, *(S[hypothesis] for hypothesis in values.listed(given))]
    else:
        claim = values.read_claim(statement, given, vectors, integers)
        S, formula, hypotheses = Context(index="k_"), claim.claim, list(claim.given)

    def examine() -> Coverage:
        __tracebackhide__ = True
        whole = Coverage()
        for conditions, goals in goals_of(S, formula, hypotheses).items():
            needs = Requirements.of(S, hypotheses, conditions, goals)
            part = run(needs, sizes, settings, seed, must_be_defined=not is_result)
            whole.cases += part.cases
            whole.untested |= part.untested
            whole.dimensions |= part.dimensions
        return whole

    return examine


def is_testable(result: Result) -> bool:
    """A step that was admitted without proof is no hypothesis: it is what most needs a test."""
    declared = result._kind in ("assumption", "definition") and not result.admitted
    return result._theorem is not None and not declared


def goals_of(
    S: Context, statement: Term, hypotheses: Sequence[Term]
) -> dict[tuple[Term, ...], list[Term]]:
    """The conclusions of a statement, by their conditions. One on an event keeps that condition."""
    goals = defaultdict[tuple[Term, ...], list[Term]](list)
    for part in conjuncts([statement]):  # goals share a case, so their symbols must not clash
        taken = [*hypotheses, statement, *(goal for own in goals.values() for goal in own)]
        for conditions, goal in conclusions(S, part, taken):
            goals[conditions].append(implies(*(c for c in conditions if c.random), goal))
    return goals


def run(
    needs: Requirements,
    dimensions: Sequence[int],
    settings: Any,
    seed: int | None = None,
    must_be_defined: bool = False,
) -> Coverage:
    """Test each subject of some requirements."""
    __tracebackhide__ = True
    simplest, corners, drawn = cases(needs, dimensions)
    trial = Trial(needs.subject, must_be_defined)
    options = hypothesis.settings(**SETTINGS | settings)

    @options
    @hypothesis.given(drawn)
    def holds(case: Case) -> None:
        for goal in needs.subject:
            trial.hold(case, goal)

    try:
        if simplest and hypothesis.Phase.explicit in options.phases:
            for goal in needs.subject:
                trial.climb(simplest, goal, options.max_examples)
            for case in chain.from_iterable(
                islice(corners, options.max_examples // DRAWS_FOR_A_FAMILY)
            ):
                for goal in needs.subject:
                    trial.hold(case, goal)
        if hypothesis.Phase.generate in options.phases:
            (holds if seed is None else hypothesis.seed(seed)(holds))()
    except Failure as failure:  # its text says all, so the frames of the search are left out
        raise AssertionError(str(trial.rounded(failure))) from None
    return trial.coverage
