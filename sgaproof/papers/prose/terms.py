"""A paper's own words: what "we call $Q$ a compressor if ..." makes them mean."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from sgaproof.papers.document import Formula
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import Clause, Parse
from sgaproof.papers.prose.moods import HYPOTHETICAL, mood_at
from sgaproof.papers.prose.wording import has, pattern
from sgaproof.papers.statements import Phrase, Statement

# Papers differ on these stock phrases, so a paper's own formula is taken in their place.
VARYING = {"PL", "cocoercive", "compressor", "contractive compressor", "contraction"}
VARYING |= {"weakly convex", "quasi strongly convex"}
EXPLAINED = (
    r"(?P<subject>§) (?:(?:is|are|satisf\w+|has|called|said|to|be|an?|the) )*(?:(?P<constant>§)-)?"
    r"(?P<term>[^\W\d][\w() -]{1,50}?)(?: (?:condition|property|inequality|operator|map))?"
    r"(?:,? (?:with|for) (?:\w+ )*(?P<later>§))?,? if\b"
)
KNOWN = 40  # the latest terms that are looked for

Said = list[tuple[Clause, Statement]]


class Term(NamedTuple):
    subject: str
    constant: str
    formulas: list[Statement]


class Terms:
    def __init__(self) -> None:
        self.terms: dict[str, Term] = {}

    def spell_out(self, parse: Parse, said: Said, kind: str) -> Said:
        """The statements of a sentence, with each such word replaced by its formulas."""
        self._learn(parse, said)
        said = [pair for pair in said if not _is_spelled(*pair, said)]
        for words, term in list(self.terms.items())[-KNOWN:]:
            for use in re.finditer(rf"(?:(⟦\d+⟧)-)?\b{re.escape(words)}", parse.line.text, re.I):
                _, mood, _, cue = mood_at(parse.moods, use.start())
                stands = mood in ("plain", "where") and (kind == "assumption" or parse.reach)
                near = [pair for pair in said if -40 < pair[0].at - use.start() < len(use[0])]
                stock = [s.says.name for _, s in near if isinstance(s.says, Phrase)]
                if kind != "proof" and (mood in HYPOTHETICAL or stands) and {*stock} <= VARYING:
                    clause = Clause(use.start(), None, mood, cue=cue)
                    found = [(clause, s) for s in _renamed(term, parse, use)]
                    vague = [(c, s) for c, s in near if found and not c.chain]
                    said = [pair for pair in said if pair not in vague] + found
        return sorted(said, key=lambda pair: pair[0].at)

    def _learn(self, parse: Parse, said: Said) -> None:
        found = pattern(EXPLAINED).search(parse.line.text) if " if" in parse.line.text else None
        formulas = [s for c, s in said if found and c.at > found.end() and _says_much(s, "notion")]
        if found and formulas and mood_at(parse.moods, found.start()).mood == "notion":
            marks = found["subject"], found["constant"] or found["later"]
            subject, constant = (_name(parse, mark) for mark in marks)
            self.terms[found["term"].split(" (")[0].lower()] = Term(subject, constant, formulas)


def assumed(statement: Statement, at: Statement | None = None) -> Statement:
    """A formula of the paper as an assumption. It is not one more step."""
    assert isinstance(statement.says, Formula)
    says, at = replace(statement.says, displayed=False, labels=[], previous=None), at or statement
    quantified = statement.for_all, statement.conditions
    return Statement(at.place, at.region, "assumption", says, at.words, *quantified)


def _name(parse: Parse, mark: str | None) -> str:
    return sy.split(parse.line.chain(mark)[0].left, (":", r"\colon"))[0] if mark else ""


def _says_much(statement: Statement, role: str) -> bool:
    says = statement.says
    return statement.role == role and isinstance(says, Formula) and not sy.is_bound([says])


def _is_spelled(clause: Clause, statement: Statement, said: Said) -> bool:
    """Whether it is a phrase that papers differ on, and its formula follows it."""
    if not isinstance(says := statement.says, Phrase) or says.name not in VARYING:
        return False
    later = (s for c, s in said if c.at > clause.at and _says_much(s, "assumption"))
    return any(sy.keys(*says.arguments[:2]) <= sy.keys(*sy.pieces(s)) for s in later)


def _renamed(term: Term, parse: Parse, use: re.Match[str]) -> list[Statement]:
    """The formulas of a term for the symbols at hand; none if those cannot be put in."""
    text = parse.line.text
    subject = pattern(r"(§) (?:(?:is|are|be|satisf\w+|has|also|an?|the) )+$").search(
        text, 0, use.start()
    )
    later = pattern(r"[\w ]{0,12}? with (?:\w+ )*(§)").match(text, use.end())
    constant = use[1] or (later[1] if later else None)
    names = {
        term.subject: _name(parse, subject and subject[1]),
        term.constant: _name(parse, constant),
    }
    names = {old: new for old, new in names.items() if old and new and old != new}
    used = sy.keys(*(piece for statement in term.formulas for piece in sy.pieces(statement)))
    if not all(
        not re.search("[_^]", old) and sy.lone(new) and not sy.keys(new) <= used
        for old, new in names.items()
    ):
        return []
    here = Statement(parse.line.place, parse.sentence.region, "assumption", None, parse.words)
    found = [assumed(statement, here) for statement in term.formulas]
    for says in (s.says for s in found if isinstance(s.says, Formula)):
        says.left, says.right = (_put(names, side) for side in (says.left, says.right))
    return [] if has(r"\b(not|non)\b", text[max(0, use.start() - 20) : use.start()]) else found


def _put(names: dict[str, str], latex: str) -> str:
    letter = r"\\(?:math[a-z]+|boldsymbol)\{[^{}]*\}|\\[a-zA-Z]+|[a-zA-Z]"
    return re.sub(letter, lambda old: f" {names[old[0]]} " if old[0] in names else old[0], latex)
