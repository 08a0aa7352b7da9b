"""Claims on probabilities that one `prove` settles, each with a false twin."""

from functools import cache

import sgaproof as sga


@cache
def setting():
    S = sga.Setting("a > 0", "sigma > 0", "c > 0", "0 < delta < 1")
    S.assume(S.integer("T") >= 1)
    S.vector("v"), S.symbol("t"), S.process("x")
    S.noise("u", sort=sga.REAL, variance="sigma**2"), S.noise("s", variance="sigma**2")
    S.define("A", "u(k) > 0"), S.define("B", "norm(s(k)) < 1"), S.define("C", "u(k + 1) > a")
    S.sub_gaussian(S.noise("xi"), scale="sigma")
    S.sub_gaussian(S.noise("zeta"), proxy="sigma**2")
    S.sub_gaussian(S.noise("z", sort=sga.REAL), proxy="sigma**2")
    S.noise("b", sort=sga.REAL), S.noise("r", mean="m", sort=sga.REAL), S.noise("w")
    S.assume("abs(b(k)) <= c"), S.assume("0 <= r(k) <= 1"), S.assume("norm(w(k)) <= c")
    S.coin("flip", "delta"), S.random_map("g")
    S.sub_gaussian("g(k, y) - y", proxy="sigma**2")
    return S


SUM = "sum(b(j) for 0 <= j < T)"
EVERY = "for all j: 0 <= j < T implies"

# A claim, the piece of it that its false twin replaces, and what replaces it. Then the premises.
EVENTS = [
    ("0 <= P(A) <= 1", "<= 1", "< 1"),
    ("P(A) + P(not A) == 1", "not A", "u(k) < 0"),
    ("P(u(k) <= 0 | past) == 1 - P(A | past)", "<= 0", "< 0"),
    ("P(A and B) <= P(A)", "and", "or"),
    ("P(u(k) > 2*a) <= P(u(k) > a)", "2*a", "a/2"),
    ("P(A or B or C) <= P(A) + P(B) + P(C)", " + P(C)", ""),
    ("P(A and B) >= P(A) + P(B) - 1", "- 1", "- 1/2"),
    ("P(A or B) == P(A) + P(B) - P(A and B)", "- P(A and B)", "- P(A)*P(B)"),
    ("P(abs(u(k)) > a) <= P(u(k) > a) + P(u(k) < -a)", "< -a", "< -2*a"),
    ("P(u(k)**2 >= 0) == 1", ">= 0", "> 0"),
    ("P(A and B) >= 1 - 2*delta", "2*delta", "delta", "P(A) >= 1 - delta", "P(not B) <= delta"),
    ("P(A or C) >= 1 - delta", "or", "and", "P(A) >= 1 - delta", "P(B) >= 1 - delta"),
    ("P(A) <= delta", "delta", "delta/2", "P(A | past) <= delta"),
    (f"P({EVERY} u(j) <= a) >= 1 - T*delta", "T*delta", "delta", "P(u(k) > a) <= delta"),
    (f"P({EVERY} u(j) <= a) >= 1 - delta", "<= a", "<= 0", "P(u(k) <= a | past) >= 1 - delta/T"),
    (
        "P(for some j: 1 <= j <= T and u(j) > a) <= sum(P(u(j) > a) for 1 <= j <= T)",
        "for 1 <= j <= T",
        "for 1 <= j < T",
    ),
    (f"P({EVERY} u(j) <= 2*a) >= P({EVERY} u(j) <= a)", "2*a", "a/2"),
    (f"P(u(0) <= a) >= P({EVERY} u(j) <= a)", "u(0)", "u(T)"),
    (f"({EVERY} u(j) <= a) implies sum(u(j) for 0 <= j < T) <= T*a", "T*a", "a"),
]
TAILS = [
    ("P(flip(k) == 1 | past) == delta", "== 1", "== 0"),
    ("P(abs(sum(flip(j) for 0 <= j < T)/T - delta) >= a) <= 2*exp(-2*T*a**2)", "2*exp", "exp"),
    ("P(abs(sum(u(j) for 0 <= j < T)) >= a) <= T*sigma**2/a**2", "T*sigma", "sigma"),
    (
        "abs(z(k)) <= sigma*sqrt(2*log(2/delta)) with probability at least 1 - delta",
        "sqrt(2*",
        "sqrt(1/9*",
    ),
    ("P(abs(u(k)) >= a) <= E[abs(u(k))]/a", "E[abs(u(k))]", "E[u(k)]"),
    ("P(abs(u(k)) >= a | past) <= sigma**2/a**2", "sigma**2", "sigma**2/2"),
    ("P(norm(s(k)) > a) <= sigma**2/a**2", "sigma**2", "sigma**2/2"),
    ("norm(s(k))**2 <= sigma**2/delta with probability at least 1 - delta", "/delta", ""),
    ("P(abs(r(k) - m) >= a | past) <= E[(r(k) - m)**2 | past]/a**2", "/a**2", "/(2*a**2)"),
    ("P(u(k)**2 + c > a + c) <= sigma**2/a", "sigma**2/a", "sigma**2/(a + c)"),
    (f"P({EVERY} norm(s(j))**2 <= T*sigma**2/delta) >= 1 - delta", "T*sigma", "sigma"),
    ("P(z(k) >= a | past) <= exp(-a**2/(2*sigma**2))", "(2*sigma**2)", "sigma**2"),
    ("P(abs(z(k)) > a) <= 2*exp(-a**2/(2*sigma**2))", "2*exp", "exp"),
    ("P(norm(xi(k))**2 >= a) <= exp(1 - a/sigma**2)", "1 - a", "-a"),
    ("P(norm(xi(k))**2 <= sigma**2*(1 + log(1/delta))) >= 1 - delta", "1 + ", ""),
    (f"P({SUM} >= a) <= exp(-a**2/(2*T*c**2))", "2*T*", "2*"),
    (f"P(abs({SUM}) >= a) <= 2*exp(-a**2/(2*T*c**2))", "2*exp", "exp"),
    (f"P({SUM} <= c*sqrt(2*T*log(1/delta))) >= 1 - delta", "2*T*", "2*"),
    (f"P({SUM}/T <= -a) <= exp(-T*a**2/(2*c**2))", "-T*", "-T**2*"),
    ("P(sum(r(j) for 1 <= j <= T)/T - m >= a) <= exp(-2*T*a**2)", "-2*", "-4*"),
]
MOMENTS = [
    ("E[exp(dot(v, xi(k))) | past] <= exp(3/4*sigma**2*norm(v)**2)", "3/4", "1/4"),
    ("E[exp(2*b(k)/c) | past] <= exp(6*E[b(k)**2 | past]/c**2)", "6*", "2*"),
    ("E[exp(dot(v, g(k, x(k)) - x(k))) | past] <= exp(sigma**2*norm(v)**2/2)", " - x(k)", ""),
    (
        "E[exp(dot(v, xi(k)) + norm(xi(k))**2/(4*sigma**2)) | past]"
        " <= exp(2*sigma**2*norm(v)**2 + 1/4)",
        "+ 1/4",
        "+ 1/5",
    ),
    ("E[exp(dot(x(k), xi(k))) | past] <= exp(sigma**2*norm(x(k))**2)", "sigma**2*", "sigma**2/4*"),
    ("E[exp(dot(v, xi(k)) - sigma**2*norm(v)**2)] <= 1", "- sigma**2*", "- sigma**2/4*"),
    ("E[exp(norm(xi(k))**2/(2*sigma**2)) | past] <= exp(1/2)", "1/2", "1/3"),
    ("E[exp(t*dot(x(k), zeta(k))) | past] <= exp(t**2*sigma**2*norm(x(k))**2/2)", "**2/2", "**2/3"),
    ("E[exp(t*z(k + 1))] <= exp(t**2*sigma**2/2)", "**2/2", "**2/3"),
    ("E[exp(t*b(k)) | past] <= exp(t**2*c**2/2)", "**2/2", "**2/3"),
    ("E[exp(t*(r(k) - m)) | past] <= exp(t**2/8)", "/8", "/9"),
    ("E[exp(dot(x(k), w(k))) | past] <= exp(c**2*norm(x(k))**2/2)", "**2/2", "**2/3"),
    ("E[exp(b(k)/c) | past] <= exp(E[b(k)**2 | past]/c**2)", "/c**2", "/(3*c**2)"),
    (f"E[exp(t*{SUM})] <= exp(T*t**2*c**2/2)", "T*t", "t"),
    (
        "E[exp(sum(dot(x(j), xi(j)) - sigma**2*norm(x(j))**2 for 0 <= j < k))] <= 1",
        "- sigma**2*",
        "- sigma**2/4*",
    ),
]


def prove(claim, *premises, seconds=10):
    S = setting().branch()
    S.seconds = seconds
    return S.prove(claim, [S.assume(premise, automatic=False) for premise in premises])
