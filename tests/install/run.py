"""Install the last commit in each way that users do, and use it from outside the checkout.

Name routes to run only those. uv finds each Python on the PATH, or fetches it.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv", "--quiet"]
C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
# Each route has its own Python, and its own encoding other than UTF-8.
ROUTES = {
    "wheel": ("3.11", {"PYTHONIOENCODING": "ascii"}),  # with the lowest versions that are declared
    "sdist": ("3.12", {"PYTHONIOENCODING": "cp1252"}),
    "git": ("3.13", C_LOCALE),
}
USES = [
    ["prove", "norm(a + b)^4 <= 8*norm(a)^4 + 8*norm(b)^4", "--vectors", "a,b", "--save", "p.json"],
    ["recheck", "p.json"],
    ["confirm", "lms", "--runs", "1000", "--plot", "lms.png"],
    ["latex", "3.90", "-o", "3.90.tex"],
]
# The tests that lean hardest on the dependencies.
SHARE = [
    *("README.md", "docs/testing.md", "tests/cli/test_claim_commands.py"),
    *("tests/language/test_sympy.py", "tests/search/test_certify.py"),
    "tests/numeric/engine/test_generators.py",
]


def run(*command, **options):
    start, words = time.monotonic(), list(map(str, command))
    done = subprocess.run(words, capture_output=True, text=True, errors="replace", **options)
    shown = " ".join(Path(word).name if os.path.isabs(word) else word for word in words)
    print(f"  {time.monotonic() - start:5.1f} s  {shown[:90]}", flush=True)
    if done.returncode:
        sys.exit(f"exit status {done.returncode}\n{done.stdout}{done.stderr}")


@contextmanager
def read_only(*trees):
    """Lock the folders, and give the prefix under which a command obeys the lock."""
    folders = [Path(folder) for tree in trees for folder, _, _ in os.walk(tree)]
    for folder in folders:
        folder.chmod(0o555)
    try:
        as_root = sys.platform == "linux" and os.geteuid() == 0
        yield ["setpriv", "--bounding-set=-dac_override"] if as_root else []
    finally:
        for folder in folders:
            folder.chmod(0o755)


def install(route, clone, venv):
    run(*UV, "venv", "--python", ROUTES[route][0], venv)
    pip = [*UV, "pip", "install", "--python", venv]
    if route == "wheel":
        lowest = "--resolution", "lowest-direct", "--only-binary", ":all:"
        run(*pip, *lowest, "-r", clone / "pyproject.toml", "--extra", "plot")
    archives = {"wheel": "*.whl", "sdist": "*.tar.gz"}
    source = next(clone.glob(f"dist/{archives[route]}")) if route in archives else clone
    run(*pip, f"sgaproof[plot] @ {'git+' * (route == 'git')}{source.as_uri()}")


def use(route, clone, venv, desk, home):
    programs = venv / ("Scripts" if os.name == "nt" else "bin")
    python, sgaproof = programs / "python", programs / "sgaproof"
    homes = dict.fromkeys(["HOME", "USERPROFILE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"], str(home))
    there = {"cwd": desk, "env": os.environ | homes | ROUTES[route][1]}
    shutil.copy(clone / "tests/install/user_script.py", desk)
    run(sgaproof, "check", **there)
    for arguments in USES:
        run(sgaproof, *arguments, **there)
    run(python, "user_script.py", **there)

    for compiled in [*venv.rglob("*.nbi"), *venv.rglob("*.nbc")]:
        compiled.unlink()
    with read_only(venv, home) as obeying:
        run(*obeying, sgaproof, "confirm", "lms", "--runs", "1000", "--plot", "lms.png", **there)
    if os.name != "nt" and any(venv.rglob("*.nbi")):
        sys.exit("the install was not read-only")

    if route == "wheel":
        run(python, "-m", "pytest", "--quiet", *SHARE, cwd=clone)
    if route == "git":
        mypy = sys.executable, "-m", "mypy", "--strict", "--python-executable", python
        run(*mypy, "--python-version", ROUTES[route][0], "user_script.py", cwd=desk)


def main(routes):
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        run("git", "clone", ROOT, clone)
        run(*UV, "build", clone)
        for route in routes:
            print(f"{route}, on Python {ROUTES[route][0]}", flush=True)
            venv, desk, home = (Path(scratch, route, name) for name in ("venv", "a desk", "home"))
            install(route, clone, venv)
            desk.mkdir()
            home.mkdir()
            use(route, clone, venv, desk, home)


if __name__ == "__main__":
    main(sys.argv[1:] or ROUTES)
