"""What the two examples share: a risk J, the mean of a loss Q on streaming data."""

from collections.abc import Sequence

import sgaproof as sga
from sgaproof import E, Result, Setting, Term, dot, eq, finite, hessian, norm
from sgaproof.lectures.sayed import algorithm

NOTATION = algorithm.NOTATION | {
    "u": r"\boldsymbol{u}_{#1}",
    "d": r"\boldsymbol{d}(#1)",
    "v": r"\boldsymbol{v}(#1)",
    "h": r"\boldsymbol{h}_{#1}",
    "gamma": r"\boldsymbol{\gamma}(#1)",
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
    S.process("w", start=2)
    S.vector("w_o")
    S.let("e", "w_o - w(i)")
    for name in "xyXY":
        S.vector(name, random=name.isupper())
    return S


def filtration(S: Setting, label: str) -> Result:
    """The past knows the iterates so far, and no more. The proofs allow it to know more."""
    first = S["past(-1)"], sga.join(sga.TRIVIAL, S["w(-1)"])
    later = S["past(i)"], sga.join(S.past, S["w(i)"])
    equal = (both for G, H in (first, later) for both in (sga.coarser(G, H), sga.coarser(H, G)))
    return S.notion(sga.all_of(equal), label)


def eigenvalue_notation(z: str) -> dict[str, str]:
    return {f"lambda_{end}_{z}": rf"\lambda_{{\{end}}}(R_{z})" for end in ("min", "max")}


def covariance(S: Setting, z: str) -> Result:
    """Assume that the data z have one positive definite second moment R_z at all times."""
    S.symbol(f"R_{z}", sga.OPERATOR)
    S.add_notation(eigenvalue_notation(z))
    S.assume(f"E[norm({z}(i))**2] < oo")
    S.assume(f"0 < lambda_min_{z}")
    S.assume(f"lambda_min_{z}*I <= R_{z} <= lambda_max_{z}*I", "eigenvalues")
    return S.assume(f"E[outer({z}(i), {z}(i))] == R_{z}", f"R_{z}")


def nonnegative(S: Setting, size: Term, moment: Result) -> Result:
    """The value of the mean of a size is not negative."""
    return S.prove(0 <= moment.lhs, S.prove(0 <= size)).equals(moment.rhs, moment)


def power(S: Setting, z: Term, covariance: Result) -> Result:
    """The mean of norm(z)**2 is the trace of that of z z^T."""
    total = S.prove(eq(S.E(norm(z) ** 2), sga.trace(covariance.rhs)), covariance)
    S.remember(nonnegative(S, norm(z) ** 2, total))
    return total


def risk(S: Setting, Q: Term, label: str) -> Result:
    """Define the cost J as the mean of a loss, the same at all times."""
    J = S.symbol("J", sga.COST)
    return S.stipulate(sga.forall(sga.VECTOR, lambda x: sga.always(eq(J(x), E(Q(x))))), label)


def hessian_bounds(S: Setting, z: str, exchanged: Result, between: Result, label: str) -> None:
    """Derive (3.2) for J, from two quadratic forms in z z^T that enclose the loss's curvature."""
    R, sample = S[f"R_{z}"], S[f"outer({z}(i), {z}(i))"]
    size, along = norm(S.y) ** 2, dot(S.y, hessian(S.J)(S.x) @ S.y)
    lower, upper = S.split(between)
    facts, bounds = [exchanged, between, S.spectral(S.results["eigenvalues"], S.y)], []
    for form, end in (lower.lhs, "min"), (upper.rhs, "max"):
        mean = S.expectation(form, sga.TRIVIAL, S.results[R.name], keep=[sample])
        extreme = sga.substitute(mean.rhs, {R: S[f"lambda_{end}_{z}"] * sga.IDENTITY})
        bounds += S.chain(extreme).coefficients(size)
    nu, delta = bounds
    enclosed = S.prove((nu * size <= along) & (along <= delta * size), [*facts, S.results[R.name]])
    S.remember(smooth := S.prove("J is twice differentiable", exchanged))
    bounded = S.bound_hessian(S.J, S.close(enclosed, for_all=["x", "y"]))
    whole = smooth.statement & (0 < nu) & bounded.statement
    source = S.prove(whole, bounded, "assumption-3.1-holds")
    T = S.branch()  # the names nu and delta go no further
    T.define("nu", nu, f"{label}-nu", source)
    T.define("delta", delta, f"{label}-delta", source)


def descend(S: Setting) -> Result:
    """(3.5), along the gradient of one loss."""
    return S.assume("w(i) == w(i - 1) - mu*grad(Q_i)(w(i - 1))", automatic=False)


def gradient_noise(S: Setting) -> Result:
    """(3.18)."""
    S.symbol("s", (sga.INT, sga.VECTOR), random=True)
    return S.stipulate("s(i) == grad(Q_i)(w(i - 1)) - grad(J)(w(i - 1))")


def moment(S: Setting, fresh: str, size: Term, value: str, label: str = "") -> Result:
    """Assume that a moment of fresh data is finite, and the same at all times."""
    S.assume(finite(size))
    mean = S.stipulate(eq(E(size), S[value]), label)
    S.remember(nonnegative(S, size, mean))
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
    slope, level = name_constants(bound, error, order, labels)
    restated = bound.lhs <= slope.lhs * error + level.lhs
    named = S.prove(restated & slope.statement & level.statement, [bound, slope, level])
    S.read_off(named, bound.rhs, label)
