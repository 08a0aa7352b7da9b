"""Each rule of logic: what it concludes, on which hypotheses, and what it refuses."""

import pytest
from kernel.symbols import G, U, a, b, c, j, k, m, n, one, s, t, u, zero

from sgaproof.errors import Rejected
from sgaproof.kernel import rules as r
from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.rules import assume
from sgaproof.kernel.signature import INT, REAL
from sgaproof.kernel.syntax import E, always, exists, forall, implies, known, summable
from sgaproof.kernel.terms import bind

X, Y, Z = b > 0, c > 0, b < c
EVERY, SOME = forall(REAL, lambda e: e < b), exists(REAL, lambda e: e < b)
SOME_RANDOM = exists(REAL, lambda e: E(e) < b, random=True)
BASE, STEP = u(m) < b, forall(INT, lambda i: u(i + 1) < b)


def under(theorem, *hypotheses):
    return r.restate(theorem.statement, theorem, *map(assume, hypotheses))


def for_any(var, formula):
    """The formula, from the hypothesis that it holds for all values of the variable."""
    return r.specialize(assume(bind("forall", var, formula)), var)


step = r.specialize(assume(STEP), k)
summed = r.discharge(assume(summable(u)), summable(u))

ACCEPTED = [
    (assume, [X], X, {X}),
    (r.certify, [implies(X, b >= 0), Certificate()], implies(X, b >= 0), set()),
    (r.restate, [0 < c - b, assume(Z), assume(X)], 0 < c - b, {Z, X}),
    (r.restate, [Y, assume(always(X & Y))], Y, {always(X & Y)}),
    (r.restate, [always(Y & X), assume(X), assume(Y)], always(Y & X), {X, Y}),
    (r.modus_ponens, [assume(implies(X, Y, Z)), assume(Y & X)], Z, {implies(X, Y, Z), Y & X}),
    (r.discharge, [under(assume(X), Y), Y], implies(Y, X), {X}),
    (r.discharge, [assume(s > 0), Y], implies(Y, s > 0), {s > 0}),
    (r.cut, [under(assume(X), Y), r.restate(Y, assume(Y & Z))], X, {X, Y & Z}),
    (r.generalize, [for_any(a, a < b), a], EVERY, {EVERY}),
    (r.specialize, [assume(EVERY), c + 1], c + 1 < b, {EVERY}),
    (r.obtain, [assume(SOME), a, under(assume(X), a < b)], X, {SOME, X}),
    (r.obtain, [assume(SOME_RANDOM), s, under(assume(X), E(s) < b)], X, {SOME_RANDOM, X}),
    (r.substitute, [under(assume(Z), X), b, c, c, a], c < a, {c < a, c > 0}),
    (r.pathwise, [for_any(a, a < b), a, s], s < b, {EVERY}),
    (r.pathwise, [summed, u, U, a, s], implies(summable(U), summable(U)), set()),
    (
        r.induct,
        [u(k) < b, k, m, assume(BASE), under(step, u(k) < b, m <= k, X)],
        forall(INT, lambda i: implies(m <= i, u(i) < b)),
        {BASE, STEP, X},
    ),
]

REFUSED = [
    (r.certify, [X, Certificate()], "strictly positive"),
    (r.restate, [Y, assume(X)], "is required"),
    (r.restate, [X & Y, assume(X)], "is required"),
    (r.restate, [always(Y), assume(X)], "is required"),
    (r.restate, [X, assume(X | Y)], "is required"),
    (r.restate, [X, assume(~X)], "is required"),
    (r.restate, [~X, assume(X)], "is required"),
    (r.modus_ponens, [assume(implies(X, Y)), assume(Y)], "is required"),
    (r.modus_ponens, [assume(X | Y), assume(X)], "of the form"),
    (r.discharge, [assume(s > 0), s > 0], "case on a random term"),
    (r.generalize, [assume(X), b], "not arbitrary"),
    (r.generalize, [assume(X), a + c], "not a variable"),
    (r.specialize, [assume(SOME), a], "of the form"),
    (r.specialize, [assume(forall(REAL, lambda e: E(e) < b)), s], "random"),
    (r.obtain, [assume(EVERY), a, assume(X)], "of the form"),
    (r.obtain, [assume(exists(REAL, lambda e: s < e)), a, assume(X)], "cannot be the witness"),
    (r.obtain, [assume(SOME), k, assume(X)], "cannot be the witness"),
    (r.obtain, [assume(SOME_RANDOM), a, assume(X)], "cannot be the witness"),
    (r.obtain, [assume(SOME), b, under(assume(Y), b < b)], "not arbitrary"),
    (r.obtain, [assume(SOME), a, assume(a < b)], "not arbitrary"),
    (r.obtain, [assume(SOME), a, under(assume(X), a < c)], "not arbitrary"),
    (r.substitute, [assume(X), b, s], "random"),
    (r.substitute, [under(assume(X), Y), c, s], "random"),
    (r.pathwise, [assume(X), b, s], "not arbitrary"),
    (r.pathwise, [for_any(a, E(a) < b), a, s], "one outcome at a time"),
    (r.pathwise, [for_any(a, known(a, G)), c, t, a, s], "one outcome at a time"),
    (r.pathwise, [for_any(a, a < t), a, s], "one outcome at a time"),
    (r.induct, [X, a, zero, assume(X), assume(X)], "over the integers"),
    (r.induct, [X, k, a, assume(X), assume(X)], "over the integers"),
    (r.induct, [X, j, zero, assume(X), assume(X)], "not random"),
    (r.induct, [X, k, j, assume(X), assume(X)], "not random"),
    (r.induct, [X, one, zero, assume(X), assume(X)], "not a variable"),
    (r.induct, [X, k, k, assume(X), assume(X)], "not arbitrary"),
    (r.induct, [u(k) < b, k, m, under(assume(BASE), u(k) < b), step], "not arbitrary"),
    (r.induct, [u(k) < b, k, m, assume(BASE), under(step, m < k)], "not arbitrary"),
    (r.induct, [u(k) < b, k, n, assume(BASE), step], "is required"),
    (r.induct, [u(k) < b, k, m, assume(BASE), assume(BASE)], "is required"),
]


@pytest.mark.parametrize("rule, inputs, statement, hypotheses", ACCEPTED)
def test_what_a_rule_concludes(rule, inputs, statement, hypotheses):
    theorem = rule(*inputs)
    assert (theorem.statement, theorem.hypotheses, theorem.cites) == (statement, hypotheses, set())


@pytest.mark.parametrize("rule, inputs, reason", REFUSED)
def test_what_a_rule_refuses(rule, inputs, reason):
    with pytest.raises(Rejected, match=reason):
        rule(*inputs)


@pytest.mark.parametrize("rule", [r.substitute, r.pathwise])
def test_each_variable_needs_a_value(rule):
    with pytest.raises(ValueError, match="shorter"):
        rule(assume(X), a)
