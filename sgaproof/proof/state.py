"""What a setting and a result hold. `Context` and `Result` add the steps.

The modules that read, check and print need no more than this.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, cast
from weakref import WeakValueDictionary

from sgaproof import language
from sgaproof.errors import InputError
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import COMPARISONS, INT, SCALARS
from sgaproof.kernel.terms import Like, Term, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.conventions import Convention
from sgaproof.proof.engine import prover
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.logic import ancestors, tidy_indices
from sgaproof.proof.engine.scope import Owner, Scope, copied

Step = TypeVar("Step", covariant=True)
# While this is set, published results can be built on in place, as the lectures' sections do.
AUTHORING: ContextVar[bool] = ContextVar("authoring", default=False)
Text = Like | str  # a term, or text that reads as one
NOTATION = {"eps": r"\varepsilon", "lam": r"\lambda"}  # unless a setting has its own
TWO_SIDED = COMPARISONS | {"limsup_le", "tends_to"}
_recorded: WeakValueDictionary[Theorem, Record] = WeakValueDictionary()


@dataclass(eq=False)
class Book(Generic[Step]):
    """What a setting and its branches have recorded, in order."""

    steps: list[Step] = field(default_factory=list)
    labelled: dict[str, Step] = field(default_factory=dict)
    examples: list[Any] = field(default_factory=list)
    citations: dict[Term, str] = field(default_factory=dict)  # hypotheses that a source numbers
    # Each hypothesis that is an update, with its sequence and the next value.
    updates: dict[Term, tuple[Term, Term]] = field(default_factory=dict)
    stated: dict[object, list[Term]] = field(default_factory=dict)  # see reading/recognition.py

    def rival_updates(self) -> list[Term]:
        """The updates of each sequence that follows another in some other branch."""
        counts = Counter(x for x, _ in self.updates.values())
        return [update for update, (x, _) in self.updates.items() if counts[x] > 1]

    def copy(self, hypotheses: Collection[Term]) -> Book[Step]:
        """A book of its own for the branch that has these hypotheses."""
        updates = {h: update for h, update in self.updates.items() if h in hypotheses}
        own = [*self.steps], {**self.labelled}, [*self.examples]
        return Book(*own, self.citations, updates, {k: [*xs] for k, xs in self.stated.items()})


class Assumed(Protocol):
    """What the lower layers need of an `Assumption`."""

    subject: Term | None
    formulas: Sequence[Term]
    words: Sequence[str | Term]
    _role: ClassVar[str]
    _differentiable: ClassVar[bool]
    _may_be_infinite: ClassVar[bool]

    def _convention(
        self, result: Record, hypotheses: Sequence[Term], alone: bool
    ) -> Convention | None: ...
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
        self._book: Book[Record] = Book()  # shared by all the branches
        self._names: dict[str, Term] = {index: self.index, "past": self.past}
        self._notation = {"past": r"\mathcal{F}_{#1}", **notation}
        self._definitions: Mapping[Term, tuple[Term, Record]] = {}  # of the symbols from `let`
        self._witnesses: dict[Term, tuple[Theorem, Term]] = {}  # by the hypothesis of `obtain`
        self._states: list[Term] = []  # the symbols from `process`
        self._drawn: set[Term] = set()
        self._chained: dict[Term, Term] = {}  # a chain or a sample, with the last that a step has
        self._after_loop: dict[Term, set[Term]] = {}  # the draws that come after each loop
        self._declaring = False
        # Each family, with its member at the member index: f(i), or k -> y(k, i).
        self._families: dict[Term, Term] = {}
        self._over: Term | None = None  # while it is a member index, new symbols are families
        self._pairs_with: Term | None = None  # a second one, as for a matrix W(i, l)
        self._loop: Term | None = None  # likewise, the index of an inner loop
        self._assumptions: Sequence[Assumed] = []
        self._model: set[Term] = set()  # the hypotheses that declarations made
        self._defaults: dict[Term, Term] = {}  # for `evaluate`
        self._halves: Sequence[Term] = ()  # P, Q, I_M and h, if vectors stand for complex ones

    @property
    def step(self) -> Term | None:
        """The step-size, at the present index if it varies; None until a formula names it."""
        step = self._names.get(self._step)
        return step(self.index) if step is not None and isinstance(step.sort, tuple) else step

    @property
    def _updates(self) -> dict[Term, Term]:
        """The next value of each sequence that has an update in this branch."""
        return dict(update for h, update in self._book.updates.items() if h in self._scope.declared)

    def branch(self) -> Self:
        """Copy the setting, so that the copy can gain names and hypotheses of its own.

        A result keeps the hypotheses of its branch. To use it elsewhere, they must be provable
        there, or `close` must turn them into conditions.

        >>> S = sga.Setting("a > 0")
        >>> S, S.branch().assume("a < 1").setting
        (Setting('a > 0'), Setting('a > 0', 'a < 1'))
        """
        twin = copied(self)
        twin._scope = self._scope.branch()
        twin._scope.owner = twin
        return twin

    def _along(self, t: Term) -> Self:
        """This setting with the index of an inner loop as its index, for a step along that loop."""
        twin = self._within(self._scope.branch())
        twin.index = twin.now = twin._scope.index = t
        twin.past, twin._scope.owner = self._scope.loops[t].field, twin
        return twin

    def _within(self, scope: Scope) -> Self:
        """These names, under the hypotheses of a scope that the engine has branched off."""
        twin = copy(self)
        twin._scope = scope
        return twin


class Record(ABC):
    """The facts about a result. `Result` adds its printing, and the steps that go on from it."""

    statement: Term
    """The formula."""
    label: str
    """The name under which it is reported, or ""."""
    title: str = ""
    """A line that says what it is."""
    printed: Term | None = None
    """Its form in the source, once `compare` has found that to agree."""
    erratum: Any = None
    """The fault in the source that it corrects, or the remark on it; else None."""
    own: bool = False
    """Whether it is an addition, which the source does not state."""
    fixed: Mapping[str, object] = {}
    """The values that it is stated for, of names that it no longer has, such as h = 1."""
    _published = False  # then it cannot be changed, nor can its setting
    _vouched = False  # the tests hold it to an instance, which spares its readers the search
    _place = "", 0  # the file and line of the step

    def __init__(
        self,
        setting: State,
        statement: Term,
        theorem: Theorem | None,
        reason: str,
        label: str = "",
        kind: str = "proved",
        value: Term | None = None,
        domain: tuple[Term, ...] = (),
        keep: tuple[Term, ...] = (),
    ) -> None:
        self.statement, self.label = statement, label
        self._setting, self._theorem, self._reason, self._kind = setting, theorem, reason, kind
        self._value = value  # of a derived constant
        self._domain = domain  # further conditions, under which the value applies
        self._keep = keep  # what the next steps of a chain do not multiply out
        self._context = tuple(setting._scope.declared)  # the hypotheses in force, used or not
        self._abbreviations = dict(setting._scope.abbreviations)
        self._halves = setting._halves  # complex vectors that come later do not double its sizes
        self._instances: dict[object, object] = {}  # by what the search had to work with
        self._doubts: dict[object, str] = {}
        if theorem is not None:
            _recorded[theorem] = self

    def __setattr__(self, name: str, value: object) -> None:
        if self._published and not AUTHORING.get():
            raise AttributeError(f"a published result cannot be changed; {name} stays as it is")
        super().__setattr__(name, value)

    @property
    @abstractmethod
    def doubt(self) -> str: ...

    @property
    @abstractmethod
    def assumptions(self) -> Sequence[Assumed]: ...

    @abstractmethod
    def text(self, term: Term | None = None) -> str: ...

    @property
    def status(self) -> str:
        """The verdict, which is "proved" only if the kernel's theorem is behind the statement.

        It is "unknown" if no instance is known to meet the hypotheses, and "assumed" if a step was
        admitted. A result may also be an "assumption", a "definition" or "cited". It is an
        "erratum" if the source is wrong here and the statement is the corrected one, and a "remark"
        if the source is right as meant, but worth a note.

        >>> S = sga.Setting()
        >>> S.prove("a >= 0", S.admit("a >= 1")).status
        'assumed'
        """
        status = "unknown" if self.doubt else self._status_of_proof
        noted = self.erratum and status in ("proved", "cited", "definition")
        return str(self.erratum.status) if noted else status

    @property
    def _status_of_proof(self) -> str:
        """The status, without asking whether the hypotheses can be met."""
        if self.admitted:
            return "assumed"
        if self._kind in ("assumption", "definition"):
            return self._kind
        if not isinstance(self._theorem, Theorem):
            return "unknown"
        if self._kind == "derived":  # the statement only names a constant that the theorem yields
            name, value = self.statement.args if self.statement.op == "eq" else (None, None)
            named = name is not None and name.op == "var" and value is self._value
            return "proved" if named and name not in self.term.variables else "unknown"
        return self._kind if self._theorem.statement is self.statement else "unknown"

    @property
    def proof(self) -> Theorem:
        """The kernel's theorem."""
        if self._theorem is None:
            raise InputError(f"{self!r} only names a term, and is not a fact to use")
        return self._theorem

    @property
    def hypotheses(self) -> list[Term]:
        """The hypotheses that the proof rests on, in the order in which they were declared."""
        used = self._theorem.hypotheses if self._theorem else frozenset()
        return [h for h in self._context if h in used] + self.admitted

    @property
    def admitted(self) -> list[Term]:
        """The steps behind this one that were left without proof."""
        used = self._theorem.hypotheses if self._theorem else frozenset()
        return sorted(used.difference(self._context), key=by_order)

    @property
    def cites(self) -> list[str]:
        """The outside theorems that it rests on, directly or not."""
        return sorted(self._theorem.cites) if self._theorem else []

    @cached_property
    def _premises(self) -> list[Self]:
        """The results that this one is drawn from directly."""
        behind = ancestors(self._theorem, _recorded.__contains__) if self._theorem else []
        found = sorted((t for t in behind if t in _recorded), key=lambda t: t.serial)
        return [cast("Self", _recorded[theorem]) for theorem in found]

    @cached_property
    def _searcher(self) -> State:
        """The setting that seeks its instance. A general lemma's is lent by whoever uses it."""
        return self._setting

    def _ancestors(self, seen: set[Self]) -> Iterator[Self]:
        """The premises, each after its own, as far back as the labelled ones."""
        for premise in self._premises:
            vars(premise).setdefault("_searcher", self._searcher)
            if premise not in seen:
                seen.add(premise)
                if not premise.label:
                    yield from premise._ancestors(seen)
                yield premise

    @property
    def derivation(self) -> list[Self]:
        """All the unlabelled steps that lead here, those in general lemmas too, and this one."""
        steps = (r for r in self._ancestors(set()) if not r.label and r._kind != "assumption")
        return [*steps, self]

    @property
    def steps(self) -> list[Self]:
        """The lines of the proof, from labelled results to this one, one to a source line."""
        own = (step for step in self.derivation if step._setting._book is self._setting._book)
        return list({step._place: step for step in own}.values())

    @property
    def rests_on(self) -> list[Self]:
        """The labelled results that its steps use."""
        return [result for result in self._ancestors(set()) if result.label]

    @property
    def lhs(self) -> Term:
        """The lesser side of a bound, or the left side of an equation."""
        return self._sides()[0]

    @property
    def rhs(self) -> Term:
        """The greater side of a bound, or the right side of an equation."""
        return self._sides()[1]

    def _sides(self) -> tuple[Term, ...]:
        if self.statement.op not in TWO_SIDED:
            raise InputError(f"{self.text(self.statement)} has no left and right side")
        return self.statement.args

    @property
    def term(self) -> Term:
        """The derived constant, the right side of a bound, or else the whole statement."""
        if self._value is not None:
            return self._value
        return self.rhs if self.statement.op in TWO_SIDED else self.statement

    @property
    def expr(self) -> Any:
        """`term` in SymPy, in plain symbols. An equation between vectors is given whole.

        Vectors and operators are matrices whose size is the symbol M, or 2M in a complex setting.

        >>> equation = sga.result("D-stack").expr.subs("M", 1).as_explicit()
        >>> equation.lhs.T, equation.doit()
        (Matrix([[x[0, 0] + I*y[0, 0], x[0, 0] - I*y[0, 0]]]), True)
        """
        whole = self._value is None and self.term.sort not in SCALARS
        term, S = self.statement if whole else self.term, self._setting
        return language.to_sympy(term, self._abbreviations, S._notation, self._halves)
