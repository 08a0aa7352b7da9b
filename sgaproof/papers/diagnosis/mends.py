"""Small changes to a step, or to its step-size, of which one may make it hold."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from sgaproof import language
from sgaproof.errors import InputError
from sgaproof.instances.checking import always, findings
from sgaproof.instances.instance import Instance
from sgaproof.instances.search.backtracking import Refutation
from sgaproof.instances.search.noises import is_parameter
from sgaproof.kernel.normal import canonical, normal, to_term
from sgaproof.kernel.signature import FIELD, INT, SCALARS
from sgaproof.kernel.syntax import eq
from sgaproof.kernel.terms import (
    Term,
    as_term,
    bind,
    make,
    open_binder,
    substitute,
    subterms,
    variable,
)
from sgaproof.papers.diagnosis import unsaid
from sgaproof.papers.diagnosis.symbols import Symbols, relation_of, with_relation
from sgaproof.proof.engine.logic import at, replace, tidy_indices
from sgaproof.search import budget
from sgaproof.search.ranges.ceilings import NoCeiling, by_powers, critical
from sgaproof.semantics import scalars
from sgaproof.semantics.algebraic import to_float
from sgaproof.semantics.coordinates import variables_of

SIFTING = 500_000  # work, to hold all the edits of a step against its instances
EDIT = 1500  # for one on one instance, besides its outcomes
FACTORS = 2, Fraction(1, 2), 4, Fraction(1, 4)
SUMMED = variable("_summed", INT)


class Edit(NamedTuple):
    """A term with one change."""

    term: Term
    kind: str  # "sign", "index", "factor", "constant" or "relation"


ORDER = {"sign": 0, "index": 0, "factor": 1, "constant": 2, "relation": 3}


def edits(goal: Term, place: int) -> Iterator[Edit]:
    """Each goal that differs in one sign, factor or index, on the side at some `place`."""
    relation = relation_of(goal)
    constants = [x for x in variables_of([relation]) if x.sort in SCALARS and not x.random]
    for new, kind in _of_summand(relation.args[place], constants):
        with suppress(InputError):
            yield Edit(with_relation(goal, _with(relation, place, new)), kind)
    if relation.args[0].sort in SCALARS:
        a, b = relation.args
        turned = (a <= b, b <= a) if relation.op == "eq" else (make(relation.op, [b, a]),)
        yield from (Edit(with_relation(goal, other), "relation") for other in turned)


def _with(term: Term, place: int, new: Term) -> Term:
    return term.with_args([*term.args[:place], new, *term.args[place + 1 :]])


def _of_summand(term: Term, constants: Sequence[Term]) -> Iterator[Edit]:
    yield from _within(term, constants)
    if term.op != "add":
        yield Edit(-term if (plain := _unsigned(term)) is None else plain, "sign")
        yield from (Edit(_times(as_term(c), term), "factor") for c in FACTORS)
        for c in constants:
            yield from (Edit(_times(factor, term), "constant") for factor in (c, 1 / c))


def _unsigned(term: Term) -> Term | None:
    """A product less the minus sign at its head, if it has one."""
    if term.op == "neg":
        return term.args[0]
    if term.op == "number" and term.data < 0:
        return as_term(-term.data)
    head = _unsigned(term.args[0]) if term.op in ("mul", "div") else None
    return None if head is None else _with(term, 0, head)


def _times(factor: Term, term: Term) -> Term:
    """A product, with the factor taken into the numbers and constants at its head."""
    if term.op == "neg":
        return -_times(factor, term.args[0])
    if term.sort in SCALARS and all(map(is_parameter, term.variables)) and term.depth < 6:
        return min(language.cancel(factor * term), factor * term, key=lambda t: len(str(t)))
    forms = [factor * term]
    if term.op in ("mul", "div"):
        forms.insert(0, _with(term, 0, _times(factor, term.args[0])))
    if term.op == "div":
        forms.insert(1, _with(term, 1, _times(1 / factor, term.args[1])))
    return min(map(_without_one, forms), key=lambda t: len(str(t)))


def _without_one(term: Term) -> Term:
    place = int(term.op == "div")
    plain = term.op in ("mul", "div") and term.args[place] is as_term(1)
    return term.args[1 - place] if plain else term


def _within(term: Term, constants: Sequence[Term]) -> Iterator[Edit]:
    if term.sort == FIELD or not term.args:
        return
    if term.op == "lambda":
        if term.data == (INT, False) and SUMMED not in term.variables:
            for new, kind in _of_summand(open_binder(term, SUMMED), constants):
                yield Edit(bind("lambda", SUMMED, new), kind)
        return
    if term.op in ("call", "norm", "expect", "dot", "add") and term.sort != INT:
        for n in (n for n in variables_of([term]) if n.sort == INT and not n.random):
            yield from (Edit(at(term, n, n + step), "index") for step in (1, -1))
    if term.op == "pow":
        powers = (n for n in (term.data - 1, term.data + 1) if n)
        yield from (Edit(term.args[0] ** n, "constant") for n in powers)
    if term.op == "log":
        yield Edit(1 + term, "factor")
    for place, arg in enumerate(term.args):
        if arg.sort == INT and term.op in ("call", "sum", "power"):
            changes: Iterator[Edit] = (Edit(canonical(arg + step), "index") for step in (1, -1))
        else:
            changes = (_of_summand if term.op == "add" else _within)(arg, constants)
        for new, kind in changes:
            with suppress(InputError):
                yield Edit(tidy_indices(_with(term, place, new)), kind)


def plausible(
    goal: Term, place: int, failure: Refutation, others: Sequence[Instance]
) -> dict[Edit, float]:
    """The edits of one side that hold on some instances, with their slack; the tightest first."""
    first = failure.finding.index or 0
    places = [(failure.instance, [first]), *((one, range(first, first + 2)) for one in others)]
    ranks: dict[Edit, tuple[bool, bool, float, int, int]] = {}

    def sift() -> None:
        for edit in sorted(dict.fromkeys(edits(goal, place)), key=lambda e: ORDER[e.kind]):
            slack = 0.0
            for instance, indices in places:
                budget.charge(EDIT)
                found = findings.along(instance.tree, edit.term, indices)
                if not found:
                    break
                if found.left is not None and found.right is not None:
                    slack += to_float(found.right) - to_float(found.left)
            else:
                far_fetched = edit.kind == "constant" and slack > 0
                simplicity = ORDER[edit.kind], sum(1 for _ in subterms(edit.term))
                ranks[edit] = edit.kind == "relation", far_fetched, slack, *simplicity

    with suppress(budget.OutOfBudget):
        budget.within(SIFTING, sift)
    return {edit: ranks[edit][2] for edit in sorted(ranks, key=ranks.__getitem__)}


def ceilings(symbols: Symbols, gains: Sequence[Term], failure: Refutation) -> list[Term]:
    """Conditions on some gains that rule out an instance: where a coefficient changes its sign."""
    tree, index = failure.instance.tree, failure.finding.index or 0
    relation, found = relation_of(symbols.goal), list[Term]()
    for step in map(symbols.now, gains):
        with suppress(NoCeiling, InputError, *scalars.OPEN):
            for p in _boundaries(relation, step):
                found += _sides_of(symbols, p, step, relation.op == "eq")
        stated = (c.args[1] for c in symbols.said if c.op in ("le", "lt") and c.args[0] is step)
        scales = [*(2 / L for L in unsaid.smoothness(symbols)), *stated][-1:]
        found += [step <= language.cancel(c / n) for c in scales for n in (1, 2, 4, 8)]
        found += [eq(step, 1 / L) for L in unsaid.smoothness(symbols)]
        found += [step <= 1] * (not scales)
    return [c for c in dict.fromkeys(found) if always.hold_at(tree, [~c], index)]


def _boundaries(relation: Term, step: Term) -> Iterator[Term]:
    """The irreducible factors, in a step-size, of the coefficients of the gap between two sides."""
    u = variable("_step")
    gap = replace(relation.args[1] - relation.args[0], {step: u})
    parts = normal(gap).split(lambda atom: not all(map(is_parameter, atom.variables)))
    for coefficient in map(to_term, parts.values()):
        yield from (substitute(p, {u: step}) for p in critical(coefficient, {u}) if p is not u)


def _sides_of(symbols: Symbols, p: Term, step: Term, exactly: bool) -> list[Term]:
    """That a step-size is below the root of a polynomial, or at it."""
    powers, scope = by_powers(p, step), symbols.S._scope
    if 0 not in powers:
        return []
    if scope.attempt(powers[0] <= 0, effort=0):
        powers = {n: canonical(-c) for n, c in powers.items()}
    rising = [(n, canonical(-c)) for n, c in powers.items() if n]
    if [n for n, _ in rising] == [1] and scope.attempt(0 < rising[0][1], effort=0):
        root = language.cancel(powers[0] / rising[0][1])
        return [step <= root] * (not exactly) + [eq(step, root)] * bool(root.variables)
    small = language.tidy(sum((c * step**n for n, c in rising), as_term(0)), step)
    return [small <= language.tidy(powers[0])] * (not exactly)
