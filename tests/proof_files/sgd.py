"""The README's setting and its proof, for the files that vary one line of it."""

import sgaproof as sga


def sgd(*hypotheses, update="x(k) - gamma*g(k, x(k))"):
    S = sga.Setting("0 < mu <= L", *hypotheses, step="gamma")
    f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
    S.gradient_estimate("g", of=f, variance="sigma**2")
    S.update(S.process("x"), update)
    S.sequence("r", "norm(x(k) - x_star)**2")
    return S


def one_step(S, step="gamma"):
    facts = [S.convexity("f", "x_star", "x(k)"), S.gradient_bound("f", "x(k)")]
    return S.prove(f"E[r(k + 1) | past] <= (1 - {step}*mu)*r(k) + {step}**2*sigma**2", facts)


def rate(S, step="gamma"):
    return S.unroll(S.average(one_step(S, step)), label="theorem")
