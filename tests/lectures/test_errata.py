"""The errata: each counterexample is computed, fails on a harmless instance, and has its repair."""

import subprocess
import sys

import pytest

import sgaproof as sga
from sgaproof import ProofError
from sgaproof.lectures import errata, sections
from sgaproof.lectures.errata_and_remarks.evidence import (
    Counterexample,
    NotACounterexample,
    derivative,
)
from sgaproof.lectures.errata_and_remarks.finite import FAIR_SIGN, example

ERRATA = {erratum.name: erratum for erratum in errata()}


@pytest.mark.parametrize("erratum", errata(), ids=str)
def test_each_has_its_results(erratum):
    for result in erratum.corrected:
        assert result.status == erratum.status and result.erratum is erratum
        assert result._theorem is not None or result._kind == "definition"
        assert not result.admitted
    assert all(sga.result(label).status == "proved" for label in erratum.further)


@pytest.mark.parametrize("erratum", [e for e in errata() if e.repair], ids=str)
def test_the_repairing_hypotheses_are_found(erratum):
    assert any(erratum._repairs(result) for result in erratum.corrected)


def test_only_harmless_slips_lack_a_counterexample():
    lacking = [e.name for e in errata() if e.status == "erratum" and e.counterexample is None]
    assert lacking == ["E10", "E20", "E21"]


def test_what_is_only_argued_is_said():
    argued = [e.name for e in errata() if "not machine-checked" in str(e.counterexample)]
    assert argued == ["E1", "E2"]


def test_no_fact_about_an_instance_is_left_in_doubt():
    assert [e.name for e in errata() if "unknown" in str(e.counterexample)] == []


def test_only_misprints_are_put_down_to_conversion():
    assert {erratum.kind for erratum in errata() if erratum.conversion} == {"misprint"}


@pytest.mark.parametrize(
    ("name", "sides"),
    [
        ("E3", ["1 and -1"]),
        ("E5", ["6 and 3"]),
        ("E6", ["1 and 1/16", "16 and 1"]),
        ("E7", ["1 and 2/3"]),
        ("E8", ["64 and 4", "4096 and 2048", "16 and 1"]),
        ("E17", ["1 and 1/2"]),
        ("E18", ["1/2 and 0"]),
        ("E19", ["2/5 and 0"]),
    ],
)
def test_values(name, sides):
    failures = [text for outcome, text in ERRATA[name].counterexample.checks if outcome == "fails"]
    assert [text.rpartition(" are ")[2] for text in failures] == sides


@pytest.mark.parametrize(
    ("name", "instance"),
    [
        ("E1", {"phi": "0*r"}),
        ("E1", {"phi": "r**4/(1 + r**4)"}),  # a Lipschitz Hessian
        ("E2", {"size": "3/2"}),
        ("E2", {"size": 3}),  # no variance
        ("E3", {"w": 0}),
        ("E4", {"tau": 1}),
        ("E5", {"mu": "1/2"}),
        ("E5", {"mu": 3}),  # beyond (3.140)
        ("E6", {"gain": "1/2"}),
        ("E6", {"gain": 2}),  # beyond the printed (3.160)
        ("E7", {"a1": "1/2"}),
        ("E7", {"even": "2/3", "odd": "2/3"}),
        ("E8", {"amplitude": {1: 1}}),
        ("E9", {"repeated": False}),
        ("E11", {"z": "1/(t + 1)"}),
        ("E12", {"flat_start": 0}),
        ("E12", {"steep_start": 1}),
        ("E13", {"after": "c(i)"}),
        ("E14", {"mu": "1/2"}),
        ("E15", {"divisor": "1/mu"}),
        ("E15", {"divisor": "2"}),
        ("E16", {"tau": "1/2"}),
        ("E17", {"delta": 2}),
        ("E17", {"delta": "1/2"}),  # not Lipschitz
        ("E18", {"slope": 0}),
        ("E19", {"gamma": "1/2"}),
        ("E19", {"gamma": 2}),  # no contraction
    ],
    ids=str,
)
@pytest.mark.long
def test_an_altered_instance_is_refused(name, instance):
    with pytest.raises((NotACounterexample, ProofError)):
        ERRATA[name].refute(**instance)


def test_conditional_means_by_enumeration():
    space = example(a=FAIR_SIGN, b={0: "1/4", 2: "3/4"}, x="a + b")
    assert space.check("E[x | sigma(a)] == a + 3/2").status == "confirmed"
    assert space.check("E[(x - E[x | sigma(a)])**2] == 3/4").status == "confirmed"
    assert space.check("E[x | sigma(a)] == E[x]").status == "violated"


def test_what_is_undecided_is_no_evidence():
    at = example(x=0)
    for record in (Counterexample("").meets, Counterexample("").breaks):
        with pytest.raises(NotACounterexample):
            record(at, "1/x > 0")


def test_a_law_adds_up_to_one():
    with pytest.raises(NotACounterexample):
        example(a={0: "1/2", 1: "1/3"})


def test_an_admitted_step_is_no_evidence():
    with pytest.raises(NotACounterexample):
        Counterexample("").proved(sga.Setting().admit("x < 0"))


def test_derivative():
    S = sga.Setting()
    assert S.prove(sga.eq(derivative(S["x**3*y/3 + y"], S.x), S["x**2*y"])).status == "proved"


def test_an_erratum_needs_its_proof():
    S = sga.Setting()
    admitted, proved = S.admit("x < 0"), S.prove("x**2 >= 0")
    admitted.erratum = proved.erratum = ERRATA["E3"]
    assert (admitted.status, proved.status) == ("assumed", "erratum")


def test_a_corrected_result_says_so_and_can_be_used():
    corrected = sga.result("3.97")
    assert repr(corrected).startswith("(3.97) erratum E3, as corrected: ")
    assert corrected.setting.branch().use(corrected).status == "proved"


def test_the_mean_error():
    values = {"mu": "1/100", "nu": 4, "delta": 5, "beta": 0, "sigma_s": 2}
    assert float(sga.result("slide49-mean").evaluate(**values)) == pytest.approx(0.1)
    smooth = sga.result("slide49-mean-smooth").evaluate(kappa=8, **values)
    assert float(smooth) == pytest.approx(0.01)


def test_listing_derives_nothing_and_a_label_only_what_it_needs():
    program = """
from sgaproof.lectures import errata, result, sections
derived = lambda: sum(part.derive.cache_info().currsize for part in sections())
print(len(errata()), derived(), result("slide49-mean").status, derived())
"""
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert run.stdout.split() == ["24", "0", "erratum", "2"]


@pytest.mark.long
def test_each_published_result_has_a_full_setting():
    results = (part.result(label) for part in sections() for label in part.labels)
    assert {type(result.setting) for result in results} == {sga.Setting}
