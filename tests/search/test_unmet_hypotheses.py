"""A claim that follows from its hypotheses passes only once they are seen to hold."""

import pytest

import sgaproof as sga
from sgaproof.search import budget, prove_many
from sgaproof.search.claims.statement import Statement
from sgaproof.search.decide import decision
from sgaproof.search.ranges.search import RangeSearch

CLASH = ["abs(a) + max(b, c) < 1", "b > 2", "a > 0"]


@pytest.fixture
def no_contradiction_is_seen(monkeypatch):
    monkeypatch.setattr(decision, "contradictory", lambda *_: False)


def test_no_verdict_on_the_way_passes_a_contradiction(no_contradiction_is_seen):
    with budget.limit(500_000):
        verdicts = list(decision.decide(Statement.read("b > 1", CLASH)))
    assert {verdict.status for verdict in verdicts} == {"unknown"}
    assert "no values were found" in repr(verdicts[-1]) and verdicts[-1].certificate is None


def test_no_range_rests_on_a_contradiction(no_contradiction_is_seen):
    statement = Statement.read("mu*b > 0", CLASH)
    [step] = [x for x in statement.variables if x.name == "mu"]
    with budget.limit(500_000):
        assert not any(RangeSearch(sga.StepRange(statement, step)).ranges(None))


def test_a_contradiction_that_no_solver_sees_does_not_pass():
    record = {"claim": "x > 1", "given": ["x > 2", "exp(x)*exp(y) > 2*exp(x + y)"]}
    [verdict] = prove_many([record], timeout=2)
    assert verdict.status in ("unknown", "error")


@pytest.mark.parametrize(
    "given",
    [["y == exp(x)", "x > 1", "y > 2"], ["log(1 + x) == t", "y == t + 2", "x > 3", "y > 2"]],
)
def test_a_name_for_a_transcendental_value_needs_no_exact_value(given):
    verdict = sga.prove("y > 1", given, timeout=60)
    assert verdict.basis == "certificate" and verdict.instance
