"""Whole papers with planted errors: no verdict is wrong, and most are the best."""

import csv
from collections import defaultdict
from pathlib import Path

import pytest

import sgaproof as sga

PAPERS = Path(__file__).parents[2] / "benchmarks" / "papers"
HOLDS = {"proved", "follows"}


@pytest.mark.long
@pytest.mark.parametrize("name", ["alpha", "beta", "zeta"])
def test_a_paper_gets_its_labels(name, monkeypatch):
    monkeypatch.setenv("SGAPROOF_JOBS", "1")
    report, statuses = sga.check(PAPERS / name / "main.tex"), defaultdict(list)
    with (PAPERS / name / "truth.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            statuses[row["truth"]].append(report[f"{row['file']}:{row['line']}"].status)
    true, false = statuses["true"], statuses["false"]
    assert not {"proved", "definition"} & {*false, *statuses["inherits"]}
    assert "follows" not in false and "suspect" not in true
    assert sum(status in HOLDS for status in true) >= 0.85 * len(true)
    assert false.count("suspect") >= 0.8 * len(false)
