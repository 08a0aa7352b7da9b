"""What a doubly stochastic matrix does to a family of numbers or vectors. Each law is proved once.

A matrix is a function of two members. It may be random, since the laws hold at each outcome.
"""

from collections.abc import Callable, Iterator
from functools import cache

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import INT, OPERATOR, REAL, VECTOR, Sort
from sgaproof.kernel.syntax import (
    IDENTITY,
    ZERO,
    dot,
    eq,
    forall,
    implies,
    outer,
    sequence,
    total,
    trace,
)
from sgaproof.kernel.terms import Term, as_term, bind, fresh, open_binder, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine import sum_laws, termwise
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import both_sides, conjuncts, follows, rewrite
from sgaproof.proof.engine.members import in_range
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.engine.sum_laws import END, PLACE, START, STOP, product, square
from sgaproof.theories.declaring import conjoined

MATRIX = (INT, (INT, REAL))
W, N, RHO = variable("W", MATRIX, True), variable("n", INT), variable("rho")


def family(sort: Sort) -> Term:
    return variable("z", (INT, sort), True)


def over(terms: Term | Callable[[Term], Term], n: Term = N) -> Term:
    return total(terms, 1, canonical(n + 1))


def each(claim: Callable[[Term], Term], n: Term = N) -> Term:
    return forall(INT, lambda i: implies(in_range(i, n), claim(i)))


def image(A: Term, z: Term, n: Term = N) -> Term:
    return sequence(lambda i: over(lambda j: A(i, j) * z(j), n))


def transposed(A: Term) -> Term:
    return sequence(lambda i: sequence(lambda j: A(j, i)))


def less_averaging(A: Term, n: Term = N) -> Term:
    return sequence(lambda i: sequence(lambda j: A(i, j) - 1 / n))


def size(z: Term, n: Term = N) -> Term:
    return over(lambda i: square(z(i)), n)


def spread(z: Term, about: Term, n: Term = N) -> Term:
    """The sum of the squared distances of a family from the average of another."""
    return over(lambda i: square(z(i) - over(about, n) / n), n)


def rows_add_up(A: Term, n: Term = N) -> Term:
    return each(lambda i: eq(over(A(i), n), 1), n)


def not_negative(A: Term, n: Term = N) -> Term:
    return each(lambda i: each(lambda j: 0 <= A(i, j), n), n)


def norm_at_most(A: Term, rho: Term, n: Term = N, sort: Sort = REAL) -> Term:
    """The definition of the spectral norm; or, for vectors, that in every coordinate at once."""
    return forall((INT, sort), lambda z: size(image(A, z, n), n) <= rho**2 * size(z, n), True)


def _agents(*hypotheses: Term) -> tuple[Context, list[Theorem]]:
    S = Context()
    S.members("i", N.name)
    return S, [S._scope.declare(hypothesis, automatic=False) for hypothesis in hypotheses]


def _termwise(S: Context, fact: Callable[[termwise.Member], Theorem], *terms: Term) -> Theorem:
    """Add up a comparison that is shown at an arbitrary member."""
    member = termwise.Member(S._scope, 1, canonical(N + 1), (), *terms)
    return member.summed(fact(member))


def _exchanged(S: Context, term: Callable[[Term, Term], Term]) -> Theorem:
    """A double sum over the members, in either order."""
    terms, stop = sequence(lambda i: sequence(lambda j: term(i, j))), canonical(N + 1)
    u = variable("_u", terms.sort)
    values = {u: terms, START: as_term(1), STOP: stop, PLACE: stop}
    return S._scope.detach(sum_laws.instance(_exchange(u), values))


@cache
def _exchange(u: Term) -> Theorem:
    j, sort = fresh(INT), u(END, END).sort
    a, b = (sum_laws.family(name, sort) for name in "ab")

    def columns(stop: Term) -> Term:
        return total(lambda j: total(lambda i: u(i, j), START, stop), START, PLACE)

    def finish(goal: Term, facts: Facts) -> Theorem:
        empty, longer = conjuncts(axioms.sum_means(sequence(lambda i: u(i, j)), START, END))
        column, linear = empty, sum_laws.linear(ZERO[sort], ZERO[sort])
        if facts[1:]:
            column = rules.modus_ponens(longer, *facts)
            parts = (total(x, START, END) for x in (a, b))
            linear = sum_laws.linear(a(END) + b(END), next(parts) + next(parts))
        so_far = sequence(lambda j: total(lambda i: u(i, j), START, END))
        linear = sum_laws.instance(linear, {a: so_far, b: u(END), STOP: PLACE})
        left, right = (total(bind("lambda", j, x), START, PLACE) for x in column.statement.args)
        every = follows(implies(sum_laws.within(START, j, PLACE), column.statement), column)
        law = rules.modus_ponens(
            sum_laws.compared("eq", left, right), *facts, rules.generalize(every, j)
        )
        return by_certificate(goal, [law, rules.modus_ponens(linear, *facts), *facts[:1]])

    rows = total(lambda i: total(u(i), START, PLACE), START, END)
    return sum_laws.inductive(eq(rows, columns(END)), finish=finish, conditions=[START <= PLACE])


@cache
def keeps_the_sum(sort: Sort) -> Theorem:
    """If the columns add up to 1, the sum of W z is that of z."""
    z, (S, [columns]) = family(sort), _agents(rows_add_up(transposed(W)))

    def column(member: termwise.Member) -> Theorem:
        j, scope = member.index, member.scope
        return scope.show(
            eq(over(lambda i: W(i, j) * z(j)), z(j)), [scope.instantiate(columns, [j])], 0
        )

    swapped = _exchanged(S, lambda i, j: W(i, j) * z(j))
    return by_certificate(eq(over(image(W, z)), over(z)), [swapped, _termwise(S, column)])


@cache
def norm_on_vectors() -> Theorem:
    """The trace of a positive semidefinite operator adds up the coordinates."""
    z, x, (S, [bound]) = family(VECTOR), fresh(VECTOR, True), _agents(norm_at_most(W, RHO))
    before, after = (over(lambda i, v=v: outer(v(i), v(i))) for v in (z, image(W, z)))  # type: ignore[misc]

    def term_by_term(linear: Callable[[Term, Term], Term]) -> Iterator[Theorem]:
        u, y = sum_laws.family("u", OPERATOR), variable("_y", VECTOR)
        law = sum_laws.linear(linear(u(END), y), linear(total(u, START, END), y))
        for terms, start, stop in before.args, after.args:
            yield S._scope.detach(
                sum_laws.instance(law, {u: terms, START: start, STOP: stop, y: x})
            )

    A, along = RHO**2 * before - after, rules.specialize(bound, sequence(lambda j: dot(x, z(j))))
    sign = S._scope.show(0 <= dot(x, A @ x), [along, *term_by_term(lambda B, y: dot(y, B @ y))], 0)
    [law] = (f for f in conjuncts(axioms.trace_means(A, IDENTITY)) if f.statement.op == "implies")
    facts = [
        rules.modus_ponens(law, rules.generalize(sign, x)),
        *term_by_term(lambda B, _: trace(B)),
    ]
    goal = open_binder(norm_at_most(W, RHO, sort=VECTOR), z)
    return rules.generalize(S._scope.show(goal, facts, 0), z)


def _products(S: Context, a: Term, b: Term) -> list[Theorem]:
    """The inequality of Cauchy and Schwarz for two families, with the signs of their sizes."""
    u, v = (fresh(a.sort, True) for _ in "uv")
    law = sum_laws.cauchy_schwarz(over(lambda i: product(u(i), v(i))), size(u), size(v))
    return list(conjuncts(rules.substitute(S._scope.detach(law), u, a, v, b)))


@cache
def norm_of_the_transpose() -> Theorem:
    """With v the transpose times z, |v|**2 is the product of z and W v."""
    z, v, (S, [bound]) = family(REAL), fresh((INT, REAL), True), _agents(norm_at_most(W, RHO))
    u = image(transposed(W), z)
    swapped = _exchanged(S, lambda i, j: W(i, j) * z(i) * v(j))
    moved = eq(over(lambda i: z(i) * image(W, v)(i)), over(lambda j: v(j) * u(j)))
    adjoint = rules.substitute(S._scope.show(moved, [swapped], 0), v, u)
    facts = [rewrite(fact, [adjoint]) for fact in _products(S, z, image(W, u))]
    claim = size(u) <= RHO**2 * size(z)
    return rules.generalize(by_certificate(claim, [*facts, rules.specialize(bound, u)]), z)


@cache
def norm_without_a_gap() -> Theorem:
    """By Jensen's inequality in each row, W does not expand; nor does it about the average."""
    laws = not_negative(W), rows_add_up(W), rows_add_up(transposed(W))
    z, (S, [signs, rows, _]) = family(REAL), _agents(*laws)
    squares = sequence(lambda j: z(j) ** 2)

    def row(member: termwise.Member) -> Theorem:
        i, scope = member.index, member.scope
        scope.keep(signs)
        law = sum_laws.cauchy_schwarz(image(W, z)(i), over(W(i)), image(W, squares)(i))
        return rewrite(list(conjuncts(scope.detach(law)))[-1], [scope.instantiate(rows, [i])])

    kept = [keeps_the_sum(REAL), rules.substitute(keeps_the_sum(REAL), z, squares)]
    goal = open_binder(norm_at_most(less_averaging(W), as_term(1)), z)
    return rules.generalize(S._scope.show(goal, [_termwise(S, row), *kept]), z)


@cache
def mixes(sort: Sort) -> Theorem:
    """W z lies closer to the average than z does, and not far from z; and so from any point -c."""
    bound = norm_at_most(less_averaging(W), RHO, sort=sort)
    laws = rows_add_up(W), rows_add_up(transposed(W)), bound, (0 <= RHO) & (RHO <= 1)
    z, (S, [rows, _, bounded, limits]) = family(sort), _agents(*laws)
    mixed, before, after = image(W, z), spread(z, z), spread(image(W, z), z)
    centred = [sequence(lambda i, x=x: x(i) - over(z) / N) for x in (mixed, z)]  # type: ignore[misc]

    def row(member: termwise.Member) -> Theorem:
        i, scope = member.index, member.scope
        goal = eq(centred[0](i), image(less_averaging(W), centred[1])(i))
        return both_sides(square, scope.show(goal, [scope.instantiate(rows, [i])], 0))

    contracted = [_termwise(S, row), rules.specialize(bounded, centred[1])]
    closer = by_certificate(after <= RHO**2 * before, contracted)
    _, sign, schwarz = _products(S, *centred)
    c = variable("c", sort, True)
    apart = size(sequence(lambda i: mixed(i) + c)), N * square(over(z) / N + c)
    parts = S._scope.show(eq(apart[0], after + apart[1]), [keeps_the_sum(sort)], 0)
    shifted = by_certificate(apart[0] <= RHO**2 * before + apart[1], [parts, closer])
    inner = over(lambda i: product(centred[0](i), centred[1](i)))
    squared = by_certificate(inner**2 <= (RHO * before) ** 2, [closer, sign, schwarz])
    crossed = by_certificate(-inner <= RHO * before, [squared, sign, limits])
    moved = size(sequence(lambda i: mixed(i) - z(i)))
    near = S._scope.show(moved <= (1 + RHO) ** 2 * before, [closer, crossed], 0)
    return conjoined(closer, near, shifted)
