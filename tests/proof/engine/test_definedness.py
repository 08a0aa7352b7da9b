import pytest

import sgaproof as sga
from sgaproof.kernel import rules
from sgaproof.proof.engine.definedness import defined
from sgaproof.proof.engine.logic import follows

NEEDS = {
    "1/p": "p > 0",
    "sqrt(p)": "p >= 0",
    "log(p)": "p > 1",
    "E[norm(s(k))**4 | past]": "finite(norm(s(k))**4, past)",
}


@pytest.mark.parametrize("term", NEEDS)
def test_a_trivial_equation_rests_on_what_makes_it_defined(S, scope, term):
    trivial = follows(sga.eq(S[term], S[term]))
    with pytest.raises(sga.ProofError, match=r"undefined|may not exist"):
        defined(scope, trivial)
    scope.declare(S[NEEDS[term]])
    assert S[NEEDS[term]] in defined(scope, trivial).hypotheses and not trivial.hypotheses


def test_a_guard_protects_what_follows_it(S, scope):
    assert not defined(scope, follows(S["p != 0 implies 1/p == 1/p"])).hypotheses


def test_a_hypothesis_does_not_vouch_for_its_own_denominator(S, scope):
    with pytest.raises(sga.ProofError):
        defined(scope, scope.declare(S["1/p > 0"]))


def test_a_condition_is_inherited_through_a_substitution(S, scope, given, monkeypatch):
    lemma = defined(scope, follows(S["1/p == 1/p"]), [given("p > 0")])
    given("q > 0")
    monkeypatch.setattr(scope, "prover", None)  # nothing is left to prove
    assert defined(scope, rules.substitute(lemma, S.p, S.q)).hypotheses == {S["q > 0"]}
