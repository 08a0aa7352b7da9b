"""Record what a paper defines: a notion, or a constant that names a derived one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sgaproof.errors import InputError
from sgaproof.kernel import rules, syntax
from sgaproof.kernel.signature import FORMULA
from sgaproof.proof.result import Result

if TYPE_CHECKING:
    from sgaproof.proof.context import Context, Text


def notion(S: Context, formula: Text, label: str) -> Result:
    """Record the formula that gives a notion its meaning. Nothing is assumed or proved by it."""
    if S[formula].sort != FORMULA:
        raise InputError(f"{S[formula]} is not a formula; `define` names a term")
    return S._file(Result(S, S[formula], None, "definition", label, kind="definition"))


def stipulate(S: Context, formula: Text, label: str = "") -> Result:
    """A hypothesis that defines a symbol. A step uses it only when told to."""
    result = S.assume(formula, label, automatic=False)
    result.kind, result.reason = "definition", "defined"
    return result


def bundle(S: Context, assumptions: Sequence[Result], label: str) -> Result:
    """Several assumptions under one label."""
    if any(result.kind != "assumption" for result in assumptions):
        raise InputError("only assumptions can be bundled")
    facts = S._adopt(assumptions)
    theorem = rules.restate(syntax.all_of(fact.statement for fact in facts), *facts)
    return S._record(theorem, "assumed", label, "assumption")


def denote(S: Context, power: Text, value: Text, label: str = "") -> Result:
    """Introduce a new parameter by the value of a power of it, as in beta**2 = 2*c.

    The equation is a hypothesis, which some value of the parameter is shown to meet.
    """
    power, value = S[power], S[value]
    symbol, order = (power.args[0], power.data) if power.op == "pow" else (power, 1)
    taken = value.variables.union(*(hypothesis.variables for hypothesis in S._scope.declared))
    if symbol.op != "var" or symbol in taken or not order:
        raise InputError(f"{power} is not a power of a new parameter")
    if value.random or S.index in value.variables:
        raise InputError(f"{value} is not a constant")
    if order > 1:
        S._scope.show(value >= 0)
    result = stipulate(S, syntax.eq(power, value), label)
    S.remember(result)
    return result
