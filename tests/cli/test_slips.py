"""What a new user types by mistake gets the remedy, and what is merely unusual works."""

import shlex

import pytest


@pytest.mark.parametrize(
    ("command", "remedy"),
    [
        ("prove x '>' 0", "in quotes"),
        ("prove 'x > 0' --given 'x > 1' 'x < 2'", "--given before each"),
        ("prove 'x > 0' --give 'x > 1'", "'--give'"),
        ("range 'mu*L < 1' 'L > 0'", "--given before each"),
        ("prove claims.jsonl", "--file claims.jsonl"),
        ("check .", "is a folder"),
        ("check paper", "write paper.py"),
        ("confirm lms --runs 2.5", "runs"),
    ],
)
def test_a_slip_is_answered_with_its_remedy(run, proof, command, remedy):
    proof("")
    outcome = run(*shlex.split(command))
    assert (outcome.status, outcome.out) == (2, "") and remedy in outcome.err


def test_latex_does_not_replace_a_pdf(run, tmp_path):
    (tmp_path / "paper.pdf").write_text("%PDF")
    assert run("latex", "3.79", "-o", "paper.pdf").status == 2
    assert (tmp_path / "paper.pdf").read_text() == "%PDF"


def test_short_help_is_no_claim(run):
    assert "--given" in run("prove", "-h").out
    assert run("prove", "-h**2 <= 0").out.startswith("proved")


def test_a_model_in_capitals_and_a_count_with_an_exponent(run):
    assert "100 runs of 10 steps" in run("confirm", "LMS", "--runs", "1e2", "--steps", "1e1").out
