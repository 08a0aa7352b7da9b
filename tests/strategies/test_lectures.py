"""Every step of the lectures that an instance can test, tested from its statement.

Values are exact. Only sides with exp or log are compared to 60 digits. Set SGAPROOF_EXAMPLES for a
longer run.
"""

import os
from collections import defaultdict
from fractions import Fraction
from functools import cache

import pytest

import sgaproof as sga
from sgaproof.instances.search.requirements import Requirements
from sgaproof.kernel.syntax import FALSE
from sgaproof.kernel.terms import subterms
from sgaproof.lectures.catalogue import sections
from sgaproof.semantics.frames import LIMITS
from sgaproof.strategies import property_test
from sgaproof.strategies.testing import goals_of, run

EXAMPLES = int(os.environ.get("SGAPROOF_EXAMPLES", 2))
OF_THE_LAW = {"finite", "known", "independent", "coarser"}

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


def is_testable(goal):
    """No case meets the hypotheses of a contradiction."""
    return goal is not FALSE and goal.op not in OF_THE_LAW


def is_finite(*formulas):
    return not any(t.op in (*LIMITS, "exists") for t in subterms(*formulas))


@cache
def groups(section):
    """The goals that share their hypotheses in force, each with its step and its labels."""
    found = defaultdict(dict)
    for label in section.labels:
        for step in section.result(label).derivation:
            if step._theorem is None or step._kind in ("assumption", "definition"):
                continue
            parts = goals_of(step._setting, step._theorem.statement, step.hypotheses)
            for conditions, goals in parts.items():
                for goal in goals:
                    if is_testable(goal) and is_finite(goal, *step.hypotheses, *conditions):
                        group = found[step._context, conditions]
                        _, labels = group.setdefault(goal, (step, set()))
                        labels.add(label if step.label else f"a step of {label}")
    return found


def put_to_the_test(conditions, steps, examples):
    """The goals that some drawn case tested. One that fails raises."""
    used = list(dict.fromkeys(h for step in steps.values() for h in step.hypotheses))
    S = next(iter(steps.values())).setting
    try:
        needs = Requirements.of(S, used, conditions, steps)
        return steps.keys() - run(needs, (1, 2), {"max_examples": examples}).untested.keys()
    except sga.InputError:
        return set()


@pytest.mark.long
@pytest.mark.parametrize("section", sections(), ids=lambda part: next(iter(part.labels)))
def test_each_step_holds_where_its_hypotheses_do(section, monkeypatch):
    monkeypatch.setattr("sgaproof.strategies.drawing.explain", str)  # a diagnosis is costly
    labels, count, missed = set(), 0, []
    for (_, conditions), group in groups(section).items():
        steps = {goal: step for goal, (step, _) in group.items()}
        met = put_to_the_test(conditions, steps, EXAMPLES)
        for goal in steps.keys() - met:
            met |= put_to_the_test(conditions, {goal: steps[goal]}, EXAMPLES)
        labels.update(*(group[goal][1] for goal in met))
        count += len(steps)
        missed += steps.keys() - met
    assert REQUIRED & section.labels.keys() <= labels
    assert len(missed) <= 1 + count // 10, missed


def test_most_of_the_lectures_can_be_tested():
    found = [group for section in sections() for group in groups(section).values()]
    names = [labels for group in found for _, labels in group.values()]
    assert len(names) >= 750
    assert len({name for labels in names for name in labels if " " not in name}) >= 180
    assert REQUIRED <= {label for section in sections() for label in section.labels}


@pytest.mark.parametrize("label", ["exB-logistic", "sa-quadratic-lyapunov"])
def test_a_look_back_and_bound_variables_of_two_kinds_are_tested(label):
    property_test(sga.result(label), max_examples=2, dimension=1)()


def too_good(result):
    """The first comparison of a result, admitted with a right side that is one percent smaller."""
    S = result.setting
    conditions, goals = next(iter(goals_of(S, result._theorem.statement, result._context).items()))
    left, right = goals[0].args
    planted = goals[0].with_args([left, Fraction(99, 100) * right])
    return S.admit(sga.implies(*conditions, planted))


@pytest.mark.parametrize(
    "label",
    [
        *("3.28-remark", "3.53", "3.69", "3.71-cauchy-schwarz", "3.44", "3.43", "3.37", "3.22"),
        *("3.100", "3.141", "sharper-a-step", "sa-lemma-4-2", "exA-noise", "3.47"),
    ],
)
@pytest.mark.long
def test_a_step_made_one_percent_too_good_is_caught(label):
    with pytest.raises(AssertionError, match="this fails"):
        property_test(too_good(sga.result(label)), max_examples=300, phases=["generate"])()
