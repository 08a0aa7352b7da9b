"""Families over a symbolic n, and a member that is drawn at random."""

import pytest
from kernel.symbols import G, U, j, k, m, n, s, u, zero

import sgaproof as sga
from sgaproof.errors import InputError, Rejected
from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.signature import COST, FIELD, INT, REAL, VECTOR
from sgaproof.kernel.syntax import (
    E,
    always,
    eq,
    exists,
    finite,
    forall,
    grad,
    if_else,
    known,
    total,
)
from sgaproof.kernel.terms import variable


def test_an_integer_may_be_random():
    for term in (j + 1, sga.ceil(s), u(j), total(u, 0, j), 2**j):
        assert term.random


def test_a_known_family_has_known_members():
    family, drawn = rules.assume(known(U, G)), rules.assume(known(j, G))
    for term in (U(k), total(U, 0, n), total(lambda i: U(i) ** 2, 0, n) / n):
        assert expectation.measurable(term, G, family).statement is known(term, G)
    assert expectation.measurable(U(j), G, family, drawn)
    for premise in (family, drawn):
        with pytest.raises(Rejected):
            expectation.measurable(U(j), G, premise)


def test_a_drawn_member_of_a_known_family_need_not_have_a_mean():
    with pytest.raises(Rejected):
        expectation.integrable(U(j), G, rules.assume(known(U, G)), rules.assume(finite(j, G)))


def test_a_fact_on_every_member_holds_of_the_drawn_one():
    f, x = variable("f", (INT, COST)), variable("x", VECTOR, random=True)
    each = rules.assume(forall(INT, lambda i: sga.norm(grad(f(i))(x)) <= U(i)))
    assert rules.specialize(each, j).statement is (sga.norm(grad(f(j))(x)) <= U(j))
    some = exists(INT, lambda i: U(i) < 0)
    assert axioms.witness(some, j).statement is sga.implies(U(j) < 0, some)


@pytest.mark.parametrize(
    "fact",
    [
        lambda i: eq(E(U(i)), 0),
        lambda i: E(U(i), G) <= s,
        lambda i: known(U(i), G),
        lambda i: finite(U(i)),
        lambda i: always(U(i) < 0) | (s < 0),
    ],
)
def test_a_fact_on_the_law_of_every_member_says_nothing_of_the_drawn_one(fact):
    with pytest.raises(Rejected):
        rules.specialize(rules.assume(forall(INT, fact)), j)
    with pytest.raises(Rejected):
        axioms.witness(exists(INT, fact), j)
    with pytest.raises(Rejected):
        rules.substitute(rules.assume(fact(k)), k, j)


def test_no_induction_over_a_random_integer():
    """With it, known(0) and known(j) => known(j + 1) would make every j >= 0 known."""
    claim = known(j, G)
    base = expectation.measurable(zero, G)
    step = expectation.measurable(j + 1, G, rules.assume(claim))
    with pytest.raises(Rejected, match="not random"):
        rules.induct(claim, j, zero, base, step)
    fact = rules.assume(s < 0)
    with pytest.raises(Rejected, match="not random"):
        rules.induct(s < 0, k, j, fact, fact)


def test_no_past_at_a_random_time():
    with pytest.raises(InputError, match="sigma-field cannot be random"):
        variable("past", (INT, FIELD))(j)


def test_a_quantifier_over_random_integers_is_not_taken_outcome_by_outcome():
    every = forall(INT, lambda i: i <= s, random=True)
    with pytest.raises(Rejected):
        expectation.measurable(if_else(every, 1, 0), G, rules.assume(known(s, G)))
    assert expectation.measurable(if_else(forall(INT, lambda i: i <= m), 1, 0), G)


def test_the_mean_of_a_drawn_member_needs_no_rule_of_its_own():
    def at(j, i):
        return if_else(eq(j, i), 1, 0)

    # For constants, by induction on the size: a(j) is the sum of [j == i] a(i).
    S = sga.Setting(index="n")
    a, c = S.symbol("a", (INT, REAL)), S.integer("c")
    selected = total(lambda i: at(c, i) * a(i), 0, S.n)
    T = S.assuming(0 <= c)
    same = T.prove(sga.implies(eq(c, S.n), eq(a(c), a(S.n))))
    apart = T.prove((c + 1 <= S.n) | eq(c, S.n) | (S.n + 1 <= c))
    selects = S.close(T.induct(eq(selected, if_else(c < S.n, a(c), 0)), using=[same, apart]))

    # So it is for a random family at a random integer, and the mean passes into the sum.
    y, drawn = S.symbol("y", (INT, REAL), random=True), S.symbol("j", INT, random=True)
    size, p = S.integer("size"), S.symbol("p", (INT, REAL))
    lemma = rules.pathwise(S.use(selects, n=size, using=S.assume(size >= 0)).proof, a, y, c, drawn)
    for hypothesis in (
        known(y, S.symbol("G", FIELD)),
        (0 <= drawn) & (drawn < size),
        forall(INT, lambda i: eq(E(at(drawn, i), G), p(i))),
    ):
        S.assume(hypothesis)
    partial = total(lambda i: at(drawn, i) * y(i), 0, S.n)
    weighted = total(lambda i: p(i) * y(i), 0, S.n)
    chance = S.prove(eq(E(at(drawn, S.n), G), p(S.n)))
    mean = S.induct(finite(partial, G) & eq(E(partial, G), weighted), using=chance).at(size)
    member = S.prove(
        eq(y(drawn), total(lambda i: at(drawn, i) * y(i), 0, size)), S._record(lemma, "")
    )
    theorem = S.prove(eq(E(y(drawn), G), total(lambda i: p(i) * y(i), 0, size)), [member, mean])
    assert not theorem.admitted and not theorem.cites


def test_a_choice_among_integers_is_an_integer():
    for choose in (sga.minimum, sga.maximum, lambda a, b: if_else(s < 0, a, b)):
        assert u(choose(0, k - m)).sort == REAL
        with pytest.raises(InputError):
            u(choose(0, k / 2))
