"""What a user is told when a step fails."""

from __future__ import annotations

import inspect
import linecache
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial, wraps
from os.path import dirname
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.syntax import TRUE
from sgaproof.kernel.terms import Term, substitute
from sgaproof.language import to_text
from sgaproof.proof.engine.budget import take_step
from sgaproof.search import budget
from sgaproof.search.budget import OutOfBudget

if TYPE_CHECKING:
    from sgaproof.instances.search.results import Refutation
    from sgaproof.proof.context import Context
    from sgaproof.search.domains import Need

PACKAGE = dirname(dirname(__file__))
LANGUAGE = tuple(f"sgaproof.{part}" for part in ("proof", "theories", "automation", "search"))
Class = TypeVar("Class", bound=type)
Step = TypeVar("Step", bound=Callable[..., Any])


def users_line() -> tuple[str, int]:
    """The file and line of the innermost call from outside the proof language."""
    frame = inspect.currentframe()
    while frame and str(frame.f_globals.get("__name__")).startswith(LANGUAGE):
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno) if frame else ("<unknown>", 0)


class Claim(NamedTuple):
    """What the user stated in a step, and where. Nothing else is ever called false."""

    setting: Context
    formula: Term


class ProofError(Exception):
    """A step was not proved: `goal` remains, and `facts` were at hand."""

    def __init__(self, goal: Term, facts: Sequence[Term] = (), hint: str = "") -> None:
        super().__init__(goal)
        self.goal, self.facts, self.hint = goal, tuple(facts), hint
        self.step: tuple[Any, Term] | None = None  # the setting, and the goal before unfolding
        self.role = ""  # what that goal was needed as, such as "the induction base"
        self.undefined: tuple[Any, Need] | None = None  # the setting, and what may be undefined
        self.advice = ""  # the slip that may be behind it
        self.seconds: float | None = None  # if the step ran out of time
        # Of the step that the user took:
        self.place: tuple[str, int] | None = None
        self.method = ""
        self.claim: Claim | None = None

    @cached_property
    def refutation(self) -> Refutation | None:
        """Numbers, functions and laws that meet every hypothesis, and break the user's claim."""
        return _refutation(*self.claim) if self.claim else None

    @cached_property
    def counterexample(self) -> dict[Term, object] | None:
        """The values of the `refutation`, by symbol; None if the claim is not refuted."""
        from sgaproof.instances.search.refutations import values_of

        return values_of(self.refutation) if self.refutation else None

    @property
    def unproved(self) -> str:
        """The claim that is refuted, or else the claim or condition that was not proved."""
        if self.refutation and self.claim:
            return self.text(self.claim.formula)
        return self.text(self.step[1] if self.step else self.goal)

    def text(self, term: Term) -> str:
        """A term in the user's names."""
        scope = self.claim.setting._scope if self.claim else self.step and self.step[0]
        return (
            to_text(term, scope.abbreviations, index=scope.index.name) if scope else to_text(term)
        )

    def explanation(self) -> list[str]:
        """What is false or was not proved, and what is known of why."""
        return list(filter(None, self._lines))

    @cached_property
    def _lines(self) -> list[str]:
        attempted = self.step[1] if self.step else self.goal
        is_claim = self.claim is not None and self.claim.formula is attempted
        needed = f"{self.role or 'a condition'} of {self._method}: {self.text(attempted)}"
        if found := self.refutation:
            joint = ", with " if found.finding.left is not None else " "
            return [
                f"this is false: {self.unproved}",
                f"every hypothesis holds at {found.instance}",
                f"and there it fails{joint}{found.finding.sides or found.finding.reason}".rstrip(),
                f"it lacks {needed}" if self.role == HYPOTHESIS else self.advice,
            ]
        if self.undefined:
            return self._why_undefined(*self.undefined)
        goal = self.text(self.goal)
        return [
            f"could not prove: {self.unproved}" if is_claim else f"could not prove {needed}",
            f"it remains to show: {goal}" * (goal != self.unproved),
            self.advice or self.hint,
            self._remedy(is_claim),
        ]

    @property
    def _method(self) -> str:
        return f"`{self.method}`" if self.method else "this step"

    def _remedy(self, is_claim: bool) -> str:
        if self.advice or self.hint:
            return ""
        if not is_claim:
            return "a hypothesis or a result in `using` may give it; the conclusion may still hold"
        return (
            "no counterexample was found either; a hypothesis or a result in `using` may be "
            "missing, or the step may be too large"
        )

    def _why_undefined(self, scope: Any, need: Need) -> list[str]:
        S: Context = scope.owner._within(scope)
        bound = [x for x in need.part.variables if x.name.startswith("_")]
        names = {x: S._scope.unused(x.sort, x.random, need.condition) for x in bound}
        part, condition = self.text(substitute(need.part, names)), self.text(need.condition)
        subject = self.text(self.claim.formula) if self.claim else ""
        first = f"could not prove: {subject}" if subject else f"could not finish {self._method}"
        if need.is_mean:
            remedy = f"assume {condition}, give a bound in `using`, or `average` one first"
            return [first, f"{part} may not exist; {remedy}"]
        if found := _refutation(S, need.condition):
            index = [] if found.finding.index is None else [f"{S.index} = {found.finding.index}"]
            place = "; ".join([str(found.instance)] * bool(found.instance.values) + index)
            where = f" at {place}, which the hypotheses allow; add one that gives {condition}"
            return [first, f"{part} is undefined{where if place else ''}"]
        return [first, f"{part} may be undefined; prove or assume {condition}"]

    def __str__(self) -> str:
        if self.place is None:
            return "\n  ".join(self.explanation())
        file, line = self.place
        step = f"{file}:{line}: {linecache.getline(file, line).strip()}"
        return "\n  ".join([step, *self.explanation()])


class Unfinished(ProofError):
    """A step ran out of time or memory. Its claim may yet be refuted."""

    def __init__(self, reason: OutOfBudget) -> None:
        super().__init__(TRUE, hint=f"{reason}; split the step")
        self.args, self.seconds = (reason,), reason.seconds
        if self.seconds is not None:
            self.hint = (
                f"nothing was found in {self.seconds:g} s; split the step, or raise S.seconds"
            )

    @cached_property
    def unproved(self) -> str:
        if self.claim:
            with suppress(OutOfBudget):
                return budget.enforce(0, partial(self.text, self.claim.formula))
        return ""

    def explanation(self) -> list[str]:
        if self.refutation:
            return super().explanation()
        if self.unproved:
            return [f"could not prove: {self.unproved}", self.hint]
        return [f"could not finish {self._method}", self.hint]


def _refutation(S: Context, formula: Term) -> Refutation | None:
    from sgaproof.instances.search.refutations import refute

    with suppress(OutOfBudget):
        return budget.enforce(S.seconds, partial(refute, S, tuple(S._scope.declared), formula))
    return None


HYPOTHESIS = "a hypothesis of a premise"


@contextmanager
def needed_as(role: str) -> Iterator[None]:
    """Say what a goal was needed as, if it is not proved."""
    try:
        yield
    except ProofError as error:
        error.role = role
        raise


def claims(stated: Callable[..., Claim]) -> Callable[[Step], Step]:
    """Mark a step that takes a claim. `stated` reads it from the step's arguments, by name."""

    def mark(step: Step) -> Step:
        vars(step)["stated"] = stated
        return step

    return mark


def plain(step: Step) -> Step:
    """Hold a user's step to its limits, and make it fail at the user's line, with the user's claim
    and no frames of the library.
    """

    @wraps(step)
    def call(*args: Any, **named: Any) -> Any:
        caller = sys._getframe(1)
        if caller.f_code.co_filename.startswith(PACKAGE):
            return step(*args, **named)
        try:
            try:
                return take_step(step, args, named)
            except OutOfBudget as reason:
                raise Unfinished(reason) from None
        except (ProofError, Rejected, InputError) as error:
            if isinstance(error, ProofError) and error.place is None:
                error.place = caller.f_code.co_filename, caller.f_lineno
                _attribute(error, step, inspect.signature(step).bind(*args, **named))
            error.__traceback__, error.__suppress_context__ = None, True
            raise

    return cast("Step", call)


def _attribute(error: ProofError, step: Callable[..., Any], given: inspect.BoundArguments) -> None:
    error.method = "" if step.__name__.startswith("_") else step.__name__
    if stated := getattr(step, "stated", None):
        given.apply_defaults()
        with suppress(InputError):
            S, formula = budget.enforce(1, partial(stated, **given.arguments))
            # The search is lazy, and the setting may gain hypotheses before it runs.
            error.claim = Claim(S.branch(), formula)
            error.goal = formula if isinstance(error, Unfinished) else error.goal
    if error.undefined:
        error.undefined = error.undefined[0].branch(), error.undefined[1]


def plain_errors(cls: Class) -> Class:
    """Make each public method of a class `plain`."""
    for name, method in list(vars(cls).items()):
        special = name in ("__init__", "__call__", "__getitem__")
        if inspect.isfunction(method) and (special or not name.startswith("_")):
            setattr(cls, name, plain(method))
    return cls
