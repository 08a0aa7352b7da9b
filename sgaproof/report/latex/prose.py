"""Plain words as LaTeX: escaped, and with the symbols among them set as symbols."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby

from sgaproof.language import escape_latex, name_to_latex
from sgaproof.language.names import LETTER_NAMES

SIGNS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "+-": r"\pm", "->": r"\to"}
SIGNS |= {"*": r"{\cdot}", "-": "-", "+": "+", "<": "<", ">": ">", "|": "|"}
_PART = re.compile(
    r"(?P<name>(?<![\w'.])[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*(?!\w|\.\w))"
    r"|(?:\*\*|\^)(?:(?P<power>[A-Za-z0-9]+)|\((?P<bracketed>[^()]+)\))"
    r"|(?P<sign>[<>=!]=|\+-|->|[*+<>|]|(?<![\w)])-)"
    r"|\d+|.",
    re.DOTALL,
)
LONGEST = 24  # characters with no space, after which a line may break


def prose(text: str, notation: Mapping[str, str] = {}) -> str:
    r"""Words with formulas in ASCII among them. Nothing is parsed, so nothing can be misread.

    >>> print(prose("a1 <= sigma_s**2, or 50%", {"a1": "a_{1}"}))
    $a_{1}$ $\le$ $\sigma_{s}^{2}$, or 50\%
    """
    stretches = []
    for is_math, group in groupby(_parts(text, notation), lambda part: part[0]):
        pieces = [piece for _, piece in group]
        stretches.append(f"${''.join(pieces).strip()}$" if is_math else escaped("".join(pieces)))
    return "".join(stretches)


def _parts(text: str, notation: Mapping[str, str]) -> Iterator[tuple[bool, str]]:
    """Each part, and whether it is mathematics."""
    last = ""
    for found in _PART.finditer(text):
        if power := found["power"] or found["bracketed"]:
            above = power if power.isdigit() else rf"\text{{{prose(power, notation)}}}"
            last = "{}" * ("^" in last) + f"^{{{above}}}"
        elif sign := found["sign"]:
            last = SIGNS[sign] + " " * SIGNS[sign][-1].isalpha()
        else:
            last = _symbol(found["name"] or "", notation)
        yield bool(last), last or found[0]


def _symbol(name: str, notation: Mapping[str, str]) -> str:
    """The LaTeX of a name that is no English word, and no letter of a heading: else nothing."""
    base = name.partition("_")[0]
    own = notation.get(name, "#")
    if "#" not in own and (not name.isalpha() or own[1:].removeprefix("var") in LETTER_NAMES):
        return own
    letter = len(base) == 1 and name not in ("a", "A", "B", "C")
    if letter or base in LETTER_NAMES:
        return name_to_latex(name)
    return name_to_latex(name).replace(r"\mathit", r"\mathrm") if "_" in name else ""


def escaped(text: str) -> str:
    """Text as it stands, in which a very long word may break."""
    stretches = re.sub(rf"\S{{{LONGEST}}}(?=\S)", "\\g<0>\0", text.replace("\0", " ")).split("\0")
    return r"\allowbreak{}".join(map(escape_latex, stretches)).replace(' "', " ``")


def sentence(text: str, notation: Mapping[str, str] = {}) -> str:
    """Prose with a capital, unless it begins with a symbol."""
    words = prose(text, notation)
    return words[0].upper() + words[1:] if re.match(r"[a-z]{2}|a ", words) else words


def heading(command: str, title: str) -> str:
    bookmark = "".join(c for c in title if c.isascii() and (c.isalnum() or c in " .,:()'-"))
    return rf"{command}{{\texorpdfstring{{{prose(title)}}}{{{bookmark}}}}}"
