"""The things at which mathematics could be cut: how they pair up, and how they are written out."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from pylatexenc.latex2text import LatexNodes2Text
from pylatexenc.latexencode import unicode_to_latex

from sgaproof.papers.source.signs import BARS, OPERATORS
from sgaproof.papers.source.tokens import Stream, Token, joined, tokenize

BLANKS = ("space", "gap", "column")
NOTES = ("label", "tag", "name", "doubt")  # they belong to a formula, and are no part of it
_POINTS = {"em": 10, "ex": 4.3, "mu": 0.55, "mm": 2.85, "cm": 28.5, "in": 72}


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


def is_wide(length: str) -> bool:
    found = re.match(r"(-?\d*\.?\d+) ?(\w+)", length, re.ASCII)
    return not found or float(found[1]) * _POINTS.get(found[2], 1) >= 8


def ends_bound(operator: list[Atom], body: list[Atom]) -> bool:
    r"""Whether the last term of `\sum_k {a_k - b_k}` has the index, and so is in the sum."""
    index = re.search(r"\\sum(?:\^\{.*?\}|\^\w)? ?_ ?\{?([a-z])\b(?!.*\\sum)", latex(operator))
    start = max(at for at, atom in enumerate(body) if atom.text in ("+", "-"))
    return bool(index and index[1] in re.sub(r"\\[A-Za-z]+", "", latex(body[start:])))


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


def pair_angles(atoms: list[Atom]) -> None:
    """Make brackets of the signs in `<a, b>`, where an operand is missing for a comparison."""
    seen = visible(atoms)
    kinds = ["relation", *(atom.kind for atom in seen), "relation"]
    opened: list[list[int]] = [[]]  # in each bracket, the places of a < and of the commas after it
    for at, atom in enumerate(seen):
        if atom.kind == "open":
            opened.append([])
        elif atom.kind == "close":
            opened = opened[:-1] or [[]]
        elif atom.text == "," and opened[-1]:
            opened[-1].append(at)
        elif atom.kind in ("relation", "row"):
            if atom.text == ">" and len(opened[-1]) == 2:
                first = opened[-1][0]
                is_last = kinds[at + 2] in ("relation", "row", "close", "comma")
                is_last = is_last or seen[at + 1].text in ("+", ".")
                if not is_last and seen[at + 1].text == "-" and "relation" in kinds[1 : first + 1]:
                    is_last = not latex(seen[at + 2 : at + 5]).isdigit()  # or else c > -1
                if is_last or kinds[first] in ("relation", "sign", "open", "row"):
                    seen[first].kind, seen[first].text = "open", "\\langle"
                    atom.kind, atom.text = "close", "\\rangle"
            opened[-1] = [at] * (atom.text == "<")


@cache
def symbol(command: str) -> str:
    r"""The character that a command such as `\ss` prints, if any."""
    known = _TEXT.latex_context.get_macro_spec(command[1:])
    text = getattr(known, "simplify_repl", None)
    return text.strip() if isinstance(text, str) and (text == "%" or "%" not in text) else ""


@cache
def in_latex(character: str) -> list[str]:
    """The tokens for a character of Unicode in a formula, if LaTeX has a command for it."""
    encoded = unicode_to_latex(character, unknown_char_warning=False)
    found = re.fullmatch(r"\\ensuremath\{(?!.*\{\})(.+)\}", encoded.replace("\\Vert", "\\|"))
    return [token.text for token in tokenize(found[1], "")] if found else []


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
