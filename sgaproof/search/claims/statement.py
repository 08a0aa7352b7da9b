"""A claim with its hypotheses."""

from collections.abc import Iterator, Mapping
from textwrap import dedent
from typing import Any, NamedTuple

from sgaproof.errors import InputError
from sgaproof.kernel.facts import obligations
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.syntax import all_of, implies
from sgaproof.kernel.terms import Term, substitute, subterms
from sgaproof.language import parse, read_claim, to_text
from sgaproof.language.claims import PI_BOUNDS
from sgaproof.search.claims.lines import Line, as_text
from sgaproof.search.domains import definedness
from sgaproof.semantics.coordinates import is_interpreted, variables_of


class Statement(NamedTuple):
    given: tuple[Term, ...]
    claim: Term

    @staticmethod
    def read(claim: Any, given: Any = (), vectors: Any = ()) -> "Statement":
        reading = read_claim(claim, given, vectors)
        return Statement(tuple(reading.given), reading.claim).checked()

    def checked(self) -> "Statement":
        """The statement, if it speaks of real numbers and vectors alone."""
        for term in subterms(*self.given, self.claim):
            if not is_interpreted(term) or (
                term.op == "var" and (term.sort not in (REAL, VECTOR) or term.random)
            ):
                raise InputError(
                    f"a claim is about real numbers and vectors; name {term}, or write a proof"
                )
        return self

    @property
    def obligations(self) -> list[Term]:
        return definedness(*self.given, self.claim)

    @property
    def formula(self) -> Term:
        """What the kernel certifies: wherever the hypotheses hold, all is defined and true."""
        return implies(*self.given, all_of([*self.obligations, self.claim]))

    def follows_from(self, formula: Term) -> bool:
        """Whether a formula is that of this statement, or the same with no guards."""
        unguarded = all_of([*obligations(*self.given, self.claim), self.claim])
        return formula in (self.formula, implies(*self.given, unguarded))

    @property
    def variables(self) -> list[Term]:
        return variables_of([*self.given, self.claim])

    @property
    def vectors(self) -> list[str]:
        return sorted(x.name for x in self.variables if x.sort == VECTOR)

    def lines(self) -> Iterator[Line]:
        """The echo of how it was read."""
        if self.vectors:
            yield Line(1, f"vectors {', '.join(self.vectors)}")
        for hypothesis in self.given:
            yield Line(1, "known   " if hypothesis is PI_BOUNDS else "given   ", hypothesis)
        yield Line(1, "claim   ", self.claim)

    def __repr__(self) -> str:
        return dedent(as_text(self.lines()))

    def substituted(self, values: Mapping[Term, Term]) -> "Statement":
        given = tuple(substitute(hypothesis, values) for hypothesis in self.given)
        return Statement(given, substitute(self.claim, values))

    def to_dict(self) -> dict[str, Any]:
        """The arguments of `prove` that read as this statement."""
        return {
            "claim": to_text(self.claim),
            "given": [to_text(hypothesis) for hypothesis in self.given],
            "vectors": self.vectors,
        }

    def is_written_as(self, written: Mapping[str, Any]) -> bool:
        """Whether what `to_dict` once gave says the same as this statement, in its own names."""
        claim, given, vectors = (written.get(key) for key in ("claim", "given", "vectors"))
        if vectors != self.vectors or not isinstance(given, list) or len(given) != len(self.given):
            return False
        names = {x.name: x for x in self.variables}
        texts: list[Any] = [*given, claim]
        try:
            read = [parse(text, names) for text in texts]
        except InputError:
            return False
        own = [*self.given, self.claim]
        return all(map(same, read, own)) and _needs(*read) == _needs(*own)


def _needs(*formulas: Term) -> set[Term]:
    """Where the formulas are defined, which their normal forms may forget."""
    return {canonical(need) for need in obligations(*formulas) if need.variables}
