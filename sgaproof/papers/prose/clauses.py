"""What one sentence says, before it is known which symbols are new and what is in force."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from sgaproof.papers.document import Formula, Sentence
from sgaproof.papers.prose import quantifiers as qu
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.moods import Mood, Stretch
from sgaproof.papers.prose.wording import Line, has, pattern
from sgaproof.papers.statements import Phrase

REPORTING = r"(\w+ )?(assum|requir|show|prov|consider|stud|analy|propos|us|establish|obtain)\w+"
ASIDE = (
    r"\b(we assumed|warm-up|to the contrary|for (example|instance)|e\.g|examples?:|typically"
    r"|(as an?|for) illustration|to illustrate|(typical|standard|concrete|simple) (instance"
    r"|example)|usually|often|in practice|commonly|for (the|a) moment|special case|popular"
    r"|one (could|might)|would(?! like)|(is|are) (common|customary)( in [\w ]+)? to|(previous"
    r"|prior|earlier|existing|classical|other|most|many) (\w+ )?(works?"
    rf"|analys[ie]s|results?|papers?))\b|(\[cite\],?|\bthey|\bauthors) {REPORTING}"
)
PAPER, CHAPTER, SECTION, SUBSECTION = range(1, 5)
THIS = r"\b(this|the (present|current)|(rest|remainder) of the) "
# As in "in this section $c = 0$ and ...", with no verb.
HEADS = r"(section|chapter|paper|notes|throughout|now on|here on|follows|sequel),? (§,? (and )?)*$"
SEEKS = r"\b(?:seek|look for|find(?:ing)?) (?:(?:an?|the) (?:point|vector|solution) )?"
SOUGHT = rf"{SEEKS}(§),? (?:such that|satisfying|with|that satisfies|for which),?:? (§)"
REACHES = (
    (SUBSECTION, THIS + r"(subsection|slide)\b"),
    (SECTION, THIS + r"section\b"),
    (CHAPTER, THIS + r"(chapter|lecture|part)\b|\btoday\b"),
    (PAPER, r"\b(throughout|from now on|henceforth|hereafter|in what follows|in the sequel)\b"),
    (PAPER, r"\bin (all|everything) that follows\b|\bfrom here on\b|\beverywhere below\b"),
    (PAPER, r"\b(this|the|these) (whole |entire )?(paper|thesis|work|note|article)s?\b|\bstanding"),
)


@dataclass(eq=False)
class Clause:
    at: int
    says: list[Formula] | Phrase | None
    mood: Mood
    naming: bool = False
    cue: str = ""  # the word that set its mood
    subject: str = ""  # of a phrase, or of what could not be read
    ranges: list[qu.Quantifier] = field(default_factory=list)
    ranging: bool = False  # it is itself a part of a quantifier
    unsure: bool = False  # it may be only talk, as in "the rate for convex f is ..."

    @property
    def chain(self) -> list[Formula]:
        return self.says if isinstance(self.says, list) else []

    @property
    def keys(self) -> set[str]:
        if isinstance(self.says, Phrase):
            return sy.keys(*self.says.arguments)
        return sy.free(sy.latex_of(self.says)) if self.says else set()

    @property
    def asserts(self) -> bool:
        return bool(self.chain and self.chain[0].relation) and self.mood != "notion"


@dataclass(eq=False)
class Parse:
    sentence: Sentence
    line: Line
    moods: list[Stretch]
    clauses: list[Clause]
    ranges: list[qu.Quantifier]  # those that bind nothing in the sentence itself
    denied: list[tuple[str, str]]  # the name of a phrase, and its subject
    indices: set[str]
    quantified: list[tuple[int, int]] = field(default_factory=list)  # the spans of "for all ..."
    first: set[str] = field(default_factory=set)  # the symbols that no sentence before it has

    @cached_property
    def aside(self) -> int:
        """From where on it only speaks of an example, or of other people's work."""
        text = pattern(r"\([^()]*\)").sub(lambda words: " " * len(words[0]), self.line.text)
        found = pattern(ASIDE).search(text)
        if not found or has(r"\bwe (\w+ )?(assume|suppose|set|take|use)\b", text[found.end() :]):
            return len(text) + 1
        if has("§", text[: found.start()]) and has(r"^[^,⟦]+, (and )?let\b", text[found.end() :]):
            return len(text) + 1  # the example was only put in between
        reported = has(r"cite|they|authors|moment", found[0])
        return 0 if reported or not has("§|⟪", text[: found.start()]) else found.start()

    @cached_property
    def reach(self) -> int:
        """The level of the part that it says it is for; 0 if it does not say."""
        return next((level for level, words in REACHES if has(words, self.line.text)), 0)

    @cached_property
    def keys(self) -> set[str]:
        return sy.keys(*(side for c in self.line.chains for f in c for side in (f.left, f.right)))

    @cached_property
    def words(self) -> str:
        return self.line.spelled()
