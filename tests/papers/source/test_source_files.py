"""Which files are read, and what is said of those that are not."""

import os
from pathlib import Path

import pytest

from sgaproof.errors import InputError, LimitError
from sgaproof.papers.source import files, read_document

PAPERS = Path(__file__).parents[3] / "benchmarks" / "papers"
PART = r"\documentclass[../main]{subfiles}\def\x{y}\begin{document}$a=b$\end{document}$c=d$"


@pytest.mark.parametrize(
    ("body", "others"),
    [
        (r"\input{p/a}", {"p/a.tex": "$a=b$\\endinput\n$c=d$"}),
        (r"\input p/a.tex ", {"p/a.tex": "$a=b$"}),
        (r"\def\d{p}\include{./\d/a}", {"p/a.tex": "$a=b$"}),
        (r"\subfile{p/a}", {"p/a.tex": PART}),
        (r"\import{p/}{b}", {"p/b.tex": r"\input{a}", "p/a.tex": "$a=b$", "a.tex": "$c=d$"}),
        (r"\subimport{p}{b}", {"p/b.tex": r"\subimport{../p/}{a}", "p/a.tex": "$a=b$"}),
    ],
)
def test_inclusion(formulas, body, others):
    found = formulas(body + "$e=f$", files=others)
    assert [(f.left, str(f.place)) for f in found] == [("a", "p/a.tex:1"), ("e", "main.tex:2")]


def test_local_styles_give_their_macros(cut):
    styles = {
        "one.sty": r"\RequirePackage{two}\def\small{\@setfontsize 9pt}\ifdim 1pt \newif\ifx@ \fi",
        "two.sty": r"\RequirePackage{one}\newcommand\p@{b}\let\p\p@\def\section{\@startsection}",
    }
    assert cut(r"$\small a=\p$", r"\usepackage[x]{amsmath,one}", files=styles) == "a=b"


def test_a_part_alone_takes_the_preamble_of_its_main_file(paper, tmp_path):
    paper("$c=d$", r"\def\p{b}", files={"p/a.tex": PART.replace("a=b", r"a=\p")})
    (sentence,) = read_document(tmp_path / "p" / "a.tex").sentences
    assert sentence.math[0][0].right == "b"


def test_other_files_are_gaps_and_the_rest_is_read(paper, tmp_path):
    (tmp_path / "data.txt").write_text("$c=d$")
    (tmp_path / "real.tex").write_text("$c=d$")
    (tmp_path / "link.tex").symlink_to("data.txt")
    os.mkfifo(tmp_path / "pipe.tex")
    names = ["lost", "data.txt", "link", "pipe", f"{tmp_path}/real", "|true"]
    document = paper("\n".join(rf"\input{{{name}}}" for name in names) + r"\input{a.tikz}$a=b$")
    assert [(place.line, gap.split(" is ")[1]) for place, gap in document.gaps] == [
        (2, "missing"),
        *((line, "not read: it") for line in (3, 4, 5)),
        *((line, "not read: only relative paths are followed") for line in (6, 7)),
    ]
    assert [s.math[0][0].left for s in document.sentences] == ["a"]
    assert list(document.files) == ["main.tex"]


def test_a_cycle(paper):
    with pytest.raises(InputError, match=r"b.tex:2: .*a.tex includes b.tex includes a.tex"):
        paper(r"\input{a}", files={"a.tex": r"\input{b}", "b.tex": "\n\\input{./a.tex}"})


def test_size(paper, monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 1000)
    with pytest.raises(LimitError, match=r"main.tex:2: with a.tex, the paper has more than 1,000"):
        paper(r"\input{a}\input{a}", files={"a.tex": "words " * 100})


@pytest.mark.parametrize(
    ("encoding", "ending"), [("utf-8-sig", "\r\n"), ("latin-1", "\n"), ("utf-8", "\r")]
)
def test_encodings_and_line_ends(tmp_path, encoding, ending):
    main = tmp_path / "main.tex"
    main.write_bytes(ending.join(["% é", "Hölder:", r"\[a", "=b\\]"]).encode(encoding))
    (sentence,) = read_document(main).sentences
    assert (sentence.text, sentence.math[0][0].place.line) == ("Hölder: ⟦0⟧", 4)


def test_what_is_no_paper(tmp_path):
    (tmp_path / "wide.tex").write_text("words", encoding="utf-16")
    for name, cause in [("wide.tex", "not text in UTF-8"), ("lost.tex", "No such file")]:
        with pytest.raises(InputError, match=cause):
            read_document(tmp_path / name)


@pytest.mark.parametrize("name", ["alpha", "beta"])
def test_each_labelled_step_is_found_on_its_line(name):
    document = read_document(PAPERS / name / "main.tex")
    steps = [
        (formula.place.file, str(formula.place.line), formula.doubt)
        for sentence in document.sentences
        for math in sentence.math
        for formula in math
        if formula.displayed and sentence.region.kind == "proof"
    ]
    rows = (PAPERS / name / "truth.tsv").read_text().splitlines()[1:]
    assert steps == [(*row.split("\t")[:2], "") for row in rows]
