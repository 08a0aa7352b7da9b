"""A sentence laid out for reading: its words, with one mark for each chain of relations."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cache

from sgaproof.papers.document import Formula, Place, Sentence
from sgaproof.papers.prose.symbols import latex_of, listed, lone, relations

MATH = r"⟦\d+⟧"
LABEL = r"(?<=⟪)[^⟫]*(?=⟫)"
TAG = r"(?:\\[a-z]+\{)?\((?:\\[a-z]+\{)?([a-h]|[ivx]{1,4}|[AH]\d)\}?\)\}?"  # "(a)" set as a formula
CLASS = r"\\text\w*\{ ?([a-z, -]*(?:convex|smooth)[a-z, -]*?) ?\}"  # under a brace
_HIDE = {code: 0xE000 + code for code in range(128)}
_REVEAL = {private: code for code, private in _HIDE.items()}


@cache
def pattern(regex: str) -> re.Pattern[str]:
    """Words of any case, in which `§` stands for any formula."""
    return re.compile(regex.replace("§", MATH), re.I)


def has(regex: str, text: str) -> bool:
    return pattern(regex).search(text) is not None


def hidden(text: str) -> str:
    """With the labels in signs of private use, so that `eq:convex` is not taken for a word."""
    return pattern(LABEL).sub(lambda label: label[0].translate(_HIDE), text)


def revealed(text: str) -> str:
    return text.translate(_REVEAL)


@dataclass
class Line:
    """Words in which ⟦2⟧ stands for `chains[2]`."""

    text: str
    chains: list[list[Formula]]
    place: Place

    def marks(self, start: int = 0, end: int | None = None) -> list[tuple[int, list[Formula]]]:
        """The chains in a stretch of the words, each with its offset."""
        found = pattern("§").finditer(self.text, start, len(self.text) if end is None else end)
        return [(mark.start(), self.chain(mark[0])) for mark in found]

    def chain(self, mark: str) -> list[Formula]:
        return self.chains[int(mark.strip("⟦⟧"))]

    def spelled(self, start: int = 0, end: int | None = None) -> str:
        """The words with their inline formulas, for messages."""

        def spell(mark: re.Match[str]) -> str:
            chain = self.chain(mark[0])
            return "..." if chain[0].displayed else f"${latex_of(chain)}$"

        return revealed(pattern("§").sub(spell, self.text[start:end])).strip(" ,;:")

    def add(self, chain: list[Formula]) -> str:
        self.chains.append(chain)
        return f"⟦{len(self.chains) - 1}⟧"

    def add_words(self, words: str) -> str:
        """Words with formulas between dollars."""
        return re.sub(r"\$([^$]+)\$", lambda m: self.add(relations(m[1], self.place)), words)


def line_of(sentence: Sentence) -> Line:
    """A display that holds several chains is spread out, with the words between them."""
    line = Line("", [], sentence.place)

    def spread(mark: re.Match[str]) -> str:
        chains: list[list[Formula]] = []
        for formula in sentence.math[int(mark[0].strip("⟦⟧"))]:
            if chains and formula.previous is chains[-1][-1]:
                chains[-1].append(formula)
            else:
                chains.append([formula])
        if len(chains) == 1 and (tag := re.fullmatch(TAG, latex_of(chains[0]))):
            return f"({tag[1]})"
        inner = (
            re.fullmatch(r"\\\{([^:|]+=[^:|]+)\\\}(_.*)?", latex_of(chains[0])) if chains else None
        )
        if inner and not chains[0][0].displayed and not chains[0][0].relation:
            chains[0] = relations(listed(inner[1])[0], line.place)  # a sequence by its terms
        words: list[str] = []
        for chain in chains:
            lead = "" if chain[0].previous else line.add_words(chain[0].lead)
            lead = lead or ("hence" if chain[0].arrow else "and" if words else "")
            if not chain[0].displayed and chain[0].left.startswith(r"\forall"):
                lead, chain[0] = "for all", replace(chain[0], left=chain[0].left[7:].strip())
            words.append(f"{lead} {line.add(chain)}".strip())
        for name, term in (pair for chain in chains for f in chain for pair in f.names):
            if (said := pattern(CLASS).fullmatch(name.strip())) and lone(term.strip()):
                # It may only describe a typical problem, so it is no fact for what follows.
                words.append(line.add_words(f"; typically ${term.strip()}$ is {said[1]}"))
        return " ".join(words)

    text = hidden(pattern("§").sub(spread, sentence.text))
    text = text.replace("(strongly) ", "strongly ")
    line.text = re.sub(r"[\s~]+", " ", re.sub("[–—‐]|--+", "-", text)).strip()
    return line
