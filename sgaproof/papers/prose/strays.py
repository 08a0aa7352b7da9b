"""The safety net: what a paper says outside its theorems never vanishes, whatever role it got.

If it could be a given on a result's symbols, and nothing in force overrides it, it is doubtful.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sgaproof.papers.document import Formula, Region
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import PAPER, Clause, Parse
from sgaproof.papers.prose.declarations import MINIMUM
from sgaproof.papers.prose.moods import DISOWNED, NOTION
from sgaproof.papers.prose.scope import SOLUTIONS, STRONGER, Given, Scope
from sgaproof.papers.prose.wording import has
from sgaproof.papers.statements import Phrase, Statement

LATEST = 24  # of the statements on one symbol, those that are looked at
POINT = re.compile(r"(\\\w+ )?([u-z]|\\theta)'?$")  # a letter that stands for any point
NO_VALUE = r"(?<![a-z])(O|Omega|Theta)\}?\s*\(|\\lim|\\infty\s*$|\\cdot\s*[\])|\\]|\\[lc]?dots"
VAGUE = ("", r"\approx", r"\ll", r"\gg", r"\simeq", r"\propto", r"\lesssim", r"\to", r"\ne")
ARGUED = (
    r"⟪|^(by|since|because|using)\b|\brecall.* § is (firmly )?non-?expansive"
    r"|\b(smoothness|convexity|monotonicity)( of §)? (implies|gives|yields)\b"
)
ONE_KIND = r"^for [\w ,-]*\bstrongly[- ]\w+ (problems|objectives|functions|losses)\b"
INNER = r"(?<![_^]\{)(?<![\w\\])\\?[a-zA-Z]+(_\w)?\([^()]*\)\s*(:?=|\\coloneqq|\\triangleq)"


class Stray(NamedTuple):
    given: Given
    ties: frozenset[str]  # the symbols that a result must have, for it to bear on that
    is_claim: bool
    explains: bool  # as in "we call f smooth if ..."


class Strays:
    def __init__(self) -> None:
        self._on: dict[str, list[Stray]] = defaultdict(list)

    def keep(self, given: Given, clause: Clause, parse: Parse, kind: str, is_claim: bool) -> None:
        said, text = given.statement, parse.line.text
        latex = " ".join(sy.pieces(said))
        limits = sy.keys(*re.findall(r"\\sum\s*_\s*\{[^{}]*\}\s*\^\s*(\{[^{}]*\}|\w)", latex))
        # A start is tied to a result by its sequence.
        ties = {key.rstrip("-01") for key in given.keys - limits if not POINT.match(key)}
        ties |= {given.defines.rstrip("-01")} - {""}
        is_aside = kind == "remark" or clause.at >= parse.aside
        # As in "for c = 0 this is ...". A value that the paper settles on is remembered elsewhere.
        is_value = all(key == given.defines or POINT.match(key) for key in given.keys)
        is_instance = is_value and bool(given.defines) and (is_aside or "_" not in given.defines)
        is_denied = clause.mood == "notion" and has(DISOWNED, text[: clause.at + 1])
        if given.is_example or is_instance or (is_denied and not given.defines):
            return
        if is_claim and (has(ARGUED, text) or any(s.mood == "if" for s in parse.moods)):
            return  # what it follows from is kept
        is_talk = clause.mood == "notion" or (kind == "remark" and has(ONE_KIND, text))
        if is_talk and not parse.line.chains:
            return  # as in "for convex problems the rate is known"
        at_a_point = any(map(POINT.match, given.keys)) and not (given.defines or given.name)
        is_general = said.for_all or any(formula.displayed for formula in clause.chain)
        if given.defines in parse.indices or (at_a_point and len(ties) == 1 and not is_general):
            return  # as in "a point with f'(x) = 0"
        explains = kind == "definition" or (clause.mood == "notion" and has(NOTION, text))
        later = (c for c in parse.clauses if c.at > clause.at and c.chain)
        if given.name and any(not sy.is_bound(c.chain) and c.keys >= ties for c in later):
            return  # a formula spells it out
        stray = Stray(given, frozenset(ties), is_claim, explains and not given.defines)
        for key in ties:
            self._on[key].append(stray)

    def doubt(self, scope: Scope, parses: list[Parse], own: set[str]) -> None:
        """Adds those that bear on some sentences. The symbols in `own` are defined anew there."""
        used = set().union(*(parse.keys for parse in parses))
        held = [g for g in (*scope.givens, *scope.doubtful) if g.statement.says]
        known = used.union(*(g.keys for g in held if r"\to" not in g.text[1]))
        known |= {key.rstrip("-01") for key in known}
        told = {key for g in held if g.restricts or g.defines for key in g.keys}
        here = {parse.sentence.region for parse in parses}
        found = {s for key in known - own for s in self._on.get(key, ())[-LATEST:]}
        for given, ties, is_claim, explains in sorted(found, key=lambda s: -s.given.order):
            is_term = "_" in given.defines and not _is_function(given)
            lacks = given.defines in used and (given.defines not in told or is_term)
            if ties & own or not (ties <= known or lacks) or scope.bars(given):
                continue
            if is_claim and given.statement.region in here:
                continue  # it is an earlier step of the same argument
            is_needed = bool(ties & used - told) and given.restricts and len(ties) > 1
            if (explains or _is_confined(given)) and not is_needed:
                continue
            if not any(_overrides(other, given) for other in held):
                scope.doubt(given)
                held.append(given)


def _is_confined(given: Given) -> bool:
    """Whether the paper says where it holds: in one section, or where its number is named."""
    is_numbered = _within(given.statement.region, "assumption")
    return (is_numbered or given.reach > PAPER) and not given.declares


def _is_function(given: Given) -> bool:
    return bool(given.defines) and sy.pieces(given.statement)[0].endswith(")")


def _within(region: Region | None, kind: str) -> bool:
    return region is not None and (region.kind == kind or _within(region.parent, kind))


def _overrides(held: Given, stray: Given) -> bool:
    """Whether what is in force says the same, or says another thing in its place."""
    if held.text == stray.text or (stray.defines and held.defines == stray.defines):
        return True
    same = bool(held.subjects & stray.subjects)
    if same and held.name in SOLUTIONS and stray.name in SOLUTIONS:
        return True
    if stray.sort:
        sorts = (stray.sort, *STRONGER.get(stray.sort, ()))
        alike = same if held.name and stray.name else held.keys & stray.keys
        return (held.sort in sorts and bool(alike)) or (same and held.defines.endswith("_"))
    if stray.restricts:
        return False
    if stray.defines.endswith("_") and not sy.GREEK.match(stray.defines.rstrip("_")):
        terms = (s.key for s in sy.symbols(" ".join(sy.pieces(held.statement))) if s.indices)
        return held.sort == "unbiased" and next(terms, "") == stray.defines  # it is any oracle
    is_moved = stray.statement.role == "update"
    return same and not (_is_function(stray) or is_moved or held.is_plain)


def possible(clause: Clause, parse: Parse) -> Iterator[Statement]:
    """What a clause that gave no given would say, were it one."""
    chain = clause.chain if len(clause.chain) < 3 else clause.chain[:1]  # a longer one is derived
    formulas = [f for link in chain for f in _relations(link)]
    if len(clause.chain) >= 3:
        formulas = [formula for formula in formulas if sy.named(formula)]
    phrases = [clause.says] if isinstance(clause.says, Phrase) else []
    names = tuple(dict.fromkeys(name for q in clause.ranges for name in q.names))
    conditions = tuple(f for q in clause.ranges for f in q.conditions)
    for says in () if clause.ranging else list[Formula | Phrase]([*formulas, *phrases]):
        place = says.place if isinstance(says, Formula) else parse.line.place
        region = parse.sentence.region
        yield Statement(place, region, "assumption", says, parse.words, names, conditions)


def _relations(formula: Formula) -> list[Formula]:
    r"""Itself, or a definition inside it, as in `\min_x \{ f(x) = ... \}`."""
    if not formula.relation and (inner := re.search(INNER, formula.left)):
        return sy.relations(sy.up_to_closing(formula.left[inner.start() :]), formula.place)[:1]
    if formula.relation in VAGUE or re.search(NO_VALUE, sy.latex_of([formula])):
        return []
    least = re.match(MINIMUM, formula.left, re.S) if formula.relation in sy.EQUATIONS else None
    left = least["of"] if least and sy.lone(least["of"]) else formula.left
    return [replace(formula, left=left, displayed=False, labels=[], previous=None)]
