"""Keep a user's `random.py` or `numpy.py` from standing in for the module that sgaproof needs.

Python looks first in the folder of the running script or proof file. That stays so for the user's
own imports, and for all that do not come from sgaproof.
"""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import FrameType

PACKAGE = os.path.dirname(__file__) + os.sep


class InstalledFirst:
    """An entry for `sys.meta_path`."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        first = sys.path[0] if sys.path else None
        if path is not None or not isinstance(first, str):
            return None
        if not os.path.isfile(os.path.join(first, f"{name}.py")):
            return None
        folder = os.path.realpath(first)
        others = (entry for entry in sys.path if os.path.realpath(entry) != folder)
        return PathFinder.find_spec(name, [*others]) if _is_asked_by_sgaproof(folder) else None


def _is_asked_by_sgaproof(folder: str) -> bool:
    frame: FrameType | None = sys._getframe(2)
    while frame:
        file = frame.f_code.co_filename
        if file.startswith(PACKAGE):
            return True
        if not file.startswith("<") and os.path.realpath(os.path.dirname(file)) == folder:
            return False
        frame = frame.f_back
    return False


if PathFinder in sys.meta_path:
    sys.meta_path.insert(sys.meta_path.index(PathFinder), InstalledFirst)
