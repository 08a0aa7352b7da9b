"""How often the search finds an instance with no example to help it, and in what processor time.

Run it as `python benchmarks/instance_search.py`.
"""

import runpy
import sys
from functools import partial
from pathlib import Path
from statistics import median
from time import process_time

from sgaproof import Setting

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from derivation_files import FILES
from instances import honest_settings


def unaided(path):
    """The search for all the results of a file, which is derived beforehand."""
    S = next(value for value in runpy.run_path(str(path)).values() if isinstance(value, Setting))
    S._book.examples.clear()
    return lambda: not any(result.doubt for result in reversed(S.results.values()))


def report(title, searches):
    found, times = 0, []
    for search in searches:
        began = process_time()
        found += search()
        times.append(process_time() - began)
    spread = f"{min(times):.1f} to {max(times):.1f} s, median {median(times):.1f} s"
    print(f"{title}: {found} of {len(times)}, {spread}")


if __name__ == "__main__":
    report("proofs", map(unaided, FILES.values()))
    names = honest_settings.SETTINGS
    report("settings", (partial(honest_settings.is_met, name) for name in names))
