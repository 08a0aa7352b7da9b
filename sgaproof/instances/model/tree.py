"""The one probability space: the tree of outcomes, with its means, limits and sigma-fields."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, partial, reduce
from itertools import chain
from typing import Any

from sgaproof.instances.deciding import shown
from sgaproof.instances.model.growth import Growth, Unbounded, at_infinity, growth
from sgaproof.instances.model.moments import Moments
from sgaproof.instances.model.outcomes import Outcomes, average
from sgaproof.instances.model.valuation import ANY, MAX_STEPS, Outcome, Unplaced
from sgaproof.instances.model.walks import Walk
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import all_of, implies
from sgaproof.kernel.terms import Term, fresh, subterms
from sgaproof.proof.engine.logic import replace
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.definedness import needs
from sgaproof.semantics.frames import Frame
from sgaproof.semantics.operations import DISCONTINUOUS, TRANSCENDENTAL
from sgaproof.semantics.scalars import NORMAL, STATE, Scalar, Truth, symbols_in
from sgaproof.semantics.spaces import FAR, Field, Key, Observable, Undrawn, comparable

LONG = 8  # steps, past which the outcomes are seldom few
LATE = fresh(INT)  # the index of a sequence whose limit is sought

Means = list[tuple[Observable, list[Any]]]  # what is averaged, and the symbols for its mean


class Tree(Outcomes):
    """The outcomes of a model. It answers from the way of drawing where that spares enumeration."""

    def mean(self, observe: Observable, field: Field, outcome: Outcome | None) -> Value:
        if field.seen and (self.gaussian or len(field.seen) > len(field.draws)):
            return super().mean(observe, field, outcome)
        if field.seen:  # the other draws of that time are independent of these
            return average(self._leaves(observe, field.time, outcome, field.draws))
        if not field.time and self.slots:
            with suppress(*scalars.OPEN):
                return self.moments.mean(observe)
            with suppress(*scalars.OPEN):
                return self._late_mean(observe)
        return average(self._leaves(observe, field.time, outcome), field.time)

    @cached_property
    def moments(self) -> Moments:
        return Moments(self)

    @cached_property
    def late_moments(self) -> Moments:
        return Moments(self, thorough=True)

    def _late_mean(self, observe: Observable) -> Value:
        """By ways that cost more at first, and less for each step."""
        time, symbols, value = self.moments.given_the_state(observe)
        if not LONG < time <= MAX_STEPS:
            raise Undecided
        with suppress(*scalars.OPEN):
            return self.late_moments.mean(observe)
        if self.walk is None:
            raise Undecided
        return arrays.entrywise(partial(self.walk.mean, symbols=symbols, time=time), value)

    @cached_property
    def walk(self) -> Walk | None:
        with suppress(*scalars.OPEN):
            return Walk(self)
        return None

    def limit(self, op: str, sequence: Term, bindings: Mapping[Term, Value], *more: Value) -> Truth:
        try:
            if op == "summable":
                return self._is_summable(sequence, bindings)
            value = self.limit_of(sequence, bindings)
        except Unbounded as endless:
            return op == "limsup_le" and not endless.upward
        except (Unplaced, Undrawn):
            raise Undecided("a limit along each path is not computed") from None
        if op == "limsup_le":
            return scalars.compare("le", value, *more)
        return op == "converges" or arrays.equal(value, *more)

    def _is_summable(self, sequence: Term, bindings: Mapping[Term, Value]) -> bool:
        frame, means = self._late(bindings), Means()
        try:
            term = scalars.symbolic(frame(sequence(LATE)))
        except Undecided:
            value, means = self._around_means(frame, sequence(LATE))
            term = scalars.symbolic(value)
        if needs(term) and not shown(implies(ANY >= 0, all_of(needs(term)))):
            raise Undecided("a term of a series is not shown to be defined")
        return growth(term, self._growths(means)).is_summable

    def _late(self, bindings: Mapping[Term, Value]) -> Frame:
        values = arrays.entries(tuple(bindings.values()))
        if any(isinstance(x, Term) and ANY in x.variables for x in values):
            raise Undecided("a limit stands within a statement for every index")
        return Frame(self, None, {**bindings, LATE: ANY})

    def limit_of(self, sequence: Term, bindings: Mapping[Term, Value] = {}) -> Value:
        """The limit of a sequence that is not random; `Unbounded` if it is infinite."""
        frame, moments = self._late(bindings), self.late_moments
        try:
            return arrays.entrywise(at_infinity, frame(sequence(LATE)))
        except Undecided:
            value, means = self._around_means(frame, sequence(LATE))
        with suppress(Undecided):
            ends = (arrays.entries(moments.limit(observe)) for observe, _ in means)
            limits = dict(zip((x for _, own in means for x in own), chain(*ends), strict=True))
            return arrays.entrywise(lambda x: _along(frame, x, limits), value)
        given = self._growths(means)
        return arrays.entrywise(lambda x: growth(x, given).limit, value)

    def growth_of(self, sequence: Term, bindings: Mapping[Term, Value] = {}) -> Growth:
        """How a sequence of numbers that is not random behaves at large indices."""
        value, means = self._around_means(self._late(bindings), sequence(LATE))
        return growth(value, self._growths(means))

    def _around_means(self, frame: Frame, body: Term) -> tuple[Value, Means]:
        """A term as a formula in the index, and in a symbol for each entry of each mean."""
        names: dict[Term, Term] = {}

        def named(term: Term) -> Term | None:
            return names.setdefault(term, fresh(term.sort)) if term.op == "expect" else None

        outside, unknown = replace(body, named), partial(scalars.symbol, scalars.ARBITRARY)
        if outside.random or any(mean.random for mean in names):
            raise Undecided("a limit along each path is not computed")
        symbols = {var: arrays.filled(var.sort, self.dimension, unknown) for var in names.values()}
        pairs = ((mean.args[0], symbols[var]) for mean, var in names.items())
        means = [(frame.observable(x), list(arrays.entries(own))) for x, own in pairs]
        return frame.binding(symbols)(outside), means

    def _growths(self, means: Means) -> dict[Term, Growth]:
        each = (zip(own, self.moments.growth(observe), strict=True) for observe, own in means)
        return dict(chain(*each))

    def finite(self, observe: Observable) -> bool:
        if self.gaussian:
            following = [state for _, state, _ in self.successors(FAR, self.symbols())]
            values = arrays.entries((*self.values(observe), *following))
            for part in subterms(*(x for x in values if isinstance(x, Term))):
                wild = part.args[part.op == "div" :] if part.op in ("div", *TRANSCENDENTAL) else ()
                if any(symbols_in(arg, NORMAL, STATE) for arg in wild):
                    raise Undecided("a function of a normal draw may grow too fast")
        return True

    def _drawn_for(self, seen: tuple[Observable, ...], time: int) -> set[Key]:
        """The draws from a time on that some quantities depend on, with no state at hand."""
        leaves = self.grow(lambda o: [f(o) for f in seen], Outcome(), time)
        return {key for _, _, leaf in leaves for key in leaf.draws if key[0] >= time}

    def _new_draws(self, seen: tuple[Observable, ...], time: int, outcome: Outcome) -> set[Key]:
        leaves = self._leaves(lambda o: [f(o) for f in seen], time, outcome)
        return {key for _, _, leaf in leaves for key in leaf.draws if key[0] >= time}

    def _disjoint(self, keys: set[Key], others: set[Key]) -> bool:
        self._distinguish(keys, others)
        return keys.isdisjoint(others)

    def known(self, observe: Observable, field: Field) -> bool:
        if field.time:
            new = self.values(lambda o: self._new_draws((observe,), field.time, o))
            if all(keys <= {*field.draws} for keys in new):
                return True
        else:
            with suppress(Unplaced, Undrawn):
                observe(Outcome())
                return True
            leaves = self.grow(observe, Outcome(0, self.start, {}, {})) if field.draws else []
            if leaves and all(leaf.draws.keys() <= {*field.draws} for *_, leaf in leaves):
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
                    own = self._drawn_for(A.seen, time)
                except (Unplaced, Undrawn):
                    return False
            return self._disjoint(own, self._new_draws(B.seen + G.seen, time, outcome))

        if A.time <= G.time and time and all(self.values(apart)):
            return True
        if not time:
            with suppress(Unplaced):
                own, other = (self._drawn_for(f.seen, 0) for f in (A, B | G))
                if self._disjoint(own, other):
                    return True
        return super().independent(A, B, G)


def _along(frame: Frame, x: Scalar, limits: dict[Value, Value]) -> Scalar:
    """The limit of a formula in the index, and in some symbols that have limits."""
    if not isinstance(x, Term):
        return x
    if x.variables <= limits.keys() and not any(t.op in DISCONTINUOUS for t in subterms(x)):
        return frame.binding(limits)(x)  # type: ignore[no-any-return]
    try:
        parts = {m: at_infinity(c) for m, c in scalars.coefficients(x, limits).items()}
    except Unbounded:
        raise Undecided("a mean stands beside a term that grows") from None
    return scalars.add(reduce(scalars.times, [limits[z] for z in m], c) for m, c in parts.items())
