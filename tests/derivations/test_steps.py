"""Each general step proves what it says, and no more."""

import pytest

import sgaproof as sga
from sgaproof.kernel.normal import same


def refused(S, goal, using=()):
    with pytest.raises(sga.ProofError):
        S.prove(goal, using)


def test_a_smooth_cost_has_finite_means_at_a_point_with_a_second_moment():
    S = sga.Setting("L > 0")
    S.cost("f", smooth="L")
    S.process("x", start=2)
    S.process("w", start=1)
    assert S.prove("finite(f(x(0))), finite(norm(grad(f)(x(0)))**2)").status == "proved"
    refused(S, "finite(f(w(0)))")


def test_a_class_gives_only_its_own_inequalities():
    S = sga.Setting("L > 0")
    f, a, b = S.cost("f", smooth="L"), S.vector("a"), S.vector("b")
    change = "norm(grad(f)(a) - grad(f)(b))**2"
    assert same(S.lipschitz(f, a, b).statement, S[f"{change} <= L**2*norm(a - b)**2"])
    for step in (S.convexity, S.cocoercivity):
        with pytest.raises(sga.InputError, match="not declared to be convex"):
            step(f, a, b)


def test_a_class_that_is_empty_is_refused():
    with pytest.raises(sga.InputError, match="no function"):
        sga.Setting("0 < L < mu").cost("f", smooth="L", strongly_convex="mu")


def test_a_subgradient_need_not_vanish_at_a_minimiser():
    S = sga.Setting()
    S.cost("f", convex=True, minimiser="a", subgradients=True)
    S.cost("h", convex=True, minimiser="b")
    assert S.prove("grad(h)(b) == 0").cites == ["fermat"]
    refused(S, "grad(f)(a) == 0")


def test_an_estimate_is_unbiased_only_at_points_that_the_past_knows():
    S = sga.Setting()
    S.gradient_estimate("g", of=S.cost("f"))
    S.process("x")
    assert S.prove("E[g(k, x(k)) | past] == grad(f)(x(k))").status == "proved"
    refused(S, "E[g(k, g(k, x(k))) | past] == grad(f)(g(k, x(k)))")
    refused(S, "E[g(k, x(k + 1)) | past] == grad(f)(x(k + 1))")


def test_a_variable_beneath_a_mean_ranges_over_what_is_known_there():
    S = sga.Setting()
    S.draw("u", moments=2)
    S.process("x")
    given_past = S.assume(S.for_all("y", "E[dot(u(k), y)**2 | past] >= norm(y)**2"))
    plain = S.assume(S.for_all("y", "E(dot(u(k), y)**2) >= norm(y)**2"))
    assert given_past("x(k)").statement.op == "le"
    for hypothesis, point in ((given_past, "u(k)"), (plain, "x(k)")):
        with pytest.raises(sga.ProofError):
            hypothesis(point)


def test_a_coin_splits_any_function_of_its_branch():
    S = sga.Setting("0 <= p <= 1")
    S.cost("f"), S.coin("xi", "p"), S.process("x"), S.process("w")
    mixed = "E[f(xi(k)*x(k) + (1 - xi(k))*w(k)) | past]"
    assert S.prove(f"{mixed} == p*f(x(k)) + (1 - p)*f(w(k))").status == "proved"
    assert S.prove("E[(xi(k) - p)**2 | past] == p*(1 - p)").status == "proved"
    refused(S, f"{mixed} == f(p*x(k) + (1 - p)*w(k))")


def test_a_coin_needs_a_probability():
    with pytest.raises(sga.ProofError, match="p <= 1"):
        sga.Setting("p > 0").coin("xi", "p")


def test_products_factor_only_when_they_are_independent():
    S = sga.Setting()
    S.draw("a", sga.REAL, moments=1), S.draw("b", sga.REAL, moments=1)
    goal = "E[a(k)*b(k) | past] == E[a(k) | past]*E[b(k) | past]"
    refused(S, goal)
    assert S.assuming("independent(a(k), b(k), past)").prove(goal).status == "proved"


def test_a_mean_over_the_draw_cannot_depend_on_the_state():
    S = sga.Setting()
    S.random_map("g"), S.process("x")
    with pytest.raises(sga.InputError, match="depends on x"):
        S.mean_function("H", "norm(g(k, y) - x(k))**2")


def test_jensen_for_squares_needs_no_hint():
    S = sga.Setting()
    S.draw("u", moments=2)
    assert S.prove("norm(E[u(k) | past])**2 <= E[norm(u(k))**2 | past]").status == "proved"
    refused(S, "norm(E[u(k) | past])**2 >= E[norm(u(k))**2 | past]")


def test_a_batch_of_gradients_divides_the_variance():
    S = sga.Setting()
    S.cost("f"), S.process("x")
    noise = S.batch_mean("g", S.batch("t", "B", variance="v", mean="grad(f)(x(k))"))
    spread = "E[norm(g(k) - grad(f)(x(k)))**2 | past]"
    assert same(noise.statement, S[f"E[g(k) | past] == grad(f)(x(k)), {spread} <= v/B"])
    refused(S, f"{spread} <= v/B**2")


def sequences(*hypotheses):
    S = sga.Setting()
    S.symbol("u", (sga.INT, sga.REAL)), S.symbol("v", (sga.INT, sga.REAL)), S.integer("m")
    return S, *map(S.assume, hypotheses)


def test_a_telescope_keeps_its_weights_and_its_start():
    S, _, step = sequences("m >= 0", "(k + 1)*u(k + 1) <= k*u(k) + 2*v(k) + 3")
    summed = S.case("k >= m").telescope(step, start="m")
    expected = S["k*u(k)"] <= S["m*u(m) + 3*(k - m)"] + 2 * sga.total(S.v, S.m, S.k)
    assert same(summed.statement, expected)
    with pytest.raises(sga.ProofError):
        S.telescope(step, start="m")  # the index may lie before m


def test_a_bound_adds_up():
    S, _, bound = sequences("m >= 0", "u(k) <= 2*v(k) + 1")
    expected = sga.total(S.u, 0, S.m) <= 2 * sga.total(S.v, 0, S.m) + S.m
    assert same(S.sum_over(bound, stop="m").statement, expected)


def test_an_early_recursion_says_nothing_of_later_indices():
    S, _, step = sequences("m >= 0", "k < m => u(k + 1) <= u(k)/2 + 1")
    early = S.case("k < m").apply(step)
    assert same(S.unroll(early, until="m").statement, S["u(m) <= (1/2)**m*u(0) + 2"])
    for until in (None, "m + 1"):
        with pytest.raises(sga.ProofError):
            S.unroll(early, until=until)


def test_a_limit_passes_only_through_positive_weights():
    S, step = sequences("v(k + 1) <= v(k)/2 + 1")
    limit = S.limit(step)
    assert same(S.limsup(S.assume("u(k) <= 3*v(k) + 1"), limit).rhs, S[7])
    with pytest.raises(sga.ProofError):
        S.limsup(S.assume("u(k) <= 1 - v(k)"), limit)


def test_an_inverse_needs_a_positive_spectrum():
    S = sga.Setting("0 <= low")
    H, y = S.symbol("H", sga.OPERATOR), S.vector("y")
    bounded = S.assume(sga.spectrum(H, S.low, S["high"]))
    solved = S.assuming("low > 0").solve("x", bounded, y)
    assert solved.text(solved.statement) == "H(x) == y and norm(x) <= norm(y)/low"
    with pytest.raises(sga.ProofError, match="low > 0"):
        S.solve("x", bounded, y)


def test_a_step_finds_the_inequalities_of_a_class_by_itself():
    S = sga.Setting("0 < mu <= L", "0 < gamma <= 1/L", step="gamma")
    S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
    S.update(S.process("x"), "x(k) - gamma*grad(f)(x(k))")
    S.sequence("r", "norm(x(k) - x_star)**2")
    bound = S.unroll(S.average(S.prove("r(k + 1) <= (1 - gamma*mu)*r(k)")))
    assert same(bound.statement, S["E(r(k)) <= (1 - gamma*mu)**k*E(r(0))"])
    refused(S, "r(k + 1) <= (1 - 2*gamma*mu)*r(k)")


def test_an_update_may_use_the_next_value_of_an_earlier_one():
    S = sga.Setting()
    S.noise("s")
    m, x = S.process("m"), S.process("x")
    S.update(m, "beta*m(k) + s(k)")
    S.update(x, "x(k) - m(k + 1)")
    assert S.prove("E[x(k + 1) | past] == x(k) - beta*m(k)").status == "proved"


def test_a_scalar_noise_has_its_second_moment():
    S = sga.Setting()
    S.noise("s", mean="m", moments={2: "v"}, sort=sga.REAL)
    assert S.prove("E[(s(k) - m)**2 | past] <= v - m**2").status == "proved"
    refused(S, "E[(s(k) - m)**2 | past] < v - m**2")
