import importlib
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import inf

import pytest

from sgaproof.language import parse
from sgaproof.search import budget
from sgaproof.search.budget import Budget, OutOfBudget, charge, enforce, left, limit, spent, within
from sgaproof.search.certify import find_certificate
from sgaproof.search.solvers.smt import Question

SLOW = "import time\nend = time.thread_time() + 0.15\nwhile time.thread_time() < end: pass\n"


@pytest.fixture(autouse=True)
def short_grace(monkeypatch):
    monkeypatch.setattr(budget, "GRACE", 0.01)


def endless():
    while True:
        with suppress(Exception):
            sum(n for n in range(1000))


def test_an_inner_limit_ends_no_later_than_the_outer():
    assert left() == inf
    with limit(100):
        with limit(1000):
            charge(30)
            assert left() == 70
        with limit(10):
            charge(10)
            assert spent()
        assert left() == 60
    assert left() == inf


def test_a_job_ends_where_its_work_does():
    done = []

    def steps():
        while True:
            with suppress(Exception):
                charge(10)
                done.append("step")

    with pytest.raises(OutOfBudget):
        within(35, steps)
    assert len(done) == 3
    with pytest.raises(OutOfBudget, match="time limit of 60 s"):
        enforce(60, lambda: within(inf, lambda: charge(int(budget.work_for(60)))))
    assert left() == inf


def test_a_remembered_search_costs_the_same_each_time_and_is_not_kept_if_cut_short():
    runs = []

    @budget.remembered
    def search(name):
        runs.append(name)
        charge(50)
        return None if spent() else name

    def answer(work):
        with limit(work):
            return search("found"), left()

    assert list(map(answer, [20, 80, 80, 20])) == [(None, 0), *[("found", 30)] * 2, (None, 0)]
    assert len(runs) == 3


def test_waiting_for_the_processor_costs_nothing():
    with limit(1):
        time.sleep(0.1)
        assert not spent()
    assert enforce(0.05, lambda: time.sleep(0.15) or "done") == "done"


def test_a_timeout_ends_by_the_wall_clock_too():
    def waiting():
        while True:
            time.sleep(0.01)
            budget.check()

    with pytest.raises(OutOfBudget, match="time limit"):
        Budget.of(0.05).run(waiting)


def test_a_job_is_ended_in_any_thread_and_the_others_go_on():
    with ThreadPoolExecutor(2) as pool:
        ended = pool.submit(enforce, 0.02, endless)
        other = pool.submit(enforce, 60, lambda: ended.exception() and "done")
        assert "time limit of 0.02 s" in str(ended.exception()) and other.result() == "done"
    with pytest.raises(OutOfBudget):
        enforce(0.02, endless)
    assert left() == inf


def test_a_search_that_is_cut_short_is_not_taken_for_one_that_found_nothing():
    facts = [parse("x > 1"), parse("x < 0")]
    with pytest.raises(OutOfBudget):
        enforce(0, lambda: find_certificate(facts, parse("1 < 0")) or "consistent")


def test_each_job_hears_only_of_its_own_end():
    def inner(seconds):
        with suppress(OutOfBudget):
            enforce(seconds, endless)
        return "went on"

    assert enforce(60, lambda: inner(0.02)) == "went on"
    with pytest.raises(OutOfBudget, match=r"0\.02 s"):
        enforce(0.02, lambda: inner(60))


def test_memory_is_capped(monkeypatch):
    def greedy():
        hoard = []
        for _ in range(200):
            hoard.append(b"x" * 5_000_000)
            time.sleep(0.005)

    monkeypatch.setattr(budget, "MEMORY", 20 * 2**20)
    with pytest.raises(OutOfBudget, match="memory limit of 20 MB"):
        enforce(60, greedy)


def test_an_import_is_not_cut_in_two(tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_text(SLOW)
    monkeypatch.syspath_prepend(tmp_path)
    loaded = []
    with pytest.raises(OutOfBudget):
        enforce(0.01, lambda: (loaded.append(importlib.import_module("slow_to_load")), endless()))
    assert loaded


def test_an_import_is_not_charged(tmp_path, monkeypatch):
    (tmp_path / "slow_too.py").write_text(SLOW.replace("0.15", "0.5"))
    monkeypatch.syspath_prepend(tmp_path)
    assert enforce(0.3, lambda: importlib.import_module("slow_too") and (budget.check() or left()))


def test_z3_is_stopped():
    cubes = [parse("x**3 + y**3 + z**3 == 33"), *(parse(f"ceil({x}) == {x}") for x in "xyz")]
    assert Question(cubes).possible(50_000) is None
    with pytest.raises(OutOfBudget):  # by the backstop, and then it gives no answer
        Budget.of(0.1).run(lambda: Question(cubes).possible(inf))


@pytest.mark.parametrize("side", ["(a + b + c + d + e + f + g + h)**20", "(a + b)**900"])
def test_z3_is_not_given_what_it_would_multiply_out_unstoppably(side):
    assert Question([parse(f"{side} > a**20 + b**21")]).possible(60_000_000) is None
    assert Question([parse("(a + b)**20 < 0")]).possible(60_000_000) is False


def test_no_thread_is_left_behind():
    enforce(60, lambda: None)
    for thread in threading.enumerate():
        if thread.name == "sgaproof watchdog":
            thread.join(30)
            assert not thread.is_alive()


@pytest.mark.long
def test_a_stack_is_read_safely_while_garbage_is_collected():
    script = """
import gc, sys, time
from sgaproof.search import budget, watchdog
watchdog.TICK, budget.GRACE = 1e-5, 0.001
sys.setswitchinterval(1e-6)
gc.freeze()
gc.set_threshold(5)
gc.callbacks.append(lambda *_, sleep=time.sleep: sleep(0))
def deep(n, *_): return deep(n - 1, {}, {}) if n else 0
def wide(n, a={}, b={}, c={}, d={}): return wide(n - 1) if n else 0
for _ in range(100):
    try:
        budget.enforce(0.005, lambda: any(deep(20) or wide(9) for _ in iter(int, 1)))
    except budget.OutOfBudget:
        print("ended")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr, done.stdout.count("ended")) == (0, "", 100)
