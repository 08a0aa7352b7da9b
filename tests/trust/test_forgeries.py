"""Attempts on the kernel, each by its public functions."""

import re
from fractions import Fraction
from itertools import product
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel import syntax as s
from sgaproof.kernel.certificate import Certificate, Summand
from sgaproof.kernel.signature import FIELD, INT, REAL
from sgaproof.kernel.terms import Term, as_term, bind, make, variable
from sgaproof.kernel.theorem import RULES, Theorem

c, d, k = variable("c"), variable("d"), variable("k", INT)
x, y, G = variable("x", random=True), variable("y", random=True), variable("G", FIELD)
REFUSED = (Rejected, InputError)


def test_an_iterator_of_factors_does_not_count_as_strict():
    zero = Summand(Fraction(1), iter([as_term(0) ** 2]))
    with pytest.raises(Rejected, match="strictly positive"):
        rules.certify(s.eq(0, 1), Certificate((), (zero,)))


def test_nothing_poses_as_a_theorem():
    class Posing(Certificate):
        statement, hypotheses, cites = s.FALSE, frozenset(), frozenset()

    mock = Mock(spec=Theorem, statement=s.FALSE, hypotheses=frozenset(), cites=frozenset())
    for premise in (Posing(), mock):
        with pytest.raises(Rejected, match="takes terms"):
            rules.restate(s.FALSE, premise)


def test_nothing_poses_as_a_term():
    with pytest.raises(InputError, match="expected a term"):
        s.E(Mock(spec=Term, sort=REAL, random=False))
    factor = SimpleNamespace(op="lt", args=(as_term(0), as_term(1)))
    with pytest.raises(InputError, match="expected a term"):
        rules.certify(c > 0, Certificate((), (Summand(Fraction(1), (factor,)),)))


def test_data_that_merely_compares_equal_builds_no_other_term():
    square, one = c**2, as_term(1)
    assert make("pow", [c], 2.0) is square and make("number", (), True) is one
    assert make("var", (), ("x", REAL, 1)) is x
    with pytest.raises(InputError):
        make("var", (), ("unheard_of", REAL, 1))


def test_a_bound_variable_cannot_change_its_kind_or_escape():
    loose = make("bound", (), (0, REAL, True))
    for binder in [(REAL, False), (INT, False)]:
        with pytest.raises(InputError, match="does not match"):
            make("forall", [loose > 0], binder)
    with pytest.raises(Rejected, match="takes terms"):
        rules.assume(loose > 0)


def test_eta_keeps_the_domain_and_an_argument_that_the_function_mentions():
    f, g = variable("f", (REAL, REAL)), variable("g", (REAL, (REAL, REAL)))
    assert s.function(REAL, f) is f
    assert s.sequence(f).sort == (INT, REAL)
    assert s.function(REAL, lambda t: g(t, t))(c) is g(c, c)


@pytest.mark.parametrize(
    "route",
    [
        lambda mean: mean(x),
        lambda mean: s.function(REAL, lambda t: mean(t + 1))(x),
        lambda mean: s.function(REAL, lambda t: s.total(lambda j: mean(t), 0, 1))(x),
        lambda mean: axioms.congruence(mean, x, c),
        lambda mean: rules.substitute(
            rules.assume(variable("f", (REAL, REAL))(x) > 0), variable("f", (REAL, REAL)), mean
        ),
        lambda mean: axioms.leibniz(c, mean(c) > 0, x, x),
        lambda mean: axioms.witness(s.exists(REAL, lambda t: mean(t) > 0), x),
    ],
)
def test_no_route_leads_a_random_value_beneath_a_mean(route):
    with pytest.raises(REFUSED):
        route(s.function(REAL, lambda t: s.E(t * y)))


def test_uncountably_many_null_sets_are_not_one():
    with pytest.raises(InputError, match="pointwise"):
        s.function(REAL, lambda t: s.E(t * x, G))
    with pytest.raises(Rejected):
        rules.specialize(rules.assume(s.forall(REAL, lambda t: s.ne(x, t))), x)
    with pytest.raises(Rejected, match="one outcome at a time"):
        rules.pathwise(axioms.witness(s.exists(REAL, lambda t: s.eq(t, c)), c), c, x)


def test_a_witness_that_moves_with_the_outcome_is_no_constant():
    existence = rules.assume(bind("exists", k, x <= k))
    with pytest.raises(Rejected, match="witness"):
        rules.obtain(existence, k, rules.assume(x <= k))
    with pytest.raises(Rejected, match="is random"):
        rules.substitute(rules.assume(x <= k), k, s.ceil(x))


def test_products_are_integrable_just_when_hoelder_says_so():
    """Finite models cannot tell. With x = y = U**-t, no more than this is true."""
    for p, q, m, n in product([1, 2, 3, 4], repeat=4):
        premises = [rules.assume(s.finite(abs(x) ** p)), rules.assume(s.finite(y**q))]
        for term in (x**m * y**n, s.maximum(x**m, c) * (y + d) ** n / c):
            if Fraction(m, p) + Fraction(n, q) <= 1:
                expectation.integrable(term, s.TRIVIAL, *premises)
                continue
            with pytest.raises(Rejected, match="Hoelder"):
                expectation.integrable(term, s.TRIVIAL, *premises)


def test_a_finite_sum_does_not_split_into_infinite_means():
    law = expectation.linear(x - y, G, rules.assume(s.finite(x - y, G)))
    assert law.statement.args[1] is s.E(x - y, G)


def test_the_page_on_trust_names_every_rule_and_no_other():
    page = (Path(__file__).parents[2] / "docs" / "trust.md").read_text("utf-8")
    rules_onward = page[page.index("## Rules") : page.index("## How this is tested")]
    rows = (line.split("|")[1] for line in rules_onward.splitlines() if line.startswith("| `"))
    assert sorted(name for row in rows for name in re.findall(r"`(\w+)`", row)) == sorted(RULES)
