"""The laws of finite sums. Each is proved once, by induction on the end of the range.

A range is start <= j < stop, as in the kernel. The laws that hold outcome by outcome are proved
for constants, and so they serve random terms and random ends as well.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.normal import normal, same
from sgaproof.kernel.signature import FIELD, INT, REAL, SCALARS, Sort
from sgaproof.kernel.syntax import (
    ZERO,
    E,
    all_of,
    always,
    dot,
    eq,
    finite,
    forall,
    if_else,
    implies,
    known,
    norm,
    total,
)
from sgaproof.kernel.terms import Like, Term, as_term, bind, substitute, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.integers import gap_at
from sgaproof.proof.engine.logic import applications, conjuncts, follows, rewrite, rewrite_goal
from sgaproof.proof.engine.scope import Facts

# The ends of a range, an end that moves between them, and one more integer.
START, STOP, END, PLACE = (variable(f"_{name}", INT) for name in ("start", "stop", "end", "place"))
GIVEN = variable("_given", FIELD)
Finish = Callable[[Term, Facts], Theorem]


def within(start: Like, j: Term, stop: Like) -> Term:
    return (as_term(start) <= j) & (j + 1 <= stop)


def each(start: Like, stop: Like, claim: Callable[[Term], Term]) -> Term:
    """A claim at every index of a range."""
    return forall(INT, lambda j: implies(within(start, j, stop), claim(j)))


def sums_in(*terms: Term) -> list[Term]:
    """The sums in some terms, innermost first, other than those that have a bound variable."""
    return applications("sum", *terms)


def family(name: str, sort: Sort, random: bool = False) -> Term:
    return variable(f"_{name}", (INT, REAL if sort in SCALARS else sort), random)


def instance(law: Theorem, values: Mapping[Term, Term]) -> Theorem:
    """A law at some terms. Those that replace constants may be random if it has no mean."""
    by_outcome = any(value.random and not var.random for var, value in values.items())
    return (rules.pathwise if by_outcome else rules.substitute)(law, *chain(*values.items()))


def by_rewriting(goal: Term, facts: Facts) -> Theorem:
    """An equation whose sides agree once the equations among the facts are put in."""
    aim, back = rewrite_goal(goal, [fact for fact in facts if fact.statement.op == "eq"])
    return back(follows(aim))


def inductive(
    claim: Term,
    termwise: Term | None = None,
    finish: Finish = by_certificate,
    conditions: Sequence[Term] = (),
) -> Theorem:
    """START <= STOP, the `conditions` and `termwise` on that range give the `claim` at STOP.

    Both are written at END. The base and the step have their sums unrolled, and `finish` then
    proves them from the facts at hand.
    """
    supposed = [START <= STOP, *conditions]
    if termwise is not None:
        supposed.append(each(START, STOP, lambda j: substitute(termwise, {END: j})))
    whole = all_of(supposed)
    ordered, *given = (rules.restate(part, rules.assume(whole)) for part in supposed)
    on_each = [given.pop()] if termwise is not None else []
    so_far = implies(END <= STOP, claim)

    first = substitute(claim, {END: START})
    empty = (s for s in sums_in(first) if same(s.args[1], s.args[2]))
    zeros = [next(conjuncts(axioms.sum_means(*s.args))) for s in empty]
    aim, back = rewrite_goal(first, zeros)
    base = follows(substitute(so_far, {END: START}), back(finish(aim, given)))

    bounds = [rules.assume(START <= END), rules.assume(END + 1 <= STOP), *given]
    facts = [rules.modus_ponens(rules.assume(so_far), by_certificate(END <= STOP, bounds))]
    facts += [rules.modus_ponens(rules.specialize(fact, END), *bounds) for fact in on_each]
    steps = []
    for s in filter(_grows, sums_in(claim)):
        _, step = conjuncts(axioms.sum_means(*s.args))
        steps.append(rules.modus_ponens(step, by_certificate(step.statement.args[0], bounds)))
    aim, back = rewrite_goal(substitute(claim, {END: END + 1}), steps)
    following = back(finish(aim, [*chain(*map(conjuncts, facts)), *bounds]))

    law = rules.induct(so_far, END, START, base, rules.discharge(following, END + 1 <= STOP))
    at_stop = rules.modus_ponens(rules.specialize(law, STOP), ordered)
    return rules.discharge(rules.modus_ponens(at_stop, follows(STOP <= STOP)), whole)


def _grows(summed: Term) -> bool:
    """Whether a sum gains one term at its end when END grows by 1."""
    terms, start, stop = summed.args
    return END not in terms.variables | start.variables | normal(stop - END).atoms()


def _at(law: Theorem, u: Term, summed: Term, more: Mapping[Term, Term] = {}) -> Theorem:
    terms, start, stop = summed.args
    return instance(law, {u: terms, START: start, STOP: stop, **more})


# Order


def compared(op: str, left: Term, right: Term) -> Theorem:
    """Two sums over one range compare as their terms do; strictly, if the range is not empty."""
    u, v = family("u", left.sort), family("v", left.sort)
    return _at(_compared(op, u, v), u, left, {v: right.args[0]})


@once
def _compared(op: str, u: Term, v: Term) -> Theorem:
    a, b = total(u, START, END), total(v, START, END)
    if op == "eq":
        return inductive(eq(a, b), eq(u(END), v(END)), by_rewriting)
    if op == "le":
        return inductive(a <= b, u(END) <= v(END))
    return inductive((a <= b) & implies(START < END, a < b), u(END) < v(END))


def telescoped(op: str, summed: Term, partial: Term) -> Theorem:
    """A sum compares with F(stop) - F(start) as each term does with F(j + 1) - F(j).

    F is `partial`, and `op` is "le", "ge" or "eq".
    """
    u, F = family("u", summed.sort), family("F", summed.sort)
    return _at(_telescoped(op, u, F), u, summed, {F: partial})


@once
def _telescoped(op: str, u: Term, F: Term) -> Theorem:
    compare = {"le": Term.__le__, "ge": Term.__ge__, "eq": eq}[op]
    claim = compare(total(u, START, END), F(END) - F(START))
    finish = by_rewriting if op == "eq" else by_certificate
    return inductive(claim, compare(u(END), F(END + 1) - F(END)), finish)


def above_a_term(summed: Term, place: Term) -> Theorem:
    """A sum of terms that are not negative is at least its term at a place in its range."""
    u = family("u", REAL)
    return _at(_above_a_term(u), u, summed, {PLACE: place})


@once
def _above_a_term(u: Term) -> Theorem:
    summed = total(u, START, END)
    facts = [axioms.congruence(u, END, PLACE), gap_at(END - PLACE)]
    return inductive(
        (0 <= summed) & implies(within(START, PLACE, END), u(PLACE) <= summed),
        0 <= u(END),
        lambda goal, given: by_certificate(goal, [*given, *facts]),
    )


def apart_from(place: Term, left: Term, right: Term) -> Theorem:
    """Two sums whose terms agree, except at one place, differ by what they do there."""
    u, v = family("u", left.sort), family("v", left.sort)
    return _at(_apart_from(u, v), u, left, {v: right.args[0], PLACE: place})


@once
def _apart_from(u: Term, v: Term) -> Theorem:
    jump = if_else(within(START, PLACE, END), u(PLACE) - v(PLACE), ZERO[u(END).sort])
    facts = [axioms.congruence(f, END, PLACE) for f in (u, v)]
    facts += [gap_at(END - PLACE), gap_at(PLACE - END)]
    return inductive(
        eq(total(u, START, END), total(v, START, END) + jump),
        eq(END, PLACE) | eq(u(END), v(END)),
        lambda goal, given: by_certificate(goal, [*given, *facts]),
    )


# Linearity


@once
def linear(body: Term, value: Term) -> Theorem:
    """The sum of a `body`, which is linear in its calls at END, is `value` at END = STOP."""
    return inductive(eq(total(bind("lambda", END, body), START, END), value), finish=by_rewriting)


# Ranges


def split(summed: Term, place: Term) -> Theorem:
    """A sum is that up to a place in its range, plus that from there on."""
    terms, start, stop = summed.args
    u = family("u", summed.sort)
    return instance(_split(u), {u: terms, PLACE: start, START: place, STOP: stop})


@once
def _split(u: Term) -> Theorem:
    claim = eq(total(u, PLACE, END), total(u, PLACE, START) + total(u, START, END))
    return inductive(claim, finish=by_rewriting, conditions=[PLACE <= START])


def written_out(summed: Term, count: int) -> Theorem:
    """A sum of a few terms, as those terms."""
    u = family("u", summed.sort)
    law = instance(_written_out(u, count), {u: summed.args[0], START: summed.args[1]})
    return rules.restate(eq(summed, law.statement.args[1]), law)


@once
def _written_out(u: Term, count: int) -> Theorem:
    last = START + (count - 1) if count > 1 else START
    empty, step = conjuncts(axioms.sum_means(u, START, last))
    if not count:
        return empty
    step = rules.modus_ponens(step, follows(step.statement.args[0]))
    return rewrite(step, [_written_out(u, count - 1)])


# Squares


def product(a: Term, b: Term) -> Term:
    """The product of two scalars, or the inner product of two vectors."""
    return a * b if a.sort in SCALARS else dot(a, b)


def square(term: Term) -> Term:
    return term**2 if term.sort in SCALARS else norm(term) ** 2


def cauchy_schwarz(summed: Term, first: Term, second: Term) -> Theorem:
    """|sum z|**2 <= (sum u)*(sum v), if each |z|**2 <= u*v with u and v not negative."""
    z, u, v = family("z", summed.sort), family("u", REAL), family("v", REAL)
    return _at(_cauchy_schwarz(z, u, v), z, summed, {u: first.args[0], v: second.args[0]})


@once
def _cauchy_schwarz(z: Term, u: Term, v: Term) -> Theorem:
    def bounded(z: Term, u: Term, v: Term) -> Term:
        return (0 <= u) & (0 <= v) & (square(z) <= u * v)

    Z, U, V = (total(f, START, END) for f in (z, u, v))

    def finish(goal: Term, facts: Facts) -> Theorem:
        if not facts:
            return by_certificate(goal, [])
        inner, mixed = product(Z, z(END)), U * v(END) + u(END) * V
        sizes = square(Z) * square(z(END))
        steps = [by_certificate(inner**2 <= sizes, []), by_certificate(0 <= mixed, facts[:6])]
        steps.append(by_certificate(sizes <= U * V * u(END) * v(END), facts[:6]))
        steps.append(by_certificate(4 * inner**2 <= mixed**2, steps))
        return by_certificate(goal, [by_certificate(2 * inner <= mixed, steps[1::2]), *facts[:6]])

    return inductive(bounded(Z, U, V), bounded(z(END), u(END), v(END)), finish)


def triangle(summed: Term) -> Theorem:
    """The size of a sum is at most the sum of the sizes."""
    u = family("u", summed.sort)
    return _at(_triangle(u), u, summed)


@once
def _triangle(u: Term) -> Theorem:
    return inductive(norm(total(u, START, END)) <= total(lambda j: norm(u(j)), START, END))


# Means


def stays_known(summed: Term, field: Term) -> Theorem:
    """A sum of known terms is known."""
    u = family("u", summed.sort, True)
    return _at(_stays_known(u), u, summed, {GIVEN: field})


@once
def _stays_known(u: Term) -> Theorem:
    def finish(goal: Term, facts: Facts) -> Theorem:
        return expectation.measurable(goal.args[0], GIVEN, *facts[:2])

    return inductive(known(total(u, START, END), GIVEN), known(u(END), GIVEN), finish)


def moment(term: Term, order: int, field: Term) -> Term:
    """That a term has a finite moment of some order."""
    return finite(term if order == 1 else norm(term) ** order, field)


def has_moment(summed: Term, order: int, field: Term) -> Theorem:
    """A sum has each finite moment that all its terms have."""
    u = family("u", summed.sort, True)
    return _at(_has_moment(u, order), u, summed, {GIVEN: field})


@once
def _has_moment(u: Term, order: int) -> Theorem:
    def finish(goal: Term, facts: Facts) -> Theorem:
        return expectation.integrable(goal.args[0], GIVEN, *facts[:2])

    claim = moment(total(u, START, END), order, GIVEN)
    return inductive(claim, moment(u(END), order, GIVEN), finish)


def mean_of(summed: Term, field: Term) -> Theorem:
    """A sum of terms with finite means has a finite mean, which is the sum of theirs."""
    u = family("u", summed.sort, True)
    return _at(_mean_of(u), u, summed, {GIVEN: field})


@once
def _mean_of(u: Term) -> Theorem:
    def finish(goal: Term, facts: Facts) -> Theorem:
        exists, equation = goal.args
        moments = [fact for fact in facts if fact.statement.op == "finite"]
        law = expectation.linear(exists.args[0], GIVEN, *moments)
        parts = (
            expectation.integrable(exists.args[0], GIVEN, *moments),
            by_rewriting(equation, [law, *facts]),
        )
        return rules.restate(goal, *parts)

    summed, means = total(u, START, END), total(lambda j: E(u(j), GIVEN), START, END)
    return inductive(
        finite(summed, GIVEN) & eq(E(summed, GIVEN), means), finite(u(END), GIVEN), finish
    )


def uncorrelated(summed: Term, field: Term) -> Theorem:
    """The mean squares add up, if no term is correlated with the sum of those before it."""
    u = family("u", summed.sort, True)
    return _at(_uncorrelated(u), u, summed, {GIVEN: field})


@once
def _uncorrelated(u: Term) -> Theorem:
    so_far = total(u, START, END)
    crossed = product(so_far, u(END))

    def finish(goal: Term, facts: Facts) -> Theorem:
        exists, equation = goal.args
        moments = [fact for fact in facts if fact.statement.op == "finite"]
        spread = square(so_far) + 2 * crossed + square(u(END)) if facts else as_term(0)
        law = expectation.linear(spread, GIVEN, *moments)
        finite_square = expectation.integrable(exists.args[0], GIVEN, *moments)
        return rules.restate(goal, finite_square, by_rewriting(equation, [law, *facts]))

    squares = total(lambda j: E(square(u(j)), GIVEN), START, END)
    claim = finite(square(so_far), GIVEN) & eq(E(square(so_far), GIVEN), squares)
    return inductive(
        claim, finite(square(u(END)), GIVEN) & always(eq(E(crossed, GIVEN), 0)), finish
    )
