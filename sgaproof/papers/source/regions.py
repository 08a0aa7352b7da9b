"""The sections, theorems and proofs of a paper, with their printed numbers."""

import re
from collections import Counter
from string import ascii_uppercase
from typing import NamedTuple

from sgaproof.papers.document import Document, Kind, Place, Region
from sgaproof.papers.source.environments import THEOREMS, kind_of

LEVELS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
_PROOF = re.compile(
    r"\W*((sketch|end|rest) of (the )?|the )?proof\b(?! (technique|overview|outline|strateg))",
    re.IGNORECASE,
)


class Open(NamedTuple):
    """What is open: an environment by its name, a section by its level, or "item" or "heading"."""

    name: str
    region: Region | None


class Regions:
    def __init__(self, document: Document) -> None:
        self.document = document
        root = Region("document", Place(document.main.name, 1))
        document.regions.append(root)
        self.open = [Open("", root)]
        self.current = root
        self.theorems = {name: (word, word.lower()) for name, word in THEOREMS.items()}
        self.within = {"section": "chapter", "subsection": "section", "subsubsection": "subsection"}
        self.counts: Counter[str] = Counter()
        self.lettered = ""  # the counter of the appendices
        self.stated: Region | None = None  # the theorem that an untitled proof would prove
        self.restatable: dict[str, Region] = {}
        self.sections: set[Region] = set()  # those that are titled as proofs
        self.slide_proof: Region | None = None  # a proof that the next frame may go on with

    def number(self, counter: str, depth: int = 0) -> str:
        count, outer = self.counts[counter], self.within.get(counter, "")
        if counter == self.lettered and count:
            return ascii_uppercase[(count - 1) % 26]
        numbered = outer and depth < 5 and (outer != "chapter" or self.counts[outer])
        return f"{self.number(outer, depth + 1)}.{count}" if numbered else str(count)

    def step(self, counter: str) -> str:
        self.counts[counter] += 1
        for inner in self.within:
            if self.within[inner] == counter or self.within.get(self.within[inner]) == counter:
                self.counts[inner] = 0
        return self.number(counter)

    def appendix(self) -> None:
        self.lettered = "chapter" if self.counts["chapter"] else "section"
        self.counts[self.lettered] = 0

    def enter(self, by: str, kind: Kind, place: Place, name: str = "", title: str = "") -> Region:
        region = Region(kind, place, self.current, name, title)
        self.document.regions.append(region)
        self.push(by, region)
        return region

    def push(self, by: str, region: Region | None = None) -> None:
        self.open.append(Open(by, region))
        self.current = region or self.current

    def leave(self, *names: str, within: tuple[str, ...] | None = None) -> None:
        """Close the innermost of `names`, with all inside it, if that is only of `within`."""
        for index in range(len(self.open) - 1, 0, -1):
            if self.open[index].name in names:
                for _, region in reversed(self.open[index:]):
                    if region and region.kind in ("theorem", "proof"):
                        self.stated = region if region.kind == "theorem" else region.proves
                del self.open[index:]
                self.current = next(each.region for each in reversed(self.open) if each.region)
                return
            if within is not None and self.open[index].name not in within:
                return

    def section(self, level: str, starred: bool, title: str, place: Place) -> None:
        lower = LEVELS[LEVELS.index(level) :]
        self.leave("heading", within=("item",))
        if level in ("paragraph", "subparagraph") and self.open[-1].name not in (*LEVELS, ""):
            return  # it only heads a part of a proof
        for name in reversed(lower):
            self.leave(name)
        counted = not starred and level not in ("part", "paragraph", "subparagraph")
        name = (
            f"{'Chapter' if level == 'chapter' else 'Section'} {self.step(level)}"
            if counted
            else ""
        )
        if _PROOF.match(title) and (not counted or re.search(r"⟪|\d|[Tt]heorem|[Ll]emma", title)):
            self.sections.add(self.proof(level, title, place))
        else:
            self.enter(level, "section", place, name, title)

    def theorem(self, by: str, environment: str, title: str, place: Place) -> Region:
        word, counter = self.theorems.get(environment) or (
            self.theorems[environment.rstrip("*")][0],
            "",
        )
        kind = kind_of(word)
        if kind == "proof":
            return self.proof(by, title, place)
        if kind == "theorem":
            self.leave("heading", within=("item",))
        name = f"{word} {self.step(counter)}" if counter and word != "Abstract" else word
        return self.enter(by, kind, place, name, title)

    def proof(self, by: str, title: str, place: Place) -> Region:
        self.leave("heading", within=("item",))
        earlier, frame = self.slide_proof, self.enclosing("frame")
        if frame and earlier and earlier.proves is self.stated and not re.search("⟪| of ", title):
            self.push(by, earlier)
            return earlier
        outer = self.enclosing("proof")
        region = self.enter(by, "proof", place, "Proof", title)
        region.proves = self.stated
        if outer and (self.stated is None or self.stated.parent is not region.parent):
            region.proves, region.title = outer.proves, title or outer.title
        self.slide_proof = region if frame else None
        return region

    def frame_title(self, title: str, place: Place) -> None:
        if self.current.kind == "frame":
            self.current.title = title
            if re.search(r"\bproof\b", title, re.IGNORECASE):
                self.proof("frame title", title, place)
            else:
                self.slide_proof = None

    def heading(self, said: str, place: Place) -> bool:
        """Start the region that a run-in heading such as "Proof." or "Lemma 2." starts."""
        if _PROOF.match(said) and len(said) < 80:
            if not (self.current.kind == "proof" and said.strip(".: ") == "Proof"):
                self.proof("heading", said.strip(".: "), place)
            return True
        return False

    def enclosing(self, kind: Kind) -> Region | None:
        return next((r for _, r in reversed(self.open) if r and r.kind == kind), None)

    def finish(self) -> None:
        """Find the theorem of each proof whose title names one, which may be stated later."""
        regions = self.document.regions
        named = {region.name: region for region in regions if region.kind == "theorem"}
        proofs = [region for region in regions if region.kind == "proof"]
        for proof in proofs:
            said = re.split(r"\b(?:using|via|from|by|under|given|assuming)\b", proof.title)[0]
            cited = [self.document.labels.get(label) for label in re.findall("⟪(.*?)⟫", said)]
            cited += [
                named.get(name) for name in re.findall(r"[A-Z][a-z]+ [A-Z\d](?:\.?\d)*", said)
            ]
            theorems = [each for each in cited if isinstance(each, Region)]
            theorems = [
                each.parent if each.kind == "item" and each.parent else each for each in theorems
            ]
            theorems = [each for each in theorems if each.kind == "theorem"]
            if theorems or None in cited[: said.count("⟪")]:
                proof.proves = theorems[0] if theorems else None
        for proof in proofs:  # a section that holds the proof is not the proof itself
            outer = proof.parent
            if outer and outer in self.sections and outer.proves is proof.proves:
                outer.kind, outer.proves, outer.name = "section", None, ""
