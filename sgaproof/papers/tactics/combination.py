"""Prove a line as a combination of facts, with multipliers that are functions of the parameters.

A linear program chooses a few facts at one sample of the parameters. Their multipliers are then
solved for as formulas, and held against the other samples. Only then is anything proved.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.normal import by_order, gap, normal
from sgaproof.kernel.polynomials import Monomial, Polynomial
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import ZERO, add_up, eq, ne
from sgaproof.kernel.terms import Term, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics import fractions
from sgaproof.papers.tactics.equations import identical, joined
from sgaproof.papers.tactics.forms import Forms
from sgaproof.papers.tactics.fractions import Factored
from sgaproof.papers.tactics.laws import Candidate
from sgaproof.papers.tactics.parameters import on_parameters, sign
from sgaproof.papers.tactics.samples import Samples, on_numbers
from sgaproof.proof.engine.certificates import combine
from sgaproof.proof.engine.iterates import head
from sgaproof.proof.engine.logic import follows, reverse
from sgaproof.proof.errors import ProofError, note, trying
from sgaproof.search import budget
from sgaproof.search.solvers.highs import cheapest_weights
from sgaproof.semantics.floating import Array

TRIES, SETBACKS = 7, 4  # samples for one combination; combinations that the kernel is asked for
TOLERANCE = 1e-7
NOTHING = Polynomial()


def _unproved() -> Theorem:
    """In place of the proof of a column that is not a fact."""
    raise ProofError(SLACK.formula)


SLACK = Candidate(as_term(0) <= 1, _unproved, 0.01)


class Column(NamedTuple):
    """A comparison, by the coefficient of each quantity in its gap, and their values."""

    source: Candidate
    coefficients: dict[Monomial, Polynomial]
    values: dict[Monomial, Array]


Plan = list[tuple[Column, Factored]]


class Table:
    """Comparisons as columns of numbers. The `linear` symbols count as quantities."""

    def __init__(self, forms: Forms, samples: Samples, linear: frozenset[Term]) -> None:
        self.forms, self.samples, self.linear = forms, samples, linear
        self._columns: dict[Term, Column | None] = {}
        self.unproved: set[Term] = set()

    def is_quantity(self, atom: Term) -> bool:
        if atom.op == "sum":
            return not on_numbers(atom) or not self.linear.isdisjoint(atom.variables)
        return not on_numbers(atom) or head(atom) in self.linear

    def column(self, source: Candidate) -> Column | None:
        if source.formula not in self._columns:
            column = None
            with suppress(InputError), trying("put {} in normal form", source.formula):
                groups = self.forms.polynomial(gap(source.formula)).split(self.is_quantity)
                ordered = sorted(groups, key=lambda m: sorted(map(by_order, m)))
                values = {m: self.samples.value(groups[m]) for m in ordered}
                values = {m: x for m, x in values.items() if x.any()}
                column = Column(source, groups, values)
            self._columns[source.formula] = column
        column = self._columns[source.formula]
        return column and column._replace(source=source)


def combined(table: Table, goal: Term, candidates: Sequence[Candidate]) -> Theorem | None:
    """The goal from some of the candidates, or None."""
    if not (target := table.column(Candidate(goal, _unproved, 0))):
        return None
    on_scalars = goal.args[0].sort in SCALARS
    usable = [c for c in candidates if (c.formula.args[0].sort in SCALARS) == on_scalars]
    usable = [c for c in (*usable, SLACK) if goal.op != "eq" or c.formula.op == "eq"]
    columns = [column for c in usable if (column := table.column(c)) and column.values]
    for _ in range(SETBACKS):
        columns = _useful(target, [c for c in columns if c.source.formula not in table.unproved])
        if (plan := _uniform(table.samples, target, columns)) is None:
            return None
        plan = sorted((pair for pair in plan if pair[0].source is not SLACK), key=_dearest)
        if not (idle := next((c for c, m in plan if not _has_its_sign(table, c, m)), None)):
            if (facts := _proved(table, plan)) is None:
                continue
            with trying("combine them"):
                return _finished(table, goal, facts)
            if not (idle := next((c for c, _ in plan if c.source.cost >= 1), None)):
                return None
        columns = [column for column in columns if column is not idle]
    return None


def _dearest(pair: tuple[Column, Factored]) -> float:
    return -pair[0].source.cost


def _has_its_sign(table: Table, column: Column, multiplier: Factored) -> bool:
    """No sample lies on a boundary, where a multiplier may yet have a denominator of 0."""
    with trying("use {}", column.source.formula):
        if column.source.formula.op != "eq":
            sign(table.forms, table.samples, multiplier)
        return all(on_parameters(table.forms, ne(factor, 0)) for factor in multiplier.below)
    return False


def _proved(table: Table, plan: Plan) -> list[tuple[Theorem, Factored]] | None:
    facts = []
    for (source, _, _), multiplier in plan:
        try:
            facts.append((source.prove(), multiplier))
        except (ProofError, Rejected):
            note("could not prove {}", source.formula)
            table.unproved.add(source.formula)
            return None
    return facts


def _uniform(samples: Samples, target: Column, columns: Sequence[Column]) -> Plan | None:
    """A combination that holds at all the samples.

    The cheapest at one of them may use a fact only in part. Then it is sought where that fails, in
    turn with other costs, and without the facts whose multipliers have changed their signs.
    """
    seen, doubted = list[int](), set[Term]()
    sample = next((n for n in range(len(samples)) if _is_finite(target, n)), None)
    while sample is not None and len(seen) < TRIES:
        trusted = [c for c in columns if len(seen) % 3 < 2 or c.source.formula not in doubted]
        plan = _plan(target, trusted, sample, eager=len(seen) % 2 == 1)
        if plan is None and len(trusted) < len(columns):
            plan = _plan(target, columns, sample)
        if plan is None or not (failing := _failing(samples, target, plan)).any():
            return plan
        signs = ((c.source, _value(samples, m)) for c, m in plan if c.source is not SLACK)
        doubted |= {c.formula for c, x in signs if c.formula.op != "eq" and (x < 0).any()}
        seen.append(sample)
        worst = (int(n) for n in np.argsort(-failing, kind="stable") if failing[n])
        sample = next((n for n in worst if n not in seen), None)
    return None


def in_terms_of(table: Table, c: Candidate, quantities: Sequence[Term]) -> Term | None:
    """A candidate as a comparison of some quantities, if it speaks of nothing else."""
    sources = (Candidate(eq(0, q), _unproved, 1) for q in (*quantities, as_term(1)))
    columns = [column for source in sources if (column := table.column(source)) and column.values]
    target = table.column(c) if c.formula.args[0].sort in SCALARS else None
    if not target or not any(target.values) or not _is_finite(target, 0):
        return None
    if not target.values.keys() <= {m for column in columns for m in column.values}:
        return None
    plan = _plan(target, columns, 0)
    value = add_up(m.term * q.source.formula.args[1] for q, m in plan or ())
    return (eq(0, value) if c.formula.op == "eq" else 0 <= value) if plan else None


def _is_finite(column: Column, sample: int) -> bool:
    return all(np.isfinite(x[sample]) for x in column.values.values())


def _useful(target: Column, columns: list[Column]) -> list[Column]:
    """Without the columns that have a quantity which nothing could make up for."""
    while True:
        count: dict[Monomial, int] = dict.fromkeys(target.values, 1)
        for quantity in (m for column in columns for m in column.values):
            count[quantity] = count.get(quantity, 0) + 1
        kept = [column for column in columns if all(count[m] > 1 for m in column.values)]
        if len(kept) == len(columns):
            return kept
        columns = kept


def _plan(target: Column, columns: Sequence[Column], n: int, eager: bool = False) -> Plan | None:
    """The cheapest combination at one sample, with its multipliers as formulas."""
    if not target.values:
        return []
    columns = [column for column in columns if _is_finite(column, n)]
    rows = list(dict.fromkeys(m for column in (target, *columns) for m in column.values))
    place = {m: i for i, m in enumerate(rows)}
    matrix = np.zeros((len(rows), len(columns) + 1))
    for j, column in enumerate([*columns, target]):
        for m, x in column.values.items():
            matrix[place[m], j] = x[n]
    budget.charge(100 + matrix.size // 10)
    for axis in (0, 1, 0):
        matrix /= np.maximum(abs(matrix).max(axis=axis, keepdims=True), 1e-300)
    signed = [(j, 1) for j in range(len(columns))]
    signed += [(j, -1) for j, column in enumerate(columns) if column.source.formula.op == "eq"]

    def entries(j: int, times: int) -> dict[Hashable, float]:
        return {int(i): times * matrix[i, j] for i in np.flatnonzero(matrix[:, j])}

    costs = [columns[j].source.cost * (1 + 0.02 * len(columns[j].values)) for j, _ in signed]
    if eager:  # each fact that serves is used in full, and the least is left to the squares
        costs = [c / 1000 if c >= 1 else c for c in costs]
    weights = signed and cheapest_weights([entries(*x) for x in signed], costs, entries(-1, 1))
    if not weights:
        return None
    chosen = sorted({signed[i][0] for i, weight in weights.items() if weight > 1e-10})
    support = [columns[j] for j in chosen]

    def size(i: int) -> int:
        return sum(
            len(c.coefficients.get(rows[i], NOTHING).coefficients) for c in (target, *support)
        )

    system, basis = [], np.zeros((0, len(chosen)))
    for i in sorted(map(int, np.flatnonzero(abs(matrix[:, chosen]).sum(axis=1))), key=size):
        row = matrix[i, chosen] / np.linalg.norm(matrix[i, chosen])
        if (length := np.linalg.norm(new := row - basis.T @ (basis @ row))) > 1e-7:
            basis = np.vstack([basis, new / length])
            m = rows[i]
            system.append(
                [c.coefficients[m] if m in c.values else NOTHING for c in (*support, target)]
            )
    if len(system) != len(support) or (multipliers := fractions.solution(system)) is None:
        return None
    return [pair for pair in zip(support, multipliers, strict=True) if pair[1].number]


@np.errstate(all="ignore")
def _value(samples: Samples, multiplier: Factored) -> Array:
    value = np.full(len(samples), float(multiplier.number))
    for factor in multiplier.above:
        value = value * samples.value(normal(factor))
    for factor in multiplier.below:
        value = value / samples.value(normal(factor))
    return value


@np.errstate(all="ignore")
def _failing(samples: Samples, target: Column, plan: Plan) -> Array:
    """For each sample, how many multipliers have the wrong sign and how many rows are left over."""
    count = np.zeros(len(samples))
    measured = ((m, *samples.measured(target.coefficients[m])) for m in target.values)
    rest = {m: (x, abs(x) + 2 * error / TOLERANCE) for m, x, error in measured}
    for column, multiplier in plan:
        value = _value(samples, multiplier)
        count += (value < 0) * (column.source.formula.op != "eq")
        for m, x in column.values.items():
            total, size = rest.get(m, (0, 0))
            rest[m] = total - value * x, size + abs(value * x)
    return count + sum(abs(total) > TOLERANCE * size for total, size in rest.values())


def _finished(table: Table, goal: Term, plan: Sequence[tuple[Theorem, Factored]]) -> Theorem:
    """The goal, once the facts are proved. What is left of it speaks of parameters alone."""
    forms, sort = table.forms, goal.args[0].sort
    uses: list[tuple[Theorem | Term | None, Theorem]] = []
    for fact, multiplier in plan:
        note("uses {} times {}", multiplier.term, fact.statement)
        if fact.statement.op == "eq":
            uses.append((multiplier.term, fact))
        else:
            uses.append(
                (
                    sign(forms, table.samples, multiplier),
                    follows(Term.__le__(*fact.statement.args), fact),
                )
            )
    rest = add_up([gap(goal), *(-(m.term * gap(fact.statement)) for fact, m in plan)], sort)
    simple, constant = forms.simple(rest), ZERO[sort]
    if goal.op != "eq":
        left = fractions.factored(normal(simple).split(table.is_quantity).get((), NOTHING))
        if goal.op == "lt":
            constant = left.term
            uses.append((None, on_parameters(forms, 0 < constant)))
        elif left.number:
            constant = left.term
            uses.append((None, sign(forms, table.samples, left)))
    law = joined(forms.proof(rest), identical(simple, constant, partial(on_parameters, forms)))
    if not uses:
        return follows(goal, law)
    return combine(goal, [*uses, (None, reverse(law))])
