"""The finite probability space: conditional laws, means, measurability and independence.

A subclass says what the outcomes are. The tree of a setting's outcomes, in instances/, is the one
that the package has.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple, Protocol, TypeAlias

from sgaproof.kernel.terms import Term
from sgaproof.semantics import arrays
from sgaproof.semantics.algebraic import Irrational, Undecided
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.scalars import Truth

Outcome: TypeAlias = Any
Observable: TypeAlias = Callable[[Outcome], Value]
Law: TypeAlias = list[tuple[Fraction, Value]]
Key: TypeAlias = tuple[Any, ...]  # of a draw: its time, the draw itself and its further indices

FAR = 10**12  # the time that stands for a symbolic index; FAR + 1 is the step after it


class Undrawn(Exception):
    """A draw is needed, on which the outcome has not branched yet."""

    def __init__(self, key: Key, outcome: Outcome, bindings: Mapping[Term, Value]) -> None:
        self.key, self.outcome, self.bindings = key, outcome, bindings


def is_far(time: int) -> bool:
    return time > FAR // 2


def comparable(*times: int) -> None:
    """Raise unless the order of some times is known: a fixed one may follow a symbolic one."""
    if len({is_far(time) for time in times if time}) > 1:
        raise Undecided("a fixed index meets a symbolic one")


class Field(NamedTuple):
    """The sigma-field of all that is drawn before a time, and of some further quantities."""

    time: int = 0
    seen: tuple[Observable, ...] = ()
    draws: tuple[Key, ...] = ()  # those of them that are whole draws of that time

    def __or__(self, other: "Field") -> "Field":
        comparable(self.time, other.time)
        return Field(max(self.time, other.time), self.seen + other.seen, self.draws + other.draws)

    def label(self, outcome: Outcome) -> tuple[Value, ...]:
        """What the field sees of an outcome, besides the draws before its time."""
        return tuple(_exact(observe(outcome)) for observe in self.seen)


def _exact(value: Value) -> Value:
    for x in arrays.entries(value):
        if isinstance(x, Term) or (isinstance(x, Irrational) and not x.polynomial) or callable(x):
            raise Undecided("outcomes can be told apart only by exact values")
    return arrays.entrywise(
        lambda x: (x.polynomial, x.index()) if isinstance(x, Irrational) else x, value
    )


class Prover(Protocol):
    """Decides a formula on scalar symbols, which is what evaluating a quantifier leaves over."""

    def proves(self, truth: Truth, effort: int = 1) -> bool:
        """Whether a certificate shows that the formula is defined and true at all values."""

    def settle(self, truth: Truth) -> bool:
        """True by a certificate, false by an exact counterexample, or else `Undecided`."""


class Space(ABC):
    """Outcomes of positive probability, and the value of each symbol at each."""

    def __init__(self, dimension: int, prover: Prover) -> None:
        self.dimension, self.prover = dimension, prover
        self.constants: dict[Hashable, Value] = {}  # values that no outcome affects, once computed
        self.doubtful = 0  # how often it has listed an outcome that may have probability 0
        self.unequal: set[frozenset[Term]] = set()  # pairs of symbols that stand for two integers

    @abstractmethod
    def symbol(self, var: Term, outcome: Outcome) -> Value: ...

    @abstractmethod
    def law(self, observe: Observable, time: int, outcome: Outcome) -> Law:
        """The chance and the value of each outcome that shares this one's past up to a time."""

    def values(self, observe: Observable) -> list[Value]:
        """The value at every outcome."""
        return [value for _, value in self.law(observe, 0, None)]

    def rows_of(self, family: Term) -> list[Fraction] | None:
        """Some integers, outside of which a function of an integer is plainly 0."""
        return None

    def long_sum(self, term: Term, outcome: Outcome, bindings: Mapping[Term, Value]) -> Value:
        """The value of a sum whose last index is a symbol."""
        raise Undecided("a sum does not end at a fixed integer")

    def limit(self, op: str, sequence: Term, bindings: Mapping[Term, Value], *more: Value) -> Truth:
        """Whether a sequence converges, is summable, or has some limit."""
        raise Undecided("a limit is not decided by finitely many terms")

    def given(self, observe: Observable, field: Field, outcome: Outcome) -> Law:
        """The conditional law of a quantity."""
        if not field.seen:
            return self.law(observe, field.time, outcome)
        here = field.label(outcome)
        law = self.law(lambda o: (field.label(o), observe(o)), field.time, outcome)
        cell = [(chance, value) for chance, (label, value) in law if label == here]
        if not cell:
            raise Undecided("a state that is never reached has no conditional law")
        total = sum(chance for chance, _ in cell)
        return [(chance / total, value) for chance, value in cell]

    def mean(self, observe: Observable, field: Field, outcome: Outcome) -> Value:
        return arrays.add([arrays.scaled(*atom) for atom in self.given(observe, field, outcome)])

    def finite(self, observe: Observable) -> bool:
        """Whether a quantity has a finite mean, as each has over finitely many outcomes."""
        return True

    def known(self, observe: Observable, field: Field) -> bool:
        """Whether a quantity is measurable: it takes one value on each cell of the field."""

        def single(outcome: Outcome) -> bool:
            values = [value for _, value in self.given(observe, field, outcome)]
            # Two numbers with one enclosure may still differ.
            enclosed = any(isinstance(x, Irrational) for x in arrays.entries(values[0]))
            alike = len(values if enclosed else {*values}) == 1
            return alike or len({*map(_exact, values)}) == 1

        return all(self.values(single))

    def coarser(self, G: Field, H: Field) -> bool:
        comparable(G.time, H.time)
        if G.time > H.time:
            raise Undecided("a later past is compared with an earlier one")
        return all(self.known(observe, H) for observe in G.seen)

    def independent(self, A: Field, B: Field, G: Field) -> bool:
        """Whether A and B are independent given G: B then does not change the law of A."""
        A, B = sorted([A, B], key=lambda field: field.time)
        if A.time > G.time:
            raise Undecided("two pasts are compared")
        return all(
            self.values(lambda o: self._chances(A.label, G, o) == self._chances(A.label, G | B, o))
        )

    def _chances(self, label: Observable, field: Field, outcome: Outcome) -> dict[Value, Fraction]:
        chances: dict[Value, Fraction] = defaultdict(Fraction)
        for chance, value in self.given(label, field, outcome):
            if isinstance(chance, Term):
                raise Undecided("chances can be compared only by exact values")
            chances[value] += chance
        return chances
