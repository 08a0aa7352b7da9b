"""No step gives a result that may be undefined under its hypotheses."""

import pytest

import sgaproof as sga
from sgaproof import INT, OPERATOR, REAL, eq, forall, implies, inverse, total


def setting(*hypotheses):
    S = sga.Setting()
    S.symbol("z", REAL, random=True), S.symbol("w", REAL, random=True)
    S.symbol("u", (INT, REAL)), S.symbol("s", (INT, REAL), random=True)
    S.symbol("H", OPERATOR), S.integer("N")
    for hypothesis in hypotheses:
        S.assume(hypothesis)
    return S


def reflexive(term):
    return eq(term, term)


def on_a_mean():
    return setting("E[z] <= b").prove("E[z] <= b + 1")


# Each step, and a hypothesis that makes its result defined.
STEPS = {
    "expand": (lambda S: S.chain("(a + c)/b").expand(), "b != 0"),
    "or": (lambda S: S.prove("a/b == 0 or a != 0"), "b != 0"),
    "not": (lambda S: S.prove("not (1/b < 1/b)"), "b != 0"),
    "condition": (lambda S: S.prove("1/b > 0 implies 1/b >= 0"), "b != 0"),
    "hypothesis": (lambda S: S.assuming("1/b < c").prove("1/b < c"), "b != 0"),
    "named": (lambda S: S.assume("1/b < c").named("again"), "b != 0"),
    "use": (lambda S: S.use(sga.Setting().prove("a <= a"), a="sqrt(b)"), "b >= 0"),
    "where": (lambda S: S.prove("a <= a").where(a="log(b)"), "b > 0"),
    "instance": (lambda S: S.assume(forall(REAL, lambda t: t <= t**2 + 1))("1/b"), "b != 0"),
    "close": (lambda S: S.close(S.assuming("1/b > 0").prove("a**2 >= 0")), "b != 0"),
    "at": (lambda S: S.assume("u(k) <= 1/(k + b)").at(3), "b > 0"),
    "telescope": (lambda S: S.telescope(S.assume("u(k + 1) <= u(k) + k/b")), "b > 0"),
    "sum_over": (lambda S: S.sum_over(S.assume("u(k) <= sqrt(b)")), "b >= 0"),
    "eventually": (lambda S: S.eventually("1/b <= 1/b"), "b != 0"),
    "forall": (lambda S: S.prove(forall(REAL, lambda t: reflexive(1 / (t**2 + S["b"])))), "b > 0"),
    "summand": (lambda S: S.prove(reflexive(total(lambda j: 1 / (j + S["b"]), 0, S.k))), "b > 0"),
    "range": (lambda S: S.prove(reflexive(total(S.u, 0, S.N))), "N >= 0"),
    "power": (lambda S: S.prove(reflexive(sga.power(S["b"], S["c"]))), "b > 0"),
    "whole power": (lambda S: S.prove(reflexive(sga.power(S["b"], S.N))), "N >= 0"),
    "inverse": (lambda S: S.prove(reflexive(inverse(S.H))), "spectrum(H, 1, 2)"),
    "random": (lambda S: S.prove("1/z == 1/z"), "z > 0"),
    "mean": (lambda S: S.prove("E[z] == E[z]"), "finite(z)"),
    "square of a mean": (lambda S: S.prove("E[z]**2 >= 0"), "abs(z) <= 1"),
    "mean in a chain": (lambda S: S.chain("2*(E[z] + 1)").expand(), "finite(z**2)"),
    "mean in the end": (lambda S: S.eventually("E[s(k)] <= E[s(k)]"), "finite(s(k))"),
    "another mean": (lambda S: S.assuming("E[w] <= b").prove("E[z + 0] == E[z]"), "E[z] <= c"),
    "mean for a bound": (lambda S: S.use(on_a_mean(), z=S.z, b="E[z]"), "finite(z)"),
    "mean in a condition": (
        lambda S: S.apply(S.prove("E[z] <= E[z] implies E[z] <= E[z] + 1")),
        "finite(z)",
    ),
    "use in the end": (
        lambda S: S.use(sga.Setting().eventually("a <= a"), a="1/b"),
        "b != 0",
    ),
    "guard outside a mean": (lambda S: S.prove("z > 0 implies E[1/z] >= E[1/z]"), None),
}


@pytest.mark.parametrize("name", STEPS)
def test_a_result_must_be_defined(name):
    step, hypothesis = STEPS[name]
    with pytest.raises(sga.ProofError) as caught:
        step(setting())
    assert caught.value._undefined
    if hypothesis:
        S = setting()
        needed = S.assume(hypothesis).proof.hypotheses - {S.index >= 0}
        assert needed <= step(S).proof.hypotheses


@pytest.mark.parametrize(
    "claim",
    [
        "if(d > 0, 1/d, 1) > 0",
        "if(d <= 0, 1, sqrt(d)/d) > 0",
        "d != 0 implies d*(1/d) == 1",
        "d == 0 or d/d == 1",
        "d < 0 or sqrt(d) >= 0",
        "not (d > 0 and 1/d < 0)",
        "if(z > 0, 1/z, 1) > 0",
        "z == 0 or z/z == 1",
        "z > 0 implies 1/z > 0",
        "log(1 + exp(a)) > 0",
        "E[z] <= b implies E[z] <= b + 1",
        forall(REAL, lambda t: implies(t > 0, 1 / t > 0)),
    ],
)
def test_a_guard_protects_what_follows_it(claim):
    assert setting().prove(claim).status == "proved"


def test_a_lemma_brings_what_made_it_defined():
    lemma = sga.Setting("b > 0").chain("(a + c)/b").expand()
    assert sga.Setting().use(lemma, b=2).status == "proved"
    with pytest.raises(sga.ProofError, match="d > 0"):
        sga.Setting().use(lemma, b="d")


def test_a_result_in_using_may_show_a_term_defined():
    S = setting()
    sign = S.assume("b > 0", automatic=False)
    line = S.prove("a/b <= a/b + 1", sign).expand().at_most("a/b + 2", sign)
    assert sign.statement in line.hypotheses


def test_what_one_branch_shows_defined_is_not_so_in_another():
    S = setting()
    S.assuming("b > 0").chain("(a + c)/b").expand()
    S.case("k >= 1").chain("(a + c)/k").expand()
    for term in ("(a + c)/b", "(a + c)/k"):
        with pytest.raises(sga.ProofError, match="undefined"):
            S.chain(term).expand()


def test_a_hypothesis_does_not_vouch_for_its_own_denominator():
    S = setting("a <= 1/b", "1/b <= c")
    assert S.prove("a <= c").status == "proved"
    with pytest.raises(sga.ProofError, match="b != 0"):
        S.prove("a <= 1/b + 1")


def test_a_result_does_not_take_on_all_that_made_an_earlier_one_defined():
    S = setting("b > 0", "c > 1/b", "u(k) >= c")
    S.prove("u(k) > 1/b").expand()
    assert S.chain("(a + 1)/b").expand().hypotheses == [S["b > 0"]]
