"""The things at which mathematics could be cut, and how they are written out again."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from pylatexenc.latex2text import LatexNodes2Text

from sgaproof.papers.source.signs import BARS, OPERATORS
from sgaproof.papers.source.tokens import Stream, Token, joined

BLANKS = ("space", "gap", "column")
NOTES = ("label", "tag", "name", "doubt")  # they belong to a formula, and are no part of it


@dataclass(slots=True, eq=False)
class Atom:
    """Its kind is term, sign (a binary operator), relation, arrow, quantifier, open, close, comma,
    row, words, aside (words between rows), or one of BLANKS and NOTES."""

    kind: str
    text: str  # LaTeX
    token: Token
    note: str = ""  # a relation's reason, the words of a text, or the term that a name stands for
    row: int = 0
    tokens: Sequence[Token] = ()  # those of words and asides


def latex(atoms: Iterable[Atom], layout: bool = False) -> str:
    spaces = ("gap",) if layout else ("gap", "column", "row")
    pieces = (" " if atom.kind in spaces else atom.text for atom in atoms if atom.kind not in NOTES)
    return " ".join(joined(pieces).split())


def visible(atoms: Iterable[Atom]) -> list[Atom]:
    return [atom for atom in atoms if atom.kind not in BLANKS and atom.kind not in NOTES]


def last_of(atoms: Sequence[Atom], scripts: bool = True) -> Atom | None:
    for atom in reversed(atoms):
        if atom.kind not in BLANKS + NOTES and (scripts or atom.text[0] not in "^_"):
            return atom
    return None


def awaits_operand(atoms: Sequence[Atom]) -> bool:
    last = last_of(atoms, scripts=False)
    return last is not None and last.text in OPERATORS


def is_sum(atoms: Sequence[Atom]) -> bool:
    """Whether a plus or a minus stands between two terms, outside brackets and bars."""
    depth, barred = 0, False
    for index, atom in enumerate(visible(atoms)):
        depth += (atom.kind == "open") - (atom.kind == "close")
        barred ^= depth == 0 and atom.text in ("|", "\\|")
        if index and not depth and not barred and atom.text in ("+", "-"):
            return True
    return False


def pair_bars(atoms: list[Atom]) -> None:
    r"""Make plain bars of those with no partner, as in `\left[ \left. X \right| Y \right]`,
    and a norm of two pairs that touch."""
    seen = visible(atoms)
    after = dict(pairwise(seen))
    partner: dict[Atom, Atom] = {}
    opened: list[Atom] = []
    lone: list[Atom] = []
    for atom in seen:
        if atom.kind == "open":
            opened.append(atom)
        elif atom.kind == "close":
            bar = BARS.get(atom.text)
            while not bar and opened and opened[-1].text in BARS:
                lone.append(opened.pop())
            if opened and BARS.get(opened[-1].text) == bar:
                outer = opened.pop()
                partner[outer], inner = atom, after[outer]
                touches = inner in partner and after[partner[inner]] is atom
                if touches and inner.text == outer.text == "\\lvert":
                    outer.text, atom.text = "\\lVert", "\\rVert"
                    for twin in (inner, partner[inner]):
                        twin.kind, twin.text = "space", " "
            elif bar:
                lone.append(atom)
    for atom in lone + opened:
        if atom.text in BARS:
            atom.kind, atom.text = "term", BARS[atom.text]


@cache
def symbol(command: str) -> str:
    r"""The character that a command such as `\ss` prints, if any."""
    known = _TEXT.latex_context.get_macro_spec(command[1:])
    text = getattr(known, "simplify_repl", None)
    return text.strip() if isinstance(text, str) and (text == "%" or "%" not in text) else ""


_TEXT = LatexNodes2Text()
_UNPRINTED = dict(zip("~&⟦⟧⟪⟫", "  []<>", strict=True)) | {"{": "", "}": ""}
_UNPRINTED |= dict.fromkeys(("\\ ", "\\;", "\\quad", "\\\\", "\\par"), " ")
_ACCENT = re.compile(r"""\\['`"^~=.cvuH]""")


def printed(token: Token, stream: Stream) -> str:
    """What a token of running text prints."""
    text = token.text
    if text in _UNPRINTED or text[0] != "\\":
        return _UNPRINTED.get(text, text)
    if text == "\\@ref":
        return ", ".join(f"⟪{label.strip()}⟫" for label in stream.name().split(","))
    if text == "\\hspace":
        stream.take("*")
        return " " * bool(stream.argument())
    if _ACCENT.fullmatch(text):
        letter = re.sub(r"\W", "", stream.name())
        return unicodedata.normalize("NFC", _TEXT.latex_to_text(f"{text}{{{letter}}}"))
    return symbol(text)
