"""The lexemes of ASCII, Unicode and LaTeX, as regular expressions."""

import re
from functools import cache

from sgaproof.language.names import ACCENTS, LETTER_NAMES, MARKS
from sgaproof.language.scanning.tokens import FUNCTIONS, KEYWORDS, SIZE, SPELLINGS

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

# Each kind of lexeme is read by the Scanner's method of that name; the first that matches wins.
_LEXEMES = {
    "escape": r"[\a\b\f\v]|\t(?:au|heta|imes|ilde|frac|ext|op)\b|\r(?:ho|ight|angle|[vV]ert)"
    r"|(?<=\S)\n(?:u|eq?|abla)(?![A-Za-z])",
    "tag": r"\\q?quad\s*\((?:\\text\{)?[A-Z]?[0-9.]+[a-z]?\}?\)",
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
    "subscript": rf"_\s*(?:{BRACED}|\\(?:{UPRIGHT}){BRACED}|\\[A-Za-z]+|[^\W_]+|\*)"
    rf"|[{_SUBSCRIPTS}]+",
    "superscript": f"[{_SUPERSCRIPTS}]+",
    "upright": rf"\\(?:{UPRIGHT})\*?\s*{BRACED}|\{{\\rm [^{{}}]*\}}",
    "expectation": r"\\mathbb\s*(?:E|\{E\})",
    "operator": r"limsup(?![A-Za-z0-9])|(?:sum|lim)(?=_\{|_[a-z](?:_\d+)? +[A-Za-z0-9(])",
    "word": r"[A-Za-z][A-Za-z0-9]*",
    "symbol": r"\\not=|\\[A-Za-z]+|\\.|==>|->|\*\*|&&|[<>=!:]=|<<|=>|=\u0338|\u0338=|.",
}


# What to write in place of a symbol that cannot be read.
ADVICE = {
    **dict.fromkeys(("prod", "∏", "int", "∫", "sup", "inf"), "; name the quantity"),
    **dict.fromkeys(("dots", "ldots", "cdots", "…"), "; write out every term, or a sum"),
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


@cache
def keyword_pattern() -> re.Pattern[str]:
    """Its groups are numbered as the keywords are, from 1."""
    words = "|".join(f"({rule})".replace(" ", r"\s+") for rule in KEYWORDS)
    return re.compile(rf"(?:{words})(?!\w)")
