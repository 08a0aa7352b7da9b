"""Whether other values of some constants could save a step, on an instance that breaks it.

This only decides whether to accuse or to search, so the hypotheses are not checked again.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from sgaproof.instances.checking import always
from sgaproof.instances.deciding import proves
from sgaproof.instances.model.meanings import Meaning
from sgaproof.instances.model.tree import Tree
from sgaproof.instances.search.backtracking import Refutation
from sgaproof.kernel.syntax import all_of, implies, ne
from sgaproof.kernel.terms import Term
from sgaproof.papers.diagnosis.pool import LOOKING, within
from sgaproof.papers.diagnosis.symbols import Symbols, on_numbers
from sgaproof.semantics import scalars
from sgaproof.semantics.frames import Frame


def _with(failure: Refutation, changed: Mapping[Term, Meaning | None]) -> Tree:
    """The outcomes with other meanings. A constant that has none stays a symbol."""
    model = failure.instance.model
    meanings = {x: one for x, one in (model.meanings | changed).items() if one is not None}
    tree = Tree(replace(model, meanings=meanings), failure.instance.assumed)
    tree.is_sketch = True
    return tree


def fails_scaled(failure: Refutation, goal: Term, x: Term, factor: Fraction) -> bool:
    """Whether a goal still fails once a parameter, or each value of it, is multiplied."""

    def look() -> bool:
        parameters, body = failure.instance.model.meanings.get(x, ((), None))
        if not isinstance(body, Term) or x in failure.instance.model.recursions:
            return False
        tree = _with(failure, {x: Meaning(parameters, factor * body)})
        return always.hold_at(tree, [always.sometimes(~goal)], failure.finding.index or 0)

    return bool(within(LOOKING, look))


def fails_whatever(failure: Refutation, symbols: Symbols, free: Collection[Term]) -> bool:
    """Whether a goal fails at all values of some constants, so that no bound or choice helps."""
    signs = [0 < x if x in symbols.gains else ne(x, 0) for x in free]
    said = [c for c in symbols.said if on_numbers(c) and c.variables.intersection(free)]
    bounds = [c for c in said if symbols.said[c] is None]

    def look() -> bool:
        tree = _with(failure, dict.fromkeys(free))
        frame = Frame(tree, None, {symbols.k: Fraction(failure.finding.index or 0)})

        def truth(formulas: Sequence[Term]) -> Term:
            return scalars.symbolic(scalars.every(tree.values(frame.observable(all_of(formulas)))))

        return proves(implies(truth([*signs, *bounds]), ~truth([symbols.goal])))

    return not free or bool(within(LOOKING, look))
