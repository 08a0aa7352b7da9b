"""The moves on one line, in the order in which they are tried."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics.forms import FOLDED, FURTHER, UNFOLDED
from sgaproof.papers.tactics.problem import Line, attempt
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.proof.engine.logic import alike
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.errors import ProofError, note
from sgaproof.search import budget

Move = Callable[[], Theorem | None]


def prove(line: Line, thorough: bool) -> Theorem:
    goal, S = line.goal, line.S
    if goal.op == "and":
        return rules.restate(goal, *(prove(line.asking(part), thorough) for part in goal.args))
    if goal.op == "implies" and not (condition := goal.args[0]).random:
        inner = S.branch()
        inner._scope.suppose(condition)
        return rules.discharge(prove(line.asking(goal.args[1], S=inner), thorough), condition)
    for share, move in _moves(line, thorough):
        start = budget.used()
        found = attempt(S, share, move)
        note(f"{move.func.__name__} {move.args[-2:] if move.func.__name__ == 'by_combination' else ''}: {budget.used() - start} {bool(found)}")
        if found:
            return found
    raise ProofError(goal)


def _moves(line: Line, thorough: bool) -> Iterator[tuple[float, Move]]:
    goal, scope = line.goal, line.S._scope
    members = {canonical(n + 1) for n in scope.members.values()}
    over_time = any(canonical(s.args[2]) not in members and not on_numbers(s) for s in sums_in(goal))
    first, second = (FOLDED, UNFOLDED) if over_time else (UNFOLDED, FOLDED)
    for back, level in [(first, 0), (first, 1), (first, 2), (second, 1), (first, 3), (second, 2)]:
        yield 600_000, partial(line.by_combination, back, level)
    yield 600_000, partial(scope.show, goal, line.cited)
