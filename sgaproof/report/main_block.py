"""The lines under `if __name__ == "__main__":`, which are part of a proof if they take a step.

Any others, such as a plot or a simulation, are left for when the file is run as a script.
"""

import ast
import inspect
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from sgaproof.proof.result import Result
from sgaproof.setting import Setting

GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")
# Files, dicts, arrays, plots and instances have methods of these names too.
COMMON = {"apply", "at", "average", "close", "instance", "limit", "solve", "update", "use"}


def guarded_steps(tree: ast.Module, variables: Mapping[str, object], folder: Path) -> ast.Module:
    """The guarded blocks that may take a step, themselves or through the author's functions."""
    blocks = (n for n in tree.body if isinstance(n, ast.If) and ast.unparse(n.test) in GUARDS)
    proofs = (b for b in blocks if any(_is_step(n, variables) for n in _reached(b, tree, folder)))
    return ast.Module([line for block in proofs for line in block.body], [])


def _is_step(node: ast.AST, variables: Mapping[str, object]) -> bool:
    if not isinstance(node, ast.Attribute) or node.attr not in _steps():
        return False
    owner = variables.get(ast.unparse(node.value))
    return node.attr not in COMMON or isinstance(owner, Setting | Result)


@cache
def _steps() -> frozenset[str]:
    methods = (m for of in (Setting, Result) for m in inspect.getmembers(of, inspect.isfunction))
    return frozenset(name for name, f in methods if "label" in inspect.signature(f).parameters)


def _reached(block: ast.AST, tree: ast.Module, folder: Path) -> Iterator[ast.AST]:
    """The nodes of a block, and of each function and class that it names, directly or not."""
    bodies = defaultdict(list)
    for node in _with_neighbours(tree, folder, set()):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            bodies[node.name].append(node)
    waiting = [block]
    while waiting:
        for node in ast.walk(waiting.pop()):
            yield node
            waiting += bodies.pop(getattr(node, "id", "") or getattr(node, "attr", ""), [])


def _with_neighbours(tree: ast.Module, folder: Path, seen: set[str]) -> Iterator[ast.AST]:
    """The nodes of a file, and of those beside it that it imports."""
    for node in ast.walk(tree):
        yield node
        name = node.name if isinstance(node, ast.alias) else getattr(node, "module", None)
        if name and name not in seen:
            seen.add(name)
            with suppress(OSError, SyntaxError, ValueError):
                neighbour = ast.parse((folder / f"{name}.py").read_bytes())
                yield from _with_neighbours(neighbour, folder, seen)
