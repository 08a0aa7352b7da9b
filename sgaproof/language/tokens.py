"""The tokens of a formula, and every way of spelling each in ASCII, Unicode and LaTeX."""

from dataclasses import dataclass
from typing import Any

from sgaproof.errors import InputError

MAX_LENGTH = 50_000  # characters in one formula
MAX_NAME = 200  # characters in one name
MAX_DIGITS = 1_000  # of a number, written out


@dataclass(slots=True)
class Token:
    """A terminal of the grammar, or a phrase built from several, with its place in the text."""

    kind: str
    value: Any
    start: int
    end: int
    parts: tuple["Token", ...] = ()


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


# For each kind of token: its values, each followed by its spellings.
_TABLE = {
    "SIGN": {"+": "+", "-": "- − – ‐ ‑"},
    "TIMES": {
        "*": r"* ∗ × \times \ast",
        "·": r"· ⋅ ∙ • \cdot \cdotp",
        "@": "@",
        "/": r"/ ÷ ∕ ⁄ \div",
    },
    "POWER": {"^": "^ ** ˆ"},
    "RELATION": {
        "<": r"< \lt",
        ">": r"> \gt",
        "<=": r"<= ≤ ⩽ ≦ \le \leq \leqslant \leqq",
        ">=": r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq",
        "=": r"= == := ≔ ≜ \coloneqq \triangleq",
        "!=": "!= ≠ =\u0338 \u0338= " + r"\ne \neq \not=",
    },
    "IN": {"in": r"in ∈ \in"},
    "AND": {"and": r"and & && ∧ \land \wedge"},
    "OR": {"or": r"or ∨ \lor \vee"},
    "NOT": {"not": r"not ¬ \neg \lnot"},
    "IMPLIES": {"implies": r"implies => ==> ⇒ ⟹ \implies \Rightarrow \Longrightarrow"},
    "COMMA": {",": ",", ";": ";"},
    "OPEN": {
        "(": "(",
        "[": r"[ \lbrack",
        "{": "{",
        "\\{": r"\{ \lbrace",
        "|": r"\lvert",
        "‖": r"\lVert",
        "⟨": "⟨ \u2329 \u3008 " + r"\langle",
        "⌈": r"⌈ \lceil",
    },
    "CLOSE": {
        "(": ")",
        "[": r"] \rbrack",
        "{": "}",
        "\\{": r"\} \rbrace",
        "|": r"\rvert",
        "‖": r"\rVert",
        "⟨": "⟩ \u232a \u3009 " + r"\rangle",
        "⌈": r"⌉ \rceil",
    },
    "BAR": {"|": r"| ∣ \vert \mid", "‖": r"‖ ∥ \| \Vert \parallel"},
    "FRACTION": {"frac": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac"},
    "ROOT": {"sqrt": r"\sqrt"},
    "FUNCTION": {
        **{name: "\\" + name for name in ("min", "max", "exp", "norm", "abs")},
        "log": r"\log \ln",
        "sqrt": "√",
        "cbrt": "∛",
        "E": r"𝔼 \E",
    },
    "CONSTANT": {"True": r"True \top", "False": r"False \bot", "infinity": r"∞ \infty"},
}
SPELLINGS = {
    spelling: (kind, value)
    for kind, values in _TABLE.items()
    for value, spellings in values.items()
    for spelling in spellings.split()
}

# The functions of claims, by each of their names.
FUNCTIONS = {
    **{name: name for name in ("sqrt", "cbrt", "abs", "min", "max", "norm", "dot")},
    **{name: name for name in ("ceil", "exp", "log")},
    **{"Abs": "abs", "Min": "min", "Max": "max", "ln": "log", "ceiling": "ceil", "inner": "dot"},
}
# Followed by a bracket, these are never taken for a factor.
UNKNOWN_FUNCTIONS = frozenset(
    {"sin", "cos", "tan", "tanh", "sign", "floor", "sum", "log2", "log10", "O", "det", "prox"}
)
# Beside an operand, these are prose and not a factor.
_PROSE = "if iff then else for all any where when whenever with such that is are given provided so"
PROSE = frozenset(_PROSE.split())
OPERAND_ENDS = frozenset({"NUMBER", "NAME", "TERM", "CONSTANT", "CLOSE"})
OPERAND_STARTS = (OPERAND_ENDS - {"CLOSE"}) | {"OPEN", "FUNCTION", "FRACTION", "ROOT"}
