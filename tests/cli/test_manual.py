"""The manual's commands give what it shows."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.long
@pytest.mark.parametrize("page", ["docs/command-line.md", "docs/papers.md", "README.md"])
def test_each_example(run, page):
    manual = (ROOT / page).read_text(encoding="utf-8")
    shutil.copytree(ROOT / "docs" / "paper", "docs/paper")
    for text, name in re.findall(r"(# (\w+\.py)\n.*?)```", manual, re.DOTALL):
        Path(name).write_text(text)
    examples = re.findall(r"^\$ sgaproof (.*)\n((?:[^$`\n].*\n)*)", manual, re.MULTILINE)
    assert len(examples) == manual.count("$ sgaproof") > 0
    for command, shown in examples:
        printed = run(*shlex.split(command)).out
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown, printed, flags), printed
