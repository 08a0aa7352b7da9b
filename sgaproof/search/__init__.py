"""The search for certificates and counterexamples. Nothing here is trusted.

Each name is imported when it is first used, so that replaying a proof loads no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sgaproof.search.ceilings import ceiling as ceiling
    from sgaproof.search.ceilings import is_exact as is_exact
    from sgaproof.search.points.finder import counterexample as counterexample

_HOMES = {
    "ceiling": "ceilings",
    "is_exact": "ceilings",
    "counterexample": "points.finder",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
