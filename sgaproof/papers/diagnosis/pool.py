"""Exact instances on which a step fails: a few that serve the whole setting, and then a search."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from sgaproof.errors import InputError
from sgaproof.instances.instance import Instance
from sgaproof.instances.search.backtracking import Refutation, Search
from sgaproof.instances.search.refutations import refute, verified
from sgaproof.instances.search.requirements import Requirements
from sgaproof.instances.search.telling import Telling
from sgaproof.kernel.terms import Term
from sgaproof.papers.diagnosis.extremes import spelt_out
from sgaproof.proof.forms import on_parameters
from sgaproof.search import budget
from sgaproof.semantics import scalars
from sgaproof.semantics.coordinates import variables_of
from sgaproof.setting import Setting

T = TypeVar("T")

LOOKING = 300_000  # work for one step on one instance
SEARCHING = 1_000_000  # for one step, near one instance
INDICES = range(3)


@dataclass(frozen=True)
class Kind:
    """A way to find instances: the attempts and work for the pool, and the attempts for a step."""

    search: type[Search]
    dimension: int
    filling: tuple[int, int]
    attempts: int


PLAIN = Kind(Search, 1, (30, 7_000_000), 10)
TELLING = Kind(Telling, 1, (12, 2_500_000), 2)
PLANE = Kind(Telling, 2, (4, 600_000), 1)
ON_A_LINE, EVERY = (PLAIN, TELLING), (PLAIN, TELLING, PLANE)


class _Entry(NamedTuple):
    instance: Instance
    families: Mapping[Term, Any]
    kind: Kind
    work: int  # that its last attempt took, which a like attempt is charged again


@dataclass(frozen=True)
class _Wanted:
    """The hypotheses, and further symbols that need values."""

    assumed: tuple[Term, ...]
    symbols: tuple[Term, ...]
    S: Setting = field(compare=False)


def _entries(S: Setting, goal: Term, kinds: Sequence[Kind]) -> Iterator[_Entry]:
    assumed = spelt_out(S._scope.declared, goal)
    own = {S.index, *variables_of(assumed)}
    wanted = _Wanted(assumed, tuple(x for x in variables_of([goal]) if x not in own), S)
    if _entry(wanted, PLAIN):
        yield from filter(None, (_entry(wanted, kind) for kind in kinds))


@lru_cache(maxsize=256)
def _entry(wanted: _Wanted, kind: Kind) -> _Entry | None:
    with budget.uncharged(), suppress(InputError):
        needs = Requirements(wanted.S, wanted.assumed, wanted.symbols)
        search = kind.search(needs, dimension=kind.dimension)
        if found := search.run(*kind.filling):
            chosen = search.ansatz.chosen.items()
            families = {x: one for x, one in chosen if x is not search.k}
            return _Entry(found.instance, families, kind, budget.used() - search.began)
    return None


def pool(S: Setting, goal: Term, kinds: Sequence[Kind] = ON_A_LINE) -> Iterator[Instance]:
    """Instances of a setting, with a value for each symbol of a goal."""
    return (entry.instance for entry in _entries(S, goal, kinds))


def _within(work: float, job: Callable[..., T], *arguments: Any) -> T | None:
    with suppress(InputError, budget.OutOfBudget, *scalars.OPEN):
        return budget.within(work, lambda: job(*arguments))
    return None


def at_hand(S: Setting, goal: Term, kinds: Sequence[Kind] = ON_A_LINE) -> Refutation | None:
    """An instance of the pool on which a goal is defined and false."""
    looks = (_within(LOOKING, verified, one, goal, INDICES) for one in pool(S, goal, kinds))
    return next(filter(None, looks), None)


def refutation(S: Setting, goal: Term, briefly: bool = False) -> Refutation | None:
    """An instance of all the hypotheses on which a goal is defined and false."""
    assumed, kinds = spelt_out(S._scope.declared, goal), ON_A_LINE if briefly else EVERY
    if found := at_hand(S, goal, kinds):
        return found
    if not any(isinstance(x.sort, tuple) for x in variables_of([*assumed, goal])):
        return _within(SEARCHING, refute, S, assumed, goal)  # in any dimension
    for entry in _entries(S, goal, kinds[:1] if briefly else kinds):
        attempts, work = (2, SEARCHING / 3) if briefly else (entry.kind.attempts, SEARCHING)
        if found := _within(work + entry.work, _near, S, entry, goal, attempts):
            return found
    return None


def _near(S: Setting, entry: _Entry, goal: Term, attempts: int) -> Refutation | None:
    """Solve for other numbers in the families of an instance, and then try other families."""
    needs = Requirements(S, entry.instance.assumed, (goal,))
    search = entry.kind.search(needs, goal, hints=entry.families, dimension=entry.kind.dimension)
    search.thorough = on_parameters(goal)
    found = search.run(attempts, 2 * budget.left())
    return found and verified(found.instance, goal, [found.finding.index or 0])


def again(S: Setting, goal: Term, earlier: Refutation, *bounds: Term) -> Refutation | None:
    """A refutation under more hypotheses than an `earlier` one had, which may still serve.

    A parameter that is one side of some `bounds` is moved to the other side.
    """
    like, index = earlier.instance, earlier.finding.index or 0
    sides = (pair for bound in bounds for pair in (bound.args, bound.args[::-1]))
    moved = {x.name: str(value) for x, value in sides if x.op == "var" and x.name in like.values}

    def anew() -> Refutation | None:
        assumed = spelt_out(S._scope.declared, goal)
        instance = Instance(
            like.setting, like.values | moved, like.steps, assumed, like.tree.dimension
        )
        return verified(instance, goal, sorted({*INDICES, index}))

    found = None if bounds else at_hand(S, goal)  # of the instances, these are the plainest
    return found or _within(PLAIN.filling[1], anew) or refutation(S, goal)
