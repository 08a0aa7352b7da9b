"""The tight mean-square rate and step range: stop one line earlier in (3.44)."""

from sgaproof import Setting, implies, minimum
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.mean_square import mean_square


@section("""
    120  Sharper: the mean-square rate and range
    sharper-a-rate, alpha_star  the tight rate                sharpens: 3.38
    sharper-a-step              the tight mean-square recursion
    sharper-a-gain              the tight rate is at most alpha
    sharper-a-range             the exact step range          sharpens: 3.36
    sharper-a                   the tight bound in the limit  sharpens: 3.47
""")
def tight_mean_square() -> Setting:
    S = mean_square().branch()
    mu, error, tight = S.mu, S["norm(e(i - 1))**2"], S.results["3.44-tight"]
    step = S.use(S.results["3.43"]).using(tight)
    rate, forcing = step.coefficients(error, 1)
    alpha = S.define("alpha_star", rate, "sharper-a-rate", source=step)
    recursion = S.average(step.equals(alpha * error + forcing), label="sharper-a-step")
    S.prove(alpha <= S.alpha, label="sharper-a-gain")

    # The rate is the larger of two, one for each end of the spectrum.
    ends = [S.tidy(rate - tight.rhs + branch) for branch in tight.rhs.args]
    ceiling = minimum(*(S.ceiling(end < 1).term for end in ends))
    exact = S.prove(implies(mu < ceiling, alpha < 1) & implies(alpha < 1, mu < ceiling))
    S.read_off(exact, ceiling, "sharper-a-range")
    T = S.assuming(mu < ceiling)
    T.limit(recursion, T.prove(alpha < 1, exact), "sharper-a")
    return S
