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


def test_a_published_constant_is_proved_only_if_a_theorem_states_it():
    def derive():
        S = sga.Setting("a > 0")
        source = S.prove("2*a + 1 > 1")
        S.define("stated", "2*a", "stated", source)
        S.define("later", "3*a", "later", source)
        S.define("unrelated", "4*a", "unrelated", source)
        S.prove("3*a > 0")
        S.prove("4*a < 4*a + 1")  # which does not rest on the hypothesis of the source
        return S

    found = {label: result.status for label, result in sga.publish(derive).results.items()}
    assert found == {"stated": "proved", "later": "proved", "unrelated": "definition"}


def test_publishing_does_not_vouch_for_the_hypotheses_of_a_user():
    def derive():
        S = sga.Setting(seconds=1)
        S.integer("n")
        S.assuming("n**2 == 2").prove("n**2 < 3", label="vacuous")
        return S

    assert sga.publish(derive).results["vacuous"].status == "unknown"


def test_publishing_does_not_open_the_lectures_to_a_user():
    def derive():
        S = sga.result("3.47").setting
        S.prove("nu > 0", label="mine")
        return S

    mine = sga.publish(derive).results["mine"]
    assert "mine" not in sga.result("3.47").setting.results
    with pytest.raises(AttributeError, match="cannot be changed"):
        mine.label = "other"


def test_only_a_function_that_gives_a_setting_is_published():
    for wrong in sga.Setting(), lambda: None:
        with pytest.raises(sga.InputError, match="returns the setting"):
            sga.publish(wrong)


def test_a_published_result_without_an_instance_is_unknown_and_says_why(monkeypatch):
    def lemma():
        S = sga.Setting("0 < mu < 1")
        S.prove("mu**2 < mu", label="square")
        return S

    homes = []
    monkeypatch.setattr(sga.Setting, "_doubt", lambda S, r: homes.append(r.setting is S) or "none")
    result = sga.publish(lemma).results["square"]
    assert (result.status, result.doubt, homes) == ("unknown", "none", [True])
