"""The long random searches for a wrong verdict, on two cores and within ten minutes.

`make fuzz` runs them all. `python tests/fuzz.py SEARCH FIRST [COUNT]` runs some cases of one, such
as a case that failed, or seeds beyond the usual ones.
"""

import multiprocessing
import sys
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from instances import honest_settings, random_hypotheses
from search import random_claims
from trust import alterations, damaged_files, random_proofs

from sgaproof.kernel.theorem import RULES
from sgaproof.search.budget import Budget, OutOfBudget, enforce

CORES = 2
LONGEST = 570  # seconds by the wall clock, after which the cases that remain are not run


class Search(NamedTuple):
    examine: Callable[[int], Counter]  # counts what it saw in one case, and raises at a fault
    cases: int
    seconds: float  # of processor time for one case


def meet_slow_setting(number):
    name = sorted(honest_settings.SLOW)[number]
    assert honest_settings.is_met(name), name
    return Counter(["met"])


SEARCHES = {
    "claims": Search(random_claims.count, 3000, 10),
    "proofs": Search(random_proofs.count_proof, 400, 5),
    "axioms": Search(random_proofs.count_axioms, 500, 1),
    "alterations": Search(alterations.count, 1600, 60),
    "hypotheses": Search(lambda seed: Counter([random_hypotheses.examine(seed)]), 1000, 5),
    "slow-settings": Search(meet_slow_setting, len(honest_settings.SLOW), 60),
    "damaged-files": Search(lambda seed: Counter([damaged_files.examine(seed)]), 10_000, 10),
}


def run_case(case):
    """The case, how it ended, and what it saw."""
    name, number = case
    search = SEARCHES[name]
    try:
        return case, "finished", enforce(search.seconds, lambda: search.examine(number))
    except OutOfBudget:
        return case, "cut short", Counter()
    except Exception:
        print(f"FAILED: python tests/fuzz.py {name} {number}\n{traceback.format_exc()}", flush=True)
        return case, "FAILED", Counter()


def run(plan, timeout):
    """For each search: its cases by how they ended, and what they saw."""
    # Interleaved, so that on a slow machine each search loses the same share.
    order = sorted((k / len(ns), name, n) for name, ns in plan.items() for k, n in enumerate(ns))
    ended, seen = defaultdict(lambda: defaultdict(list)), defaultdict(Counter)
    with (
        multiprocessing.get_context("spawn").Pool(CORES) as pool,
        suppress(multiprocessing.TimeoutError),
    ):
        results = pool.imap_unordered(run_case, [case[1:] for case in order])
        for done in range(1, len(order) + 1):
            if timeout.seconds_left() <= 0:
                break
            (name, number), ending, counts = results.next(timeout.seconds_left())
            ended[name][ending].append(number)
            seen[name] += counts
            if done % 2000 == 0:
                print(f"{done:,} of {len(order):,} cases", file=sys.stderr, flush=True)
    return ended, seen


def report(name, planned, ended, seen):
    print(f"{name}: {len(ended['finished']):,} of {planned:,} cases finished")
    for ending in ("FAILED", "cut short"):
        if numbers := sorted(ended[ending]):
            print(f"  {ending}, {len(numbers):,}: {' '.join(map(str, numbers))}")
    if missing := planned - sum(map(len, ended.values())):
        print(f"  not run, for lack of time: {missing:,}")
    for what, number in sorted(seen.items()):
        if what not in RULES:
            print(f"  {number:9,} {what}")


def main(name=None, first=0, count=1):
    plan = {name: range(search.cases) for name, search in SEARCHES.items()}
    if name is not None:
        if name not in plan:
            sys.exit(f"there is no search {name!r}; choose {', '.join(plan)}")
        plan = {name: range(int(first), int(first) + int(count))}
    timeout = Budget.of(LONGEST)
    ended, seen = run(plan, timeout)
    for name, numbers in plan.items():
        report(name, len(numbers), ended[name], seen[name])
    if held := (seen["proofs"] + seen["axioms"]).keys() & RULES.keys():
        print(f"{len(held)} of {len(RULES)} rules gave a theorem that was seen to hold")
        print("  not", ", ".join(rule for rule in RULES if rule not in held) or "any other")
    failed = sum(len(cases["FAILED"]) for cases in ended.values())
    print(f"{failed} failed, in {LONGEST - timeout.seconds_left():.0f} s")
    return 1 if failed or not all(ended[name]["finished"] for name in plan) else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
