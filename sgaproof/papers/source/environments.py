"""The environments that are known by name."""

import re

from sgaproof.papers.document import Kind
from sgaproof.papers.source.tokens import names

# Each display, with the number of arguments that follow its name.
DISPLAYS = {
    **dict.fromkeys(names("equation displaymath align flalign gather multline eqnarray dmath"), 0),
    **dict.fromkeys(names("alignat xalignat xxalignat IEEEeqnarray empheq"), 1),
}

# These only lay out the rows of a display.
LAYOUTS = {
    **dict.fromkeys(names("split aligned gathered lgathered rgathered multlined"), 0),
    **dict.fromkeys(names("array alignedat IEEEeqnarraybox"), 1),
}

UNREAD = names(
    "tikzpicture picture pspicture tikzcd axis thebibliography tabular tabularx longtable "
    "titlepage keywords IEEEkeywords CCSXML"
)

# Boxes and columns, whose arguments are no part of the text.
BOXES = {
    "minipage": 1, "column": 1, "adjustwidth": 2, "multicols": 1, "wrapfigure": 2, "subfigure": 1,
    "spacing": 1, "overlayarea": 2, "list": 2, "otherlanguage": 1, "adjustbox": 1,
}  # fmt: skip

LISTS = names("itemize enumerate description list compactitem compactenum inparaenum")

# What classes and old habits call a theorem-like environment, with the word that it prints.
THEOREMS = {
    name: word
    for word, short in {
        "Theorem": "thm theo", "Lemma": "lem lemm", "Proposition": "prop", "Corollary": "cor coro",
        "Claim": "", "Fact": "", "Conjecture": "", "Observation": "",
        "Assumption": "ass assum assump asm", "Condition": "", "Hypothesis": "",
        "Definition": "defn defi dfn", "Remark": "rem rmk", "Example": "", "Exercise": "",
        "Solution": "", "Problem": "", "Algorithm": "procedure", "Abstract": "",
    }.items()
    for name in (word.lower(), word, *short.split())
}  # fmt: skip

PROOFS = frozenset(["proof", "Proof", "IEEEproof", "pf", "proof*"])

_KINDS: dict[Kind, str] = {
    "proof": "proof",
    "assumption": "assum|condition|hypothes|setting|^[ah]$",
    "theorem": "theorem|lemma|proposition|corollar|claim|fact|conjecture|observation|result",
    "definition": "definition|notation",
    "algorithm": "algorithm|method|scheme|procedure",
}


def kind_of(words: str) -> Kind:
    """The kind of a region that is headed by `words`."""
    return next((kind for kind, sign in _KINDS.items() if re.search(sign, words.lower())), "remark")


def is_standard(name: str) -> bool:
    """Whether the name says what the environment is, however a paper or its class defines it."""
    name = name.rstrip("*")
    printed = THEOREMS.get(name, "").lower() == name.lower() and name != "solution"
    groups = DISPLAYS, LAYOUTS, UNREAD, LISTS, PROOFS, ("document", "figure", "table", "cases")
    return printed or any(name in group for group in groups)
