"""The past: what is known at each index."""

from sgaproof.kernel.signature import FIELD, INT
from sgaproof.kernel.syntax import coarser, forall, implies
from sgaproof.kernel.terms import variable

FILTRATION = variable("past", (INT, FIELD))
GROWS = forall(
    INT, lambda j: forall(INT, lambda k: implies(j <= k, coarser(FILTRATION(j), FILTRATION(k))))
)
