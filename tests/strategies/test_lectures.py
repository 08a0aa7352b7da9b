"""Every step of the lectures that finitely many numbers can test, tested from its statement.

Values are computed from coordinates, exactly. Only sides with exp or log are compared to 60 digits.
Set SGAPROOF_EXAMPLES for a longer run.
"""

import os
from fractions import Fraction

import pytest
from hypothesis import given, settings
from strategies.lecture_cases import cases, groups

import sgaproof as sga
from sgaproof.kernel.terms import subterms
from sgaproof.lectures.catalogue import sections
from sgaproof.strategies.clauses import LIMITS, Clause

EXAMPLES = int(os.environ.get("SGAPROOF_EXAMPLES", 6))

# The inequalities and identities of the two lectures. (3.103) is left out: it says "eventually".
_LABELS = """
    assumption-3.1-equivalence slide9-strong-convexity slide9-lipschitz slide9-examples
    3.7-gradient 3.10 3.11 3.18 3.19 exA-gradient exA-noise 3.28 3.28-remark 3.38-range 3.41
    3.44 3.46 3.47-remark 3.51 3.53 3.54 3.61 3.62 3.69 3.70 3.71 3.71-cauchy-schwarz 3.72
    3.72-young 3.74 3.75 3.77-upper 3.83-remark 3.84 3.85 3.86 3.88 3.97 3.102 3.104 D-gram
    D-stack D-hessian D-gradient 3.114-remark 3.122 3.124 3.126 3.149 3.150 3.153-remark 3.155
    3.156-remark 3.171-remark sa-decomposition sa-gradient-V sa-descent-form sa-lemma-4
    sa-lemma-4-contraction
    """
REQUIRED = set(_LABELS.split())


def put_to_the_test(state, group, examples):
    """The clauses whose hypotheses some drawn case met. One that fails raises."""
    met = set()

    @settings(max_examples=examples)
    @given(cases(state, group))
    def holds(case):
        met.update(filter(case.holds, group))

    holds()
    return met


def is_finite(clause):
    return not any(t.op in LIMITS | {"exists"} for t in subterms(*clause.given))


@pytest.mark.parametrize("section", sections(), ids=lambda part: next(iter(part.labels)))
def test_each_step_holds_where_its_hypotheses_do(section):
    labels, count, missed = set(), 0, []
    for state, group in groups(section).items():
        if finite := list(filter(is_finite, group)):
            met = put_to_the_test(state, finite, EXAMPLES)
            if rest := [clause for clause in finite if clause not in met]:
                met |= put_to_the_test(state, rest, 4 * EXAMPLES)
            labels.update(*(group[clause] for clause in met))
            count += len(finite)
            missed += [clause.goal for clause in finite if clause not in met]
    assert REQUIRED & section.labels.keys() <= labels
    assert len(missed) <= 1 + count // 10, missed


def test_most_of_the_lectures_can_be_tested():
    found = [group for section in sections() for group in groups(section).values()]
    finite = {clause: names for g in found for clause, names in g.items() if is_finite(clause)}
    assert len(finite) >= 750
    assert (
        len({name for g in found for c in g if c in finite for name in g[c] if " " not in name})
        >= 180
    )
    assert REQUIRED <= {label for section in sections() for label in section.labels}


@pytest.mark.parametrize(
    "label",
    [
        *("3.28-remark", "3.53", "3.69", "3.71-cauchy-schwarz", "3.44", "3.43", "3.37", "3.22"),
        *("3.100", "3.141", "sharper-a-step", "sa-lemma-4-2", "exA-noise"),
    ],
)
def test_a_step_made_one_percent_too_good_is_caught(label):
    (state, clause), *_ = (
        (state, clause)
        for state, group in groups(sga.lectures.catalogue.locate(label)[0]).items()
        for clause, names in group.items()
        if label in names
    )
    left, right = clause.goal.args
    planted = Clause(clause.given, clause.goal.with_args([left, Fraction(99, 100) * right]))

    @settings(max_examples=300, phases=["generate"])
    @given(cases(state, [planted]))
    def holds(case):
        case.holds(planted)

    with pytest.raises(AssertionError, match="this fails"):
        holds()
