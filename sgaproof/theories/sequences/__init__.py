"""Limits, series and recursions of real sequences, as proofs with decaying step-sizes need them.

Each step takes the setting first, and a sequence by its value at the present index, such as
"mu(k)**2". Claims are text: "u(k) -> c as k -> oo", "limsup_k u(k) <= c", "sum_k u(k) converges",
"sum_k u(k) diverges". Recursions with a constant rate are left to the methods of `Setting`.

>>> from sgaproof.theories.sequences import comparison_test, p_series
>>> S = sga.Setting("tau > 0", "mu_k == tau/(k + 1)")
>>> comparison_test(S, "mu(k)", "1/tau", p_series(S, 1)).statement
sum_k mu(k) diverges
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
