"""The step-sizes for which a claim holds."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from sgaproof.errors import InputError
from sgaproof.kernel.signature import REAL
from sgaproof.kernel.terms import Term
from sgaproof.language import parse
from sgaproof.search.budget import Budget
from sgaproof.search.claims.statement import Statement
from sgaproof.search.decide.prover import rechecked
from sgaproof.search.ranges.result import StepRange
from sgaproof.search.worker import Stopped, stream, warm_up


def step_range(
    claim: Any,
    step: Any,
    given: Any = (),
    vectors: Iterable[str] = (),
    timeout: float = 20,
    in_terms_of: Iterable[Any] | None = None,
) -> StepRange:
    """Find a closed-form ceiling on the positive variable `step`, and prove the claim below it.

    The ceiling mentions only the names `in_terms_of`: by default, every scalar but those that the
    hypotheses bound by the step or by vectors. `claim`, `given`, `vectors` and `timeout` are as for
    `prove`.

    >>> sga.step_range("(1 - mu*L)**2 < 1", "mu", given="L > 0").ceiling
    2/L
    """
    allowed = Budget.of(timeout)
    warm_up()
    statement = Statement.read(claim, given, vectors)
    var = _scalar(step, statement)
    names = in_terms_of.replace(",", " ").split() if isinstance(in_terms_of, str) else in_terms_of
    parameters = None if names is None else [_scalar(name, statement) for name in names]
    found = StepRange(statement, var)
    try:
        for better in stream(_search, found, parameters, allowed=allowed):
            found = better
    except Stopped as reason:
        found = found if found else replace(found, message=str(reason))
    if found.verdict is None:
        return found
    within = Statement((*statement.given, found.condition), statement.claim)
    verdict = rechecked(found.verdict, within, allowed.seconds_left())
    if not verdict:
        return StepRange(statement, var, message=verdict.message)
    return replace(found, verdict=verdict)


def _scalar(name: Any, statement: Statement) -> Term:
    scalars = [x for x in statement.variables if x.sort == REAL]
    wanted = next((x for x in scalars if x.name == str(name)), None)
    if (wanted := parse(str(name)) if wanted is None else wanted) not in scalars:
        names = ", ".join(map(str, scalars)) or "none"
        raise InputError(f"{wanted} is not a scalar variable of the claim; those are: {names}")
    return wanted


def _search(start: StepRange, parameters: list[Term] | None) -> Iterator[StepRange]:
    from sgaproof.search.ranges.search import RangeSearch  # only the worker loads the solvers

    return RangeSearch(start).ranges(parameters)
