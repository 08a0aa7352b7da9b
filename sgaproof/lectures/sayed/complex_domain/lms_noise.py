"""Example 3.5, continued: the gradient noise of complex LMS. Tr R_u is the mean of norm(u)**2."""

from sgaproof import INT, VECTOR, E, Result, Setting, Term, dot, eq, finite, norm
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed import risk
from sgaproof.lectures.sayed.complex_domain.algorithm import with_two
from sgaproof.lectures.sayed.complex_domain.lms import complex_lms, data
from sgaproof.lectures.sayed.noise_lemmas import linear_noise
from sgaproof.theories.complex import (
    block_eq,
    blockwise,
    complex_vector,
    hermitian_product,
    name_block,
    real_form,
    scalar_product,
    times,
    use_complex_vectors,
    wirtinger,
)


def two_parts(S: Setting) -> Result:
    """(3.126), and the same in coordinates."""
    (_, column, n), e, X, results = data(S), S["e(i - 1)"], S.X, S.results
    s = S.symbol("s", (INT, VECTOR), random=True)(S.i)
    noise = name_block(S, "s_c(i)", complex_vector(s), r"\boldsymbol{s}_{i}")
    error = name_block(S, "e_c(i - 1)", complex_vector(e), r"\tilde{\boldsymbol{w}}_{i-1}")
    estimate, exact = (wirtinger(S[f"grad({f})(v(i - 1))"]) for f in ("Q_i", "J"))
    defined = real_form(S, S.stipulate(block_eq(noise, estimate - exact)))
    known = [results[name] for name in ("estimate", "gradient", "parts", "normal-equations")]
    facts = [defined, *known, S.definition(S.e)("i - 1")]
    real = blockwise(S, eq(s, (S.R - S.U)(e) - n.weighted), facts)

    # Coordinates keep lengths, so these two matrices have the same norm.
    spread, z = E(S.R_hat) - S.R_hat, complex_vector(X)
    distributed = blockwise(S, block_eq(spread @ z, E(S.R_hat) @ z - S.R_hat @ z))
    facts = [distributed, S.pathwise(results["R_u"], X), results["R_hat"]]
    acts = blockwise(S, block_eq(spread @ z, complex_vector((S.R - S.U)(X))), facts, "3.129-matrix")

    product = block_eq(column @ n.value, complex_vector(n.weighted))
    weighted = blockwise(S, product, scalar_product(S, n.re, n.im, S["u(i)"]))
    facts = [real, acts.where(X=e), weighted]
    blockwise(S, block_eq(noise, spread @ error - column @ n.value), facts, "3.126")
    return real


def size_of_product(S: Setting, re: Term, im: Term, v: Term) -> Result:
    """The squared norm of (re + j im) w is re**2 + im**2 times that of w."""
    T = Setting()
    use_complex_vectors(T)
    a, b, x = T.symbol("a", random=True), T.symbol("b", random=True), T.vector("x", random=True)
    y = times(a, b, x)
    facts = [hermitian_product(T, y, y), hermitian_product(T, x, x), scalar_product(T, a, b, x)]
    size = blockwise(T, eq(dot(y, y), (a**2 + b**2) * dot(x, x)), facts)
    return S.use(T.prove(eq(norm(y) ** 2, (a**2 + b**2) * norm(x) ** 2), size), a=re, b=im, x=v)


def driving_power(S: Setting) -> Result:
    """That u* times the measurement noise has a mean square given the past, and its value."""
    (_, _, n), a = data(S), S["u(i)"]
    square = n.re**2 + n.im**2
    variance = risk.moment(S, "n-fresh", square, "sigma_v**2")
    trace = risk.moment(S, "u-fresh", norm(a) ** 2, "trace_R_u")
    m = S.symbol("m", random=True)  # stands for the sum of squares, and keeps it whole
    given, product = eq(E(m, S.seen), variance.rhs), m * norm(a) ** 2
    T = S.case((0 <= m) & finite(m, S.seen) & given)
    mean = T.expectation(product, using=[T.prove(given), trace], first=S.seen)
    both = T.prove(finite(product, S.past) & mean.statement, mean)
    size = size_of_product(S, n.re, n.im, a)
    facts = [size, S.use(both, m=square, using=variance)]
    return blockwise(S, finite(size.lhs, S.past) & eq(S.E(size.lhs), mean.rhs), facts)


def derive(S: Setting) -> Setting:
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
    beta = S.denote("beta**2", S.tidy(with_two(S, S.chain(S.h**2 * slope)).rhs), "3.139-beta")
    sigma = S.denote("sigma_s**2", level, "3.139-sigma")
    S.notion(beta.statement & sigma.statement, "3.139", term=beta.rhs)
    obeys = second.equals("(beta/h)**2*norm(e(i - 1))**2 + sigma_s**2")
    S.together(centred, obeys, label="3.138-remark")
    return S


@section(
    73,
    "Example 3.5: the gradient noise of complex LMS, on data that are independent over time",
    {
        "3.129-matrix": "R_u - u* u acts on coordinates as R - U",
        "3.126": "the noise, in two parts",
        "3.127": "its mean, given the past",
        "3.129": "the constant c",
        "3.128": "its power, given the past",
        "3.130": "its power",
        "3.139": "the constants beta and sigma_s of LMS",
        "3.138-remark": "with them, the noise obeys (3.133) and (3.134)",
    },
)
def complex_lms_noise() -> Setting:
    S = derive(complex_lms().branch())
    S.compare(
        {
            "3.128": "c*norm(e(i - 1))**2 + sigma_v**2*trace_R_u",
            "3.130": "c*E(norm(e(i - 1))**2) + sigma_v**2*trace_R_u",
            "3.139-beta": "4*c",
            "3.139-sigma": "sigma_v**2*trace_R_u",
        }
    )
    return S
