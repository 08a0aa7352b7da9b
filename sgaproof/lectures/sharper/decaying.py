"""Harmonic steps: the threshold is at nu tau = 1/2, and tau = 1/nu is best."""

from sgaproof import Result, Setting
from sgaproof.kernel.syntax import eq, implies
from sgaproof.kernel.terms import Term, substitute
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.harmonic import harmonic, per_step
from sgaproof.proof.conjunctions import part, together


def best_gain(S: Setting, bound: Result, c: Term) -> Result:
    """The constant is a multiple of c**2/(c - 1) for the damping c, so it is least at c = 2."""
    best = S.tidy(2 * S.tau / c, cancel=True)
    least = S.tidy(substitute(bound.rhs, {S.tau: best}), cancel=True)
    T = bound.setting
    there = T.prove(implies(eq(T.tau, best), eq(bound.rhs, least)))
    both = together(T, T.prove(least <= bound.rhs), there)
    return S._record(S.close(both).proof, "the least constant", "sharper-c-best", value=best)


@section(
    123,
    "Sharper: harmonic steps",
    {
        "sharper-c": "the constant of 1/i, for nu tau > 1/2",
        "sharper-c-critical": "the constant of log(i)/i, at nu tau = 1/2",
        "sharper-c-slow": "the rate for nu tau < 1/2",
        "sharper-c-best": "the best tau",
    },
)
def decaying() -> Setting:
    S = harmonic()
    three = S.results["3.111-remark"]
    for position, label in enumerate(["sharper-c", "sharper-c-critical", "sharper-c-slow"]):
        regime = part(three, position)
        S.assuming(regime.statement.args[0]).apply(regime, label=label)
    best_gain(S, S.results["sharper-c"], per_step(S, -S.alpha, 1))
    return S
