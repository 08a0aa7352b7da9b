"""Signs of sums, exp and powers, and equal values at equal arguments, need not be given."""

import pytest

import sgaproof as sga
from sgaproof import COST, INT, REAL, total
from sgaproof.proof.context import Context


def setting(*hypotheses):
    S = sga.Setting()
    S.symbol("u", (INT, REAL)), S.symbol("s", (INT, REAL), random=True), S.integer("N")
    S.symbol("h", (REAL, REAL)), S.symbol("f", COST), S.vector("v"), S.vector("w")
    S.symbol("y", random=True), S.symbol("z", random=True)
    return S.assuming(*hypotheses)


@pytest.mark.parametrize(
    ("hypotheses", "claim"),
    [
        (["N >= 0"], lambda S: total(lambda j: S.u(j) ** 2, 0, S.N) >= 0),
        (["N >= 3"], lambda S: total(lambda j: S["b"] ** 2 / j, 2, S.N) >= 0),
        (["u(k) <= 0"], lambda S: total(S.u, 0, S.k) <= 0),
        ([], lambda S: 1 / sga.sqrt(1 + total(lambda j: S.s(j) ** 2, 0, S.k + 1)) <= 1),
        ([], "exp(a) > 0"),
        ([], "1 - a <= exp(-a)"),
        (["a > 0"], "log(a) < a"),
        (["a > 0"], "a**b > 0"),
        (["a == b"], "h(a) == h(b)"),
        (["a <= b", "b <= a"], "h(h(a)) == h(h(b))"),
        (["a == b", "h(a) > 0"], "h(b) > 0"),
        (["a == 2*b"], "exp(a) == exp(2*b)"),
        (["v == w"], "f(v) == f(w) and grad(f)(v) == grad(f)(w)"),
        (["N == 3"], "u(N) == u(3)"),
        ([], "y == z implies h(y) == h(z)"),
    ],
)
def test_it_is_proved_unasked(hypotheses, claim):
    S = setting(*hypotheses)
    assert S.prove(claim(S) if callable(claim) else claim).status == "proved"


@pytest.mark.parametrize(
    ("hypotheses", "claim"),
    [
        (["N >= 1"], lambda S: total(S.u, 0, S.N) >= 0),
        (["N >= 0"], lambda S: total(lambda j: S.u(j) ** 2, 0, S.N) > 0),
        ([], lambda S: total(lambda j: S.u(j) ** 2, 0, S.N) >= 0),
        (["a <= b"], "h(a) <= h(b)"),
    ],
)
def test_what_does_not_follow_is_not_proved(hypotheses, claim):
    S = setting(*hypotheses)
    with pytest.raises(sga.ProofError):
        S.prove(claim(S) if callable(claim) else claim)


def test_the_steps_inside_a_general_lemma_are_held_to_an_instance_too():
    S = sga.Setting("0 < nu <= delta")
    J, x, y = S.cost("J", hessian=("nu", "delta")), S.vector("x"), S.vector("y")
    *inner, _ = S.smoothness(J, x, y).derivation
    assert inner and all(step.status == "proved" and step.instance for step in inner)


def test_a_step_of_a_bare_context_does_not_pass_by_itself():
    assert Context("a > 0").prove("a >= 0").status == "unknown"
