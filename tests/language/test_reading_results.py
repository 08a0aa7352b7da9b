"""What each result of the lectures and the derivations prints is that result again."""

import pytest
from derivation_files import FILES, run

import sgaproof as sga
from sgaproof.kernel import blocks, syntax
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import FIELD, FORMULA
from sgaproof.kernel.terms import substitute
from sgaproof.lectures.catalogue import sections
from sgaproof.proof.reading.closing_conditions import plain_form
from sgaproof.proof.statements.statement import Statement


def in_real_parts(formula):
    """Two equations between complex blocks are the same if their real equations are."""
    if formula.op == "block_eq":
        entries = blocks.entries(formula.args[0] - formula.args[1])
        return syntax.all_of(syntax.eq(x, 0) for row in entries for e in row for x in e[:2])
    return (
        formula.with_args(map(in_real_parts, formula.args)) if formula.sort == FORMULA else formula
    )


def assert_reads_back(result):
    S, statement = result.setting, Statement(result)
    statement.doubt = ""  # the search for an instance has tests of its own
    # The name that a definition introduces stands, in the setting, for its value.
    names = {name: term for name, term in S._names.items() if term.sort != FIELD}
    defined = {x: names[x.name] for x in result.statement.variables if x.name in names}
    meant = in_real_parts(substitute(result.statement, defined))
    for printed in (statement.text(), statement.latex()):
        assert plain_form(in_real_parts(S.branch()[printed])) is plain_form(meant), printed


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
