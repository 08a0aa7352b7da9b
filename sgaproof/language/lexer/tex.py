"""The tables of the scanner for typeset formulas: the commands of TeX that papers use."""

import re
from functools import cache

from sgaproof.language.lexer import spellings
from sgaproof.language.lexer.spellings import BOLD, DECORATIONS, STAR
from sgaproof.language.names import FUNCTIONS

ACCENTS = DECORATIONS | {word: word for word in ("dot", "ddot", "breve", "acute", "underline")}
ACCENTS |= {"mathring": "ring"}
ACCENTS |= {"mathscr": "scr", "mathfrak": "frak", "mathbb": "bb", "mathds": "bb", "mathbbm": "bb"}
FONTS = {*BOLD, "mathbold", "symbf"}
UPRIGHT = {*f"{spellings.UPRIGHT}|textsf|texttt|mathtt|textsc|textbf|textup".split("|")}
OPERATORS = {word: word for word in ("sum", "prod", "int", "min", "max", "inf", "sup")}
OPERATORS |= {"argmin": "argmin", "argmax": "argmax", "Argmin": "argmin", "Argmax": "argmax"}
KNOWN = {word: FUNCTIONS[word] for word in ("exp", "log", "ln", "abs")}
KNOWN |= dict.fromkeys(("tr", "Tr", "trace", "Trace"), "trace")
KNOWN |= {"E": "E", "Exp": "E", "Pr": "Pr", "Prob": "Pr", "partial": "partial"}
NAMED = {"sin", "cos", "tan", "tanh", "sinh", "cosh", "arctan", "det", "dim", "deg", "ker"}
COMMANDS = {
    **dict.fromkeys(("dots", "ldots", "cdots", "dotsc", "dotsb", "hdots"), ("CONSTANT", "dots")),
    **dict.fromkeys(("preceq", "preccurlyeq"), ("RELATION", "⪯")),
    **dict.fromkeys(("succeq", "succcurlyeq"), ("RELATION", "⪰")),
    **{word: ("TIMES", word) for word in ("odot", "circ", "otimes", "oslash")},
    **dict.fromkeys(("subseteq", "subset"), ("RELATION", "⊆")),
    **dict.fromkeys(("bmod", "mod"), ("TIMES", "mod")),
    **dict.fromkeys(("intercal", "top"), ("CONSTANT", "transpose")),
    "in": ("RELATION", "in"),
    "notin": ("RELATION", "not in"),
    "sim": ("RELATION", "~"),
    "equiv": ("RELATION", "="),
    "cap": ("TIMES", "∩"),
}
MARKS = {"+": "plus", "++": "plusplus", "-": "minus", r"\prime": "prime", r"\dagger": "dagger"}
MARKS |= {r"\prime\prime": "second", r"\infty": "infty", r"\circ": "circ", r"\sharp": "sharp"}
MARKS |= {rf"\{word}": word for word in ("min", "max", "inf", "sup", "perp", "natural")}
MARKS |= {">0": "gt0", r"\ge0": "ge0", r"\geq0": "ge0"}
ONE = re.compile(r"\s*(\\[A-Za-z]+\*?(?<!star\*)|\\.|.)", re.S)
LAYOUT = re.compile(r"\\(?:[,;:! ]|(?:q?quad|rm|sf|it|(?:no)?limits|\w+style)(?![A-Za-z]))|[\s~]")
DRESS = re.compile(rf"\\(?:{'|'.join(UPRIGHT)}|mathop)(?![A-Za-z])\*?|[{{}}]")
WORD = re.compile(
    r"(?:OPT|[LR]HS|[A-Z]?[a-z]{2,}(?=[(_\[])|[A-Z]?[a-z]*[aeiou][a-z]*)(?<=[A-Za-z]{3})|ln(?=\()"
)
CASE = re.compile(
    r"[\s,~]*(?:if|when|for|(?P<otherwise>otherwise|else|o\.?/?w)"
    r"|(?P<chance>with\s+prob(?:ability)?|w\.?[\\, ~]*p))[\s.,~\\]*"
)
STAR_FIRST = re.compile(rf"(?:{STAR})\s*(?=[2T]|\\top)")
OF_A_MEAN = re.compile(
    rf"(?:_(?:\\?\w+|{spellings.DEEP}))?\s*(?:\[|\\[|{{]|\\lVert|\\left|\\[bB]ig"
    r"|\((?=.*\\mid|(?:\\.|[^|\\])*\|(?:\\.|[^|\\])*$))"
)
THEN_TRANSPOSED = re.compile(r"(?<=[kt)\d])\s*(?:\\top\s*\}.?|T\s*\}[A-Za-z(])\Z")  # as in y^{kT}r
BRACES = re.compile(r"\\.|[{}]", re.S)
_D = r"(?:d|\\\w+\s*\{d\})"
_LEXEMES = {
    "space": r"\s+|~|\\[,;:! \n]|\\(?:q?quad|(?:no)?limits|\w+style|rm|sf|it)(?![A-Za-z])",
    "derivative": rf"\\[dt]?frac\s*\{{\s*{_D}[^{{}}]*\}}\s*\{{\s*{_D}\s*"
    r"(?:[a-z]\b|\\(?:eta|gamma|alpha|lambda|theta|tau)(?![a-z]))",
    "script": r"[_^]",
    "primes": r"'+",
    "braces": r"\{",
    "dots": r"\.\.\.?",
    "stop": r"[.?](?=\s*(?:\\end|\\\\|\Z))",
    "colon": r":(?!=)",
    "digits": r"[0-9]+(?:\.[0-9]+)?",
    "letters": r"[A-Za-z]",
    "capital": r"\\(?:Sigma|Pi)(?=\s*_\s*\{\s*[a-z]\s*=)",
    "arg": r"(?:\\arg|\\(?:mathrm|operatorname|text)\{arg\})(?:\s|\\[,!])*\\(?:min|max)(?![a-z])",
    "command": r"\\(?!(?:left|right|middle|[bB]igg?[lrm]?|begin|end)(?![A-Za-z]))[A-Za-z]+",
}


@cache
def lexeme_pattern() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{kind}>{rule})" for kind, rule in _LEXEMES.items()))
