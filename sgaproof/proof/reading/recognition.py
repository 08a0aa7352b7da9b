"""Recognise in a text what a setting has printed: its hypotheses, and its results."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from sgaproof.kernel import syntax
from sgaproof.kernel.blocks import entries
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import BLOCK, FORMULA, INT
from sgaproof.kernel.terms import Term, substitute, subterms
from sgaproof.language import to_latex, to_text
from sgaproof.proof.state import TWO_SIDED, Record, State
from sgaproof.semantics.coordinates import conjuncts


def as_stated(S: State, term: Term) -> Term:
    """The setting's own term that is written like this one and means the same, or else this one.

    `a*(b*c)` prints as `a*b*c`, so the text alone cannot give the very same term back.
    """
    if not term.args:
        return term
    stated = [*reversed(S._book.stated.get(_letters(term), [])), *S._scope.declared]
    alike = [x for x in stated if x.variables == term.variables and x.sort == term.sort]
    if term in alike:
        return term
    twins = (x for x in alike if _unbracketed(x) & _unbracketed(term))
    return next((x for x in twins if _meaning(x) == _meaning(term)), term)


def note_stated(S: State, step: Record) -> None:
    """Keep the statement of a new result, with its sides and its value, to be recognised."""
    names_something = step._kind == "definition" or step._value is not None
    statement = _in_values(S, step.statement) if names_something else step.statement
    sides = statement.args if statement.op in TWO_SIDED else ()
    for term in (step._value, *reversed(sides), statement):
        if term is not None and term.args:
            S._book.stated.setdefault(_letters(term), []).append(term)


@lru_cache(maxsize=1 << 14)
def _letters(term: Term) -> frozenset[Term | int]:
    """The symbols and the larger numbers in a term, outside indices. Printing keeps them all."""
    if term.op == "number":
        return frozenset(n for n in abs(term.data).as_integer_ratio() if n > 1)
    parts = [x for x in term.args if x.sort != INT or term.op not in ("call", "sum")]
    return frozenset[Term | int]([term] * (term.op == "var")).union(*map(_letters, parts))


def _meaning(term: Term) -> object:
    """What brackets must not change: a formula's shape, and each quantity's value and domain."""
    if term.op == "finite":
        return plain_form(term), _domain(term)
    if term.sort == FORMULA:
        parts = conjuncts([term]) if term.op == "and" else term.args
        return term.op, term.data, [*map(_meaning, parts)]
    if term.sort == BLOCK:
        values = [[[*map(canonical, entry[:2])] for entry in row] for row in entries(term)]
        return values, _domain(term)
    return canonical(term), _domain(term)


def _domain(term: Term) -> set[tuple[str, Term]]:
    """Each denominator, radicand and the like at which a term may be undefined."""
    partial = (x for x in subterms(term) if x.op in ("div", "root", "log", "power", "inverse"))
    found = {(x.op, canonical(x.args[x.op == "div"])) for x in partial}
    return {(op, x) for op, x in found if x.op != "number" or x.data <= 0}


def _in_values(S: State, statement: Term) -> Term:
    """A definition has a symbol for the name that it gives. Text reads that name as its value."""
    values = {x: S._names.get(x.name, x) for x in statement.variables}
    named = {x: v for x, v in values.items() if v.args and (v.sort, v.random) == x.data[1:]}
    return substitute(statement, named) if named else statement


@lru_cache(maxsize=1 << 10)
def _unbracketed(term: Term) -> set[str]:
    return {re.sub(r"\\[bB]ig[lr]|[()]", "", show(term)) for show in (to_text, to_latex)}


def not_in_force(S: State, conditions: Sequence[Term], any_index: bool) -> list[Term]:
    """The conditions after a closing `if` or `where` that say more than the setting does.

    With `any_index`, the text is not about the present index, so a condition on the index stays.
    """
    if not conditions:
        return []
    in_force = {part for hypothesis in S._scope.declared for part in _parts(plain_form(hypothesis))}
    in_force = {part for part in in_force if not (any_index and S.index in part.variables)}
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
