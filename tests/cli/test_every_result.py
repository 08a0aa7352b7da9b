"""Each interface reports every labelled result of a file, and passes none that may be vacuous."""

import pytest

VACUOUS = """
    S.cost("f", strongly_convex="mu"), S.vector("a")
    S.assume(S.for_all("y", "norm(grad(f)(y)) <= L"))
    S.prove("norm(grad(f)(a)) <= 2*L", label="theorem")
"""


def test_a_result_outlives_its_setting(run, proof):
    body = 'S.admit("mu < 1/2", "first")\nS = sga.Setting("a > 0")\nS.prove("a > -1", label="last")'
    outcome = run("check", proof(body), "--json")
    assert [(line["label"], line["status"]) for line in outcome.lines] == [
        ("first", "unknown"),
        ("last", "proved"),
    ]
    assert outcome.status == 3


def test_the_results_of_an_import_or_a_lecture_are_not_the_files(run, proof):
    proof('S.admit("mu < 1/2", "theirs")', name="neighbour.py")
    body = 'import neighbour\nsga.result("3.37")\nS.prove("mu < 2", label="ours")'
    assert [line["label"] for line in run("check", proof(body), "--json").lines] == ["ours"]


@pytest.mark.parametrize(
    "command", [["check"], ["check", "--symbolic"], ["latex"], ["show", "theorem", "--file"]]
)
def test_no_command_passes_a_result_with_no_instance(run, proof, command):
    outcome = run(*command, proof(VACUOUS))
    assert outcome.status == 3 and "S.example(" in outcome.out + outcome.err
