"""The notions that the lecture is written in: risk, gradient noise, O and o, the limit superior."""

from sgaproof import Setting
from sgaproof.kernel.signature import COST, INT, REAL, VECTOR
from sgaproof.kernel.syntax import (
    eq,
    forall,
    grad,
    iff,
    implies,
    known,
    limsup_le,
    tends_to,
)
from sgaproof.kernel.terms import Term, bind
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed import risk
from sgaproof.lectures.sayed.recursion_lemmas import with_sequences
from sgaproof.theories.sequences import by_epsilon, near


@section(
    12,
    "Risk, loss and gradient noise",
    {
        "3.3": "the risk is the mean of a loss",
        "3.12": "the estimate of the gradient",
        "3.17": "the gradient noise",
        "3.18": "the gradient noise, by the loss",
        "3.20": "the past",
        "3.25": "the gradient noise at any point that the past knows",
    },
)
def gradient_noise() -> Setting:
    S = risk.streaming()
    Q = S.symbol("Q", (INT, COST), random=True)(S.i)
    g, s = (S.symbol(name, (INT, (VECTOR, VECTOR)), random=True)(S.i) for name in "gs")
    S._notation |= {"Q": "Q_{#1}", "g": r"\widehat{\nabla J}_{#1}"}
    mean, J, w = risk.risk(S, Q, "3.3"), S.J, S["w(i - 1)"]
    sampled = S.stipulate(forall(VECTOR, lambda x: eq(g(x), grad(Q)(x)), random=True), "3.12")
    noise = S.stipulate(eq(s(w), g(w) - grad(J)(w)), "3.17")
    by_loss = noise.unfold(sampled(w))
    S.prove(by_loss.statement & mean.statement, [by_loss, mean], "3.18")
    risk.filtration(S, "3.20")

    def noise_at(x: Term) -> Term:
        return implies(known(x, S.past), eq(s(x), g(x) - grad(J)(x)))

    S.notion(forall(VECTOR, noise_at, random=True), "3.25")
    return S


@section(
    16,
    "Orders of size",
    {"recall2-big-O": "a is O(mu)", "recall2-little-o": "a is o(mu)"},
)
def orders() -> Setting:
    S = Setting()
    a, mu, c, mu_o = S.symbol("a", (REAL, REAL)), S["mu"], S["c"], S["mu_o"]
    near_zero = bind("forall", mu, implies(0 < mu, mu < mu_o, abs(a(mu)) <= c * mu))
    below = bind("exists", mu_o, (0 < mu_o) & near_zero)
    S.notion(bind("exists", c, below), "recall2-big-O")
    S.notion(bind("forall", c, implies(0 < c, below)), "recall2-little-o")
    return S


@section(
    29,
    "The limit superior",
    {"limsup-remark": "if a sequence converges, its least eventual ceiling is its limit"},
)
def limit_superior() -> Setting:
    S = with_sequences("u")
    u, b, c = S.u, S["b"], S["c"]
    converges = S.assume(tends_to(u, c))

    T = S.assuming(c <= b)
    forwards = by_epsilon(T, limsup_le(u, b), "eps", near(T.assuming("eps > 0"), converges, "eps"))

    U = S.branch()
    ceiling, third = U.assume(limsup_le(u, b)), (c - b) / 3
    V = U.assuming(b < c)
    both = [near(V, ceiling, third), near(V, converges, third)]
    absurd = V.obtain(V.eventually(c <= b, both), "m")
    backwards = U.prove(c <= b, U.close(absurd("m")))
    S.prove(
        iff(ceiling.statement, c <= b), [S.close(backwards), S.close(forwards)], "limsup-remark"
    )
    return S
