"""Recognise in a text what a setting has printed: its hypotheses, and its results."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from sgaproof.kernel import syntax
from sgaproof.kernel.blocks import entries
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import FORMULA, INT
from sgaproof.kernel.terms import Term, substitute
from sgaproof.language import to_latex, to_text
from sgaproof.proof.state import State
from sgaproof.semantics.coordinates import conjuncts


def as_stated(S: State, formula: Term) -> Term:
    """The statement of the result that is written like a formula, or else the formula.

    On the page `a*(b*c)` is `a*b*c`, so the text alone cannot give the very same term back.
    """
    stated = (step.statement for step in reversed(S._book.steps))
    meant = (_in_values(S, x) for x in stated if x.op == formula.op)
    alike = [x for x in meant if x.variables == formula.variables]
    if formula in alike:
        return formula
    twins = (x for x in alike if _unbracketed(x) & _unbracketed(formula))
    return next((x for x in twins if plain_form(x) is plain_form(formula)), formula)


def _in_values(S: State, statement: Term) -> Term:
    """A definition has a symbol for the name that it gives. Text reads that name as its value."""
    values = {x: S._names.get(x.name, x) for x in statement.variables}
    named = {x: v for x, v in values.items() if v.args and (v.sort, v.random) == x.data[1:]}
    return substitute(statement, named) if named else statement


@lru_cache(maxsize=1 << 10)
def _unbracketed(formula: Term) -> set[str]:
    return {re.sub(r"\\[bB]ig[lr]|[()]", "", show(formula)) for show in (to_text, to_latex)}


def not_in_force(S: State, conditions: Sequence[Term]) -> list[Term]:
    """The conditions after a closing `if` or `where` that say more than the setting does."""
    if not conditions:
        return []
    in_force = {part for hypothesis in S._scope.declared for part in _parts(plain_form(hypothesis))}

    stated = conjuncts(conditions)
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
        case "block_eq", _:
            return all(map(_is_evident, _real_equations(formula).args))
    return False


def _real_equations(equation: Term) -> Term:
    left, right = equation.args
    parts = (part for row in entries(left - right) for entry in row for part in entry[:2])
    return syntax.all_of(syntax.eq(part, 0) for part in parts)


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
        if part.op == "block_eq":
            return _real_equations(part)
        if part.op == "and":
            return syntax.all_of(map(sized, conjuncts([part])))
        return part.with_args(map(sized, part.args)) if part.sort == FORMULA else part

    return canonical(sized(plain(formula)))
