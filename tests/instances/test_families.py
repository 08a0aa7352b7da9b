"""Examples over the members of a family: their values, tables, picks, noises and searches."""

from fractions import Fraction as F

import pytest

import sgaproof as sga
from sgaproof import one_of
from sgaproof.cli import main

SIGN = one_of(-1, 1)
SAGA = """
import sgaproof as sga
S = sga.Setting("L > 0", "gamma > 0", step="gamma")
i = S.members("i", size="n")
f_i, j = S.cost("f_i", over=i, smooth="L", convex=True), S.pick("j", i)
x, y = S.process("x"), S.process("y", over=i)
S.update(x, "x(k) - gamma*(grad(f_i(j(k)))(x(k)) - y(k, j(k)) + mean(y(k, i) for i))")
S.update(y, "if(i == j(k), grad(f_i(i))(x(k)), y(k, i))")
I = S.example(L=1, gamma="1/6", f_i=["y**2/2"] * 6, x=0, y="(-1)**i")
S.prove("i != j(k) implies y(k + 1, i) == y(k, i)", label="kept")
"""
COMPRESSED = """
import sgaproof as sga
S = sga.Setting("omega >= 0")
i, x = S.members("i", size="n"), S.process("x")
s = S.noise("s", variance=1, over=i)
Q = S.compressor("Q", variance="omega", after=s, over=i)
S.update(x, "x(k) - mean(Q(k, i, x(k) + s(k, i)) for i)/2")
I = S.example(n=2, omega=1, s=sga.one_of(-1, 1), Q=sga.one_of(0, "2*y"), x=0)
S.prove("E[Q(k, i, s(k, i)) | before_Q] == s(k, i)", label="unbiased")
"""


def run(source):
    exec(source, names := {})
    return names["I"]


@pytest.fixture(scope="module")
def saga():
    return run(SAGA)


def failing(example):
    return [finding for finding in example.hypotheses if not finding._always]


def members(*hypotheses):
    S = sga.Setting()
    S.members("i", size="n")
    for hypothesis in hypotheses:
        S.assume(hypothesis)
    return S


def test_a_table_is_followed_row_by_row(saga):
    assert not failing(saga)
    assert saga.value("E[norm(x(k))**2 + 4*gamma**2*sum(norm(y(k, i))**2 for i)]", at=1) == F(7, 12)
    assert saga.law("y(k, 2)", at=1) == {(0,): F(1, 6), (1,): F(5, 6)}
    assert saga.limit("E[norm(x(k))**2]") == 0


@pytest.mark.long
def test_a_table_is_simulated(saga):
    simulated = sga.simulate(saga.watching("norm(x(k))**2"), runs=20_000, steps=4).m2[-1]
    assert simulated == pytest.approx(float(saga.value("E[norm(x(k))**2]", at=4)), rel=0.05)


def test_one_member_that_breaks_a_hypothesis_is_found(saga):
    for place in (0, 3, 5):
        costs = ["y**2" if n == place else "y**2/2" for n in range(6)]
        assert {one.status for one in failing(saga.but(f_i=costs))} == {"violated"}
        assert saga.but(f_i=costs).check("0 >= 1").status == "not_applicable"


def test_a_claim_on_a_member_is_checked_for_all():
    S = members("c(i) > 0")
    assert S.example(c=[1, 1, 2]).check("c(i) <= 2")
    assert S.example(c=[1, 1, 2]).check("c(i) <= 1").sides == "2 > 1"
    assert S.example(c=[1, 1, 2], i=2).check("c(i) <= 1")
    assert S.case("i < n").example(c=[1, 1, 2]).check("c(i) <= 1")


def test_the_outer_list_goes_by_member():
    S = members()
    S.vector("a", over=S.i)
    example = S.example(a=[[1, 2], [3, 4], [5, 6]])
    assert (example.value("n"), example.value("sum(a(i) for i)")) == (3, (9, 12))
    assert S.example(n=100, a="i").value("sum(a(i) for i)") == (5050,)
    assert S.example(a=list(range(1, 201))).value("sum(a(i) for i)") == (20100,)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"n": 3, "c": [1, 2], "d": 1}, "a list for c has a value for each member, and n is 3"),
        ({"c": [], "d": 1}, "the list is empty"),
        ({"c": [1, 2], "d": "i"}, "not declared over i"),
        ({"c": 1, "d": 1}, "needs a value for n"),
        ({"c": [1, one_of(1, 2)], "d": 1}, "needs the index as its first argument"),
    ],
)
def test_bad_values_are_refused(values, message):
    with pytest.raises(sga.InputError, match=message):
        members("c(i) > d").example(**values)


def test_a_pick_has_its_probabilities():
    S = members("p(i) >= 0", "sum(p(i) for i) == 1")
    S.pick("j", S.i, probability="p(i)")
    example = S.example(p=["1/4", 0, "3/4"])
    assert not failing(example)
    assert example.law("j(k)", at=3) == {1: F(1, 4), 3: F(3, 4)}
    assert failing(example.but(j=one_of(1, 3)))
    assert failing(example.but(p=["1/4", 0, "1/4"]))


@pytest.mark.parametrize(("shared", "variance"), [(False, F(1, 4)), (True, 1)])
@pytest.mark.parametrize("helper", [False, True])
def test_each_member_draws_its_own_noise_unless_it_is_shared(shared, variance, helper):
    S, law = members(), one_of(-1, 1, shared=shared)
    S.noise("s", variance=1, over=S.i)
    example = S.example(n=4, **({"s": "u", "u": law} if helper else {"s": law}))
    assert not failing(example)
    assert example.value("E[norm(mean(s(k, i) for i))**2]", at=2) == variance


def test_a_later_draw_knows_the_earlier_ones_of_all_members():
    example = run(COMPRESSED)
    assert not failing(example)
    assert example.check("E[s(k, 2) | before_Q] == s(k, 2)").scope == "always"
    assert example.check("E[Q(k, 2, s(k, 1)) | before_Q] == Q(k, 2, s(k, 1))").status == "violated"


@pytest.mark.long
@pytest.mark.parametrize("source", [SAGA, COMPRESSED], ids=["table", "later draw"])
def test_an_example_over_members_is_saved_and_replayed(source, tmp_path, capsys):
    file, saved = tmp_path / "proof.py", str(tmp_path / "proof.json")
    file.write_text(source)
    for arguments in (["check", str(file), "--save", saved], ["recheck", saved]):
        with pytest.raises(SystemExit, match=r"^0$"):
            main(arguments)
    assert "one of {" in capsys.readouterr().out


@pytest.mark.long
@pytest.mark.parametrize("source", [SAGA, COMPRESSED], ids=["table", "later draw"])
def test_the_search_finds_several_members(source):
    S = run(source).setting
    S._book.examples.clear()
    [result] = S.results.values()
    assert result.status == "proved" and result.instance.value("n") == 2


@pytest.mark.parametrize("claim", ["E[a(j(k)) | past] == a(1)", "a(i) == a(1)"])
def test_the_search_refutes_with_unlike_members(claim):
    S = members()
    S.vector("a", over=S.i), S.pick("j", S.i)
    with pytest.raises(sga.ProofError, match="this is false"):
        S.prove(claim)
