from pathlib import Path

import pytest

GOOD = """
    square = S.prove("mu**2 < mu", label="square")
    cube = S.prove("mu**3 < mu", square)
"""


def statuses(outcome):
    return {line["label"]: line["status"] for line in outcome.lines}


def test_results_are_labels_and_variables(run, proof):
    outcome = run("check", proof(GOOD + '    print("noise")\n'), "--json")
    assert statuses(outcome) == {"square": "proved", "cube": "proved"}
    assert (outcome.status, outcome.err) == (0, "noise\n")


def test_a_label_keeps_its_name_from_a_variable(run, proof):
    file = proof('bound = S.prove("mu < 2")\nS.prove("mu < 3", label="bound")')
    formulas = {line["label"]: line["formula"] for line in run("check", file, "--json").lines}
    assert formulas == {"bound": "mu < 3", "bound'": "mu < 2"}


def test_the_trace_of_a_failed_step_is_shown_on_request(run, proof):
    file = proof('S.prove("mu < 1/2")')
    assert "in play" not in run("check", file).out
    assert "trace" not in run("check", file, "--json").lines[0]
    outcome = run("check", file, "--trace")
    assert outcome.status == 1 and "in play: mu < 1" in outcome.out
    [line] = run("check", file, "--trace", "--json").lines
    assert line["trace"].startswith("to prove: mu < 1/2\n")


def test_a_false_step_is_refuted_at_its_line(run, proof):
    file = proof(GOOD + '    S.prove("mu < 1/2")\n    S.prove("mu < 2", label="later")\n')
    outcome = run("check", file, "--json")
    assert statuses(outcome) == {"square": "proved", "cube": "proved", "line 5": "refuted"}
    failure = outcome.lines[-1]
    assert (failure["file"], failure["line"], failure["goal"]) == (file, 5, "mu < 1/2")
    assert failure["source"] == 'S.prove("mu < 1/2")' and set(failure["counterexample"]) == {
        "mu",
        "L",
    }
    assert outcome.status == 1
    assert "paper.py:5" in run("check", file).out


@pytest.mark.parametrize(
    "body",
    [
        # True, but only through a hypothesis that the step is not given.
        'S.assume("mu < 1/4", automatic=False)\nS.prove("mu < 1/2")',
        'S.assume("L < 1", automatic=False)\nS.assume("mu < L/2")\nS.prove("mu < 1/2")',
        'S.assume(sga.forall(sga.REAL, lambda t: S.mu < t**2 + S["1/4"]))\nS.prove("mu < 1/2")',
    ],
)
def test_a_step_that_may_be_true_is_not_called_refuted(run, proof, body):
    outcome = run("check", proof(body), "--json")
    assert (outcome.status, outcome.lines[-1]["status"]) == (3, "unknown")


def test_a_process_with_no_update_may_do_anything(run, proof):
    body = 'x = S.process("x")\nS.prove("norm(x(k + 1)) <= norm(x(k))")'
    outcome = run("check", proof(body), "--json")
    assert (outcome.status, outcome.lines[-1]["status"]) == (1, "refuted")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1/0", "ZeroDivisionError"),
        ("S.prove('mu <')", "mu <"),
        ("S.prvoe('mu < 2')", "prove"),
        ("raise SystemExit(0)", "SystemExit"),
        ("import no_such_module", "ModuleNotFoundError"),
    ],
)
def test_other_errors_point_at_their_line_and_keep_earlier_results(run, proof, line, message):
    outcome = run("check", proof(f"{GOOD}    {line}\n"), "--json")
    assert list(statuses(outcome).values()) == ["proved", "proved", "unknown"]
    assert outcome.lines[-1]["line"] == 5 and message in outcome.lines[-1]["message"]
    assert outcome.status == 2


def test_a_syntax_error_points_at_its_line(run, proof):
    outcome = run("check", proof("x = = 1"))
    assert outcome.status == 2 and "paper.py:3" in outcome.out and "x = = 1" in outcome.out


@pytest.mark.parametrize("content", [b"", b"x = 1", b"\xff\xfe", None])
def test_a_file_with_no_result_is_bad_input(run, content):
    if content is not None:
        Path("paper.py").write_bytes(content)
    outcome = run("check", "paper.py")
    assert (outcome.status, outcome.out) == (2, "") and "paper.py" in outcome.err


def test_a_file_as_windows_saves_it(run, proof):
    file = Path(proof(GOOD))
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert run("check", file).status == 0


def test_neighbours_of_one_name_do_not_mix(run, proof):
    for folder, ceiling in ("one", 1), ("two", 2):
        Path(folder).mkdir()
        Path(folder, "common.py").write_text(f"ceiling = {ceiling}")
        proof("from common import *\nbound = S.prove(S.mu < ceiling)", f"{folder}/paper.py")
    lines = run("check", "one/paper.py", "two/paper.py", "--json").lines
    assert [line["formula"] for line in lines] == ["mu < 1", "mu < 2"]


ADMITTED = """
    gap = S.admit("mu*L < 1", label="gap")
    final = S.prove("mu**2*L < 1", gap)
    apart = S.prove("mu**2 < 1")
"""


def test_what_rests_on_an_admitted_step_is_never_proved(run, proof):
    outcome = run("check", proof(ADMITTED), "--json")
    assert statuses(outcome) == {"gap": "unknown", "final": "unknown", "apart": "proved"}
    assert outcome.lines[1]["assumed"] == ["mu*L < 1"] and outcome.status == 3
    assert run("show", "final", "--file", "paper.py").status == 3
    for options in [], ["--fragment"]:
        exported = run("latex", "paper.py", *options)
        assert exported.status == 3 and "assumed, not proved" in exported.out


def test_contradictory_hypotheses_prove_nothing(run, proof):
    outcome = run("check", proof('S.prove("mu < 0", label="free")', given='"mu > L", "L > mu"'))
    assert outcome.status == 2 and "contradict" in outcome.out and "proved" not in outcome.out


def test_a_saved_proof_replays_without_its_file(run, proof):
    assert run("check", proof(GOOD), "3.47", "--symbolic", "--save", "all.json").status == 0
    Path("paper.py").unlink()
    outcome = run("recheck", "all.json", "--json")
    assert [t["name"] for t in outcome.lines[0]["theorems"]] == ["3.47", "square", "cube"]
    assert outcome.status == 0


def test_a_saved_proof_shows_its_admitted_steps(run, proof):
    run("check", proof(ADMITTED), "--save", "all.json")
    outcome = run("recheck", "all.json", "--json")
    assert "mu*L < 1" in outcome.lines[0]["theorems"][1]["hypotheses"]
    assert (outcome.status, outcome.lines[0]["status"]) == (3, "unknown")


@pytest.mark.parametrize("command", [["check", "--save"], ["latex", "-o"]])
def test_a_failed_proof_leaves_the_old_output(run, proof, command):
    Path("old").write_text("old")
    assert run(*command, "old", "--force", proof(GOOD + '    S.prove("mu < 1/2")\n')).status == 1
    assert Path("old").read_text() == "old"


@pytest.mark.parametrize("command", [["check", "--save"], ["latex", "-o"]])
def test_a_forgotten_output_name_does_not_destroy_the_proof(run, proof, command):
    assert run(*command, proof(GOOD)).status == 2
    assert "S.prove" in Path("paper.py").read_text()


def test_a_label_is_neither_markup_nor_a_terminal_command(run, proof):
    file = proof(r'S.prove("mu < 2", label="[red]x\x1b[2J\ny")')
    assert r"[red]x\x1b[2J\ny" in run("check", file).out
