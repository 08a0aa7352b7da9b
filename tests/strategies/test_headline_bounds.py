"""The headline results pass their property tests, and slips in them are caught with no luck."""

import pytest

import sgaproof as sga
from sgaproof.lectures.catalogue import sections
from sgaproof.strategies import property_test, tightened
from sgaproof.strategies.testing import examination, is_testable


def long(*rows):
    return [pytest.param(*row, marks=pytest.mark.long) for row in rows]


def failure(step):
    with pytest.raises(AssertionError, match="this fails") as caught:
        property_test(step, max_examples=100, phases=["explicit"])()
    return str(caught.value)


@pytest.mark.parametrize("label", ["3.47", "3.90", "3.141", "3.153", "3.156", "3.166"])
def test_a_headline_bound_passes(label):
    coverage = examination(sga.result(label), seed=0, settings={"max_examples": 3})()
    assert not coverage.untested and min(coverage.cases.values()) >= 3


@pytest.mark.parametrize(
    "label, factor, sides",
    [
        ("3.47", 0.99, ("1", "99/100")),
        ("3.153", 0.99, ("4", "99/25")),
        ("3.156", 0.99, ("4/3", "33/25")),
        *long(("3.141", 0.99, ("3/2", "297/200"))),
    ],
)
def test_a_tight_bound_made_too_good_fails_on_a_small_model(label, factor, sides):
    text = failure(tightened(sga.result(label), factor))
    assert text.endswith("left side:  {}\n  right side: {}".format(*sides))
    assert "nu = 1, delta = 1, mu = 1, beta = 0, sigma_s = 1" in text


@pytest.mark.long
@pytest.mark.parametrize("label", ["3.90", "3.166"])
def test_a_loose_bound_fails_once_it_is_cut_enough(label):
    failure(tightened(sga.result(label), "1/20"))


@pytest.mark.parametrize(
    "label, right, wrong, sign",
    [
        ("3.47", "(beta**2 + delta**2)", "(delta**2)", "e(i - 1)"),
        ("3.47", "beta**2 + delta**2", "beta**2 + nu**2", "dimension 2"),
        *long(
            ("3.156", "4*nu - mu", "4*delta - mu", "delta = 3"),
            ("msd", "mu/2*trace", "101/200*mu*trace", "kappa_H = 0"),
            ("msd", "trace(H_o**-1*R_s)", "trace(H_o**-1)*trace(R_s)", "dimension 2"),
            ("excess-risk", "mu/4*trace(R_s)", "mu/4*norm(R_s)", "dimension 2"),
            ("msd-lms", "mu*M*", "mu*", "dimension 2"),
            ("excess-risk-lms", "trace(R_u)", "norm(R_u)", "dimension 2"),
        ),
    ],
)
def test_a_slip_that_the_simplest_model_hides_is_caught(label, right, wrong, sign):
    result = sga.result(label)
    slip = result.text(result.statement).replace(right, wrong, 1)
    assert sign in failure(result.setting.branch().admit(slip))


@pytest.mark.long
@pytest.mark.parametrize("section", sections(), ids=lambda part: next(iter(part.labels)))
def test_one_example_is_enough_to_decide_each_result(section):
    for result in filter(is_testable, map(section.result, section.labels)):
        property_test(result, max_examples=1)()


@pytest.mark.parametrize(
    "result, factor, message",
    [("3.47", 1, "between 0 and 1"), ("3.47", "a", "a number"), ("3.41", 0.5, "no bound")],
)
def test_what_cannot_be_tightened_is_refused(result, factor, message):
    with pytest.raises(sga.InputError, match=message):
        tightened(sga.result(result), factor)
