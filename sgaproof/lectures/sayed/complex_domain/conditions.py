"""Assumptions 3.4 and 3.5: they are Assumptions 3.2 and 3.3, with each slope divided by h."""

from collections.abc import Mapping

from sgaproof import INT, VECTOR, Result, Setting, finite, norm, substitute
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed import conditions
from sgaproof.lectures.sayed.complex_domain.algorithm import either_data, iterates

RENAMED = {"w": "v", "w_o": "v_o", "beta_bar": "beta_bar/h", "beta": "beta/h", "beta_4": "beta_4/h"}


def derive(real: Setting, order: int, bundle: str, labels: Mapping[str, str]) -> Setting:
    """`labels` pairs each complex label with its real one: two each of assumptions, constants,
    moments given the past, and moments.
    """
    S = either_data()
    S.add_notation(conditions.NOTATION)
    iterates(S)
    S.symbol("noise", (INT, (VECTOR, VECTOR)), random=True)
    S.let("s", "noise(i, v(i - 1))")
    values = {real[old]: S[new] for old, new in RENAMED.items() if hasattr(real, old)}
    pairs: list[tuple[str, Result]] = [(new, real.results[old]) for new, old in labels.items()]

    assumed = [S.assume(substitute(r.statement, values), new, False) for new, r in pairs[:2]]
    S.bundle(assumed, bundle)
    for new, constant in pairs[2:4]:
        power, value = (substitute(side, values) for side in constant.statement.args)
        scaled = value if power is constant.lhs else S.tidy(value * constant.lhs / power, True)
        S.denote(constant.lhs, scaled, new)
    if order == 4:  # Lemma 3.6 needs the power of the noise too
        S.use(real.split(real.results["3.50-remark"])[0], values, label="3.158-remark")
    for new, result in pairs[4:6]:
        S.use(result, values, label=new)
    T = S.case(finite(norm(S["e(i - 1)"]) ** order))
    for new, result in pairs[6:]:
        T.use(result, values, label=new)
    return S


@section("""
    74  Assumption 3.4: conditions on the complex gradient noise
    3.131           the noise is centred
    3.132           its power grows no faster than that of the point
    assumption-3.4  both conditions
    3.135           the constant beta     printed: 2*beta_bar**2
    3.136           the constant sigma_s  printed: 2*(beta_bar/h)**2*norm(v_o)**2 + sigma_s_bar**2
    3.133           the mean on the run, given the past
    3.134           the power on the run, given the past
                      printed: (beta/h)**2*norm(e(i - 1))**2 + sigma_s**2
    3.137           the mean on the run
    3.138           the power on the run  printed: (beta/h)**2*E(norm(e(i - 1))**2) + sigma_s**2
""")
def complex_second_order() -> Setting:
    labels = {"3.131": "3.26", "3.132": "3.27", "3.135": "3.29", "3.136": "3.30"}
    labels |= {"3.133": "3.31", "3.134": "3.32", "3.137": "3.33", "3.138": "3.34"}
    return derive(conditions.second_order(), 2, "assumption-3.4", labels)


@section("""
    78  Assumption 3.5: the fourth moment of the complex gradient noise
    3.157           the noise is centred
    3.158           its fourth moment grows no faster than that of the point
    assumption-3.5  both conditions
    3.158-remark    they give Assumption 3.4, with the same constants  our own
    3.161           the constant beta_4  printed: 8*beta_bar**4
    3.162           the constant sigma_s4  printed: 8*(beta_bar/h)**4*norm(v_o)**4 + sigma_s_bar**4
    3.159           the mean on the run, given the past
    3.160           the fourth moment on the run, given the past
    3.163           the mean on the run
    3.164           the fourth moment on the run
                      printed: (beta_4/h)**4*E(norm(e(i - 1))**4) + sigma_s4**4
""")
def complex_fourth_order() -> Setting:
    labels = {"3.157": "3.49", "3.158": "3.50", "3.161": "3.57", "3.162": "3.58"}
    labels |= {"3.159": "3.55", "3.160": "3.56", "3.163": "3.59", "3.164": "3.60"}
    return derive(conditions.fourth_order(), 4, "assumption-3.5", labels)
