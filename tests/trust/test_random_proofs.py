"""A quick share of the random proofs, and faults planted to show that they would be noticed."""

from collections import Counter
from functools import update_wrapper
from types import SimpleNamespace

import pytest
from trust.random_proofs import SCHEMAS, Instances, Proof, Unsound

from sgaproof.kernel import certificate, expectation, facts, rules
from sgaproof.kernel import syntax as s
from sgaproof.kernel.normal import gap
from sgaproof.kernel.terms import bind, substitute
from sgaproof.kernel.theorem import RULES


def test_no_model_refutes_a_random_theorem():
    accepted, confirmed = Counter(), Counter()
    for seed in range(6):
        proof = Proof(seed).grow()
        proof.replay()
        accepted, confirmed = accepted + proof.accepted, confirmed + proof.confirmed
    assert set(RULES) - set(SCHEMAS) <= set(accepted)
    assert confirmed.total() > accepted.total() * 0.7


@pytest.mark.parametrize("name", SCHEMAS)
def test_no_model_refutes_an_axiom_or_a_cited_theorem(name):
    proof = Instances(0)
    while proof.accepted[name] < 2:
        proof.grow(1, [name])


def test_the_models_can_judge_the_axiom_of_the_trace():
    assert Instances(0).grow(6, ["trace_means"]).confirmed["trace_means"] > 0


def careless(name, conclude):
    """A rule that gives what `conclude` says, under the hypotheses that it says."""

    def rule(*inputs):
        statement, hypotheses = conclude(*inputs)
        return SimpleNamespace(rule=name, statement=statement, hypotheses=hypotheses)

    return lambda patch: patch.setitem(RULES, name, rule)


def discharge(theorem, case):
    return s.implies(case, theorem.statement), theorem.hypotheses - {case}


def pathwise(theorem, *pairs):
    values = dict(zip(pairs[::2], pairs[1::2], strict=True))
    for var in values:
        rules.generalize(theorem, var)
    return substitute(theorem.statement, values, pathwise=True), theorem.hypotheses


def generalize(theorem, var):
    return bind("forall", var, theorem.statement), theorem.hypotheses


def swap(owner, name, value):
    return lambda patch: patch.setattr(owner, name, value)


# Each fault, after the rule that it spoils.
FAULTS = {
    "discharge a case on a random term": careless("discharge", discharge),
    "pathwise beneath a mean": careless("pathwise", pathwise),
    "generalize what a hypothesis fixes": careless("generalize", generalize),
    "obtain a witness that is not arbitrary": swap(rules, "_arbitrary", lambda *_: None),
    "induct from the wrong base": swap(rules, "_require", lambda *_: None),
    "certify by a fact not established": swap(certificate, "_established", lambda _, f: gap(f)),
    "certify with <= taken for <": swap(facts, "SIGNS", facts.SIGNS | {"le": {1}}),
    "linear through abs": swap(expectation, "ADDITIVE", expectation.ADDITIVE | {"abs"}),
    "measurable whatever it is": swap(expectation.Knowledge, "knows", lambda *_: True),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_found(fault, monkeypatch):
    FAULTS[fault](monkeypatch)
    with pytest.raises(Unsound):
        for seed in range(40):
            Proof(seed).grow(40, ["assume", *[fault.split()[0]] * 3])


@pytest.mark.parametrize(
    "law",
    [
        lambda A, B: s.eq(s.trace(A @ B), s.trace(A) * s.trace(B)),
        lambda A, B: s.eq(s.trace(A @ B), s.trace(A @ s.transpose(B))),
        lambda A, B: s.eq(s.trace(s.IDENTITY), 1),
    ],
)
def test_a_law_of_the_trace_that_holds_only_on_a_line_is_found(law, monkeypatch):
    sound = RULES["trace_means"]
    careless("trace_means", lambda A, B: (law(A, B), frozenset()))(monkeypatch)
    update_wrapper(RULES["trace_means"], sound)  # its arguments are drawn by its signature
    with pytest.raises(Unsound):
        for seed in range(40):
            Instances(seed).grow(6, ["trace_means"])
