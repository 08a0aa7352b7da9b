"""The paper as a tree of regions and parsed sentences, with what can be told of it in advance."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from sgaproof.papers.document import Document, Region, Sentence
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import CHAPTER, SECTION, SUBSECTION, Clause, Parse
from sgaproof.papers.prose.moods import HYPOTHETICAL, Mood
from sgaproof.papers.prose.parsing import parse
from sgaproof.papers.prose.phrases import NAMINGS
from sgaproof.papers.prose.quantifiers import Quantifier, unreadable
from sgaproof.papers.prose.references import References
from sgaproof.papers.prose.subjects import Topic
from sgaproof.papers.prose.wording import has
from sgaproof.papers.statements import Phrase

DIGRESSION = (
    r"^\W*(related|prior|previous|literature|(numerical )?experiment|numerical|simulation|conclu"
    r"|discussion|examples?\b|exercise|acknowledg|future|comparison|(our |main )?contribution)"
)
CHANGE = r"(project|clip|normali[sz]|truncat|restart|reset|rescal|round|averag|synchroni[sz])"
AMENDING = rf"(is|are) (then |periodically )?{CHANGE}\w*(ed|set)\b"
ORDERING = rf"^(?!output|return)(\w+ ){{0,2}}{CHANGE}(e|es|s)?\b(?! §\W*$)(?<!round)"
NEXT_PART = (
    r"(?<=\.) (?=\((?:[a-d]|i+)\) [A-Z⟦])|(?<=are i\.i\.d\.) (?=[A-Z])(?!Gauss|Bern|Radem|Norm)"
)
OF_THE_METHOD = r"^(this|it|the)( (method|scheme|algorithm))? (has|converges|achieves|attains)\b"
SETUP = (
    r"introduc|prelim|setting|set-?up|assumption|notation|problem|background|(system|^the"
    r"|^) ?model|definition|formulation|protocol|convention|basics|^the game|framework"
    r"|^(the )?(proposed )?(algorithm|method)s?$"
)


class Layout:
    def __init__(self, document: Document) -> None:
        self.references = References(document)
        self.topic = _topic(document)
        self.indices = self.topic.indices
        self.children: dict[Region | None, list[Region | Parse]] = defaultdict(list)
        self.parses: list[Parse] = []
        self.kinds: dict[Region, str] = {}  # what decides roles there; "text" is running text
        self.proofs: dict[Region | None, list[Region]] = defaultdict(list)
        self._seen: set[str] = set()
        self._own: Topic | None = None  # a theorem or a remark may be about another problem
        for sentence in document.sentences:
            self._place(sentence.region)
            for text in re.split(NEXT_PART, sentence.text):
                self._parse(replace(sentence, text=text))
        self.theorems = [region for region in self.kinds if region.kind == "theorem"]
        self.algorithms = [region for region in self.kinds if region.kind == "algorithm"]
        for theorem in self.theorems:
            _premises(list(self.within(theorem)))
        for algorithm in self.algorithms:
            self._hoist(algorithm)
            _blocks(list(self.within(algorithm)), self.indices - {self.topic.time})
            _amended(list(self.within(algorithm)))
        for parsed in (p for p in self.parses if self.kinds[p.sentence.region] == "text"):
            if has(rf"§.*\b(and|but|then)\b[^⟦]*(§ [^⟦]*)?\b{AMENDING}[^⟦]*$", parsed.line.text):
                _unreadable([c for c in parsed.clauses if _steps(c)], parsed)

    def _hoist(self, algorithm: Region) -> None:
        """The only method of a section is that of all its results, wherever its float stands."""
        siblings = self.children[algorithm.parent]
        regions = [child for child in siblings if isinstance(child, Region)]
        chains = (c for p in siblings if isinstance(p, Parse) for c in p.line.chains)
        alone = [r for r in regions if r.kind == "algorithm"] == [algorithm]
        first = next((r for r in regions if r.kind in ("theorem", "algorithm")), algorithm)
        if alone and first is not algorithm and not any(sy.is_recursion(c[0]) for c in chains):
            siblings.remove(algorithm)
            siblings.insert(siblings.index(first), algorithm)

    def _place(self, region: Region | None) -> None:
        if region and region not in self.kinds:
            self._place(region.parent)
            self.kinds[region] = self._kind(region)
            self.children[region.parent].append(region)
            self.proofs[region.proves].append(region)

    def _kind(self, region: Region) -> str:
        outer = self.kinds[region.parent] if region.parent else "text"
        if region.kind not in ("document", "section", "frame", "item"):
            return region.kind
        if outer == "text" and has(DIGRESSION, region.title):
            return "remark"
        if region.kind != "item":
            return "remark" if outer == "remark" else "text"
        lead = self._lead(region)
        if (
            lead
            and outer == "text"
            and has(r"\bexamples?:?$|for (example|instance)", lead.line.text)
        ):
            return "remark"
        announced = lead is not None and has("assum|conditions|hypothes", lead.line.text)
        tagged = has(r"^\(?[AH]\.?\d", region.name or region.title)
        return "assumption" if outer == "text" and (announced or tagged) else outer

    def _lead(self, region: Region) -> Parse | None:
        """The sentence that leads to a list, if the region is one of its items."""
        earlier = reversed(self.children[region.parent][-40:]) if region.kind == "item" else ()
        lead = next((c for c in earlier if isinstance(c, Parse) or c.kind != "item"), None)
        return lead if isinstance(lead, Parse) and has(r"[^.]$|following", lead.line.text) else None

    def _parse(self, sentence: Sentence) -> None:
        """An item goes on from the words before its list."""
        region, lead = sentence.region, self._lead(sentence.region)
        opening: Mood = lead.moods[-1].mood if lead and not self.children[region] else "plain"
        opening = "assume" if opening in HYPOTHETICAL else opening
        kind = self.kinds[region]
        if kind not in ("theorem", "remark"):
            self._own = None
        elif self._own is None or (region.kind == kind and not self.children[region]):
            self._own = replace(self.topic, functions=set(self.topic.functions))
        parsed = parse(sentence, kind, self._own or self.topic, opening)
        for clause in parsed.clauses:
            if lead and has(r"\b(one of|either)\b", lead.line.text):  # it is one of several cases
                clause.says = clause.chain or None
                clause.ranges.append(Quantifier((), (unreadable(lead.words, lead.line.place),)))
            clause.ranges += [q for q in (lead.ranges if lead else ()) if q.keys & clause.keys]
        parsed.first = parsed.keys - self._seen
        self._seen |= parsed.first
        self.children[region].append(parsed)
        self.parses.append(parsed)

    def within(self, region: Region) -> Iterator[Parse]:
        for child in self.children[region]:
            yield from [child] if isinstance(child, Parse) else self.within(child)

    def regions(self, region: Region) -> Iterator[Region]:
        yield region
        for child in self.children[region]:
            yield from self.regions(child) if isinstance(child, Region) else ()

    def level(self, section: Region) -> int:
        """As that of `Parse.reach`. A frame or a paragraph is below all."""
        outer = section.parent
        if not section.name or section.kind == "frame":
            inner = outer is not None and (outer.kind == "section" or section.kind == "frame")
            return SUBSECTION + (section.kind != "frame") if inner else SECTION
        if section.name.startswith("Chapter") or has("^lecture", section.title):
            return CHAPTER
        return self.level(outer) + 1 if outer and outer.kind == "section" else SECTION

    def is_setup(self, section: Region) -> bool:
        """Whether what it assumes is meant for the sections after it."""
        special = has(r"\bcase\b|convex|smooth", section.title)
        if has(SETUP, section.title) and not special:
            return True
        chains = (chain for parsed in self.within(section) for chain in parsed.line.chains)
        steps = sum(len(chain) - 1 for chain in chains if chain[0].displayed)
        if steps > 2 or any(r.kind in ("theorem", "proof") for r in self.regions(section)):
            return False
        if section.kind == "frame":
            return False
        return not has(r"\bcase\b", section.title)

    def restricted(self, region: Region) -> set[str]:
        """The symbols of which it assumes properties of its own."""
        found: set[str] = set()
        for parsed in self.within(region):
            kind = self.kinds[parsed.sentence.region]
            for clause in parsed.clauses if kind in ("text", "assumption", "theorem") else ():
                stock = isinstance(clause.says, Phrase) and clause.says.name not in NAMINGS
                if stock and clause.mood not in ("claim", "notion"):
                    found |= sy.keys(clause.subject)
                elif clause.chain and kind == "assumption":
                    symbols = sy.symbols(sy.latex_of(clause.chain))
                    found |= set() if any(s.indices for s in symbols) else {s.key for s in symbols}
        return found - self.indices


def _premises(parses: list[Parse]) -> None:
    """What a theorem says before "Then" is assumed, unless it claims something there."""
    is_method = bool(parses) and has(r"^§( and §)*\W*$", parses[0].line.text)
    is_method = is_method and any(map(_steps, parses[0].clauses))
    opening = rf"^then\b|{OF_THE_METHOD}" if is_method else r"^then\b"
    then = next((i for i, parsed in enumerate(parses) if has(opening, parsed.line.text)), 0)
    clauses = [clause for parsed in parses[:then] for clause in parsed.clauses]
    if all(clause.mood != "claim" for clause in clauses):
        for clause in clauses:
            clause.mood = "assume" if clause.mood == "plain" else clause.mood


def _blocks(parses: list[Parse], members: set[str]) -> None:
    """A line under "if" is no rule for every step. A loop over workers is a "for all"."""
    blocks: list[list[Quantifier]] = []
    for parsed in parses:
        text = parsed.line.text
        if has(r"^end\b", text):
            blocks = blocks[:-1]
        elif has(r"^for\b", text):
            blocks.append([q for q in parsed.ranges if q.keys <= members])
        elif has(r"^(if|while|until|else)\b", text):
            branch = Quantifier((), (unreadable(parsed.words, parsed.line.place),))
            blocks += [[branch]] if has("^if", text) else [[]] if has("^while", text) else []
            for clause in parsed.clauses:
                clause.mood = "notion"
        for clause in parsed.clauses:
            clause.ranges += [q for b in blocks for q in b if not q.names or q.keys & clause.keys]


def _amended(parses: list[Parse]) -> None:
    """A line in words, such as "project $x_{k+1}$ onto the ball", changes what was computed."""
    for index, parsed in enumerate(parses):
        if has(ORDERING, parsed.line.text) and not any(c.asserts for c in parsed.clauses):
            earlier = [c for before in parses[:index] for c in before.clauses if c.asserts]
            named = [c for c in earlier if (s := sy.named(c.chain[0])) and s.key in parsed.keys]
            _unreadable(named or [clause for clause in earlier if _steps(clause)], parsed)


def _steps(clause: Clause) -> bool:
    return clause.asserts and sy.is_recursion(clause.chain[0])


def _unreadable(clauses: list[Clause], cause: Parse) -> None:
    for clause in clauses:
        clause.ranges.append(Quantifier((), (unreadable(cause.words, cause.line.place),)))


def _t_is_a_step_size(document: Document) -> bool:
    sizes = (
        formula
        for s in document.sentences
        for said in re.finditer(r"step[- ]?(?:size|length) ⟦(\d+)⟧", s.text)
        for formula in s.math[int(said[1])]
    )
    return any(symbol.name == "t" for size in sizes for symbol in sy.bounded(size))


def _topic(document: Document) -> Topic:
    """With the letters that count steps or members, and the one that is the time."""
    steps: Counter[str] = Counter()
    summed: set[str] = set()
    for formula in (f for s in document.sentences for entry in s.math for f in entry):
        scripts = (index for symbol in sy.symbols(formula.left) for index in symbol.indices)
        steps.update(i[:-2] for i in scripts if re.fullmatch(r"([a-z]|\\tau|\\ell)[+-]1", i))
        summed.update(re.findall(r"\\sum\s*_\s*\{\s*([a-z])\s*=", formula.left + formula.right))
        if re.fullmatch("[a-z]", formula.left) and re.match(
            r"[01], ?([12], ?)*\\.?dots", formula.right
        ):
            summed.add(formula.left)
    letters = {*"ijkt", *steps, *summed} - ({"t"} if _t_is_a_step_size(document) else set())
    return Topic(letters, max(steps, key=steps.__getitem__, default="k"))
