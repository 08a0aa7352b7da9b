r"""Refuse two symbols that get one name, such as `\phi` and `\varphi`, or `a_*` and `a^*`."""

import re
from functools import lru_cache

from sgaproof.language.names import name_to_latex
from sgaproof.language.tokens import ReadError, Token

_VARIED = re.compile(r"\\(?=(?:epsilon|phi|theta|rho|sigma|kappa)\b)")
_COMMANDS = {"bold": r"\boldsymbol", "upright": r"\mathrm"}
_MOVABLE = re.compile(r"\^\{\\star\}$|[{,](\\mathrm\{(?:min|max|inf|sup|opt)\})\}$")  # up or down
_BOLD = r"\\(?:boldsymbol|mathbf|bm)\b"
_FONTS = r"^[^_]*\\var", r"_.*\\var", _BOLD, r"^\\math(?:rm|sf)\b", r"\^"
_NOT_A_LETTER = re.compile(r"\\var|\\(?:boldsymbol|mathbf|bm|mathrm|mathsf)\b|[{}\\ ]")


def in_two_fonts(name: str, token: Token) -> ReadError:
    return ReadError(f"{name} is written in two fonts; give each its own name", token)


@lru_cache(maxsize=1 << 10)
def is_own_name(name: str, latex: str) -> bool:
    """Whether some LaTeX is a name in one font or another."""
    forms = (_in_font(name, place) for place in ("", "lowered", "raised"))
    return _NOT_A_LETTER.sub("", latex) in (_NOT_A_LETTER.sub("", form) for form in forms)


def notation_of(name: str, token: Token, earlier: str | None, declared: bool) -> str | None:
    """The new notation that a typed parameter gets, if any. Its font must be the `earlier` one."""
    usual, typed = name_to_latex(name), _in_font(name, token.value.font)
    if earlier is None and declared and token.value.font in _COMMANDS:
        earlier = usual  # a plain letter is the same on the page; the word `phi` is not
    if earlier is None:
        return typed if typed != usual or _VARIED.search(usual) or _MOVABLE.search(usual) else None
    differ = (bool(re.search(x, earlier)) != bool(re.search(x, typed)) for x in _FONTS)
    if is_own_name(name, earlier) and any(differ):
        raise in_two_fonts(name, token)
    return None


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
