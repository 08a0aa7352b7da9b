"""Nothing that a user does with a result of the lectures changes it for the next call."""

import pytest

import sgaproof as sga


def test_a_hypothesis_stays_in_the_copy_that_it_was_added_to():
    before = repr(sga.result("3.47").setting)
    S = sga.result("3.47").setting
    S.assume("nu > 5")
    S.prove("nu > 4")
    assert repr(sga.result("3.47").setting) == before
    with pytest.raises(sga.ProofError):
        sga.result("3.47").setting.prove("nu > 4")


def test_labels_names_and_examples_do_not_stay():
    for _ in range(2):
        sga.result("3.47").setting.prove("nu > 0", label="mine")
        sga.result("3.47").named("again")
        sga.result("3.47").rests_on[0].setting.define("rate", "1 - mu", label="rate")
    assert {"mine", "again", "rate"}.isdisjoint(sga.result("3.47").setting.results)


def test_a_published_result_takes_no_new_attributes():
    with pytest.raises(AttributeError, match="cannot be changed"):
        sga.result("3.47").label = "other"


def test_a_constant_with_a_source_is_a_definition():
    S = sga.Setting("a > 0")
    S.define("rate", "0", label="rate", source=S.prove("a**2 >= 0"))
    assert S.results["rate"].status == "definition"
