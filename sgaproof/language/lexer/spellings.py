"""The tables of the lexer: how each token is spelled in ASCII, Unicode and LaTeX."""

import re
from functools import cache
from itertools import filterfalse

from sgaproof.language.names import ACCENTS, FUNCTIONS, LETTER_NAMES, MARKS
from sgaproof.language.tokens import SIZE
from sgaproof.semantics.operations import OPERATIONS

# The spellings of each opening and closing bracket. The first of them is the value of both.
_BRACKETS = [
    ("(", ")"),
    (r"[ \lbrack", r"] \rbrack"),
    ("{", "}"),
    (r"\{ \lbrace", r"\} \rbrace"),
    (r"| \lvert", r"\rvert"),
    (r"‖ \lVert", r"\rVert"),
    ("⟨ \u2329 \u3008 \\langle", "⟩ \u232a \u3009 \\rangle"),
    *(record.brackets for record in OPERATIONS.values() if record.brackets),
]

# For each kind of token, its values with their spellings. The later kind wins, so `|` is a BAR.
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
    "OPEN": {left.split()[0]: left for left, _ in _BRACKETS},
    "CLOSE": {left.split()[0]: right for left, right in _BRACKETS},
    "BAR": {"|": r"| ∣ \vert \mid", "‖": r"‖ ∥ \| \Vert \parallel"},
    "FRACTION": {"frac": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac"},
    "ROOT": {"sqrt": r"\sqrt"},
    "FUNCTION": {
        **{op: " ".join(filterfalse(str.isalpha, x.names.split())) for op, x in OPERATIONS.items()},
        "sqrt": "√",
        "cbrt": "∛",
        "E": r"𝔼 \E",
        "Pr": r"ℙ \Pr",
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

OPERAND_ENDS = frozenset({"NUMBER", "NAME", "CONSTANT", "CLOSE"})
OPERAND_STARTS = (OPERAND_ENDS - {"CLOSE"}) | {"OPEN", "FUNCTION", "FRACTION", "ROOT", "SUM"}
CLAUSE_ENDS = OPERAND_ENDS | {"SURELY", "PROPERTY", "MEASURABLE", "CONVERGES"}

# Words that are part of the grammar, as regular expressions; of two that match, the first wins.
KEYWORDS = {
    r"for (?:all|every|each)": ("QUANTIFIER", "forall"),
    r"for some|there exists?": ("QUANTIFIER", "exists"),
    "random": ("SORT", "random"),
    "integers?": ("SORT", "integer"),
    "reals?": ("SORT", "scalar"),
    "vectors?": ("SORT", "vector"),
    r"almost surely|a\.s\.?": ("SURELY", "always"),
    r"with probability at least|w\.p\. at least": ("LIKELY", "likely"),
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
# Beside an operand, these are prose and not a factor.
_PROSE = "if iff then else for all any where when whenever with such that is are given provided"
PROSE = frozenset(f"{_PROSE} so as at by on of to the let Let If For set but now iid".split())

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵏᵗᵖᵀ"
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼᵣᵤᵥ"
COMBINING = {"\u0303": "tilde", "\u0302": "hat", "\u0304": "bar", "\u0305": "bar"}
DECORATIONS = {command[1:]: word for word, command in ACCENTS.items()}
DECORATIONS |= {"widetilde": "tilde", "widehat": "hat", "overline": "bar", "cal": "cal"}
BOLD = frozenset({"mathbf", "boldsymbol", "bm", "vec", "pmb", "bf"})
UPRIGHT = "mathrm|mathit|mathsf|text|textrm|textit|textnormal|mbox|operatorname"
WORDS = LETTER_NAMES | {*FUNCTIONS, *MARKS, *ACCENTS, *filter(str.isalpha, SPELLINGS)}
STAR = r"\*|\\star|\\ast|[∗⋆★]"
MARK = rf"(?:{STAR}|\\prime|['′])"
BRACED = r"\{(?:[^{}]|\{[^{}]*\})*\}"
DEEP = rf"\{{(?:[^{{}}]|{BRACED})*\}}"
_EXTREMES = "min|max|inf|sup|opt"
_LABEL = rf"\\(?:{_EXTREMES})\b(?!\s*(?:[({{]|\\[{{lb]))|\\(?:{UPRIGHT})\{{(?:{_EXTREMES})\}}"
_DISPLAYS = "equation|align|aligned|alignat|flalign|eqnarray|multline|gather|gathered|split"

# The first kind of lexeme that matches wins. It stands for the tokens that FIXED gives, or else
# it is read by the scanner's method of the same name.
_LEXEMES = {
    "escape": r"[\a\b\f\v]|\t(?:au|heta|imes|ilde|frac|ext|op)\b|\r(?:ho|ight|angle|[vV]ert)"
    r"|(?<=\S)\n(?:u|eq?|abla)(?![A-Za-z])",
    "equation_number": r"\\q?quad\s*\((?:\\text\{)?[A-Z]?[0-9.]+[a-z]?\}?\)",
    "stacked": rf"\\(?:stackrel|overset|underset)\s*{DEEP}\s*(?:\{{[^{{}}]*\}}|\\[a-z]+|[<>=])",
    "gap": r"[\n$]|\\[\[\]()]|\\\\\*?(?:\[[\d.]+[a-z]{2}\])?|\\(?:q?quad|newline|cr)(?![A-Za-z])"
    rf"|\\(?:begin|end)\{{(?:{_DISPLAYS})\*?\}}(?:\[[tbc]\])?",
    "grid": r"\\(?:begin|end)\{(?:d?cases|[bp]matrix)\}",
    "space": r"[^\S\n]|[\u200b\u2061\u2062\ufeff]|\\[,;:! \n]"
    r"|\\(?:(?:display|text)style|nonumber|notag|limits|allowbreak)(?![A-Za-z])"
    rf"|\\(?:label|tag|hspace){BRACED}|\{{\}}|\.(?=[\s$]*(?:\Z|\\end|\\\]|\\label))",
    "sized": rf"{SIZE}\s*(?:\.|[<>|‖]|\\\||\\[vV]ert(?![A-Za-z]))?",
    "derivative": r"\\[dt]?frac\{(?:d|\\mathrm\{d\})[^{}]*\}\{(?:d|\\mathrm\{d\} ?)[A-Za-z\\]",
    "hessian": r"(?:\\nabla|∇)\s*(?:\^\s*(?:2|\{2\})|²)",
    "mean_hessian": rf"\\overline\{{\\nabla\^\{{2\}}(?:[^{{}}]|{DEEP})*\}}(?:{SIZE})?\(",
    "gram": r"\\det\\operatorname\{Gram\}",
    "trivial": r"\\\{\s*\\emptyset\s*,\s*\\Omega\s*\\\}",
    "raised_sign": r"\^\s*(?:\+|\{\s*[-+]\s*\}|-(?=\s|\Z))|[⁺⁻](?![⁰¹²³⁴⁵⁶⁷⁸⁹ⁿⁱᵏᵗᵖ⁽])",
    "number": r"(?:[0-9]+(?:\.[0-9]+|\.(?![\s$]*(?:\Z|\\end|\\\])|\s+[A-Za-z]))?|\.[0-9]+)"
    r"(?:[eE][-+−]?[0-9]+)?|[¼½¾⅓⅔⅛]",
    "mark": rf"\^\s*(?:{MARK}|\{{\s*(?:{MARK}\s*)+\}})|['′⋆★]",
    "raised_word": rf"\^\s*(?:{_LABEL}|\{{\s*(?:{_LABEL}|\\rm (?:{_EXTREMES}))\s*\}})",
    "bare_star": r"(?<=[^\W\d])[*∗](?=\s*(?:[-+]\s|[)\],<>=≤≥⟩]|\Z))",
    "transpose": r"(?:\^\s*)?⊤|\^\s*(?:\\top|\\intercal|\{\s*(?:\\top|\\intercal|⊤)\s*\})",
    "subscript": rf"_\s*(?:{DEEP}|\\(?:{UPRIGHT}){BRACED}|\\[A-Za-z]+|[^\W_]+|\*)"
    rf"|[{_SUBSCRIPTS}]+",
    "superscript": f"[{_SUPERSCRIPTS}]+",
    "upright": rf"\\(?:{UPRIGHT})\*?\s*{BRACED}|\{{\\rm [^{{}}]*\}}",
    "expectation": r"\\mathbb\s*(?:E|\{E\})",
    "probability": r"\\mathbb\s*(?:P|\{P\})",
    "operator": r"limsup(?![A-Za-z0-9])|(?:sum|lim)(?=_\{|_[a-z](?:_\d+)? +[A-Za-z0-9(])",
    "word": r"[A-Za-z][A-Za-z0-9]*",
    "symbol": r"\\not=|\\[A-Za-z]+|\\.|==>|->|\*\*|&&|[<>=!:]=|<<|=>|=\u0338|\u0338=|.",
}
FIXED = {
    "equation_number": [],
    "space": [],
    "hessian": [("FUNCTION", "hessian")],
    "gram": [("FUNCTION", "gram")],
    "trivial": [("CONSTANT", "trivial")],
    "transpose": [("POWER", "^"), ("CONSTANT", "transpose")],
    "expectation": [("FUNCTION", "E")],
    "probability": [("FUNCTION", "Pr")],
}

# What to write in place of a symbol that cannot be read.
_EXPLICIT = "; write an explicit constant"
ADVICE = {
    **dict.fromkeys(("prod", "∏", "int", "∫", "sup", "inf"), "; name the quantity"),
    **dict.fromkeys(("dots", "ldots", "cdots", "…"), "; write out every term, or a sum"),
    **dict.fromkeys(("approx", "≈", "lesssim", "≲", "ll", "≪", "<<"), _EXPLICIT),
    **dict.fromkeys(("pm", "±"), "; write the two cases, joined by `and`"),
    "_": "; write a subscript as x_k or x_{k+1}, and a positive part as max(x, 0)",
    "over": r"; write \frac{a}{b}",
    "mathbb": "; every variable is real, unless it is declared a vector",
}


@cache
def lexeme_pattern() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{kind}>{rule})" for kind, rule in _LEXEMES.items()), re.S)


@cache
def keyword_pattern() -> re.Pattern[str]:
    """Its groups are numbered as the keywords are, from 1."""
    words = "|".join(f"({rule})".replace(" ", r"\s+") for rule in KEYWORDS)
    return re.compile(rf"(?:{words})(?!\w)")


def words_in(text: str) -> list[tuple[str, str]] | None:
    r"""The tokens in a `\text{...}`, if it holds nothing but words of the grammar."""
    words, rest = [], text.strip()
    while rest:
        if match := keyword_pattern().match(rest):
            words.append([*KEYWORDS.values()][(match.lastindex or 0) - 1])
        elif (match := re.match(r"\w+|.", rest, re.S)) and match.group() in SPELLINGS:
            words.append(SPELLINGS[match.group()])
        else:
            return None
        rest = rest[match.end() :].strip()
    return None if len(words) > 1 and any(kind in ("OPEN", "SIGN") for kind, _ in words) else words
