"""The lexemes of ASCII, Unicode and LaTeX, as regular expressions."""

import re
from functools import cache

from sgaproof.language.names import ACCENTS, LETTER_NAMES, MARKS
from sgaproof.language.tokens import FUNCTIONS, SPELLINGS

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
_DEEP = rf"\{{(?:[^{{}}]|{BRACED})*\}}"
_SIZE = r"\\(?:left|right|middle|[bB]igg?[lrm]?)(?![A-Za-z])"

# Each kind of lexeme is read by the Scanner's method of that name; the first that matches wins.
_LEXEMES = {
    "escape": r"[\a\b\f\v]|\t(?:au|heta|imes|ilde|frac|ext|op)\b|\r(?:ho|ight|angle|[vV]ert)"
    r"|(?<=\S)\n(?:u|eq?|abla)(?![A-Za-z])",
    "tag": r"\\q?quad\s*\((?:\\text\{)?[A-Z]?[0-9.]+[a-z]?\}?\)",
    "stacked": rf"\\(?:stackrel|overset|underset)\s*{_DEEP}\s*(?:\{{[^{{}}]*\}}|\\[a-z]+|[<>=])",
    "gap": r"[\n$]|\\[\[\]()]|\\\\(?:\[[\d.]+[a-z]{2}\])?|\\q?quad(?![A-Za-z])",
    "space": r"[^\S\n]|[\u200b\u2061\u2062\ufeff]|\\[,;:! \n]"
    r"|\\(?:(?:display|text)style|nonumber|notag|allowbreak)(?![A-Za-z])"
    rf"|\\(?:begin|end)\{{(?:equation|align|aligned|eqnarray|multline|gather|split)\*?\}}"
    rf"|\\(?:label|tag|hspace){BRACED}|\{{\}}|\.(?=[\s$]*(?:\Z|\\end|\\\]|\\label))",
    "sized": rf"{_SIZE}\s*(?:\.|[<>|‖]|\\\||\\[vV]ert(?![A-Za-z]))?",
    "number": r"(?:[0-9]+(?:\.[0-9]+|\.(?![\s$]*(?:\Z|\\end|\\\])|\s+[A-Za-z]))?|\.[0-9]+)"
    r"(?:[eE][-+−]?[0-9]+)?|[¼½¾⅓⅔⅛]",
    "mark": rf"\^\s*(?:{MARK}|\{{\s*(?:{MARK}\s*)+\}})|['′⋆★]",
    "transpose": r"(?:\^\s*)?⊤|\^\s*(?:\\top|\\intercal|\{\s*(?:\\top|\\intercal|⊤)\s*\})",
    "subscript": rf"_\s*(?:{BRACED}|\\(?:{UPRIGHT}){BRACED}|\\[A-Za-z]+|[^\W_]+|\*)"
    rf"|[{_SUBSCRIPTS}]+",
    "superscript": f"[{_SUPERSCRIPTS}]+",
    "upright": rf"\\(?:{UPRIGHT})\*?\s*{BRACED}|\{{\\rm [^{{}}]*\}}",
    "expectation": r"\\mathbb\s*(?:E|\{E\})",
    "word": r"[A-Za-z][A-Za-z0-9]*",
    "symbol": r"\\not=|\\[A-Za-z]+|\\.|==>|\*\*|&&|[<>=!:]=|<<|=>|=\u0338|\u0338=|.",
}


# What to write in place of a symbol that cannot be read.
ADVICE = {
    **dict.fromkeys(("nabla", "∇"), "; name the gradient, as in g, and declare it a vector"),
    **dict.fromkeys(("sum", "∑", "prod", "int"), "; name the quantity, or write a proof file"),
    **dict.fromkeys(("forall", "∀"), "; a claim is already about all values of its variables"),
    **dict.fromkeys(
        ("approx", "≈", "lesssim", "≲", "ll", "≪", "<<"), "; write an explicit constant"
    ),
    **dict.fromkeys(("pm", "±"), "; write the two cases, joined by `and`"),
    "_": "; write a subscript as x_k or x_{k+1}, and a positive part as max(x, 0)",
    "over": r"; write \frac{a}{b}",
    "mathbb": "; every variable is real, unless it is declared a vector",
}


@cache
def pattern() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{kind}>{rule})" for kind, rule in _LEXEMES.items()), re.S)
