"""What a result prints is that result again, and so are its sides and its hypotheses."""

import pytest
from derivation_files import FILES, run
from language.own_results import PROOFS

import sgaproof as sga
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import FIELD, VECTOR
from sgaproof.kernel.syntax import ZERO
from sgaproof.kernel.terms import substitute
from sgaproof.language import parse
from sgaproof.lectures.catalogue import sections
from sgaproof.proof.statements.statement import Statement


def assert_read_back(results):
    hypotheses_seen = set()
    for result in results:
        S, statement = result.setting, Statement(result)
        statement.doubt = ""  # the search for an instance has tests of its own
        # The name that a definition introduces stands, in the setting, for its value.
        names = {name: term for name, term in S._names.items() if term.sort != FIELD}
        defined = {x: names[x.name] for x in result.statement.variables if x.name in names}
        for printed in (statement.text(), statement.latex()):
            assert S.branch()[printed] is substitute(result.statement, defined), printed

        sides = {result.lhs, result.rhs} if result.statement.op in ("le", "lt", "eq") else set()
        parts = {result.term, *sides, *result.hypotheses} - hypotheses_seen
        hypotheses_seen.update(result.hypotheses)
        for term in parts - {ZERO[VECTOR]}:  # by itself, 0 is a number
            meant = term if term in result.hypotheses else substitute(term, defined)
            for printed in (result.text(term), result.latex(term)):
                assert S.branch()[printed] is meant, printed


@pytest.mark.parametrize("proof", PROOFS)
def test_each_kind_of_term_reads_back(proof):
    assert_read_back(proof())


def test_some_results_of_the_lectures_read_back():
    assert_read_back(map(sga.result, ["a1", "3.37", "3.46", "3.47"]))


@pytest.mark.long
@pytest.mark.parametrize("section", sections(), ids=lambda section: section.title)
def test_the_lectures_read_back(section):
    assert_read_back(map(section.result, section.labels))


@pytest.mark.long
@pytest.mark.parametrize("name", FILES)
def test_the_derivations_read_back(name):
    names = run(name)
    unlabelled = [value for value in names.values() if isinstance(value, sga.Result)]
    assert_read_back(dict.fromkeys([*names["S"].results.values(), *unlabelled]))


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


@pytest.mark.parametrize(
    ("stated", "typed"),
    [
        ("2*(x + 1) <= 2*(y + 1)", "2*x + 1 <= 2*y + 1"),  # as true, but with other sides
        ("0/x*y == 0", "0/(x*y) == 0"),  # undefined at other points
        ("x <= y + 0*sqrt(x) + y", "x <= y + 0*sqrt(x + y)"),
        ("x - (y + 1) <= 0", "x - y + 1"),
        (
            "u > 0 and ((v > 0 and w > 0) almost surely)",
            "u > 0 and (v > 0 and (w > 0 almost surely))",  # another event
        ),
    ],
)
def test_brackets_that_matter_are_never_overlooked(stated, typed):
    S = sga.Setting("0 < x <= y")
    for name in "uvw":
        S.symbol(name, random=True)
    before = S[typed]
    S.assume(stated)
    assert S[typed] is before


def test_a_condition_on_the_present_index_stays_where_the_text_is_about_any_index():
    S = sga.Setting()
    a = S.symbol("a", (sga.INT, sga.REAL))
    every = sga.forall(sga.INT, lambda k: S["a(k) > 0, if k >= 0"])
    assert every is sga.forall(sga.INT, lambda k: sga.implies(k >= 0, a(k) > 0))
    late = S.case("k >= 5").assume("a(k) > 0, if k >= 5")
    assert late.statement is S["k >= 5 implies a(k) > 0"]


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("-2*r", "-2 r"),
        ("-a*b*c", "-a b c"),
        ("-a/b*c", r"-\frac{a}{b} c"),
        ("-1/2*r", r"-\frac12 r"),
    ],
)
def test_a_leading_sign_is_read_alike_in_text_and_in_latex(text, latex):
    assert parse(text) is parse(latex)
