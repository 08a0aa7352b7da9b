"""The first-order terms of the mean-square deviation and of the excess risk."""

from sgaproof import Result, Setting, Term, sqrt
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.steady_state.weighted import assume_covariance, weighted


def parts(limit: Result) -> tuple[Term, Term, Term]:
    """The terms c, slow and fast in `limsup abs(u - c) <= (slow*mu**(3/2) + fast*mu**2)/nu`."""
    [difference] = limit.lhs(limit.setting.index).args
    (_, negated), (_, orders) = difference.args, limit.rhs.args
    [c], ((slow, _), (fast, _)) = negated.args, (part.args for part in orders.args)
    return c, slow, fast


@section("""
    131  The steady state to first order
    noise-covariance      the covariance of the noise, with one constant  our own
    msd-constant          the constant in the remainder of the mean-square deviation  our own
    msd                   the mean-square deviation  our own
    excess-risk-constant  the constant in the remainder of the excess risk  our own
    excess-risk           the excess risk  our own
""")
def first_order() -> Setting:
    general = weighted().results
    S = general["noise-at-minimum"].setting.assuming("kappa_s >= 0")
    growth = "kappa_s*(norm(e(i - 1)) + norm(e(i - 1))**2)"
    covariance = assume_covariance(S, growth, "noise-covariance")
    S.add_notation({"c_msd": r"c_{\mathrm{MSD}}", "c_er": r"c_{\mathrm{ER}}"})
    for name in ("b_2", "b_4"):
        S.define(name, weighted()[name])

    # The term in mu**2 joins the other, since mu < 1/(2*delta).
    order, widest = S["mu**(3/2)"], sqrt(1 / (2 * S.delta))
    smaller = S.prove(S.mu**2 <= widest * order, S.prove(sqrt(S.mu) <= widest))
    power = S.prove("0 <= trace(R_s)")
    for label, name in {"msd": "c_msd", "excess-risk": "c_er"}.items():
        limit = general[f"{label}-orders"]
        limit = S.use(limit, using=covariance, kappa_1=S.kappa_s, kappa_2=S.kappa_s)
        term, slow, fast = parts(limit)
        constant = 1 / S.nu * (slow + fast * widest)
        limit = limit.at_most(constant * order, [smaller, S.prove(0 <= fast, power)])
        S.define(name, constant, f"{label}-constant", source=limit)
        S.read_off(limit, term, label)
    return S
