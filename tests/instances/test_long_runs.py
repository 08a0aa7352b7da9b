"""Chains, delays and long horizons, against values that are computed here in plain Python."""

from collections import Counter
from fractions import Fraction as F

import pytest

import sgaproof as sga
from sgaproof import INT, REAL, one_of

SIGN = one_of(-1, 1)
STICKY = {0: 1, "k + 1": one_of(1, 2, weights=["if(s(k) == 1, 99, 1)", "if(s(k) == 1, 1, 99)"])}


def noisy(update):
    S = sga.Setting()
    S.noise("s", sort=REAL, variance=2)
    S.history(S.process("x", REAL), 2)
    S.update(S.x, update)
    return S


def on_a_chain(reward):
    S = sga.Setting()
    S.process("s", INT)
    step = f"x(k) + (if(s(k) == 1, {reward}, -{reward}) - x(k))/50"
    S.update(S.process("x", REAL), f"max(-1, min(1, {step}))")
    return S.example(x=0, s=STICKY)


def test_the_weights_of_a_chain_depend_on_its_state():
    example, stay = on_a_chain(1), F(99, 100) ** 2 + F(1, 100) ** 2
    assert example.law("abs(s(k + 2) - s(k))", at=1) == {0: stay, 1: 1 - stay}
    assert example.check("E[abs(s(k + 1) - s(k)) | past] <= 1/101").status == "violated"


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({0: 1, "k + 1": 1, "k + 2": 1}, "its start and one step"),
        ({0: 1, "2*k": 1}, "its start and one step"),
        ({0: SIGN, "k + 1": "s(k)"}, "cannot depend on a draw"),
    ],
)
def test_a_bad_chain_is_refused(value, message):
    with pytest.raises(sga.InputError, match=message):
        on_a_chain(1).but(s=value)


def test_an_example_does_not_replace_an_update():
    with pytest.raises(sga.InputError, match="give its start alone"):
        on_a_chain(1).but(x={0: 0, "k + 1": 0})


def test_weights_may_not_look_ahead():
    ahead = {0: 1, "k + 1": one_of(1, 2, weights=["s(k + 1)", 1])}
    assert on_a_chain(1).but(s=ahead).check("s(k) <= 1", at=1).status == "unknown"


@pytest.mark.long
def test_a_projection_is_left_out_only_if_it_never_acts():
    assert on_a_chain(1).limit("E[x(k)**2]") == F(4901, 9801)
    with pytest.raises(sga.InputError, match="no known limit"):
        on_a_chain(2).limit("E[x(k)**2]")


@pytest.mark.long
def test_the_moments_on_a_chain_are_those_of_its_paths():
    example = on_a_chain(1)
    by_paths = sum(x * x * chance for x, chance in example.law("x(k)", at=9).items())
    assert example.value("E[x(k)**2]", at=9) == by_paths


@pytest.mark.long
def test_a_chain_is_simulated():
    example = on_a_chain(1).watching("x(k)**2")
    mean = float(example.value("E[x(k)**2]", at=30))
    assert sga.simulate(example, runs=3000, steps=30).m2[-1] == pytest.approx(mean, rel=0.03)


def test_a_delayed_draw_is_the_one_that_was_made():
    example = noisy("x(k) + if(k >= 2, s(k - 2) - x(k - 2)/2, 0)").example(s=SIGN, x=0)
    assert all(finding._always for finding in example.hypotheses)
    assert example.law("x(4) - s(0) - s(1)") == {0: 1}
    assert example.value("E[x(k)**2]", at=6) == F(1, 4) + 1 + 1 + 1
    assert example.check("x(k + 3) == x(k + 2) + s(k) - x(k)/2").scope == "always"
    assert example.check("x(k + 3) == x(k + 2) + s(k + 1) - x(k)/2").status == "violated"


def test_a_draw_that_is_used_twice_is_one_draw():
    example = noisy("x(k) + s(k) - if(k >= 1, s(k - 1), 0)").example(s=SIGN, x=0)
    assert example.value("E[x(k)**2]", at=50) == 1


def test_a_walk_on_a_lattice_is_followed_far():
    example = noisy("max(0, x(k) + s(k))").example(s=one_of(-1, -1, 2), x=0)
    law = Counter({0: F(1)})
    for _ in range(20):
        before, law = law, Counter()
        for x, chance in before.items():
            law.update({max(0, x - 1): chance * F(2, 3), x + 2: chance / 3})
    mean = sum(min(x, 5) * chance for x, chance in law.items())
    assert example.value("E[min(x(k), 5)]", at=20) == mean
    assert example.value("E[min(x(k), 5)]", at=9) < mean  # it can go back to an earlier time


def test_a_walk_that_varies_with_the_index_is_not_taken_as_steady():
    example = noisy("max(0, x(k) + if(k < 9, s(k), -100))").example(s=SIGN, x=0)
    assert example.value("E[abs(x(k))]", at=10) == 0


def test_irrational_steps_give_an_enclosure():
    example, square = noisy("x(k) - (x(k) + s(k))/(k + 8)**(1/3)").example(s=SIGN, x=1), 1.0
    for k in range(30):
        step = (k + 8) ** (-1 / 3)
        square = (1 - step) ** 2 * square + step**2
    value = example.value("E[x(k)**2]", at=30)
    assert float(value.low) == pytest.approx(square) and 0 < value.high - value.low < 1e-60


@pytest.mark.parametrize(
    ("bound", "law", "holds"),
    [
        ("t**2/2", SIGN, True),
        ("t**2/2", one_of(-1, 0, 1), True),
        ("9*t**2/8", one_of(-1, -1, 2), True),
        ("0.49*t**2", SIGN, False),
        ("t**2", one_of(-1, -1, 2), False),
        ("t**2/2", one_of(0, 1), False),
    ],
)
def test_a_bounded_noise_is_sub_gaussian(bound, law, holds):
    S = sga.Setting()
    S.draw("s", sort=REAL)
    S.assume(f"for all t: E[exp(t*s(k)) | past] <= exp({bound})")
    assert S.example(s=law).hypotheses[-1]._always is holds


@pytest.mark.parametrize("named", [False, True])
def test_an_update_may_use_a_sum_over_the_past(named):
    S = sga.Setting()
    S.noise("s", sort=REAL, variance=5)
    (S.let if named else S.sequence)("b", "1 + sum(s(j)**2 for 0 <= j <= k)")
    S.update(S.process("x", REAL), "x(k) + s(k)/b(k)")
    example = S.example(s=one_of(-1, 0, 1), x=0)
    assert all(finding._always for finding in example.hypotheses)
    assert example.check("x(2) == s(0)/(1 + s(0)**2) + s(1)/(1 + s(0)**2 + s(1)**2)")
    assert example.check("x(2) == s(0)/(1 + s(0)**2) + s(1)/(1 + s(1)**2)").status == "violated"


def test_a_window_of_earlier_draws_is_followed():
    window = "sum(if(j >= 0, s(j), 0) for k - 2 <= j <= k)"
    example = noisy(f"x(k)/2 + {window}").example(s=SIGN, x=0)
    assert example.law("x(3) - 7*s(0)/4 - 3*s(1)/2 - s(2)") == {0: 1}


def test_a_period_is_simulated_without_a_slip():
    example = noisy("if(mod(k + 1, 49) == 0, 0, x(k) + 1)").example(s=SIGN, x=0)
    assert sga.simulate(example.watching("x(k)"), runs=1, steps=50).m2[-3:].tolist() == [48, 0, 1]


def test_a_move_of_probability_zero_is_not_taken_to_happen():
    S = sga.Setting()
    S.process("s", INT)
    S.assume(~sga.always(S["s(k + 1) + 0*s(k) != 2"]))
    for leaving, happens in ((0, False), (1, True)):
        step = one_of(1, 2, weights=[1, f"if(s(k) == 1, {leaving}, 1)"])
        assert S.example(s={0: 1, "k + 1": step}).hypotheses[-1]._always is happens


@pytest.mark.parametrize(
    ("then", "indices"),
    [("max(0, k - 2)", [0, 0, 0, 1, 2]), ("k - mod(k, 3)", [0, 0, 0, 3, 3])],
)
def test_a_delay_may_vary(then, indices):
    example = noisy(f"x(k) + s({then}) - x({then})/2").example(s=SIGN, x=1)
    assert all(finding._always for finding in example.hypotheses)
    for k, j in enumerate(indices):
        assert example.check(f"x(k + 1) == x(k) + s({j}) - x({j})/2 + 0*x(0)", at=k)
    steady = example.but(s=0).watching("x(k)**2")
    exact = [float(steady.value("x(k)**2", at=k)) for k in range(1, 7)]
    assert sga.simulate(steady, runs=1, steps=6).m2.tolist() == pytest.approx(exact)


def test_a_delay_with_no_bound_is_not_followed():
    example = noisy("x(k) + x(floor(k/2))").example(s=SIGN, x=1)
    assert not example.hypotheses[-1]._always


def test_a_process_may_start_from_another():
    S = noisy("x(k) + s(k)")
    S.update(S.process("z", REAL), "z(k) + x(k)")
    S.assume("z(0) == 2*x(0)")
    example = S.example(s=SIGN, x=3)
    assert all(finding._always for finding in example.hypotheses)
    assert example.value("z(1)") == 9


def test_a_draw_that_a_start_uses_is_its_mean():
    S = sga.Setting()
    S.noise("s", variance=4), S.process("x")
    S.update(S.x, "x(k) + s(k)")
    S.assume("x(0) == s(-1)")
    fitting, other = (S.example(x=x, s=sga.one_of(-2, 2)) for x in (0, 2))
    assert all(fitting.hypotheses)
    assert not all(other.hypotheses)
    assert fitting.value("E(norm(x(1))**2)") == 4
