"""Rename the variables of a claim canonically, so that their names cannot sway the search."""

from collections.abc import Sequence

from sgaproof.kernel.terms import Term, subterms, variable


def standard_names(given: Sequence[Term], claim: Term) -> dict[Term, Term]:
    """Number the variables: first those of the claim, then by the shapes of the hypotheses."""
    numbers: dict[Term, int] = {}
    parts = {formula: list(subterms(formula)) for formula in (claim, *given)}

    def shape(formula: Term) -> tuple[object, ...]:
        place = {term: k for k, term in enumerate(parts[formula])}
        linked = not formula.variables.isdisjoint(numbers)
        rows = [
            (t.op, t.sort, [numbers.get(t, -1)])
            if t.op == "var"
            else (t.op, str(t.data), [place[arg] for arg in t.args])
            for t in parts[formula]
        ]
        return linked, len(rows), rows

    waiting = [claim]
    while waiting:
        for term in parts[max(waiting, key=shape)]:
            if term.op == "var":
                numbers.setdefault(term, len(numbers))
        waiting = [formula for formula in given if not formula.variables <= numbers.keys()]
    return {var: variable(f"v{k:03}", var.sort, var.random) for var, k in numbers.items()}
