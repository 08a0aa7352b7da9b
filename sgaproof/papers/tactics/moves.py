"""The moves on one line, in the order in which they are tried."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics import recursions, remainders
from sgaproof.papers.tactics.equations import attempt
from sgaproof.papers.tactics.forms import FOLDED, UNFOLDED
from sgaproof.papers.tactics.problem import Line
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.errors import ProofError, note
from sgaproof.search import budget

Move = Callable[[], Theorem | None]
MAX_DEPTH = 2
WORK = 900_000  # for one move


def prove(line: Line, depth: int = 0) -> Theorem:
    """A line, or `ProofError`. One that a move leads to has a `depth`, and fewer moves."""
    goal, S = line.goal, line.S
    if goal.op == "and":
        return rules.restate(goal, *(prove(line.asking(part), depth) for part in goal.args))
    if goal.op == "implies" and not (condition := goal.args[0]).random:
        inner = S.branch()
        inner._scope.suppose(condition)
        return rules.discharge(prove(line.asking(goal.args[1], S=inner), depth), condition)
    for move in _moves(line, depth):
        start = budget.used()
        found = attempt(S, WORK, move)
        note(
            f"{'  ' * depth}{move.func.__name__} {move.args[-2:] if move.func.__name__ == 'by_combination' else ''}: {budget.used() - start} {bool(found)}"
        )
        if found:
            return found
    raise ProofError(goal)


def _moves(line: Line, depth: int) -> Iterator[Move]:
    goal, scope, deeper = line.goal, line.S._scope, partial(prove, depth=depth + 1)
    combination = partial(partial, line.by_combination)
    if goal.op in ("le", "eq"):
        members = {canonical(n + 1) for n in scope.members.values()}
        over_time = any(
            canonical(s.args[2]) not in members and not on_numbers(s) for s in sums_in(goal)
        )
        first, second = (
            (FOLDED, UNFOLDED) if over_time or recursions.spans(line) else (UNFOLDED, FOLDED)
        )
        yield combination(first, 0)
        if line.has_quantities:
            yield from (combination(first, 1), combination(first, 2), combination(second, 1))
            if not depth and recursions.spans(line):
                yield partial(recursions.by_induction, line, deeper)
                yield from recursions.unrolled(line, deeper)
            yield from (combination(first, 3), combination(second, 2))
            yield partial(remainders.by_certificate, line, first)
            if depth < MAX_DEPTH:
                yield from remainders.beneath(line, deeper)
    yield from (partial(remainders.by_the_engine, line, facts) for facts in (True, False))
