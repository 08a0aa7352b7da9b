import json
import os
import random
import subprocess
import sys

import pytest
from trust.damaged_files import SAVED

import sgaproof as sga
from sgaproof.errors import InputError
from sgaproof.kernel.rules import assume, certify
from sgaproof.kernel.saved import dump
from sgaproof.kernel.signature import INT
from sgaproof.kernel.terms import variable
from sgaproof.language import parse
from sgaproof.search.certify import find_certificate

CLAIM = "2*dot(a, b) <= t*norm(a)**2 + norm(b)**2/t"


@pytest.fixture(scope="module")
def saved():
    return sga.prove(CLAIM, ["t > 0"], ["a", "b"], timeout=30).certificate.to_json()


def theorem(formula):
    return certify(formula, find_certificate([], formula))


def test_a_certificate_replays_and_shows_its_statement(saved):
    verdict = sga.recheck(saved)
    assert (verdict.status, verdict.basis) == ("proved", "certificate")
    assert json.loads(saved)["claim"] == CLAIM and f"claim   {CLAIM}" in repr(verdict)
    assert verdict.certificate.to_json() == saved
    assert sga.recheck("\ufeff" + json.dumps(json.loads(saved), indent=2).replace("\n", "\r\n"))


@pytest.mark.parametrize(
    "edit",
    [
        {"claim": CLAIM.replace("2*dot", "3*dot")},
        {"claim": CLAIM.replace("<=", "<")},
        {"claim": None},
        {"given": []},
        {"given": ["t >= 0"]},
        {"given": ["t > 0", "t < 1"]},
        {"vectors": ["a"]},
        {"instance": {"t": "-1", "a": ["1"], "b": ["1"]}},
        {"instance": {"t": "1/0", "a": ["1"], "b": ["1"]}},
        {"instance": {"t": "1", "a": [], "b": ["1"]}},
        {"instance": 5},
        {"theorems": {}},
        {"version": 99},
        {"steps": []},
    ],
)
def test_an_edited_file_is_refused(saved, edit):
    with pytest.raises(InputError):
        sga.recheck(json.dumps(json.loads(saved) | edit))


def test_a_replay_shows_an_instance_or_says_that_there_is_none():
    saved = sga.prove("x < 2", ["x**2 == 2", "x > 0"]).certificate.to_json()
    assert "the hypotheses hold at x = sqrt(2)" in repr(sga.recheck(saved))
    bare = json.loads(saved) | {"instance": None}
    verdict = sga.recheck(json.dumps(bare))
    assert verdict.status == "unknown" and "no instance" in verdict.message
    assert "hold at x = sqrt(2)" in repr(sga.recheck(json.dumps(bare | {"version": 1})))


def test_an_instance_meets_the_condition_of_an_implication():
    saved = json.loads(sga.prove("x > 1 implies x > 0", timeout=30).certificate.to_json())
    assert sga.recheck(json.dumps(saved))
    with pytest.raises(InputError, match="instance"):
        sga.recheck(json.dumps(saved | {"instance": {"x": "0"}}))
    assert sga.recheck(json.dumps(saved | {"instance": {"x": "0"}, "version": 1}))

    empty = parse("x**2 < 0 implies x > 0")
    notes = {"claim": str(empty), "given": [], "vectors": [], "instance": {"x": "0"}}
    earlier = json.loads(dump({"claim": theorem(empty)}, **notes)) | {"version": 1}
    assert "save the proof again" in sga.recheck(json.dumps(earlier)).message


def test_a_name_for_a_value_of_exp_needs_no_value():
    proof = sga.prove("y > 1", ["y == exp(x)", "x > 1", "y > 2"], timeout=30).certificate
    assert sga.recheck(proof.to_json())


def test_a_damaged_file_is_refused_or_proves_the_same(saved):
    pick, refused = random.Random(0), 0
    for _ in range(150):
        at = pick.randrange(len(saved))
        text = pick.choice([saved[:at], saved[:at] + pick.choice("0123-x") + saved[at + 1 :]])
        try:
            verdict = sga.recheck(text)
        except InputError:
            refused += 1
        else:
            assert f"claim   {CLAIM}" in repr(verdict)
    assert refused > 100


@pytest.mark.parametrize("text", ["", "[]", "{}", "null", "[" * 100_000, b"{}", None])
def test_what_is_no_saved_proof(text):
    with pytest.raises(InputError):
        sga.recheck(text)


def test_a_theorem_cannot_pass_for_a_claim_that_it_is_not():
    x, whole = variable("x"), variable("x", INT)
    for proved, claim in [
        (assume(x > 0), "x > 0"),  # it has itself as a hypothesis
        (theorem(parse("1/x - 1/x == 0")), "1/x - 1/x == 0"),  # it is not shown to be defined
        (theorem(whole**2 >= 0), "x**2 >= 0"),  # it is about integers
    ]:
        with pytest.raises(InputError):
            sga.recheck(dump({"claim": proved}, claim=claim, given=[], vectors=[]))


def test_two_variables_of_one_name_are_refused():
    with pytest.raises(InputError, match="two different variables"):
        sga.recheck(dump({"twins": assume(variable("x") < variable("x", INT))}))


def test_a_whole_proof_shows_what_each_theorem_rests_on():
    k = variable("k", INT)
    theorems = {"square": theorem(k**2 >= 0), "assumed\x1b[2J": assume(variable("x") > 0)}
    verdict = sga.recheck(dump(theorems))
    assert [shown[:5] for shown in verdict.theorems] == [
        ("square", "k**2 >= 0", (), (), ("k: integer",)),
        (r"'assumed\x1b[2J'", "x > 0", ("x > 0",), (), ()),
    ]
    assert "given   x > 0" in repr(verdict) and sga.recheck(dump({"square": theorems["square"]}))
    assert verdict.status == "unknown" and "no instance" in verdict.theorems[1].doubt
    with pytest.raises(InputError, match="readable statements"):
        sga.recheck(dump({"square": theorems["square"]}, statements={"square": "k**2 > 0"}))


@pytest.mark.parametrize("name", ["claim-1", "claim-2", "evidence-2"])
def test_a_replay_needs_no_solver(name, tmp_path):
    saved = (SAVED / f"{name}.json").read_text("utf-8")
    for module in ("z3", "highspy", "clarabel", "numpy", "scipy", "sympy"):
        (tmp_path / f"{module}.py").write_text("raise ImportError")
    script = "import sys, sgaproof; print(sgaproof.recheck(sys.stdin.read()))"
    shown = subprocess.check_output(
        [sys.executable, "-c", script],
        input=saved,
        text=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])},
    )
    assert shown.startswith("proved")
