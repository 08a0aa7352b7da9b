"""Lemmas on weighted norms `dot(x, W x)`, for the weights 0 <= W <= I that commute with H."""

from collections.abc import Callable
from functools import cache

import sgaproof as sga
from sgaproof import INT, OPERATOR, REAL, Result, Setting, Term, dot, eq, norm, spectrum, trace
from sgaproof.theories.sequences import over_time

I = sga.IDENTITY  # noqa: E741


def is_weight(W: Term, H: Term) -> Term:
    return spectrum(W, 0, 1) & eq(W @ H, H @ W)


def for_weights(H: Term, claim: Callable[[Term], Term]) -> Term:
    return sga.forall(OPERATOR, lambda W: sga.implies(is_weight(W, H), claim(W)))


def with_hessian() -> Setting:
    """A small step-size, a Hessian H, the matrix A = I - mu H, and a matrix W."""
    S = Setting("0 < nu <= delta", "0 < mu", "mu*delta <= 1", index="n")
    S.assume(spectrum(S.symbol("H", OPERATOR), S.nu, S.delta))
    S.name("A", I - S.mu * S.H)
    S.symbol("W", OPERATOR)
    return S


@cache
def shrinks() -> Result:
    """I - mu H shortens every vector, by the factor 1 - mu nu. H may be random."""
    S = Setting("0 < nu <= delta", "0 < mu", "mu*delta <= 1")
    H, x = S.symbol("H", OPERATOR, random=True), S.vector("x", random=True)
    bounded = S.spectral(S.assume(spectrum(H, S.nu, S.delta)), x)
    return S.prove("norm((I - mu*H) @ x)**2 <= (1 - mu*nu)*norm(x)**2", bounded)


@cache
def moved_across() -> Result:
    """A weighted norm of A x is a weighted norm of x."""
    S = with_hessian()
    S.vector("x", random=True)
    return S.prove("dot(A @ x, W @ (A @ x)) == dot(x, A @ W @ A @ x)")


@cache
def nearby() -> Result:
    """Two images of x that differ by a term of second order have weighted norms that are close."""
    S = Setting("0 < mu", "0 < nu", "c >= 0")
    W = S.symbol("W", OPERATOR)
    a, b, x, miss = (S.vector(name, random=True) for name in ("a", "b", "x", "miss"))
    shorter = (norm(y) ** 2 <= (1 - S.mu * S.nu) * norm(x) ** 2 for y in (a, b))
    S = S.assuming(spectrum(W, 0, 1), *shorter, norm(miss) <= S.c * norm(x) ** 2)
    apart = S.assume(eq(a - b, S.mu * miss), automatic=False)
    y = W @ (a + b)
    factored = S.prove(eq(dot(a, W @ a) - dot(b, W @ b), dot(a - b, y))).unfold(apart)
    short = S.prove(norm(y) ** 2 <= norm(a + b) ** 2).at_most(4 * norm(x) ** 2)
    product = S.use(cauchy_schwarz(), u=miss, v=y, a=S.c * norm(x) ** 2, b=2 * norm(x), using=short)
    return S.prove(abs(factored.lhs) <= 2 * S.mu * S.c * norm(x) ** 3, [factored, product])


@cache
def cauchy_schwarz() -> Result:
    S = Setting()
    u, v = S.vector("u", random=True), S.vector("v", random=True)
    a, b = S.symbol("a", random=True), S.symbol("b", random=True)
    S = S.assuming(norm(u) <= a, 0 <= b, norm(v) ** 2 <= b**2)
    return S.prove(abs(dot(u, v)) <= a * b, S.prove(norm(v) <= b))


@cache
def odd_powers() -> Result:
    """The first and third powers of a length, by even ones. Both are attained at sqrt(mu)."""
    S = Setting("mu > 0")
    S.vector("x", random=True)
    first = S.prove("norm(x) <= sqrt(mu)*(1 + norm(x)**2/mu)/2")
    return S.together(first, S.prove(norm(S.x) ** 3 <= norm(S.x) ** 2 * first.rhs, first))


@cache
def as_trace() -> Result:
    """The mean of a weighted norm is a trace of the covariance."""
    S = Setting()
    S.symbol("X", OPERATOR)
    S.vector("z", random=True)
    S.assume("E[norm(z)**2] < oo")
    return S.prove("E[dot(z, X @ z)] == trace(X @ E[outer(z, z)])")


@cache
def covariance() -> Result:
    """If X stretches z by at most m, then `abs(trace(X R)) <= m trace(R)` for its covariance R."""
    S = as_trace().setting.assuming("0 <= m", "norm(X @ z)**2 <= m**2*norm(z)**2")
    S.symbol("R", OPERATOR)
    X, z = S.X, S.z
    named = S.assume("E[outer(z, z)] == R", automatic=False)
    product = S.use(cauchy_schwarz(), u=z, v=X @ z, a=norm(z), b=S.m * norm(z))
    between = S.split(S.prove("-m*norm(z)**2 <= dot(z, X @ z) <= m*norm(z)**2", product))
    traces = [S.use(as_trace(), X=Y).unfold(named) for Y in (X, I)]
    means = S.prove("abs(E[dot(z, X @ z)]) <= m*E[dot(z, I @ z)]", between)
    return S.rewrite(means, *traces)


@cache
def at_rest() -> tuple[Result, Result]:
    """The matrix `P = mu/2 H^-1 R` is small, and solves `P = A P A + mu**2 R` up to order mu**3."""
    S = with_hessian()
    H, W, A, mu, z = S.H, S.W, S.A, S.mu, S.vector("z", random=True)
    R = S.symbol("R", OPERATOR)
    S = S.assuming(is_weight(W, H), "E[norm(z)**2] < oo", "E[outer(z, z)] == R")
    P = mu / 2 * (sga.inverse(H) @ R)

    def bounded(X: Term, m: Term) -> Result:
        stretch = S.prove(norm(X @ z) ** 2 <= m**2 * norm(z) ** 2)
        stretch = S.prove(norm(W @ X @ z) ** 2 <= stretch.lhs).at_most(stretch.rhs, stretch)
        return S.use(covariance(), X=W @ X, m=m, using=stretch)

    undone = bounded(sga.inverse(H), 1 / S.nu)
    small = S.prove(abs(trace(W @ P)) <= mu / (2 * S.nu) * trace(R), undone)
    missed = trace(A @ W @ A @ P) + mu**2 * trace(W @ R) - trace(W @ P)
    exactly = S.prove(eq(missed, mu**3 / 2 * trace(W @ H @ R)))
    nearly = abs(missed) <= mu**3 / 2 * S.delta * trace(R)
    return small, S.prove(nearly, [exactly, bounded(H, S.delta)])


@cache
def contraction() -> Result:
    """If D moves to A D A up to an error f(n) in each weighted trace, these end below f/(mu nu)."""
    S = with_hessian()
    H, W, A, n, rate = S.H, S.W, S.A, S.n, 1 - S.mu * S.nu
    D, f = S.symbol("D", (INT, OPERATOR)), S.symbol("f", (INT, REAL))
    S.assume(rate > 0)

    def size(X: Term, index: Term) -> Term:
        return abs(trace(X @ D(index)))

    moves = for_weights(H, lambda X: abs(trace(X @ (D(n + 1))) - trace(A @ X @ A @ D(n))) <= f(n))
    step = S.assume(moves, automatic=False)
    start = S.assume(for_weights(H, lambda X: size(X, S[0]) <= S["first"]), automatic=False)
    error = S.assume("limsup_n f(n) <= c")

    # One step takes a weight to a weight, times the rate. So u bounds all weighted traces at once.
    T = S.branch()
    u = T.symbol("u", (INT, REAL))
    base = T.rewrite(start, T.assume(eq(S.first, u(0)), automatic=False))
    recursion = T.assume(eq(u(n + 1), rate * u(n) + f(n)), automatic=False)
    claim = for_weights(H, lambda X: size(X, n) <= u(n))
    V, following = T.case(claim & is_weight(W, H)), A @ W @ A / rate
    earlier = V.instance(V.prove(claim), following, using=V.prove(is_weight(following, H)))
    later = V.prove(size(W, n + 1) <= u(n + 1), [earlier, V.instance(step, W), recursion])
    always = T.induct(claim, using=[base, T.close(later, for_all=[W])])

    V = T.assuming(is_weight(W, H))
    limit = V.limsup(V.instance(always, W), V.limit(recursion, error))
    # Such a u exists: this is the solution of its recursion.
    forced = sga.total(lambda j: f(j) / sga.power(rate, j + 1), 0, n)
    solution = over_time(S, sga.power(rate, n) * (S.first + forced))
    return S.assuming(is_weight(W, H)).use(limit, u=solution)
