"""From one step to all steps: induction, and the solution of a recursion that an author skips."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from sgaproof.kernel import rules
from sgaproof.kernel.normal import by_order, canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT, SCALARS
from sgaproof.kernel.syntax import E, power, total
from sgaproof.kernel.terms import Term, as_term, bind, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics import fractions
from sgaproof.papers.tactics.forms import FOLDED, offset
from sgaproof.papers.tactics.problem import Line
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.proof.engine.logic import at
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.scope import Scope, calls
from sgaproof.proof.errors import note

Prove = Callable[[Line], Theorem]
LATEST_START, MAX_RECURSIONS = 2, 3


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


def by_induction(line: Line, prove: Prove, claim: Term | None = None) -> Theorem | None:
    """The goal, or some `claim` at the same horizon, by induction on that."""
    if (n := horizon(line)) is None:
        return None
    S, k, scope = line.S, line.S.index, line.S._scope
    stated = line.goal if claim is None else claim
    starts = (as_term(s) for s in range(LATEST_START if claim is None else 0, -1, -1))
    if (start := next((s for s in starts if scope.attempt(s <= n, effort=0)), None)) is None:
        return None
    general, outer = at(stated, n, k), scope.without_index()
    outer.failed.clear()

    def within(inner: Scope, goal: Term, *cited: Theorem) -> Theorem:
        usable = {*inner.declared, k >= 0}
        facts = [[f for f in some if f.hypotheses <= usable] for some in (line.cited, line.earlier)]
        return prove(Line(S._within(inner), goal, [*cited, *facts[0]], facts[1], line.reason))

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
    return rules.restate(stated, scope.instantiate(law, [n]))


def unrolled(line: Line, prove: Prove) -> Iterator[Callable[[], Theorem | None]]:
    """For each recursion u(k + 1) <= r*u(k) + c(k) at hand, the goal by way of its solution."""

    def through(claim: Term) -> Theorem | None:
        note("unrolled into {}", claim)
        return (solved := by_induction(line, prove, claim)) and prove(
            line.asking(line.goal, solved)
        )

    n, claims = horizon(line), dict[Term, None]()
    for fact in (*line.cited, *line.related) if n is not None else ():
        if (
            len(claims) < MAX_RECURSIONS
            and (claim := _solution(line, fact.statement, n)) is not None
        ):
            claims[claim] = None
    return (partial(through, claim) for claim in claims)


def _solution(line: Line, formula: Term, n: Term) -> Term | None:
    """What a recursion with a constant rate gives at the horizon n."""
    k, table = line.S.index, line.table(FOLDED)
    if table is None or formula.op not in ("le", "eq") or formula.args[0].sort not in SCALARS:
        return None
    if expectations_in(line.goal) or expectations_in(formula):
        formula = formula.with_args(E(side) if side.random else side for side in formula.args)
    following, right = (canonical(table.forms.simple(side)) for side in formula.args)
    if k not in following.variables:
        return None
    before = at(following, k, k - 1)
    old, new = (normal(side).split(table.is_quantity) for side in (before, right))
    states = [
        m
        for m in old
        if any(k in atom.variables for atom in m)
        and m not in normal(following).split(table.is_quantity)
    ]
    if not states or not all(m in new for m in states):
        return None
    rates = (
        fractions.factored(new[m] * normal(1 / to_term(old[m]))).term
        for m in sorted(states, key=lambda m: [*map(by_order, m)])
    )
    rate = max(rates, key=lambda r: table.samples.value(normal(r)).sum())
    forcing = normal(right - rate * before).split(table.is_quantity).get((), Polynomial())
    if k in rate.variables:
        return None
    c = fractions.factored(forcing).term
    latest = max(
        (
            offset(t.args[1])
            for t in calls(line.goal)
            if n in t.args[1].variables and t.args[1].sort == INT and t.random
        ),
        default=0,
    )
    steps = canonical(n + latest)
    if not same(rate, as_term(1)):
        weight = power(rate, k if k not in c.variables else steps - 1 - k) if n is not k else None
        j = line.S._scope.unused(INT, False, formula, line.goal)
        weight = power(rate, j if k not in c.variables else steps - 1 - j)
        first = power(rate, steps) * at(before, k, 0)
        return at(before, k, steps) <= first + total(
            bind("lambda", j, weight * at(c, k, j)), 0, steps
        )
    return at(before, k, steps) <= at(before, k, 0) + total(bind("lambda", k, c), 0, steps)
