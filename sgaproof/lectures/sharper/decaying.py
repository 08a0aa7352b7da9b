"""Harmonic steps: the threshold is at nu tau = 1/2, and tau = 1/nu is best."""

from sgaproof import Result, Setting, Term, eq, implies, substitute
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.harmonic import harmonic, per_step


def best_gain(S: Setting, bound: Result, c: Term) -> Result:
    """The constant is a multiple of c**2/(c - 1) for the damping c, so it is least at c = 2."""
    best = S.tidy(2 * S.tau / c, cancel=True)
    least = S.tidy(substitute(bound.rhs, {S.tau: best}), cancel=True)
    T = bound.setting
    there = T.prove(implies(eq(T.tau, best), eq(bound.rhs, least)))
    both = T.together(T.prove(least <= bound.rhs), there)
    return S.read_off(S.close(both), best, "sharper-c-best")


@section("""
    123  Sharper: harmonic steps
    sharper-c           the constant of 1/i, for nu tau > 1/2
    sharper-c-critical  the constant of log(i)/i, at nu tau = 1/2
    sharper-c-slow      the rate for nu tau < 1/2
    sharper-c-best      the best tau
""")
def decaying() -> Setting:
    S = harmonic()
    labels = ["sharper-c", "sharper-c-critical", "sharper-c-slow"]
    for regime, label in zip(S.split(S.results["3.111-remark"]), labels, strict=True):
        condition, _ = regime.statement.args
        S.assuming(condition).apply(regime, label=label)
    best_gain(S, S.results["sharper-c"], per_step(S, -S.alpha, 1))
    return S
