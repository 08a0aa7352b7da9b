"""What is known of one step: its statement, its status, and all that it rests on."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self, cast
from weakref import WeakValueDictionary

from sgaproof import language
from sgaproof.errors import InputError
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import COMPARISONS
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.books import AUTHORING
from sgaproof.proof.state import State

TWO_SIDED = COMPARISONS | {"limsup_le", "tends_to"}
_recorded: WeakValueDictionary[Theorem, Record] = WeakValueDictionary()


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
        if theorem is not None:
            _recorded[theorem] = self

    def __setattr__(self, name: str, value: object) -> None:
        if self._published and not AUTHORING.get():
            raise AttributeError(f"a published result cannot be changed; {name} stays as it is")
        super().__setattr__(name, value)

    @property
    @abstractmethod
    def doubt(self) -> str: ...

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
        found, seen, waiting = [], set(), list(self._theorem.inputs) if self._theorem else []
        while waiting:
            item = waiting.pop()
            if isinstance(item, Theorem) and item not in seen:
                seen.add(item)
                if item in _recorded:
                    found.append(item)
                else:
                    waiting += item.inputs
        return [cast("Self", _recorded[t]) for t in sorted(found, key=lambda t: t.serial)]

    def _ancestors(self, seen: set[Self]) -> Iterator[Self]:
        """The premises, each after its own, as far back as the labelled ones."""
        for premise in self._premises:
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
        """`term` in SymPy, in plain symbols."""
        return language.to_sympy(self.term)
