"""Example 3.5: the complex LMS filter, and its gradient noise.

The column u_i* has the coordinates u(i), and the measurement noise is n_R + j n_I. Each u(i) is
independent of the past, and each noise sample of the past and u(i) together: noise that is only
uncorrelated would not give (3.128). On coordinates, the matrices u_i* u_i and R_u are the real
operators U and R, and the vector r_du is r.
"""

from typing import NamedTuple

import sgaproof as sga
from sgaproof import E, Result, Setting, Term, add_up, dot, eq, finite, grad, norm, outer, transpose
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed import risk
from sgaproof.lectures.sayed.complex_domain.algorithm import complex_data, iterates
from sgaproof.lectures.sayed.noise_lemmas import linear_noise
from sgaproof.theories import complex as cx
from sgaproof.theories.complex import block, block_eq, blockwise, complex_vector, j, name_block

NOTATION = {
    **{
        f"{name}_{part}": rf"\boldsymbol{{{letter}}}_{{{part}}}(#1)"
        for name, letter in ("dd", "nv")
        for part in "RI"
    },
    "u": r"\boldsymbol{a}_{#1}",
    "ju": r"\boldsymbol{b}_{i}",
    "U": r"\boldsymbol{U}_{i}",
    "R_hat": r"\widehat{R}_{u}",
    "r_hat": r"\widehat{r}_{du}",
    "trace_R_u": r"\operatorname{Tr}(R_{u})",
}


class Sample(NamedTuple):
    """A complex number, its parts, and the coordinates of u_i* times it."""

    value: Term
    re: Term
    im: Term
    weighted: Term


def data(S: Setting) -> tuple[Sample, Term, Sample]:
    """The present measurement d, the column u*, and the measurement noise."""
    u, parts = S["u(i)"], ((S[f"{name}_R(i)"], S[f"{name}_I(i)"]) for name in "dn")
    d, n = (Sample(block(a) + j @ block(b), a, b, a * u + b * cx.times_j(u)) for a, b in parts)
    return d, complex_vector(u), n


def residual(S: Setting, w: Term) -> Term:
    d, column, _ = data(S)
    return add_up([d.value, -(cx.adjoint(column) @ w)])


def model() -> Setting:
    """(3.119), the moments of the data, and the normal equations."""
    S = complex_data("mu > 0")
    S.add_notation(NOTATION)
    iterates(S)
    a = S.symbol("u", (sga.INT, sga.VECTOR), random=True)(S.i)
    for name in ("d_R", "d_I", "n_R", "n_I"):
        S.symbol(name, (sga.INT, sga.REAL), random=True)
    (d, column, n), b, v_o = data(S), S.define("ju", cx.times_j(a)), S.v_o
    U, seen = S.define("U", outer(a, a) + outer(b, b)), S.name("seen", sga.join(S.past, a))
    name_block(S, "d(i)", d.value, r"\boldsymbol{d}(i)")
    name_block(S, "n(i)", n.value, r"\boldsymbol{v}(i)")
    name_block(S, "u_i^H", column, r"\boldsymbol{u}_{i}^{*}")
    row = name_block(S, "u_i", cx.adjoint(column), r"\boldsymbol{u}_{i}")
    w_o = name_block(S, "w_o", complex_vector(v_o))

    for size in (norm(a), n.re, n.im):
        S.assume(finite(size**2))
    S.fresh(a, label="u-fresh")
    fresh = S.fresh(n.re, n.im, of=seen, label="n-fresh")
    means = [S.by_independence(fresh, S.assume(eq(E(part), 0))) for part in (n.re, n.im)]
    S.expectation(n.weighted, seen, means, keep=[b]).expand(label="centred")

    linear = S.assume(block_eq(d.value, row @ w_o + n.value), "3.119")
    equations = eq(d.re, dot(a, v_o) + n.re) & eq(d.im, dot(b, v_o) + n.im)
    parts = blockwise(S, equations, [linear, cx.hermitian_product(S, a, v_o)], "parts")
    S.remember(S.prove(finite(d.re**2) & finite(d.im**2), parts))

    R, r = S.symbol("R", sga.OPERATOR), S.vector("r")
    moments = [S.stipulate(eq(E(U), R), "R"), S.stipulate(eq(E(d.weighted), r), "r")]
    moments.append(S.expectation(n.weighted, sga.TRIVIAL, means, first=seen, keep=[b]))
    weighted = blockwise(S, block_eq(d.weighted, add_up([U(v_o), n.weighted])), parts)
    mean = cx.block_mean(S, weighted, [d.weighted, U, n.weighted], moments)
    blockwise(S, eq(r, R(v_o)), mean, "normal-equations")
    return S


def moments(S: Setting) -> None:
    """(3.123), and what these two products and their means R_u and r_du are in coordinates."""
    (d, column, _), a, results = data(S), S["u(i)"], S.results
    x, X = S.vector("x"), S.vector("X", random=True)
    R_hat, r_hat = S.name("R_hat", column @ cx.adjoint(column)), S.name("r_hat", column @ d.value)
    cx.define_blocks(S, {"R_hat": R_hat, "r_hat": r_hat}, "3.123")
    name_block(S, "R_u", E(R_hat), "R_{u}")
    name_block(S, "r_du", E(r_hat), "r_{du}")

    along = [cx.scalar_product(S, dot(a, X), dot(S.ju, X), a), cx.hermitian_product(S, a, X)]
    acts = blockwise(S, block_eq(R_hat @ complex_vector(X), complex_vector(S.U(X))), along, "R_hat")
    S.close(cx.block_mean(S, acts.where(X=x), [R_hat, S.U], results["R"]), [x], "R_u")
    along = [cx.scalar_product(S, d.re, d.im, a)]
    weighted = blockwise(S, block_eq(r_hat, complex_vector(d.weighted)), along, "r_hat")
    cx.block_mean(S, weighted, [r_hat, d.weighted], results["r"], "r_du")


def cost(S: Setting) -> None:
    """(3.120): the cost J, written on coordinates, is the mean square of the residual."""
    (d, _, _), a, x, results = data(S), S["u(i)"], S.x, S.results
    w, power = name_block(S, "w", complex_vector(x)), d.re**2 + d.im**2
    squared = cx.adjoint(residual(S, w)) @ residual(S, w)
    variance = S.stipulate(eq(E(power), S["sigma_d**2"]))
    Q = S.function("Q_i", lambda x: (d.re - dot(a, x)) ** 2 + (d.im - dot(S.ju, x)) ** 2)
    J = S.function("J", lambda x: variance.rhs + dot(-2 * S.r, x) + dot(x, S.R(x)))

    row = cx.adjoint(w)
    form = block(power) - cx.adjoint(S.r_hat) @ w - row @ S.r_hat + row @ S.R_hat @ w
    expanded = blockwise(S, block_eq(squared, form))
    complex_mean = cx.block_mean(S, expanded, [squared, power, S.r_hat, S.R_hat], variance)

    loss = blockwise(S, block_eq(squared, Q(x)), cx.hermitian_product(S, a, x))
    form = add_up([power, -2 * dot(d.weighted, x), dot(x, S.U(x))])
    expanded, means = blockwise(S, block_eq(squared, form), loss), [results["r"], results["R"]]
    real_mean = cx.block_mean(S, expanded, [squared, power, d.weighted, S.U], [variance, *means])
    S.together(complex_mean, blockwise(S, block_eq(E(squared), J(x)), real_mean), label="3.120")


def steps(S: Setting) -> None:
    """(3.121)-(3.125)."""
    (d, column, _), v, mu, results = data(S), S["v(i - 1)"], S.mu, S.results
    w, J, Q = complex_vector(v), S.J, S.Q_i
    exact, estimate = (cx.wirtinger(grad(f)(v)) for f in (J, Q))
    name_block(S, "grad_w*(J)(w(i - 1))", exact, r"\nabla_{w^{*}} J(\boldsymbol{w}_{i-1})")
    name_block(S, "grad_w*(Q_i)(w(i - 1))", estimate, r"\nabla_{w^{*}} Q_{i}(\boldsymbol{w}_{i-1})")

    symmetric = cx.block_mean(S, blockwise(S, block_eq(transpose(S.U), S.U)), [S.U], results["R"])
    rule = S.differentiate(J)(v)
    real = blockwise(S, eq(grad(J)(v), 2 * (S.R(v) - S.r)), [rule, symmetric], "gradient")
    slope, facts = E(S.R_hat) @ w - E(S.r_hat), [S.pathwise(results["R_u"], v), results["r_du"]]
    true = blockwise(S, block_eq(exact, slope), [real, *facts], "3.122")
    blockwise(S, block_eq(*(add_up([w, -(mu * g)]) for g in (exact, slope))), true, "3.121")

    real = S.prove(eq(grad(Q)(v), 2 * (S.U(v) - d.weighted)), S.differentiate(Q)(v), "estimate")
    facts = [real, results["R_hat"].where(X=v), results["r_hat"]]
    sampled = blockwise(S, block_eq(estimate, S.R_hat @ w - S.r_hat), facts, "3.124")
    updated = complex_vector(S["v(i)"])
    step = S.assume(block_eq(updated, add_up([w, -(mu * estimate)])))
    adapted = add_up([w, mu * (column @ residual(S, w))])
    blockwise(S, block_eq(updated, adapted), [step, sampled], "3.125")


@section("""
    72  Example 3.5: the complex LMS filter
    3.119  the linear model
    3.123  the moments, from one sample
    3.120  the mean-square-error cost
    3.122  its gradient
    3.121  the exact gradient step
    3.124  the gradient of one squared residual
    3.125  the LMS step
""")
def complex_lms() -> Setting:
    S = model()
    moments(S)
    cost(S)
    steps(S)
    return S


def two_parts(S: Setting) -> Result:
    """(3.126), and the same in coordinates."""
    (_, column, n), e, X, results = data(S), S["e(i - 1)"], S.X, S.results
    s = S.symbol("s", (sga.INT, sga.VECTOR), random=True)(S.i)
    noise = name_block(S, "s_c(i)", complex_vector(s), r"\boldsymbol{s}_{i}")
    error = name_block(S, "e_c(i - 1)", complex_vector(e), r"\tilde{\boldsymbol{w}}_{i-1}")
    estimate, exact = (cx.wirtinger(S[f"grad({f})(v(i - 1))"]) for f in ("Q_i", "J"))
    defined = cx.real_form(S, S.stipulate(block_eq(noise, estimate - exact)))
    known = [results[name] for name in ("estimate", "gradient", "parts", "normal-equations")]
    facts = [defined, *known, S.definition(S.e)("i - 1")]
    real = blockwise(S, eq(s, (S.R - S.U)(e) - n.weighted), facts)

    # Coordinates keep lengths, so these two matrices have the same norm.
    spread, z = E(S.R_hat) - S.R_hat, complex_vector(X)
    distributed = blockwise(S, block_eq(spread @ z, E(S.R_hat) @ z - S.R_hat @ z))
    facts = [distributed, S.pathwise(results["R_u"], X), results["R_hat"]]
    acts = blockwise(S, block_eq(spread @ z, complex_vector((S.R - S.U)(X))), facts, "3.129-matrix")

    product = block_eq(column @ n.value, complex_vector(n.weighted))
    weighted = blockwise(S, product, cx.scalar_product(S, n.re, n.im, S["u(i)"]))
    facts = [real, acts.where(X=e), weighted]
    blockwise(S, block_eq(noise, spread @ error - column @ n.value), facts, "3.126")
    return real


def covariance_trace(S: Setting) -> Result:
    """Tr R_u is the sum of the diagonal of the complex R_u. It is the mean of norm(u)**2."""
    a, sample, mean = S["u(i)"], cx.re_im(S.R_hat), cx.re_im(E(S.R_hat))
    for name, part in zip(("Re", "Im"), mean, strict=True):
        name_block(S, f"{name}_R_u", part, rf"\operatorname{{{name}}}(R_{{u}})")
    of_sample, of_mean = (block(sga.trace(A)) + j @ block(sga.trace(B)) for A, B in (sample, mean))
    defined = S.stipulate(block_eq(S["trace_R_u"], of_mean), "trace-R_u")

    size = norm(a) ** 2
    each = blockwise(S, block_eq(dot(a, a), of_sample), cx.hermitian_product(S, a, a))
    averaged = cx.block_mean(S, each, [dot(a, a), *sample])
    return blockwise(S, eq(E(size), S.trace_R_u), [defined, averaged], "3.128-trace")


def driving_power(S: Setting) -> Result:
    """That u* times the measurement noise has a mean square given the past, and its value."""
    (_, _, n), a = data(S), S["u(i)"]
    square = n.re**2 + n.im**2
    variance = risk.moment(S, "n-fresh", square, "sigma_v**2")
    power = covariance_trace(S)
    S.remember(risk.nonnegative(S, norm(a) ** 2, power))
    fresh = S.by_independence(S.results["u-fresh"], power)
    m = S.symbol("m", random=True)  # stands for the sum of squares, and keeps it whole
    given, product = eq(E(m, S.seen), variance.rhs), m * norm(a) ** 2
    T = S.case((0 <= m) & finite(m, S.seen) & given)
    mean = T.expectation(product, using=[T.prove(given), fresh], first=S.seen)
    both = T.prove(finite(product, S.past) & mean.statement, mean)
    z, scaled = n.weighted, cx.scalar_product(S, n.re, n.im, a)
    facts = [cx.hermitian_product(S, z, z), cx.hermitian_product(S, a, a), scaled]
    size = blockwise(S, eq(dot(z, z), square * dot(a, a)), facts)
    size = S.prove(eq(norm(z) ** 2, square * norm(a) ** 2), size)
    facts = [size, S.use(both, m=square, using=variance)]
    return blockwise(S, finite(size.lhs, S.past) & eq(S.E(size.lhs), mean.rhs), facts)


@section("""
    73  Example 3.5: the gradient noise of complex LMS, on data that are independent over time
    3.129-matrix  R_u - u* u acts on coordinates as R - U  our own
    3.126         the noise, in two parts
    3.127         its mean, given the past
    3.129         the constant c
    trace-R_u     the trace of the complex covariance  our own
    3.128-trace   it is the power of the regressor  our own
    3.128         its power, given the past  printed: c*norm(e(i - 1))**2 + sigma_v**2*trace_R_u
    3.130         its power  printed: c*E(norm(e(i - 1))**2) + sigma_v**2*trace_R_u
    3.139         the constants beta and sigma_s of LMS
    3.138-remark  with them, the noise obeys (3.133) and (3.134)
""")
def complex_lms_noise() -> Setting:
    S = complex_lms().branch()
    (_, _, n), e, results, noise = data(S), S["e(i - 1)"], S.results, two_parts(S)
    unbiased = S.by_independence(results["u-fresh"], results["R"])
    spread = risk.moment(S, "u-fresh", norm(S.R - S.U) ** 2, "c", "3.129")
    power = driving_power(S)
    form = {"s": S["s(i)"], "gain": S[1], "R": S.R, "X": S.U, "e": e, "z": n.weighted}
    form |= {"G": S.past, "H": S.seen, "p": S.split(power)[1].rhs}
    facts, lemma = [noise, unbiased, results["centred"], spread, power], linear_noise().results

    centred = S.use(lemma["mean"], form, facts, "3.127")
    second = S.use(lemma["second"], form, facts).expand(label="3.128")
    risk.averaged(S, second, S.use(lemma["finite-2"], form, facts), 2, "3.130")

    slope, level = second.coefficients(norm(e) ** 2, 1)
    S.symbol("h", default=2)
    two = S.assume("h == 2")
    beta = S.denote("beta**2", S.chain(S.h**2 * slope).unfold(two).expand().rhs, "3.139-beta")
    sigma = S.denote("sigma_s**2", level, "3.139-sigma")
    S.notion(beta.statement & sigma.statement, "3.139", term=beta.rhs)
    obeys = second.equals("(beta/h)**2*norm(e(i - 1))**2 + sigma_s**2")
    S.together(centred, obeys, label="3.138-remark")
    S.compare({"3.139-beta": "4*c", "3.139-sigma": "sigma_v**2*trace_R_u"})
    return S
