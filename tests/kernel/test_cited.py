"""Every cited theorem, written out at its most general arguments, side conditions first."""

import numpy as np
import pytest
from kernel.instances import check_instance
from kernel.matrices import Values
from kernel.symbols import A, G, J, L, M, U, V, W, a, b, c, f, g, p, q, s, t, u, v, w, x, y

from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import FIELD, INT, REAL, VECTOR
from sgaproof.kernel.syntax import (
    ZERO,
    E,
    all_of,
    always,
    coarser,
    converges,
    differentiable,
    dot,
    eq,
    eventually,
    exp,
    finite,
    grad,
    hessian,
    iff,
    implies,
    known,
    limsup_le,
    log,
    mean_hessian,
    norm,
    outer,
    slope,
    spectrum,
    summable,
    tends_to,
    transpose,
    twice_differentiable,
)
from sgaproof.kernel.terms import bind, substitute, variable
from sgaproof.kernel.theorem import RULES

d, F, curve = variable("d"), variable("F", (INT, FIELD)), variable("curve", (REAL, VECTOR))
SMOOTH = differentiable(J) | twice_differentiable(J)

# These are bound wherever they occur: an index, a scalar, two vectors and two random vectors.
i, e = variable("i", INT), variable("e")
h, j = variable("h", VECTOR), variable("j", VECTOR)
X, Y = variable("X", VECTOR, True), variable("Y", VECTOR, True)


def every(*items):
    *variables, formula = items
    for var in reversed(variables):
        formula = bind("forall", var, formula)
    return formula


def of(var, value):
    return bind("lambda", var, value)


def from_some_index(formula):
    return eventually(lambda n: substitute(formula, {i: n}))


def has_derivatives(value, first, second):
    """The function of h with this value has this gradient and Hessian at x."""
    cost = of(h, value)
    return twice_differentiable(cost) & eq(grad(cost)(x), first) & eq(hessian(cost)(x), second)


def below(chord):
    return every(h, j, e, implies(e >= 0, e <= 1, J(e * h + (1 - e) * j) <= chord))


def on_shell(formula):
    return every(h, implies(a <= norm(h - p) ** 2, norm(h - p) ** 2 <= b, formula))


CHORD = e * J(h) + (1 - e) * J(j)
LIPSCHITZ = every(h, j, norm(grad(J)(h) - grad(J)(j)) <= c * norm(h - j))
DL, DDL = grad(L)(x), hessian(L)(x)

ALONG = p + e * q
SLOPES = every(e, implies(0 <= e, e <= 1, c * dot(grad(J)(ALONG), q) <= a + b * e))
VALUES = every(e, implies(0 <= e, e <= 1, c * (J(ALONG) - J(p)) <= a * e + b * e**2 / 2))


def on_balls(function):
    M = variable("M", (REAL, REAL))
    claim = implies(norm(x) <= s, norm(function(x)) <= M(s))
    return bind("exists", M, always(every(x, s, claim)))


B_COST = variable("B", J.sort)
CURVED = twice_differentiable(J) | every(x, every(y, J(y) + dot(grad(J)(y), x - y) <= J(x)))
LOCALLY = (c > 0) & every(x, every(y, implies(norm(x - y) <= c, norm(grad(J)(x)) <= B_COST(y))))
INSTANCES = {
    "mean_value": (
        [J, a, b, x, y],
        twice_differentiable(J),
        every(X, spectrum(hessian(J)(X), a, b)),
        eq(grad(J)(x) - grad(J)(y), mean_hessian(J, x, y) @ (x - y))
        & spectrum(mean_hessian(J, x, y), a, b),
    ),
    "fermat": ([J, x], SMOOTH, every(X, J(x) <= J(X)), eq(grad(J)(x), 0)),
    "exponential": ([s, t], eq(exp(s + t), exp(s) * exp(t)) & (exp(s) >= 1 + s) & eq(exp(0), 1)),
    "quadratic_rule": (
        [s, y, A, x],
        has_derivatives(
            s + dot(y, h) + dot(h, A @ h), y + (A + transpose(A)) @ x, A + transpose(A)
        ),
    ),
    "sum_rule": (
        [s, L, M, x],
        twice_differentiable(L),
        twice_differentiable(M),
        has_derivatives(s * L(h) + M(h), s * DL + grad(M)(x), s * DDL + hessian(M)(x)),
    ),
    "exp_and_log_rules": (
        [L, x],
        twice_differentiable(L),
        has_derivatives(exp(L(h)), exp(L(x)) * DL, exp(L(x)) * (DDL + outer(DL, DL)))
        & implies(
            always(every(X, L(X) > 0)),
            has_derivatives(log(L(h)), DL / L(x), DDL / L(x) - outer(DL / L(x), DL / L(x))),
        ),
    ),
    "differentiation_of_means": (
        [J, L, s, G, x],
        always(
            twice_differentiable(L)
            & every(X, Y, abs(dot(Y, hessian(L)(X) @ Y)) <= s * norm(Y) ** 2)
        ),
        finite(s, G) & finite(L(ZERO[VECTOR]), G) & finite(grad(L)(ZERO[VECTOR]), G),
        every(h, always(eq(J(h), E(L(h), G)))),
        known(x, G),
        has_derivatives(J(h), E(DL, G), E(DDL, G))
        & (finite(L(x), G) & finite(DL, G) & finite(DDL, G)),
    ),
    "schwarz": ([J, x], twice_differentiable(J), eq(transpose(hessian(J)(x)), hessian(J)(x))),
    "strong_convexity": (
        [J, c],
        twice_differentiable(J),
        iff(
            below(CHORD - c / 2 * e * (1 - e) * norm(h - j) ** 2),
            every(h, j, dot(j, hessian(J)(h) @ j) >= c * norm(j) ** 2),
        ),
    ),
    "smoothness": (
        [J, c],
        twice_differentiable(J),
        below(CHORD),
        iff(LIPSCHITZ, every(h, j, dot(j, hessian(J)(h) @ j) <= c * norm(j) ** 2)),
    ),
    "comparison_test": (
        [u, c, v],
        from_some_index((u(i) >= 0) & (u(i) <= c * v(i))),
        summable(v),
        summable(u),
    ),
    "p_series": ([c], iff(summable(of(i, 1 / (i + 1) ** c)), c > 1)),
    "damped_recursion": (
        [u, v, w],
        from_some_index(
            (v(i) > 0) & (v(i) <= 1) & (u(i) >= 0) & (u(i + 1) <= (1 - v(i)) * u(i) + w(i))
        ),
        ~summable(v),
        tends_to(of(i, w(i) / v(i)), 0),
        tends_to(u, 0),
    ),
    "chung": (
        [u, c, a, d, b],
        c > 0,
        d >= 0,
        b > 0,
        from_some_index(
            (u(i) >= 0) & (u(i + 1) <= (1 - c / (i + a)) * u(i) + d / i ** canonical(b + 1))
        ),
        implies(c > b, limsup_le(of(i, i**b * u(i)), d / (c - b)))
        & implies(eq(c, b), limsup_le(of(i, i**b * u(i) / log(i)), d))
        & implies(c < b, bind("exists", e, limsup_le(of(i, i**c * u(i)), e))),
    ),
    "robbins_siegmund": (
        [U, V, W, F],
        from_some_index(
            always(
                all_of(
                    [
                        coarser(F(i), F(i + 1)),
                        *((Z(i) >= 0) & known(Z(i), F(i)) for Z in (U, V, W)),
                        finite(U(i + 1), F(i)) & (E(U(i + 1), F(i)) <= U(i) + V(i) - W(i)),
                    ]
                )
            )
        ),
        always(summable(V)),
        converges(U) & summable(W),
    ),
    "descent_lemma": (
        [J, c, x, y],
        SMOOTH,
        LIPSCHITZ,
        J(y) <= J(x) + dot(grad(J)(x), y - x) + c * norm(y - x) ** 2 / 2,
    ),
    "mean_value_inequality": (
        [J, c, p, q, a, b],
        SMOOTH,
        implies(SLOPES, VALUES) & implies(VALUES, c * dot(grad(J)(p), q) <= a),
    ),
    "extreme_value": (
        [J, c, p, a, b],
        LIPSCHITZ,
        on_shell(norm(grad(J)(h)) ** 2 > 0),
        bind("exists", e, (e > 0) & on_shell(norm(grad(J)(h)) ** 2 >= e)),
    ),
    "equivalent_norms": (
        [J],
        every(p, every(q, J(p + q) <= J(p) + J(q))),
        every(p, every(e, eq(J(e * p), abs(e) * J(p)))),
        bind("exists", e, every(p, J(p) <= e * norm(p))),
    ),
    "bounded_on_balls": (
        [J, B_COST, c],
        implies(CURVED | differentiable(J), on_balls(J))
        & implies(CURVED | LOCALLY, on_balls(grad(J))),
    ),
    "along_curve": (
        [J, curve, a, p],
        SMOOTH,
        slope(curve, a, p),
        slope(of(e, J(curve(e))), a, dot(grad(J)(curve(a)), p)),
    ),
    "gronwall": (
        [f, g, c, a, b],
        a <= b,
        every(e, implies(a <= e, e <= b, slope(f, e, g(e)) & (g(e) <= -c * f(e)))),
        f(b) <= exp(-c * (b - a)) * f(a),
    ),
}


def test_every_cited_theorem_is_written_out():
    assert {*INSTANCES} == {name for name, rule in RULES.items() if ".cited" in rule.__module__}


@pytest.mark.parametrize("name", INSTANCES)
def test_a_cited_theorem_says_exactly_this(name):
    arguments, *formulas = INSTANCES[name]
    check_instance(RULES[name], arguments, implies(*formulas), {name})


def test_the_quadratic_rule_agrees_with_finite_differences():
    rng, shapes = np.random.default_rng(0), {"s": 1, "x": (3, 1), "y": (3, 1), "A": (3, 3)}
    at = Values(3, {name: rng.normal(size=shape) for name, shape in shapes.items()})
    _, first, second = RULES["quadratic_rule"](s, y, A, x).statement.args
    assert at.holds(first & second)
