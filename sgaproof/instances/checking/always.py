"""Show that a hypothesis holds at every index, in every state that can be reached.

It is evaluated at a symbolic index and state. Induction helps, with bounds on the entries of the
state as its invariant. This needs only evidence, so a saved proof's instance is verified by it too.
"""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from math import ceil, floor

from sgaproof.instances.deciding import failure, shown
from sgaproof.instances.model.equations import defined_by
from sgaproof.instances.model.invariants import Bound, invariant, within
from sgaproof.instances.model.meanings import (
    from_the_start,
    is_for_every_index,
    is_over_members,
)
from sgaproof.instances.model.tree import Tree
from sgaproof.instances.model.valuation import ANY, Misfit, Outcome
from sgaproof.kernel.normal import gap, normal, to_term
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import FALSE, E, add_up, all_of, always, finite, implies, ne
from sgaproof.kernel.terms import Term, as_term, bind, open_binder, subterms
from sgaproof.proof.engine.filtration import FILTRATION, GROWS
from sgaproof.proof.engine.logic import at
from sgaproof.semantics import scalars
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.semantics.definedness import needs
from sgaproof.semantics.exact import Undefined
from sgaproof.semantics.frames import Frame, cases_of_all, holds, opened
from sgaproof.semantics.operations import PARTIAL
from sgaproof.semantics.scalars import Scalar, Truth

MAX_EARLY = 50  # indices that are checked one by one, before the rest are checked at once
LATE_STARTS = (1, 10, 1000)  # of what is assumed from some index on


def holds_always(tree: Tree, hypothesis: Term, thorough: bool = True) -> bool:
    """Whether a hypothesis is shown to hold. Only if `thorough` is induction tried."""
    with suppress(*scalars.OPEN):
        if defined_by(tree.stated, hypothesis) is not None:
            return _is_defined(tree, hypothesis, thorough)
        return hypothesis is GROWS or _is_shown(tree, hypothesis, thorough)
    return False


def conditions_of(statement: Term, random: bool = False) -> list[Term]:
    """What an implication asks of the parameters and the index; if `random`, also of the draws."""
    if statement.op != "implies" or statement.args[1] is FALSE:  # that is a negation
        return []
    own = [part for part in conjuncts(statement.args[:1]) if random or not part.random]
    return own + conditions_of(statement.args[1], random)


def sometimes(event: Term) -> Term:
    """That an event has a positive probability."""
    return ~always(~event)


def possible(conditions: Sequence[Term]) -> list[Term]:
    """The conditions that are not random, and that the others can hold together."""
    events = [part for part in conditions if part.random]
    sure = [part for part in conditions if not part.random]
    return [*sure, sometimes(all_of(events))] if events else sure


def least_index(tree: Tree, conditions: Sequence[Term]) -> int | None:
    """The least index that the lower bounds among some conditions allow, if there are any."""
    k, bounds = tree.model.index, list[int]()
    for condition in conjuncts(conditions):
        if condition.op in ("lt", "le") and condition.args[1] is k:
            with suppress(*scalars.OPEN):
                if isinstance(low := Frame(tree, None)(condition.args[0]), Fraction):
                    bounds.append(ceil(low) if condition.op == "le" else floor(low) + 1)
    return max(bounds, default=None)


def index_meeting(tree: Tree, conditions: Sequence[Term], steps: int) -> int | None:
    """An index from 0 on at which all the conditions hold, if one is found."""
    first = max(least_index(tree, conditions) or 0, 0)
    for index in range(first, first + steps + 1):
        if hold_at(tree, conditions, index):
            return index
    late = failing_index(tree, ~all_of(conditions))
    return late if late is not None and hold_at(tree, conditions, late) else None


def hold_at(tree: Tree, formulas: Sequence[Term], index: int) -> bool:
    with suppress(*scalars.OPEN):
        return all(holds(tree, h, {tree.model.index: Fraction(index)}) for h in formulas)
    return False


def failing_index(tree: Tree, formula: Term) -> int | None:
    """An index from 0 on at which a formula may fail, where it depends on no state."""
    with suppress(*scalars.OPEN):
        truth = scalars.symbolic(scalars.every(_truths(tree, formula, ANY)))
        if not scalars.symbols_in(truth, scalars.STATE):
            point = failure(implies(ANY >= 0, truth))
            return None if point is None else scalars.integer(point[ANY])  # type: ignore[arg-type]
    return None


def holds_from(tree: Tree, formula: Term, first: int, thorough: bool = False) -> bool:
    """Whether a formula is shown to hold at every index from one on."""
    k, start = tree.model.index, max(first, 0)

    def from_index(formula: Term, index: int, bounded: bool = False, signs: bool = False) -> bool:
        with suppress(*scalars.OPEN):
            bounds = invariant(tree, signs) if bounded else []
            truths = _truths(tree, formula, scalars.add([ANY, Fraction(index)]), bounds)
            return all(shown(_from_zero(truth)) for truth in dict.fromkeys(truths))
        return False

    def before(index: int) -> bool:
        early = range(first, index)
        return len(early) <= MAX_EARLY and all(hold_at(tree, [formula], i) for i in early)

    if not thorough:
        return before(start) and from_index(formula, start)
    forms = dict.fromkeys([formula, _given_the_past(tree, formula)])
    needed = list(subterms(*tree.model.terms_needed(formula)))
    remembers = any(part in tree.model.recursions or part.op == "sum" for part in needed)
    if remembers and needs(formula) and before(start) and from_index(formula, start, True, True):
        return True  # signs are cheap to find, and are often all that a denominator needs
    # A formula may look back, or need an integer past 0 to be at least 1.
    later = range(start, start + 3)
    if any(before(i) and from_index(f, i, remembers) for i in later for f in forms):
        return True
    steps = {f: implies(f, at(f, k, k + 1)) for f in forms if remembers and before(start)}
    return any(hold_at(tree, [f], start) and from_index(steps[f], start, True) for f in steps)


def _from_zero(truth: Truth) -> Truth:
    return implies(ANY >= 0, truth) if isinstance(truth, Term) and ANY in truth.variables else truth


def _truths(tree: Tree, formula: Term, index: Scalar, bounds: Sequence[Bound] = ()) -> list[Truth]:
    """On each outcome, in the states within some bounds."""
    observe = Frame(tree, None, {tree.model.index: index}).observable(formula)

    def where_reached(outcome: Outcome) -> Truth:
        truth: Truth = observe(outcome)
        if isinstance(truth, bool) or not bounds:
            return truth
        return implies(*within(tree, bounds, outcome.state), truth)

    return tree.values(where_reached)


def _is_shown(tree: Tree, formula: Term, thorough: bool) -> bool:
    k = tree.model.index
    if from_the_start(formula) is not formula:
        starts = (0, *LATE_STARTS) if thorough else (0,)
        return any(holds_always(tree, from_the_start(formula, n), thorough) for n in starts)
    if formula.op in ("and", "always"):
        return all(holds_always(tree, part, thorough) for part in formula.args)
    if formula.op == "implies" and not formula.args[0].random:
        with suppress(*scalars.OPEN):
            return not holds(tree, formula.args[0]) or holds_always(tree, formula.args[1], thorough)
    members = cases_of_all(Frame(tree, None), formula) if is_over_members(formula) else None
    if members is not None and all(holds_always(tree, one, thorough) for one in members):
        return True
    if is_for_every_index(formula, k):
        body = open_binder(formula, k)
        first = least_index(tree, conditions_of(body))
        if first is not None and (
            (seen := holds_from(tree, body, first, thorough)) or not thorough
        ):
            return seen
    return all(map(shown, dict.fromkeys(tree.values(Frame(tree, None).observable(formula)))))


def _given_the_past(tree: Tree, formula: Term) -> Term:
    """What is linear in some means follows from the same of the means given the past."""
    members = cases_of_all(Frame(tree, None), formula) if is_over_members(formula) else None
    if formula.op == "and" or members:
        return all_of(_given_the_past(tree, part) for part in members or formula.args)
    if formula.op == "implies" and not formula.args[0].random:
        return implies(formula.args[0], _given_the_past(tree, formula.args[1]))
    if formula.op not in ("lt", "le", "eq") or formula.random or gap(formula).sort not in SCALARS:
        return formula
    k = tree.model.index
    parts = normal(gap(formula)).split(lambda atom: atom.op == "expect" and k in atom.variables)
    if max(map(len, parts), default=0) != 1:
        return formula
    past, summands, premises = FILTRATION(k - tree.model.lag), list[Term](), [*needs(formula)]
    for means, factor in sorted(parts.items(), key=lambda part: [m.order for m in part[0]]):
        summands.append(to_term(factor) * (E(means[0].args[0], past) if means else 1))
        premises += [finite(mean.args[0]) for mean in means]
    return all_of([*premises, formula.with_args([as_term(0), add_up(summands)])])


def _is_defined(tree: Tree, definition: Term, thorough: bool) -> bool:
    """A definition holds if its value exists; one for all integers may lack it at a few."""
    k, needed = tree.model.index, tree.model.terms_needed(definition)
    if any(x in definition.variables for x in tree.model.recursions):
        tree.check_updates()
    if all(_is_total(tree, part) for part in subterms(*needed)):
        return True
    timed = is_for_every_index(definition, k) and not is_over_members(definition)
    formula = open_binder(definition, k) if timed else definition
    with tree.glancing():
        if timed and formula.op != "implies":
            return any(_has_value(tree, formula, index) for index in (1, 0, 1000))
        try:
            _truths(tree, formula, ANY)
        except Undecided:
            own = _needs_of(definition)
            return _has_value(tree, formula, 0) and _is_shown(tree, own, thorough)
    return _is_shown(tree, definition, thorough)


def _is_total(tree: Tree, term: Term) -> bool:
    """Whether the outermost operation is plainly defined wherever its arguments are."""
    if term.op == "div" and not term.args[1].random and not term.args[1].loose:
        # A member index has a value of its own, but in a family's formula it stands for each.
        each = {i: i for own, _ in tree.model.meanings.values() for i in own if i.sort in SCALARS}
        with suppress(*scalars.OPEN):
            return Frame(tree, None, each)(ne(term.args[1], 0)) is True
    return term.op not in PARTIAL


def _has_value(tree: Tree, formula: Term, index: int) -> bool:
    """A value that is only hard to compute is one."""
    try:
        _truths(tree, formula, Fraction(index))
    except scalars.OPEN as error:
        return not isinstance(error, Undefined | Misfit)
    return True


def _needs_of(definition: Term) -> Term:
    if definition.op == "forall":
        var, body = opened(definition)
        return bind("forall", var, _needs_of(body))
    if definition.op == "implies":
        return implies(definition.args[0], _needs_of(definition.args[1]))
    return all_of(needs(definition))
