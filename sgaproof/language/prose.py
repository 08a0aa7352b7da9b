"""Plain words as LaTeX: escaped, and with the formulas among them set as formulas.

A formula is only respelled, sign for sign. It is never read as a term, so it cannot be misread.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sgaproof.language.characters import LETTERS, escape_latex
from sgaproof.language.names import LETTER_NAMES, name_to_latex
from sgaproof.language.notation import without_arguments

RELATIONS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "->": r"\to", "=": "="}
RELATIONS |= {"<": "<", ">": ">", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "→": r"\to"}
SIGNS = {"+-": r"\pm", "+": "+", "-": "-", "−": "-"}
WORDS = {"oo": r"\infty", "∞": r"\infty", "Tr": r"\operatorname{Tr}", "limsup": r"\limsup"}
FUNCTIONS = {name: rf"\{name}(#1)" for name in ("exp", "log", "min", "max", "det", "sin", "cos")}
FUNCTIONS |= {"sqrt": r"\sqrt{#1}", "norm": r"\lVert #1 \rVert", "abs": r"\lvert #1 \rvert"}
FUNCTIONS |= {"E": r"\mathbb{E}[#1]", "dot": r"\langle #1 \rangle", "inverse": "(#1)^{-1}"}
FUNCTIONS |= {"grad": r"\nabla #1", "hessian": r"\nabla^{2} #1", "trace": r"\operatorname{Tr}(#1)"}
BRACKETS = {"(": ")]", "[": ")]", "|": "|", "‖": "‖"}
LONGEST = 24  # characters with no space, after which a line may break
DEEPEST = 8  # brackets within brackets

_NAME = re.compile(rf"(?:[A-Za-z][A-Za-z0-9]*|[{''.join(LETTERS)}∞])(?:_[A-Za-z0-9]+)*(?!\w|\.\w)")
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?!\d|\.\d)", re.ASCII)
_SIGN = re.compile("|".join(map(re.escape, SIGNS)))
_RELATION = re.compile(f"({'|'.join(RELATIONS)}) ?")
_OPERATOR = re.compile(rf"( ?)({'|'.join(map(re.escape, [*RELATIONS, *SIGNS, *'*/@']))})\1| ")
_SEPARATOR = re.compile(r"(,) ?| (\|) ")
_POWER = re.compile(r"\*\*|\^")
_MARK = re.compile(r"\*(?![\w(\[*])|'(?![a-z])")
_RAISED = re.compile(r"(\^\{([^{}]|\{[^{}]*\})*\}|')(_\{[^{}]*\})?$")
_WORD = re.compile(r"\w+(?:['.]\w+)*|.", re.DOTALL)
# A letter that is English: an article, a pronoun, or the name of a part, as in "Examples B and C".
_ENGLISH = re.compile(
    r"\b(?:[aAI](?= (?!is\b)[\w(\"]|-\w)|(?:Example|Appendix|Part|Case|Section|Assumption|Lemma"
    r"|Theorem)s? [A-Z](?:(?:,| and) [A-Z])*\b)"
)


class Part(NamedTuple):
    """A stretch of a formula. One that is not `symbolic`, such as (3.1), may as well be text."""

    latex: str
    end: int
    symbolic: bool = True


def prose(text: str, notation: Mapping[str, str] = {}) -> str:
    r"""Words with formulas in ASCII among them. `notation` gives the LaTeX of some names.

    >>> print(prose("a1 is O(sqrt(mu)), or 50% of D D*", {"a1": "a_{1}"}))
    $a_{1}$ is $O(\sqrt{\mu})$, or 50\% of $D D^{*}$
    """
    english = {at for found in _ENGLISH.finditer(text) for at in range(*found.span())}
    speller, parts, start, at = _Speller(text, notation), [], 0, 0
    while word := _WORD.match(text, at):
        found = None if at in english else speller.formula(at)
        if found and found.symbolic:
            parts += [escaped(text[start:at]), f"${found.latex}$"]
            start = found.end
        at = max(start, word.end())
    return "".join([*parts, escaped(text[start:])]).replace("$$", "${}$")


@dataclass
class _Speller:
    """Each method gives the longest stretch of its kind that begins at some place, if any does."""

    text: str
    notation: Mapping[str, str]
    depth: int = 0
    called: bool = False  # within the brackets of a function, where each word is a name

    def formula(self, at: int) -> Part | None:
        if (relation := _RELATION.match(self.text, at)) and not self.depth:
            rest = self.term(relation.end())
            whole = rest and Part(f"{RELATIONS[relation[1]]} {rest.latex}", rest.end)
        else:
            whole = self.term(at)
        while whole and (operator := _OPERATOR.match(self.text, whole.end)):
            right, sign = self.term(operator.end()), operator[2]
            if not right:
                break
            if not sign:  # side by side, as in "I - mu H"
                if not (whole.symbolic and right.symbolic) or self._is_english(operator.end()):
                    break
            elif operator[0] == "-" and not (whole.symbolic or right.symbolic):  # as in "3-5"
                break
            whole = Part(_joined(whole.latex, sign, right.latex), right.end)
        return whole

    def _is_english(self, at: int) -> bool:
        return self.text[at] in "([|+-" or bool(_ENGLISH.match(self.text, at))

    def term(self, at: int) -> Part | None:
        sign = _SIGN.match(self.text, at)
        if sign and re.match(r"[\w)\]-]", self.text[at - 1 : at]) and at:  # a hyphen
            return None
        whole = self.atom(sign.end() if sign else at)
        while whole:
            base = f"{{{whole.latex}}}" if _RAISED.search(whole.latex) else whole.latex
            power = _POWER.match(self.text, whole.end)
            if power and (above := self.exponent(power.end())):
                whole = Part(f"{base}^{{{above.latex}}}", above.end)
            elif whole.symbolic and (mark := _MARK.match(self.text, whole.end)):
                whole = Part(base + {"*": "^{*}", "'": "'"}[mark[0]], mark.end())
            elif self.text[whole.end : whole.end + 1] not in "|‖" and (x := self.atom(whole.end)):
                whole = Part(whole.latex + x.latex, x.end)
            elif re.match(r"\w", self.text[whole.end :]):  # as in "4th"
                return None
            else:
                return Part(f"{SIGNS[sign[0]]} {whole.latex}", whole.end) if sign else whole
        return None

    def exponent(self, at: int) -> Part | None:
        if short := re.match(r"-[0-9]+|\*", self.text[at:]):
            return Part(short[0], at + short.end())
        above = self.atom(at)
        return above._replace(latex=above.latex[1:-1]) if above and self.text[at] == "(" else above

    def atom(self, at: int) -> Part | None:
        if number := _NUMBER.match(self.text, at):
            return Part(number[0], number.end(), symbolic=False)
        if not (found := _NAME.match(self.text, at)):
            return self.group(at, self.called)
        name, end = LETTERS.get(found[0][0], found[0][0]) + found[0][1:], found.end()
        latex = self.symbol(name, at, end)
        if latex.endswith(")") and self.text.startswith("(", end):  # its notation has the argument
            latex = name_to_latex(name)
        form = self.notation.get(name) or FUNCTIONS.get(name, "")
        if "#1" in form and self.text.startswith(("(", "["), end):
            if arguments := self.group(end, called=True):
                inside = arguments.latex[1:-1]
                if name == "inverse" and re.fullmatch(r"\w(_\{\w+\})?", inside):
                    form = "#1^{-1}"
                if name not in self.notation or "," not in inside:
                    return Part(form.replace("#1", inside), arguments.end)
            latex = latex and name_to_latex(name)
        return Part(latex, end) if latex else None

    def symbol(self, name: str, start: int, end: int) -> str:
        """The LaTeX of a name that is no word of English; else nothing."""
        base, _, below = name.partition("_")
        if base in WORDS:
            return WORDS[base] + (f"_{{{name_to_latex(below)}}}" if below else " ")
        own = without_arguments(self.notation.get(name, ""))
        own = name_to_latex(name) if r"\cdot" in own else own  # as it is nothing without its index
        gap = " ?" if own else ""
        factor = re.search(rf"[\w)]{gap}\*{gap}$", self.text[max(0, start - 4) : start])
        factor = factor or re.match(rf"{gap}\*+{gap}[\w(]", self.text[end : end + 5])
        numbered = re.fullmatch(r"[a-z]\d", name) or (own and not name.isalpha())
        greek = base in LETTER_NAMES or (
            len(name) <= 3 and own[1:].removeprefix("var") in LETTER_NAMES
        )
        if len(base) == 1 or greek or below or numbered or factor or self.called:
            return own or name_to_latex(name)
        return ""

    def group(self, at: int, called: bool) -> Part | None:
        """Some formulas in brackets."""
        opening = self.text[at : at + 1]
        if opening not in BRACKETS or self.depth == DEEPEST:
            return None
        inner = _Speller(self.text, self.notation, self.depth + 1, called)
        latex, symbolic, at = "", opening in "|‖", at + 1
        while part := inner.formula(at):
            latex, symbolic = latex + part.latex, symbolic or part.symbolic
            if not (separator := _SEPARATOR.match(self.text, part.end)):
                closing = self.text[part.end : part.end + 1]
                if not closing or closing not in BRACKETS[opening]:
                    break
                latex = f"{opening}{latex}{closing}".replace("‖", r"\|")
                return Part(latex, part.end + 1, symbolic)
            latex, symbolic = latex + (", " if separator[1] else r" \mid "), True
            at = separator.end()
        return None


def _joined(left: str, sign: str | None, right: str) -> str:
    if sign in (None, "*", "@"):
        last = re.split(r" [-+=<>] | \\[lg]e ", left)[-1]
        divided = "/" in re.sub(r"\(.*\)", "", last)
        unclear = divided or right[0].isdigit() or "mathit" in last + right
        return left + (r" \cdot " if unclear else " ") + right
    return f"{left}/{right}" if sign == "/" else f"{left} {(RELATIONS | SIGNS)[sign]} {right}"


def escaped(text: str) -> str:
    """Text as it stands, in which a very long word may break."""
    stretches = re.split(rf"(\S{{{LONGEST}}})(?=\S)", text)
    latex = (escape_latex(x) + r"\allowbreak{}" * (k % 2) for k, x in enumerate(stretches))
    return re.sub(r'(?<![^ (])"(?=\S)', "``", "".join(latex))


def sentence(text: str, notation: Mapping[str, str] = {}) -> str:
    """Prose with a capital, unless it begins with a symbol."""
    words = prose(text, notation)
    return words[0].upper() + words[1:] if re.match(r"[a-z]{2}|a ", words) else words
