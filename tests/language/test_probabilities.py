"""Probabilities read and print as a paper has them."""

import pytest

import sgaproof as sga
from sgaproof.language import to_latex, to_text


@pytest.fixture(scope="module")
def S():
    S = sga.Setting("a > 0")
    S.noise("s"), S.noise("u", sort=sga.REAL), S.symbol("P", (sga.VECTOR, sga.VECTOR))
    S.define("A", "u(k) > a")
    return S


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("P(u(k) > a)", "E[if(u(k) > a, 1, 0)]"),
        ("Pr[A]", "E[if(u(k) > a, 1, 0)]"),
        ("P(not A | past)", "E[if(not A, 1, 0) | past]"),
        ("P(|u(k)| < a | past)", "E[if(abs(u(k)) < a, 1, 0) | past]"),
        ("P(A, u(k) < 2 | past)", "E[if(A and u(k) < 2, 1, 0) | past]"),
        ("P((u(k) > 1) or (u(k) < 0))", "E[if(u(k) > 1 or u(k) < 0, 1, 0)]"),
        ("P(norm(P(s(k))) > <s(k), s(k)>)", "E[if(norm(P(s(k))) > dot(s(k), s(k)), 1, 0)]"),
        (r"\mathbb{P}\left(\|s_k\| \ge a \mid past\right)", "E[if(norm(s(k)) >= a, 1, 0) | past]"),
        (r"\Pr\{u_k > a\}", "E[if(A, 1, 0)]"),
        ("P(for all j: 0 <= j < 3 implies u(j) < a)", None),
        ("A and a < 2 with probability at least 1 - a", "1 - a <= E[if(A and a < 2, 1, 0)]"),
        (r"u_k > a \text{ with probability at least } a", "a <= E[if(A, 1, 0)]"),
    ],
)
def test_a_probability_is_the_mean_of_an_indicator_and_reads_back(S, text, meaning):
    term = S[text]
    assert meaning is None or term is S[meaning]
    assert "Pr[" in to_text(term)
    assert S[to_text(term)] is term
    assert S[to_latex(term, {"past": r"\mathcal{F}_{#1}"})] is term


@pytest.mark.parametrize(
    "point", ["s(k)", "if(A, s(k), 2*s(k))", "s(k) if A else 2*s(k)", "<s(k), s(k)>*s(k)"]
)
def test_a_symbol_named_p_keeps_its_meaning(S, point):
    assert S[f"P({point})"] is S.P(S[point])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("P(A | u(k) > 0)", "given a sigma-field"),
        ("for all j: u(j) > 0 with probability at least a", "ambiguous"),
        ("u(k) > 0 for all k with probability at least a", "ambiguous"),
        (r"\Pr(u_k)", "expected a comparison"),
    ],
)
def test_what_is_no_probability_is_refused(S, text, message):
    with pytest.raises(sga.InputError, match=message):
        S[text]
