"""The moves on one line, in the order in which they are tried."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.terms import subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics import recursions, remainders
from sgaproof.papers.tactics.equations import attempt
from sgaproof.papers.tactics.orders import orders
from sgaproof.papers.tactics.problem import EVERYTHING, NEAREST, Line
from sgaproof.papers.tactics.rewriting import FOLDED, FURTHER, UNFOLDED
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.errors import ProofError

Move = Callable[[], Theorem | None]
Prove = Callable[[Line], Theorem]
COMBINING, INDUCTION, SEARCHING = 900_000, 700_000, 350_000  # the work for one move of each kind


def prove(line: Line) -> Theorem:
    """A line by any move, or `ProofError`."""
    return _by(_all_moves, line)


def _by(moves: Callable[[Line], Iterator[tuple[float, Move]]], line: Line) -> Theorem:
    goal, S = line.goal, line.S
    if goal.op == "and":
        return rules.restate(goal, *(_by(moves, line.asking(part)) for part in goal.args))
    if goal.op == "implies" and not (condition := goal.args[0]).random:
        inner = S.branch()
        inner._scope.suppose(condition)
        return rules.discharge(_by(moves, line.asking(goal.args[1], S=inner)), condition)
    for work, move in moves(line):
        if found := attempt(S, work, move):
            return found
    raise ProofError(goal)


def _depths(line: Line) -> tuple[int | None, int | None]:
    """How far to write out the updates, at first and then. What telescopes must stay folded."""
    scope, k = line.S._scope, line.S.index
    members = {canonical(n + 1) for n in scope.members.values()}
    sums = (s for s in sums_in(line.goal) if not on_numbers(s))
    if any(canonical(s.args[2]) not in members for s in sums) or recursions.spans(line):
        return FOLDED, UNFOLDED
    return UNFOLDED, FURTHER if scope.attempt(k >= 1, effort=0) else FOLDED


def _combinations(line: Line) -> Iterator[tuple[float, Move]]:
    """The plainest moves: an identity, and then a combination of the nearest facts."""
    first, second = _depths(line)
    ways = (
        [(first, 0), (first, 1), (first, 2), (second, 1)] if line.has_quantities else [(first, 0)]
    )
    for way in ways if line.goal.op in ("le", "eq") else ():
        yield COMBINING, partial(line.by_combination, *way)


def _searches(line: Line) -> Iterator[tuple[float, Move]]:
    yield SEARCHING, partial(remainders.by_the_engine, line)


def _termwise(line: Line) -> Iterator[tuple[float, Move]]:
    yield from _combinations(line)
    yield from _searches(line)


def _all_moves(line: Line) -> Iterator[tuple[float, Move]]:
    (first, second), spans = _depths(line), recursions.spans(line)
    if spans or not line.has_quantities or any(t.op == "power" for t in subterms(line.goal)):
        line = replace(line, earlier=[*orders(line), *line.earlier])
    plainly, engine = partial(_by, _combinations), partial(remainders.by_the_engine, line)
    compares = line.goal.op in ("le", "eq") and line.has_quantities
    yield from _combinations(line)
    if compares:
        yield SEARCHING, partial(remainders.by_certificate, line, first)
    if (nonlinear := remainders.is_nonlinear(line)) and (compares or not spans):
        yield INDUCTION, engine
    if compares:
        yield INDUCTION, partial(line.by_combination, first, EVERYTHING)
    if compares and second is FURTHER:
        yield SEARCHING, partial(line.by_combination, second, NEAREST)
    if line.goal.op in ("le", "eq") and (spans or recursions.is_invariant(line)):
        yield (
            INDUCTION,
            partial(recursions.by_induction, line, plainly, line.goal, recursions.LATEST_START),
        )
    if compares and spans:
        yield INDUCTION, partial(recursions.with_its_last_term, line, plainly)
        yield from ((INDUCTION, move) for move in recursions.unrolled(line, plainly))
    if compares:
        inside = remainders.beneath(line, partial(_by, _searches), partial(_by, _termwise))
        yield from ((SEARCHING, move) for move in inside)
    if not nonlinear or (spans and not compares):
        yield SEARCHING, engine
