import json
import textwrap
from typing import NamedTuple

import pytest

from sgaproof.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        def refuse(constant):
            raise ValueError(f"{constant} is not JSON")

        return [json.loads(line, parse_constant=refuse) for line in self.out.splitlines()]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in an empty folder. None may end in a traceback."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        outcome = Outcome(stop.value.code, *capsys.readouterr())
        assert "Traceback" not in outcome.out + outcome.err
        return outcome

    return run


@pytest.fixture
def proof(tmp_path):
    """Write a proof file whose first two lines import sgaproof and make the setting S."""

    def write(body, name="paper.py", given='"0 < mu < 1", "L > 0"'):
        start = f"import sgaproof as sga\nS = sga.Setting({given})\n"
        (tmp_path / name).write_text(start + textwrap.dedent(body).lstrip("\n"), encoding="utf-8")
        return name

    return write
