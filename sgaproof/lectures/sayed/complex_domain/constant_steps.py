"""Lemmas 3.5 and 3.6, from Lemmas 3.1 and 3.2."""

from collections.abc import Mapping
from functools import partial

from sgaproof import Setting, implies
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.complex_domain.algorithm import (
    NOISE,
    from_real,
    noise_bound,
    real_recursion,
    scaled_moment,
    stochastic_gradient,
    with_two,
)
from sgaproof.lectures.sayed.fourth_moment import fourth_moment
from sgaproof.lectures.sayed.mean_square import mean_square


def derive(S: Setting, noise: Mapping[str, str] = NOISE[2]) -> Setting:
    real, mu, h = mean_square().results, S.mu, S.h
    real_recursion(S)
    carried = partial(from_real, noise=noise)
    recursion = carried(S, real["3.37"])
    rate = carried(S, real["3.38"])
    alpha = S.define("alpha", rate.term, "3.142", source=rate)
    forcing = S.chain(recursion.rhs.args[1]).cancel()
    recursion = recursion.unfold(forcing, label="3.141")
    with_two(S, recursion).expand(label="3.154")
    S.chain(alpha).unfold(S.results["3.115"]).expand(label="3.155")

    ceiling = carried(S, real["3.36"], label="3.140").term
    widest = S.tidy(2 * ceiling, cancel=True)
    unscaled, scaled = mu < widest, mu / h < ceiling
    alike = S.prove(implies(unscaled, scaled) & implies(scaled, unscaled))
    S.read_off(alike, widest, "3.153-remark")
    T = S.assuming(mu / h < ceiling)
    carried(T, real["3.46"]).unfold(forcing, label="3.141-unrolled")
    floor = with_two(T, carried(T, real["3.47"])).cancel(label="3.156")

    U = S.assuming(mu < ceiling)
    small = with_two(U, carried(U, real["3.39"])).cancel(label="3.143")
    capped = with_two(U, carried(U, real["3.47-remark"]))
    U.prove(floor.rhs <= U.tidy(capped.rhs, cancel=True), capped, "3.156-remark")
    geometric = T.together(carried(T, real["3.38-range"]), recursion, floor)
    S.together(S.close(geometric), S.close(small), label="lemma-3.5")
    return S


@section("""
    76  Lemma 3.5: mean-square stability, complex case
    3.115           the data type h, for complex data
    3.114           bounds on the complex Hessian
    3.118           the complex gradient noise
    3.116           the complex stochastic gradient step
    3.144-remark    the real form has the same nu and delta
    3.144           the real form of the step
    3.145           the noise t of the real form
    3.146           the real form, with gradient and noise
    3.147           the same, multiplied by D
    3.148           the complex step, stacked on its conjugate
    3.149           the two noises compared
    3.150           t is twice the real and imaginary parts of s  printed: 2*s(i)
    3.151           the real and imaginary parts of the noise
    3.152           t has mean zero
    3.153           the power of t  printed: beta**2*norm(e(i - 1))**2 + 4*sigma_s**2
    3.142           the rate alpha  printed: 1 - 2*nu*(mu/h) + (delta**2 + beta**2)*(mu/h)**2
    3.141           the mean-square recursion
                      printed: alpha*E(norm(e(i - 1))**2) + mu**2*sigma_s**2
    3.154           the same, with h = 2  printed: alpha*E(norm(e(i - 1))**2) + mu**2*sigma_s**2
    3.155           alpha, with h = 2  printed: 1 - nu*mu + mu**2/4*(delta**2 + beta**2)
    3.140           the step range, as a ceiling on mu/h  printed: 2*nu/(delta**2 + beta**2)
    3.153-remark    the same range, as a ceiling on mu
    3.141-unrolled  the bound at every index  our own
    3.156           the bound in the limit  printed: mu*sigma_s**2/(nu - mu/4*(delta**2 + beta**2))
    3.156-remark    the limit on half the range
    3.143           the mean-square error is O(mu)
    lemma-3.5       mean-square stability, on the whole range and on half of it
""")
def complex_mean_square() -> Setting:
    return derive(stochastic_gradient())


@section("""
    80  Lemma 3.6: stability of the fourth moment, complex case
    3.167            the real form of the step again
    3.168            the fourth moment of t  printed: beta_4**4*norm(e(i - 1))**4 + 16*sigma_s4**4
    3.166-recursion  the fourth-moment recursion  our own
    3.166-range      the step range, as a ceiling on mu/h  our own
    3.165            the mean-square error is O(mu)
    3.166            the fourth moment is O(mu^2)
    lemma-3.6        both limits together
""")
def complex_fourth_moment() -> Setting:
    S, real = complex_mean_square().branch(), fourth_moment().results
    S.cite(S.moment(S.s, 4, noise_bound(S, 4, NOISE[4])), "3.160")
    S.assume("E[norm(v(-1))**4] < oo")
    S.results["3.144"].named("3.167")
    S.remember(scaled_moment(S, 4, "3.168"))

    with_two(S, from_real(S, real["3.76"])).expand(label="3.166-recursion")
    ceiling = from_real(S, real["3.87"])
    mu_o = S.define("mu_o", ceiling.term, "3.166-range", source=ceiling)

    T = S.assuming(S.mu / S.h < mu_o)
    second = with_two(T, from_real(T, real["3.66"])).cancel(label="3.165")
    b = T.above("b", T.tidy(second.rhs / S.mu, cancel=True))
    fourth = with_two(T, from_real(T, real["3.67"], b=S.h * b)).cancel(label="3.166")
    T.together(second, fourth, label="lemma-3.6")
    return S
