r"""Refuse two symbols that get one name, such as `\phi` and `\varphi`, or `a_*` and `a^*`."""

import re
from collections.abc import Mapping
from functools import lru_cache

from sgaproof.kernel.signature import INT, REAL
from sgaproof.kernel.terms import Term
from sgaproof.language.names import name_to_latex
from sgaproof.language.scanning.tokens import Misread, Token

_VARIED = re.compile(r"\\(?=(?:epsilon|phi|theta|rho|sigma|kappa)\b)")
_COMMANDS = {"bold": r"\boldsymbol", "upright": r"\mathrm"}
_MOVABLE = re.compile(r"\^\{\\star\}$|[{,](\\mathrm\{(?:min|max|inf|sup|opt)\})\}$")  # up or down
_FONTS = (
    r"^[^_]*\\var",
    r"_.*\\var",
    r"\\(?:boldsymbol|mathbf|bm)\b",
    r"^\\math(?:rm|sf)\b",
    r"\^",
)
_NOT_A_LETTER = re.compile(r"\\var|\\(?:boldsymbol|mathbf|bm|mathrm|mathsf)\b|[{}\\ ]")


def in_two_fonts(name: str, token: Token) -> Misread:
    return Misread(f"{name} is written in two fonts; give each its own name", token)


@lru_cache(maxsize=1 << 10)
def is_own_name(name: str, latex: str) -> bool:
    """Whether some LaTeX is a name in one font or another."""
    forms = (_in_font(name, place) for place in ("", "lowered", "raised"))
    return _NOT_A_LETTER.sub("", latex) in (_NOT_A_LETTER.sub("", form) for form in forms)


class Fonts:
    """How the parameters of a proof are typed. That becomes their notation, and must be kept."""

    def __init__(self, notation: Mapping[str, str], names: Mapping[str, Term]) -> None:
        self.notation, self.names = notation, names
        self.typed: dict[str, str] = {}

    def note(self, term: Term, token: Token) -> None:
        var = term.args[0] if term.op == "call" else term
        parameter = var.op == "var" and not var.random and var.sort in (REAL, (INT, REAL))
        if not (parameter and token.value.typeset):
            return
        usual, typed = name_to_latex(var.name), _in_font(var.name, token.value.font)
        earlier = self.typed.get(var.name, self.notation.get(var.name))
        if earlier is None and var.name in self.names and token.value.font in _COMMANDS:
            earlier = usual  # a plain letter is the same on the page; the word `phi` is not
        if earlier is None:
            if typed != usual or _VARIED.search(usual) or _MOVABLE.search(usual):
                self.typed[var.name] = typed
        elif is_own_name(var.name, earlier) and _fonts_of(earlier) != _fonts_of(typed):
            raise in_two_fonts(var.name, token)


def _in_font(name: str, font: str) -> str:
    latex = name_to_latex(name)
    if "lowered" in font:
        latex = latex.replace("^", "_")
    if "raised" in font and (word := _MOVABLE.search(latex)) and word[1]:
        latex = (latex[: word.start()] + "}").removesuffix("_}") + f"^{{{word[1]}}}"
    letter, lowered, subscript = latex.partition("_")
    if font.startswith("var"):
        letter = _VARIED.sub(r"\\var", letter)
    if "below" in font:
        subscript = _VARIED.sub(r"\\var", subscript)
    if font in _COMMANDS:
        letter = f"{_COMMANDS[font]}{{{letter}}}"
    return letter + lowered + subscript


def _fonts_of(latex: str) -> list[bool]:
    return [bool(re.search(font, latex)) for font in _FONTS]
