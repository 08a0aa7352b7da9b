"""Check the convergence proofs of stochastic gradient algorithms.

`prove` decides one inequality, `result` derives a formula of the lectures, and `check` derives and
confirms them all. `simulate` and `confirm` run a recursion; a `Setting` holds a proof of your own.
"""

from importlib import import_module
from typing import Any

from sgaproof.errors import InputError

# Each name is imported when it is first used, so that no command pays for the others.
_HOMES = {
    "errors": "InputError Rejected",
    "kernel.signature": "INT REAL VECTOR OPERATOR COST",
    "kernel.syntax": "E IDENTITY ceil dot eq exp finite forall grad if_else implies independent "
    "inverse known log maximum minimum ne norm outer power spectrum sqrt total trace transpose",
    "search": "prove step_range recheck Verdict",
    "calculus.exponentials": "exp_positive exp_monotone power_below_exp log_bounds log_monotone",
    "calculus": "Setting Result ProofError",
    "calculus.instances.reading": "one_of",
    "lectures": "result",
    "report": "check",
    "numeric": "simulate confirm compare Bound model_from_csv LMS Logistic Quadratic FixedPoint "
    "Bellman Gradient Update Harmonic Gaussian Uniform Signs Finite",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = ["InputError", *_HOME_OF]


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOME_OF)
