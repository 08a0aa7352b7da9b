import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from search import jobs

import sgaproof as sga
from sgaproof.search import budget, worker
from sgaproof.search.budget import Budget
from sgaproof.search.worker import Stopped, stream

ENDLESS = "(a + b + c + d + e + f + 1)**60 >= (a*b - c*d)**2*(e - f)**2*exp(a - a)*0"
WAITING = """
import time
from search import jobs
from sgaproof.search.budget import Budget
from sgaproof.search.worker import stream
try:
    for pid in stream(jobs.{}, allowed=Budget.of({})):
        print(pid, flush=True)
except KeyboardInterrupt:
    print("interrupted", flush=True)
    time.sleep(600)
"""


def gone(pid):
    with suppress(psutil.NoSuchProcess):
        process, deadline = psutil.Process(pid), time.monotonic() + 30
        while process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                process.kill()
                return False
            time.sleep(0.02)
    return True


def python(script):
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    return subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, env=env)


@pytest.mark.parametrize(
    ("job", "seconds", "reason"),
    [
        (jobs.busy_in_c, 0.5, "time limit"),
        (jobs.greedy, 60, "memory"),
        (jobs.crashing, 60, "ended"),
    ],
)
def test_a_job_is_stopped_and_the_next_one_runs(job, seconds, reason, monkeypatch):
    worker.stop_workers()
    [pid] = stream(jobs.noisy, allowed=Budget.of(60))
    monkeypatch.setattr(budget, "MEMORY", 300 * 2**20)
    running = stream(job, allowed=Budget.of(seconds))
    assert next(running) == pid
    with pytest.raises(Stopped, match=reason):
        next(running)
    assert gone(pid)
    assert list(stream(jobs.noisy, allowed=Budget.of(60))) != [pid]


def test_a_job_that_reaches_its_deadline_is_stopped_and_is_no_error():
    list(stream(jobs.noisy, allowed=Budget.of(60)))
    with pytest.raises(Stopped, match="time limit"):
        list(stream(jobs.charging, allowed=Budget.of(0.2)))


def test_a_timeout_ends_an_expansion_from_any_thread():
    with ThreadPoolExecutor(3) as pool:
        endless = pool.submit(sga.prove, ENDLESS, timeout=0.5)
        others = [pool.submit(sga.prove, f"x**2 + {n} > 0", timeout=60) for n in (0, 1)]
        assert endless.result(timeout=30).status in ("unknown", "proved")
        assert [other.result().status for other in others] == ["refuted", "proved"]


@pytest.mark.parametrize(
    ("job", "seconds"), [("asleep", 600), pytest.param("busy_in_c", 3, marks=pytest.mark.long)]
)
def test_no_worker_outlives_a_caller_that_is_killed(job, seconds):
    with python(WAITING.format(job, seconds)) as caller:
        pid = int(caller.stdout.readline())
        caller.kill()
    assert gone(pid)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_the_worker():
    handler = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with python(handler + WAITING.format("busy_in_c", 600)) as caller:
        try:
            pid = int(caller.stdout.readline())
            time.sleep(0.1)
            caller.send_signal(signal.SIGINT)
            assert caller.stdout.readline() == b"interrupted\n"
            assert gone(pid)
        finally:
            caller.kill()


def test_a_script_needs_no_main_guard_and_leaves_no_child(tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "numpy.py").write_text("raise SystemExit")  # not on the caller's path
    (tmp_path / "script.py").write_text(
        "import psutil, sgaproof\n"
        "print(sgaproof.prove('x > 0', timeout=60).status, psutil.Process().children()[0].pid)\n"
    )
    command = [sys.executable, tmp_path / "script.py"]
    status, pid = subprocess.check_output(command, cwd=tmp_path / "work", text=True).split()
    assert status == "refuted" and gone(int(pid))


@pytest.mark.parametrize("method", ["spawn", "fork"] if sys.platform == "linux" else ["spawn"])
def test_prove_works_in_the_callers_own_processes(method):
    script = f"""
import multiprocessing, sgaproof
claims = ["x**2 >= 0", "x > 0"]
before = sgaproof.prove(claims[0], timeout=60)
with multiprocessing.get_context({method!r}).Pool(1) as pool:
    print(*(v.status for v in [before, *pool.map(sgaproof.prove, claims), sgaproof.prove("x > 0")]))
"""
    with python(script) as caller:
        assert caller.stdout.read().split() == [b"proved", b"proved", b"refuted", b"refuted"]


def test_python_exits_with_claims_still_waiting():
    script = """
from sgaproof.search import prove_many
claims = ["x > 0", *["exp(x)*exp(y) == exp(x + y)"] * 100]
verdicts = prove_many(({"claim": claim} for claim in claims), timeout=600)
print(next(verdicts).status)
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=60).strip() == b"refuted"


@pytest.mark.long
def test_prove_and_simulate_work_in_either_order():
    model = sga.LMS(R_u=[[1.0]], w_o=[1.0], sigma_v2=0.01)
    assert sga.prove("x**2 >= 0", timeout=60)
    assert sga.simulate(model, mu=0.1, runs=512, steps=50, workers=2).m2[-1] < 0.01
    worker.stop_workers()
    assert sga.prove("x**2 >= 0", timeout=60)
