"""The outcomes of an algorithm, enumerated only as far as each term asks.

Where an evaluation needs another draw, it starts again on each branch. Equal states are merged.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

from sgaproof.instances.deciding import proves
from sgaproof.instances.model.meanings import Model, draws_in
from sgaproof.instances.model.valuation import ANY, Outcome, State, Unplaced, Valuation
from sgaproof.kernel.polynomials import Monomial
from sgaproof.kernel.syntax import all_of, implies
from sgaproof.kernel.terms import Term
from sgaproof.search import budget
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.exact import Undefined
from sgaproof.semantics.frames import Frame
from sgaproof.semantics.scalars import NORMAL, ONE, STATE, symbols_in
from sgaproof.semantics.spaces import FAR, Key, Law, Observable, Undrawn, comparable, is_far

MAX_STATES = 20_000  # distinct states at one time
MAX_BRANCHES = 20_000  # outcomes that grow from one state
FEW_BRANCHES = 64

Leaves = list[tuple[Fraction, Value, Outcome]]


class Outcomes(Valuation):
    """The law of the state at each time, and the branches that grow from a state."""

    is_sketch = False  # it has open coefficients and only guides a search, so any weights will do

    def __init__(self, model: Model, known: Sequence[Term] = ()) -> None:
        super().__init__(model, known)
        self.visited = 0  # the most outcomes that a term has needed
        draws = (draw for meaning in model.meanings.values() for draw in draws_in(meaning.body))
        self.gaussian = any(not draw.options for draw in draws)
        self._most_branches, self._checked = MAX_BRANCHES, False
        self._states: list[list[tuple[Fraction, State]]] = []

    # States

    def state(self, time: int, outcome: Outcome) -> State:
        shifts = self.model.recursions
        return tuple(
            self._process(x, time + shifts[x].shift - 1 - back, outcome) for x, back in self.slots
        )

    @cached_property
    def start(self) -> State:
        return self.state(0, Outcome())

    def symbols(self) -> State:
        """A state of new symbols."""
        return tuple(self._unknown(x) for x, _ in self.slots)

    def successors(self, time: int, state: State, branching: bool = True) -> Leaves:
        root = Outcome(time, state, {}, {})
        try:
            leaves = self.grow(lambda o: self.state(time + 1, o), root, 0, branching)
        except Unplaced:
            raise Undecided("an update looks further back than its state") from None
        if any(key[0] > time for _, _, leaf in leaves for key in leaf.draws):
            raise Undecided("an update uses a draw of a later index")
        return leaves

    def check_updates(self) -> None:
        """Raise unless each update gives one next value, from the state and the present draws."""
        if self._checked:
            return
        waiting, self._updating = self._updating, []
        self._checked = True  # the check itself may ask for a state
        try:
            for x, (shift, _) in self.model.recursions.items():
                if not x.random:
                    self._sequence(x, FAR + shift)
            try:
                self.successors(FAR, self.symbols(), branching=False)
            except Undecided:
                with self.glancing():
                    self.successors(FAR, self.symbols())
        except BaseException:
            self._checked = False
            self.constants.clear()  # some may have taken the updates to be sound
            raise
        finally:
            self._updating = waiting

    def states(self, time: int) -> list[tuple[Fraction, State]]:
        """The law of the state."""
        if is_far(time):
            raise Undecided("the law of the state is not known at every index")
        self._states = self._states or [[(ONE, self.start)]]
        while len(self._states) <= time:
            now, merged = len(self._states) - 1, defaultdict[State, Fraction](Fraction)
            for chance, state in self._states[-1]:
                for share, following, outcome in self.successors(now, state):
                    if outcome.normals(0):
                        raise Undecided("normal draws leave infinitely many states")
                    if isinstance(share, Term):
                        raise Undecided("the weights of a draw are not rational")
                    merged[following] += chance * share
                if budget.spent():
                    raise Undecided("the time ran out")
                if len(merged) > MAX_STATES:
                    raise Undecided(f"step {now + 1} has more than {MAX_STATES:,} states")
            self._states.append([(chance, state) for state, chance in merged.items()])
        return self._states[time]

    # Outcomes

    def grow(
        self,
        observe: Observable,
        root: Outcome,
        time: int = 0,
        branching: bool = True,
        held: Collection[Key] = (),
    ) -> Leaves:
        """Branch on each draw from a time on that is needed and not `held` by the caller."""
        leaves, waiting = [], [(ONE, root)]
        while waiting:
            chance, outcome = waiting.pop()
            budget.charge(200)
            try:
                leaves.append((chance, observe(outcome), outcome))
            except Unplaced as need:
                times = [need.time, *(key[0] for key in outcome.draws), *([time] if time else [])]
                raise Unplaced(min(times)) from None
            except Undrawn as need:
                when = need.key[0]
                comparable(when or 1, time, 0 if outcome.time is None else outcome.time or 1)
                self._distinguish([need.key], [*outcome.draws, *held])
                if when < time or need.key in held:
                    raise
                if outcome.time is not None and when < outcome.time:
                    raise Unplaced(when) from None
                choices = self._branches(need) if branching else [(ONE, None)]
                for share, choice in reversed(choices):
                    draws = {**outcome.draws, need.key: choice}
                    later = None if outcome.later is None else dict(outcome.later)
                    waiting.append((chance * share, outcome._replace(draws=draws, later=later)))
            if len(leaves) + len(waiting) > self._most_branches:
                raise Undecided(f"one term has more than {self._most_branches:,} outcomes")
            if waiting and budget.spent():
                raise Undecided("the time ran out")
        return leaves

    @contextmanager
    def glancing(self) -> Iterator[None]:
        """Give up early on a term with many outcomes."""
        before, self._most_branches = self._most_branches, FEW_BRANCHES
        try:
            yield
        finally:
            self._most_branches = before

    def _distinguish(self, keys: Iterable[Key], others: Iterable[Key]) -> None:
        """Raise if two keys that differ in writing may stand for one draw."""
        for key, other in product(keys, others):
            comparable(key[0] or 1, other[0] or 1)
            for i, j in zip(key[2:], other[2:], strict=True) if key[:2] == other[:2] else ():
                unknown = isinstance(scalars.simplified(scalars.minus(i, j)), Term)
                if unknown and frozenset([i, j]) not in self.unequal:
                    raise Undecided("two members of a batch may be the same one")

    def _branches(self, need: Undrawn) -> list[tuple[Any, Any]]:
        """A chance may be a formula in the index or the state, if its sign is shown.

        One that may vanish in some states is kept, since nothing is refuted in an unknown state.
        """
        time, draw = need.key[:2]
        if not draw.options:
            return [(ONE, scalars.symbol(NORMAL))]
        weights = self.weights(draw, Frame(self, need.outcome, need.bindings), time)
        if all(isinstance(w, Fraction) and w >= 0 for w in weights) and any(weights):
            return [(w / sum(weights), choice) for choice, w in enumerate(weights) if w]
        if all(isinstance(w, Fraction) for w in weights):
            raise Undecided("the weights of a draw must not be negative, or all zero")
        terms = {choice: scalars.symbolic(w) for choice, w in enumerate(weights) if w != 0}
        total = scalars.simplified(scalars.add(terms.values()))
        signs = [0 <= w if symbols_in(w, STATE) else 0 < w for w in terms.values()]
        positive = implies(ANY >= 0, all_of([*signs, 0 < scalars.symbolic(total)]))
        plain = positive.variables <= {ANY, *symbols_in(positive, STATE)}
        if not (proves(positive) or proves(positive, 2) if plain else self.is_sketch):
            raise Undecided("the weights of a draw are not shown to be positive")
        possible = implies(ANY >= 0, all_of(0 < w for w in terms.values()))
        self.doubtful += bool(plain and symbols_in(possible, STATE) and not proves(possible, 2))
        return [(w if total == 1 else w / scalars.symbolic(total), i) for i, w in terms.items()]

    def from_states(
        self, observe: Observable, states: Callable[[int], list[tuple[Fraction, State]]]
    ) -> Leaves:
        """Every outcome, grown from the latest time that will do."""
        time: int | None = None
        while True:
            try:
                if time is None:
                    return self.grow(observe, Outcome())
                if time:  # any one state shows cheaply whether an earlier time is needed
                    with suppress(Undecided, Undefined):
                        self.grow(observe, Outcome(time, self.start, {}, {}))
                leaves = [
                    (chance * share, value, outcome)
                    for chance, state in states(time)
                    for share, value, outcome in self.grow(observe, Outcome(time, state, {}, {}))
                ]
                self.visited = max(self.visited, len(leaves))
                return leaves
            except Unplaced as need:
                if (time is not None and need.time >= time) or FAR // 2 < need.time < FAR:
                    raise Undecided("a term looks further back than the state") from None
                time = need.time

    def _leaves(
        self, observe: Observable, time: int, outcome: Outcome | None, held: Collection[Key] = ()
    ) -> Leaves:
        """The outcomes that share one's past up to a time, and some draws of that time."""
        if time <= 0 and not held:
            return self.from_states(observe, self.states)
        outcome = outcome or Outcome()
        draws = {key: c for key, c in outcome.draws.items() if key[0] < time or key in held}
        comparable(time, outcome.time or 0)
        if time <= 0:
            root = Outcome(0, self.start, draws, {})
        elif outcome.time is None or outcome.time > time:
            root = Outcome(draws=draws)
        else:
            root = Outcome(outcome.time, outcome.state, draws, {})
        return self.grow(observe, root, time, held=held)

    def law(self, observe: Observable, time: int, outcome: Outcome | None) -> Law:
        leaves = self._leaves(observe, time, outcome)
        if any(leaf.normals(time) for _, _, leaf in leaves):
            raise Undecided("a normal draw has infinitely many outcomes")
        return [(chance, value) for chance, value, _ in leaves]

    def values(self, observe: Observable) -> list[Value]:
        return [value for _, value, _ in self.from_states(observe, self._possible_states)]

    def _possible_states(self, time: int) -> list[tuple[Fraction, State]]:
        if not is_far(time):
            return self.states(time)
        self.check_updates()
        return [(ONE, self.symbols())]


def _normal_moment(powers: Monomial) -> Fraction:
    orders = (powers.count(z) for z in set(powers))
    return Fraction(prod(0 if n % 2 else prod(range(1, n, 2)) for n in orders))


def average(leaves: Leaves, time: int = 0) -> Value:
    """The mean over the leaves, and over the normal numbers that were drawn from a time on."""
    parts = []
    for chance, value, outcome in leaves:
        if normals := outcome.normals(time):
            value = arrays.polynomial_mean(value, normals, _normal_moment)
        parts.append(arrays.scaled(chance, value))
    return arrays.add(parts)
