"""The search for Positivstellensatz certificates. The kernel checks whatever it finds.

`cases` splits a claim along its connectives, and `problem` makes each case polynomial. `stages`
then tries methods from cheap to costly. Most of them reduce the sign of one polynomial to the signs
of simpler ones, steered by sample points that rule out false subgoals at once.
"""

from sgaproof.search.certify.cases import find_certificate
from sgaproof.search.logic import used_facts

__all__ = ["find_certificate", "used_facts"]
