"""`latex --theorem`, for labels and for proof files."""

import re
from pathlib import Path

import sgaproof as sga

BODY = """
    S.define("rho", "1 - mu", "rate")
    helper = S.prove("mu > 0")
    S.prove("rho < 1", label="stable")
    S.prove("0 < rho", label="positive")
"""


def labels(text):
    return re.findall(r"^% (.*)\n\\begin", text, re.MULTILINE)


def test_labels_give_their_theorems(run):
    done = run("latex", "3.47", "3.37", "3.5", "--theorem")
    assert done.status == 0 and labels(done.out) == ["3.5", "3.37", "3.47"]
    assert sga.result("3.47").theorem() in done.out
    for _ in range(2):  # it may write over its own file
        assert run("latex", "3.47", "--theorem", "-o", "bound.tex").status == 0
    assert labels(Path("bound.tex").read_text()) == ["3.47"]


def test_a_file_gives_its_labelled_claims_or_the_chosen_ones(run, proof):
    file = proof(BODY)
    assert labels(run("latex", file, "--theorem").out) == ["stable", "positive"]
    assert labels(run("latex", "helper", "rate", "--file", file, "--theorem").out) == [
        "helper",
        "rate",
    ]
    assert labels(run("latex", proof('bound = S.prove("mu < 2")'), "--theorem").out) == ["bound"]


def test_an_admitted_step_is_marked_and_fails(run, proof):
    done = run("latex", proof('S.prove("c > 0", S.admit("c > 1"), label="sign")'), "--theorem")
    assert done.status == 3 and "not proved" in done.out and "{theorem}" not in done.out


def test_bad_input_and_failed_proofs_write_nothing(run, proof):
    for status, reason, *arguments in [
        (2, "has no 'stabl'", "stabl", "--file", proof(BODY)),
        (2, "--fragment", "3.47", "--fragment"),
        (2, "no theorem", proof('S.assume("L > 1", "A1")', "assumed.py")),
        (1, "nothing was exported", proof('S.prove("mu > 1", label="no")', "false.py")),
    ]:
        done = run("latex", *arguments, "--theorem")
        assert (done.status, done.out) == (status, "") and reason in done.err
