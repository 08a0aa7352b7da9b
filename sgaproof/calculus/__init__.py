"""The language that proofs are written in. It finds steps; only the kernel accepts them."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
