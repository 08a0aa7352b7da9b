"""Each name builds the term that it says, spelled here with the bare constructor."""

import pytest
from kernel.symbols import G, J, P, a, b, bound, f, k, m, p, q, u

from sgaproof.errors import InputError
from sgaproof.kernel import syntax as s
from sgaproof.kernel.signature import INT, OPERATOR, REAL, VECTOR
from sgaproof.kernel.terms import as_term, make

X, Y, Z = a < 0, b < 0, a < b
NOTHING = make("trivial")
FROM_ONSET = make("implies", [bound(1, INT) <= bound(0, INT), u(bound(0, INT)) < 0])


@pytest.mark.parametrize(
    "names, args",
    [
        ("dot outer gram", [p, q]),
        ("transpose inverse trace", [P]),
        ("ceil exp log", [a]),
        ("power", [a, b]),
        ("spectrum", [P, a, b]),
        ("always", [X]),
        ("known finite", [a, G]),
        ("independent", [a, b, G]),
        ("coarser", [G, NOTHING]),
        ("join", [G, a]),
        ("tends_to limsup_le", [u, a]),
        ("summable converges", [u]),
        ("grad hessian differentiable twice_differentiable", [J]),
        ("mean_hessian", [J, p, q]),
        ("slope", [f, a, b]),
        ("eq ne", [a, b]),
        ("implies", [X, Y]),
    ],
)
def test_a_name_builds_the_operation_of_that_name(names, args):
    for name in names.split():
        assert getattr(s, name)(*args) is make(name, args)


@pytest.mark.parametrize(
    "term, expected",
    [
        (s.TRUE, make("and")),
        (s.FALSE, make("or")),
        (s.IDENTITY, make("identity")),
        (s.ZERO[INT], as_term(0)),
        (s.minimum(a, b), make("min", [a, b])),
        (s.maximum(a, b), make("max", [a, b])),
        (s.if_else(X, a, b), make("if", [X, a, b])),
        (s.sqrt(2), make("root", [2], 2)),
        (s.norm(a), make("abs", [a])),
        (s.norm(p), make("norm", [p])),
        (s.norm(P), make("opnorm", [P])),
        (s.E(a), make("expect", [a, NOTHING])),
        (s.E(a, G), make("expect", [a, G])),
        (s.finite(a), make("finite", [a, NOTHING])),
        (s.independent(a, b), make("independent", [a, b, NOTHING])),
        (s.eq(a, 0), make("eq", [a, 0])),
        (s.eq(p, 0), make("eq", [p, make("null")])),
        (s.ne(0, P), make("ne", [0 * make("identity"), P])),
        (s.all_of([X]), X),
        (s.all_of([X, Y]), make("and", [X, Y])),
        (s.any_of([X, Y]), make("or", [X, Y])),
        (s.add_up([a, b]), make("add", [a, b])),
        (s.add_up([]), as_term(0)),
        (s.add_up([], OPERATOR), 0 * make("identity")),
        (s.implies(X), X),
        (s.implies(X, Y, Z), make("implies", [X & Y, Z])),
        (s.iff(X, Y), make("implies", [X, Y]) & make("implies", [Y, X])),
        (
            s.function(VECTOR, lambda x: a * x),
            make("lambda", [a * bound(0, VECTOR)], (VECTOR, False)),
        ),
        (s.sequence(lambda _: 1), make("lambda", [1], (INT, False))),
        (s.forall(REAL, lambda e: e < a), make("forall", [bound(0) < a], (REAL, False))),
        (s.exists(REAL, lambda e: e < a), make("exists", [bound(0) < a], (REAL, False))),
        (s.forall(REAL, lambda _: X, random=True), make("forall", [X], (REAL, True))),
        (s.exists(REAL, lambda _: X, random=True), make("exists", [X], (REAL, True))),
        (
            s.eventually(lambda i: u(i) < 0),
            make("exists", [make("forall", [FROM_ONSET], (INT, False))], (INT, False)),
        ),
        (s.total(u, k, m), make("sum", [u, k, m])),
        (s.total(lambda i: u(i), k, m), make("sum", [u, k, m])),
    ],
)
def test_what_an_abbreviation_stands_for(term, expected):
    assert term is expected


def test_a_sum_runs_over_a_sequence_only():
    with pytest.raises(InputError):
        s.total(f, k, m)
