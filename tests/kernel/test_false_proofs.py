"""Each way in which a careless kernel proves a falsehood, stopped by the rule meant to stop it."""

import copy
import pickle
from fractions import Fraction

import pytest

from sgaproof import ProofError, Setting
from sgaproof.errors import InputError, Rejected
from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.certificate import Certificate, Multiple, Summand
from sgaproof.kernel.signature import FIELD, INT, REAL
from sgaproof.kernel.syntax import (
    FALSE,
    TRIVIAL,
    E,
    always,
    eq,
    finite,
    forall,
    function,
    implies,
    known,
    limsup_le,
    ne,
    sequence,
    sqrt,
)
from sgaproof.kernel.terms import as_term, variable
from sgaproof.kernel.theorem import Theorem, _rule

x, y, k = variable("x"), variable("y"), variable("k", INT)
s, t = variable("s", random=True), variable("t", random=True)
G = variable("G", FIELD)


def identity(*products, multiples=()):
    return Certificate((), tuple(Summand(Fraction(1), p) for p in products), tuple(multiples))


def test_a_multiplier_that_may_vanish():
    proof = identity((x >= 0, y < 0), (x * y >= 0,))
    with pytest.raises(Rejected, match="strictly positive"):
        rules.certify(implies(x >= 0, x * y >= 0, y >= 0), proof)
    rules.certify(implies(x > 0, x * y >= 0, y >= 0), identity((x > 0, y < 0), (x * y >= 0,)))


def test_a_strict_goal_from_a_sum_that_may_vanish():
    with pytest.raises(Rejected, match="strictly positive"):
        rules.certify(x**2 > 0, identity((x**2 <= 0,), (x**2,)))
    rules.certify(x**2 + 1 > 0, identity((x**2 + 1 <= 0,), (x**2,), ()))


def test_a_root_does_not_show_its_own_radicand():
    proof = identity(
        (x < 0,), (sqrt(x) ** 2,), multiples=[Multiple(eq(sqrt(x) ** 2, x), as_term(1))]
    )
    with pytest.raises(Rejected, match="not established"):
        rules.certify(x >= 0, proof)


def test_a_quotient_does_not_cancel_before_its_denominator_is_nonzero():
    proof = identity((ne(x / x, 1),))
    with pytest.raises(Rejected, match="denominator"):
        rules.certify(eq(x / x, 1), proof)
    rules.certify(implies(ne(x, 0), eq(x / x, 1)), proof)


def test_no_expectation_under_an_open_case_on_a_random_term():
    S = Setting(finite(s), eq(E(s), 0))
    branches = []
    for condition, value in [(s >= 0, s), (s < 0, -s)]:
        T = S.case(condition)
        branches.append(T.prove(eq(E(abs(s)), 0), T.prove(eq(abs(s), value))))
    with pytest.raises(InputError, match="s >= 0 is random"):
        S.cases(*branches)
    closed = [S.close(branch) for branch in branches]
    assert closed[0].statement.args[0] is always(s >= 0)
    with pytest.raises(ProofError):
        S.prove(eq(E(abs(s)), 0), closed)


def test_a_root_depends_on_what_its_radicand_does():
    r = sqrt(s**2)
    with pytest.raises(Rejected, match="not known"):
        expectation.measurable(r, G)
    law = expectation.linear(r * s, G, rules.assume(finite(r * s, G)))
    assert law.statement.args[1] is E(r * s, G)
    with pytest.raises(Rejected, match="Hoelder"):
        expectation.linear(r * s, G, rules.assume(finite(s, G)))


def test_a_product_of_integrable_terms_need_not_be_integrable():
    first = [rules.assume(finite(v)) for v in (s, t)]
    second = [rules.assume(finite(v**2)) for v in (s, t)]
    with pytest.raises(Rejected, match="Hoelder"):
        expectation.integrable(s * t, TRIVIAL, *first)
    with pytest.raises(Rejected, match="Hoelder"):
        expectation.integrable(s / t, TRIVIAL, *second)
    assert expectation.integrable(s * t, TRIVIAL, *second).statement is finite(s * t)


def test_no_limit_from_an_infinite_start():
    S = Setting()
    v = S.process("v", REAL, start=1)
    S.update(v, v(S.k) / 2)
    with pytest.raises(ProofError, match=r"E\[v\(0\)\*\*2\] < oo"):
        S.average(S.prove("E[v(k + 1)**2 | past] <= v(k)**2/4"))


@pytest.mark.parametrize(
    ("recursion", "obligation"),
    [
        ("u(k + 1) <= -u(k)/2 + 1", "-1/2 >= 0"),
        ("u(k + 1) <= u(k) + 1", "1 < 1"),
        ("u(k + 1) <= u(k)/2 - v(k)", "-1 >= 0"),
    ],
)
def test_no_limit_with_a_bad_coefficient(recursion, obligation):
    S = Setting()
    S.symbol("u", (INT, REAL))
    bounded = S.assume(limsup_le(S.symbol("v", (INT, REAL)), 1))
    with pytest.raises(ProofError) as failure:
        S.limit(S.assume(recursion), bounded)
    assert str(failure.value.goal).replace("(", "").replace(")", "") == obligation


def test_no_induction_from_a_fact_about_one_index():
    u = variable("u", (INT, REAL))
    claim, zero = u(k) <= 0, as_term(0)
    base, step = rules.assume(u(0) <= 0), rules.assume(u(k + 1) <= 0)
    with pytest.raises(Rejected, match="not arbitrary"):
        rules.induct(claim, k, zero, base, step)
    general = rules.specialize(rules.assume(forall(INT, lambda n: u(n + 1) <= 0)), k)
    with pytest.raises(Rejected, match="is required"):
        rules.induct(claim, k, as_term(-1), base, general)
    proved = rules.induct(claim, k, zero, base, general)
    assert proved.statement is forall(INT, lambda n: implies(0 <= n, u(n) <= 0))


def test_hypotheses_that_nothing_meets_are_refused():
    with pytest.raises(InputError, match="contradict"):
        Setting("x > 1", "x < 0")


def test_a_random_term_cannot_stand_for_a_constant():
    constant = expectation.linear(x, TRIVIAL)
    for rule in (rules.substitute, rules.pathwise):
        with pytest.raises(Rejected):
            rule(constant, x, s)
    with pytest.raises(Rejected, match="random"):
        rules.specialize(rules.generalize(constant, x), s)
    with pytest.raises(Rejected, match="random"):
        function(REAL, lambda c: E(c * t))(s)
    with pytest.raises(Rejected, match="random"):
        axioms.limsup_means(sequence(lambda _: s), x)


def test_what_is_known_given_one_field_is_not_known_given_another():
    with pytest.raises(Rejected, match="does not say"):
        expectation.measurable(s, TRIVIAL, rules.assume(known(s, G)))


def test_only_the_kernel_makes_theorems():
    theorem = rules.assume(x > 0)
    for forge in (Theorem, lambda: copy.copy(theorem), lambda: pickle.loads(pickle.dumps(theorem))):
        with pytest.raises(TypeError):
            forge()
    with pytest.raises(TypeError):
        type("Fake", (Theorem,), {})
    with pytest.raises(TypeError):
        _rule(lambda: FALSE)
    with pytest.raises(AttributeError):
        theorem.statement = FALSE
    with pytest.raises(Rejected):
        rules.restate(FALSE, type("Fake", (), {"statement": FALSE, "hypotheses": frozenset()})())
