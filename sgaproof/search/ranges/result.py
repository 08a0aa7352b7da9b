"""The answer of `step_range`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sgaproof.errors import InputError
from sgaproof.kernel.terms import Term
from sgaproof.language import to_latex, to_sympy
from sgaproof.search.claims.lines import Line, Shown
from sgaproof.search.claims.statement import Statement
from sgaproof.search.claims.values import point_to_text
from sgaproof.search.claims.verdict import Verdict


@dataclass(frozen=True, eq=False, repr=False)
class StepRange(Shown):
    """The answer of `step_range`: `0 < step < ceiling`. It is false if no range was proved.

    Attributes:
        statement: How the claim and its hypotheses were read.
        step: The step-size, as a term.
        verdict: The verdict on the claim within the range.
        bound: The ceiling as a term, or None if there is none.
        strict: Whether the range excludes the ceiling.
        converse: The verdict on whether the claim holds only within the range.
        message: Why no range was found, such as a sign that is missing.

    >>> found = sga.step_range("mu*L <= 1", "mu", given="L > 0")
    >>> found.ceiling, found.strict, found.exact
    (1/L, False, True)
    """

    statement: Statement
    step: Term
    verdict: Verdict | None = None
    bound: Term | None = None
    strict: bool = True
    converse: Verdict | None = None
    message: str | None = None

    def __bool__(self) -> bool:
        return bool(self.verdict)

    @property
    def status(self) -> str:
        """Either "proved" or "unknown"."""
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
        below = self.step < self.bound if self.strict else self.step <= self.bound
        return (0 < self.step) & below

    def latex(self) -> str:
        r"""The range in LaTeX.

        >>> print(sga.step_range("mu*L < 1", "mu", given="L > 0").latex())
        0 < \mu < \frac{1}{L}
        """
        if not self:
            raise InputError(f"no range of {self.step} was found")
        return to_latex(self.condition)

    def to_dict(self) -> dict[str, Any]:
        """The range as plain data, for JSON.

        >>> sga.step_range("mu*L < 1", "mu", given="L > 0").to_dict()["ceiling"]
        '1/L'
        """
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
