"""Small proofs whose results have each kind of term that a paper has."""

import sgaproof as sga


def sums():
    S = sga.Setting("0 < mu <= L", "0 < gamma_k <= 1/L", step="gamma")
    a, N = S.symbol("a", (sga.INT, sga.REAL)), S.integer("N")
    S.assume("N >= 1")
    S.assume("a(k) >= 0")
    step = S.assume("a(k + 1) <= a(k) - 2*mu*gamma(k)*a(k) + gamma(k)**2/(2*L)")
    total = sga.total(lambda j: S.mu * (a(1 + j) / S.L), 0, N)
    return [
        step,
        S.sum_over(S.prove("a(k + 1) - a(k) <= gamma(k)**2/(2*L)", step), 0, N),
        S.prove(-(2 * total) <= 1 + (S.mu - 2 * total)),
        S.prove(S.for_all("j", "a(j + 1)**2 >= -2*a(j + 1) - 1", sga.INT)),
        S.assume(sga.forall(sga.INT, lambda j: a(j + 2 - 1) <= a(2 * j + N) * (S.L / S.mu))),
        S.assume("sum_k gamma(k) diverges"),
        S.assume(r"\limsup_{k\to\infty} a_{k+1} \le -2 \mu + \frac{L}{2 \mu}"),
        S.assume(r"\gamma_{k+1} \to 0"),
        S.assume("for some t: t > 0 and (for all n: a(n + 1) <= t*(mu/L))"),
    ]


def descent():
    S = sga.Setting("0 < mu <= L", "0 < gamma <= 1/L", step="gamma")
    f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
    S.gradient_estimate("g", of=f, variance="sigma**2")
    S.update(S.process("x"), "x_k - gamma*g(k, x_k)")
    S.sequence("r", "norm(x(k) - x_star)**2")
    facts = [S.convexity(f, "x_star", "x_k"), S.gradient_bound(f, "x_k")]
    step = S.prove("E[r_{k+1} | past] <= (1 - gamma*mu)*r_k + gamma**2*sigma**2", facts)
    mean = S.average(step)
    return [*facts, S.smoothness(f, "x_k", "x_{k+1}"), step, mean, S.unroll(mean), S.limit(mean)]


def families():
    S = sga.Setting("L > 0")
    n, i = S.integer("n"), S.symbol("i", (sga.INT, sga.INT), random=True)(S.index)
    f, y = S.symbol("f", (sga.INT, sga.COST)), S.symbol("y", (sga.INT, sga.VECTOR), random=True)
    x, p = S.process("x")(S.index), S.symbol("p", sga.INT, random=True)
    mean = sga.total(lambda j: sga.grad(f(j))(x), 0, n) / n
    drawn = sga.grad(f(i))(x) - y(i) + y(p + 1)
    return [
        S.assume(sga.eq(sga.E(sga.grad(f(i))(x), S.past), mean)),
        S.assume(sga.known(y, S.past)),
        S.assume((0 <= i) & (i < n)),
        S.prove(-(S.L * sga.norm(drawn) ** 2) <= S.L * (sga.norm(mean) / 2)),
        S.prove(sga.forall(sga.INT, lambda j: sga.dot(y(j), y(j)) >= 0, random=True)),
        S.assume(sga.E(sga.if_else(sga.eq(i, 0), 1, 0), S.past) <= 2 * (1 / n)),
    ]


def rounding():
    S = sga.Setting("0 < mu <= L")
    t, a = S.symbol("t", random=True), S.symbol("a", (sga.INT, sga.REAL))
    half = sga.floor(S.index / 2)
    return [
        S.prove(sga.floor(S.L * (1 / S.mu)) <= S.L * (1 / S.mu)),
        S.prove(sga.eq(-(t * sga.sign(t)), -abs(t))),
        S.prove(sga.sign(-(2 * t)) ** 2 <= 1),
        S.prove(-(a(half + 1) ** 2) <= sga.total(a, 0, half) ** 2),
        S.prove("ceil(t) - floor(t) <= 1 + 1"),
    ]


PROOFS = [sums, descent, families, rounding]
