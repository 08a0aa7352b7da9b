"""What a name means when a setting first meets it: a parameter, pi, or a least value."""

import re
from collections.abc import Sequence
from contextlib import suppress

from sgaproof.errors import InputError
from sgaproof.kernel import syntax
from sgaproof.kernel.signature import COST, FORMULA, INT, REAL, SCALARS
from sgaproof.kernel.terms import Term, substitute, subterms
from sgaproof.language import parse
from sgaproof.language.claims import PI, PI_BOUNDS, makes_pi_a_variable
from sgaproof.language.names import as_product
from sgaproof.proof.forms import minimiser_in
from sgaproof.proof.state import State

LEAST = ("star", "min", "inf", "opt")  # as subscripts of a cost
LOWER = ("low", "lb", "lower")
_LEAST_VALUE = re.compile(rf"(.+?)_?(?:{'|'.join(LEAST)})")


def with_new_name(S: State, var: Term, term: Term, assumed: bool) -> Term:
    """A new name is a parameter, unless it is pi or it is made of the names that there are."""
    if (cost := _cost_of(S, var)) is not None:
        return _with_least_value(S, cost, var, term)
    if not assumed and term is not var:
        _refuse_lookalike(S, var, term)
    if var is PI and not (assumed and makes_pi_a_variable([term])):
        S._scope.declare(PI_BOUNDS)
    if var.sort != REAL:
        _tie_to_sequence(S, var, [*S._names.values(), *term.variables])
    scalars = {name for name, other in S._names.items() if other.sort in SCALARS}
    if term is not var and (factors := as_product(var.name, scalars - {S.index.name})):
        raise InputError(
            f"{var} is ambiguous: write either {'*'.join(factors)}, or for a new parameter "
            f"declare it by S.symbol({var.name!r})"
        )
    return term


def _refuse_lookalike(S: State, var: Term, term: Term) -> None:
    """A name that is new in a claim is free, which it is not if it was meant as one of these."""
    stem, _, subscript = var.name.rpartition("_")
    named, twin, meant = S._names.get(stem), S._names.get(stem.swapcase()), ""
    if var.name == "e" and (term.variables == {var} or _has_exp(term, *S._scope.declared)):
        meant = "exp(1)"
    elif named is None and twin in term.variables and twin.sort == COST and subscript in LEAST:
        meant = f"{twin}_{subscript}"
    elif named in term.variables and named.sort == COST and subscript.isdigit():
        meant = f"the value of {stem} at an iterate"
    elif named in term.variables and named.sort == COST and subscript in LOWER:
        meant = f"a lower bound, declared with at_least={var.name!r},"
    elif named is not None and subscript.isdigit() and S.index in named.variables - {named}:
        meant = f"{stem}({subscript}), with {stem} named by `sequence`,"
    if meant and var.sort == REAL:
        raise InputError(
            f"{var} is ambiguous: write either {meant} or for a new parameter declare it by "
            f"S.symbol({var.name!r})"
        )


def _has_exp(*terms: Term) -> bool:
    return any(part.op == "exp" for part in subterms(*terms))


def _cost_of(S: State, var: Term) -> Term | None:
    """The cost of which a name such as f_star looks like the least value."""
    least = _LEAST_VALUE.fullmatch(var.name)
    cost = S._names.get(least[1]) if least and var.sort == REAL else None
    return cost if cost is not None and cost.sort in (COST, (INT, COST)) else None


def _with_least_value(S: State, cost: Term, var: Term, term: Term) -> Term:
    """f^* is the value of f at its minimiser, unless it is being declared a lower bound."""
    found = (minimiser_in(hypothesis) for hypothesis in S._scope.declared)
    points = [point for point, f in filter(None, found) if f is cost]
    points += [x for a in S._assumptions if (x := a._least_point(cost)) is not None]
    if points:
        return substitute(term, {var: cost(points[0])})
    points = [y for y in term.variables if (y.sort, REAL) == cost.sort]
    if term is var or any(term is (var <= cost(y)) for y in points):
        return term
    raise InputError(
        f"{var} is ambiguous: for the least value of {cost}, declare {cost} with a `minimiser`; "
        f"for a lower bound, with at_least={var.name!r}"
    )


def refuse_unrelated_least_value(S: State, formula: Term) -> None:
    """An f_star that is older than f has nothing to do with it, until a hypothesis says so."""
    for var in formula.variables if formula.sort == FORMULA else ():
        pair = {var, cost := _cost_of(S, var)}
        if pair <= formula.variables and not any(pair <= h.variables for h in S._scope.declared):
            raise InputError(
                f"{var} is ambiguous: no hypothesis relates it to {cost}. For the least value, "
                f"assume that it is {cost} at the minimiser; else give it another name"
            )


def _tie_to_sequence(S: State, sequence: Term, earlier: Sequence[Term]) -> None:
    """Once gamma_k has made gamma a sequence, an earlier gamma_0 is its first value."""
    integers = {name: var for name, var in S._names.items() if var.sort == INT}
    for var in dict.fromkeys(earlier):
        if var.op == "var" and var.sort == REAL and var.name.startswith(f"{sequence.name}_"):
            with suppress(InputError):
                if (value := parse(var.name, integers | {sequence.name: sequence})).op == "call":
                    S._scope.declare(syntax.eq(value, var))
