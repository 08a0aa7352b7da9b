"""The laws of a random integer j in a range, each proved once.

At each outcome, u(j) is the sum over i of [j == i] u(i). So it has each moment that all u(i) have,
and if these are known, its mean is the sum of P(j == i) u(i).
"""

from sgaproof.kernel import expectation, rules
from sgaproof.kernel.signature import INT, REAL, Sort
from sgaproof.kernel.syntax import (
    ZERO,
    E,
    all_of,
    always,
    eq,
    finite,
    if_else,
    implies,
    known,
    ne,
    total,
)
from sgaproof.kernel.terms import Term, fresh, make, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import sum_laws
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.integers import gap_at
from sgaproof.proof.engine.logic import conjuncts, follows, rewrite, transitive
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.engine.sum_laws import END, GIVEN, PLACE, START, STOP, each, family, within

J = variable("_picked", INT, random=True)


def is_picked(j: Term, i: Term) -> Term:
    return if_else(eq(j, i), 1, 0)


@once
def by_cases(op: str, order: int, sort: Sort) -> tuple[Theorem, tuple[Term, ...]]:
    p, u, v = variable("p", REAL, True), variable("u", sort, True), variable("v", sort, True)
    never = implies(p <= 0, make(op, [ZERO[sort], v][::order]))
    claim = implies(implies(0 < p, eq(p * u, v)), 0 <= p, never, make(op, [p * u, v][::order]))
    return by_certificate(claim, []), (p, u, v)


def _selects(v: Term) -> Theorem:
    """The sum of [PLACE == i] v(i) is v(PLACE), if PLACE is in its range, and else 0."""
    here, inside = is_picked(PLACE, END), if_else(within(START, PLACE, END), 1, 0)
    last, cases = eq(here * v(END), here * v(PLACE)), []
    for case, equation in (eq(PLACE, END), eq(PLACE, END)), (ne(PLACE, END), eq(here, 0)):
        value = by_certificate(equation, [rules.assume(case)])
        cases.append(rules.discharge(sum_laws.by_rewriting(last, [value]), case))
    gaps = [gap_at(n) for n in (END - PLACE, PLACE - END)]

    def finish(goal: Term, given: Facts) -> Theorem:
        chance = goal.args[1].args[0]
        value = eq(chance, inside + here if given else 0)
        counted = by_certificate(value, [*given[1:], *gaps])
        return sum_laws.by_rewriting(goal, [counted, follows(last, *cases), *given[:1]])

    summed = total(lambda i: is_picked(PLACE, i) * v(i), START, END)
    return sum_laws.inductive(eq(summed, inside * v(PLACE)), finish=finish)


@once
def picked_out(sort: Sort) -> Theorem:
    """At each outcome, the sum of [j == i] u(i) is u(j)."""
    u, v, among = family("u", sort, True), family("v", sort), rules.assume(within(START, J, STOP))
    selects = sum_laws.instance(_selects(v), {v: u, PLACE: J})
    selects = rules.modus_ponens(selects, by_certificate(START <= STOP, [among]))
    surely = by_certificate(eq(if_else(among.statement, 1, 0), 1), [among])
    value = rules.restate(eq(selects.statement.args[0], u(J)), rewrite(selects, [surely]))
    return _supposing(value, among.statement)


@once
def selected(sort: Sort) -> Theorem:
    """If each u(i) has a finite mean, then so has u(j): the sum of the means of [j == i] u(i)."""
    u, i = family("u", sort, True), fresh(INT)
    supposed = within(START, J, STOP), each(START, STOP, lambda i: finite(u(i), GIVEN))
    (among, exist), member = map(rules.assume, supposed), rules.assume(within(START, i, STOP))
    value = rules.modus_ponens(picked_out(sort), among)
    summed, ordered = value.statement.args[0], by_certificate(START <= STOP, [among])
    exists = rules.modus_ponens(rules.specialize(exist, i), member)
    exists = expectation.integrable(summed.args[0](i), GIVEN, exists)
    exist = rules.generalize(rules.discharge(exists, member.statement), i)
    law = rules.modus_ponens(sum_laws.mean_of(summed, GIVEN), ordered, exist)
    return _supposing(rewrite(law, [value]), *supposed)


@once
def weighted(sort: Sort) -> Theorem:
    """If each u(i) is known, the mean of u(j) is the sum of p(i) u(i)."""
    u, p, i = family("u", sort, True), family("p", REAL, True), fresh(INT)
    on_each = (lambda i: known(u(i), GIVEN)), (lambda i: eq(E(is_picked(J, i), GIVEN), p(i)))
    supposed = within(START, J, STOP), *(each(START, STOP, claim) for claim in on_each)
    (among, *laws), member = map(rules.assume, supposed), rules.assume(within(START, i, STOP))
    sure, chance = (rules.modus_ponens(rules.specialize(law, i), member) for law in laws)

    def for_each(fact: Theorem) -> Theorem:
        return rules.generalize(rules.discharge(fact, member.statement), i)

    exist = for_each(expectation.integrable(u(i), GIVEN, sure))
    _, summed = conjuncts(rules.modus_ponens(selected(sort), among, exist))
    termwise = rewrite(expectation.linear(is_picked(J, i) * u(i), GIVEN, sure), [chance])
    law = sum_laws.compared(
        "eq", summed.statement.args[1], total(lambda i: p(i) * u(i), START, STOP)
    )
    law = rules.modus_ponens(law, by_certificate(START <= STOP, [among]), for_each(termwise))
    return _supposing(transitive(summed, law), *supposed)


def _supposing(theorem: Theorem, *hypotheses: Term) -> Theorem:
    """Turn hypotheses into conditions. A random one is to hold almost surely."""
    whole = all_of(always(h) if h.random else h for h in hypotheses)
    parts = (rules.restate(h, rules.assume(whole)) for h in hypotheses)
    return rules.discharge(rules.cut(theorem, *parts), whole)
