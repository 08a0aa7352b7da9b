"""What the two examples share: a risk J, the mean of a loss Q on streaming data."""

from collections.abc import Sequence

from sgaproof import Result, Setting
from sgaproof.kernel import cited_derivatives, rules
from sgaproof.kernel.cited_derivatives import curvature
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import COST, INT, OPERATOR, VECTOR
from sgaproof.kernel.syntax import (
    IDENTITY,
    TRIVIAL,
    ZERO,
    E,
    all_of,
    always,
    coarser,
    eq,
    finite,
    forall,
    grad,
    join,
    norm,
    outer,
    spectrum,
    trace,
    twice_differentiable,
)
from sgaproof.kernel.terms import Term, substitute
from sgaproof.lectures.sayed import algorithm
from sgaproof.proof.engine.scope import FILTRATION

NOTATION = algorithm.NOTATION | {
    "u": r"\boldsymbol{u}_{#1}",
    "d": r"\boldsymbol{d}(#1)",
    "v": r"\boldsymbol{v}(#1)",
    "h": r"\boldsymbol{h}_{#1}",
    "gamma": r"\boldsymbol{\gamma}(#1)",
    "r_du": "r_{du}",
    "R_hat": r"\widehat{R}_{u}",
    "r_hat": r"\widehat{r}_{du}",
    "m4_u": "m_{4,u}",
    "m4_v": "m_{4,v}",
    "m4_h": "m_{4,h}",
}
CONSTANTS = {2: ("beta**2", "sigma_s**2"), 4: ("beta_4**4", "sigma_s4**4")}


def streaming() -> Setting:
    """A step-size, iterates w with the error e, constant points x, y and random points X, Y."""
    S = Setting("mu > 0", index="i", lag=1, notation=NOTATION)
    w, w_o = S.process("w", start=2), S.vector("w_o")
    S.let("e", lambda k: w_o - w(k))
    for name in "xyXY":
        S.vector(name, random=name.isupper())
    return S


def filtration(S: Setting, label: str) -> Result:
    """The past knows the iterates so far, and no more. The proofs allow it to know more."""
    past, first = FILTRATION(S.i), FILTRATION(-1)
    steps = [(first, join(TRIVIAL, S.w(-1))), (past, join(S.past, S.w(S.i)))]
    return S.notion(all_of(coarser(*pair[::way]) for pair in steps for way in (1, -1)), label)


def covariance(S: Setting, name: str, z: Term) -> Result:
    """Assume that z has one positive definite second moment at all times, with these bounds."""
    R, low, high = (
        S.symbol(name, OPERATOR),
        *(S[f"lambda_{end}_{name[-1]}"] for end in ("min", "max")),
    )
    S._notation |= {low.name: rf"\lambda_{{\min}}({name})", high.name: rf"\lambda_{{\max}}({name})"}
    S.assume(finite(norm(z) ** 2))
    S.assume(0 < low)
    S.assume(spectrum(R, low, high), "eigenvalues")
    return S.assume(eq(E(outer(z, z)), R), name)


def nonnegative(S: Setting, moment: Result) -> Result:
    """The value of a moment of even order is not negative."""
    sign = S.prove(0 <= moment.lhs, S.prove(0 <= moment.lhs.args[0]))
    return sign.equals(moment.rhs, moment)


def power(S: Setting, z: Term, covariance: Result) -> Result:
    """The mean of norm(z)**2 is the trace of that of z z^T."""
    mean = S.expectation(trace(outer(z, z)), using=covariance, keep=[outer(z, z)])
    total = S.chain(S.E(norm(z) ** 2)).equals(mean.rhs, mean)
    S.remember(nonnegative(S, total))
    return total


def risk(S: Setting, Q: Term, label: str) -> Result:
    """Define the cost J as the mean of a loss, the same at all times."""
    J = S.symbol("J", COST)
    return S.stipulate(forall(VECTOR, lambda x: always(eq(J(x), E(Q(x))))), label)


def regularity(S: Setting, Q: Term, derivatives: Result, bounded: Result) -> list[Result]:
    """What `exchange` asks of a loss; `bounded` is of its curvature at X, along Y."""
    smooth, start = derivatives(ZERO[VECTOR]), Q(ZERO[VECTOR])
    gradient, value = smooth.statement.args[1].args
    slope = S.prove(eq(gradient, canonical(value)), smooth)
    plain = S.prove(finite(canonical(start)) & finite(gradient), slope)
    defined = S._record(rules.restate(finite(start) & finite(gradient), plain.proof), "restated")
    return [smooth, S.close(bounded, ["X", "Y"]), defined]


def exchange(S: Setting, Q: Term, M: Term, x: Term, G: Term, using: Sequence[Result]) -> Result:
    """The derivatives of J at x are the means, given G, of those of Q; M dominates its Hessian."""
    return S.apply(cited_derivatives.differentiation_of_means(S.J, Q, M, G, x), using)


def hessian_bounds(S: Setting, z: Term, exchanged: Result, between: Result, label: str) -> None:
    """(3.2) for J, from two quadratic forms in y, made of z z^T, around the loss's curvature."""
    size, along, eigenvalues = norm(S.y) ** 2, curvature(S.J, S.x, S.y), S.results["eigenvalues"]
    R, *ends = eigenvalues.statement.args
    forms = between.statement.args[0].args[0], between.statement.args[1].args[1]
    means = [S.expectation(f, TRIVIAL, S.results[R.name], keep=[outer(z, z)]) for f in forms]
    nu, delta = (
        S.chain(substitute(mean.rhs, {R: end * IDENTITY})).coefficients(size)[0]
        for mean, end in zip(means, ends, strict=True)
    )
    facts = [exchanged, between, *means, S.spectral(eigenvalues, S.y)]
    enclosed = S.prove((nu * size <= along) & (along <= delta * size), facts)
    S.remember(S.prove(twice_differentiable(S.J), exchanged))
    bounded = S.bound_hessian(S.J, S.close(enclosed, ["x", "y"]))
    whole = twice_differentiable(S.J) & (0 < nu) & bounded.statement
    source = S.prove(whole, bounded, "assumption-3.1-holds")
    T = S.branch()  # the names nu and delta go no further
    T.define("nu", nu, f"{label}-nu", source)
    T.define("delta", delta, f"{label}-delta", source)


def descend(S: Setting, Q: Term) -> Result:
    """(3.5), along the gradient of one loss."""
    return S.assume(eq(S.w(S.i), S["w(i - 1)"] - S.mu * grad(Q)(S["w(i - 1)"])), automatic=False)


def gradient_noise(S: Setting, Q: Term) -> Result:
    """(3.18)."""
    s, w = S.symbol("s", (INT, VECTOR), random=True), S["w(i - 1)"]
    return S.stipulate(eq(s(S.i), grad(Q)(w) - grad(S.J)(w)))


def moment(S: Setting, fresh: str, size: Term, value: str, label: str = "") -> Result:
    """Assume that a moment of fresh data is finite, and the same at all times."""
    S.assume(finite(size))
    mean = S.stipulate(eq(E(size), S[value]), label)
    S.remember(nonnegative(S, mean))
    return S.by_independence(S.results[fresh], mean)


def averaged(S: Setting, bound: Result, defined: Result, order: int, label: str = "") -> Result:
    """The mean of a conditional bound on the noise, where the error has a finite moment."""
    T = S.case(finite(norm(S["e(i - 1)"]) ** order))
    T.remember(defined)
    return T.average(bound, label=label)


def name_constants(bound: Result, error: Term, order: int, labels: Sequence[str]) -> list[Result]:
    """Read off a bound its slope in a moment of the error, and its level, and give them names."""
    S, [slope] = bound.setting, bound.coefficients(error)
    values = slope, S.chain(bound.rhs - slope * error).expand().rhs
    return [S.denote(*named) for named in zip(CONSTANTS[order], values, labels, strict=True)]


def constants(bound: Result, order: int, label: str, labels: Sequence[str] = ("", "")) -> None:
    """Read off an averaged bound the constants of (3.34) or (3.60)."""
    S = bound.setting
    error = E(norm(S["e(i - 1)"]) ** order)
    slope, level = named = name_constants(bound, error, order, labels)
    claims = [bound.lhs <= slope.lhs * error + level.lhs, slope.statement, level.statement]
    S.prove(all_of(claims), [bound, *named], label).value = bound.rhs
