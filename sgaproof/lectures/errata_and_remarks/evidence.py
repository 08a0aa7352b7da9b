"""A counterexample, with a record of what was checked. A check that fails raises an error."""

from dataclasses import dataclass, field
from typing import Self

from sgaproof import Instance, Result, Setting, Term, publish, substitute

Number = int | str  # text, for a fraction


class NotACounterexample(Exception):
    """The instance fails a printed hypothesis, or obeys the printed claim."""


@dataclass
class Counterexample:
    """An instance in words, what was checked of it, and what is only `argued`."""

    instance: str
    argued: str = ""
    checks: list[tuple[str, str]] = field(default_factory=list)  # (outcome, formula and values)
    results: dict[str, Result] = field(default_factory=dict, repr=False)  # of the proved checks

    def proved(self, *results: Result) -> Self:
        """Record facts about the instance that the kernel has accepted."""
        for result in results:
            # Its hypotheses describe an instance, so that no other need be sought.
            publish(lambda: result.setting)  # noqa: B023
            if result.status != "proved":
                raise NotACounterexample(f"{result!r} is not proved")
            self.checks.append(("proved", result.text()))
            self.results[result.text()] = result
        return self

    def meets(self, example: Instance, *hypotheses: str) -> Self:
        """Record hypotheses that hold at every outcome of an example."""
        for text in hypotheses:
            if (found := example.check(text)).status != "confirmed":
                raise NotACounterexample(f"the hypothesis is not met: {found}")
            self.checks.append(("holds", text))
        return self

    def breaks(self, example: Instance, *claims: str) -> Self:
        """Record comparisons that fail with positive probability, with their two sides there."""
        for text in claims:
            if (found := example.check(text)).status != "violated":
                raise NotACounterexample(f"the claim is not broken: {found}")
            self.checks.append(("fails", f"{text}: the sides are {found.left} and {found.right}"))
        return self

    def __str__(self) -> str:
        checks = [f"{outcome}: {text}" for outcome, text in self.checks]
        argued = [f"argued, not machine-checked: {self.argued}"] if self.argued else []
        return "\n".join([self.instance, *checks, *argued])


def derivative(polynomial: Term, x: Term) -> Term:
    """The derivative of a polynomial by the scalar x: the coefficient of a small change in x."""
    S = Setting(step="dx")
    return S.by_order(substitute(polynomial, {x: x + S["dx"]})).get(1, S[0])
