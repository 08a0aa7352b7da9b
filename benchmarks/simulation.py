"""Time the engine beside plain loops that do the same work.

    python benchmarks/simulation.py [lms] [models] [excess] [peers] [memory] [startup]

Every regressor entry is drawn, every run is updated in double precision, and both moments are kept
at each step. Times are the best of three: CPU time for one worker, wall time for two.
"""

import subprocess
import sys
import time
from functools import partial

import numba
import numpy as np

import sgaproof as sga

STEPS = 1000


def best(function, clock=time.process_time):
    def once():
        began = clock()
        function()
        return clock() - began

    function()
    return min(once() for _ in range(3))


@numba.njit
def lms_loop(rng, w_o, mu, runs, steps):
    m2, m4, u = np.zeros(steps), np.zeros(steps), np.empty(len(w_o))
    for _ in range(runs):
        e = w_o.copy()
        for i in range(steps):
            residual, squared = 0.1 * rng.standard_normal(), 0.0
            for k in range(len(e)):
                u[k] = rng.standard_normal()
                residual += u[k] * e[k]
            for k in range(len(e)):
                e[k] -= 2 * mu * residual * u[k]
                squared += e[k] * e[k]
            m2[i] += squared
            m4[i] += squared * squared
    return m2 / runs, m4 / runs


@numba.njit
def complex_loop(rng, w_o, mu, runs, steps):
    m2, m4, u = np.zeros(steps), np.zeros(steps), np.empty(len(w_o), np.complex128)
    for _ in range(runs):
        e = w_o.astype(np.complex128)
        for i in range(steps):
            residual, squared = (
                0.005**0.5 * complex(rng.standard_normal(), rng.standard_normal()),
                0.0,
            )
            for k in range(len(e)):
                u[k] = 0.5**0.5 * complex(rng.standard_normal(), rng.standard_normal())
                residual += u[k] * e[k]
            for k in range(len(e)):
                e[k] -= mu * residual * u[k].conjugate()
                squared += e[k].real ** 2 + e[k].imag ** 2
            m2[i] += squared
            m4[i] += squared * squared
    return m2 / runs, m4 / runs


@numba.njit
def data_loop(rng, rows, d, w_o, rho, mu, runs, steps):
    """LMS if rho is zero, else logistic regression."""
    m2, m4 = np.zeros(steps), np.zeros(steps)
    for _ in range(runs):
        w = np.zeros(len(w_o))
        for i in range(steps):
            j, output, squared = int(rng.random() * len(d)), 0.0, 0.0
            for k in range(len(w)):
                output += rows[j, k] * w[k]
            gain = mu * d[j] / (1 + np.exp(d[j] * output)) if rho else 2 * mu * (d[j] - output)
            for k in range(len(w)):
                w[k] = (1 - mu * rho) * w[k] + gain * rows[j, k]
                squared += (w[k] - w_o[k]) ** 2
            m2[i] += squared
            m4[i] += squared * squared
    return m2 / runs, m4 / runs


def gradient(w, x):
    return w - 1 + x


def function_loop(rng, gradient, size, mu, runs, steps):
    m2, m4 = np.zeros(steps), np.zeros(steps)
    for _ in range(runs):
        w = np.zeros(size)
        for i in range(steps):
            w -= mu * gradient(w, rng.standard_normal(size))
            squared = ((w - 1) ** 2).sum()
            m2[i] += squared
            m4[i] += squared * squared
    return m2 / runs, m4 / runs


def numpy_loop(rng, w_o, mu, runs, steps):
    e, moments = np.tile(w_o, (runs, 1)), []
    for _ in range(steps):
        u = rng.standard_normal(e.shape)
        e -= u * (2 * mu * (np.einsum("rk,rk->r", u, e) + 0.1 * rng.standard_normal(runs)))[:, None]
        squared = np.einsum("rk,rk->r", e, e)
        moments.append((squared.mean(), squared @ squared / runs))
    return np.transpose(moments)


def padasip_loop(rng, w_o, mu, runs, steps):
    import padasip

    moments = np.zeros((2, steps))
    for _ in range(runs):
        u = rng.standard_normal((steps, len(w_o)))
        d = u @ w_o + 0.1 * rng.standard_normal(steps)
        history = padasip.filters.FilterLMS(len(w_o), mu=2 * mu, w="zeros").run(d, u)[2]
        squared = ((history - w_o) ** 2).sum(axis=1)
        moments += squared, squared**2
    return moments / runs


def lms():
    print(
        "real LMS, times the Numba loop\n    M  loop ns/update  1 worker  2 workers  8 step-sizes"
    )
    for size in 1, 2, 3, 10, 33, 100, 200:
        lms_row(size, runs=150_000 // (size + 1), mu=0.1 / size)


def lms_row(size, runs, mu):
    rng, model = np.random.default_rng(0), sga.LMS(1, np.ones(size), 0.01)
    loop = best(lambda: lms_loop(rng, model.w_o, mu, runs, STEPS))
    one = best(lambda: sga.simulate(model, mu, runs, STEPS))
    two = best(lambda: sga.simulate(model, mu, runs, STEPS, workers=2), time.perf_counter)
    eight = best(lambda: sga.simulate(model, mu / np.arange(1, 9), runs, STEPS)) / 8
    print(
        f"{size:5} {loop / runs / STEPS * 1e9:15.1f}",
        *(f"{loop / t:10.1f}" for t in (one, two, eight)),
    )


def cases(size, rows):
    """Each model with its own plain loop, as a function of mu, runs and steps."""
    rng, ones = np.random.default_rng(0), np.ones(size)
    u = rng.standard_normal((rows, size))
    d = u @ ones + rng.standard_normal(rows)
    signs, compiled, compiled_loop = np.sign(d), numba.njit(gradient), numba.njit(function_loop)
    fit, logistic = sga.LMS.from_data(u, d), sga.Logistic(u, signs, 0.1)
    noise = sga.Gaussian(size)
    return {
        "real LMS": (sga.LMS(1, ones, 0.01), lms_loop, (rng, ones)),
        "complex LMS": (sga.LMS(1, ones, 0.01, "complex"), complex_loop, (rng, ones)),
        "LMS on data": (fit, data_loop, (rng, u, d, fit.w_o, 0.0)),
        "logistic": (logistic, data_loop, (rng, u, signs, logistic.w_o, 0.1)),
        "compiled function": (
            sga.Gradient(compiled, ones, noise),
            compiled_loop,
            (rng, compiled, size),
        ),
        "plain function": (
            sga.Gradient(gradient, ones, noise),
            function_loop,
            (rng, gradient, size),
        ),
    }


def models():
    jobs = (1, 100_000), (10, 100), (2048, 500)
    print("ms, and times the model's own loop, for runs x steps =", *jobs)
    for size, rows in (2, 100), (10, 1000), (100, 50_000):
        for name, (model, loop, arguments) in cases(size, rows).items():
            print(
                f"M = {size:<4}{name:18}",
                *(model_cell(model, loop, arguments, 0.1 / size, *job) for job in jobs),
            )


def model_cell(model, loop, arguments, mu, runs, steps):
    share = max(runs // 16, 1) if loop is function_loop and runs > 100 else runs
    theirs = best(lambda: loop(*arguments, mu, share, steps)) * runs / share
    ours = best(lambda: sga.simulate(model, mu, runs, steps))
    return f"{ours * 1e3:10.2f} {theirs / ours:5.1f}x"


def excess():
    print("logistic regression at M = 10: seconds for the runs, and with their excess risk")
    rng = np.random.default_rng(0)
    for rows in 30, 1_000, 20_000, 200_000:
        u = rng.standard_normal((rows, 10))
        labels = u.sum(axis=1) + rng.standard_normal(rows) > 0
        for in_order in False, True:
            job = partial(sga.simulate, sga.Logistic(u, labels, 0.1, in_order=in_order), 0.01)
            times = best(job), best(lambda job=job: job().excess)
            print(f"  {job.args[0].name:66}", *(f"{seconds:6.2f}" for seconds in times))


def peers():
    print("real LMS at M = 10, ns/update")
    rng, model = np.random.default_rng(0), sga.LMS(1, np.ones(10), 0.01)
    for name, runs, run in (
        ("sgaproof", 10_000, lambda *job: sga.simulate(model, *job)),
        ("Numba loop", 10_000, lambda *job: lms_loop(rng, model.w_o, *job)),
        ("NumPy", 2_000, lambda *job: numpy_loop(rng, model.w_o, *job)),
        ("padasip", 50, lambda *job: padasip_loop(rng, model.w_o, *job)),
    ):
        seconds = best(lambda run=run, runs=runs: run(0.01, runs, STEPS))
        print(f"  {name:12}{seconds / runs / STEPS * 1e9:9.1f}")


def in_a_new_process(arguments):
    script = f"""if True:
        import time, psutil; began = time.perf_counter()
        import sgaproof as sga
        sga.simulate(sga.LMS(1, [1] * 10, 0.01), 0.01, {arguments})
        memory = psutil.Process().memory_info().rss >> 20
        print(f"{{time.perf_counter() - began:.2f}} s, {{memory}} MB")"""
    print(
        f"new process, {arguments}:",
        subprocess.check_output([sys.executable, "-c", script], text=True),
        end="",
    )


def memory():
    in_a_new_process("runs=10**6, steps=1000, workers=2")


def startup():
    for _ in range(2):
        in_a_new_process("runs=100, steps=100")


if __name__ == "__main__":
    for part in lms, models, excess, peers, memory, startup:
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
