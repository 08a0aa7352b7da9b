"""Compiling a kernel on first use, through a cache that is never read stale or damaged."""

import ctypes
import hashlib
import threading
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

from sgaproof.numeric.engine.streams import LANES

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


def _checksum(files: Iterable[Path]) -> bytes:
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(files)))).hexdigest().encode()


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
                    self._code = self._through_the_cache()
                except (RuntimeError, OSError):  # nowhere to write, or the disk is full
                    self._code = self._compile(cache=False)
        return int(self._code.address)

    def _through_the_cache(self) -> Any:
        """Numba would run damaged machine code, so its files are used only under their checksum."""
        folder, name = Path(FunctionCache(self.python).cache_path), self.python.__qualname__
        pattern, seal = f"*.{name}-*.nb[ci]", folder / f"{name}.sha256"
        sealed = seal.read_bytes() if seal.exists() else b""
        if sealed != _checksum(folder.glob(pattern)):
            for file in folder.glob(pattern):
                file.unlink(missing_ok=True)
        code = self._compile(cache=True)
        if not code.cache_hits:
            seal.write_bytes(_checksum(folder.glob(pattern)))
        return code

    def _compile(self, cache: bool) -> Any:
        """NUMBA_DISABLE_JIT is for debugging the user's functions; these cannot run without it."""
        config: Any = numba.config
        config.reload_config()
        disabled, config.DISABLE_JIT = config.DISABLE_JIT, 0
        try:
            return numba.cfunc(self._signature, cache=cache, **_OPTIONS)(self.python)
        finally:
            config.DISABLE_JIT = disabled

    def __call__(self, *arguments: Any) -> None:
        """Run on integers and contiguous arrays, with the interpreter's lock released."""
        words = [a.ctypes.data if isinstance(a, np.ndarray) else a for a in arguments]
        ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(words))(self.address)(*words)


def kernel(signature: Any) -> Callable[[Callable[..., Any]], Kernel]:
    return lambda function: Kernel(function, signature)
