"""Assumptions 3.2 and 3.3 on the gradient noise, and their constants in terms of the error."""

from sgaproof import Result, Setting
from sgaproof.kernel import axioms
from sgaproof.kernel.signature import INT, VECTOR
from sgaproof.kernel.syntax import (
    TRIVIAL,
    E,
    eq,
    finite,
    grad,
    implies,
    known,
    norm,
)
from sgaproof.kernel.terms import Term, bind
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed import algorithm, noise_lemmas, risk
from sgaproof.proof.engine.logic import reverse, rewrite

NOTATION = {
    "noise": r"\boldsymbol{s}_{#1}",
    "beta_bar": r"\bar{\beta}",
    "sigma_s_bar": r"\bar{\sigma}_{s}",
}


def recursion() -> Setting:
    """Assumption 3.1 and (3.5). The noise is a function of the point; s is its value on the run."""
    S = algorithm.iterates()
    S._notation |= NOTATION
    J, w, i = S.J, S.w, S.i
    noise = S.symbol("noise", (INT, (VECTOR, VECTOR)), random=True)
    S.let("s", lambda k: noise(k)(w(k - 1)))
    update = eq(w(i), w(i - 1) - S.mu * (grad(J)(w(i - 1)) + S.s(i)))
    algorithm.cite(S.assume(update, automatic=False), "3.5")
    S.vector("x", random=True)
    S.vector("y", random=True)
    return S


def for_known_points(S: Setting, claim: Term) -> Term:
    """A claim about x, for every x that the past knows."""
    return bind("forall", S.x, implies(known(S.x, S.past), claim))


def assume_noise(S: Setting, order: int, labels: tuple[str, str, str]) -> tuple[Result, Result]:
    """The noise is centred, and its moment of one order grows no faster than that of the point."""
    s, size = S["noise(i)(x)"], norm(S["noise(i)(x)"]) ** order
    bound = S["beta_bar"] ** order * norm(S.x) ** order + S["sigma_s_bar"] ** order
    claims = eq(S.E(s), 0), finite(size, S.past) & (S.E(size) <= bound)
    mean, moment = (
        S.assume(for_known_points(S, claim), label, automatic=False)
        for claim, label in zip(claims, labels, strict=False)
    )
    S.bundle([mean, moment], labels[2])
    return mean, moment


def along_run(S: Setting, fact: Result, label: str = "") -> Result:
    """A fact on the noise at every known point, at the present iterate."""
    there, on_run = fact("w(i - 1)"), S.definition(S.s)(S.i)
    return S._record(rewrite(there.proof, [reverse(on_run.proof)]), "on the run", label)


def recentre(S: Setting, moment: Result, order: int, labels: tuple[str, str, str, str]) -> Result:
    """A bound in terms of the error, the two constants read off it, and the bound with them."""
    e, size = S["e(i - 1)"], norm(S["s(i)"]) ** order
    values = {"m": S.E(size), "w": S["w(i - 1)"], "e": e, "sigma_bar": S.sigma_s_bar}
    given = [moment, S.definition(S.e)("i - 1")]
    bound = S.use(noise_lemmas.recentred(order), values, given, labels[0])
    slope, level = risk.name_constants(bound, norm(e) ** order, order, labels[1:3])
    named = bound.equals(slope.lhs * norm(e) ** order + level.lhs, label=labels[3])
    S.remember(S.prove(finite(size, S.past), moment), named)
    return named


def unconditional(
    S: Setting, mean: Result, bound: Result, order: int, labels: tuple[str, str]
) -> None:
    """The mean and the moment of the noise, wherever the error has that moment."""
    s, size = S["s(i)"], norm(S["s(i)"]) ** order
    T = risk.averaged(S, bound, S.prove(finite(size, S.past)), order, labels[1]).setting
    sign = T.prove(0 <= bound.lhs, T.prove(0 <= size))
    bounded = T.apply(axioms.dominated(S[0], bound.lhs, bound.rhs, TRIVIAL), [sign, bound])
    T.remember(T.apply(axioms.tonelli(size, TRIVIAL, S.past), bounded))
    T.expectation(s, TRIVIAL, mean, first=S.past, label=labels[0])


@section(
    20,
    "Assumption 3.2: conditions on the gradient noise",
    {
        "3.26": "the noise is centred",
        "3.27": "the power of the noise grows no faster than that of the point",
        "assumption-3.2": "both conditions on the noise",
        "3.28-remark": "the square of a sum",
        "3.28": "the power, in terms of the error",
        "3.29": "the constant beta",
        "3.30": "the constant sigma_s",
        "3.31": "the mean on the run, given the past",
        "3.32": "the power on the run, given the past",
        "3.33": "the mean on the run",
        "3.34": "the power on the run",
    },
)
def second_order() -> Setting:
    S = recursion()
    mean, moment = assume_noise(S, 2, ("3.26", "3.27", "assumption-3.2"))
    S.use(noise_lemmas.power_of_sum(2), label="3.28-remark")
    bound = recentre(S, along_run(S, moment), 2, ("3.28", "3.29", "3.30", "3.32"))
    S.remember(centred := along_run(S, mean, "3.31"))
    unconditional(S, centred, bound, 2, ("3.33", "3.34"))
    S.compare({"3.29": "2*beta_bar**2", "3.30": "2*beta_bar**2*norm(w_o)**2 + sigma_s_bar**2"})
    return S


def no_converse(S: Setting) -> Result:
    """A rare, large noise has the power 1, and a fourth moment K that is as large as one likes."""
    T, t, K = S.branch(), S.symbol("t", random=True), S["K"]
    rare = T.assume(eq(t**4, K * t**2), automatic=False)  # t**2 is 0 or K
    T.assume(finite(t**2))
    T.assume(eq(E(t**2), 1))
    return S.close(rare.expect(TRIVIAL), [t, K])


def to_second_order(S: Setting, moment: Result) -> Result:
    """(3.51)-(3.52): Assumption 3.3 gives (3.27), with the same constants."""
    T = S.case(known(S.x, S.past))
    s, there = S["noise(i)(x)"], T.instance(moment, S.x)
    fourth = T.prove(there.statement.args[1], there)
    root = S["beta_bar**2*norm(x)**2 + sigma_s_bar**2"]
    square = fourth.at_most(root**2, label="3.51")
    U = S.assuming(finite(S.symbol("a", random=True) ** 2, S.past))
    U.use(noise_lemmas.jensen(), G=S.past, label="3.51-jensen")
    second = T.use(
        noise_lemmas.fourth_to_second(), {"s": s, "b": root, "G": S.past}, [there, square], "3.52"
    )
    defined = T.prove(finite(norm(s) ** 2, S.past) & second.statement, [there, second])
    return S.close(defined, [S.x])


@section(
    40,
    "Assumption 3.3: the fourth moment of the gradient noise",
    {
        "3.49": "the noise is centred",
        "3.50": "the fourth moment of the noise grows no faster than that of the point",
        "assumption-3.3": "both conditions on the noise",
        "3.51": "the bound (3.50) is at most a square",
        "3.51-jensen": "Jensen's inequality for the square",
        "3.52": "the power of the noise",
        "3.50-remark": "the fourth moment bounds the second; a rare noise t of power 1 has it at r",
        "3.53": "the fourth power of a sum",
        "3.54": "the fourth moment, in terms of the error",
        "3.57": "the constant beta_4",
        "3.58": "the constant sigma_s4",
        "3.55": "the mean on the run, given the past",
        "3.56": "the fourth moment on the run, given the past",
        "3.59": "the mean on the run",
        "3.60": "the fourth moment on the run",
    },
)
def fourth_order() -> Setting:
    S = recursion()
    S.assume(finite(norm(S.w(-1)) ** 4))
    mean, moment = assume_noise(S, 4, ("3.49", "3.50", "assumption-3.3"))
    both = [to_second_order(S, moment), no_converse(S)]
    S.prove(both[0].statement & both[1].statement, both, "3.50-remark")
    S.remember(both[0])
    recentre(S, along_run(S, both[0]), 2, ("", "", "", ""))
    S.use(noise_lemmas.power_of_sum(4), label="3.53")
    bound = recentre(S, along_run(S, moment), 4, ("3.54", "3.57", "3.58", "3.56"))
    S.remember(centred := along_run(S, mean, "3.55"))
    unconditional(S, centred, bound, 4, ("3.59", "3.60"))
    S.compare(
        {
            "3.53": "8*norm(x)**4 + 8*norm(y)**4",
            "3.57": "8*beta_bar**4",
            "3.58": "8*beta_bar**4*norm(w_o)**4 + sigma_s_bar**4",
        }
    )
    return S
