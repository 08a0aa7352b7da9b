"""What a sentence refers to, and whether it puts that in force or sets it aside."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sgaproof.papers.document import Document, Formula, Region
from sgaproof.papers.prose.clauses import Parse
from sgaproof.papers.prose.moods import mood_at
from sgaproof.papers.prose.wording import has, pattern, revealed

Target = Region | Formula
NUMBER = r"\(?\b[A-Z]?\.?\d+(?:\.\d+)*(?:['a-d](?=\)))?\)?"
NUMBERED = (
    r"\b(assumption|condition|lemma|theorem|proposition|corollary|algorithm|definition)s? "
    rf"({NUMBER}(?:(?:,? and |, | ?- ?| to ){NUMBER})*)|\([AH]\d['a-d]\)|\(?\b[AH]\d\b\)?"
)
ITEMS = r"(?:\((?:[a-h]|[ivx]+|\d)\)(?:,? and |, )?)+"  # as in "Assumption 2(a)"
COUNTS = (["i", "ii", "iii", "iv", "v"], list("abcdefgh"), list("12345"))
RANGE = r"^\)? ?(-|to|through) ?(\w+ )?\(?$"
DROP = (
    r"\b(drop\w*|remov\w+|relax\w*|abandon\w*|waiv\w+|g[ia]v\w+ up|dispens\w+|no longer|forgo"
    r"|without(?! loss)|replac\w+|instead of|in place of|rather than|except|but not"
    r"|(not|n't) (\w+ )?(assum|need|requir|impos|us|ask|rely)\w*)\b"
)
KEEP = (
    r"\b(keep\w*|retain\w*|add|but|only|still|by|with|we (\w+ )?(assume|use|impose|make)"
    r"|and (assume|suppose|consider|use))\b|[;:]|, (?!\(?⟪)"
)
AUTHOR = r"\bwe\b|(?:^|, |\b(?:now|here|section|chapter) )I [a-z]"
GONE = (
    r"^[^.;]{0,30}?\b(is|are|will be) "
    r"(dropped|removed|replaced|relaxed|no longer|not (needed|assumed|required|used))"
)
CLAUSE = r";|\b(while|whereas|but)\b|, and (?=[^,]*\b(is|are|holds?|only)\b)"
ONLY = (
    r"\b(only (in (?!this)|for|when|where|if)|(needed|used|required|invoked"
    r"|imposed) only(?! in this)|(where|when) (it is |they are )?(stated|named|needed|mentioned"
    r"|invoked))"
)
IN_FORCE = (
    r"\b(in force|in effect|holds?|satisfied|keep|retain|adopt|impose[ds]?|remain|standing"
    r"|we (\w+ )?(add(?= (the )?(assumption |hypothesis )?\(?⟪)|place ourselves)"
    r"|all we need|we make|we (\w+ )?use only|(is|are) (made|assumed)|(work|operate|stay"
    r"|are) under|appl(y|ies) throughout|we (\w+ )?(analy[sz]e|study|consider|return to))\b"
)


class Mention(NamedTuple):
    at: int
    end: int
    target: Target
    dropped: bool = False
    only: bool = False  # it holds only where it is named, or only in `section`
    section: Region | None = None


class References:
    def __init__(self, document: Document) -> None:
        self.labels, self.regions = document.labels, document.regions
        self.position = {region: index for index, region in enumerate(self.regions)}
        self.names = {region.name.lower(): region for region in reversed(self.regions)}
        for region in self.regions:  # as in "(A1)"
            for words in (region.name, region.title):
                if tag := re.fullmatch(r"(?:Assumption )?\(?([A-Z]\.?\d+['a-d]?)\)?\W*", words):
                    self.names.setdefault(tag[1].lower(), region)

    def within(self, text: str) -> list[Mention]:
        """By label, by number as in "Assumption 2", and all of a range."""
        if not has(r"[⟪\d]", pattern("§").sub("", text)):
            return []
        found = sorted(self._written(text), key=lambda mention: mention.at)
        ranges = [(a, b) for a, b in pairwise(found) if has(RANGE, text[a.end : b.at])]
        inner = (a._replace(target=t) for a, b in ranges for t in self._between(a.target, b.target))
        return [part for mention in (*found, *inner) for part in self._items(mention, text)]

    def _items(self, mention: Mention, text: str) -> list[Mention]:
        """Of an assumption, only some items may be meant."""
        whole = mention.target
        said = pattern(rf" ?{ITEMS}").match(text, mention.end)
        said = said or pattern(rf"{ITEMS}(?= of (\w+ )?$)").search(text, 0, mention.at)
        if not said or not isinstance(whole, Region) or whole.kind != "assumption":
            return [mention]
        tags = re.findall(r"\((\w+)\)", said[0])
        places = {row.index(tag) for row in COUNTS for tag in tags if tag in row}
        items = [r for r in self.regions if r.parent is whole and r.kind == "item"]
        return [mention._replace(target=r) for n, r in enumerate(items) if n in places] or [mention]

    def _written(self, text: str) -> Iterator[Mention]:
        for match in pattern("⟪([^⟫]*)⟫").finditer(text):
            labels = (label.strip() for label in revealed(match[1]).split(","))
            yield from (Mention(*match.span(), self.labels[k]) for k in labels if k in self.labels)
        for match in pattern(NUMBERED).finditer(text):
            word = (match[1] or "assumption").lower()
            for number in pattern(NUMBER).finditer(text, *match.span(2 if match[1] else 0)):
                tag = number[0].strip("()").lower()
                if region := self.names.get(f"{word} {tag}") or self.names.get(tag):
                    yield Mention(*number.span(), region)

    def _between(self, first: Target, last: Target) -> list[Target]:
        if isinstance(first, Region) and isinstance(last, Region):
            regions = self.regions[self.position[first] + 1 : self.position[last]]
            alike = (region for region in regions if region.kind == first.kind)
            return [r for r in alike if r.kind != "item" or r.parent is first.parent]
        targets = list(self.labels.values())
        if first not in targets or last not in targets:
            return []
        inner = targets[targets.index(first) + 1 : targets.index(last)]
        return [target for target in inner if isinstance(target, Formula)]

    def directives(self, parse: Parse, kind: str) -> Iterator[Mention]:
        """Those that the sentence puts in force, or drops. The others are cited."""
        text = parse.line.text
        mentions = self.within(text)
        cuts = [0, *(cut.start() for cut in pattern(CLAUSE).finditer(text)), len(text)]
        for mention in mentions:
            start, end = next((a, b) for a, b in pairwise(cuts) if mention.at < b)
            near = [m.target for m in mentions if mention.at < m.at < end]
            sections = [t for t in near if isinstance(t, Region) and t.kind == "section"]
            limited = has(ONLY, text[start:end]) or (
                sections and has(r"\b(in|for) sec", text[start:end])
            )
            if (
                kind == "text"
                and limited
                and getattr(mention.target, "kind", "") in ("assumption", "item")
            ):
                yield mention._replace(only=True, section=sections[0] if sections else None)
                continue
            _, mood, _, cue = mood_at(parse.moods, mention.at)
            if drops(text, mention.at) or has(GONE, text[mention.end :]):
                decides = parse.reach or has(rf"{AUTHOR}|\b(is|are) (dropped|replaced)", text)
                if kind in ("theorem", "assumption") or (kind != "proof" and decides):
                    yield mention._replace(dropped=True)
            elif kind == "proof":
                yield from [mention] * (mood == "assume" and has("assum|suppos", cue))
            elif kind in ("theorem", "assumption") or mood in ("assume", "if"):
                yield mention
            elif mood != "notion" and has(IN_FORCE, text):
                stands = parse.reach or (mood != "claim" and has(r"\bwe\b|force", text))
                yield from [mention] * bool(stands)


def drops(text: str, at: int) -> bool:
    """Whether what stands at an offset is the object of "we drop", "without" or the like."""
    verbs = list(pattern(DROP).finditer(text, 0, at))
    return bool(verbs) and not has(KEEP, text[verbs[-1].end() : at])
