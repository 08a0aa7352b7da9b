"""Nothing around sgaproof breaks it, and no crash is taken for a refutation."""

import os
import subprocess
import sys

import pytest
import typer

import sgaproof as sga
from sgaproof.cli import main
from sgaproof.search import worker

SHADOWS = ["logging", "random", "json", "numpy", "fractions", "pickle", "lark", "psutil", "queue"]
SCRIPT = """
from statistics import MINE
S.prove("mu**2 < 1", label=MINE)
print("verdict", sga.prove("x**2 >= 0", timeout=60).status)
"""


def python(folder, *arguments, path=None):
    entries = filter(None, [path, os.environ.get("PYTHONPATH")])
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, entries))}
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, text=True, cwd=folder, env=env)


@pytest.mark.parametrize("command", [[], ["-m", "sgaproof", "check"]])
def test_a_neighbour_stands_in_only_where_the_user_imports_it(proof, tmp_path, command):
    for name in SHADOWS:
        (tmp_path / f"{name}.py").write_text(f"raise SystemExit('my own {name}')")
    (tmp_path / "statistics.py").write_text("MINE = 'mine'")
    done = python(tmp_path, *command, proof(SCRIPT))
    assert done.returncode == 0 and "verdict proved" in done.stdout + done.stderr


@pytest.fixture
def sitecustomize(tmp_path, monkeypatch):
    worker.stop_workers()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    yield (tmp_path / "sitecustomize.py").write_text
    worker.stop_workers()


def test_python_may_print_as_it_starts(sitecustomize):
    sitecustomize("import os; print('Welcome', flush=True); os.write(2, b'\\xff no end of line')")
    assert sga.prove("x**2 >= 0", timeout=60).status == "proved"


def test_a_search_that_cannot_start_says_why(sitecustomize):
    sitecustomize("import sys; sys.modules['pickle'] = None")
    verdict = sga.prove("x**2 >= 0", timeout=60)
    assert verdict.status == "unknown" and "did not start" in verdict.message
    assert "pickle" in verdict.message


def test_pytest_may_be_started_after_the_import(tmp_path):
    (tmp_path / "test_one.py").write_text("def test_one(): pass")
    script = "import sgaproof, pytest; raise SystemExit(pytest.main(['-W', 'error']))"
    done = python(tmp_path, "-W", "error", "-c", script)
    assert done.returncode == 0 and "1 passed" in done.stdout


def test_a_library_that_does_not_load_is_no_refutation(tmp_path):
    (tmp_path / "typer.py").write_text("raise ImportError('half installed')")
    done = python(tmp_path.parent, "-m", "sgaproof", "prove", "x > 0", path=tmp_path)
    assert done.returncode == 3 and "half installed" in done.stderr


@pytest.mark.parametrize(
    ("crash", "status"),
    [
        (EOFError("an empty cache"), 3),
        (typer.Abort(), 3),
        (MemoryError(), 3),
        (RecursionError(), 3),
        (GeneratorExit(), 3),
        (SystemExit(1), 3),
        (SystemExit(0), 3),
        (SystemExit("giving up"), 3),
        (KeyboardInterrupt(), 130),
    ],
    ids=repr,
)
def test_no_crash_says_refuted_or_proved(monkeypatch, capsys, crash, status):
    def prove(*_):
        raise crash

    monkeypatch.setattr(sga.search, "prove", prove)
    with pytest.raises(SystemExit) as stop:
        main(["prove", "x > 0"])
    assert stop.value.code == status
    assert status == 130 or type(crash).__name__ in capsys.readouterr().err


@pytest.mark.parametrize(
    "line", ["raise SystemExit(1)", "raise SystemExit(0)", "raise EOFError", "(f := lambda: f())()"]
)
def test_a_proof_file_that_stops_is_bad_input(run, proof, line):
    assert run("check", proof(f'S.prove("mu < 2", label="a")\n{line}')).status == 2
