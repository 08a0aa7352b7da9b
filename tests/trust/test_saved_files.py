"""Saved proofs of each format version still replay, and damaged or swollen ones do no harm."""

import json
from collections import Counter
from dataclasses import replace

import pytest
from trust.damaged_files import CODE, SAVED, examine

import sgaproof as sga
from sgaproof.kernel import saved
from sgaproof.kernel.certificate import Certificate, Summand
from sgaproof.kernel.rules import assume
from sgaproof.kernel.terms import make, variable

VERSIONS = range(1, saved.VERSION + 1)
x = variable("x")


def read(name, version=saved.VERSION):
    text = (SAVED / f"{name}-{version}.json").read_text("utf-8")
    assert json.loads(text)["version"] == version
    return text


@pytest.mark.parametrize("version", VERSIONS)
def test_a_kept_certificate_replays(version):
    verdict = sga.recheck(read("claim", version))
    assert verdict and verdict.statement.to_dict() == {
        "claim": "2*dot(a, b) <= t*norm(a)**2 + norm(b)**2/t",
        "given": ["t > 0"],
        "vectors": ["a", "b"],
    }


@pytest.mark.parametrize("version", VERSIONS)
def test_a_kept_proof_replays(version):
    verdict = sga.recheck(read("proof", version))
    [step] = verdict.theorems
    assert verdict and len(step.hypotheses) == 7 and "0 < mu < 1" in step.hypotheses
    bound = "E[x(k + 1)**2 | past(k)] <= (1 - mu)*x(k)**2 + mu**2*sigma**2"
    assert step.statement == f"{bound} almost surely"
    assert "s(k) = one of {" in step.instance and f"met by  {step.instance}" in repr(verdict)


def test_a_vacuous_proof_of_format_1_replays_and_does_not_pass():
    verdict = sga.recheck(read("vacuous", 1))
    assert verdict.status == "unknown" and "save the proof again" in verdict.message
    assert [(shown.name, shown.instance) for shown in verdict.theorems] == [("flat", "")]


@pytest.mark.parametrize("name", ["claim", "proof"])
def test_a_cut_file_is_refused(name):
    text = read(name).rstrip()
    for length in range(0, len(text), 7):
        with pytest.raises(sga.InputError):
            saved.load(text[:length])


def test_damaged_files_prove_nothing_false():
    outcomes = Counter(map(examine, range(400)))
    assert outcomes["refused"] > 250 and outcomes["proved"] > 5
    assert outcomes["proved"] + outcomes["unknown"] > 25


@pytest.mark.parametrize("word", [CODE, "\x1b[2J", "\ud800"])
@pytest.mark.parametrize("place", ["dot", "certify", "t", "scalar", "0x1", "t > 0", "1"])
def test_text_in_a_file_is_neither_run_nor_sent_to_the_terminal(place, word):
    text = read("claim")
    assert json.dumps(place) in text
    with pytest.raises(sga.InputError) as refusal:
        sga.recheck(text.replace(json.dumps(place), json.dumps(word)))
    assert str(refusal.value).isprintable()


def test_an_instance_is_not_taken_on_trust():
    proof = json.loads(sga.prove("x < 2", ["x**2 == 2"], timeout=30).certificate.to_json())
    for root in ([-2, 0, 1], [2, 0, 1], [0], []):
        instance = {"x": {"root_of": root, "between": ["2", "3"]}}
        with pytest.raises(sga.InputError, match="instance"):
            sga.recheck(json.dumps(proof | {"instance": instance}))


def test_a_short_file_that_prints_without_end_is_stopped_by_the_caps():
    huge = x
    for _ in range(50):
        huge = make("power", [huge, huge])
    square = (huge**2 >= 0, Certificate((), (Summand(1, (huge**2 < 0,)), Summand(1, (huge**2,)))))
    proof = sga.prove("x**2 >= 0", timeout=30).certificate
    padded = Certificate((square, *proof.certificate.lemmas))
    claim = replace(proof, certificate=padded).to_json()
    for text in (claim, saved.dump({"huge": assume(huge > 0)})):
        assert len(text) < 10_000
        assert sga.recheck(text, timeout=0.3).status == "unknown"
