"""What is established without a certificate: signs, unit propagation, and definitions."""

from functools import reduce
from itertools import product

import pytest
from kernel.exact import outcome
from kernel.symbols import A, G, a, b, c, k, one, s, t, x, y, zero

from sgaproof.kernel.facts import Facts, definition, obligations
from sgaproof.kernel.signature import REAL
from sgaproof.kernel.syntax import (
    FALSE,
    TRUE,
    ceil,
    eq,
    exp,
    finite,
    forall,
    if_else,
    implies,
    known,
    log,
    maximum,
    minimum,
    ne,
    norm,
    sqrt,
)
from sgaproof.kernel.terms import make

X, Y, Z = known(s, G), known(t, G), finite(s)
SIGNS = [a < b, a <= b, eq(a, b), ne(a, b), a >= b, a > b]
cube_root, choice = make("root", [a], 3), if_else(c < 0, a, b)


def given(*formulas):
    return reduce(Facts.given, formulas, Facts())


@pytest.mark.parametrize("first", SIGNS)
def test_exactly_the_signs_that_follow_are_established(first):
    outcomes = [outcome(0, a=value, b=0) for value in (-1, 0, 1)]
    for second, truth in product(SIGNS, (True, False)):
        facts = given(first).given(second, truth)
        left = [value for value in outcomes if value(first) and value(second) == truth]
        assert facts.contradictory == (not left)
        for claim, verdict in product(SIGNS if left else (), (True, False)):
            assert facts.says(claim, verdict) == all(value(claim) == verdict for value in left)


@pytest.mark.parametrize(
    "formulas, established, still_open",
    [
        ([], [zero < 1, zero < 0.5, -one < 0, eq(a, a), ~(one < 1), TRUE], [a <= 0, eq(a, 0), X]),
        ([], [~(one <= 0), ne(1, 0), ne(0, 1), ~eq(1, 0)], []),
        ([X], [X, X | Y, implies(Y, X), ~~X, ~(~X & Y)], [Y, X & Y, implies(X, Y)]),
        ([~X], [~X, ~(X & Y), implies(X, Y)], [X | Y]),
        ([finite(s + t)], [finite(t + s)], [finite(s)]),
        ([X & Y], [X, Y], [Z]),
        ([X | Y], [], [X, Y]),
        ([X | Y, ~X], [Y], [Z]),
        ([X | Y | Z, ~X], [], [Y, Z]),
        ([X | Y | Z, ~X, ~Z], [Y], []),
        ([~(X | Y)], [~X, ~Y], []),
        ([~(X & Y)], [], [X, Y]),
        ([~(X & Y), X], [~Y], []),
        ([implies(Y, Z), implies(X, Y), X], [Z], []),
        ([implies(X, Y), Y], [], [X]),
        ([implies(X, Y), ~Y], [~X], []),
        ([~implies(X, Y)], [X, ~Y], []),
        ([ne(x, y)], [ne(y, x)], [eq(x, 0)]),
        ([abs(a) < b], [0 <= abs(a)], [0 < abs(a), 0 <= abs(b)]),
        ([sqrt(a) < b], [], [0 <= sqrt(a), 0 <= a]),
        ([sqrt(a) < b, 0 <= a], [0 <= sqrt(a), eq(sqrt(a) ** 2, a)], []),
    ],
)
def test_propagation(formulas, established, still_open):
    facts = given(*formulas)
    assert facts.contradictory is False
    for formula in established:
        assert facts.says(formula)
        assert not facts.says(formula, False)
    for formula in still_open:
        assert not facts.says(formula)
        assert not facts.says(formula, False)


@pytest.mark.parametrize(
    "formulas",
    [[FALSE], [one < 0], [X, ~X], [X & ~X & Y], [~X, ~Y, X | Y], [FALSE, X], [FALSE, X | Y]],
)
def test_contradictions(formulas):
    assert given(*formulas).contradictory


def test_a_case_leaves_the_facts_before_it_alone():
    facts = given(X | Y)
    facts.given(~X).given(~Y)
    facts.given(Y | Z)
    assert (facts.says(Y), facts.contradictory, facts.disjunctions) == (
        False,
        False,
        [(X | Y, True)],
    )


def test_only_open_disjunctions_wait_and_each_once():
    assert given(X | Y, X | Y, Y | Z, Z).disjunctions == [(X | Y, True)]
    assert given(~X).cases(implies(Y, X | Z), True) == [(Y, False), (X | Z, True)]


def test_an_atom_under_a_binder_gets_no_definition():
    assert not given(forall(REAL, lambda e: abs(e) < a)).disjunctions


@pytest.mark.parametrize(
    "atom, meaning",
    [
        (
            abs(a),
            lambda v: (0 <= v) & (a <= v) & (-a <= v) & eq(v**2, a**2) & (eq(v, a) | eq(v, -a)),
        ),
        (minimum(a, b), lambda v: (v <= a) & (v <= b) & (eq(v, a) | eq(v, b))),
        (maximum(a, b), lambda v: (a <= v) & (b <= v) & (eq(v, a) | eq(v, b))),
        (cube_root, lambda v: implies(0 <= a, (0 <= v) & eq(v**3, a))),
        (norm(x), lambda v: 0 <= v),
        (norm(A), lambda v: 0 <= v),
        (ceil(a), lambda v: (a <= v) & (v < a + 1)),
        (make("floor", [a]), lambda v: (v <= a) & (a < v + 1)),
        (
            make("sign", [a]),
            lambda v: (
                (-1 <= v)
                & (v <= 1)
                & ((0 < a) & eq(v, 1) | eq(a, 0) & eq(v, 0) | (a < 0) & eq(v, -1))
            ),
        ),
        (choice, lambda v: implies(c < 0, eq(v, a)) & implies(~(c < 0), eq(v, b))),
        (exp(a), lambda _: TRUE),
    ],
)
def test_the_definition_of_an_atom(atom, meaning):
    assert definition(atom) is meaning(atom)


@pytest.mark.parametrize(
    "atom",
    [abs(a), minimum(a, b, c), maximum(a, b), ceil(a / 3), choice]
    + [make(op, [x]) for op in ("floor", "sign") for x in (a / 3, a - a)],
)
def test_definitions_are_true(atom):
    assert all(outcome(seed, size=2)(definition(atom)) for seed in range(8))


def test_what_makes_a_term_defined():
    assert obligations(a / sqrt(b), log(c), c / sqrt(b)) == [b >= 0, ne(sqrt(b), 0), c > 0]
    assert obligations(a**k, b**c, a * k) == [(k >= 0) | (a > 0), b > 0]
    assert obligations(forall(REAL, lambda e: 1 / e < 1 / a)) == [ne(a, 0)]
