"""A guard stands after the quotient that it protects."""

import sgaproof as sga

S = sga.Setting()
S.prove("1/d > 0 or d <= 0", label="either")
S.prove("(1/d > 1 and d > 0) implies d < 1", label="both")
