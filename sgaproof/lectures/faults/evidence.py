"""A counterexample, gathered check by check. A check that does not come out raises an error."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from itertools import product
from math import prod

from sgaproof import Result, Setting, language
from sgaproof.kernel.syntax import TRIVIAL, join
from sgaproof.kernel.terms import Term, as_term, substitute, subterms, variable
from sgaproof.proof.books import AUTHORING, holding
from sgaproof.semantics import algebraic
from sgaproof.semantics.algebraic import Real
from sgaproof.semantics.exact import Evaluation

Number = int | str  # text, for a fraction
Law = Mapping[Number, Number]  # each value, with its probability

FAIR_SIGN: Law = {1: "1/2", -1: "1/2"}


class NotACounterexample(Exception):
    """The instance fails a printed hypothesis, or obeys the printed claim."""


@dataclass
class Counterexample:
    """An instance in words, what was checked of it, and what is only `argued`."""

    instance: str
    argued: str = ""
    checks: list[tuple[str, str]] = field(default_factory=list)  # (outcome, formula and values)

    def proved(self, *results: Result) -> Counterexample:
        """Facts on the instance that the kernel has accepted."""
        with holding(AUTHORING, True):  # the hypotheses describe an instance: none is sought
            for result in results:
                if result.status != "proved":
                    raise NotACounterexample(f"{result!r} is not proved")
                self.checks.append(("proved", result.text()))
        return self

    def meets(self, space: Space, *hypotheses: str) -> Counterexample:
        """Hypotheses that hold at every outcome."""
        for text in hypotheses:
            if space.failure(text) is not None:
                raise NotACounterexample(f"the hypothesis {text} fails")
            self.checks.append(("holds", text))
        return self

    def breaks(self, space: Space, *claims: str) -> Counterexample:
        """Comparisons that fail with positive probability, each with its two sides there."""
        for text in claims:
            if (outcome := space.failure(text)) is None:
                raise NotACounterexample(f"the claim {text} holds")
            left, right = map(outcome.scalar, space.read(text).args)
            self.checks.append(("fails", f"{text}: the sides are {left} and {right}"))
        return self

    def __str__(self) -> str:
        checks = [f"{outcome}: {text}" for outcome, text in self.checks]
        argued = [f"argued, not machine-checked: {self.argued}"] if self.argued else []
        return "\n".join([self.instance, *checks, *argued])


class Space:
    """A finite probability space: independent draws, and scalars that are computed from them."""

    def __init__(self, draws: Mapping[str, Law] = {}, **scalars: Number | Term) -> None:
        self.names = {name: variable(name, random=True) for name in draws}
        laws = [[(Fraction(x), Fraction(p)) for x, p in law.items()] for law in draws.values()]
        if any(sum(p for _, p in law) != 1 or min(p for _, p in law) <= 0 for law in laws):
            raise NotACounterexample("a law has positive probabilities that add up to 1")
        self.outcomes = {
            Evaluation(dict(zip(self.names.values(), (x for x, _ in drawn), strict=True))): prod(
                (p for _, p in drawn), start=Fraction(1)
            )
            for drawn in product(*laws)
        }
        self._averaged: set[Term] = set()
        self.let(**scalars)

    def let(self, **scalars: Number | Term) -> Space:
        """Name some values, each of which may use the names before it."""
        for name, value in scalars.items():
            self.names[name] = self.read(value) if isinstance(value, str) else as_term(value)
        return self

    def knowing(self, name: str, *scalars: str) -> Space:
        """Name the sigma-field that some scalars generate."""
        self.names[name] = reduce(join, map(self.read, scalars), TRIVIAL)
        return self

    def read(self, text: str) -> Term:
        return language.parse(text, self.names)

    def failure(self, text: str) -> Evaluation | None:
        """An outcome at which a formula is false."""
        formula = self.read(text)
        self._average(formula)
        return next((outcome for outcome in self.outcomes if not outcome.holds(formula)), None)

    def _average(self, term: Term) -> None:
        """Give each expectation in a term its value at every outcome, the inner ones first."""
        for mean in subterms(term):
            if mean.op == "expect" and mean not in self._averaged:
                self._averaged.add(mean)
                value, given = mean.args
                self._average(value)
                self._average(given)
                for cell in self._cells(given):
                    level = self._mean(value, cell)
                    for outcome in cell:
                        outcome.values[mean] = level

    def _cells(self, given: Term) -> list[list[Evaluation]]:
        """The outcomes, in the groups that a sigma-field cannot tell apart."""
        seen = [t.args[1] for t in subterms(given) if t.op == "join"]
        cells: dict[tuple[Real, ...], list[Evaluation]] = {}
        for outcome in self.outcomes:
            key = tuple(map(outcome.scalar, seen))
            if not all(isinstance(value, Fraction) for value in key):
                raise algebraic.Undecided
            cells.setdefault(key, []).append(outcome)
        return list(cells.values())

    def _mean(self, value: Term, cell: Sequence[Evaluation]) -> Real:
        mass = sum(self.outcomes[outcome] for outcome in cell)
        shares = (algebraic.multiply(self.outcomes[o] / mass, o.scalar(value)) for o in cell)
        return reduce(algebraic.add, shares)


def derivative(polynomial: Term, x: Term) -> Term:
    """Of a polynomial in scalars, by one of them: the coefficient of a small change in it."""
    S = Setting(step="dx")
    return S.by_order(substitute(polynomial, {x: x + S["dx"]})).get(1, S[0])
