"""`property_test` on whole proofs: their theorems pass, and fail once they are made too good."""

import pytest
from derivation_files import FILES, run
from hypothesis import given, settings

import sgaproof as sga
from sgaproof.instances.search.backtracking import Search
from sgaproof.instances.search.requirements import Requirements
from sgaproof.strategies import property_test, tightened
from sgaproof.strategies.drawing import cases

QUICK = {"extragradient"}
NAMES = [pytest.param(name, marks=[] if name in QUICK else pytest.mark.long) for name in FILES]


def theorems(name):
    S = next(value for value in run(name).values() if isinstance(value, sga.Setting))
    return [r for r in S.results.values() if r._kind not in ("assumption", "definition")]


@pytest.mark.parametrize("name", NAMES)
def test_each_labelled_theorem_passes(name):
    for result in theorems(name):
        property_test(result, max_examples=4, dimension=(1, 2), seed=0)()


# These bounds are attained, or nearly so, and fail when they lose one percent. Others have room.
SHARP = {
    *("cocoercive_iteration", "compressed_sgd", "diana", "error_feedback", "extragradient"),
    *("heavy_ball", "heavy_ball_weights", "leaky_lms", "loopless_svrg", "loopless_svrg_weights"),
    *("minibatch_sgd", "nonconvex_sgd", "page", "polyak_lojasiewicz_sgd", "td0"),
    *("tight_gradient_descent", "weighted_energy"),
}


@pytest.mark.parametrize("name", NAMES)
def test_a_theorem_made_too_good_fails_on_a_small_case(name, monkeypatch):
    """Shrinking is costly, so the long tests look in dimension 1 and take the first failure."""
    options = {} if name in QUICK else {"dimension": 1, "phases": ["explicit", "generate"]}
    S = (result := theorems(name)[-1]).setting
    monkeypatch.setattr(S, "_book", S._book.copy(S._scope.declared))  # other tests share it
    planted = tightened(result, "99/100" if name in SHARP else "1/100")
    with pytest.raises(AssertionError, match="this fails") as failure:
        property_test(planted, max_examples=300, seed=0, **options)()
    assert "dimension" not in str(failure.value)


def test_the_cases_vary_and_meet_the_hypotheses_with_live_noise():
    result, drawn = theorems("extragradient")[-1], []
    needs = Requirements.of(result.setting, result.hypotheses, (), [result.statement])
    verified, _, strategy = cases(needs, (1, 2))
    assert needs.unmet(verified.instance) is None
    settings(max_examples=40)(given(strategy)(lambda case: drawn.append(case)))()
    live = [case.instance for case in drawn if needs.unmet(case.instance) is None]
    assert len(live) >= 30 and {instance.tree.dimension for instance in live} == {1, 2}
    assert any(instance.value("3*gamma*L") == 1 for instance in live)
    assert any(instance.value("L/mu") > 100 for instance in live)
    assert len({instance.value("sigma") for instance in live}) >= 5


def test_a_noise_floor_that_is_too_low_fails_in_the_limit():
    S = sga.Setting("0 < a < 1")
    x, _ = S.process("x"), S.noise("s", variance="v")
    S.update(x, "a*x(k) + s(k)")
    limit = "limsup_k E[norm(x(k))**2] <= {}*v/(1 - a**2)"
    property_test(S.admit(limit.format(1)), max_examples=10)()
    with pytest.raises(AssertionError, match="left side"):
        property_test(S.admit(limit.format(0.99)), phases=["generate"])()
    late = "E[norm(x(k))**2] <= E[norm(x(0))**2] + 0.99*v/(1 - a**2)"
    with pytest.raises(AssertionError, match="in the limit"):
        property_test(S.assuming("a >= 0.9").admit(late), phases=["generate"])()


def test_one_instance_is_verified_before_any_is_drawn():
    S = sga.Setting("0 < a < 1")
    x, _ = S.process("x"), S.noise("s", variance="v")
    S.update(x, "a*x(k) + s(k)")
    step = "E[norm(x(k + 1))**2 | past] <= a**2*norm(x(k))**2 + {}*v"
    property_test(S.admit(step.format(1)), phases=["explicit"])()
    with pytest.raises(AssertionError, match="this fails"):
        property_test(S.admit(step.format(0)), phases=["explicit"])()


def test_a_failure_needs_every_hypothesis_to_hold():
    S = sga.Setting("a > 0")
    f = S.cost("f", strongly_convex=1)
    S.assume(S.for_all("y", f"{f}(y) <= 1"))
    with pytest.raises(sga.InputError, match="no case to test"):
        property_test(S.admit("a < 0"), dimension=1)()


class Cubic(sga.Assumption):
    """None of the general families meets this."""

    def __init__(self, F):
        self.F = F

    def hypotheses(self, S):
        yield S.for_all("y", f"{self.F}(2*y) == 8*{self.F}(y)")
        yield S.for_all("y", f"dot({self.F}(y), y) >= c*norm(y)**4")

    def samples(self, S):
        return {self.F: ["$a*norm(y)**2*y"]}


def test_a_sample_that_cannot_be_read_is_named(monkeypatch):
    monkeypatch.setattr(Cubic, "samples", lambda self, S: {"F": ["$a*y +* 3"]})
    with pytest.raises(sga.InputError, match=r"the sample '.a.y .. 3' for F cannot be read"):
        property_test(cubic(with_samples=True).admit("dot(F(u), u) >= 0"))()


def cubic(with_samples):
    S = sga.Setting("c > 0")
    assumption, _ = Cubic(S.vector_field("F")), S.vector("u")
    for hypothesis in [assumption] if with_samples else assumption.hypotheses(S):
        S.assume(hypothesis)
    return S


@pytest.mark.parametrize("source", ["samples", "example"])
def test_what_no_general_family_meets_is_tested_on_the_users_own(source):
    S = cubic(with_samples=source == "samples")
    true, false = (S.admit(f"dot(F(u), u) >= {n}*c*norm(u)**4") for n in (1, 1.01))
    if source == "example":
        with pytest.raises(sga.InputError, match="no case to test"):
            property_test(true, dimension=1)()
        S.example(c="1/2", F="y**3", u=0)
    property_test(true, max_examples=10, dimension=1)()
    with pytest.raises(AssertionError, match="this fails"):
        property_test(false, dimension=1)()


def test_an_example_that_cannot_be_varied_is_tested_as_it_stands(monkeypatch):
    S = cubic(with_samples=False)
    true, false = (S.admit(f"dot(F(u), u) >= {n}*c*norm(u)**4") for n in (1, 2.01))
    S.example(c="1/2", F="y**3", u=1)
    monkeypatch.setattr(Search, "run", lambda *_: None)
    property_test(true, max_examples=2, dimension=1)()
    with pytest.raises(AssertionError, match=r"c = 1/2, F = y\*\*3, u = 1"):
        property_test(false, dimension=1)()
