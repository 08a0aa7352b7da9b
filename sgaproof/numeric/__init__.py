"""Run recursions, and hold bounds and proved results against them.

Each name is imported when it is first used, so that a simulation loads no prover.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
