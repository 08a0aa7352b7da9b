"""Every axiom, written out at its most general arguments."""

import pytest
from kernel.exact import outcome
from kernel.instances import check_instance
from kernel.symbols import A, G, H, K, L, U, a, c, f, k, m, n, p, r, s, t, u, x, y, z

from sgaproof.errors import Rejected
from sgaproof.kernel import axioms
from sgaproof.kernel.signature import INT, OPERATOR, REAL, VECTOR
from sgaproof.kernel.syntax import (
    IDENTITY,
    TRIVIAL,
    E,
    always,
    ceil,
    coarser,
    converges,
    dot,
    eq,
    eventually,
    exists,
    exp,
    finite,
    forall,
    iff,
    implies,
    independent,
    inverse,
    join,
    known,
    limsup_le,
    log,
    norm,
    sequence,
    slope,
    spectrum,
    summable,
    tends_to,
    total,
    trace,
    transpose,
)
from sgaproof.kernel.terms import as_term, make, variable
from sgaproof.kernel.theorem import RULES

path = variable("path", (INT, VECTOR))
B = variable("B", OPERATOR, random=True)
SOME = exists(REAL, lambda e: e < s)


def for_random_vectors(body):
    return forall(VECTOR, body, random=True)


def near(e, d):
    return forall(REAL, lambda h: implies(abs(h) <= d, abs(f(a + h) - f(a) - h * c) <= e * abs(h)))


INSTANCES = {
    "leibniz": ([r, E(r) < r, s, t], implies(always(eq(s, t)), E(s) < s, E(t) < t)),
    "congruence": ([L, x, y], implies(eq(x, y), eq(L(x), L(y)))),
    "witness": ([SOME, c], implies(c < s, SOME)),
    "monotone": (
        [s, t, G],
        implies(always(s <= t), finite(s, G), finite(t, G), E(s, G) <= E(t, G)),
    ),
    "dominated": (
        [r, s, t, G],
        implies(always((r <= s) & (s <= t)), finite(r, G), finite(t, G), finite(s, G)),
    ),
    "tower": (
        [x, G, H],
        implies(
            coarser(G, H),
            finite(x, G),
            finite(x, H) & finite(E(x, H), G) & eq(E(E(x, H), G), E(x, G)),
        ),
    ),
    "tonelli": (
        [s, G, H],
        implies(coarser(G, H), always(s >= 0), finite(s, H), finite(E(s, H), G), finite(s, G)),
    ),
    "mean_is_known": ([x, G], known(E(x, G), G)),
    "stays_known": ([L, G, H], implies(coarser(G, H), known(L, G), known(L, H))),
    "members_known": ([U, G], implies(forall(INT, lambda i: known(U(i), G)), known(U, G))),
    "field_order": (
        [G, H, K],
        coarser(TRIVIAL, G) & coarser(G, G) & implies(coarser(G, H), coarser(H, K), coarser(G, K)),
    ),
    "joined": (
        [G, x, H],
        coarser(G, join(G, x))
        & known(x, join(G, x))
        & implies(coarser(G, H), known(x, H), coarser(join(G, x), H)),
    ),
    "independence": (
        [x, y, G, z],
        implies(
            independent(x, y, G) | independent(y, x, G),
            known(z, join(G, x)),
            finite(z, G),
            eq(E(z, join(G, y)), E(z, G)),
        ),
    ),
    "stays_independent": (
        [x, y, G, z],
        implies(
            independent(x, y, G) | independent(y, x, G),
            known(z, join(G, x)),
            independent(z, y, G) & independent(y, z, G),
        ),
    ),
    "independent_fields": (
        [G, H, z],
        implies(independent(G, H), known(z, G), finite(z), eq(E(z, H), E(z))),
    ),
    "adjoint": ([A, x, y], eq(dot(A @ x, y), dot(x, transpose(A) @ y))),
    "spectrum_means": (
        [A, s, t],
        iff(
            spectrum(A, s, t),
            eq(transpose(A), A)
            & for_random_vectors(
                lambda v: (s * norm(v) ** 2 <= dot(v, A @ v)) & (dot(v, A @ v) <= t * norm(v) ** 2)
            ),
        ),
    ),
    "sector": (
        [A, s, t, x],
        implies(spectrum(A, s, t), (s <= t) & (dot(A @ x - s * x, t * x - A @ x) >= 0)),
    ),
    "inverse_means": (
        [A, s, t],
        implies(
            spectrum(A, s, t), s > 0, eq(A @ inverse(A), IDENTITY) & eq(inverse(A) @ A, IDENTITY)
        ),
    ),
    "trace_means": (
        [A, B],
        eq(trace(A @ B), trace(B @ A))
        & eq(trace(transpose(A)), trace(A))
        & implies(for_random_vectors(lambda v: 0 <= dot(v, A @ v)), 0 <= trace(A))
        & (1 <= trace(IDENTITY))
        & eq(ceil(trace(IDENTITY)), trace(IDENTITY)),
    ),
    "norm_bounds": ([A, x], norm(A @ x) ** 2 <= norm(A) ** 2 * norm(x) ** 2),
    "norm_is_least": (
        [A, s],
        implies(
            for_random_vectors(lambda v: norm(A @ v) ** 2 <= s * norm(v) ** 2), norm(A) ** 2 <= s
        ),
    ),
    "sum_means": (
        [U, m, n],
        eq(total(U, m, m), 0) & implies(m <= n, eq(total(U, m, n + 1), total(U, m, n) + U(n))),
    ),
    "power_means": (
        [s, n],
        eq(make("power", [s, 0]), 1) & implies(n >= 0, eq(s ** (n + 1), s * s**n)),
    ),
    "real_power_means": (
        [s, t],
        implies(s > 0, eq(s**t, exp(t * log(s))) & eq(exp(log(s)), s)),
    ),
    "limsup_means": (
        [u, c],
        iff(
            limsup_le(u, c),
            forall(REAL, lambda e: implies(e > 0, eventually(lambda i: u(i) <= c + e))),
        ),
    ),
    "limit_means": (
        [path, p],
        iff(tends_to(path, p), limsup_le(sequence(lambda i: norm(path(i) - p) ** 2), 0)),
    ),
    "slope_means": (
        [f, a, c],
        iff(
            slope(f, a, c),
            forall(REAL, lambda e: implies(e > 0, exists(REAL, lambda d: (d > 0) & near(e, d)))),
        ),
    ),
    "convergence_means": (
        [u],
        iff(converges(u), exists(REAL, lambda limit: tends_to(u, limit)))
        & iff(summable(u), converges(sequence(lambda i: total(u, 0, i)))),
    ),
}
# The arguments whose sorts only the building of the formula limits.
UNLIMITED = {"leibniz": [0], "congruence": [0], "witness": [1]}
UNLIMITED |= {"stays_known": [0], "members_known": [0], "stays_independent": [0, 1]}


def test_what_a_sigma_field_knows_is_a_function_of_it():
    condition, _ = axioms.stays_independent(H, K, G, z).statement.args
    assert condition.args[-1] is known(z, H)


def test_every_axiom_is_written_out():
    assert {*INSTANCES} == {n for n, rule in RULES.items() if rule.__module__ == axioms.__name__}


@pytest.mark.parametrize("name", INSTANCES)
def test_an_axiom_says_exactly_this(name):
    check_instance(RULES[name], *INSTANCES[name], set(), UNLIMITED.get(name, ()))


@pytest.mark.parametrize(
    "axiom, arguments, reason",
    [
        (axioms.witness, [forall(REAL, lambda e: e < c), c], "exists"),
        (axioms.witness, [exists(REAL, lambda e: E(e) < c), s], "random"),
        (axioms.leibniz, [c, known(c, G), s, t], "random"),
    ],
)
def test_what_an_axiom_refuses(axiom, arguments, reason):
    with pytest.raises(Rejected, match=reason):
        axiom(*arguments)


@pytest.mark.parametrize(
    "theorem",
    [
        axioms.adjoint(A, x, y),
        axioms.sum_means(sequence(lambda i: s * i**2 + k), m, n),
        axioms.power_means(as_term(3), n),
    ],
)
def test_axioms_hold_in_exact_arithmetic(theorem):
    assert all(outcome(seed, size=2)(theorem.statement) for seed in range(6))
