"""Linear TD(0) with independent transitions, after Bhandari, Russo and Singal (2018)."""

import sgaproof as sga

S = sga.Setting("0 < omega <= 1", "0 <= gamma < 1", "0 < alpha <= (1 - gamma)/8", step="alpha")
phi, psi = S.draw("phi", bound=1), S.draw("psi", bound=1)  # the features of s and of s'
R, theta, theta_star = S.draw("R", sga.REAL), S.process("theta"), S.vector("theta_star")
stationary = S.same_law(phi, psi)
excited = S.assume(S.for_all("y", "E[dot(phi(k), y)**2 | past] >= omega*norm(y)**2"))
S.function("g", "(R(k) + gamma*dot(psi(k), y) - dot(phi(k), y))*phi(k)")
S.noise("g_star", mean=0, moments={2: "sigma**2"})
at_solution = S.assume("g_star(k) == g(theta_star)", automatic=False)
S.update(theta, "theta(k) + alpha*g(theta(k))", "update")

S.sequence("e", "theta(k) - theta_star")
S.define("a", "dot(phi(k), e(k))")
S.define("b", "dot(psi(k), e(k))")
S.define("Q", "E[a**2 | past]", "Q")
S.define("kappa", "(1 - gamma)*omega", "kappa")
S.define("u", "g_star(k) - (a - gamma*b)*phi(k)")
S.remember(S.prove("theta(k + 1) == theta(k) + alpha*u", at_solution, "split"), unfold=True)
equal = stationary(S.function("q", "dot(y, e(k))**2"), label="same-law")
drift = S.prove("dot(e(k), E[u | past]) <= -(1 - gamma)*Q", equal, "drift")
size = S.prove("norm(u)**2 <= 2*norm(g_star(k))**2 + 4*a**2 + 4*b**2")
moment = S.prove("E[norm(u)**2 | past] <= 2*sigma**2 + 8*Q", [size, equal], "moment")
step = S.prove(
    "E[norm(e(k + 1))**2 | past] <= (1 - alpha*kappa)*norm(e(k))**2 + 2*alpha**2*sigma**2",
    [drift, moment, excited("e(k)")],
)
recursion = S.average(step, label="recursion")
unrolled = S.unroll(recursion)
unrolled.equals("(1 - alpha*kappa)**k*E(norm(e(0))**2) + 2*alpha*sigma**2/kappa", label="theorem")

draws = {"phi": sga.one_of("1/2", 1), "psi": sga.one_of("1/2", 1), "R": sga.one_of(-1, 1)}
S.example(omega="5/8", gamma="1/2", alpha="1/16", sigma="sqrt(5/8)", theta=1, theta_star=0, **draws)
