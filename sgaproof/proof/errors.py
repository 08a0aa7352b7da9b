"""What a user is told when a step fails, and the trace of what the step has tried.

A note in the trace holds terms and is printed only on demand. The notes of a goal are thrown away
as soon as it is proved, so a step that succeeds pays for little more than appending to a list.
"""

from __future__ import annotations

import linecache
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cached_property, partial
from typing import NamedTuple, Protocol, TypeVar

from sgaproof.kernel.signature import Sort
from sgaproof.kernel.syntax import TRUE
from sgaproof.kernel.terms import Term, substitute
from sgaproof.language import to_text
from sgaproof.search import budget
from sgaproof.search.budget import OutOfBudget
from sgaproof.search.domains import Need

HYPOTHESIS = "a hypothesis of a premise"
SECONDS_FOR_A_REMEDY = 5
NO_CONDITION = "a hypothesis or a result in `using` may give it; the conclusion may still hold"
NO_COUNTEREXAMPLE = (
    "no counterexample was found either; a hypothesis or a result in `using` may be missing, or "
    "the step may be too large"
)


class Trace:
    """The notes of one of a user's steps."""

    def __init__(self) -> None:
        self.notes: list[tuple[int, str, tuple[Term, ...]]] = []  # the depth, words and terms
        self.depth = 0  # how many goals the present one lies beneath

    def lines(self, text: Callable[[Term], str]) -> list[str]:
        """Each note once, indented beneath its goal, with its terms printed by `text`."""
        notes = dict.fromkeys(self.notes)
        return ["  " * depth + words.format(*map(text, terms)) for depth, words, terms in notes]


TRACE: ContextVar[Trace | None] = ContextVar("trace", default=None)


def current_trace() -> Trace:
    """The trace of the user's step in progress. Outside one, notes go to a trace that is lost."""
    return TRACE.get() or Trace()


def note(words: str, *terms: Term) -> None:
    """Add a line to the trace. Each pair of braces in the words stands for one of the terms."""
    if trace := TRACE.get():
        trace.notes.append((trace.depth, words, terms))


Held = TypeVar("Held")


@contextmanager
def holding(variable: ContextVar[Held], value: Held) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


class Example(Protocol):
    """What an error needs of an instance."""

    @property
    def _written(self) -> Mapping[str, str]: ...


class Finding(Protocol):
    """How a claim fails on an instance."""

    @property
    def index(self) -> int | None: ...
    @property
    def _index_name(self) -> str: ...
    @property
    def left(self) -> object: ...
    @property
    def sides(self) -> str: ...
    @property
    def reason(self) -> str: ...


class Refutation(Protocol):
    """An instance that meets every hypothesis, and the way in which a claim fails on it."""

    @property
    def instance(self) -> Example: ...
    @property
    def finding(self) -> Finding: ...
    @property
    def values(self) -> dict[Term, object]: ...


class Hypotheses(Protocol):
    """What an error needs of the scope in which a goal was not proved."""

    index: Term

    def text(self, term: Term) -> str: ...
    def refute(self, formula: Term) -> Refutation | None: ...
    def unused(self, sort: Sort, random: bool, *terms: Term) -> Term: ...
    def branch(self) -> Hypotheses: ...


class Goal(NamedTuple):
    """A formula, and the hypotheses from which it was to follow."""

    scope: Hypotheses
    formula: Term


class ProofError(Exception):
    """A step was not proved. That does not make it false, unless there is a `refutation`.

    `goal` is what remained to be shown, and `seconds` the time allowed, if that ran out.

    >>> try:
    ...     sga.Setting("0 < a <= 1").prove("a <= 1/2")
    ... except sga.ProofError as error:
    ...     print(error.goal, error.counterexample is not None)
    a <= 1/2 True
    """

    def __init__(self, goal: Term, *, hint: str = "") -> None:
        super().__init__(goal)
        self.goal, self._hint = goal, hint
        self.seconds: float | None = None
        self._attempted: Goal | None = None  # the outermost goal, before it was unfolded
        self._role = ""  # what that goal was needed as, such as "the induction base"
        self._undefined: tuple[Hypotheses, Need] | None = None  # if that is why it failed
        self._advice = ""  # the slip that may have caused it
        self._remedy: Callable[[], str] = str  # what a mean lacks; it is sought only to be shown
        # Of the step that the user took:
        self._place: tuple[str, int] | None = None
        self._step = "this step"
        self._claim: Goal | None = None
        self._trace = Trace()

    @cached_property
    def refutation(self) -> Refutation | None:
        """An exact `instance` of every hypothesis that breaks the user's claim, or None."""
        return self._claim.scope.refute(self._claim.formula) if self._claim else None

    @cached_property
    def counterexample(self) -> dict[Term, object] | None:
        """The values of the `refutation`, by symbol; None if the claim is not refuted."""
        return self.refutation.values if self.refutation else None

    @property
    def trace(self) -> str:
        """What the step tried: its stages, the facts in play, and those that it had to drop.

        >>> try:
        ...     sga.Setting("a > 0").prove("log(a) <= b")
        ... except sga.ProofError as error:
        ...     print(error.trace)
        to prove: log(a) <= b
          in play: a > 0
          ...
        """
        return "\n".join(self._trace.lines(self._text))

    def explanation(self) -> list[str]:
        """What is false or was not proved, and what is known of why, as lines of text.

        >>> try:
        ...     sga.Setting("a >= 0").prove("a/a == 1")
        ... except sga.ProofError as error:
        ...     print(error.explanation()[1])
        a/a is undefined at a = 0, which the hypotheses allow; add one that gives a != 0
        """
        return list(filter(None, self._lines))

    @property
    def _unproved(self) -> str:
        """The claim that is refuted, or else the claim or condition that was not proved."""
        if self.refutation and self._claim:
            return self._text(self._claim.formula)
        return self._text(self._outermost)

    @property
    def _outermost(self) -> Term:
        return self._attempted.formula if self._attempted else self.goal

    def _text(self, term: Term) -> str:
        """A term in the user's names."""
        goal = self._claim or self._attempted
        return goal.scope.text(term) if goal else to_text(term)

    @cached_property
    def _lines(self) -> list[str]:
        is_claim = self._claim is not None and self._claim.formula is self._outermost
        needed = f"{self._role or 'a condition'} of {self._step}: {self._text(self._outermost)}"
        if found := self.refutation:
            joint = ", with " if found.finding.left is not None else " "
            return [
                f"this is false: {self._unproved}",
                f"every hypothesis holds at {found.instance}",
                f"and there it fails{joint}{found.finding.sides or found.finding.reason}".rstrip(),
                f"it lacks {needed}" if self._role == HYPOTHESIS else self._advice,
            ]
        if self._undefined:
            return self._why_undefined(*self._undefined)
        goal = self._text(self.goal)
        return [
            f"could not prove: {self._unproved}" if is_claim else f"could not prove {needed}",
            f"it remains to show: {goal}" * (goal != self._unproved),
            self._advice
            or self._sought()
            or self._hint
            or (NO_COUNTEREXAMPLE if is_claim else NO_CONDITION),
        ]

    def _sought(self) -> str:
        with suppress(OutOfBudget):
            return budget.enforce(SECONDS_FOR_A_REMEDY, self._remedy)
        return ""

    def _stopped(self, claim: str) -> str:
        return f"could not prove: {claim}" if claim else f"could not finish {self._step}"

    def _why_undefined(self, scope: Hypotheses, need: Need) -> list[str]:
        bound = [x for x in need.part.variables if x.name.startswith("_")]
        names = {x: scope.unused(x.sort, x.random, need.condition) for x in bound}
        part, condition = self._text(substitute(need.part, names)), self._text(need.condition)
        first = self._stopped(self._text(self._claim.formula) if self._claim else "")
        if need.is_mean:
            remedy = self._sought() or f"assume {condition}, or give a bound in `using`"
            return [first, f"{part} may not exist; {remedy}"]
        if found := scope.refute(need.condition):
            at = found.finding.index
            index = [] if at is None else [f"{scope.index} = {at}"]
            place = "; ".join([str(found.instance)] * bool(found.instance._written) + index)
            where = f" at {place}, which the hypotheses allow; add one that gives {condition}"
            return [first, f"{part} is undefined{where if place else ''}"]
        return [first, f"{part} may be undefined; prove or assume {condition}"]

    def __str__(self) -> str:
        file, line = self._place or ("", 0)
        step = [f"{file}:{line}: {linecache.getline(file, line).strip()}"] if self._place else []
        return "\n  ".join([*step, *self.explanation()])


class Unfinished(ProofError):
    """A step ran out of time or memory. Its claim may yet be refuted."""

    def __init__(self, reason: OutOfBudget) -> None:
        super().__init__(TRUE, hint=f"{reason}; split the step")
        self.args, self.seconds = (reason,), reason.seconds
        if (seconds := reason.seconds) is not None:
            self._hint = f"nothing was found in {seconds:g} s; split the step, or raise S.seconds"

    def _brief(self, term: Term) -> str:
        """A term in the user's names, or "" if it is too large even to print."""
        with suppress(OutOfBudget):
            return budget.enforce(0, partial(self._text, term))
        return ""

    @cached_property
    def _unproved(self) -> str:
        return self._brief(self._claim.formula) if self._claim else ""

    @property
    def trace(self) -> str:
        return "\n".join([*self._trace.lines(lambda term: self._brief(term) or "..."), self._hint])

    def explanation(self) -> list[str]:
        if self.refutation:
            return super().explanation()
        return [self._stopped(self._unproved), self._hint]


@contextmanager
def needed_as(role: str) -> Iterator[None]:
    """Say what a goal was needed as, if it is not proved."""
    try:
        yield
    except ProofError as error:
        error._role = role
        raise


class trying:
    """Do something that a step can go without. If it fails, the step's trace says why.

    `with trying("take the mean of {}", fact):` swallows a `ProofError`, and then notes
    "could not take the mean of <fact>: <condition> was not proved".
    """

    def __init__(self, action: str, *terms: Term) -> None:
        self.action, self.terms = action, terms

    def __enter__(self) -> None:
        self.start = len(current_trace().notes)

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if isinstance(error, ProofError):
            del current_trace().notes[self.start :]
            condition = error._undefined[1].condition if error._undefined else error._outermost
            why = [] if condition in self.terms else [condition]
            note(f"could not {self.action}" + ": {} was not proved" * len(why), *self.terms, *why)
        return isinstance(error, ProofError)
