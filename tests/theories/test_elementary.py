"""The laws of exp, log, roots and powers, in a setting and for one claim."""

import json
import pickle

import pytest
from theories.elementary_claims import REAL, WHOLE

import sgaproof as sga
from sgaproof.errors import InputError, Rejected
from sgaproof.kernel import rules
from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.saved import dump
from sgaproof.kernel.syntax import implies
from sgaproof.language import parse
from sgaproof.search import elementary
from sgaproof.search.claims.proof import Proof
from sgaproof.search.claims.statement import Statement
from sgaproof.search.factors import factors


def cases(claims, quick_every):
    marks = [[] if n % quick_every == 0 else pytest.mark.long for n in range(len(claims))]
    return [pytest.param(*case, marks=m, id=case[0]) for case, m in zip(claims, marks, strict=True)]


def hypotheses(text):
    return [part for part in text.split(";") if part]


def setting(given):
    S = sga.Setting()
    S.integer("n")
    return S.assuming(*hypotheses(given))


@pytest.mark.parametrize(("claim", "given", "_"), cases(REAL + WHOLE, 16))
def test_a_law_takes_one_step(claim, given, _):
    assert set(setting(given).prove(claim).cites) <= {"exponential"}


@pytest.mark.parametrize(("_", "given", "twin"), cases(REAL[::3] + WHOLE[::3], 16))
def test_a_false_twin_is_not_proved(_, given, twin):
    S = setting(given)
    assert S._scope.attempt(S[twin], effort=2) is None


@pytest.mark.parametrize(("claim", "given", "twin"), cases(REAL[3::5], 8))
def test_one_claim_has_a_certificate_that_replays_and_its_twin_is_refuted(claim, given, twin):
    verdict = sga.prove(claim, hypotheses(given), timeout=30)
    assert verdict.basis == "certificate"
    assert sga.recheck(verdict.certificate.to_json()).statement == verdict.statement
    assert pickle.loads(pickle.dumps(verdict.certificate)).theorem.hypotheses == frozenset()
    assert sga.prove(twin, hypotheses(given), timeout=30).status == "refuted"


def test_the_laws_hold_of_random_terms_and_under_a_random_condition():
    S = sga.Setting()
    S.symbol("X", random=True), S.vector("u", random=True), S.symbol("N", sga.INT, random=True)
    for claim in [
        "X > 0 implies log(2*X) == log(2) + log(X)",
        "(X > 0 or norm(u) < 1) implies exp(X) > 0",
        "exp(X - norm(u)**2) <= exp(X)",
        "N >= 0 implies (X**2)**N == X**(2*N)",
    ]:
        assert S.prove(claim).statement is S[claim]


def test_a_law_rests_only_on_the_hypotheses_that_it_needs():
    S = sga.Setting("x > 0", "y > 0", "x < 5")
    assert [str(h) for h in S.prove("log(x) <= x - 1").hypotheses] == ["x > 0"]


def test_a_goal_with_no_such_term_gets_no_laws():
    assert not list(elementary.laws(parse("sqrt(x) >= 0"), [rules.assume(parse("x >= 0"))]))


def test_a_certificate_cannot_start_from_an_assumption():
    statement = Statement.read("x > 0")
    assumed = rules.assume(statement.formula)
    with pytest.raises(Rejected, match="without hypotheses"):
        Proof(statement, Certificate(), laws=(assumed,)).checked()
    certified = rules.certify(implies(statement.formula, statement.formula), Certificate())
    saved = dump({"claim": rules.modus_ponens(certified, assumed)}, **statement.to_dict())
    with pytest.raises(InputError):
        sga.recheck(json.dumps(json.loads(saved) | {"instance": {"x": "1"}}))


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("12*x**2/y", {"2": 2, "3": 1, "x": 2, "y": -1}),
        ("(1 + 1/x)*sqrt(x)", {"1 + x": 1, "x": -0.5}),
    ],
)
def test_factors(term, expected):
    assert {str(factor): n for factor, n in factors(parse(term)).items()} == expected
