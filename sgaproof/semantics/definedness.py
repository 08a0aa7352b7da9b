"""Where a term has a value, by the kernel's own `obligations`.

The logic is Kleene's: a comparison of undefined values is neither true nor false, and one true case
makes a disjunction true. A user's statement is read from left to right; see search/domains.py.
"""

from functools import lru_cache

from sgaproof.kernel.facts import Facts, obligations
from sgaproof.kernel.signature import BINDERS, FORMULA, INT, LINEAR, Sort
from sgaproof.kernel.syntax import all_of, implies
from sgaproof.kernel.terms import Term, make, substitute, variable


@lru_cache(maxsize=1 << 16)
def needs(term: Term) -> tuple[Term, ...]:
    """What makes a term defined. Only the branch that an `if` takes need be."""
    if term.op in BINDERS:
        return ()
    found = [need for arg in term.args for need in needs(arg)]
    if found and term.sort == FORMULA and term.args[0].sort == FORMULA:
        return (surely(term) | surely(~term),)
    if found and term.op == "if":
        condition, *values = term.args
        branches = zip((condition, ~condition), map(needs, values), strict=True)
        return *needs(condition), *(implies(case, all_of(own)) for case, own in branches if own)
    sorts = tuple(arg.sort for arg in term.args)
    if sorts and all(sort in (INT, *LINEAR) for sort in sorts):
        places, conditions = _obligations(term.op, sorts, term.data)
        for condition in conditions:
            own = substitute(condition, dict(zip(places, term.args, strict=True)), pathwise=True)
            found += [own] if own.variables or not Facts().says(own) else []
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=1 << 10)
def _obligations(op: str, sorts: tuple[Sort, ...], data: int | None) -> tuple[list[Term], ...]:
    """A variable for each argument of an operation, and what the kernel requires of them."""
    places = [variable(f"_place{i}", sort) for i, sort in enumerate(sorts)]
    return places, obligations(make(op, places, data))


def surely(formula: Term, positive: bool = True) -> Term:
    """That a formula is true for all values of its undefined parts (`positive`), or for some."""
    if formula.op in ("and", "or", "not", "implies"):
        signs = [positive] * len(formula.args)
        if formula.op in ("not", "implies"):
            signs[0] = not positive
        return formula.with_args(map(surely, formula.args, signs))
    return all_of([*needs(formula), formula]) if positive else implies(*needs(formula), formula)
