"""Updates at any index, the start, and what a step makes of the results that it is given."""

import pytest

import sgaproof as sga


def momentum():
    S = sga.Setting("0 < a < 1")
    x, v = S.process("x", initial="x0"), S.process("v", initial=0)
    S.update(v, "a*v(k) + x(k)")
    S.update(x, "x(k) - v(k + 1)")
    S.update(S.process("y", initial="x0"), "a*y(k)")
    S.integer("j")
    return S


@pytest.mark.parametrize(
    "claim",
    [
        "y(k + 3) == a**3*y(k)",
        "norm(y(k + 3)) <= norm(y(k + 2))",
        "y(2) == a**2*x0",
        "k >= 2 implies y(k) == a**2*y(k - 2)",
        "j >= 0 implies y(j + 1) == a*y(j)",
        "x(k + 2) == x(k) - v(k + 1) - v(k + 2)",
        "x(2) == -a*x0",
    ],
)
def test_updates_unfold_over_several_steps(claim):
    assert momentum().prove(claim).status == "proved"


@pytest.mark.parametrize("claim", ["y(k) == a*y(k - 1)", "y(j + 1) == a*y(j)"])
def test_no_update_gives_the_start(claim):
    with pytest.raises(sga.ProofError):
        momentum().prove(claim)


def test_only_the_updates_that_the_goal_needs_are_used():
    S = momentum()
    used = S.prove("y(k + 3) == a*y(k + 2)").hypotheses
    assert {x.name for h in used for x in h.variables if x.random} == {"y"}


def test_an_initial_value_leaves_no_mean_in_a_bound():
    S = sga.Setting()
    S.noise("s", variance=1)
    S.update(S.process("x", initial="x0"), "x(k)/2 + s(k)")
    step = S.average(S.prove("E[norm(x(k + 1))**2 | past] <= norm(x(k))**2/4 + 1"))
    for bound in (S.unroll(step).rhs, S.telescope(step, stop=1).rhs.args[0]):
        assert "E[" not in str(bound) and "norm(x0)**2" in str(bound)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"initial": "x0", "start": 2}, "either an `initial` value or"),
        ({"initial": "k*a"}, "cannot depend on k"),
        ({"initial": "s(0)"}, "not known before the first draw"),
    ],
)
def test_an_initial_value_is_fixed_before_the_first_step(arguments, message):
    S = sga.Setting()
    S.noise("s"), S.vector("a")
    with pytest.raises(sga.InputError, match=message):
        S.process("x", **arguments)


def test_the_denominator_of_a_result_is_cleared_only_if_it_has_a_sign():
    S = sga.Setting("a > 0")
    fact = S.assume("c/(a + b) <= d", automatic=False)
    assert S.assuming("b > 0").prove("c <= d*(a + b)", fact).status == "proved"
    with pytest.raises(sga.ProofError):
        S.prove("c <= d*(a + b)", fact)


def test_an_implication_serves_a_goal_for_all_points_once_its_condition_holds():
    S = sga.Setting()
    fact = S.assume(sga.implies(S["a > 0"], S.for_all("y", "norm(y) >= c")), automatic=False)
    claim = S.for_all("y", "norm(y) + 1 >= c")
    assert S.assuming("a > 1").prove(claim, fact).status == "proved"
    with pytest.raises(sga.ProofError):
        S.prove(claim, fact)
