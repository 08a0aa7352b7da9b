"""Relaxed Douglas-Rachford, after Lions and Mercier (1979) and Giselsson and Boyd (2017)."""

import sgaproof as sga

S = sga.Setting("gamma > 0", "0 < lambda <= 2", step="gamma")
A, B = S.monotone_operator("A"), S.monotone_operator("B")
S.resolvent("J_A", of=A), S.resolvent("J_B", of=B)
S.vector("x_star"), S.vector("v")
S.assume("v in B(x_star)"), S.assume("-v in A(x_star)")
z = S.process("z")
S.sequence("x", "J_B(gamma, z(k))", "x")
S.sequence("y", "J_A(gamma, 2*x(k) - z(k))", "y")
S.update(z, "z(k) + lambda*(y(k) - x(k))", "update")
S.sequence("d", "norm(z(k) - x_star - gamma*v)", "d")
S.sequence("r", "norm(z(k + 1) - z(k))**2", "r")

S.prove("norm(x(k) - x_star) <= d(k)", label="theorem-c")
fejer = S.prove("d(k + 1)**2 <= d(k)**2 - (2 - lambda)*r(k)/lambda", label="fejer")
shrinks = S.prove("r(k + 1) <= r(k)", label="shrinks")
T = S.assuming("lambda < 2")
summed = T.induct("d(k)**2 + k*(2 - lambda)*r(k)/lambda <= d(0)**2", using=[fejer, shrinks])
T.prove("r(k) <= lambda*d(0)**2/((2 - lambda)*(k + 1))", [summed, fejer], "theorem")

U = S.assuming("0 < mu <= L")
f = U.cost("f", smooth="L", strongly_convex="mu")
U.assume(U.for_all("p g", "g in B(p) implies g == grad(f)(p)"))
U.define(
    "delta", "max(abs((1 - gamma*mu)/(1 + gamma*mu)), abs((1 - gamma*L)/(1 + gamma*L)))", "delta"
)
U.sequence("q", "z(k) - x_star - gamma*v")
U.sequence("w", "2*(x(k) - x_star) - q(k)")
slope = U.prove("gamma*(grad(f)(x(k)) - grad(f)(x_star)) == q(k) - (x(k) - x_star)")
sector = U.prove(
    "dot((1 - gamma*mu)*q(k) - (1 + gamma*mu)*w(k), (1 + gamma*L)*w(k) - (1 - gamma*L)*q(k)) >= 0",
    slope,
)
reflection = U.prove("norm(w(k)) <= delta*d(k)", sector)
step = U.prove("d(k + 1) <= (1 - lambda*(1 - delta)/2)*d(k)", reflection)
U.induct("d(k) <= (1 - lambda*(1 - delta)/2)**k*d(0)", using=step, label="theorem-b")

cone = {"A": "y >= 0 and z <= 0 and y*z == 0", "J_A": "max(y, 0)"}  # normal to the half-line
gradient = {"B": "z == y + 1", "J_B": "(y - t)/(1 + t)", "f": "(y + 1)**2/2"}
U.example(gamma=2, mu=1, L=1, x_star=0, v=1, z=5, **{"lambda": 1}, **cone, **gradient)
