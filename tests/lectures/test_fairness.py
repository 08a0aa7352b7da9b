"""Remarks accuse nobody, excerpts stand apart from our words, and every count agrees."""

import re
from collections import Counter
from pathlib import Path

import pytest

import sgaproof as sga
from sgaproof.lectures import errata, sections
from sgaproof.report import errata as reports
from sgaproof.report import latex, sources
from sgaproof.report.cards import Card
from sgaproof.report.summary import Report

pytestmark = pytest.mark.long

ACCUSING = re.compile(r"(?i:correct|errat|counterexample|wrong|fault|misprint)|false")
REMARKS = [e for e in errata() if e.status == "remark"]
LABELS = [label for part in sections() for label in part.labels]


def views(label):
    """A label as the REPL, `check`, `show` and `latex` give it."""
    [record] = records = sources.gather([label])
    card = Card(record, record.result, records)
    shown = [record.result, record, Report(records), card.screen(), latex.fragment(records)]
    return [str(view) for view in shown]


@pytest.mark.parametrize("name", ["E2", "E13", "E16", "E18"])
def test_what_the_lecture_itself_explains_is_a_remark(name):
    [fault] = reports.faults([name])
    assert fault.status == fault.to_dict()["status"] == "remark"


@pytest.mark.parametrize("remark", REMARKS, ids=str)
def test_a_remark_accuses_nobody(remark):
    shown = [str(reports.screen(reports.faults([remark.name])))]
    for label in remark.labels:
        assert all(remark.name in view for view in views(label))
        assert "erratum" not in sources.gather([label])[0].to_dict()
        shown += views(label)
    assert [found for text in shown for found in ACCUSING.findall(text)] == []


@pytest.mark.parametrize("label", ["3.164", "3.168", "3.90"])
def test_what_is_right_as_printed_is_not_corrected(label):
    assert sga.result(label).status == "proved"
    assert not any(map(ACCUSING.search, views(label)))
    [fault] = reports.faults([label])
    assert label not in [record["label"] for record in fault.to_dict()["corrected"]]


def test_the_missing_number_says_what_it_is():
    assert "no formula has this number" in sga.result("3.35").title
    assert sga.result("3.35").statement is sga.result("exB-quadratic").statement


@pytest.mark.parametrize("erratum", [e for e in errata() if e.conversion], ids=str)
def test_a_slip_of_transcription_is_not_put_down_to_the_author(erratum):
    for label in erratum.labels:
        assert all("transcription" in view for view in views(label)[2:])
    assert "NEED NOT BE THE AUTHORS'" in str(reports.screen(reports.faults([erratum.name])))


def test_what_is_printed_stands_apart_in_every_form():
    found = reports.faults()
    screen, document = str(reports.screen(found)), latex.errata_document(found)
    squeezed = re.sub(r"\\\\\*?|\\q?quad|[\s&{}]", "", document)
    for fault in found:
        line = fault.to_dict()
        assert line["excerpts"] and line["paraphrase"] not in line["printed"]
        for excerpt in line["excerpts"]:
            assert re.search(r"slides? \d|second lecture, ", excerpt["place"])
            assert bool(excerpt["text"]) == bool(excerpt["latex"])
            assert f"{excerpt['place']}: {excerpt['text']}" in screen
            assert re.sub(r"\\quad|[\s{}]", "", excerpt["latex"]) in squeezed


@pytest.mark.parametrize(
    ("label", "printed", "corrected"),
    [
        ("3.110", "xi > 0", "tau > 0"),
        ("3.156-remark", "mu < 2 nu (delta^2 + beta^2)", "mu < 2*nu/(beta**2 + delta**2)"),
        ("3.160", "beta_4^4 ||", "(beta_4/h)**4"),
        ("sa-theorem-6-2", "x_t + y_t z_t", "x(t) + y(t) - z(t)"),
        ("exA-mean", "= 0", "is independent of past(i - 1)"),
        ("sa-theorem-7", "V(theta) >= 0", "norm(grad(V)(x) - grad(V)(y)) <= L*norm(x - y)"),
    ],
)
def test_a_correction_is_shown_with_the_conditions_that_make_it(label, printed, corrected):
    [fault] = reports.faults([label])
    assert printed in fault.erratum.printed and corrected not in fault.erratum.printed
    assert corrected in str(reports.screen([fault])).partition("  corrected")[2]


def test_the_counts_and_the_manual_agree():
    statuses = Counter(sga.result(label).status for label in LABELS)
    groups = dict(reports.grouped(reports.faults()))
    covered = [sum(len(fault.corrected) for fault in group) for group in groups.values()]
    assert [covered[0] + covered[1], covered[2]] == [statuses["erratum"], statuses["remark"]]
    manual = (Path(__file__).parents[2] / "docs" / "errata.md").read_text()
    tables = [re.findall(r"^\| (E\d+) ", part, re.MULTILINE) for part in manual.split("\n## ")]
    names = [[fault.erratum.name for fault in group] for group in groups.values()]
    assert [table for table in tables if table] == names


@pytest.mark.parametrize(
    "label", ["sa-ode", "sa-ode-descent", "sa-ode-rate", "sa-lemma-4-c2", "sharper-a", "3.7-nu"]
)
def test_our_own_results_say_so(label):
    assert all("our own" in view for view in views(label))
    assert sources.gather([label])[0].to_dict()["own"]


def test_no_numbered_formula_is_our_own():
    own = [label for label in LABELS if sga.result(label).own]
    assert own and not any(re.fullmatch(r"[3F]\.\d+|lemma-.*|sa-theorem-\d", each) for each in own)
