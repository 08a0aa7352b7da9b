"""The tutorial, followed from top to bottom in an empty folder, gives what it shows."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.long

TUTORIAL = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", TUTORIAL, re.DOTALL | re.MULTILINE)
PROGRAMS = {
    "python": [sys.executable],
    "sgaproof": [sys.executable, "-m", "sgaproof"],
    "pytest": [sys.executable, "-m", "pytest"],
    "pdflatex": ["pdflatex"],
}


def save(block, files, folder):
    """A block's first line names its file, and says whether it continues it or mends its end."""
    name, _, place = block.splitlines()[0][2:].partition(", ")
    earlier = files.get(name, []) if place else []
    files[name] = [*(earlier[:-1] if place.startswith("in place") else earlier), block]
    (folder / name).write_text("".join(files[name]), encoding="utf-8")


def run(command, shown, folder):
    program, *arguments = shlex.split(command, comments=True)
    done = subprocess.run(
        [*PROGRAMS[program], *arguments], cwd=folder, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == int(command.partition("# exits with ")[2] or 0), done
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(shown, done.stdout, flags), done.stdout


def commands(block):
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, files = tmp_path_factory.mktemp("tutorial"), {}
    for language, block in BLOCKS:
        if language != "console":
            save(block, files, folder)
        for command, shown in commands(block):
            if not command.startswith("pdflatex"):
                run(command, shown, folder)
    return folder


def test_the_tutorial_ends_with_a_plot_and_an_appendix(folder):
    assert (folder / "sgd.png").read_bytes().startswith(b"\x89PNG")
    assert "compressed gradients" in (folder / "appendix.tex").read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_paper_compiles(folder):
    [(command, shown)] = [c for _, b in BLOCKS for c in commands(b) if c[0].startswith("pdflatex")]
    run(command, shown, folder)
    assert (folder / "paper.pdf").exists()
