"""Whether a step that was not proved is suspect, conditional or unknown."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from operator import add
from typing import Literal

from sgaproof.errors import InputError
from sgaproof.instances.saved.witnesses import Witness
from sgaproof.instances.search.backtracking import Refutation
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.syntax import ZERO, eq
from sgaproof.kernel.terms import Term
from sgaproof.papers.diagnosis import unsaid, witnesses, wording
from sgaproof.papers.diagnosis.constants import fails_scaled, fails_whatever
from sgaproof.papers.diagnosis.gaps import (
    Reach,
    has_a_mean,
    has_rival_update,
    may_define,
    only_moves_a_mean,
)
from sgaproof.papers.diagnosis.inquiry import Inquiry, Prove
from sgaproof.papers.diagnosis.mends import Edit
from sgaproof.papers.diagnosis.pool import Pool
from sgaproof.papers.diagnosis.symbols import relation_of, with_relation
from sgaproof.papers.diagnosis.unsaid import Supposed, Supposition
from sgaproof.papers.diagnosis.witnesses import Stored
from sgaproof.papers.settings import Reading
from sgaproof.proof.forms import on_parameters
from sgaproof.semantics.algebraic import to_float
from sgaproof.setting import Result

Mend = Callable[[], Edit | Term | None]  # it is sought when it is first asked for

OPEN = "no proof was found, and no instance that breaks it"


@dataclass
class Diagnosis:
    status: Literal["suspect", "conditional", "unknown"]
    message: str = ""
    needs: list[str] = field(default_factory=list)
    residual: str = ""
    counterexample: dict[str, str] = field(default_factory=dict)
    mend: str = ""
    broken: bool = False  # whether an instance breaks it as read, even if it is excused
    proof: Result | None = None  # of a conditional step, in a branch that assumes its needs
    instance: Stored | None = None  # that breaks a suspect step

    def stored(self) -> Stored:
        """All but the proof, as JSON."""
        return {name: value for name, value in vars(self).items() if name != "proof"}


def fails(reading: Reading, goal: Term) -> bool:
    """Whether an instance at hand breaks a goal, so that no search can prove it."""
    return Pool(reading.setting, goal).at_hand(reading.setting, goal) is not None


def diagnose(
    reading: Reading, goal: Term, prove: Prove, brief: bool = False, unbroken: bool = False
) -> Diagnosis:
    """What to say of a goal that was not proved.

    If `brief`, no mend or need is sought. If it is known to be `unbroken`, no instance is.
    """
    try:
        step = _Verdict(reading, goal, None if brief else prove)
        return step.unsettled() if unbroken else step.verdict(brief and not on_parameters(goal))
    except InputError as error:
        return Diagnosis("unknown", f"no proof was found, and no instance was sought: {error}")


def recheck(reading: Reading, goal: Term, stored: Stored) -> Diagnosis | None:
    """A stored diagnosis, if it says nothing or if its instance is verified to break the goal."""
    with suppress(TypeError):
        found = Diagnosis(**stored)
        if found.status == "suspect" and found.instance is not None:
            return found if witnesses.breaks(reading.setting, goal, found.instance) else None
        return found if found.status == "unknown" else None
    return None


class _Verdict(Inquiry):
    """Whether the step may be accused."""

    def verdict(self, brief: bool) -> Diagnosis:
        if relation_of(self.goal).op not in ("eq", "le", "lt"):
            return self.unsettled("no proof was found")
        S, goal = self.reading.setting, self.goal
        failure = self.pool.at_hand(S, goal)
        failure = failure or self.pool.refutation(S, goal, brief or self.reach >= Reach.SYMBOL)
        if failure := failure or (None if brief else self._at_rest):
            return replace(self._of_broken(failure), broken=True)
        if self.reading is not self.own and fails(self.own, self.stated):
            return replace(self.unsettled(self._not_seen([])), broken=True)
        return self.unsettled()

    def unsettled(self, message: str = OPEN) -> Diagnosis:
        """What to say if no instance breaks it."""
        return self._conditional([self.standard]) or Diagnosis("unknown", message)

    def _of_broken(self, failure: Refutation) -> Diagnosis:
        excuse = "".join(f"it fails as read, but {gap.text}" for gap in self.gaps[:1])
        is_equation = relation_of(self.goal).op == "eq"
        if resting := self._at_rest:
            mend = cache(partial(self.mend, resting))
            if not (excuse := self._excuse(resting, mend)):
                return self._accusation(resting, mend())
        elif self.reach < Reach.SYMBOL or (self.prove and (is_equation or self._is_algebra)):
            stubborn = self.pool.refutation(self.strict.setting, self.goal, bool(self.gaps))
            mend = cache(partial(self.mend, stubborn))
            if not self.gaps:
                excuse = self._excuse(stubborn, mend)
            elif stubborn and (despite := self._despite_the_gaps(stubborn, mend)):
                stubborn, excuse = despite, self._excuse(despite, mend)
            if stubborn and not excuse:
                return self._accusation(stubborn, mend())
            failure = stubborn or failure
        # It may yet follow from an earlier step that fails with it, so no instance rules this out.
        found = self._conditional([self.usual]) if self.gaps else None
        found = found or self._conditional(self.completions(failure), sifted=True)
        return found or Diagnosis("unknown", excuse)

    def _not_seen(self, suppositions: Iterable[Supposition]) -> str:
        more = [wording.supposition(self.reading, one) for one in suppositions]
        more += [f"what {one.place} says" for one in self.own.doubtful]
        return f"it fails as read, but was not seen to fail with {'; '.join(more)}"

    def _excuse(self, failure: Refutation | None, mend: Mend) -> str:
        """Something that the paper may mean, under which no instance was found to break it."""
        strict, goal = self.strict, self.goal
        if may_define(self.reading, relation_of(goal)):
            return "it fails as read, but may be meant as a definition"
        if failure is None:
            return self._not_seen(strict.added)
        for words, sense in unsaid.other_senses(strict.setting, goal):
            if not self.pool.refutation(strict.setting, sense):
                return f"it fails as read, but may hold {words}"
        for choice, x, factor in unsaid.choices(self.symbols, failure.instance):
            if x is not None and factor and fails_scaled(failure, goal, x, factor):
                continue
            # A step that does not name a step-size, and is one sign or factor off, rests on none.
            if x is not None and x not in self.symbols.own and self._is_a_slip(mend()):
                continue
            if not self.pool.refutation(strict.also(choice).setting, goal):
                last = wording.supposition(self.reading, choice[-1])
                return f"it fails as read, but the paper leaves open whether {last}"
        return ""

    @property
    def _is_algebra(self) -> bool:
        """Whether a bound with no mean in it may be a slip, whatever its symbols stand for."""
        return self.reach == Reach.SYMBOL and not has_a_mean(self.bare)

    def _is_beyond_saving(self, failure: Refutation | None) -> bool:
        """Whether it fails on an instance whatever the gaps say of the constants."""
        free = [x for x in self.symbols.near if any(x in gap.constants for gap in self.gaps)]
        return failure is not None and fails_whatever(failure, self.symbols, free)

    @cached_property
    def _at_rest(self) -> Refutation | None:
        """An instance that starts and stays at a solution, and so meets any unread update.

        If it leaves constants on both sides, nothing that is said of vectors saves the step.
        """
        moves = all(gap.moves for gap in self.gaps)
        if self.reach < Reach.REMOTE or (self.reach == Reach.DIRECT and not moves):
            return None
        if (found := self.pool.plain_refutation(self.strict.setting, at_rest=True)) is None:
            return None
        left, right = found.finding.left, found.finding.right
        compared = left is not None and right is not None and to_float(left) * to_float(right) > 0
        return found if (moves or compared) and self._is_beyond_saving(found) else None

    def _despite_the_gaps(self, failure: Refutation, mend: Mend) -> Refutation | None:
        """An instance that shows the step to be a slip, whatever its gaps say."""
        if relation_of(self.goal).op == "eq" and self._is_nearly_an_identity(mend()):
            return failure
        if self.reach < Reach.DIRECT and only_moves_a_mean(relation_of(self.goal)):
            found = mend()  # Jensen's inequality is an equation only if nothing is random
            if isinstance(found, Edit) and found.kind == "relation":
                return failure
        if self.reach == Reach.DIRECT or (self.reach == Reach.SYMBOL and not self._is_algebra):
            return None
        if self.reach == Reach.QUALITY:
            plain = self.pool.plain_refutation(self.strict.setting)
            if self._is_beyond_saving(plain):
                return plain
        if not self._is_beyond_saving(failure):
            return None
        if self.reach == Reach.NONE:
            return failure
        found = mend()
        turned = isinstance(found, Edit) and found.kind == "relation"
        mended = found is not None and not turned and self.reach < Reach.SYMBOL
        return failure if mended or self._is_a_slip(found) else None

    def _is_a_slip(self, mend: Edit | Term | None) -> bool:
        """Whether a mend changes a factor, or the sign of a term that the step cannot do without.

        A term that could be left out may be just what an unread assumption gains.
        """
        if not isinstance(mend, Edit) or mend.kind != "sign":
            return isinstance(mend, Edit) and mend.kind == "factor"
        old, new = relation_of(self.goal), relation_of(mend.term)
        without = old.with_args(map(add, old.args, new.args))
        return bool(self.pool.at_hand(self.usual.setting, with_relation(self.goal, without)))

    def _is_nearly_an_identity(self, mend: Edit | Term | None) -> bool:
        """Were it true as it stands and with another sign, factor or index, a term would be 0."""
        if not isinstance(mend, Edit) or (exact := self._identity(mend)) is None:
            return False
        (a, b), (c, d) = relation_of(self.goal).args, relation_of(exact).args
        if ZERO[(a - b).sort] in map(canonical, (a, b)):
            return False  # which is just what it says
        others = self.gaps_in(eq(a - b, c - d)) if mend.kind == "constant" else []
        direct = any(gap.reach >= Reach.SYMBOL or gap.constants for gap in others)
        return not direct and not has_rival_update(self.reading, self.symbols)

    def _identity(self, edit: Edit) -> Term | None:
        return edit.term if relation_of(edit.term).op == "eq" else None

    def _accusation(self, failure: Refutation, mend: Edit | Term | None) -> Diagnosis:
        exact, words = None, ""
        if isinstance(mend, Edit):
            exact, words = self._identity(mend), wording.mend(self.reading, self.goal, mend.term)
        elif mend is not None:
            words = f"it holds if {self.reading.text(mend)}"
        despite = "".join(f"; note that {gap.text}" for gap in self.gaps[:1])
        model, index = failure.instance.model, failure.finding.index
        there = failure.instance._index_meeting(self.symbols.required.conditions) or 0
        instance = Witness(model, there if index is None else index)
        return Diagnosis(
            "suspect",
            f"an exact instance meets all that was read, and breaks it{despite}",
            residual=wording.residual(self.reading, self.goal, exact),
            counterexample=wording.counterexample(self.reading, self.symbols, failure),
            mend=words,
            instance=witnesses.counterwitness(self.own.setting, self.stated, instance),
        )

    def _conditional(
        self, completions: Iterable[Supposed], sifted: bool = False
    ) -> Diagnosis | None:
        found = self.needs(completions, sifted)
        return found and Diagnosis("conditional", needs=found[0], proof=found[1])
