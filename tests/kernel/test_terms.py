"""Terms and binders."""

import pickle
from fractions import Fraction
from itertools import count, pairwise
from unittest.mock import patch

import pytest
from kernel.symbols import G, H, J, P, Q, U, a, b, bound, c, f, j, k, m, p, q, s, t, u, x

from sgaproof.errors import InputError, LimitError, Rejected
from sgaproof.kernel import terms
from sgaproof.kernel.signature import FIELD, FORMULA, INT, REAL, VECTOR
from sgaproof.kernel.syntax import E, exists, forall, function, sequence, total
from sgaproof.kernel.terms import (
    Term,
    as_term,
    bind,
    fresh,
    make,
    open_binder,
    substitute,
    subterms,
    variable,
)

X, Y, Z = make("lt", [a, b]), make("lt", [b, c]), make("lt", [c, a])
h = variable("h", (REAL, (REAL, REAL)))


@pytest.mark.parametrize(
    "term, op, args, data",
    [
        (a + b + c, "add", [a, b, c], None),
        (a * b + c, "add", [make("mul", [a, b]), c], None),
        (2 + a, "add", [2, a], None),
        (a - b, "add", [a, make("neg", [b])], None),
        (2 - a, "add", [2, make("neg", [a])], None),
        (a * b, "mul", [a, b], None),
        (k * a, "mul", [k, a], None),
        (2 * a, "mul", [2, a], None),
        (p * a, "mul", [a, p], None),
        (a / b, "div", [a, b], None),
        (2 / a, "div", [2, a], None),
        (a**3, "pow", [a], 3),
        (a**0, "pow", [a], 0),
        (a**-1, "div", [1, a], None),
        (a**-2, "div", [1, make("pow", [a], 2)], None),
        (a**0.5, "root", [a], 2),
        (a ** Fraction(2, 3), "pow", [make("root", [a], 3)], 2),
        (a**b, "power", [a, b], None),
        (2**b, "power", [2, b], None),
        (P @ Q, "matmul", [P, Q], None),
        (P(p), "matmul", [P, p], None),
        (h(a, b), "call", [make("call", [h, a]), b], None),
        (a < b, "lt", [a, b], None),
        (a <= b, "le", [a, b], None),
        (a > b, "lt", [b, a], None),
        (a >= b, "le", [b, a], None),
        (X & Y & Z, "and", [X, Y, Z], None),
        (X | Y | Z, "or", [X, Y, Z], None),
        ((X | Y) & Z, "and", [make("or", [X, Y]), Z], None),
        ((X & Y) | Z, "or", [make("and", [X, Y]), Z], None),
        (~X, "not", [X], None),
        (abs(a), "abs", [a], None),
        (as_term(0.1), "number", [], Fraction(1, 10)),
        (as_term(-0.123456789012), "number", [], Fraction(-123456789012, 10**12)),
    ],
)
def test_what_an_operator_builds(term, op, args, data):
    assert (term.op, term.args, term.data) == (op, tuple(map(as_term, args)), data)


def test_the_sorts_of_numbers_calls_and_binders():
    built = [as_term(2), as_term(0.5), f(k), function(VECTOR, lambda _: a), make("and"), make("or")]
    assert [term.sort for term in built] == [INT, REAL, REAL, (VECTOR, REAL), FORMULA, FORMULA]


@pytest.mark.parametrize("value", [True, "1", None, 1 / 3, float("inf"), float("nan"), 1j])
def test_only_exact_numbers_are_terms(value):
    with pytest.raises(InputError):
        as_term(value)


@pytest.mark.parametrize(
    "op, args, data",
    [
        ("unheard_of", [], None),
        ("number", [], 0.3),
        ("number", [a], Fraction(1)),
        ("var", [a], ("a", REAL, False)),
        ("var", [], ("a b", REAL, False)),
        ("var", [], (0, REAL, False)),
        ("var", [], ("a", FORMULA, False)),
        ("var", [], ("a", REAL, None)),
        ("var", [], ("a", FIELD, True)),
        ("bound", [], (-1, REAL, False)),
        ("bound", [], ("a", REAL, False)),
        ("lambda", [a], (REAL, True)),
        ("lambda", [X], (REAL, False)),
        ("lambda", [a], (FIELD, False)),
        ("lambda", [bound(0, VECTOR)], (REAL, False)),
        ("forall", [a], (REAL, False)),
        ("forall", [X], (FORMULA, False)),
        ("forall", [X], (REAL, None)),
        ("forall", [bound(0, REAL, True) < 0], (REAL, False)),
        ("exists", [bound(0, INT) < 0], (REAL, False)),
        ("call", [u, a], None),
        ("call", [u, k], 1),
        ("and", [], 1),
        ("add", [], None),
        ("add", [a, p], None),
        ("add", [a, b], 2),
        ("mul", [p, q], None),
        ("neg", [], None),
        ("pow", [a], None),
        ("pow", [a], -1),
        ("pow", [a], 2.5),
        ("root", [a], 1),
    ],
)
def test_ill_formed_terms_are_refused(op, args, data):
    with pytest.raises(InputError):
        make(op, args, data)


def test_a_variable_has_a_name():
    assert variable("mu").data == ("mu", REAL, False)
    assert variable("mu").name == "mu"
    with pytest.raises(InputError, match="not a name"):
        variable("2 mu")


def test_limits_of_depth_and_exponent():
    deep = a
    for _ in range(119):
        deep = -deep
    with pytest.raises(LimitError):
        make("add", [a, deep])
    for op in ("pow", "root"):
        assert make(op, [a], 1000).data == 1000
        with pytest.raises(LimitError):
            make(op, [a], 1001)


def test_terms_are_built_once_and_never_changed():
    assert pickle.loads(pickle.dumps(a**2 + b)) is a**2 + b
    with pytest.raises(TypeError):
        Term()
    with pytest.raises(TypeError):
        type("Fake", (Term,), {})
    with pytest.raises(AttributeError):
        s.random = False
    with pytest.raises(InputError):
        bool(a < b)
    assert "a" in repr(a + b)


def test_the_order_tells_terms_apart_and_puts_parts_first():
    ordered = [
        as_term(2),
        as_term(10),
        a,
        variable("a", u.sort),
        b,
        abs(a),
        abs(b),
        -a,
        a**2,
        a**3,
        abs(-a),
    ]
    assert all(first.order < second.order for first, second in pairwise(ordered))


def test_what_is_random():
    for term in (s, a + s, f(s), U(k), E(s, G), bound(0, REAL, True), forall(INT, lambda _: s < 0)):
        assert term.random
    of_laws = [E(s), make("always", [s < 0]), make("known", [s, G]), make("join", [G, s])]
    for term in (a, a + b, E(a, G), bound(1), *of_laws):
        assert not term.random
    assert make("independent", [s, t, H]).random is False


def test_a_fresh_variable_avoids_living_ones():
    taken = variable("_0", VECTOR, True)
    with patch.object(terms, "_serials", count()):
        new = fresh(VECTOR, True)
    assert new is not taken
    assert (new.op, new.sort, new.random, fresh(REAL).random) == ("var", VECTOR, True, False)


def test_subterms_and_variables():
    assert list(subterms(a * b + a, -b)) == [a, b, a * b, a * b + a, -b]
    assert forall(REAL, lambda e: f(e) < a + 1).variables == {f, a}


def test_binding_numbers_variables_from_the_inside():
    inner = make("exists", [bound(1) + c < bound(0, REAL, True)], (REAL, True))
    assert bind("exists", s, a + c < s) is open_binder(make("forall", [inner], (REAL, False)), a)
    assert bind("forall", a, bind("exists", s, a + c < s)).args[0] is inner
    assert inner.loose == {(0, REAL, False)}
    for var, body in [(a + b, X), (a, bound(0) < a)]:
        with pytest.raises(InputError, match="cannot bind"):
            bind("forall", var, body)


def test_opening_a_binder_renumbers_what_is_loose():
    def binder(body):
        return make("forall", [body], (REAL, False))

    formula = binder(binder(bound(0) + bound(1) < bound(2) + bound(3)))
    assert open_binder(formula, bound(5)) is binder(bound(0) + bound(6) < bound(1) + bound(2))
    value = total(lambda i: a * i, 0, k)
    loose_value = make("sum", [make("lambda", [bound(1) * bound(0, INT)], (INT, False)), 0, k])
    nested = make(
        "forall", [open_binder(binder(binder(bound(0) < bound(1))), loose_value)], (REAL, False)
    )
    assert open_binder(nested, a) is forall(REAL, lambda e: e < value)


def test_a_function_is_applied_at_once():
    assert function(REAL, lambda e: e * a)(s) is s * a
    assert function(REAL, lambda d: function(REAL, lambda e: d - e))(a, b) is a - b
    with pytest.raises(InputError, match="expected integer"):
        open_binder(forall(INT, lambda i: i < 0), a)


def test_only_a_function_that_passes_its_argument_on_is_shortened():
    assert sequence(lambda i: u(i)) is u
    assert make("lambda", [h(bound(3), bound(0))], (REAL, False)) is h(bound(2))
    assert function(REAL, lambda d: function(REAL, lambda e: h(d, e))) is h
    for body in (lambda e: f(a), lambda e: f(-e), lambda e: h(e, e), lambda e: h(e + bound(3), e)):
        assert make("lambda", [body(bound(0))], (REAL, False)).op == "lambda"
    assert sequence(lambda i: f(i)).sort == (INT, REAL)


def test_a_random_value_stays_out_of_a_constant_place():
    for binder in (forall(REAL, lambda e: e < 0), function(REAL, lambda e: a + E(e * t))):
        with pytest.raises(Rejected):
            open_binder(binder, s)
    deep = function(REAL, lambda e: total(lambda i: E(e * U(i)), 0, m))
    with pytest.raises(Rejected):
        deep(s)
    assert deep(a) is total(lambda i: E(a * U(i)), 0, m)
    assert function(REAL, lambda e: e + total(lambda i: E(U(i)), 0, m))(s).args[0] is s
    assert open_binder(exists(REAL, lambda e: E(e) < 0, random=True), s) is (E(s) < 0)


def test_a_quantifier_over_the_integers_takes_a_random_one_outcome_by_outcome():
    assert open_binder(forall(INT, lambda i: U(i) < 0), j) is (U(j) < 0)
    pairs = forall(INT, lambda i: forall(INT, lambda m: U(i) < U(m)))
    assert open_binder(pairs, j) is forall(INT, lambda m: U(j) < U(m))
    with pytest.raises(Rejected):
        open_binder(forall(INT, lambda i: E(U(i)) < 0), j)


def test_a_random_function_of_a_continuous_argument_is_pointwise():
    with pytest.raises(InputError, match="pointwise"):
        function(REAL, lambda e: E(e * s, G))
    assert sequence(lambda i: E(U(i), G)).random
    assert function(REAL, lambda e: e * E(s, G)).random
    assert forall(REAL, lambda e: E(e * s, G) < 0).random


def test_substitution_is_simultaneous_and_captures_nothing():
    assert substitute(a - b * c, {a: b, b: a}) is b - a * c
    assert substitute(bind("forall", a, a < b), {b: a}) is bind("forall", c, c < a)
    assert substitute(f(a), {f: function(REAL, lambda e: e**2), a: k}) is k**2
    assert substitute(E(s) + J(x), {s: t, x: p}) is E(t) + J(p)


def test_substitution_respects_sorts_and_constants():
    for values in ({a + b: a}, {a: bound(0)}, {k: a}, {a: p}):
        with pytest.raises(InputError, match="cannot stand"):
            substitute(a + k, values)
    with pytest.raises(Rejected, match="random"):
        substitute(a + b, {a: s})
    assert substitute(a + b, {a: s}, pathwise=True) is s + b
