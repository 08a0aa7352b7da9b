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
