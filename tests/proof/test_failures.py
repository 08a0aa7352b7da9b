import traceback

import pytest

import sgaproof as sga


def test_a_failing_step_points_at_the_user_s_line_alone():
    S = sga.Setting("0 < mu < 1")
    with pytest.raises(sga.ProofError) as failure:
        S.prove("mu <= mu**2")
    assert [frame.filename for frame in traceback.extract_tb(failure.tb)] == [__file__]
    assert 'S.prove("mu <= mu**2")' in str(failure.value)
    assert 0 < failure.value.counterexample[S.mu] < 1


def test_all_that_rests_on_an_admitted_step_is_marked():
    S = sga.Setting("a > 0")
    gap = S.admit("a <= b")
    later = S.prove("b > 0", gap)
    elsewhere = sga.Setting("c > 0").use(later, a="c", b="d")
    assert [r.status for r in (gap, later, elsewhere)] == ["assumed"] * 3
    assert S.close(S.assuming("b < 1").prove("a < 1", gap)).status == "assumed"
    assert S.prove("2*a > 0", gap).status == "proved"


def test_a_lemma_s_hypotheses_come_back_as_obligations():
    lemma = sga.Setting("0 < r < 1").prove("r**2 < r")
    assert sga.Setting("n > 1").use(lemma, r="1/n").status == "proved"
    with pytest.raises(sga.ProofError, match="1/n < 1"):
        sga.Setting("n > 0").use(lemma, r="1/n")


def test_a_result_does_not_leave_its_branch_for_free():
    S = sga.Setting("a > 0")
    small = S.assuming("a < 1").prove("a**2 < a")
    with pytest.raises(sga.ProofError, match="a < 1"):
        S.prove("a**3 < a", small)


def test_a_goal_must_be_defined():
    with pytest.raises(sga.ProofError, match="a != 0"):
        sga.Setting().prove("1/a - 1/a == 0")
