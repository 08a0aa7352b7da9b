"""A saved proof is replayed, so no change to the file proves what the rules do not."""

import json
from fractions import Fraction

import pytest
from kernel.symbols import a, b, u

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel import axioms, cited, rules, saved
from sgaproof.kernel.certificate import Certificate, Multiple, Summand
from sgaproof.kernel.syntax import eq, implies
from sgaproof.kernel.terms import as_term

THIRD, GOAL = Fraction(1, 3), implies(eq(a, b), a <= b + 17)
CLASH = Certificate(
    summands=(Summand(THIRD, (a > b + 17,)), Summand(17 * THIRD)),
    multiples=(Multiple(eq(a, b), as_term(THIRD)),),
)
certified = rules.certify(GOAL, Certificate(lemmas=((a <= b + 17, CLASH),)))
assumed, law = rules.assume(eq(a, b)), cited.exponential(a, b)
bounded = rules.modus_ponens(certified, assumed, law, certified)
THEOREMS = {"bounded": bounded, "limsup": axioms.limsup_means(u, b)}
TEXT = saved.dump(THEOREMS, title="A note")


def changed(**parts):
    return json.dumps(json.loads(TEXT) | parts)


def test_a_derivation_lists_each_step_once_and_premises_first():
    assert saved.derivation(bounded, law) == [certified, assumed, law, bounded]


def test_what_is_saved_is_what_is_loaded():
    theorems, notes = saved.load(TEXT)
    assert (notes, theorems.keys()) == ({"title": "A note"}, THEOREMS.keys())
    for name, theorem in theorems.items():
        for part in ("statement", "hypotheses", "cites"):
            assert getattr(theorem, part) == getattr(THEOREMS[name], part)
    assert saved.derivation(theorems["bounded"])[0].inputs == certified.inputs


def test_the_format():
    assert json.loads(saved.dump({"it": rules.assume(a < 17)})) == {
        "format": "sgaproof",
        "version": 2,
        "theorems": {"it": 0},
        "terms": [
            ["var", [], ["a", "scalar", False]],
            ["number", [], ["0x11", "0x1"]],
            ["lt", [0, 1], None],
        ],
        "steps": [["assume", 2]],
    }


def test_an_altered_statement_fails_its_step():
    with pytest.raises(Rejected, match=r"step 0 \(certify\) fails"):
        saved.load(TEXT.replace('["0x11", "0x1"]', '["0x10", "0x1"]'))


@pytest.mark.parametrize(
    "text",
    [
        TEXT[:-20],
        "[]",
        "7",
        "[" * 5_000,
        changed(format="other"),
        changed(steps=[["no_such_rule"]]),
        changed(steps=[["restate", 0, {"step": 0}]]),
        changed(terms=[["number", [], ["0x1", "0x0"]]]),
        changed(theorems={"it": 99}),
        changed(terms=[["not a name", [], None]]),
    ],
    ids=range(10),
)
def test_a_broken_file_gets_a_clear_error(text):
    with pytest.raises(InputError, match="not a whole saved proof"):
        saved.load(text)


def test_another_version_is_named():
    with pytest.raises(InputError, match=r"^the file has format version 3"):
        saved.load(changed(version=3))


def test_an_earlier_version_is_read_and_named():
    assert saved.load(changed(version=1))[1] == {"title": "A note", "version": 1}


def test_exhibits_come_back_as_they_were():
    exhibits = [a + 1, CLASH, GOAL]
    assert saved.load(saved.dump(THEOREMS, exhibits=exhibits))[1] == {"exhibits": exhibits}
