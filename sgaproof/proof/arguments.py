"""Check a step's arguments against its annotations, so that a slip gets a plain message."""

import inspect
import reprlib
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from functools import wraps
from typing import Any, TypeVar

from sgaproof.errors import InputError
from sgaproof.kernel.terms import Term
from sgaproof.proof.result import Result

Class = TypeVar("Class", bound=type)


def _is_list(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str)


# By annotation: what an argument must be, and the test.
_KINDS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "Result": ("the result of a step or of `assume`", lambda x: isinstance(x, Result)),
    "Using": ("a result, or a list of results", lambda x: isinstance(x, Result) or _is_list(x)),
    "Term": ("a term", lambda x: isinstance(x, Term)),
    "bool": ("True or False", lambda x: isinstance(x, bool)),
    "str": ("text", lambda x: isinstance(x, str)),
    "Mapping[int, Text]": ('bounds by order, as {2: "sigma**2"}', lambda x: isinstance(x, Mapping)),
    "tuple[Text, Text] | None": (
        "two bounds",
        lambda x: x is None or (_is_list(x) and len(x) == 2),
    ),
}


def checked_arguments(cls: Class) -> Class:
    """Make the public methods refuse the wrong kind of argument, and take a symbol by its name."""
    for name, method in list(vars(cls).items()):
        if inspect.isfunction(method) and not name.startswith("_"):
            setattr(cls, name, _checked(name, method))
    return cls


def _checked(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    signature = inspect.signature(method)
    single = {p.name: p for p in signature.parameters.values() if "VAR" not in p.kind.name}

    @wraps(method)
    def call(S: Any, /, *args: Any, **named: Any) -> Any:
        try:
            bound = signature.bind(S, *args, **named)
        except TypeError as error:
            close = [n for key in named.keys() - single for n in get_close_matches(key, single, 1)]
            advice = (
                f"did you mean {close[0]}?" if close else f"it takes {', '.join([*single][1:])}"
            )
            raise InputError(f"{name}: {error}; {advice}") from None
        for key, value in bound.arguments.items():
            kind = single[key].annotation if key in single else None
            if kind in ("Term", "After") and isinstance(value, str):
                bound.arguments[key] = S[value] if value not in S._names else S._names[value]
            elif kind in _KINDS and not _KINDS[kind][1](value):
                raise InputError(
                    f"{name}: {key} must be {_KINDS[kind][0]}, not {reprlib.repr(value)}"
                )
        return method(*bound.args, **bound.kwargs)

    return call
