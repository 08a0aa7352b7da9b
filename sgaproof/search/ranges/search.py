"""Try the suggested step ceilings, and keep the largest that is proved."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sgaproof.errors import InputError
from sgaproof.kernel.facts import obligations
from sgaproof.kernel.syntax import TRUE
from sgaproof.kernel.terms import Term
from sgaproof.language import cancel, tidy
from sgaproof.search import budget
from sgaproof.search.claims.names import inline_names
from sgaproof.search.claims.statement import Statement
from sgaproof.search.claims.verdict import Verdict
from sgaproof.search.decide.decision import decide
from sgaproof.search.ranges.ceilings import NoCeiling, candidates, least
from sgaproof.search.ranges.result import StepRange
from sgaproof.search.ranges.worst_cases import extreme_candidates, quantities


class RangeSearch:
    def __init__(self, start: StepRange) -> None:
        self.start = start
        self.given, self.claim = start.statement
        self.step = start.step

    def ranges(self, parameters: Sequence[Term] | None) -> Iterator[StepRange]:
        """Ever better answers."""
        positive = (*self.given, 0 < self.step)
        with budget.limit(budget.left() / 10):
            list(decide(Statement(positive, TRUE)))  # raises if they cannot hold
        if verdict := self._verdict(positive, self.claim, 0.15):
            yield replace(self.start, verdict=verdict)
            return
        best, message = None, "the claim may fail for steps however small"
        try:
            for bounds in self._candidates(parameters):
                if best is not None and not self._exceeds(least(bounds), best):
                    continue
                if found := self._proved(bounds):
                    yield found
                    yield (best := self._with_converse(self._trimmed(found, bounds)))
                    if best.exact:
                        return
        except NoCeiling as failure:
            message = f"{self.step} stands where it cannot be solved for"
            if failure.missing is not None:
                message = f"it might help to add the hypothesis {tidy(failure.missing)}"
        if best is None:
            yield replace(self.start, message=message)

    def _candidates(self, parameters: Sequence[Term] | None) -> Iterator[list[Term]]:
        # A name for something that depends on the step-size, such as a rate, is no parameter.
        facts, goal = inline_names(
            self.given, self.claim, lambda _, value: self.step in value.variables
        )
        unwanted = quantities(facts, goal, self.step)
        if parameters is not None:
            unwanted = set(self.start.statement.variables) - {self.step, *parameters}
        if goal.variables & unwanted:
            options = extreme_candidates(facts, goal, self.step, unwanted)
        else:
            options = filter(None, candidates(facts, goal, self.step))
        seen = []
        for bounds in options:
            if (shown := [_readable(bound) for bound in bounds]) not in seen:
                seen.append(shown)
                yield shown

    def _proved(self, bounds: Sequence[Term]) -> StepRange | None:
        for strict in (False, True):
            found = replace(self.start, bound=least(bounds), strict=strict)
            if verdict := self._verdict((*self.given, found.condition), self.claim, 0.25):
                # A range that is empty for some parameters would prove nothing about them.
                nonempty = self._verdict((*self.given, 0 < self.step), 0 < least(bounds), 0.2)
                return replace(found, verdict=verdict) if nonempty else None
        return None

    def _trimmed(self, found: StepRange, bounds: list[Term]) -> StepRange:
        """Without the parts of a minimum that are not needed."""
        for bound in list(bounds):
            rest = [other for other in bounds if other is not bound]
            if rest and (wider := self._proved(rest)):
                found, bounds = wider, rest
        return found

    def _with_converse(self, found: StepRange) -> StepRange:
        positive, within = found.condition.args
        facts = (*self.given, positive, *obligations(self.claim), self.claim)
        return replace(found, converse=self._verdict(facts, within, 0.4))

    def _exceeds(self, bound: Term, best: StepRange) -> bool:
        return best.bound is not None and bool(self._verdict(self.given, best.bound <= bound, 0.1))

    def _verdict(self, given: Sequence[Term], claim: Term, share: float) -> Verdict | None:
        try:
            with budget.limit(share * budget.left()):
                *_, verdict = decide(Statement(tuple(given), claim))
        except InputError:  # something is undefined in that range, or the range is empty
            return None
        return verdict


def _readable(bound: Term) -> Term:
    return bound.with_args(map(_readable, bound.args)) if bound.op == "root" else cancel(bound)
