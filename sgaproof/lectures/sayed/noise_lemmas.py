"""Lemmas on the moments of a noise, given any sigma-field G. Each is reused by substitution."""

from functools import cache

from sgaproof import Result, Setting
from sgaproof.kernel import axioms
from sgaproof.kernel.signature import FIELD, OPERATOR
from sgaproof.kernel.syntax import E, coarser, dot, eq, finite, known, norm


def _timeless(*random_vectors: str) -> Setting:
    S = Setting(notation={"w_o": "w^{o}"})
    S.symbol("G", FIELD)
    for name in random_vectors:
        S.vector(name, random=True)
    return S


@cache
def power_of_sum(order: int) -> Result:
    """The bound on norm(x + y)**order, for the order 2 or 4."""
    S = _timeless("x", "y")
    if order == 2:
        return S.chain(norm(S.x + S.y) ** 2).expand().young(S.x, S.y)
    a, b = norm(S.x) ** 2, norm(S.y) ** 2
    return S.use(power_of_sum(2)).squared().using(S.prove(2 * a * b <= a**2 + b**2))


@cache
def recentred(order: int) -> Result:
    """A bound on m by (beta_bar*norm(w))**order + sigma_bar**order, in terms of e = w_o - w."""
    S = _timeless("w", "e")
    m, w_o = S.symbol("m", random=True), S.vector("w_o")
    error = S.assume(eq(S.e, w_o - S.w), automatic=False)
    bound = S.assume(m <= S["beta_bar"] ** order * norm(S.w) ** order + S["sigma_bar"] ** order)
    split = S.use(power_of_sum(order), x=w_o, y=-S.e)
    return bound.using(S.prove(norm(S.w) ** order <= split.rhs, [error, split]))


@cache
def jensen() -> Result:
    """E[a | G]**2 <= E[a**2 | G]."""
    S = _timeless()
    a, G = S.symbol("a", random=True), S.G
    S.assume(finite(a**2, G))
    return S.prove(E(a, G) ** 2 <= E(a**2, G), S.prove(0 <= (a - E(a, G)) ** 2))


@cache
def fourth_to_second() -> Result:
    """E[norm(s)**2 | G] <= b, if E[norm(s)**4 | G] <= b**2 and 0 <= b."""
    S = _timeless("s")
    b, G, power = S.symbol("b", random=True), S.G, norm(S.s) ** 2
    S.assume(0 <= b)
    S.assume(finite(norm(S.s) ** 4, G))
    S.assume(E(norm(S.s) ** 4, G) <= b**2)
    return S.prove(E(power, G) <= b, S.use(jensen(), a=power))


@cache
def linear_noise() -> Setting:
    """The noise s = gain*((R - X) e - z), where X has the mean R, and z the mean 0 whatever X is.

    G knows e, and a finer H knows X too. The results are "mean", "second", "pathwise" and "fourth";
    "finite-2" and "finite-4" say that those moments exist.
    """
    S = _timeless("s", "e", "z")
    R, X = S.symbol("R", OPERATOR), S.symbol("X", OPERATOR, random=True)
    G, H, s, e, z, gain = S.G, S.symbol("H", FIELD), S.s, S.e, S.z, S["gain"]
    a = (R - X)(e)
    for condition in (coarser(G, H), known(e, G), known(X, H), finite(X, G)):
        S.assume(condition)
    S.remember(S.assume(eq(s, gain * (a - z)), automatic=False), unfold=True)
    unbiased, centred = S.assume(eq(E(X, G), R)), S.assume(eq(E(z, H), 0))
    size = S.apply(axioms.norm_bounds(R - X, e))

    T = S.assuming(finite(norm(R - X) ** 2, G), finite(norm(z) ** 2, G))
    T.assume("E[norm(R - X)**2 | G] == c")
    T.assume("E[norm(z)**2 | G] == p")
    T.prove(finite(norm(s) ** 2, G), label="finite-2")
    mean = T.expectation(gain * (a - z), G, [centred, unbiased], first=H)
    T.prove(eq(E(s, G), 0), mean, "mean")
    cross = T.expectation(dot(a, z), G, centred, first=H, keep=[R - X])
    second = T.chain(norm(s) ** 2, keep=[R - X]).unfold().using(size)
    second.expect(G).using(cross, label="second")

    split = S.use(power_of_sum(4), x=gain * a, y=-gain * z)
    fourth = S.chain(norm(s) ** 4, keep=[R - X]).at_most(split.rhs, split)
    fourth = fourth.using(size.squared(), label="pathwise")
    U = S.assuming(finite(norm(R - X) ** 4, G), finite(norm(z) ** 4, G))
    U.assume("E[norm(R - X)**4 | G] == c_4")
    U.assume("E[norm(z)**4 | G] == p_4")
    U.prove(finite(norm(s) ** 4, G), label="finite-4")
    U.use(fourth).expect(G, label="fourth")
    return S


@cache
def centred_noise() -> Setting:
    """The noise s = E[g | G] - g, where g is no longer than h.

    The results are "mean", "second" and "fourth", with "finite-2" and "finite-4".
    """
    S = _timeless("s", "g", "h")
    G, s, g, h = S.G, S.s, S.g, S.h
    m = E(g, G)
    S.remember(S.assume(eq(s, m - g), automatic=False), unfold=True)
    shorter = S.assume(norm(g) ** 2 <= norm(h) ** 2, automatic=False)

    T = S.assuming(finite(norm(h) ** 2, G))
    bounded = T.use(shorter).expect(G)
    T.prove(finite(norm(s) ** 2, G), label="finite-2")
    T.chain(s).unfold().expect(G, label="mean")
    variance = T.chain(norm(s) ** 2).unfold().expect(G)
    variance.at_most(bounded.lhs).using(bounded, label="second")

    U = T.assuming(finite(norm(h) ** 4, G))
    fourth = U.use(shorter).squared().expect(G)
    U.prove(finite(norm(s) ** 4, G), label="finite-4")
    of_mean = U.prove(norm(m) ** 2 <= E(norm(g) ** 2, G), [U.prove(0 <= norm(s) ** 2), variance])
    of_mean = of_mean.squared().using(U.use(jensen(), a=norm(g) ** 2))
    split = U.use(power_of_sum(4), x=m, y=-g)
    U.chain(norm(s) ** 4).at_most(split.rhs, split).expect(G).using(of_mean, fourth, label="fourth")
    return S
