"""Reasons, and what holds of any outline."""

import random
import re
from pathlib import Path

import pytest
from papers.prose.prose_helpers import lines, read, short, table

from sgaproof.papers.prose import outline
from sgaproof.papers.prose.phrases import PHRASES
from sgaproof.papers.source import read_document
from sgaproof.papers.statements import Phrase

PAPERS = Path(__file__).parents[3] / "benchmarks" / "papers"
FACTS = (
    r"<assumption>\label{A}$f$ is convex.</assumption>"
    r"<lemma>\label{L}If $p\le1$, then $q\le1$.</lemma>"
    r"<align>u&\le v\\&\le w\label{E}\\&\le z</align>"
)
CHAIN = r"<align>a&\overset{(a)}{\le}b\label{one}\\&=c\\&\overset{(b)}{\le}d</align>"
CONVEX, LEMMA, UP_TO_E = ["convex(f)"], ["q<=1"], ["u<=v", "v<=w"]


@pytest.mark.parametrize(
    ("proof", "cites"),
    [
        (r"By Lemma \ref{L}, CHAIN", [LEMMA] * 3),
        (r"We apply \eqref{E}. This gives CHAIN", [UP_TO_E] * 3),
        (r"We get CHAIN where the last line uses Assumption \ref{A}.", [[], [], CONVEX]),
        (r"We get CHAIN. The second inequality is Lemma 1.", [[], [], LEMMA]),
        (r"We get CHAIN. The first two steps use \eqref{E}.", [UP_TO_E, UP_TO_E, []]),
        (r"CHAIN, where $(a)$ is Lemma \ref{L} and (b) follows from \ref{A}.", [LEMMA, [], CONVEX]),
        (
            r"CHAIN, where we used \ref{L} in the first line and \ref{A} in the last.",
            [LEMMA, [], CONVEX],
        ),
        (r"We get CHAIN. Inequality \eqref{one} follows from \ref{L}.", [LEMMA, [], []]),
        (r"We get CHAIN because $r\le1$.", [["r<=1"]] * 3),
    ],
)
def test_each_link_gets_its_own_reason(proof, cites):
    said = read(FACTS + f"<proof>{proof.replace('CHAIN', CHAIN)}</proof>")
    links = [s for s in said if short(s) in ("a<=b", "b=c", "c<=d")]
    assert [list(map(short, link.cites)) for link in links] == cites


def check(statements):
    for statement in statements:
        given = statement.givens + statement.doubtful
        assert all(each.role in ("assumption", "definition", "update") for each in given)
        if isinstance(statement.says, Phrase):
            assert len(statement.says.arguments) == len(PHRASES[statement.says.name])


@pytest.mark.parametrize("name", ["alpha", "beta", "delta", "zeta"])
def test_a_paper_has_one_statement_for_each_displayed_relation(name):
    document = read_document(PAPERS / name / "main.tex")
    statements = outline(document).statements
    check(statements)
    formulas = [f for sentence in document.sentences for entry in sentence.math for f in entry]
    shown = [f for f in formulas if f.displayed and f.relation]
    assert [s.says for s in statements if getattr(s.says, "displayed", False)] == shown
    in_proofs = [s for s in statements if s.region.kind == "proof" and s.says in shown]
    assert {s.role for s in in_proofs} == {"claim", "definition"}
    assert len({id(s.givens) for s in statements}) == len({s.givens for s in statements})


def test_shuffled_words_are_read_without_a_fault():
    text = " ".join(latex for latex, _ in table("phrases") + table("roles"))
    text = re.sub(r"</?\w{4,}>|\\(begin|end)\{\w+\}|&|\\\\", " ", text)
    words = re.findall(r"\$[^$]+\$|\\\[.*?\\\]|[A-Za-z.'-]+|[,:;]", text)
    draw = random.Random(0)

    def passage(kind):
        starts = draw.choices(range(len(words)), k=5)
        said = " ".join(word for start in starts for word in words[start : start + 6])
        return f"<{kind}>{said}.</{kind}>" if kind else f"{said}. "

    kinds = draw.choices(["", "theorem", "proof", "assumption", "definition"], k=150)
    statements = read("".join(map(passage, kinds)))
    check(statements)
    assert len(statements) > 150


def test_an_endless_sentence_is_an_assumption_that_is_not_read():
    said = read("Assume " + "$f$ is convex and " * 500 + r"\[a\le b.\]")
    assert sorted((s.role, short(s)) for s in said) == [("assumption", "?"), ("claim", "a<=b")]


@pytest.mark.parametrize(
    "display",
    [
        r"f(x_{k+1}) \le f(x_k) - \gamma \|\nabla f(x_k)\|^2",
        r"x_{k+1} = x_k + \gamma \nabla f(x_k)",
        r"r_k = x_k + x^*",
    ],
)
def test_no_lead_in_makes_a_step_of_a_proof_a_given(display):
    leads = lines("leads")
    setting = r"Let $f$ be $L$-smooth, $x_{k+1} = x_k - \gamma \nabla f(x_k)$, $r_k := x_k - x^*$."
    proofs = (lead.replace("@", rf"\[{display}\]") for lead in leads)
    said = read(setting + "".join(rf"<lemma>$q\le1$.</lemma><proof>{p}</proof>" for p in proofs))
    shown = [s for s in said if getattr(s.says, "displayed", False)]
    assert [lead for lead, s in zip(leads, shown, strict=True) if s.role != "claim"] == []
