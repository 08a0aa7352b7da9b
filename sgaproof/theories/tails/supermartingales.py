"""Exponential supermartingales: if each E[exp(D(j)) | F(j)] <= 1, the same holds of the sum of D.

Stopped where the sum first passes a level, it gives Ville's inequality.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.signature import FIELD, INT, REAL
from sgaproof.kernel.syntax import (
    E,
    all_of,
    coarser,
    eq,
    exp,
    finite,
    if_else,
    implies,
    known,
    sequence,
    total,
)
from sgaproof.kernel.terms import Term, as_term, substitute, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine import expectations, termwise
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import both_sides, conjuncts, reverse, rewrite, rewrite_goal
from sgaproof.search.elementary.lemmas import addition, congruent, increasing, origin, positive
from sgaproof.theories.declaring import conjoined
from sgaproof.theories.tails.indicators import averaged
from sgaproof.theories.tails.outcomes import indicator, none_counted

D, F = variable("D", (INT, REAL), random=True), variable("F", (INT, FIELD))
G, LEVEL = variable("G", FIELD), variable("level")
FIRST, STOP, N = (variable(name, INT) for name in ("first", "stop", "n"))
SYMBOLS = D, F, G, LEVEL, FIRST, STOP  # those of the lemmas here
Laws = Callable[[Term], list[Theorem]]


def increment(D: Term, before: Term, after: Term, given: Term) -> Term:
    """What is asked of one increment, between the sigma-fields `before` and `after` it."""
    order = [coarser(given, before), coarser(before, after), known(D, after)]
    return all_of([*order, finite(exp(D), before), E(exp(D), before) <= 1])


INCREMENTS = termwise.each(FIRST, STOP, lambda j: increment(D(j), F(j), F(j + 1), G))
SUM = sequence(lambda n: total(D, FIRST, n))


PASSED = sequence(lambda n: total(lambda j: indicator(~(SUM(j + 1) <= LEVEL)), FIRST, n))


def _induction(Z: Term, weight: Term, sums: Sequence[Term], laws: Laws) -> Theorem:
    """Z(STOP) has a mean of at most 1, if Z(n + 1) <= Z(n) + weight*(exp(D(n)) - 1).

    Z and the weight are made of some `sums`, which F(n) knows, and `laws` say all that is needed
    of them at one outcome.
    """
    S, zero = Context(index="n"), as_term(0)
    means = [finite(Z(N), G), E(Z(N), G) <= 1]
    parts = all_of([*(known(s(N), F(N)) for s in sums), *means])
    recurrences = [list(conjuncts(axioms.sum_means(s(N).args[0], FIRST, N))) for s in sums]

    starts = [start for start, _ in recurrences]
    one = by_certificate(eq(Z(FIRST), 1), [*starts, *laws(FIRST)])
    base = []
    for goal, equations in [
        *((known(s(FIRST), F(FIRST)), starts) for s in sums),
        (finite(Z(FIRST), G), [one]),
    ]:
        plain, back = rewrite_goal(goal, equations[::-1])
        base.append(back(S._scope.show(plain)))
    values = both_sides(lambda side: E(side, G), one), expectation.linear(as_term(1), G)
    base.append(by_certificate(E(Z(FIRST), G) <= 1, values))

    claim, T = implies(N <= STOP, parts), S._scope.branch()
    T.declare(FIRST <= N), T.declare(N + 1 <= STOP)
    so_far = list(conjuncts(T.detach(rules.assume(claim))))
    given = list(conjuncts(T.instantiate(rules.assume(INCREMENTS), [N])))
    for fact in (*so_far, *given):
        T.keep(fact)
    steps, step = [T.detach(law) for _, law in recurrences], []
    for s, equation in zip(sums, steps, strict=True):
        later = T.show(known(equation.statement.args[1], F(N + 1)))
        T.keep(
            later := rules.restate(known(s(N + 1), F(N + 1)), rewrite(later, [reverse(equation)]))
        )
        step.append(later)
    product = rewrite(addition(SUM(N), D(N)), [reverse(steps[0])])
    facts = [*steps[1:], product, positive(SUM(N)), positive(SUM(N + 1)), *laws(N + 1)[3:]]
    above = weight * exp(D(N)) + (Z(N) - weight)
    sign, below = (by_certificate(c, facts) for c in (0 <= Z(N + 1), Z(N + 1) <= above))
    T.keep(T.detach(axioms.dominated(zero, Z(N + 1), above, F(N)), [sign, below]))
    facts = [expectations.monotone(T, below, F(N)), given[-1], by_certificate(0 <= weight, facts)]
    facts.append(expectation.linear(above, F(N), *expectations.premises(T, above, F(N))))
    falls = by_certificate(E(Z(N + 1), F(N)) <= Z(N), facts)
    exists, *others = expectations.finite_in_stages(T, falls, G, [sign])
    facts = [*expectations.tower(T, Z(N + 1), G, F(N), [exists]), so_far[-1]]
    facts.append(expectations.monotone(T, falls, G, others))
    step += [exists, by_certificate(E(Z(N + 1), G) <= 1, facts[2:])]

    first, following = (substitute(claim, {N: n}) for n in (FIRST, N + 1))
    at_first = rules.discharge(rules.restate(first.args[1], *base), first.args[0])
    at_next = rules.discharge(rules.restate(following.args[1], *step), following.args[0])
    law = rules.specialize(rules.induct(claim, N, FIRST, at_first, at_next), STOP)
    law = T.detach(rules.modus_ponens(law, rules.assume(FIRST <= STOP)), effort=0)
    return conjoined(*list(conjuncts(law))[-2:])


def _of_exp(x: Term) -> list[Theorem]:
    return [positive(x), origin(), congruent(x, as_term(0))]


@cache
def mean_of_product() -> Theorem:
    """E[exp(SUM(STOP)) | G] is finite, and at most 1."""
    Z = sequence(lambda n: exp(SUM(n)))
    return _induction(Z, Z(N), [SUM], lambda n: _of_exp(SUM(n)))


@cache
def ville() -> Theorem:
    """The sum stays below the LEVEL throughout, with a probability of at least 1 - exp(-LEVEL)."""
    Z = sequence(lambda n: if_else(PASSED(n) < 1, exp(SUM(n)), exp(LEVEL)))

    def laws(n: Term) -> list[Theorem]:
        return [*_of_exp(SUM(n)), positive(LEVEL), increasing(LEVEL, SUM(n))]

    stopped = _induction(Z, if_else(PASSED(N) < 1, exp(SUM(N)), 0), [SUM, PASSED], laws)
    S = Context(FIRST <= STOP, index="n")._scope
    never = termwise.each(FIRST, STOP, lambda j: SUM(j + 1) <= LEVEL)
    return _markov(stopped, never, none_counted(S, never))


@cache
def at_the_end() -> Theorem:
    """The whole sum is at most the LEVEL, with a probability of at least 1 - exp(-LEVEL)."""
    return _markov(mean_of_product(), SUM(STOP) <= LEVEL, increasing(LEVEL, SUM(STOP)))


def _markov(mean: Theorem, event: Term, fact: Theorem) -> Theorem:
    """A Z whose `mean` is at most 1 is at least exp(LEVEL) outside an event, by some `fact`."""
    (exists, bound), S = conjuncts(mean), Context(index="n")._scope
    low, Z = exp(LEVEL) * (1 - indicator(event)), exists.statement.args[0]
    below = by_certificate(low <= Z, [fact, positive(LEVEL), positive(SUM(STOP))])
    facts = [
        averaged(S, below, G, exists),
        bound,
        addition(LEVEL, -LEVEL),
        origin(),
        positive(-LEVEL),
    ]
    return by_certificate(1 - exp(-LEVEL) <= E(indicator(event), G), facts)
