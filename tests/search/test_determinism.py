"""A verdict depends on the claim and its timeout, and on no clock, cache or order of hashing."""

import os
import subprocess
import sys

import highspy
from flint import fmpq

from sgaproof.search import budget
from sgaproof.search.solvers.highs import cheapest_combination

CLAIMS = [
    ("(1 - mu*L)**2 < 1", ["L > 0", "0 < mu < 2/L"]),
    ("x**3 + y**3 + z**3 >= 3*x*y*z", ["x >= 0", "y >= 0", "z >= 0"]),
    (
        "norm(e - mu*g)**2 <= (1 - mu*nu)**2*norm(e)**2",
        ["0 < nu <= L", "0 < mu <= 2/(nu + L)", "dot(g - nu*e, L*e - g) >= 0"],
        ["e", "g"],
    ),
    ("(7*x - 3)**2 + (y - 11*x)**2 > 0", []),
    ("x < 1", ["x**2 == 2"]),
    ("log(1 + x) <= x", ["x > 0"]),
    ("exp(x) + exp(-x) >= 2 + x**2 + x**4/12", []),  # every method is tried, and the work runs out
]
SCRIPT = """
import time
for name in ("monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime"):
    if real := getattr(time, name, None):
        setattr(time, name, lambda *clock, real=real: {speed} * real(*clock))
from sgaproof.search import budget
from sgaproof.search.claims.statement import Statement
from sgaproof.search.decide.decision import decide
budget.WORK_PER_SECOND /= 2000  # so that the backstop is never reached
lines = []
for claim in {claims}:
    start = budget.used()
    *_, verdict = budget.Budget.of(1000).run(lambda: list(decide(Statement.read(*claim))))
    proof = verdict.certificate and verdict.certificate.to_json()
    lines.append(ascii([claim, verdict.status, budget.used() - start, verdict, proof]))
print(*sorted(line.replace("\\n", " ") for line in lines), sep="\\n")
"""


def course(claims, speed, seed):
    command = [sys.executable, "-c", SCRIPT.format(claims=claims, speed=speed)]
    env = os.environ | {"PYTHONHASHSEED": str(seed)}
    return subprocess.check_output(command, env=env, text=True).splitlines()


def test_claims_take_the_same_work_and_get_the_same_certificates_on_any_machine():
    fast = course(CLAIMS, speed=0.1, seed=1)
    assert course(CLAIMS[::-1], speed=20, seed=2) == fast
    counts = [sum(f"'{s}'" in line for line in fast) for s in ("proved", "refuted", "unknown")]
    assert counts == [4, 2, 1]


def test_a_failed_solve_is_not_charged_for_a_count_that_highs_left_unset(monkeypatch):
    unset = highspy.HighsStatus.kWarning, 2_000_000_000
    monkeypatch.setattr(highspy.Highs, "getInfoValue", lambda *_: unset)
    start = budget.used()
    cheapest_combination([{"row": fmpq(2)}], [1.0], "row")
    assert budget.used() - start < 1000
