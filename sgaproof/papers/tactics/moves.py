"""The moves on one line, in the order in which they are tried."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.terms import subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics import recursions, remainders
from sgaproof.papers.tactics.equations import attempt
from sgaproof.papers.tactics.orders import orders
from sgaproof.papers.tactics.problem import AS_CITED, EVERYTHING, IDENTITY, MATCHING, NEAREST, Line
from sgaproof.papers.tactics.rewriting import FOLDED, FURTHER, UNFOLDED
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.errors import ProofError

Moves = Iterator[tuple[float, Callable[[], Theorem | None]]]  # each with the work that it may take
# The work for one move, which is a little more than it was seen to need where it ends well.
LONGEST, LONG, MIDDLING, SHORT, AT_A_GLANCE = 900_000, 700_000, 350_000, 160_000, 15_000
UNROLLING = re.compile(r"induct|unroll|recurs|iterating|repeated", re.IGNORECASE)


def prove(line: Line, reason: str) -> Theorem:
    """A line by any move, or `ProofError`. The author's `reason` only changes their order."""
    return _by(partial(_all_moves, reason), line)


def _by(moves: Callable[[Line], Moves], line: Line) -> Theorem:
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


def _closest(line: Line, back: int | None) -> Moves:
    """An identity, and then a combination of the lines that the author plainly means."""
    yield LONGEST, partial(line.by_combination, back, IDENTITY)
    if line.has_quantities:
        yield LONGEST, partial(line.by_combination, back, AS_CITED)
        if line.matching:
            yield LONGEST, partial(line.by_combination, back, MATCHING)


def _combinations(line: Line) -> Moves:
    first, second = _depths(line)
    yield from _closest(line, first)
    if line.has_quantities:
        yield LONGEST, partial(line.by_combination, first, NEAREST)
        yield LONGEST, partial(line.by_combination, second, AS_CITED)


def _searches(line: Line) -> Moves:
    """For a goal that is not linear in its quantities."""
    if (squares := remainders.squared(line.goal)) is not None:
        yield MIDDLING, partial(remainders.by_squares, line, partial(_by, _at_any_time), squares)
    yield MIDDLING, partial(remainders.by_the_engine, line)


def _termwise(line: Line) -> Moves:
    yield from _combinations(line)
    yield MIDDLING, partial(remainders.by_certificate, line, _depths(line)[0])
    yield from _searches(line)


def _inductions(line: Line) -> Moves:
    plainly, spans = partial(_by, _combinations), recursions.spans(line)
    for claim in islice(recursions.exchanged(line), spans and line.goal.op == "le"):
        yield LONG, partial(recursions.through, line, plainly, claim)
    if (spans and not recursions.compares_sums(line)) or recursions.is_invariant(line):
        yield LONG, partial(recursions.by_induction, line, plainly, line.goal)
    if spans and line.has_quantities:
        yield LONG, partial(recursions.with_its_last_term, line, plainly)
    if spans and line.has_quantities and recursions.bounds_the_end(line):
        yield from ((MIDDLING, move) for move in recursions.unrolled(line, plainly))


def _at_any_time(line: Line) -> Moves:
    yield from _combinations(line)
    yield from _inductions(line)
    yield SHORT, partial(line.by_combination, _depths(line)[0], EVERYTHING)


def _all_moves(reason: str, line: Line) -> Moves:
    """The likeliest for their cost come first. A move is tried once, early or late."""
    if line.goal.op not in ("le", "eq"):
        yield from _combinations(line) if line.goal.op == "lt" and line.has_quantities else ()
        yield LONGEST, partial(remainders.by_the_engine, line)
        return
    (first, second), spans = _depths(line), recursions.spans(line)
    decays = any(t.op in ("power", "exp") for t in subterms(line.goal))
    yield from _closest(line, first)
    if (spans or decays or not line.has_quantities) and (unsaid := [*orders(line)]):
        line = replace(line, earlier=[*unsaid, *line.earlier])
        yield from _closest(line, first)
    engine, inductions = partial(remainders.by_the_engine, line), _inductions(line)
    if not line.has_quantities:
        # On mere constants, the identity has had the same search, unless a sample broke the goal.
        constants = all(x.sort in SCALARS for x in line.goal.variables) and not sums_in(line.goal)
        yield from chain(inductions, [(SHORT if constants else LONGEST, engine)])
        return
    yield LONGEST, partial(remainders.at_averages, line)
    yield MIDDLING, partial(remainders.by_certificate, line, first)
    unrolls = (spans and decays) or UNROLLING.search(reason) is not None
    yield from islice(inductions, unrolls and recursions.bounds_the_end(line))
    yield LONG, partial(line.by_combination, first, NEAREST)
    yield MIDDLING, partial(remainders.by_cases, line, partial(_by, _combinations))
    if (squares := remainders.squared(line.goal)) is not None:
        yield LONG, partial(remainders.by_squares, line, partial(_by, _at_any_time), squares)
    nonlinear = remainders.is_nonlinear(line)
    likely = (spans or line.goal.op == "le") and not nonlinear
    yield from islice(inductions, None if unrolls else likely)
    inside = remainders.beneath(line, partial(_by, _searches), partial(_by, _termwise))
    beneath = ((MIDDLING if nonlinear else SHORT, move) for move in inside)
    yield from beneath if nonlinear else ()
    yield LONG if nonlinear else AT_A_GLANCE, engine
    yield LONG, partial(line.by_combination, first, EVERYTHING)
    level = NEAREST if second is FURTHER else MATCHING
    yield MIDDLING, partial(line.by_combination, second, level)
    yield from inductions
    yield from beneath
    yield from () if nonlinear else [(SHORT, engine)]
