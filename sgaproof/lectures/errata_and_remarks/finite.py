"""Counterexamples that are evaluated exactly, at a point or over all the outcomes of a few draws.

The arguments of each function are its instance. With harmless ones it raises an error.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from sgaproof import INT, REAL, Instance, Setting, Term, one_of, substitute
from sgaproof.lectures.errata_and_remarks.evidence import (
    Counterexample,
    NotACounterexample,
    Number,
    derivative,
)

Law = Mapping[Number, Number]  # each value, with its probability

FAIR_SIGN: Law = {1: "1/2", -1: "1/2"}
RARELY_LARGE: Law = {4: "1/16", 0: "15/16"}


def example(**values: Law | Number | Term) -> Instance:
    """An example with one independent draw from each law, and scalars computed from the draws.

    Each scalar may use the names before it.
    """
    S, draws = Setting(), dict[str, Any]()
    for name, value in values.items():
        if isinstance(value, Mapping):
            if sum(map(Fraction, value.values())) != 1:
                raise NotACounterexample(f"the probabilities of {name} do not add up to 1")
            draw = S.symbol(f"draw{len(draws)}", (INT, REAL), random=True)
            draws[draw.name] = one_of(*value, weights=list(value.values()))
            S.name(name, draw(0))
        else:
            S.name(name, S[value])
    return S.example(**draws)


def _listed(**values: Number) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def _described(law: Law) -> str:
    return " or ".join(f"{value} with probability {p}" for value, p in law.items())


def gradient_sign(w: Number = 1) -> Counterexample:
    S = Setting()
    slope = derivative(S["w**2/2"], S.w)
    gradient = substitute(slope, {S.w: S[w]})
    at = example(w=w, w_o=0, e="w_o - w", H=derivative(slope, S.w), g=gradient)
    found = Counterexample(
        f"J = w**2/2 at w = {w}, with the gradient g, the Hessian H and the error e; w_o = 0."
    )
    return found.meets(at, "H > 0").breaks(at, "g == H*e")


def free_tau(tau: Number = -1) -> Counterexample:
    values = {"xi": 1, "tau": tau, "i": 0}
    at = example(**values)
    return Counterexample(f"{_listed(**values)}.").meets(at, "xi > 0").breaks(at, "0 < tau/(i + 1)")


def lost_division(mu: Number = "3/2") -> Counterexample:
    values = {"nu": 1, "delta": 1, "beta": 1, "sigma_s": 1, "h": 2, "mu": mu}
    at = example(**values)
    return (
        Counterexample(f"{_listed(**values)}.")
        .meets(at, "0 < nu <= delta", "0 < mu/h < 2*nu/(delta**2 + beta**2)")
        .meets(at, "mu < 2*nu*(delta**2 + beta**2)")
        .breaks(at, "mu*sigma_s**2/(nu - mu/4*(delta**2 + beta**2)) <= 2*mu*sigma_s**2/nu")
    )


def missing_scale(gain: Number = 1) -> Counterexample:
    values = {"e": 1, "beta_4": 1, "sigma_s4": 0, "h": 2, "c": gain}
    space = example(xi=FAIR_SIGN, **values, s="c*xi*e", t="2*s")
    return (
        Counterexample(f"The noise is s = +-c*e, and t = 2*s; {_listed(**values)}.")
        .meets(space, "E[s] == 0", "E[s**4] <= beta_4**4*e**4 + sigma_s4**4")
        .breaks(space, "E[s**4] <= (beta_4/h)**4*e**4 + sigma_s4**4")
        .breaks(space, "E[t**4] <= beta_4**4*e**4 + 16*sigma_s4**4")
    )


def negative_rate(a1: Number = "3/2", even: Number = 0, odd: Number = 1) -> Counterexample:
    values = {"a1": a1, "a3": 1, "x": even, "y": odd}
    at = example(**values)
    return (
        Counterexample(f"A sequence alternates between x and y; {_listed(**values)}.")
        .meets(at, "abs(1 - a1) < 1", "0 <= min(x, y)")
        .meets(at, "y <= (1 - a1)*x + a3", "x <= (1 - a1)*y + a3")
        .breaks(at, "max(x, y) <= a3/a1")
    )


def white_but_dependent(amplitude: Law = RARELY_LARGE) -> Counterexample:
    space = example(
        **dict.fromkeys(["u_0", "u_1", "xi_0", "xi_1"], FAIR_SIGN),
        A=amplitude,
        mu="1/4",
        v_0="A*xi_0",
        v_1="A*xi_1",
        R="E[u_1**2]",
        c="E[(R - u_1**2)**2]",
        c_4="E[(R - u_1**2)**4]",
        e="-2*mu*u_0*v_0",
        s="2*(R - u_1**2)*e - 2*u_1*v_1",
        e_c="-mu*u_0*v_0",
        s_c="(R - u_1**2)*e_c - u_1*v_1",
    )
    return (
        Counterexample(
            "LMS on the line, from w_o, with mu = 1/4 and u = +-1. The noise is v = +-A, where A is"
            f" drawn once: {_described(amplitude)}. After one step the error is e and the gradient"
            " noise s; for the complex filter they are e_c and s_c."
        )
        .meets(space, "E[u_1] == 0", "R > 0", "E[v_0] == E[v_1] == 0")
        .meets(space, "E[v_0*v_1] == 0", "E[v_0**2] == E[v_1**2]")
        .breaks(space, "E[s**2 | sigma(e)] <= 4*c*e**2 + 4*E[v_1**2]*R")
        .breaks(space, "E[s**4 | sigma(e)] <= 128*c_4*e**4 + 128*E[u_1**4]*E[v_1**4]")
        .breaks(space, "E[s_c**2 | sigma(e_c)] <= c*e_c**2 + E[v_1**2]*R")
    )


def one_sample_for_ever(repeated: bool = True) -> Counterexample:
    space = example(
        **dict.fromkeys(["gamma_0", "gamma_1", "gamma"], FAIR_SIGN),
        **dict.fromkeys(["h_0", "h_1", "h"], RARELY_LARGE),
        mu="1/16",
        z_0="gamma_0*h_0",
        z_1="z_0" if repeated else "gamma_1*h_1",
        z="gamma*h",  # the risk is the mean over this further, independent sample
        w="mu*z_0/2",
        s="E[z/(1 + exp(z*w)) | sigma(w)] - z_1/(1 + exp(z_1*w))",
        s_0="E[z/2] - z_1/2",
    )
    return (
        Counterexample(
            f"Logistic regression on the line, from 0, with mu = 1/16. One fair label and one"
            f" feature h ({_described(RARELY_LARGE)}) are repeated for ever, so the data are"
            " stationary; z is their product. After one step the gradient noise is s at the iterate"
            " w and s_0 at the origin. Decimals come from rigorous enclosures."
        )
        .meets(space, "E[h**2] > 0", "E[z_0] == E[z_1]", "E[z_0**2] == E[z_1**2]")
        .breaks(
            space,
            "E[s_0 | sigma(w)] == 0",
            "E[s | sigma(w)] == 0",
            "E[s**2 | sigma(w)] <= E[h**2]",
        )
    )


def wirtinger_constant(delta: Number = 1) -> Counterexample:
    S = Setting()
    J, x, y, a, b = S["x**2 + y**2"], S.x, S.y, S["a"], S["b"]
    halves = [derivative(J / 2, axis) for axis in (x, y)]
    real, imaginary = (half - substitute(half, {x: a, y: b}) for half in halves)
    lipschitz = S.prove(
        real**2 + imaginary**2 <= S.tidy(S[delta] ** 2) * ((x - a) ** 2 + (y - b) ** 2)
    )
    diagonal = (derivative(halves[0], x) + derivative(halves[1], y)) / 2
    at = example(delta=delta, h=2, H=diagonal)
    found = Counterexample(
        f"J = |w|**2 with w = x + j*y. Its Wirtinger gradient is Lipschitz with delta = {delta};"
        " the diagonal entry of its complex Hessian is H = (J_xx + J_yy)/4."
    )
    return found.proved(lipschitz).breaks(at, "H <= delta/h")


def biased_error(slope: Number = "1/2") -> Counterexample:
    at = example(a=slope, theta=1, theta_star=0, w="a*theta - theta_star")
    found = Counterexample(
        f"F(theta) = a*theta with a = {slope}, at theta = 1. Nothing is sampled."
    )
    return found.meets(at, "a*theta_star == theta_star").breaks(at, "E[w] == 0")


def max_norm_contraction(gamma: Number = "9/10") -> Counterexample:
    S = Setting()
    shrinks = S.prove(f"abs({gamma}*x - {gamma}*a) <= {gamma}*max(abs(x - a), abs(y - b))")
    at = example(gamma=gamma, x=2, y=1)
    found = Counterexample(
        f"F(x, y) = (gamma*x, gamma*x) with gamma = {gamma}: a Bellman operator on two states,"
        " which contracts the maximum norm towards 0. At (2, 1) its direction points uphill."
    )
    found.proved(shrinks).meets(at, "0 <= gamma < 1")
    return found.breaks(at, "x*(gamma*x - x) + y*(gamma*x - y) <= 0")
