"""The answer of `step_range`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sgaproof.errors import InputError
from sgaproof.kernel.terms import Term
from sgaproof.language import to_latex, to_sympy
from sgaproof.search.claims.lines import Line, as_markdown, as_text
from sgaproof.search.claims.statement import Statement
from sgaproof.search.claims.values import point_to_text
from sgaproof.search.claims.verdict import Verdict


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
