"""A step that fails names the fact on randomness that it lacks."""

import pytest

import sgaproof as sga


def setting():
    S = sga.Setting("L > 0")
    S.cost("f", smooth="L"), S.cost("h"), S.draw("u"), S.process("q")
    S.noise("s", variance="v"), S.noise("t", variance="v"), S.assume(S.integer("j") >= 0)
    S.update(S.process("y", start=1), "y(k) + s(k)")
    S.update(S.process("x"), "x(k) - grad(f)(x(k)) + s(k)")
    return S


@pytest.mark.parametrize(
    ("term", "remedy"),
    [
        ("norm(x(k))**4", "more moments of s, or a bound on it: nothing gives E[norm(s(k))**4]"),
        ("norm(y(k))**2", "give y an `initial` value, or a higher `start`"),
        ("q(k)", "give q its `update`"),
        ("h(x(k))", "nothing says how fast h grows"),
        ("1/norm(s(k))", "assume or prove that norm(s(k)) stays away from 0"),
    ],
)
def test_the_cause_of_a_missing_mean_is_named(term, remedy):
    S = setting()
    assert remedy in S._advice(S._scope, S[f"finite({term})"], [])


@pytest.mark.parametrize(
    ("goal", "advice"),
    [
        ("E[u(k) | past] == 0", "E[u(k) | past(k)] may not exist; assume more moments of u"),
        ("E[dot(s(j), s(k))] == 0", "which of the indices j and k is the earlier"),
        ("E[dot(s(k), t(k)) | past] == 0", "nothing says that s(k) and t(k) are independent"),
        ("E[s(k - 1)] == 0", "nothing is assumed of s(k - 1) unless k - 1 >= 0"),
        ("norm(x(k)) <= norm(x(k - 1))", "the update gives x(k) only if k >= 1"),
    ],
)
def test_the_missing_fact_is_named(goal, advice):
    S = setting()
    assert advice in S._advice(S._scope, S[goal], [])


def test_a_goal_that_lacks_no_such_fact_gets_no_advice():
    S = setting()
    assert not S._advice(S._scope, S["E[norm(s(k) + s(k + 1))**2] <= v"], [])


def test_the_advice_reaches_the_message():
    with pytest.raises(sga.ProofError, match="assume more moments of u"):
        setting().prove("E[u(k)] == E[u(k)]")
