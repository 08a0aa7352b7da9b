"""The tokens of a formula, and every way of spelling each in ASCII, Unicode and LaTeX."""

import re
from dataclasses import dataclass
from typing import Any

from sgaproof.errors import InputError
from sgaproof.semantics.operations import OPERATIONS

MAX_LENGTH = 50_000  # characters in one formula
MAX_NAME = 200  # characters in one name
MAX_DIGITS = 1_000  # of a number, written out
SIZE = r"\\(?:left|right|middle|[bB]igg?[lrm]?)(?![A-Za-z])"


@dataclass(slots=True)
class Token:
    """A terminal of the grammar, or a phrase built from several, with its place in the text."""

    kind: str
    value: Any
    start: int
    end: int
    parts: tuple["Token", ...] = ()

    @property
    def type(self) -> str:
        """The kind, as Lark asks for it."""
        return self.kind


class Misread(Exception):
    """A fault at a place; the caller knows the text, and turns it into an InputError."""

    def __init__(self, message: str, at: Token, error: type[InputError] = InputError) -> None:
        self.message, self.at, self.error = message, at, error

    def shown_in(self, text: str) -> InputError:
        """The message, with the line at fault and a caret beneath the place."""
        start, end = self.at.start, self.at.end
        before, after = text[:start].rpartition("\n")[2], text[start:].partition("\n")[0]
        before = before if len(before) <= 50 else "..." + before[-47:]
        after = after if len(after) <= 40 else after[:37] + "..."
        line = "".join(c if c.isprintable() else " " for c in before + after)
        carets = "^" * max(1, min(end - start, len(after)))
        return self.error(f"{self.message}\n  {line}\n  {' ' * len(before)}{carets}")


def ambiguous(at: Token, one: object, other: object) -> Misread:
    return Misread(f"this is ambiguous: write either {one} or {other}", at)


def quoted(text: str, first: Token, last: Token | None = None) -> str:
    """What was typed from one token to another, on one line and without its layout."""
    typed = text[first.start : (last or first).end]
    return " ".join(re.sub(rf"{SIZE}|(?<!&)&(?!&)|\$", "", typed).split())


_NAMES = {op: record.names.split() for op, record in OPERATIONS.items() if record.names}
_BRACKETS = {op: record.brackets for op, record in OPERATIONS.items() if record.brackets}
ENCLOSED = {opening[0]: op for op, (opening, _) in _BRACKETS.items()}  # "⌈" opens a "ceil"

# For each kind of token: its values, each followed by its spellings.
_TABLE = {
    "SIGN": {"+": "+", "-": "- − – ‐ ‑"},
    "TIMES": {
        "*": r"* ∗ × \times \ast",
        "·": r"· ⋅ ∙ • \cdot \cdotp",
        "@": "@",
        "/": r"/ ÷ ∕ ⁄ \div",
    },
    "POWER": {"^": "^ ˆ", "**": "**"},
    "RELATION": {
        "<": r"< \lt",
        ">": r"> \gt",
        "<=": r"<= ≤ ⩽ ≦ \le \leq \leqslant \leqq ⪯ \preceq",
        ">=": r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq ⪰ \succeq",
        "=": r"= == := ≔ ≜ \coloneqq \triangleq",
        "!=": "!= ≠ =\u0338 \u0338= " + r"\ne \neq \not=",
    },
    "IN": {"in": r"in ∈ \in"},
    "AND": {"and": r"and & && ∧ \land \wedge"},
    "OR": {"or": r"or ∨ \lor \vee"},
    "NOT": {"not": r"not ¬ \neg \lnot"},
    "IMPLIES": {
        "implies": r"implies => ==> ⇒ ⟹ \implies \Rightarrow \Longrightarrow",
        "iff": r"⇔ ⟺ \iff \Leftrightarrow \Longleftrightarrow",
    },
    "QUANTIFIER": {"forall": r"∀ \forall", "exists": r"∃ \exists"},
    "COLON": {":": r": \colon"},
    "PREDICATE": {"coarser": r"⊆ \subseteq", "independent": r"⟂ \perp"},
    "TO": {"->": r"-> → ↦ \to \rightarrow \longrightarrow \mapsto"},
    "LIMIT": {"lim": r"\lim", "limsup": r"\limsup \varlimsup"},
    "SUM": {"sum": r"∑ \sum"},
    "COMMA": {",": ",", ";": ";"},
    "OPEN": {
        "(": "(",
        "[": r"[ \lbrack",
        "{": "{",
        "\\{": r"\{ \lbrace",
        "|": r"\lvert",
        "‖": r"\lVert",
        "⟨": "⟨ \u2329 \u3008 " + r"\langle",
        **{pair[0][0]: pair[0] for pair in _BRACKETS.values()},
    },
    "CLOSE": {
        "(": ")",
        "[": r"] \rbrack",
        "{": "}",
        "\\{": r"\} \rbrace",
        "|": r"\rvert",
        "‖": r"\rVert",
        "⟨": "⟩ \u232a \u3009 " + r"\rangle",
        **{pair[0][0]: pair[1] for pair in _BRACKETS.values()},
    },
    "BAR": {"|": r"| ∣ \vert \mid", "‖": r"‖ ∥ \| \Vert \parallel"},
    "FRACTION": {"frac": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac"},
    "ROOT": {"sqrt": r"\sqrt"},
    "FUNCTION": {
        **{op: " ".join(n for n in names if not n.isalpha()) for op, names in _NAMES.items()},
        "sqrt": "√",
        "cbrt": "∛",
        "E": r"𝔼 \E",
        "grad": r"∇ \nabla",
    },
    "CONSTANT": {"True": r"True \top", "False": r"False \bot", "infinity": r"∞ \infty", "e": "ⅇ"},
}
SPELLINGS = {
    spelling: (kind, value)
    for kind, values in _TABLE.items()
    for value, spellings in values.items()
    for spelling in spellings.split()
}

# Words that are part of the grammar, as regular expressions; of two that match, the first wins.
KEYWORDS = {
    r"for (?:all|every|each)": ("QUANTIFIER", "forall"),
    r"for some|there exists?": ("QUANTIFIER", "exists"),
    "random": ("SORT", "random"),
    "integers?": ("SORT", "integer"),
    "reals?": ("SORT", "scalar"),
    "vectors?": ("SORT", "vector"),
    r"almost surely|a\.s\.?": ("SURELY", "always"),
    "is known given": ("PREDICATE", "known"),
    "is independent of": ("PREDICATE", "independent"),
    "is coarser than": ("PREDICATE", "coarser"),
    "is an unconstrained minimiser of": ("PREDICATE", "minimiser"),
    "is an integer": ("PROPERTY", "integer"),
    "is differentiable": ("PROPERTY", "differentiable"),
    "is twice differentiable": ("PROPERTY", "twice_differentiable"),
    "is (?:constant|deterministic)": ("PROPERTY", "known"),
    "-measurable": ("MEASURABLE", "known"),
    "diverges": ("CONVERGES", "diverges"),
    "otherwise": ("ELSE", "otherwise"),
    **{word: (word.upper(), word) for word in ("if", "where", "else", "given", "converges")},
    **{word: (word.upper(), word) for word in ("as", "is", "for")},
}

# The functions of claims, by each of their names.
FUNCTIONS = {"sqrt": "sqrt", "cbrt": "cbrt"}
FUNCTIONS |= {name: op for op, names in _NAMES.items() for name in names if name.isalpha()}
# Followed by a bracket, these are never taken for a factor.
UNKNOWN_FUNCTIONS = frozenset(
    {"sin", "cos", "tan", "tanh", "sign", "floor", "sum", "log2", "log10", "O", "det", "prox"}
    | {"sgn", "sup", "inf", "lim", "liminf", "prod", "Var", "var", "Cov", "cov", "Pr", "O_cal"}
    | {"tr", "Tr", "trace", "grad", "argmin", "argmax"}
).difference(FUNCTIONS)
# Before a bracket these are taken for functions, space or no space, unless they also stand alone.
FUNCTION_LETTERS = frozenset({*"fghoFGHJPQVW", "phi", "Phi", "psi", "Psi", "ell", "Theta", "Omega"})
# Beside an operand, these are prose and not a factor.
_PROSE = (
    "if iff then else for all any where when whenever with such that is are given provided so "
    "as at by on of to the let Let If For set but now iid"
)
PROSE = frozenset(_PROSE.split())
OPERAND_ENDS = frozenset({"NUMBER", "NAME", "CONSTANT", "CLOSE"})
OPERAND_STARTS = (OPERAND_ENDS - {"CLOSE"}) | {"OPEN", "FUNCTION", "FRACTION", "ROOT", "SUM"}
PHRASE_ENDS = OPERAND_ENDS | {"SURELY", "PROPERTY", "MEASURABLE", "CONVERGES"}
NO_WORDS = "words cannot be read here; give each hypothesis by itself"
