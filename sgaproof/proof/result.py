"""A step of a proof, or its conclusion, as the user sees it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, cast
from weakref import WeakValueDictionary

from sgaproof import language
from sgaproof.errors import InputError
from sgaproof.instances import vacuity
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import COMPARISONS
from sgaproof.kernel.terms import Like, Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import statements
from sgaproof.proof.books import AUTHORING, holding
from sgaproof.proof.chains import Chain
from sgaproof.proof.engine.budget import seconds_for_instance
from sgaproof.proof.errors import plain_errors
from sgaproof.search.budget import OutOfBudget, enforce

if TYPE_CHECKING:
    from sgaproof.instances.instance import Instance
    from sgaproof.proof.assumptions import Assumption
    from sgaproof.proof.context import Context, Using
    from sgaproof.setting import Setting

_recorded: WeakValueDictionary[Theorem, Result] = WeakValueDictionary()


class _Means(NamedTuple):
    """What the search for an instance has to work with. With more, it is worth another try."""

    examples: int
    seconds: float


@plain_errors
@dataclass(eq=False, repr=False)
class Result(Chain):
    """A statement, with the kernel's theorem behind it unless it is a mere definition.

    `status` is "proved"; "unknown" if no instance is known to meet its hypotheses, and then `doubt`
    says why; "assumed" if it rests on a step that was admitted without proof; "assumption",
    "definition" or "cited"; "erratum" if the source is wrong here, and the statement is the
    corrected one; or "remark" if the source is right as meant, but worth a note. `expr` is the
    derived constant or the right side of the bound, in SymPy; `evaluate` puts numbers in it;
    `latex` typesets the statement.
    """

    _setting: Context
    statement: Term
    theorem: Theorem | None
    reason: str
    label: str = ""
    title: str = ""
    kind: str = "proved"
    value: Term | None = None  # of a derived constant
    domain: tuple[Term, ...] = ()  # further conditions, under which the value applies
    keep: tuple[Term, ...] = ()  # what the next steps of a chain leave unexpanded
    printed: Term | None = None  # the form in the source, once it is found to agree
    erratum: Any = None  # the fault in the source that this corrects
    own: bool = False  # an addition to the lectures, which do not state it
    place: tuple[str, int] = ("", 0)
    context: tuple[Term, ...] = field(init=False)  # the hypotheses in force, used or not
    abbreviations: Mapping[Term, str] = field(init=False)
    _doubts: dict[_Means, str] = field(default_factory=dict, init=False)
    _instances: dict[_Means, Instance | None] = field(default_factory=dict, init=False)
    published: bool = field(default=False, init=False)  # as the lectures' results are

    def __post_init__(self) -> None:
        self.context = tuple(self.setting._scope.declared)
        self.abbreviations = dict(self.setting._scope.abbreviations)
        if self.theorem is not None:
            _recorded[self.theorem] = self

    def __setattr__(self, name: str, value: object) -> None:
        if self.published and not AUTHORING.get():
            raise AttributeError(f"a published result cannot be changed; {name} stays as it is")
        super().__setattr__(name, value)

    @property
    def setting(self) -> Setting:
        """Its branch. Of a published result, each call gives a new copy to work in."""
        if not self.published or AUTHORING.get():
            return cast("Setting", self._setting)
        copy = self._setting.branch()
        copy._book = copy._book.copy()
        return cast("Setting", copy)

    @property
    def hypotheses(self) -> list[Term]:
        """Those that the proof rests on, in the order in which they were declared."""
        used = self.theorem.hypotheses if self.theorem else frozenset()
        return [h for h in self.context if h in used] + self.admitted

    @property
    def assumptions(self) -> list[Assumption]:
        """The classes of functions and kinds of draws that gave some of its `hypotheses`."""
        used = set(self.hypotheses).intersection(self.context)
        return [a for a in self._setting._assumptions if not used.isdisjoint(a.formulas)]

    @property
    def admitted(self) -> list[Term]:
        """The steps behind this one that were left without proof."""
        used = self.theorem.hypotheses if self.theorem else frozenset()
        return sorted(used.difference(self.context), key=by_order)

    @property
    def status(self) -> str:
        """The verdict: "proved" only if the kernel's theorem is behind the statement."""
        own = "unknown" if self.doubt else self._standing
        noted = self.erratum and own in ("proved", "cited", "definition")
        return str(self.erratum.status) if noted else own

    @property
    def doubt(self) -> str:
        """Why a theorem of the kernel does not pass as proved; empty if it does."""
        # The tests hold each published result to an instance, which spares its readers the search.
        if self.published or AUTHORING.get() or self._standing != "proved":
            return ""
        if (means := self._means) not in self._doubts:
            try:
                self._doubts[means] = enforce(means.seconds, partial(vacuity.doubt, self))
            except OutOfBudget as reason:
                self._instances.setdefault(means, None)
                self._doubts[means] = (
                    f"no instance of the hypotheses was found before {reason}; "
                    "give one with S.example(...), or raise S.seconds"
                )
        return self._doubts[means]

    @property
    def _means(self) -> _Means:
        S = self._setting
        return _Means(len(S._book.examples), seconds_for_instance(S.seconds))

    @property
    def _standing(self) -> str:
        if self.admitted:
            return "assumed"
        if self.kind in ("assumption", "definition"):
            return self.kind
        if not isinstance(self.theorem, Theorem):
            return "unknown"
        if self.kind == "derived":  # the statement only names a constant that the theorem yields
            name, value = self.statement.args if self.statement.op == "eq" else (None, None)
            named = name is not None and name.op == "var" and value is self.value
            return "proved" if named and name not in self.term.variables else "unknown"
        return self.kind if self.theorem.statement is self.statement else "unknown"

    @property
    def cites(self) -> list[str]:
        """The outside theorems that this rests on, directly or not."""
        return sorted(self.theorem.cites) if self.theorem else []

    @property
    def instance(self) -> Instance | None:
        """An example that meets the hypotheses, so that the result is not vacuous; or None."""
        from sgaproof.instances.search.results import instance_of

        if (means := self._means) not in self._instances:
            with holding(AUTHORING, self.published), suppress(OutOfBudget):
                self._instances[means] = enforce(means.seconds, partial(instance_of, self))
        return self._instances.setdefault(means, None)

    @cached_property
    def premises(self) -> list[Result]:
        """The results that this one is drawn from directly."""
        found, seen, waiting = [], set(), list(self.theorem.inputs) if self.theorem else []
        while waiting:
            item = waiting.pop()
            if isinstance(item, Theorem) and item not in seen:
                seen.add(item)
                if item in _recorded:
                    found.append(item)
                else:
                    waiting += item.inputs
        return [_recorded[theorem] for theorem in sorted(found, key=lambda t: t.serial)]

    def _behind(self, seen: set[Result]) -> Iterator[Result]:
        for premise in self.premises:
            if premise not in seen:
                seen.add(premise)
                if not premise.label:
                    yield from premise._behind(seen)
                yield premise

    @property
    def derivation(self) -> list[Result]:
        """All the unlabelled steps that lead here, those in general lemmas too, and this one."""
        return [r for r in self._behind(set()) if not r.label and r.kind != "assumption"] + [self]

    @property
    def steps(self) -> list[Result]:
        """The lines of the proof, from labelled results to this one, one to a source line."""
        own = (step for step in self.derivation if step._setting._book is self._setting._book)
        return list({step.place: step for step in own}.values())

    @property
    def rests_on(self) -> list[Result]:
        """The labelled results that its steps use."""
        return [result for result in self._behind(set()) if result.label]

    @property
    def lhs(self) -> Term:
        """The lesser side of a bound, or the left side of an equation."""
        return self._sides()[0]

    @property
    def rhs(self) -> Term:
        """The greater side of a bound, or the right side of an equation."""
        return self._sides()[1]

    def _sides(self) -> tuple[Term, ...]:
        if self.statement.op not in COMPARISONS | {"limsup_le", "tends_to"}:
            raise InputError(f"{self.text(self.statement)} has no left and right side")
        return self.statement.args

    @property
    def term(self) -> Term:
        """The derived constant, the right side of a bound, or else the whole statement."""
        if self.value is not None:
            return self.value
        sided = self.statement.op in COMPARISONS | {"limsup_le", "tends_to"}
        return self.rhs if sided else self.statement

    @property
    def expr(self) -> Any:
        """`term` in SymPy, in plain symbols."""
        return language.to_sympy(self.term)

    def evaluate(self, **values: object) -> Any:
        """`expr` at exact numbers, such as mu="1e-12", as an mpmath number.

        Values outside the hypotheses are refused, with the hypothesis that fails.
        """
        from sgaproof.proof.evaluation import evaluate

        return evaluate(self, values)

    def text(self, term: Term | None = None) -> str:
        """The statement with its conditions, or another term in the same names."""
        return statements.text(self, term)

    def latex(self, term: Term | None = None) -> str:
        """The same as a formula in the setting's notation."""
        return statements.latex(self, term)

    def __repr__(self) -> str:
        return statements.display(self)

    def _repr_latex_(self) -> str:
        return statements.display_latex(self)

    def __call__(self, *values: Like | str, using: Using = (), label: str = "") -> Result:
        """A fact for all arguments, at these arguments."""
        return self.setting.instance(self, *values, using=using, label=label)

    def at(self, index: Like | str, label: str = "") -> Result:
        """The same fact at another value of the index."""
        return self.setting.use(self, {self.setting.index: index}, label=label)

    def named(self, label: str) -> Result:
        """The same fact under a label."""
        return self.setting._record(self.proof, "restated", label, keep=self.keep, value=self.value)

    @property
    def proof(self) -> Theorem:
        """The kernel's theorem."""
        if self.theorem is None:
            raise InputError(f"{self!r} only names a term, and is not a fact to use")
        return self.theorem
