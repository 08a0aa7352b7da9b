"""Sentences, theorems with their numbers, and the theorem of each proof."""

import pytest


def env(name, body="Words.", option=""):
    return rf"\begin{{{name}}}{option}{body}\end{{{name}}}"


def proved(document):
    return [r.proves and r.proves.name for r in document.regions if r.kind == "proof"]


def test_sentences(paper):
    document = paper(
        r"""By H\"older, i.e.\ Eq.~\eqref{a}, \emph{see}~\cite[p.~3]{b}, we get

        \[ a = b, \]
        where $b > 0.$ $c$ is\footnote{If $d$.} small: \[ c = d \] Hence \[ e = f. \] so far."""
    )
    assert [(s.place.line, s.text, len(s.math)) for s in document.sentences] == [
        (2, "By Hölder, i.e. Eq. ⟪a⟫, see [cite], we get ⟦0⟧, where ⟦1⟧.", 2),
        (5, "⟦0⟧ is small: ⟦1⟧", 2),
        (5, "If ⟦0⟧.", 1),
        (5, "Hence ⟦0⟧. so far.", 1),
    ]


def test_printed_numbers(paper):
    preamble = (
        r"\newtheorem{thm}{Theorem}[section]\newtheorem{lem}[thm]{Lemma}\newtheorem*{main}{Theorem}"
        r"\declaretheorem[name=Assumption]{hyp}\declaretheorem[sibling=thm]{corollary}"
        r"\newmdtheoremenv[linewidth=1pt]{dd}{Definition}"
    )
    names = ("thm", "lem", "main", "hyp", "corollary", "dd", "remark")
    body = r"\section{A}\section*{B}\section{C}" + "".join(map(env, names))
    document = paper(
        body + r"\appendix\section{D}" + env("lem", option=r"[Key\label{k}]"), preamble
    )
    assert [(r.kind, r.name) for r in document.regions if r.kind != "section"][1:] == [
        ("theorem", "Theorem 2.1"),
        ("theorem", "Lemma 2.2"),
        ("theorem", "Theorem"),
        ("assumption", "Assumption 1"),
        ("theorem", "Corollary 2.3"),
        ("definition", "Definition 1"),
        ("remark", "Remark 1"),
        ("theorem", "Lemma A.1"),
    ]
    assert document.labels["k"].title == "Key"


THEOREM, LEMMA, PROOF = env("theorem", r"\label{t}So.", "[Rate]"), env("lemma"), env("proof")


@pytest.mark.parametrize(
    ("body", "theorems"),
    [
        (THEOREM + env("remark") + PROOF + LEMMA + PROOF, ["Theorem 1", "Lemma 1"]),
        (THEOREM + LEMMA + PROOF + PROOF, ["Lemma 1", "Theorem 1"]),
        (THEOREM + env("proof", LEMMA + PROOF), ["Theorem 1", "Lemma 1"]),
        (env("proof", option=r"[Proof of Theorem~\ref{t}]") + THEOREM, ["Theorem 1"]),
        (THEOREM + LEMMA + env("proof", option="[Proof of Theorem 1]"), ["Theorem 1"]),
        (THEOREM + LEMMA + env("proof", option="[Proof of the rate]"), ["Theorem 1"]),
        (THEOREM + env("proof", option=r"[Proof of \cref{lost}]"), [None]),
        (THEOREM + PROOF + r"\section{More}" + PROOF, ["Theorem 1", None]),
        (THEOREM + LEMMA + r"\section{Proof of \cref{t}} So.", ["Theorem 1"]),
        (THEOREM + LEMMA + r"\section{Proof of \cref{t}}" + PROOF, ["Theorem 1"]),
        (THEOREM + r"\section{Proof of \cref{t}}" + LEMMA + PROOF + PROOF,
         ["Lemma 1", "Theorem 1"]),
        (THEOREM + LEMMA + env("proof", r"{\bf of Theorem~\ref{t}.} So."), ["Theorem 1"]),
        (THEOREM + LEMMA + env("proof", r"By Theorem~\ref{t}."), ["Lemma 1"]),
        (THEOREM + r"\section{Convex case: proof of \cref{t}} So.", ["Theorem 1"]),
        (THEOREM + LEMMA + r"\section{End}\section{Proof of the main theorem} So.", [None]),
        (THEOREM + LEMMA + r"We can now prove Theorem \ref{t}." + PROOF, ["Theorem 1"]),
        (THEOREM + LEMMA + r"It serves to prove Theorem \ref{t}." + PROOF, ["Lemma 1"]),
        (THEOREM + LEMMA + env("proof", option="[Similar to Theorem 1]"), ["Lemma 1"]),
        (THEOREM + r"\section{Proof techniques} So.", []),
        (env("restatable", option=r"[A]{theorem}{again}") + LEMMA + r"\again*" + PROOF,
         ["Theorem 1"]),
    ],
)  # fmt: skip
def test_the_theorem_of_a_proof(paper, body, theorems):
    assert proved(paper(body)) == theorems


@pytest.mark.parametrize(
    "proof",
    [
        r"\noindent\textbf{Proof.} In. \hfill$\square$ Out.",
        r"{\em Proof:} In. \qed Out.",
        r"{\bf Proof of Theorem \ref{t}.} In. \section{B} Out.",
        r"\paragraph{Proof.} In. \qed Out.",
        r"\begin{own} In. \end{own} Out.",
        r"\begin{IEEEproof} In. \end{IEEEproof} Out.",
    ],
)
def test_a_proof_in_any_dress(paper, proof):
    document = paper(THEOREM + proof, r"\newenvironment{own}{\par\textit{Proof.}}{}")
    inside = [s.text for s in document.sentences if s.region.kind == "proof"]
    assert (inside, proved(document)) == (["In."], ["Theorem 1"])


@pytest.mark.parametrize(
    "case",
    [
        r"\paragraph{Case $a < 1$.} So.",
        r"\subsection*{Case $a < 1$.} So.",
        env("description", r"\item[Case $a < 1$.] So."),
    ],
)
def test_the_heading_of_a_case_is_not_lost(paper, case):
    document = paper(r"\subsection{A}" + THEOREM + env("proof", case + r" \emph{Lemma 2} ends it."))
    assert [s.text for s in document.sentences[1:]] == ["Case ⟦0⟧.", "So.", "Lemma 2 ends it."]
    assert document.sentences[-1].region.kind == "proof"


def test_a_section_for_a_case_starts_with_it(paper):
    (sentence,) = paper(r"\section{The case $\mu = 0$}\section{A rate of $1/k$}").sentences
    assert (sentence.text, sentence.region.name) == ("The case ⟦0⟧", "Section 1")


def test_a_statement_with_a_run_in_heading(paper):
    document = paper("\\textbf{Lemma 3 (Descent).} In. Too.\n\nOut.")
    assert [(s.region.name, s.region.title) for s in document.sentences] == [
        ("Lemma 3", "Descent"),
        ("Lemma 3", "Descent"),
        ("", ""),
    ]


def test_a_proof_goes_on_over_frames(paper):
    frames = [
        env("frame", env("block", option="{Assumptions}") + THEOREM, "{Rate}"),
        env("frame", r"\frametitle{Proof I} \[a = b\]"),
        env("frame", env("proof", r"\[\le c\]"), "[t]{Proof II}"),
        r"\frame{\frametitle{Next} Out.}",
    ]
    document = paper("".join(frames))
    kinds = [s.region.kind for s in document.sentences]
    assert kinds == ["assumption", "theorem", "proof", "proof", "frame"]
    assert proved(document) == ["Theorem 1"]
    assert document.sentences[3].math[0][0].left == "b"


@pytest.mark.parametrize(
    "lines",
    [
        env(
            "algorithmic",
            r"\Require $x$ \For{$k$} \State $a$ \Comment{so} \State $b$ \EndFor",
            "[1]",
        ),
        env("algorithmic", r"\REQUIRE $x$ \FOR{$k$} \STATE $a$ \STATE $b$ \ENDFOR"),
        r"\SetKwInOut{In}{Require} \In{$x$} \For{$k$}{$a$\; $b$\;}",
    ],
)
def test_each_line_of_an_algorithm_is_a_sentence(paper, lines):
    document = paper(env("algorithm", r"\caption{SGD}\label{a}" + lines, "[t]"))
    assert [s.text for s in document.sentences] == ["Require: ⟦0⟧", "for ⟦0⟧ do", "⟦0⟧", "⟦0⟧"]
    assert (document.labels["a"].name, document.labels["a"].title) == ("Algorithm 1", "SGD")


def test_items_have_their_printed_labels(paper):
    items = r"\item One. \item\label{b} Two. \item[(B)] Three."
    document = paper(env("enumerate", items, r"[label=\textbf{(A\arabic*)}]"))
    assert [s.region.name or s.region.title for s in document.sentences] == ["(A1)", "(A2)", "(B)"]
    assert document.labels["b"].name == "(A2)"
