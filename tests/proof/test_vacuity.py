"""No result passes on hypotheses that nothing meets, in the REPL as in a file."""

import pytest

import sgaproof as sga


@pytest.mark.parametrize(
    "hypotheses",
    [
        ["k >= 1"],
        ["k <= 10**6"],
        ["0 < mu <= L", "k == L/mu"],
        ["gamma > 0", "gamma == c/(k + 1)"],
        ["gamma == c/(k + 1)", "gamma > 0"],
    ],
)
def test_a_clash_between_indices_is_refused_at_once(hypotheses):
    with pytest.raises(sga.InputError, match=r"(?s)contradict.*holds at every k >= 0"):
        sga.Setting(*hypotheses)


def test_the_clash_is_placed_at_the_index_that_fails():
    with pytest.raises(sga.InputError, match=r"(?s)each other: k >= 1\n.*fails at k = 0\. "):
        sga.Setting("a > 0", "k >= 1")


def test_a_geometric_ceiling_is_not_worked_out_at_a_large_index():
    assert sga.Setting("0 < c <= 2**k").prove("c > -1").status == "proved"


def test_a_condition_that_every_index_meets_is_taken():
    assert sga.Setting("c >= 1/(k + 1)").prove("c*(k + 1) >= 1").status == "proved"


def test_a_result_with_no_instance_is_unknown():
    S = sga.Setting("mu > 0", "G > 0")
    S.cost("f", strongly_convex="mu"), S.vector("a")
    S.assume(S.for_all("y", "norm(grad(f)(y)) <= G"))
    result = S.prove("norm(grad(f)(a)) <= 2*G")
    assert (result.status, result.instance) == ("unknown", None)
    assert "S.example(" in result.doubt and "proved" not in repr(result)


def test_a_contradiction_that_the_proof_does_not_use_is_named():
    S = sga.Setting("a > 0")
    S.assume(sga.norm(S.vector("v")) ** 2 < 0)
    assert S.prove("a**2 > 0").doubt.startswith("the hypotheses contradict each other")


def test_a_mean_of_constants_is_refused():
    S = sga.Setting()
    z, w = S.symbol("z"), S.symbol("w", random=True)
    with pytest.raises(sga.InputError, match="nothing is random in z"):
        S.prove(sga.eq(sga.E(z**2), sga.E(z) ** 2))
    with pytest.raises(sga.InputError, match="nothing is random in z"):
        S.assume(sga.independent(w, z, S.past))


def with_two_draws():
    S = sga.Setting()
    S.noise("s", variance="sigma**2"), S.noise("z", variance=1)
    return S


@pytest.mark.parametrize(
    "equation",
    [
        "eta == 1/(1 + norm(s(k))**2)",
        "b_{k+1}**2 == b_k**2 + norm(s(k))**2",
        "eta_k*(1 + norm(s(k))**2) == 1",
        "b_k == sum(norm(s(j))**2 for 0 <= j <= k)",
    ],
)
def test_what_is_computed_from_a_draw_must_be_random(equation):
    with pytest.raises(sga.InputError, match=r"is drawn, and (b|eta) is not random"):
        with_two_draws().assume(equation)


@pytest.mark.parametrize(
    "equation", ["norm(s(k)) == c_k", "c_k == E[norm(s(k))**2 | past]", "c_k*z(k) == s(k)"]
)
def test_a_draw_may_be_described_by_constants(equation):
    assert with_two_draws().assume(equation).status == "assumption"
