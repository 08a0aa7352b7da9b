"""Lemmas 3.7 and 3.8, from Lemmas 3.3 and 3.4."""

from sgaproof import Result, Setting
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed.complex_domain.algorithm import (
    from_real,
    real_recursion,
    stochastic_gradient,
)
from sgaproof.lectures.sayed.decaying import decaying
from sgaproof.lectures.sayed.harmonic import first_rate, harmonic
from sgaproof.theories.sequences import comparison_test, squeeze


@section("""
    82  Lemma 3.7: convergence with decaying steps, complex case
    3.117      the complex stochastic gradient step, with a varying size
    3.169      its real form
    lemma-3.7  convergence almost surely, and in mean square
""")
def complex_decaying() -> Setting:
    S, real = stochastic_gradient(varying=True), decaying().results
    real_recursion(S)
    S.results["3.144"].named("3.169")

    # Steps that meet (3.91) or (3.92) still do when they are divided by h.
    T, U = S.branch(), S.branch()
    vanishing, squares = T.assume(real["3.91"].statement), U.assume(real["3.92"].statement)
    (infinite, to_zero), (also_infinite, finite_squares) = T.split(vanishing), U.split(squares)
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
    S.remember(S.prove("mu(i)/h == tau/h/(i + 1)", steps, "3.171"))

    def rates(T: Setting, label: str) -> Result:
        return from_real(T, real[label], tau=tau)

    constant = rates(S, "3.111").term
    product = S.chain(constant.args[0]).cancel(label="3.171-remark")
    for label, source in {"lemma-3.8": "lemma-3.4", "3.170-remark": "3.111-remark"}.items():
        S.rewrite(rates(S, source), product, label=label)
    first_rate(S.results["lemma-3.8"], "3.170")
    return S
