"""Nothing is called proved that only repeats a cited theorem or a hypothesis."""

from functools import cache

import pytest

import sgaproof as sga
from sgaproof.kernel import cited, cited_derivatives
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import COST, INT
from sgaproof.kernel.syntax import twice_differentiable
from sgaproof.kernel.terms import open_binder, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.lectures import sections
from sgaproof.proof.steps import together

RESULTS = [label for part in sections() for label in part.labels]


def clauses(formula, index, conditions=()):
    """Each thing that a formula asserts, with its conditions; the range of the index is dropped."""
    if formula.op in ("and", "always"):
        return [clause for part in formula.args for clause in clauses(part, index, conditions)]
    if formula.op == "implies":
        added = [claim for claim, _ in clauses(formula.args[0], index) if claim is not (index >= 0)]
        return clauses(formula.args[1], index, (*conditions, *added))
    if formula.op == "forall" and formula.data[0] == INT and index not in formula.variables:
        return clauses(open_binder(formula, index), index, conditions)
    return [(formula, conditions)]


def is_among(claim, facts):
    """Side by side, so that moving a term across is a step of its own."""
    return any(
        claim.op == fact.op and same(claim, fact) and all(map(same, claim.args, fact.args))
        for fact in facts
    )


@cache
def citations(theorem):
    """The instances of cited theorems behind a theorem, in its own variables."""
    premises = [item for item in theorem.inputs if isinstance(item, Theorem)]
    if not theorem.cites:
        return frozenset()
    if not premises:
        return frozenset([theorem.statement])
    found = frozenset().union(*map(citations, premises))
    if theorem.rule in ("substitute", "pathwise"):
        values = dict(zip(theorem.inputs[1::2], theorem.inputs[2::2], strict=True))
        return frozenset(substitute(f, values, pathwise=True) for f in found)
    return found


def only_repeats(result):
    """Whether each claim is that of a hypothesis or a cited theorem, with no condition earned."""
    index, theorem = result.setting.index, result.proof
    assumed = [clause for each in theorem.hypotheses for clause in clauses(each, index)]
    quoted = [clause for each in citations(theorem) for clause in clauses(each, index)]

    def repeats(claim, conditions):
        given = [*conditions, *(fact for fact, _ in assumed)]
        return any(
            is_among(claim, [fact]) and all(is_among(need, given) for need in needs)
            for fact, needs in assumed + quoted
        )

    return all(repeats(*clause) for clause in clauses(result.statement, index))


def test_no_proved_result_only_repeats():
    proved = [r for r in map(sga.result, RESULTS) if r._kind == "proved"]
    assert len(proved) > 200
    assert [result.label for result in proved if only_repeats(result)] == []


@pytest.mark.parametrize("label", ["slide9-strong-convexity", "slide9-lipschitz", "recall7-real"])
def test_a_repeated_theorem_is_cited(label):
    assert only_repeats(sga.result(label))
    assert sga.result(label).status == "cited"


def test_repetitions_are_found_in_disguise():
    S = sga.Setting("a + b <= c")
    J, u = S.symbol("J", COST), S.symbol("u", (INT, sga.REAL))
    S.assume(twice_differentiable(J))
    step = S.assume(u(S.k + 1) <= u(S.k))
    tangent = S.prove("1 + a <= exp(a)", S.apply(cited.exponential(S.a, S.b)))
    assert only_repeats(S.apply(cited_derivatives.strong_convexity(J, S.a)))
    assert only_repeats(S.prove("b + a <= c"))
    assert only_repeats(together(S, step, tangent))
    assert only_repeats(S.use(tangent, a="2*d", using=S.assume("2*d + b <= c")))
    assert not only_repeats(S.prove("a < exp(a)", tangent))
