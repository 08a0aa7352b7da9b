"""A newcomer's slips get a message that names them, in the user's own names."""

import pytest

import sgaproof as sga

pytestmark = pytest.mark.long

UPDATE = "x(k) - gamma*g(k, x(k))"
STEP = "E[r(k + 1) | past] <= (1 - gamma*mu)*r(k) + gamma**2*sigma**2"


def sgd(update=UPDATE):
    S = sga.Setting("0 < mu <= L", "0 < gamma <= 1/L", step="gamma")
    S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
    S.gradient_estimate("g", of="f", variance="sigma**2")
    S.process("x")
    S.sequence("r", "norm(x(k) - x_star)**2")
    if update:
        S.update("x", update)
    return S


def failure(S, goal, using=()):
    with pytest.raises(sga.ProofError) as caught:
        S.prove(goal, using)
    return caught.value


def test_a_symbol_may_be_given_by_its_name():
    S = sgd()
    assert (
        S.convexity("f", "x_star", "x(k)").statement is S.convexity(S.f, S.x_star, "x(k)").statement
    )
    assert S.prove(STEP).status == "proved"


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda S: S.assume(S.mu == S.L), r"eq\(a, b\)"),
        (lambda S: S.assume(0 < S.mu < 1), r"\(a < b\) & \(b < c\)"),
        (lambda S: S["x - gamma*g(x)"], r"these are written x\(k\), g\(k, y\)"),
        (lambda S: S.prove("gamma*mu"), "a goal is a formula"),
        (lambda S: S.prove(STEP, "convexity"), "using must be a result"),
        (lambda S: S.prove(STEP, S.convexity), "using must be a result"),
        (lambda S: S.unroll(STEP), "recursion must be the result of a step"),
        (lambda S: S.unroll(S.prove(STEP)), r"as `average` gives; got E\[r_\{k\+1\}"),
        (lambda S: S.cost("J", minimizer="z"), "did you mean minimiser"),
        (lambda S: S.cost("J", convex="mu"), "convex must be True or False"),
        (lambda S: S.cost("J", hessian="mu"), "two bounds"),
        (lambda S: S.noise("s", moments="sigma**2"), "bounds by order"),
        (lambda S: S.update("x", "x(k)"), "has its update already"),
        (lambda S: S.update(S.process("w"), "w(k + 1) == w(k)"), "no left side"),
        (lambda S: S.update(S.process("w"), "g(k + 1, w(k))"), "is drawn after"),
    ],
)
def test_a_bad_argument_is_named(slip, message):
    with pytest.raises(sga.InputError, match=message):
        slip(sgd())


@pytest.mark.parametrize(
    ("update", "goal", "advice"),
    [
        (UPDATE.replace("gamma", "gama"), STEP, "nothing is assumed of gama; did you mean gamma?"),
        (UPDATE, STEP.replace("sigma", "sigm"), "nothing is assumed of sigm; did you mean sigma?"),
        (None, STEP, "nothing says what x(k + 1) is; give x its `update`"),
        (UPDATE, "E[r(k + 1)**2 | past] >= 0", "may not exist; assume more moments"),
    ],
)
def test_a_failure_names_the_likely_slip(update, goal, advice):
    assert advice in str(failure(sgd(update), goal))


def test_a_wrong_constant_gets_no_guess():
    assert not failure(sgd(), STEP.replace("1 - gamma", "1 - 2*gamma"))._advice


def test_a_failure_shows_the_step_as_written_and_then_what_remains():
    error = failure(sgd(), "E[r(k + 1)**2] >= 0")
    written, remains, _ = error.explanation()
    assert written == "could not prove: E[r_{k+1}**2] >= 0"
    assert remains.startswith(f"it remains to show: E[(norm({UPDATE} - x_star)**2)**2] >= 0")


def test_a_constant_of_no_sign_is_named():
    with pytest.raises(sga.ProofError, match=r"(?s)M > 0.*before this declaration"):
        sgd().cost("J", smooth="M")


def test_a_step_that_runs_out_of_time_says_so_and_may_be_taken_again():
    S = sgd()
    S.seconds = 0
    error = failure(S, STEP)
    assert error.seconds == 0
    assert "nothing was found in 0 s" in str(error) and "r_{k+1}" in str(error)
    S.seconds = 10
    assert S.prove(STEP).status == "proved"
