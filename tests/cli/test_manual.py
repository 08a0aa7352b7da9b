"""The manual's commands give what it shows."""

import doctest
import re
import shlex
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text(encoding="utf-8")


def test_each_example(run):
    Path("paper.py").write_text(re.search(r"(# paper.py\n.*?)```", MANUAL, re.DOTALL)[1])
    examples = re.findall(r"^\$ sgaproof (.*)\n((?:[^$`\n].*\n)*)", MANUAL, re.MULTILINE)
    assert len(examples) == MANUAL.count("$ sgaproof") > 0
    for command, shown in examples:
        printed = run(*shlex.split(command)).out
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown, printed, flags), printed
