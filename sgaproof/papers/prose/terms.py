"""A paper's own words: what "we call $Q$ a compressor if ..." makes them mean."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from sgaproof.papers.document import Formula
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import Clause, Parse
from sgaproof.papers.prose.moduli import SIDES, factor, scaled
from sgaproof.papers.prose.moods import HYPOTHETICAL, mood_at
from sgaproof.papers.prose.wording import has, pattern
from sgaproof.papers.statements import Phrase, Statement

# Papers differ on these stock phrases, so a paper's own formula is taken in their place.
VARYING = {"PL", "cocoercive", "compressor", "contractive compressor", "contraction"}
VARYING |= {"weakly convex", "quasi strongly convex"}
EXPLAINED = (
    r"(?:(?P<subject>§)|an? function) (?:(?:is|are|satisf\w+|has|called|said|to|be|an?"
    r"|the) )*(?:(?P<constant>§)-)?(?P<term>[^\W\d][\w() -]{1,50}?)(?: (?:condition|property"
    r"|inequality|operator|map))?(?:, or [\w ]+)?(?:,? (?:with|for) (?:\w+ )*(?P<later>§))?,? if\b"
)
ALIAS = (
    r"\b(?:class|family|set) of (?:all )?such\b[^.;]*? (?:by|is|as) (?P<class>§)"
    r"|\bwrite (?P<short>§) (?:to (?:say|mean|indicate)|if|when|in this case)"
)
MEMBERSHIP = r"\bwe (?:say|write) (?:that )?(§),? if\b"
SUBJECT = r"(§) (?:(?:is|are|be|satisf\w+|has|also|an?|the) )+$"
# As in "strongly convex if f - mu/4 |.|^2 is convex", with the denominator.
SHIFT = (
    r"strongly convex.* if .*- ?(?:\\[td]?frac\{?\\?[a-z]+\}? ?\{?(\d)\}?"
    r"|\(?\\?[a-z]+(?:/(\d))?\)?)"
    r" ?(?:\\\||\\lVert)[^$]*\$ is convex"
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
        self.classes: dict[str, Term] = {}  # the same by a symbol, as in "C in B(alpha)"
        self.descent: Term | None = None  # if that inequality alone is what "smooth" means
        self.unsure: set[Statement] = set()  # the phrases that then may say too much
        self.factors: dict[str, Fraction] = {}  # of the modulus of each stock phrase

    def spell_out(self, parse: Parse, said: Said, kind: str) -> Said:
        """The statements of a sentence, with each such word replaced by its formulas."""
        self._learn(parse, said)
        said = self._one_sided(parse, said)
        self._rescale(parse, said, kind)
        if alias := pattern(ALIAS).search(parse.line.text):
            written = parse.line.chain(alias["class"] or alias["short"])[0]
            last = [*self.terms.values()][-1:] * (kind != "assumption") or [Term("", "", [])]
            self.classes[written.right or written.left] = last[0]
        if member := pattern(MEMBERSHIP).search(parse.line.text):
            written = parse.line.chain(member[1])[0]
            formulas = [s for c, s in said if c.at > member.end() and _says_much(s, "notion")]
            if written.relation == r"\in" and formulas:
                self.classes[written.right] = Term(written.left, "", formulas)
        said = [
            part for pair in said if not _is_spelled(*pair, said) for part in self._member(*pair)
        ]
        for words, term in list(self.terms.items())[-KNOWN:]:
            for use in re.finditer(rf"(?:(⟦\d+⟧)-)?\b{re.escape(words)}", parse.line.text, re.I):
                _, mood, _, cue = mood_at(parse.moods, use.start())
                told = (
                    kind == "assumption"
                    or parse.reach
                    or has(SUBJECT, parse.line.text[: use.start()])
                )
                stands = mood in ("plain", "where") and told
                if kind == "theorem":
                    stands = mood == "plain" and all(s.role != "claim" for c, s in said if c.chain)
                near = [pair for pair in said if -40 < pair[0].at - use.start() < len(use[0])]
                near = [(c, s) for c, s in near if not s.says or c.at > use.start() - 9]
                stock = [s.says.name for _, s in near if isinstance(s.says, Phrase)]
                if kind != "proof" and (mood in HYPOTHETICAL or stands) and {*stock} <= VARYING:
                    clause = Clause(use.start(), None, mood, cue=cue)
                    found = [(clause, s) for s in _renamed(term, parse, use)]
                    vague = [(c, s) for c, s in near if found and not c.chain]
                    said = [pair for pair in said if pair not in vague] + found
        return sorted(said, key=lambda pair: pair[0].at)

    def _one_sided(self, parse: Parse, said: Said) -> Said:
        """Smoothness that the paper defines by the descent inequality gives only that."""
        notions = [s for _, s in said if _says_much(s, "notion")]
        for says, named, formula, _ in spellings(parse, said, r"\b(if|when\w*|provided)\b"):
            f, constant = says.arguments[:2]
            if says.name == "smooth" and named.role == "notion" and notions == [formula]:
                is_descent = sy.pieces(formula)[0].replace(" ", "").startswith(f"{f}(")
                anywhere = replace(formula, conditions=()) if says.arguments[2] else formula
                self.descent = Term(f, constant, [anywhere]) if is_descent else None
        found: Said = []
        for clause, each in said if self.descent else ():
            phrase = each.says if isinstance(each.says, Phrase) else None
            if self.descent and phrase and (phrase.name, each.role) == ("smooth", "assumption"):
                self.unsure.add(each)
                f, constant, over = phrase.arguments
                names = {self.descent.subject: f, self.descent.constant: constant}
                fits = all(map(sy.lone, names.values())) and not over
                for copy in _copies(self.descent, names, each) if fits else ():
                    copy.for_all += each.for_all
                    copy.conditions += each.conditions
                    found.append((clause, copy))
        return said + found

    def _rescale(self, parse: Parse, said: Said, kind: str) -> None:
        """A stock phrase has the modulus that the paper's own definition gives it."""
        defines = kind == "definition" or has(r"\b(say|said|call|called)\b", parse.line.text)
        found = spellings(parse, said, r"\b(if|when\w*|provided)\b") if defines else ()
        for says, _, formula, times in reversed([*found]):
            if formula.role == "notion":
                self.factors[says.name] = times
        if defines and (shift := pattern(SHIFT).search(parse.words)):
            self.factors["strongly convex"] = Fraction(2, int(shift[1] or shift[2] or 1) or 2)
        for _, each in said:
            if isinstance(each.says, Phrase) and self.factors.get(each.says.name, 1) != 1:
                each.says = scaled(each.says, self.factors[each.says.name])

    def spans(self, parse: Parse) -> list[tuple[int, int]]:
        uses = (re.finditer(re.escape(w), parse.line.text, re.I) for w in [*self.terms][-KNOWN:])
        return [use.span() for found in uses for use in found]

    def _member(self, clause: Clause, statement: Statement) -> Said:
        says = statement.says
        if not isinstance(says, Formula) or says.displayed or statement.role != "assumption":
            return [(clause, statement)]
        if (term := self.classes.get(says.right)) is None:
            return [(clause, statement)]
        names = {term.subject: says.left} if sy.lone(says.left) else {}
        return [(clause, said) for said in _copies(term, names, statement)]

    def _learn(self, parse: Parse, said: Said) -> None:
        found = pattern(EXPLAINED).search(parse.line.text) if " if" in parse.line.text else None
        formulas = [s for c, s in said if found and c.at > found.end() and _says_much(s, "notion")]
        if found and formulas and mood_at(parse.moods, found.start()).mood == "notion":
            marks = found["subject"], found["constant"] or found["later"]
            subject, constant = (_name(parse, mark) for mark in marks)
            at = found.start("constant" if found["constant"] else "later")
            formulas += [
                s for c, s in said if c.at == at and isinstance(s.says, Formula)
            ]  # its range
            self.terms[found["term"].split(" (")[0].lower()] = Term(subject, constant, formulas)


def spellings(
    parse: Parse, said: Said, words: str
) -> Iterator[tuple[Phrase, Statement, Statement, Fraction]]:
    """Each phrase with a modulus, a formula for it after such words, and that formula's factor."""
    for (first, named), (second, formula) in combinations(said, 2):
        says, spelled = named.says, formula.says
        if isinstance(says, Phrase) and says.name in SIDES and isinstance(spelled, Formula):
            same = sy.keys(*says.arguments[:2]) <= sy.keys(*sy.pieces(formula))
            if same and has(words, parse.line.text[first.at : second.at]):
                yield says, named, formula, factor(says, spelled)


def assumed(statement: Statement, at: Statement | None = None) -> Statement:
    """A formula of the paper as an assumption. It is not one more step."""
    assert isinstance(statement.says, Formula)
    says, at = replace(statement.says, displayed=False, labels=[], previous=None), at or statement
    quantified = statement.for_all, statement.conditions
    return Statement(at.place, at.region, "assumption", says, at.words, *quantified)


def _name(parse: Parse, mark: str | None) -> str:
    if not mark:
        return ""
    first = parse.line.chain(mark)[0]
    side = first.left if sy.symbols(first.left) or not first.right else first.right  # as in 0 < c
    return sy.split(side, (":", r"\colon"))[0]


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
    subject = pattern(SUBJECT).search(text, 0, use.start()) or pattern(r"s? (§)").match(
        text, use.end()
    )
    later = pattern(r"[\w ]{0,12}? with (?:\w+ )*(§)").match(text, use.end())
    constant = use[1] or (later[1] if later else None)
    names = {term.subject: _name(parse, subject[1] if subject else None)}
    names[term.constant] = _name(parse, constant)
    names = {old: new for old, new in names.items() if old and new and old != new}
    used = sy.keys(*(piece for statement in term.formulas for piece in sy.pieces(statement)))
    fits = all(sy.lone(new) and not sy.keys(new) <= used for new in names.values())
    if (
        not fits
        or has("[_^]", "".join(names))
        or has(r"\b(not|non)\b.{0,16}$", text[: use.start()])
    ):
        return []
    here = Statement(parse.line.place, parse.sentence.region, "assumption", None, parse.words)
    return _copies(term, names, here)


def _copies(term: Term, names: dict[str, str], at: Statement) -> list[Statement]:
    found = [assumed(statement, at) for statement in term.formulas]
    for says in (s.says for s in found if isinstance(s.says, Formula)):
        says.left, says.right = (_put(names, side) for side in (says.left, says.right))
    return found


def _put(names: dict[str, str], latex: str) -> str:
    letter = r"\\(?:math[a-z]+|boldsymbol)\{[^{}]*\}|\\[a-zA-Z]+|[a-zA-Z]"
    return re.sub(letter, lambda old: f" {names[old[0]]} " if old[0] in names else old[0], latex)
