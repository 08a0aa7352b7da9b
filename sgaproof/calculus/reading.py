"""Read a formula in a setting's names, and refuse one that could be taken in another sense."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from types import FrameType
from typing import TYPE_CHECKING

from sgaproof.calculus.conditions import links, minimiser_in
from sgaproof.calculus.filtration import FILTRATION
from sgaproof.calculus.logic import tidy_indices
from sgaproof.calculus.spelling import NOTATION
from sgaproof.errors import InputError
from sgaproof.kernel import syntax
from sgaproof.kernel.blocks import entries
from sgaproof.kernel.normal import by_order, canonical, normal, same
from sgaproof.kernel.signature import COST, FORMULA, INT, REAL, SCALARS, VECTOR, Sort, describe
from sgaproof.kernel.terms import Term, as_term, substitute, subterms
from sgaproof.language import parse
from sgaproof.language.constants import PI, PI_BOUNDS, makes_pi_a_variable
from sgaproof.language.names import as_product
from sgaproof.language.parser import parse_statement
from sgaproof.language.size import within_limits

if TYPE_CHECKING:
    from sgaproof.calculus.setting import Setting, Text

LEAST = ("star", "min", "inf", "opt")  # as subscripts of a cost


def read(S: Setting, text: Text, bound: Sequence[Term] = (), assumed: bool = False) -> Term:
    """A term, whose new names join the setting. Those of `bound` stand for these variables."""
    if isinstance(text, str):
        term = _read_text(S, text, bound, assumed)
    else:
        term = within_limits(as_term(text))
    for var in sorted(term.variables - {FILTRATION, *bound}, key=by_order):
        refuse_twin(var, S.names.setdefault(var.name, var))
    return tidy_indices(term)


def _read_text(S: Setting, text: str, bound: Sequence[Term], assumed: bool) -> Term:
    names = _names(S) | {var.name: var for var in bound}
    arguments = dict(_arguments_of_lambdas())
    moved = arguments.pop(S.index.name, None)
    names |= arguments
    conditions, term = _parse(S, text, names)
    term = term.args[0] if term.op == "always" else term  # as every formula here holds
    term = syntax.implies(*_not_in_force(S, conditions), term)
    refuse_undeclared_noise(term, names)
    for var in sorted(term.variables - {FILTRATION, *names.values()}, key=by_order):
        if var.name not in names:
            term = _with_new_name(S, var, term, assumed)
    return term if moved is None else substitute(term, {S.index: moved})


def _names(S: Setting) -> dict[str, Term]:
    """All that a result of the setting may be printed with."""
    symbols = {var.name: var for hypothesis in S.declared for var in hypothesis.variables}
    return symbols | {name: term for term, name in S.abbreviations.items()} | S.names


def _arguments_of_lambdas() -> Iterator[tuple[str, Term]]:
    """In `total(lambda j: S["x(j)"], 0, N)` the text is to see j. The outermost comes first."""
    found = []
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        caller, code = frame.f_back, frame.f_code
        if caller is not None and caller.f_globals is vars(syntax) and code.co_argcount:
            value = frame.f_locals.get(code.co_varnames[0])
            own = frame.f_globals.get("__name__", "").startswith("sgaproof.")
            if isinstance(value, Term) and not own:
                found.append((code.co_varnames[0], value))
        frame = caller
    return reversed(found)


def _parse(S: Setting, text: str, names: Mapping[str, Term]) -> tuple[list[Term], Term]:
    """Parse text. If a call in it is ill-formed, say how its functions are called."""
    customary = {name: latex for name, latex in NOTATION.items() if name in names}
    notation = {n: x for n, x in customary.items() if x[1:].removeprefix("var") not in names}
    try:
        return parse_statement(text, names, S.index, notation | S.notation)
    except InputError as error:
        typed = (name for name in dict.fromkeys(re.findall(r"\w+", text)) if name in S.names)
        forms = [form for name in typed if (form := _usage(S, name, S.names[name].sort))]
        if forms and "does not apply" in str(error):
            raise InputError(f"{error}\n  these are written {', '.join(forms)}") from None
        raise


def _not_in_force(S: Setting, conditions: Sequence[Term]) -> list[Term]:
    """The conditions after a closing `if` or `where` that say more than the setting does."""
    if not conditions:
        return []
    in_force = {part for hypothesis in S.declared for part in _parts(plain_form(hypothesis))}

    stated = (link for condition in conditions for link in links(condition))
    return [c for c in stated if not (_is_evident(c) or {*_parts(plain_form(c))} <= in_force)]


def _parts(formula: Term) -> Iterator[Term]:
    """The formulas that one joins by `and`, beneath its quantifiers and conditions too."""
    if formula.op == "and":
        yield from (part for link in formula.args for part in _parts(link))
    elif formula.op in ("forall", "implies"):
        *conditions, conclusion = formula.args
        yield from (formula.with_args([*conditions, part]) for part in _parts(conclusion))
    else:
        yield formula


def _is_evident(formula: Term) -> bool:
    """Whether a formula only gives the value of an abbreviation, or says that an integer is one."""
    match formula.op, formula.args:
        case "forall", [body]:
            return _is_evident(body)
        case "eq", [left, right]:
            return same(left, right) or (right.sort == INT and left is syntax.ceil(right))
        case "block_eq", [left, right]:
            parts = (part for row in entries(left - right) for entry in row for part in entry[:2])
            return not any(normal(part).coefficients for part in parts)
    return False


def plain_form(formula: Term) -> Term:
    """One term for the ways of saying that a formula holds almost surely."""

    def plain(part: Term) -> Term:
        if part.op == "always":
            return plain(part.args[0])
        if part.op == "implies" and not part.args[0].random:
            return part.with_args([part.args[0], plain(part.args[1])])
        return part.with_args(map(plain, part.args)) if part.op in ("and", "forall") else part

    def sized(part: Term) -> Term:
        if part.op == "finite" and part.args[0].op in ("abs", "norm", "opnorm"):
            return part.with_args([part.args[0].args[0], part.args[1]])
        if part.op == "and":
            return syntax.all_of(map(sized, links(part)))
        return part.with_args(map(sized, part.args)) if part.sort == FORMULA else part

    return canonical(sized(plain(formula)))


def _with_new_name(S: Setting, var: Term, term: Term, assumed: bool) -> Term:
    """A new name is a parameter, unless it is pi or it is made of the names that there are."""
    stem, _, subscript = var.name.rpartition("_")
    cost = S.names.get(stem)
    if cost is not None and cost.sort == COST and subscript in LEAST:
        return _with_least_value(S, cost, var, term)
    if var is PI and term is not PI and not (assumed and makes_pi_a_variable([term])):
        S.declare(PI_BOUNDS)
    if var.sort != REAL:
        _join_values(S, var, [*S.names.values(), *term.variables])
    scalars = {name for name, other in S.names.items() if other.sort in SCALARS}
    if term is not var and (factors := as_product(var.name, scalars - {S.index.name})):
        raise InputError(
            f"{var} is ambiguous: write either {'*'.join(factors)}, or for a new parameter "
            f"declare it by S.symbol({var.name!r})"
        )
    return term


def _with_least_value(S: Setting, cost: Term, var: Term, term: Term) -> Term:
    """f^* is the value of f at its minimiser, unless it is being declared a lower bound."""
    found = (minimiser_in(hypothesis) for hypothesis in S.declared)
    points = [point for point, f in filter(None, found) if f is cost]
    points += [law[1] for (f, kind), law in S.laws.items() if f is cost and "minimised" in kind]
    if points:
        return substitute(term, {var: cost(points[0])})
    if term is var or any(term is (var <= cost(y)) for y in term.variables if y.sort == VECTOR):
        return term
    raise InputError(
        f"{var} is ambiguous: for the least value of {cost}, declare {cost} with a `minimiser`; "
        f"for a lower bound, with at_least={var.name!r}"
    )


def _join_values(S: Setting, sequence: Term, earlier: Sequence[Term]) -> None:
    """Once gamma_k has made gamma a sequence, an earlier gamma_0 is its first value."""
    integers = {name: var for name, var in S.names.items() if var.sort == INT}
    for var in dict.fromkeys(earlier):
        if var.op == "var" and var.sort == REAL and var.name.startswith(f"{sequence.name}_"):
            with suppress(InputError):
                if (value := parse(var.name, integers | {sequence.name: sequence})).op == "call":
                    S.declare(syntax.eq(value, var))


def _usage(S: Setting, name: str, sort: Sort) -> str:
    places: list[str] = []
    while isinstance(sort, tuple):
        places.append({INT: "j" if places else S.index.name, VECTOR: "y"}.get(str(sort[0]), "t"))
        sort = sort[1]
    return f"{name}({', '.join(places)})" if places else ""


def kind(var: Term) -> str:
    """What a symbol ranges over, which its name does not show."""
    return f"{'random' if var.random else 'constant'} {describe(var.sort)}"


def refuse_twin(var: Term, namesake: Term) -> None:
    if namesake.op == "var" and namesake is not var and namesake.name == var.name:
        raise InputError(f"{var} is a {kind(namesake)} here, and cannot also be a {kind(var)}")


def refuse_undeclared_noise(term: Term, names: Mapping[str, Term]) -> None:
    """A new name is a constant, so a misspelt noise would have no variance."""
    if term.variables <= {*names.values()}:
        return
    for part in subterms(term):
        if part.op == "expect" and not part.args[0].random:
            named = {var for other in names.values() for var in other.variables}
            if new := sorted(var.name for var in part.args[0].variables - named):
                raise InputError(
                    f"nothing is random in {part}: a new name, such as {new[0]}, is a constant. "
                    "Declare it first, by `noise`, `process` or `symbol`"
                )
