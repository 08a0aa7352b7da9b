"""A batch of B samples divides the noise by B, after Sayed (2014)."""

import sgaproof as sga

S = sga.Setting("0 < nu <= delta", "mu > 0", index="i", lag=1, notation={"w_o": "w^{o}"})
J, w = S.cost("J", hessian=("nu", "delta"), minimiser="w_o"), S.process("w")
S.let("e", lambda i: S.w_o - w(i))
samples = S.batch("t", size="B", variance="beta**2*norm(e(i - 1))**2 + sigma_s**2")
noise = S.batch_mean("s", samples, "noise")
S.update(w, "w(i - 1) - mu*(grad(J)(w(i - 1)) + s(i))", "update")
S.define("Q", "delta**2 + beta**2/B", "Q")
S.define("alpha", "1 - 2*nu*mu + Q*mu**2", "alpha")

lemma = S.use(sga.result("3.37"), using=noise, beta="beta/sqrt(B)", sigma_s="sigma_s/sqrt(B)")
recursion = lemma.equals("alpha*E(norm(e(i - 1))**2) + mu**2*sigma_s**2/B", label="recursion")
T = S.assuming("mu < 2*nu/Q")
stable = T.prove("0 <= alpha < 1", label="rate")
theorem = T.limit(recursion, stable).equals("mu*sigma_s**2/(B*(2*nu - mu*Q))", label="theorem")
S.assuming("mu <= nu/Q").use(theorem).at_most("mu*sigma_s**2/(B*nu)", label="small-steps")

sampled = {"t": "(a - 1)*w(i - 1) + b", "a": sga.one_of(0, 2), "b": sga.one_of(-1, 1)}
S.example(nu=1, delta=1, beta=1, sigma_s=1, B=2, mu="1/2", J="y**2/2", w_o=0, w=1, **sampled)
