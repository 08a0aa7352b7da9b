"""sgaproof beside z3 and cvc5, on model-written and model-labelled claims.

    python benchmarks/claims.py [--timeout 5] [--solvers sgaproof z3 cvc5] [FILE.jsonl ...]

Each solver runs alone, in a warm child process under the same caps on time and memory. The peers
get QF_NRA, a variable for each inner product, and every principal Gram minor nonnegative.
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path
from time import monotonic

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from search.oracle import ask_peer, refutes

from sgaproof import prove, recheck
from sgaproof.errors import InputError
from sgaproof.search.budget import Budget
from sgaproof.search.worker import Stopped, stream

FOLDER = Path(__file__).with_suffix("")
SOLVERS = ["sgaproof", "z3", "cvc5"]
WARM_UP = {"claim": "x*x >= 0", "given": [], "vectors": []}


def answer(solver, record, seconds):
    """The status, the seconds it took, and whether a certificate came with it and replays."""
    start = monotonic()
    if solver != "sgaproof":
        try:
            [status] = stream(ask_peer, solver, record, seconds, allowed=Budget.of(seconds))
        except Stopped:
            status = "unknown"
        return status, min(monotonic() - start, seconds), False
    try:
        verdict = prove(record["claim"], record["given"], record["vectors"], seconds)
    except InputError as error:
        return f"error: {error}", monotonic() - start, False
    taken = monotonic() - start
    if verdict.status == "refuted" and not refutes(verdict.counterexample, record):
        return "false counterexample", taken, False
    replays = bool(verdict.certificate and recheck(verdict.certificate.to_json()))
    return verdict.status, taken, replays


def measure(solver, records, seconds, verbose):
    counts, times = Counter(), []
    for record in records:
        if solver != "sgaproof":
            answer(solver, WARM_UP, 10)  # the last claim may have cost it its process
        status, taken, replays = answer(solver, record, seconds)
        right = "proved" if record["truth"] else "refuted"
        counts[status if status in (right, "unknown") else "wrong"] += 1
        counts["certificates"] += replays
        times.append(taken)
        bare = solver == "sgaproof" and status == "proved" and not replays
        if verbose and (status != right or taken > 0.5 or bare):
            print(f"  {record['id']}: {status}{' by z3' * bare}, {taken:.2f} s", flush=True)
    columns = [counts[key] for key in ("proved", "refuted", "unknown", "wrong", "certificates")]
    median = sorted(times)[len(times) // 2]
    row = [solver, *map(str, columns), f"{sum(times):.1f} s", f"{1000 * median:.0f} ms"]
    print(f"| {' | '.join(row)} |", flush=True)
    return counts["wrong"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, default=sorted(FOLDER.glob("*.jsonl")))
    parser.add_argument("--timeout", type=float, default=5)
    parser.add_argument("--solvers", nargs="+", choices=SOLVERS, default=SOLVERS)
    parser.add_argument("--verbose", action="store_true", help="list the slow and the undecided")
    options = parser.parse_args()
    wrong = 0
    for path in options.files:
        records = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
        print(f"\n{path.name}: {len(records)} claims, {options.timeout:g} s each\n")
        print("| | proved | refuted | unknown | wrong | certificates | total | median |")
        print("| --- " * 8 + "|")
        wrong += sum(measure(s, records, options.timeout, options.verbose) for s in options.solvers)
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
