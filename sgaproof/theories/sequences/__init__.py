"""Limits, series and recursions of real sequences, as proofs with decaying step-sizes need them.

Each step takes the setting first, and a sequence by its value at the present index, such as
"mu(k)**2". Claims are text: "u(k) -> c as k -> oo", "limsup_k u(k) <= c", "sum_k u(k) converges",
"sum_k u(k) diverges". Recursions with a constant rate are left to the methods of `Setting`.

Examples:
    >>> from sgaproof.theories.sequences import comparison_test, p_series
    >>> S = sga.Setting("tau > 0", "mu_k == tau/(k + 1)")
    >>> comparison_test(S, "mu(k)", "1/tau", p_series(S, 1)).statement
    sum_k mu(k) diverges
"""

from sgaproof.theories.sequences.curves import along_curve, gronwall
from sgaproof.theories.sequences.damping import chung, dies_out, robbins_siegmund
from sgaproof.theories.sequences.limits import (
    at_each_outcome,
    by_epsilon,
    from_squares,
    limit_of,
    near,
    over_time,
    shift,
    squeeze,
)
from sgaproof.theories.sequences.series import comparison_test, p_series, terms_vanish

__all__ = [
    "along_curve",
    "at_each_outcome",
    "by_epsilon",
    "chung",
    "comparison_test",
    "dies_out",
    "from_squares",
    "gronwall",
    "limit_of",
    "near",
    "over_time",
    "p_series",
    "robbins_siegmund",
    "shift",
    "squeeze",
    "terms_vanish",
]
