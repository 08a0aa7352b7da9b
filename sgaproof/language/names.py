r"""How names are spelled: `w_tilde_k_plus_1` is the one name of LaTeX's `\tilde{w}_{k+1}`."""

import re
from collections.abc import Collection

from sgaproof.language.characters import LETTERS, escape_latex
from sgaproof.semantics.operations import OPERATIONS

LETTER_NAMES = frozenset(LETTERS.values())
ACCENTS = {word: "\\" + word for word in ("tilde", "hat", "bar", "check")} | {"cal": r"\mathcal"}
MARKS = {"star": r"\star", "prime": r"\prime"}
SIGNS = {"plus": "+", "minus": "-"}

# The functions of claims, by each of their names.
FUNCTIONS = {"sqrt": "sqrt", "cbrt": "cbrt", "mod": "mod"}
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
