"""The sections, theorems and proofs that are open, and which theorem each proof is for."""

import re
from typing import NamedTuple

from sgaproof.errors import LimitError
from sgaproof.papers.document import Document, Kind, Place, Region
from sgaproof.papers.source.environments import THEOREMS, kind_of

DEEPEST = 255  # as in TeX
LEVELS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
_PROOF = re.compile(
    r"\W*((sketch|end|rest|completion) of (the )?|the )?proof\b(?! (tech|overv|outl|strat))", re.I
)
_PROOF_OF = re.compile(r"\bproof of (?!section|appendix)(\w+\.? )?(⟪|[A-Z]?\.?\d)", re.I)
_HEADING = re.compile(
    r"((?:Theorem|Lemma|Proposition|Corollary|Claim|Assumption|Definition)"
    r"(?: [A-Z]?[\d.]*\d| ⟪.*?⟫)?)"
    r"\.? ?(?:\((.*)\))?[.:]?"
)
_NUMBERED = re.compile(r"(?:Theorem|Lemma|Proposition|Corollary|Claim) [A-Z\d](?:\.?\d)*\b")
_UNNAMED = re.compile(r"of the (first|second|third|former) (theorem|lemma|proposition)", re.I)
_MEANS = re.compile(r"\b(?:using|via|from|by|under|given|assuming|similar|as in|like)\b", re.I)
_AGAIN = re.compile(r"cont(inued|'d|d|\.)|alternative|another|second", re.I)


class Open(NamedTuple):
    """It was opened by an environment, a level of section, an "item" or a run-in "heading"."""

    by: str
    region: Region | None


class Regions:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.current = Region("document", Place(document.main.name, 1))
        document.regions.append(self.current)
        self.open = [Open("document", self.current)]
        self.stated: Region | None = None  # the theorem that was last stated or proved
        self.stated_in: Region | None = None  # where it was stated, or recalled
        self.waiting: list[Region] = []  # the theorems of this section that have no proof yet
        self.proved: set[Region | None] = set()
        self.sections: set[Region] = set()  # those that are titled as proofs
        self.homes: dict[str, Region] = {}  # where each labelled formula stands
        self.frames = 0
        self.slide_proof: tuple[Region, int] | None = None  # with the last frame that it is on

    def enter(self, by: str, kind: Kind, place: Place, name: str = "", title: str = "") -> Region:
        region = Region(kind, place, self.current, name, title)
        self.document.regions.append(region)
        self.push(by, region)
        self.frames += kind == "frame"
        return region

    def push(self, by: str, region: Region | None = None) -> None:
        self.open.append(Open(by, region))
        if len(self.open) > DEEPEST:
            raise LimitError(f"{self.current.place}: more than {DEEPEST} environments are open")
        self.current = region or self.current

    def leave(self, by: str, across: tuple[str, ...] | None = None) -> None:
        """Close the innermost that `by` opened, with all inside it, if that is only of `across`."""
        for index in range(len(self.open) - 1, 0, -1):
            if self.open[index].by == by:
                for _, region in reversed(self.open[index:]):
                    if region and region.kind == "theorem":
                        self.state(region, region.parent)
                    elif region and region.kind == "proof":
                        self.stated = region.proves
                del self.open[index:]
                self.current = next(each.region for each in reversed(self.open) if each.region)
                return
            if across is not None and self.open[index].by not in across:
                return

    def state(self, theorem: Region, where: Region | None) -> None:
        self.stated = theorem
        self.stated_in = where
        self.proved.discard(theorem)
        self.waiting.append(theorem)

    def enclosing(self, kind: Kind) -> Region | None:
        return next((each for _, each in reversed(self.open) if each and each.kind == kind), None)

    def end_heading(self) -> None:
        self.leave("heading", across=("item",))

    def is_subheading(self, level: str, title: str) -> bool:
        """Whether a section only heads a part of a proof, or of some other environment."""
        loose = (*LEVELS, "document", "heading", "item", "appendix", "appendices")
        inside = [region for by, region in self.open if by not in loose]
        if level in LEVELS[-2:]:
            is_statement = _HEADING.fullmatch(title) or _PROOF.match(title)
            return any(inside) or (self.current.kind == "proof" and not is_statement)
        return level in LEVELS[3:] and any(each and each.kind == "proof" for each in inside)

    def section(self, level: str, name: str, title: str, place: Place) -> None:
        is_run_in = level in LEVELS[-2:]
        self.end_heading()
        for lower in reversed(LEVELS[LEVELS.index(level) :]):
            self.leave(lower)
        if is_run_in and self.heading(title, place):
            return
        is_proof = _PROOF.match(title) and (not name or re.search("heorem|emma", title))
        if is_proof or _PROOF_OF.search(title):
            self.stated = self.stated if self.stated in self.waiting else None
            self.sections.add(self.proof(level, title, place))
        else:
            self.waiting = self.waiting if is_run_in else []
            self.enter(level, "section", place, name, title)

    def theorem(self, by: str, name: str, title: str, place: Place) -> Region:
        kind = kind_of(re.sub(r" [A-Z]?[\d.]+$", "", name))
        if kind == "remark" and not name.startswith(("Remark", "Example", "Exercise")):
            kind = kind_of(THEOREMS.get(by, by))  # it may be headed in another language
        if kind == "proof":
            return self.proof(by, title, place)
        if kind == "theorem" and not name.startswith("Claim"):
            self.end_heading()
        return self.enter(by, kind, place, name, title)

    def proof(self, by: str, title: str, place: Place) -> Region:
        if self.current.kind != "proof" or self.stated in self.proved:
            self.end_heading()
        again, on_slide = _AGAIN.search(title), self.enclosing("frame")
        if on_slide and self.slide_proof:
            earlier, frame = self.slide_proof
            same = _subject(title) in ("", _subject(earlier.title))
            if same and earlier.proves is self.stated and (again or self.frames - frame <= 1):
                self.slide_proof = earlier, self.frames
                self.push(by, earlier)
                return earlier
        outer, theorem = self.enclosing("proof"), self.stated
        is_due = theorem not in self.proved or again
        if outer and not (is_due and self.stated_in is self.current):
            theorem, title = outer.proves, title if _subject(title) else outer.title or title
        elif not is_due:  # as after a theorem, a lemma for it, and the lemma's proof
            waiting = [each for each in self.waiting if each not in self.proved]
            theorem = waiting[-1] if waiting and not on_slide else None
        region = self.enter(by, "proof", place, "Proof", title)
        region.proves = theorem
        self.proved.add(theorem)
        self.slide_proof = (region, self.frames) if on_slide else None
        return region

    def frame_title(self, title: str, place: Place) -> None:
        if self.current.kind == "frame":
            self.current.title = title
            if re.search(r"\bproof\b", title, re.I):
                self.proof("frame title", title, place)

    def heading(self, said: str, place: Place) -> bool:
        """Start the region of a run-in heading such as "Proof." or "Lemma 2.", if this is one."""
        if found := _HEADING.fullmatch(said):
            if self.current.kind not in ("theorem", "assumption", "definition"):
                self.theorem("heading", found[1], found[2] or "", place)
                return True
        elif _PROOF.match(said) and len(said) < 80:
            if self.current.kind != "proof" or self.stated not in self.proved or _subject(said):
                self.proof("heading", said.strip(".: "), place)
            return True
        return False

    def finish(self) -> None:
        """Find the theorem of each proof whose title names one, which may be stated later."""
        regions = self.document.regions
        theorems = [region for region in regions if region.kind == "theorem"]
        named = {theorem.title.lower(): theorem for theorem in theorems if theorem.title}
        named |= {theorem.name: theorem for theorem in reversed(theorems)}
        proofs = [region for region in regions if region.kind == "proof"]
        for proof in proofs:
            said = _MEANS.split(proof.title)[0]
            cited = [self.theorem_of(label) for label in re.findall("⟪(.*?)⟫", said)]
            cited += [named.get(name) for name in _NUMBERED.findall(said)]
            if cited or _UNNAMED.search(said):
                proof.proves = next(filter(None, cited), None)
            else:
                proof.proves = named.get(_subject(said).lower(), proof.proves)
        for proof in proofs:  # a section that holds the proof is not the proof itself
            outer = proof.parent
            if outer and outer in self.sections and outer.proves in (proof.proves, None):
                outer.kind, outer.proves, outer.name = "section", None, ""

    def theorem_of(self, label: str) -> Region | None:
        """The theorem that has this label, or whose item or formula has it."""
        found = self.document.labels.get(label)
        region = found if isinstance(found, Region) else self.homes.get(label)
        while region and region.kind == "item":
            region = region.parent
        return region if region and region.kind == "theorem" else None


def _subject(title: str) -> str:
    """What a title says is proved: "the lemma" in "Proof of the lemma, II"."""
    subject = title.partition(" of ")[2].removeprefix("the ")
    return re.sub(r"[\s,:.]*(\(.*\)|\b[IV]+|cont\S*)?[\s.:]*$", "", subject)
