"""The laws of exp, log, roots and powers, which a certificate does not know by itself.

They are theorems of the kernel, derived from its one cited theorem on exp. `laws` takes them at the
terms of a goal, both for a step of a setting and for a single claim.
"""

from sgaproof.search.elementary.in_play import laws

__all__ = ["laws"]
