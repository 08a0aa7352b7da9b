"""SGD that sends an unbiased compression of each stochastic gradient."""

import sgaproof as sga

S = sga.Setting("0 < mu <= L", "omega >= 0", "0 < gamma <= 1/((1 + omega)*L)", step="gamma")
f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
g = S.gradient_estimate("g", of=f, variance="sigma**2")
Q, x = S.compressor("Q", variance="omega", after=g), S.process("x")
S.update(x, "x(k) - gamma*Q(k, g(k, x(k)))")
S.sequence("e", "x(k) - x_star")

compressed = S.prove(
    "E[norm(e(k + 1))**2 | before_Q] "
    "<= norm(e(k) - gamma*g(k, x(k)))**2 + gamma**2*omega*norm(g(k, x(k)))**2"
)
step = S.average(compressed).at_most(
    "(1 - gamma*mu)*norm(e(k))**2 + (1 + omega)*gamma**2*sigma**2",
    [S.convexity(f, "x_star", "x(k)"), S.gradient_bound(f, "x(k)")],
)
theorem = S.unroll(S.average(step), label="theorem")
