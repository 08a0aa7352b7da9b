"""Projected linear TD(0) on a Markov chain, after Bhandari, Russo and Singal (2018)."""

import sgaproof as sga

S = sga.Setting(
    "0 <= beta < 1", "omega > 0", "0 < rho < 1", step="alpha", notation={"r_max": r"r_{\max}"}
)
i, j, tau = S.members("i", size="n"), S.members("j", size="n"), S.integer("tau")
G, m = S.define("G", "r_max + 2*R"), S.define("m", "(1 - beta)*omega")
s = S.markov_chain("s", i, transition="p", stationary="pi")
phi, r = S.vector("phi", over=i), S.symbol("r", over=(i, j))
S.assume("norm(phi(i)) <= 1 and abs(r(i, j)) <= r_max")
excited = S.assume(
    S.for_all("y", "sum(pi(i)*dot(phi(i), y)**2 for i) >= omega*norm(y)**2"), automatic=False
)
g = S.sample(
    "g", "(r(s(k), s(k + 1)) + beta*dot(phi(s(k + 1)), y) - dot(phi(s(k)), y))*phi(s(k))", mean="h"
)
P, theta = S.projection("P", containing="theta_star"), S.process("theta", initial="theta_0")
S.assume(S.for_all("y", "norm(P(y)) <= R and (norm(y) <= R implies P(y) == y)"))
S.assume("h(theta_star) == 0 and norm(theta_star) <= R and norm(theta_0) <= R")
S.update(theta, "P(theta(k) + alpha*g(k, theta(k)))", "update")
S.assume("0 < alpha <= 1/(2*m) and tau >= 0 and C*rho**tau <= alpha")
S.mixes(g, mean="h(y)", delay=tau, bias="G*C*rho**tau", where="norm(y) <= R")
e, z = S.sequence("e", "theta(k) - theta_star"), S.vector("z", random=True)

# Everything is bounded, and the mean update points to theta_star.
S.remember(S.induct("norm(theta(k)) <= R"))
bounded = S.assuming("norm(z) <= R").stationary("norm(g(k, z)) <= G")
size = S.use(bounded, z="theta(k)")
move = S.prove(
    "norm(theta(k + 1) - theta(k)) <= alpha*G",
    [size, S.nonexpansive(P, "theta(k) + alpha*g(k, theta(k))", "theta(k)")],
)
pull = S.stationary(
    "dot(g(k, theta(k)) - g(k, theta_star), e(k))"
    " <= beta/2*dot(phi(s(k + 1)), e(k))**2 - (1 - beta/2)*dot(phi(s(k)), e(k))**2"
)
inward = S.prove("dot(h(theta(k)), e(k)) <= -m*norm(e(k))**2", [pull, excited("e(k)")], "drift")
closer = S.prove("norm(e(k + 1))**2 <= norm(e(k) + alpha*g(k, theta(k)))**2")

# The noise u is close to its value v at the iterate of tau steps ago, and that has a small mean.
T, lag = S.case("k >= tau"), S.drift(move, tau)
T.define("u", "g(k, theta(k)) - h(theta(k))")
T.define("v", "g(k, theta(k - tau)) - h(theta(k - tau))")
steady = T.stationary(
    "norm(g(k, theta(k)) - g(k, theta(k - tau))) <= 2*norm(theta(k) - theta(k - tau))"
)
near = T.prove("norm(e(k - tau)) <= G")
change = T.prove("norm(u - v) <= 4*alpha*G*tau", [steady, lag])
first = T.prove("dot(u - v, e(k - tau)) <= 4*alpha*G**2*tau", [change, near])
second = T.prove("dot(u, theta(k) - theta(k - tau)) <= 2*alpha*G**2*tau", [size, lag])
step = T.prove(
    "norm(e(k + 1))**2 <= (1 - 2*alpha*m)*norm(e(k))**2 + 2*alpha*dot(v, e(k - tau))"
    " + alpha**2*G**2*(1 + 12*tau)",
    [closer, S.split(size)[0].squared(), inward, first, second],
    "step",
)
T.remember(T.use(bounded, z="theta(k - tau)"))
bias = T.mixing_bound(g, along="e(k - tau)", point="theta(k - tau)", using=near)
recursion = T.prove(
    "E[norm(e(k + 1))**2] <= (1 - 2*alpha*m)*E[norm(e(k))**2] + alpha**2*G**2*(3 + 12*tau)",
    [step, T.prove("E[dot(v, e(k - tau))] <= alpha*G**2", T.split(bias)[1], "mixing")],
)
start = S.prove("norm(e(tau)) <= norm(theta_0 - theta_star) + alpha*G*tau", S.use(lag, k=tau))
S.induct(
    "E[norm(e(k))**2] <= (1 - 2*alpha*m)**(k - tau)*(norm(theta_0 - theta_star) + alpha*G*tau)**2"
    " + alpha*G**2*(3 + 12*tau)/(2*m)",
    start=tau,
    using=[recursion, start.squared().expect(sga.TRIVIAL)],
    label="theorem",
)

chain = {0: 1, "k + 1": sga.one_of("s(k)", "3 - s(k)", weights=[3, 1])}
S.example(
    **{"n": 2, "s": chain, "p": "if(i == j, 3/4, 1/4)", "pi": "1/2", "C": "1/3", "rho": "1/2"},
    **{"phi": 1, "r": "3 - 2*i", "r_max": 1, "beta": 0, "omega": 1, "P": "max(-1, min(y, 1))"},
    **{"R": 1, "theta_0": 1, "theta_star": 0, "alpha": "1/8", "tau": 2},
)
