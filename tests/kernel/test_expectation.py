"""What is known, what is finite, and what comes out of an expectation."""

from fractions import Fraction

import pytest
from kernel.symbols import A, B, G, H, a, f, r, s, t, x, y

from sgaproof.errors import Rejected
from sgaproof.kernel.expectation import Knowledge, integrable, linear, measurable
from sgaproof.kernel.rules import assume
from sgaproof.kernel.signature import INT, REAL
from sgaproof.kernel.syntax import (
    E,
    dot,
    eq,
    exp,
    finite,
    forall,
    if_else,
    known,
    maximum,
    minimum,
    norm,
    outer,
    sqrt,
    trace,
    transpose,
)

# G knows r and y; s has a fourth moment, t, x and A a second, and B none.
MOMENTS = [abs(s) ** 4, s, t**2, norm(x) ** 2, norm(A) ** 2]
GIVEN = [known(r, G), known(y, G), *(finite(moment, G) for moment in MOMENTS)]
PREMISES = [assume(formula) for formula in GIVEN]


def concludes(theorem, statement):
    return (theorem.statement, theorem.hypotheses, theorem.cites) == (statement, {*GIVEN}, set())


@pytest.mark.parametrize("term", [a, r, f(r) * a + norm(y), E(s), if_else(r > 0, y, -y)])
def test_a_pointwise_function_of_known_terms_is_known(term):
    assert concludes(measurable(term, G, *PREMISES), known(term, G))


@pytest.mark.parametrize("term", [s, r + s, f(s), E(r, H), if_else(s > 0, a, r)])
def test_nothing_else_is_known(term):
    with pytest.raises(Rejected, match="not known"):
        measurable(term, G, *PREMISES)


@pytest.mark.parametrize(
    "terms, quarters",
    [
        ([a, exp(r) / r], 0),
        ([s, -s, abs(s), r * s, s / r, if_else(trace(B) > 0, s, r)], 1),
        ([s + t, t + s, s * s, s**2, minimum(s, t), maximum(s, t), norm(x), norm(A)], 2),
        ([transpose(A), trace(A), if_else(r > 0, s, t), if_else(r > 0, t, s)], 2),
        ([s * t, t * s, s**3, s * x], 3),
        ([dot(x, x), outer(x, x), A @ x, t**2, s**2 * t], 4),
    ],
)
def test_hoelder_weights(terms, quarters):
    for term in terms:
        assert Knowledge(G, GIVEN).weight(term) == Fraction(quarters, 4)
        assert concludes(integrable(term, G, *PREMISES), finite(term, G))


@pytest.mark.parametrize(
    "term",
    [B, s**5, s * t**2, 1 / s, t / s, exp(s), f(s), sqrt(s), s**0, A + B, r * B, trace(B) ** 2],
)
def test_what_is_not_shown_finite(term):
    for rule in (integrable, linear):
        with pytest.raises(Rejected, match="Hoelder"):
            rule(term, G, *PREMISES)


@pytest.mark.parametrize(
    "moment, term",
    [
        (s, s**2),
        (s**0, s),
        (s**0, t),
        (sqrt(s), s),
        (exp(s), s),
        (s * t, s),
        (s + t, s),
        (norm(x), s),
    ],
)
def test_a_premise_gives_no_more_than_it_says(moment, term):
    with pytest.raises(Rejected, match="Hoelder"):
        integrable(term, G, assume(finite(moment, G)))


def test_the_better_of_two_weights_is_taken():
    assert Knowledge(G, [finite(s, G), finite(s**2, G)]).weight(s) == Fraction(1, 2)
    assert Knowledge(G, [*GIVEN, finite(s * s, G)]).weight(s * s) == Fraction(1, 2)
    assert Knowledge(G, [finite(s * t, G)]).weight(s * t) == 1


@pytest.mark.parametrize(
    "term, mean",
    [
        (r * a, r * a),
        (s - t + r, E(s, G) - E(t, G) + r),
        (r * s + t * r, r * E(s, G) + E(t, G) * r),
        (s / r, E(s, G) / r),
        (dot(y, x), dot(y, E(x, G))),
        (trace(outer(x, y)), trace(outer(E(x, G), y))),
        (transpose(A) @ y, transpose(E(A, G)) @ y),
        (s * t, E(s * t, G)),
        (maximum(s, r), E(maximum(s, r), G)),
        (abs(s), E(abs(s), G)),
    ],
)
def test_linearity(term, mean):
    assert concludes(linear(term, G, *PREMISES), eq(E(term, G), mean))


@pytest.mark.parametrize("term", [s + t, r * s])
def test_a_term_that_is_finite_as_a_whole_stays_whole(term):
    law = linear(-term, G, assume(known(r, G)), assume(finite(term, G)))
    assert law.statement is eq(E(-term, G), -E(term, G))


@pytest.mark.parametrize("rule", [measurable, integrable, linear])
@pytest.mark.parametrize("premise", [known(s, H), finite(s), s < a, ~known(s, G)])
def test_a_premise_must_speak_of_the_same_field(rule, premise):
    with pytest.raises(Rejected, match="does not say"):
        rule(s, G, assume(premise))


def test_only_a_quantifier_over_the_integers_keeps_a_term_known():
    countable, uncountable = (if_else(forall(sort, lambda e: r < e), a, r) for sort in (INT, REAL))
    assert concludes(measurable(countable, G, *PREMISES), known(countable, G))
    with pytest.raises(Rejected, match="not known"):
        measurable(uncountable, G, *PREMISES)
