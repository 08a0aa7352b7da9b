"""`check --property-tests`, as a job in CI meets it."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import sgaproof as sga
from sgaproof.report import properties

FILTER = """
    x, s = S.process("x"), S.noise("s", variance="L")
    S.update(x, "mu*x(k) + s(k)")
    S.prove("E[norm(x(k + 1))**2 | past] <= mu**2*norm(x(k))**2 + L", label="step")
"""
FLOOR = '    S.admit("limsup_k E[norm(x(k))**2] <= {}*L/(1 - mu**2)", label="floor")\n'


@pytest.mark.long
def test_the_example_in_the_manual(run):
    manual = (Path(__file__).parents[2] / "docs" / "testing.md").read_text(encoding="utf-8")
    [(command, shown)] = re.findall(r"^\$ sgaproof (.*)\n((?:[^$`\n].*\n)*)", manual, re.MULTILINE)
    outcome, flags = run(*shlex.split(command)), doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(shown, outcome.out, flags), outcome.out
    assert outcome.status == 0 and not list(Path().iterdir())


def test_a_failure_is_shown_with_the_command_that_repeats_it(run, proof):
    outcome = run("check", proof(FILTER + FLOOR.format(0.99)), "--property-tests", 3, "--json")
    step, floor = (line["property_test"] for line in outcome.lines)
    assert (outcome.status, step["status"], floor["status"]) == (1, "passed", "failed")
    assert step["cases"] >= 3 and "left side:  4/3\n  right side: 33/25" in floor["failure"]
    again = run(*shlex.split(floor["command"])[1:])
    assert again.status == 1 and "right side: 33/25" in again.out
    assert "1 passed, 1 failed" in again.out


def test_a_pass_does_not_prove_an_admitted_step(run, proof):
    outcome = run("check", proof(FILTER + FLOOR.format(1)), "--property-tests", 3)
    assert outcome.status == 3 and "2 passed" in outcome.out


def test_a_proved_result_that_no_case_decides_does_not_pass(run, proof, monkeypatch):
    def undecided(case, goal):
        return sga.Finding(goal, "unknown", reason="too hard")

    monkeypatch.setattr("sgaproof.strategies.trials._judged", undecided)
    outcome = run("check", proof(FILTER), "--property-tests", 2, "--json")
    [line] = outcome.lines
    assert (outcome.status, line["status"]) == (3, "proved")
    assert line["property_test"]["status"] == "untested"
    assert "too hard" in line["property_test"]["untested"][0]


def test_a_hypothesis_has_no_test(run):
    outcome = run("check", "3.1", "--symbolic", "--property-tests", 2, "--json")
    assert outcome.status == 0 and "property_test" not in outcome.lines[0]


@pytest.mark.parametrize(
    "options, message",
    [
        ("--property-tests 0", "1 or more"),
        ("--property-tests 100001", "the limit is 100,000"),
        ("--property-tests many", "integer"),
        ("--seed 1", "goes with --property-tests"),
    ],
)
def test_bad_options_are_refused(run, options, message):
    outcome = run("check", *options.split())
    assert outcome.status == 2 and message in outcome.err


@pytest.mark.long
def test_the_cases_depend_on_the_seed_and_not_on_who_tests_them(monkeypatch):
    def outcomes(cores, seed):
        monkeypatch.setattr(properties, "_cores", lambda: cores)
        report = sga.check(*labels, symbolic=True, property_tests=30, seed=seed)
        return [(r.property_test.cases, r.property_test.dimensions) for r in report]

    labels = "3.37", "3.39", "3.41", "3.43", "3.46", "3.47"
    assert outcomes(1, seed=1) == outcomes(2, seed=1) != outcomes(1, seed=2)


@pytest.mark.long
def test_progress_is_counted_once_for_each_result():
    report, ticks = sga.check("3.1", "3.38", "3.47", symbolic=True), []
    properties.examine(report, 1, 0, lambda: ticks.append(1))
    assert len(ticks) == len(properties.testable(report)) == 2
