r"""How names are spelled: `w_tilde_k_plus_1` is the one name of LaTeX's `\tilde{w}_{k+1}`."""

import re
import unicodedata
from collections.abc import Collection

from sgaproof.semantics.operations import OPERATIONS

# Letters that LaTeX has a command for, by their Unicode character.
_WORDS = {c: unicodedata.name(c).split()[-1] for c in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"}
LETTERS = {c: word.title() if c.isupper() else word.lower() for c, word in _WORDS.items()}
LETTERS |= {"λ": "lambda", "Λ": "Lambda", "ℓ": "ell", "ϖ": "varpi"}
LETTER_NAMES = frozenset(LETTERS.values())
ACCENTS = {word: "\\" + word for word in ("tilde", "hat", "bar", "check")} | {"cal": r"\mathcal"}
MARKS = {"star": r"\star", "prime": r"\prime"}
SIGNS = {"plus": "+", "minus": "-"}

# The functions of claims, by each of their names.
FUNCTIONS = {"sqrt": "sqrt", "cbrt": "cbrt"}
FUNCTIONS |= {
    name: op for op, x in OPERATIONS.items() for name in x.names.split() if name.isalpha()
}
# Followed by a bracket, these are never taken for a factor.
UNKNOWN_FUNCTIONS = frozenset(
    {"sin", "cos", "tan", "tanh", "sign", "floor", "sum", "log2", "log10", "O", "det", "prox"}
    | {"sgn", "sup", "inf", "lim", "liminf", "prod", "Var", "var", "Cov", "cov", "Pr", "O_cal"}
    | {"tr", "Tr", "trace", "grad", "argmin", "argmax"}
).difference(FUNCTIONS)
# Before a bracket these are taken for functions, space or no space, unless they also stand alone.
FUNCTION_LETTERS = frozenset({*"fghoFGHJPQVW", "phi", "Phi", "psi", "Psi", "ell", "Theta", "Omega"})


_ESCAPES = {
    **{c: "\\" + c for c in "#$%&_{}"},
    **{c: rf"\ensuremath{{\{word}}}" for c, word in LETTERS.items()},
    **{c: rf"\ensuremath{{{c}}}" for c in "<>|"},
    **{"≤": r"\ensuremath{\le}", "≥": r"\ensuremath{\ge}", "≠": r"\ensuremath{\ne}"},
    **{"‖": r"\ensuremath{\|}", "²": r"\ensuremath{^2}", "−": "-", "–": "--", "—": "---"},
    **{"‘": "`", "’": "'", "“": "``", "”": "''", "ß": r"\ss{}", "ø": r"\o{}", "ł": r"\l{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"[": "{[}", "]": "{]}", "\n": " ", "\t": " ", "Ł": r"\L{}", "Ø": r"\O{}"},
}
_DIACRITICS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u0327", "`'^~\"vc", strict=True))


def escape_latex(text: str) -> str:
    r"""Text as ASCII that pdflatex sets literally; a character it lacks shows as its code point.

    >>> print(escape_latex("50% of a_1"))
    50\% of a\_1
    """

    def escape(character: str) -> str:
        if character in _ESCAPES or " " <= character <= "~":
            return _ESCAPES.get(character, character)
        letter, *marks = list(unicodedata.normalize("NFD", character))
        if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _DIACRITICS:
            return f"\\{_DIACRITICS[marks[0]]}{{{letter}}}"
        return f"(U+{ord(character):04X})"

    return "".join(map(escape, unicodedata.normalize("NFC", text)))


def name_to_latex(name: str) -> str:
    r"""A name in math mode. Distinct names stay distinct, and each reads back as itself.

    >>> print(*map(name_to_latex, ["sigma_s4", "x_1", "x1", "w_tilde_k_plus_1"]))
    \sigma_{s4} x_{1} \mathit{x1} \tilde{w}_{k+1}
    """
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*", name):
        return rf"\mathit{{{escape_latex(name)}}}"
    base, *parts = name.split("_")
    latex = (
        "\\" + base if base in LETTER_NAMES else base if len(base) == 1 else rf"\mathit{{{base}}}"
    )
    while parts and parts[0] in ACCENTS and (parts[0] != "cal" or re.fullmatch("[A-Z]", latex)):
        latex = f"{ACCENTS[parts.pop(0)]}{{{latex}}}"
    marks = ""
    while parts and parts[-1] in MARKS:
        marks = MARKS[parts.pop()] + marks
    subscript = ""
    for part in parts:
        if subscript and part not in SIGNS and subscript[-1] not in "+-":
            subscript += ","
        word = rf"\mathrm{{{part}}}" if len(part) > 2 else part
        subscript += "\\" + part if part in LETTER_NAMES else SIGNS.get(part, word)
    return latex + (f"_{{{subscript}}}" if subscript else "") + (f"^{{{marks}}}" if marks else "")


def as_product(name: str, names: Collection[str]) -> list[str]:
    """The other names that one is made of, as `muL` is of mu and L; nothing if it is not."""
    if name in LETTER_NAMES:
        return []
    made: dict[int, list[str]] = {0: []}  # each start of the name that is a product
    for end in range(1, len(name) + 1):
        for start in list(made):
            if name[start:end] in names and end - start < len(name):
                made.setdefault(end, [*made[start], name[start:end]])
    return made.get(len(name), [])


def escape_markdown(text: str) -> str:
    """Text that Jupyter shows literally, on one line."""
    return re.sub(r"[\\`*_\[\]<>$&#|~\n]", lambda sign: f"&#{ord(sign[0])};", text)
