"""A schedule is defined by text inside a lambda."""

import sgaproof as sga

S = sga.Setting()
eta = S.let("eta", lambda k: S["1/(k + 1)"])
S.prove("0 < eta(k) <= 1", eta("k")).at("k + 1", label="theorem")
