"""Facts say what their formula says, and only a fact that follows goes without saying."""

import pytest

import sgaproof as sga
from sgaproof.proof.engine.filtration import GROWS
from sgaproof.proof.forms import for_every_index
from sgaproof.proof.wording.facts import Splitter, implied_by


def setting():
    S = sga.Setting()
    S.process("x"), S.noise("s"), S.random_map("g"), S.vector_field("F")
    S.symbol("u", (sga.INT, sga.REAL)), S.symbol("v", (sga.INT, sga.REAL), random=True)
    return S


def facts(S, *formulas):
    split = Splitter(S.index, S._names)
    return [fact for text in formulas for fact in split.facts(for_every_index(S[text], S.index))]


@pytest.mark.parametrize(
    ("formula", "parts"),
    [
        ("u(k) > 0 and c > 1", [("u(k) > 0", "k", "k >= 0"), ("c > 1", "")]),
        (
            "a > 0 implies b > 0 and (c > 0 implies d > 0)",
            [("b > 0", "", "a > 0"), ("d > 0", "", "a > 0", "c > 0")],
        ),
        ("for all t: t > 1 implies c > 0", [("c > 0", "t", "t > 1")]),
    ],
)
def test_each_fact_keeps_its_range(formula, parts):
    found = facts(setting(), formula)
    assert [
        (str(f.formula), "".join(map(str, f.bound)), *map(str, f.guards)) for f in found
    ] == parts


def test_one_witness_serves_all_that_is_said_of_it():
    [fact] = facts(setting(), "for some t: a < t and t < b and t > 1")
    assert fact.formula.op == "exists"


def test_a_random_condition_is_not_taken_out_of_its_formula():
    S = setting()
    [fact] = facts(S, "v(k) > 0 implies v(k) > 1")
    assert fact.formula.op == "implies" and fact.guards == (S.index >= 0,)


def test_a_point_stays_random_where_a_fixed_one_would_say_less():
    S = setting()
    formulas = ["norm(F(y)) <= 1", "E[norm(F(y))] <= 1", "norm(g(k, y)) <= 1"]
    points = [facts(S, S.for_all("y", formula))[0].bound[-1] for formula in formulas]
    assert [y.random for y in points] == [False, True, True]


SQUARE = "E[norm(s(k))**2 | past] < oo"
EARLIER = "x(k - 1) is known given past"
ADAPTED = "x(k) is known given past"


@pytest.mark.parametrize(
    ("wanted", "given", "follows"),
    [
        (SQUARE, ["E[norm(s(k))**2 | past] <= c"], True),
        (SQUARE, ["E[norm(s(k))**4 | past] < oo"], True),
        (SQUARE, ["E[norm(s(k) - F(0*s(0)))**2 | past] <= c"], False),
        (SQUARE, ["E[norm(s(k) - v(k)*x(k))**2 | past] <= c"], False),
        (SQUARE, ["c <= E[norm(s(k))**2 | past]"], False),
        (SQUARE, ["E[norm(s(k)) | past] <= c"], False),
        (SQUARE, ["E[norm(s(0))**2 | past(0)] <= c"], False),
        (SQUARE, [], False),
        ("E[norm(s(k))**2] < oo", ["E[norm(s(k))**2 | past] <= v(k)"], False),
        ("E[abs(v(k))] < oo", ["E[v(k)] <= 1"], False),
        ("E[abs(v(k))] < oo", ["E[v(k)] == 1"], True),
        (EARLIER, [ADAPTED, "x(-1) is constant"], True),
        (EARLIER, [ADAPTED], False),
        (EARLIER, ["x(-1) is constant"], False),
        ("u(k) > 0", ["u(k) == a/(k + 1)", "a > 0"], True),
        ("u(k) > 0", ["u(k) == a/(k + 1)"], False),
        ("u(k) > 0", ["u(k) == a*k", "a > 0"], False),
        ("u(k) > 0", ["u(k) == a - k", "a > 0"], False),
    ],
)
def test_what_goes_without_saying(wanted, given, follows):
    S = setting()
    [fact] = facts(S, wanted)
    assert implied_by(fact, [fact, *facts(S, *given)], S.index, [GROWS]) == follows
