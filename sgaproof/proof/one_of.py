"""A finite law, as an example or the samples of an assumption give it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sgaproof.errors import InputError


@dataclass(frozen=True)
class OneOf:
    options: tuple[Any, ...]
    weights: tuple[Any, ...]
    shared: bool = False

    def __repr__(self) -> str:
        options = ", ".join(map(written, self.options))
        uneven = f" with weights {', '.join(map(written, self.weights))}"
        common = ", shared by all members" * self.shared
        return f"one of {{{options}}}" + uneven * (len(set(self.weights)) > 1) + common


def one_of(*options: Any, weights: Sequence[Any] | None = None, shared: bool = False) -> OneOf:
    """A draw among numbers, lists or formulas, made afresh at each index.

    The options are equally likely, or else in proportion to their `weights`. Each member of a
    family or a batch has a draw of its own, unless it is `shared`.

    >>> sga.one_of(0, "2*y", weights=[3, 1])
    one of {0, 2*y} with weights 3, 1
    """
    weights = [1] * len(options) if weights is None else list(weights)
    if not options or len(weights) != len(options):
        raise InputError("one_of needs some options, and as many weights if it has any")
    return OneOf(options, tuple(weights), bool(shared))


def written(value: Any) -> str:
    if hasattr(value, "ndim"):
        return written(value.tolist())
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(written, value))}]"
    if isinstance(value, Mapping):
        return ", ".join(f"{written(part)} at {index}" for index, part in value.items())
    return str(value)
