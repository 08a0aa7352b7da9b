"""What each result of the lectures and the derivations prints is that result again."""

import pytest
from derivation_files import FILES, run

import sgaproof as sga
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import FIELD
from sgaproof.kernel.terms import substitute
from sgaproof.lectures.catalogue import sections
from sgaproof.proof.statements.statement import Statement


def assert_reads_back(result):
    S, statement = result.setting, Statement(result)
    statement.doubt = ""  # the search for an instance has tests of its own
    # The name that a definition introduces stands, in the setting, for its value.
    names = {name: term for name, term in S._names.items() if term.sort != FIELD}
    defined = {x: names[x.name] for x in result.statement.variables if x.name in names}
    meant = substitute(result.statement, defined)
    for printed in (statement.text(), statement.latex()):
        assert S.branch()[printed] is meant, printed


@pytest.mark.parametrize("section", sections(), ids=lambda section: section.title)
def test_the_lectures_read_back(section):
    for label in section.labels:
        assert_reads_back(section.result(label))


@pytest.mark.parametrize("name", FILES)
def test_the_derivations_read_back(name):
    names = run(name)
    unlabelled = [value for value in names.values() if isinstance(value, sga.Result)]
    for result in {*names["S"].results.values(), *unlabelled}:
        assert_reads_back(result)


def test_a_condition_that_is_not_in_force_stays():
    result = sga.result("3.47")
    S = result.setting
    assert same(S[result.text()], result.statement)
    stronger = S[result.text().replace(", if ", ", if mu < 1 and ")]
    assert same(stronger, sga.implies(S["mu < 1"], result.statement))


def test_only_brackets_that_do_not_show_are_overlooked():
    S = sga.Setting("a > 0", "b > 0", "c > 0")
    stated = S.prove(0 < S.a * (S.b * S.c)).statement
    assert S["a*b*c > 0"] is S["a b c > 0"] is stated
    assert S["b*a*c > 0"] is (0 < S.b * S.a * S.c)
    S.prove("a*(b + c) > 0")
    assert S["a*b + c > 0"] is (0 < S.a * S.b + S.c)
