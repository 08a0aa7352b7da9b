"""Claims whose guards make them defined, and claims that need the laws of exp or the number pi."""

import json

import pytest

import sgaproof as sga
from sgaproof.errors import InputError
from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.rules import certify
from sgaproof.kernel.saved import dump
from sgaproof.kernel.syntax import implies
from sgaproof.search.claims.statement import Statement


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("if(d > 0, 1/d, 1) > 0", []),
        ("d == 0 or 1/d**2 > 0", []),
        ("(1/d > 1 and d > 0) implies d < 1", []),
        ("x > 0 implies sqrt(x)**2 == x", []),
        ("(a == 0 or 1/a**2 > 0) and (b == 0 or 1/b**2 > 0)", []),
        ("(a < 1 or a**3 > 0) and (b < 1 or b**3 > 0)", []),
        ("y >= 0", ["y == (sqrt(x) if x > 0 else 0)"]),
        (r"1 - x \le e^{-x}", []),
        (r"1/e^x > 0", []),
        (r"e^x \le 1/(1 - x)", ["x < 1"]),
        (r"e^x \le e^y", [r"x \le y"]),
        (r"\log(1 + x) \le x", ["x > -1"]),
        (r"2 < \mathrm{e} < 3", []),
    ],
)
def test_proved_by_a_certificate_that_replays(claim, given):
    verdict = sga.prove(claim, given, timeout=30)
    assert verdict.basis == "certificate"
    assert verdict.certificate.theorem.statement is verdict.statement.formula
    assert not verdict.certificate.theorem.hypotheses
    assert sga.recheck(verdict.certificate.to_json()).statement == verdict.statement


@pytest.mark.parametrize(
    "claim", ["if(d >= 0, 1/d, 1) > 0", "1/d > 0 implies d != 0", "d > 0 or 1/d < 0"]
)
def test_a_guard_that_is_too_weak_or_too_late_protects_nothing(claim):
    with pytest.raises(InputError, match="1/d is undefined at d = 0"):
        sga.prove(claim)


def test_a_claim_may_fail_where_its_guarded_part_is_undefined():
    assert sga.prove("if(d > 0, 1/d, 0) > 0", "d == 0").counterexample == {"d": 0}


def test_a_certificate_that_was_saved_without_guards_replays():
    statement = Statement.read("x < 0 or 1/x == 1/x", "x != 0")
    unguarded = implies(*statement.given, statement.given[0] & statement.claim)
    assert unguarded is not statement.formula
    theorem = certify(unguarded, Certificate())
    saved = dump({"claim": theorem}, **statement.to_dict(), instance={"x": "1"})
    assert sga.recheck(saved).certificate.theorem.statement is statement.formula


def test_a_certificate_says_what_it_cites_and_proves_only_its_own_claim():
    proof = sga.prove("1 - x <= exp(-x)").certificate
    assert proof.theorem.cites == {"exponential"}
    assert "1 + x <= exp(x) (cited)" in repr(proof)
    with pytest.raises(InputError, match="not the one that the certificate proves"):
        sga.recheck(json.dumps(json.loads(proof.to_json()) | {"claim": "2 - x <= exp(-x)"}))


def test_a_name_for_a_multiple_of_pi_has_that_value():
    assert sga.prove("x < 3", r"x = \pi").status == "refuted"
    assert sga.prove("x*y < 3", [r"x = 2\pi", "y == 1"]).counterexample == {"y": 1}
    assert sga.prove("x != 3.14159265358", r"x = \pi", timeout=1).status != "refuted"
