"""Drawn integers and tables, from a step to its example, its simulation and its saved proof."""

from fractions import Fraction

import pytest

import sgaproof as sga
from sgaproof.cli import main

HALF = Fraction(1, 2)
TABLE = """
import sgaproof as sga
S = sga.Setting("gamma > 0")
j, x = S.draw("j", sort=sga.INT), S.process("x")
T = S.process("T", (sga.INT, sga.VECTOR))
S.update(T, "i -> if(i == j(k), x(k), T(k, i))")
S.update(x, "x(k) - gamma*(x(k) - T(k, j(k)))")
I = S.example(gamma="1/2", j=sga.one_of(0, 1), x=1, T=0)
stored = S.prove("T(k + 1, j(k)) == x(k)", label="stored")
"""


@pytest.fixture(scope="module")
def table():
    names = {}
    exec(TABLE, names)
    return names["I"]


def drawn(*hypotheses):
    S = sga.Setting()
    S.draw("j", sort=sga.INT)
    S.symbol("u", (sga.INT, sga.REAL))
    for hypothesis in hypotheses:
        S.assume(hypothesis)
    return S


@pytest.mark.parametrize(
    "claim",
    [
        "u(j(k)) >= 0",
        "2**(j(k) + 1) == 2*2**j(k)",
        "sum(u(i) for 0 <= i <= j(k)) == sum(u(i) for 0 <= i < j(k)) + u(j(k))",
    ],
)
def test_a_step_takes_a_fact_on_all_integers_at_a_drawn_one(claim):
    assert drawn("0 <= j(k) <= 1", "for all i: u(i) >= 0").prove(claim).status == "proved"


def test_a_statement_says_that_a_draw_is_an_integer():
    result = drawn("0 <= j(k) <= 1").prove("j(k) == 0 or j(k) == 1")
    assert "j(k) is an integer" in result.text()


def test_a_hypothesis_on_all_random_integers_is_not_checked_at_constants():
    S = sga.Setting()
    S.symbol("s", random=True)
    S.assume("for all random i: i >= 0 implies E[i*s] == 0")  # it fails at i = max(s, 0)
    assert [finding.status for finding in S.example(s=sga.one_of(-1, 1)).hypotheses] == ["unknown"]


def test_a_process_of_integers_takes_no_fraction():
    S = sga.Setting()
    with pytest.raises(sga.InputError, match="c is an integer"):
        S.update(S.process("c", sga.INT), "c(k)/2")
    S.assume("c(k + 1) == c(k)/2")
    assert "c is an integer, and cannot be 1/2" in S.example(c=1).report()


def test_what_must_be_a_constant_or_an_integer_is_refused():
    S = drawn()
    size = S.symbol("size", sga.INT, random=True)
    with pytest.raises(sga.InputError, match="not a constant integer"):
        S.batch("t", size=size, variance=1)
    with pytest.raises(sga.InputError, match="not a constant integer"):
        S.history(S.process("x"), size)
    with pytest.raises(sga.InputError, match="not a normal draw"):
        S.example(j=sga.Gaussian(1))


def test_a_drawn_member_is_evaluated_and_simulated():
    S = drawn()
    S.update(S.process("x", sga.REAL), "x(k)/2 + u(j(k))")
    example = S.example(j=sga.one_of(0, 1), u="k + 1", x=0)
    assert example.law("u(j(k))", at=2) == {1: HALF, 2: HALF}
    run = sga.simulate(example.watching("x(k)**2"), runs=2000, steps=5)
    assert run.m2[-1] == pytest.approx(float(example.value("E[x(k)**2]", at=5)), rel=0.02)


def test_a_table_follows_its_update(table):
    assert {finding.scope for finding in table.hypotheses} == {"always"}
    assert table.law("T(k, 0)", at=1) == {(0,): HALF, (1,): HALF}
    assert table.law("T(k, 7)", at=2) == {(0,): 1}
    assert table.check("E[T(k + 1, 0) | past] == (x(k) + T(k, 0))/2").scope == "always"
    for claim in ("E[T(k, 0)] == T(k, 0)", "for all i: T(k, i) == T(k, 0)"):
        assert table.check(claim).status == "violated"
    with pytest.raises(sga.InputError, match="T is a table"):
        sga.simulate(table.watching("norm(x(k))**2"))


def test_the_rows_of_a_table_do_not_share_a_draw():
    S = sga.Setting()
    S.batch("t", size=2, variance=1)
    S.update(S.process("T", (sga.INT, sga.VECTOR)), "i -> t(k, i)")
    example = S.example(t=sga.one_of(-1, 1), T=0)
    assert example.check("T(k, 0) == T(k, 1)", at=1).status == "unknown"


def test_a_proof_on_a_table_is_saved_and_replayed(tmp_path, capsys):
    source, saved = tmp_path / "table.py", str(tmp_path / "table.json")
    source.write_text(TABLE)
    for arguments in (["check", str(source), "--save", saved], ["recheck", saved]):
        with pytest.raises(SystemExit, match=r"^0$"):
            main(arguments)
    assert "j(k) = one of {0, 1}" in capsys.readouterr().out
