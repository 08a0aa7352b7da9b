"""The runner of the long searches tells a fault from a case that took too long."""

from collections import Counter

import fuzz
import pytest

from sgaproof.search import budget


def endless(_):
    any(n for n in iter(int, 1))


@pytest.mark.parametrize(
    ("examine", "ending"),
    [(lambda n: Counter([n]), "finished"), (endless, "cut short"), (lambda n: 1 / 0, "FAILED")],
)
def test_each_ending_is_reported(monkeypatch, capsys, examine, ending):
    monkeypatch.setattr(budget, "GRACE", 0.01)
    monkeypatch.setitem(fuzz.SEARCHES, "claims", fuzz.Search(examine, 1, 0.01))
    assert fuzz.run_case(("claims", 7))[1] == ending
    assert ("fuzz.py claims 7" in capsys.readouterr().out) == (ending == "FAILED")


def test_a_run_that_covers_nothing_does_not_pass(monkeypatch, capsys):
    monkeypatch.setattr(fuzz, "LONGEST", 1e-9)
    assert fuzz.main("proofs", 0, 3) == 1
    assert "not run, for lack of time: 3" in capsys.readouterr().out
