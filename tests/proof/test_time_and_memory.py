"""Each step of a user keeps the setting's limits, and leaves it fit for the next."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import sgaproof as sga
from sgaproof.instances.search import results as searching
from sgaproof.proof import context
from sgaproof.search import budget

VAST = "(a + b + c + d + e + f + g + h)**20"
STEPS = {
    "prove": lambda S: S.prove(f"{VAST} >= a**2 - 2*a**2"),
    "assume": lambda S: S.assume(f"{VAST} <= 1"),
    "tidy": lambda S: S.tidy(f"mu*{VAST}"),
    "cancel": lambda S: S.tidy(f"{VAST}/(a + 1)", cancel=True),
    "chain": lambda S: S.chain(VAST).expand(),
    "by_order": lambda S: S.by_order(f"mu*{VAST}"),
    "ceiling": lambda S: S.ceiling(f"mu*{VAST} < 1"),
    "cost": lambda S: S.cost("J", smooth=f"{VAST} + 1"),
    "log_bounds": lambda S: sga.log_bounds(S, f"{VAST} + 1"),
    "setting": lambda S: sga.Setting(f"{VAST} <= 1", seconds=S.seconds),
}


@pytest.fixture
def S(monkeypatch):
    S = sga.Setting("0 < mu < 1")
    S.seconds = 0.03
    monkeypatch.setattr(budget, "GRACE", 0.01)
    return S


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_an_endless_step_ends_in_any_thread_and_leaves_nothing_behind(S, step):
    before = repr(S), list(S._book.steps)
    with ThreadPoolExecutor(1) as pool:
        error = pool.submit(step, S).exception()
    assert isinstance(error, sga.ProofError) and error.seconds == 0.03
    assert "nothing was found in 0.03 s" in str(error) and __file__ in str(error)
    assert (repr(S), S._book.steps) == before
    S.seconds = 10
    S.cost("J", smooth="mu")
    assert S.prove("mu**2 < 1").status == "proved"


def test_a_step_that_is_cut_short_gives_up_its_label(S):
    def labels_and_goes_on(S):
        S.prove("1 < 2", label="first")
        STEPS["tidy"](S)

    with pytest.raises(sga.ProofError):
        S.let("eta", lambda k: labels_and_goes_on(S))
    S.seconds = 10
    assert S.prove("mu < 2", label="first").status == "proved"


def test_a_lack_of_memory_is_no_verdict(S, monkeypatch):
    def no_memory(*_):
        raise MemoryError

    monkeypatch.setattr(context, "follows", no_memory)
    with pytest.raises(sga.ProofError, match="memory ran out") as caught:
        S.chain("mu")
    assert caught.value.seconds is None and caught.value.refutation is None


def test_a_result_is_placed_at_the_users_line():
    assert sga.Setting("0 < mu < 1").prove("mu < 2")._place[0] == __file__


@pytest.mark.parametrize("seconds", [-1, float("nan"), "10", None])
def test_seconds_are_a_number(seconds):
    with pytest.raises(sga.InputError, match="`seconds` must be a number"):
        sga.Setting("x > 0", seconds=seconds)


def test_a_search_for_an_instance_that_runs_out_is_no_pass(S, monkeypatch):
    S.seconds = 10
    result = S.prove("mu < 2")
    with monkeypatch.context() as patch:
        patch.setattr("sgaproof.proof.result.seconds_for_instance", lambda _: 0)
        patch.setattr(searching, "instance_of", lambda _: any(n for n in iter(int, 1)))
        assert result.status == "unknown" and "raise S.seconds" in result.doubt
        assert result.instance is None
    assert result.status == "proved"


def test_a_rate_is_evaluated_at_a_distant_step():
    S = sga.Setting("0 < mu < 1")
    rate = S.chain("(1 - mu)**k")
    assert float(rate.evaluate(mu="1e-12", k=10**12)) == pytest.approx(0.367879441171, rel=1e-11)
    assert 0 < rate.evaluate(mu=0.5, k=10**10) * 2**100 < 1e-300
    gap = S.chain("(1 - (1 - mu)**k)/mu").evaluate(mu="1e-900", k=10**9)
    assert float(gap) == 1e9
    with pytest.raises(sga.InputError, match="past the limit"):
        S.chain("mu**(2**k)").evaluate(mu=0.5, k=10**10)
