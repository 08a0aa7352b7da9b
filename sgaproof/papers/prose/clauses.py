"""What one sentence says, before it is known which symbols are new and what is in force."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from sgaproof.papers.document import Formula, Sentence
from sgaproof.papers.prose import quantifiers as qu
from sgaproof.papers.prose import stock
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.moods import HYPOTHETICAL, Mood, Stretch, mood_at, stretches
from sgaproof.papers.prose.phrases import phrase
from sgaproof.papers.prose.wording import Line, has, line_of, pattern
from sgaproof.papers.statements import Phrase

ASIDE = (
    r"\b(for (example|instance)|e\.g|examples?:|typically|usually|often|in practice|commonly|such as"
    r"|for the moment|for a moment|special case|popular|one (could|might)|would|they|their analysis"
    r"|(previous|prior|earlier|existing|classical|other) (works?|analys[ie]s|results?|papers?))\b"
    r"|\[cite\],? (\w+ )?(assum|requir|show|prov|consider|stud|analy|propos|us|establish|obtain)\w+"
)
SECTION = (
    r"\b(this|the (present|current)|(rest|remainder) of the) (sub)?(section|chapter|lecture|part)\b"
)
PAPER = r"\b(throughout|from now on|henceforth|hereafter|in what follows|in the sequel|(this|the) (paper|thesis|work|note|article)s?|always|standing)\b"
EXISTS = r"\bthere (exists?\b|(is|are) (an?|some|constants|§ (such|with|so|and))\b)|\bfor some\b"
IN_WORDS = (
    r"\b((is|are) (at most|at least|bounded|no \w+ than|less than|equal to|of (the )?order)"
    r"|converges?|complexity|suffices?|terminates?|(requires?|needs?|after|within) (at most )?§ \w+)\b"
)
PROBLEM = r"\s*\\(?:min|inf|operatorname\*?\{min\w*\})(?:\\limits)?\s*_"


@dataclass(eq=False)
class Clause:
    at: int
    says: list[Formula] | Phrase | None
    mood: Mood
    naming: bool = False
    subject: str = ""  # of a phrase, or of what could not be read
    ranges: list[qu.Quantifier] = field(default_factory=list)
    hedges: tuple[Formula, ...] = ()
    ranging: bool = False  # it is itself a part of a quantifier


@dataclass(eq=False)
class Parse:
    sentence: Sentence
    line: Line
    moods: list[Stretch]
    clauses: list[Clause]
    ranges: list[qu.Quantifier]  # those that bind nothing in the sentence itself
    denied: list[tuple[str, str]]  # the name of a phrase, and its subject

    @property
    def aside(self) -> bool:
        """Whether it only speaks of an example, or of other people's work."""
        return has(ASIDE, self.line.text) and not has(
            rf"{SECTION}|\bwe (assume|suppose)", self.line.text
        )

    @property
    def reach(self) -> str:
        text = self.line.text
        return "section" if has(SECTION, text) else "paper" if has(PAPER, text) else ""

    @property
    def keys(self) -> set[str]:
        return sy.keys(*(side for c in self.line.chains for f in c for side in (f.left, f.right)))


def parse(sentence: Sentence, kind: str, topic: stock.Topic, indices: Collection[str],
          opening: Mood = "plain") -> Parse:  # fmt: skip
    line = line_of(sentence)
    ranges = qu.in_words(line, indices, parameters=kind in ("assumption", "definition"))
    ranges += _counters(line, ranges, indices, kind)
    text = line.text
    for quantifier in ranges:
        start, end = quantifier.start, quantifier.end
        text = text[:start] + "#" * (end - start) + text[end:]
    moods = stretches(text, kind, opening)
    clauses = [Clause(at, chain, *mood_at(moods, at)[1:]) for at, chain in line.marks()
               if chain[0].relation or chain[0].displayed or sy.is_type(chain[0])]  # fmt: skip
    for clause in clauses:
        if text[clause.at] == "#":
            clause.mood, clause.ranging = "notion", True
    clauses += _problem(line, clauses, topic, kind)
    denied = []
    for found in stock.find(line, topic) if "⟦" in line.text or kind != "proof" else ():
        _, mood, naming = mood_at(moods, found.at)
        if found.denied and isinstance(found.says, Phrase):
            denied.append((found.says.name, found.subject))
        elif not found.denied and text[found.at] != "#":
            says = [found.says] if isinstance(found.says, Formula) else found.says
            clauses.append(Clause(found.at, says, mood, naming, found.subject))
    clauses.sort(key=lambda clause: clause.at)
    if kind == "theorem":
        _conclude(line, text, moods, clauses)
    else:
        _main_clause(text, clauses)
    unbound = _bind(line, clauses, [q for q in ranges if q.names], indices, kind)
    if kind != "proof" and has(r"\b(numbered|indexed|counted)\b", text):
        clauses += _numbering(line, clauses)
    return Parse(sentence, line, moods, clauses, unbound, denied)


def _counters(
    line: Line, found: list[qu.Quantifier], indices: Collection[str], kind: str
) -> list[qu.Quantifier]:
    r"""Ranges of an index that come with no "for", as in "let $k \ge 1$" and "$i = 1, \dots, n$"."""
    more = []
    for at, chain in line.marks():
        quantifier = qu.ranging(chain, indices) if chain[0].relation else None
        if (
            not quantifier
            or not set(quantifier.names) <= set(indices)
            or any(q.start <= at < q.end for q in found)
        ):
            continue
        before = line.text[max(0, at - 80) : at]
        counts = chain[0].relation == "=" and bool(sy.DOTS.search(chain[0].right))
        bounds = chain[0].relation in sy.ORDERS and (kind != "proof" or has(r"\blet $", before))
        member = (
            chain[0].relation == r"\in"
            and has(r"(⟧,|\(|\blet) ?$", before)
            and not has("random|uniform", line.text)
        )
        if has(qu.SUMMING, before):
            quantifier = qu.Quantifier(())
        elif (
            not (counts or bounds or member)
            or has("numbered|indexed", before)
            or chain[0].displayed
            and len(sy.latex_of(chain)) > 40
        ):
            continue
        more.append(replace(quantifier, start=at, end=line.text.index("⟧", at) + 1))
    return more


def _numbering(line: Line, clauses: list[Clause]) -> list[Clause]:
    found = []
    for clause in clauses:
        first = clause.says[0] if isinstance(clause.says, list) else None
        if first and first.relation == "=" and sy.DOTS.search(first.right):
            clause.mood = "notion"
            says = phrase("index", first.left, sy.listed(first.right)[0])
            found.append(Clause(clause.at, says, "assume"))
    return found


def _problem(line: Line, clauses: list[Clause], topic: stock.Topic, kind: str) -> list[Clause]:
    r"""Notes the objective and its set. `\min_x f(x) := ...` defines `f`."""
    if kind in ("proof", "theorem", "remark"):
        return []
    if posed := pattern(
        r"\bminimi[sz](?:e|ing|ation of) [^.;]*?(§)(?:[^.;⟦]*? over [^.;⟦]*(§))?"
    ).search(line.text):
        f, over = (line.chain(mark)[0] if mark else None for mark in posed.groups())
        if f and (name := stock.names_in([f], topic)) and sy.lone(name[0]):
            within = over and (over.right if over.relation == r"\in" else over.left)
            topic.objective, topic.over = (
                name[0],
                within if within and "mathbb" not in within else "",
            )
    found = []
    for at, chain in line.marks():
        posed = re.match(
            PROBLEM + r"(\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\\?\w+)\s*(.*)",
            chain[0].left,
            re.S,
        )
        if not posed or chain[0].relation not in ("", "=", ":=") or re.search(r"\\le|<", posed[1]):
            continue
        inner = re.sub(r"^(\\\{|\[|\{)(.*)(\\\}|\]|\})$", r"\2", posed[2].strip())
        links = (
            [replace(chain[0], left=inner)]
            if chain[0].relation
            else sy.relations(inner, chain[0].place)
        )
        over = sy.relations(posed[1][1:-1], line.place)[0]
        if (
            not has("problem|solv|minimi|consider|optimi|interested|stud|goal", line.text)
            and chain[0].relation == "="
        ):
            continue
        topic.over = over.right if over.relation == r"\in" and not sy.is_type(over) else ""
        topic.objective = re.sub(r"\([^()]*\)", "", links[0].left).strip()
        for clause in clauses:
            if clause.says is chain:
                clause.mood = "notion"
        if links[0].relation and sy.lone(links[0].left):
            own = replace(links[0], displayed=False, labels=list(chain[0].labels))
            found.append(Clause(at, [own], "where", True))
            if len(chain) > 1 and chain[1].relation in ("=", ":="):
                found.append(
                    Clause(at, [replace(chain[1], displayed=False, previous=None)], "assume")
                )
    return found


def _related(clause: Clause) -> bool:
    return (
        isinstance(clause.says, list) and bool(clause.says[0].relation) and clause.mood != "notion"
    )


def _main_clause(text: str, clauses: list[Clause]) -> None:
    """In "If A, B" no word says where the claim starts."""
    related = [c for c in clauses if _related(c)]
    if any(c.mood == "claim" for c in related):
        return
    for clause in related:
        assert isinstance(clause.says, list)
        before = text[: clause.at]
        listing = has(r"^§,? (and|or)\b", text[clause.at :]) and not clause.says[0].displayed
        opened = (
            clause.mood in ("if", "choose")
            or has(r"^(\w+ing|given)\b", text)
            and clause.mood == "assume"
        )
        if (
            opened
            and has(r"(§|⟫|\w)(,( #+,?)?| #+,?|:) $", before)
            and not listing
            and not has(r"\bthen\b", text[clause.at :])
        ):
            simple = clause is not related[-1] and not clause.says[0].displayed
            if (
                not simple
                and not sy.is_recursion(clause.says[0])
                and not has(r"\b(that|defin\w+|set|let)\W*#*\W*$", before)
            ):
                for later in related[related.index(clause) :]:
                    later.mood = (
                        "where" if has(r"\b(where|with)\b", text[clause.at : later.at]) else "claim"
                    )
                return


def _conclude(line: Line, text: str, moods: list[Stretch], clauses: list[Clause]) -> None:
    """A conclusion in words is a claim that cannot be read, unless a formula spells it out."""
    _main_clause(text, clauses)
    for said in pattern(IN_WORDS).finditer(text):
        spelled = any(
            c.at >= said.start()
            and c.mood in ("claim", "plain")
            and (_related(c) or isinstance(c.says, Phrase))
            for c in clauses
        )
        if not spelled and mood_at(moods, said.start()).mood not in ("assume", "where", "provided"):
            clauses.append(Clause(said.start(), None, "claim"))


def _bind(line: Line, clauses: list[Clause], ranges: list[qu.Quantifier], indices: Collection[str],
          kind: str) -> list[qu.Quantifier]:  # fmt: skip
    """Gives each clause its quantifiers, and returns those that are left over."""
    spoken = [c for c in clauses if not any(q.start <= c.at < q.end for q in ranges)]
    sides = {
        c: [q for f in c.says for q in qu.beside(f, indices)]
        for c in spoken
        if isinstance(c.says, list)
    }
    used: list[qu.Quantifier] = []
    for clause in spoken:
        says = clause.says
        latex = [sy.latex_of(says)] if isinstance(says, list) else says.arguments if says else []
        keys = sy.keys(*latex)
        leading = bool(ranges) and not any(
            _related(c) and c.at < min(q.start for q in ranges) and c.mood == clause.mood
            for c in spoken
        )
        # What stands beside the last row of a display is meant for the rows above too.
        shared = [
            q
            for c, found in sides.items()
            if c.at > clause.at
            and not has(r"\w", line.text[clause.at : c.at].replace("and", "").translate(DIGITS))
            for q in found
        ]
        own = sides.get(clause, [])
        fitting = [q for q in ranges if clause.mood in HYPOTHETICAL or q.start < clause.at or True]
        others = qu.binding(clause.at, keys, [*fitting, *shared], leading)
        clause.ranges = own + [q for q in others if not any(q.keys & mine.keys for mine in own)]
        used += others
        if isinstance(says, Phrase) and (
            member := sy.keys(says.arguments[0]) & {"i", "j", "m"} & set(indices)
        ):
            clause.ranges += [
                qu.Quantifier((i,)) for i in member if not any(i in q.names for q in clause.ranges)
            ]
        if isinstance(says, list) and not sy.is_type(says[0]):
            clause.hedges = _hedges(line, clause, spoken, kind)
    return [q for q in ranges if not any(q is u for u in used)]


DIGITS = str.maketrans("", "", "0123456789")


def _hedges(line: Line, clause: Clause, clauses: list[Clause], kind: str) -> tuple[Formula, ...]:
    assert isinstance(clause.says, list)
    found = pattern(qu.HEDGE).search(line.text)
    if (
        found
        and not clause.says[0].displayed
        and clause.mood != "claim"
        and not sy.named(clause.says[0])
    ):
        found = None
    if found and has("large|small", found[0]) and clause.mood != "claim":
        found = None
    if not found and clause.mood in ("claim", "plain", "where") and kind in ("theorem", "proof"):
        found = pattern(
            EXISTS + (r"|if and only if|\biff\b|are equivalent" if kind == "theorem" else "")
        ).search(line.text)
    either = pattern(r"⟧,? or ⟦").search(line.text, max(0, clause.at - 8), clause.at + 14)
    found = found or either
    return (qu.unreadable(found[0].strip("⟦⟧, "), line.place),) if found else ()
