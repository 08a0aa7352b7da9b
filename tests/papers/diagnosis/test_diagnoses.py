"""Steps that do not hold, in settings that are written in Python."""

import json
from types import SimpleNamespace

import pytest
from short_papers import statement

import sgaproof as sga
from sgaproof.papers.diagnosis import diagnose, fails, recheck
from sgaproof.papers.diagnosis.mends import edits
from sgaproof.papers.settings import Missed

SLOPE = "grad(f)(x(k))"
DESCENT = f"f(x(k + 1)) <= f(x(k)) - gamma/2*norm({SLOPE})**2"
SQUARE = f"norm(x(k + 1))**2 == norm(x(k))**2 {{}} 2*gamma*dot({SLOPE}, x(k))"
SQUARE += f" + gamma**2*norm({SLOPE})**2"


def descent(*hypotheses, **cost):
    S = sga.Setting("L > 0", *hypotheses, step="gamma")
    S.cost("f", **{"smooth": "L"} | cost)
    S.update(S.process("x"), f"x(k) - gamma*{SLOPE}")
    return S


def prove(S, goal):
    try:
        return S.prove(goal)
    except sga.ProofError:
        return None


def reading(S, missed=(), unknown=()):
    given = statement(r"\square \le \square", 7, None)
    return SimpleNamespace(
        setting=S,
        statement=SimpleNamespace(says=None, region=None, cites=()),
        missed=[Missed(given, "", names and frozenset(names)) for names in missed],
        doubtful=(),
        guesses=(),
        unknown=frozenset(map(S.__getitem__, unknown)),
        text=S._scope.text,
        first=lambda symbol: 0,
    )


def said(S, goal, **gaps):
    return diagnose(reading(S, **gaps), S[goal], prove)


def test_a_wrong_sign_has_a_residual_an_instance_and_a_mend():
    found = said(descent("gamma > 0"), SQUARE.format("+"))
    term = f"2*gamma*dot({SLOPE}, x(k))"
    assert (found.status, found.mend) == ("suspect", f"it holds with -{term} in place of {term}")
    assert found.residual == f"the sides differ by 4*gamma*dot({SLOPE}, x(k))"
    shown = found.counterexample
    assert (shown["f(y)"], shown["x(0)"], shown["k"]) == ("y**2/2", "1", "0")
    assert (shown["gamma"], shown["left side"], shown["right side"]) == ("1", "0", "4")


def test_only_a_false_step_fails_at_a_glance():
    S = descent("gamma > 0")
    assert [fails(reading(S), S[SQUARE.format(sign)]) for sign in "+-"] == [True, False]


def test_a_stored_instance_is_verified_again():
    S = descent("gamma > 0")
    false, true = (S[SQUARE.format(sign)] for sign in "+-")
    stored = json.loads(json.dumps(said(S, false).stored()))
    assert recheck(reading(S), false, stored).status == "suspect"
    assert recheck(reading(S), true, stored) is None
    assert recheck(reading(S.assuming("gamma > 7")), false, stored) is None
    assert recheck(reading(S), false, stored | {"instance": {"format": "sgaproof"}}) is None


@pytest.mark.long
@pytest.mark.parametrize(
    ("hypotheses", "goal", "mend"),
    [
        (["0 < gamma <= 2/L"], DESCENT, "it holds if gamma <= 1/L"),
        (["0 < gamma <= 1/L"], DESCENT.replace("gamma/2", "gamma"), "gamma/2*norm"),
        (["gamma > 0"], "norm(x(k + 1) - x(k)) == gamma*norm(grad(f)(x(k + 1)))", "x(k)"),
        (
            ["s > 0"],
            "2*norm(x(k))*norm(x(0)) <= s*norm(x(k))**2 + norm(x(0))**2/(2*s)",
            "norm(x(0))**2/s",
        ),
    ],
)
def test_a_slip_is_suspect_and_is_mended(hypotheses, goal, mend):
    found = said(descent(*hypotheses), goal)
    assert found.status == "suspect"
    assert mend in found.mend.split(" in place of")[0]


@pytest.mark.long
@pytest.mark.parametrize(
    ("hypotheses", "goal", "needs"),
    [
        ([], DESCENT, ["gamma > 0", "gamma <= 1/L"]),
        (["gamma > 0"], DESCENT.replace("gamma/2", "1/(2*L)"), ["gamma == 1/L"]),
        ([], f"f(x(k)) - f(x(0)) <= dot({SLOPE}, x(k) - x(0))", ["f is convex"]),
        (
            [],
            f"dot({SLOPE} - grad(f)(x(0)), x(k) - x(0)) >= mu*norm(x(k) - x(0))**2",
            ["f is mu-strongly convex"],
        ),
        (["gamma > 0"], "x(k) == x(k - 1) - gamma*grad(f)(x(k - 1))", ["k >= 1"]),
        ([], "1/(k + 1) <= 1/2", ["k >= 1"]),
    ],
)
def test_what_is_left_unsaid_accuses_no_step(hypotheses, goal, needs):
    found = said(descent(*hypotheses), goal)
    assert (found.status, found.needs) == ("conditional", needs)


def test_a_missed_given_excuses_only_what_it_could_bear_on():
    S, goal = descent("0 < gamma <= 1/L", "0 < p < 1"), "p <= p**2"
    assert said(S, goal, missed=[["f"]]).status == "suspect"
    for names in (["p"], None):
        assert said(S, goal, missed=[names]).message.endswith("main.tex:7 assumes was not read")


def test_a_symbol_that_is_not_explained_excuses_a_step():
    S = descent("0 < gamma <= 1/L")
    assert said(S, "1 - gamma*L <= 1 - 1/kappa - kappa", unknown=["kappa"]).status == "unknown"
    S.process("u")
    assert said(S, "u(k + 1) == u(k)/3 - x(k)").message.endswith("too little was found about u")


def test_a_wrong_sign_in_an_identity_is_a_slip_whatever_was_missed():
    assert said(descent("gamma > 0"), SQUARE.format("+"), missed=[None]).status == "suspect"


@pytest.mark.long
def test_a_loose_way_of_writing_is_not_accused():
    S = sga.Setting("gamma > 0", step="gamma")
    S.noise("s", variance="sigma**2")
    S.update(S.process("x"), "x(k) - gamma*s(k)")
    plain = said(S, "E(norm(x(k + 1))**2) <= norm(x(k))**2 + gamma**2*sigma**2")
    assert plain.message.endswith("if its means are given the past")
    assert said(S, "norm(x(k))**2 < 2*norm(x(k))**2").status == "unknown"


def finite_sum():
    S = sga.Setting("L > 0", "0 < gamma <= 1/L", step="gamma")
    i = S.members("i")
    S.cost("f", mean_of=S.cost("f_i", over=i, smooth="L", convex=True), minimiser="x_star")
    x, _ = S.process("x"), S.pick("j", i)
    S.update(x, "x(k) - gamma*grad(f_i(j(k)))(x(k))")
    return S


def composite():
    S = descent("0 < gamma <= 1/L", convex=True)
    h = S.regulariser("h")
    S.minimiser("x_star", of=[S.f, h])
    S.prox("prox", of=h)
    return S


@pytest.mark.long
@pytest.mark.parametrize(
    ("setting", "goal"),
    [
        (finite_sum, "E[norm(grad(f_i(j(k)))(x_star))**2 | past] == 0"),
        (finite_sum, f"E[norm(grad(f_i(j(k)))(x(k)))**2 | past] == norm({SLOPE})**2"),
        (composite, "norm(grad(f)(x_star))**2 <= 0"),
    ],
)
def test_an_error_that_the_simplest_instance_hides_fails_at_a_glance(setting, goal):
    S = setting()
    assert fails(reading(S), S[goal])


@pytest.mark.long
def test_a_step_size_that_the_paper_may_have_tuned_is_not_accused():
    S = descent("gamma > 0", "R > 0", "G > 0").assuming("norm(x(0)) <= R", f"norm({SLOPE}) <= G")
    found = said(S, "R**2/(2*gamma) + gamma*G**2/2 <= R*G")
    assert (found.status, found.needs) == ("conditional", ["gamma == R/G"])


@pytest.mark.long
def test_the_search_ends_where_the_formulas_grow_without_bound():
    S = sga.Setting()
    S.cost("f", convex=True, minimiser="x_star")
    S.update(S.process("x"), f"x(k) - (f(x(k)) - f(x_star))/norm({SLOPE})**2*{SLOPE}")
    assert not said(S, "norm(x(k + 1) - x_star)**2 <= norm(x(k) - x_star)**2").broken


@pytest.mark.long
def test_a_constraint_that_the_method_ignores_accuses_no_step():
    S = descent("gamma > 0", convex=True)
    S.minimiser("x_star", of=S.f, over=S.convex_set("X"))
    found = said(S, "f(x_star) <= f(x(k + 1))")
    assert (found.status, found.needs) == ("conditional", ["x_star is a minimiser of f"])


@pytest.mark.long
def test_iterates_with_no_update_accuse_no_step():
    S = sga.Setting("L > 0")
    S.cost("f", smooth="L", minimiser="x_star"), S.process("x")
    S.assume(S.integer("K") >= 1)
    found = said(S, "sum(f(x(j)) - f(x_star) for 0 <= j < K) <= L")
    assert found.message.endswith("too little was found about x")


def test_a_minus_sign_at_the_head_of_a_product_is_taken_away():
    S = descent("gamma > 0")
    mended = [edit.term for edit in edits(S["0 <= -1/L*norm(x(k))"], 1)]
    assert S["0 <= 1/L*norm(x(k))"] in mended
