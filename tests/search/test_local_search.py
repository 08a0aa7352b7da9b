"""The exact local search for scalars."""

from fractions import Fraction as F

import pytest

from sgaproof.kernel.signature import INT
from sgaproof.kernel.terms import variable
from sgaproof.language import parse
from sgaproof.search.refute.local_search import LocalSearch, between
from sgaproof.semantics.coordinates import conjuncts, variables_of
from sgaproof.semantics.exact import satisfies


def search(text):
    facts = list(conjuncts([parse(text, {"N": variable("N", INT)})]))
    return LocalSearch(facts, dict.fromkeys(variables_of(facts), F(1)))


@pytest.mark.parametrize(
    "text",
    [
        "0 < mu < L and 1/L < gamma < 2/(mu + L)",
        "0 < mu and 10**6*mu <= L and 0 < gamma < mu/(4096*L**2)",
        "3*L == 7*mu and gamma*(mu + L) == 2 and mu > 0",
        "s**2 == 3 and s < 0",
        "0 < e < 1/1000 and N*e >= 3 and N*e < 4",
        "0 < g < min(1/(2*L), sqrt(L)/100) and abs(L - 5) < 1/10",
    ],
)
def test_the_point_meets_the_facts_exactly(text):
    found = search(text)
    assert found.run(30) and satisfies(found.point, found.facts)
    assert all(value.denominator == 1 for x, value in found.point.items() if x.sort == INT)


def test_only_what_must_change_does():
    found = search("0 <= a and 0 <= b and 0 <= c and 8*c <= 1")
    assert found.run(5)
    assert {x.name: value for x, value in found.point.items()} == {"a": 1, "b": 1, "c": F(1, 8)}


def test_a_contradiction_strains_its_own_facts_alone():
    found = search("a < b and b < a and c > 0")
    assert not found.run(20)
    assert sorted(map(str, found.strain)) == ["a < b", "b < a"]


@pytest.mark.parametrize(
    ("low", "high", "short"),
    [(0, 7, 1), (0, F(1, 1234), F(1, 2500)), (F(-31, 10), F(-29, 10), -3), (1001, 1100, 1050)],
)
def test_a_short_number_between_two(low, high, short):
    assert between(F(low), F(high)) == short
