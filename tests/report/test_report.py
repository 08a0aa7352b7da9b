from itertools import pairwise

import pytest

import sgaproof as sga
from sgaproof.kernel.syntax import eq
from sgaproof.proof.forms import at_index
from sgaproof.report import dependencies, formulas, sources, summary
from sgaproof.report.formulas import Citation
from sgaproof.report.outline import Outline, suppositions
from sgaproof.screen import Screen
from sgaproof.statuses import exit_status


@pytest.fixture(scope="module")
def report():
    return sga.check(symbolic=True)


def test_a_record_holds_the_derived_result(report):
    record = report["3.77"]
    assert record.result is sga.result("a1") and record.expr == sga.result("a1").expr
    assert (record.status, record.holds, record.slack) == ("proved", True, None)
    assert report.holds and repr(record) in "(3.77) proved: " + sga.result("a1").text()


def test_the_report_reads_in_a_terminal_and_in_jupyter(report):
    assert "a3 == 3*mu**4*sigma_s4**4" in repr(report)
    assert r"a_{3} = 3 \mu^{4} \sigma_{s4}^{4} \quad \text{if } 0 <" in report._repr_markdown_()


def test_every_headline_is_a_label(report):
    assert set(summary.HEADLINES) <= {record.label for record in report}


def test_a_number_is_not_a_label():
    with pytest.raises(sga.InputError, match="text"):
        sga.check(3.90)


def test_the_stored_dependencies_are_current():
    stored = dependencies.STORED.read_text(encoding="utf-8")
    assert set(stored.splitlines()) == set(dependencies.derived().splitlines()), "make generated"


def test_every_cited_theorem_can_be_stated(report):
    for name in {name for record in report for name in record.cites}:
        assert Citation(name).summary and Citation(name).statement.variables


def test_each_line_of_a_printed_chain_follows_from_the_line_above():
    """The kernel proved `left <= each line`; the page also says `line <= next line`."""
    result = sga.result("3.90")
    [*_, chain] = Outline(sources.published()).chains(result, "3.90")
    assert [line.relation for line in chain] == ["", "le", "eq", "le"]
    S, facts = result.setting, result.derivation
    for above, line in pairwise(chain):
        sides = above.step.rhs, line.step.rhs
        goal = eq(*sides) if line.relation == "eq" else sides[0] <= sides[1]
        scalar = [
            f for f in facts if f.statement.op in ("lt", "and") and f.setting._book is S._book
        ]
        assert S.branch()._scope.show(
            goal, S._adopt([f for f in scalar if f._context == result._context])
        )


def test_two_bounds_on_one_term_are_not_set_as_a_chain():
    S = sga.Setting("x < 1", "0 < x")
    loose = S.prove("x**2 < 2")
    tight = S.prove("x**2 < 1", S.prove("x**2 < x").at_most("1"))
    both = S.prove("x**2 < 3", [loose, tight])
    chains = Outline({}).chains(both, "")
    assert [line.step for line in chains[-1]] == [both]


def test_a_step_under_a_supposition_says_so():
    S = sga.Setting("x > 0")
    closed = S.close(S.assuming("x < 1").prove("x**2 < x"))
    chains = Outline({}).chains(closed, "")
    assert [list(map(str, new)) for new in suppositions(closed, chains)] == [["x < 1"], []]


def test_only_a_hypothesis_for_every_index_loses_its_quantifier():
    S = sga.Setting()
    u = S.symbol("u", (sga.INT, sga.REAL))
    late = sga.forall(sga.INT, lambda k: sga.implies(k >= 1, u(k) > 0))
    result = S.assume(u(S.k) >= 0)
    assert formulas.hypothesis_text(result, result.hypotheses[-1]) == "u(k) >= 0 for all k >= 0"
    assert at_index(late, S.k) is late


def test_a_formula_wraps_before_its_operators():
    screen = Screen(40)
    screen.add("label  ", body=" + ".join(["alpha*beta"] * 5))
    first, second, *_ = str(screen).splitlines()
    assert len(first) <= 40 and second.startswith(" " * 9 + "+ alpha")


def test_a_formula_wraps_outside_its_brackets():
    screen, bound = Screen(70), "<= mu*sigma_s**2/(2*nu - mu*(beta**2 + delta**2))"
    screen.add(body=f"limsup_i E[norm(e(i))**2] {bound}")
    assert str(screen) == f"limsup_i E[norm(e(i))**2]\n  {bound}"


@pytest.mark.parametrize("width", [80, 120])
def test_the_report_fits_the_terminal_and_loses_nothing(report, width):
    wrapped = str(report._screen(width))
    assert max(map(len, wrapped.splitlines())) <= width
    assert wrapped.split() == str(report._screen()).split()


def test_the_gravest_verdict_sets_the_exit_status():
    assert exit_status(["proved", "erratum", "consistent"]) == 0
    assert exit_status(["unknown", "violated"]) == 1
    assert exit_status(["refuted", "error"]) == 2
    assert exit_status(["proved", "assumed"]) == exit_status(["unheard of"]) == 3
