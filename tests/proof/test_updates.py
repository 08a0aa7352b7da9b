"""An update defines the next value, and says nothing else."""

import pytest

import sgaproof as sga


@pytest.fixture
def S():
    S = sga.Setting("L > 0", "gamma > 0")
    S.cost("f", smooth="L")
    S.process("x"), S.process("v"), S.process("z", sga.REAL), S.noise("s", variance=1)
    return S


@pytest.mark.parametrize(
    ("state", "value", "cause"),
    [
        ("z", "z(k + 1) + 1", "depend on itself"),
        ("x", "x(k) - gamma*grad(f)(x(k + 1))", "depend on itself"),
        ("x", "x(k + 2)", "comes after"),
        ("x", "v(k + 2)", "comes after"),
        ("x", "x(k) - s(k + 1)", "drawn after"),
        ("s", "x(k)", "takes no update"),
    ],
)
def test_an_update_that_is_no_definition_is_refused(S, state, value, cause):
    with pytest.raises(sga.InputError, match=cause):
        S.update(state, value)


def test_two_updates_cannot_wait_for_each_other(S):
    S.update("x", "x(k) - gamma*v(k + 1)")
    with pytest.raises(sga.InputError, match="depend on itself"):
        S.update("v", "v(k) + grad(f)(x(k + 1))")
    S.update("v", "v(k) + grad(f)(x(k))")


def test_a_later_draw_is_found_inside_a_mean_a_definition_and_a_sum(S):
    S.batch_mean("h", S.batch("t", size="B", variance=1))
    S.let("ahead", lambda k: S.s(k + 1))
    for value in ["h(k + 1)", "ahead(k)", sga.total(S.s, 0, S.index + 2)]:
        with pytest.raises(sga.InputError, match="drawn after"):
            S.update("x", value)
    S.update("x", S["h(k) + ahead(k - 1)"] + sga.total(S.s, 0, S.index + 1))


def test_a_sequence_of_constants_takes_one_update_that_is_not_random(S):
    u = S.symbol("u", (sga.INT, sga.VECTOR))
    with pytest.raises(sga.InputError, match="declare u by `process`"):
        S.update(u, "u(k) + s(k)")
    S.update(u, "u(k)/2")
    with pytest.raises(sga.InputError, match="has its update already"):
        S.update(u, "u(k)/3")


@pytest.mark.parametrize(
    "form",
    [
        lambda S: lambda k: 1 / (k + 1),
        lambda S: lambda k: S["1/(k + 1)"],
        lambda S: lambda k: "1/(k + 1)",
        lambda S: "1/(k + 1)",
    ],
)
def test_a_defined_sequence_moves_with_the_index_however_it_is_written(form):
    S = sga.Setting()
    eta = S.let("eta", form(S))
    later = S.prove("eta(k) <= 1", eta("k")).at("k + 1")
    assert later.statement is S["eta(k + 1) <= 1"]
    assert S.prove("eta(3) == 1/4", eta(3)).status == "proved"


def test_a_history_may_be_as_deep_as_an_integer(S):
    S.assume(S.integer("tau") >= 1)
    S.history(S.x, depth="tau")
    assert S.prove("E[x(k - tau) | past] == x(k - tau)").status == "proved"
    with pytest.raises(sga.InputError, match="not a constant integer"):
        S.history(S.v, depth="gamma")
