"""What the record of an operation may hold. The records themselves are in operations.py."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from sgaproof.kernel.terms import Term


class Level(IntEnum):
    """How tightly a printed term holds together; a looser one needs brackets inside a tighter."""

    CLAUSE = 0
    OR = 1
    AND = 2
    NOT = 3
    RELATION = 4
    SUM = 5
    SIGNED = 6  # one product, after a minus sign
    PRODUCT = 7
    POWER = 8
    ATOM = 9


class Form(NamedTuple):
    """How a term is printed: #1 is the first argument, #* all of them, and #0 a bound variable.

    In LaTeX, #l and #r stand before a bracket that grows with what it holds.
    """

    text: str
    latex: str
    level: Level = Level.ATOM
    arguments: Level = Level.CLAUSE  # what an argument needs to go without brackets


def relation(text: str, latex: str) -> Form:
    return Form(text, latex, Level.RELATION, Level.SUM)


def remark(text: str, latex: str) -> Form:
    return Form(text, latex, Level.NOT, Level.RELATION)


@dataclass(slots=True)
class Rounded:
    """An array of floats, with the size to which its rounding error is relative."""

    value: Any
    size: Any


class Operation(NamedTuple):
    """All that is known of an operation outside the kernel. No proof trusts it.

    Each function takes the operation's arguments, after whatever its comment names. A library is
    passed in, so that no record imports one.
    """

    notation: Form | None = None  # unless the printer lays it out by hand, as it does a sum
    names: str = ""  # the words and LaTeX commands by which it is read, with spaces between
    brackets: tuple[str, str] | None = None  # the ways to write the opening one, and the closing
    exact: Callable[..., Any] | None = None  # at real numbers; it may raise `Undefined`
    on_arrays: Callable[..., Any] | None = None  # in place of `exact`; it takes symbols too
    floating: Callable[..., Rounded] | None = None  # after NumPy; a formula's value is its slack
    code: Callable[..., str] | None = None  # from names, Python in which `np` is NumPy or mpmath
    derivative: Callable[..., Any] | None = None  # after `d`, which differentiates, and the term
    domain: Callable[..., Term] | None = None  # the formula that makes it defined
    cases: Callable[..., tuple[Term, Term, Term]] | None = None  # see `cases_of`
    edge: Callable[..., Term] | None = None  # after the term; it vanishes where that is not smooth
    jumps: bool = False  # whether it is discontinuous inside its domain
    transcendental: bool = False  # whether its value at rational numbers may be
    sympy: str | Callable[..., Any] | None = None  # the name of a class, or a function after SymPy
    z3: Callable[..., Any] | None = None  # after z3; by default z3 is told the kernel's definition


def operands(term: Term, arguments: list[Any]) -> list[Any]:
    """What a record's functions take: the arguments, and then the term's exponent if it has one."""
    return arguments if term.data is None else [*arguments, term.data]
