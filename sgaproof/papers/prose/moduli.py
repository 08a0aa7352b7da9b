"""A formula that spells out a stock phrase may not have the usual factor before its constant."""

from __future__ import annotations

import re
from fractions import Fraction

from sgaproof.papers.document import Formula
from sgaproof.papers.statements import Phrase

# Each phrase with a modulus, and the side from which that bounds.
SIDES = {"smooth": r"\le", "Lipschitz": r"\le"}
SIDES |= {"strongly convex": r"\ge", "strongly monotone": r"\ge"}
# The last term of a side, with § for the modulus and with no braces.
TERM = (
    r"(?:^|\+)(?:\\[td]?frac(?:(?P<a>\d?)§(?P<b>\d)|(?P<c>\d)(?P<d>\d)§)|\(?(?P<e>\d?)§"
    r"(?:/(?P<f>\d))?\)?)(?:\\left|\\big)?(?:\\\||\\lVert)[^+§]*$"
)


def factor(said: Phrase, formula: Formula) -> Fraction:
    """How many times the usual modulus it has: 2 in `|f(x) - f(y)| <= 2L|x - y|`. In doubt, 1."""
    if SIDES.get(said.name) != formula.relation or not said.arguments[1]:
        return Fraction(1)
    modulus = rf"(?<![\\A-Za-z]){re.escape(said.arguments[1])}(?![a-z])"
    right = re.sub(
        r"[{}\s]|\\[,!;]", "", re.sub(modulus, "§", formula.right.replace("frac", "frac "))
    )
    if not (term := re.search(TERM, right)):
        return Fraction(1)
    rest = re.sub(r"[_^](\{[^{}]*\}|\w)", "", formula.left) + re.sub(
        r"[_^]\w", "", right[: term.start()]
    )
    if re.search(r"[\d§]|frac", rest):
        return Fraction(1)  # the whole may have been scaled
    above, below = (next(filter(None, term.group(*names)), "1") for names in ("ace", "bdf"))
    times = Fraction(int(above), int(below) or 1)
    left, f = (re.sub(r"[{}\s]", "", latex) for latex in (formula.left, said.arguments[0]))
    if left.startswith(f"{f}(") and said.name in ("smooth", "strongly convex"):
        return 2 * times if "^2" in term[0] else Fraction(1)  # a bound on values has a half
    is_difference = left.count(f"{f}(") == 2 and not left.startswith(f) and "^2" not in left
    return times if is_difference else Fraction(1)


def is_weaker(said: Phrase, times: Fraction) -> bool:
    """Whether so many times its modulus says less than the phrase."""
    return times > 1 if SIDES[said.name] == r"\le" else times < 1


def scaled(said: Phrase, times: Fraction) -> Phrase:
    subject, modulus, *rest = said.arguments
    number = rf"\frac{{{times.numerator}}}{{{times.denominator}}}"
    return Phrase(said.name, (subject, modulus and f"{number} ({modulus})", *rest))
