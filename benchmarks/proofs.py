"""Processor time of each proof in derivations/, in a fresh process, and of `moments` on SGD.

Run it as `python benchmarks/proofs.py`.
"""

import subprocess
import sys
import time
from pathlib import Path

import sgaproof as sga

TIMED = "import runpy, sys, time; runpy.run_path(sys.argv[1]); print(time.process_time())"


def moments(order: int) -> float:
    S = sga.Setting("0 < mu <= L", "gamma > 0", step="gamma")
    f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
    S.gradient_estimate("g", of=f, variance="sigma**2", moments={4: "kappa**4"})
    S.update(S.process("x"), "x(k) - gamma*g(k, x(k))")
    began = time.process_time()
    S.moments("x(k) - x_star", order)
    return time.process_time() - began


if __name__ == "__main__":
    for path in sorted((Path(__file__).parents[1] / "derivations").rglob("*.py")):
        seconds = float(subprocess.check_output([sys.executable, "-c", TIMED, path]))
        print(f"{path.name:28}{seconds:5.1f} s")
    for name, order in [("order 2, first call", 2), ("order 2", 2), ("order 4", 4)]:
        print(f"{'moments, ' + name:29}{moments(order):5.2f} s")
