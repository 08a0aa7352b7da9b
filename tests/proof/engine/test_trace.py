import pytest

import sgaproof as sga
from sgaproof.proof import errors
from sgaproof.proof.errors import holding, trying


def trace_of(step, *args):
    with pytest.raises(sga.ProofError) as caught:
        step(*args)
    return caught.value.trace.splitlines()


def test_a_trace_shows_the_stages_in_order_and_in_the_users_names(S):
    S.update(S.x, "x(k) + s(k)")
    S.sequence("r", "norm(x(k))**2")
    first, *rest = trace_of(S.prove, "E[r(k + 1) | past] <= r(k) + exp(c)")
    assert first == "to prove: E[r_{k+1} | past(k)] <= r_k + exp(c)"
    assert "  in play: E[norm(s(k))**2 | past(k)] <= sigma**2" in rest
    assert list(dict.fromkeys(line.split(":")[0].strip() for line in rest)) == [
        "unfolded",
        "in play",
        "searched for a certificate",
        "searched with the variance",
        "further fact",
        "searched for a certificate with the greatest effort",
    ]


def test_a_fact_that_is_dropped_is_shown_with_the_condition_that_failed(S):
    S.symbol("z", random=True)
    lines = trace_of(S.prove, "E[z] <= 1", S.assume("z <= 1"))
    assert "  could not take the mean of z <= 1: E[abs(z)] < oo was not proved" in lines


def test_a_hypothesis_out_of_range_is_shown_each_time_that_it_is_dropped(S):
    S.symbol("u", (sga.INT, sga.REAL))
    S.assume("u(k) >= 0")
    for _ in range(2):
        assert trace_of(S.prove, "u(-1) >= 0")[1].startswith(
            "  dropped at -1, since 0 <= -1 was not proved: for all k"
        )


def test_only_the_goals_that_failed_are_shown_each_beneath_its_parent(S):
    goals = [line for line in trace_of(S.prove, "p**2 >= 0 and q > 0") if "to prove" in line]
    assert goals == ["to prove: p**2 >= 0 and q > 0", "  to prove: q > 0"]


def test_a_goal_that_is_proved_leaves_no_notes(S, scope):
    with holding(errors.TRACE, record := errors.Trace()):
        scope.show(S["E[norm(a + s(k))**2 | past] <= norm(a)**2 + sigma**2"])
        scope.attempt(S["p > 0"])
    assert (record.notes, record.depth) == ([], 0)


def test_trying_swallows_only_a_failure_to_prove(S, scope):
    with holding(errors.TRACE, record := errors.Trace()), trying("divide by {}", S["p"]):
        scope.show(S["p != 0"], effort=0)
    assert record.lines(str) == ["could not divide by p: p != 0 was not proved"]
    with pytest.raises(sga.InputError), trying("read it"):
        S["p <"]


def test_a_step_that_runs_out_shows_how_far_it_came(S, monkeypatch):
    def no_memory(*_):
        raise MemoryError

    monkeypatch.setattr("sgaproof.proof.engine.budget.search", no_memory)
    *notes, why = trace_of(S.prove, "p**2 >= 0")
    assert notes == ["to prove: p**2 >= 0", "  searched for a certificate"]
    assert why.endswith("split the step")
