"""Bounds on the entries of the state that hold at every index, by induction."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from sgaproof.instances.deciding import shown
from sgaproof.instances.model.outcomes import Outcomes
from sgaproof.instances.model.valuation import ANY, State, index_of
from sgaproof.kernel.syntax import implies
from sgaproof.kernel.terms import Term
from sgaproof.search import budget
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.frames import Frame
from sgaproof.semantics.scalars import ONE, ZERO, Scalar, Truth
from sgaproof.semantics.spaces import FAR

MAX_ENTRIES = 12  # of the state, for which bounds are sought
SUGGESTING = 2  # steps, whose states suggest bounds


class Bound(NamedTuple):
    """`low` is below an entry of the state, or below the entry's negative."""

    position: int
    sign: Fraction
    low: Fraction
    op: str = "le"

    def on(self, entries: Sequence[Scalar]) -> Truth:
        return scalars.compare(self.op, self.low, scalars.times(self.sign, entries[self.position]))


def invariant(tree: Outcomes, signs_only: bool = False) -> list[Bound]:
    """The most of some likely bounds that hold by induction, all together."""
    kept: list[Bound] | None = tree.constants.get((Bound, signs_only))
    if kept is None:
        kept = []
        with suppress(*scalars.OPEN), tree.glancing():
            kept = _inductive(tree, [b for b in _likely(tree) if not (signs_only and b.low)])
        if not budget.spent():
            tree.constants[Bound, signs_only] = kept
    return kept


def within(tree: Outcomes, kept: Sequence[Bound], state: State) -> list[Term]:
    """The bounds on a state of symbols, and on the sequences that are not random."""
    entries = _entries(tree, FAR, state)
    truths = (bound.on(entries) for bound in kept if bound.position < len(entries))
    return [truth for truth in truths if isinstance(truth, Term)]


def values_of(tree: Outcomes, position: int) -> list[Fraction]:
    """The values that an integer in the state may take, if they are few."""
    position += len(_entries(tree, 0, ()))
    lows = {bound.sign: ceil(bound.low) for bound in invariant(tree) if bound.position == position}
    if len(lows) < 2 or -sum(lows.values()) > MAX_ENTRIES:
        return []
    return [*map(Fraction, range(lows[ONE], 1 - lows[-ONE]))]


def _entries(tree: Outcomes, time: int, state: State) -> list[Scalar]:
    frame, recursions = Frame(tree, None), tree.model.recursions.items()
    latest = (frame(x)(index_of(time + r.shift - 1)) for x, r in recursions if not x.random)
    return list(arrays.entries((*latest, *state)))


def _likely(tree: Outcomes) -> Iterator[Bound]:
    """Those that the first states obey: extremes, signs, and multiples of their size."""
    seen = [_entries(tree, 0, tree.start)]
    with suppress(*scalars.OPEN):
        for time in range(1, SUGGESTING + 1):
            seen += [_entries(tree, time, state) for _, state in tree.states(time)]
    for position in range(min(len(seen[0]), MAX_ENTRIES)):
        values = [x for entries in seen if isinstance(x := entries[position], Fraction)]
        for sign in (Fraction(1), Fraction(-1)) if values else ():
            size = max(map(abs, values))
            lows = {min(sign * x for x in values), ZERO, -size}
            lows |= {Fraction(-n * ceil(size)) for n in (1, 2, 8)}
            likely = [Bound(position, sign, low) for low in sorted(lows)]
            for bound in [*likely, Bound(position, sign, ZERO, "lt")]:
                if all(bound.on(entries) is True for entries in seen):
                    yield bound


def _inductive(tree: Outcomes, likely: list[Bound]) -> list[Bound]:
    """Drop the bounds that a step may break, until none is left to drop."""
    tree.check_updates()
    state = tree.symbols()
    following = [_entries(tree, FAR + 1, s) for _, s, _ in tree.successors(FAR, state)]

    def is_kept(bound: Bound, premises: list[Term]) -> bool:
        truths = dict.fromkeys(scalars.symbolic(bound.on(entries)) for entries in following)
        return all(shown(implies(ANY >= 0, *premises, truth)) for truth in truths)

    while True:
        weakest_first = sorted(likely, key=lambda bound: (bound.low, bound.op))
        tightest = list({bound[:2]: bound for bound in weakest_first}.values())
        premises = within(tree, tightest, state)
        if not (broken := [bound for bound in tightest if not is_kept(bound, premises)]):
            return tightest
        likely = [bound for bound in likely if bound not in broken]
