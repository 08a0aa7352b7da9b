"""The notions that the lecture is written in: risk, gradient noise, O and o, the limit superior."""

from sgaproof import COST, INT, REAL, VECTOR, Setting
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed import risk
from sgaproof.theories.sequences import by_epsilon, near


@section("""
    12  Risk, loss and gradient noise
    3.3   the risk is the mean of a loss
    3.12  the estimate of the gradient
    3.17  the gradient noise
    3.18  the gradient noise, by the loss
    3.20  the past
    3.25  the gradient noise at any point that the past knows
""")
def gradient_noise() -> Setting:
    S = risk.streaming()
    S.add_notation({"Q": "Q_{#1}", "g": r"\widehat{\nabla J}_{#1}"})
    S.symbol("Q", (INT, COST), random=True)
    for name in "gs":
        S.symbol(name, (INT, (VECTOR, VECTOR)), random=True)
    mean = risk.risk(S, S["Q(i)"], "3.3")
    sampled = S.stipulate(S.for_all("x", "g(i, x) == grad(Q(i))(x)"), "3.12")
    noise = S.stipulate("s(i, w(i - 1)) == g(i, w(i - 1)) - grad(J)(w(i - 1))", "3.17")
    S.together(noise.unfold(sampled("w(i - 1)")), mean, label="3.18")
    risk.filtration(S, "3.20")
    anywhere = "x is known given past implies s(i, x) == g(i, x) - grad(J)(x)"
    S.notion(S.for_all("x", anywhere), "3.25")
    return S


@section("""
    16  Orders of size
    recall2-big-O     a is O(mu)
    recall2-little-o  a is o(mu)
""")
def orders() -> Setting:
    S = Setting()
    S.symbol("a", (REAL, REAL))
    near_zero = "for some r: 0 < r and for all mu: 0 < mu < r implies abs(a(mu)) <= c*mu"
    S.notion(f"for some c: {near_zero}", "recall2-big-O")
    S.notion(f"for all c: 0 < c implies {near_zero}", "recall2-little-o")
    return S


@section("""
    29  The limit superior
    limsup-remark  if a sequence converges, its least eventual ceiling is its limit
""")
def limit_superior() -> Setting:
    S = Setting(index="n")
    converges, bounded = S.assume("u_n -> c as n -> oo"), S["limsup_n u(n) <= b"]

    T = S.assuming("c <= b")
    forwards = by_epsilon(T, bounded, "eps", near(T.assuming("eps > 0"), converges, "eps"))

    # If b < c, then late terms would be within a third of the gap of both.
    U = S.branch()
    ceiling = U.assume(bounded)
    V = U.assuming("b < c")
    both = [near(V, ceiling, "(c - b)/3"), near(V, converges, "(c - b)/3")]
    absurd = V.obtain(V.eventually("c <= b", both), "m")
    backwards = U.prove("c <= b", U.close(absurd("m")))
    S.together(S.close(backwards), S.close(forwards), label="limsup-remark")
    return S
