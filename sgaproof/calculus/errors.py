"""What a user is told when a step fails."""

import inspect
import linecache
from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from os.path import dirname
from typing import TYPE_CHECKING, Any, TypeVar

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.normal import canonical, normal
from sgaproof.kernel.signature import COMPARISONS, FORMULA
from sgaproof.kernel.terms import Term, subterms
from sgaproof.language import to_text

if TYPE_CHECKING:
    from sgaproof.calculus.instances.searching import Refutation

CALCULUS = dirname(__file__)
PACKAGE = dirname(CALCULUS)
Class = TypeVar("Class", bound=type)


def users_line() -> tuple[str, int]:
    """The file and line of the innermost call from outside the proof language."""
    frame = inspect.currentframe()
    while frame and dirname(frame.f_code.co_filename) == CALCULUS:
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno) if frame else ("<unknown>", 0)


class ProofError(Exception):
    """A step was not proved: `goal` remains, and `facts` were at hand."""

    def __init__(self, goal: Term, facts: Sequence[Term] = (), hint: str = "") -> None:
        super().__init__(goal)
        self.goal, self.facts, self.hint = goal, tuple(facts), hint
        self.place: tuple[str, int] | None = None  # of the user's step
        self.advice = ""  # the slip that may be behind it
        self.seconds: float | None = None  # if the step ran out of time
        self.step: tuple[Any, Term] | None = None  # the setting, and the goal before unfolding
        self.assumed: tuple[Term, ...] = ()  # the hypotheses in force there

    @cached_property
    def refutation(self) -> "Refutation | None":
        """Numbers, functions and laws that meet every hypothesis, and on which the step fails."""
        from sgaproof.calculus.instances.searching import refutation

        return self.step and refutation(self.step[0], self.assumed, self.step[1])

    def text(self, term: Term) -> str:
        """A term in the user's names."""
        return to_text(term, self.step[0].abbreviations if self.step else {})

    @cached_property
    def counterexample(self) -> dict[Term, object] | None:
        """Values at which the facts hold and the goal fails, if any are found.

        Each expectation and function value counts as a free number, so this shows that the facts
        are too few, and not always that the goal is false.
        """
        from sgaproof.search import counterexample

        settled = not self.hint and self.seconds is None  # else the facts are not all gathered
        found = counterexample(self.facts, self.goal) if settled else None
        return None if found is None else dict(found)

    def explanation(self) -> list[str]:
        """The goal that remains, and what is known of why."""
        if found := self.refutation:
            return [
                f"this is false: {found.instance.text(found.finding.formula)}",
                f"every hypothesis holds at {found.instance}",
                f"and there it fails{', with ' if found.finding.left is not None else ' '}"
                f"{found.finding.sides}".rstrip(),
                *filter(None, [self.advice]),
            ]
        goal = self.text(self.goal)
        step = self.text(self.step[1]) if self.step else goal
        lines = [f"could not prove: {step}", f"it remains to show: {goal}" * (goal != step)]
        lines += [self.advice or self.hint]
        if not self.advice and self.counterexample is not None:
            inside, parts = self.goal.variables, _atoms(self.goal)
            as_written = {canonical(t): t for t in subterms(*self.facts, self.goal) if _is_atom(t)}
            shown = (
                f"{self.text(as_written.get(name, name))} = {_written(value)}"
                for name, value in self.counterexample.items()
                if name in parts or (name.op != "expect" and name.variables <= inside)
            )
            lines.append(f"the facts at hand allow it to fail, at {', '.join(shown)}")
            lines.append("either it is false, or a hypothesis or a result in `using` is missing")
        elif self.seconds is not None:
            lines.append(
                f"nothing was found in {self.seconds:g} s; split the step, or raise S.seconds"
            )
        elif not self.hint and not self.advice:
            lines.append("no counterexample was found either; try smaller steps")
        return [line for line in lines if line]

    def __str__(self) -> str:
        if self.place is None:
            return "\n  ".join(self.explanation())
        file, line = self.place
        step = f"{file}:{line}: {linecache.getline(file, line).strip()}"
        return "\n  ".join([step, *self.explanation()])


def _is_atom(term: Term) -> bool:
    return term.op in ("call", "expect") and not term.loose and not isinstance(term.sort, tuple)


def _atoms(formula: Term) -> set[Term]:
    sides = (side for t in subterms(formula) if t.op in COMPARISONS for side in t.args)
    return {atom for side in sides if side.sort != FORMULA for atom in normal(side).atoms()}


def _written(value: object) -> str:
    return f"({', '.join(map(str, value))})" if isinstance(value, tuple) else str(value)


def plain_errors(cls: Class) -> Class:
    """Make the public methods of a class fail at the user's line, with no frames of the library."""

    def plain(method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def call(*args: Any, **named: Any) -> Any:
            try:
                return method(*args, **named)
            except (ProofError, Rejected, InputError) as error:
                frame = inspect.currentframe()
                caller = frame and frame.f_back
                if caller and not caller.f_code.co_filename.startswith(PACKAGE):
                    if isinstance(error, ProofError):
                        error.place = caller.f_code.co_filename, caller.f_lineno
                    error.__traceback__, error.__suppress_context__ = None, True
                raise

        return call

    for name, method in list(vars(cls).items()):
        special = name in ("__init__", "__call__", "__getitem__")
        if inspect.isfunction(method) and (special or not name.startswith("_")):
            setattr(cls, name, plain(method))
    return cls
