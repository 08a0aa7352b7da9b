"""The search for certificates and counterexamples. Nothing here is trusted.

Each name is imported when it is first used, so that replaying a proof loads no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sgaproof.search.batch import prove_file as prove_file
    from sgaproof.search.batch import prove_many as prove_many
    from sgaproof.search.ceilings import ceiling as ceiling
    from sgaproof.search.ceilings import is_exact as is_exact
    from sgaproof.search.points.finder import counterexample as counterexample
    from sgaproof.search.prover import prove as prove
    from sgaproof.search.ranges import StepRange as StepRange
    from sgaproof.search.ranges import step_range as step_range
    from sgaproof.search.replay import recheck as recheck
    from sgaproof.search.verdict import Verdict as Verdict

_HOMES = {
    "prove_file": "batch",
    "prove_many": "batch",
    "ceiling": "ceilings",
    "is_exact": "ceilings",
    "counterexample": "points.finder",
    "prove": "prover",
    "StepRange": "ranges",
    "step_range": "ranges",
    "recheck": "replay",
    "Verdict": "verdict",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
