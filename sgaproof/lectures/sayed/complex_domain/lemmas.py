"""Lemmas 3.5 to 3.8, for real and for complex data, from Lemmas 3.1 to 3.4."""

from collections.abc import Mapping
from functools import partial

from sgaproof import Result, Setting, implies
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.complex_domain import algorithm
from sgaproof.lectures.sayed.complex_domain.algorithm import NOISE, from_real, with_two
from sgaproof.lectures.sayed.decaying import decaying
from sgaproof.lectures.sayed.fourth_moment import fourth_moment
from sgaproof.lectures.sayed.harmonic import first_rate, harmonic
from sgaproof.lectures.sayed.mean_square import mean_square
from sgaproof.theories.sequences import comparison_test, squeeze


def derive(S: Setting, noise: Mapping[str, str] = NOISE[2]) -> Setting:
    real, mu, h = mean_square().results, S.mu, S.h
    algorithm.real_recursion(S)
    algorithm.through_D(S)
    carried = partial(from_real, noise=noise)
    recursion = carried(S, real["3.37"])
    rate = carried(S, real["3.38"])
    alpha = S.define("alpha", rate.term, "3.142", source=rate)
    forcing = S.chain(recursion.rhs.args[1]).cancel()
    recursion = recursion.unfold(forcing, label="3.141")
    with_two(recursion).expand(label="3.154")
    C = S.assuming("h == 2")
    C.chain(alpha).unfold(C.hypothesis("h == 2")).expand(label="3.155")

    ceiling = carried(S, real["3.36"], label="3.140").term
    widest = S.tidy(2 * ceiling, cancel=True)
    unscaled, scaled = mu < widest, mu / h < ceiling
    alike = C.prove(implies(unscaled, scaled) & implies(scaled, unscaled))
    C.read_off(alike, widest, "3.153-remark")
    T = S.assuming(mu / h < ceiling)
    carried(T, real["3.46"]).unfold(forcing, label="3.141-unrolled")
    floor = carried(T, real["3.47"]).cancel(label="3.141-limit")
    complex_floor = with_two(floor).cancel(label="3.156")

    U = S.assuming(mu / h < S.tidy(ceiling / 2, cancel=True))
    small = carried(U, real["3.39"]).cancel(label="3.143")
    V = C.assuming(mu < ceiling)
    capped = with_two(carried(V, real["3.47-remark"]))
    V.prove(complex_floor.rhs <= V.tidy(capped.rhs, cancel=True), capped, "3.156-remark")
    geometric = T.together(carried(T, real["3.38-range"]), recursion, floor)
    S.together(S.close(geometric), S.close(small), label="lemma-3.5")
    return S


@section("""
    76  Lemma 3.5: mean-square stability, complex case
    3.115           the data type h is 1 for real data, and 2 for complex
    3.114           bounds on the complex Hessian
    3.118           the complex gradient noise
    3.116           the complex stochastic gradient step
    3.144-remark    the real form has the same nu and delta
    3.144-general   the real form of the step, for either data type  our own
    3.144           the real form of the step
    3.145           the noise t of the real form
    3.146           the real form, with gradient and noise
    3.147           the same, multiplied by D
    3.148           the complex step, stacked on its conjugate
    3.149           the two noises compared
    3.150-general   t is h times the coordinates of s  our own
    3.150           t is twice the real and imaginary parts of s  printed: 2*s(i)
    3.151           the real and imaginary parts of the noise
    3.152           t has mean zero
    3.153-general   the power of t, for either data type  our own
    3.153           the power of t  printed: beta**2*norm(e(i - 1))**2 + 4*sigma_s**2
    3.142           the rate alpha  printed: 1 - 2*nu*(mu/h) + (delta**2 + beta**2)*(mu/h)**2
    3.141           the mean-square recursion
                      printed: alpha*E(norm(e(i - 1))**2) + mu**2*sigma_s**2
    3.154           the same, with h = 2  printed: alpha*E(norm(e(i - 1))**2) + mu**2*sigma_s**2
    3.155           alpha, with h = 2  printed: 1 - nu*mu + mu**2/4*(delta**2 + beta**2)
    3.140           the step range, as a ceiling on mu/h  printed: 2*nu/(delta**2 + beta**2)
    3.153-remark    the same range, as a ceiling on mu
    3.141-unrolled  the bound at every index  our own
    3.141-limit     the bound in the limit, for either data type  our own
    3.156           the bound in the limit  printed: mu*sigma_s**2/(nu - mu/4*(delta**2 + beta**2))
    3.156-remark    the limit on half the range
    3.143           the mean-square error is O(mu)
    lemma-3.5       mean-square stability, on the whole range and on half of it
""")
def complex_mean_square() -> Setting:
    return derive(algorithm.stochastic_gradient())


@section("""
    80  Lemma 3.6: stability of the fourth moment, complex case
    3.167            the real form of the step again
    3.168-general    the fourth moment of t, for either data type  our own
    3.168            the fourth moment of t  printed: beta_4**4*norm(e(i - 1))**4 + 16*sigma_s4**4
    3.166-recursion  the fourth-moment recursion  our own
    3.166-range      the step range, as a ceiling on mu/h  our own
    3.165            the mean-square error is O(mu)
    3.166            the fourth moment is O(mu^2)
    lemma-3.6        both limits together
""")
def complex_fourth_moment() -> Setting:
    S, real = complex_mean_square().branch(), fourth_moment().results
    S.cite(S.moment(S.s, 4, algorithm.noise_bound(S, 4, NOISE[4])), "3.160")
    S.assume("E[norm(v(-1))**4] < oo")
    with_two(S.results["3.144-general"], "3.167")
    S.remember(moment := algorithm.scaled_moment(S, 4, "3.168-general"))
    with_two(moment).expand(label="3.168")

    for name, label in {"a1": "3.77", "a2": "3.78", "a3": "3.79"}.items():
        S.define(name, from_real(S, real[label]).term)
    from_real(S, real["3.76"], label="3.166-recursion")
    ceiling = from_real(S, real["3.87"])
    mu_o = S.define("mu_o", ceiling.term, "3.166-range", source=ceiling)

    T = S.assuming(S.mu / S.h < mu_o)
    second = from_real(T, real["3.66"]).cancel(label="3.165")
    b = T.above("b", T.tidy(second.rhs / S.mu, cancel=True))
    fourth = from_real(T, real["3.67"], b=S.h * b).cancel(label="3.166")
    T.together(second, fourth, label="lemma-3.6")
    return S


@section("""
    82  Lemma 3.7: convergence with decaying steps, complex case
    3.117      the complex stochastic gradient step, with a varying size
    3.169      its real form
    lemma-3.7  convergence almost surely, and in mean square
""")
def complex_decaying() -> Setting:
    S, real = algorithm.stochastic_gradient(varying=True), decaying().results
    algorithm.real_recursion(S)
    with_two(S.results["3.144-general"], "3.169")

    # Steps that meet (3.91) or (3.92) still do when they are divided by h.
    T, U = S.branch(), S.branch()
    infinite, to_zero = T.split(T.assume(real["3.91"].statement))
    also_infinite, finite_squares = U.split(U.assume(real["3.92"].statement))
    diverges = comparison_test(T, "mu(i)/h", "h", infinite)
    vanishes = squeeze(T, "mu(i)/h", "1/h**2", to_zero)
    converges = comparison_test(U, "(mu(i)/h)**2", "1/h**2", finite_squares)
    also_diverges = comparison_test(U, "mu(i)/h", "h", also_infinite)

    surely = from_real(U, real["3.95"], [also_diverges, converges])
    in_the_mean = from_real(T, real["3.94"], [diverges, vanishes])
    S.together(S.close(surely), S.close(in_the_mean), label="lemma-3.7")
    return S


@section("""
    84  Lemma 3.8: rates with harmonic steps, complex case
    3.171         the steps of the real form  printed: (tau/2)/(i + 1)
    3.171-remark  the product of tau and sigma_s does not change
    lemma-3.8     three rates of convergence
    3.170         the three rates, with the constant of 1/i
    3.170-remark  the rate 1/i holds for all nu tau/h > 1/2
""")
def complex_harmonic() -> Setting:
    S, real = complex_decaying().assuming("tau > 0"), harmonic().results
    steps, tau = S.assume("mu(i) == tau/(i + 1)", automatic=False), S["tau/h"]
    S.remember(divided := S.prove("mu(i)/h == tau/h/(i + 1)", steps))
    with_two(divided, "3.171")

    def rates(T: Setting, label: str) -> Result:
        return from_real(T, real[label], tau=tau)

    constant = rates(S, "3.111").term
    product = S.chain(constant.args[0]).cancel(label="3.171-remark")
    for label, source in {"lemma-3.8": "lemma-3.4", "3.170-remark": "3.111-remark"}.items():
        S.rewrite(rates(S, source), product, label=label)
    first_rate(S.results["lemma-3.8"], "3.170")
    return S
