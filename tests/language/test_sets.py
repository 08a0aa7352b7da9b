"""Membership in a set reads as a paper writes it, and prints so."""

import pytest

import sgaproof as sga
from sgaproof.language import to_latex
from sgaproof.language.sets import SET, SET_VALUED


@pytest.fixture
def S():
    S = sga.Setting()
    for name, sort in {"X": SET, "dom_h": SET, "h": sga.COST, "A": SET_VALUED}.items():
        S.symbol(name, sort)
    S.vector("a"), S.vector("b")
    return S


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("a + b in X", "a + b in X"),
        ("a, b ∈ X", "a in X and b in X"),
        ("-a in A(b)", "-a in A(b)"),
        ("0 in A(b)", "0 in A(b)"),
        ("a in dom h", "a in dom_h"),
        ("a in dom(h)", "a in dom_h"),
        (r"a \in \operatorname{dom} h", "a in dom_h"),
        ("not a in X", "not (a in X)"),
        ("a in X and 0 <= mu", "a in X and mu >= 0"),
        ("for all u in X: dot(a, u) <= 1", "for all x: x in X implies dot(a, x) <= 1"),
    ],
)
def test_membership_reads_back(S, typed, printed):
    formula = S[typed]
    assert str(formula) == printed
    assert S[printed] is formula
    assert S[to_latex(formula)] is formula


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("a in Z", "a declared set"), ("a in h", "a declared set"), ("mu in X", "expected a vector")],
)
def test_what_is_no_membership_is_refused(S, typed, cause):
    with pytest.raises(sga.InputError, match=cause):
        S[typed]
