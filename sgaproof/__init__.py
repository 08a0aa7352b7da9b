"""Check the convergence proofs of stochastic gradient algorithms.

`prove` decides one inequality, `result` derives a formula of the lectures, and `check` derives and
confirms them all. `simulate` and `confirm` run a recursion; a `Setting` holds a proof of your own.

PYTEST_DONT_REWRITE: without this word, pytest warns of a plugin that was imported before it.
"""

from . import import_guard  # noqa: F401  (before any import that a user's file could shadow)

# isort: split
import lazy_loader

__version__ = "0.1.0"

# Each name of `__init__.pyi` is imported when it is first used, so no command pays for the others.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
