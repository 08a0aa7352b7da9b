"""Compiling a kernel on first use, through a cache that is never read stale or damaged."""

import ctypes
import hashlib
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

_OPTIONS = {"error_model": "numpy", "_nrt": False}
_PLAIN = {int: numba.int64, float: numba.float64, None: numba.void}
_compiling = threading.Lock()

inline: Callable[[Callable[..., Any]], Callable[..., Any]] = register_jitable(
    forceinline=True, no_cfunc_wrapper=True, **_OPTIONS
)


def _checksum(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(files)))).hexdigest()


# Numba watches only a function's own file, so each cached name covers all of these.
_FINGERPRINT = _checksum(Path(__file__).parent.glob("*.py"))[:16]


class Kernel:
    """A function on lanes. `python` runs it on arrays; `address` and calling run it compiled."""

    def __init__(self, python: Callable[..., Any]) -> None:
        hints = python.__annotations__.values()
        *takes, gives = (_PLAIN.get(hint) or hint.__metadata__[0] for hint in hints)
        self.python, self._signature = python, gives(*takes)
        self._code: Any = None

    @property
    def address(self) -> int:
        with _compiling:
            if self._code is None:
                self.python.__qualname__ = f"{self.python.__name__}_{_FINGERPRINT}"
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
        if sealed != _checksum(folder.glob(pattern)).encode():
            for file in folder.glob(pattern):
                file.unlink(missing_ok=True)
        code = self._compile(cache=True)
        if not code.cache_hits:
            seal.write_bytes(_checksum(folder.glob(pattern)).encode())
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
