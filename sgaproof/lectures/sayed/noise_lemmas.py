"""Lemmas on the moments of a noise, given any sigma-field G. Each is reused by substitution."""

from functools import cache

from sgaproof import FIELD, OPERATOR, E, Result, Setting, coarser, dot, eq, finite, known, norm


def lemma_on(*random_vectors: str) -> Setting:
    """A setting with a sigma-field G and some random vectors."""
    S = Setting(notation={"w_o": "w^{o}"})
    S.symbol("G", FIELD)
    for name in random_vectors:
        S.vector(name, random=True)
    return S


@cache
def power_of_sum(order: int) -> Result:
    """The bound on norm(x + y)**order, for the order 2 or 4."""
    S = lemma_on("x", "y")
    if order == 2:
        return S.chain(norm(S.x + S.y) ** 2).expand().young(S.x, S.y)
    a, b = norm(S.x) ** 2, norm(S.y) ** 2
    return S.use(power_of_sum(2)).squared().using(S.prove(2 * a * b <= a**2 + b**2))


@cache
def jensen() -> Result:
    """E[a | G]**2 <= E[a**2 | G], since the variance is not negative."""
    S = lemma_on()
    S.symbol("a", random=True)
    S.assume("E[a**2 | G] < oo")
    return S.prove("E[a | G]**2 <= E[a**2 | G]", S.prove("0 <= (a - E[a | G])**2"))


@cache
def linear_noise() -> Setting:
    """The noise s = gain*((R - X) e - z), where X has the mean R, and z the mean 0 whatever X is.

    G knows e, and a finer H knows X too. The results are "mean", "second", "pathwise" and "fourth";
    "finite-2" and "finite-4" say that those moments exist.
    """
    S = lemma_on("s", "e", "z")
    R, X = S.symbol("R", OPERATOR), S.symbol("X", OPERATOR, random=True)
    G, H, s, e, z, gain = S.G, S.symbol("H", FIELD), S.s, S.e, S.z, S["gain"]
    a = (R - X)(e)
    for condition in (coarser(G, H), known(e, G), known(X, H), finite(X, G)):
        S.assume(condition)
    S.remember(S.assume(eq(s, gain * (a - z)), automatic=False), unfold=True)
    unbiased, centred = S.assume(eq(E(X, G), R)), S.assume(eq(E(z, H), 0))
    size = S.operator_norm(R - X, e)

    def with_moments(n: int, c: str, p: str) -> Setting:
        of_X, of_z = f"E[norm(R - X)**{n} | G]", f"E[norm(z)**{n} | G]"
        return S.assuming(f"{of_X} < oo", f"{of_z} < oo", f"{of_X} == {c}", f"{of_z} == {p}")

    T = with_moments(2, "c", "p")
    T.prove(finite(norm(s) ** 2, G), label="finite-2")
    T.prove(eq(E(s, G), 0), [centred, unbiased], "mean")
    cross = T.expectation(dot(a, z), G, centred, first=H, keep=[R - X])
    second = T.chain(norm(s) ** 2, keep=[R - X]).unfold().using(size)
    second.expect(G).using(cross, label="second")

    split = S.use(power_of_sum(4), x=gain * a, y=-gain * z)
    fourth = S.chain(norm(s) ** 4, keep=[R - X]).at_most(split.rhs, split)
    fourth = fourth.using(size.squared(), label="pathwise")
    U = with_moments(4, "c_4", "p_4")
    U.prove(finite(norm(s) ** 4, G), label="finite-4")
    U.use(fourth).expect(G, label="fourth")
    return S


@cache
def centred_noise() -> Setting:
    """The noise s = E[g | G] - g, where g is no longer than h.

    The results are "mean", "second" and "fourth", with "finite-2" and "finite-4".
    """
    S = lemma_on("s", "g", "h")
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
    of_mean = U.prove(norm(m) ** 2 <= E(norm(g) ** 2, G))
    of_mean = of_mean.squared().using(U.use(jensen(), a=norm(g) ** 2))
    split = U.use(power_of_sum(4), x=m, y=-g)
    U.chain(norm(s) ** 4).at_most(split.rhs, split).expect(G).using(of_mean, fourth, label="fourth")
    return S
