import gc
import os

import pytest
from hypothesis import settings

# Some tests start pytest and read what it prints.
os.environ.pop("PYTEST_ADDOPTS", None)

# As in the command line: proofs are many small objects that live long, and few are garbage.
gc.set_threshold(50_000, 50, 100)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
collect_ignore = ["mutation"]  # a script, whose tool the tests do not need
collect_ignore += [
    "proof_files/slips",
    "proof_files/styles",
]  # proof files, many of which must fail


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("SGAPROOF_NO_SKIP"):
        report.outcome = "failed"
    return report


def pytest_sessionfinish():
    gc.freeze()  # or pytest would search them all for garbage, several times, on its way out
