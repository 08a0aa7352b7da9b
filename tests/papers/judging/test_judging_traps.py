"""Small papers that tempt a wrong verdict. A line that ends in `% false` is false as it stands."""

from pathlib import Path

import pytest

TRAPS = sorted(Path(__file__).with_name("traps").glob("*.tex"))


@pytest.mark.long
@pytest.mark.parametrize("trap", TRAPS, ids=lambda path: path.stem)
def test_what_is_false_does_not_pass(judged, trap):
    found = judged("\n" + trap.read_text())
    verdicts = [(step.formula.place, step) for step in found.steps]
    verdicts += [(summary.theorem.place, summary) for summary in found.theorems]
    marked = [(found.comments[place.line], place, verdict) for place, verdict in verdicts]
    assert {place.line for mark, place, _ in marked if mark} == {
        line for line, mark in found.comments.items() if mark
    }
    for mark, place, verdict in marked:
        if mark == "false":
            assert verdict.status not in ("proved", "definition"), place
            if verdict.status == "follows" and verdict in found.steps:
                assert "false" in found.named(verdict.uses), place
        elif mark == "true":
            assert verdict.status != "suspect", place
        elif mark:
            assert verdict.status in mark.split(" or "), (place, verdict.message)
