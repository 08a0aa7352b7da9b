"""The stochastic gradient recursion, and the recursion of its error: (3.1)-(3.5), (3.40)-(3.44)."""

from functools import cache

from sgaproof import Result, Setting
from sgaproof.kernel import axioms, cited
from sgaproof.kernel.signature import COST, INT, OPERATOR, REAL, VECTOR
from sgaproof.kernel.syntax import (
    IDENTITY,
    dot,
    eq,
    finite,
    forall,
    grad,
    hessian,
    maximum,
    mean_hessian,
    norm,
    spectrum,
    twice_differentiable,
)
from sgaproof.kernel.terms import Term
from sgaproof.proof.conjunctions import part

NOISE_POWER = "beta**2*norm(e(i - 1))**2 + sigma_s**2"  # (3.32)

NOTATION = {
    "e": r"\tilde{\boldsymbol{w}}_{#1}",
    "w": r"\boldsymbol{w}_{#1}",
    "s": r"\boldsymbol{s}_{#1}",
    "H": r"\boldsymbol{H}_{#1}",
    "w_o": "w^{o}",
    "a1": "a_{1}",
    "a2": "a_{2}",
    "a3": "a_{3}",
}


def cite(fact: Result, label: str) -> None:
    """Let statements refer to the hypotheses behind a fact by the label that states it."""
    S = fact.setting
    S._book.citations.update((h, label) for h in fact.hypotheses if h is not (S.index >= 0))


def cite_noise(S: Setting, mean: str, power: str) -> None:
    cite(S.prove(eq(S.E(S.s(S.i)), 0)), mean)
    cite(S.moment(S.s, 2), power)


def iterates(varying: bool = False) -> Setting:
    """Assumption 3.1, a step-size, and iterates w with the error e."""
    notation = NOTATION | ({"mu": r"\mu(#1)"} if varying else {})
    S = Setting("0 < nu <= delta", index="i", lag=1, notation=notation)
    S.symbol("mu", (INT, REAL) if varying else REAL)
    J, w_o = S.symbol("J", COST), S.vector("w_o")
    S.assume(step_of(S) > 0)
    S.assume(forall(VECTOR, lambda x: J(w_o) <= J(x), random=True), "3.1")
    cite(S.assume(twice_differentiable(J)), "assumption-3.1")
    S.assume(forall(VECTOR, lambda x: spectrum(hessian(J)(x), S.nu, S.delta), random=True), "3.2")

    w = S.process("w", start=2)
    error = S.let("e", lambda k: w_o - w(k))
    S.remember(S.prove(finite(norm(S.e(-1)) ** 2), error(-1)))
    return S


def stochastic_gradient(noise_power: str = NOISE_POWER, varying: bool = False) -> Setting:
    """The recursion, with noise that obeys (3.31)-(3.32)."""
    S = iterates(varying)
    w, s, i = S.w, S.noise("s", mean=0, moments={2: noise_power}), S.i
    cite_noise(S, "3.31", "3.32")
    S.update(w, w(i - 1) - step_of(S) * (grad(S.J)(w(i - 1)) + s(i)), "3.5")
    return S


def step_of(S: Setting) -> Term:
    return S["mu(i)" if isinstance(S.mu.sort, tuple) else "mu"]


def error_recursion(S: Setting) -> Term:
    """Derive (3.40)-(3.44), and return the matrix I - mu H that multiplies the error."""
    J, w_o, w, e, s, i, mu = S.J, S.w_o, S.w, S.e, S.s, S.i, step_of(S)
    error, gradient = S.definition(e), grad(J)(w(i - 1))
    moved = S.prove(
        eq(e(i), e(i - 1) + mu * gradient + mu * s(i)), [error(i), error(i - 1)], "3.40"
    )

    averaged = S.let("H", lambda k: mean_hessian(J, w_o, w(k)))(i - 1)
    H = S["H(i - 1)"]
    mean_value = S.apply(cited.mean_value(J, S.nu, S.delta, w_o, w(i - 1)))
    facts = [averaged, error(i - 1), mean_value, S.apply(cited.fermat(J, w_o))]
    linearised = S.prove(eq(gradient, -H(e(i - 1))), facts, "3.41")
    bounded = S.prove(spectrum(H, S.nu, S.delta), facts, "3.41-spectrum")

    A = IDENTITY - mu * H
    S.remember(S.prove(eq(e(i), A(e(i - 1)) + mu * s(i)), [moved, linearised], "3.42"), unfold=True)
    tight, relaxed = (S.use(line, using=bounded, H=H, mu=mu) for line in contraction())
    tight.named("3.44-tight").at_most(relaxed.rhs, relaxed, "3.44")
    return A


@cache
def contraction() -> tuple[Result, Result]:
    """The two lines of (3.44). The looser one bounds the two terms that have H separately."""
    S = Setting("0 < nu <= delta", "mu > 0")
    H, x, mu = S.symbol("H", OPERATOR, random=True), S.vector("x", random=True), S.mu
    bounded, size = S.assume(spectrum(H, S.nu, S.delta)), norm(x) ** 2
    facts = S.spectral(bounded, x)
    curved, flat, _, sector = (part(facts, n) for n in range(4))
    image = S.chain(norm((IDENTITY - mu * H)(x)) ** 2).expand()

    # The sector bound is linear in dot(x, H x), so it is largest at an end of the spectrum.
    linear = image.using(sector, on=norm(H(x)) ** 2)
    extreme = maximum((1 - mu * S.delta) ** 2, (1 - mu * S.nu) ** 2)
    ends = [
        S.case(side).use(linear).using(end, on=dot(x, H(x))).at_most(extreme * size)
        for side, end in [("mu*(nu + delta) <= 2", curved), ("mu*(nu + delta) > 2", flat)]
    ]
    each = S.close(S.cases(*ends), for_all=[x])
    tight = S.apply(axioms.norm_is_least(IDENTITY - mu * H, extreme), each)

    smooth = S.prove(norm(H(x)) ** 2 <= S.delta**2 * size, [flat, sector])
    [loose] = image.using(curved, on=dot(x, H(x))).using(smooth).coefficients(size)
    return tight, S.prove(extreme <= loose)
