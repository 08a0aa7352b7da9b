"""Each command, timed as a user meets it: in a fresh process, with no stored proof.

    python benchmarks/interfaces.py [--repeat 3] [WORD ...]

It prints the best wall time, with that run's CPU time and peak memory, children included. On a
busy machine read the CPU time. Words choose the cases whose names contain one of them.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from time import monotonic

import psutil

DERIVATIONS = Path(__file__).parents[1] / "derivations"
CLAIM = "norm(a + b)**4 <= 8*norm(a)**4 + 8*norm(b)**4"


def cases(folder):
    """Each case's name, target in seconds, arguments, and additions to the environment."""
    paper, saved = str(DERIVATIONS / "momentum" / "heavy_ball.py"), str(folder / "saved.json")
    yield "--help", 0.4, ["--help"], dict
    yield "show 3.90", 2, ["show", "3.90"], dict
    yield "check 3.47", None, ["check", "3.47"], dict
    yield "check --symbolic", 10, ["check", "--symbolic"], dict
    yield "check, compiled", 20, ["check"], dict
    yield "check, cold", 20, ["check"], lambda: {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=folder)}
    yield "errata", None, ["errata"], dict
    yield "latex", None, ["latex"], dict
    yield "check FILE.py --save", 10, ["check", paper, "--save", saved], dict
    yield "recheck", None, ["recheck", saved], dict
    yield "prove", None, ["prove", CLAIM, "--vectors", "a,b"], dict
    yield "range", None, ["range", "(1 - mu*L)**2 < 1", "--given", "L > 0"], dict
    yield "confirm lms", None, ["confirm", "lms"], dict
    for size in 100, 1000:
        claims = [f"mu**2 < mu + {k}*L" for k in range(size)]
        lines = [json.dumps({"claim": c, "given": ["0 < mu < 1", "L > 0"]}) for c in claims]
        (many := folder / f"{size}.jsonl").write_text("\n".join(lines))
        yield f"prove --file, {size} claims", None, ["prove", "--file", str(many)], dict
        steps = "".join(f"S.prove({claim!r}, label='{k}')\n" for k, claim in enumerate(claims))
        (long := folder / f"steps_{size}.py").write_text(
            f"import sgaproof as sga\nS = sga.Setting('0 < mu < 1', 'L > 0')\n{steps}"
        )
        for command in "check", "latex":
            yield f"{command} FILE.py, {size} results", None, [command, str(long)], dict
        yield f"pytest, {size} results", None, ["--sgaproof", str(long)], dict


def measure(arguments, environment):
    """Wall seconds, CPU seconds, megabytes and the exit status."""
    module = "pytest" if "--sgaproof" in arguments else "sgaproof"
    command = [sys.executable, "-m", module, *arguments]
    before, start, peak = os.times(), monotonic(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | environment)
    while True:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with suppress(psutil.TimeoutExpired):
            status = process.wait(0.05)
            break
    wall, after = monotonic() - start, os.times()
    return wall, sum(after[2:4]) - sum(before[2:4]), peak / 2**20, status


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("words", nargs="*")
    parser.add_argument("--repeat", type=int, default=3)
    options = parser.parse_args()
    print(f"{'sgaproof ...':32}{'wall s':>8}{'CPU s':>8}{'MB':>6}{'target':>8}{'exit':>6}")
    with tempfile.TemporaryDirectory() as folder:
        for name, target, arguments, environment in cases(Path(folder)):
            if not options.words or any(word in name for word in options.words):
                runs = [measure(arguments, environment()) for _ in range(options.repeat)]
                wall, cpu, memory, status = min(runs)
                row = f"{wall:8.2f}{cpu:8.2f}{memory:6.0f}{target or '':>8}{status:6}"
                print(f"{name:32}{row}", flush=True)


if __name__ == "__main__":
    main()
