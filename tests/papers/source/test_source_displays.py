"""How a display is cut into formulas, and when it is left in doubt."""

import re

import pytest


def align(rows):
    return rf"\begin{{align}}{rows}\end{{align}}"


@pytest.mark.parametrize(
    "display",
    [
        r"\[ a \leq b + c = d. \]",
        r"$$a \le b + c = d$$",
        r"\begin{eqnarray*} a &\le& b \\ && + c \nonumber \\[2pt] &=& d \end{eqnarray*}",
        r"\begin{eqnarray}\lefteqn{a} \\ &\le& b + c \\ &=& d\end{eqnarray}",
        r"\begin{IEEEeqnarray}{rCl}\IEEEeqnarraymulticol{3}{l}{a}\\&\le&b+c\\&=&d\end{IEEEeqnarray}",
        r"\begin{alignat}{2} a &\le b + c &\quad& \text{by Young} \\ &= d \end{alignat}",
        r"\begin{multline} a \leqslant b \\ + c = d \end{multline}",
        r"\begin{gather} a \le b + \\ c = d \end{gather}",
        r"\begin{equation}\begin{split} a \le{}& b + \\ & + c \\ ={}& d \end{split}\end{equation}",
        r"\[\begin{aligned}[t] \MoveEqLeft[3] a \\ &\le b + c \\ &= d \\ \end{aligned}\]",
        r"\[\begin{array}{rcl} a & \le & b + c \\ & = & d \end{array}\]",
        align(r"a &\le \begin{multlined}[t] b \\ + c \end{multlined} \\ &= d"),
        align(r"a &\le \\ &\le b + c = \\ &= d"),
        align(r"a &\le b + c \intertext{which is} &= d"),
        align(r"a &\le b \intertext{and the rest,} &+ c \\ &= d"),
        align(r"a &\le b + c \\ & \text{and now we expand} \\ &= d"),
        r"\[ a \le b + c \] which, by convexity, is \[ = d. \]",
        r"\[ a \le b + c \] \[ \dots = d. \]",
        r"\[ a \le \textcolor{red}{b} + {\color{blue} \cancel{c}} = \boxed{d} \]",
        r"\[ a \le \underbrace{b + c}_{\ge 0} \todo{x = y} = d \eqno(3) \]",
        r"\[ a \mathrel{\overset{(i)}{\leq}} b + c \stackrel{\text{Lemma 1}}= d \]",
        r"\[ a \text{\ensuremath{\le}} b + c = d \]",
        r"\[ a ≤ b + c = \cdots = d \]",
    ],
)
def test_a_chain_in_any_layout(formulas, display):
    found = [f for f in formulas(display) if f.relation]
    sides = [(f.left, f.relation, f.right.replace(" ", ""), f.doubt) for f in found]
    assert [sides[0], sides[1][1:]] == [("a", r"\le", "b+c", ""), ("=", "d", "")]
    assert len(found) == 2 and found[1].previous is found[0] and found[1].left == found[0].right


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        # A row that starts with a minus sign
        (r"a &\le b \\ &\quad - c", r"a\leb-c"),
        (r"a &\le b \\ &- c \le d", r"a\leb-c | ^\led"),
        (r"a &\le b \\ -c &\le d", r"a\leb | -c\led"),
        (r"&a \\ &-c \le d", r"a-c\led"),
        (r"&a \le b, \\ &-c \le d", r"a\leb | -c\led"),
        (r"&a \le b \\ &-c \le d", "? | ?"),
        (r"a \le b \\ -c \le d", "? | ?"),
        (r"a &\le b - \\ &- c", "?"),
        (r"a \le b \qquad -c \le d", "? | ?"),
        # A row that may be a factor
        (r"a &\le b \\ &\quad (c + d) \\ &\le e", "? | ?"),
        (r"a &\le b \\ &\times (c + d)", r"a\leb\times(c+d)"),
        (r"a &\le b \times \\ &\times c", r"a\leb\timesc"),
        (r"a &= \sum_i \\ & b_i", r"a=\sum_ib_i"),
        (r"&a \\ &\le b \\ &c \\ &\le d", r"a\leb | c\led"),
        (r"a \le b \quad c", "?"),
        # Relations that are no steps
        (r"\min_{k \le K} a = \Pr(b \ge c)", r"\min_{k\leK}a=\Pr(b\gec)"),
        (r"C = \{x : x \le 1\}", r"C=\{x:x\le1\}"),
        (r"a = \E[b \mid i = 1]", r"a=\E[b\midi=1]"),
        (r"f : A \to B", r"f:A\toB"),
        (r"a = \begin{cases} 1 & b = 0 \\ 2 \end{cases}", r"a=\begin{cases}1&b=0\\2\end{cases}"),
        (
            r"a = \left\{\begin{array}{ll} 1 & b = 0 \end{array}\right.",
            r"a=\begin{cases}1&b=0\end{cases}",
        ),
        (r"a = 2 <b, c> + d", r"a=2\langleb,c\rangle+d"),
        (r"a \le 2 <b, c> - d = <e, f>", r"a\le2\langleb,c\rangle-d | ^=\langlee,f\rangle"),
        (r"a < b, c > -1", "a<b | c>-1"),
        (r"a = 2 <b, c> d", "? | ? | ?"),
        # Shorthands
        (r"\mathbb{E}_{t|t-1} a = \mathbb{E}_{\xi_t|x_t}", r"\mathbb{E}_{t-1}a=\mathbb{E}_{\xi_t}"),
        (r"a \le b \quad \text{where $b = c$.}", r"a\leb | b=c"),
        (r"(I) + \text{(ii)} \le 2(\star)", r"\mathrm{TermI}+\mathrm{Termii}\le2\mathrm{Termstar}"),
        (r"(1) \le c(1) + x^{(ii)} + (2)^k", r"\mathrm{Term1}\lec(1)+x^{(ii)}+(2)^k"),
        (r"\|a\| = \|a \pm 2b - c\| \le d", r"\|a\|=\|a+2b-2b-c\| | ^\led"),
        (r"\|a \pm b\| = \|b \pm a\|", r"\|a\pmb\|=\|b\pma\|"),
        (r"a = b \pm c", r"a=b\pmc"),
        (r"\sqrt(t) = x^(k+1) \,\,\, (3.4)", r"\sqrt{(t)}=x^{(k+1)}"),
        (r"α ⩽ ⟨u, ∇f⟩ − 1", r"\alpha\le\langleu,\nablaf\rangle-1"),
        # Brackets
        (r"a &= \left( b \right. \\ &\left. - c \right) \\ &= d", "a=(b-c) | ^=d"),
        (r"a &= \left\| b \right. \\ &\left. - c \right\|", r"a=\lVertb-c\rVert"),
        (r"a = \left[ \left. b \right| c \right]", "a=[b|c]"),
        (r"a = \left[ b \left| c \right. \right] = d", "a=[b|c] | ^=d"),
        (r"a = \left[ b \middle| c \right] + \left< u, v \right>", r"a=[b\midc]+\langleu,v\rangle"),
        (r"a &= (b \\ &= c \\ &= d", "? | ? | ^=d"),
        (r"a \in \left]0, 1\right[, \quad b \in ]0, 1[", r"a\in(0,1) | b\in(0,1)"),
        (r"a = -\underbrace{b + c}_{T}", "?"),
        (r"a = \sum_i {b_i + \pi}", "?"),
        (r"a = \sum_{i=1}^n {b_i - c_{i+1}}", r"a=\sum_{i=1}^n{b_i-c_{i+1}}"),
        (r"a = {x^k}^T {(b + c)}^2", "a={x^k}^T(b+c)^2"),
        (r"a = \left|\left| b \right|\right|^2", r"a=\lVertb\rVert^2"),
        (r"a = \left|\left| b \right| - 1\right|", r"a=\lvert\lvertb\rvert-1\rvert"),
        # Several formulas
        (r"a = b, \quad c = d", "a=b | c=d"),
        (r"a &= b & c &= d", "a=b | c=d"),
        (r"a &= b & c &= d \\ &= e", "a=b | c=d | ?"),
        (r"a_k = b \quad\text{and}\quad c_k = d", "a_k=b | c_k=d"),
        (r"a = 0 \text{ or } b = 0", "? | ?"),
        (r"\begin{cases} a = b \\ c = d \end{cases}", "a=b | c=d"),
        (r"\left\{\begin{aligned} a &= b \\ c &= d \end{aligned}\right.", "a=b | c=d"),
        (r"a &\le b \\ \implies -b &\le -a", r"a\leb | \implies-b\le-a"),
        (r"a \le b \Leftrightarrow c \le d", r"a\leb | \iffc\led"),
        (r"a = 0.5, b = 1.", "a=0.5 | b=1"),
        (r"\mu, L > 0", r"\mu,L>0"),
        (r"0 < a, b < 1", "? | ?"),
        # What qualifies a formula
        (r"a \le b \le c \quad \forall x, y", r"a\leb[\forallx,y] | ^\lec[\forallx,y]"),
        (r"\forall x \in C: \quad f(x) \le b", r"f(x)\leb[\forallx\inC]"),
        (r"\forall x, y \in C, \quad f(x) \le f(y)", r"f(x)\lef(y)[\forallx,y\inC]"),
        (r"\forall x, f(x) \le 1", r"f(x)\le1[\forallx]"),
        (r"a_k = b, \quad k = 0, 1, \ldots", r"a_k=b[k=0,1,\dots]"),
        (r"a_k = b, \quad k = 0, 1, ...", r"a_k=b[k=0,1,\dots]"),
        (r"a_k = b, \; c_k = d, \quad k \ge 1", r"a_k=b[k\ge1] | c_k=d[k\ge1]"),
        (r"a_k = b \qquad (k \ge 1)", r"a_k=b[k\ge1]"),
        (r"a_k &= b \\ c_k &= d \\ &\forall k", r"a_k=b[\forallk] | c_k=d[\forallk]"),
        (r"a_k = b, \quad g_k \in C", r"a_k=b | g_k\inC"),
        (r"a \le b \quad \text{if $c < 1$.}", r"a\leb[\text{if}c<1]"),
        (r"a \le b \quad if \ c < 1", r"a\leb[\text{if}c<1]"),
        (r"a_k = b, \quad k = 0, 1,..", r"a_k=b[k=0,1,\dots]"),
        (r"a \le b \quad by\ convexity", r"a\leb"),
        (r"a \le b \quad L\text{-smoothness}", r"a\leb"),
        (r"a \le b \quad \leftarrow \text{convexity}", r"a\leb"),
        (r"a &\le b && f \text{ convex} \\ &\le c", r"a\leb | ^\lec"),
        (r"a \le b \quad f \text{ convex}", "?"),
        (r"x_{k+1} = t \quad t \text{ by a search or } t = 1", "x_{k+1}=t | ?"),
        (r"a \smashoperator[l]{\mathop{\le}^{\text{Young}}} b", r"a\leb"),
        (r"f(x*) == a => a \mathop{\le}^{(i)} b", r"f(x^*)=a | \impliesa\leb"),
        (r"a \le b \tag{if $c < 1$}", r"a\leb[\text{if}c<1]"),
        (r"a \le b \text{ holds on } C", r"a\leb[\text{holdson}C]"),
        (r"a \le b \quad \text{a.s.}", r"a\leb[\text{a.s.}]"),
        (r"a \le b \quad \text{since } c < 1", r"a\leb"),
        (r"a \le b \text{ Jensen's inequality}", r"a\leb"),
        (r"a \le b \text{ Jensen near the optimum}", r"a\leb[\text{Jensenneartheoptimum}]"),
        (
            r"a &= b \\ &\le c && \text{if } d < 1 \\ &= e",
            r"a=b | ^\lec[\text{if}d<1] | ^=e[\text{if}d<1]",
        ),
        (r"a_k \le b \ \forall k, \text{ where } b = c^2", r"a_k\leb[\forallk] | b=c^2"),
        (r"a_k \le b ~~~ k \ge 0", r"a_k\leb[k\ge0]"),
        (r"a_k \le b \hspace{1cm} k \ge 0", r"a_k\leb[k\ge0]"),
        (r"a_k \le b \ k \ge 0", "? | ?"),
        (r"a \le b \hspace{1pt} c \, \, d \ e", r"a\lebcde"),
        (r"a_k \le b \quad (\text{for } k \ge 1)", r"a_k\leb[\text{for}k\ge1]"),
        (r"a \le b \ (\text{by convexity}) \\ \le c \text{ Jensen}", r"a\leb | ^\lec"),
        (r"a \le b \quad (\because c \le d)", r"a\leb"),
        (r"a \le b \text{ if } c < 1 \text{ and } cd < 2", r"a\leb[\text{if}c<1\text{and}cd<2]"),
        (r"a_k \le b \ \forall k \quad\text{and}\quad c_k \le d", r"a_k\leb[\forallk] | c_k\led"),
        (r"\gamma \le \beta / 2, \quad \beta \le 1", r"\gamma\le\beta/2 | \beta\le1"),
        (r"a &\le b \\ &\cdots \\ &\le c", r"a\leb | ^\lec"),
        (r"y = \min_x f(x) \quad \text{s.t. } x \in C", r"? | x\inC"),
        (r"\text{trace of } A \le 1", "?"),
        (r"\text{arg min}_x f = 0", r"\text{argmin}_xf=0"),
        (r"&a \le b \\ &\phantom{a \le} - c \le d", r"a\leb-c | ^\led"),
        (r"&a \le b, \\ &-c \\ &\le d", r"a\leb | -c\led"),
        (r"\medmuskip=1mu a \buildrel \rm def \over = b", "a:=b"),
        (r"a &\le b && \eta L \le 1 \\ &\le c && L\text{-smooth}", r"a\leb | ^\lec"),
        (r"a &\le b \quad (\eta \le 1) \\ &\le c \quad // \text{why}", r"a\leb | ^\lec"),
        (r"a_k &\le b \\ &\le c && k \ge 1", r"a_k\leb[k\ge1] | ^\lec[k\ge1]"),
        (r"a &\le b \\ &\le c, \quad c = d", r"a\leb | ^\lec | c=d"),
        (r"a \le \eta \qquad (\eta L \le 1)", r"a\le\eta[\etaL\le1]"),
        (r"(\forall x)(\forall y) \quad f(x) \le y", r"f(x)\ley[\forallx,\forally]"),
        (r"\forall x, y: \ f(x) \le y", r"f(x)\ley[\forallx,y]"),
        (r"a = {\rm I\!E} b \quad \& \quad c = d", r"a=\mathbb{E}b | c=d"),
        (r"a_k \to 0 \text{ as } k \to \infty", r"a_k\to0"),
        (r"\left\lfloor\begin{array}{l} a = b \\ c = d \end{array}\right.", "a=b | c=d"),
        (r"\left.\begin{aligned} a &= b \\ c &= d \end{aligned}\right\}", "a=b | c=d"),
        (r"a \le b \quad \text{in expectation}", r"a\leb[\text{inexpectation}]"),
        # Signs
        (r"a \coloneqq b \overset{\rm def}{=} c =: d", "a:=b | ^:=c | ^=:d"),
        (r"a \not= b", r"a\neb"),
        (r"a \overset{?}{\le} b", "?"),
        (r"a \overset{d}{=} b", "?"),
        (r"a \le_K b", "?"),
        (r"a = \dots \le b", r"a\leb"),
        (r"a \le \dots = b", r"a\leb"),
        (r"\le b", "?"),
        (r"a = = b", "? | ?"),
    ],
)
def test_cutting(cut, rows, expected):
    assert cut(align(rows)) == expected


def test_a_chain_does_not_go_on_from_a_part_or_into_another_proof(cut):
    assert cut(r"\[a = b + c\] The last term is \[\le d\]") == "a=b+c | ?"
    assert cut(r"\[a = b\] \begin{proof} \[\le d\] \end{proof}") == "a=b | ?"
    assert cut(r"\[a = b\] \[+ c \le d\]") == "? | ?"


def test_reasons_labels_and_lines(formulas):
    rows = r"""a &\overset{\eqref{one},\eqref{two}}{\le} b \label{first} \\
        &\quad + c \tag{as $\eta < 1$} \\
        &= d && \text{by Lemma~\ref{three}} \label{second} \\
        & \tag*{Now we use Young.} \\
        &\le e
        \intertext{By \cref{four,five},}
        &< \underbrace{f^2}_{=: T_1}"""
    assert [(f.place.line, f.labels, f.reason, f.cites) for f in formulas(align(rows))] == [
        (2, ["first"], r"⟪one⟫,⟪two⟫ as $\eta< 1$", ["one", "two"]),
        (4, ["second"], "by Lemma ⟪three⟫", ["three"]),
        (6, [], "Now we use Young.", []),
        (8, [], "By ⟪four⟫, ⟪five⟫,", ["four", "five"]),
    ]
    assert formulas(align(rows))[-1].names == [("T_1", "f^2")]


def test_the_label_of_an_equation_means_its_whole_chains(formulas):
    split = r"\begin{equation}\label{e}\begin{split}a&=b\\&=c\\d&=e\end{split}\end{equation}"
    assert [f.labels for f in formulas(split)] == [[], ["e"], ["e"]]
    both = r"\begin{subequations}\label{s}" + align(r"a&=b\label{t}\\c&=d") + r"\end{subequations}"
    assert [f.labels for f in formulas(both + r"\[e=f\]")] == [["t", "s"], ["s"], []]


@pytest.mark.parametrize(
    ("condition", "plain"),
    [
        (r"\text{if $c > 0$,}", "c>0,"),
        (r"\text{if $H$ divides $t+1$}", r"(t+1)\bmodH=0"),
        (r"\text{if } H \nmid t", r"(t)\bmodH\ne0"),
        (r"\text{if $t$ is not a multiple of $H$}", r"(t)\bmodH\ne0"),
        (r"\text{if } t \equiv 0 \pmod{H}", r"(t)\bmodH=0"),
        (r"\text{if } t \equiv 1 \pmod{H}", r"t\equiv1\pmod{H}"),
    ],
)
def test_the_condition_of_a_case(cut, condition, plain):
    cases = rf"\[a = \begin{{cases}} b & {condition} \\ d \end{{cases}}\]"
    assert rf"\text{{if}}{plain}\\" in cut(cases)


def test_a_labelled_term_has_the_same_name_under_its_brace(formulas):
    first, second = formulas(r"\[a = \underbrace{b}_{\text{(II)}}\] \[II \le c\]")
    assert first.names == [(second.left, "b")]


@pytest.mark.parametrize(
    ("body", "cited"),
    [
        (r"\[a = b \tag{3.4}\] \[c = d \qquad (5)\] By (3.4) and (5), it holds.", ["a", "c"]),
        (r"\[a = b \eqno(1)\] \[c = d \eqno(1)\] We use (1).", ["c"]),
        (r"\[a = b \tag{1}\] We assume: (1) it is convex.", []),
        (
            align(r"a &= b \nonumber \\ c &= d \\ e &= f") + r"\begin{proof}By (2).\end{proof}",
            ["e"],
        ),
        (align(r"a &= b") + r"\begin{theorem}It is as in (1).\end{theorem}", []),
        (align(r"a &= b \label{x} \\ c &= d") + r"\begin{proof}By (2).\end{proof}", []),
    ],
)
def test_numbers_that_are_typed_by_hand(paper, body, cited):
    document = paper(body)
    labels = re.findall("⟪(.*?)⟫", document.sentences[-1].text)
    assert [document.labels[label].left for label in labels] == cited


def test_a_label_waits_for_the_next_number(formulas):
    rows = r"\label{l} a &= b \nonumber \\ &= c \\ &= d"
    assert [f.labels for f in formulas(align(rows))] == [[], ["l"], []]
    rows = r"\label{l}\begin{split} a &= b \\ &= c \end{split} \\ &= d"
    assert [f.labels for f in formulas(align(rows))] == [[], ["l"], []]


def test_where_leads_to_all_that_follows(formulas):
    found = formulas(align(r"a = b \quad\text{where } b = c, \ d = e \text{ and } f = g"))
    assert [f.lead for f in found] == ["", "where", "where", "where"]


def test_inline_formulas(cut, paper):
    assert cut(r"$a_k = b, k \ge 1$ $\gamma L < 1, L > 0$") == r"a_k=b[k\ge1] | \gammaL<1 | L>0"
    assert paper(r"$a$ $\iff$ $b$").sentences[0].text == "⟦0⟧ if and only if ⟦1⟧"


def test_constraints_are_led_by_their_words(formulas):
    found = formulas(align(r"\min_x \quad & f(x) \\ \text{s.t.} \quad & a \le 0 \\ & -b \le 0"))
    assert [(f.left, f.lead, f.doubt) for f in found[1:]] == [("a", "s.t.", ""), ("-b", "s.t.", "")]


@pytest.mark.parametrize(
    "damaged",
    [r"\begin{align} a &= b", r"\[ a = b", r"$$ a = b", r"\[ a = {b \]", r"\[ a = b } \]"],
)
def test_a_damaged_display_spoils_only_itself(cut, damaged):
    assert cut(damaged + "\n\nNext " + align("c = d")) == "? | c=d"
