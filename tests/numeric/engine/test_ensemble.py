import csv
import io
import multiprocessing
import os
import shutil
import subprocess
import sys
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import sgaproof as sga
from sgaproof.errors import InputError
from sgaproof.numeric.engine import ensemble

MODEL = sga.LMS(R_u=[0.5, 1, 2], w_o=[1, -1, 0.5], sigma_v2=0.01)
JOB = {"mu": [0.02, sga.Harmonic(0.1)], "runs": 20_001, "steps": 300, "seed": 5}


@pytest.fixture(scope="module")
def alone():
    return sga.simulate(MODEL, **JOB).table.tobytes()


@pytest.mark.parametrize("workers", [2, 3, 16])
def test_workers_change_no_bit(alone, workers):
    assert sga.simulate(MODEL, **JOB, workers=workers).table.tobytes() == alone


@pytest.mark.long
def test_spawned_processes_change_no_bit(alone):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert sga.simulate(MODEL, **JOB, executor=pool).table.tobytes() == alone


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.skipif(sys.platform != "linux", reason="fork is safe only on Linux")
def test_a_fork_after_threads_can_still_simulate(alone):
    sga.simulate(MODEL, **JOB, workers=2)
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        assert sga.simulate(MODEL, **JOB, executor=pool).table.tobytes() == alone


@pytest.mark.long
def test_dask_gives_the_same_bits_though_a_worker_stops():
    distributed = pytest.importorskip("distributed")
    job = {**JOB, "runs": 200_000}
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, processes=False, **options
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        executor, stopped = client.get_executor(), []

        def stop_one_worker(_):
            if not stopped:
                stopped.append(sum(map(len, client.processing().values())))
                client.sync(cluster.workers[0].close)

        sampler = ensemble.Sampler(job["runs"], job["seed"], executor=executor)
        shared = sampler.run(MODEL, job["mu"], job["steps"], watch=stop_one_worker)
        assert stopped[0] > 0 and len(client.nthreads()) == 1
    assert shared.table.tobytes() == sga.simulate(MODEL, **job).table.tobytes()


def test_a_list_of_steps_equals_separate_calls():
    together = sga.simulate(MODEL, np.array([0.01, 0.03]), runs=100, steps=50)
    single = sga.simulate(MODEL, 0.03, runs=100, steps=50)
    assert together.m2.shape == (2, 50) and single.m4.shape == (50,)
    assert np.array_equal(together.m4[1], single.m4)
    assert sga.simulate(MODEL, [0.03], runs=100, steps=50).m2.shape == (1, 50)


def test_the_seed_matters_and_the_global_generator_does_not():
    def ends(seed):
        np.random.seed(0)
        return sga.simulate(MODEL, 0.02, runs=10, steps=10, seed=seed).m2[-1]

    assert len({ends(seed) for seed in range(30)}) == 30


@pytest.mark.parametrize("runs", [1, 31, 33])
def test_spare_lanes_are_not_counted(runs):
    run = sga.simulate(sga.Quadratic(1, w_o=2, sigma_s=0), 0.5, runs=runs, steps=3)
    assert run.m2.tolist() == [1, 1 / 4, 1 / 16] and run.m4.tolist() == [1, 1 / 16, 1 / 256]


def test_schedules_start_at_index_zero():
    model = sga.Quadratic(1, w_o=1, sigma_s=0)
    run = sga.simulate(model, [sga.Harmonic(0.5), lambda i: 0.5 / (i + 1)], runs=1, steps=2)
    assert run.m2.tolist() == [[0.5**2, 0.375**2]] * 2


def test_divergence_is_reported_with_its_step():
    # The error doubles at each step, so its square overflows at step 512.
    with pytest.warns(RuntimeWarning, match="mu = 3 diverged at step 512"):
        run = sga.simulate(sga.Quadratic(1, w_o=1, sigma_s=0), [0.5, 3], runs=1, steps=1100)
    assert run.diverged_at == [None, 512] and "diverged at step 512" in repr(run)
    assert np.isfinite(run.m2[1, :511]).all() and np.isposinf(run.m2[1, 511:]).all()


@pytest.mark.parametrize("pool", [None, ThreadPoolExecutor])
def test_memory_does_not_grow_with_the_runs(pool):
    def peak(runs):
        tracemalloc.start()
        sga.simulate(MODEL, 0.02, runs, 20, workers=2, executor=pool and pool(2))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(2_000_000) < 3_000_000  # less than two bytes for each run


@pytest.mark.parametrize("terminal", [False, True])
def test_a_long_job_shows_a_bar_on_a_terminal_only(monkeypatch, terminal):
    class Screen(io.StringIO):
        def isatty(self):
            return terminal

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen := Screen())
    monkeypatch.setattr(ensemble, "PATIENCE", 0)
    assert sga.simulate(MODEL, **JOB).runs == JOB["runs"]
    assert ("Simulating" in screen.getvalue()) == terminal


def test_csv_export_keeps_every_digit(tmp_path):
    run = sga.simulate(MODEL, [0.01, 0.02], runs=50, steps=20)
    run.to_csv(tmp_path / "run.csv")
    rows = list(csv.DictReader((tmp_path / "run.csv").read_text().splitlines()))
    assert [float(row["m4"]) for row in rows] == run.m4.ravel().tolist()
    assert (rows[20]["step"], rows[20]["mu"]) == ("1", "0.02")
    assert float(rows[20]["exact_m2"]) == pytest.approx(2.108456)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mu": 0}, "mu must be a positive number"),
        ({"mu": float("nan")}, "mu is missing or not finite"),
        ({"mu": None}, "mu is missing"),
        ({"mu": []}, "empty"),
        ({"mu": [0.1, [0.1, 0.2]]}, "mu must be a positive number"),
        ({"mu": "fast"}, "mu must be numbers"),
        ({"mu": lambda i: 1 / i}, "starts at 0"),
        ({"mu": lambda i: 3 - i}, r"mu\(9\) is -6"),
        ({"runs": 0}, "runs must be at least 1"),
        ({"runs": 2.5}, "whole number"),
        ({"steps": 10**12}, "the limit is"),
        ({"seed": -1}, "seed must be at least 0"),
        ({"workers": 0}, "workers must be at least 1"),
        ({"executor": "dask"}, "Executor"),
        ({"model": "lms"}, "a model such as"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(InputError, match=message):
        sga.simulate(**{"model": MODEL, "mu": 0.01, "runs": 4, "steps": 10, **options})


@pytest.mark.long
def test_cached_code_is_never_stale_and_needs_no_writable_folder(tmp_path):
    package = tmp_path / "sgaproof"
    shutil.copytree(
        Path(sga.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    script = "import sgaproof as s; print(s.simulate(s.Quadratic(1, 1, 0), 0.25, 1, 1).m2[0])"

    def answer(**variables):
        environment = {**os.environ, "NUMBA_CACHE_DIR": "", **variables}
        command = [sys.executable, "-c", script]
        return float(subprocess.check_output(command, cwd=tmp_path, env=environment))

    assert answer() == 0.75**2
    cache = package / "numeric/engine/compiled/__pycache__"
    assert list(cache.glob("*.nbc"))
    lanes = cache.parent / "lanes.py"  # the callee, in another file than its cached callers
    lanes.write_text(lanes.read_text().replace('("fsub", "sub")', '("fadd", "sub")'))
    assert answer() == 1.25**2

    # A file in a folder's place cannot be written into, even by an administrator.
    shutil.rmtree(cache)
    cache.touch()
    assert answer(HOME=str(cache), XDG_CACHE_HOME=str(cache)) == 1.25**2


def test_a_simulation_loads_no_prover():
    script = (
        "import sys, sgaproof as sga; sga.simulate(sga.LMS(1, 1, 0.01), 0.1, runs=1, steps=1)\n"
        "assert not {'sgaproof.kernel', 'sgaproof.lectures.catalogue'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
