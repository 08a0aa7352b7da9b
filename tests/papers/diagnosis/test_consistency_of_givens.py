"""The gate against vacuity, on hypotheses as papers state them."""

import json

import pytest
from short_papers import readings

import sgaproof as sga
from sgaproof.kernel.syntax import eq, implies
from sgaproof.kernel.terms import bind, variable
from sgaproof.papers.diagnosis import consistent, fails, meets, witness

SEQUENCE = sga.INT, sga.REAL


def smooth(*hypotheses, **cost):
    S = sga.Setting("0 < mu <= L", *hypotheses, step="gamma")
    S.cost("f", smooth="L", **cost)
    return S, S.process("x")


def bounded_along_the_path(moment):
    S, x = smooth("G > 0", "gamma > 0", strongly_convex="mu")
    S.noise("g", mean="grad(f)(x(k))")
    S.update(x, "x(k) - gamma*g(k)")
    return S.assuming(f"{moment} <= G**2")


def accelerated(*hypotheses):
    S, x = smooth()
    S.symbol("a", SEQUENCE), S.symbol("A", SEQUENCE)
    S.update(x, "x(k) - a(k)*grad(f)(x(k))")
    return S.assuming(*hypotheses)


def online():
    S = sga.Setting("G > 0", "gamma > 0")
    S.symbol("f", (sga.INT, sga.COST))
    x, _ = S.process("x"), S.process("g")
    S.update(x, "x(k) - gamma*g(k)")
    below = S.for_all("v", "f(k)(x(k)) + dot(g(k), v - x(k)) <= f(k)(v)")
    return S.assuming(below, "norm(g(k)) <= G")


def long_horizon():
    S, _ = smooth(strongly_convex="mu")
    return S.assuming(S.integer("T") >= S["16*L**2/mu**2"])


@pytest.mark.long
@pytest.mark.parametrize(
    "setting",
    [
        lambda: bounded_along_the_path("E[norm(g(k))**2 | past]"),
        lambda: bounded_along_the_path("E(norm(g(k))**2)"),
        lambda: accelerated("a(0) == 1", "a(k) >= 1", "a(k + 1)**2 - a(k + 1) == a(k)**2"),
        lambda: accelerated(
            "A(0) == 0", "A(k + 1) == A(k) + a(k)", "L*a(k)**2 == A(k + 1)", "a(k) > 0"
        ),
        online,
        long_horizon,
    ],
)
def test_the_usual_hypotheses_are_consistent(setting):
    assert consistent(setting())


@pytest.mark.long
def test_no_strongly_convex_function_has_bounded_gradients():
    S, _ = smooth("mu > 0", strongly_convex="mu")
    assert not consistent(S.assuming(S.for_all("y", "norm(grad(f)(y)) <= G")))


def test_a_stored_instance_meets_its_own_hypotheses_only():
    S, _ = smooth("0 < gamma <= 1/L")
    given = list(S._scope.declared)
    stored = json.loads(json.dumps(witness(S, given)))
    assert meets(S, given, stored)
    assert not meets(S, [*given, S["gamma*L > 1"]], stored)
    assert not meets(S, given, stored, claims=[S["k*gamma <= 0"]])
    assert not meets(S, given, {})


def test_a_minimum_over_a_range_is_computed_where_it_is_used():
    S, x = smooth()
    S.update(x, "x(k) - grad(f)(x(k))/(2*L)")
    least, n, j = S.symbol("min_k", SEQUENCE), variable("n", sga.INT), variable("j", sga.INT)
    span, value = (0 <= j) & (j <= n - 1), sga.norm(x(j))
    below = bind("forall", j, implies(span, least(n) <= value))
    attained = implies(0 <= n - 1, bind("exists", j, span & eq(least(n), value)))
    given = [*S._scope.declared, *(bind("forall", n, fact) for fact in (below, attained))]
    assert witness(S, given)
    stored = witness(S, given, [S["norm(x(1)) == min_k(2) and min_k(2) < norm(x(0))"]])
    assert meets(S, given, stored, [S["min_k(1) == norm(x(0))"]])
    assert not meets(S, given, stored, [S["min_k(2) == norm(x(0))"]])


@pytest.mark.long
def test_a_coordinate_method_has_an_instance_in_the_plane():
    givens = ["smooth(f; L)", r"uniform index(i_k; 1, \dots, n)", "integer(n)"]
    givens.append(r"step: x_{k+1} = x_k - \frac1L \nabla_{i_k} f(x_k) e_{i_k}")
    mean = r"\mathbb{E}_k[x_{k+1}] = x_k - \frac{1}{%s} \nabla f(x_k)"
    true, false = readings(givens, mean % "n L", mean % "L")
    assert witness(true.setting, true.setting._scope.declared)
    assert [fails(one, one.goal) for one in (true, false)] == [False, True]
