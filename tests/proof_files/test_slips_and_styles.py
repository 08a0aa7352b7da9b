"""Whole proof files, written and labelled by a model.

Each file in slips/ has one slip that an author might make, and a pattern that the report must
match, so that it fails for that slip and no other. Each file in styles/ is right.
"""

import re
from pathlib import Path

import pytest

import sgaproof as sga

HERE = Path(__file__).parent


def files(folder):
    return pytest.mark.parametrize(
        "file", sorted(HERE.glob(f"{folder}/*.py")), ids=lambda f: f.stem
    )


@files("slips")
@pytest.mark.long
def test_a_slip_does_not_pass(file):
    report = sga.check(file)
    [pattern] = re.findall("Reported as: (.*)", file.read_text("utf-8"))
    reasons = [r.failure.message if r.failure else r.status for r in report if not r.holds]
    assert re.search(pattern, "\n".join(reasons))


@files("styles")
def test_a_right_proof_is_not_refuted(file):
    report = sga.check(file)
    allowed = (0, 3) if "It may be left unknown" in file.read_text("utf-8") else (0,)
    assert report.exit_status in allowed, report
    assert "this is false" not in repr(report)
