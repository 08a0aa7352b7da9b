"""Where a user calls a step: check its arguments, hold it to its limits, and place its failure."""

import inspect
import reprlib
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import partial, wraps
from os.path import dirname
from typing import Any, TypeVar, cast

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.signature import COST, INT, VECTOR
from sgaproof.kernel.terms import Term
from sgaproof.proof.engine.budget import take_step
from sgaproof.proof.errors import TRACE, Goal, ProofError, Trace, Unfinished, holding
from sgaproof.proof.state import Record, State
from sgaproof.search import budget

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


def claims(stated: Callable[..., tuple[State, Term]]) -> Callable[[Step], Step]:
    """Mark a step in which the user states a claim. Nothing else is ever called false.

    `stated` reads the claim, and the setting in which it is made, from the step's arguments.
    """

    def mark(step: Step) -> Step:
        vars(step)["stated"] = stated
        return step

    return mark


def user_step(step: Step) -> Step:
    """Hold a step to its limits, and make it fail at the user's line, with no frames of ours."""

    @wraps(step)
    def call(*args: Any, **named: Any) -> Any:
        caller = sys._getframe(1)
        if caller.f_code.co_filename.startswith(PACKAGE):
            return step(*args, **named)
        try:
            try:
                with holding(TRACE, trace := Trace()):
                    return take_step(step, args, named)
            except budget.OutOfBudget as reason:
                raise Unfinished(reason) from None
        except (ProofError, Rejected, InputError) as error:
            if isinstance(error, ProofError) and error._place is None:
                error._place, error._trace = (caller.f_code.co_filename, caller.f_lineno), trace
                _attach(error, step, inspect.signature(step).bind(*args, **named))
            error.__traceback__, error.__suppress_context__ = None, True
            raise

    return cast("Step", call)


def _attach(error: ProofError, step: Callable[..., Any], given: inspect.BoundArguments) -> None:
    """Tell an error which step the user took, and what that step claimed."""
    error._step = error._step if step.__name__.startswith("_") else f"`{step.__name__}`"
    # The search for a counterexample is lazy, and the setting may gain hypotheses before it runs.
    if stated := getattr(step, "stated", None):
        given.apply_defaults()
        (_, subject), *others = given.arguments.items()
        with suppress(InputError):
            S, formula = budget.enforce(1, partial(stated, subject, **dict(others)))
            error._claim = Goal(S.branch()._scope, formula)
            error.goal = formula if isinstance(error, Unfinished) else error.goal
    if error._undefined:
        scope, need = error._undefined
        error._undefined = scope.branch(), need


def user_steps(cls: Class) -> Class:
    """Make each public method of a class a `user_step`. A setting's check their arguments."""
    for name, method in list(vars(cls).items()):
        if inspect.isfunction(method) and not name.startswith("_"):
            checked = _checked(name, method) if issubclass(cls, State) else method
            setattr(cls, name, user_step(checked))
        elif name in ("__init__", "__call__", "__getitem__"):
            setattr(cls, name, user_step(method))
    return cls


def _is_list(x: object, length: int | None = None) -> bool:
    return isinstance(x, Sequence) and not isinstance(x, str) and length in (None, len(x))


# Where a step wants a function, a family of them stands for its arbitrary member.
_FAMILIES_OF_FUNCTIONS = (INT, COST), (INT, (VECTOR, VECTOR))
# By annotation: what an argument must be, and the test.
_KINDS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "Result": ("the result of a step or of `assume`", lambda x: isinstance(x, Record)),
    "Using": ("a result, or a list of results", lambda x: isinstance(x, Record) or _is_list(x)),
    "Term": ("a term", lambda x: isinstance(x, Term)),
    "bool": ("True or False", lambda x: isinstance(x, bool)),
    "str": ("text", lambda x: isinstance(x, str)),
    "Mapping[int, Text]": ('bounds by order, as {2: "sigma**2"}', lambda x: isinstance(x, Mapping)),
    **dict.fromkeys(
        ["tuple[Text, Text] | None", "tuple[Text | None, Text | None] | None"],
        ("two bounds", lambda x: x is None or _is_list(x, 2)),
    ),
}


def _checked(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    """Make a method refuse the wrong kind of argument, and take a symbol by its name."""
    signature = inspect.signature(method)
    single = {p.name: p for p in signature.parameters.values() if "VAR" not in p.kind.name}

    @wraps(method)
    def call(S: Any, /, *args: Any, **named: Any) -> Any:
        try:
            bound = signature.bind(S, *args, **named)
        except TypeError as error:
            close = [n for key in named.keys() - single for n in get_close_matches(key, single, 1)]
            hint = f"did you mean {close[0]}?" if close else f"it takes {', '.join([*single][1:])}"
            raise InputError(f"{name}: {error}; {hint}") from None
        for key, value in bound.arguments.items():
            kind = single[key].annotation if key in single else None
            if kind in ("Term", "After") and isinstance(value, str):
                bound.arguments[key] = S[value] if value not in S._names else S._names[value]
            elif kind in _KINDS and not _KINDS[kind][1](value):
                wanted, _ = _KINDS[kind]
                raise InputError(f"{name}: {key} must be {wanted}, not {reprlib.repr(value)}")
            if kind == "Term" and (x := bound.arguments[key]).sort in _FAMILIES_OF_FUNCTIONS:
                bound.arguments[key] = x if x.random else S._families.get(x, x)
        return method(*bound.args, **bound.kwargs)

    return call
