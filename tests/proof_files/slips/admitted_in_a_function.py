"""A lemma is admitted inside a function.

Reported as: unproved|assumed|admit
"""

import sgaproof as sga


def lemma():
    sga.Setting("a > 0").admit("a < 1", label="lemma")


lemma()
S = sga.Setting("b > 0")
S.prove("b**2 > 0", label="theorem")
