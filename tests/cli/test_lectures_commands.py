import subprocess
import sys
from dataclasses import replace

import pytest

import sgaproof as sga
from sgaproof import lectures
from sgaproof.lectures import catalogue, confirmation
from sgaproof.proof.statements.statement import Statement

HOLDING = {"proved", "definition", "assumption", "cited", "erratum", "remark"}
ERRATA = {erratum.name: erratum for erratum in lectures.errata()}


@pytest.mark.long
def test_json_has_one_line_for_each_label(run):
    outcome = run("check", "--json")
    labels = [label for section in lectures.sections() for label in section.labels]
    assert [line["label"] for line in outcome.lines] == labels
    assert {line["status"] for line in outcome.lines} <= HOLDING
    assert (outcome.status, outcome.err) == (0, "")
    limit = next(line for line in outcome.lines if line["label"] == "3.47")
    assert limit["cites"] == lectures.result("3.47").cites
    assert any(c["status"] == "confirmed" and c["slack"] >= 1 for c in limit["confirmations"])


def test_the_default_view_is_short_and_shows_the_derived_formulas(run):
    short, full = run("check", "--symbolic").out, run("check", "--symbolic", "--all").out
    assert len(short.splitlines()) <= 100
    for name in ["alpha", "3.47", "a1", "a2", "a3", "mu_o", "3.90", "3.156", "sharper-a"]:
        statement = Statement(lectures.result(name))
        assert statement.formula() in short and " and ".join(statement.given()) in short
    assert "3.71-cauchy-schwarz" in full and "3.71-cauchy-schwarz" not in short


def test_a_bound_shows_its_slack(run):
    outcome = run("check", "3.47")
    assert outcome.status == 0
    assert "confirmed: slack 1." in outcome.out and "on real LMS" in outcome.out


def test_a_violated_bound_fails_the_check(run, monkeypatch):
    understated = sga.Gradient(
        lambda w, x: w + x, w_o=0, draws=sga.Signs(), nu=1, delta=1, beta=0, sigma_s=0.9
    )
    options = {"runs": 64, "steps": 8, "labels": ["3.37"]}
    monkeypatch.setattr(confirmation, "standard_runs", lambda _: [(understated, 0.1, options)])
    outcome = run("check", "3.37")
    assert outcome.status == 1 and "violated" in outcome.out


def test_a_simulation_that_cannot_run_is_no_success(run, monkeypatch):
    model = sga.LMS(R_u=1, w_o=1, sigma_v2=1)
    monkeypatch.setattr(confirmation, "standard_runs", lambda _: [(model, 0.1, {"runs": 0})])
    outcome = run("check", "3.37", "--json")
    assert outcome.status == 3 and len(outcome.lines) == 1 and "not confirmed" in outcome.err


def test_a_section_that_fails_gives_records(run, monkeypatch):

    def broken():
        raise ZeroDivisionError("planted")

    section = catalogue.locate("3.90")[0]
    changed = [replace(s, derive=broken) if s is section else s for s in lectures.sections()]
    for home in (lectures, catalogue):
        monkeypatch.setattr(home, "sections", lambda: changed)
    outcome = run("check", "3.47", "3.90", "--symbolic", "--json")
    assert [line["status"] for line in outcome.lines] == ["proved", "unknown"]
    assert "planted" in outcome.lines[1]["message"] and outcome.status == 3
    assert run("latex", "3.90")[:2] == (3, "")
    assert run("show", "3.90").status == 3


def test_show_gives_both_directions(run):
    [card] = run("show", "3.76", "--json").lines
    assert "3.73" in card["rests_on"] and "3.90" in card["used_by"]
    assert "0 < nu <= delta" in card["hypotheses"]
    assert list(card["where"]) == ["a1", "a2", "a3", "e(i)"]
    text = run("show", "3.90").out
    assert all(part in text for part in ["Hypotheses", "mu < mu_o", "Steps", "mean value", "3.76"])


@pytest.mark.parametrize("command", ["check", "show", "latex"])
def test_an_unknown_label_suggests_the_nearest(run, command):
    outcome = run(command, "3.900")
    assert (outcome.status, outcome.out) == (2, "") and "3.90" in outcome.err.partition("try")[2]


@pytest.mark.long
def test_one_label_derives_and_imports_only_what_it_needs():
    script = """if True:
        import sys
        from sgaproof import cli, lectures
        try:
            cli.main(["show", "3.47"])
        except SystemExit as stop:
            derived = [s.title for s in lectures.sections() if s.derive.cache_info().currsize]
            print(stop.code, len(derived), {"numba", "z3", "matplotlib"} & set(sys.modules))
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == "0 1 set()"


def test_errata_give_the_printed_form_a_counterexample_and_the_proved_correction(run):
    outcome = run("errata", "--json")
    assert [line["id"] for line in outcome.lines] == [e.name for e in lectures.errata()]
    assert outcome.status == 0 and {line["status"] for line in outcome.lines} == {
        "erratum",
        "remark",
    }
    text = run("errata", "3.97").out
    assert "== H(i - 1)" in text and "the sides are 1 and -1" in text and "== -H(i - 1)" in text
    assert run("errata", "E999").status == 2


def test_an_erratum_whose_counterexample_fails_is_unknown(run, monkeypatch):
    def failing():
        raise ArithmeticError("the claim holds")

    monkeypatch.setattr(lectures, "errata", lambda: [replace(ERRATA["E3"], refute=failing)])
    outcome = run("errata")
    assert outcome.status == 3 and "the claim holds" in outcome.out
    assert run("errata", "--latex")[:2] == (3, "")


def test_a_corrected_formula_is_not_passed_off_as_the_printed_one(run):
    for command in ["check", "--symbolic"], ["show"], ["latex"]:
        outcome = run(*command, "3.97")
        assert outcome.status == 0 and "as corrected" in outcome.out and "E3" in outcome.out
