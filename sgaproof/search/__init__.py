"""The search for certificates and counterexamples. Nothing here is trusted.

Each name is imported when it is first used, so that replaying a proof loads no solver.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
