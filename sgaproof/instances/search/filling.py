"""Filling in the open coefficients of a family.

A family is a value as `S.example` takes it, with coefficients left open. $a, $b and $c are
positive, $m and $n are best 0, and any other is best 1. Digits may follow the letter, as in $x2.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from sgaproof import language
from sgaproof.errors import InputError
from sgaproof.instances.model.reading import shape_of
from sgaproof.kernel.signature import INT, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import ZERO, add_up
from sgaproof.kernel.terms import Term, as_term, variable
from sgaproof.proof.one_of import OneOf, written
from sgaproof.semantics import scalars
from sgaproof.semantics.exact import Evaluation
from sgaproof.semantics.scalars import Scalar

COEFFICIENT = re.compile(r"\$([a-z]\d*)")
COORDINATE = re.compile(r"\b(?:y|unit)(\d+)\b")


def is_positive(coefficient: str) -> bool:
    return coefficient[0] in "abc"


def best_value(coefficient: str) -> Fraction:
    return Fraction(coefficient[0] not in "mn")


def number(value: Scalar) -> int | str:
    """A number as `S.example` takes it."""
    whole = isinstance(value, Fraction) and value.denominator == 1
    return scalars.integer(value) if whole else str(scalars.symbolic(value))


def least_dimension(family: Any) -> int:
    """The dimension that the lists, coordinates and unit vectors of a family call for."""
    return max([1, *shape_of(family), *map(int, COORDINATE.findall(written(family)))])


def filled(family: Any, coefficient: Callable[[str], str]) -> Any:
    """A member of a family, given the text of each coefficient."""
    return _each_text(
        family, lambda text: COEFFICIENT.sub(lambda m: f"({coefficient(m[1])})", text)
    )


def tidied(value: Any, names: Mapping[str, Term]) -> Any:
    """A value as a person would write it: with no factor 1, and no summand 0."""

    def rewritten(text: str) -> int | str:
        units = {f"unit{i}": variable(f"unit{i}", VECTOR) for i in COORDINATE.findall(text)}
        for point in (VECTOR, REAL):  # in dimension 1, y may be read as a number
            with suppress(InputError):
                own = {"y": variable("y", point), "j": variable("j", INT)}
                term = _folded(language.parse(text, {**units, **names, **own}))
                text = "0" if term is ZERO.get(term.sort) else language.to_text(term)
                return int(text) if text.removeprefix("-").isdigit() else text
        return text

    return _each_text(value, rewritten)


def _each_text(value: Any, change: Callable[[str], Any]) -> Any:
    match value:
        case OneOf():
            return replace(value, options=tuple(_each_text(x, change) for x in value.options))
        case list():
            return [_each_text(x, change) for x in value]
        case dict():
            return {index: _each_text(x, change) for index, x in value.items()}
    return change(value) if isinstance(value, str) else value


def _folded(term: Term) -> Term:
    """The same term, with its arithmetic on numbers carried out."""
    if term.sort in SCALARS and not term.variables and not term.loose:
        with suppress(*scalars.OPEN):
            if isinstance(value := Evaluation({}).value(term), Fraction):
                return as_term(value)
    parts, zero = [_folded(part) for part in term.args], ZERO.get(term.sort)
    match term.op, parts:
        case "add", _:
            return add_up([x for x in parts if x is not ZERO[x.sort]], term.sort)
        case "mul" | "div" | "neg", [first, *_] if zero is not None and first is ZERO[first.sort]:
            return zero
        case "mul", [factor, rest] if factor.op == "number" and factor.data < 0:
            return -_folded(-factor.data * rest)
        case "mul", [factor, rest] if factor is as_term(1):
            return rest
        case "neg", [inner] if inner.op == "neg":
            return inner.args[0]
    return term.with_args(parts)
