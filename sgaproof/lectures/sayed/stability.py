"""Lemmas 3.1 and 3.2 as they are stated: under Assumptions 3.2 and 3.3, on the noise anywhere."""

from sgaproof import Setting
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.conditions import fourth_order, second_order
from sgaproof.lectures.sayed.fourth_moment import fourth_moment
from sgaproof.lectures.sayed.mean_square import mean_square


@section("""
    35  Lemma 3.1, under Assumptions 3.1 and 3.2
    lemma-3.1       mean-square stability
    slide49-second  the mean-square error is O(mu)
    fig3.1-rate     the bound falls by a factor 1 - O(mu), to a level O(mu)
""")
def lemma_3_1() -> Setting:
    S, lemma = second_order().branch(), mean_square()
    S.define("alpha", lemma.alpha)
    T = S.assuming(S.mu < lemma.results["3.36"].term)
    geometric = T.together(*(T.use(lemma.results[n]) for n in ("3.38-range", "3.37", "3.47")))
    U = S.assuming(S.mu < lemma.middle)
    small = U.use(lemma.results["3.39"], label="slide49-second")
    S.together(S.close(geometric), S.close(small), label="lemma-3.1")

    unrolled, floor = U.use(lemma.results["3.46"]), U.use(lemma.results["3.47-remark"])
    rates = U.prove("1 - 2*nu*mu <= alpha"), U.prove("alpha <= 1 - nu*mu")
    transient, _ = unrolled.rhs.args
    U.together(*rates, unrolled.at_most(transient + floor.rhs, floor), label="fig3.1-rate")
    return S


@section("""
    51  Lemma 3.2, under Assumptions 3.1 and 3.3
    3.52-remark  Lemma 3.1 holds under Assumption 3.3
    lemma-3.2    stability of the fourth moment
""")
def lemma_3_2() -> Setting:
    S, lemma = fourth_order().branch(), fourth_moment()
    S.define("alpha", lemma.alpha)
    S.define("mu_o", lemma.mu_o)
    S.use(lemma_3_1().results["lemma-3.1"], label="3.52-remark")
    T = S.assuming("mu < mu_o")
    second = T.use(lemma.results["3.66"])
    fourth = T.use(lemma.results["3.67"], b=T.tidy(second.rhs / S.mu, cancel=True))
    constant = T.tidy(fourth.rhs / S.mu**2, cancel=True)
    first, *others = (T.tidy(summand, cancel=True) for summand in constant.args)
    S.close(T.together(second, fourth.equals(S.mu**2 * sum(others, first))), label="lemma-3.2")
    return S
