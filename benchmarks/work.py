"""How much work one core does in a second, which `budget.WORK_PER_SECOND` should stay under.

Run it as `python benchmarks/work.py`. The total work must be the same on each run.
"""

import json
import time
from pathlib import Path
from statistics import quantiles

from sgaproof.search import budget
from sgaproof.search.claims.statement import Statement
from sgaproof.search.decide.decision import decide


def measure(record):
    statement = Statement.read(record["claim"], record["given"], record["vectors"])
    work, began = budget.used(), time.thread_time()
    with budget.limit(budget.work_for(5)):
        list(decide(statement))
    return budget.used() - work, time.thread_time() - began


if __name__ == "__main__":
    paths = sorted((Path(__file__).parent / "claims").glob("*.jsonl"))
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    costs = [measure(json.loads(line)) for line in lines]
    work, seconds = map(sum, zip(*costs, strict=True))
    print(f"{len(costs)} claims: {work:,} units of work in {seconds:.1f} s of processor time")
    rates = quantiles((work / seconds for work, seconds in costs if seconds > 0.1), n=4)
    print("units a second, by quartile of the longer claims:", *(f"{r:,.0f}" for r in rates))
