"""A certificate together with the statement that it proves."""

from dataclasses import dataclass
from functools import cached_property

from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.rules import certify
from sgaproof.kernel.saved import dump
from sgaproof.kernel.theorem import Theorem
from sgaproof.search.identities import explained
from sgaproof.search.lines import Line, as_latex, as_markdown, as_text
from sgaproof.search.statement import Statement

MAX_SHOWN = 1500  # characters


@dataclass(frozen=True, eq=False, repr=False)
class Proof:
    """Print it for identities that can be checked by hand."""

    statement: Statement
    certificate: Certificate

    @cached_property
    def theorem(self) -> Theorem:
        """The kernel's theorem: under the hypotheses, all is defined and the claim holds."""
        return certify(self.statement.formula, self.certificate)

    def checked(self) -> "Proof":
        """The proof, once the kernel has accepted it; otherwise it raises `Rejected`."""
        _ = self.theorem
        return self

    def to_json(self) -> str:
        """The readable statement and its proof, for `recheck`."""
        return dump({"claim": self.theorem}, **self.statement.to_dict())

    def latex(self) -> str:
        """The identities as an `align*` environment."""
        return as_latex(self.lines())

    def lines(self) -> list[Line]:
        claim, defined = explained(self.statement, self.certificate)
        return claim + defined

    def summary(self) -> list[Line]:
        """As much of the identities as fits on a screen."""
        claim, defined = explained(self.statement, self.certificate)
        if (size := len(as_text(claim + defined))) <= MAX_SHOWN:
            return claim + defined
        if len(as_text(claim)) <= MAX_SHOWN:
            return [*claim, Line(0, "all is defined; print the certificate to see why")]
        return [Line(0, f"has {size:,} characters; print it to see them")]

    def __repr__(self) -> str:
        return as_text(self.lines())

    def _repr_markdown_(self) -> str:
        return as_markdown(self.lines())

    def __reduce__(self) -> tuple[object, ...]:
        return Proof, (self.statement, self.certificate)  # a theorem is never copied, only proved
