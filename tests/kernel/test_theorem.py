"""Only a rule makes a theorem, and it records what the theorem rests on."""

import pytest
from kernel.symbols import a, b, bound

from sgaproof.errors import Rejected
from sgaproof.kernel import cited, rules
from sgaproof.kernel.syntax import FALSE
from sgaproof.kernel.theorem import RULES, Theorem, _rule


def test_a_theorem_records_its_step():
    first, second = rules.assume(a > 0), rules.assume(b > 0)
    theorem = rules.restate(a > 0, first, second)
    assert (theorem.rule, theorem.inputs) == ("restate", (a > 0, first, second))
    assert (theorem.hypotheses, theorem.cites) == ({a > 0, b > 0}, set())
    assert first.serial < second.serial < theorem.serial
    assert RULES["restate"] is rules.restate
    assert repr(theorem) == f"{a > 0}, {b > 0} |- {a > 0}"


def test_citations_are_inherited():
    theorem = rules.restate(a > 0, rules.assume(a > 0), cited.exponential(a, b))
    assert rules.discharge(theorem, a > 0).cites == {"exponential"}


def test_a_theorem_cannot_be_forged_or_changed():
    with pytest.raises(TypeError):
        Theorem()
    with pytest.raises(TypeError):
        type("Fake", (Theorem,), {})
    with pytest.raises(AttributeError):
        rules.assume(a > 0).statement = FALSE


def test_a_rule_is_defined_once_and_in_the_kernel():
    for conclude in (lambda: FALSE, rules.assume.__wrapped__):
        with pytest.raises(TypeError, match="defined once"):
            _rule(conclude)


def test_a_rule_takes_closed_terms_by_position_and_gives_a_formula():
    fake = type("Fake", (), {"statement": FALSE, "loose": frozenset()})()
    for inputs in [(FALSE, fake), (bound(0) < 0,)]:
        with pytest.raises(Rejected, match="takes terms"):
            rules.restate(*inputs)
    with pytest.raises(TypeError, match="by position"):
        rules.assume(formula=FALSE)
    with pytest.raises(Rejected, match="not a formula"):
        rules.assume(a)
