"""Exact instances on which a step fails: a few that serve the whole setting, and then a search."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import cycle
from typing import Any

from sgaproof.errors import InputError
from sgaproof.instances.instance import Instance
from sgaproof.instances.search.backtracking import Refutation, Search
from sgaproof.instances.search.refutations import refute, verified
from sgaproof.instances.search.requirements import Requirements
from sgaproof.kernel.signature import INT
from sgaproof.kernel.terms import Term
from sgaproof.search import budget
from sgaproof.semantics import scalars
from sgaproof.semantics.coordinates import variables_of
from sgaproof.setting import Setting

FILLING = 25, 5_000_000  # attempts and work, for one instance of the pool
LOOKING = 400_000  # work for one step on one instance
SEARCHING = 5_000_000
INDICES = range(3)
CONSTANTS = [Fraction(text) for text in ("3", "2", "5/2", "4")]
COEFFICIENTS = [Fraction(text) for text in ("2/3", "3/2", "1/2", "5/4")]


class _Uneven(Search):
    """Prefers values that differ from each other and from 1, so that few errors cancel."""

    def __init__(self, needs: Requirements, **options: Any) -> None:
        self._constants, self._coefficients = cycle(CONSTANTS), cycle(COEFFICIENTS)
        self._taken: dict[Term, Fraction] = {}
        super().__init__(needs, **options)

    def preferred(self, unknown: Term, simplest: Fraction) -> Fraction:
        if unknown.sort == INT:
            return simplest + 1
        if unknown.name == self.S._step:
            return Fraction(1, 20)
        if unknown not in self._taken:
            values = self._constants if unknown.name in self.S._names else self._coefficients
            self._taken[unknown] = simplest * next(values)
        return self._taken[unknown]


@dataclass(frozen=True)
class _Wanted:
    """The hypotheses, and further symbols that need values."""

    assumed: tuple[Term, ...]
    symbols: tuple[Term, ...]
    S: Setting = field(compare=False)


def pool(S: Setting, goal: Term) -> Iterator[Instance]:
    """Instances of a setting with a value for each symbol of a goal: a plain and an uneven one."""
    assumed = tuple(S._scope.declared)
    own = set(variables_of(assumed))
    wanted = _Wanted(assumed, tuple(x for x in variables_of([goal]) if x not in own), S)
    for kind in (Search, _Uneven):
        if (instance := _instance(wanted, kind)) is None:
            return
        yield instance


@lru_cache(maxsize=256)
def _instance(wanted: _Wanted, kind: type[Search]) -> Instance | None:
    with budget.uncharged(), suppress(InputError):
        needs = Requirements(wanted.S, wanted.assumed, wanted.symbols)
        return found.instance if (found := kind(needs).run(*FILLING)) else None
    return None


def on(instance: Instance, goal: Term, indices: Sequence[int] = INDICES) -> Refutation | None:
    """The refutation, if a goal is defined and false on an instance of its setting."""
    with suppress(InputError, budget.OutOfBudget, *scalars.OPEN):
        return budget.within(LOOKING, lambda: verified(instance, goal, indices))
    return None


def at_hand(S: Setting, goal: Term) -> Refutation | None:
    return next(filter(None, (on(instance, goal) for instance in pool(S, goal))), None)


def sought(S: Setting, goal: Term, work: float = SEARCHING) -> Refutation | None:
    """An instance of all the hypotheses on which a goal is defined and false."""
    with suppress(InputError, budget.OutOfBudget, *scalars.OPEN):
        return budget.within(work, lambda: refute(S, tuple(S._scope.declared), goal))
    return None


def refutation(S: Setting, goal: Term, work: float = SEARCHING) -> Refutation | None:
    return at_hand(S, goal) or sought(S, goal, work)
