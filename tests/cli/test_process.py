"""What only a real process shows: imports, encodings, pipes, and the pytest plugin."""

import os
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "sgaproof"]
HEAVY = {"numpy", "sympy", "flint", "numba", "z3", "lark"}


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)


@pytest.mark.parametrize(
    "arguments", [["-m", "sgaproof", "--help"], ["-c", "import sgaproof.pytest_plugin"]]
)
def test_nothing_heavy_is_imported(arguments):
    done = python("-X", "importtime", *arguments)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "sgaproof" in imported and not imported & HEAVY


def test_output_need_not_be_unicode(proof, tmp_path):
    file = proof('S.prove("mu < 2", label="Lemme é μ")')
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = python(*COMMAND[1:], "check", file, cwd=tmp_path, env=environment)
    assert done.returncode == 0 and r"Lemme \xe9 \u03bc" in done.stdout


def test_a_closed_pipe_is_quiet_and_does_not_say_refuted():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "prove", "x**2 >= 0"], **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_bad_input_says_so_though_nobody_reads_the_complaint():
    with subprocess.Popen([*COMMAND, "prove"], stderr=subprocess.PIPE) as process:
        process.stderr.close()
        assert process.wait() == 2


def test_output_that_cannot_be_written_is_a_plain_error(tmp_path):
    (tmp_path / "locked").touch()
    with open(tmp_path / "locked", "rb") as locked:
        command = [*COMMAND, "prove", "x**2 >= 0"]
        done = subprocess.run(command, stdout=locked, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and done.stderr.startswith("error: cannot write the output")


@pytest.mark.long
def test_each_result_is_one_test(proof, tmp_path):
    proof('S.prove("mu < 2", label="good")\nS.admit("mu < L", label="gap")\nS.prove("mu > 1")')
    proof("", "common.py")
    (tmp_path / "second.py").write_text('from common import S\nlemma = S.prove("mu**2 < 1")')
    (tmp_path / "script.py").write_text('open("ran", "w")')
    (tmp_path / "test_plain.py").write_text("def test_plain(): pass")
    # Pytest hands a file that is named on its command line to its own collector too.
    for paths, summary in (".", "2 failed, 3 passed"), ("paper.py", "2 failed, 1 passed"):
        options = ["-v", "-p", "no:hypothesispytest", "-p", "no:xdist"]
        done = python("-m", "pytest", *options, "--sgaproof", paths, cwd=tmp_path)
        assert summary in done.stdout.splitlines()[-1]
        assert "paper.py::gap FAILED" in done.stdout and "paper.py:5" in done.stdout
        assert "sgaproof.proof" not in done.stdout and not (tmp_path / "ran").exists()
