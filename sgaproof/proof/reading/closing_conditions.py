"""Which of the conditions at the end of a formula a setting has as hypotheses already."""

from collections.abc import Iterator, Sequence

from sgaproof.kernel import syntax
from sgaproof.kernel.blocks import entries
from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.signature import FORMULA, INT
from sgaproof.kernel.terms import Term
from sgaproof.proof.state import State
from sgaproof.semantics.coordinates import conjuncts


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
            return syntax.all_of(map(sized, conjuncts([part])))
        return part.with_args(map(sized, part.args)) if part.sort == FORMULA else part

    return canonical(sized(plain(formula)))
