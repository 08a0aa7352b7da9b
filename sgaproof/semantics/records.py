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


TOLERANCE = 1e-13  # floats that differ by less than this, over their size, may be equal
STRICT = 1e-11  # a strict comparison of floats must hold by more than this


class Operation(NamedTuple):
    """All that is known of an operation outside the kernel. No proof trusts it.

    The exponent of "pow" and the index of "root" come as a last argument, a Python integer.
    A library is passed as a first argument, so that no record imports one.

    Attributes:
        notation: How it is printed, unless the printer lays it out by hand, as it does a sum.
        names: The words and LaTeX commands by which it is read, with spaces between.
        brackets: The ways to write its opening and its closing bracket, if it has a pair.
        exact: Its value at exact real numbers. It raises `Undefined` outside its domain.
        on_arrays: In place of `exact`, if it takes vectors, operators and symbols as they are.
        floating: From NumPy and `Rounded` arguments, its `Rounded` value. That of a
            formula is its slack, which is nonnegative where it holds.
        code: From the names of its arguments, a Python expression for Numba or mpmath (`np`).
        derivative: From a function `d` that differentiates, the term and its arguments.
        domain: From its arguments, the formula that makes it defined.
        cases: From its arguments, a condition, its value if that holds, and its value if not.
        edge: From the term and its arguments, what vanishes where it is not smooth.
        jumps: Whether it is discontinuous inside its domain.
        transcendental: Whether its value at rational numbers may be transcendental.
        sympy: The name of its class in SymPy, or a function of SymPy and the arguments.
        z3: A function of z3 and the arguments. Without one, z3 is told the kernel's definition.
    """

    notation: Form | None = None
    names: str = ""
    brackets: tuple[str, str] | None = None
    exact: Callable[..., Any] | None = None
    on_arrays: Callable[..., Any] | None = None
    floating: Callable[..., Rounded] | None = None
    code: Callable[..., str] | None = None
    derivative: Callable[..., Any] | None = None
    domain: Callable[..., Term] | None = None
    cases: Callable[..., tuple[Term, Term, Term]] | None = None
    edge: Callable[..., Term] | None = None
    jumps: bool = False
    transcendental: bool = False
    sympy: str | Callable[..., Any] | None = None
    z3: Callable[..., Any] | None = None


def operands(term: Term, arguments: list[Any]) -> list[Any]:
    """What a record's functions take: the arguments, and then the term's exponent if it has one."""
    return arguments if term.data is None else [*arguments, term.data]
