"""The one probability space: the tree of outcomes, with its means, limits and sigma-fields."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from sgaproof.instances.model import limits
from sgaproof.instances.model.moments import Moments
from sgaproof.instances.model.outcomes import Outcomes, average
from sgaproof.instances.model.valuation import (
    Outcome,
    Unplaced,
)
from sgaproof.kernel.terms import Term, subterms
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.frames import Frame
from sgaproof.semantics.operations import TRANSCENDENTAL
from sgaproof.semantics.scalars import NORMAL, STATE, Truth, symbols_in
from sgaproof.semantics.spaces import (
    FAR,
    Field,
    Key,
    Observable,
    Undrawn,
    comparable,
)


class Tree(Outcomes):
    """The outcomes of a model. It answers from the way of drawing where that spares enumeration."""

    def mean(self, observe: Observable, field: Field, outcome: Outcome | None) -> Value:
        if field.seen:
            return super().mean(observe, field, outcome)
        if not field.time and self.slots:
            with suppress(*scalars.OPEN):
                return self.moments.mean(observe)
        return average(self._leaves(observe, field.time, outcome), field.time)

    @cached_property
    def moments(self) -> Moments:
        return Moments(self)

    def limit(self, op: str, sequence: Term, bindings: Mapping[Term, Value], *more: Value) -> Truth:
        try:
            return limits.truth(self.moments, Frame(self, None, bindings), op, sequence, *more)
        except (Unplaced, Undrawn):
            raise Undecided("a limit along each path is not computed") from None

    def limit_of(self, sequence: Term, bindings: Mapping[Term, Value] = {}) -> Value:
        """The limit of a sequence that is not random; `Unbounded` if it is infinite."""
        return limits.limit(self.moments, Frame(self, None, bindings), sequence)

    def finite(self, observe: Observable) -> bool:
        if self.gaussian:
            following = [state for _, state, _ in self.successors(FAR, self.symbols())]
            values = arrays.entries((*self.values(observe), *following))
            for part in subterms(*(x for x in values if isinstance(x, Term))):
                wild = part.args[part.op == "div" :] if part.op in ("div", *TRANSCENDENTAL) else ()
                if any(symbols_in(arg, NORMAL, STATE) for arg in wild):
                    raise Undecided("a function of a normal draw may grow too fast")
        return True

    def _drawn_for(self, seen: tuple[Observable, ...], time: int, outcome: Outcome) -> set[Key]:
        """The draws from a time on that some quantities depend on."""
        leaves = self.grow(lambda o: [f(o) for f in seen], outcome, time)
        return {key for _, _, leaf in leaves for key in leaf.draws if key[0] >= time}

    def _new_draws(self, seen: tuple[Observable, ...], time: int, outcome: Outcome) -> set[Key]:
        leaves = self._leaves(lambda o: [f(o) for f in seen], time, outcome)
        return {key for _, _, leaf in leaves for key in leaf.draws if key[0] >= time}

    def _disjoint(self, keys: set[Key], others: set[Key]) -> bool:
        self._distinguish(keys, others)
        return keys.isdisjoint(others)

    def known(self, observe: Observable, field: Field) -> bool:
        if field.time:
            if not any(self.values(lambda o: self._new_draws((observe,), field.time, o))):
                return True
        else:
            with suppress(Unplaced, Undrawn):
                observe(Outcome())
                return True
        return super().known(observe, field)

    def independent(self, A: Field, B: Field, G: Field) -> bool:
        """So they are if A has draws of its own, and needs no more of the past than G knows."""
        A, B = sorted([A, B], key=lambda field: field.time)
        comparable(A.time, B.time, G.time)
        time = max(B.time, G.time)

        def apart(outcome: Outcome) -> bool:
            if time and time == G.time:
                own = self._new_draws(A.seen, time, outcome)
            else:
                try:
                    own = self._drawn_for(A.seen, time, Outcome())
                except (Unplaced, Undrawn):
                    return False
            return self._disjoint(own, self._new_draws(B.seen + G.seen, time, outcome))

        if A.time <= G.time and time and all(self.values(apart)):
            return True
        if not time:
            with suppress(Unplaced):
                own, other = (self._drawn_for(f.seen, 0, Outcome()) for f in (A, B | G))
                if self._disjoint(own, other):
                    return True
        return super().independent(A, B, G)
