"""The two lectures, written in the same proof language as a user's paper.

Each name is imported when it is first used, so that simulating their models loads no prover.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
