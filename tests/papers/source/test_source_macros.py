"""The authors' macros, in the forms that papers use."""

import pytest

from sgaproof.errors import LimitError

PAIR = r"\DeclarePairedDelimiter\n{\lVert}{\rVert}"
ALPHABET = r"\def\make#1{\expandafter\def\csname c#1\endcsname{\mathcal{#1}}}"


@pytest.mark.parametrize(
    ("preamble", "use", "meaning"),
    [
        (r"\newcommand*\p[2][k]{#2_{#1}}", r"\p x + \p[t]{y}", "x_{k}+y_{t}"),
        (r"\newcommand\p{a}\renewcommand{\p}{b}\providecommand{\p}{c}", r"\p", "b"),
        (r"\def\<#1,#2>{\langle #1|#2\rangle}", r"\<{a,b},c>", r"\langlea,b|c\rangle"),
        (r"\def\p{a}\let\q=\p\def\p{b}", r"\p\q", "ba"),
        (r"\def\p{a}\edef\q{\p}\def\p{b}", r"\p\q", "ba"),
        (r"\let\old\epsilon\let\epsilon\varepsilon", r"\old\epsilon", r"\epsilon\varepsilon"),
        (r"\let\old\hat\renewcommand\hat[1]{\old{#1}'}", r"\hat x", r"\hat{x}'"),
        (r"\let\ol\left\renewcommand\left{\mathopen{}\bgroup\ol}", r"\left(x\right)", "(x)"),
        (r"\let\mathbb\mathds\def\dots{\ldots}", r"\mathbb E\dots", r"\mathbb{E}\dots"),
        (r"\newcommandx\p[2][2=k]{#1_#2}", r"\p{x}+\p{y}[t]", "x_k+y_t"),
        (r"\def\[{\left[}\def\]{\right]}\def\p{a}", r"\begingroup\def\p{b}\endgroup\[\p\]", "[a]"),
        (r"\def\p#1{\def\q##1{#1+##1}}\p a", r"\q b", "a+b"),
        (r"\DeclareMathOperator*{\p}{arg\,min}", r"\p_x f", r"\operatorname{argmin}_xf"),
        (r"\DeclareMathOperator{\E}{\mathbb{E}}", r"\E\limits_k", r"\mathbb{E}_k"),
        (PAIR, r"\n*{a} + \n[\big]{b}^2", r"\lVerta\rVert+\lVertb\rVert^2"),
        (r"\DeclarePairedDelimiterX\p[2]{(}{)}{#1\delimsize|#2}", r"\p*{a}{b}", "(a|b)"),
        (r"\DeclarePairedDelimiterXPP\p[1]{E}[]{_k}{#1}", r"\p{a}", "E[a]_k"),
        (
            r"\NewDocumentCommand\p{s o m}{\IfBooleanT{#1}{2}E\IfValueT{#2}{_{#2}}[#3]}",
            r"\p*[k]{a} + \p{b}",
            "2E_{k}[a]+E[b]",
        ),
        (r"\NewDocumentCommand\p{O{1} e{_} r()}{#1#2#3}", r"\p_a(b)", "1ab"),
        (r"\newcommand\p{\ensuremath{\mu}\xspace}", r"2\p", r"2\mu"),
        (r"\makeatletter\def\p{\@ifstar\p@s\p@n}\def\p@s#1{2#1}\def\p@n#1{#1}", r"\p*a\p b", "2ab"),
        (r"\def\p{\@ifnextchar[\q{\q[0]}}\def\q[#1]{x_#1}", r"\p[1]\p", "x_1x_0"),
        (r"\newcommand\p[1][]{\ifx\\#1\\E\else E_#1\fi}", r"\p+\p[k]", "E+E_k"),
        (r"\newcommand\p[1][]{\if\relax\detokenize{#1}\relax E\else F\fi}", r"\p\p[k]", "EF"),
        (r"\newcommand\p[1][]{\ifthenelse{\equal{#1}{}}{E}{F}}", r"\p\p[k]", "EF"),
        (r"\newcommand\p[1][]{\ifblank{#1}{E}{F}}", r"\p\p[k]", "EF"),
        (r"\newcommand\p[1][]{E_{#1}}", r"\p", "E"),
        (r"\newif\iflong\longtrue", r"\iflong a\iffalse b\fi\else c\fi", "a"),
        (r"\newtoggle{long}\toggletrue{long}", r"\iftoggle{long}{a}{b}", "a"),
        (r"\newboolean{long}", r"\ifthenelse{\boolean{long}}{a}{b}", "b"),
        (r"\def\v{1}", r"\ifnum\v=1 a\else b\fi\ifdefined\w c\fi", "a"),
        (
            ALPHABET + r"\def\all#1{\ifx\all#1\else\make{#1}\expandafter\all\fi}\all ABC\all",
            r"\cB",
            r"\mathcal{B}",
        ),
        (ALPHABET + r"\forcsvlist\make{A,B}", r"\cB", r"\mathcal{B}"),
        (
            r"\foreach \x in {A,...,Z}"
            r"{\expandafter\xdef\csname c\x\endcsname{\noexpand\mathcal{\x}}}",
            r"\cQ",
            r"\mathcal{Q}",
        ),
        (r"\@for\x:=A,B\do{\expandafter\edef\csname c\x\endcsname{\x_0}}", r"\cA", "A_0"),
        (r"\def\p{x_0}\def\q{a+b}", r"\frac\p\q+\sqrt\q+\tfrac12",
         r"\frac{x_0}{a+b}+\sqrt{a+b}+\frac{1}{2}"),
        (r"\def\p{\mathsf{T}}", r"x^\p+\nicefrac{a}{b}+{a\over b}",
         r"x^{\mathsf{T}}+\frac{a}{b}+\frac{a}{b}"),
        ("", r"{\bf x}_{\rm low}+{\cal F}+\bm\xi",
         r"\mathbf{x}_{\mathrm{low}}+\mathcal{F}+\boldsymbol{\xi}"),
        ("", r"\mbox{\boldmath $x$}", r"\boldsymbol{x}"),
        (r"\usepackage{bm,physics}", r"\norm{\grad f}\qty(a)", r"\lVert\nablaf\rVert(a)"),
        (r"\def\p#1{\tikz[b]{\node[circle] (c) {#1};}}", r"\p2", r"\mathrm{Term2}"),
        (r"\def\p#1{\textup{\uppercase\expandafter{\romannumeral#1}}}", r"\p2", r"\mathrm{TermII}"),
        (r"\def\widebar#1{\sbox0{$#1$}}", r"\widebar x+\text{\ding{173}}",
         r"\overline{x}+\mathrm{Term2}"),
        ("", r"\mleft(\eta+\Delta\mright)", r"(\eta+\Delta)"),
        (r"\def\p{\mathclose\bgroup\left}\def\q{\aftergroup\egroup\right}", r"2\p(a+b\q)^2",
         "2(a+b)^2"),
        ("", r"\checkoddpage\ifoddpage{a}\else{\reversemarginpar a}\fi", "a"),
        ("", r"\unknown{a+b}{c}", r"\unknown{a+b}{c}"),
        ("", r"a\uncover<2->{+b}\only<3->{+c}\pause", "a+b+c"),
    ],
)  # fmt: skip
def test_a_macro(cut, preamble, use, meaning):
    assert cut(f"$$ y = {use} $$", preamble) == "y=" + meaning


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (r"\def\beq{\begin{equation}}\def\eeq{\end{equation}}", r"\beq a = b \eeq"),
        (r"\def\[#1\]{\begin{align}#1\end{align}}", r"\[ a &= b \]"),
        (r"\def\ba#1\ea{\begin{align}#1\end{align}}", r"\ba a &= b \ea"),
        (r"\newenvironment{eq}[1]{\[\begin{split}}{\end{split}\]}", r"\begin{eq}{x}a=b\end{eq}"),
        (r"\NewEnviron{eq}{\begin{align}\BODY\end{align}}", r"\begin{eq}a=b\end{eq}"),
        (r"\excludecomment{old}", r"\begin{old}\[c=d\]\end{old}\[a=b\]"),
        ("", "\\begin{comment}\n\\[c=d\n\\end{comment} \\verb|$| \\url{a%b} 5\\% \\[a=%c\nb\\]"),
        ("", r"\iffalse \[c \iff d\] \ifx\a\b\fi \fi \[a=b\]"),
        ("", r"\begin{tikzpicture}\node{$c=d$};\end{tikzpicture}\[a=b\]"),
        (r"\def\p{b}", r"\begin{proof}\def\p{c}\end{proof}{\renewcommand\p{d}}\[a=\p\]"),
        ("", r"\iffy \[a=b\]"),
        ("", r"{\gdef\p{b}}\[a=\p\]"),
    ],
)
def test_displays_through_macros(formulas, preamble, body):
    found = [(f.left, f.relation, f.right, f.displayed, f.doubt) for f in formulas(body, preamble)]
    assert found == [("a", "=", "b", True, "")]


def test_a_sign_has_the_line_of_its_call_or_of_its_argument(formulas):
    preamble = r"\newcommand\by[1]{\overset{#1}{\le}}\newcommand\eq[1]{\[#1\]}"
    assert [f.place.line for f in formulas("\\eq{a\n= b\n\n\\by{c} d}", preamble)] == [3, 5]


def test_what_only_tex_could_decide_is_in_doubt(cut):
    assert cut(r"\[ a = \ifdim\x>1pt b \else c \fi \]") == "?"
    assert cut(r"\[ a = \only<1>{b} \only<2>{c} \]") == "?"


def test_hidden_displays_are_noted(paper):
    document = paper(
        r"\solution{We see that \[ a = b + c + d + e \]}", r"\newcommand\solution[1]{}"
    )
    assert [(str(place), note[:15]) for place, note in document.notes] == [
        ("main.tex:2", r"\solution hides")
    ]


@pytest.mark.parametrize(
    "preamble",
    [
        r"\def\p{\p}",
        r"\def\p{a\p\p}",
        r"\def\p{\q}\def\q{\p x}",
        r"\def\p{\edef\q{\p}}\def\p{\csname p\endcsname}",
    ],
)
def test_a_macro_that_never_ends(paper, preamble):
    with pytest.raises(LimitError, match=r"main.tex:2: \\[pq] never ends"):
        paper(r"$\p$", preamble)


@pytest.mark.long
def test_an_argument_that_doubles(paper):
    with pytest.raises(LimitError, match=r"main.tex:2: \\p never ends"):
        paper(r"\p{a}", r"\def\p#1{\p{#1#1}}")


def test_braces_nested_too_deeply(paper):
    with pytest.raises(LimitError, match=r"main.tex:2: braces or macros are nested too deeply"):
        paper("$" + "{" * 600 + "}" * 600 + "$.")


def test_a_formula_that_depends_on_its_page_is_in_doubt(cut):
    assert cut(r"\[ y = \ifoddpage a\else b\fi \]") == "?"


def test_a_note_in_the_margin_is_a_reason_or_a_condition(formulas):
    [found] = formulas(r"\[ a \le b \marginnote{Young.}[1em] \]")
    assert (found.right, found.reason) == ("b", "Young.")
    [found] = formulas(r"\[ a \le b \marginnote{if $a < 0$} \]")
    assert "a < 0" in found.beside
