"""One step under all that its paper may mean, and what would make it hold."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain, islice, takewhile

from sgaproof.instances.search.backtracking import Refutation
from sgaproof.kernel.terms import Term
from sgaproof.papers.diagnosis import mends, unsaid, witnesses, wording
from sgaproof.papers.diagnosis.constants import fails_scaled
from sgaproof.papers.diagnosis.gaps import (
    Gap,
    Reach,
    crux,
    gaps,
)
from sgaproof.papers.diagnosis.mends import Edit
from sgaproof.papers.diagnosis.pool import ON_A_LINE, Pool
from sgaproof.papers.diagnosis.symbols import Symbols, relation_of, with_relation
from sgaproof.papers.diagnosis.unsaid import Supposed, Supposition
from sgaproof.papers.settings import Reading
from sgaproof.search import budget
from sgaproof.setting import Result, Setting

Prove = Callable[[Setting, Term], Result | None]  # in the step's setting, or in a branch of it

CANDIDATES, PROOFS = 8, 2  # that are tried for a mend, or for what a step needs
TRYING = 700_000  # work, after which no other is begun


class Inquiry:
    """One step, under its givens and the doubtful ones."""

    def __init__(self, reading: Reading, goal: Term, prove: Prove | None) -> None:
        self.own, self.stated, self.prove = reading, goal, prove
        self.reading, self.goal = reading, goal
        if reading.doubtful and (wider := reading.assuming(*reading.doubtful)).goal is not None:
            self.reading, self.goal = wider, wider.goal if goal is reading.goal else goal
        self.bare = Symbols(self.reading.setting, self.goal)
        self.pool = Pool(self.reading.setting, self.goal)

    @cached_property
    def usual(self) -> Supposed:
        return Supposed(self.reading.setting, {}).also(unsaid.conventions(self.bare))

    @cached_property
    def standard(self) -> Supposed:
        wider = self.usual.also(unsaid.standard(self.bare))
        possible = wider.setting is self.usual.setting or self.pool.is_possible(wider.setting)
        return wider if possible else self.usual

    @cached_property
    def symbols(self) -> Symbols:
        return self._symbols_of(self.goal)

    def _symbols_of(self, goal: Term) -> Symbols:
        return Symbols(self.standard.setting, goal, set[Term]().union(*self.usual.added.values()))

    @cached_property
    def gaps(self) -> list[Gap]:
        return self.gaps_in(relation_of(self.goal))

    @cached_property
    def strict(self) -> Supposed:
        """All that an instance must meet to accuse the step."""
        strict = self.standard.also(unsaid.unambiguous(self.symbols))
        return strict.also(unsaid.past_the_first(self.symbols))

    @property
    def reach(self) -> Reach:
        return max((gap.reach for gap in self.gaps), default=Reach.NONE)

    def gaps_in(self, relation: Term) -> list[Gap]:
        """What was not read or not explained, and could bear on a relation; the gravest first."""
        if self.reading is self.own and self.own.doubtful:
            return [Gap(f"what {self.own.doubtful[0].place} says may be in force", Reach.DIRECT)]
        left = self._symbols_of(with_relation(self.goal, crux(self.standard.setting, relation)))
        return sorted(gaps(self.reading, left), key=lambda gap: -gap.reach)

    # What would make it hold

    def _soon_broken(self, S: Setting, goal: Term) -> bool:
        """A false equation fails on almost any instance, and a false bound may need a search."""
        if relation_of(goal).op == "eq" and any(self.pool.instances(S)):
            return self.pool.at_hand(S, goal) is not None
        return self.pool.refutation(S, goal, briefly=True) is not None

    def _proved(
        self, tries: Iterator[tuple[Setting, Term]], sifted: bool = True
    ) -> tuple[int, Result] | None:
        """The first of some goals that is proved. One that is soon refuted costs no proof."""
        if self.prove is None:
            return None
        end, numbered = budget.used() + TRYING, enumerate(islice(tries, CANDIDATES))
        begun = takewhile(lambda _: budget.used() < end, numbered)  # each try limits its own work
        unbroken = (one for one in begun if not (sifted and self._soon_broken(*one[1])))
        for number, (S, goal) in islice(unbroken, PROOFS):
            if (proof := self.prove(S, goal)) is not None:
                return number, proof
        return None

    def mend(self, failure: Refutation | None) -> Edit | Term | None:
        """A stricter step-size, or else one change to the step, with which it is proved."""
        if self.prove is None or failure is None:
            return None
        if relation_of(self.goal).op == "eq":
            return self._edit(failure, 1) or self._edit(failure, 0)
        gains = self.symbols.gains if self.reach < Reach.SYMBOL else []
        gains = [x for x in gains if not fails_scaled(failure, self.goal, x, 1 / unsaid.EXTREME)]
        ceilings = [c for c in mends.ceilings(self.symbols, gains, failure) if c.op != "eq"]
        branches = (self.usual.also([Supposition(c)]).setting for c in ceilings)
        if found := self._proved((S, self.goal) for S in branches):
            return ceilings[found[0]]
        return self._edit(failure, int(not wording.is_turned(self.reading)))  # on the new side

    def _edit(self, failure: Refutation, side: int) -> Edit | None:
        kinds = ON_A_LINE if relation_of(self.goal).op == "eq" else self.pool.enough
        others = [*self.pool.instances(self.usual.setting, kinds)]
        plausible = mends.plausible(self.goal, side, failure, others)
        worded = (e for e in plausible if wording.mend(self.reading, self.goal, e.term))
        edits = list(islice(worded, CANDIDATES))
        tries = ((self.usual.setting, edit.term) for edit in edits)
        is_tight = kinds == ON_A_LINE and not any(plausible[edit] for edit in edits[:1])
        found = self._proved(tries, sifted=not is_tight)
        return edits[found[0]] if found else None

    def completions(self, failure: Refutation) -> Iterator[Supposed]:
        """Ever more that the paper may have left unsaid. It has said its bounds, if it has any."""
        for supposed in (self.usual, self.standard):
            yield supposed
            yield supposed.also(unsaid.past_the_first(self.symbols))
        loose = [x for x in self.symbols.gains if self.symbols.is_loose(x)]
        ceilings = ([Supposition(c)] for c in mends.ceilings(self.symbols, loose, failure))
        others = chain(unsaid.directions(self.bare), ceilings, unsaid.starts(self.symbols))
        yield from map(self.standard.also, others)

    def needs(
        self, completions: Iterable[Supposed], sifted: bool = False
    ) -> tuple[list[str], Result] | None:
        """A proof under one of some completions, with what it uses of that."""
        tried: list[Supposed] = []

        def tries() -> Iterator[tuple[Setting, Term]]:
            seen = [self.own.setting._scope.declared.keys()]
            for supposed in completions:
                if (given := supposed.setting._scope.declared.keys()) not in seen:
                    seen.append(given)
                    tried.append(supposed)
                    yield supposed.setting, self.goal

        if (found := self._proved(tries(), sifted)) is None:
            return None
        number, proof = found
        if not witnesses.consistent(S := tried[number].setting, self.pool.instances(S)):
            return None
        used = proof.proof.hypotheses
        needs = [
            f"{one.words or 'what is stated'} ({one.place})"
            for one in self.own.doubtful
            if self.reading is not self.own and one.place in self.reading.places(proof)
        ]
        added = (one for one, new in tried[number].added.items() if not used.isdisjoint(new))
        needs += [wording.supposition(self.reading, one) for one in added]
        return (needs, proof) if needs else None
