"""That a mean exists is proved unasked, and never where it may not exist."""

import pytest

import sgaproof as sga


def exists(S, term):
    return S._scope.attempt(S[f"finite({term})"]) is not None


def heavy_tailed():
    """Draws with no moments at all, and a noise with a second one."""
    S = sga.Setting("c > 0", "0 < p <= 1")
    S.draw("u"), S.draw("z", sga.REAL), S.vector("a"), S.noise("s", variance="v")
    return S


@pytest.mark.parametrize(
    "term",
    [
        "norm(c*u(k)/max(c, norm(u(k))))**2",
        "norm(min(1, c/(c + norm(u(k))))*u(k))**2",
        "norm(u(k)/(c + norm(u(k))))**4",
        "u(k)/max(1, norm(u(k))/c)",
        "norm(u(k))**2/(c**2 + norm(u(k))**2)",
        "dot(a, u(k))/sqrt(c + norm(u(k))**2)",
        "if(norm(u(k)) > 0, u(k)/norm(u(k)), 0*a)",
        "norm(if(norm(u(k)) <= c, u(k), c*u(k)/norm(u(k))))**2",
        "max(-c, min(c, z(k)))**2",
        "sign(z(k))*norm(s(k))**2",
        "norm(s(k))**2/(1 + z(k)**2)",
        "s(k)/(1 + exp(z(k)))",
        "exp(-z(k)**2)",
        "sqrt(1 + c*norm(s(k))**4)",
        "log(c + norm(s(k))**2)",
        "(1 + norm(s(k)))**p",
    ],
)
def test_what_is_dominated_has_a_mean(term):
    assert exists(heavy_tailed(), term)


@pytest.mark.parametrize(
    "term",
    [
        "u(k)/c",
        "1/norm(s(k))",
        "norm(u(k))**2/(c + norm(u(k)))",
        "min(c, z(k))",
        "if(norm(u(k)) <= c, a, u(k))",
        "log(norm(s(k)))",
        "sqrt(1 + norm(s(k))**6)",
        "exp(norm(s(k)))",
        "norm(s(k))**3",
    ],
)
def test_what_may_be_too_large_has_none(term):
    assert not exists(heavy_tailed(), term)


def sgd(update, start=None, depth=None):
    S = sga.Setting("L > 0", "c > 0")
    S.gradient_estimate("g", of=S.cost("f", smooth="L"), variance="sigma**2")
    S.assume(S.integer("tau") >= 0)
    x, v = S.process("x", start=start), S.process("v")
    if depth:
        S.history(x, depth)
    S.update(v, "beta*v(k) + g(k, x(k))")
    S.update(x, update)
    return S


@pytest.mark.parametrize(
    ("update", "depth"),
    [
        ("x(k) - gamma*g(k, x(k))", None),
        ("x(k) - gamma*v(k + 1)", None),
        ("x(k) - gamma*g(k, x(k)) + beta*(x(k - 1) - x(k - 2))", 2),
        ("x(k) - gamma*g(k, x(k - tau))", "tau"),
        ("if(k >= tau, x(k) - gamma*g(k - tau, x(k - tau)), x(k))", None),
        ("x(k) - gamma*g(k, x(k))/sqrt(c + norm(v(k + 1))**2)", None),
    ],
)
def test_iterates_stay_square_integrable_and_no_more(update, depth):
    S = sgd(update, start=2, depth=depth)
    assert exists(S, "f(x(k))") and exists(S, "norm(g(k, x(k)))**2")
    assert not exists(S, "norm(x(k))**4")


def test_a_start_without_a_moment_or_a_history_that_is_not_fixed_gives_none():
    assert not exists(sgd("x(k) - gamma*g(k, x(k))", start=1), "norm(x(k))**2")
    assert not exists(sgd("x(k) - gamma*g(k, x(k)) + x(k - 1)"), "norm(x(k))**2")


def test_a_noise_may_multiply_the_state():
    S = sga.Setting()
    S.noise("s", sort=sga.REAL, variance="v")
    S.update(S.process("x"), "x(k) - s(k)*x(k)")
    S.update(S.process("y", sga.REAL), "y(k)**2 + s(k)")
    assert exists(S, "norm(x(k))**2") and not exists(S, "y(k)")


def test_each_member_of_a_family_of_states_has_its_moments():
    S = sga.Setting("L > 0")
    i = S.members("i", size="n")
    S.gradient_estimate("g", over=i, of=S.cost("f_i", over=i, smooth="L"), variance="sigma**2")
    S.update(S.process("x", over=i), "mean(x(k, i) for i) - gamma*g(k, i, x(k, i))")
    assert exists(S, "f_i(i)(x(k, i))")


def test_a_continuous_function_of_bounded_iterates_has_every_moment():
    S = heavy_tailed()
    S.cost("f"), S.cost("h", convex=True), S.symbol("wild", sga.COST)
    S.update(S.process("x"), "x(k) - u(k)/max(c, norm(u(k)))")
    assert S.prove("finite(f(x(k))**2)").cites == ["bounded_on_balls"]
    assert exists(S, "grad(h)(x(k))") and exists(S, "exp(norm(x(k)))")
    # The gradient of a differentiable function need not be bounded near a point.
    assert not any(exists(S, term) for term in ("grad(f)(x(k))", "wild(x(k))", "f(s(k))"))


def test_a_state_that_no_draw_moves_is_not_random():
    S = sga.Setting()
    S.cost("f")
    S.update(S.process("x"), "x(k) - grad(f)(x(k))")
    assert exists(S, "norm(grad(f)(x(k)))**2")


def test_a_law_that_one_branch_proves_does_not_reach_another():
    S = sga.Setting()
    S.draw("u")
    S.update(S.process("x"), "x(k) + u(k)")
    assert exists(S.assuming("norm(u(k)) <= 1"), "x(k)") and not exists(S, "x(k)")


def test_a_class_passes_on_moments_of_every_order():
    S = sga.Setting("L > 0")
    S.cost("f", smooth="L"), S.vector_field("F", lipschitz="L"), S.projection("P")
    S.noise("s", moments={4: "kappa"})
    S.update(S.process("x"), "P(x(k) - grad(f)(x(k)) - F(x(k)) + s(k))")
    assert exists(S, "f(x(k))**2") and not exists(S, "f(x(k))**3")
