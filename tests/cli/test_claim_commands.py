import json
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["2*dot(a, b) <= norm(a)**2 + norm(b)**2", "--vectors", "a,b"], 0, "proved"),
        (["-h**2 <= 0"], 0, "proved"),
        (["x < 1", "--given", "-x > 0", "--given", "y > 0"], 0, "not used: y > 0"),
        (["x**2 > 0"], 1, "x = 0"),
        (["exp(x) + exp(-x) >= 2 + x**2 + x**4/12", "--timeout", "0.3"], 3, "unknown"),
    ],
)
def test_prove_exits_by_its_verdict(run, arguments, status, words):
    outcome = run("prove", *arguments)
    assert outcome.status == status and words in outcome.out


@pytest.mark.parametrize(
    "arguments",
    [
        ["prove"],
        ["prove", "x <"],
        ["prove", "x > 0", "--gven", "x > 1"],
        ["prove", "x > 0", "--timeout", "nan"],
        ["prove", "x > 0", "--given", "x > 1", "--given", "x < 0"],
        ["prove", "x > 0", "--file", "claims.jsonl"],
        ["prove", "--file", "missing.jsonl"],
        ["range", "x < 1"],
        ["recheck", "missing.json"],
        ["recheck", "."],
        ["nonsense"],
    ],
)
def test_bad_input_is_named(run, arguments):
    outcome = run(*arguments)
    assert (outcome.status, outcome.out) == (2, "") and "error" in outcome.err.lower()


def test_one_bad_line_does_not_stop_a_file(run):
    claims = [{"id": "a", "claim": "x**2 >= 0"}, {"claim": "x >"}, {"claim": "x > 0"}]
    Path("claims.jsonl").write_text("\n".join(map(json.dumps, claims)))
    outcome = run("prove", "--file", "claims.jsonl", "--json")
    answers = [(line["id"], line["status"]) for line in outcome.lines]
    assert answers == [("a", "proved"), (2, "error"), (3, "refuted")]
    assert (outcome.status, outcome.err) == (2, "")
    assert "1 proved, 1 error, 1 refuted" in run("prove", "--file", "claims.jsonl").out


def test_a_certificate_is_saved_and_replayed(run):
    assert run("prove", "2*x*y <= x**2 + y**2", "--save", "proof.json").status == 0
    assert run("recheck", "proof.json").status == 0
    saved = Path("proof.json")
    saved.write_text(saved.read_text().replace("2*x*y", "3*x*y"))
    assert run("recheck", "proof.json").status == 2


def test_range_solves_for_the_step(run):
    [found] = run("range", "(1 - g*L)**2 < 1", "--step", "g", "--given", "L > 0", "--json").lines
    assert (found["status"], found["ceiling"], found["exact"]) == ("proved", "2/L", True)


def test_a_certificate_without_its_instance_does_not_pass(run):
    assert run("prove", "x > 0", "--given", "x > 1", "--save", "proof.json").status == 0
    saved = json.loads(Path("proof.json").read_text())
    for instance, status in (None, 3), ({"x": "0"}, 2):
        Path("proof.json").write_text(json.dumps(saved | {"instance": instance}))
        assert run("recheck", "proof.json").status == status
