"""Leaky LMS settles near a biased point, by Lemma 3.1 of Sayed (2014)."""

import sgaproof as sga

S = sga.Setting("0 < nu <= delta", "rho > 0", "mu > 0", index="i", lag=1, notation={"w_o": "w^{o}"})
u, v, w = S.draw("u", moments=4), S.draw("v", sga.REAL, moments=2), S.process("w")
w_o, R = S.vector("w_o"), S.symbol("R", sga.OPERATOR)
S.define("D", "R - outer(u(i), u(i))")
S.assume("E[outer(u(i), u(i)) | past] == R, finite(norm(D)**2, past), E[norm(D)**2 | past] == c")
S.assume("independent(v(i), u(i), past), E[v(i) | past] == 0, E[v(i)**2 | past] == sigma_v**2")
bounded = S.assume(sga.spectrum(S.define("H", 2 * R + S.rho * sga.IDENTITY, "H"), S.nu, S.delta))
S.update(w, "(1 - mu*rho)*w(i - 1) + 2*mu*(dot(u(i), w_o - w(i - 1)) + v(i))*u(i)", "update")

bias = S.solve("b", bounded, "rho*w_o", "bias")
S.assume("beta**2 == 8*c, sigma_s**2 == 8*c*norm(b)**2 + 4*sigma_v**2*trace(R)", "constants")
e = S.sequence("e", "w_o - b - w(i)", "e")
s = S.sequence("s", "2*D(w_o - w(i - 1)) - 2*v(i)*u(i)", "s")
gradient = S.quadratic("J", bounded, minimiser="w_o - b")("w(i - 1)")
sgd = S.prove("w(i) == w(i - 1) - mu*(grad(J)(w(i - 1)) + s(i))", [gradient, bias], "gradient-step")
unbiased = S.prove("E[s(i) | past] == 0", label="unbiased")
size = S.operator_norm("D", "w_o - w(i - 1)")
raw = S.prove("E[norm(s(i))**2 | past] <= 4*c*norm(e(i - 1) + b)**2 + 4*sigma_v**2*trace(R)", size)
noise = raw.at_most("beta**2*norm(e(i - 1))**2 + sigma_s**2", label="noise")
step = S.use(sga.result("3.45"), using=[sgd, unbiased, noise], J="J", e=e, s=s, w_o="w_o - b")
recursion = S.average(step, label="recursion")

S.sequence("m", "E(e(i))", "m")
drift = S.prove("E[e(i) | past] == e(i - 1) - mu*H(e(i - 1))", [sgd, gradient, unbiased], "drift")
facts = [S.average(drift), S.spectral(bounded, "m(i - 1)")]
shrinks = S.prove("norm(m(i))**2 <= (1 - 2*mu*nu + mu**2*delta**2)*norm(m(i - 1))**2", facts)
T, U = S.assuming("mu < 2*nu/(delta**2 + beta**2)"), S.assuming("mu <= nu/(delta**2 + beta**2)")
mean = T.converges("E(w_o - w(i))", "b", T.limit(shrinks), "mean")
msd = S.prove("E(norm(w_o - w(i))**2) == E(norm(e(i))**2) + 2*dot(b, E(w_o - w(i))) - norm(b)**2")
limit = U.limsup(msd, [mean, U.limit(recursion)])
limit.at_most("norm(b)**2 + mu*sigma_s**2/nu", label="theorem")

S.example(nu=2, delta=2, rho=1, mu="1/4", u=sga.one_of(-1, 0, 0, 1), v=0, w_o=2, w=1)
