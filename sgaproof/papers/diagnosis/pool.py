"""Exact instances on which a step fails: a few that serve the whole setting, and then a search."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from sgaproof.errors import InputError
from sgaproof.instances.instance import Instance
from sgaproof.instances.search.ansatz import PATH
from sgaproof.instances.search.backtracking import Refutation, Search
from sgaproof.instances.search.families import BASIS
from sgaproof.instances.search.refutations import refute, verified
from sgaproof.instances.search.requirements import Requirements
from sgaproof.instances.search.telling import Bold, Settled, Telling
from sgaproof.kernel.signature import COST, INT
from sgaproof.kernel.terms import Term
from sgaproof.papers.diagnosis.extremes import spelt_out
from sgaproof.papers.diagnosis.symbols import is_a_point
from sgaproof.proof.forms import on_parameters
from sgaproof.search import budget
from sgaproof.semantics import scalars
from sgaproof.semantics.coordinates import variables_of
from sgaproof.setting import Setting
from sgaproof.theories.samples import BOWL

T = TypeVar("T")

LOOKING = 300_000  # work for one step on one instance
SEARCHING = 1_000_000  # for a step on plain numbers and vectors
BRIEFLY = 2, 150_000  # attempts and work, for a step that is only to be sifted out
LAST_RESORT = 8, 1_500_000  # attempts and work, in the plane or with no noise
INDICES = range(3)


@dataclass(frozen=True)
class Kind:
    """A way to find instances: the attempts and the work for the pool, and for one step."""

    search: type[Search]
    dimension: int
    filling: tuple[int, int]
    breaking: tuple[int, int]


PLAIN = Kind(Search, 1, (30, 4_000_000), (10, 400_000))
TELLING = Kind(Telling, 1, (12, 1_500_000), (2, 200_000))
PLANE = Kind(Telling, 2, (4, 400_000), (1, 100_000))
SETTLED = Kind(Settled, 1, (3, 1_000_000), (1, 100_000))
BOLD = Kind(Bold, 1, (3, 1_000_000), (1, 100_000))
ON_A_LINE, EVERY = (PLAIN, TELLING), (PLAIN, TELLING, SETTLED, BOLD, PLANE)


class _Entry(NamedTuple):
    instance: Instance
    families: dict[Term, Any]
    kind: Kind
    work: int  # that its last attempt took, which a like attempt is charged again


@dataclass(frozen=True)
class _Wanted:
    """The hypotheses, and further symbols that need values."""

    assumed: tuple[Term, ...]
    symbols: tuple[Term, ...]
    S: Setting = field(compare=False)


@lru_cache(maxsize=256)
def _entry(wanted: _Wanted, kind: Kind) -> _Entry | None:
    with budget.uncharged(), suppress(InputError):
        for search, effort in _searches(wanted, kind):
            if found := search.run(*effort):
                return _Entry(found.instance, _families(search), kind, budget.used() - search.began)
    return None


def _searches(wanted: _Wanted, kind: Kind) -> Iterator[tuple[Search, tuple[int, int]]]:
    """The plainest instance has live noise if it can, so that it also shows consistency."""
    bare = Requirements(wanted.S, wanted.assumed, wanted.symbols)
    dimension = 2 if BASIS in variables_of(wanted.assumed) else kind.dimension
    if kind is PLAIN:
        live = Requirements.of(wanted.S, wanted.assumed, (), wanted.symbols)
        yield (first := Search(live, dimension=dimension)), kind.filling
        if wider := first.next_dimension:
            yield Search(live, dimension=wider), LAST_RESORT
        if live.noises or live.nonzero:
            yield Search(bare, dimension=dimension), LAST_RESORT
    elif plain := _entry(wanted, PLAIN):
        along = plain.families[PATH]
        if not (along and wanted.S._drawn):  # to follow each random path takes seconds
            hints = plain.families if kind in (SETTLED, BOLD) else {PATH: along}
            yield kind.search(bare, hints=hints, dimension=dimension), kind.filling


def _families(search: Search) -> dict[Term, Any]:
    return {x: one for x, one in search.ansatz.chosen.items() if x is not search.k}


def within(work: float, job: Callable[..., T], *arguments: Any) -> T | None:
    """What a job on an instance gives, unless it is too long or cannot be computed."""
    with suppress(InputError, budget.OutOfBudget, *scalars.OPEN):
        return budget.within(work, lambda: job(*arguments))
    return None


class Pool:
    """The instances of a step's setting, and those that were found to break the step.

    They serve the branches of the setting too, wherever they meet the further hypotheses.
    """

    def __init__(self, S: Setting, goal: Term) -> None:
        self.S, self.goal = S, goal
        assumed = spelt_out(S._scope.declared, goal)
        own = {S.index, *variables_of(assumed)}
        self._wanted = _Wanted(assumed, tuple(x for x in variables_of([goal]) if x not in own), S)
        self._found: list[_Entry] = []
        self._indices = {*INDICES}

    def _standing(self, kinds: Sequence[Kind]) -> Iterator[_Entry]:
        return filter(None, (_entry(self._wanted, kind) for kind in kinds))

    def _entries(self, kinds: Sequence[Kind] = ON_A_LINE) -> Iterator[_Entry]:
        """The plainest comes first, and none is built before it is needed."""
        entries = chain(self._standing(kinds[:1]), self._found[::-1], self._standing(kinds[1:]))
        seen = set[Instance]()
        for entry in (entry for entry in entries if entry.instance not in seen):
            seen.add(entry.instance)
            yield entry

    def plainest(self) -> Iterator[Instance]:
        """The simplest instance, if there is one."""
        return (entry.instance for entry in self._standing([PLAIN]))

    @property
    def enough(self) -> Sequence[Kind]:
        """The kinds that judge a change to a bound. If the plainest breaks it, that will do."""
        return [PLAIN] if self._found[:1] == [*self._standing([PLAIN])] else ON_A_LINE

    def instances(self, S: Setting, kinds: Sequence[Kind] = ON_A_LINE) -> Iterator[Instance]:
        """Those at hand that meet the hypotheses of a branch."""
        assumed = spelt_out(S._scope.declared, self.goal)
        for entry in self._entries(kinds):
            if within(LOOKING, entry.instance._realises, assumed):
                yield _under(entry.instance, assumed)

    def is_possible(self, S: Setting) -> bool:
        """Whether a branch has an instance."""
        return any(self.instances(S)) or any(Pool(S, self.goal).plainest())

    def at_hand(self, S: Setting, goal: Term) -> Refutation | None:
        """An instance of a branch on which a goal is defined and false, with no search."""
        return self._among(self._entries(), spelt_out(S._scope.declared, goal), goal)

    def _among(
        self, entries: Iterable[_Entry], assumed: Sequence[Term], goal: Term
    ) -> Refutation | None:
        for entry in entries:
            instance = _under(entry.instance, assumed)
            if found := within(LOOKING, verified, instance, goal, sorted(self._indices)):
                self._found = self._found or [entry]
                return found
        return None

    def refutation(self, S: Setting, goal: Term, briefly: bool = False) -> Refutation | None:
        """The same, with a search: first near what has broken the step."""
        assumed = spelt_out(S._scope.declared, goal)
        kinds = self.enough if briefly and goal is not self.goal else ON_A_LINE
        if found := self._among(self._entries(kinds), assumed, goal):
            return found
        if not any(isinstance(x.sort, tuple) for x in variables_of([*assumed, goal])):
            return within(SEARCHING, refute, S, assumed, goal)  # in any dimension
        for entry in self._starts(briefly):  # the rarer kinds are too dear to be at hand
            if entry.kind not in ON_A_LINE and (found := self._among([entry], assumed, goal)):
                return found
            if found := self._near(entry, Requirements(S, assumed, (goal,)), briefly):
                return found
        return None

    def _starts(self, briefly: bool) -> Iterator[_Entry]:
        for first in self._found[-1:] or self._standing([PLAIN]):
            yield first
            yield from self._standing([] if briefly else [x for x in EVERY if x is not first.kind])

    def plain_refutation(self, S: Setting, at_rest: bool = False) -> Refutation | None:
        """One whose costs are bowls, which have almost any quality, if the paper allows that.

        If it is `at_rest`, each point and each draw is 0, where any method stays.
        """
        needs = Requirements(S, spelt_out(S._scope.declared, self.goal), (self.goal,))
        for plain in self._standing([PLAIN]):
            among = partial(_plain_among, plain, at_rest)
            fit = (
                e
                for e in self._entries()
                if all([f] == among(x, [f]) for x, f in e.families.items())
            )
            found = self._among(fit, needs.assumed, self.goal)
            return found or self._near(plain, needs, briefly=at_rest, among=among)
        return None

    def _near(
        self,
        entry: _Entry,
        needs: Requirements,
        briefly: bool,
        among: Callable[[Term, list[Any]], list[Any]] = lambda symbol, families: families,
    ) -> Refutation | None:
        """Solve for other numbers in the families of an instance, and then try other families."""
        [goal], kind, dimension = needs.subject, entry.kind, entry.instance.tree.dimension
        attempts, work = BRIEFLY if briefly else kind.breaking

        def search() -> Refutation | None:
            near = kind.search(needs, goal, hints=entry.families, dimension=dimension)
            near.options = {x: among(x, some) or some[:1] for x, some in near.options.items()}
            near.thorough, near.allowance = on_parameters(goal), work
            found = near.run(attempts, 2 * budget.left())
            if found := found and verified(found.instance, goal, [found.finding.index or 0]):
                self._found.append(_Entry(found.instance, _families(near), kind, entry.work))
                self._indices.add(found.finding.index or 0)
            return found

        return within(2 * work + entry.work, search)


def _plain_among(plainest: _Entry, at_rest: bool, x: Term, families: list[Any]) -> list[Any]:
    if at_rest and is_a_point(x):
        return [0]
    if x.sort not in (COST, (INT, COST)):
        return families
    return [one for one in families if one == plainest.families.get(x) or _is_a_bowl(str(one))]


def _is_a_bowl(family: str) -> bool:
    return BOWL in family and not family.startswith("-")


def _under(instance: Instance, assumed: Sequence[Term]) -> Instance:
    """An instance with other hypotheses to meet. What is known of each hypothesis is shared."""
    other = copy(instance)
    other.assumed = tuple(assumed)
    return other
