"""Compiling a kernel on first use, through a cache that cannot go stale."""

import ctypes
import hashlib
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from sgaproof.numeric.streams import LANES

_OPTIONS = {"error_model": "numpy", "_nrt": False}
_compiling = threading.Lock()

inline: Callable[[Callable[..., Any]], Callable[..., Any]] = register_jitable(
    forceinline=True, no_cfunc_wrapper=True, **_OPTIONS
)


@cache
def _fingerprint() -> str:
    """Numba watches only a function's own file, so each cached name covers all of these."""
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(repr([LANES, *map(Path.read_bytes, sources)]).encode()).hexdigest()[:16]


class Kernel:
    """A function on lanes. `python` runs it on arrays; `address` and calling run it compiled."""

    def __init__(self, python: Callable[..., Any], signature: Any) -> None:
        self.python, self._signature = python, signature
        self._code: Any = None

    @property
    def address(self) -> int:
        with _compiling:
            if self._code is None:
                self.python.__qualname__ = f"{self.python.__name__}_{_fingerprint()}"
                try:
                    self._code = self._compile(cache=True)
                except (RuntimeError, OSError):  # nowhere to write, or the disk is full
                    self._code = self._compile(cache=False)
        return int(self._code.address)

    def _compile(self, cache: bool) -> Any:
        return numba.cfunc(self._signature, cache=cache, **_OPTIONS)(self.python)

    def __call__(self, *arguments: Any) -> None:
        """Run on integers and contiguous arrays, with the interpreter's lock released."""
        words = [a.ctypes.data if isinstance(a, np.ndarray) else a for a in arguments]
        ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(words))(self.address)(*words)


def kernel(signature: Any) -> Callable[[Callable[..., Any]], Kernel]:
    return lambda function: Kernel(function, signature)
