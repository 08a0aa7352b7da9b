"""What the author gives as the reason of each claim."""

from __future__ import annotations

import re
from itertools import pairwise

from sgaproof.papers.document import Formula
from sgaproof.papers.prose.ledger import Ledger, Taken
from sgaproof.papers.prose.wording import has, pattern, revealed
from sgaproof.papers.statements import Statement

ORDINALS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "sixth": 5}
ORDINALS |= {"last": -1, "final": -1, "penultimate": -2, "second to last": -2, "second-to-last": -2}
ORDINAL = "|".join(sorted(ORDINALS, key=len, reverse=True))
# Words that point at some links of a display.
POINTER = (
    rf"\bthe (?P<which>(?:{ORDINAL})(?:(?:,| and)(?: the)? (?:{ORDINAL}))*)(?P<two> two)?"
    r"(?: (?P<noun>line|step|inequalit|equalit|identit|equation|bound|relation|estimate|one)\w*"
    r"|(?= (?:from|by|uses|is|follows|holds)\b|[,.]))"
    r"|(?P<tag>\((?:[a-h]|[ivx]{1,4}|\*+)\))(?:(?:,| and) \(\w+\))*"
    r"|^(?:\w+ )?\(?⟪(?P<label>[^⟫]*)⟫\)?(?= (?:follows|holds|is|uses|comes))"
)
LINES = r"\b(in|for|to (get|obtain)) $"  # the reason stands before: "we used (3) in the last line"
BACKWARD = (
    r"\b(this|these|it|above|previous|preceding|last|latter|hence|thus|therefore|so|consequently"
    r"|rearrang\w+|tak(e|ing)|sum(ming)?|divid\w+|multiply\w*|combin\w+|unroll\w*|iterat(e|ing))\b"
)


def explain(ledger: Ledger) -> None:
    """Fills in `cites` and `reason`."""
    shown: list[Statement] = []  # the links of the last display
    before: Taken | None = None
    for taken in map(ledger.taken.__getitem__, ledger.layout.parses):
        if before and before.parse.sentence.region is not taken.parse.sentence.region:
            shown, before = [], None
        shown, before = Reasons(ledger, taken).give(shown, before), taken


class Reasons:
    """Those in one sentence."""

    def __init__(self, ledger: Ledger, taken: Taken) -> None:
        self.ledger, self.line = ledger, taken.parse.line
        self.claims = [(c.at, s) for c, s in taken.claims if isinstance(s.says, Formula)]
        self.inline = [(at, claim) for at, claim in self.claims if not _displayed(claim)]

    def give(self, shown: list[Statement], before: Taken | None) -> list[Statement]:
        """Returns the links of the last display, after this sentence."""
        text = self.line.text
        offsets = sorted({at for at, claim in self.claims if _displayed(claim)})
        if has(POINTER, text[: min(offsets, default=len(text))]):
            self._point(shown, 0, min(offsets, default=len(text)))
        for start, at in pairwise([0, *offsets]):
            links = [claim for offset, claim in self.claims if offset == at]
            leading = self.line.spelled(start, at)
            if not start and before and not any(map(_displayed, before.statements)):
                leading = (
                    f"{before.parse.words} {leading}" * (not has(POINTER, before.parse.words))
                    or leading
                )
            for link in links:
                self._add(link, _own(link), [])
                self._add(link, leading, self._within(start, at))
            self._add(links[0], "", shown if has(BACKWARD, leading) else [])
            shown = [*shown, *links] if _formula(links[0]).previous else links
        if offsets:
            self._point(shown, offsets[-1], len(text))
        for at, claim in self.inline:
            self._add(claim, self.line.spelled(), self._within(0, at))
        return shown

    def _within(self, start: int, end: int) -> list[Statement]:
        return [claim for at, claim in self.inline if start <= at < end]

    def _add(self, claim: Statement, words: str, inline: list[Statement]) -> None:
        cited = [*claim.cites, *self.ledger.cited(words), *inline]
        claim.cites = tuple(other for other in dict.fromkeys(cited) if other is not claim)
        words = re.sub(r"^\.\.\.\W*", "", words).strip()
        if re.search(r"\w", words) and words not in claim.reason:
            claim.reason = f"{claim.reason}; {words}".strip("; ")

    def _point(self, links: list[Statement], start: int, end: int) -> None:
        """Shares out the words after a display: "the last line uses (3), and (a) is convexity"."""
        text = self.line.text
        pointers = list(pattern(POINTER).finditer(text, start, end))
        trailing = bool(pointers) and has(LINES, text[: pointers[0].start()])
        trailing = trailing and has(
            r"\b(us\w+|appl\w+) \S+.* \w+ $", text[start : pointers[0].start()]
        )
        inner = [p.end() for p in pointers[:-1]] if trailing else [p.start() for p in pointers[1:]]
        for index, (left, right) in enumerate(pairwise([start, *inner, end])):
            meant = _meant(links, pointers[index]) if pointers else []
            for link in meant or links:
                self._add(link, self.line.spelled(left, right), self._within(left, right))


def _formula(statement: Statement) -> Formula:
    assert isinstance(statement.says, Formula)
    return statement.says


def _displayed(statement: Statement) -> bool:
    return isinstance(statement.says, Formula) and statement.says.displayed


def _own(link: Statement) -> str:
    """The reason in its display."""
    formula = _formula(link)
    labels = (f"⟪{label}⟫" for label in formula.cites)
    return " ".join([formula.reason, *(label for label in labels if label not in formula.reason)])


def _meant(links: list[Statement], pointer: re.Match[str]) -> list[Statement]:
    if pointer["label"]:
        return [link for link in links if revealed(pointer["label"]) in _formula(link).labels]
    if pointer["tag"]:
        tags = re.findall(r"\((\w+|\*+)\)", pointer[0])
        return [s for s in links if re.sub(r"\\\w+|[(){}$ ]", "", _formula(s).reason) in tags]
    noun = (pointer["noun"] or "").lower()
    equal = {"inequalit": False, "bound": False, "equalit": True, "identit": True}.get(noun)
    fitting = [s for s in links if equal is None or (_formula(s).relation == "=") == equal]
    places = [ORDINALS[word.lower()] for word in pattern(ORDINAL).findall(pointer["which"])]
    places += [place + (1 if place >= 0 else -1) for place in places if pointer["two"]]
    return [fitting[place] for place in places if -len(fitting) <= place < len(fitting)]
