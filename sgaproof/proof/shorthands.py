"""Write formulas with a bound variable, and name quantities that move with the index."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from sgaproof.errors import InputError
from sgaproof.kernel import syntax
from sgaproof.kernel.signature import FORMULA, VECTOR, Sort
from sgaproof.kernel.syntax import all_of, implies, known
from sgaproof.kernel.terms import Term, bind, subterms, variable
from sgaproof.proof import definitions, reading
from sgaproof.proof.engine.logic import at

if TYPE_CHECKING:
    from sgaproof.proof.context import Context, Text


def read_with(S: Context, variables: list[Term], text: Text) -> Term:
    """Read text in which some names stand for the given variables, whatever they mean in S."""
    return reading.read(S, text, variables)


def for_all(S: Context, names: str, formula: Text, sort: Sort = VECTOR) -> Term:
    """The formula for all vectors, random ones too: `S.for_all("x y", "f(x) <= f(y) + 1")`.

    A variable beneath an expectation ranges over what is known where that expectation is taken.
    """
    variables = [variable(name, sort, True) for name in names.replace(",", " ").split()]
    body = read_with(S, variables, formula)
    if body.sort != FORMULA:
        raise InputError(f"expected a formula to hold for all {names}, got {body}")
    averages = [t for t in subterms(body) if t.op in ("expect", "finite")]
    for var in reversed(variables):
        fields = dict.fromkeys(t.args[1] for t in averages if var in t.variables)
        body = implies(all_of(known(var, G) for G in fields), body) if fields else body
        body = bind("forall", var, body)
    return body


def function(S: Context, name: str, value: Text | Callable[[Term], Term], label: str = "") -> Term:
    """Name a function of a vector, given as text in y, such as "f(y) - f(x_star)", or in Python."""
    if isinstance(value, str | Term) or not callable(value):
        y = variable("y", VECTOR)
        value = bind("lambda", y, read_with(S, [y], value))
    f = S.name(name, syntax.function(VECTOR, value))
    symbol = variable(name, f.sort, f.random)
    definitions.notion(S, syntax.forall(VECTOR, lambda x: syntax.eq(symbol(x), f(x))), label)
    S._scope.abbreviations[f] = name
    return f


def sequence(S: Context, name: str, value: Text, label: str = "") -> Term:
    """Name a quantity at every index: after `S.sequence("V", ...)`, text may say V(k + 1)."""
    k, present = S.index, S[value]
    whole = S.name(name, bind("lambda", k, present))
    S.define(f"{name}_{k.name}", present, label)
    for suffix, index in ((f"{k.name}_plus_1", k + 1), (f"{k.name}_minus_1", k - 1), ("0", 0)):
        S._scope.abbreviations.setdefault(at(present, k, index), f"{name}_{suffix}")
    return whole
