"""Bounds on the entries of the state that hold at the start, and that each update keeps."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from sgaproof.instances.deciding import shown
from sgaproof.instances.model.tree import Tree
from sgaproof.instances.model.valuation import ANY, State, index_of
from sgaproof.kernel.syntax import implies
from sgaproof.kernel.terms import Term
from sgaproof.search import budget
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.frames import Frame
from sgaproof.semantics.scalars import ZERO, Scalar, Truth
from sgaproof.semantics.spaces import FAR

MAX_ENTRIES = 12
STEPS = 2  # whose states suggest the bounds


class Bound(NamedTuple):
    """`low` is below an entry of the state, or below the entry's negative."""

    position: int
    sign: Fraction
    low: Fraction
    op: str = "le"

    def on(self, entries: Sequence[Scalar]) -> Truth:
        return scalars.compare(self.op, self.low, scalars.times(self.sign, entries[self.position]))


def bounds(tree: Tree) -> list[Bound]:
    """The most of some likely bounds that hold by induction, all together."""
    kept: list[Bound] | None = tree.constants.get(bounds)
    if kept is None:
        kept = []
        with suppress(*scalars.OPEN), tree.glancing():
            kept = _inductive(tree, list(_likely(tree)))
        if not budget.spent():
            tree.constants[bounds] = kept
    return kept


def within(tree: Tree, kept: Sequence[Bound], state: State) -> list[Term]:
    """The bounds on a state of symbols, and on the sequences that are not random."""
    entries = _entries(tree, FAR, state)
    truths = (bound.on(entries) for bound in kept if bound.position < len(entries))
    return [truth for truth in truths if isinstance(truth, Term)]


def _entries(tree: Tree, time: int, state: State) -> list[Scalar]:
    frame, recursions = Frame(tree, None), tree.model.recursions.items()
    latest = (frame(x)(index_of(time + r.shift - 1)) for x, r in recursions if not x.random)
    return list(arrays.entries((*latest, *state)))


def _likely(tree: Tree) -> Iterator[Bound]:
    """Those that the first states obey: extremes, signs, and multiples of their size."""
    seen = [_entries(tree, 0, tree.start)]
    with suppress(*scalars.OPEN):
        for time in range(1, STEPS + 1):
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


def _inductive(tree: Tree, likely: list[Bound]) -> list[Bound]:
    """Drop the bounds that a step may break, until none is left to drop."""
    tree.check_updates()
    state = tree.symbols()
    following = [_entries(tree, FAR + 1, s) for _, s, _ in tree.successors(FAR, state)]

    def is_kept(bound: Bound, premises: list[Term]) -> bool:
        truths = dict.fromkeys(scalars.symbolic(bound.on(entries)) for entries in following)
        return all(shown(implies(ANY >= 0, *premises, truth)) for truth in truths)

    while True:
        tightest = _tightest(likely)
        premises = within(tree, tightest, state)
        if not (broken := [bound for bound in tightest if not is_kept(bound, premises)]):
            return tightest
        likely = [bound for bound in likely if bound not in broken]


def _tightest(likely: Sequence[Bound]) -> list[Bound]:
    ordered = sorted(likely, key=lambda bound: (bound.low, bound.op == "lt"))
    return list({bound[:2]: bound for bound in ordered}.values())
