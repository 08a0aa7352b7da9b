"""What the commands of LaTeX and of the usual packages come to, once their layout is gone.

Each row gives names, their parameters as xparse writes them, and what they stand for.
"""

import re
from functools import cache

from sgaproof.papers.source.macros import Macro, built_in
from sgaproof.papers.source.signs import ARITY
from sgaproof.papers.source.tokens import names

Rows = tuple[tuple[str, str, str], ...]

_LAYOUT: Rows = (
    ("relax protect long outer noindent indent centering raggedright raggedleft maketitle "
     "tableofcontents newpage clearpage cleardoublepage smallskip medskip bigskip vfill hfil "
     "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge em sl normalfont "
     "bfseries itshape scshape rmfamily sffamily ttfamily upshape slshape mdseries "
     "unboldmath displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nobreak "
     "displaylimits adjustlimits "
     "allowbreak makeatletter makeatother ignorespaces ignorespacesafterend unskip leavevmode "
     "strut mathstrut qedhere hline toprule midrule bottomrule sloppy "
     "delimsize nonscript IEEEyesnumber IEEEyessubnumber titlepage onecolumn "
     "checkoddpage strictpagecheck reversemarginpar normalmarginpar "
     "IEEEQEDhere phantomsection DontPrintSemicolon SetAlgoLined BlankLine ! / - @", "", ""),
    ("allowdisplaybreaks displaybreak pagebreak nopagebreak linebreak nolinebreak pause "
     "footnotemark twocolumn", "o", ""),
    ("vspace vphantom index pagestyle thispagestyle bibliography nocite "
     "bibliographystyle theoremstyle hypersetup graphicspath thanks keywords usetikzlibrary "
     "stepcounter refstepcounter noalign cline date email address institute affiliation "
     "framesubtitle tikzset acks", "s m", ""),
    ("todo marginpar includegraphics title author subtitle usetheme "
     "missingfigure lstinputlisting deleted sout", "s d<> o m", ""),
    ("note", "d<> o m", ""),
    ("marginnote", "o m o", r"\footnote{#2}"),
    ("color", "d<> o m", ""),
    ("setlength addtolength addtocounter rule markboth fontsize", "o m m", ""),
    ("definecolor addcontentsline crefname Crefname", "m m m", ""),
    ("vskip kern mkern mskip", "l", " "),
    ("hskip", "l", r"\quad"),
    ("mspace", "", r"\hspace"),
    ("phantom hphantom", "m", r"\quad"),
    ("medmuskip thickmuskip thinmuskip arraycolsep jot", "l", ""),
    ("hfill qquad", "", r"\quad"),
    ("xspace space thinspace medspace negthinspace negmedspace negthickspace , : >", "", " "),
    ("enspace thickspace nobreakspace", "", r"\ "),
    ("newline cr tabularnewline", "", r"\\"),
    ("AtBeginDocument smash mathclap mathllap mathrlap clap llap rlap boxed Aboxed fbox cancel "
     "bcancel xcancel shoveleft shoveright lefteqn mathinner mathord mathbin mathopen mathclose "
     "mathpunct mathnormal centerline uline hl added cramped vcenter mathlarger "
     "mathsmaller hiderel mathmbox smashoperator crampedclap", "o m", "#2"),
    ("alert structure uncover visible", "d<> m", "#2"),
    ("onslide", "s d<>", ""),
    ("textcolor colorbox mathcolor", "d<> o m m", "#4"),
    ("fcolorbox", "m m m", "#3"),
    ("scaleto", "m m", "#1"),
    ("mathmakebox", "o o m", "#3"),
    ("scalebox raisebox cancelto hyperlink hypertarget adjustbox foreignlanguage", "m o m", "#3"),
    ("resizebox", "s m m m", "#4"),
    ("makebox framebox", "o o m", r"\mbox{#3}"),
    ("parbox", "o o o m m", r"\mbox{#5}"),
    ("texorpdfstring replaced", "m m", "#1"),
    ("mathchoice", "m m m m", "#1"),
    ("MoveEqLeft", "o", "&"),
    ("IEEEeqnarraymulticol multicolumn", "m m m", "#3"),
    ("bgroup", "", "{"),
    ("egroup", "", "}"),
)  # fmt: skip

_SPELLINGS: Rows = (
    ("dfrac tfrac cfrac nicefrac sfrac", "o m m", r"\frac{#2}{#3}"),
    ("dbinom tbinom", "", r"\binom"),
    ("splitfrac splitdfrac", "m m", "#1 #2"),
    ("bm pmb", "", r"\boldsymbol"),
    ("mathbbm mathds Bbb", "", r"\mathbb"),
    ("ldots cdots dotsc dotsb dotsm dotso hdots", "", r"\dots"),
    ("lbrace", "", r"\{"),
    ("rbrace", "", r"\}"),
    ("lbrack", "", "["),
    ("rbrack", "", "]"),
    ("lparen", "", "("),
    ("rparen", "", ")"),
    ("triangledown bigtriangledown", "", r"\nabla"),
    ("intop", "", r"\int"),
    ("tsum dsum", "", r"\sum"),
    ("func limfunc", "", r"\operatorname"),
    ("mleft", "", r"\left"),
    ("mright", "", r"\right"),
    ("widecheck", "", r"\check"),
    ("overrightarrow", "", r"\vec"),
    ("underaccent", "m m", r"\underline{#2}"),
    ("condition", "s o m", r"\quad\text{#3}"),
    ("circled", "m", r"\textcircled{#1}"),
    ("Vert", "", r"\|"),
    ("vert", "", "|"),
    ("sp", "", "^"),
    ("sb", "", "_"),
    ("vcentcolon ordinarycolon", "", ":"),
    ("stackrel", "", r"\overset"),
    ("xrightarrow", "o m", r"\overset{#2}{\to}"),
    ("xRightarrow", "o m", r"\overset{#2}{\implies}"),
    ("xLeftrightarrow", "o m", r"\overset{#2}{\iff}"),
    ("buildrel", "u{\\over} m", r"\overset{#1}{#2}"),
    ("notag IEEEnonumber", "", r"\nonumber"),
    ("shortintertext", "", r"\intertext"),
    ("hbox textnormal textup textmd textsl", "", r"\text"),
    ("ref cref Cref eqref autoref Autoref vref Vref nameref labelcref subref thref prettyref "
     "refeq zcref", "s m", r"\@ref{#2}"),
    ("crefrange Crefrange", "m m", r"\@ref{#1}--\@ref{#2}"),
    ("hyperref", "o m", "#2"),
    ("pageref cpageref", "s m", ""),
    ("cite citep citet citealp citealt citeauthor citeyear Citet Citep parencite textcite "
     "autocite footcite citeyearpar", "s o o m", "{[cite]}"),
    ("qedsymbol QED IEEEQED Halmos", "", r"\qed"),
    ("proofname", "", "Proof"),
    ("proof", "", r"\begin{proof}"),
    ("endproof", "", r"\end{proof}"),
    ("equation", "", r"\begin{equation}"),
    ("endequation", "", r"\end{equation}"),
    ("align", "", r"\begin{align}"),
    ("endalign", "", r"\end{align}"),
    ("Set set", "m", r"\{#1\}"),
    ("braket Braket", "m", r"\langle #1\rangle"),
)  # fmt: skip

# Each line of an algorithm is a paragraph that keeps its keyword.
_ALGORITHMIC: Rows = (
    ("State STATE Statex EndFor ENDFOR EndIf ENDIF EndWhile ENDWHILE EndLoop ENDLOOP "
     "EndFunction EndProcedure", "", r"\par"),
    ("Require REQUIRE", "", r"\par Require: "),
    ("Ensure ENSURE", "", r"\par Ensure: "),
    ("INPUT", "", r"\par Input: "),
    ("OUTPUT", "", r"\par Output: "),
    ("Return RETURN KwRet", "", r"\par return "),
    ("For FOR", "o m", r"\par for #2 do\par"),
    ("ForAll FORALL ForEach", "o m", r"\par for all #2 do\par"),
    ("While WHILE", "o m", r"\par while #2 do\par"),
    ("If IF uIf lIf", "o m", r"\par if #2 then\par"),
    ("eIf", "m m m", r"\par if #1 then\par #2\par else\par #3\par"),
    ("ElsIf ELSIF ElseIf uElseIf", "o m", r"\par else if #2 then\par"),
    ("Else ELSE uElse lElse", "", r"\par else\par"),
    ("Repeat REPEAT Loop LOOP", "", r"\par repeat\par"),
    ("Until UNTIL", "m", r"\par until #1\par"),
    ("Function Procedure", "m m", r"\par procedure #1 (#2)\par"),
    ("Call", "m m", "#1(#2)"),
    ("Comment COMMENT tcp tcc", "s o m", r"\par"),
    ("KwIn KwData", "m", r"\par Input: #1\par"),
    ("KwOut KwResult", "m", r"\par Output: #1\par"),
    ("KwTo TO", "", " to "),
    ("SetKwInOut SetKwInput", "m m", r"\expandafter\def\csname#1\endcsname##1{\par #2: ##1\par}"),
)  # fmt: skip

_CONDITIONS: Rows = (
    ("@firstofone", "m", "#1"),
    ("@firstoftwo", "m m", "#1"),
    ("@secondoftwo", "m m", "#2"),
    ("@gobble", "m", ""),
    ("empty @empty", "", ""),
    ("@nameuse csuse", "m", r"\csname#1\endcsname"),
    ("@namedef csdef", "m", r"\expandafter\def\csname#1\endcsname"),
    ("@ifstar", "m m s", r"\IfBooleanTF#3{#1}{#2}"),
    ("IfBooleanTF", "m", r"\@ifsame{#1}{\BooleanTrue}"),
    ("IfBooleanT", "m m", r"\IfBooleanTF{#1}{#2}{}"),
    ("IfBooleanF", "m m", r"\IfBooleanTF{#1}{}{#2}"),
    ("IfNoValueTF", "m", r"\@ifsame{#1}{\NoValue}"),
    ("IfNoValueT IfValueF", "m m", r"\IfNoValueTF{#1}{#2}{}"),
    ("IfNoValueF IfValueT", "m m", r"\IfNoValueTF{#1}{}{#2}"),
    ("IfValueTF", "m m m", r"\IfNoValueTF{#1}{#3}{#2}"),
    ("ifblank ifstrempty IfBlankTF ifempty", "m", r"\@ifsame{#1}{}"),
    ("notblank", "m m m", r"\@ifsame{#1}{}{#3}{#2}"),
    ("ifstrequal IfStrEq IfEq", "", r"\@ifsame"),
    ("@ifundefined ifcsundef", "m m m", r"\ifcsname#1\endcsname\@then{#3}\else\@then{#2}\fi"),
    ("ifdef", "m m m", r"\ifdefined#1\@then{#2}\else\@then{#3}\fi"),
    ("InputIfFileExists", "m m m", r"\IfFileExists{#1}{#2\input{#1}}{#3}"),
    ("newtoggle newbool newboolean providetoggle provideboolean", "m", r"\setbool{#1}{false}"),
    ("setbool setboolean settoggle", "m m",
     r"\global\expandafter\let\csname if#1\expandafter\endcsname\csname if#2\endcsname"),
    ("toggletrue booltrue", "m", r"\setbool{#1}{true}"),
    ("togglefalse boolfalse", "m", r"\setbool{#1}{false}"),
    ("iftoggle ifbool", "m m m", r"\csname if#1\endcsname\@then{#2}\else\@then{#3}\fi"),
    ("DeclareOption", "s m g", ""),
)  # fmt: skip

_PHYSICS: Rows = (
    ("norm", "s m", r"\lVert #2\rVert"),
    ("abs absolutevalue", "s m", r"\lvert #2\rvert"),
    ("qty quantity", "g", r"\IfValueT{#1}{\{#1\}}"),
    ("pqty", "s m", "(#2)"),
    ("bqty", "s m", "[#2]"),
    ("Bqty", "s m", r"\{#2\}"),
    ("vqty", "s m", r"\lvert #2\rvert"),
    ("grad gradient", "g", r"\nabla\IfValueT{#1}{ #1}"),
    ("vb vectorbold", "s m", r"\mathbf{#2}"),
    ("vdot", "", r"\cdot"),
    ("ev expval", "s m", r"\langle #2\rangle"),
    ("ip innerproduct braket", "s m g", r"\langle #2, \IfValueTF{#3}{#3}{#2}\rangle"),
    ("order", "s m", r"\mathcal{O}(#2)"),
    ("tr Tr trace", "", r"\operatorname{tr}"),
    ("qq qqtext", "s m", r"\quad\text{ #2 }\quad"),
    ("qand", "", r"\qq{and}"),
    ("qfor", "", r"\qq{for}"),
    ("qif", "", r"\qq{if}"),
    ("qc qcomma", "", r",\quad"),
    ("flatfrac", "m m", "#1/#2"),
)  # fmt: skip

_COMMATH: Rows = (
    ("norm", "o m", r"\lVert #2\rVert"),
    ("abs envert", "o m", r"\lvert #2\rvert"),
    ("del", "o m", "(#2)"),
    ("sbr", "o m", "[#2]"),
    ("cbr", "o m", r"\{#2\}"),
)

# These take their arguments before the macros in them are expanded, as in \frac\half\step.
_BRACED: Rows = (
    *((name[1:], "m", name + "@{#1}") for name, count in ARITY.items() if count == 1),
    *((name[1:], "m m", name + "@{#1}{#2}") for name, count in ARITY.items() if count == 2),
    ("sqrt", "o m", r"\sqrt@\IfValueT{#1}{[#1]}{#2}"),
)

PACKAGES = {
    "": _BRACED + _LAYOUT + _SPELLINGS + _ALGORITHMIC + _CONDITIONS,
    "physics": _PHYSICS,
    "commath": _COMMATH,
}

# Papers often come with copies of these. They hold only layout, or what the rows above give.
STANDARD = names(
    "algorithm algorithmic algorithmicx algpseudocode algorithm2e natbib fancyhdr hyperref url "
    "cleveref amsmath amsthm mathtools xcolor geometry eso-pic microtype todonotes physics "
    "commath nicefrac bm braket etoolbox xparse ifthen thmtools thm-restate enumitem"
)

# Papers draw these signs from boxes and rules, which say less than the name does.
DRAWN: dict[str, Macro] = {
    "\\" + name: built_in(signature, body)
    for listed, signature, body in (
        ("defeq coloneqq", "", r"\coloneqq"),
        ("widebar overbar", "m", r"\overline{#1}"),
        ("bigcdot", "", r"\cdot"),
    )
    for name in listed.split()
}
DRAWING = names(r"\vcenter \rlap \ooalign \mathpalette \setbox \sbox \vbox \mathaccent")

# A paper that redefines one of these changes how it looks, and not what it means.
_FIXED = names(
    "begin end left right middle \\ par item label ref eqref cref Cref autoref cite citep citet "
    "tag part chapter section subsection subsubsection paragraph subparagraph caption footnote "
    "maketitle input include usepackage newtheorem qed qedsymbol proof endproof appendix title "
    "author thanks frac emph textbf text equation endequation intertext quad small footnotesize "
    "normalsize tableofcontents nonumber notag frametitle"
)
FIXED = frozenset("\\" + name for name in _FIXED)


@cache
def macros(package: str) -> dict[str, Macro | str]:
    r"""A string is a mere spelling, which holds even if a paper says `\let\dots\ldots`."""
    found: dict[str, Macro | str] = {}
    for listed, signature, body in PACKAGES.get(package, ()):
        is_spelling = not signature and re.fullmatch(r"\\([a-z]+|\W)", body)
        meaning = found.get(body, body) if is_spelling else built_in(signature, body)
        found |= dict.fromkeys(("\\" + name for name in listed.split()), meaning)
    return found
