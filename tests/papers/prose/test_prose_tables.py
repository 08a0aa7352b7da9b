"""Sentences and small papers in many styles, each with what it is to be read as."""

import pytest
from papers.prose.prose_helpers import in_force, read, table, told


@pytest.mark.parametrize(
    ("latex", "expected"),
    table("phrases") + [pytest.param(*row, marks=pytest.mark.long) for row in table("roles")],
)
def test_what_a_passage_says(latex, expected):
    assert "; ".join(map(told, read(latex))) == expected


@pytest.mark.parametrize(("latex", "expected"), table("scopes"))
def test_what_is_in_force_at_each_claim(latex, expected):
    assert "; ".join(in_force(s) for s in read(latex) if s.role == "claim") == expected
