"""Sentences and small papers in many styles, each with what it is to be read as."""

import pytest
from papers.prose.prose_helpers import in_force, lines, read, short, table, told


@pytest.mark.parametrize(
    ("latex", "expected"),
    table("phrases") + [pytest.param(*row, marks=pytest.mark.long) for row in table("roles")],
)
def test_what_a_passage_says(latex, expected):
    assert "; ".join(map(told, read(latex))) == expected


@pytest.mark.parametrize(("latex", "expected"), table("scopes"))
def test_what_is_in_force_at_each_claim(latex, expected):
    assert "; ".join(in_force(s) for s in read(latex) if s.role == "claim") == expected


def last_claim(latex):
    said = read(latex if "<theorem>" in latex else rf"{latex}<lemma>$q\le1$.</lemma>")
    return [statement for statement in said if statement.role == "claim"][-1]


@pytest.mark.long
@pytest.mark.parametrize(("latex", "expected"), table("standing"))
def test_the_standing_assumptions_of_the_field(latex, expected):
    assert in_force(last_claim(latex)).partition(" ")[2] == expected


@pytest.mark.parametrize("latex", lines("qualified"))
def test_a_qualified_sentence_gives_no_fact(latex):
    givens = (given for given in last_claim(latex).givens if given.says)
    assert [short(given) for given in givens if all(f.relation for f in given.conditions)] == []
