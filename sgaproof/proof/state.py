"""What a setting holds. The classes above this one add the steps that change it."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Protocol, Self

from sgaproof.kernel.signature import INT
from sgaproof.kernel.terms import Like, Term, variable
from sgaproof.proof.books import Book
from sgaproof.proof.engine import prover
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.logic import tidy_indices
from sgaproof.proof.engine.scope import Owner, Scope

Text = Like | str  # a term, or text that reads as one
NOTATION = {"eps": r"\varepsilon", "lam": r"\lambda"}  # unless a setting has its own


class Stated(Protocol):
    @property
    def statement(self) -> Term: ...


class Assumed(Protocol):
    """What the lower layers need of an `Assumption`."""

    @property
    def formulas(self) -> Sequence[Term]: ...
    def _least_point(self, cost: Term) -> Term | None: ...


class State(Owner):
    """The names and the hypotheses of one branch of a proof."""

    index: Term
    """The integer that counts the updates, from 0 on."""
    now: Term
    """The index of the present state: `index` less the lag."""
    past: Term
    """The sigma-field of all that came before this update."""
    seconds: float
    """How long a step may take. Set it to allow later steps more."""

    def __init__(
        self, index: str, lag: int, step: str, notation: Mapping[str, str], seconds: float
    ) -> None:
        self.index, self.seconds, self._step = variable(index, INT), seconds, step
        self.now = self.index - lag if lag else self.index
        self.past = tidy_indices(FILTRATION(self.now))
        self._scope = Scope(self.index, self, prover.establish)
        self._scope.declare(self.index >= 0)
        self._book: Book[Stated] = Book()  # shared by all the branches
        self._names: dict[str, Term] = {index: self.index, "past": self.past}
        self._notation = {"past": r"\mathcal{F}_{#1}", **notation}
        self._definitions: Mapping[Term, tuple[Term, Stated]] = {}  # of the symbols from `let`
        self._states: list[Term] = []  # the symbols from `process`
        self._drawn: set[Term] = set()
        self._assumptions: Sequence[Assumed] = []
        self._model: set[Term] = set()  # the hypotheses that declarations made
        self._defaults: dict[Term, Term] = {}  # for `evaluate`

    @property
    def step(self) -> Term | None:
        """The step-size, at the present index if it varies; None until a formula names it."""
        step = self._names.get(self._step)
        return step(self.index) if step is not None and isinstance(step.sort, tuple) else step

    @property
    def _updates(self) -> dict[Term, Term]:
        """The next value of each sequence that has an update in this branch."""
        return {
            x: value for h, (x, value) in self._book.updates.items() if h in self._scope.declared
        }

    def branch(self) -> Self:
        """Copy the setting, so that the copy can gain names and hypotheses of its own.

        A result keeps the hypotheses of its branch. To use it elsewhere, they must be provable
        there, or `close` must turn them into conditions.

        >>> S = sga.Setting("a > 0")
        >>> T = S.branch()
        >>> small = T.assume("a < 1")
        >>> S, T
        (Setting('a > 0'), Setting('a > 0', 'a < 1'))
        """
        twin = self._within(self._scope.branch())
        twin._scope.owner = twin
        for name, value in vars(self).items():
            if isinstance(value, list | dict | set):
                setattr(twin, name, copy(value))
        return twin

    def _within(self, scope: Scope) -> Self:
        """These names, under the hypotheses of a scope that the engine has branched off."""
        twin = copy(self)
        twin._scope = scope
        return twin
