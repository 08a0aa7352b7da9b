from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import find, given, settings
from hypothesis import strategies as st

import sgaproof as sga
from sgaproof.strategies import matrices, noise_laws, parameters, property_test, vectors

SEARCH = settings(max_examples=1000, phases=["generate"])


def drawn(strategy, count=60):
    found = []
    settings(max_examples=count)(given(strategy)(lambda value: found.append(value)))()
    return found


@pytest.mark.parametrize(
    ("hypotheses", "holds"),
    [
        ("0 < a < b < c < 1", lambda a, b, c: 0 < a < b < c < 1),
        ("p + q + r == 1, p >= 0, q >= 0, r >= 0", lambda **x: sum(map(abs, x.values())) == 1),
        ("0 < mu <= sqrt(nu), nu <= 3", lambda mu, nu: 0 < mu**2 <= nu <= 3),
        ("x**2 + y**2 == 1", lambda x, y: sympy.expand(x**2 + y**2) == 1),
        ("x*y >= 1, x**2 + y**2 <= 3", lambda x, y: x * y >= 1 and x**2 + y**2 <= 3),
        ("abs(x - y) <= 1e-6, x >= 1000", lambda x, y: abs(x - y) * 10**6 <= 1 and x >= 1000),
        ("x < -1 or x > 2", lambda x: x < -1 or x > 2),
        ("1/x <= 2", lambda x: 1 / x <= 2),
        ("exp(x) <= 3, log(x) > -5", lambda x: sympy.exp(-5) < x <= sympy.log(3)),
        ("b**2 == 2*c**2, 0 < mu*(b**2 + 1) < 1", lambda b, c, mu: b**2 == 2 * c**2 < 1 / mu - 1),
    ],
)
def test_draws_meet_the_hypotheses_and_differ(hypotheses, holds):
    found = drawn(parameters(hypotheses), 40)
    assert all(holds(**point) for point in found)
    assert len({str(point) for point in found}) >= 10


def test_vectors_and_integers_among_the_parameters():
    strategy = parameters(
        "norm(d - g) <= eps*norm(g), 0 < eps < 1, 2*n*eps >= 3, v == d + n*g",
        vectors="d, g, v",
        integers="n",
    )
    found = drawn(strategy, 30)
    for x in found:
        gap, g = x["d"] - x["g"], x["g"]
        assert sympy.expand(x["eps"] ** 2 * (g @ g) - gap @ gap) >= 0
        assert type(x["n"]) is int and 2 * x["n"] * x["eps"] >= 3
        assert not any(map(sympy.expand, x["v"] - x["d"] - x["n"] * g))
    assert any(any(x["d"] - x["g"]) for x in found)


@pytest.mark.parametrize(
    "wanted",
    [
        lambda nu, delta, mu: nu == delta,
        lambda nu, delta, mu: 1 - 1e-6 < mu * delta**2 / (2 * nu) < 1,
        lambda nu, delta, mu: nu > 1e6,
        lambda nu, delta, mu: delta < 1e-6,
        lambda nu, delta, mu: delta > 1e6 * nu,
    ],
)
def test_edges_and_extremes_are_reached(wanted):
    strategy = parameters("0 < nu <= delta, 0 < mu < 2*nu/delta**2")
    assert wanted(**find(strategy, lambda point: wanted(**point), settings=SEARCH))


def test_an_irrational_edge_is_exact():
    edge = find(parameters("0 < x, x**2 <= 2"), lambda p: p["x"] ** 2 == 2, settings=SEARCH)
    assert edge == {"x": sympy.sqrt(2)}


@pytest.mark.parametrize("label", ["3.46", "3.53", "3.90", "3.109", "3.156", "sharper-a"])
def test_a_result_evaluates_at_its_own_draws(label):
    result = sga.result(label)
    assert all(result.evaluate(**point) >= 0 for point in drawn(parameters(result), 8))


def test_given_narrows_a_results_draws():
    found = drawn(sga.strategies.parameters(sga.result("3.47"), "nu == 2*mu"), 10)
    assert all(point["nu"] == 2 * point["mu"] for point in found)


@pytest.mark.parametrize("field", ["real", "complex"])
def test_matrices_keep_their_spectrum_and_reach_both_ends(field):
    ends = []
    for H in drawn(matrices("1/3", 5, field=field), 25):
        exact = sympy.Matrix(H)
        eigenvalues = sympy.roots(exact.charpoly())
        assert exact == exact.H and sum(eigenvalues.values()) == len(H)
        assert all(Fraction(1, 3) <= x <= 5 for x in eigenvalues)
        if {Fraction(1, 3), 5} <= {Fraction(x) for x in eigenvalues} and not exact.is_diagonal():
            ends.append(H.astype(complex))
    assert ends and any(H.imag.any() for H in ends) == (field == "complex")


@given(st.data(), parameters("a >= 0, b >= 0"))
def test_noise_laws_are_centred_and_attain_their_bounds(data, bound):
    bounds = {2: bound["a"], 4: bound["b"]}
    law = data.draw(noise_laws(bounds))
    assert sum(law.probabilities) == 1 and min(law.probabilities) > 0 and not any(law.mean())
    assert min(bounds[p] - law.moment(p) for p in bounds) == 0
    if bounds[4] > 1.01 * bounds[2] ** 2 > 0:
        assert {p: law.moment(p) for p in bounds} == bounds


@settings(max_examples=5)
@given(matrices(1, 3, 2), vectors(2), noise_laws({2: 4}, 2))
def test_the_draws_make_a_model(H, w_o, law):
    constants = sga.Quadratic(H.astype(float), w_o.astype(float), noise=law.finite()).constants
    assert constants["sigma_s"] == pytest.approx(2)


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        ("mu*nu < 1/2", {"given": "0 < nu <= delta, 0 < mu <= 1/(2*delta)"}, "left side:  1/2"),
        ("norm(a + b)**4 <= 7*norm(a)**4 + 8*norm(b)**4", {"vectors": "a, b"}, r"a = \[-?1\], b ="),
        ("dot(a, b)**2 == norm(a)**2*norm(b)**2", {"vectors": "a, b"}, r"a = \[-?\d, -?\d\]"),
        ("n**2 > n", {"integers": "n", "given": "n > 0"}, "n = 1\n"),
        ("x/x <= 1", {}, "x/x is undefined\n  x = 0"),
    ],
)
def test_a_false_claim_shrinks_to_a_small_case(claim, options, message):
    with pytest.raises(AssertionError, match=message):
        property_test(claim, **options, max_examples=500)()


def test_a_wrong_admitted_step_is_caught_with_its_noise_law():
    S = sga.Setting("0 < mu < 1")
    x, s = S.process("x"), S.noise("s", mean=0, moments={2: "sigma**2"})
    S.update(x, (1 - S.mu) * x(S.index) + S.mu * s(S.index))
    moment = sga.E(sga.norm(x(S.index + 1)) ** 2, S.past)
    decay, noise = (1 - S.mu) ** 2 * sga.norm(x(S.index)) ** 2, S.mu**2 * S.sigma**2
    property_test(S.admit(moment <= decay + noise), max_examples=20)()
    with pytest.raises(AssertionError, match=r"sigma = 1, x = 1, s = one of \{-1, 1\}\n  at k = 0"):
        property_test(S.admit(moment <= decay + 0.99 * noise))()


def beyond_reach():
    S = sga.Setting()
    x, _ = S.process("x"), S.noise("s", variance=1)
    S.update(x, "x(k)/2 + s(k)")
    return S.admit("limsup_k E[norm(x(k))] <= 2")


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: parameters("x > 1, y > 0, x < 0"), "contradict each other: x > 1; x < 0"),
        (lambda: parameters("x > 1", integers="n"), "n is declared an integer"),
        (lambda: matrices(2, 1), "no spectrum"),
        (lambda: matrices("sqrt(2)", 2), "must be rational"),
        (lambda: vectors(0), "positive integer"),
        (lambda: noise_laws({3: 1}), "even"),
        (lambda: noise_laws({2: -1}), "no moment"),
        (lambda: property_test(beyond_reach(), max_examples=3)(), "was not tested"),
        (lambda: property_test(sga.result("3.2")), "nothing to test"),
        (lambda: property_test(sga.result("3.37"), "mu < 0")(), "no case to test"),
    ],
)
def test_what_cannot_be_drawn_or_tested_is_refused(use, message):
    with pytest.raises(sga.InputError, match=message):
        use()


def test_vectors_span_many_sizes():
    sizes = [float(np.abs(v).max()) for v in drawn(vectors(), 100)]
    assert min(sizes) == 0 and max(sizes) > 1e4 and min(filter(None, sizes)) < 1e-4
