"""Where a long formula in LaTeX may break, and about how wide it is."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from sgaproof.semantics.operations import OPERATIONS

_LEXEME = re.compile(r"\\text\{[^{}]*\}|\\[A-Za-z]+|\\.|.", re.S)
_RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\ne", r"\preceq", r"\subseteq", r"\perp", r"\mid"}
_CONNECTIVES = {r"\implies", r"\iff", r"\text{ and }", r"\text{ or }"}
_FORMS = " ".join(record.notation.latex for record in OPERATIONS.values() if record.notation)
_OPENING = set(re.findall(r"#l(\\[A-Za-z]+|\\?.)", _FORMS))
_CLOSING = set(re.findall(r"#r(\\[A-Za-z]+|\\?.)", _FORMS))
_FACTOR_ENDS = _CLOSING | {"}"}
_BLANK = re.compile(r"\s|\\(math[a-z]+|operatorname|(wide)?(tilde|hat)|bar|check|overline|bold\w+)")
# In ems of Computer Modern, with the space around each, rounded up.
_WIDTHS = {
    **dict.fromkeys(_RELATIONS | {r"\to", r"\mapsto"}, 1.36),
    **dict.fromkeys(_OPENING | _CLOSING, 0.42),
    **dict.fromkeys((r"\lVert", r"\rVert", r"\{", r"\}", *"0123456789/"), 0.51),
    **dict.fromkeys((r"\min", r"\max", r"\exp", r"\log", r"\lim", r"\det", r"\sum"), 1.95),
    **dict.fromkeys((r"\bigl", r"\bigr"), 0.08),
    **dict.fromkeys((r"\Bigl", r"\Bigr"), 0.2),
    **{"+": 1.23, "-": 1.23, ",": 0.45, r"\cdot": 0.73, r"\implies": 2.8, r"\limsup": 3.3},
    **{"m": 0.89, "w": 0.75, "M": 1.09, "W": 1.09, r"\sqrt": 1.0, r"\nabla": 0.85, r"\infty": 1.0},
    **{r"\iff": 3.0, r"\quad": 1.0, r"\qquad": 2.0, r"\,": 0.17, r"\;": 0.28},
}


@lru_cache(maxsize=1 << 12)
def latex_width(latex: str) -> float:
    """An estimate, in ems and on the high side, of a formula set in display style."""
    lexemes = iter(_LEXEME.findall(latex))
    return sum(_measure(lexeme, lexemes) for lexeme in lexemes)


def _measure(lexeme: str, rest: Iterator[str]) -> float:
    if lexeme == "{":
        rows = [[0.0]]  # of the entries of a matrix, which any other group is with one entry
        while (inner := next(rest, "}")) != "}":
            if inner == r"\\":
                rows.append([0.0])
            elif inner == "&":
                rows[-1].append(1.0)
            else:
                rows[-1][-1] += _measure(inner, rest)
        return sum(map(max, zip_longest(*rows, fillvalue=0.0)))
    if lexeme in (r"\begin", r"\end"):
        _measure(next(rest, " "), rest)  # its name
        return 0.8
    if lexeme in ("^", "_"):
        return 0.05 + 0.78 * _measure(next(rest, " "), rest)
    if lexeme == r"\frac":
        return 0.3 + max(_measure(next(rest, " "), rest) for _ in range(2))
    if lexeme.startswith(r"\text{"):
        return 0.5 * (len(lexeme) - len(r"\text{}"))
    if _BLANK.fullmatch(lexeme):
        return 0.0
    return _WIDTHS.get(lexeme, 0.88 if lexeme.lstrip("\\")[:1].isupper() else 0.62)


# What a break costs, by what follows it; each bracket around it adds to that.
CONNECTIVE, RELATION, SUM, QUOTIENT, FACTOR, BRACKET = 0, 2, 3, 5, 9, 4


class Piece(NamedTuple):
    """A stretch of a formula, before which a line may break."""

    latex: str
    width: float  # in ems
    penalty: int  # for a break before it


def latex_pieces(latex: str) -> list[Piece]:
    """Cut the `latex` that `to_latex` gave at each place where a line may break.

    >>> [piece.latex for piece in latex_pieces("a + b = c")]
    ['a', '+ b', '= c']
    """
    cuts, braces, brackets, previous = [(0, 0)], 0, 0, ""
    for match in _LEXEME.finditer(latex):
        lexeme, at = match.group(), match.start()
        spaced = at > 0 and latex[at - 1] == " "
        if not braces and spaced and previous not in _OPENING and latex[cuts[-1][0] : at].strip():
            if lexeme in _CONNECTIVES or previous == r"\colon":
                cuts.append((at, BRACKET * brackets + CONNECTIVE + (previous == r"\colon")))
            elif lexeme == r"\mid" or lexeme.startswith(r"\text{"):
                cuts.append((at, BRACKET * brackets + QUOTIENT))
            elif lexeme in _RELATIONS:
                cuts.append((at, BRACKET * brackets + RELATION))
            elif previous == "," or (lexeme in "+-" and latex[at + 1 : at + 2] == " "):
                cuts.append((at, BRACKET * brackets + SUM))
            elif previous in _FACTOR_ENDS and lexeme not in _CLOSING | {r"\bigr", r"\Bigr", " "}:
                cuts.append((at, BRACKET * brackets + FACTOR))
        elif not braces and lexeme == "/":
            cuts.append((at, BRACKET * brackets + QUOTIENT))
        braces += (lexeme == "{") - (lexeme == "}")
        brackets += (lexeme in _OPENING) - (lexeme in _CLOSING)
        previous = previous if lexeme == " " else lexeme
    ends = [at for at, _ in cuts[1:]] + [len(latex)]
    texts = (latex[at:end].strip() for (at, _), end in zip(cuts, ends, strict=True))
    return [Piece(t, latex_width(t), penalty) for t, (_, penalty) in zip(texts, cuts, strict=True)]


def latex_lines(latex: str, width: float) -> list[str]:
    """Break the `latex` that `to_latex` gave into few lines of at most `width` ems.

    A piece that is wider than that stands alone; pass `width` to `to_latex` too, to have none.

    >>> latex_lines("a + b = c + d", 5)
    ['a + b', '= c + d']
    """
    pieces = latex_pieces(latex)
    best = [(0.0, 0)]  # for each prefix: its cost, and its last line's start
    for end in range(1, len(pieces) + 1):
        options, used = list[tuple[float, int]](), 0.0
        for start in range(end - 1, -1, -1):
            used += pieces[start].width
            if used > width and options:
                break
            cost = 1 + pieces[start].penalty + (used / width) ** 2
            options.append((best[start][0] + cost, start))
        best.append(min(options))
    lines, end = [], len(pieces)
    while end:
        start = best[end][1]
        lines.append(" ".join(piece.latex for piece in pieces[start:end]))
        end = start
    return lines[::-1]
