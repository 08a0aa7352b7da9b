"""Lemmas 3.1 and 3.2 as they are stated: under Assumptions 3.2 and 3.3, on the noise anywhere."""

from sgaproof import Result, Setting
from sgaproof.kernel.syntax import add_up, all_of
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.conditions import fourth_order, second_order
from sgaproof.lectures.sayed.fourth_moment import fourth_moment
from sgaproof.lectures.sayed.mean_square import mean_square


def below(S: Setting, lemma: Setting, *labels: str) -> list[Result]:
    """Some results of a lemma, in a branch of S with the step range that the first is proved on."""
    step_range = [h for h in lemma.results[labels[0]].context if h.op == "lt" and h.args[0] is S.mu]
    T = S.assuming(*step_range)
    return [T.use(lemma.results[label]) for label in labels]


def together(S: Setting, results: list[Result], label: str = "") -> Result:
    """The results of one branch, with what it assumes as their condition."""
    T = results[0].setting
    return S.close(T.prove(all_of(result.statement for result in results), results), label=label)


@section(
    35,
    "Lemma 3.1, under Assumptions 3.1 and 3.2",
    {
        "lemma-3.1": "mean-square stability",
        "slide49-second": "the mean-square error is O(mu)",
        "fig3.1-rate": "the bound falls by a factor 1 - O(mu), to a level O(mu)",
    },
)
def lemma_3_1() -> Setting:
    S, lemma = second_order().branch(), mean_square()
    alpha, mu = S.define("alpha", lemma.alpha), S.mu
    geometric = together(S, below(S, lemma, "3.38-range", "3.37", "3.47"))
    settled, unrolled, floor = below(S, lemma, "3.39", "3.46", "3.47-remark")
    small = S.close(settled.named("slide49-second"))
    S.prove(geometric.statement & small.statement, [geometric, small], "lemma-3.1")

    T = settled.setting
    rate = T.prove((1 - 2 * S.nu * mu <= alpha) & (alpha <= 1 - S.nu * mu))
    transient, _ = unrolled.rhs.args
    decay = unrolled.at_most(transient + floor.rhs, floor)
    T.prove(rate.statement & decay.statement, [rate, decay], "fig3.1-rate")
    return S


@section(
    51,
    "Lemma 3.2, under Assumptions 3.1 and 3.3",
    {
        "3.52-remark": "Lemma 3.1 holds under Assumption 3.3",
        "lemma-3.2": "stability of the fourth moment",
    },
)
def lemma_3_2() -> Setting:
    S, lemma = fourth_order().branch(), fourth_moment()
    S.define("alpha", lemma.alpha)
    S.define("mu_o", lemma.mu_o)
    S.use(lemma_3_1().results["lemma-3.1"], label="3.52-remark")
    T = S.assuming(S.mu < S.mu_o)
    second = T.use(lemma.results["3.66"])
    fourth = T.use(lemma.results["3.67"], b=T.tidy(second.rhs / S.mu, cancel=True))
    parts = T.tidy(fourth.rhs / S.mu**2, cancel=True).args
    constant = add_up(T.tidy(part, cancel=True) for part in parts)
    together(S, [second, fourth.equals(S.mu**2 * constant)], "lemma-3.2")
    return S
