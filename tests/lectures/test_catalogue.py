"""A section's table says what is known of each label before it is derived."""

import pytest

import sgaproof as sga
from sgaproof.lectures import catalogue

TABLE = """
    7.5  A square
    1, square  the square of a sum
                 printed: a*(a + 2)
                 + {constant}
    2          its sign  our own
    3          a positive bound  sharpens: 2
"""


def square():
    S = sga.Setting()
    S.chain("(a + 1)**2").expand(label="1")
    S.prove("0 <= (a + 1)**2", label="2")
    S.prove("0 < (a + 1)**2 + 1", label="3")
    return S


@pytest.fixture
def declare(monkeypatch):
    catalogue.sections()
    monkeypatch.setattr(catalogue, "_SECTIONS", declared := [])
    return lambda table: catalogue.section(table)(square) and declared[-1]


def test_the_columns_and_the_notes(declare):
    part = declare(TABLE.format(constant=1))
    assert (part.position, part.title) == (7.5, "A square")
    assert part.labels == {"1": "the square of a sum", "2": "its sign", "3": "a positive bound"}
    assert (part.aliases, part.improves) == ({"square": "1"}, {"3": "2"})
    assert str(part.result("1").printed) == "a*(a + 2) + 1"
    assert [part.result(label).own for label in part.labels] == [False, True, False]


def test_a_printed_formula_that_differs_fails_its_section(declare):
    with pytest.raises(sga.ProofError):
        declare(TABLE.format(constant=2)).derive()


def test_a_misspelt_note_is_refused(declare):
    with pytest.raises(sga.InputError, match="unknown note: 'prnted'"):
        declare(TABLE.replace("printed", "prnted"))
