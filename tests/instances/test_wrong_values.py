"""Cases in which two ways of computing one value could differ. No true claim is violated."""

import pytest

import sgaproof as sga
from sgaproof import INT, REAL, one_of

SIGN = one_of(-1, 1)


def with_a_map():
    S = sga.Setting()
    S.members("i", size="n"), S.vector("v"), S.random_map("g")
    return S


def test_a_size_may_be_the_dimension():
    S = sga.Setting()
    i, _ = S.members("i", size="n"), S.vector("v")
    S.assume("n == trace(I)")
    S.update(S.process("y", REAL, over=i), "y(k, i) + 1")
    plane = S.example(v=[1, 0], y=0)
    assert plane.value("y(k, 2)", at=3) == 3
    assert plane.check("y(k + 1, i) == y(k, i) + 1")


def test_earlier_draws_in_a_sum_that_ends_at_the_row():
    S = with_a_map()
    S.update(S.process("y", over=S["i"]), "sum(g(k - 1, l*v) for 1 <= l <= i)")
    example = S.example(n=2, y=0, g="y*c", c=SIGN, v=1)
    assert example.check("y(2, 1) == g(0, v)").status != "violated"


def test_a_random_delay_beneath_a_mean():
    S = with_a_map()
    S.symbol("d", (INT, INT), random=True), S.symbol("r", (INT, REAL))
    S.update(S.process("x"), "g(k - d(k), E[r(k - d(k))]*v)")
    example = S.example(n=1, d=one_of(1, 2), r="k", g="y*c", c=SIGN, v=1, x=0)
    assert example.check("x(3) == g(2 - d(2), E[r(2 - d(2))]*v)").status != "violated"


@pytest.mark.parametrize("helper", ["stored0", "running0"])
def test_a_helper_may_have_any_name(helper):
    S = sga.Setting()
    S.noise("s", sort=REAL), S.noise("r", sort=REAL)
    S.update(S.process("x", REAL), "s(k - 1)")
    S.update(S.process("z", REAL), "sum(s(j) for 0 <= j < k)")
    example = S.example(s=SIGN, r=helper, x=0, z=0, **{helper: one_of(-2, 2)})
    assert example.law("r(k)", at=1).keys() == {-2, 2}


@pytest.mark.parametrize("step", ["s(k + 1)", "if(k == 0, s(3), u(k))"])
def test_a_state_that_knows_a_later_draw_is_not_independent_of_it(step):
    S = sga.Setting()
    S.noise("s", sort=REAL), S.symbol("u", (INT, REAL), random=True)
    example = S.example(s=SIGN, u={0: 0, "k + 1": step})
    assert example.check("E[u(3)*s(3)] == 1").status != "violated"
    with pytest.raises(sga.InputError, match="no known limit"):
        example.limit("E[u(k)*s(k)]")


@pytest.mark.parametrize(("factor", "true"), [(1, False), (2, True)])
def test_a_constant_and_an_exponential_of_zero_both_count(factor, true):
    S = sga.Setting()
    S.assume(f"for all t: t >= 1 implies 1 + exp(1/t - 1/t) <= {factor}*exp(1/t)")
    [found] = S.example().hypotheses
    assert bool(found) is true


@pytest.mark.parametrize(("formula", "defined"), [("1/(2 - i)", False), ("1/i", True)])
def test_a_definition_needs_a_value_at_every_member(formula, defined):
    S = sga.Setting()
    S.symbol("L", over=S.members("i", size="n"))
    S.assume("w(i) == 2*L(i)")
    assert all(S.example(n=2, L=formula).hypotheses) is defined
