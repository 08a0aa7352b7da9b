"""What a sentence refers to, and whether it puts that in force or sets it aside."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from sgaproof.papers.document import Document, Formula, Region
from sgaproof.papers.prose.clauses import Parse
from sgaproof.papers.prose.moods import mood_at
from sgaproof.papers.prose.wording import REFERENCE, has, pattern

Target = Region | Formula
NUMBER = r"\(?[A-Z]?\.?\d+(?:\.\d+)*\)?"
KINDS = r"assumption|condition|hypothes|lemma|theorem|proposition|corollar|algorithm|definition"
RANGE = r"^\)? ?(-|to|through) ?(\w+ )?\(?$"
DROP = (
    r"\b(drop\w*|remov\w+|relax\w*|abandon\w*|waiv\w+|g[ia]v\w+ up|dispens\w+|without|no longer|forgo"
    r"|replac\w+|instead of|in place of|rather than|except|but not|(not|n't) (\w+ )?(assum|need|requir|impos|us|ask|rely)\w*)\b"
)
KEEP = r"\b(keep\w*|retain\w*|add|but|only|still|by|with|we (\w+ )?(assume|use|impose|make))\b|[;:]|, (?!⟪)"
GONE = r"^[^.;]{0,30}?\b(is|are|will be) (dropped|removed|replaced|relaxed|no longer|not (needed|assumed|required|used))"
IN_FORCE = (
    r"\b(in force|in effect|holds?|satisfied|keep|retain|adopt|impose[ds]?|remain|(is|are) (made|assumed)"
    r"|(work|operate|stay|are) under|we make|standing|appl(y|ies) throughout|we (\w+ )?(analy[sz]e|study|consider|return to))\b"
)


class Mention(NamedTuple):
    at: int
    end: int
    target: Target
    dropped: bool = False


class References:
    def __init__(self, document: Document) -> None:
        self.labels = document.labels
        self.regions = document.regions
        self.position = {region: i for i, region in enumerate(document.regions)}
        self.names = {
            region.name.lower(): region for region in reversed(document.regions) if region.name
        }
        for region in document.regions:  # as in "(A1)"
            if tag := re.fullmatch(
                r"(?:Assumption )?\(?([A-Z]\.?\d+)\)?", region.name or region.title
            ):
                self.names.setdefault(tag[1].lower(), region)

    def within(self, text: str) -> list[Mention]:
        """By label, by number as in "Assumption 2", and all of a range."""
        found = [Mention(*m.span(), self.labels[label]) for m in pattern(REFERENCE).finditer(text)
                 for label in map(str.strip, m[0][1:-1].split(",")) if label in self.labels]  # fmt: skip
        for match in pattern(
            rf"\b({KINDS})\w* ({NUMBER}(?:(?:,? and |, | ?- ?| to ){NUMBER})*)|\(?\b[AH]\d\b\)?"
        ).finditer(text):
            for number in pattern(NUMBER).finditer(text, *match.span(2 if match[1] else 0)):
                tag = number[0].strip("()").lower()
                word = (match[1] or "assumption").lower().replace("corollar", "corollary")
                if region := self.names.get(f"{word} {tag}") or self.names.get(tag):
                    found.append(Mention(*number.span(), region))
        found.sort(key=lambda mention: mention.at)
        return found + [
            m
            for a, b in zip(found, found[1:], strict=False)
            if has(RANGE, text[a.end : b.at])
            for m in self._between(a, b)
        ]

    def _between(self, first: Mention, last: Mention) -> Iterator[Mention]:
        a, b = first.target, last.target
        if isinstance(a, Region) and isinstance(b, Region):
            for region in self.regions[self.position[a] + 1 : self.position[b]]:
                if region.kind == a.kind and (a.kind != "item" or region.parent is a.parent):
                    yield first._replace(target=region)
        else:
            targets = list(self.labels.values())
            for target in targets[targets.index(a) + 1 : targets.index(b)]:
                if isinstance(target, Formula):
                    yield first._replace(target=target)

    def directives(self, parse: Parse, kind: str) -> list[Mention]:
        """Those that the sentence puts in force, or drops. The others are cited."""
        text, found = parse.line.text, []
        for mention in self.within(text):
            mood = mood_at(parse.moods, mention.at).mood
            before = text[: mention.at]
            if drops(text, mention.at) or has(GONE, text[mention.end :]):
                if kind != "proof" and (
                    kind != "text"
                    or parse.reach
                    or has(r"\bwe\b|\b(is|are) (dropped|replaced)", text)
                ):
                    found.append(mention._replace(dropped=True))
            elif kind == "proof":
                if mood == "assume" and has(r"\b(assum|suppos)", before):
                    found.append(mention)
            elif kind in ("theorem", "assumption") or mood in ("assume", "if"):
                found.append(mention)
            elif (
                mood != "notion"
                and has(IN_FORCE, text)
                and (parse.reach or has(r"\bwe\b|force", text) and mood != "claim")
            ):
                found.append(mention)
        return found


def drops(text: str, at: int) -> bool:
    """Whether what stands at an offset is the object of "we drop", "without" or the like."""
    verbs = list(pattern(DROP).finditer(text, 0, at))
    return (
        bool(verbs)
        and not has(KEEP, text[verbs[-1].end() : at])
        and not has("^ loss of gen", text[verbs[-1].end() :])
    )
