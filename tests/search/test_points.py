from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from sgaproof.kernel.signature import INT, OPERATOR, REAL, VECTOR
from sgaproof.kernel.syntax import E, dot, eq, exp, forall, norm, sqrt
from sgaproof.kernel.terms import as_term, variable
from sgaproof.language import parse
from sgaproof.search import counterexample
from sgaproof.search.claims.statement import Statement
from sgaproof.search.claims.values import value_to_json, value_to_sympy
from sgaproof.search.refute.finder import Finder
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.exact import Evaluation, Undefined

x, k = variable("x"), variable("k", INT)
positives = st.fractions(Fraction(1, 9), 50, max_denominator=9)


@given(positives, positives)
def test_radicals_cancel_exactly(a, b):
    at = Evaluation({variable("a"): a, variable("b"): b})
    assert at.holds(parse("sqrt(a) + sqrt(b) == sqrt(a + b + 2*sqrt(a*b))"))
    assert at.holds(parse("sqrt(a) + sqrt(b) < sqrt(a + b + 2*sqrt(a*b) + 1e-60)"))
    value = at.value(parse("(a**(1/3) - sqrt(b))/(1 + sqrt(b))"))
    expected = (sympy.root(sympy.S(a), 3) - sympy.sqrt(b)) / (1 + sympy.sqrt(b))
    assert abs(sympy.N(value_to_sympy(value) - expected, 30)) < 1e-25


@pytest.mark.parametrize("text", ["sqrt(2)", "-sqrt(2)", "1 - sqrt(5)", "-2**(1/3)", "2**(1/4)"])
def test_a_value_reads_back(text):
    value = Evaluation({}).value(parse(text))
    assert sympy.sympify(value_to_json(value)).equals(sympy.sympify(text))


def test_an_enclosure_never_shows_an_equality():
    at = Evaluation({x: Fraction(1)})
    assert at.holds(exp(x) < Fraction(2719, 1000))
    with pytest.raises(Undecided):
        at.holds(exp(x) * exp(x) <= exp(2 * x))


@pytest.mark.parametrize("term", [0 / (sqrt(x) ** 2 - 2), sqrt(1 - x), parse("log(x - 2)")])
def test_undefined_values(term):
    with pytest.raises(Undefined):
        Evaluation({x: Fraction(2)}).value(term)


def test_other_atoms_are_free_variables():
    w, noise = variable("w", (INT, REAL)), variable("s", random=True)
    facts = [w(k + 1) <= w(k) + E(noise**2), forall(INT, lambda j: w(j) >= 0)]
    point = counterexample(facts, w(1 + k) <= w(k), 30_000_000)
    assert set(point) == {w(1 + k), w(k), E(noise**2)}
    assert point[w(k)] < point[w(1 + k)] <= point[w(k)] + point[E(noise**2)]
    assert counterexample(facts, w(1 + k) - E(noise * noise) <= w(k), 200_000) is None


def test_operators_are_linear_and_give_vectors():
    H, a, b = variable("H", OPERATOR), variable("a", VECTOR), variable("b", VECTOR)
    point = counterexample([eq(norm(a), 1)], dot(a, H(a)) >= 0, 30_000_000)
    assert point[a][0] * point[H(a)][0] < 0
    assert counterexample([], eq(H(a + b), H(a) + H(b)), 200_000) is None


def test_the_numeric_search_finds_a_point_where_the_sides_only_touch():
    statement = Statement.read("(5*a - 7*b)**2 + (a*b*c - 11)**2 + d**2 > 0", ["a > 0", "c > 0"])
    finder = Finder([*statement.given, *statement.obligations, ~statement.claim])
    a, b, c, d = map(finder.descend(60_000_000, rounds=10).get, map(variable, "abcd"))
    assert (5 * a, a * b * c, d) == (7 * b, 11, 0)


def test_integers_stay_whole():
    assert counterexample([], k**2 >= k, 200_000) is None
    assert counterexample([k > 100], ~eq(3 * k, 1011), 30_000_000) == {k: 337}


def test_a_goal_that_is_not_arithmetic_has_no_counterexample():
    assert counterexample([], forall(REAL, lambda t: t**2 >= 0), 1_000_000) is None
    assert counterexample([], as_term(1) < 0, 30_000_000) == {}


def test_the_search_sees_one_spelling():
    one = Statement.read("a < b", ["0 < c < a", "d*c > 1", "e > 0", "b == d + e"])
    other = Statement.read("z < y", ["y == q + p", "p > 0", "q*r > 1", "0 < r < z"])
    one, other = (s.substituted(s.standard_names()) for s in (one, other))
    assert one.claim is other.claim and set(one.given) == set(other.given)
