"""A hypothesis holds "always" on an instance only if it does, and whenever that is plain."""

from fractions import Fraction as F

import pytest

import sgaproof as sga
from sgaproof import INT, REAL, one_of
from sgaproof.instances.instance import Instance
from sgaproof.kernel import syntax as s
from sgaproof.kernel.terms import bind
from sgaproof.proof.engine.filtration import FILTRATION

SIGN = one_of(-1, 1)


def walk():
    """A noise s, a process x, and the sequences u and n, which are not random."""
    S = sga.Setting()
    S.symbol("s", (INT, REAL), random=True)
    S.symbol("x", (INT, REAL), random=True)
    S.symbol("b", (INT, (INT, REAL)), random=True)
    S.symbol("u", (INT, REAL))
    S.symbol("n", (INT, INT))
    S.integer("N")
    return S


def stated(S, hypothesis):
    formula = hypothesis(S) if callable(hypothesis) else S[hypothesis]
    timed = S.k in formula.variables
    return bind("forall", S.k, s.implies(S.k >= 0, formula)) if timed else formula


def last_of(*hypotheses, **values):
    """The finding on the last of some hypotheses, which no setting has had the chance to refuse."""
    S = walk()
    assumed = [stated(S, hypothesis) for hypothesis in hypotheses]
    instance = Instance(S, values, assumed=assumed)
    found = instance._meets(assumed[-1])
    assert instance._realises(assumed[-1:]) is (bool(found) and found.scope == "always")
    return found


def is_always(found):
    return (found.status, found.scope) == ("confirmed", "always")


def every_integer(text):
    return lambda S: bind("forall", S.k, S[text])


def members(claim):
    return lambda S: s.forall(INT, lambda j: s.implies(0 <= j, j < S.N, claim(S, j)))


def pairs(claim):
    def each(S, i, j):
        return s.implies(0 <= i, i <= j, j < S.N, claim(S, i, j))

    return lambda S: s.forall(INT, lambda i: s.forall(INT, lambda j: each(S, i, j)))


def apart(S, i, j):
    return s.independent(S.b(S.k, i), S.b(S.k, j), S.past)


HALVING = "x(k + 1) == (x(k) + s(k))/2"
WALKING = "x(k + 1) == x(k) + s(k)"
NESTEROV = "u(k + 1) == (1 + sqrt(1 + 4*u(k)**2))/2"


@pytest.mark.parametrize(
    ("hypotheses", "values"),
    [
        (["u(k + 1) == u(k) + s(k)"], {"u": 1, "s": SIGN}),
        (["u(k) == s(k)"], {"s": SIGN}),
        (["u(k) == 0", "u(k + 1) == u(k) + 1", "u(k) == 0"], {}),
        ([WALKING, "u(k) == x(k)"], {"x": 0, "s": SIGN}),
        (["c == s(0)"], {"s": SIGN}),
        (["N == 1/c"], {"c": 2}),
        (["n(k) == k/2"], {}),
        (["u(k) <= 1"], {"u": "k/1000"}),
        (["u(k + 1) <= u(k)/3"], {"u": "(1/2)**k"}),
        (["c == log(3)", "c*u(k) <= 1.0986122*u(k)"], {"u": "k**2"}),
        (["c == exp(1/10**200)"], {"c": "exp(1/10**201)"}),
        (["E[s(k)**2 | past] <= 1"], {"s": one_of(-1, "if(k == 77, 2, 1)")}),
        ([every_integer("u(k) >= 0")], {"u": "k"}),
        (["u(k + 1) == u(k) + 1", every_integer("u(k + 1) == u(k) + 1")], {"u": 0}),
        ([WALKING, every_integer(WALKING)], {"x": 0, "s": 1}),
        ([WALKING, lambda S: s.known(S.x(3), S.past)], {"x": 0, "s": SIGN}),
        ([WALKING, "E[x(3) | past] == x(3)"], {"x": 0, "s": SIGN}),
        ([lambda S: s.independent(S.s(S.k), S.s(3))], {"s": SIGN}),
        ([lambda S: s.always(S.s(S.k) > -5)], {"s": sga.Gaussian(1)}),
        ([WALKING, "abs(x(k)) <= 3"], {"x": 0, "s": SIGN}),
        (["x(k + 1) == x(k) + s(k + 1)", "E[x(k) | past] == x(k)"], {"x": 0, "s": SIGN}),
        ([pairs(apart)], {"N": 100, "b": SIGN}),
        (
            [pairs(lambda S, i, j: s.implies(i < j, apart(S, i, j)))],
            {"N": 99, "s": SIGN, "b": "s(k)"},
        ),
        ([lambda S: s.summable(S.u)], {"u": "1/sqrt(k + 1)"}),
        ([lambda S: s.summable(S.u)], {"u": "1/((k + 2)*log(k + 2))"}),
        ([lambda S: s.converges(S.u)], {"u": "log(k + 1)"}),
    ],
)
def test_what_is_false_is_not_always(hypotheses, values):
    assert not is_always(last_of(*hypotheses, **values))


@pytest.mark.parametrize(
    ("hypotheses", "values"),
    [
        ([lambda S: s.coarser(FILTRATION(3), S.past)], {}),
        (["u(k + 1) == u(k + 1) + 1"], {"u": 0}),
        (["u(k + 1) == 2*u(k)", lambda S: s.converges(S.u)], {"u": 1}),
        (["u(k + 1) == 2*u(k)", "u(k) <= 10**6"], {"u": 1}),
        ([lambda S: s.total(S.u, 0, S.k) <= 10], {"u": "1/(k + 1)"}),
        ([WALKING, "abs(x(k)) <= 1000"], {"x": 0, "s": SIGN}),
        ([WALKING, "E(x(k)**2) <= 1000"], {"x": 0, "s": SIGN}),
        ([WALKING, lambda S: ~s.always(S.x(S.k) > -20)], {"x": 0, "s": 0}),
        ([lambda S: s.forall(REAL, lambda t: s.finite(t), random=True)], {}),
        (
            [lambda S: s.forall(REAL, lambda t: s.ne(S.s(S.k), t), random=True)],
            {"s": sga.Gaussian(1)},
        ),
    ],
)
def test_what_fails_late_or_out_of_sight_is_not_always(hypotheses, values):
    assert not is_always(last_of(*hypotheses, **values))


@pytest.mark.parametrize(
    ("hypotheses", "values"),
    [
        (["u(k) == 1/k"], {}),
        (["u(k) == 1/(k - 50)"], {}),
        (["u(k) == sqrt(40 - k)"], {}),
        (["c == log(-a)"], {"a": 1}),
        (["c == 1/(a - 1)"], {"a": 1}),
        (["u(k) - u(k) == 0"], {"u": "1/(k - 50)"}),
        (["u(k)**2 >= 0"], {"u": "log(50 - k)"}),
        ([every_integer("u(k) == sqrt(-1 - k**2)")], {}),
        (["x(k + 1) == x(k)/s(k)"], {"x": 1, "s": one_of(0, 1)}),
        (["x(k + 1) == x(k) - 1 + 1/x(k) - 1/x(k)"], {"x": 30}),
        ([lambda S: s.finite(1 / S.s(S.k))], {"s": one_of(0, 1)}),
        (["0/(k - 50) <= c"], {"c": 0}),
        ([lambda S: s.known(1 / (S.k - 50) * S.s(S.k), FILTRATION(S.k + 1))], {"s": SIGN}),
        ([lambda S: s.summable(S.u)], {"u": "1/k**2"}),
        (["not (u(k) < u(k))"], {"u": "1/(k - 50)"}),
    ],
)
def test_what_is_undefined_is_not_true(hypotheses, values):
    assert not is_always(last_of(*hypotheses, **values))


@pytest.mark.parametrize(
    ("hypotheses", "values"),
    [
        (["u(k + 1) == u(k) + s(k)**2"], {"u": 1, "s": SIGN}),
        (["N == 1/c"], {"c": "1/3"}),
        (["u(k) == 1/(k + 1)"], {}),
        (["u(k) == if(k > 0, 1/k, 1)"], {}),
        ([every_integer("u(k) == 1/k")], {}),
        ([every_integer("u(k) >= 0")], {"u": "k**2"}),
        (["k**2 >= k*c"], {"c": 1}),
        (["u(k + 1) <= u(k)"], {"u": "if(k < 50, 1, 50/(k + 1))"}),
        (["0 < u(k) <= 1"], {"u": "(1/2)**k"}),
        (["0 < u(k + 1) <= u(k)/2"], {"u": "(1/2)**k"}),
        (["0 < u(k + 2) <= u(k - 1)/8"], {"u": "1/2**k"}),
        (["0 < u(k) <= 1"], {"u": "1/sqrt(k + 1)"}),
        ([lambda S: s.implies(S.k >= 1, s.known(S.s(S.k - 1), S.past))], {"s": SIGN}),
        ([lambda S: s.implies(S.k >= S.N, S.u(S.k) <= F(1, 100))], {"u": "1/(k + 1)", "N": 99}),
        ([lambda S: s.eventually(lambda k: S.u(k) <= F(1, 100))], {"u": "1/(k + 1)"}),
        ([NESTEROV], {"u": 1}),
        ([NESTEROV, "u(k) >= 1"], {"u": 1}),
        ([NESTEROV, "u(k + 1)**2 - u(k + 1) == u(k)**2"], {"u": 1}),
        ([NESTEROV, "u(0) == 1", "u(k) >= (k + 2)/2"], {}),
        ([HALVING, "abs(x(k)) <= 1"], {"x": 1, "s": SIGN}),
        ([HALVING, "E[(x(k) + s(k))**2 | past] <= 2"], {"x": 0, "s": SIGN}),
        ([HALVING, "E((x(k) + s(k))**2) <= 2"], {"x": 0, "s": SIGN}),
        (["x(k + 1) == max(-1, min(1, x(k) + s(k)))", "x(k)**2 <= 1"], {"x": 0, "s": SIGN}),
        (["x(k + 1) == x(k) + 1/x(k)"], {"x": 1}),
        (
            ["x(k + 1) == x(k - N)/2 + s(k)", lambda S: s.known(S.x(S.k - S.N), S.past)],
            {"x": 1, "s": SIGN, "N": 3},
        ),
        (["c == log(3)", "c*u(k) <= 2*u(k)"], {"u": "k**2"}),
        (["c == log(3)", "x(k + 1) == x(k)/c + s(k)"], {"x": 1, "s": SIGN}),
        (["2*c == log(3) + log(3)"], {"c": "log(3)"}),
        ([lambda S: s.total(S.u, 0, S.k + 1) > 0], {"u": "1/(k + 1)"}),
        (["E[s(k) | past] == 1/sqrt(2)"], {"s": one_of(0, 1, weights=["sqrt(2) - 1", 1])}),
        (["abs(s(k)) > 0"], {"s": sga.Gaussian(1)}),
        (["s(k) != 3"], {"s": sga.Gaussian(1)}),
        (["s(k)**2/s(k) == s(k)"], {"s": sga.Gaussian(1)}),
        ([lambda S: ~s.always(S.s(S.k) > 0)], {"s": sga.Gaussian(1)}),
        ([members(lambda S, j: s.eq(S.E(S.b(S.k, j)), 0))], {"N": 1000, "b": SIGN}),
        ([pairs(lambda S, i, j: s.implies(i < j, apart(S, i, j)))], {"N": 1000, "b": SIGN}),
        ([lambda S: s.summable(S.u)], {"u": "3/(k + 1)**(3/2)"}),
        ([lambda S: ~s.summable(S.u)], {"u": "3/(k + 1)**(3/4)"}),
        ([lambda S: s.summable(S.u)], {"u": "k**5*(9/10)**k"}),
        ([lambda S: s.summable(S.u)], {"u": "if(k < 100, 1, 1/k**2)"}),
        ([lambda S: s.tends_to(S.u, 0)], {"u": "min(1, log(k + 1)/sqrt(k + 1))"}),
    ],
)
def test_what_is_true_is_always(hypotheses, values):
    found = last_of(*hypotheses, **values)
    assert is_always(found), found


def test_a_symbol_that_is_not_random_takes_no_random_value():
    found = last_of("u(k + 1) == u(k) + s(k)", u=1, s=SIGN)
    assert found.status == "violated" and "u is not random" in found.reason
    found = last_of("N == 1/c", c=2)
    assert found.status == "violated" and "N is an integer" in found.reason


def test_one_draw_does_not_stand_for_a_whole_batch():
    def all_have(S, sign):
        return members(lambda S, j: sign * S.b(S.k, j) > 0)(S)

    def even_odds(S):
        return s.eq(S.E(s.if_else(all_have(S, 1), 1, 0)), F(1, 2))

    assert is_always(last_of(even_odds, N=1, b=SIGN))
    assert not is_always(last_of(even_odds, N=10**5, b=SIGN))


def test_a_late_failure_is_shown_where_it_happens():
    found = last_of("u(k) <= 1", u="k/1000")
    assert found.status == "violated" and found.left == F(found.index, 1000) > 1


@pytest.mark.parametrize(("chance", "met"), [("1/(k + 1)", True), ("k/100", False)])
def test_a_coin_may_change_its_chance(chance, met):
    S = sga.Setting()
    S.symbol("p", (INT, REAL))
    bounded = S.assume("0 <= p(k) <= 1")
    S.coin("c", "p(k)")
    instance = S.example(p=chance)
    assert instance._realises([h for h in instance.assumed if h not in bounded.hypotheses]) is met


def test_a_normal_vector_is_almost_never_zero():
    S = sga.Setting()
    S.draw("u")
    S.assume("norm(u(k)) > 0")
    for dimension in (1, 3):
        instance = S.example(u=sga.Gaussian(dimension))
        assert instance._realises(instance.assumed)
        assert instance.check("norm(u(k)) > 1/1000").status == "violated"


def test_a_number_too_large_to_work_with_is_named():
    instance = Instance(S := walk(), {"x": 3}, assumed=[stated(S, "x(k + 1) == x(k)*x(k)*x(k)")])
    with pytest.raises(sga.InputError, match="bits"):
        instance.value("x(k)", at=10**6)


def test_a_sequence_that_is_not_random_is_followed():
    S = walk()
    instance = Instance(S, {"u": 1}, assumed=[stated(S, NESTEROV)])
    assert str(instance.value("u(k)", at=1)) == "1/2 + sqrt(5/4)"
    assert 251 < instance.value("u(k)", at=500).low < 253


@pytest.fixture(scope="module")
def halving():
    S = sga.Setting()
    S.noise("s", sort=REAL)
    S.update(S.process("x", REAL), "(x(k) + s(k))/2")
    return S.example(x=1, s=SIGN)


@pytest.mark.parametrize(
    ("claim", "status", "scope"),
    [
        ("E[x(k + 1) | past] == x(k)/2", "confirmed", "always"),
        ("E(x(k)**2) <= 1", "confirmed", "k = 0 to 8"),
        ("E(s(k)**2) <= 1000/(k + 1)", "violated", ""),
        ("E(x(k)**2) <= 1/4 + (99/100)**k", "violated", ""),
        ("k >= 20 implies E(x(k)**2) <= 1/4", "violated", ""),
        ("k >= 20 implies E(x(k)**2) <= 1/2", "confirmed", "k = 20 to 21"),
        ("k < 0 implies x(k) == 5", "not_applicable", ""),
    ],
)
def test_a_claim_is_judged_past_the_first_steps(halving, claim, status, scope):
    found = halving.check(claim)
    assert (found.status, found.scope) == (status, scope)


def test_a_claim_is_violated_only_where_every_hypothesis_always_holds():
    S = sga.Setting()
    S.noise("s", sort=REAL)
    S.update(S.process("x", REAL), "x(k) + s(k)")
    early = S.example(x=0, s=SIGN)
    assert early.check("x(k) <= 2").status == "violated"
    S.assume("x(k) <= 1000")
    assert early.check("x(k) <= 2").status == "unknown"
    S.assume("x(k) <= 1")
    assert early.check("x(k) <= 2").status == "not_applicable"
    assert early.check(S.admit("x(k) <= 2")).status == "not_applicable"
