"""A lemma is proved in a function, and used with other names."""

from proof_files.sgd import sgd

import sgaproof as sga


def young():
    T = sga.Setting("c > 0")
    T.vector("u", random=True), T.vector("v", random=True)
    return T.prove("2*dot(u, v) <= c*norm(u)**2 + norm(v)**2/c", label="young")


S = sgd("0 < gamma <= 1/L")
S.use(young(), c="gamma", u="x(k)", v="g(k, x(k))", label="theorem")
