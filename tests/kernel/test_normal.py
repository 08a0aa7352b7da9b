"""Normal forms: a term keeps its value, and the laws that are promised are applied."""

import random
from fractions import Fraction

import numpy as np
import pytest
from kernel.exact import outcome
from kernel.symbols import A, B, G, P, a, b, c, f, k, one, p, s, x, y, z, zero

from sgaproof.errors import InputError, LimitError
from sgaproof.kernel.normal import canonical, gap, normal, same, to_term
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.syntax import (
    IDENTITY,
    ZERO,
    E,
    dot,
    eq,
    forall,
    gram,
    ne,
    norm,
    outer,
    sqrt,
    trace,
    transpose,
)
from sgaproof.kernel.terms import as_term, make

LEAVES = [a, s, as_term(Fraction(-2, 3)), zero, x, y, p, ZERO[VECTOR], A, B, IDENTITY]
ARITIES = {"neg": 1, "pow": 1, "abs": 1, "transpose": 1, "trace": 1, "add": 2, "mul": 2, "div": 2}
ARITIES |= {"dot": 2, "outer": 2, "matmul": 2, "gram": 2}

EQUAL = [
    ((a + b) ** 2, a * a + 2 * b * a + b**2),
    (a / 4, 0.25 * a),
    (a / (b + c), (1 / (c + b)) * a),
    (x - x, ZERO[VECTOR]),
    (x + ZERO[VECTOR], x),
    (outer(a * x + y, z), a * outer(x, z) + outer(y, z)),
    (dot(x, a * y + z), a * dot(y, x) + dot(z, x)),
    (gram(x, y), dot(x, x) * dot(y, y) - dot(x, y) ** 2),
    (gram(x, y, z + x), gram(z, y, x)),
    (IDENTITY @ x, x),
    (A @ IDENTITY, A),
    ((A @ B) @ x, A @ (B @ x)),
    ((A @ B) @ P, A @ (B @ P)),
    (outer(x, y) @ z, dot(y, z) * x),
    (outer(x, y) @ A, outer(x, transpose(A) @ y)),
    (A @ outer(x, y), outer(A @ x, y)),
    (transpose(A @ B), transpose(B) @ transpose(A)),
    (transpose(transpose(A) + IDENTITY), A + IDENTITY),
    (transpose(outer(x, y)), outer(y, x)),
    (trace(a * outer(x, y) + A), a * dot(y, x) + trace(A)),
    (abs(a + b), abs(b + a)),
    (a + b < c, b < c - a),
    (a + b <= c, b <= c - a),
    (eq(x + y, z), eq(y, z - x)),
    (ne(A + B, P), ne(B, P - A)),
    (~(a + b < c), ~(b + a < c)),
]


def keeps_its_value(term, seed):
    value = outcome(seed)
    return np.array_equal(value(canonical(term)), value(term))


@pytest.mark.parametrize("seed", range(3))
def test_random_terms_keep_their_values(seed):
    rng, pool = random.Random(seed), dict.fromkeys(LEAVES)
    while len(pool) < 70:
        op = rng.choice(list(ARITIES))
        args = rng.choices([term for term in pool if term.depth < 4], k=ARITIES[op])
        try:
            pool[make(op, args, rng.randrange(4) if op == "pow" else None)] = None
        except InputError:
            continue
    for term in pool:
        assert keeps_its_value(term, seed)


@pytest.mark.parametrize("left, right", EQUAL)
def test_a_law_is_applied_and_is_true(left, right):
    assert same(left, right)
    assert keeps_its_value(left, 0)
    assert keeps_its_value(right, 1)


@pytest.mark.parametrize(
    "left, right",
    [
        (norm(x) * norm(x), dot(x, x)),
        (norm(x + y) ** 2, dot(x, x) + 2 * dot(x, y) + dot(y, y)),
        (a * norm(x) ** 5 * norm(y) + b, b + a * norm(y) * norm(x) * dot(x, x) ** 2),
        (dot(norm(x) * y, norm(x) * z), dot(x, x) * dot(y, z)),
        (E(f(a + b), G), E(f(b + a), G)),
        (forall(REAL, lambda e: e + a < 0), forall(REAL, lambda e: a + e < 0)),
    ],
)
def test_norms_are_squared_and_arguments_are_normalised(left, right):
    assert same(left, right)


@pytest.mark.parametrize(
    "left, right",
    [
        (a / a, one),
        (one / 0, zero),
        (sqrt(a) ** 2, a),
        (abs(a) ** 2, a**2),
        (norm(A) ** 2, norm(A)),
        (norm(x) ** 3, dot(x, x)),
        (norm(x), one),
        (A @ B, B @ A),
        (outer(x, y), outer(y, x)),
        (transpose(A), A),
        (a < b, b < a),
        (a < b, a <= b),
        (x - x, zero),
    ],
)
def test_nothing_else_is_identified(left, right):
    assert not same(left, right)


def test_the_spelling_of_a_normal_form():
    assert gap(a < b) is b - a
    assert to_term(normal(b * a * 2 * a + c + 1)) is 1 + c + 2 * a**2 * b
    assert canonical(dot(x, y) * (a * p)) is a * dot(x, y) * p
    assert canonical(k + k) is 2 * k
    assert canonical(a < b) is (0 < canonical(b - a))


def test_a_gram_determinant_has_at_most_six_vectors():
    assert normal(gram(*[ZERO[VECTOR]] * 6)).constant() == 0
    with pytest.raises(LimitError):
        normal(gram(*[ZERO[VECTOR]] * 7))
