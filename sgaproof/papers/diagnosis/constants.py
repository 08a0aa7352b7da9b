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
from sgaproof.instances.search.coefficients import normalised
from sgaproof.kernel.normal import canonical, gap, normal
from sgaproof.kernel.syntax import all_of, implies, ne
from sgaproof.kernel.terms import Term, subterms
from sgaproof.papers.diagnosis.pool import LOOKING, within
from sgaproof.papers.diagnosis.symbols import Symbols, on_numbers, relation_of
from sgaproof.semantics import scalars
from sgaproof.semantics.frames import Frame


def _with(failure: Refutation, changed: Mapping[Term, Meaning | None]) -> Tree:
    """The outcomes with other meanings. A constant that has none stays a symbol."""
    model = failure.instance.model
    meanings = {x: one for x, one in {**model.meanings, **changed}.items() if one is not None}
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
    """Whether a goal fails at all values of some constants, so that no bound or choice helps.

    The value that a constant really has on the instance may lie outside what the paper allows. So
    only its sign counts, while a step-size keeps its bounds.
    """
    gains = [x for x in free if x in symbols.gains]
    ranges = [c for c in symbols.said if on_numbers(c) and symbols.said[c] is None]
    ranges = [c for c in ranges if not c.variables.isdisjoint(gains)] + [0 < x for x in gains]
    ranges += [0 <= x for x in free if symbols.has_a_sign(x)]
    difference = canonical(gap(relation_of(symbols.goal)))
    ranges += [ne(x, 0) for x in free if _is_a_factor(x, difference)]

    def look() -> bool:
        tree = _with(failure, dict.fromkeys(free))
        frame = Frame(tree, None, {symbols.k: Fraction(failure.finding.index or 0)})

        def truth(formulas: Sequence[Term]) -> Term:
            return scalars.symbolic(scalars.every(tree.values(frame.observable(all_of(formulas)))))

        holds = normalised(truth([symbols.goal]))
        # Where a bound such as rho*norm(grad)**2 vanishes, no constant is generous enough.
        idle = difference.variables.intersection(free) - holds.variables
        return not idle and proves(implies(truth(ranges), ~holds))

    return not free or bool(within(LOOKING, look))


def _is_a_factor(x: Term, difference: Term) -> bool:
    """Whether a constant is in every term or below a bar, so that nothing is meant at x = 0."""
    below = any(t.op == "div" and x in t.args[1].variables for t in subterms(difference))
    return below or all(x in monomial for monomial in normal(difference).coefficients)
