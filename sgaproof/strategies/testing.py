"""A Hypothesis test, made from a statement."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import hypothesis

from sgaproof.errors import InputError
from sgaproof.instances.checking.findings import Finding
from sgaproof.instances.search.requirements import Requirements, conclusions
from sgaproof.kernel.signature import SCALARS, VECTOR
from sgaproof.kernel.syntax import implies, norm
from sgaproof.kernel.terms import Term, subterms
from sgaproof.proof.context import Context
from sgaproof.proof.result import Result
from sgaproof.semantics.frames import LIMITS
from sgaproof.strategies import values
from sgaproof.strategies.cases import Case, cases, shown

# Hypothesis's own explanation of a failure is slow, and speaks of draws that the user never sees.
SETTINGS: dict[str, Any] = {
    "deadline": None,
    "database": None,
    "report_multiple_bugs": False,
    "phases": [phase for phase in hypothesis.Phase if phase.name != "explain"],
    "suppress_health_check": [hypothesis.HealthCheck.too_slow],
}
TOLERANCE = Fraction(1, 10**60)  # between sides with exp or log that cannot be told apart
ENDLESS = LIMITS | {"exists"}


def property_test(
    statement: Result | Any,
    given: Any = (),
    *,
    vectors: values.Names = (),
    integers: values.Names = (),
    dimension: values.Dimension = (1, 2, 3),
    **settings: Any,
) -> Callable[[], None]:
    """A test that holds a statement against drawn cases: `test_it = property_test(result)`.

    The test raises an AssertionError that shows a small failing case, on which every hypothesis
    is verified exactly. It raises an `InputError` if no case put some part of the statement to
    the test. A part about a limit may go untested, but only if another part is tested.

    The `statement` is a result, a step left by `S.admit`, or a claim as text or in SymPy, whose
    `vectors` and `integers` are named. `given` adds hypotheses. `dimension` is a number or a list
    to draw from, and other keywords go to `hypothesis.settings`.

    >>> sga.strategies.property_test("a**2 < a", given="0 < a <= 1", derandomize=True)()
    Traceback (most recent call last):
    AssertionError: this fails: a**2 < a
      a = 1
      left side:  1
      right side: 1
    """
    sizes, is_result = values.dimensions(dimension), isinstance(statement, Result)
    if is_result:
        S, formula, context = _parts_of(statement)
        more = [S[hypothesis] for hypothesis in values.listed(given)]
    else:
        claim = values.read_claim(statement, given, vectors, integers)
        S, formula, context, more = Context(index="k_"), claim.claim, [], list(claim.given)

    def test() -> None:
        __tracebackhide__ = True
        hypotheses, untested, some = [*context, *more], dict[Term, str](), False
        for conditions, goals in goals_of(S, formula, hypotheses).items():
            needs = Requirements.of(S, hypotheses, conditions, goals)
            left = run(needs, sizes, settings, must_be_defined=not is_result)
            untested, some = untested | left, some or len(left) < len({*goals})
        for goal, reason in untested.items():
            if not some or not any(part.op in ENDLESS for part in subterms(goal)):
                raise InputError(f"{goal} was not tested: {reason}")

    return test


def _parts_of(result: Result) -> tuple[Context, Term, list[Term]]:
    """A step that was admitted without proof is no hypothesis: it is what most needs a test."""
    declared = result._kind in ("assumption", "definition") and not result.admitted
    if result._theorem is None or declared:
        raise InputError(f"there is nothing to test in {result!r}")
    hypotheses = result._context if result.admitted else result.hypotheses
    return result.setting.branch(), result._theorem.statement, list(hypotheses)


def goals_of(
    S: Context, statement: Term, hypotheses: Sequence[Term]
) -> dict[tuple[Term, ...], list[Term]]:
    """The conclusions of a statement, by their conditions. One on an event keeps that condition."""
    goals = defaultdict[tuple[Term, ...], list[Term]](list)
    for conditions, goal in conclusions(S, statement, hypotheses):
        goals[conditions].append(implies(*(c for c in conditions if c.random), goal))
    return goals


def run(
    needs: Requirements, dimensions: Sequence[int], settings: Any, must_be_defined: bool = False
) -> dict[Term, str]:
    """Test each subject of some requirements. Return those left untested, each with the reason."""
    __tracebackhide__ = True
    untested, failures = dict.fromkeys(needs.subject, "no case was drawn"), []

    @hypothesis.settings(**SETTINGS | settings)
    @hypothesis.given(cases(needs, dimensions))
    def holds(case: Case) -> None:
        for goal in needs.subject:
            found = _judged(case, goal)
            fails = found.status == "violated" or (must_be_defined and found.undefined)
            # The hypotheses cost most, so they are verified only where the verdict rests on them.
            if not fails and goal not in untested:
                continue
            if not (found or fails):
                untested[goal] = f"no drawn case decides it ({found.reason})"
            elif (unmet := case.unmet()) is None:
                untested.pop(goal, None)
                if fails:
                    raise AssertionError(_report(case, found))
            elif goal in untested:
                untested[goal] = f"no drawn case met {unmet}"

    try:
        holds()
    except AssertionError as failure:  # its text says all, so the frames of the search are left out
        failures.append(str(failure))
    if failures:
        raise AssertionError(failures[0])
    return untested


def _judged(case: Case, goal: Term) -> Finding:
    """The exact finding; or else, whether the two sides agree within the tolerance."""
    found = case.judge(goal)
    if found.status == "unknown" and goal.op in ("eq", "le"):
        left, right = goal.args
        if left.sort in (*SCALARS, VECTOR):
            near = norm(left - right) ** 2 <= TOLERANCE**2 * (1 + norm(left) ** 2)
            return case.judge(near) or found
    return found


def _report(case: Case, found: Finding) -> str:
    lines = [found.reason if found.undefined else f"this fails: {found.formula}", repr(case)]
    if found.index is not None:
        lines.append(f"at {found.index_name} = {found.index}")
    if found.reason and not found.undefined:
        lines.append(found.reason)
    if found.left is not None and found.right is not None:
        lines += [f"left side:  {shown(found.left)}", f"right side: {shown(found.right)}"]
    return "\n  ".join(lines)
