"""Mutation-test the kernel on a scratch copy: `python tests/mutation/run.py [MODULE ...]`.

It fails unless the survivors are exactly those that survivors.txt explains.

mutmut's own runner skips decorated functions and tables, which is where the rules and axioms are.
So each mutant is written out whole, and imported afresh in a forked process (on Windows, use WSL).
Starting pytest would take longer than most mutants live, so the tests are called directly: those
in tests/kernel/ that are named after a kernel module, which use no fixtures and no search.
"""

import compileall
import os
import resource
import shutil
import sys
import tempfile
from collections import Counter
from importlib import import_module
from itertools import product
from pathlib import Path
from py_compile import PycInvalidationMode

from mutants import mutants

ROOT = Path(__file__).parents[2]
CPU_SECONDS = 5  # several times what all the tests need
PRELOADED = ("flint", "json", "numpy.random", "pytest", "unittest.mock")


def cases(test):
    """The arguments that `pytest.mark.parametrize` gives a test."""
    tables = []
    for mark in getattr(test, "pytestmark", ()):
        names, rows = mark.args[0].split(", "), mark.args[1]
        tables.append([zip(names, r if len(names) > 1 else [r], strict=True) for r in rows])
    for rows in product(*([dict(row) for row in table] for table in tables)):
        yield {name: value for row in rows for name, value in row.items()}


def run_tests(modules):
    for module in modules:
        for name, test in vars(import_module(f"kernel.test_{module}")).items():
            if name.startswith("test_"):
                for arguments in cases(test):
                    test(**arguments)


def fate(modules):
    """What the tests make of the kernel as it now stands in the copy."""
    if not (child := os.fork()):
        status = 1
        try:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
            run_tests(modules)
            status = 0
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return {0: "survived", 1: "killed"}.get(status, "timed out")


def explained():
    """The mutants listed under a reason; a reason is a comment, and a blank line ends its group."""
    text = Path(__file__).with_name("survivors.txt").read_text("utf-8")
    groups = (group.splitlines() for group in text.split("\n\n") if group.startswith("#"))
    return Counter(line for group in groups for line in group if not line.startswith("#"))


def survivors(path, tested):
    original, fates, names = path.read_text("utf-8"), Counter(), []
    own_first = sorted(tested, key=lambda module: not path.stem.startswith(module))
    for mutant in mutants(original):
        try:
            compile(mutant.source, path, "exec")
        except SyntaxError:
            continue
        path.write_text(mutant.source, "utf-8")
        fates[result := fate(own_first)] += 1
        if result == "survived":
            names.append(f"{path.stem}.{mutant.name}")
        elif result == "timed out":
            print(f"timed out: {path.stem}.{mutant.name}")
    path.write_text(original, "utf-8")
    print(f"{path.stem}: {dict(fates)}", flush=True)
    return fates, names


def main(copy, chosen):
    for folder in ("sgaproof", "tests/kernel"):
        shutil.copytree(ROOT / folder, copy / Path(folder).name)
    kernel = copy / "sgaproof" / "kernel"
    for folder in (kernel, copy / "kernel"):
        compileall.compile_dir(
            folder, quiet=1, force=True, invalidation_mode=PycInvalidationMode.CHECKED_HASH
        )
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(copy))
    for library in PRELOADED:
        import_module(library)

    modules = sorted(path.stem for path in kernel.glob("*.py"))
    tested = [module for module in modules if (copy / "kernel" / f"test_{module}.py").exists()]
    if any(fate([first, *tested]) != "survived" for first in tested):
        sys.exit("the tests fail with no mutation: run `pytest tests/kernel`")
    fates, found = Counter(), Counter()
    for module in chosen or modules:
        counts, names = survivors(kernel / f"{module}.py", tested)
        fates.update(counts)
        found.update(names)
    listed = Counter(n for n in explained().elements() if not chosen or n.split(".")[0] in chosen)
    print(f"{fates.total()} mutants: {dict(fates)}")
    for title, names in [("Not explained", found - listed), ("No longer survive", listed - found)]:
        if names:
            print(f"\n{title}:", *names.elements(), sep="\n")
    return found != listed


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch), sys.argv[1:]))
