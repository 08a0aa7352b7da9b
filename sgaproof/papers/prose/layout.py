"""The paper as a tree of regions and parsed sentences, with what can be told of it in advance."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from sgaproof.papers.document import Document, Formula, Region
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import Parse, parse
from sgaproof.papers.prose.moods import HYPOTHETICAL, Mood
from sgaproof.papers.prose.quantifiers import Quantifier, unreadable
from sgaproof.papers.prose.references import References, Target
from sgaproof.papers.prose.scope import NAMINGS
from sgaproof.papers.prose.stock import Topic
from sgaproof.papers.prose.wording import has
from sgaproof.papers.statements import Phrase

DIGRESSION = (
    r"^\W*(related|prior|previous|literature|(numerical )?experiment|numerical|simulation|conclu|discussion"
    r"|examples?\b|exercise|acknowledg|future|application|comparison|(our |main )?contribution|summary)"
)
SETUP = (
    r"introduc|prelim|setting|set-?up|assumption|notation|problem|background|model|definition|formulation"
    r"|framework|^(the )?(proposed )?(algorithm|method)s?$"
)


class Layout:
    def __init__(self, document: Document) -> None:
        self.references = References(document)
        self.children: dict[Region | None, list[Region | Parse]] = defaultdict(list)
        self.parses: list[Parse] = []
        self.kinds: dict[Region, str] = {}
        self.proofs: dict[Region, list[Region]] = defaultdict(list)
        self.indices, time = _indices(document)
        topic, placed = Topic(time), set[Region]()
        for sentence in document.sentences:
            region: Region | None = sentence.region
            fresh = []
            while region and region not in placed:
                placed.add(region)
                fresh.append(region)
                region = region.parent
            for region in reversed(fresh):
                self.kinds[region] = self._kind(region)
                self.children[region.parent].append(region)
                if region.proves:
                    self.proofs[region.proves].append(region)
            lead, kind = self._lead(sentence.region), self.kinds[sentence.region]
            parsed = parse(
                sentence, kind, topic, self.indices, self._opening(sentence.region, lead)
            )
            for clause in parsed.clauses if lead else ():
                clause.ranges += (
                    [q for q in lead.ranges if lead and q.keys & parsed.keys] if lead else []
                )
            self.children[sentence.region].append(parsed)
            self.parses.append(parsed)
        self.algorithms = [r for r in self.kinds if r.kind == "algorithm"]
        self._mend()
        self.named = self._named()

    def _kind(self, region: Region) -> str:
        """The kind that decides roles in a region. "text" is running text."""
        outer = self.kinds[region.parent] if region.parent else "text"
        if (
            region.kind in ("section", "frame", "item")
            and outer == "text"
            and has(DIGRESSION, region.title)
        ):
            return "remark"
        if region.kind == "item" and outer == "text":
            lead = self._lead(region)
            listed = (
                lead
                and lead.moods[-1].mood == "assume"
                and has("assumption|condition|hypothes|assume", lead.line.text)
            )
            return (
                "assumption"
                if listed or has(r"^\(?[AH]\.?\d", region.name or region.title)
                else outer
            )
        if region.kind in ("document", "section", "frame"):
            return "remark" if outer == "remark" and region.kind == "frame" else "text"
        return outer if region.kind == "item" else region.kind

    def _lead(self, region: Region) -> Parse | None:
        """The sentence that leads to a list, if the region is one of its items."""
        if region.kind != "item":
            return None
        earlier = (
            c
            for c in reversed(self.children[region.parent][-40:])
            if isinstance(c, Parse) or c.kind != "item"
        )
        lead = next(earlier, None)
        return lead if isinstance(lead, Parse) and has(r"[^.]$|following", lead.line.text) else None

    def _opening(self, region: Region, lead: Parse | None) -> Mood:
        if lead is None or any(isinstance(child, Parse) for child in self.children[region]):
            return "plain"
        mood = lead.moods[-1].mood
        return "assume" if mood in HYPOTHETICAL else mood

    def _mend(self) -> None:
        """What only the sentences around tell: hypotheses before "Then", and branches of a method."""
        for region, kind in self.kinds.items():
            parses = list(self.within(region)) if region.kind in ("theorem", "algorithm") else []
            if kind == "theorem":
                then = next((i for i, p in enumerate(parses) if has(r"^then\b", p.line.text)), 0)
                clauses = [clause for parsed in parses[:then] for clause in parsed.clauses]
                if all(clause.mood != "claim" for clause in clauses):
                    for clause in clauses:
                        clause.mood = "assume" if clause.mood == "plain" else clause.mood
            elif kind == "algorithm":
                self._branches(parses)

    def _branches(self, parses: list[Parse]) -> None:
        """A line under "if" is no rule for every step. A loop over workers is a "for all"."""
        blocks: list[list[Quantifier]] = []
        for parsed in parses:
            text = parsed.line.text
            if has(r"^end\b", text):
                blocks = blocks[:-1]
            elif has(r"^(if|while|until|else)\b", text):
                branch = Quantifier((), (unreadable(parsed.line.spelled(), parsed.line.place),))
                blocks += [[branch] if has("^if", text) else []] * has("^(if|while)", text)
                for clause in parsed.clauses:
                    clause.mood = "notion"
            elif has(r"^for\b", text):
                blocks.append([q for q in parsed.ranges if q.keys <= {"i", "j", "m"}])
            for clause in parsed.clauses:
                clause.ranges += [
                    q for block in blocks for q in block if not q.names or q.keys & parsed.keys
                ]

    def _named(self) -> dict[Region, set[Target]]:
        """The numbered assumptions that each theorem names."""
        named: dict[Region, set[Target]] = {}
        for region in self.kinds:
            if region.kind == "theorem":
                targets = [
                    m.target
                    for p in self.within(region)
                    for m in self.references.directives(p, "theorem")
                    if not m.dropped
                ]
                named[region] = {
                    t
                    for t in targets
                    if isinstance(t, Formula) or self.kinds.get(t) == "assumption"
                }
        return named

    def within(self, region: Region) -> Iterator[Parse]:
        for child in self.children[region]:
            yield from [child] if isinstance(child, Parse) else self.within(child)

    def regions(self, region: Region) -> Iterator[Region]:
        yield region
        for child in self.children[region]:
            yield from self.regions(child) if isinstance(child, Region) else ()

    def is_setup(self, section: Region) -> bool:
        """Whether what it assumes is meant for the sections after it."""
        if has(SETUP, section.title) and not has(r"\bcase\b|convex|smooth", section.title):
            return True
        works = any(r.kind in ("theorem", "proof") for r in self.regions(section))
        links = sum(
            len(c) - 1 for p in self.within(section) for c in p.line.chains if c[0].displayed
        )
        return not (
            works or links > 2 or section.kind == "frame" or has(r"\bcase\b", section.title)
        )

    def sets_stage(self, region: Region) -> bool:
        """Whether it makes assumptions of its own on the problem."""
        return any(
            self.kinds[parsed.sentence.region] == "assumption"
            or any(isinstance(c.says, Phrase) and c.says.name not in NAMINGS and c.mood not in ("claim", "notion") for c in parsed.clauses)
            for parsed in self.within(region) if self.kinds[parsed.sentence.region] not in ("proof", "remark")
        )  # fmt: skip


def _indices(document: Document) -> tuple[set[str], str]:
    """The letters that count steps or members, and the one that is the time."""
    counts: Counter[str] = Counter()
    for sentence in document.sentences:
        for formula in (f for entry in sentence.math for f in entry):
            scripts = (i for symbol in sy.symbols(formula.left) for i in symbol.indices)
            counts.update(
                m[1] for i in scripts if (m := re.fullmatch(r"([a-z]|\\tau|\\ell)[+-]1", i))
            )
    return {"i", "j", "k", "t", *counts}, max(counts, key=lambda c: counts[c], default="k")
