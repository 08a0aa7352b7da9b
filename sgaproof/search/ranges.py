"""The step-sizes for which a claim holds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sgaproof.errors import InputError
from sgaproof.kernel.signature import REAL
from sgaproof.kernel.terms import Term
from sgaproof.language import parse, to_latex, to_sympy
from sgaproof.search.budget import Timeout
from sgaproof.search.lines import Line, as_markdown, as_text
from sgaproof.search.prover import rechecked, seconds_of
from sgaproof.search.statement import Statement
from sgaproof.search.verdict import Verdict
from sgaproof.search.wording import point_to_text
from sgaproof.search.worker import Stopped, stream, warm_up


@dataclass(frozen=True, eq=False, repr=False)
class StepRange:
    """A proved range 0 < step < ceiling, or <= unless `strict`. It is false if none was found."""

    statement: Statement
    step: Term
    verdict: Verdict | None = None  # on the claim within the range
    bound: Term | None = None  # None if the claim holds for every positive step
    strict: bool = True
    converse: Verdict | None = None  # on whether the claim holds only within the range
    message: str | None = None  # why no range was found

    def __bool__(self) -> bool:
        return bool(self.verdict)

    @property
    def status(self) -> str:
        return "proved" if self else "unknown"

    @property
    def exact(self) -> bool:
        """Whether the claim is also proved to fail at every other positive step."""
        return bool(self) and (self.bound is None or bool(self.converse))

    @cached_property
    def ceiling(self) -> Any:
        """The ceiling in SymPy: infinite if the claim needs none, None if none was found."""
        import sympy

        return None if not self else sympy.oo if self.bound is None else to_sympy(self.bound)

    @property
    def expr(self) -> Any:
        """The ceiling, by the name that a result gives its formula."""
        return self.ceiling

    @property
    def condition(self) -> Term:
        """The range as a formula."""
        if self.bound is None:
            return 0 < self.step
        return (0 < self.step) & (
            self.step < self.bound if self.strict else self.step <= self.bound
        )

    def latex(self) -> str:
        if not self:
            raise InputError(f"no range of {self.step} was found")
        return to_latex(self.condition)

    def to_dict(self) -> dict[str, Any]:
        """The range as plain data, for JSON."""
        return {
            "status": self.status,
            "basis": self.verdict.basis if self.verdict else None,
            "step": self.step.name,
            "ceiling": None if not self else "oo" if self.bound is None else str(self.bound),
            "strict": self.strict,
            "exact": self.exact,
            "message": self.message,
            "read_as": self.statement.to_dict(),
        }

    def __repr__(self) -> str:
        return as_text(self._lines())

    def _repr_markdown_(self) -> str:
        return as_markdown(self._lines())

    def _lines(self) -> Iterator[Line]:
        if self.verdict is None:
            yield Line(0, "unknown: no range of ", self.step, " was found")
        else:
            basis = "by a certificate" if self.verdict.certificate else "on the word of z3"
            yield Line(0, f"proved, {basis}, for ", self.condition)
        yield from self.statement.lines()
        if not self:
            yield Line(0, self.message or "")
        elif self.exact:
            rest = "no ceiling is needed" if self.bound is None else "no larger step will do"
            yield Line(0, f"exact: {rest}")
        elif self.converse is not None and self.converse.point is not None:
            yield Line(0, f"only sufficient: it also holds at {point_to_text(self.converse.point)}")
        else:
            yield Line(0, "sufficient; whether a larger step can do was not decided")


def step_range(
    claim: Any,
    step: Any,
    given: Any = (),
    vectors: Iterable[str] = (),
    timeout: float = 20,
    in_terms_of: Iterable[Any] | None = None,
) -> StepRange:
    """A closed-form ceiling on the positive variable `step`, under which the claim is proved.

    The ceiling mentions only the parameters: those `in_terms_of`, or else every scalar but the ones
    that the hypotheses bound by the step or by vectors. Other arguments are as for `prove`.

    >>> step_range("1 - 2*nu*mu + (delta**2 + beta**2)*mu**2 < 1", "mu", given="0 < nu <= delta")
    proved, by a certificate, for 0 < mu < 2*nu/(beta**2 + delta**2)
      given   0 < nu <= delta
      claim   1 - 2*nu*mu + (delta**2 + beta**2)*mu**2 < 1
    exact: no larger step will do
    """
    allowed = Timeout.start(seconds_of(timeout))
    warm_up()
    statement = Statement.read(claim, given, vectors)
    var = _scalar(step, statement)
    names = in_terms_of.replace(",", " ").split() if isinstance(in_terms_of, str) else in_terms_of
    parameters = None if names is None else [_scalar(name, statement) for name in names]
    found = StepRange(statement, var)
    try:
        for better in stream(_search, found, parameters, timeout=allowed):
            found = better
    except Stopped as reason:
        found = found if found else replace(found, message=str(reason))
    if found.verdict is None:
        return found
    within = Statement((*statement.given, found.condition), statement.claim)
    verdict = rechecked(found.verdict, within, allowed.left())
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
    from sgaproof.search.range_search import RangeSearch  # only the worker loads the solvers

    return RangeSearch(start).ranges(parameters)
