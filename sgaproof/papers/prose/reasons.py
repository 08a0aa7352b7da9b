"""What the author gives as the reason of each claim."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import pairwise

from sgaproof.papers.document import Formula
from sgaproof.papers.prose.clauses import Parse
from sgaproof.papers.prose.wording import has, pattern
from sgaproof.papers.statements import Statement

ORDINALS = {
    "first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "sixth": 5,
    "last": -1, "final": -1, "penultimate": -2, "second to last": -2, "second-to-last": -2,
}  # fmt: skip
ORDINAL = "|".join(sorted(ORDINALS, key=len, reverse=True))
POINTER = (
    rf"\bthe (?P<which>(?:{ORDINAL})(?:(?:,| and)(?: the)? (?:{ORDINAL}))*)(?P<two> two)?"
    r"(?: (?P<noun>line|step|inequalit|equalit|identit|equation|bound|relation|estimate|one)\w*|(?= (?:from|by|uses|is|follows|holds)\b|,))"
    r"|(?P<tag>\((?:[a-h]|[ivx]{1,4}|\d|\*+)\))(?:(?:,| and) \(\w+\))*"
)
BACKWARD = r"\b(this|these|that|it|above|previous|preceding|last|latter|rearrang\w+|hence|thus|therefore|so|taking|summing|dividing|multiplying|consequently|combining)\b"

Said = tuple[Parse, list[tuple[int, Statement]]]


def explain(said: list[Said], cited: Callable[[str], list[Statement]]) -> None:
    """Fills in `cites` and `reason`. `cited` gives the statements that some words refer to."""
    shown: list[Statement] = []  # the links of the last display
    for index, (parse, found) in enumerate(said):
        claims = [(at, s) for at, s in found if s.role == "claim" and isinstance(s.says, Formula)]
        line, region = parse.line, parse.sentence.region
        if shown and shown[0].region is not region:
            shown = []
        offsets = sorted({at for at, s in claims if _displayed(s)}) or sorted(
            {at for at, _ in claims}
        )
        inline = [(at, s) for at, s in claims if at not in offsets]
        before = said[index - 1] if index and said[index - 1][0].sentence.region is region else None
        lead = (
            before[0].line.spelled()
            if before
            and not any(_displayed(s) for _, s in before[1])
            and not has(POINTER, before[0].line.text)
            else ""
        )
        if shown and has(
            POINTER,
            line.text[
                : offsets[0] if offsets and not inline and _displayed(claims[0][1]) else None
            ],
        ):
            _point(
                shown,
                parse,
                0,
                len(line.text),
                claims if not any(_displayed(s) for _, s in claims) else [],
                cited,
            )
        for start, at in pairwise([0, *offsets]):
            links = [s for offset, s in claims if offset == at]
            words = f"{lead if not start else ''} {line.spelled(start, at)}".strip()
            for link in links:
                assert isinstance(link.says, Formula)
                own = " ".join([link.says.reason, *(f"⟪{label}⟫" for label in link.says.cites)])
                _give(link, link.says.reason, cited(own))
                _give(
                    link,
                    words,
                    [*cited(words), *(s for offset, s in inline if start <= offset < at)],
                )
            if has(BACKWARD, words) and shown:
                _give(links[0], "", shown)
            if _displayed(links[0]):
                joined = shown and isinstance(links[0].says, Formula) and links[0].says.previous
                shown = [*shown, *links] if joined else links
            if at == offsets[-1]:
                _point(
                    shown if _displayed(links[0]) else links,
                    parse,
                    at,
                    len(line.text),
                    inline,
                    cited,
                )
        for at, statement in inline:
            _give(statement, "", cited(line.text))


def _displayed(statement: Statement) -> bool:
    return isinstance(statement.says, Formula) and statement.says.displayed


def _give(statement: Statement, words: str, cites: list[Statement]) -> None:
    words = re.sub(r"^\.\.\.\W*", "", words)
    if re.search(r"\w", words) and words not in statement.reason:
        statement.reason = f"{statement.reason}; {words}".strip("; ")
    statement.cites = tuple(
        s for s in dict.fromkeys([*statement.cites, *cites]) if s is not statement
    )


def _point(links: list[Statement], parse: Parse, start: int, end: int, inline: list[tuple[int, Statement]],
           cited: Callable[[str], list[Statement]]) -> None:  # fmt: skip
    """Shares out the words after a display: "the last line uses (3), and (a) is convexity"."""
    line = parse.line
    pointers = list(pattern(POINTER).finditer(line.text, start, end))
    cuts = [start, *(p.start() for p in pointers[1:]), end]
    for pointer, (left, right) in zip(pointers or [None], pairwise(cuts), strict=True):
        words = line.spelled(left, right)
        for link in (_meant(links, pointer) if pointer else None) or links:
            _give(link, words, [*cited(words), *(s for at, s in inline if left <= at < right)])


def _meant(links: list[Statement], pointer: re.Match[str]) -> list[Statement]:
    formulas = [(s, s.says) for s in links if isinstance(s.says, Formula)]
    if pointer["tag"]:
        tags = re.findall(r"\((\w+|\*+)\)", pointer[0])
        return [s for s, f in formulas if re.sub(r"\\\w+|[(){}$ ]", "", f.reason) in tags]
    noun = (pointer["noun"] or "").lower()
    kind = {"inequalit": False, "bound": False, "equalit": True, "identit": True}.get(noun)
    fitting = [s for s, f in formulas if kind is None or (f.relation == "=") == kind]
    places = [ORDINALS[word.lower()] for word in pattern(ORDINAL).findall(pointer["which"])]
    places += [place + (1 if place >= 0 else -1) for place in places if pointer["two"]]
    return [fitting[place] for place in places if -len(fitting) <= place < len(fitting)]
