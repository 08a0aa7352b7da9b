"""From one step to all steps: induction, and the solution of a recursion that an author skips."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical, gap, normal, same
from sgaproof.kernel.signature import INT, SCALARS
from sgaproof.kernel.syntax import E, power, total
from sgaproof.kernel.terms import Term, as_term, bind, fresh, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics import fractions
from sgaproof.papers.tactics.problem import Line
from sgaproof.papers.tactics.rewriting import FOLDED, offset
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.papers.tactics.written import ONE, cancelled, items, total_of
from sgaproof.proof.engine import logic
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.proof.engine.logic import at
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.scope import Scope, calls
from sgaproof.proof.engine.sum_laws import sums_in

Prove = Callable[[Line], Theorem]
LATEST_START, LOOKED_AT, MAX_RECURSIONS = 2, 15, 2


def horizon(line: Line) -> Term | None:
    """The integer up to which a goal speaks of the iterates, or of a sum."""
    ends = [t.args[2] for t in subterms(line.goal) if t.op == "sum"]
    ends += [
        indices(t)[0] for t in calls(line.goal) if head(t).op == "var" and indices(t)[0].sort == INT
    ]
    scope = line.S._scope
    sizes = frozenset().union(scope.running, *(n.variables for n in scope.members.values()))
    found = {n for end in ends for n in end.variables if n.sort == INT} - sizes
    return next(iter(found)) if len(found) == 1 else None


def spans(line: Line) -> bool:
    """Whether a goal compares different times, as no single step of the method does."""
    n = horizon(line)
    if n is None:
        return False
    starts = (
        t
        for t in calls(line.goal)
        if t.args[1].op == "number" and t.args[0] not in line.S._families
    )
    bare = (
        t
        for t in subterms(line.goal)
        if t.op in ("power", "exp", "sum") and n in t.args[-1].variables
    )
    return n is not line.S.index or any(True for _ in (*starts, *bare))


def bounds_the_end(line: Line) -> bool:
    """Whether the left side of a goal has the state at the horizon, and no sum up to there."""
    left, n = line.goal.args[0], horizon(line)
    summed = any(n in s.args[2].variables for s in sums_in(left))
    return not summed and any(n in t.variables for t in calls(left))


def compares_sums(line: Line) -> bool:
    """Whether each side adds a plain sum over time, which induction would compare term by term."""
    n = horizon(line)

    def has_a_sum(side: Term) -> bool:
        sums = (q for _, q in items(side, inside_means=True) if q.op == "sum" and not on_numbers(q))
        return any(n in q.args[2].variables and n not in q.args[0].variables for q in sums)

    nested = any(t.op == "sum" and t.loose and t.args[2].loose for t in subterms(line.goal))
    return all(map(has_a_sum, line.goal.args)) and not nested


def is_invariant(line: Line) -> bool:
    """Whether a goal is an equation on the present state, or a bound on it by no other."""
    k = line.S.index
    times = [
        t.args[1] for t in calls(line.goal) if k in t.args[1].variables and t.args[1].sort == INT
    ]
    bounds = line.goal.op == "eq" or any(
        not [*calls(x)] or k not in x.variables for x in line.goal.args
    )
    return bounds and horizon(line) is k and all(time is k for time in times)


def with_its_last_term(line: Line, prove: Prove) -> Theorem | None:
    """A bound by the start, from the stronger one that also subtracts the same of the end."""
    n, goal = horizon(line), line.goal
    if n is None or goal.op != "le" or not sums_in(goal.args[0]):
        return None

    def at_the_end(t: Term) -> Term | None:
        return t.args[0](n) if t.op == "call" and t.args[1] is as_term(0) and t.random else None

    start = total_of(
        (c, q) for c, q in items(goal.args[1]) if n not in q.variables and q is not ONE
    )
    if (end := logic.replace(start, at_the_end)) is start:
        return None
    claim = goal.args[0] + (E(end) if expectations_in(goal) else end) <= goal.args[1]
    return through(line, prove, claim)


def exchanged(line: Line) -> Iterator[Term]:
    """For each sum over k and j <= k of r**(k - j)*u(j), its bound by that of u(j)/(1 - r).

    The bound keeps what is left of the last inner sum, without which no induction would give it.
    """
    k, j = fresh(INT), fresh(INT)
    for outer in (s for s in sums_in(line.goal) if s.sort in SCALARS):
        terms, _, stop = outer.args
        for _, inner in (item for item in items(terms(k)) if item[1].op == "sum"):
            term, short = inner.args[0](j), normal(k + 1 - inner.args[2]).constant()
            powers = (t for t in subterms(term) if t.op == "power")
            rates = [t.args[0] for t in powers if normal(t.args[1] - k + j).constant() is not None]
            if len(rates) == 1 and short in (0, 1):
                [r], lag = rates, int(short == 1)
                last = at(inner, k, stop - 1 + lag) * (ONE if lag else r)
                first = total(bind("lambda", j, at(term, k, j + lag)), inner.args[1], stop)
                whole = total(bind("lambda", k, inner), *outer.args[1:])
                yield whole + last / (1 - r) <= first / (1 - r)


def through(line: Line, prove: Prove, claim: Term, latest: int = LATEST_START) -> Theorem | None:
    """A goal from another claim, which is shown by induction."""
    found = by_induction(line, prove, claim, latest)
    return found and prove(line.asking(line.goal, found))


def by_induction(
    line: Line, prove: Prove, claim: Term, latest: int = LATEST_START
) -> Theorem | None:
    """A claim at the horizon of a goal, by induction from the `latest` start that is known."""
    if (n := horizon(line)) is None:
        return None
    S, k, scope = line.S, line.S.index, line.S._scope
    starts = (as_term(s) for s in range(latest, -1, -1))
    if (start := next((s for s in starts if scope.attempt(s <= n, effort=0)), None)) is None:
        return None
    general, outer = at(claim, n, k), scope.without_index()
    outer.failed.clear()

    def within(inner: Scope, goal: Term, *cited: Theorem) -> Theorem:
        usable = {*inner.declared, k >= 0}
        facts = [[f for f in some if f.hypotheses <= usable] for some in (line.cited, line.earlier)]
        return prove(Line(S._within(inner), goal, [*cited, *facts[0]], facts[1]))

    inner = outer.branch()
    inner.unfoldings = [
        law for law in scope.unfoldings if law.hypotheses <= {*outer.declared, k >= 0}
    ]
    for bound in (k >= 0, start <= k):
        inner.declare(bound)
    inner.facts += [
        f for f in scope.facts if f.hypotheses <= inner.declared.keys() and f not in inner.facts
    ]
    step = within(inner, at(general, k, k + 1), inner.declare(general, automatic=False))
    base = within(outer, at(general, k, start))
    outer.declare(start <= k)
    step = rules.cut(step, *(outer.show(h) for h in [k >= 0] if h in step.hypotheses))
    law = rules.induct(general, k, start, base, step)
    return rules.restate(claim, scope.instantiate(law, [n]))


class Solution(NamedTuple):
    """What a recursion gives at the horizon, from its `start` on."""

    claim: Term
    start: int
    distance: tuple[int, int]  # the symbols it bounds that the goal lacks; the quantities it sums


def unrolled(line: Line, prove: Prove) -> Iterator[Callable[[], Theorem | None]]:
    """For the plainest recursions u(k + 1) <= r*u(k) + c(k), the goal by way of the solution."""
    n = horizon(line)
    facts = (*line.cited, *line.related[:LOOKED_AT], *(law.theorem for law in line.hypotheses))
    found = filter(None, (_solution(line, fact.statement, n) for fact in facts if n is not None))
    plainest = sorted(dict.fromkeys(found), key=attrgetter("distance"))[:MAX_RECURSIONS]
    return (partial(through, line, prove, claim, start) for claim, start, _ in plainest)


def _solution(line: Line, formula: Term, n: Term) -> Solution | None:
    """The solution of a recursion with a constant rate."""
    k, table = line.S.index, line.table(FOLDED)
    starts = {s <= k: s for s in range(LATEST_START + 1)}
    start = starts.get(formula.args[0], 0) if formula.op == "implies" else 0
    formula = formula.args[1] if start else formula
    if not table or formula.op not in ("le", "eq") or formula.args[0].sort not in SCALARS:
        return None
    given = cancelled(gap(formula), inside_means=True)
    rates = {canonical(q): c for c, q in given if k in q.variables}
    ahead = [(-c, q) for c, q in given if k in q.variables and canonical(at(q, k, k - 1)) in rates]
    if not ahead or any(t.op == "expect" for _, q in given for t in subterms(q)):
        return None
    ratios = (rates[canonical(at(q, k, k - 1))] / at(c, k, k - 1) for c, q in ahead)
    choices = (fractions.factored(table.forms.polynomial(ratio)).term for ratio in ratios)
    rate = max(choices, key=lambda r: table.samples.value(normal(r)).sum())
    if k in rate.variables:
        return None
    present = at(total_of(ahead), k, k - 1)
    rest = cancelled(total_of(given) + total_of(ahead) - rate * present)
    forcing = total_of(rest)
    if expectations_in(line.goal, formula):
        present, forcing = (E(term) if term.random else term for term in (present, forcing))
    times = (indices(t)[0] for t in calls(line.goal) if head(t) in present.variables and t.random)
    last = canonical(n + max((offset(t) for t in times if n in t.variables), default=0))
    j = line.S._scope.unused(INT, False, formula, line.goal)

    def decayed(steps: Term, term: Term) -> Term:
        return term if same(rate, ONE) else power(rate, steps) * term

    term = decayed(last - 1 - j if k in forcing.variables else j - start, at(forcing, k, j))
    bound = decayed(last - start, at(present, k, start)) + total(
        bind("lambda", j, term), start, last
    )
    foreign = len(present.variables - line.goal.variables - {k})
    summed = sum(k in q.variables for _, q in rest)
    return Solution(at(present, k, last) <= bound, start, (foreign, summed))
